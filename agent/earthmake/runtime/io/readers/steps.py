"""A time axis from its dates alone: the frequency of its steps, the period that they cover, and its gaps."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import pairwise
from typing import Any

import cftime
import numpy as np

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
    hours: tuple[int, ...] = ()  # the only hours of the day for which daily or monthly steps stand
    folded: int = 1  # the file's steps in each of these, where it has one for each hour of a month's mean day
    first_stamp: Any = None  # as the file has it
    doubt: str = ""  # why the file's own dates cannot be trusted, which makes the axis "undated"
    readings: tuple[str, ...] = ()  # the periods that they may mean

    @property
    def has_repeats(self) -> bool:
        return self.form == "dated" and len(set(self.stamps)) < len(self.stamps)

    @cached_property
    def period(self) -> Period | None:
        if self.form != "dated":
            return self.behind
        if self.frequency == "instant":
            return Period(ordinal_of(self.stamps[0]), ordinal_of(self.stamps[0]) + 1)
        return self._covered(self.stamps.argmin(), self.stamps.argmax())

    @cached_property
    def gaps(self) -> tuple[Period, ...]:
        """Find where steps are absent. Finer data count only whole days, as many keep a few hours of each."""
        if self.form != "dated" or self.frequency not in _SPACINGS:
            return ()
        longest_step = _SPACINGS[self.frequency][1] if self.frequency in _MONTHS else 1
        limit = 1.5 * longest_step  # days
        # To subtract cftime dates is slow. Ordinals give every month 31 days, so they show all gaps and a few more.
        ordinals = np.array([ordinal_of(stamp) for stamp in self.stamps])
        order = np.argsort(ordinals)
        gaps = []
        for place in np.flatnonzero(np.diff(ordinals[order]) >= limit * DAY):
            before, after = order[place], order[place + 1]
            if days_between(self.stamps[before], self.stamps[after]) <= limit:
                continue
            gap = Period(self._covered(before, before).stop, self._covered(after, after).start)
            if gap.start < gap.stop:
                gaps.append(gap)
        return tuple(gaps)

    def _covered(self, first: Any, last: Any) -> Period:
        return timeaxis.covered_by(self.stamps[[first, last]], self.frequency, self.days[last])


def days_between(start: Any, end: Any) -> float:
    return float((end - start).total_seconds() / 86400)


def spacing_of(stamps: Sequence[Any] | np.ndarray) -> float:
    """Find the usual number of days from one step to the next. The lower quartile looks past gaps."""
    intervals = [abs(days_between(earlier, later)) for earlier, later in pairwise(stamps[:200]) if earlier != later]
    if not intervals:
        return 0.0
    return sorted(intervals)[len(intervals) // 4]


def frequency_of(spacing: float) -> str:
    """Name the frequency of steps that lie so many days apart."""
    for frequency, (shortest, longest) in _SPACINGS.items():
        if shortest < spacing <= longest:
            return frequency
    return "irregular"


def dated(dim: str | None, stamps: np.ndarray, frequency: str, lengths: Any, season: str = "") -> TimeAxis:
    """Make an axis of these stamps. Years, seasons and months get the stamp and the length of their calendar."""
    if frequency not in _MONTHS:
        return TimeAxis(dim, "dated", stamps, np.broadcast_to(np.array(lengths, dtype=float), stamps.shape), frequency)
    indices = np.array([stamp.year * 12 + stamp.month - 1 for stamp in stamps])
    if frequency == "yr":
        indices //= 12
    axis = timeaxis.regular_axis(stamps[0], indices, frequency)
    days = axis["days"][1]
    if frequency == "season":  # stamped in its middle month
        days = np.array([timeaxis.days_in(stamps[0], 0, index, 3) for index in indices], dtype=float)
    return TimeAxis(dim, "dated", axis["time"], days, frequency, season=season)


def undated(dim: str, count: int) -> TimeAxis:
    return TimeAxis(dim, "undated", np.arange(count), np.ones(count))


def with_dates(time: TimeAxis, dates: str, frequency: str) -> TimeAxis:
    """Give an axis the dates that a plan supplies. Without a frequency, the count of steps must give it."""
    period = Period.parse(dates)
    if time.form == "dated":
        raise Declined(f"It has dates of its own, {time.period}. Leave `dates` out.")
    if period.start == -OPEN or (period.stop == OPEN and time.form != "undated"):
        raise Declined(f"`dates` needs a start and an end, as in 1979/2014, and is {dates}.")
    if time.form != "undated":
        return TimeAxis(time.dim, time.form, time.stamps, time.days, behind=period)
    steps = [*_MONTHS, "day"]
    if frequency in steps:
        steps = [frequency]
    if period.stop == OPEN and len(steps) > 1:
        raise Declined("`dates` with no end needs a `frequency`: yr, season, mon or day.")
    for step in steps:
        axis = _counted_from(period.start, step, time)
        if axis and axis.period and axis.period == period.closed_by(axis.period):
            return axis
    raise Declined(
        f"Its {len(time.stamps)} values do not fill {dates} in steps of {' or '.join(steps)}. Give the whole record, "
        "as in `dates: 1871/1996`, or its start and a frequency, as in `dates: 1871/, frequency: season`."
    )


def _counted_from(start: int, step: str, time: TimeAxis) -> TimeAxis | None:
    """Date the steps of an undated axis from an ordinal on, unless they would pass the year 9999."""
    year, month, day = start // YEAR, start % YEAR // MONTH + 1, start % MONTH // DAY + 1
    first = timeaxis.date_like(cftime.datetime(1, 1, 1, calendar="proleptic_gregorian"), year, month, day)
    count = len(time.stamps)
    if step == "day":
        stamps = [first + timedelta(days=n) for n in range(count)]
    elif year + count * _MONTHS[step] // 12 < 10_000:
        if step == "season":  # stamped in its middle month
            month += 1
        stamps = [timeaxis.date_like(first, year, month + n * _MONTHS[step]) for n in range(count)]
    else:
        return None
    return dated(time.dim, np.array(stamps), step, 1.0)
