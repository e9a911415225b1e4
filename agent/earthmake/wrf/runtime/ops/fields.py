"""Fields from WRF output."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
import xarray as xr

from ....runtime.core import notes, units
from ....runtime.core.declare import operation
from ....runtime.core.errors import Declined, nearest
from ....runtime.core.kinds import Kind
from ....runtime.core.timeaxis import reweighed
from ....runtime.io.readers.opening import opened_netcdf
from ..output.frame import SHEAR_LAYERS, Frame, made_from
from ..output.levels import Levels, parse_levels
from ..output.table import Field, field_named, fields

LevelList = list[str] | dict[str, str] | None
LAYERS = {"volume": "model_level", "soil": "soil_layer"}
AXES = {"hPa": {"units": "hPa"}, "m": {"units": "m", "positive": "up", "long_name": "Height above sea level"}}
ABOVE_GROUND = {"units": "m", "positive": "up", "long_name": "Height above ground", "standard_name": "height"}
# What the physics computes. At the start of a run WRF writes zeros for these, since it has computed nothing yet.
FROM_PHYSICS = re.compile(r"HFX|LH|QFX|GRDFLX|SWDOWN|SWNORM|GSW|GLW|OLR|PBLH|REFL_10CM|[SL]W(UP|DN)[TB]C?|[SL]WCF")


def require_field(kind: Kind, field: Field) -> None:
    """Decline what is no WRF output, and files that lack what a field is made from."""
    if not kind.whole_run:
        raise Declined(f"It needs WRF output, and this is {kind.name or 'a field'}.")
    if not kind.stored:  # the run is yet to be made
        return
    for name in made_from(field):
        if name not in kind.stored:
            close = nearest(name, kind.stored)
            is_typed = field.units is None  # a name from the table cannot be misspelt
            hint = f" Did you mean {' or '.join(close)}?" if close and is_typed else ""
            raise Declined(f"The files have no variable {name}.{hint}")


def _levels(level: str | None, levels: LevelList, above: str) -> Levels | None:
    if level is not None and levels is not None:
        raise Declined("Give `level` or `levels`, not both.")
    given = levels if level is None else [level]
    wanted = None if given is None else parse_levels(given)
    if above != "ground":
        return wanted
    if wanted is None or wanted.units != "m" or wanted.values[0] <= 0:
        raise Declined("`above: ground` goes with heights above zero, such as `level: 100 m`.")
    return replace(wanted, above_ground=True)


def _field(kind: Kind, name: str, level: str | None, levels: LevelList, above: str) -> Kind:
    field = field_named(name)
    wanted = _levels(level, levels, above)
    require_field(kind, field)
    kind = kind.but(name=field.long_name, variable=field.name, units=field.units, whole_run=False, stored=frozenset())
    if wanted is None:
        if field.shape in LAYERS:
            return kind.but(dims=kind.dims | {LAYERS[field.shape]})
        return kind
    if field.shape in ("surface", "soil"):
        raise Declined(f"{name} is a {field.shape} field, so it has no levels of pressure or height.")
    origin = " above ground" if wanted.above_ground else ""
    if level is not None:
        return kind.but(name=f"{kind.name} at {wanted.values[0]:g} {wanted.units}{origin}")
    return kind.but(dims=kind.dims | {"level"}, levels=wanted.values, level_units=wanted.units)


def _environment(name: str, level: str | None, levels: LevelList) -> str:
    """Choose the environment with wrf-python only for its diagnostics and its interpolation to levels."""
    is_interpolated = level or levels or name in SHEAR_LAYERS
    return "wrf" if field_named(name).source == "wrf_python" or is_interpolated else "core"


@operation(gives=_field, env=_environment, version=2, keeps_statistics=True, opens_output=True, acts="selects")
def getvar(
    data: xr.DataArray,
    name: Annotated[str, f"{', '.join(fields())}, or another variable of the files"],
    level: Annotated[str | None, "interpolate to this pressure or height: 850 hPa, 2 km"] = None,
    levels: Annotated[LevelList, "or to several: [850 hPa, 500 hPa], or {from: 0 km, to: 15 km, every: 500 m}"] = None,
    above: Annotated[Literal["sea level", "ground"], "from where heights count"] = "sea level",
) -> xr.DataArray:
    """Take a field of WRF output at the cells' centres, through wrf-python where that has it.

    `umet`, `vmet` and their 10 m forms point east and north; `ua`, `va`, `U10` and `V10` follow the grid. `div` and
    `vort` are centred differences with the map factors. `rain` is RAINC + RAINNC + RAINSH with the buckets put back.
    Interpolation is linear in pressure or height, for dBZ in Z and for directions in the wind's components. It gives
    no value below the lowest model level. Fluxes have no value at the start of a run, before any physics.
    Bulk shear is the length of the difference of two wind vectors; its layers in km start from the 10 m wind.
    """
    field = field_named(name)
    result = _read(data, field, _levels(level, levels, above))
    if level is not None and _lacks_values(result):
        result.attrs["reason"] = f"{level} lies below the lowest model level here, or above the highest."
    if FROM_PHYSICS.fullmatch(field.name):
        result = _without_start(result, data)
    return result.isel(level=0, drop=True) if level is not None else result


def _lacks_values(field: xr.DataArray) -> bool:
    """Tell whether a cell has no value at the first time, which has been read already."""
    first = field.isel(time=0, missing_dims="ignore")
    return bool((first.isnull() & (first["area"] > 0)).any())


def _without_start(field: xr.DataArray, output: xr.DataArray) -> xr.DataArray:
    """Make missing the zeros that stand for a field at the start of its run, which would count in any mean."""
    first = field.isel(time=0, missing_dims="ignore")
    at_start = _times(output)[0][:16] == output.attrs["run_start"][:16].replace("_", "T")
    if not at_start or first.fillna(0).any():
        return field
    reason = f"{field.attrs['variable']} has no value at the start of a run, before any physics."
    notes.note(reason)
    if field.sizes.get("time", 1) == 1:
        return field.where(False).assign_attrs(field.attrs, reason=reason)
    # With no weight, the start is no gap either: a mean over time is that of the later times.
    days = np.append(0, reweighed(field.isel(time=slice(1, None)))["days"].values)
    field = field.assign_coords(days=("time", days))
    return field.where(field["days"] > 0).assign_attrs(field.attrs, reason=reason)


def _times(data: xr.DataArray) -> list[str]:
    if "time" in data.dims:
        return [time.isoformat() for time in data["time"].values]
    # A snapshot keeps its time only to the minute.
    saved = json.loads(data.attrs["wrfout"])["steps"]
    return [next(time for time in saved if time.startswith(data["at_time"].item()))]


def _read(data: xr.DataArray, field: Field, levels: Levels | None) -> xr.DataArray:
    """Read a field at the item's times and cells."""
    files = json.loads(data.attrs["wrfout"])
    steps = [files["steps"][time] for time in _times(data)]
    rows, columns = data["y"].values[:, None], data["x"].values
    outside = data["area"].values == 0  # of the region that was selected

    def read_step(path: str, index: int) -> np.ndarray:
        with opened_netcdf(path) as file:
            values = Frame(file, index, levels).field(field)
            if values.ndim not in (2, 3) or values.shape[-1] != len(file.dimensions["west_east"]):
                raise Declined(f"{field.name} is not a field on the grid.")
        return np.where(outside, np.nan, values[..., rows, columns]).astype("float32")

    values = _stacked(read_step, steps, files["lazy"])
    with opened_netcdf(steps[0][0]) as file:
        variable = file.variables.get(field.name) if field.source == "stored" else None
        in_soil = any(dim.startswith("soil") for dim in getattr(variable, "dimensions", ()))
        attrs = {"units": field.units or _stored_units(variable), "wrfout": "", "variable": field.name}
    layers = _layers(values.shape[1], levels, in_soil) if values.ndim == 4 else {}
    coords = {**data.coords.variables, **layers}
    if "time" in data.dims:
        return xr.DataArray(values, coords, ["time", *layers, "y", "x"], attrs=attrs)
    return xr.DataArray(values[0], coords, [*layers, "y", "x"], attrs=attrs)


