"""An item's numbers and coordinates in the terms of the CF conventions."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from typing import Any

import cftime
import numpy as np
import xarray as xr

from ..core.align import IN_OWN_UNITS
from ..core.errors import Declined
from ..core.grids import SPACE
from ..core.timeaxis import date_like
from ..core.units import UNKNOWN, for_udunits, parse

CONVENTIONS = "CF-1.8"
TIME_UNITS = "seconds since 1850-01-01"
DAY = 86_400
EDGES = {"lat": ["south", "north"], "lon": ["west", "east"], "level": ["level_top", "level_bottom"]}
SHOWN = ("variable", "frequency", "season", "period", "baseline", "region", "interval")  # of an item's attributes
KNOWN: dict[str, dict[str, Any]] = {
    "time": {"standard_name": "time"},
    "month": {"long_name": "month of the year"},
    "lat": {"standard_name": "latitude", "units": "degrees_north"},
    "lon": {"standard_name": "longitude", "units": "degrees_east"},
    "area": {"standard_name": "cell_area", "units": "m2"},
    "days": {"long_name": "length of the time step", "units": "day"},
    "low": {"long_name": "lower end of the interval"},
    "high": {"long_name": "upper end of the interval"},
    "n": {"long_name": "count", "units": "1"},
    "p": {"long_name": "p-value", "units": "1"},
    "coverage": {"long_name": "share of the cells or runs that have data", "units": "1"},
    "too_short": {"long_name": "1 where the record is too short for a mean", "units": "1"},
    "at_lat": {"long_name": "latitude at which it lies", "units": "degree"},
    "at_lon": {"long_name": "longitude at which it lies", "units": "degree"},
}
VERTICAL = {  # standard names, by a coordinate's name and units; all but `level` are a script's
    **dict.fromkeys(product(("level", "pressure"), ("hPa", "Pa")), "air_pressure"),
    **dict.fromkeys(product(("level", "depth"), ("m",)), "depth"),
    **dict.fromkeys(product(("height",), ("m", "km")), "height"),
}
AXES = {"time": "T", "level": "Z", "lat": "Y", "lon": "X"}


@dataclass
class Array:
    """An array as a file holds it."""

    dims: tuple[str, ...]
    values: Any
    attrs: dict[str, Any]
    bounds: np.ndarray | None = None
    edges: list[str] = field(default_factory=list)  # the item's coordinates that are the columns of `bounds`

    @property
    def is_ordered(self) -> bool:
        """Whether it can be a coordinate variable, which labels and unsorted numbers cannot."""
        if self.values.dtype.kind not in "iuf":
            return False
        steps = np.diff(self.values.astype(float))
        return bool(np.isfinite(self.values).all() and ((steps > 0).all() or (steps < 0).all()))


def numbers(data: xr.DataArray) -> Array:
    array = _array(data.variable)
    array.attrs = {"long_name": data.attrs.get("long_name") or "value", **_units(data.attrs.get("units"))}
    array.attrs |= {name: str(data.attrs[name]) for name in SHOWN if data.attrs.get(name)}
    if "exported_as" in data.attrs:  # a standard name that was read need not be true of what was computed
        array.attrs["standard_name"] = data.attrs["exported_as"]
    return array


def coordinates(data: xr.DataArray) -> dict[str, Array]:
    """Describe an item's coordinates. Edges and corners become the bounds of the coordinate that they belong to."""
    variables = {str(name): variable for name, variable in data.coords.variables.items()}
    arrays = {}
    for name, variable in variables.items():
        arrays[name] = array = _array(variable)
        array.attrs = _attributes(name, variable, data) | array.attrs
    for name in EDGES.keys() & variables.keys():
        corner_count = sum(each.startswith(f"corner_{name}_") for each in variables)
        corners = [f"corner_{name}_{number}" for number in range(corner_count)]
        edges = corners or EDGES[name]
        if all(edge in variables and variables[edge].dims == variables[name].dims for edge in edges):
            arrays[name].edges = edges
            arrays[name].bounds = np.stack([arrays.pop(edge).values for edge in edges], axis=-1)
    time = arrays.get("time")
    if "time" in data.dims and time and "calendar" in time.attrs:
        time.bounds = _time_bounds(time.values.tobytes(), time.attrs["calendar"], _step(data))
    return arrays


