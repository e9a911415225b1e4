"""The pieces of one record as one item: each time step once, in order, with its gaps named."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from ...core import notes, timeaxis
from ...core.errors import Declined, listing, unknown
from ...core.grids import SPACE
from ...core.periods import MONTH, YEAR, Period
from .amounts import as_rates
from .quantities import Quantity
from .steps import TimeAxis, dated, days_between, spacing_of


class Piece(NamedTuple):
    path: str
    time: TimeAxis | None
    values: Any  # with time first, where it has steps
    quantity: Quantity


def assemble(
    pieces: Sequence[Piece], dims: Sequence[str], coords: dict[str, Any], period: str, accumulated: str
) -> xr.DataArray:
    """`dims` and `coords` are those besides time."""
    first = pieces[0]
    for piece in pieces:
        if piece.time and piece.time.form == "undated":
            raise Declined(f"{piece.path} has no dates. Give them in the plan, as in `dates: 1871/1996`.")
        if (piece.quantity.attrs, piece.quantity.amount) != (first.quantity.attrs, first.quantity.amount):
            raise Declined(f"{first.path} and {piece.path} hold different quantities. Name one with `file`.")
    attrs = dict(first.quantity.attrs)
    if all(piece.time and piece.time.form == "dated" for piece in pieces):
        time, values = _in_order(pieces)
        attrs |= {"frequency": time.frequency, "season": time.season}
        data = xr.DataArray(values, coords | {"time": time.stamps, "days": ("time", time.days)}, ["time", *dims])
    else:
        time, data = None, _without_dates(pieces, dims, coords, attrs)
    data = data.assign_attrs(attrs)
    data = as_rates(data, accumulated) if first.quantity.amount else data
    if time is None:
        return data
    gaps = time.gaps
    data = _with_gaps_filled(data) if gaps else data
    if period:
        wanted = Period.parse(period)
        start, stop = np.searchsorted(timeaxis.steps(data), [wanted.start, wanted.stop])
        if start == stop:
            raise Declined(f"{listing([piece.path for piece in pieces], 2)}: no time step lies in {period}.")
        data, gaps = data.isel(time=slice(start, stop)), tuple(gap for gap in gaps if gap.overlaps(wanted))
        if time.frequency in ("yr", "mon") and time.period and not time.period.covers(wanted.closed_by(time.period)):
            notes.warn(f"The files hold {time.period} only, though their names promise {period}.")
    if gaps:
        notes.warn(f"The record has a gap in {listing(gaps)}.")
        data.attrs["gaps"] = " ".join(map(str, gaps))
    return data


def picked(data: xr.DataArray, pick: Mapping[str, str] | None) -> xr.DataArray:
    """The item at one label of each named dimension, such as a table's region or a file's basin."""
    for name, label in (pick or {}).items():
        dims = {str(dim).lower(): dim for dim in data.dims if dim not in (*SPACE, "time", "month", "level")}
        dim = dims.get(name.lower()) or dims.get({"lat": "latitude", "lon": "longitude"}.get(name.lower(), ""))
        if dim is None:
            raise Declined(unknown("dimension to pick from", name, dims))
        labels = [f"{each:g}" if isinstance(each, float) else str(each) for each in data[dim].values.tolist()]
        wanted = re.sub(r"^(-?\d+)\.0+$", r"\1", label).lower()
        if wanted not in (lower := [each.lower() for each in labels]):
            raise Declined(unknown(str(dim), label, labels))
        data = data.isel({dim: lower.index(wanted)}, drop=True)
        data = data.assign_attrs(long_name=f"{data.attrs['long_name']} ({dim} {labels[lower.index(wanted)]})")
    return data


def _without_dates(
    pieces: Sequence[Piece], dims: Sequence[str], coords: dict[str, Any], attrs: dict[str, Any]
) -> xr.DataArray:
    path, time, values, _ = pieces[0]
    for other in pieces[1:]:
        if not _agree(values, other.values):
            raise Declined(f"{path} and {other.path} both hold this variable, and differ. Name one with `file`.")
    attrs["period"] = str(time.period) if time and time.period else ""
    if time is None or time.form == "mean":
        return xr.DataArray(values, dims=dims, coords=coords)
    months = {"month": [stamp.month for stamp in time.stamps], "days": ("month", time.days)}
    cycle = xr.DataArray(values, dims=["month", *dims], coords=coords | months)
    return cycle if cycle.indexes["month"].is_monotonic_increasing else cycle.sortby("month")


def _in_order(pieces: Sequence[Piece]) -> tuple[TimeAxis, Any]:
    axes = _on_one_calendar([piece.time for piece in pieces if piece.time])
    stamps, days = (np.concatenate([getattr(time, part) for time in axes]) for part in ("stamps", "days"))
    values = pieces[0].values if len(pieces) == 1 else np.concatenate([piece.values for piece in pieces])
    _, first, same_as = np.unique(stamps, return_index=True, return_inverse=True)
    if len(first) < len(stamps):
        owners = np.repeat(np.arange(len(pieces)), [len(time.stamps) for time in axes])
        _check_repeats([piece.path for piece in pieces], owners, first[same_as], values, stamps)
    if not np.array_equal(first, np.arange(len(stamps))):
        stamps, days, values = stamps[first], days[first], values[first]
    if axes[0].frequency == "hour" and len(stamps) > 1 and all(len(time.stamps) == 1 for time in axes):
        days = np.full(len(stamps), spacing_of(stamps))
    return TimeAxis("time", "dated", stamps, days, axes[0].frequency, season=axes[0].season), values


def _on_one_calendar(axes: list[TimeAxis]) -> list[TimeAxis]:
    frequency, last = axes[0].frequency, axes[-1].stamps[0]
    calendars = {time.stamps[0].calendar for time in axes}
    if len({time.frequency for time in axes}) > 1:
        raise Declined("The files of this run differ in their time step.")
    if len(calendars) == 1:
        return axes
    if frequency not in ("yr", "mon") and not calendars <= {"standard", "proleptic_gregorian"}:
        raise Declined(f"The files of this run differ in their calendar: {listing(sorted(calendars))}.")
    notes.repaired(f"The files differ in their calendar. That of the last was used: {last.calendar}.")

    def moved(stamp: Any) -> Any:
        day = timeaxis.date_like(last, stamp.year, stamp.month, stamp.day)
        return day.replace(hour=stamp.hour, minute=stamp.minute)

    return [dated(t.dim, np.array([*map(moved, t.stamps)]), frequency, t.days, t.season) for t in axes]


def _check_repeats(paths: list[str], owners: np.ndarray, used: np.ndarray, values: Any, stamps: np.ndarray) -> None:
    """Repeated steps must agree, unless two files only meet at their ends. One is compared for each pair of files."""
    notes.repaired("Time steps that occur more than once were used once, the first of each.")
    repeats = np.flatnonzero(used != np.arange(len(used)))
    for (one, other), step in {(owners[used[step]], owners[step]): step for step in repeats}.items():
        if _agree(values[used[step]], values[step]):
            continue
        when = stamps[step].strftime("%Y-%m-%d")
        if (owners[repeats] == other).sum() > min((owners == one).sum(), (owners == other).sum()) / 2 - (one == other):
            both = f"{paths[one]} holds" if one == other else f"{paths[one]} and {paths[other]} hold"
            raise Declined(f"{both} different values for the same dates, such as {when}. Name one file with `file`.")
        notes.warn(f"{Path(paths[other]).name} repeats {when} with other values. The first were used.")


def _agree(one: Any, other: Any) -> bool:
    one, other = np.asarray(one), np.asarray(other)
    if one.shape != other.shape:
        return False
    slack = 1e-4 * np.fmax.reduce(np.abs(one), axis=None, initial=0)  # each file may be packed in its own way
    return bool(np.allclose(one, other, rtol=0, atol=slack, equal_nan=True))


def _with_gaps_filled(data: xr.DataArray) -> xr.DataArray:
    """Absent steps as missing values, so that a record's steps are evenly spaced."""
    frequency, stamps = data.attrs["frequency"], data["time"].values
    most = 100 * data.sizes["time"] + 10_000
    if frequency in ("yr", "season", "mon"):
        indices = timeaxis.steps(data) // (YEAR if frequency == "yr" else MONTH)
        every = np.arange(indices[0], indices[-1] + 1, 3 if frequency == "season" else 1)
        stamps = timeaxis.regular_axis(stamps[0], every, frequency)["time"]
    else:
        step = min(b - a for a, b in pairwise(stamps))
        stamps = np.array([stamps[0] + n * step for n in range(min((stamps[-1] - stamps[0]) // step, most) + 1)])
    if len(stamps) > most or not set(data["time"].values) <= set(stamps):
        return data
    axis = dated("time", stamps, frequency, days_between(*stamps[:2]))
    return data.drop_vars("days").reindex(time=axis.stamps).assign_coords(days=("time", axis.days))
