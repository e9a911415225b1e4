"""Dates as tables write them. What can be read in two ways is declined.

A date is one whole number, YYYYMMDDHHMM, so that NumPy can sort, compare and add up its parts. A month or a day that
is 0 was not given. Unlike datetime64, this also holds 30 February, which a model's calendar may have.
"""

import re
from typing import Any

import numpy as np
import pandas as pd

from ....core.errors import Declined
from ....core.periods import month_named
from .cells import Column, Parsed

YEAR, MONTH, DAY, HOUR, MINUTE = 10**8, 10**6, 10**4, 10**2, 1
ROLES = {
    "date": ("date", "datetime", "time", "timestamp", "datum", "validtime", "dates", "yyyymm", "yyyymmdd", "yearmonth"),
    "year": ("year", "yr", "years", "yyyy", "yy", "jahr", "annee"),
    "month": ("month", "mon", "mo", "mm", "monat", "seas", "season"),
    "day": ("day", "dy", "dd", "da", "tag"),
    "day of the year": ("doy", "jday", "yday", "dayofyear"),
    "hour": ("hour", "hr", "hh"),
}
TIME_WORDS = tuple(word for words in ROLES.values() for word in words)
HOW_TO_WRITE = "Write it as in 1979-01-31."
_CLOCK = r"(?:[T ]+(\d\d?):(\d\d)(?::\d\d(?:\.\d+)?)? ?([AP]M)? ?(?:Z|UTC|[-+]00:?00)?)?"
_YEAR_FIRST = re.compile(
    rf"(\d{{4}})(?:[-/]|\.(?=\d\d?\.))(\d\d?|[a-z]{{3,9}})(?:[-/.](\d\d?))?{_CLOCK}", re.IGNORECASE
)
_YEAR_LAST = re.compile(
    rf"(?:(\d\d?|[a-z]{{3,9}})\.?[-/. ])?(\d\d?|[a-z]{{3,9}})[.,]?[-/. ](\d{{4}}|\d\d){_CLOCK}", re.IGNORECASE
)
_FOREIGN = {"mrz": 3, "mär": 3, "mai": 5, "okt": 10, "dez": 12}
_INITIALS = "djfmamjjasondj"


def parts_of(dates: Any) -> tuple[Any, ...]:
    """Split dates into their years, months, days, hours and minutes."""
    return dates // YEAR, dates // MONTH % 100, dates // DAY % 100, dates // HOUR % 100, dates % 100


def is_season(text: str) -> bool:
    return len(text) == 3 and text.lower() in _INITIALS


def month_number(text: str) -> int:
    """Give the month of 3, Mar or March, or the middle one of FMA. Other text gives 0."""
    name = text.lower().rstrip(".")
    if name.isdecimal():
        return int(name) if float(name) <= 12 else 0
    if is_season(name):
        return _INITIALS.find(name) + 1
    return month_named(name) or _FOREIGN.get(name, 0)


def looks_like_date(cell: str) -> bool:
    if len(cell) < 6 or re.fullmatch(r"\d+\.\d+", cell):
        return False
    match = _YEAR_FIRST.fullmatch(cell) or _YEAR_LAST.fullmatch(cell)
    if match is None:
        return False
    words = [part for part in match.groups("")[:3] if part.isalpha()]
    return all(map(month_number, words))


def from_text(column: Column) -> np.ndarray:
    """Read a column of dates that are written out."""
    if isinstance(column.texts, Parsed) and column.texts.values.dtype.kind == "M":
        return from_datetimes(column.texts.values)
    day_first, month_first = np.array([_readings(text, column) for text in column.texts]).T
    dates: np.ndarray = _resolve_order(day_first, month_first, column)[column.codes]
    return dates


def from_datetimes(moments: np.ndarray) -> np.ndarray:
    """Turn datetime64 into our dates."""
    minutes = moments.astype("M8[m]").view(np.int64)
    days = minutes // 1440
    # The calendar is slow, so it is asked once for each day.
    calendar = pd.DatetimeIndex(np.arange(days.min(), days.max() + 1).astype("M8[D]"))
    of_day = calendar.year.to_numpy(np.int64) * YEAR + calendar.month.to_numpy() * MONTH + calendar.day.to_numpy() * DAY
    of_minute = np.add.outer(np.arange(24) * HOUR, np.arange(60)).ravel()
    dates: np.ndarray = of_day[days - days.min()] + of_minute[minutes - days * 1440]
    return dates


