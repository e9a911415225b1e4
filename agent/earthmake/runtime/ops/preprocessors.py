"""ESMValCore's preprocessors as one operation."""

from typing import Annotated, Any

import numpy as np
import xarray as xr

from ..core import notes, scales, timeaxis
from ..core.declare import operation
from ..core.errors import Declined, listing, unknown
from ..core.grids import SPACE
from ..core.kinds import Grid, Kind, kind_of
from ..core.periods import MONTH_NAMES, season_months
from ..io.esmval import table

# The preprocessors that cannot be called on one item, and what serves in their place.
INSTEAD = {
    "bias distance_metric": "`subtract` or an operation that compares",
    "ensemble_statistics multi_model_statistics mask_multimodel mask_fillvalues": "a reduction over `dataset`",
    "derive": "`derive: true` under `data`",
    "fix_file fix_metadata fix_data cmor_check_metadata cmor_check_data": "`fixes: all` under `data`",
    "extract_location": "`extract_point`, since no job looks a place up online",
    "weighting_landsea_fraction mask_landseaice extract_surface_from_atm": "arithmetic with the second variable",
}
KEEP_UNITS = ("mean", "median", "min", "max", "percentile", "wpercentile", "rms", "std_dev", "peak", "gmean", "hmean")
MASKS_BY_VALUE = ("mask_above_threshold", "mask_below_threshold", "mask_inside_range", "mask_outside_range")
PICKS = (
    "clip_timerange", "extract_month", "extract_named_regions", "extract_region", "extract_season", "extract_shape",
    "extract_time", "extract_volume", "mask_glaciated", "mask_landsea", *MASKS_BY_VALUE,
)  # fmt: skip
INTERPOLATES = ("regrid", "extract_levels", "extract_point", "extract_trajectory", "extract_transect")
AXES = {"t": "time", "z": "level", "x": "lon", "y": "lat"}
COORDINATES = {"air_pressure": "level", "depth": "level", "longitude": "lon", "latitude": "lat"}


def _entry(name: str, parameters: dict[str, Any]) -> dict[str, Any]:
    """Look a preprocessor up in the table of what each takes and changes, and check its parameters."""
    for names, other in INSTEAD.items():
        if name in names.split():
            raise Declined(f"{name} needs more than one item's data. Use {other}.")
    if name not in table("preprocessors"):
        raise Declined(unknown("preprocessor", name, table("preprocessors")))
    entry: dict[str, Any] = table("preprocessors")[name]
    _check_parameters(name, entry, parameters)
    return entry


def _check_parameters(name: str, entry: dict[str, Any], parameters: dict[str, Any]) -> None:
    needed = entry.get("needs", ())
    absent = [key for key in needed if key not in parameters]
    if absent:
        raise Declined(f"{name} needs the parameters {listing(absent)}.")
    accepted = [*needed, *entry.get("may", ())]
    strays = parameters.keys() - set(accepted)
    if strays and "**" not in accepted:
        raise Declined(unknown(f"parameter of {name}", min(strays), accepted))
    if name == "extract_shape" and str(parameters["shapefile"]).lower() != "ar6":
        raise Declined("A bundle carries no shapefile but `ar6`. Use `select` with a GeoJSON region.")
    target = parameters.get("target_grid")
    if name == "regrid" and not isinstance(target, dict) and "x" not in str(target):
        raise Declined("`target_grid` is a spacing such as 2x2. For the grid of other data, use `regrid` with `like`.")


def _dropped(name: str, entry: dict[str, Any], parameters: dict[str, Any]) -> set[str]:
    """Name the dimensions that a preprocessor reduces."""
    if name == "axis_statistics":
        return {AXES.get(str(parameters["axis"]).lower(), "")}
    if name.startswith("linear_trend"):
        along = str(parameters.get("coordinate", "time"))
        return {COORDINATES.get(along, along)}
    if name == "extract_levels" and np.size(parameters["levels"]) == 1 and not isinstance(parameters["levels"], str):
        return {"level"}
    listed = set(entry.get("drops", ()))
    if "space" in listed:
        return listed - {"space"} | set(SPACE)
    return listed


def _dimensions(kind: Kind, name: str, entry: dict[str, Any], parameters: dict[str, Any]) -> set[str]:
    dropped = _dropped(name, entry, parameters)
    if dropped:
        kind.require(*sorted(dropped))
    if "frequency" in entry:
        kind.require("time")
    if name == "regrid":
        return set(kind.dims) - set(SPACE) | {"lat", "lon"}
    if parameters.get("normalize"):
        return set(kind.dims)
    if name == "climate_statistics" and parameters.get("period") in ("month", "monthly", "mon"):
        return set(kind.dims) - dropped | {"month"}
    return set(kind.dims) - dropped


def _preprocessed(kind: Kind, name: str, parameters: dict[str, Any] | None, dims: list[str] | None) -> Kind:
    parameters = parameters or {}
    entry = _entry(name, parameters)
    if kind.grid and kind.grid.moves:
        raise Declined("A cube cannot hold a nest that moves. Take a `snapshot` first.")
    left = _dimensions(kind, name, entry, parameters) if dims is None else set(dims)
    result = kind.without(*(kind.dims - left)).but(dims=frozenset(left))
    changes = entry.get("changes", ())
    if "levels" in changes:
        result = result.but(levels=())
    if kind.grid and left & set(SPACE) and ("grid" in changes or result.grid is None):
        result = result.but(grid=Grid(kind.grid.shape, kind.grid.box, f"{kind.grid.region} {name} of {kind.grid}"))
    if name in MASKS_BY_VALUE:
        result = result.but(moving_mask=True)
    return _with_quantity(_with_times(result, name, entry, parameters), entry, parameters)


