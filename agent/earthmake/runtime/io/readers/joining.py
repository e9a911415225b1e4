"""The pieces of one record as one item: each time step once, in order, with its gaps named."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from ...core import notes, timeaxis
from ...core.errors import Declined, listing, unknown
from ...core.grids import SPACE
from ...core.periods import MONTH, YEAR, Period
from ...core.stating import how_to_state
from .quantities import Quantity
from .repeats import agree, steps_to_use
from .steps import TimeAxis, dated, days_between, spacing_of


class Piece(NamedTuple):
    path: str
    time: TimeAxis | None
    values: Any  # with time first, where it has steps
    quantity: Quantity
    span: str = ""  # over which its amounts add up


def assemble(
    pieces: Sequence[Piece],
    dims: Sequence[str],
    coords: dict[str, Any],
    period: str,
    to_rates: Callable[[xr.DataArray], xr.DataArray] | None = None,
) -> xr.DataArray:
    """Join the pieces along time, and cut them to the period. `dims` and `coords` are those besides time."""
    _check_alike(pieces)
    wanted = Period.parse(period) if period else None
    time = None
    if all(piece.time and piece.time.form == "dated" for piece in pieces):
        time, values = _in_order(pieces, wanted)
        data = _with_dates(time, values, dims, coords)
    else:
        data = _without_dates(pieces, dims, coords)
    data = data.assign_attrs(pieces[0].quantity.attrs)
    if to_rates:  # before the cut, as the period's last amount may be stamped after its end
        data = to_rates(data)
    if time is None:
        return data
    try:
        return _on_period(data, time.gaps, wanted)
    except Declined as cause:
        raise Declined(f"{listing([piece.path for piece in pieces], 2)}: {cause}") from None


def _with_dates(time: TimeAxis, values: Any, dims: Sequence[str], coords: dict[str, Any]) -> xr.DataArray:
    attrs = {"frequency": time.frequency, "season": time.season}
    steps = {"time": time.stamps, "days": ("time", time.days)}
    data = xr.DataArray(values, coords | steps, ["time", *dims], attrs=attrs)
    if hours := time.hours or timeaxis.uneven_hours(data):  # filling the gaps will add hours that it never had
        data.attrs["hours"] = " ".join(map(str, hours))
    return data


def _on_period(data: xr.DataArray, gaps: Sequence[Period], period: Period | None) -> xr.DataArray:
    if gaps:
        data = _with_gaps_filled(data).assign_attrs(gaps=" ".join(map(str, gaps)))
    if period:
        data = timeaxis.on_period(data, period)
        gaps = [gap for gap in gaps if gap.overlaps(period)]
    if gaps:
        notes.note(f"The record has a gap in {listing(gaps, 4)}.")
    return data


def _check_alike(pieces: Sequence[Piece]) -> None:
    def meaning(piece: Piece) -> tuple[object, ...]:
        return piece.quantity.attrs, piece.quantity.amount, piece.span

    for piece in pieces:
        if piece.time and piece.time.form == "undated":
            remedy = how_to_state("dates", Path(piece.path).name, *(piece.time.readings or ["FIRST/LAST"]))
            cause = f": {piece.time.doubt}" if piece.time.doubt else " has no dates."
            raise Declined(f"{piece.path}{cause} {remedy}")
        if meaning(piece) != meaning(pieces[0]):
            raise Declined(f"{pieces[0].path} and {piece.path} hold different quantities. Name one with `file`.")


def picked(data: xr.DataArray, pick: Mapping[str, str] | None) -> xr.DataArray:
    """Take the item at one label of each named dimension, such as a table's region or a file's basin."""
    for name, wanted in (pick or {}).items():
        dim = _dimension_named(data, name)
        labels = [_as_text(label) for label in data[dim].values.tolist()]
        without_zeros = re.sub(r"^(-?\d+)\.0+$", r"\1", wanted)
        try:
            place = [label.lower() for label in labels].index(without_zeros.lower())
        except ValueError:
            raise Declined(unknown(dim, wanted, labels)) from None
        data = data.isel({dim: place}, drop=True)
        data = data.assign_attrs(long_name=f"{data.attrs['long_name']} ({dim} {labels[place]})")
    return data


def _as_text(label: object) -> str:
    return f"{label:g}" if isinstance(label, float) else str(label)


def _dimension_named(data: xr.DataArray, name: str) -> str:
    dims = {str(dim).lower(): str(dim) for dim in data.dims if dim not in (*SPACE, "time", "month", "level")}
    dim = dims.get(name.lower()) or dims.get({"lat": "latitude", "lon": "longitude"}.get(name.lower(), ""))
    if dim is None:
        raise Declined(unknown("dimension to pick from", name, dims))
    return dim


def _without_dates(pieces: Sequence[Piece], dims: Sequence[str], coords: dict[str, Any]) -> xr.DataArray:
    path, time, values, *_ = pieces[0]
    for other in pieces[1:]:
        if not agree(values, other.values):
            raise Declined(f"{path} and {other.path} both hold this variable, and differ. Name one with `file`.")
    attrs = {"period": str(time.period) if time and time.period else ""}
    if time is None or time.form == "mean":
        return xr.DataArray(values, dims=dims, coords=coords, attrs=attrs)
    months = {"month": [stamp.month for stamp in time.stamps], "days": ("month", time.days)}
    cycle = xr.DataArray(values, dims=["month", *dims], coords=coords | months, attrs=attrs)
    return cycle if cycle.indexes["month"].is_monotonic_increasing else cycle.sortby("month")


def _in_order(pieces: Sequence[Piece], period: Period | None) -> tuple[TimeAxis, Any]:
    """Put the steps of all pieces on one axis, each date once."""
    stored_axes = [piece.time for piece in pieces if piece.time]
    axes = _on_one_calendar(stored_axes)
    stamps = np.concatenate([axis.stamps for axis in axes])
    days = np.concatenate([axis.days for axis in axes])
    values = pieces[0].values
    if len(pieces) > 1:
        values = np.concatenate([piece.values for piece in pieces])

    counts = [len(axis.stamps) for axis in axes]
    used = steps_to_use([piece.path for piece in pieces], counts, stamps, values, period)
    if not np.array_equal(used, np.arange(len(stamps))):
        stamps, days, values = stamps[used], days[used], values[used]
    if axes[0].frequency == "hour" and len(stamps) > 1 and max(counts) == 1:  # no file tells how long its step is
        days = np.full(len(stamps), spacing_of(stamps))
    hours = max(axis.hours for axis in stored_axes)
    return TimeAxis("time", "dated", stamps, days, axes[0].frequency, season=axes[0].season, hours=hours), values


def _on_one_calendar(axes: list[TimeAxis]) -> list[TimeAxis]:
    """Move all steps to the calendar of the last file, where each has its counterpart there."""
    frequency = axes[0].frequency
    if any(axis.frequency != frequency for axis in axes):
        raise Declined("The files of this run differ in their time step.")
    calendars = {axis.stamps[0].calendar for axis in axes}
    if len(calendars) == 1:
        return axes
    if frequency not in ("yr", "mon") and not calendars <= {"standard", "proleptic_gregorian"}:
        raise Declined(f"The files of this run differ in their calendar: {listing(sorted(calendars))}.")
    last = axes[-1].stamps[0]
    notes.repaired(f"The files differ in their calendar. That of the last was used: {last.calendar}.")
    moved = []
    for axis in axes:
        stamps = []
        for stamp in axis.stamps:
            day = timeaxis.date_like(last, stamp.year, stamp.month, stamp.day)
            stamps.append(day.replace(hour=stamp.hour, minute=stamp.minute))
        moved.append(dated(axis.dim, np.array(stamps), frequency, axis.days, axis.season))
    return moved


def _with_gaps_filled(data: xr.DataArray) -> xr.DataArray:
    """Put in absent steps as missing values, so that a record's steps are evenly spaced."""
    frequency = data.attrs["frequency"]
    present = data["time"].values
    limit = 100 * len(present) + 10_000  # one mistyped year must not fill the memory
    if frequency in ("yr", "season", "mon"):
        indices = timeaxis.steps(data) // (YEAR if frequency == "yr" else MONTH)
        every = np.arange(indices[0], indices[-1] + 1, 3 if frequency == "season" else 1)
        stamps = timeaxis.regular_axis(present[0], every, frequency)["time"]
    else:
        step = np.diff(present).min()
        count = min((present[-1] - present[0]) // step, limit) + 1
        stamps = np.array([present[0] + number * step for number in range(count)])
    if len(stamps) > limit or not set(present) <= set(stamps):
        return data
    axis = dated("time", stamps, frequency, days_between(*stamps[:2]))
    return data.drop_vars("days").reindex(time=axis.stamps).assign_coords(days=("time", axis.days))
