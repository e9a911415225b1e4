"""What is drawn on top of a map: tracks, wind barbs, and marked extremes."""

from typing import Any

import numpy as np
import xarray as xr

from ..core.align import in_units
from ..core.wording import place_in_words, with_units
from ..geo import bearings
from ..geo.projection import projected
from ..geo.tracks import places
from . import basemap, style
from .overlays import SIGNS, WORDS, highlight, star, width_of


def track(axes: Any, data: xr.DataArray, dated: bool, **pen: Any) -> None:
    """Draw a track, with the day and hour beside some of its points if it is `dated`."""
    x, y = projected(axes.projection, *places(data))
    if not np.isfinite(x).any():
        return
    usual = {"marker": "o", "markersize": style.marker(0.55), "linewidth": style.line(0.9), "zorder": 5}
    axes.plot(x, y, **usual | pen)
    if dated and "time" in data.dims:
        _write_dates(axes, data["time"].values, x, y)


def _write_dates(axes: Any, times: np.ndarray, x: np.ndarray, y: np.ndarray) -> None:
    """Date each point that lies far enough from the last dated one for their texts not to touch."""
    from matplotlib.patheffects import withStroke

    halo = [withStroke(linewidth=style.rule(2), foreground=style.ink(0))]
    text = {"textcoords": "offset points", "ha": "center", "va": "top", "size": 0.9 * style.small(), "zorder": 6}
    least_distance = 0.09 * np.ptp(axes.get_xlim())
    last = (np.inf, np.inf)
    for time, point in zip(times, zip(x, y, strict=True), strict=True):
        if np.hypot(*np.subtract(point, last)) > least_distance:
            axes.annotate(time.strftime("%d %b\n%H:%M"), point, (0, -6), path_effects=halo, **text)
            last = point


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
    """Put a star on the extreme, or a box around the cells next to it that reach half of it."""
    if data.isnull().all():
        return
    heights = SIGNS[which] * data.values
    peak = np.unravel_index(np.nanargmax(heights), heights.shape)
    lat, lon = (data[name].broadcast_like(data).transpose(*data.dims).values for name in ("lat", "lon"))
    x, y = projected(axes.projection, lat, lon)

    amount = with_units(data.values[peak], data.attrs["units"])
    text = f"{WORDS[which]}: {amount} at {place_in_words(lat[peak], lon[peak])}"
    text = style.wrapped(text, 0.9 * width_of(axes), style.small())
    box = {"facecolor": style.ink(0), "edgecolor": "none", "alpha": 0.85, "pad": 1.5}
    axes.text(0.015, 0.025, text, transform=axes.transAxes, size=style.small(), bbox=box, zorder=8)
    if marker == "star":
        axes.plot(x[peak], y[peak], zorder=7, label=f"{WORDS[which]} value", **star())
    else:
        _frame_zone(axes, x, y, _zone_around(peak, heights), f"Zone that reaches half the {WORDS[which].lower()} value")


def _zone_around(peak: Any, heights: np.ndarray) -> np.ndarray:
    """Mark the cells that are connected to the peak and reach half its height."""
    from scipy.ndimage import label

    threshold = min(heights[peak] / 2, heights[peak])  # half of a negative peak would lie above it
    groups, _ = label(heights >= threshold)
    return np.asarray(groups == groups[peak])


def _frame_zone(axes: Any, x: np.ndarray, y: np.ndarray, zone: np.ndarray, label: str) -> None:
    margin = np.ptp(x) / zone.shape[-1]  # one cell
    left, right = x[zone].min() - margin, x[zone].max() + margin
    bottom, top = y[zone].min() - margin, y[zone].max() + margin
    pen = {"color": highlight(), "linewidth": style.line(1.2), "zorder": 7, "label": label}
    axes.plot([left, right, right, left, left], [bottom, bottom, top, top, bottom], **pen)