def _array(variable: xr.Variable) -> Array:
    """Put time first and the grid last, as CDO needs them, and the values in a type that CF allows."""
    places = {"time": -2, "month": -1, "level": 1} | {dim: 2 + place for place, dim in enumerate(SPACE)}
    dims = tuple(sorted(map(str, variable.dims), key=lambda dim: places.get(dim, 0)))
    values = variable.to_base_variable().transpose(*dims).data
    if values.dtype == object and isinstance(values.flat[0], cftime.datetime):
        attrs = {"units": TIME_UNITS, "calendar": values.flat[0].calendar}
        return Array(dims, np.asarray(cftime.date2num(values, TIME_UNITS), dtype=float), attrs)
    if values.dtype.kind in "OUT":
        return Array(dims, np.asarray(values, dtype=object), {})
    if values.dtype.kind == "b":
        return Array(dims, values.astype("int8"), {})
    if values.dtype.kind in "iu":
        is_small = isinstance(values, np.ndarray) and np.abs(values).max(initial=0) < 2**31
        return Array(dims, values.astype("int32" if is_small else float), {})
    return Array(dims, values, {})


def _attributes(name: str, variable: xr.Variable, data: xr.DataArray) -> dict[str, Any]:
    attrs = {"long_name": variable.attrs.get("long_name") or name.replace("_", " ")}
    if variable.dtype.kind in "UT":
        return attrs
    owner = data if name in IN_OWN_UNITS else variable  # the ends of an interval have the item's units
    attrs |= _units(owner.attrs.get("units")) | KNOWN.get(name, {})
    if standard := VERTICAL.get((name, attrs.get("units", ""))):
        if standard == "depth" and variable.attrs.get("positive") == "up":
            standard = variable.attrs.get("standard_name", "altitude")
        attrs |= {"standard_name": standard, "positive": "up" if standard in ("altitude", "height") else "down"}
    if name in AXES and variable.dims == (name,) and "standard_name" in attrs:
        attrs["axis"] = AXES[name]
    return attrs


def _units(units: Any) -> dict[str, str]:
    """Give units as UDUNITS spells them. It has no decade, and its Sv is the sievert."""
    if not isinstance(units, str):
        return {}
    as_written = {"comment": f"The units are {units or 1}."}
    try:
        parse(units)
    except Declined:
        return as_written
    if UNKNOWN in units:
        return as_written
    spelt = for_udunits(units)
    return {"units": units} if spelt == units else {"units": spelt, **as_written}


def _step(data: xr.DataArray) -> str:
    """Name what a time step stands for. One season of each year is no whole year."""
    frequency: str = data.attrs.get("frequency", "")
    return "" if frequency == "yr" and data.attrs.get("season") else frequency


@lru_cache(maxsize=16)  # most items of a value share their axis
def _time_bounds(axis: bytes, calendar: str, step: str) -> np.ndarray | None:
    seconds = np.frombuffer(axis)
    if step == "day":
        return (seconds // DAY * DAY)[:, None] + [0, DAY]
    if step not in ("yr", "season", "mon"):
        return None
    edges = []
    for stamp in cftime.num2date(seconds, TIME_UNITS, calendar):
        first, count = {"yr": (1, 12), "season": (stamp.month - 1, 3), "mon": (stamp.month, 1)}[step]
        edges += [date_like(stamp, stamp.year, month, 1) for month in (first, first + count)]
    return np.asarray(cftime.date2num(edges, TIME_UNITS), dtype=float).reshape(-1, 2)
