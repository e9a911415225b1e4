"""The series in a table: with a row for each date, for each year by months, or for each model with or without years."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ....core.errors import Declined
from ....core.grids import extent_of_series
from ....core.variables import plain
from ..codes import find_codes, masked_code
from ..steps import TimeAxis, undated
from ..text import read_text
from .cells import Column, is_number
from .dates import looks_like_date, month_number
from .flags import apply_flags
from .layout import RUN_KEYS, Layout, find_layout
from .remarks import Remarks, name_and_units, read_remarks
from .sheet import read_sheet
from .time import Dates, name_of

MAX_BYTES, MAX_VALUES = 100_000_000, 20_000_000
UNNAMED = "value"


@dataclass
class Series:
    name: str  # the column's, without its units
    units: str
    keys: dict[str, str]
    values: np.ndarray  # with the steps in time first, where it has any
    labels: dict[str, np.ndarray]  # of the dimensions besides time
    dates: Dates | None = None
    is_undated: bool = False
    repairs: list[str] = field(default_factory=list)
    attrs: dict[str, Any] = field(default_factory=dict)  # where its station is
    is_checked: bool = False  # by its publisher, whose quality flags were applied

    @property
    def frequency(self) -> str:
        if self.is_undated:
            return "undated"
        return self.dates.frequency if self.dates else ""

    @property
    def time(self) -> TimeAxis | None:
        if self.is_undated:
            return undated("time", len(self.values))
        return self.dates.axis if self.dates else None


@dataclass
class Table:
    series: list[Series]
    remarks: Remarks
    has_ended: bool  # its last line has, which it does not in a file that was cut off


@dataclass
class _Block:
    """The columns that hold one variable."""

    name: str
    units: str
    columns: dict[int, Column]  # by their places in the table
    dimension: str = ""  # what the columns stand for, unless they are dates


def read_table(path: Path) -> Table:
    """Read a table, once for as long as its file stays the same."""
    try:
        stat = path.stat()
    except OSError as error:
        raise Declined(f"{path} cannot be read: {error.strerror}.") from None
    if stat.st_size > MAX_BYTES:
        raise Declined(f"{path} is larger than the limit of {MAX_BYTES:,} bytes for a table. Convert it to NetCDF.")
    return _read(path, stat.st_ctime_ns, stat.st_size)


@lru_cache(maxsize=8)
def _read(path: Path, *_: int) -> Table:
    text = read_text(path, MAX_BYTES)
    try:
        sheet = read_sheet(text)
        columns = apply_flags(sheet.columns)
        remarks, layout = read_remarks(sheet.remarks), find_layout(columns)
        series = list(_series(layout, _blocks(layout, columns, remarks), remarks))
        if not series:
            raise Declined("It holds no column of values.")
    except Declined as cause:
        raise type(cause)(f"{path}: {cause}") from None
    return Table(series, remarks, text.endswith("\n"))


def _blocks(layout: Layout, columns: list[Column], remarks: Remarks) -> list[_Block]:
    measured = layout.measured
    if layout.timing.across or len(measured) == 1:
        name, units = name_and_units(next(iter(measured.values())).heading)
        name = name if _names_variable(name) else remarks.variable or UNNAMED
        return [_Block(name, units or remarks.legend.get(plain(name), remarks.units), measured)]
    # Where the remarks name one variable for many columns, the columns are places.
    if not any(plain(remarks.variable) in name_of(column) for column in measured.values()):
        return [_Block(remarks.variable, remarks.units, measured, remarks.columns)]
    blocks = []
    for place, column in measured.items():
        name, units = _own_name(columns, place), name_and_units(column.heading)[1]
        blocks.append(_Block(name, units or remarks.legend.get(plain(name), remarks.units), {place: column}))
    return blocks


def _names_variable(heading: str) -> bool:
    if plain(heading) in ("", "value", "values", "data") or not heading[:1].isalpha():
        return False
    return not (month_number(heading) or looks_like_date(heading))


def _own_name(columns: list[Column], place: int) -> str:
    """Name one of several measured columns so that it differs from the others."""
    headings = [column.heading for column in columns]
    name = name_and_units(headings[place])[0]
    if plain(name) == "anom" and place and len(columns) > 4:  # NOAA's anomalies each follow their index
        return f"{name_and_units(headings[place - 1])[0]}_anom"
    if not name or headings.count(headings[place]) > 1:
        return f"{name or 'column'}_{place + 1}"
    return name


def _series(layout: Layout, blocks: list[_Block], remarks: Remarks) -> Iterator[Series]:
    dimensions = {name: column.labels() for name, column in layout.dimensions.items()}
    for said, rows in _runs(layout):
        keys = remarks.keys | {key: said[key] for key in RUN_KEYS if key in said}
        place = _place(layout, rows)
        for block in blocks:
            name, units = block.name, block.units
            if len(blocks) == 1 and not block.dimension:  # a column of variables says what each row holds
                name, units = said.get("variable") or name, said.get("units") or units
            elif said.get("variable"):
                name = f"{said['variable']}_{name}"
            values, dates, labels = _gridded(block, rows, layout, dimensions)
            series = Series(name, units, keys, values, labels, is_undated=layout.is_undated, attrs=place)
            if _finish(series, dates, block, remarks):
                yield series


def _place(layout: Layout, rows: np.ndarray) -> dict[str, Any]:
    """Give the extent of these rows and their height in metres, as far as they all name the same."""
    fixed = {}
    for axis, column in layout.positions.items():
        values = np.unique(column.numbers[rows])
        if len(values) == 1 and np.isfinite(values[0]):
            fixed[axis] = float(values[0])
    if not {"latitude", "longitude"} <= fixed.keys():
        return {}
    place: dict[str, Any] = extent_of_series(*[fixed["latitude"]] * 2, *[fixed["longitude"]] * 2)
    if place and fixed.get("height", -999) > -500:  # lower ones are codes for no value
        in_feet = name_and_units(layout.positions["height"].heading)[1] in ("ft", "feet")
        place["station_height"] = fixed["height"] * (0.3048 if in_feet else 1)
    return place


def _runs(layout: Layout) -> Iterator[tuple[dict[str, str], np.ndarray]]:
    """Give the labels of each combination of keys, and its rows."""
    if not layout.keys:
        yield {}, np.arange(len(next(iter(layout.measured.values())).codes))
        return
    codes, labels = {}, {}
    for key, column in layout.keys.items():
        codes[key], labels[key] = column.labels()
        if key in RUN_KEYS and "" in labels[key]:
            line = column.lines[np.argmax(codes[key] == labels[key].index(""))]
            raise Declined(f"Line {line} has no {key}. Fill in every row.")
    groups = pd.DataFrame(codes).groupby(list(codes), sort=False).indices
    for rows in sorted(groups.values(), key=lambda rows: rows[0]):
        yield {key: labels[key][codes[key][rows[0]]] for key in codes}, rows


def _gridded(
    block: _Block, rows: np.ndarray, layout: Layout, dimensions: dict[str, tuple[np.ndarray, list[str]]]
) -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
    """Arrange a block's cells in these rows by date and label. Give the array, its dates and its labels."""
    cells = np.column_stack([column.numbers[rows] for column in block.columns.values()])
    dates = _dates_of(block, rows, layout).ravel()
    if not dimensions and not block.dimension and (dates[1:] > dates[:-1]).all():  # as most are
        return cells.ravel(), dates, {}
    dates, steps = np.unique(dates, return_inverse=True)
    places, labels = [steps.reshape(cells.shape)], {}
    for name, (codes, texts) in dimensions.items():
        own_codes, present = pd.factorize(codes[rows])
        places.append(own_codes[:, None])
        labels[name] = _coordinate([texts[code] for code in present])
    if block.dimension:
        places.append(np.arange(cells.shape[1])[None, :])
        labels[block.dimension] = _coordinate([name_and_units(each.heading)[0] for each in block.columns.values()])
    shape = (len(dates), *map(len, labels.values()))
    if np.prod(shape, dtype=float) > MAX_VALUES:
        raise Declined(f"Its dates and keys span more than the limit of {MAX_VALUES:,} values.")

    targets = np.ravel_multi_index(np.broadcast_arrays(*places), shape)
    values = np.full(shape, np.nan)
    values.flat[targets.ravel()[::-1]] = cells.ravel()[::-1]  # backwards, so that the first of two rows stays
    kept = values.ravel()[targets]
    differs = (kept != cells) & ~(np.isnan(kept) & np.isnan(cells))
    if differs.any():
        line = next(iter(block.columns.values())).lines[rows[differs.any(axis=1).argmax()]]
        raise Declined(f"Line {line} gives {block.name} a second, different value for the same date and keys.")
    return values, dates, labels


