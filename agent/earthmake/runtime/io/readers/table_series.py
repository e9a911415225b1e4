"""The series in a table: with a row for each date, for each year by months, or for each model with or without years."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from ...core.errors import Declined
from ...core.variables import plain
from .steps import TimeAxis
from .table_cells import Cells, NoTable, is_number, read_cells
from .table_dates import Date, looks_like_date, month_number
from .table_remarks import Remarks, name_and_units, read_remarks
from .table_time import axis_of, find_column, find_time
from .text import read_text
from .values import Decoding

MOST_BYTES, MOST_VALUES = 20_000_000, 20_000_000
UNNAMED = "value"
Entries = dict[tuple[tuple[str, ...], Date | None], float]  # by the labels of further dimensions, and the date
_WHO = ("dataset", "experiment", "member")
_KEYS = {
    "dataset": ("model", "dataset", "sourceid", "gcm", "modelname", "station", "stationid", "site", "name"),
    "experiment": ("experiment", "experimentid", "scenario", "exp", "forcing"),
    "member": ("member", "memberid", "memberindex", "variantlabel", "ensemble", "realization", "run"),
    "variable": ("variable", "variableid", "element"),
    "units": ("units", "unit"),
}
_PLACES = {"lat": "latitude", "latitude": "latitude", "lon": "longitude", "longitude": "longitude"}
_PLACES |= {name: name for name in ("depth", "elevation", "altitude", "plev")} | {"level": "layer"}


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
    keys = {key: place for key, words in _KEYS.items() if (place := find_column(names, words)) is not None}
    free = [
        p for p in range(len(names)) if p not in keys.values() and any(cells.column(p)) and not _numbers_rows(cells, p)
    ]
    dates, across, free = find_time(cells, names, free)
    measured = [p for p in free if cells.holds_numbers(p) and names[p] not in _PLACES]
    # Beside the months stand their means, such as J-D and DJF, which are no data of their own.
    valued = list(across) or measured
    spare = [p for p in free if p not in measured or (across and p < min(across))]
    if not dates and not across and "dataset" not in keys:
        if not spare or cells.holds_numbers(spare[0]):
            dates = [Date(-row - 1) for row in range(len(cells.rows))]  # they stand for the order of the rows
        elif any(names):
            keys["dataset"] = spare.pop(0)
        else:
            raise NoTable("It holds neither dates nor a header.")
    labels = {key: _labels(cells, place) for key, place in keys.items()}
    extra = _telling(cells, labels, spare, dates)
    dims = [_PLACES.get(names[p]) or _dimension(names[p]) for p in extra]
    columns = {p: _column_name(cells.header, p, remarks, len(valued) == 1 or bool(across)) for p in valued}
    # Where the remarks name one variable for many columns, the columns are places.
    by_place = len({*columns.values()}) > 1 and not any(plain(remarks.variable) in names[p] for p in valued)
    numbers = {p: cells.numbers(p).tolist() for p in valued}
    found: dict[tuple[str, ...], Entries] = defaultdict(dict)
    for row, (line, _) in enumerate(cells.rows):
        said = {key: column[row] for key, column in labels.items()}
        if empty := [key for key in _WHO if said.get(key) == ""]:
            raise Declined(f"Line {line} has no {empty[0]}. Fill in every row.")
        who, where = tuple(said.get(key, "") for key in _WHO), tuple(column[row] for column in extra.values())
        for place in valued:
            name, units = (remarks.variable, remarks.units) if by_place else columns[place]
            if name == UNNAMED or len(valued) == 1:
                name, units = said.get("variable") or name, said.get("units") or units
            date = dates[row] if dates else None
            if across:
                date = Date(date.year, across[place].month) if date else across[place]
            value = numbers[place][row]
            earlier = found[name, units, *who].setdefault((where + (columns[place][0],) * by_place, date), value)
            if earlier != value and not (math.isnan(earlier) and math.isnan(value)):
                raise Declined(f"Line {line} gives {name} a second, different value for the same date and keys.")
    for (name, units, *labelled), entries in found.items():
        own = {key: label for key, label in zip(_WHO, labelled, strict=True) if label}
        if series := _gridded(name, units, remarks.keys | own, dims + [remarks.columns] * by_place, entries, remarks):
            yield series


def _labels(cells: Cells, place: int) -> list[str]:
    """A column of names, each in its most usual letter case. Numbers lose idle zeros."""
    column = cells.column(place)
    if all(map(is_number, column)) and not all(map(str.isdecimal, column)):
        return [f"{number:.10g}" for number in cells.numbers(place)]
    usual = {cell.casefold().rstrip("."): cell for cell, _ in reversed(Counter(column).most_common())}
    return [usual[cell.casefold().rstrip(".")] for cell in column]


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


def _telling(cells: Cells, keys: dict[str, list[str]], spare: list[int], dates: list[Date]) -> dict[int, list[str]]:
    """The other columns that are needed to tell rows apart. The rest are remarks, such as a flag."""

    def distinct(*columns: list[str]) -> int:
        return len(set(zip(dates or [Date(0)] * len(cells.rows), *keys.values(), *columns, strict=True)))

    needed: dict[int, list[str]] = {}
    for place in spare:
        if distinct(*needed.values(), column := _labels(cells, place)) > distinct(*needed.values()):
            needed[place] = column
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
    entries: Entries,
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
    coords = {
        dim: np.array(each, dtype=float if all(map(is_number, each)) else str)
        for dim, each in zip(dims, labels, strict=True)
    }
    return Series(name, units, keys, axis_of(dates), coords, values if dates else values[0], repairs)
