"""Panels on a page. Text is measured, then wrapped or thinned until it fits, so that any font and width will do."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core import notes
from ..core.errors import Declined
from ..core.figure_options import height_in_inches, inches
from ..core.wording import capitalised
from . import legends, style
from .panels import Drawing, Panel, letter

USUAL_POINTS = 8  # the size of text for which panels state their least height
SMALLEST_PANEL = 0.3  # inches


def render(drawn: Drawing) -> Any:
    """Make the Matplotlib figure, in the style in force."""
    from matplotlib.figure import Figure

    if drawn.whole:
        return drawn.whole()
    count = len(drawn.panels)
    width = inches(drawn.width)
    columns = min(drawn.columns or _usual_columns(count, width), count)
    heights = _row_heights(drawn.panels, columns, [width / columns] * count)
    # It starts with ample room for text. What the text takes is known once it has been laid out.
    figure = Figure(figsize=(width, sum(heights) + 3 + 1.5 * len(heights)), layout="constrained")
    grid = figure.add_gridspec(len(heights), columns, height_ratios=heights, hspace=0)
    all_axes = []
    for number, panel in enumerate(drawn.panels):
        axes = figure.add_subplot(grid[divmod(number, columns)], projection=panel.projection)
        panel.draw_on(axes)
        axes.set_title(_panel_title(panel, number, count))
        all_axes.append(axes)

    _label_outside_only(all_axes, columns)
    if drawn.title:
        size, weight = style.points("figure.titlesize"), style.setting("figure.titleweight")
        figure.suptitle(style.wrapped(capitalised(drawn.title), width - 0.15, size, weight))
    bars = legends.add_colour_bars(figure, all_axes, drawn.panels, columns)
    with_legend = legends.add_legends(figure, all_axes, drawn.panels, width / columns)
    _fit(figure, all_axes, bars, with_legend, drawn)
    _finish(figure, [*all_axes, *bars])
    return figure


def freeze_layout(figure: Any) -> None:
    """Keep the axes where they are."""
    import matplotlib

    # The engine "none" would do, but Matplotlib draws a figure twice for each file if it has an engine of any kind.
    with matplotlib.rc_context({"figure.autolayout": False, "figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)


def _usual_columns(count: int, width: float) -> int:
    if width < 4:
        return 1 if count < 5 else 2
    if count <= 6:
        return 2
    return 3 if count <= 15 else 4


def _row_heights(panels: Sequence[Panel], columns: int, widths: Sequence[float]) -> list[float]:
    """Choose the height of the axes in each row, without the text around them, for axes of these widths."""
    tallest = 4.2 if len(panels) <= 2 else 2.4
    text_scale = style.setting("font.size") / USUAL_POINTS
    heights = []
    for panel, width in zip(panels, widths, strict=True):
        # A little over its shape's, since Matplotlib misjudges the margins of a map that does not fill its width.
        heights.append(max(min(1.02 * panel.aspect * width, tallest), panel.least_height * text_scale))
    return [max(heights[start : start + columns]) for start in range(0, len(panels), columns)]


def _panel_title(panel: Panel, number: int, count: int) -> str:
    text = panel.renamed(panel.title)
    if " " in text:  # a single word may be a name
        text = capitalised(text)
    if count > 1:
        text = f"({letter(number)}) {text}".strip()
    return text


def _label_outside_only(all_axes: list[Any], columns: int) -> None:
    """Remove the label of an axis that repeats that of the panel to its left, or below it."""
    x_labels = [axes.get_xlabel() for axes in all_axes]
    y_labels = [axes.get_ylabel() for axes in all_axes]
    for number, axes in enumerate(all_axes):
        if number % columns and y_labels[number] == y_labels[number - 1]:
            axes.set_ylabel("")
        below = number + columns
        if below < len(all_axes) and x_labels[number] == x_labels[below]:
            axes.set_xlabel("")


def _fit(figure: Any, all_axes: list[Any], bars: list[Any], with_legend: list[Any], drawn: Drawing) -> None:
    """Lay the page out, make its height the plan's or the one that the rows need, and fit the text to the panels."""
    unwrapped = {axes: _texts(axes) for axes in (*all_axes, *bars)}
    grid = all_axes[0].get_gridspec()
    for spare in (2, 0):  # inches: text takes more room once it is wrapped or turned, so it is measured again
        figure.get_layout_engine().execute(figure)
        widths = [axes.get_position(original=True).width * figure.get_figwidth() for axes in all_axes]
        heights = _row_heights(drawn.panels, grid.ncols, widths)
        grid.set_height_ratios(heights)

        share = _share_of_panels(all_axes)
        for_text = figure.get_figheight() * (1 - share)
        page_height = _page_height(drawn.options.get("height"), heights, for_text)
        stretch = (page_height - for_text) / (figure.get_figheight() * share)
        for axes, texts in unwrapped.items():
            _wrap_texts(axes, texts, stretch, overhang=1.12 if axes in bars else 1)
        for axes in with_legend:
            legends.lower_legend(axes)
        figure.set_figheight(page_height + spare)


