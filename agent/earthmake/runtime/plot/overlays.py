"""What is drawn on top of a map or a series: tracks, and marked extremes."""

from typing import Any

import numpy as np
import xarray as xr

from ..core.labels import dimension_labels, number, pretty_units
from ..core.periods import MONTH_NAMES
from ..core.value import Item
from ..geo import sphere
from ..geo.projection import projected
from ..geo.tracks import places
from ..io.rows import NO_VALUE
from . import style
from .panels import Panel

RED = "#E00000"
WORDS = {"min": "Lowest", "max": "Highest"}


def _highlight() -> Any:
    return style.colour(0) if style.has_own_cycle() else RED


def _star() -> dict[str, Any]:
    edge = {"markeredgecolor": style.ink(0), "markeredgewidth": style.rule(0.6)}
    return {"marker": "*", "markersize": style.marker(2.4), "color": _highlight(), "linestyle": "", **edge}


def amount(value: float, data: xr.DataArray) -> str:
    return f"{number(value)} {pretty_units(data.attrs['units'])}".strip()


def _width(axes: Any) -> float:
    """Give a panel's width in inches, before the page is laid out."""
    return float(axes.get_position().width * axes.figure.get_figwidth())


def remark(axes: Any, text: str) -> None:
    """Say in the panel why something is not there."""
    box = {"facecolor": style.ink(0), "edgecolor": style.ink(0.4), "linewidth": style.rule(0.6), "alpha": 0.9}
    where = {"transform": axes.transAxes, "ha": "center", "va": "center", "zorder": 9}
    axes.text(
        0.5,
        0.5,
        style.wrapped(text, 0.85 * _width(axes), style.small()),
        size=style.small(),
        bbox=box,
        in_layout=False,
        **where,
    )


def no_value(item: Item[xr.DataArray], title: str = "") -> Panel:
    """The panel of an item that has nothing to show."""

    def draw(axes: Any) -> None:
        axes.set_axis_off()
        remark(axes, item.data.attrs.get("reason", NO_VALUE))

    return Panel(draw, [item], title, 0, 1.2)


def track(axes: Any, data: xr.DataArray, dated: bool, **pen: Any) -> None:
    """A track, with the day and hour beside some of its points if it is `dated`."""
    x, y = projected(axes.projection, *places(data))
    if not np.isfinite(x).any():
        return
    axes.plot(
        x, y, **{"marker": "o", "markersize": style.marker(0.55), "linewidth": style.line(0.9), "zorder": 5} | pen
    )
    if dated and "time" in data.dims:
        from matplotlib.patheffects import withStroke

        room, last = 0.09 * np.ptp(axes.get_xlim()), (np.inf, np.inf)
        for time, point in zip(data["time"].values, zip(x, y, strict=True), strict=True):
            if np.hypot(*np.subtract(point, last)) > room:
                last, halo = point, [withStroke(linewidth=style.rule(2), foreground=style.ink(0))]
                text = {
                    "textcoords": "offset points",
                    "ha": "center",
                    "va": "top",
                    "size": 0.9 * style.small(),
                    "zorder": 6,
                }
                axes.annotate(time.strftime("%d %b\n%H:%M"), point, (0, -6), path_effects=halo, **text)


def mark_on_map(axes: Any, data: xr.DataArray, which: str, marker: str) -> None:
    """A star on the extreme, or a box around the cells next to it that reach half of it."""
    from scipy.ndimage import label

    if data.isnull().all():
        return
    values, sign = data.values, 1 if which == "max" else -1
    lat, lon = (data[name].broadcast_like(data).transpose(*data.dims).values for name in ("lat", "lon"))
    peak = np.unravel_index(np.nanargmax(sign * values), values.shape)
    x, y = projected(axes.projection, lat, lon)
    text = f"{WORDS[which]}: {amount(values[peak], data)} at {sphere.in_words(lat[peak], lon[peak])}"
    box = {"facecolor": style.ink(0), "edgecolor": "none", "alpha": 0.85, "pad": 1.5}
    text = style.wrapped(text, 0.9 * _width(axes), style.small())
    axes.text(0.015, 0.025, text, transform=axes.transAxes, size=style.small(), bbox=box, zorder=8)
    if marker == "star":
        axes.plot(x[peak], y[peak], zorder=7, label=f"{WORDS[which]} value", **_star())
        return
    groups = label(sign * values >= min(sign * values[peak] / 2, sign * values[peak]))[0]
    zone, margin = groups == groups[peak], np.ptp(x) / values.shape[-1]
    left, right, bottom, top = x[zone].min(), x[zone].max(), y[zone].min(), y[zone].max()
    xs, ys = np.array([left - margin, right + margin]), np.array([bottom - margin, top + margin])
    about = f"Zone that reaches half the {WORDS[which].lower()} value"
    axes.plot(
        xs[[0, 1, 1, 0, 0]], ys[[0, 0, 1, 1, 0]], color=_highlight(), linewidth=style.line(1.2), zorder=7, label=about
    )


def mark_on_line(axes: Any, x: np.ndarray, data: xr.DataArray, which: str, name: str) -> None:
    """A star on the extreme of a series, with its value and time in the legend."""
    if data.isnull().all():
        return
    step = int(np.nanargmax(data.values if which == "max" else -data.values))
    when = str(dimension_labels(data, str(data.dims[0]))[1][step]).replace("T", " ")
    when = MONTH_NAMES[int(when) - 1] if "month" in data.dims else when
    text = f"{WORDS[which]}{f' of {name}' if name else ''}: {amount(data.values[step], data)}, {when}"
    axes.plot(x[step], data.values[step], clip_on=False, zorder=5, label=text, **_star())


def label_hours(axis: Any, origin: Any) -> None:
    """An axis of hours since the origin, or since each run's own start if there is none."""
    axis.set_label_text(f"Hours since {origin.strftime('%Y-%m-%d %H:%M')} UTC" if origin else "Hours since the start")
    axis.get_major_locator().set_params(steps=[1, 1.2, 2, 2.4, 3, 6, 10], integer=True)
