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
OPEN = 10**12
FULL_MONTH_NAMES = "january february march april may june july august september october november december".split()
MONTH_NAMES = tuple(name[:3].title() for name in FULL_MONTH_NAMES)
_DATE = re.compile(r"(\d{1,4})(?:-(\d\d)(?:-(\d\d)(?:[T _](\d\d)(?::(\d\d))?)?)?)?")


def ordinal(year: int, month: int = 1, day: int = 1, hour: int = 0, minute: int = 0) -> int:
    """Minutes on a calendar whose months all have 31 days. It orders dates; it does not measure time."""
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
        first, slash, last = (part.strip() for part in str(text).partition("/"))
        if not first and not last:
            raise Declined("A period needs a start or an end, as in 1979/2014.")
        start = _span(first, text)[0] if first else -OPEN
        stop = _span(last or first, text)[1] if last or not slash else OPEN
        if start >= stop:
            raise Declined(f"The period {text} ends before it starts.")
        return cls(start, stop)

    def closed_by(self, data: "Period") -> "Period":
        """This period with its open ends taken from the data."""
        start = min(data.start, self.stop - 1) if self.start == -OPEN else self.start
        return Period(start, max(data.stop, start + 1) if self.stop == OPEN else self.stop)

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
        """Whether both ends fall on whole years, months or days."""
        return self.start % unit == 0 and self.stop % unit == 0

    def __str__(self) -> str:
        length = next((n for unit, n in ((YEAR, 4), (MONTH, 7), (DAY, 10)) if self.aligned(unit)), 16)
        return f"{_text(self.start)[:length]}/{_text(self.stop - 1)[:length]}"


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
    inside = (Period(max(gap.start, wanted.start), min(gap.stop, wanted.stop)) for gap in absent)
    return merged([gap for gap in inside if gap.start < gap.stop])


def cover(periods: list[Period], wanted: Period) -> bool:
    """Whether the periods together hold all of the wanted one."""
    whole = Period(min(period.start for period in periods), max(period.stop for period in periods))
    return whole.covers(wanted) and not any(gap.overlaps(wanted) for gap in gaps_between(periods))


@lru_cache(maxsize=8192)
def period_in_name(text: str) -> Period | None:
    """The period of a file name's last part, such as 185001-201412."""
    match = re.fullmatch(r"(\d{4,14})(?:-(\d{4,14}))?", text)
    if not match:
        return None
    first, last = (
        [int(part) for part in re.findall(r"^\d{4}|\d\d", date)][:3] for date in (match[1], match[2] or match[1])
    )
    if any(not 1 <= part <= top for date in (first, last) for part, top in zip(date[1:], (12, 31), strict=False)):
        return None
    if len(last) == 3 and last[2] < (28 if last[1] == 2 else 30):
        stop = ordinal(*last) + DAY
    else:  # the name does not give the calendar, so a day that ends the month in any calendar ends it here
        stop = ordinal(*last[:2]) + MONTH * (12 if len(last) == 1 else 1)
    return Period(ordinal(*first), stop) if ordinal(*first) < stop else None


def season_months(season: str) -> tuple[int, ...]:
    """The months of 'DJF', 'JJAS', 'Sep', 'September' or 'Nov-Mar', in the order in which they pass."""
    name = season.strip().lower()
    first, _, last = name.partition("-")
    start, end = month_named(first), month_named(last or first)
    if start and end:
        count = (end - start) % 12 + 1
    elif 2 <= len(name) <= 12 and (found := ("jfmamjjasond" * 2).find(name)) >= 0:
        start, count = found + 1, len(name)
    else:
        raise Declined(f"Unknown season {season!r}. Write initials (DJF, JJAS), a month (Sep) or a range (Nov-Mar).")
    return tuple((start - 1 + step) % 12 + 1 for step in range(count))


def month_named(name: str) -> int:
    """Give the number of a month from three or more of its first letters in lower case, or else 0."""
    return next((n for n, full in enumerate(FULL_MONTH_NAMES, 1) if len(name) >= 3 and full.startswith(name)), 0)


def _span(date: str, period: str) -> tuple[int, int]:
    match = _DATE.fullmatch(date)
    parts = [int(part) for part in match.groups() if part] if match else []
    limits = ((0, 9999), (1, 12), (1, 31), (0, 23), (0, 59))
    if not parts or any(not low <= part <= high for part, (low, high) in zip(parts, limits, strict=False)):
        raise Declined(f"{period!r} is not a period. Write it with a slash, as in 1979/2014 or 1979-06/1980-05.")
    start = ordinal(*parts)
    # An hour names an instant; a year, month or day names all of itself.
    return start, start + (YEAR, MONTH, DAY, 1, 1)[len(parts) - 1]


def _text(moment: int) -> str:
    year, month, day = moment // YEAR, moment % YEAR // MONTH + 1, moment % MONTH // DAY + 1
    return f"{year:04}-{month:02}-{day:02}T{moment % DAY // 60:02}:{moment % 60:02}"