def _share_of_panels(all_axes: list[Any]) -> float:
    """Give the share of the page's height that the rows of axes take, without the text around them."""
    rows = {axes.get_subplotspec().rowspan.start: axes.get_position(original=True).height for axes in all_axes}
    return float(sum(rows.values()))


def _page_height(given: str | None, row_heights: list[float], for_text: float) -> float:
    """Give the plan's height in inches, or else the one that the rows and their text need."""
    height = height_in_inches(given) if given else for_text + sum(row_heights)
    least = for_text + SMALLEST_PANEL * len(row_heights)
    if height < least:
        raise Declined(
            f"A height of {given} leaves no room for the panels. This figure needs over {least * 25.4:.0f} mm."
        )
    return height


def _finish(figure: Any, all_axes: list[Any]) -> None:
    """Lay the page out for the last time, and keep it so for every format."""
    from matplotlib.ticker import AutoLocator, FixedLocator

    engine = figure.get_layout_engine()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        engine.execute(figure)
        for axes in all_axes:  # a panel's size decides its ticks, and their labels in turn decide its size
            if isinstance(axes.yaxis.get_major_locator(), AutoLocator):
                axes.yaxis.set_major_locator(FixedLocator(axes.get_yticks()))
        engine.execute(figure)
    if any("collapsed" in str(warning.message) for warning in caught):
        notes.warn("A figure's text does not fit beside its panels. Give it more `width`, or fewer `columns`.")
    freeze_layout(figure)
    for axes in all_axes:
        for axis in (axes.xaxis, axes.yaxis):
            if axis.get_gid() == "names":
                _shrink_names(axis)
            elif axes.axison and axis.get_visible():
                _thin_ticks(axis)


def _texts(axes: Any) -> tuple[str, str, str]:
    return axes.get_title(style.setting("axes.titlelocation")), axes.get_xlabel(), axes.get_ylabel()


def _wrap_texts(axes: Any, texts: tuple[str, str, str], stretch: float, overhang: float) -> None:
    """Wrap a panel's title and labels to its size, once its height has been multiplied by `stretch`."""
    title, x_label, y_label = texts
    page_width, page_height = axes.figure.get_size_inches()
    box, cell = axes.get_position(), axes.get_position(original=True)
    width = (box.width + cell.width) / 2 * page_width  # a map may be narrower than its cell
    height = cell.height * page_height * stretch
    _turn_names(axes.xaxis, cell.width * page_width)
    if title:
        axes.set_title(style.wrapped(title, width, style.points("axes.titlesize"), style.setting("axes.titleweight")))
    size, weight = style.points("axes.labelsize"), style.setting("axes.labelweight")
    axes.xaxis.label.set_text(style.wrapped(x_label, width * overhang, size, weight))
    axes.yaxis.label.set_text(style.wrapped(y_label, height, size, weight))


def _turn_names(axis: Any, inches: float) -> None:
    """Set the names of columns upright where they do not fit side by side."""
    if axis.get_gid() != "names":
        return
    labels = axis.get_majorticklabels()
    if any(style.text_width(label.get_text(), label.get_size()) > 0.9 * inches / len(labels) for label in labels):
        axis.set_tick_params(labelrotation=90)


def _shrink_names(axis: Any) -> None:
    """Make the names of rows or columns smaller where they would touch, since none can be left out."""
    labels = axis.get_majorticklabels()
    length = axis.axes.bbox.width if axis.axis_name == "x" else axis.axes.bbox.height
    points = length * 72 / axis.figure.dpi / abs(np.ptp(axis.get_view_interval()))
    axis.set_tick_params(labelsize=min(labels[0].get_size(), points / 1.05))


def _thin_ticks(axis: Any) -> None:
    """Label only every second, third or further tick where numbers would touch."""
    low, high = sorted(axis.get_view_interval())
    places, labels = [], []
    for place, label in zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=False):
        if low <= place <= high and label.get_text():
            places.append(place)
            labels.append(label)
    gap = 0.0
    if axis.axis_name == "x":  # numbers side by side would read as one
        gap = 0.2 * style.small() * axis.figure.dpi / 72
    boxes = [label.get_window_extent().padded(gap, 0) for label in labels]

    stride = 1
    while any(one.overlaps(other) for one, other in zip(boxes, boxes[stride:], strict=False)):
        stride += 1
    if stride > 1:
        first = int(np.argmin(np.abs(places))) % stride  # so that the tick nearest to zero stays
        axis.set_ticks(places[first::stride], [label.get_text() for label in labels[first::stride]])
