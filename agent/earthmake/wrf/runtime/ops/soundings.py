"""The column of air above a place, and the parcel that rises in it."""

from typing import Annotated, Any, Literal

import numpy as np
import xarray as xr

from ....runtime.core.align import in_units
from ....runtime.core.declare import operation
from ....runtime.core.errors import Declined
from ....runtime.core.kinds import Kind
from ....runtime.geo import sphere
from ..output.table import field_named
from .fields import getvar, require_field
from .sections import at_point

Start = Annotated[
    Literal["surface", "mixed layer", "most unstable"],
    "the parcel: the 2 m air, the mean of the lowest 100 hPa, or the most unstable of the lowest 300 hPa",
]
# For each part of a sounding: the field near the ground, the field on the model's levels, and the units.
PARTS = {
    "temperature": ("T2", "tc", "degC"),
    "pressure": ("PSFC", "pressure", "hPa"),
    "dew_point": ("td2", "td", "degC"),
    "eastward_wind": ("umet10", "umet", "m s-1"),
    "northward_wind": ("vmet10", "vmet", "m s-1"),
}
QUANTITIES = {
    "cape": ("CAPE", "J kg-1"),
    "cin": ("CIN", "J kg-1"),
    "lcl": ("lifting condensation level", "hPa"),
    "lfc": ("level of free convection", "hPa"),
    "el": ("equilibrium level", "hPa"),
}


def _sounding(kind: Kind, lat: float, lon: float) -> Kind:
    for near_ground, aloft, _ in PARTS.values():
        require_field(kind, field_named(near_ground))
        require_field(kind, field_named(aloft))
    if "time" in kind.dims:
        raise Declined("A sounding is of one time. Put `snapshot` before it.")
    column = at_point.check(getvar.check(kind, name="tc"), lat=lat, lon=lon)
    name = f"temperature at {sphere.in_words(lat, lon)}"
    return column.but(dims=frozenset({"level"}), level_units="hPa", name=name, variable="sounding")


@operation(gives=_sounding, env="wrf", keeps_statistics=True, opens_output=True, acts="selects")
def sounding(
    data: xr.DataArray, lat: Annotated[float, "degrees north"], lon: Annotated[float, "degrees east"]
) -> xr.DataArray:
    """Interpolate the column of WRF output at one time bilinearly to a place, for `skew_t` and `parcel`.

    It is the temperature against pressure, and carries the dew point, the wind and the height above ground.
    Its lowest level has the surface pressure, the air at 2 m and the wind at 10 m.
    """

    def at_place(name: str, units: str) -> xr.DataArray:
        return in_units(at_point(getvar(data, name=name), lat=lat, lon=lon), units)

    # Levels ascend in pressure, so the ground comes last.
    column = {"height": ("level", np.append(at_place("height_agl", "m").values[::-1], 0), {"units": "m"})}
    for part, (near_ground, aloft, units) in PARTS.items():
        values = np.append(at_place(aloft, units).values[::-1], at_place(near_ground, units).values)
        column[part] = ("level", values, {"units": units})
    temperature, pressure = column.pop("temperature")[1], column.pop("pressure")[1]
    place = {"at_time": data["at_time"].item(), "at_lat": lat, "at_lon": lon}
    coords = {"level": ("level", pressure.round(2), {"units": "hPa"}), **column, **place}
    return xr.DataArray(temperature, coords, "level", attrs={"wrfout": "", "variable": "sounding"})


def require_sounding(kind: Kind) -> None:
    if kind.variable != "sounding" or kind.dims != {"level"} or kind.difference:
        raise Declined("It needs a step from `sounding`.")


def lifted(data: xr.DataArray, start: str) -> tuple[Any, Any, Any, Any]:
    """Give pressure, temperature and dew point from a parcel's start upwards, and its own temperature, for MetPy."""
    from metpy import calc
    from metpy.units import units

    upwards = in_units(data, "degC").isel(level=slice(None, None, -1))
    pressure = units.Quantity(np.array(upwards["level"], float), "hPa")
    temperature = units.Quantity(np.array(upwards, float), "degC")
    dew_point = units.Quantity(np.minimum(upwards["dew_point"].values, temperature.m), "degC")
    if start == "most unstable":
        lowest = calc.most_unstable_parcel(pressure, temperature, dew_point)[3]
        pressure, temperature, dew_point = pressure[lowest:], temperature[lowest:], dew_point[lowest:]
    elif start == "mixed layer":  # the layer gives way to its mean, as in MetPy's `mixed_layer_cape_cin`
        _, temperature[0], dew_point[0] = calc.mixed_parcel(pressure, temperature, dew_point)
        kept = (pressure == pressure[0]) | (pressure < pressure[0] - units.Quantity(100, "hPa"))
        pressure, temperature, dew_point = pressure[kept], temperature[kept], dew_point[kept]
    return calc.parcel_profile_with_lcl(pressure, temperature, dew_point)


def _parcel(kind: Kind, quantity: str, start: str) -> Kind:
    require_sounding(kind)
    name, units = QUANTITIES[quantity]
    return kind.without("level").but(name=f"{name} of the {start} parcel", units=units, variable=quantity)


@operation(gives=_parcel, env="wrf", keeps_statistics=True)
def parcel(
    data: xr.DataArray,
    quantity: Annotated[Literal["cape", "cin", "lcl", "lfc", "el"], "the last three are pressures"],
    start: Start = "surface",
) -> xr.DataArray:
    """Lift a parcel through a `sounding` with MetPy, dry and then pseudo-adiabatically, and give one of its numbers.

    CAPE and CIN integrate its buoyancy in virtual temperature (Doswell and Rasmussen 1994), and CIN is negative.
    The levels are those of the plain temperatures, as `skew_t` draws them.
    """
    from metpy import calc

    profile = lifted(data, start)
    if quantity in ("cape", "cin"):
        cape, cin = calc.cape_cin(*profile)
        number = cape if quantity == "cape" else cin
    elif quantity == "lcl":
        number = calc.lcl(*(values[0] for values in profile[:3]))[0]
    elif quantity == "lfc":
        number = calc.lfc(*profile, which="bottom")[0]
    else:
        number = calc.el(*profile)[0]
    value = float(number.m_as("J/kg" if quantity in ("cape", "cin") else "hPa"))
    result = data.isel(level=-1, drop=True).copy(data=value).assign_attrs(variable=quantity)
    if np.isnan(value):
        result.attrs["reason"] = f"The parcel has no {QUANTITIES[quantity][0]} below the model's top."
    return result