def _resolve_order(day_first: np.ndarray, month_first: np.ndarray, column: Column) -> np.ndarray:
    """Choose the one of two readings in which all dates exist and make a record."""
    orders = [dates for dates in (day_first, month_first) if dates.all()]
    if not orders:
        raise Declined("Some dates have the day first and others the month. Write them as in 1979-01-31.")
    if len(orders) == 1 or (day_first == month_first).all():
        return orders[0]
    # Twelve days of January in one year after another is no record. The first of each month is.
    monthly = [dates for dates in orders if np.ptp(dates // DAY % 100) == 0 and np.ptp(dates // YEAR) > 0]
    if len(monthly) == 1:
        return monthly[0]
    ambiguous = column.texts[int(np.argmax(day_first != month_first))]
    raise column.refusal(ambiguous, f"may have the day or the month first. {HOW_TO_WRITE}")


def _readings(text: str, column: Column) -> tuple[int, int]:
    """Read a date with the day first, and with the month first. A reading that is impossible gives 0."""
    day_first = month_first = 0
    if match := _YEAR_FIRST.fullmatch(text):
        day_first = month_first = _date(*match.groups())
    elif match := _YEAR_LAST.fullmatch(text):
        first, second, year, *clock = match.groups()
        if len(year) == 2:
            raise column.refusal(text, f"does not give the century. {HOW_TO_WRITE}")
        day_first = month_first = _date(year, second, first, *clock)
        if first and not re.match(r"\d+\.", text):  # dots are used only with the day first
            month_first = _date(year, first, second, *clock)
    if not (day_first or month_first):
        raise column.refusal(text, f"is not a date. {HOW_TO_WRITE}")
    return day_first, month_first


def _date(year: str, month: str, day: str | None, hour: str | None, minute: str | None, half: str | None) -> int:
    """Put a date together from its parts, or give 0 if there is no such date. `half` is AM or PM."""
    hours, minutes = int(hour or 0), int(minute or 0)
    if not month_number(month) or minutes > 59:
        return 0
    if day and not (day.isdigit() and 1 <= int(day) <= 31):
        return 0
    if half:
        hours %= 12
        if half.upper() == "PM":
            hours += 12
    return int(year) * YEAR + month_number(month) * MONTH + int(day or 0) * DAY + hours * HOUR + minutes


def from_numbers(numbers: np.ndarray) -> np.ndarray | None:
    """Read years, decimal years, 197901, 19790131 or 1979013118. Give None if the numbers are none of these."""
    lowest, highest = numbers.min(), numbers.max()
    if not 0 <= lowest <= highest < 3000 * YEAR:
        return None
    if (numbers % 1 != 0).any():
        return _from_decimal_years(numbers) if highest < 10_000 else None
    if highest < 10_000:
        return numbers.astype(np.int64) * YEAR
    for last_part in (MONTH, DAY, HOUR, MINUTE):
        if lowest * last_part > 1000 * YEAR and highest * last_part < 3000 * YEAR:
            dates = numbers.astype(np.int64) * last_part
            months = dates // MONTH % 100
            is_date = (months >= 1) & (months <= 12) & (dates % HOUR < 60)
            return dates if is_date.all() else None
    return None


def _from_decimal_years(numbers: np.ndarray) -> np.ndarray | None:
    """Read years with fractions as years, months or days, by the least step between two of them."""
    years, fractions = numbers.astype(np.int64), numbers % 1
    step = np.diff(np.unique(numbers)).min(initial=1)
    if step > 0.9:
        return years * YEAR
    if step > 0.05:
        months = (fractions * 12 + 0.12).astype(np.int64) + 1  # its start may be rounded down, as in 1854.1666
        if (fractions * 4 % 1 == 0).all():  # quarters, which are stamped in their middle month
            months += 1
        return np.asarray(years * YEAR + np.minimum(months, 12) * MONTH)
    hundredths = np.round(fractions * 100, 4)
    if np.isin(hundredths, range(1, 13)).all():  # 1979.01 to 1979.12
        return years * YEAR + hundredths.astype(np.int64) * MONTH
    lengths = (start_of(years + 1) - start_of(years)).astype(np.int64)
    days = (fractions * lengths + 0.2).astype(np.int64)  # the start of a day may be rounded down too
    return from_datetimes(start_of(years) + days) if years.min() >= 1 else None


def start_of(years: np.ndarray) -> np.ndarray:
    """Give each year's first day as datetime64."""
    return (years - 1970).astype("M8[Y]").astype("M8[D]")
