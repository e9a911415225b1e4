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
    """Collect a panel's legend, with each label once: bars, then lines, then what is shaded."""
    from matplotlib.lines import Line2D

    entries: Entries = {}
    labelled = zip(*axes.get_legend_handles_labels(), strict=True)
    for handle, label in sorted(
        labelled, key=lambda pair: (not isinstance(pair[0], tuple), not isinstance(pair[0], Line2D))
    ):
        if label:
            entries.setdefault(label, _legible(handle))
    return entries


def _legible(handle: Any) -> Any:
    """Stand in for a faint line, whose colour would be hard to tell in a legend."""
    from matplotlib.lines import Line2D

    if not isinstance(handle, Line2D) or handle.get_alpha() in (None, 1):
        return handle
    return Line2D([], [], color=handle.get_color(), linestyle=handle.get_linestyle(), linewidth=style.line(0.7))


def add_legends(figure: Any, every: list[Any], panels: Sequence[Panel], room: float) -> list[Any]:
    """Add one legend if it can stand for all panels, else one under each. Returns the axes that have their own."""
    below = {}
    for axes, panel in zip(every, panels, strict=True):
        entries, place = entries_of(axes), panel.options.get("legend", "below")
        if entries and place == "inside":
            axes.legend(entries.values(), [style.wrapped(label, room / 2, style.small()) for label in entries])
        elif entries and place == "below":
            below[axes] = entries
    if not below:
        return []
    if all(_agree(one, other) for one, other in combinations(below.values(), 2)):
        joint: Entries = {}
        for entries in below.values():
            joint |= {label: handle for label, handle in entries.items() if label not in joint}
        figure.legend(loc="outside lower center", **_in_columns(joint, figure.get_figwidth() - 0.15))
        return []
    for axes, entries in below.items():
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), **_in_columns(entries, 0.8 * room))
    return list(below)


def lower_legend(axes: Any) -> None:
    """Move a panel's legend to just below the labels of its horizontal axis."""
    legend = axes.get_legend()
    legend.set_in_layout(False)
    gap = (axes.bbox.y0 - axes.get_tightbbox().y0) * 72 / axes.figure.dpi
    legend.borderaxespad = gap / style.small() + 0.3
    legend.set_in_layout(True)


def _agree(one: Entries, other: Entries) -> bool:
    """Tell whether each label has one colour in both panels, and no two labels of different panels look alike."""
    if any(_look(one[label])[0] != _look(other[label])[0] for label in one.keys() & other.keys()):
        return False
    if not one.keys() & other.keys() and min(len(one), len(other)) > 2:  # two sets of colours, each with its meaning
        return False
    only_one = {_look(handle) for label, handle in one.items() if label not in other}
    return not any(_look(handle) in only_one for label, handle in other.items() if label not in one)


def _look(handle: Any) -> tuple[str, ...]:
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
    handle = em * (style.setting("legend.handlelength") + style.setting("legend.handletextpad"))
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


def add_colour_bars(figure: Any, every: list[Any], panels: Sequence[Panel], columns: int) -> list[Any]:
    """Put one bar under each block of neighbours with one scale. Returns the bars' axes."""
    bars = []
    for scale, run in groupby(range(len(panels)), lambda number: panels[number].scale):
        if scale is None:
            continue
        for block in _blocks(list(run), columns, len(panels)):
            rows = block[-1] // columns - block[0] // columns + 1
            inches = figure.get_figwidth() / columns * min(len(block), columns)
            bars.append(_colour_bar(figure, [every[number] for number in block], scale, inches, rows))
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
        widest = max(style.text_width(f"{level:g}0", style.points("xtick.labelsize")) for level in scale.levels)
        stride = next((step for step in (1, 2, 4) if len(scale.levels) / step * (widest + 0.1) < length), 5)
        nearest_zero = int(abs(scale.levels).argmin())
        bar.set_ticks(scale.levels[nearest_zero % stride :: stride])
    bar.ax.minorticks_off()
    bar.ax.grid(False)
    return bar.ax
