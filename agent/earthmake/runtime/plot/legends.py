"""The keys to a page of panels: legends and colour bars."""

import math
from collections.abc import Sequence
from itertools import combinations, groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from . import style
from .panels import Panel

if TYPE_CHECKING:  # so that a bundle with no field to draw carries no colour scales
    from .scales import Scale

Entries = dict[str, Any]  # a label, and the artist that it explains
LONGEST_BAR = 5  # inches


def entries_of(axes: Any) -> Entries:
    """Collect a panel's legend, with each label once."""
    entries: Entries = {}
    labelled = zip(*axes.get_legend_handles_labels(), strict=True)
    for handle, label in sorted(labelled, key=lambda pair: _rank(pair[0])):
        if label:
            entries.setdefault(label, _legible(handle))
    return entries


def _rank(handle: Any) -> int:
    """Order a legend: bars, then lines, then what is shaded."""
    from matplotlib.lines import Line2D

    if isinstance(handle, tuple):  # bars come in a container
        return 0
    return 1 if isinstance(handle, Line2D) else 2


def _legible(handle: Any) -> Any:
    """Stand in for a faint line, whose colour would be hard to tell in a legend."""
    from matplotlib.lines import Line2D

    if not isinstance(handle, Line2D) or handle.get_alpha() in (None, 1):
        return handle
    return Line2D([], [], color=handle.get_color(), linestyle=handle.get_linestyle(), linewidth=style.line(0.7))


def add_legends(figure: Any, all_axes: list[Any], panels: Sequence[Panel], panel_width: float) -> list[Any]:
    """Add one legend if it can stand for all panels, else one under each. Returns the axes that have their own."""
    below = {}
    for axes, panel in zip(all_axes, panels, strict=True):
        entries = entries_of(axes)
        place = panel.options.get("legend", "below")
        if entries and place == "inside":
            labels = [style.wrapped(label, panel_width / 2, style.small()) for label in entries]
            axes.legend(entries.values(), labels)
        elif entries and place == "below":
            below[axes] = entries
    if not below:
        return []

    if all(_agree(one, other) for one, other in combinations(below.values(), 2)):
        joint: Entries = {}
        for entries in below.values():
            for label, handle in entries.items():
                joint.setdefault(label, handle)
        figure.legend(loc="outside lower center", **_in_columns(joint, figure.get_figwidth() - 0.15))
        return []
    for axes, entries in below.items():
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), **_in_columns(entries, 0.8 * panel_width))
    return list(below)


def lower_legend(axes: Any) -> None:
    """Move a panel's legend to just below the labels of its horizontal axis."""
    legend = axes.get_legend()
    legend.set_in_layout(False)  # so that the panel is measured without it
    gap = (axes.bbox.y0 - axes.get_tightbbox().y0) * 72 / axes.figure.dpi
    legend.borderaxespad = gap / style.small() + 0.3
    legend.set_in_layout(True)


def _agree(one: Entries, other: Entries) -> bool:
    """Tell whether each label has one colour in both panels, and no two labels of different panels look alike."""
    shared = one.keys() & other.keys()
    if any(_look(one[label])[0] != _look(other[label])[0] for label in shared):
        return False
    if not shared and min(len(one), len(other)) > 2:  # two sets of colours, each with its meaning
        return False
    only_in_one = {_look(one[label]) for label in one.keys() - shared}
    only_in_other = {_look(other[label]) for label in other.keys() - shared}
    return only_in_one.isdisjoint(only_in_other)


def _look(handle: Any) -> tuple[str, ...]:
    """Give what a reader knows an entry by: its colour, and for a line also its dashes and marker."""
    from matplotlib.colors import to_hex, to_rgba_array
    from matplotlib.lines import Line2D

    if isinstance(handle, Line2D):
        return to_hex(handle.get_color()), str(handle.get_linestyle()), str(handle.get_marker())
    shape = handle[0] if isinstance(handle, tuple) else handle  # bars come in a container
    if not hasattr(shape, "get_facecolor"):
        return (handle.get_label(),)
    return ("".join(map(to_hex, to_rgba_array(shape.get_facecolor()))),)


def _in_columns(entries: Entries, inches: float) -> dict[str, Any]:
    """Arrange a legend in as few rows as fit the width."""
    em = style.small() / 72
    handle = em * (style.setting("legend.handlelength") + style.setting("legend.handletextpad"))  # in inches
    spacing = em * style.setting("legend.columnspacing")
    labels = [style.wrapped(label, inches - handle - em, style.small()) for label in entries]
    widths = [handle + style.text_width(label, style.small()) for label in labels]
    columns = len(labels)
    while columns > 1 and _legend_width(widths, columns) + spacing * columns > inches:
        columns -= 1
    rows = math.ceil(len(labels) / columns)
    return {"handles": list(entries.values()), "labels": labels, "ncols": math.ceil(len(labels) / rows)}


def _legend_width(widths: list[float], columns: int) -> float:
    even = math.ceil(len(widths) / math.ceil(len(widths) / columns))
    return float(sum(column.max() for column in np.array_split(widths, even)))  # as Matplotlib fills them


def add_colour_bars(figure: Any, all_axes: list[Any], panels: Sequence[Panel], columns: int) -> list[Any]:
    """Put one bar under each block of neighbours with one scale. Returns the bars' axes."""
    bars = []
    for scale, run in groupby(range(len(panels)), lambda number: panels[number].scale):
        if scale is None:
            continue
        for block in _blocks(list(run), columns, len(panels)):
            rows = block[-1] // columns - block[0] // columns + 1
            inches = figure.get_figwidth() / columns * min(len(block), columns)
            bars.append(_colour_bar(figure, [all_axes[number] for number in block], scale, inches, rows))
    return bars


def _blocks(numbers: list[int], columns: int, count: int) -> list[list[int]]:
    """Split a run of panels into rectangles."""
    ends_row = (numbers[-1] + 1) % columns == 0 or numbers[-1] + 1 == count
    if numbers[0] % columns == 0 and ends_row:
        return [numbers]
    return [list(row) for _, row in groupby(numbers, lambda number: number // columns)]


def _colour_bar(figure: Any, parents: list[Any], scale: "Scale", inches: float, rows: int) -> Any:
    from matplotlib.cm import ScalarMappable

    length = min(0.85 * inches, LONGEST_BAR)
    bar = figure.colorbar(
        ScalarMappable(**scale.style),
        ax=parents,
        location="bottom",
        shrink=length / inches,
        aspect=length * 9,
        pad=0.04 / rows,
        label=scale.label,
    )
    if scale.cycle == "month":
        bar.set_ticks(range(1, 13), labels=list("JFMAMJJASOND"))
    else:
        stride = _tick_stride(scale.levels, length)
        nearest_zero = int(abs(scale.levels).argmin())  # it always has a tick
        bar.set_ticks(scale.levels[nearest_zero % stride :: stride])
    bar.ax.minorticks_off()
    bar.ax.grid(False)
    return bar.ax


def _tick_stride(levels: np.ndarray, inches: float) -> int:
    """Choose at every how many levels a bar of this length can have a label."""
    # With one more digit, since Matplotlib gives all labels the same decimals.
    widest = max(style.text_width(f"{level:g}0", style.points("xtick.labelsize")) for level in levels)
    for stride in (1, 2, 4):
        if len(levels) / stride * (widest + 0.1) < inches:
            return stride
    return 5
