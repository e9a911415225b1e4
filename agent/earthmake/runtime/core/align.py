"""Two items meet only where their grids, levels and periods agree. Nothing is dropped to make them fit."""

from collections.abc import Hashable, Iterable
from functools import reduce
from typing import Any

import numpy as np
import xarray as xr

from . import timeaxis, units
from .errors import Declined
from .grids import SPACE, Box, from_greenwich, space_dims
from .kinds import Kind
from .periods import merged

TOLERANCE = 1e-3  # degrees, hPa or metres: above float32 rounding, below any real difference
IN_OWN_UNITS = ("low", "high", "red_noise", "red_noise_limit")  # coordinates that are converted with the values


def joint_kind(left: Kind, right: Kind) -> Kind:
    """Give the dimensions and axes of a result that combines the two. Its units are the left's."""
    kind = left.but(dims=left.dims | right.dims, grid=left.grid or right.grid)
    if left.grid and right.grid and not (left.grid.may_equal(right.grid) and _space(left) == _space(right)):
        raise Declined(f"The grids differ: {left.grid} against {right.grid}. Regrid them, or take area means first.")
    if left.levels and right.levels and not _close(left.levels, right.levels):
        raise Declined("The levels differ. Select one level of each first.")
    if right.levels:
        kind = kind.but(levels=right.levels, level_units=right.level_units)
    kind = _with_joint_place(kind, right)
    kind = _with_joint_time(kind, left, right)
    if {"time", "month"} <= kind.dims:  # the climatology is laid out along the dates
        if kind.frequency == "yr":
            raise Declined("A monthly climatology cannot be combined with yearly values.")
        kind = kind.but(dims=kind.dims - {"month"})
    return kind


def common_place(kinds: Iterable[Kind]) -> str:
    """Say what several items cover together, in words for a label. It is empty if their regions differ."""
    return reduce(_with_joint_place, kinds).place


def _with_joint_time(kind: Kind, left: Kind, right: Kind) -> Kind:
    if "time" not in right.dims:
        return kind
    if "time" not in left.dims:
        return kind.but(frequency=right.frequency, season=right.season, period=right.period, gaps=right.gaps)
    if {left.frequency, right.frequency} == {timeaxis.INSTANT, "hour"}:
        right = _as_same_steps(right, left)
    if (left.frequency, left.season) != (right.frequency, right.season):
        one = f"{left.frequency} {left.season}".strip()
        other = f"{right.frequency} {right.season}".strip()
        raise Declined(f"The time steps differ: {one} against {other}. Take the same means of both first.")
    if left.period and right.period and left.period != right.period:
        raise Declined(f"The periods differ: {left.period} against {right.period}. Select one that both cover.")
    return kind.but(gaps=merged([*left.gaps, *right.gaps]), hours=left.hours or right.hours)


def _as_same_steps(kind: Kind, other: Kind) -> Kind:
    """Let a model's output times meet an analysis' hours, whose period goes on to the end of its last step.

    The job declines them unless the times are the same.
    """
    kind = kind.but(frequency=other.frequency)
    if not (kind.period and other.period) or kind.period.start != other.period.start:
        return kind
    ends_alike = abs(kind.period.stop - other.period.stop) < timeaxis.LONGEST_PAUSE * 60
    return kind.but(period=other.period) if ends_alike else kind


def _with_joint_place(kind: Kind, other: Kind) -> Kind:
    """Keep the region where both have the same, or where only one is a field or says what it covers."""
    if not other.place or (kind.grid and not other.grid):
        return kind
    if kind.region != other.region:
        return kind.but(region="", extent=None)
    if kind.extent is None or other.extent is None:
        return kind.but(extent=kind.extent or other.extent)
    return kind.but(extent=_around(kind.extent, other.extent))


