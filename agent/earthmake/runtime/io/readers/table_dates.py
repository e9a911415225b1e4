"""Dates as tables write them. What can be read in two ways is declined."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from ...core.errors import Declined
from ...core.periods import FULL_MONTH_NAMES

ROLES = {
    "date": ("date", "datetime", "time", "timestamp", "datum", "validtime", "dates", "yyyymm", "yyyymmdd", "yearmonth"),
    "year": ("year", "yr", "years", "yyyy", "yy", "jahr", "annee"),
    "month": ("month", "mon", "mo", "mm", "monat", "seas", "season"),
    "day": ("day", "dy", "dd", "da", "tag"),
    "hour": ("hour", "hr", "hh"),
}
TIME_WORDS = tuple(word for words in ROLES.values() for word in words)
_CLOCK = r"(?:[T ]+(\d\d?):(\d\d)(?::\d\d(?:\.\d+)?)? ?([AP]M)? ?(?:Z|UTC|[-+]00:?00)?)?"
_YEAR_FIRST = re.compile(
    rf"(\d{{4}})[-/](\d\d?|[a-z]{{3,9}})(?:[-/](\d\d?))?{_CLOCK}|(\d{{4}})\.(\d\d?)\.(\d\d?)", re.IGNORECASE
)
_YEAR_LAST = re.compile(
    rf"(?:(\d\d?|[a-z]{{3,9}})\.?[-/. ])?(\d\d?|[a-z]{{3,9}})[.,]?[-/. ](\d{{4}}|\d\d){_CLOCK}", re.IGNORECASE
)
_FOREIGN = {"mrz": 3, "mär": 3, "mai": 5, "okt": 10, "dez": 12}


class Date(NamedTuple):
    """A month or a day that is 0 was not given."""

    year: int
    month: int = 0
    day: int = 0
    hour: int = 0
    minute: int = 0


def month_number(text: str) -> int:
    """The month of 3, Mar or March, or the middle one of FMA. Else 0."""
    name = text.lower().rstrip(".")
    if name.isdecimal():
        return int(name) if float(name) <= 12 else 0
    named = (n for n, full in enumerate(FULL_MONTH_NAMES, 1) if len(name) >= 3 and full.startswith(name))
    return next(named, 0) or _FOREIGN.get(name) or ("djfmamjjasondj".find(name) + 1 if len(name) == 3 else 0)


def looks_like_date(cell: str) -> bool:
    if len(cell) < 6 or re.fullmatch(r"\d+\.\d+", cell):
        return False
    match = _YEAR_FIRST.fullmatch(cell) or _YEAR_LAST.fullmatch(cell)
    return match is not None and all(month_number(part) for part in match.groups()[:3] if part and part.isalpha())


def from_text(cells: Sequence[str], lines: Sequence[int]) -> list[Date]:
    """A column of dates that are written out."""
    readings: list[tuple[Date | None, Date | None]] = []  # with the day first, and with the month first
    for cell, line in zip(cells, lines, strict=True):
        readings.append(_readings(cell, line))
        if readings[-1] == (None, None):
            raise Declined(f"Line {line}: {cell!r} is not a date. Write it as in 1979-01-31.")
    orders = [[date for date in order if date] for order in zip(*readings, strict=True) if all(order)]
    if not orders:
        raise Declined("Some dates have the day first and others the month. Write them as in 1979-01-31.")
    if len(orders) == 1 or orders[0] == orders[1]:
        return orders[0]
    # Twelve days of January in one year after another is no record. The first of each month is.
    monthly = [dates for dates in orders if len({d.day for d in dates}) == 1 and len({d.year for d in dates}) > 1]
    if len(monthly) == 1:
        return monthly[0]
    place = next(place for place, (one, other) in enumerate(readings) if one != other)
    raise Declined(
        f"Line {lines[place]}: {cells[place]!r} may have the day or the month first. Write it as in 1979-01-31."
    )


def _readings(cell: str, line: int) -> tuple[Date | None, Date | None]:
    if match := _YEAR_FIRST.fullmatch(cell):
        year, month, day = match.groups()[:3] if match[1] else match.groups()[6:]
        date = _date(year, month, day, *match.groups()[3:6])
        return date, date
    if not (match := _YEAR_LAST.fullmatch(cell)):
        return None, None
    first, second, year, *clock = match.groups()
    if len(year) == 2:
        raise Declined(f"Line {line}: {cell!r} does not give the century. Write it as in 1979-01-31.")
    day_first = _date(year, second, first, *clock)
    month_first = day_first if not first or re.match(r"\d+\.", cell) else _date(year, first, second, *clock)
    return day_first, month_first


def _date(
    year: str, month: str, day: str | None, hour: str | None, minute: str | None, half: str | None
) -> Date | None:
    if not month_number(month) or (day and not (day.isdigit() and 1 <= int(day) <= 31)):
        return None
    hours = int(hour or 0) % 12 + 12 * (half.upper() == "PM") if half else int(hour or 0)
    return Date(int(year), month_number(month), int(day or 0), hours, int(minute or 0))


def from_numbers(numbers: Sequence[float]) -> list[Date] | None:
    """Years, decimal years, 197901 or 19790131. None if the numbers are none of these."""
    least, most = min(numbers), max(numbers)
    whole = all(number == int(number) for number in numbers) if least == least and most < 1e12 else None
    if whole is None or least < 0:
        return None
    if whole and least > 1e7 and most < 3e7:
        return [Date(int(n) // 10_000, int(n) // 100 % 100, int(n) % 100) for n in numbers]
    if whole and least > 1e5 and most < 3e5:
        return [Date(int(n) // 100, int(n) % 100) for n in numbers]
    if most >= 10_000:
        return None
    ordered = sorted(set(numbers))
    step = min((later - earlier for earlier, later in pairwise(ordered)), default=1)
    if whole or step > 0.9:
        return [Date(int(number)) for number in numbers]
    if step > 0.05:  # the start of a month may be rounded down, as in 1854.1666, and that of a season is a quarter
        quarters = all(number * 4 % 1 == 0 for number in numbers)
        return [Date(int(n), min(int(n % 1 * 12 + 0.12) + 1 + quarters, 12)) for n in numbers]
    if all(1 <= round(n % 1 * 100, 4) <= 12 and round(n % 1 * 100, 4) % 1 == 0 for n in numbers):  # 1979.01
        return [Date(int(number), round(number % 1 * 100)) for number in numbers]
    return [_day_of(number) for number in numbers] if least >= 1 else None


def _day_of(decimal_year: float) -> Date:
    start, end = datetime(int(decimal_year), 1, 1), datetime(int(decimal_year) + 1, 1, 1)
    moment = start + (end - start) * (decimal_year % 1) + timedelta(hours=5)
    return Date(moment.year, moment.month, moment.day)
