"""ESMValCore's preprocessors as one operation."""

from typing import Annotated, Any

import numpy as np
import xarray as xr

from ..core import notes, timeaxis
from ..core.declare import operation
from ..core.errors import Declined, listing, unknown
from ..core.grids import SPACE
from ..core.kinds import Grid, Kind, kind_of
from ..core.periods import MONTH_NAMES, season_months
from ..io.esmval import table
from ..io.esmval.cubes import from_cube, to_cube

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
AXES = {"t": "time", "z": "level", "x": "lon", "y": "lat"}
COORDINATES = {"air_pressure": "level", "depth": "level", "longitude": "lon", "latitude": "lat"}


def _entry(name: str, parameters: dict[str, Any]) -> dict[str, Any]:
    if other := next((other for names, other in INSTEAD.items() if name in names.split()), None):
        raise Declined(f"{name} needs more than one item's data. Use {other}.")
    if name not in table("preprocessors"):
        raise Declined(unknown("preprocessor", name, table("preprocessors")))
    entry: dict[str, Any] = table("preprocessors")[name]
    taken = [*entry.get("needs", ()), *entry.get("may", ())]
    if absent := [key for key in entry.get("needs", ()) if key not in parameters]:
        raise Declined(f"{name} needs the parameters {listing(absent)}.")
    if "**" not in taken and (strays := parameters.keys() - set(taken)):
        raise Declined(unknown(f"parameter of {name}", min(strays), taken))
    if name == "extract_shape" and str(parameters["shapefile"]).lower() != "ar6":
        raise Declined("A bundle carries no shapefile but `ar6`. Use `select` with a GeoJSON region.")
    if name == "regrid" and not isinstance(target := parameters["target_grid"], dict) and "x" not in str(target):
        raise Declined("`target_grid` is a spacing such as 2x2. For the grid of other data, use `regrid` with `like`.")
    return entry


def _dimensions(kind: Kind, name: str, entry: dict[str, Any], parameters: dict[str, Any]) -> set[str]:
    dropped = {dim for listed in entry.get("drops", ()) for dim in (SPACE if listed == "space" else [listed])}
    if name == "axis_statistics":
        dropped = {AXES.get(str(parameters["axis"]).lower(), "")}
    elif name.startswith("linear_trend") and (along := str(parameters.get("coordinate", "time"))) != "time":
        dropped = {COORDINATES.get(along, along)}
    elif name == "extract_levels" and np.size(parameters["levels"]) == 1 and not isinstance(parameters["levels"], str):
        dropped = {"level"}
    if dropped:
        kind.require(*sorted(dropped))
    if "frequency" in entry:
        kind.require("time")
    if name == "regrid":
        return set(kind.dims) - set(SPACE) | {"lat", "lon"}
    cycle = name == "climate_statistics" and parameters.get("period") in ("month", "monthly", "mon")
    return set(kind.dims) if parameters.get("normalize") else set(kind.dims) - dropped | ({"month"} if cycle else set())


def _preprocessed(kind: Kind, name: str, parameters: dict[str, Any] | None, dims: list[str] | None) -> Kind:
    parameters = parameters or {}
    entry = _entry(name, parameters)
    if kind.grid and kind.grid.moves:
        raise Declined("A cube cannot hold a nest that moves. Take a `snapshot` first.")
    left = _dimensions(kind, name, entry, parameters) if dims is None else set(dims)
    changes, operator = entry.get("changes", ()), str(parameters.get("operator", "mean")).lower()
    result = kind.without(*(kind.dims - left)).but(dims=frozenset(left))
    if "frequency" in entry and "time" in left:
        result = result.but(frequency=entry["frequency"])
    if name in ("extract_season", "extract_month"):
        month: Any = parameters.get("month")
        season = MONTH_NAMES[month - 1] if month in range(1, 13) else str(parameters.get("season", month))
        season_months(season)
        result = result.but(season=season)
    if "period" in changes:
        result = result.but(period=None, gaps=())
    if "levels" in changes:
        result = result.but(levels=())
    if kind.grid and left & set(SPACE) and ("grid" in changes or result.grid is None):
        result = result.but(grid=Grid(kind.grid.shape, kind.grid.box, f"{kind.grid.region} {name} of {kind.grid}"))
    if "units" in changes or operator not in KEEP_UNITS or parameters.get("normalize") == "divide":
        result = result.but(units=None)
    spread = operator in ("std_dev", "variance") or parameters.get("normalize") == "subtract"
    return result.but(difference=kind.difference or spread or entry.get("difference", False))


@operation(gives=_preprocessed, env="esmvalcore")
def esmvalcore(
    data: xr.DataArray,
    name: Annotated[str, "the preprocessor, such as mask_above_threshold or extract_levels"],
    parameters: Annotated[dict[str, Any] | None, "its arguments, as in a recipe; pressure is in Pa"] = None,
    dims: Annotated[list[str] | None, "the result's dimensions, where the checker cannot foresee them"] = None,
) -> xr.DataArray:
    """Call one of ESMValCore's preprocessors by name. Prefer another operation where one serves."""
    from esmvalcore import preprocessor

    kind, entry = _preprocessed(kind_of(data), name, parameters, dims), table("preprocessors")[name]
    if name == "convert_units" and kind.difference:
        raise Declined("ESMValCore would convert a difference as an absolute value. Use `convert`.")
    if entry.get("unweighted") and data.attrs.get("frequency") == "mon":
        notes.warn(f"ESMValCore's {name} counts all months alike, whatever their length.")
    try:
        cube = getattr(preprocessor, name)(to_cube(data, data.attrs.get("variable", "data")), **parameters or {})
    except Exception as error:  # Iris's errors share no base class with ESMValCore's
        raise Declined(f"{name} failed: {type(error).__name__}: {error}") from error
    result = from_cube(cube, data.chunks is not None, kind.frequency)
    if kind.season and kind.frequency == "mon":  # the reader fills the other months in as missing
        result = result.isel(time=np.isin(timeaxis.months(result), season_months(kind.season)))
    if "month_number" in result.dims:
        days = data["days"].groupby("time.month").mean() if "time" in data.dims else data["days"]
        result = result.rename(month_number="month")
        result = result.assign_coords(days=("month", days.sel(month=result["month"].values).values))
    if set(result.dims) != kind.dims:
        raise Declined(f"{name} leaves other dimensions than foreseen. Add `dims: [{listing(result.dims)}]`.")
    result.attrs.pop("variable", None)
    return result
