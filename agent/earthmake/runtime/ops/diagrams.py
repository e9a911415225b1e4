"""Figures that set one step against another: scatter and Taylor diagrams."""

from collections.abc import Sequence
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

Pair = tuple[str, xr.DataArray, xr.DataArray]  # a label, and the values on the vertical and the horizontal axis
CORRELATIONS = (1, 0.999, 0.998, 0.995, 0.99, 0.98, 0.97, 0.95, 0.9, 0.8, 0.7, 0.6, 0.4, 0.2, 0)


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
    """One step against another. Single numbers give a point for each item, and series a panel for each."""
    pairs, shown = _pairs(value, x, "x", ("time", "month"))
    chosen = [Choices(colours).of(item) for item, _ in shown]
    if not pairs[0][1].dims:
        draw = partial(_points, pairs=pairs, chosen=chosen, fit=fit, ylim=limits, xlim=x_limits)
        return Drawing(
            [Panel(draw, [item for both in shown for item in both], aspect=0.6, least_height=2.2)], title, width
        )
    ends = {
        "ylim": limits or _span([pair[1] for pair in pairs]),
        "xlim": x_limits or _span([pair[2] for pair in pairs], _crossings(pairs) if fit else []),
    }
    panels = [
        Panel(partial(_points, pairs=[("", y, along)], chosen=[pen], fit=fit, **ends), both, name, 0.6, 1.5)
        for (name, y, along), both, pen in zip(pairs, shown, chosen, strict=True)
    ]
    return Drawing(panels, title, width)


def _taylor(value: Value[Kind], spread: Value[Kind], colours: ColoursByKey, width: str) -> None:
    Choices(colours).check(value)
    drawing.inches(width)
    for item in value:
        if any(kind.dims or kind.units != "1" for kind in (item.data, drawing.partner(item, spread, "spread"))):
            raise Declined("It needs a correlation and a ratio of standard deviations for each item, from `compare`.")


