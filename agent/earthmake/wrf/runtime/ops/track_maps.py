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
    from cartopy import crs

    keys = list(dict.fromkeys([*([colour] if colour else drawing.telling_keys(value)), "domain"]))
    there = [item for item in value if np.isfinite(tracks.places(item.data)[0]).any()]
    best = [item for item in observed or () if np.isfinite(tracks.places(item.data)[0]).any()][:1]
    shown = [*there, *best]
    if not shown:
        return Drawing([overlays.no_value(value.items[0])], title, width)
    lat, lon = np.concatenate([tracks.places(item.data) for item in shown], axis=1)
    east = lon[np.isfinite(lon)][0]
    projection = projection_of(shown[0].data) or crs.PlateCarree(float(east))
    x, y = projected(projection, lat[np.isfinite(lat)], lon[np.isfinite(lat)])
    degree = np.hypot(
        *np.ptp(projected(projection, np.nanmedian(lat) + np.array([-0.5, 0.5]), np.full(2, east)), axis=1)
    )
    half = 0.6 * max(np.ptp(x), np.ptp(y) / 0.55) + 3 * degree  # room for the coasts nearby
    middle_x, middle_y = (x.min() + x.max()) / 2, (y.min() + y.max()) / 2

    are_of_one_storm = len(value.labels("track")) < 2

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
            map_overlays.track(axes, item.data, item is there[0] and are_of_one_storm, label=group or "Track", **pen)
        for item in best:
            map_overlays.track(axes, item.data, not there, label="Best track", color=style.ink(1))

    return Drawing([Panel(draw, [*value, *best], "", 0.55, 1, projection)], title, width)
