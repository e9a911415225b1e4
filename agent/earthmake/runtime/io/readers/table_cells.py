"""A text table as cells: its separator, its decimal mark, its header, and the remarks around it."""

import csv
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...core.errors import Declined
from .table_dates import TIME_WORDS, looks_like_date
from .table_remarks import name_and_units, units_in_name

_COMMENT = re.compile(r'\s*"?(?:#(?!N/A)|%|!|//)+')
_MISSING = re.compile(r"|\*+|-+|[–—?.M]|#?n/?a|nan|null|none|missing", re.IGNORECASE)
_GROUPING = "[ '’]"
_DECORATED = re.compile(r"[(<>~]? ?[-+]?[\d.,]+[-)*]? ?[A-Za-z%°/]{0,6}")  # such as (0.17) or 5 mm
# What stands in a number's place, and so marks a row of data that must not pass for a header or a remark.
_SPOILT = re.compile(r"#[A-Z/0]+[!?]|[-+]?inf(?:inity)?|(?:about|approx\.?|ca\.|[<>~≈]) ?[-+]?[\d.,]+", re.IGNORECASE)
_SUMMARIES = r"(?:multi.?model |ensemble |grand )?(?:mean|average|total|sum|median|std|mmm):?"
# A number with each decimal mark, where the other mark or a space may group thousands.
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}(?:(?:[{other}]|{_GROUPING})\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eEdD][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_OPEN_QUOTE = re.compile(r'(?:[^"]*+"[^"]*+")*+[^"]*+(?<![^,;\t])"[^"]*')
_SAMPLE, MOST_DIGITS = 300, 100
Row = tuple[int, list[str]]  # with its line


class NoTable(Declined):
    """The text is prose or a log, not a table that is damaged."""


@dataclass
class Cells:
    header: list[str]  # empty names where the table has none
    rows: list[Row]
    remarks: list[str]
    separator: str

    def column(self, place: int) -> list[str]:
        return [cells[place] for _, cells in self.rows]

    def holds_numbers(self, place: int) -> bool:
        filled = [cell for cell in self.column(place) if not is_missing(cell)]
        return 2 * sum(map(_meant_as_number, filled)) >= len(filled)

    def numbers(self, place: int) -> np.ndarray:
        form, mark = _NUMBERS[self.mark], self.mark
        tidy = str.maketrans({**dict.fromkeys(".,'’ "), mark: ".", "d": "e", "D": "e"})
        values = []
        for line, cells in self.rows:
            if form.fullmatch(cell := cells[place]):
                values.append(float(cell.translate(tidy)))
            elif is_missing(cell):
                values.append(np.nan)
            else:
                cause = f"has another decimal mark than the rest ({mark})" if is_number(cell) else "is not a number"
                raise Declined(f"Line {line}: {cell!r} {cause}. Correct it, or leave the cell empty.")
        return np.array(values)

    @cached_property
    def mark(self) -> str:
        """The decimal mark, from the cells that can be read in one way only."""
        marked = [(n, c) for n, cells in self.rows[:20_000] for c in cells if ("," in c or "." in c) and is_number(c)]
        votes = Counter(mark for _, c in marked for mark, other in (".,", ",.") if not _NUMBERS[other].fullmatch(c))
        if votes:
            return votes.most_common(1)[0][0]
        line, cell = next((entry for entry in marked if "," in entry[1]), (0, ""))
        if cell and self.separator != ";":
            raise Declined(f"Line {line}: the comma in {cell!r} may mark decimals or thousands. Use decimal points.")
        return "," if cell else "."


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(cell) is not None


def is_number(cell: str) -> bool:
    return any(form.fullmatch(cell) for form in _NUMBERS.values())


def _meant_as_number(cell: str) -> bool:
    return is_number(cell) or _DECORATED.fullmatch(cell) is not None


def read_cells(text: str) -> Cells:
    remarks: list[Row] = []
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(unicodedata.normalize("NFKC", text).replace("−", "-").split("\n"), 1):
        if lines and number - lines[-1][0] < 5 and _OPEN_QUOTE.fullmatch(lines[-1][1]):  # a cell of several lines
            lines[-1] = lines[-1][0], f"{lines[-1][1]} {line}"
        elif comment := _COMMENT.match(line):
            remarks.append((number, [line[comment.end() :].strip(' \t",;')]))
        elif line.strip(" \t,;|\"'") and not re.fullmatch(r'"?sep=."?|```\w*|[-=_+|\s]{4,}', line):
            lines.append((number, line))
    separator = _separator([line for _, line in _spread(lines) if re.search(r"\d", line)])
    rows = [(number, _split(line, separator, number)) for number, line in lines]
    width, numeric = _shape([cells for _, cells in _spread(rows)])
    is_data = [_is_data(cells, width, numeric, separator) for _, cells in rows]
    if not numeric or not any(is_data) or (separator == " " and 3 * sum(is_data) < len(rows)):
        raise NoTable("It holds no table of numbers.")
    first, last = is_data.index(True), len(rows) - is_data[::-1].index(True)
    if _counts_up(rows[first][1]) and last > first + 1:
        first = is_data.index(True, first + 1)
    elif first > 1 and _damaged_first_row(rows[first - 1][1], rows[first - 2][1], width):
        first -= 1
    while last > first + 2 and any(re.fullmatch(_SUMMARIES, cell, re.IGNORECASE) for cell in rows[last - 1][1][:2]):
        last -= 1
    header, above = _header(rows[:first], [row for row in remarks if row[0] < rows[first][0]], width, separator)
    # A year that has just begun ends a table of years by months.
    last += separator == " " and width > 12 and last < len(rows) and rows[last][1][0] == _next(rows[last - 1][1][0])
    body = [row for row in rows[first:last] if row[1] != header]
    width = len(header) or width
    for place, (number, cells) in enumerate(body, 1):
        if any(len(cell) > MOST_DIGITS and is_number(cell) for cell in cells):
            raise Declined(f"Line {number} has a number of more than {MOST_DIGITS} digits.")
        cut_off = place == len(body) and number == text.count("\n") + 1
        short = len(cells) < width and (cut_off if separator != " " else place < len(body) or width < 13)
        if short or any(cells[width:]):
            raise Declined(f"Line {number} has {len(cells)} cells, and the table has {width} columns.")
    remarks += [(number, [" ".join(filter(None, cells))]) for number, cells in above + rows[last:]]
    padded = [(number, (cells + [""] * width)[:width]) for number, cells in body]
    return Cells(header or [""] * width, padded, [cells[0] for _, cells in sorted(remarks)], separator)


def _spread(entries: list[Any]) -> list[Any]:
    return entries[:: len(entries) // _SAMPLE + 1]


def _next(year: str) -> str:
    return str(int(year) + 1) if year.isdecimal() and len(year) < 5 else ""


def _separator(lines: list[str]) -> str:
    """The first that most lines hold and that leaves no two numbers in one cell. A space stands for any blanks."""
    if sum(bool(re.fullmatch(r"\s*[-+]?\d{0,3},\d+\s*", line)) for line in lines) > 0.9 * len(lines):
        return " "  # one column with decimal commas
    for separator in "\t;|,":
        split = [_split(line, separator, 0) for line in lines if separator in line.strip()]
        joined = sum(any(_two_numbers(cell) for cell in cells) for cells in split)
        if 2 * len(split) > len(lines) and 2 * joined < len(split):
            return separator
    return " "


def _two_numbers(cell: str) -> bool:
    parts = cell.split()
    return len(parts) > 1 and all(map(_is_value, parts)) and not _is_value(cell)


def _split(line: str, separator: str, number: int) -> list[str]:
    if separator == " " and '"' not in line:
        return re.sub(r"(?<=\d{4}-\d\d-\d\d) (?=\d\d:\d\d)", "T", line).split()
    try:
        line = " ".join(line.split()) if separator == " " else line
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except csv.Error as error:
        raise Declined(f"Line {number} cannot be split into cells: {error}.") from None


def _is_value(cell: str) -> bool:
    return is_number(cell) or looks_like_date(cell)


def _shape(rows: list[list[str]]) -> tuple[int, set[int]]:
    """The usual count of cells in a row of data, and the columns that hold numbers or dates."""
    rows = [cells for cells in rows if any(map(_is_value, cells))]
    if not rows:
        return 0, set()
    width = Counter(map(len, reversed(rows))).most_common(1)[0][0]
    columns = zip(*(cells for cells in rows if len(cells) == width), strict=True)
    filled = [[cell for cell in column if not is_missing(cell)] for column in columns]
    return width, {
        place for place, cells in enumerate(filled) if cells and 2 * sum(map(_is_value, cells)) >= len(cells)
    }


def _is_data(cells: list[str], width: int, numeric: set[int], separator: str) -> bool:
    if separator == " " and len(cells) != width:
        return 2 < width <= len(cells) + 1 and all(_is_value(cell) or is_missing(cell) for cell in cells)
    filled = [cell for place, cell in enumerate(cells) if place in numeric and not is_missing(cell)]
    judged = [_is_value(cell) or _SPOILT.fullmatch(cell) is not None for cell in filled]
    if 0 in numeric and width > 1:  # a row of a dated table starts with its date, and a title or a total does not
        start = cells[0]
        damaged = (is_missing(start) or start[0].isdigit()) and any(judged)
        return len(cells) > 1 and (_is_value(start) or damaged or _counts_up(cells))
    full = len(cells) == width and all(cells)
    return 2 * sum(judged) > len(judged) or (full and (not judged or any(map(looks_like_date, filled))))


def _counts_up(cells: list[str]) -> bool:
    """Whether this is a header whose names are numbers: the months from 1 to 12, or dates."""
    if all(_is_value(cell) or is_missing(cell) for cell in cells):
        return False
    if {*map(str, range(1, 13))} <= {cell.lstrip("0") for cell in cells}:
        return True
    years = sorted(int(cell) for cell in cells if re.fullmatch(r"[12]\d{3}", cell))
    return sum(map(looks_like_date, cells)) > 3 or (len(years) > 2 and len({*np.diff(years)} - {0}) == 1)


def _damaged_first_row(cells: list[str], above: list[str], width: int) -> bool:
    """Whether what would pass for the header holds numbers, and has a better header above it."""
    return (
        len(cells) == len(above) == width
        and any(map(_meant_as_number, cells))
        and all(above)
        and not any(map(is_number, above))
    )


def _header(above: list[Row], comments: list[Row], width: int, separator: str) -> tuple[list[str], list[Row]]:
    """The columns' names, with their units if those have a row of their own, and the rows that are left."""

    def fits(cells: list[str]) -> bool:
        return (
            len(cells) == width
            if separator == " "
            else sum(map(bool, cells)) >= min(width - 1, 2) and len(cells) >= min(width, 2)
        )

    if len(above) > 1 and fits(above[-2][1]) and _holds_units(above[-1][1]):
        pairs = zip(above[-2][1], [cell.strip("[]()") for cell in above[-1][1]] + [""] * width, strict=False)
        return [
            f"{name} [{unit}]" if unit.strip("-") and not _names_units(name) else name for name, unit in pairs
        ], above[:-2]
    if above and fits(above[-1][1]):
        return above[-1][1], above[:-1]
    for number, (text,) in reversed(comments[-3:]):
        names = _split(text, separator, number) if text else []
        if len(names) == width and names[0].lower() in (*TIME_WORDS, "model"):
            return names, above
    return [], above


def _names_units(name: str) -> bool:
    return name.isdigit() or bool(name_and_units(name)[1])


def _holds_units(cells: list[str]) -> bool:
    """Judged by the last cell that is filled, since the first may well be `year`, which is a name too."""
    last = next(cell for cell in reversed(cells) if cell)
    spelt = (
        last[0] in "[(°%"
        or not last.strip("-")
        or (units_in_name(last) and last.lower() not in ("year", "yr", "month", "day"))
    )
    return len(cells) > 1 and (bool(spelt) or cells[0].lower() in ("units", "unit"))
