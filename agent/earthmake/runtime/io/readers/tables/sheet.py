"""Where a table lies in its file: we find its separator, header and rows, and pandas reads them."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import mode
from typing import NamedTuple

import numpy as np
import pandas as pd

from ....core.errors import Declined
from .cells import Column, decimal_mark, is_meant_as_number, is_missing, is_number, is_spoilt, sample_of
from .dates import TIME_WORDS, looks_like_date
from .lines import Lines
from .remarks import name_and_units, units_in_name

BLANKS = " "  # as a separator, any run of blanks
MAX_CELLS = 50_000_000
LONG = 1_000_000  # bytes
_SUMMARY = re.compile(r"(?:multi.?model |ensemble |grand )?(?:mean|average|total|sum|median|std|mmm):?", re.IGNORECASE)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?Z?)?")
_BLANK_IN_DATE = re.compile(r"(?<=\d{4}-\d\d-\d\d) (?=\d\d:\d\d)")


class NoTable(Declined):
    """The text is prose or a log, not a table that is damaged."""


class Sheet(NamedTuple):
    columns: list[Column]  # with empty headings where the table has no header
    remarks: list[str]  # comments, titles and footers


@dataclass
class _Shape:
    """What a usual row of data looks like."""

    separator: str
    width: int
    numeric: set[int]  # the columns that hold numbers or dates

    def split(self, line: str) -> list[str]:
        return _split(line, self.separator)

    def is_data(self, line: str) -> bool:
        """Tell a row of data, even a damaged one, from a title, a header or a footer."""
        cells = self.split(line)
        if self.separator == BLANKS and len(cells) != self.width:  # a damaged row, which is refused later
            return 2 < self.width <= len(cells) + 1 and _are_all_values(cells)
        filled = [cell for place, cell in enumerate(cells) if place in self.numeric and not is_missing(cell)]
        values = [cell for cell in filled if _is_value(cell) or is_spoilt(cell)]
        if 0 in self.numeric and self.width > 1:
            return _starts_with_date(cells, bool(values))
        return 2 * len(values) > len(filled) or self._is_full_row(cells, filled)

    def _is_full_row(self, cells: list[str], filled: list[str]) -> bool:
        """Recognise a row whose values are all marked as missing, or that has a date among them."""
        if len(cells) != self.width or not all(cells):
            return False
        return not filled or any(map(looks_like_date, filled))

    def fits_as_header(self, cells: list[str]) -> bool:
        if self.separator == BLANKS:
            return len(cells) == self.width
        return sum(map(bool, cells)) >= min(self.width - 1, 2) and len(cells) >= min(self.width, 2)


def read_sheet(text: str) -> Sheet:
    """Split a text into the columns of its table and the remarks around it."""
    lines = Lines(text)
    shape = _shape_of(sample_of(lines))
    first, stop = _rows_of_data(lines, shape)
    comments_above = [comment for number, comment in lines.comments if number < lines.numbers[first]]
    above = [shape.split(line) for line in lines[max(first - 2, 0) : first]]
    header, header_lines = _header(above, comments_above, shape)
    header = header or [""] * shape.width
    if not text.endswith("\n") and stop == len(lines) and shape.separator != BLANKS:  # the file may be cut off
        _check_width(lines, -1, len(header), shape.separator)

    remarks = list(lines.comments)
    for row in [*range(first - header_lines), *range(stop, len(lines))]:
        remarks.append((lines.numbers[row], " ".join(filter(None, shape.split(lines[row])))))
    lines.keep(first, stop, without=lines[first - header_lines : first])  # files that were joined repeat their header
    return Sheet(_read_columns(lines, header, shape.separator), [remark for _, remark in sorted(remarks)])


def _shape_of(lines: Sequence[str]) -> _Shape:
    separator = _separator(lines)
    rows = []
    for line in lines:
        cells = _split(line, separator)
        if any(map(_is_value, cells)):
            rows.append(cells)
    if not rows:
        raise NoTable("It holds no table of numbers.")
    width = mode(len(cells) for cells in reversed(rows))  # in a tie the last rows count, as titles stand above
    full_rows = [cells for cells in rows if len(cells) == width]
    numeric = set()
    for place in range(width):
        filled = [cells[place] for cells in full_rows if not is_missing(cells[place])]
        if filled and 2 * sum(map(_is_value, filled)) >= len(filled):
            numeric.add(place)
    shape = _Shape(separator, width, numeric)
    fewest = len(lines) / 3 if separator == BLANKS else 1  # prose has blanks and numbers too
    if not numeric or sum(map(shape.is_data, lines)) < fewest:
        raise NoTable("It holds no table of numbers.")
    return shape


def _separator(lines: Sequence[str]) -> str:
    """Find the first separator that most lines hold, and that leaves no two numbers in one cell."""
    has_two_headings = bool(lines) and re.fullmatch(r"[^\d\s,]+,[^\s,].*", lines[0])
    lines = [line for line in lines if re.search(r"\d", line)]
    with_comma = [line for line in lines if re.fullmatch(r"\s*[-+]?\d{0,3},\d+\s*", line)]
    if len(with_comma) > 0.9 * len(lines) and not has_two_headings:
        return BLANKS  # one column with decimal commas
    for separator in "\t;|,":
        rows = [_split(line, separator) for line in lines if separator in line.strip()]
        joined = sum(any(map(_holds_two_numbers, cells)) for cells in rows)
        if 2 * len(rows) > len(lines) and 2 * joined < len(rows):
            return separator
    return BLANKS


def _holds_two_numbers(cell: str) -> bool:
    parts = cell.split()
    return len(parts) > 1 and all(map(_is_value, parts)) and not _is_value(cell)


def _split(line: str, separator: str) -> list[str]:
    """Split one line, to judge the layout by it."""
    if separator == BLANKS:
        line = " ".join(_BLANK_IN_DATE.sub("T", line).split())
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except csv.Error as error:
        raise Declined(f"A line cannot be split into cells: {error}.") from None


@lru_cache(maxsize=4096)  # each cell of the sample is asked about several times
def _is_value(cell: str) -> bool:
    return is_number(cell) or looks_like_date(cell)


def _are_all_values(cells: list[str]) -> bool:
    return all(_is_value(cell) or is_missing(cell) for cell in cells)


def _starts_with_date(cells: list[str], has_values: bool) -> bool:
    """Tell a row of a dated table, even one whose date is damaged, from a title or a total."""
    damaged = has_values and (is_missing(cells[0]) or cells[0][0].isdigit())
    return len(cells) > 1 and (_is_value(cells[0]) or damaged or _is_header_of_numbers(cells))


def _is_header_of_numbers(cells: list[str]) -> bool:
    """Recognise a header whose names are the months from 1 to 12, years or dates."""
    if _are_all_values(cells):
        return False
    if set(map(str, range(1, 13))) <= {cell.lstrip("0") for cell in cells}:
        return True
    years = sorted({int(cell) for cell in cells if re.fullmatch(r"[12]\d{3}", cell)})
    evenly_spaced = len(years) > 2 and len(set(np.diff(years))) == 1
    return evenly_spaced or sum(map(looks_like_date, cells)) > 3


def _rows_of_data(lines: Lines, shape: _Shape) -> tuple[int, int]:
    """Find the first row of data, and the line after the last."""
    from_top = (row for row, line in enumerate(lines) if shape.is_data(line))
    first = next(from_top)
    stop = len(lines)
    while not shape.is_data(lines[stop - 1]):
        stop -= 1
    if _is_header_of_numbers(shape.split(lines[first])):
        first = next(from_top, first)
    elif first > 1 and _is_damaged_row(shape.split(lines[first - 1]), shape.split(lines[first - 2]), shape.width):
        first -= 1
    while stop > first + 2 and any(map(_SUMMARY.fullmatch, shape.split(lines[stop - 1])[:2])):
        stop -= 1
    if shape.separator == BLANKS and shape.width > 12 and _is_next_year(lines[stop - 1 : stop + 1]):
        stop += 1  # in a table of years by months, the year that has just begun has a short row
    return first, stop


def _is_next_year(lines: list[str]) -> bool:
    years = []
    for line in lines:
        if year := re.match(r"\s*(\d{1,4})\s", line):
            years.append(int(year[1]))
    return len(years) == 2 and years[1] == years[0] + 1


def _is_damaged_row(cells: list[str], above: list[str], width: int) -> bool:
    """Tell whether what would pass for the header holds numbers, and has a better header above it."""
    above_is_header = len(above) == width and all(above) and not any(map(is_number, above))
    return above_is_header and len(cells) == width and any(map(is_meant_as_number, cells))


def _header(above: list[list[str]], comments: list[str], shape: _Shape) -> tuple[list[str], int]:
    """Give the headings, with their units if those have a row of their own, and the count of lines that they take."""
    if len(above) > 1 and shape.fits_as_header(above[-2]) and _holds_units(above[-1]):
        units = above[-1] + [""] * len(above[-2])
        return list(map(_with_units, above[-2], units)), 2
    if above and shape.fits_as_header(above[-1]):
        return above[-1], 1
    for comment in filter(None, reversed(comments[-3:])):  # NumPy and KNMI write the header as a comment
        names = shape.split(comment)
        if len(names) == shape.width and names[0].lower() in (*TIME_WORDS, "model", "stn"):
            return names, 0
    return [], 0


def _with_units(name: str, units: str) -> str:
    units = units.strip("[]()")
    if not units.strip("-") or name.isdigit() or name_and_units(name)[1]:
        return name
    return f"{name} [{units}]"


def _holds_units(cells: list[str]) -> bool:
    """Judge by the last cell that is filled, since the first may well be `year`, which is a name too."""
    if len(cells) < 2 or not any(cells):
        return False
    last = next(filter(None, reversed(cells)))
    if cells[0].lower() in ("units", "unit") or last[0] in "[(°%" or not last.strip("-"):
        return True
    return bool(units_in_name(last)) and last.lower() not in ("year", "yr", "month", "day")


def _read_columns(lines: Lines, header: list[str], separator: str) -> list[Column]:
    """Read the rows. All but dates stay text, until it is known which are numbers and with which decimal mark."""
    body = lines.joined()
    if separator == BLANKS and b":" in body:
        body = _BLANK_IN_DATE.sub("T", body.decode()).encode()
    width = len(header)
    count = _most_cells(body, separator, width)
    if count * len(lines) > MAX_CELLS:
        raise Declined(f"It has more than the limit of {MAX_CELLS:,} cells. Convert it to NetCDF.")
    frame = _read_frame(body, separator, count, _split(lines[0], separator))
    if len(frame) != len(lines):
        unclosed = np.argmax([line.count('"') % 2 for line in lines])
        raise Declined(f"Line {lines.numbers[unclosed]} has a quotation mark that is not closed.")
    for row in _rows_of_other_width(frame, width, separator):
        _check_width(lines, row, width, separator)

    columns = [Column.of(heading, frame[place], lines.numbers) for place, heading in enumerate(header)]
    mark = decimal_mark(columns, separator)
    for column in columns:
        column.mark = mark
    return columns


def _most_cells(body: bytes, separator: str, width: int) -> int:
    """Count the cells of the longest row, or give `width` if none has more. pandas would drop those beyond it."""
    if separator == BLANKS:
        return max(width, *(len(row.split()) for row in body.split(b"\n")))
    all_else = bytes(set(range(256)) - {ord(separator), ord("\n")})
    separators = body.translate(None, delete=all_else)
    if separator.encode() * width not in separators:
        return width
    return max(map(len, separators.split(b"\n"))) + 1


def _read_frame(body: bytes, separator: str, count: int, first_row: list[str]) -> pd.DataFrame:
    """Let pandas read the ISO dates, and a long table's decimals. If it cannot, as with 30 February, they stay text."""
    dates = [place for place, cell in enumerate(first_row) if _ISO_DATE.fullmatch(cell)]
    numbers = []
    if len(body) > LONG and separator == "," and b'"' not in body:  # so that no comma can mark decimals
        numbers = [place for place, cell in enumerate(first_row) if re.fullmatch(r"-?\d+\.\d+", cell)]
    frame = _read_csv(body, separator, count, dates, numbers)
    if numbers and frame.empty:
        frame = _read_csv(body, separator, count, dates, [])
    if any(frame[place].dtype.kind != "M" or frame[place].hasnans for place in dates):
        return _read_csv(body, separator, count, [], [])
    return frame


