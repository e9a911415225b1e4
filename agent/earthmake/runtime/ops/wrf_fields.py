"""Fields from WRF output."""

import json
from typing import Annotated, Any

import numpy as np
import xarray as xr

from ..core import notes, units
from ..core.declare import operation
from ..core.errors import Declined, nearest
from ..core.kinds import WRF_OUTPUT, Kind
from ..geo import sphere
from ..io.readers.opening import opened_netcdf
from ..wrfout.frame import Frame, made_from
from ..wrfout.levels import Levels, parse_levels
from ..wrfout.table import Field, field_named, fields

LevelList = list[str] | dict[str, str] | None
LAYERS = {"volume": "model_level", "soil": "soil_layer"}
AXES = {"hPa": {"units": "hPa"}, "m": {"units": "m", "positive": "up", "long_name": "Height above sea level"}}
FROM_PHYSICS = ("HFX", "LH", "GRDFLX", "SWDOWN", "GLW", "OLR", "PBLH")


def _require_output(kind: Kind) -> None:
    if kind.name != WRF_OUTPUT:
        raise Declined(f"It needs WRF output, and this is {kind.name or 'a field'}.")


def _require_stored(kind: Kind, field: Field) -> None:
    if kind.stored and (absent := [name for name in made_from(field) if name not in kind.stored]):
        hint = f" Did you mean {' or '.join(close)}?" if (close := nearest(absent[0], kind.stored)) else ""
        raise Declined(f"The files have no variable {absent[0]}.{hint if field.units is None else ''}")


def _levels(level: str | None, levels: LevelList) -> Levels | None:
    if level is not None and levels is not None:
        raise Declined("Give `level` or `levels`, not both.")
    return parse_levels([level]) if level is not None else None if levels is None else parse_levels(levels)


def _field(kind: Kind, name: str, level: str | None, levels: LevelList) -> Kind:
    _require_output(kind)
    field, wanted = field_named(name), _levels(level, levels)
    _require_stored(kind, field)
    kind = kind.but(name=field.long_name, units=field.units, stored=frozenset())
    if wanted is None:
        return kind.but(dims=kind.dims | {LAYERS[field.shape]}) if field.shape in LAYERS else kind
    if field.shape in ("surface", "soil"):
        raise Declined(f"{name} is a {field.shape} field, so it has no levels of pressure or height.")
    if level is not None:
        return kind.but(name=f"{kind.name} at {wanted.values[0]:g} {wanted.units}")
    return kind.but(dims=kind.dims | {"level"}, levels=wanted.values, level_units=wanted.units)


def _environment(name: str, level: str | None, levels: LevelList) -> str:
    return "wrf" if field_named(name).source == "wrf_python" or level or levels else "core"


@operation(gives=_field, env=_environment, keeps_statistics=True, opens_output=True)
def getvar(
    data: xr.DataArray,
    name: Annotated[str, f"{', '.join(fields())}, or another variable of the files"],
    level: Annotated[str | None, "interpolate to this pressure or height above sea level: 850 hPa, 2 km"] = None,
    levels: Annotated[LevelList, "or to several: [850 hPa, 500 hPa], or {from: 0 km, to: 15 km, every: 500 m}"] = None,
) -> xr.DataArray:
    """A field of WRF output at the cells' centres, through wrf-python where that has it.

    `umet`, `vmet` and their 10 m forms point east and north; `ua`, `va`, `U10` and `V10` follow the grid. `div` and
    `vort` are centred differences with the map factors. `rain` is RAINC + RAINNC with the buckets put back.
    Interpolation is linear in pressure or height, and gives no value below the lowest model level.
    """
    field = field_named(name)
    result = _read(data, field, _levels(level, levels))
    if name in FROM_PHYSICS and _times(data)[0][:16] == data.attrs["run_start"][:16].replace("_", "T"):
        notes.warn(f"{name} is zero at the start of a run, before any physics. Leave that time out with `trim`.")
    if name.startswith("wdir"):
        notes.warn("A mean or difference of directions is wrong across north. Average umet and vmet instead.")
    return result.isel(level=0, drop=True) if level is not None else result


