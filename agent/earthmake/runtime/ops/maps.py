"""Maps, with coastlines and a projection that suits the region."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
import xarray as xr

from ..core.declare import operation
from ..core.errors import Declined
from ..core.grids import SPACE
from ..core.kinds import Kind
from ..core.value import Item, Value
from ..geo.projection import outline, projection_of
from ..geo.tracks import require_track
from ..plot import basemap, drawing, overlays
from ..plot.drawing import Colours, Limits, Title, Width
from ..plot.layout import Drawing, Panel
from ..plot.scales import CYCLES, Scale


def _map(
    value: Value[Kind],
    stipple: Value[Kind] | None,
    contours: Value[Kind] | None,
    track: Value[Kind] | None,
    limits: tuple[float, float] | None,
    width: str,
) -> None:
    drawing.check_drawable(value)
    drawing.check_limits(limits)
    drawing.inches(width)
    for item in (*value, *(stipple or ()), *(contours or ())):
        item.data.require("lon", "x", "cell")
        if "time" in item.data.dims:
            raise Declined("It draws fields with no time axis. Put `time_mean`, `trend` or `snapshot` before it.")
    for item in value:
        if stipple and drawing.partner(item, stipple, "stipple").units not in ("1", None):
            raise Declined("`stipple` takes a field of ones and zeros, as from `significant` or `agreement`.")
        if contours:
            _check_contours(drawing.partner(item, contours, "contours"))
        if track:
            require_track(drawing.partner(item, track, "track"), "track")
        if "model_level" in item.data.dims:
            raise Declined("It does not draw all of a model's levels. Give `getvar` a `level`.")
    panels = sum(len(item.data.levels or [0]) * (12 if "month" in item.data.dims else 1) for item in value)
    drawing.check_panels(panels)


def _check_contours(kind: Kind) -> None:
    kind.require("lon", "x")
    if kind.scale in CYCLES:
        raise Declined(f"Contours of a {kind.scale} would crowd where it wraps around. Draw it in colours.")


@operation(gives=_map, env="geo")
def map(  # plans call it this
    value: Value,
    stipple: Annotated[Value | None, "a step from `significant` or `agreement`, dotted where it holds"] = None,
    contours: Annotated[Value | None, "a step to draw on top as contour lines"] = None,
    track: Annotated[Value | None, "a step from `storm_centre`, to draw on top"] = None,
    mark: Annotated[Literal["min", "max"] | None, "mark this extreme, with its value"] = None,
    marker: Annotated[Literal["star", "box"], "a box holds the cells around it that reach half of it"] = "star",
    limits: Limits = None,
    colours: Colours = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """A map of each item, in panels with one colour scale. A difference has zero in the middle of its scale.

    Cells with no value are grey. A regional model's output is drawn in its run's projection.
    """
    fields = drawing.unfolded(value, SPACE)
    box = basemap.box_around([item.data for item in fields])
    projection, aspect = basemap.projection_for(box)
    layers = {name: drawing.unfolded(top, SPACE) for name, top in (("stipple", stipple), ("contours", contours)) if top}
    keys = drawing.telling_keys(fields)
    pixels = 1100 if len(fields) == 1 else 650 if len(fields) <= 6 else 360
    panels = []
    for item, scale in zip(fields, Scale.for_each(fields, limits, colours), strict=True):
        tops = {name: drawing.partner(item, layer, name) for name, layer in layers.items()}
        shown = [item, *(Item(item.keys, top) for top in tops.values())]
        frame, shape = partial(basemap.frame, box=box), aspect
        if own := projection_of(item.data):
            left, right, bottom, top = edges = outline(own, item.data)
            frame, shape = partial(basemap.frame_in_projection, outline=edges), (top - bottom) / (right - left)
        path = drawing.partner(item, track, "track") if track else None
        shown += [] if path is None else [Item(item.keys, path)]
        draw = partial(_draw, data=item.data, frame=frame, pixels=pixels, track=path, mark=(mark, marker), **tops)
        panels.append(Panel(draw, shown, drawing.title_of(item, keys), shape, 0.6, own or projection, scale))
    return Drawing(panels, title, width, 1 if aspect < 0.3 and len(panels) <= 6 else None)


def _draw(
    axes: Any,
    data: xr.DataArray,
    frame: Callable[[Any], None],
    pixels: int,
    track: xr.DataArray | None,
    mark: tuple[str | None, str],
    stipple: xr.DataArray | None = None,
    contours: xr.DataArray | None = None,
    **style: Any,
) -> None:
    frame(axes)
    basemap.shade(axes, data, pixels, **style)
    axes.set_autoscale_on(False)
    if stipple is not None:
        x, y, marked = basemap.sampled(axes, stipple, pixels // 10)
        label = f"Dots: {stipple.attrs.get('long_name', '')}"
        axes.plot(x[marked > 0.5], y[marked > 0.5], ".", color="black", markersize=1.6, markeredgewidth=0, label=label)
    if contours is not None:
        _contour(axes, contours)
    if track is not None:
        overlays.track(axes, track, dated=True, color="black", label="Track, with times in UTC")
        if track.isnull().all() and "reason" in track.attrs:
            overlays.remark(axes, track.attrs["reason"])
    if mark[0]:
        overlays.mark_on_map(axes, data, mark[0], mark[1])


def _contour(axes: Any, data: xr.DataArray) -> None:
    from cartopy import crs

    rectilinear = "lon" in data.dims
    data = data.transpose(*(("lat", "lon") if rectilinear else ("y", "x")))
    lon, lat, values = data["lon"].values, data["lat"].values, data.values
    if rectilinear and data["east"].values[-1] - data["west"].values[0] > 359:
        lon, values = np.append(lon, lon[0] + 360), np.concatenate([values, values[:, :1]], axis=1)
    where = {"transform": crs.PlateCarree(), "transform_first": not rectilinear}
    axes.clabel(axes.contour(lon, lat, values, 8, colors="0.1", linewidths=0.6, **where), fontsize=6, fmt="%g")
    axes.plot([], [], color="0.1", linewidth=0.6, label=drawing.axis_label(data))
