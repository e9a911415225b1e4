"""What a script returns, made an item: held to what the plan declares, and completed from the script's input.

A message here goes on from the function's name: "returned ...".
"""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import xarray as xr

from ..core import timeaxis
from ..core import units as unit_names
from ..core.declare import STATISTICS
from ..core.errors import Declined
from ..core.kinds import Kind, kind_of
from ..core.periods import Period
from ..core.value import KEYS

RESERVED = (*STATISTICS, "area", "days")  # read as intervals, counts and weights
NOT_INHERITED = ("interval", "counted", "standard_name")  # they need not be true of what a function computes


def declared_kind(
    kind: Kind,
    units: str | None = None,
    dims: list[str] | None = None,
    difference: bool | None = None,
    frequency: str | None = None,
) -> Kind:
    """Derive the kind that a script step promises. What it leaves unsaid stays as in its input."""
    if frequency:
        kind.require("time")
    if dims is not None:
        taken = sorted(set(dims) & set(RESERVED) - kind.dims)
        if taken:
            raise Declined(f"A dimension cannot be named {taken[0]}, which is a coordinate of Earthmake's. Rename it.")
        kind = kind.without(*(kind.dims - set(dims))).but(dims=frozenset(dims))
    if frequency:
        kind.require("time")
        kind = kind.but(frequency=frequency)
    if units is not None:
        unit_names.parse(units)
        if units != kind.units:  # new units reset the scale, and a direction in degrees must stay one
            kind = kind.but(units=units)
    if difference is not None:
        kind = kind.but(difference=difference)
    return kind


def as_item(
    result: xr.DataArray, source: xr.DataArray, name: str, gives: Mapping[str, Any], inherits_units: bool
) -> xr.DataArray:
    """Complete a result that was made from `source`. What `gives` omits comes from the result, or else the source."""
    if result.dtype.kind not in "biuf":
        raise Declined(f"returned values of the type {result.dtype}, not real numbers.")
    if not result.size:
        raise Declined(f"returned an empty array, with the sizes {dict(result.sizes)}.")
    if _is_by_year(result, source, gives.get("dims")):
        gives = {**gives, "frequency": "yr"}
    if gives.get("frequency"):
        result = _dated(result, source)
    _check_dimensions(result, gives.get("dims"))
    result = _with_coordinates(result, source)
    units = _units(result, source, gives.get("units"), inherits_units)
    try:
        kind = _kind(result, source, name, {**gives, "units": units, "dims": list(result.dims)})
    except Declined as cause:
        raise Declined(f"returned a result that cannot be used. {cause}") from None

    inherited = {key: entry for key, entry in source.attrs.items() if key not in NOT_INHERITED}
    result.attrs = inherited | _own_attributes(result, source) | kind.attributes()
    for key in set(KEYS) - {"variable"}:  # they were put there only for the function to read
        result.attrs.pop(key, None)
    return result


def _is_by_year(result: xr.DataArray, source: xr.DataArray, declared: list[str] | None) -> bool:
    """Tell whether a result has years in place of its input's time, and the plan does not want them as plain labels."""
    replaces_time = "time" in source.dims and "time" not in result.dims
    return replaces_time and "year" in result.indexes and "year" not in (declared or ())


def _kind(result: xr.DataArray, source: xr.DataArray, name: str, gives: Mapping[str, Any]) -> Kind:
    own = _own_attributes(result, source)
    if "difference" in own:
        gives = {"difference": bool(own["difference"]), **gives}
    kind = declared_kind(kind_of(source), **gives)
    if "time" in result.dims and result.sizes["time"] != source.sizes.get("time"):
        kind = kind.but(period=None)  # the time axis tells it
    elif "period" in own:
        kind = kind.but(period=Period.parse(str(own["period"])))
    return kind.but(name=str(own.get("long_name", name.replace("_", " "))))


def _own_attributes(result: xr.DataArray, source: xr.DataArray) -> dict[str, Any]:
    """Find the attributes that the function set. xarray passes the others on from the input."""
    changed = {}
    for key, entry in result.attrs.items():
        if not np.array_equal(entry, source.attrs.get(key, "")):
            changed[key] = entry
    return changed


def _check_dimensions(result: xr.DataArray, declared: list[str] | None) -> None:
    if declared is None and "dim_0" in result.dims:
        raise Declined("returned an array whose dimensions have no names. Return a DataArray with `dims`.")
    if declared is not None and set(result.dims) != set(declared):
        raise Declined(
            f"returned the dimensions {list(result.dims)}, and the plan declares {sorted(declared)}. "
            "Set `gives: {dims: [...]}`."
        )


def _units(result: xr.DataArray, source: xr.DataArray, declared: str | None, inherits: bool) -> str:
    """Choose the result's units. Those that xarray passed on from the input give way to the plan's."""
    passed_on = source.attrs.get("units")
    if not inherits and "units" not in result.attrs:
        raise Declined("must return a DataArray with a `units` attribute.")
    stated = result.attrs.get("units", passed_on)
    if stated is None and declared is None:
        raise Declined("returned no units, and its input has several. Set `units` among the result's attributes.")
    if declared is None:
        return str(stated)
    if not (inherits and stated == passed_on) and unit_names.parse(str(stated)) != unit_names.parse(declared):
        raise Declined(f"returned {stated}, and the plan declares {declared} in `gives: {{units}}`.")
    return declared


def _dated(result: xr.DataArray, source: xr.DataArray) -> xr.DataArray:
    """Put a result along `year` on a time axis in its input's calendar."""
    if "year" not in result.indexes:
        raise Declined("must return a dimension `year` that holds the years, as the plan declares `frequency: yr`.")
    result = result.sortby("year")
    axis = timeaxis.regular_axis(source["time"].values[0], result["year"].values.astype(int), "yr")
    return result.drop_vars(["year", "time", "days"], errors="ignore").rename(year="time").assign_coords(axis)


def _with_coordinates(result: xr.DataArray, source: xr.DataArray) -> xr.DataArray:
    """Restore the weights that later steps need, such as `days` and `area`, on the axes that are the input's."""
    unchanged = {dim for dim in result.dims if _is_same_axis(result, source, dim)}
    lost = {}
    for name, coordinate in source.coords.items():
        fits = coordinate.dims and set(coordinate.dims) <= unchanged
        if fits and name not in result.coords and name not in STATISTICS:
            lost[name] = coordinate.variable
    result = result.assign_coords(lost)
    if "time" in result.dims and not ("days" in result.coords and has_dates(result)):
        raise Declined("changed the time axis. For one value a year, return a dimension `year` that holds the years.")
    return result


def _is_same_axis(result: xr.DataArray, source: xr.DataArray, dim: Hashable) -> bool:
    if result.sizes[dim] != source.sizes.get(dim):
        return False
    return dim not in result.coords or np.array_equal(result[dim].values, source[dim].values)


def has_dates(data: xr.DataArray) -> bool:
    return isinstance(data.indexes.get("time"), xr.CFTimeIndex)
