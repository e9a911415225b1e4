"""Single numbers arranged as rows of datasets by columns of scores, and written as a table in HTML, CSV and LaTeX."""

import html
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import xarray as xr

from ..core.align import in_units
from ..core.errors import Declined, unknown
from ..core.kinds import Kind
from ..core.value import Item, Value, varying_keys
from ..io.spreadsheet import as_csv
from . import drawing

ROW_KEYS = ("dataset", "member")
NO_VALUE = "\N{EN DASH}"
_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # at the start of a row, they would be options of \\
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "°": r"\textdegree{}", "×": r"$\times$", "\N{MINUS SIGN}": "$-$"}
    | {"\N{NO-BREAK SPACE}": "~", NO_VALUE: "--", "Δ": r"$\Delta$", "σ": r"$\sigma$", "μ": r"$\mu$", "₂": r"$_2$"}
)


@dataclass(frozen=True)
class ScoreGrid:
    corner: str  # what the rows are
    rows: list[str]
    columns: list[str]
    cells: dict[tuple[str, str], Item[xr.DataArray]]  # by row and column; those of a column share their units

    @classmethod
    def of(cls, value: Value[xr.DataArray], sort: str | None) -> "ScoreGrid":
        """Make a row of each dataset, or else of each experiment, and a column of each combination of other keys."""
        pieces: list[Item[xr.DataArray]] = []
        for item in value:  # one at a time, since scores differ in their units
            pieces += drawing.unfolded(Value([item]), keep=())
        numbers = Value(pieces)
        row_keys = _row_keys(numbers)
        column_keys = [key for key in drawing.telling_keys(numbers, "step") if key not in (*ROW_KEYS, *row_keys)]
        cells = {}
        units: dict[str, str] = {}
        for item in numbers:
            row = drawing.label_of(item, row_keys) or drawing.name_of(item, [])
            column = drawing.label_of(item, column_keys) or drawing.quantity_name(item.data)
            if (row, column) in cells:
                raise Declined(f"There is more than one number for {row} under {column}. Select or reduce first.")
            unit = units.setdefault(column, item.data.attrs["units"])
            cells[row, column] = Item({**item.keys, "label": f"{row}, {column}"}, in_units(item.data, unit))
        corner = " and ".join(row_keys or ["dataset"]).capitalize()
        rows = list(dict.fromkeys(row for row, _ in cells))
        return cls(corner, rows, list(units), cells).sorted_by(sort)

    def sorted_by(self, step: str | None) -> "ScoreGrid":
        """Order the rows by the first column of a step, from the lowest value to rows with none."""
        if step is None:
            return self
        columns = [column for (_, column), item in self.cells.items() if item.keys.get("step", step) == step]
        order = np.argsort(self.values[:, self.columns.index(columns[0])], kind="stable")
        return replace(self, rows=[self.rows[place] for place in order])

    @property
    def values(self) -> np.ndarray:
        values = np.full((len(self.rows), len(self.columns)), np.nan)
        for (row, column), item in self.cells.items():
            values[self.rows.index(row), self.columns.index(column)] = float(item.data)
        return values

    def first_of(self, column: str) -> xr.DataArray:
        return next(item.data for (_, name), item in self.cells.items() if name == column)

    def headings(self, renamed: Callable[[str], str]) -> list[str]:
        headings = [renamed(self.corner)]
        for column in self.columns:
            headings.append(drawing.heading(renamed(column), self.first_of(column).attrs["units"]))
        return headings

    def as_text(self, renamed: Callable[[str], str], digits: int) -> list[list[str]]:
        """Write the headings and the rows. A column's numbers have the same decimals, so that they line up."""
        columns = [_written(column, digits) for column in self.values.T]
        table = [self.headings(renamed)]
        for name, *cells in zip(self.rows, *columns, strict=True):
            table.append([renamed(name), *cells])
        return table

    def as_csv(self, renamed: Callable[[str], str]) -> str:
        """Write the table with all the digits of its numbers."""
        corner, *headings = self.headings(renamed)
        if len({corner, *headings}) <= len(headings):
            raise Declined("`labels` gives two columns of the table the same heading.")
        rows = []
        for row, values in zip(self.rows, self.values.tolist(), strict=True):
            numbers = [None if math.isnan(value) else value for value in values]
            rows.append({"labels": {corner: renamed(row), **dict(zip(headings, numbers, strict=True))}})
        return as_csv(rows)


def check_sort(value: Value[Kind], sort: str | None) -> None:
    if sort is not None and value.labels("step") and sort not in value.labels("step"):
        raise Declined(unknown("step to sort by", sort, value.labels("step")))


def as_html(table: list[list[str]], caption: str) -> str:
    """Write a table whose first row and first column are headings."""
    headings = "".join(f'<th scope="col">{html.escape(text)}</th>' for text in table[0])
    lines = [
        '<meta charset="utf-8">',
        '<table style="text-align: right">',
        f"<caption>{html.escape(caption)}</caption>",
        f"<thead><tr>{headings}</tr></thead>",
    ]
    for name, *numbers in table[1:]:
        cells = "".join(f"<td>{html.escape(text)}</td>" for text in numbers)
        lines.append(f'<tr><th scope="row" style="text-align: left">{html.escape(name)}</th>{cells}</tr>')
    return "\n".join([*lines, "</table>", ""])


def as_latex(table: list[list[str]], caption: str) -> str:
    """Write a floating table that needs no package."""
    headings, *rows = [" & ".join(map(_in_latex, row)) + r" \\" for row in table]
    alignment = "l" + "r" * (len(table[0]) - 1)
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_in_latex(caption)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        headings,
        r"\hline",
        *rows,
        r"\hline",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _in_latex(text: str) -> str:
    escaped = re.sub(r"[\x00-\x20]+", " ", text).translate(_LATEX)
    return re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: f"$^{{{power[0].translate(_RAISED)}}}$", escaped)


def _row_keys(numbers: Value[xr.DataArray]) -> list[str]:
    """Choose the keys that name the rows. A member is named only where a dataset has several."""
    varying = varying_keys(numbers)
    runs = {drawing.label_of(item, ROW_KEYS) for item in numbers}
    if "dataset" in varying and len(numbers.labels("dataset")) == len(runs):
        return ["dataset"]
    keys = [key for key in ROW_KEYS if key in varying]
    if not keys and "experiment" in varying:
        return ["experiment"]
    return keys


def _written(column: np.ndarray, digits: int) -> list[str]:
    """Write a column's numbers in one format."""
    pattern = _format_for(column[np.isfinite(column)], digits)
    cells = []
    for value in column:
        if np.isfinite(value):
            cells.append(format(value, pattern).replace("-", "\N{MINUS SIGN}"))
        else:
            cells.append(NO_VALUE)
    return cells


def _format_for(numbers: np.ndarray, digits: int) -> str:
    """Give the largest number `digits` significant digits, and more if only those tell the numbers apart."""
    largest = np.abs(numbers).max(initial=0)
    if (numbers == numbers.round()).all() and largest < 1e6:
        return ".0f"
    if not 1e-3 <= largest < 1e6:
        return f".{digits - 1}e"
    decimals = digits - 1 - math.floor(math.log10(largest))
    spread = np.ptp(numbers)
    if spread:  # two digits of it show, as temperatures in K need
        decimals = max(decimals, min(1 - math.floor(math.log10(spread)), 6))
    return f"z.{max(decimals, 0)}f"  # z writes -0.00 as 0.00
