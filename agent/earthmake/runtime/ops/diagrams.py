"""Figures that set one step against another: scatter and Taylor diagrams."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any

import numpy as np
import xarray as xr

from ..core.align import aligned, joint_kind
from ..core.declare import operation
from ..core.errors import Declined
from ..core.grids import SPACE
from ..core.kinds import Kind
from ..core.value import Item, Value
from ..plot import drawing, style
from ..plot.drawing import Limits, Title, Width
from ..plot.layout import Drawing, Panel
from ..plot.lines import zero_line
from ..plot.pens import Choices, ColoursByKey, symbol

CORRELATIONS = (1, 0.999, 0.998, 0.995, 0.99, 0.98, 0.97, 0.95, 0.9, 0.8, 0.7, 0.6, 0.4, 0.2, 0)


@dataclass(frozen=True)
class Pair:
    """An item, and its partner from the second step on the same coordinates."""

    label: str
    y: xr.DataArray
    x: xr.DataArray
    pen: dict[str, Any]  # what the plan chose for it
    items: list[Item[xr.DataArray]]  # to be saved with the figure


def _scatter(value: Value[Kind], x: Value[Kind], colours: ColoursByKey, limits: Any, x_limits: Any, width: str) -> None:
    Choices(colours).check(value)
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
    colours: ColoursByKey = None,
    limits: Limits = None,
    x_limits: Annotated[tuple[float, float] | None, "the ends of the horizontal axis"] = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Draw one step against another. Single numbers give a point for each item, and series a panel for each."""
    pairs = _pairs(value, x, "x", ("time", "month"), Choices(colours))
    if not pairs[0].y.dims:
        draw = partial(_points, pairs=pairs, fit=fit, ylim=limits, xlim=x_limits)
        return Drawing([Panel(draw, _items_of(pairs), aspect=0.6, least_height=2.2)], title, width)

    crossings = _crossings(pairs) if fit else []  # a Gregory plot must show where its line meets the axis
    limits = limits or _span([pair.y for pair in pairs])
    x_limits = x_limits or _span([pair.x for pair in pairs], crossings)
    panels = []
    for pair in pairs:
        draw = partial(_points, pairs=[replace(pair, label="")], fit=fit, ylim=limits, xlim=x_limits)
        panels.append(Panel(draw, pair.items, pair.label, aspect=0.6, least_height=1.5))
    return Drawing(panels, title, width)


def _taylor(value: Value[Kind], spread: Value[Kind], colours: ColoursByKey, width: str) -> None:
    Choices(colours).check(value)
    drawing.inches(width)
    for item in value:
        ratio = drawing.partner(item, spread, "spread")
        if item.data.dims or ratio.dims or {item.data.units, ratio.units} != {"1"}:
            raise Declined("It needs a correlation and a ratio of standard deviations for each item, from `compare`.")


