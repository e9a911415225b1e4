"""Where a table keeps its dates, in columns of their own or in its header, and the time axis that they make."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import starmap
from typing import NamedTuple

import cftime
import numpy as np

from ....core.errors import Declined
from ....core.periods import Period
from ....core.variables import plain
from ..steps import TimeAxis, dated, frequency_of, spacing_of
from .cells import Column, is_missing, is_number, sample_of
from .dates import (
    DAY,
    HOUR,
    HOW_TO_WRITE,
    MONTH,
    ROLES,
    YEAR,
    from_datetimes,
    from_numbers,
    from_text,
    is_season,
    looks_like_date,
    month_number,
    parts_of,
    start_of,
)
from .remarks import name_and_units

_LONGEST_MONTHS = np.array([31, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])  # from month 0, in a common year
_PARTS = {"month": (MONTH, 1, 12), "day": (DAY, 1, 31), "hour": (HOUR, 0, 23)}  # each one's unit, least and most


class Timing(NamedTuple):
    """A value's date is the sum of its row's and its column's."""

    rows: np.ndarray | None
    across: dict[int, int]  # the columns that stand for a date, by their place
    used: set[int]  # the places of all columns that say something of time


def name_of(column: Column) -> str:
    return plain(name_and_units(column.heading)[0])


def find_column(columns: dict[int, Column], words: Sequence[str]) -> int | None:
    """Find the first column that is named by the earliest of these words."""
    names = {place: name_of(column) for place, column in columns.items()}
    for word in words:
        for place, name in names.items():
            if name == word:
                return place
    return None


def find_timing(columns: dict[int, Column]) -> Timing:
    """Find the dates among these columns, which are given by their places in the table."""
    roles = _named_roles(columns)
    across = _dates_in_header(columns)
    if not roles and not across:
        roles = _unnamed_roles(columns)
    months = _months_in_header(columns, roles)
    if months:
        across = months
        roles = {"year": roles.get("year", roles.get("date", 0))}
    rows = _row_dates({role: columns[place] for role, place in roles.items()})
    if months and rows is not None:
        rows = rows // YEAR * YEAR
    # Some tables give the date twice, as Mauna Loa's does with its decimal years. The second is no measurement.
    repeats = {place for place, column in columns.items() if re.search("date$|^(decimal)?year$", name_of(column))}
    return Timing(rows, across, {*roles.values(), *across, *repeats})


def _named_roles(columns: dict[int, Column]) -> dict[str, int]:
    roles = {}
    for role, words in ROLES.items():
        place = find_column(columns, words)
        if place is not None:
            roles[role] = place
    written = [place for place, column in columns.items() if looks_like_date(column.texts[0])]
    if written and not roles.keys() & {"date", "year"}:
        roles["date"] = written[0]
    return roles


def _dates_in_header(columns: dict[int, Column]) -> dict[int, int]:
    """Find the columns whose headings are dates or years. One or two such headings may be names."""
    written, years = {}, {}
    for place, column in columns.items():
        if looks_like_date(column.heading):
            written[place] = column.heading
        elif re.fullmatch(r"\d{4}", column.heading):
            years[place] = int(column.heading) * YEAR
    if len(written) > 2:
        header = Column("", list(written.values()), np.arange(len(written)), np.ones(len(written), dtype=int))
        return dict(zip(written, from_text(header).tolist(), strict=True))
    return years if len(years) > 2 else {}


def _months_in_header(columns: dict[int, Column], roles: dict[str, int]) -> dict[int, int]:
    """Find the twelve columns of a table of years by months."""
    if not roles.keys() & {"date", "year"}:
        return {}
    if list(roles) == ["year"] and len(columns) in (13, 14) and not _has_header(columns):  # the 14th is the mean
        return {place: month * MONTH for month, place in enumerate(list(columns)[1:13], 1)}
    months = {}
    for place, column in columns.items():
        name = name_of(column)
        if month_number(name) and not is_season(name):
            months[place] = month_number(name) * MONTH
    return months if len(set(months.values())) == 12 else {}


def _has_header(columns: dict[int, Column]) -> bool:
    return any(column.heading for column in columns.values())