def _times(data: xr.DataArray) -> list[str]:
    if "time" in data.dims:
        return [time.isoformat() for time in data["time"].values]
    return [next(time for time in json.loads(data.attrs["wrfout"])["steps"] if time.startswith(data["at_time"].item()))]


def _read(data: xr.DataArray, field: Field, levels: Levels | None) -> xr.DataArray:
    files, record = json.loads(data.attrs["wrfout"]), notes.later()
    steps = [files["steps"][time] for time in _times(data)]
    rows, columns, outside = data["y"].values[:, None], data["x"].values, data["area"].values == 0

    def at(path: str, index: int) -> np.ndarray:
        with opened_netcdf(path) as file:
            values = Frame(file, index, levels, record).field(field)
            if values.ndim not in (2, 3) or values.shape[-1] != len(file.dimensions["west_east"]):
                raise Declined(f"{field.name} is not a field on the grid.")
        return np.where(outside, np.nan, values[..., rows, columns]).astype("float32")

    first = at(*steps[0])
    if files["lazy"]:
        import dask.array

        later = [dask.array.from_delayed(dask.delayed(at)(*step), first.shape, first.dtype) for step in steps[1:]]
        values = dask.array.stack([first, *later])
    else:
        values = np.stack([first, *(at(*step) for step in steps[1:])])
    with opened_netcdf(steps[0][0]) as file:
        variable = file.variables.get(field.name) if field.source == "stored" else None
        soil = any(dim.startswith("soil") for dim in getattr(variable, "dimensions", ()))
        attrs = {"units": field.units or _stored_units(variable), "wrfout": "", "variable": field.name}
    coords: dict[Any, Any] = dict(data.coords.variables)
    layers = [] if first.ndim == 2 else ["level" if levels else LAYERS["soil" if soil else "volume"]]
    for dim in layers:
        coords[dim] = (dim, list(levels.values), AXES[levels.units]) if levels else np.arange(1, len(first) + 1)
    if "time" in data.dims:
        return xr.DataArray(values, coords, ["time", *layers, "y", "x"], attrs=attrs)
    return xr.DataArray(values[0], coords, [*layers, "y", "x"], attrs=attrs)


def _stored_units(variable: Any) -> str:
    given = str(getattr(variable, "units", "")).strip().replace("{", "").replace("}", "").strip("-") or "1"
    try:
        units.parse(given)
    except Declined:
        notes.warn(f"The units of {variable.name}, {given!r}, are not understood. It is taken as a plain number.")
        return "1"
    return given


def _total(kind: Kind) -> Kind:
    _require_output(kind)
    _require_stored(kind, field_named("rain"))
    kind.require("time")
    return kind.at_one_time().but(name="total precipitation", units="mm", stored=frozenset())


@operation(gives=_total, opens_output=True)
def rain_total(data: xr.DataArray) -> xr.DataArray:
    """The precipitation between the first and the last output time: convective plus grid-scale, buckets included.

    Use `select` or `trim` first for another period. A moving nest's total is on its last position, and has no value
    where the nest did not lie at the first time.
    """
    if data.sizes["time"] < 2:
        raise Declined("A total needs two output times. `getvar: {name: rain}` gives it since the start of the run.")
    rain = _read(data.isel(time=[0, -1]), field_named("rain"), None).compute()
    before, after = rain.isel(time=0, drop=True), rain.isel(time=1, drop=True)
    earlier = before.values
    if "time" in rain["lat"].dims:
        found = sphere.indices_of(before["lat"].values, before["lon"].values, after["lat"].values, after["lon"].values)
        rows, columns = np.nan_to_num(found).round().astype(int)
        earlier = np.where(np.isnan(found[0]), np.nan, earlier[rows, columns])
        notes.warn("The nest moves. The precipitation total covers only where it lay at both the first and last time.")
    total = after.copy(data=after.values - earlier)
    if (total < -0.01).any() and "time" not in rain["lat"].dims:
        raise Declined("The accumulated precipitation falls between the two times, so the run has reset it.")
    return total.clip(min=0).assign_attrs(wrfout="", variable="rain")