def _around(one: Box, other: Box) -> Box:
    """Find the smallest box that holds both."""
    turn = round((one.west + one.east - other.west - other.east) / 720) * 360  # brings them to the same side
    west, east = min(one.west, other.west + turn), max(one.east, other.east + turn)
    return Box(min(one.south, other.south), max(one.north, other.north), west, min(east, west + 360))


def aligned(left: xr.DataArray, right: xr.DataArray) -> tuple[xr.DataArray, xr.DataArray]:
    """Put both items on the left one's coordinates, ready for arithmetic."""
    left, right = _by_month(left, right), _by_month(right, left)
    shared = [dim for dim in left.dims if dim in right.dims]
    for dim in shared:
        if not _same_axis(left, right, dim):
            raise Declined(f"The {dim} coordinates differ. Bring both to the same {dim} values first.")
    if {"y", "cell"} & set(shared) and not _same_places(left, right):
        raise Declined("The grids have the same shape but other coordinates. Regrid them first.")
    if space_dims(right):  # a series' own place would clash with the field's `lat` and `lon`
        scalars = [name for name, coord in left.coords.items() if not coord.dims]
        left = left.drop_vars(set(scalars) & set(right.coords))
    # With no coordinates of its own there, xarray has nothing to intersect and so drops nothing.
    replaced = [name for name, coord in right.coords.items() if not coord.dims or set(coord.dims) & set(shared)]
    return left, right.drop_vars(replaced)


def coordinates_without(data: xr.DataArray, *dims: str) -> dict[Any, xr.Variable]:
    """Give the coordinates that outlast a reduction over these dimensions."""
    return {name: coord for name, coord in data.coords.variables.items() if not set(coord.dims) & set(dims)}


def in_units(data: xr.DataArray, target: str) -> xr.DataArray:
    """Convert an item, in float64, with the coordinates that are in its units."""
    scale, offset = units.conversion(data.attrs["units"], target, bool(data.attrs.get("difference")))
    converted = data.astype(float)
    if (scale, offset) != (1, 0):
        converted = converted * scale + offset
        for name in IN_OWN_UNITS:
            if name in data.coords:
                coord = data[name].variable
                converted = converted.assign_coords({name: coord.copy(data=coord.data * scale + offset)})
    return converted.assign_attrs({**data.attrs, "units": target})


def _by_month(data: xr.DataArray, dated: xr.DataArray) -> xr.DataArray:
    """Lay a climatology out along the other item's dates."""
    if "month" not in data.dims or "time" not in dated.dims:
        return data
    wanted = timeaxis.months(dated)
    if not set(wanted) <= set(data["month"].values):
        raise Declined("The climatology lacks months that the other input has.")
    spread = data.drop_vars("days", errors="ignore").sel(month=xr.DataArray(wanted, dims="time")).drop_vars("month")
    spread = spread.assign_coords(time=dated["time"].variable, days=dated["days"].variable)
    return spread.assign_attrs(frequency=dated.attrs["frequency"])


def _same_axis(left: xr.DataArray, right: xr.DataArray, dim: Hashable) -> bool:
    if dim == "time":
        return np.array_equal(timeaxis.steps(left), timeaxis.steps(right))
    return _close(left[dim].values, right[dim].values)


def _space(kind: Kind) -> frozenset[str]:
    return kind.dims & set(SPACE)


def _same_places(left: xr.DataArray, right: xr.DataArray) -> bool:
    """Compare two irregular grids. Longitudes may be numbered in any way, and say nothing at a pole."""
    lat = left["lat"].values
    if not _close(lat, right["lat"].values):
        return False
    eastward_offset = from_greenwich(left["lon"].values - right["lon"].values) * np.cos(np.radians(lat))
    return not (np.abs(eastward_offset) > TOLERANCE).any()


def _close(left: object, right: object) -> bool:
    one, other = np.asarray(left), np.asarray(right)
    if one.shape != other.shape:
        return False
    if one.dtype.kind not in "fiu":
        return bool((one == other).all())
    return bool(np.allclose(one, other, rtol=0, atol=TOLERANCE, equal_nan=True))
