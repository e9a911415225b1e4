"""Tracks on a map."""

from typing import Annotated, Any

import numpy as np

from ....runtime.core.declare import operation
from ....runtime.core.kinds import Kind
from ....runtime.core.value import Value
from ....runtime.geo import tracks
from ....runtime.geo.projection import projected, projection_of
from ....runtime.plot import basemap, drawing, map_overlays, overlays, style
from ....runtime.plot.drawing import Title, Width
from ....runtime.plot.layout import Drawing, Panel
from ....runtime.plot.pens import Choices, ColoursByKey, LineStyles, pens_for


def _tracks(value: Value[Kind], colour: str | None, colours: ColoursByKey, line_styles: LineStyles, width: str) -> None:
    Choices(colours, line_styles).check(value)
    drawing.check_drawable(value, colour)
    drawing.inches(width)
    for item in value:
        item.data.require("time")
        tracks.require_track(item.data, "from")


@operation(gives=_tracks, env="geo")
def track_map(
    value: Value,
    colour: Annotated[str | None, "the key that colours the tracks"] = None,
    colours: ColoursByKey = None,
    line_styles: LineStyles = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Draw the tracks from `storm_centre` or `line_length` on one map, in the first one's projection, timed in UTC."""
    from cartopy import crs

    keys = list(dict.fromkeys([*([colour] if colour else drawing.telling_keys(value)), "domain"]))
    there = [item for item in value if np.isfinite(tracks.places(item.data)[0]).any()]
    if not there:
        return Drawing([overlays.no_value(value.items[0])], title, width)
    projection = projection_of(there[0].data) or crs.PlateCarree(float(np.nanmedian(there[0].data["at_lon"])))
    lat, lon = np.concatenate([tracks.places(item.data) for item in there], axis=1)
    x, y = projected(projection, lat[np.isfinite(lat)], lon[np.isfinite(lat)])
    east = lon[np.isfinite(lon)][0]
    degree = np.hypot(
        *np.ptp(projected(projection, np.nanmedian(lat) + np.array([-0.5, 0.5]), np.full(2, east)), axis=1)
    )
    half = 0.6 * max(np.ptp(x), np.ptp(y) / 0.55) + 3 * degree  # room for the coasts nearby
    middle_x, middle_y = (x.min() + x.max()) / 2, (y.min() + y.max()) / 2

    def draw(axes: Any) -> None:
        basemap.frame_in_projection(
            axes, (middle_x - half, middle_x + half, middle_y - 0.55 * half, middle_y + 0.55 * half)
        )
        basemap.borders(axes, None)
        axes.set_facecolor(style.ink(0))
        pens = pens_for([drawing.label_of(item, keys) for item in value])
        for item in there:
            group = drawing.label_of(item, keys)
            pen = pens[group] | Choices(colours, line_styles).of(item)
            map_overlays.track(axes, item.data, item is there[0], label=group or "Track", **pen)

    return Drawing([Panel(draw, list(value), "", 0.55, 1, projection)], title, width)
