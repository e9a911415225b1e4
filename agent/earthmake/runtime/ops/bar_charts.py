"""Bars for single numbers."""

from functools import partial
from typing import Annotated, Any

import numpy as np
import xarray as xr

from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind
from ..core.value import Item, Value
from ..plot import drawing
from ..plot.drawing import Limits, Title, Width
from ..plot.layout import Drawing, Panel
from ..plot.lines import LEGEND_LIMIT, Layers, Overlay, Reference, check_without_grid

Kinds = Value[Kind] | None
Rows = dict[str, list[Item[xr.DataArray]]]
MEAN_COLOUR = "#D55E00"


def _bars(
    value: Kinds, overlay: Kinds, reference: Kinds, x: str | None, colour: str | None, limits: Any, width: str
) -> None:
    kinds = check_without_grid(value, overlay, reference, keys=(x, colour), limits=limits, width=width)
    if any("time" in kind.dims for kind in kinds):
        raise Declined("It draws single numbers. Put `time_mean` or `trend` before it, or use `series`.")


@operation(gives=_bars)
def bars(
    value: Value,
    overlay: Overlay = None,
    reference: Reference = None,
    x: Annotated[str | None, "the key that names the bars"] = None,
    colour: Annotated[str | None, "the key that colours the bars"] = None,
    limits: Limits = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """A horizontal bar for each number, with its interval. Datasets are sorted by size.

    Values that lie far from zero, such as temperatures in K, are drawn as dots.
    """
    layers = Layers.of(value, overlay, reference, ())
    keys = drawing.telling_keys(layers.main, x)
    if not colour and len(keys) > 1 and len(layers.main.labels(keys[-1])) <= LEGEND_LIMIT:
        colour = keys[-1]
    row_keys = [key for key in dict.fromkeys([x, *keys]) if key and key != colour]
    rows = _rows(layers.main, row_keys or keys or ["dataset"])
    height = min(0.8 + len(rows) * (0.06 + 0.08 * max(map(len, rows.values()))), 30)
    draw = partial(_draw, layers=layers, rows=rows, colour=colour or "", limits=limits)
    return Drawing([Panel(draw, layers.items, aspect=0, least_height=height)], title, width)


def _rows(numbers: Value[xr.DataArray], keys: list[str]) -> Rows:
    """Group the numbers by the name of their row, from the top down."""
    rows: Rows = {}
    for item in numbers:
        rows.setdefault(drawing.label_of(item, keys) or drawing.ensemble_label(item), []).append(item)
    if keys[0] != "dataset":
        return rows
    means = {name: np.nan_to_num([float(item.data) for item in items]).mean() for name, items in rows.items()}
    return {name: rows[name] for name in sorted(rows, key=lambda name: -means[name])}


def _as_dots(layers: Layers, limits: Limits) -> bool:
    """Tell whether zero, where a bar must start, is off the axis or would hide the differences."""
    if limits and not limits[0] <= 0 <= limits[1]:
        return True
    sizes = [float(item.data) for item in layers.main]
    return not layers.first.attrs.get("difference") and bool(np.nanmin(sizes) > 0.7 * np.nanmax(sizes) > 0)


def _draw(axes: Any, layers: Layers, rows: Rows, colour: str, limits: Limits) -> None:
    colours, dots = drawing.colours_of(layers.main.labels(colour) or [""]), _as_dots(layers, limits)
    thickness = 0 if dots else 0.8 / max(map(len, rows.values()))
    for row, items in enumerate(rows.values()):
        for place, item in enumerate(items):
            group, y = item.keys.get(colour, ""), row + 0.8 * ((place + 0.5) / len(items) - 0.5)
            _bar(axes, item.data, y, thickness, color=colours.get(group, "0.5"), label=group)
    for number, item in enumerate(layers.overlay):
        own = {"color": colours.get(item.keys.get(colour, "-"), MEAN_COLOUR), "linestyle": "--"}
        _rule(axes, item.data, len(layers.overlay) == 1, **layers.overlay_style(number) | own)
    for number, item in enumerate(layers.reference):
        _rule(axes, item.data, len(layers.reference) == 1, **layers.reference_style(number))
    if not dots:
        axes.axvline(0, color="0.3", linewidth=0.6)
    axes.set_yticks(range(len(rows)), list(rows), size=7)
    axes.set(xlabel=drawing.shared_label(layers.main), xlim=limits, ylim=(len(rows) - 0.4, -0.6))
    axes.grid(axis="both" if dots else "x")


def _bar(axes: Any, data: xr.DataArray, y: float, thickness: float, **style: Any) -> None:
    if np.isnan(float(data)):
        axes.text(0.01, y, "no value", transform=axes.get_yaxis_transform(), va="center", size=6, color="0.4")
    elif thickness:
        axes.barh(y, float(data), thickness, alpha=0.75, **style)
    else:
        axes.plot(float(data), y, "o", markersize=4, **style)
    if "low" in data.coords:
        ends = float(data["low"]), float(data["high"])
        axes.plot(ends, (y, y), color="0.15", linewidth=0.8, label=data.attrs.get("interval", "Interval"))


def _rule(axes: Any, data: xr.DataArray, shaded: bool, **style: Any) -> None:
    axes.axvline(float(data), linewidth=1.2, **style)
    if shaded and "low" in data.coords and np.isfinite(float(data["low"])):
        ends, label = (float(data["low"]), float(data["high"])), f"Its {data.attrs.get('interval', 'interval')}"
        axes.axvspan(*ends, color=style["color"], alpha=0.12, linewidth=0, label=label)
