"""Lines against time."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
import xarray as xr

from ..core import timeaxis
from ..core.declare import operation, without_statistics
from ..core.errors import Declined
from ..core.kinds import Kind, kind_of
from ..core.value import Item, Value
from ..plot import drawing, overlays, style
from ..plot.drawing import Limits, Title, Width
from ..plot.layout import Drawing, Panel
from ..plot.lines import LEGEND_LIMIT, Layers, Overlay, Reference, check_without_grid, shade_interval, zero_line
from ..plot.pens import Choices, ColoursByKey, LineStyles
from ..plot.time_ticks import TimeAxis

Kinds = Value[Kind] | None


def _series(
    value: Kinds,
    overlay: Kinds,
    reference: Kinds,
    colour: str | None,
    colours: ColoursByKey,
    line_styles: LineStyles,
    trend: bool,
    limits: Limits,
    width: str,
) -> None:
    choices = Choices(colours, line_styles)
    if colour == "experiment":  # spliced scenarios give their early years to `historical`
        choices = choices.without("historical")
    kinds = check_without_grid(value, overlay, reference, keys=(colour,), limits=limits, width=width, choices=choices)
    if trend and any(kind.frequency != "yr" and not kind.anomaly for kind in kinds):
        raise Declined("A trend line needs yearly values or anomalies. Put `annual_mean` or `anomaly` before it.")
    axes = ["time"] if trend else ["time", "month"]
    for kind in kinds:
        kind.require(*axes)
    if len({"time" in kind.dims for kind in kinds}) > 1:
        raise Declined("It cannot draw a climatology and a dated series on one axis.")


@operation(gives=_series)
def series(
    value: Value,
    overlay: Overlay = None,
    reference: Reference = None,
    colour: Annotated[str | None, "the key that colours the lines"] = None,
    colours: ColoursByKey = None,
    line_styles: LineStyles = None,
    trend: Annotated[bool, "add least-squares lines: to the overlay and reference if there is an overlay"] = False,
    mark: Annotated[Literal["min", "max"] | None, "mark this extreme of each line, with its value and time"] = None,
    limits: Limits = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Draw a line for each item against time, or against the month for a climatology. Intervals are shaded."""
    layers = Layers.of(value, overlay, reference, ("time", "month"), Choices(colours, line_styles))
    if colour == "experiment":
        layers = replace(layers, main=_unspliced(layers.main), overlay=_unspliced(layers.overlay))
    time = TimeAxis([item.data for item in layers.items])
    trends = {}
    if trend:
        fitted = layers.items
        if layers.overlay:  # a line for each of the runs behind it would hide its own
            fitted = fitted[len(layers.main) :]
        trends = {id(item.data): _trend_line(item, time) for item in fitted}
    draw = partial(_draw, layers=layers, time=time, trends=trends, colour=colour, mark=mark, limits=limits)
    panel = Panel(draw, [*layers.items, *trends.values()], least_height=1.6, explanation=layers.explanation)
    return Drawing([panel], title, width)


def _trend_line(item: Item[xr.DataArray], time: TimeAxis) -> Item[xr.DataArray]:
    x, valid = time.positions(item.data), item.data.notnull().values
    line = np.full(len(x), np.nan)
    if valid.sum() > 2:
        line[valid] = np.polynomial.Polynomial.fit(x[valid], item.data.values[valid], 1)(x[valid])
    keys = {**item.keys, "label": f"{item.keys['label']}, least-squares trend"}
    return Item(keys, without_statistics(item.data).copy(data=line))


def _draw(
    axes: Any,
    layers: Layers,
    time: TimeAxis,
    trends: dict[int, Item[xr.DataArray]],
    colour: str | None,
    mark: str | None,
    limits: Limits,
) -> None:
    curves = layers.draw_curves(axes, partial(_draw_curve, axes, time, trends), colour)
    if trends:
        axes.plot([], [], color=style.ink(0.6), linestyle="--", linewidth=style.line(0.8), label="Least-squares trend")
    if mark and len(curves) <= LEGEND_LIMIT:
        keys = drawing.telling_keys(layers.main)
        for item in layers.main:
            overlays.mark_on_line(axes, time.positions(item.data), item.data, mark, drawing.label_of(item, keys))
    _label_axes(axes, layers, time, limits)


def _draw_curve(
    axes: Any, time: TimeAxis, trends: dict[int, Item[xr.DataArray]], data: xr.DataArray, **pen: Any
) -> None:
    """Draw one series, with its interval and its trend line."""
    x = time.positions(data)
    if len(x) == 1:  # a line of one point would not show
        pen |= {"marker": "o", "markersize": style.marker(1.3)}
    elif len(x) < 30 and time.in_hours:
        pen |= {"marker": "o", "markersize": style.marker(0.55)}
    if kind_of(data).scale == "direction":  # a line would cross the whole axis where the direction passes north
        pen |= {"linestyle": "", "marker": "o", "markersize": style.marker(0.55)}
    if "preceding_hours" in data.coords and time.in_hours:
        _draw_steps(axes, x, data, pen)
    else:
        axes.plot(x, data.values, **pen)
    shade_interval(axes.fill_between, x, data, pen["color"])
    if id(data) in trends:
        line = trends[id(data)].data.values
        known = np.isfinite(line)
        axes.plot(x[known], line[known], color=pen["color"], linestyle="--", linewidth=style.line(0.8), zorder=3)


def _draw_steps(axes: Any, ends: np.ndarray, data: xr.DataArray, pen: dict[str, Any]) -> None:
    """Draw each value across the interval that it stands for, as a bar's outline."""
    starts = ends - data["preceding_hours"].values
    zero = np.zeros(len(ends))
    # Four corners for each bar, and a NaN that lifts the pen.
    x = np.column_stack([starts, starts, ends, ends, ends])
    y = np.column_stack([zero, data.values, data.values, zero, zero * np.nan])
    axes.plot(x.ravel(), y.ravel(), **pen | {"marker": ""})
    axes.fill_between(x.ravel(), y.ravel(), color=pen["color"], alpha=0.25, linewidth=0)


def _label_axes(axes: Any, layers: Layers, time: TimeAxis, limits: Limits) -> None:
    first = layers.first
    if first.attrs.get("difference"):
        zero_line(axes.axhline)
    axes.margins(x=0.01)
    time.label(axes.xaxis)
    axes.set(ylabel=drawing.shared_label(layers.main), ylim=limits)
    if kind_of(first).scale == "direction" and limits and tuple(limits) == (0, 360):
        axes.set_yticks(range(0, 361, 90))
    style.grid(axes, "y")
    if "reason" in first.attrs and all(item.data.isnull().all() for item in layers.main):
        axes.set(xlim=time.positions(first)[[0, -1]] + [0, 1e-6], yticks=[])
        overlays.remark(axes, first.attrs["reason"])


def _unspliced(value: Value[xr.DataArray]) -> Value[xr.DataArray]:
    """Give the historical part of spliced scenarios a line of its own, once."""
    past, rest = {}, []
    for item in value:
        early = _historical_steps(item.data)
        if early > 1 and early < item.data.sizes["time"]:
            keys = {**item.keys, "experiment": "historical"}
            past[tuple(keys.values())] = Item(keys, item.data[:early])
            item = Item(item.keys, item.data[early - 1 :])  # one step before, so that the lines meet
        rest.append(item)
    return Value([*past.values(), *rest])


def _historical_steps(data: xr.DataArray) -> int:
    if "time" not in data.dims:
        return 0
    return int(np.sum(timeaxis.years(data) < data.attrs.get("scenario_from", 0)))