def _read_csv(body: bytes, separator: str, count: int, dates: list[int], numbers: list[int]) -> pd.DataFrame:
    """Read `count` columns, as text but for `dates` and `numbers`. What pandas cannot read gives no rows."""
    types = {place: object for place in range(count) if place not in dates} | dict.fromkeys(numbers, float)
    try:
        return pd.read_csv(
            io.BytesIO(body),
            sep=r"\s+" if separator == BLANKS else separator,
            names=range(count),
            index_col=False,
            dtype=types,
            parse_dates=dates,
            date_format="ISO8601",
            na_values={place: ["", "NA", "NaN", "nan"] for place in numbers},
            keep_default_na=False,
            na_filter=bool(numbers),
            skipinitialspace=not numbers,  # it costs a fifth of the time, and only quoted cells need it
        )
    except ValueError:
        return pd.DataFrame(columns=range(count))


def _rows_of_other_width(frame: pd.DataFrame, width: int, separator: str) -> np.ndarray:
    """Find rows that are too long. Between blanks a short row counts too, as it hides which cell is missing."""
    wrong = (frame.iloc[:, width:].to_numpy() != "").any(axis=1)
    if separator == BLANKS:
        short = np.array(frame[width - 1] == "")
        short[-1] &= width < 13  # the year that has just begun
        wrong |= short
    return np.flatnonzero(wrong)


def _check_width(lines: Lines, row: int, width: int, separator: str) -> None:
    cells = _split(lines[row], separator)
    if len(cells) < width or any(cells[width:]):
        raise Declined(f"Line {lines.numbers[row]} has {len(cells)} cells, and the table has {width} columns.")