def _unnamed_roles(columns: dict[int, Column]) -> dict[str, int]:
    """Find leading columns that can only be a date, or a year, a month and a day."""
    if len(columns) < 2 or 0 not in columns or not all(map(is_number, columns[0].texts)):
        return {}
    numbers = columns[0].numbers
    dates = from_numbers(numbers)
    if dates is None or not 1000 <= dates[0] // YEAR <= dates[-1] // YEAR <= 2500 or (np.diff(numbers) < 0).any():
        return {}
    if (numbers % 1).any() or numbers[-1] >= 10_000:
        return {"date": 0}
    if _has_header(columns):
        return {"year": 0}
    return {"year": 0, **_unnamed_parts(columns, dates)}


def _unnamed_parts(columns: dict[int, Column], dates: np.ndarray) -> dict[str, int]:
    """Take the columns after the year for its month and day, for as long as rows share a date."""
    roles = {}
    for part, place in zip(("month", "day"), list(columns)[1:-1], strict=False):
        unit, lowest, highest = _PARTS[part]
        fits = all(text.isdecimal() and lowest <= int(text) <= highest for text in columns[place].texts)
        if not fits or len(np.unique(dates)) == len(dates):
            break
        roles[part] = place
        dates = dates + columns[place].numbers.astype(np.int64) * unit
    return roles


