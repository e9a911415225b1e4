"""Models by scores: as a portrait plot, and as a table."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
import xarray as xr

from ..core.declare import operation
from ..core.errors import Declined
from ..core.grids import SPACE
from ..core.kinds import Kind, kind_of
from ..core.value import Item, Value
from ..plot import drawing, score_grid, style
from ..plot.drawing import Levels, Limits, Title, Width
from ..plot.layout import Drawing, Panel
from ..plot.scales import Scale, check_scale
from ..plot.score_grid import ScoreGrid

Sort = Annotated[str | None, "the step by whose numbers the rows are ordered, the lowest first"]
ROW_LIMIT = 200
ROW_HEIGHT = 0.14  # inches
RELATIVE = {
    "median": ("departure from the median of the datasets", "%"),
    "spread": ("departure from the median of the datasets, in standard deviations", "1"),
}


def _check_scores(value: Value[Kind], sort: str | None, width: str) -> None:
    drawing.inches(width)
    score_grid.check_sort(value, sort)
    if any(item.data.dims & {"time", *SPACE} for item in value):
        raise Declined("It takes single numbers. Put `compare`, `trend`, `time_mean` or `area_mean` before it.")
    if len({(item.keys.get("dataset"), item.keys.get("member")) for item in value}) > ROW_LIMIT:
        raise Declined(f"It would have over {ROW_LIMIT} rows. Select or reduce first.")


def _portrait(
    value: Value[Kind], relative: str | None, sort: str | None, limits: Limits, levels: Levels, colours: Any, width: str
) -> None:
    _check_scores(value, sort, width)
    check_scale(limits, levels, colours)
    if colours and colours.startswith("cmo."):
        raise Declined("A portrait plot takes a colour map of Matplotlib, such as RdBu_r.")
    if relative == "none":
        drawing.check_drawable(value)
    elif relative == "median" and any(item.data.difference and not item.data.spread for item in value):
        raise Declined(
            "A bias or a change has no size relative to its median, which may be zero. Use `relative: spread`."
        )


@operation(gives=_portrait)
def portrait(
    value: Value,
    relative: Annotated[
        Literal["median", "spread", "none"] | None,
        "by default median if all scores are errors such as RMSE, else spread",
    ] = None,
    sort: Sort = None,
    limits: Limits = None,
    levels: Levels = None,
    colours: Annotated[str | None, "a colour map of Matplotlib"] = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Draw a portrait plot, a coloured cell for each dataset and score: `[from: [rmse_djf, rmse_jja], portrait]`.

    `median` shows (score - median) / median over the datasets (Gleckler et al. 2008, J. Geophys. Res. 113, D06104).
    `spread` divides by their standard deviation instead, and `none` shows the scores themselves.
    """
    grid = ScoreGrid.of(drawing.unfolded(value, ()) if relative == "none" else value, sort)
    data = list(grid.cells.values())
    if relative is None:
        are_errors = all(kind_of(item.data).spread for item in data)
        relative = "median" if are_errors else "spread"
    explanation = ""
    if relative != "none":
        grid = _relative(grid, relative)
        data += grid.cells.values()
        explanation = f"Colours show each score's {RELATIVE[relative][0]}"

    if relative == "median" and not (limits or levels):
        limits = (-50, 50)  # as is usual, and no error can lie more than 100% below the median
    scale = Scale.of(Value(list(grid.cells.values())), limits, colours, levels)
    if not colours:  # cmocean, which the usual colour maps are from, is not in this figure's environment
        scale = replace(scale, colours="RdBu_r" if scale.signed else "viridis")

    # Many datasets lie along a wide figure, as they do in the literature.
    across = len(grid.rows) > len(grid.columns) and drawing.inches(width) > 2 + len(grid.rows) * ROW_HEIGHT * 0.85
    height = len(grid.columns) * 0.22 if across else len(grid.rows) * ROW_HEIGHT
    draw = partial(_draw_portrait, grid=grid, across=across)
    panel = Panel(draw, data, aspect=0, least_height=max(height, 0.5), scale=scale, explanation=explanation)
    return Drawing([panel], title, width)


def _relative(grid: ScoreGrid, relative: str) -> ScoreGrid:
    if len(grid.rows) < 3:
        raise Declined(
            "Scores relative to the median need three datasets at least. Use `relative: none`, or a `table`."
        )
    values = np.ma.masked_invalid(grid.values)
    median = np.ma.median(values, axis=0)
    unit_of_departure = median / 100 if relative == "median" else values.std(axis=0, ddof=1)
    departures = (values - median) / unit_of_departure
    departures[values == median] = 0  # also where all the scores are equal, and have no spread
    name, unit = RELATIVE[relative]
    cells = {}
    for (row, column), item in grid.cells.items():
        number = departures.filled(np.nan)[grid.rows.index(row), grid.columns.index(column)]
        attrs = item.data.attrs | {"long_name": name, "units": unit, "difference": 1, "spread": 0, "variable": ""}
        cells[row, column] = Item(item.keys, xr.DataArray(number, attrs=attrs))
    return replace(grid, cells=cells)


