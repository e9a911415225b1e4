"""Lines against time."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
import xarray as xr

from ..core import timeaxis
from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind
from ..core.periods import MONTH_NAMES
from ..core.value import Item, Value
from ..plot import drawing, overlays
from ..plot.drawing import Limits, Title, Width
from ..plot.layout import Drawing, Panel
from ..plot.lines import GREY, LEGEND_LIMIT, Layers, Overlay, Reference, check_without_grid, colours_or_grey

Kinds = Value[Kind] | None
Positions = Callable[[xr.DataArray], np.ndarray]


def _series(value: Kinds, overlay: Kinds, reference: Kinds, colour: str | None, limits: Any, width: str) -> None:
    kinds = check_without_grid(value, overlay, reference, keys=(colour,), limits=limits, width=width)
    for kind in kinds:
        kind.require("time", "month")
    if len({"time" in kind.dims for kind in kinds}) > 1:
        raise Declined("It cannot draw a climatology and a dated series on one axis.")


@operation(gives=_series)
def series(
    value: Value,
    overlay: Overlay = None,
    reference: Reference = None,
    colour: Annotated[str | None, "the key that colours the lines"] = None,
    mark: Annotated[Literal["min", "max"] | None, "mark this extreme of each line, with its value and time"] = None,
    limits: Limits = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """A line for each item against time, or against the month for a climatology. Intervals are shaded."""
    layers = Layers.of(value, overlay, reference, ("time", "month"))
    if colour == "experiment":
        layers = layers._replace(main=_unspliced(layers.main), overlay=_unspliced(layers.overlay))
    draw = partial(_draw, layers=layers, colour=colour, mark=mark, limits=limits)
    return Drawing([Panel(draw, layers.items, least_height=2.4)], title, width)


def _draw(axes: Any, layers: Layers, colour: str | None, mark: str | None, limits: Limits) -> None:
    first, every = layers.first, [item.data for item in layers.items]
    hourly = all(data.attrs.get("frequency") == timeaxis.INSTANT for data in every)
    origin = timeaxis.origin(every) if hourly else None
    along: Positions = partial(timeaxis.hours, since=origin) if hourly else _calendar_positions
    colours = _draw_items(axes, layers, along, colour, mark)
    _draw_on_top(axes, layers, along, colour, colours)
    _label_axes(axes, layers, limits)
    if hourly:
        overlays.label_hours(axes.xaxis, origin)
    if "reason" in first.attrs and all(item.data.isnull().all() for item in layers.main):
        axes.set(xlim=along(first)[[0, -1]] + [0, 1e-6], yticks=[])
        overlays.remark(axes, first.attrs["reason"])


def _draw_items(axes: Any, layers: Layers, along: Positions, colour: str | None, mark: str | None) -> dict[str, Any]:
    """Draw a line for each item. Returns the colour of each group of them, or none if they are all grey."""
    lines, telling = layers.main, drawing.telling_keys(layers.main)
    keys = [colour] if colour else telling
    if keys and "domain" not in keys:
        keys = [*keys, "domain"]
    groups = [drawing.label_of(item, keys) for item in lines]
    colours = colours_or_grey(groups)
    crowded = GREY in colours.values()
    weight = {"linewidth": 0.5, "alpha": 0.6} if len(lines) > LEGEND_LIMIT or layers.overlay else {"linewidth": 1.2}
    for item, group in zip(lines, groups, strict=True):
        label = f"Each of {len(lines)} series" if crowded else group or drawing.name_of(item, [])
        _line(axes, item.data, along, color=colours[group], label=label, **weight)
    if crowded:
        return {}
    if mark:
        for item in lines:
            overlays.mark_on_line(axes, along(item.data), item.data, mark, drawing.label_of(item, telling))
    return colours


def _draw_on_top(axes: Any, layers: Layers, along: Positions, colour: str | None, colours: dict[str, Any]) -> None:
    for number, item in enumerate(layers.overlay):
        style = layers.overlay_style(number)
        if colour and item.keys.get(colour) in colours:  # the mean of a group has the group's colour
            style |= {"color": colours[item.keys[colour]], "linestyle": "-"}
        _line(axes, item.data, along, linewidth=1.8, **style)
    for number, item in enumerate(layers.reference):
        _line(axes, item.data, along, linewidth=1.4, **layers.reference_style(number))


def _label_axes(axes: Any, layers: Layers, limits: Limits) -> None:
    first = layers.first
    if "month" in first.dims:
        axes.set_xticks(range(1, 13), [name[0] for name in MONTH_NAMES])
        axes.set_xlabel("Month")
    else:
        axes.xaxis.get_major_locator().set_params(integer=first.attrs["frequency"] == "yr")
        axes.set_xlabel("Year")
    if first.attrs.get("difference"):
        axes.axhline(0, color="0.3", linewidth=0.5)
    axes.margins(x=0.01)
    axes.set(ylabel=drawing.shared_label(layers.main), ylim=limits)
    axes.grid(axis="y")


def _unspliced(value: Value[xr.DataArray]) -> Value[xr.DataArray]:
    """Give the historical part of spliced scenarios a line of its own, once."""
    past, rest = {}, []
    for item in value:
        early = timeaxis.years(item.data) < item.data.attrs.get("scenario_from", 0) if "time" in item.data.dims else []
        if 1 < np.sum(early) < len(early):
            keys = {**item.keys, "experiment": "historical"}
            past[tuple(keys.values())] = Item(keys, item.data[early])
            item = Item(item.keys, item.data[np.sum(early) - 1 :])  # one step before, so that the lines meet
        rest.append(item)
    return Value([*past.values(), *rest])


def _calendar_positions(data: xr.DataArray) -> np.ndarray:
    if "month" in data.dims:
        return data["month"].values
    return timeaxis.years(data) if data.attrs["frequency"] == "yr" else timeaxis.decimal_years(data)


def _line(axes: Any, data: xr.DataArray, along: Positions, **style: Any) -> None:
    x = along(data)
    sparse = len(x) == 1 or (len(x) < 30 and data.attrs.get("frequency") == timeaxis.INSTANT)
    axes.plot(x, data.values, marker="o" if sparse else "", markersize=6 if len(x) == 1 else 2.5, **style)
    if "low" in data.coords:
        axes.fill_between(x, data["low"], data["high"], color=style["color"], alpha=0.2, linewidth=0)
        axes.fill_between([], [], color="0.85", label=data.attrs.get("interval", "Interval"))