def _row_dates(roles: dict[str, Column]) -> np.ndarray | None:
    """Date each row by the columns that have a role in it."""
    if not roles:
        return None
    if "date" not in roles or {"year", "month"} <= roles.keys():
        return _from_parts(roles)
    first = roles["date"].texts[0]
    if {"year", "day of the year"} <= roles.keys() and re.fullmatch(r"\d\d?:\d\d(:\d\d)?", first):  # a time of day
        return _from_parts(roles)
    dates = _from_column(roles["date"])
    # A `time` that counts 0, 1, 2 may count anything. Only a column that is named so holds such years.
    if is_number(first) and dates.min() < 1000 * YEAR:
        return None
    are_days = (dates // DAY % 100).all() and not (dates % DAY).any()
    if are_days and "hour" in roles:
        return dates + _part_from(roles["hour"], "hour")
    return dates


def _from_column(column: Column) -> np.ndarray:
    sample = sample_of(column.texts)
    if 2 * sum(map(is_number, sample)) <= len(sample):
        return from_text(column)
    if np.isnan(column.numbers).any():
        raise column.refusal(next(filter(is_missing, column.texts)), f"is not a date. {HOW_TO_WRITE}")
    dates = from_numbers(column.numbers)
    if dates is None:
        cause = f"is not a date. A spreadsheet may have saved its own day numbers. {HOW_TO_WRITE}"
        raise column.refusal(column.texts[0], cause)
    if name_of(column) == "yy" and dates.max() < 100 * YEAR:
        raise column.refusal(column.texts[0], "does not give the century. Write the year with four digits.")
    return dates


def _from_parts(roles: dict[str, Column]) -> np.ndarray:
    """Add up the year, month, day and hour. Months with no year make a climatology."""
    dates = np.zeros(len(next(iter(roles.values())).codes), dtype=np.int64)
    if "year" in roles:
        dates = _from_column(roles["year"])
    parts = [part for part in _PARTS if part in roles]
    if day_of_year := _day_of_year(roles):
        dates = _from_day_of_year(dates // YEAR, day_of_year)
        parts = ["hour"] if "hour" in roles else []
    elif "month" in roles:
        dates = dates // YEAR * YEAR
    elif finer := sorted(roles.keys() - {"year"}):
        raise Declined(f"It has a column for the {finer[0]} and none for the month. Write dates as in 1979-01-31.")
    for part in parts:
        dates = dates + _part_from(roles[part], part)
    return dates


def _day_of_year(roles: dict[str, Column]) -> Column | None:
    """Find the column that counts the days of each year, unless the month and the day say as much."""
    if "year" not in roles or {"month", "day"} <= roles.keys():
        return None
    if "day of the year" in roles:
        return roles["day of the year"]
    day = roles.get("day")
    if day and day.holds_numbers and (day.numbers > 31).any():
        return day
    return None


def _part_from(column: Column, part: str) -> np.ndarray:
    unit, lowest, highest = _PARTS[part]
    numbers = []
    for text in column.texts:
        whole = re.sub(r"[.,]0*$", "", text)  # as a column of floats is saved
        if part == "month":
            numbers.append(month_number(whole))
        else:
            numbers.append(int(whole) if re.fullmatch(r"\d{1,2}", whole) else -1)
        if not lowest <= numbers[-1] <= highest:
            raise column.refusal(text, f"is no {part}.")
    parts: np.ndarray = np.array(numbers, dtype=np.int64)[column.codes] * unit
    return parts


def _from_day_of_year(years: np.ndarray, column: Column) -> np.ndarray:
    lengths = (start_of(years + 1) - start_of(years)).astype(np.int64)
    wrong = ~((column.numbers >= 1) & (column.numbers <= lengths) & (column.numbers % 1 == 0))
    if wrong.any():
        row = wrong.argmax()
        raise Declined(f"Line {column.lines[row]}: {column.texts[column.codes[row]]!r} is no day of {years[row]}.")
    return from_datetimes(start_of(years) + column.numbers.astype(np.int64) - 1)


@dataclass
class Dates:
    """The dates of one series, in order. Listing it needs only a few of them as cftime, which is slow to make."""

    values: np.ndarray
    lengths: np.ndarray | None = None  # of the steps in days, where they are uneven

    def __post_init__(self) -> None:
        # The last step of each day stands for it, in all that does not depend on the hour.
        self._ends = np.append(np.flatnonzero(np.diff(self.values // DAY)), len(self.values) - 1)
        year, month, day, hour, _ = parts_of(self.values[self._ends])
        self.calendar = "360_day" if ((month == 2) & (day == 30)).any() else "proleptic_gregorian"
        longest = 30 if self.calendar == "360_day" else _LONGEST_MONTHS[month]
        try:  # cftime knows which years have 29 February
            self._stamps(self.values[self._ends[(day > longest) | (hour > 23)]])
        except ValueError:
            raise Declined("It holds a date that no calendar has, such as 31 April.") from None
        self.is_climatology = bool(year[0] == 0 and month[0] and not day[0])

    @cached_property
    def frequency(self) -> str:
        if self.is_climatology:
            return "climatology"
        _, month, day, *_ = parts_of(self.values[0])
        if not month:
            return "yr"
        if not self._spacing:  # one step
            return "day" if day else "mon"
        frequency = frequency_of(self._spacing)
        if frequency == "irregular" and not day:  # months with many gaps
            return "mon"
        return frequency

    @property
    def axis(self) -> TimeAxis:
        axis = self._axis_of(self.values)
        return axis if self.lengths is None else replace(axis, days=self.lengths)

    @property
    def period(self) -> Period | None:
        return self._axis_of(self.values[[0, -1]]).period

    @property
    def gaps(self) -> tuple[Period, ...]:
        if self.frequency not in ("hour", "day"):
            return self.axis.gaps
        # Only steps on different days, which are not one day apart, can have a gap between them.
        year, month, day, *_ = parts_of(self.values[self._ends])
        if self.calendar == "360_day":
            days = year * 360 + month * 30 + day
        else:
            days = ((year - 1970) * 12 + month - 1).astype("M8[M]").astype("M8[D]") + day
        gaps: list[Period] = []
        for place in self._ends[np.flatnonzero(np.diff(days).astype(np.int64) > 1)]:
            gaps += self._axis_of(self.values[place : place + 2]).gaps
        return tuple(gaps)

    @cached_property
    def _spacing(self) -> float:
        return spacing_of(self._stamps(self.values[:200]))

    def _axis_of(self, dates: np.ndarray) -> TimeAxis:
        stamps = self._stamps(dates)
        _, months, days, *_ = parts_of(dates)
        if self.is_climatology:
            return TimeAxis("time", "climatology", stamps, _LONGEST_MONTHS[months].astype(float))
        axis = dated("time", stamps, self.frequency, self._spacing or 1.0)
        if self.frequency == "yr" and months[0] and not days[0]:  # such as every September
            lengths = np.array([stamp.daysinmonth for stamp in stamps], dtype=float)
            return replace(axis, days=lengths, season=stamps[0].strftime("%b"))
        return axis

    def _stamps(self, dates: np.ndarray) -> np.ndarray:
        """Make cftime stamps. A year with no month is stamped in July, and a month with no day on its first."""
        year, month, day, hour, minute = parts_of(dates)
        fields = np.column_stack([year, np.where(month, month, 7), np.maximum(day, 1), hour, minute])
        stamp = partial(cftime.datetime, calendar=self.calendar)
        return np.array(list(starmap(stamp, fields.tolist())))