def _with_times(kind: Kind, name: str, entry: dict[str, Any], parameters: dict[str, Any]) -> Kind:
    if "frequency" in entry and "time" in kind.dims:
        kind = kind.but(frequency=entry["frequency"])
    if name in ("extract_season", "extract_month"):
        month: Any = parameters.get("month")
        season = str(parameters.get("season", month))
        if month in range(1, 13):
            season = MONTH_NAMES[month - 1]
        season_months(season)  # which declines an unknown one
        kind = kind.but(season=season)
    if "period" in entry.get("changes", ()):
        kind = kind.but(period=None, gaps=())
    return kind


def _with_quantity(kind: Kind, entry: dict[str, Any], parameters: dict[str, Any]) -> Kind:
    operator, normalize = _operator(parameters), parameters.get("normalize")
    if "units" in entry.get("changes", ()) or operator not in KEEP_UNITS or normalize == "divide":
        kind = kind.but(units=None)
    if operator in ("std_dev", "variance"):
        return kind.but(difference=True, spread=True)
    if normalize == "subtract" or entry.get("difference"):
        return kind.but(difference=True)
    return kind


def _operator(parameters: dict[str, Any]) -> str:
    return str(parameters.get("operator", "mean")).lower()


def _action(name: str, parameters: dict[str, Any] | None) -> scales.Action:
    """Allow directions and decibels in the preprocessors that pick values, take means or interpolate."""
    parameters = parameters or {}
    if name in PICKS:
        return "selects"
    is_mean = name.endswith("_statistics") and _operator(parameters) == "mean" and not parameters.get("normalize")
    return "averages" if is_mean or name in INTERPOLATES else "computes"


@operation(gives=_preprocessed, env="esmvalcore", version=2, acts=_action)
def esmvalcore(
    data: xr.DataArray,
    name: Annotated[str, "the preprocessor, such as mask_above_threshold or extract_levels"],
    parameters: Annotated[dict[str, Any] | None, "its arguments, as in a recipe; pressure is in Pa"] = None,
    dims: Annotated[list[str] | None, "the result's dimensions, where the checker cannot foresee them"] = None,
) -> xr.DataArray:
    """Call one of ESMValCore's preprocessors by name. Prefer another operation where one serves."""
    parameters = parameters or {}
    kind = _preprocessed(kind_of(data), name, parameters, dims)
    entry = table("preprocessors")[name]
    if name == "convert_units" and kind.difference:
        raise Declined("ESMValCore would convert a difference as an absolute value. Use `convert`.")
    if entry.get("unweighted") and data.attrs.get("frequency") == "mon" and _operator(parameters) == "mean":
        notes.note(f"Months weigh as their length. In a recipe, ESMValCore's {name} counts them alike.")
        result = _weighted_by_days(data, name, parameters, kind)
    else:
        result = _call(data, name, parameters, kind)
    if kind.season and kind.frequency == "mon":  # the reader fills the other months in as missing
        result = result.isel(time=np.isin(timeaxis.months(result), season_months(kind.season)))
    if "month_number" in result.dims:
        result = _as_climatology(result, data)
    if set(result.dims) != kind.dims:
        raise Declined(f"{name} leaves other dimensions than foreseen. Add `dims: [{listing(result.dims)}]`.")
    result.attrs.pop("variable", None)
    return result


def _weighted_by_days(data: xr.DataArray, name: str, parameters: dict[str, Any], kind: Kind) -> xr.DataArray:
    """Make a weighted mean of two unweighted ones: that of value times days, over that of the days with data."""
    days = data.copy(data=(data.notnull() * data["days"].variable).where(data.notnull()).data)
    weighted = _call(data.copy(data=(data * days).data), name, parameters, kind)
    return weighted.copy(data=weighted.data / _call(days, name, parameters, kind).data)


def _as_climatology(result: xr.DataArray, data: xr.DataArray) -> xr.DataArray:
    """Give ESMValCore's months the name and the lengths that those of a climatology have."""
    days = data["days"]
    if "time" in data.dims:
        days = days.groupby("time.month").mean()
    result = result.rename(month_number="month")
    return result.assign_coords(days=("month", days.sel(month=result["month"].values).values))


def _call(data: xr.DataArray, name: str, parameters: dict[str, Any], kind: Kind) -> xr.DataArray:
    from esmvalcore import preprocessor

    from ..io.esmval.cubes import to_cube
    from ..io.readers.cube import from_cube

    try:
        cube = getattr(preprocessor, name)(to_cube(data, data.attrs.get("variable", "data")), **parameters)
    except Exception as error:  # Iris's errors share no base class with ESMValCore's
        raise Declined(f"{name} failed: {type(error).__name__}: {error}") from error
    return from_cube(cube, data.chunks is not None, kind.frequency)