def _stacked(read_step: Callable[[str, int], np.ndarray], steps: list[Any], lazy: bool) -> Any:
    """Stack the time steps. The first is read at once even where the rest wait, since it gives the shape."""
    first = read_step(*steps[0])
    if not lazy:
        return np.stack([first, *(read_step(*step) for step in steps[1:])])
    import dask.array

    later = [dask.array.from_delayed(dask.delayed(read_step)(*step), first.shape, first.dtype) for step in steps[1:]]
    return dask.array.stack([first, *later])


def _layers(count: int, levels: Levels | None, in_soil: bool) -> dict[Any, Any]:
    if levels:
        attrs = ABOVE_GROUND if levels.above_ground else AXES[levels.units]
        return {"level": ("level", list(levels.values), attrs)}
    return {LAYERS["soil" if in_soil else "volume"]: np.arange(1, count + 1)}


def _stored_units(variable: Any) -> str:
    """Read units as WRF's Registry writes them, such as "W m{-2}", or "-" for none."""
    given = str(getattr(variable, "units", "")).strip().replace("{", "").replace("}", "").strip("-") or "1"
    try:
        units.parse(given)
    except Declined:
        notes.warn(f"The units of {variable.name}, {given!r}, are not understood. It is taken as a plain number.")
        return "1"
    return given