@operation(gives=_taylor)
def taylor(
    value: Value,
    spread: Annotated[Value, "the step with each item's standard deviation over the reference's"],
    colours: ColoursByKey = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """A Taylor diagram of correlations, as the angle, and ratios of standard deviations, as the radius.

    The distance from the reference is the centred RMS difference (Taylor 2001, J. Geophys. Res. 106, 7183).
    Where all items lie close to the reference, only that part of the diagram is drawn.
    """
    pairs, shown = _pairs(value, spread, "spread", ())
    data = [item for both in shown for item in both]
    chosen = [Choices(colours).of(item) for item, _ in shown]
    return Drawing([Panel(partial(_taylor_axes, pairs=pairs, chosen=chosen), data, "", 0.6, 2.6)], title, width)


def _pairs(
    value: Value[xr.DataArray], other: Value[xr.DataArray], name: str, keep: tuple[str, ...]
) -> tuple[list[Pair], list[list[Item[xr.DataArray]]]]:
    items, others = drawing.unfolded(value, keep), drawing.unfolded(other, keep)
    keys = drawing.telling_keys(items)
    shown = [[item, Item(item.keys, drawing.partner(item, others, name))] for item in items]
    return [(drawing.name_of(one, keys), *aligned(one.data, two.data)) for one, two in shown], shown


def _crossings(pairs: list[Pair]) -> list[float]:
    """Where the lines fitted to differences cross zero, if that is near their data."""
    found = []
    for _, y, x in pairs:
        valid = np.isfinite(x.values + y.values)
        if y.attrs.get("difference") and len(set(x.values[valid])) > 1:
            roots = np.roots(np.polyfit(x.values[valid], y.values[valid], 1))
            found += [root for root in roots if abs(root) < 2 * np.abs(x.values[valid]).max()]
    return found


def _span(series: list[xr.DataArray], more: Sequence[float] = ()) -> tuple[float, float]:
    """Ends that all panels share. Those of a difference take in zero."""
    values = np.concatenate(
        [*(data.values.ravel() for data in series), more, [0.0] * series[0].attrs.get("difference", 0)]
    )
    low, high = np.nanmin(values), np.nanmax(values)
    return low - 0.05 * (high - low), high + 0.05 * (high - low)


def _points(axes: Any, pairs: list[Pair], chosen: list[dict[str, Any]], fit: bool, **limits: Any) -> None:
    for number, (label, y, x) in enumerate(pairs):
        size = style.marker(0.45 if y.dims else 1)
        axes.plot(x.values, y.values, label=label, markersize=size, **symbol(number) | chosen[number])
    _, every_y, every_x = zip(*pairs, strict=True)
    axes.set(xlabel=drawing.axis_label(*every_x), ylabel=drawing.axis_label(*every_y), **limits)
    ys, xs = np.concatenate([[y.values.ravel(), x.values.ravel()] for _, y, x in pairs], axis=1)
    valid = np.isfinite(xs + ys)
    if fit and len(set(xs[valid])) > 1:
        ends = axes.get_xlim()
        axes.set_autoscale_on(False)
        line = np.polyval(np.polyfit(xs[valid], ys[valid], 1), ends)
        axes.plot(ends, line, "-", color=style.ink(0.85), linewidth=style.line(0.8), label="Least-squares fit")
    if pairs[0][1].attrs.get("difference") and axes.get_ylim()[0] < 0 < axes.get_ylim()[1]:
        zero_line(axes.axhline)
    style.grid(axes)


def _taylor_axes(axes: Any, pairs: list[Pair], chosen: list[dict[str, Any]]) -> None:
    """Draw on plain axes, where a point is radius * exp(i angle), so that a part of the diagram can fill them."""
    from matplotlib.ticker import MaxNLocator

    angles = np.arccos(np.clip([float(pair[1]) for pair in pairs], -1, 1))
    radii = np.array([float(pair[2]) for pair in pairs])
    edge, inner, outer = _taylor_sector(angles, radii)
    arc = np.exp(1j * np.linspace(0, edge, 120))
    _correlation_rays(axes, edge, inner, outer)
    _line(axes, np.concatenate([outer * arc, inner * arc[::-1], [outer]]), color=style.ink(), linewidth=style.rule())
    _line(axes, arc, color=style.ink(0.7), linewidth=style.rule(0.75), linestyle="--")
    mesh = np.linspace(inner, outer, 120)[:, None] * arc
    dotted = {"colors": [style.ink(0.6)], "linewidths": style.rule(0.75), "linestyles": ":"}
    axes.clabel(axes.contour(mesh.real, mesh.imag, abs(mesh - 1), 5, **dotted), fontsize=0.9 * style.small(), fmt="%g")
    for number, (label, *_) in enumerate(pairs):
        _line(axes, radii[[number]] * np.exp(1j * angles[number]), label=label, **symbol(number) | chosen[number])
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
    return np.pi if widest > np.pi / 2 else np.pi / 2, 0, max(1.1 * np.nanmax([*radii, 0]), 1.4)


def _correlation_rays(axes: Any, edge: float, inner: float, outer: float) -> None:
    def beyond(angle: float, ems: float, text: str, **font: Any) -> None:
        place, outward = outer * np.exp(1j * angle), ems * style.small() * np.exp(1j * angle)
        anchor = {"textcoords": "offset points", "ha": "center", "va": "center", "annotation_clip": False}
        axes.annotate(text, (place.real, place.imag), (outward.real, outward.imag), **anchor, **font)

    last = -np.inf
    for correlation in (*CORRELATIONS, *(-r for r in CORRELATIONS[-2::-1])):
        angle = float(np.arccos(correlation))
        if last + edge / 14 < angle <= edge + 1e-9:
            ray = np.array([inner, outer]) * np.exp(1j * angle)
            _line(axes, ray, color=style.ink(0.12), linewidth=style.setting("grid.linewidth"))
            beyond(angle, 1.9, f"{correlation:g}", size=style.small())
            last = angle
    beyond(edge / 2, 5, "Correlation", rotation=np.degrees(edge / 2) - 90, size=style.points("axes.labelsize"))


def _line(axes: Any, points: np.ndarray, **pen: Any) -> None:
    axes.plot(points.real, points.imag, clip_on=False, **{"linestyle": "-"} | pen)
