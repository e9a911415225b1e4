"""The series in a table: with a row for each date, for each year by months, or for each model with or without years."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import cftime
import numpy as np

from ..errors import Declined
from ..variables import plain
from .steps import TimeAxis, dated, frequency_of, spacing_of, undated
from .table_cells import Cells, NoTable, is_missing, is_number, read_cells
from .table_dates import ROLES, Date, from_numbers, from_text, looks_like_date, month_number
from .table_remarks import Remarks, name_and_units, read_remarks
from .text import read_text
from .values import Decoding

MOST_BYTES, MOST_VALUES = 50_000_000, 20_000_000
UNNAMED = "value"
_KEYS = {
    "dataset": ("model", "dataset", "sourceid", "gcm", "modelname", "station", "stationid", "site", "name"),
    "experiment": ("experiment", "experimentid", "scenario", "exp", "forcing"),
    "member": ("member", "memberid", "memberindex", "variantlabel", "ensemble", "realization", "run"),
    "variable": ("variable", "variableid", "element"),
    "units": ("units", "unit"),
}
_PLACES = {"lat": "latitude", "latitude": "latitude", "lon": "longitude", "longitude": "longitude"}
_PLACES |= {name: name for name in ("depth", "elevation", "altitude", "plev")} | {"level": "layer"}
_SUMMARIES = ("mean", "average", "total", "sum", "median", "std", "multimodelmean", "ensemblemean", "mmm")


@dataclass
class Series:
    name: str  # the column's, without its units
    units: str
    keys: dict[str, str]
    time: TimeAxis | None
    labels: dict[str, np.ndarray]  # of the dimensions besides time
    values: np.ndarray
    repairs: list[str] = field(default_factory=list)


@dataclass
class Table:
    series: list[Series]
    remarks: Remarks


def read_table(path: Path) -> Table:
    try:
        stat = path.stat()
    except OSError as error:
        raise Declined(f"{path} cannot be read: {error.strerror}.") from None
    if stat.st_size > MOST_BYTES:
        raise Declined(f"{path} is larger than the limit of {MOST_BYTES:,} bytes for a table. Convert it to NetCDF.")
    return _read(path, stat.st_ctime_ns, stat.st_size)


@lru_cache(maxsize=8)
def _read(path: Path, *_: int) -> Table:
    text = read_text(path, MOST_BYTES)
    try:
        cells = read_cells(text)
        remarks = read_remarks(cells.remarks)
        if not (series := list(_series(cells, remarks))):
            raise Declined("It holds no column of values.")
    except Declined as cause:
        raise type(cause)(f"{path}: {cause}") from None
    return Table(series, remarks)


def _series(cells: Cells, remarks: Remarks) -> Iterator[Series]:
    names = [plain(name_and_units(name)[0]) for name in cells.header]
    keys = {key: place for key, words in _KEYS.items() if (place := _find(names, words)) is not None}
    free = [
        p for p in range(len(names)) if p not in keys.values() and any(cells.column(p)) and not _numbers_rows(cells, p)
    ]
    dates, across, free = _time(cells, names, free)
    valued = list(across) or [p for p in free if cells.holds_numbers(p) and names[p] not in _PLACES]
    spare = [p for p in free if p not in valued]
    if "dataset" not in keys and not dates and not across and spare and not cells.holds_numbers(spare[0]):
        if not any(names):
            raise NoTable("It holds neither dates nor a header.")
        keys["dataset"] = spare.pop(0)
    if not dates and not across and "dataset" not in keys:
        dates = [Date(-row - 1) for row in range(len(cells.rows))]  # they stand for the order of the rows
    extra = _telling(cells, [*keys.values()], spare, dates)
    dims = [_PLACES.get(names[p]) or _dimension(names[p]) for p in extra]
    columns = {p: _column_name(cells.header, p, remarks, len(valued) == 1 or bool(across)) for p in valued}
    # Where the remarks name one variable for many columns, the columns are places.
    by_place = remarks.variable and not across and len({*columns.values()}) > 1
    by_place = by_place and not any(plain(remarks.variable) in names[p] for p in valued)
    numbers = {p: cells.numbers(p) for p in valued}
    found: dict[tuple[str, ...], dict[tuple[tuple[str, ...], Date | None], float]] = defaultdict(dict)
    for row, (line, texts) in enumerate(cells.rows):
        said = {key: texts[place] for key, place in keys.items()}
        if plain(said.get("dataset", "")) in _SUMMARIES and len(cells.rows) > 2:
            continue
        if "" in (said.get("dataset"), said.get("experiment"), said.get("member")):
            raise Declined(f"Line {line} has no {next(key for key in said if not said[key])}. Fill in every row.")
        who, where = (
            tuple(said.get(key, "") for key in ("dataset", "experiment", "member")),
            tuple(texts[p] for p in extra),
        )
        for place in valued:
            name, units = (remarks.variable, remarks.units) if by_place else columns[place]
            if name == UNNAMED or len(valued) == 1:
                name, units = said.get("variable") or name, said.get("units") or units
            date = dates[row] if dates else None
            if across:
                date = across[place]._replace(year=date.year) if date else across[place]
            entry, value = (where + (columns[place][0],) * bool(by_place), date), numbers[place][row]
            earlier = found[name, units, *who].setdefault(entry, value)
            if earlier != value and earlier == earlier:
                raise Declined(f"Line {line} gives {name} a second, different value for the same date and keys.")
    dims += [remarks.columns] * bool(by_place)
    for (name, units, *who_), entries in found.items():
        own = {key: label for key, label in zip(("dataset", "experiment", "member"), who_, strict=True) if label}
        if series := _gridded(name, units, remarks.keys | own, dims, entries, remarks):
            yield series


def _find(names: Sequence[str], words: Sequence[str]) -> int | None:
    return next((names.index(word) for word in words if word in names), None)


def _dimension(name: str) -> str:
    return (
        name
        if re.fullmatch(r"[a-z]\w+", name) and name not in ("time", "month", "cell", "area", "days")
        else f"by_{name}"
    )


def _numbers_rows(cells: Cells, place: int) -> bool:
    """Whether this is the column of row numbers that pandas and R write."""
    column = cells.column(place)
    counted = any(column == [str(n + start) for n in range(len(column))] for start in (0, 1))
    return counted and plain(cells.header[place]) in ("", "index", "unnamed0", "id", "no") and any(cells.header)


def _time(cells: Cells, names: list[str], free: list[int]) -> tuple[list[Date], dict[int, Date], list[int]]:
    """The date of each row, that of each column which stands for one, and the columns that are left."""
    lines, first = [line for line, _ in cells.rows], cells.rows[0][1]
    role = {
        part: place for part, words in ROLES.items() if (place := _find(names, words)) is not None and place in free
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
    # After the months stand their means, such as J-D and DJF, which are no data of their own.
    return dates, across, [p for p in left if not across or p < min(across)]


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
    if not all(map(is_number, column)):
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


def _telling(cells: Cells, keys: list[int], spare: list[int], dates: list[Date]) -> list[int]:
    """The other columns that are needed to tell rows apart. The rest are remarks, such as a flag."""

    def distinct(places: list[int]) -> int:
        return len(
            {((dates and dates[row]) or None, *(texts[p] for p in places)) for row, (_, texts) in enumerate(cells.rows)}
        )

    needed: list[int] = []
    for place in spare:
        if distinct([*keys, *needed, place]) > distinct([*keys, *needed]):
            needed.append(place)
    return needed


def _column_name(header: list[str], place: int, remarks: Remarks, alone: bool) -> tuple[str, str]:
    name, units = name_and_units(header[place])
    if alone and (
        plain(name) in ("", "value", "values", "data")
        or month_number(name)
        or not name[:1].isalpha()
        or looks_like_date(name)
    ):
        return remarks.variable or UNNAMED, units or remarks.units
    if plain(name) == "anom" and place and len(header) > 4:  # NOAA's anomalies each follow their index
        name = f"{name_and_units(header[place - 1])[0]}_anom"
    elif not name or header.count(header[place]) > 1:
        name = f"{name or 'column'}_{place + 1}"
    return name, units or remarks.units


def _gridded(
    name: str,
    units: str,
    keys: dict[str, str],
    dims: list[str],
    entries: dict[tuple[tuple[str, ...], Date | None], float],
    remarks: Remarks,
) -> Series | None:
    """The entries as an array, without the missing values at its ends."""
    labels = [list(dict.fromkeys(where[axis] for where, _ in entries)) for axis in range(len(dims))]
    dates = sorted({date for _, date in entries if date}, key=lambda date: (abs(date.year), date))
    shape = (len(dates) or 1, *map(len, labels))
    if np.prod(shape, dtype=float) > MOST_VALUES:
        raise Declined(f"Its dates and keys span more than the limit of {MOST_VALUES:,} values.")
    axes: list[Sequence[object]] = [dates or [None], *labels]
    places = [{label: place for place, label in enumerate(each)} for each in axes]
    values = np.full(shape, np.nan)
    for (where, date), value in entries.items():
        values[tuple(axis[label] for axis, label in zip(places, (date, *where), strict=True))] = value
    repairs: list[str] = []
    values = Decoding(remarks.missing, record=lambda _, text: repairs.append(text))(values.ravel()).reshape(shape)
    filled = np.flatnonzero(np.isfinite(values).reshape(len(values), -1).any(axis=1))
    if not filled.size:
        return None
    if dates and dates[0].year > 0:
        dates, values = dates[filled[0] : filled[-1] + 1], values[filled[0] : filled[-1] + 1]
    coords = {dim: _labels(each) for dim, each in zip(dims, labels, strict=True)}
    return Series(name, units, keys, _axis(dates), coords, values if dates else values[0], repairs)


def _labels(texts: list[str]) -> np.ndarray:
    return np.array(
        [float(t.replace(",", ".")) for t in texts]
        if all(re.fullmatch(r"-?\d+(?:[.,]\d+)?", t) for t in texts)
        else texts
    )


def _axis(dates: list[Date]) -> TimeAxis | None:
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
