"""A station file's rows, a block at a time, so that a file of any length is read in little memory."""

import csv
import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
import pandas as pd

from ....core.errors import Declined
from ..opening import once_per_file
from ..tables.cells import Column, decimal_mark
from ..tables.dates import DAY, HOW_TO_WRITE, from_text
from ..text import decoded
from .station import Station

HEAD_BYTES = 16_384
HEADER_WITHIN = 100  # lines. The longest legend, that of ECA&D, has some 25.

BLOCK_CELLS = 500_000
YEARS = (1650, 2200)  # between which a date can be that of a measurement


class Head(NamedTuple):
    """The start of a file, by which its format is recognised."""

    lines: list[str]
    encoding: str

    def find(self, pattern: str) -> int | None:
        """Find the first line that starts like a pattern."""
        start = re.compile(pattern)
        for row, line in enumerate(self.lines[:HEADER_WITHIN]):
            if start.match(line):
                return row
        return None

    def separator(self, row: int) -> str:
        for mark in "\t;|,":
            if mark in self.lines[row].strip():
                return mark
        return r"\s+"

    def cells(self, row: int) -> list[str]:
        if self.separator(row) == r"\s+":
            return self.lines[row].split()
        cells = next(csv.reader([self.lines[row]], delimiter=self.separator(row), skipinitialspace=True))
        return [cell.strip() for cell in cells]

    def headings(self, row: int) -> list[str]:
        """Read a header in capitals. A column with no heading is named by its place."""
        return [cell.upper() or f"_{place}" for place, cell in enumerate(self.cells(row))]


@once_per_file(1)  # one format after another asks for it
def head_of(path: Path) -> Head:
    """Read a file's first lines. One that holds no text has none."""
    with _opened(path, "rb") as file:
        raw = file.read(HEAD_BYTES) + file.readline(HEAD_BYTES)
        raw += file.read(len(raw) % 2)  # UTF-16 has two bytes for each character
    text, encoding = decoded(raw) or ("", "")
    lines = text.split("\n")
    if len(raw) > HEAD_BYTES:  # the last may be cut short
        del lines[-1]
    return Head(lines, encoding.replace("utf_8", "utf_8_sig"))


@contextmanager
def _opened(path: Path, mode: str, **options: Any) -> Iterator[IO[Any]]:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, mode, **options) as file:
            yield file
    except (EOFError, zlib.error):
        raise Declined(f"{path} is truncated or damaged. Fetch it again.") from None