def _dates_of(block: _Block, rows: np.ndarray, layout: Layout) -> np.ndarray:
    """Give each cell's date. Rows with no dates are numbered, and one number for a dataset has the date 0."""
    of_rows = np.arange(len(rows)) if layout.is_undated else np.zeros(len(rows), dtype=np.int64)
    if layout.timing.rows is not None:
        of_rows = layout.timing.rows[rows]
    of_columns = np.array([layout.timing.across.get(place, 0) for place in block.columns])
    return np.add.outer(of_rows, of_columns)


def _coordinate(labels: list[str]) -> np.ndarray:
    if all(map(is_number, labels)):
        return np.array(labels, dtype=float)
    return np.array(labels, dtype=str)


def _finish(series: Series, dates: np.ndarray, block: _Block, remarks: Remarks) -> bool:
    """Mask the codes for missing values and drop the missing steps at the ends. Tell whether any value is left."""
    series.values[np.isin(series.values, remarks.missing)] = np.nan
    for code in find_codes(series.values, whole_record=True):
        series.values[series.values == code] = np.nan
        series.repairs.append(masked_code(code))
    for column in block.columns.values():
        if column.traces:
            _check_traces(series, column)
        if column.flagged is not None and column.flagged.any():
            series.repairs.append("Values that the table's quality flags mark as suspect were read as missing.")
    filled = np.flatnonzero(np.isfinite(series.values).reshape(len(dates), -1).any(axis=1))
    if not filled.size:
        return False
    if series.is_undated:
        return True
    if not dates.any():
        series.values = series.values[0, ...]
        return True
    series.dates = Dates(dates)
    if not series.dates.is_climatology and len(filled) < len(dates):
        kept = slice(filled[0], filled[-1] + 1)
        series.values, series.dates = series.values[kept], Dates(dates[kept])
    return True


def _check_traces(series: Series, column: Column) -> None:
    """Accept a trace only among amounts, which are never negative."""
    if np.nanmin(series.values, initial=0) < 0:
        raise column.refusal(column.traces[0], "is not a number. Correct it, or leave the cell empty.")
    series.repairs.append("A trace, which is too little to measure, was read as 0.")
