"""Periods and seasons, in a form that means the same in every calendar."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

from .errors import Declined

DAY = 24 * 60
MONTH = 31 * DAY
YEAR = 12 * MONTH
OPEN = 10**12  # the ordinal of an end that is left open, as in 1979/
FULL_MONTH_NAMES = "january february march april may june july august september october november december".split()
MONTH_NAMES = tuple(name[:3].title() for name in FULL_MONTH_NAMES)
_DATE = re.compile(r"(\d{1,4})(?:-(\d\d)(?:-(\d\d)(?:[T _](\d\d)(?::(\d\d))?)?)?)?")


def ordinal(year: int, month: int = 1, day: int = 1, hour: int = 0, minute: int = 0) -> int:
    """Count minutes on a calendar whose months all have 31 days. This orders dates, and does not measure time."""
    return year * YEAR + (month - 1) * MONTH + (day - 1) * DAY + hour * 60 + minute


def ordinal_of(date: Any) -> int:
    return ordinal(date.year, date.month, date.day, date.hour, date.minute)


@dataclass(frozen=True, order=True)
class Period:
    """From `start` up to but not including `stop`, as ordinals."""

    start: int
    stop: int

    @classmethod
    def parse(cls, text: str) -> "Period":
        """Read 1979/2014, 1979-06/1980-05, 1998, 2020-09-01T00/2020-09-03T00 or 1979/. Both ends count."""
        first, slash, last = str(text).partition("/")
        first, last = first.strip(), last.strip()
        if not first and not last:
            raise Declined("A period needs a start or an end, as in 1979/2014.")
        if not slash:
            last = first
        start = _span(first, text).start if first else -OPEN
        stop = _span(last, text).stop if last else OPEN
        if start >= stop:
            raise Declined(f"The period {text} ends before it starts.")
        return cls(start, stop)

    def closed_by(self, data: "Period") -> "Period":
        """Take this period's open ends from the data. It is never left empty, so that a message can name it."""
        start, stop = self.start, self.stop
        if start == -OPEN:
            start = min(data.start, stop - 1)
        if stop == OPEN:
            stop = max(data.stop, start + 1)
        return Period(start, stop)

    def covers(self, other: "Period") -> bool:
        return self.start <= other.start and other.stop <= self.stop

    def overlaps(self, other: "Period") -> bool:
        return self.start < other.stop and other.start < self.stop

    def shared_with(self, other: "Period") -> "Period":
        """Give the part that lies in both. If they do not overlap, it does not start before it stops."""
        return Period(max(self.start, other.start), min(self.stop, other.stop))

    def widened_to(self, unit: int) -> "Period":
        """Round both ends outwards to whole years, months or days."""
        return Period(self.start // unit * unit, math.ceil(self.stop / unit) * unit)

    def narrowed_to(self, unit: int) -> "Period":
        """Round both ends inwards to whole years, months or days."""
        return Period(math.ceil(self.start / unit) * unit, self.stop // unit * unit)

    @property
    def years(self) -> float:
        return (self.stop - self.start) / YEAR

    def aligned(self, unit: int) -> bool:
        """Tell whether both ends fall on whole years, months or days."""
        return self.start % unit == 0 and self.stop % unit == 0

    def __str__(self) -> str:
        """Write both ends as coarsely as they allow: 1979/2014, 1979-06/1980-05."""
        first, last = _text(self.start), _text(self.stop - 1)
        for unit, length in ((YEAR, 4), (MONTH, 7), (DAY, 10)):
            if self.aligned(unit):
                return f"{first[:length]}/{last[:length]}"
        return f"{first[:16]}/{last[:16]}"


def gaps_between(periods: list[Period]) -> list[Period]:
    """Find what lies between the first and the last of the periods and is in none of them."""
    return [Period(earlier.stop, later.start) for earlier, later in pairwise(merged(periods))]


def merged(periods: list[Period]) -> tuple[Period, ...]:
    """Put periods in order, and join those that overlap or touch."""
    joined: list[Period] = []
    for period in sorted(periods):
        if joined and period.start <= joined[-1].stop:
            joined[-1] = Period(joined[-1].start, max(joined[-1].stop, period.stop))
        else:
            joined.append(period)
    return tuple(joined)


def gaps_in(wanted: Period, record: Period, gaps: Iterable[Period]) -> tuple[Period, ...]:
    """Find the parts of a period that lie in a record's gaps, or beyond its ends."""
    absent = [Period(wanted.start, record.start), *gaps, Period(record.stop, wanted.stop)]
    return merged(non_empty(gap.shared_with(wanted) for gap in absent))


def non_empty(periods: Iterable[Period]) -> list[Period]:
    return [period for period in periods if period.start < period.stop]


def cover(periods: list[Period], wanted: Period) -> bool:
    """Tell whether the periods together hold all of the wanted one."""
    return any(unbroken.covers(wanted) for unbroken in merged(periods))


@lru_cache(maxsize=8192)
def period_in_name(text: str) -> Period | None:
    """Read the period of a file name's last part, such as 185001-201412."""
    match = re.fullmatch(r"(\d{4,14})(?:-(\d{4,14}))?", text)
    if not match:
        return None
    first = _date_in_name(match[1])
    last = _date_in_name(match[2] or match[1])
    if not (_is_date(first) and _is_date(last)):
        return None
    start, stop = ordinal(*first), _end_of(last)
    return Period(start, stop) if start < stop else None


def _date_in_name(digits: str) -> list[int]:
    """Split digits into a year, and a month and a day where they follow. Hours and minutes are dropped."""
    return [int(part) for part in re.findall(r"^\d{4}|\d\d", digits)][:3]


def _is_date(parts: list[int]) -> bool:
    """Tell whether a year, and what follows of month, day, hour and minute, can be a date in some calendar."""
    limits = ((0, 9999), (1, 12), (1, 31), (0, 23), (0, 59))
    return all(low <= part <= high for part, (low, high) in zip(parts, limits, strict=False))


def _end_of(date: list[int]) -> int:
    """Give the ordinal at which the year, month or day in a file's name ends."""
    if len(date) == 1:
        return ordinal(*date) + YEAR
    # The name does not give the calendar, so a day that ends the month in any calendar ends it here.
    shortest_month = 28 if date[1] == 2 else 30
    if len(date) == 3 and date[2] < shortest_month:
        return ordinal(*date) + DAY
    return ordinal(*date[:2]) + MONTH


def season_months(season: str) -> tuple[int, ...]:
    """List the months of 'DJF', 'JJAS', 'Sep', 'September' or 'Nov-Mar', in the order in which they pass."""
    name = season.strip().lower()
    first, _, last = name.partition("-")
    start, end = month_named(first), month_named(last or first)
    initials = "jfmamjjasond" * 2  # twice, for seasons across New Year
    if start and end:
        count = (end - start) % 12 + 1
    elif 2 <= len(name) <= 12 and name in initials:
        start = initials.index(name) + 1
        count = len(name)
    else:
        raise Declined(f"Unknown season {season!r}. Write initials (DJF, JJAS), a month (Sep) or a range (Nov-Mar).")
    return tuple((start - 1 + step) % 12 + 1 for step in range(count))


def month_named(name: str) -> int:
    """Give the number of a month from three or more of its first letters in lower case, or else 0."""
    for number, full_name in enumerate(FULL_MONTH_NAMES, 1):
        if len(name) >= 3 and full_name.startswith(name):
            return number
    return 0


def _span(date: str, period: str) -> Period:
    """Give the time that one end of a period names."""
    parts = []
    if match := _DATE.fullmatch(date):
        parts = [int(part) for part in match.groups() if part]
    if not parts or not _is_date(parts):
        raise Declined(f"{period!r} is not a period. Write it with a slash, as in 1979/2014 or 1979-06/1980-05.")
    start = ordinal(*parts)
    # An hour names an instant; a year, month or day names all of itself.
    length = (YEAR, MONTH, DAY, 1, 1)[len(parts) - 1]
    return Period(start, start + length)


def _text(moment: int) -> str:
    year, rest = divmod(moment, YEAR)
    month, rest = divmod(rest, MONTH)
    day, rest = divmod(rest, DAY)
    hour, minute = divmod(rest, 60)
    return f"{year:04}-{month + 1:02}-{day + 1:02}T{hour:02}:{minute:02}"
