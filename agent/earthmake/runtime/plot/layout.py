"""Figures as panels on a page: letters, legends, shared colour bars, and the files that are saved.

A figure's operation returns a `Drawing` and touches no Matplotlib figure itself, so that any figures compose.
"""

import json
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import xarray as xr

from ..core.declare import Drawn
from ..core.files import atomic, write_text
from ..core.labels import capitalised, fields_of, fill
from ..core.value import Item, Value
from ..io import store
from ..io.rows import rows
from ..io.spreadsheet import as_csv
from ..job import Job
from . import drawing
from .scales import Scale

STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "0.9",
    "legend.frameon": False,
    "legend.fontsize": 7,
    "legend.columnspacing": 1.2,
    "text.parse_math": False,  # a user's dollar sign stays text
    "savefig.dpi": 200,
    "pdf.fonttype": 42,
}
LETTERS_AN_INCH = 15  # of 8-point text
LINE = 0.15  # inches


@dataclass(frozen=True)
class Panel:
    """`draw` takes the axes, and the `cmap` and `norm` of the panel's scale if it has one.

    Whatever it gives a label enters the legend.
    """

    draw: Callable[..., Any]
    data: Sequence[Item[xr.DataArray]]  # what it shows, to be saved with the figure
    title: str = ""
    aspect: float = 0.5  # height over width
    least_height: float = 1.8  # inches
    projection: Any = None
    scale: Scale | None = None
    x_label: str | None = None  # in place of the one that `draw` gives
    y_label: str | None = None

    def relabelled(self, labels: Mapping[str, str]) -> "Panel":
        return replace(self, x_label=labels.get("x_label", self.x_label), y_label=labels.get("y_label", self.y_label))


@dataclass(frozen=True)
class Drawing(Drawn):
    panels: Sequence[Panel]
    title: str = ""
    width: str = "double"
    columns: int | None = None
    labels: Mapping[str, str] = field(default_factory=dict)  # the plan's caption and labels of axes
    subject: Sequence[Item[xr.DataArray]] = ()  # what the title describes
    whole: Callable[[], Any] | None = None  # makes the Matplotlib figure of a script, which is saved as it is

    def labelled(self, drawn_from: "Value[xr.DataArray] | list[Drawing]", labels: Mapping[str, str]) -> "Drawing":
        """Fill the title and the plan's other labels with the words for the value, or the figures, that it shows."""
        if isinstance(drawn_from, Value):
            subject = list(drawn_from)
        else:
            subject = [item for part in drawn_from for item in part.subject]
        fields = fields_of(subject)
        filled = {name: fill(text, fields) for name, text in labels.items()}
        panels = [panel.relabelled(filled) for panel in self.panels]
        if "colour_label" in filled:  # panels that shared a scale still do
            scales = {
                panel.scale: replace(panel.scale, label=filled["colour_label"]) for panel in panels if panel.scale
            }
            panels = [replace(panel, scale=panel.scale and scales[panel.scale]) for panel in panels]
        return replace(self, panels=panels, title=fill(self.title, fields), labels=filled, subject=subject)


def save(job: Job, **drawings: Drawing) -> None:
    """Write each figure and its data in the formats that its rule lists, and the captions and notes for the report."""
    import matplotlib

    for name, drawn in drawings.items():
        with matplotlib.rc_context(STYLE):
            figure = render(drawn)
            for path in map(Path, job.snakemake.output[name]):
                if path.suffix in (".csv", ".nc"):
                    _write_data(drawn, path)
                    continue
                with atomic(path) as draft:
                    figure.savefig(draft, metadata={"CreationDate": None} if path.suffix == ".pdf" else None)
                figure.set_layout_engine("none")  # the next format keeps this layout
    captions = {name: drawn.labels.get("caption") or drawn.title for name, drawn in drawings.items()}
    write_text(job.snakemake.output.notes, json.dumps({"captions": captions, "notes": list(job.notes)}))


