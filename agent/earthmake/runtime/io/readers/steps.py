"""A time axis from its dates alone: the frequency of its steps, the period that they cover, and its gaps."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import pairwise
from typing import Any

import cftime
import numpy as np
import xarray as xr

from ...core import timeaxis
from ...core.errors import Declined
from ...core.periods import DAY, MONTH, OPEN, YEAR, Period, ordinal_of

_SPACINGS = {"hour": (0, 0.9), "day": (0.9, 1.1), "mon": (27, 32), "season": (88, 93), "yr": (355, 370)}
_MONTHS = {"mon": 1, "season": 3, "yr": 12}


@dataclass(frozen=True)
class TimeAxis:
    """`form` is "dated", "climatology" (calendar months), "mean" (one step that stands for years) or "undated"."""

    dim: str | None
    form: str
    stamps: np.ndarray
    days: np.ndarray
    frequency: str = ""  # of a dated axis; "instant" for one step of unknown length
    behind: Period | None = None  # the years of a climatology or a mean
    season: str = ""

    @cached_property
    def period(self) -> Period | None:
        if self.form != "dated":
            return self.behind
        if self.frequency == "instant":
            return Period(ordinal_of(self.stamps[0]), ordinal_of(self.stamps[0]) + 1)
        return self._covered(self.stamps.argmin(), self.stamps.argmax())

    @cached_property
    def gaps(self) -> tuple[Period, ...]:
        """Where steps are absent. Data finer than daily count only whole days, as many keep a few hours of each."""
        if self.form != "dated" or self.frequency not in _SPACINGS:
            return ()
        order = np.argsort(self.stamps)
        most = timedelta(days=1.5 * _SPACINGS[self.frequency][1] if self.frequency in _MONTHS else 1.5)
        breaks = np.flatnonzero(np.diff(self.stamps[order]) > most)
        gaps = (
            Period(self._covered(a, a).stop, self._covered(b, b).start) for a, b in order[np.c_[breaks, breaks + 1]]
        )
        return tuple(gap for gap in gaps if gap.start < gap.stop)

    def _covered(self, first: Any, last: Any) -> Period:
        coords = {"time": ("end", self.stamps[[first, last]]), "days": ("end", self.days[[first, last]])}
        return timeaxis.covered(xr.DataArray(np.zeros(2), coords, "end", attrs={"frequency": self.frequency}))


def days_between(start: Any, end: Any) -> float:
    return float((end - start).total_seconds() / 86400)


def spacing_of(stamps: Sequence[Any] | np.ndarray) -> float:
    """The usual number of days from one step to the next. The lower quartile looks past gaps."""
    apart = sorted(filter(None, (abs(days_between(a, b)) for a, b in pairwise(stamps[:200]))))
    return apart[len(apart) // 4] if apart else 0.0


def frequency_of(spacing: float) -> str:
    return next((name for name, (low, high) in _SPACINGS.items() if low < spacing <= high), "irregular")


def dated(dim: str | None, stamps: np.ndarray, frequency: str, lengths: Any, season: str = "") -> TimeAxis:
    """An axis of these stamps. Years, seasons and months get the stamp and the length that their calendar gives."""
    if frequency not in _MONTHS:
        return TimeAxis(dim, "dated", stamps, np.broadcast_to(np.array(lengths, dtype=float), stamps.shape), frequency)
    indices = np.array([s.year if frequency == "yr" else s.year * 12 + s.month - 1 for s in stamps])
    axis = timeaxis.regular_axis(stamps[0], indices, frequency)
    days = axis["days"][1]
    if frequency == "season":  # stamped in its middle month
        days = np.array([timeaxis.days_in(stamps[0], 0, index, 3) for index in indices], dtype=float)
    return TimeAxis(dim, "dated", axis["time"], days, frequency, season=season)


def undated(dim: str, count: int) -> TimeAxis:
    return TimeAxis(dim, "undated", np.arange(count), np.ones(count))


def with_dates(time: TimeAxis, dates: str, frequency: str) -> TimeAxis:
    """An axis with the dates that a plan supplies. Without a frequency, the count of steps must give it."""
    period, count = Period.parse(dates), len(time.stamps)
    if time.form == "dated":
        raise Declined(f"It has dates of its own, {time.period}. Leave `dates` out.")
    if period.start == -OPEN or (period.stop == OPEN and time.form != "undated"):
        raise Declined(f"`dates` needs a start and an end, as in 1979/2014, and is {dates}.")
    if time.form != "undated":
        return TimeAxis(time.dim, time.form, time.stamps, time.days, behind=period)
    year, month, day = period.start // YEAR, period.start % YEAR // MONTH + 1, period.start % MONTH // DAY + 1
    start = timeaxis.date_like(cftime.datetime(1, 1, 1, calendar="proleptic_gregorian"), year, month, day)
    steps = [frequency] if frequency in (*_MONTHS, "day") else [*_MONTHS, "day"]
    if period.stop == OPEN and len(steps) > 1:
        raise Declined("`dates` with no end needs a `frequency`: yr, season, mon or day.")
    for step in steps:
        if step == "day":
            stamps = np.array([start + timedelta(days=n) for n in range(count)])
        elif year + count * _MONTHS[step] // 12 < 10_000:
            first = month + (step == "season")
            stamps = np.array([timeaxis.date_like(start, year, first + n * _MONTHS[step]) for n in range(count)])
        else:
            continue
        axis = dated(time.dim, stamps, step, 1.0)
        if axis.period and axis.period == period.closed_by(axis.period):
            return axis
    raise Declined(
        f"Its {count} values do not fill {dates} in steps of {' or '.join(steps)}. Give the whole record, as in "
        "`dates: 1871/1996`, or its start and a frequency, as in `dates: 1871/, frequency: season`."
    )
