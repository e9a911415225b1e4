"""Where a table keeps its dates: in columns of their own, in its header, or in both."""

import re
from collections.abc import Sequence

import cftime
import numpy as np

from ...core.errors import Declined
from .steps import TimeAxis, dated, frequency_of, spacing_of, undated
from .table_cells import Cells, is_missing, is_number
from .table_dates import ROLES, Date, from_numbers, from_text, looks_like_date, month_number


def find_column(names: Sequence[str], words: Sequence[str]) -> int | None:
    return next((names.index(word) for word in words if word in names), None)


def find_time(cells: Cells, names: list[str], free: list[int]) -> tuple[list[Date], dict[int, Date], list[int]]:
    """The date of each row, that of each column which stands for one, and the columns that are left."""
    lines, first = [line for line, _ in cells.rows], cells.rows[0][1]
    role = {
        part: place
        for part, words in ROLES.items()
        if (place := find_column(names, words)) is not None and place in free
    }
    if not role.keys() & {"date", "year"} and (written := [p for p in free if looks_like_date(first[p])]):
        role["date"] = written[0]
    months = {place: Date(0, month) for place in free if (month := _month_column(names[place]))}
    across = _headed_by_dates(cells, free)
    if not role and not across:
        role = _unnamed_time(cells, free, any(names))
        if list(role) == ["year"] and len(free) in (13, 14) and not any(names):
            months = {place: Date(0, month) for month, place in enumerate(free[1:13], 1)}
    if len({*months.values()}) == 12 and role.keys() & {"date", "year"}:
        across, role = months, {"year": role.get("year", role.get("date", 0))}
    dates: list[Date] = []
    if "date" in role and not {"year", "month"} <= role.keys():
        dates = _from_column(cells, role["date"], lines)
    elif role:
        dates = _from_parts(cells, role, lines)
    left = [p for p in free if p not in (*role.values(), *across) and not re.search("date$|^(decimal)?year$", names[p])]
    return dates, across, left


def _month_column(name: str) -> int:
    return 0 if len(name) == 3 and name in "djfmamjjasondj" else month_number(name)


def _headed_by_dates(cells: Cells, free: list[int]) -> dict[int, Date]:
    years = {p: Date(int(cells.header[p])) for p in free if re.fullmatch(r"\d{4}", cells.header[p])}
    written = [p for p in free if looks_like_date(cells.header[p])]
    if len(written) > 2:
        return dict(zip(written, from_text([cells.header[p] for p in written], [1] * len(written)), strict=True))
    return years if len(years) > 2 else {}


def _unnamed_time(cells: Cells, free: list[int], headed: bool) -> dict[str, int]:
    """Leading columns that can only be a year, a month and a day."""
    if len(free) < 2 or free[0] or not all(map(is_number, cells.column(0))):
        return {}
    first = cells.numbers(0)
    dates = from_numbers(first.tolist())
    if not dates or not all(1000 <= date.year <= 2500 for date in dates) or not (np.diff(first) >= 0).all():
        return {}
    role: dict[str, int] = {"year" if (first % 1 == 0).all() and first.max() < 1e4 else "date": 0}
    if "year" in role and len({*first}) < len(first) and not headed:
        for part, place, most in zip(("month", "day"), free[1:-1], (12, 31), strict=False):
            if not all(cell.isdecimal() and 1 <= int(cell) <= most for cell in cells.column(place)):
                break
            role[part] = place
            if len({tuple(texts[: place + 1]) for _, texts in cells.rows}) == len(first):
                break
    return role


def _from_column(cells: Cells, place: int, lines: list[int]) -> list[Date]:
    column = cells.column(place)
    if line := next((line for line, cell in zip(lines, column, strict=True) if is_missing(cell)), None):
        raise Declined(f"Line {line} has no date.")
    if 2 * sum(map(is_number, column)) <= len(column):
        return from_text(column, lines)
    if dates := from_numbers(cells.numbers(place).tolist()):
        return dates
    raise Declined(
        f"Line {lines[0]}: {column[0]!r} is not a date. A spreadsheet may have saved its own day numbers. "
        "Write dates as in 1979-01-31."
    )


def _from_parts(cells: Cells, role: dict[str, int], lines: list[int]) -> list[Date]:
    dates = _from_column(cells, role["year"], lines) if "year" in role else [Date(0)] * len(lines)
    for part, most in (("month", 12), ("day", 31), ("hour", 23)):
        if (place := role.get(part)) is None:
            continue
        if part != "month" and "month" not in role:
            raise Declined(f"It has a column for the {part} and none for the month. Write dates as in 1979-01-31.")
        for row, cell in enumerate(re.sub(r"[.,]0*$", "", cell) for cell in cells.column(place)):
            number = month_number(cell) if part == "month" else int(cell) if cell.isdecimal() else -1
            if not (part != "hour") <= number <= most:
                raise Declined(f"Line {lines[row]}: {cell!r} is no {part}.")
            dates[row] = dates[row]._replace(**{part: number})
    return dates


def axis_of(dates: list[Date]) -> TimeAxis | None:
    if not dates or dates[0].year < 0:
        return undated("time", len(dates)) if dates else None
    short = any(date.month == 2 and date.day == 30 for date in dates)
    calendar = "360_day" if short else "proleptic_gregorian"
    try:
        stamps = np.array(
            [cftime.datetime(d.year, d.month or 7, d.day or 1, d.hour, d.minute, calendar=calendar) for d in dates]
        )
    except ValueError:
        raise Declined("It holds a date that no calendar has, such as 31 April.") from None
    if dates[0].year == 0 and dates[0].month and not dates[0].day:
        days = np.array([(31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)[date.month - 1] for date in dates], float)
        return TimeAxis("time", "climatology", stamps, days)
    spacing = spacing_of(stamps)
    frequency = frequency_of(spacing) if spacing else "day" if dates[0].day else "mon" if dates[0].month else "yr"
    if not dates[0].month and frequency == "irregular":
        frequency = "yr"
    season = ""
    if frequency == "yr" and dates[0].month and not dates[0].day:  # such as every September
        season = stamps[0].strftime("%b")
    return dated("time", stamps, frequency, spacing or 1.0, season)
