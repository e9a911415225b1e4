"""Bars for single numbers."""

from functools import partial
from typing import Annotated, Any

import numpy as np
import xarray as xr

from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind
from ..core.value import Item, Value
from ..plot import drawing, style
from ..plot.drawing import Limits, Title, Width
from ..plot.layout import Drawing, Panel
from ..plot.lines import LEGEND_LIMIT, Layers, Overlay, Reference, check_without_grid, zero_line
from ..plot.pens import Choices, ColoursByKey, colours_for

Kinds = Value[Kind] | None
Rows = dict[str, list[Item[xr.DataArray]]]
ROW_FILL = 0.8  # of the distance between rows, which the bars of one row take up


def _bars(
    value: Kinds,
    overlay: Kinds,
    reference: Kinds,
    x: str | None,
    colour: str | None,
    colours: ColoursByKey,
    limits: Any,
    width: str,
) -> None:
    choices = Choices(colours)
    kinds = check_without_grid(value, overlay, reference, keys=(x, colour), limits=limits, width=width, choices=choices)
    if any("time" in kind.dims for kind in kinds):
        raise Declined("It draws single numbers. Put `time_mean` or `trend` before it, or use `series`.")


@operation(gives=_bars)
def bars(
    value: Value,
    overlay: Overlay = None,
    reference: Reference = None,
    x: Annotated[str | None, "the key that names the bars"] = None,
    colour: Annotated[str | None, "the key that colours the bars"] = None,
    colours: ColoursByKey = None,
    limits: Limits = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Draw a horizontal bar for each number, with its interval. Datasets are sorted by size.

    Values that lie far from zero, such as temperatures in K, are drawn as dots.
    """
    layers = Layers.of(value, overlay, reference, (), Choices(colours))
    keys = drawing.telling_keys(layers.main, x)
    if not colour and len(keys) > 1 and len(layers.main.labels(keys[-1])) <= LEGEND_LIMIT:
        colour = keys[-1]
    row_keys = [key for key in dict.fromkeys([x, *keys]) if key and key != colour]
    rows = _rows(layers.main, row_keys or keys or ["dataset"])
    bars_in_a_row = max(map(len, rows.values()))
    height = min(0.4 + len(rows) * (0.07 + 0.06 * bars_in_a_row), 30)  # inches
    draw = partial(_draw, layers=layers, rows=rows, colour=colour or "", limits=limits)
    panel = Panel(draw, layers.items, aspect=0, least_height=height, explanation=layers.explanation)
    return Drawing([panel], title, width)


def _rows(numbers: Value[xr.DataArray], keys: list[str]) -> Rows:
    """Group the numbers by the name of their row, from the top down."""
    rows: Rows = {}
    for item in numbers:
        rows.setdefault(drawing.label_of(item, keys) or drawing.ensemble_label(item), []).append(item)
    if keys[0] != "dataset":
        return rows
    return dict(sorted(rows.items(), key=lambda row: -_mean(row[1])))


def _mean(items: list[Item[xr.DataArray]]) -> float:
    return float(np.nan_to_num([float(item.data) for item in items]).mean())


def _as_dots(layers: Layers, limits: Limits) -> bool:
    """Tell whether zero, where a bar must start, is off the axis or would hide the differences."""
    if limits and not limits[0] <= 0 <= limits[1]:
        return True
    sizes = [float(item.data) for item in layers.main]
    return not layers.first.attrs.get("difference") and bool(np.nanmin(sizes) > 0.7 * np.nanmax(sizes) > 0)


def _draw(axes: Any, layers: Layers, rows: Rows, colour: str, limits: Limits) -> None:
    if not colour and list(drawing.telling_keys(layers.main)) == ["experiment"]:
        colour = "experiment"  # scenarios have their customary colours, also where the rows name them
    colours = colours_for(layers.main.labels(colour) or [""])
    dots = _as_dots(layers, limits)
    thickness = 0 if dots else ROW_FILL / max(map(len, rows.values()))
    for row, (name, items) in enumerate(rows.items()):
        for place, item in enumerate(items):
            label = drawing.label_of(item, [colour])
            if label == name:  # the legend need not repeat the axis
                label = ""
            pen = {"color": colours.get(item.keys.get(colour, ""), style.ink(0.5)), "label": label}
            y = row + ROW_FILL * ((place + 0.5) / len(items) - 0.5)
            _bar(axes, item.data, y, thickness, **pen | layers.choices.of(item))
    _draw_rules(axes, layers, colour, colours)
    if not dots:
        zero_line(axes.axvline)
    drawing.name_rows(axes.yaxis, list(rows), size=min(style.small(), style.points("ytick.labelsize")))
    axes.set(xlabel=drawing.shared_label(layers.main), xlim=limits, ylim=(len(rows) - 0.4, -0.6))
    style.grid(axes, "both" if dots else "x")


def _draw_rules(axes: Any, layers: Layers, colour: str, colours: dict[str, Any]) -> None:
    """Draw the overlay and the reference as lines. One entry in the legend explains the means of all groups."""
    for number, item in enumerate(layers.overlay):
        pen = layers.overlay_pen(number) | {"color": style.colour(1), "linestyle": "--"}
        if item.keys.get(colour) in colours:
            if drawing.telling_keys(layers.overlay) == [colour]:
                axes.plot([], [], color=style.ink(), linestyle="--", label=drawing.name_of(item, []))
                pen["label"] = ""
            pen["color"] = colours[item.keys[colour]]
        _rule(axes, item.data, len(layers.overlay) == 1, **pen | layers.choices.of(item, "overlay"))
    for number, item in enumerate(layers.reference):
        _rule(axes, item.data, len(layers.reference) == 1, **layers.reference_pen(number))


def _bar(axes: Any, data: xr.DataArray, y: float, thickness: float, **pen: Any) -> None:
    """Draw one number with its interval: as a bar, or with no thickness as a dot."""
    if np.isnan(float(data)):
        text = {"va": "center", "size": 0.9 * style.small(), "color": style.ink(0.6)}
        axes.text(0.01, y, "no value", transform=axes.get_yaxis_transform(), **text)
    elif thickness:
        axes.barh(y, float(data), thickness, alpha=0.85, **pen)
    else:
        axes.plot(float(data), y, marker="o", linestyle="", markersize=style.marker(0.9), **pen)
    if "low" in data.coords:
        ends = float(data["low"]), float(data["high"])
        label = data.attrs.get("interval", "Interval")
        axes.plot(ends, (y, y), color=style.ink(0.85), linestyle="-", linewidth=style.line(0.65), label=label)


def _rule(axes: Any, data: xr.DataArray, shaded: bool, **pen: Any) -> None:
    axes.axvline(float(data), **pen)
    if shaded and "low" in data.coords and np.isfinite(float(data["low"])):
        ends = float(data["low"]), float(data["high"])
        label = f"Its {data.attrs.get('interval', 'interval')}"
        axes.axvspan(*ends, color=pen["color"], alpha=0.12, linewidth=0, label=label)
