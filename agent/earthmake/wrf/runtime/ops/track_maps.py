"""Tracks on a map."""

from typing import Annotated, Any

import numpy as np
import xarray as xr

from ....runtime.core.declare import operation
from ....runtime.core.kinds import Kind
from ....runtime.core.value import Item, Value
from ....runtime.geo import tracks
from ....runtime.geo.projection import projected, projection_of
from ....runtime.plot import basemap, drawing, map_overlays, overlays, style
from ....runtime.plot.drawing import Title, Width
from ....runtime.plot.layout import Drawing, Panel
from ....runtime.plot.pens import Choices, ColoursByKey, LineStyles, pens_for

ASPECT = 0.55  # the map's height over its width


def _tracks(
    value: Value[Kind],
    observed: Value[Kind] | None,
    colour: str | None,
    colours: ColoursByKey,
    line_styles: LineStyles,
    width: str,
) -> None:
    Choices(colours, line_styles).check(value)
    drawing.check_drawable(value, colour)
    drawing.inches(width)
    for item in (*value, *(observed or ())):
        item.data.require("time")
        tracks.require_track(item.data, "from")


@operation(gives=_tracks, env="geo")
def track_map(
    value: Value,
    observed: Annotated[Value | None, "a step from `observed_track`, to draw in black"] = None,
    colour: Annotated[str | None, "the key that colours the tracks"] = None,
    colours: ColoursByKey = None,
    line_styles: LineStyles = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Draw the tracks from `storm_centre`, `line_length` or a best track on one map, timed in UTC."""
    keys = [colour] if colour else drawing.telling_keys(value)
    keys = list(dict.fromkeys([*keys, "domain"]))
    located = list(filter(_has_position, value))
    best = list(filter(_has_position, observed or ()))[:1]  # every run has the same
    if not (located or best):
        return Drawing([overlays.no_value(value.items[0])], title, width)
    projection, frame = _frame_around([*located, *best])
    are_of_one_storm = len(value.labels("track")) < 2

    def draw(axes: Any) -> None:
        basemap.frame_in_projection(axes, frame)
        basemap.borders(axes, None)
        axes.set_facecolor(style.ink(0))
        pens = pens_for([drawing.label_of(item, keys) for item in value])
        for item in located:
            group = drawing.label_of(item, keys)
            pen = pens[group] | Choices(colours, line_styles).of(item)
            map_overlays.track(axes, item.data, item is located[0] and are_of_one_storm, label=group or "Track", **pen)
        for item in best:
            map_overlays.track(axes, item.data, not located, label="Best track", color=style.ink(1))

    return Drawing([Panel(draw, [*value, *best], "", ASPECT, 1, projection)], title, width)


def _has_position(item: Item[xr.DataArray]) -> bool:
    lat, _ = tracks.places(item.data)
    return bool(np.isfinite(lat).any())


def _frame_around(items: list[Item[xr.DataArray]]) -> tuple[Any, tuple[float, float, float, float]]:
    """Choose the projection, and the left, right, bottom and top of a map that holds all the tracks."""
    from cartopy import crs

    lat, lon = np.concatenate([tracks.places(item.data) for item in items], axis=1)
    lat, lon = lat[np.isfinite(lat)], lon[np.isfinite(lat)]
    projection = projection_of(items[0].data) or crs.PlateCarree(float(lon[0]))
    x, y = projected(projection, lat, lon)
    one_degree = projected(projection, np.median(lat) + np.array([-0.5, 0.5]), np.full(2, lon[0]))
    margin = 3 * np.hypot(*np.ptp(one_degree, axis=1))  # room for the coasts nearby
    half = 0.6 * max(np.ptp(x), np.ptp(y) / ASPECT) + margin
    middle_x, middle_y = (x.min() + x.max()) / 2, (y.min() + y.max()) / 2
    return projection, (middle_x - half, middle_x + half, middle_y - ASPECT * half, middle_y + ASPECT * half)