def render(drawn: Drawing) -> Any:
    """Make the Matplotlib figure."""
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    if drawn.whole:
        return drawn.whole()
    count, width = len(drawn.panels), drawing.inches(drawn.width)
    columns = min(drawn.columns or _usual_columns(count, width), count)
    room = width / columns
    titles = [_panel_title(panel, number, count, room) for number, panel in enumerate(drawn.panels)]
    heights = _row_heights(drawn.panels, columns, room)
    figure = Figure(figsize=(width, sum(heights)), layout=ConstrainedLayoutEngine(w_pad=0.07))
    grid = figure.add_gridspec(len(heights), columns, height_ratios=heights)
    every = []
    for number, panel in enumerate(drawn.panels):
        axes = figure.add_subplot(grid[divmod(number, columns)], projection=panel.projection)
        _draw_panel(axes, panel, titles[number], room, heights[number // columns])
        every.append(axes)
    _label_outside_only(every, columns)
    heading = _wrapped(capitalised(drawn.title), width * 0.85)
    if heading:
        figure.suptitle(heading, size=9.5)
    # The figure grows by the text around its panels, so that they keep their size.
    lines = len(heading.splitlines()) * 1.3 + len(heights) * (max(len(title.splitlines()) for title in titles) + 0.5)
    lines += _colour_bars(figure, every, drawn.panels, columns, room) + _legends(figure, every, columns, room)
    figure.set_figheight(sum(heights) + LINE * (lines + 1))
    return figure


def _usual_columns(count: int, width: float) -> int:
    if width < 4 and count < 5:
        return 1
    if count <= 6:
        return 2
    return 3 if count <= 15 else 4


def _row_heights(panels: Sequence[Panel], columns: int, room: float) -> list[float]:
    tallest = 4.2 if len(panels) <= 2 else 2.4
    heights = [max(min(panel.aspect * room * 0.92, tallest), panel.least_height) for panel in panels]
    return [max(heights[start : start + columns]) for start in range(0, len(panels), columns)]


def _draw_panel(axes: Any, panel: Panel, title: str, room: float, height: float) -> None:
    panel.draw(axes, **(panel.scale.style if panel.scale else {}))
    across = axes.get_xlabel() if panel.x_label is None else panel.x_label
    up = axes.get_ylabel() if panel.y_label is None else panel.y_label
    axes.set_title(title, loc="left", size=8.5 if room > 2.5 else 7, pad=4)
    axes.set(xlabel=_wrapped(across, room * 0.8), ylabel=_wrapped(up, height * 0.9))


def _panel_title(panel: Panel, number: int, count: int, room: float) -> str:
    text = panel.title[:1].upper() + panel.title[1:] if " " in panel.title and "_" not in panel.title else panel.title
    return _wrapped(f"({_letter(number)}) {text}" if count > 1 else text, room * (0.85 if room > 2.5 else 1.05))


def _label_outside_only(every: list[Any], columns: int) -> None:
    """Remove the label of an axis that repeats that of the panel to its left, or below it."""
    across, up = [axes.get_xlabel() for axes in every], [axes.get_ylabel() for axes in every]
    for number, axes in enumerate(every):
        if number % columns and up[number] == up[number - 1]:
            axes.set_ylabel("")
        if across[number + columns : number + columns + 1] == [across[number]]:
            axes.set_xlabel("")


def _letter(number: int) -> str:
    return ascii_lowercase[number % 26] * (number // 26 + 1)


def _wrapped(text: str, inches: float) -> str:
    return textwrap.fill(text, max(int(inches * LETTERS_AN_INCH), 12), break_on_hyphens=False)


def _colour_bars(figure: Any, every: list[Any], panels: Sequence[Panel], columns: int, room: float) -> float:
    """Put one bar under each block of neighbours with one scale. Returns the lines of height that they take."""
    from matplotlib.cm import ScalarMappable

    lines: dict[int, float] = {}
    for scale, run in groupby(range(len(panels)), lambda number: panels[number].scale):
        numbers = list(run)
        whole = numbers[0] % columns == 0 and ((numbers[-1] + 1) % columns == 0 or numbers[-1] + 1 == len(panels))
        blocks = [numbers] if whole else [list(row) for _, row in groupby(numbers, lambda n: n // columns)]
        for block in blocks if scale else ():
            assert scale
            length = min(room * min(len(block), columns) * 0.85, 5)
            bar = figure.colorbar(
                ScalarMappable(**scale.style),
                ax=[every[number] for number in block],
                location="bottom",
                shrink=length / (room * min(len(block), columns)),
                aspect=length * 9,
                pad=0.04 / (block[-1] // columns - block[0] // columns + 1),
                label=_wrapped(scale.label, length * 1.1),
            )
            stride = next((step for step in (1, 2, 4) if len(scale.levels) / step < 2.6 * length), 5)
            middle = int(abs(scale.levels).argmin())
            bar.set_ticks(scale.levels[middle % stride :: stride])
            if scale.cycle == "month":
                bar.set_ticks(range(1, 13), labels=list("JFMAMJJASOND"))
            bar.ax.minorticks_off()
            lines[block[-1] // columns] = 3 + len(bar.ax.get_xlabel().splitlines())
    return sum(lines.values())


def _legends(figure: Any, every: list[Any], columns: int, room: float) -> float:
    """Add one legend where the panels agree, else one under each. Returns the lines of height that they take."""
    entries = [
        {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True) if label}
        for axes in every
    ]
    fullest = max(entries, key=len)
    shared = all(set(own) <= set(fullest) for own in entries)
    inches = room * columns if shared else room * 0.85
    lines: dict[int, float] = {}
    for number, own in enumerate([fullest] if shared else entries):
        if not own:
            continue
        labels = [_wrapped(label, inches) for label in own]
        across = int(inches * LETTERS_AN_INCH * 1.1) // (max(map(len, labels)) + 7)
        down = -(-len(own) // max(across, 1))
        style: dict[str, Any] = {"handles": own.values(), "labels": labels, "ncols": -(-len(own) // down)}
        if shared:
            figure.legend(loc="outside lower center", **style)
        else:
            clear = (
                0.3 if hasattr(every[number], "coastlines") else 3 + 1.4 * len(every[number].get_xlabel().splitlines())
            )
            every[number].legend(loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=clear, **style)
        lines[number // columns] = max(lines.get(number // columns, 0), down + 0.7)
    return sum(lines.values())


def _write_data(drawn: Drawing, path: Path) -> None:
    """Write fields as NetCDF, with a group for each item, and all else as a table, with a row for each number."""
    items = [
        Item({"panel": _letter(number), "quantity": item.data.attrs.get("long_name", ""), **item.keys}, item.data)
        for number, panel in enumerate(drawn.panels)
        for item in panel.data
    ]
    if path.suffix == ".nc":
        store.write({str(path): Value(items)}, ())
        return
    write_text(path, as_csv(list(rows(Value(items)))))
