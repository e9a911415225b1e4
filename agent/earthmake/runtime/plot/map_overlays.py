"""What is drawn on top of a map: tracks, wind barbs, and marked extremes."""

from typing import Any

import numpy as np
import xarray as xr

from ..core.align import in_units
from ..geo import bearings, sphere
from ..geo.projection import projected
from ..geo.tracks import places
from . import basemap, style
from .overlays import WORDS, amount, highlight, star, width_of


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


def barbs(axes: Any, eastward: xr.DataArray, northward: xr.DataArray, across: int) -> None:
    """Draw the wind in knots at an even lattice of points. South of the equator the feathers change sides."""
    x, y, east = basemap.sampled(axes, in_units(eastward, "knot"), across)
    north = basemap.sampled(axes, in_units(northward, "knot"), across)[2]
    lat = basemap.at_lattice(axes, lambda lat, lon: lat, across)[2]
    lon = basemap.at_lattice(axes, lambda lat, lon: lon, across)[2]
    known = np.isfinite(east) & np.isfinite(north)
    x, y, east, north, lat, lon = (values[known] for values in (x, y, east, north, lat, lon))

    # Its direction on the page is that of a short step downwind. Cartopy would take the wind to be in degrees.
    bearing = np.arctan2(east, north)
    ahead_x, ahead_y = projected(
        axes.projection, *bearings.moved(lat, lon, 100 * np.sin(bearing), 100 * np.cos(bearing))
    )
    angle = np.arctan2((ahead_y - y) * axes.get_aspect(), ahead_x - x)
    speed = np.hypot(east, north)
    pen = {"length": 4.6, "linewidth": style.rule(0.7), "color": style.ink(), "sizes": {"emptybarb": 0.1}, "zorder": 4}
    axes.barbs(x, y, speed * np.cos(angle), speed * np.sin(angle), flip_barb=lat < 0, **pen)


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
    text = style.wrapped(text, 0.9 * width_of(axes), style.small())
    axes.text(0.015, 0.025, text, transform=axes.transAxes, size=style.small(), bbox=box, zorder=8)
    if marker == "star":
        axes.plot(x[peak], y[peak], zorder=7, label=f"{WORDS[which]} value", **star())
        return
    groups = label(sign * values >= min(sign * values[peak] / 2, sign * values[peak]))[0]
    zone, margin = groups == groups[peak], np.ptp(x) / values.shape[-1]
    left, right, bottom, top = x[zone].min(), x[zone].max(), y[zone].min(), y[zone].max()
    xs, ys = np.array([left - margin, right + margin]), np.array([bottom - margin, top + margin])
    about = f"Zone that reaches half the {WORDS[which].lower()} value"
    axes.plot(
        xs[[0, 1, 1, 0, 0]], ys[[0, 0, 1, 1, 0]], color=highlight(), linewidth=style.line(1.2), zorder=7, label=about
    )
