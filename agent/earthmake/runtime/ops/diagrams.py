"""Figures that set one step against another: scatter and Taylor diagrams."""

from functools import partial
from typing import Annotated, Any

import numpy as np
import xarray as xr

from .. import drawing
from ..align import aligned, joint_kind
from ..declare import operation
from ..drawing import Limits, Title, Width
from ..errors import Declined
from ..grids import SPACE
from ..kinds import Kind
from ..layout import Drawing, Panel
from ..value import Item, Value

Pair = tuple[str, xr.DataArray, xr.DataArray]
CORRELATIONS = (0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1)


def _scatter(value: Value[Kind], x: Value[Kind], limits: Any, x_limits: Any, width: str) -> None:
    drawing.check_limits(limits, x_limits)
    drawing.inches(width)
    for side in (value, x):
        drawing.check_drawable(side)
    for item in value:
        other = drawing.partner(item, x, "x")
        if item.data.dims != other.dims or other.dims & set(SPACE):
            raise Declined("It needs two single numbers, or two series, for each item. Reduce the rest first.")
        joint_kind(item.data, other)


@operation(gives=_scatter)
def scatter(
    value: Value,
    x: Annotated[Value, "the step on the horizontal axis"],
    fit: Annotated[bool, "draw the least-squares line"] = False,
    limits: Limits = None,
    x_limits: Annotated[tuple[float, float] | None, "the ends of the horizontal axis"] = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """One step against another. Single numbers give a point for each item, and series a panel for each."""
    pairs, shown = _pairs(value, x, "x", ("time", "month"))
    if not pairs[0][1].dims:
        draw = partial(_points, pairs=pairs, fit=fit, ylim=limits, xlim=x_limits)
        return Drawing(
            [Panel(draw, [item for both in shown for item in both], aspect=0.6, least_height=2.6)], title, width
        )
    ends = {
        "ylim": limits or _span([pair[1] for pair in pairs]),
        "xlim": x_limits or _span([pair[2] for pair in pairs]),
    }
    panels = [
        Panel(partial(_points, pairs=[("", y, along)], fit=fit, **ends), both, name, 0.6, 2.1)
        for (name, y, along), both in zip(pairs, shown, strict=True)
    ]
    return Drawing(panels, title, width)


def _taylor(value: Value[Kind], spread: Value[Kind], width: str) -> None:
    drawing.inches(width)
    for item in value:
        if any(kind.dims or kind.units != "1" for kind in (item.data, drawing.partner(item, spread, "spread"))):
            raise Declined("It needs a correlation and a ratio of standard deviations for each item, from `compare`.")


@operation(gives=_taylor)
def taylor(
    value: Value,
    spread: Annotated[Value, "the step with each item's standard deviation over the reference's"],
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """A Taylor diagram of correlations, as the angle, and ratios of standard deviations, as the radius.

    The distance from the reference is the centred RMS difference (Taylor 2001, J. Geophys. Res. 106, 7183).
    Where all items lie close to the reference, only that part of the diagram is drawn.
    """
    pairs, shown = _pairs(value, spread, "spread", ())
    data = [item for both in shown for item in both]
    return Drawing([Panel(partial(_taylor_axes, pairs=pairs), data, "", 0.8, 3, "polar")], title, width)


def _pairs(
    value: Value[xr.DataArray], other: Value[xr.DataArray], name: str, keep: tuple[str, ...]
) -> tuple[list[Pair], list[list[Item[xr.DataArray]]]]:
    items, others = drawing.unfolded(value, keep), drawing.unfolded(other, keep)
    keys = drawing.telling_keys(items)
    shown = [[item, Item(item.keys, drawing.partner(item, others, name))] for item in items]
    return [(drawing.name_of(one, keys), *aligned(one.data, two.data)) for one, two in shown], shown


def _span(series: list[xr.DataArray]) -> tuple[float, float]:
    """Ends that all panels share. Those of a difference take in zero."""
    values = np.concatenate([*(data.values.ravel() for data in series), [0.0] * series[0].attrs.get("difference", 0)])
    low, high = np.nanmin(values), np.nanmax(values)
    return low - 0.05 * (high - low), high + 0.05 * (high - low)


def _points(axes: Any, pairs: list[Pair], fit: bool, **limits: Any) -> None:
    for number, (label, y, x) in enumerate(pairs):
        axes.plot(x.values, y.values, label=label, **drawing.symbol(number) | ({"markersize": 2} if y.dims else {}))
    axes.set(xlabel=drawing.axis_label(pairs[0][2]), ylabel=drawing.axis_label(pairs[0][1]), **limits)
    ys, xs = np.concatenate([[y.values.ravel(), x.values.ravel()] for _, y, x in pairs], axis=1)
    valid = np.isfinite(xs + ys)
    if fit and len(set(xs[valid])) > 1:
        ends = axes.get_xlim()
        axes.set_autoscale_on(False)
        line = np.polyval(np.polyfit(xs[valid], ys[valid], 1), ends)
        axes.plot(ends, line, color="0.15", linewidth=1, label="Least-squares fit")
    if pairs[0][1].attrs.get("difference") and axes.get_ylim()[0] < 0 < axes.get_ylim()[1]:
        axes.axhline(0, color="0.3", linewidth=0.5)
    axes.grid()


def _taylor_axes(axes: Any, pairs: list[Pair]) -> None:
    from matplotlib.ticker import MaxNLocator

    angles = np.arccos(np.clip([float(pair[1]) for pair in pairs], -1, 1))
    radii = np.array([float(pair[2]) for pair in pairs])
    widest, farthest = np.nanmax([*angles, 0]), np.nanmax([*np.abs(radii - 1), 0])
    if widest < 0.7 and farthest < 0.4:
        edge = max(1.15 * widest, farthest, 0.1)
        inner, outer = 1 - max(1.15 * farthest, edge / 2), 1 + max(1.15 * farthest, edge / 2)
        marks = np.array([1, 0.999, 0.998, 0.995, 0.99, 0.98, 0.97, 0.95, 0.93, 0.9, 0.85, 0.8, 0.7])
    else:
        edge, inner, outer = np.pi if widest > np.pi / 2 else np.pi / 2, 0, max(1.1 * np.nanmax([*radii, 0]), 1.4)
        marks = np.array([*CORRELATIONS, *(-r for r in CORRELATIONS[1:])])
    marks = marks[np.arccos(marks) <= edge + 1e-9]
    axes.set_xticks(np.arccos(marks), [f"{mark:g}" for mark in marks])
    axes.set(thetamin=0, thetamax=np.degrees(edge), rorigin=0, rlim=(inner, outer))
    axes.yaxis.grid(False)
    axes.yaxis.set_major_locator(MaxNLocator(5))
    theta, radius = np.meshgrid(np.linspace(0, edge, 120), np.linspace(inner, outer, 120))
    error = np.sqrt(np.maximum(1 + radius**2 - 2 * radius * np.cos(theta), 0))
    arcs = axes.contour(theta, radius, error, 5, colors="0.4", linewidths=0.6, linestyles=":")
    axes.clabel(arcs, fontsize=6, fmt="%g", inline=False)
    axes.plot(theta[0], np.ones(120), color="0.3", linewidth=0.6, linestyle="--")
    for number, (label, *_) in enumerate(pairs):
        axes.plot(angles[number], radii[number], label=label, clip_on=False, **drawing.symbol(number))
    axes.plot(0, 1, "k*", markersize=9, clip_on=False, label="Reference")
    axes.plot([], [], color="0.55", linewidth=0.8, linestyle=":", label="Centred RMSE")
    offset = {"textcoords": "offset points", "ha": "center", "va": "center", "annotation_clip": False}
    middle = edge / 2
    outward = (38 * np.cos(middle), 38 * np.sin(middle))
    axes.annotate("Correlation", (middle, outer), outward, rotation=np.degrees(middle) - 90, **offset)
    along = (inner + outer) / 2 if edge < np.pi else 0
    axes.annotate("Standard deviation over the reference's", (0, along), (0, -24), **offset)