def _draw_portrait(axes: Any, grid: ScoreGrid, across: bool, **colouring: Any) -> None:
    if across:
        values, up, along = grid.values.T, grid.columns, grid.rows
    else:
        values, up, along = grid.values, grid.rows, grid.columns
    edges = np.arange(len(along) + 1) - 0.5, np.arange(len(up) + 1) - 0.5
    axes.pcolormesh(*edges, values, edgecolors=[style.ink(0)], linewidth=style.rule(0.6), **colouring)
    size = min(style.small(), style.points("xtick.labelsize"))
    drawing.name_rows(axes.yaxis, up, size=size)
    drawing.name_rows(axes.xaxis, along, size=size)
    axes.set(facecolor=style.ink(0.45), ylim=edges[1][[-1, 0]])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.grid(False)


def _table(value: Value[Kind], sort: str | None, digits: int, width: str) -> None:
    _check_scores(value, sort, width)
    if not 1 <= digits <= 10:
        raise Declined(f"`digits` is from 1 to 10, not {digits}.")


@operation(gives=_table, formats=(".html", ".tex", ".csv"))
def table(
    value: Value,
    sort: Sort = None,
    digits: Annotated[int, "significant digits of a column's largest number"] = 3,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Make a table with a row for each dataset and a column for each step: `[from: [bias, rmse], table]`.

    It is saved as HTML, CSV and LaTeX, and as a picture.
    """
    grid = ScoreGrid.of(value, sort)
    texts = {
        ".html": lambda panel, caption: score_grid.as_html(grid.as_text(panel.renamed, digits), caption),
        ".tex": lambda panel, caption: score_grid.as_latex(grid.as_text(panel.renamed, digits), caption),
        ".csv": lambda panel, _: grid.as_csv(panel.renamed),
    }
    draw = partial(_draw_table, grid=grid, digits=digits)
    panel = Panel(draw, list(grid.cells.values()), "", 0, (len(grid.rows) + 4) * ROW_HEIGHT * 1.1, takes_labels=True)
    return Drawing([panel], title, width, texts=texts)


def _draw_table(axes: Any, grid: ScoreGrid, digits: int, renamed: Any) -> None:
    headings, *rows = grid.as_text(renamed, digits)
    panels_in_a_row = axes.get_subplotspec().get_gridspec().ncols
    widths, size = _column_widths(headings, rows, axes.figure.get_figwidth() / panels_in_a_row - 0.15)
    headings = [style.wrapped(text, width - size / 72, size) for text, width in zip(headings, widths, strict=True)]
    # The names start at the left edge, and each column of numbers ends at its right one.
    places = np.append(0, np.cumsum(widths)[1:] / widths.sum())
    _write_row(axes, headings, places, 0.2, size=size, va="bottom")
    for number, row in enumerate(rows, 1):
        _write_row(axes, row, places, number, size=size, va="center")
    top = -0.1 - 1.05 * max(len(text.splitlines()) for text in headings)
    axes.hlines([top, 0.4, len(rows) + 0.6], 0, 1, colors=[style.ink()], linewidths=style.rule(), clip_on=False)
    axes.set(xlim=(0, 1), ylim=(len(rows) + 0.6, top))
    axes.set_axis_off()


def _column_widths(headings: list[str], rows: list[list[str]], inches: float) -> tuple[np.ndarray, float]:
    """Give the columns' widths in inches, and the font size, which shrinks if they would not fit."""
    size = style.setting("font.size")
    needed = np.zeros(len(headings))
    for number, (heading, *column) in enumerate(zip(headings, *rows, strict=True)):
        # A column is as wide as its numbers and the longest word of its heading, with two digits' margin.
        needed[number] = max(style.text_width(f"{text}00", size) for text in [*heading.split(" "), *column])
    shrinking = min(inches / needed.sum(), 1)
    widths = needed * shrinking
    widths[1:] += max(inches - needed.sum(), 0) / (len(needed) - 1)
    return widths, size * shrinking


def _write_row(axes: Any, texts: list[str], places: np.ndarray, y: float, **font: Any) -> None:
    for place, text in zip(places, texts, strict=True):
        axes.text(place, y, text, ha="right" if place else "left", in_layout=False, **font)
