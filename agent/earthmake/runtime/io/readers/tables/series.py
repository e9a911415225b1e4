"""The series in a table: with a row for each date, for each year by months, or for each model with or without years."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ....core.errors import Declined
from ....core.grids import extent_of_series
from ....core.variables import plain
from ..codes import find_codes, masked_code
from ..opening import named, once_per_file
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
    with named(path):
        if path.stat().st_size > MAX_BYTES:
            raise Declined(f"{path} is larger than the limit of {MAX_BYTES:,} bytes for a table. Convert it to NetCDF.")
        return _read(path)


@once_per_file(8)
def _read(path: Path) -> Table:
    text = read_text(path, MAX_BYTES)
    sheet = read_sheet(text)
    columns = apply_flags(sheet.columns)
    remarks = read_remarks(sheet.remarks)
    layout = find_layout(columns)
    series = list(_series(layout, _blocks(layout, columns, remarks), remarks))
    if not series:
        raise Declined("It holds no column of values.")
    return Table(series, remarks, text.endswith("\n"))


def _blocks(layout: Layout, columns: list[Column], remarks: Remarks) -> list[_Block]:
    """Group the measured columns by the variable that they hold."""
    measured = layout.measured
    if layout.timing.across or len(measured) == 1:
        name, units = name_and_units(layout.first_measured.heading)
        if not _names_variable(name):
            name = remarks.variable or UNNAMED
        return [_Block(name, units or remarks.units_of(name), measured)]
    # Where the remarks name one variable for many columns, the columns are places.
    if not any(plain(remarks.variable) in name_of(column) for column in measured.values()):
        return [_Block(remarks.variable, remarks.units, measured, remarks.columns)]
    blocks = []
    for place, column in measured.items():
        name = _unique_name(columns, place)
        _, units = name_and_units(column.heading)
        blocks.append(_Block(name, units or remarks.units_of(name), {place: column}))
    return blocks


def _names_variable(heading: str) -> bool:
    if plain(heading) in ("", "value", "values", "data") or not heading[:1].isalpha():
        return False
    return not (month_number(heading) or looks_like_date(heading))


def _unique_name(columns: list[Column], place: int) -> str:
    """Name one of several measured columns so that it differs from the others."""
    headings = [column.heading for column in columns]
    name = name_and_units(headings[place])[0]
    if plain(name) == "anom" and place and len(columns) > 4:  # NOAA's anomalies each follow their index
        return f"{name_and_units(headings[place - 1])[0]}_anom"
    if not name or headings.count(headings[place]) > 1:
        return f"{name or 'column'}_{place + 1}"
    return name


def _series(layout: Layout, blocks: list[_Block], remarks: Remarks) -> Iterator[Series]:
    """Make a series of each block, for each combination of keys."""
    dimensions = {name: column.labels() for name, column in layout.dimensions.items()}
    for labels_of_rows, rows in _runs(layout):
        keys = remarks.keys | {key: labels_of_rows[key] for key in RUN_KEYS if key in labels_of_rows}
        variable = labels_of_rows.get("variable")
        place = _place(layout, rows)
        for block in blocks:
            name, units = block.name, block.units
            if len(blocks) == 1 and not block.dimension:  # a column of variables says what each row holds
                name = variable or name
                units = labels_of_rows.get("units") or units
            elif variable:
                name = f"{variable}_{name}"
            values, dates, labels = _gridded(block, rows, layout, dimensions)
            series = Series(name, units, keys, values, labels, is_undated=layout.is_undated, attrs=place)
            _mask_missing(series, block, remarks)
            if np.isfinite(values).any():
                _add_dates(series, dates)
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
    lat, lon = fixed["latitude"], fixed["longitude"]
    place: dict[str, Any] = extent_of_series(lat, lat, lon, lon)
    if place and fixed.get("height", -999) > -500:  # lower ones are codes for no value
        in_feet = name_and_units(layout.positions["height"].heading)[1] in ("ft", "feet")
        place["station_height"] = fixed["height"] * (0.3048 if in_feet else 1)
    return place


def _runs(layout: Layout) -> Iterator[tuple[dict[str, str], np.ndarray]]:
    """Give the labels of each combination of keys, and its rows."""
    if not layout.keys:
        yield {}, np.arange(len(layout.first_measured.codes))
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
    places = [steps.reshape(cells.shape)]  # of each cell, along each dimension
    labels = {}
    for name, (codes, texts) in dimensions.items():
        renumbered, present = pd.factorize(codes[rows])
        places.append(renumbered[:, None])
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
    if layout.timing.rows is not None:
        of_rows = layout.timing.rows[rows]
    elif layout.is_undated:
        of_rows = np.arange(len(rows))
    else:
        of_rows = np.zeros(len(rows), dtype=np.int64)
    of_columns = np.array([layout.timing.across.get(place, 0) for place in block.columns])
    return np.add.outer(of_rows, of_columns)


def _coordinate(labels: list[str]) -> np.ndarray:
    if all(map(is_number, labels)):
        return np.array(labels, dtype=float)
    return np.array(labels, dtype=str)


def _mask_missing(series: Series, block: _Block, remarks: Remarks) -> None:
    """Mask the codes for missing values, and list the repairs for the report."""
    series.values[np.isin(series.values, remarks.missing)] = np.nan
    for code in find_codes(series.values, whole_record=True):
        series.values[series.values == code] = np.nan
        series.repairs.append(masked_code(code))
    for column in block.columns.values():
        if column.traces:
            _check_traces(series, column)
        if column.flagged is not None and column.flagged.any():
            series.repairs.append("Values that the table's quality flags mark as suspect were read as missing.")


def _add_dates(series: Series, dates: np.ndarray) -> None:
    """Date the series, and drop the missing steps at its ends, with which tables fill up their first and last year."""
    if series.is_undated:
        return
    if not dates.any():  # one number for each dataset
        series.values = series.values[0, ...]
        return
    series.dates = Dates(dates)
    has_value = np.isfinite(series.values).reshape(len(dates), -1).any(axis=1)
    if not series.dates.is_climatology and not has_value.all():
        first, last = np.flatnonzero(has_value)[[0, -1]]
        series.values = series.values[first : last + 1]
        series.dates = Dates(dates[first : last + 1])


def _check_traces(series: Series, column: Column) -> None:
    """Accept a trace only among amounts, which are never negative."""
    if np.nanmin(series.values, initial=0) < 0:
        raise column.refusal(column.traces[0], "is not a number. Correct it, or leave the cell empty.")
    series.repairs.append("A trace, which is too little to measure, was read as 0.")