@operation(gives=_taylor)
def taylor(
    value: Value,
    spread: Annotated[Value, "the step with each item's standard deviation over the reference's"],
    colours: ColoursByKey = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Draw a Taylor diagram of correlations, as the angle, and ratios of standard deviations, as the radius.

    The distance from the reference is the centred RMS difference (Taylor 2001, J. Geophys. Res. 106, 7183).
    Where all items lie close to the reference, only that part of the diagram is drawn.
    """
    pairs = _pairs(value, spread, "spread", (), Choices(colours))
    panel = Panel(partial(_taylor_axes, pairs=pairs), _items_of(pairs), aspect=0.6, least_height=2.6)
    return Drawing([panel], title, width)


def _pairs(
    value: Value[xr.DataArray], other: Value[xr.DataArray], name: str, keep: tuple[str, ...], choices: Choices
) -> list[Pair]:
    items, others = drawing.unfolded(value, keep), drawing.unfolded(other, keep)
    keys = drawing.telling_keys(items)
    pairs = []
    for item in items:
        partner = Item(item.keys, drawing.partner(item, others, name))
        y, x = aligned(item.data, partner.data)
        pairs.append(Pair(drawing.name_of(item, keys), y, x, choices.of(item), [item, partner]))
    return pairs


def _items_of(pairs: list[Pair]) -> list[Item[xr.DataArray]]:
    items = []
    for pair in pairs:
        items += pair.items
    return items


def _crossings(pairs: list[Pair]) -> list[float]:
    """Find where the lines fitted to differences cross zero, if that is near their data."""
    found = []
    for pair in pairs:
        valid = np.isfinite(pair.x.values + pair.y.values)
        x, y = pair.x.values[valid], pair.y.values[valid]
        if pair.y.attrs.get("difference") and len(set(x)) > 1:
            roots = np.roots(np.polyfit(x, y, 1))
            found += [root for root in roots if abs(root) < 2 * np.abs(x).max()]
    return found


def _span(series: list[xr.DataArray], more: Sequence[float] = ()) -> tuple[float, float]:
    """Choose ends that all panels share. Those of a difference take in zero."""
    values = np.concatenate([*(data.values.ravel() for data in series), more])
    if series[0].attrs.get("difference"):
        values = np.append(values, 0.0)
    low, high = np.nanmin(values), np.nanmax(values)
    return low - 0.05 * (high - low), high + 0.05 * (high - low)


def _points(axes: Any, pairs: list[Pair], fit: bool, **limits: Any) -> None:
    every_x, every_y = [], []
    for number, pair in enumerate(pairs):
        size = style.marker(0.45 if pair.y.dims else 1)
        axes.plot(pair.x.values, pair.y.values, label=pair.label, markersize=size, **symbol(number) | pair.pen)
        every_x.append(pair.x)
        every_y.append(pair.y)
    axes.set(xlabel=drawing.axis_label(*every_x), ylabel=drawing.axis_label(*every_y), **limits)
    xs = np.concatenate(every_x, axis=None)
    ys = np.concatenate(every_y, axis=None)
    valid = np.isfinite(xs + ys)
    if fit and len(set(xs[valid])) > 1:
        ends = axes.get_xlim()
        axes.set_autoscale_on(False)
        line = np.polyval(np.polyfit(xs[valid], ys[valid], 1), ends)
        axes.plot(ends, line, "-", color=style.ink(0.85), linewidth=style.line(0.8), label="Least-squares fit")
    if pairs[0].y.attrs.get("difference") and axes.get_ylim()[0] < 0 < axes.get_ylim()[1]:
        zero_line(axes.axhline)
    style.grid(axes)


def _taylor_axes(axes: Any, pairs: list[Pair]) -> None:
    """Draw on plain axes, where a point is radius * exp(i angle), so that a part of the diagram can fill them."""
    from matplotlib.ticker import MaxNLocator

    angles = np.arccos(np.clip([float(pair.y) for pair in pairs], -1, 1))
    radii = np.array([float(pair.x) for pair in pairs])
    edge, inner, outer = _taylor_sector(angles, radii)
    arc = np.exp(1j * np.linspace(0, edge, 120))
    _correlation_rays(axes, edge, inner, outer)
    _line(axes, np.concatenate([outer * arc, inner * arc[::-1], [outer]]), color=style.ink(), linewidth=style.rule())
    _line(axes, arc, color=style.ink(0.7), linewidth=style.rule(0.75), linestyle="--")
    # The centred RMS difference is the distance from the reference, which lies at 1.
    mesh = np.linspace(inner, outer, 120)[:, None] * arc
    dotted = {"colors": [style.ink(0.6)], "linewidths": style.rule(0.75), "linestyles": ":"}
    axes.clabel(axes.contour(mesh.real, mesh.imag, abs(mesh - 1), 5, **dotted), fontsize=0.9 * style.small(), fmt="%g")
    for number, pair in enumerate(pairs):
        _line(axes, radii[[number]] * np.exp(1j * angles[number]), label=pair.label, **symbol(number) | pair.pen)
    axes.plot(1, 0, "*", color=style.ink(), markersize=style.marker(2), clip_on=False, label="Reference")
    axes.plot([], [], color=style.ink(0.6), linewidth=style.rule(), linestyle=":", label="Centred RMSE")
    ticks = [tick for tick in MaxNLocator(5).tick_values(inner, outer) if inner <= tick <= outer]
    axes.set(xticks=ticks, yticks=[], xlim=(mesh.real.min(), outer), ylim=(0, mesh.imag.max()), aspect="equal")
    axes.set(xlabel="Standard deviation over the reference's", facecolor="none")
    axes.spines[:].set_visible(False)
    axes.tick_params(which="both", top=False)
    axes.grid(False)


def _taylor_sector(angles: np.ndarray, radii: np.ndarray) -> tuple[float, float, float]:
    """Choose the widest angle, and the inner and outer radius."""
    widest, farthest = np.nanmax([*angles, 0]), np.nanmax([*np.abs(radii - 1), 0])
    if widest < 0.7 and farthest < 0.4:
        edge = max(1.15 * widest, farthest, 0.1)
        reach = max(1.15 * farthest, edge / 2)
        return edge, 1 - reach, 1 + reach
    edge = np.pi if widest > np.pi / 2 else np.pi / 2  # negative correlations need the second quadrant
    return edge, 0, max(1.1 * np.nanmax([*radii, 0]), 1.4)


def _correlation_rays(axes: Any, edge: float, inner: float, outer: float) -> None:
    def beyond(angle: float, ems: float, text: str, **font: Any) -> None:
        place, outward = outer * np.exp(1j * angle), ems * style.small() * np.exp(1j * angle)
        anchor = {"textcoords": "offset points", "ha": "center", "va": "center", "annotation_clip": False}
        axes.annotate(text, (place.real, place.imag), (outward.real, outward.imag), **anchor, **font)

    last = -np.inf
    for correlation in (*CORRELATIONS, *(-r for r in CORRELATIONS[-2::-1])):
        angle = float(np.arccos(correlation))
        if last + edge / 14 < angle <= edge + 1e-9:  # a ray too near the last one would crowd its label
            ray = np.array([inner, outer]) * np.exp(1j * angle)
            _line(axes, ray, color=style.ink(0.12), linewidth=style.setting("grid.linewidth"))
            beyond(angle, 1.9, f"{correlation:g}", size=style.small())
            last = angle
    beyond(edge / 2, 5, "Correlation", rotation=np.degrees(edge / 2) - 90, size=style.points("axes.labelsize"))


def _line(axes: Any, points: np.ndarray, **pen: Any) -> None:
    axes.plot(points.real, points.imag, clip_on=False, **{"linestyle": "-"} | pen)