def blocks_of_columns(path: Path, first: int, names: Sequence[str], separator: str) -> Iterator[dict[str, Column]]:
    """Read separated cells from the row `first` on. Empty rows are passed over, and so are repeats of the header."""
    layout = {"sep": separator, "names": range(len(names)), "skiprows": first, "skip_blank_lines": False}
    cells = {"dtype": object, "na_filter": False, "skipinitialspace": True, "chunksize": BLOCK_CELLS // len(names)}
    try:
        with _opened(path, "rt", encoding=head_of(path).encoding, errors="replace") as file:
            for block in pd.read_csv(file, **layout, **cells):
                if not isinstance(block.index, pd.RangeIndex):  # pandas takes surplus cells for an index
                    raise Declined(f"Line {first + 1} has more than {len(names)} cells.")
                block = _rows_of_data(block, names[0])
                if len(block):
                    yield _columns(block, names, first, separator)
    except pd.errors.ParserError as error:
        raise Declined(f"Its rows cannot be split into cells: {str(error).split(': ', 1)[-1].strip()}.") from None


def _rows_of_data(block: pd.DataFrame, first_heading: str) -> pd.DataFrame:
    first_cells = block[0].str.strip()
    dropped = first_cells.str.upper() == first_heading.upper()
    starts_empty = first_cells.isin(["", "\x1a"])  # DOS ends a file with Ctrl-Z
    dropped[starts_empty] = (block[starts_empty].iloc[:, 1:] == "").all(axis=1)
    return block[~dropped]


def _columns(block: pd.DataFrame, names: Sequence[str], first: int, separator: str) -> dict[str, Column]:
    if len(set(names)) < len(names):
        raise Declined("Two of its columns have the same heading.")
    lines = block.index.to_numpy() + first + 1
    columns = [Column.of(name, block[place], lines) for place, name in enumerate(names)]
    mark = "." if separator == "," else decimal_mark(columns, separator)
    for column in columns:
        column.mark = mark
    return dict(zip(names, columns, strict=True))


def blocks_of_characters(path: Path, shortest: int, width: int) -> Iterator[np.ndarray]:
    """Read lines with fixed fields as arrays of `width` characters a line. Editors strip blanks down to `shortest`."""
    with _opened(path, "rt", encoding=head_of(path).encoding, errors="replace") as file:
        numbered = enumerate(file, 1)
        while block := list(islice(numbered, BLOCK_CELLS // 50)):
            lines = []
            for number, line in block:
                line = line.rstrip("\x1a\n\t ")
                if 0 < len(line) < shortest:
                    raise Declined(f"Line {number} is cut short: it has {len(line)} characters of {width}.")
                if line:
                    lines.append(line.ljust(width).encode("ascii", "replace"))
            yield np.array(lines, f"S{width}").view("S1").reshape(-1, width)


def field(characters: np.ndarray, first: int, last: int, dtype: Any = str) -> np.ndarray:
    """Cut out a field by its positions, which count from 1 and include both ends, as NOAA's documents do."""
    texts = np.ascontiguousarray(characters[..., first - 1 : last]).view(f"S{last - first + 1}")[..., 0]
    try:
        return texts.astype(dtype)
    except ValueError as error:
        raise Declined(f"A line has no number where the format has one ({error}).") from None


def labels(column: Column) -> np.ndarray:
    """Give each row's text."""
    return np.array(column.texts, dtype=object)[column.codes]


def matching(column: Column, pattern: str) -> np.ndarray:
    """Tell for each row whether its text starts like a pattern."""
    return np.array([bool(re.match(pattern, text)) for text in column.texts])[column.codes]


def dates_in(column: Column) -> np.ndarray:
    """Read dates as the services write them, or as a spreadsheet has saved them again."""
    dates = pd.to_datetime(column.texts, format="ISO8601", errors="coerce").to_numpy()[column.codes]
    if np.isnat(dates).any():
        digits = from_text(column)
        dates = pd.to_datetime(digits.astype(str), format="%Y%m%d%H%M", errors="coerce").to_numpy()
        dates = np.where(digits // DAY % 100 > 0, dates, np.datetime64("NaT"))
    return checked(dates, column.lines)


def dates_of(year: np.ndarray, month: Any, day: Any) -> np.ndarray:
    """Make dates of their parts. One that the calendar lacks, such as 31 April, is NaT."""
    months = ((year - 1970) * 12 + month - 1).astype("M8[M]")
    dates = months.astype("M8[D]") + (day - 1)
    exists = (dates.astype("M8[M]") == months) & (month >= 1) & (month <= 12)
    return np.where(exists, dates, np.datetime64("NaT"))


def checked(dates: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """Decline the first line whose date does not exist, or is none at which anything was measured."""
    earliest, latest = (np.datetime64(str(year)) for year in YEARS)
    wrong = ~((dates >= earliest) & (dates < latest))
    if wrong.any():
        raise Declined(f"Line {lines[wrong.argmax()]} has no date of a measurement. {HOW_TO_WRITE}")
    return dates


def station_in_row(station: str, rows: dict[str, Column], row: int) -> Station:
    """Read the columns in which NCEI's CSV files describe a station."""
    names = rows.get("NAME") or rows.get("STATION_NAME")
    position = []
    for name in ("LATITUDE", "LONGITUDE", "ELEVATION"):
        text = _cell(rows.get(name), row).replace(",", ".")
        is_given = re.fullmatch(r"(?!-999\.9)-?\d+\.?\d*", text)
        position.append(float(text) if is_given else None)
    return Station(station, _cell(names, row), *position)


def _cell(column: Column | None, row: int) -> str:
    return column.texts[column.codes[row]] if column else ""
