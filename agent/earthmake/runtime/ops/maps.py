"""Maps, with coastlines and a projection that suits the region."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
import xarray as xr

from ..core import units
from ..core.declare import operation
from ..core.errors import Declined
from ..core.grids import SPACE
from ..core.kinds import Kind
from ..core.value import Item, Value
from ..core.wording import capitalised
from ..geo import regions
from ..geo.projection import outline as outline_of
from ..geo.projection import projected, projection_of
from ..geo.tracks import require_track
from ..plot import basemap, drawing, map_overlays, overlays, style
from ..plot.drawing import Colours, Levels, Limits, Title, Width
from ..plot.layout import Drawing, Panel
from ..plot.scales import CYCLES, Scale, check_scale

Kinds = Value[Kind] | None
Place = str | dict[str, Any] | None
Eastward = Annotated[Value | None, "a step with the eastward wind, to draw on top as barbs"]
Northward = Annotated[Value | None, "and one with the northward wind"]
HATCH = "/////"


def _map(
    value: Value[Kind],
    stipple: Kinds,
    hatch: Kinds,
    contours: Kinds,
    track: Kinds,
    eastward: Kinds,
    northward: Kinds,
    outline: Place,
    projection: str | None,
    limits: Limits,
    levels: Levels,
    colours: Colours,
    width: str,
    x_limits: Any = None,
    y_limits: Any = None,
    x_lines: Any = None,
    y_lines: Any = None,
) -> None:
    if any((x_limits, y_limits, x_lines, y_lines)):
        raise Declined("A map has no x and y. Put `select: {region: ...}` before it, or give it an `outline`.")
    drawing.check_drawable(value)
    check_scale(limits, levels, colours)
    drawing.inches(width)
    if outline is not None:
        regions.resolve(outline)
    if (eastward is None) != (northward is None):
        raise Declined("Wind barbs need both `eastward` and `northward`.")
    for layer in (value, stipple, hatch, contours, eastward, northward):
        for item in layer or ():
            _check_field(item.data)
    for item in value:
        _check_layers(item, {"stipple": stipple, "hatch": hatch}, contours, track)
        if eastward and northward:
            _check_wind(drawing.partner(item, eastward, "eastward"))
            _check_wind(drawing.partner(item, northward, "northward"))
        if item.data.grid and not item.data.grid.region:  # a selection's own box is known only to the job
            basemap.check_projection(projection, item.data.grid.box)
    drawing.check_panels(sum(_panel_count(item.data) for item in value))


def _panel_count(kind: Kind) -> int:
    """Count the maps of an item: one for each level and each month."""
    months = 12 if "month" in kind.dims else 1
    return max(len(kind.levels), 1) * months


def _check_field(kind: Kind) -> None:
    kind.require("lon", "x", "cell")
    if "time" in kind.dims:
        raise Declined("It draws fields with no time axis. Put `time_mean`, `trend` or `snapshot` before it.")
    if "model_level" in kind.dims:
        raise Declined("It does not draw all of a model's levels. Give `getvar` a `level`.")


def _check_layers(item: Item[Kind], masks: dict[str, Kinds], contours: Kinds, track: Kinds) -> None:
    for name, mask in masks.items():
        if mask and drawing.partner(item, mask, name).units not in ("1", None):
            raise Declined(f"`{name}` takes a field of ones and zeros, as from `significant` or `agreement`.")
    if contours:
        _check_contours(drawing.partner(item, contours, "contours"))
    if track:
        require_track(drawing.partner(item, track, "track"), "track")


def _check_contours(kind: Kind) -> None:
    kind.require("lon", "x")
    if kind.scale in CYCLES:
        raise Declined(f"Contours of a {kind.scale} would crowd where it wraps around. Draw it in colours.")


def _check_wind(kind: Kind) -> None:
    if kind.units:
        units.conversion(kind.units, "knot")


@operation(gives=_map, env="geo")
def map(  # plans call it this
    value: Value,
    stipple: Annotated[Value | None, "a step from `significant` or `agreement`, dotted where it holds"] = None,
    hatch: Annotated[Value | None, "such a step, to hatch"] = None,
    hatch_where: Annotated[Literal["holds", "fails"], "the IPCC hatches where agreement fails"] = "holds",
    contours: Annotated[Value | None, "a step to draw on top as contour lines"] = None,
    track: Annotated[Value | None, "a step from `storm_centre`, to draw on top"] = None,
    eastward: Eastward = None,
    northward: Northward = None,
    mark: Annotated[Literal["min", "max"] | None, "mark this extreme, with its value"] = None,
    marker: Annotated[Literal["star", "box"], "a box holds the cells around it that reach half of it"] = "star",
    outline: Annotated[Place, "a region to outline, written as for `select`"] = None,
    borders: Annotated[bool | None, "draw borders; by default only on a small domain of a regional model"] = None,
    projection: Annotated[basemap.Projection | None, "by default it suits the region"] = None,
    centre: Annotated[float | None, "the longitude in the middle of a map that goes round the globe"] = None,
    limits: Limits = None,
    levels: Levels = None,
    colours: Colours = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Map each item, in panels with one colour scale. A difference has the neutral colour at zero.

    Cells with no value are grey. A regional model's output is drawn in its run's projection.
    """
    fields = drawing.unfolded(value, SPACE)
    box = basemap.box_around([item.data for item in fields])
    view = basemap.view_of(box, projection, centre)
    given = {"stipple": stipple, "hatch": hatch, "contours": contours, "eastward": eastward, "northward": northward}
    layers = {name: drawing.unfolded(layer, SPACE) for name, layer in given.items() if layer}
    if track:
        layers["track"] = track
    keys = drawing.telling_keys(fields)
    panels = []
    for item, scale in zip(fields, Scale.for_each(fields, limits, colours, levels), strict=True):
        tops = {name: drawing.partner(item, layer, name) for name, layer in layers.items()}
        own_view = None if projection else _view_of_run(item.data)
        system, frame, aspect = own_view or view
        on_top = _OnTop(tops, hatch_where, mark, marker, outline, borders if own_view else bool(borders))
        draw = partial(_draw, data=item.data, frame=frame, on_top=on_top)
        shown = [item, *(Item(item.keys, top) for top in tops.values())]
        title_of_panel = drawing.title_of(item, keys)
        panels.append(Panel(draw, shown, title_of_panel, aspect, 0.45, system, scale, on_top.explanation))
    _, _, aspect = view
    columns = 1 if aspect < 0.3 and len(panels) <= 6 else None  # narrow bands, such as the tropics, are stacked
    return Drawing(panels, title, width, columns)


@dataclass(frozen=True)
class _OnTop:
    """What a map shows besides its field."""

    layers: dict[str, xr.DataArray]
    hatch_where: str
    mark: str | None
    marker: str
    outline: Place
    borders: bool | None

    def meaning(self, layer: str) -> str:
        name = self.layers[layer].attrs.get("long_name", "")
        if layer == "stipple":
            return f"Dots: {name}"
        if self.hatch_where == "holds":
            return f"Hatching: {name}"
        return f"No hatching: {name}"

    @property
    def explanation(self) -> str:
        sentences = [self.meaning(layer) for layer in ("stipple", "hatch") if layer in self.layers]
        if "eastward" in self.layers:
            sentences.append("A full barb is 10 knots, and a pennant 50")
        return ". ".join(sentences)


def _view_of_run(data: xr.DataArray) -> tuple[Any, Callable[[Any], None], float] | None:
    """Give the view of a regional model's output in its own projection."""
    projection = projection_of(data)
    if not projection:
        return None
    left, right, bottom, top = edges = outline_of(projection, data)
    return projection, partial(basemap.frame_in_projection, outline=edges), (top - bottom) / (right - left)


def _draw(axes: Any, data: xr.DataArray, frame: Callable[[Any], None], on_top: _OnTop, **colouring: Any) -> None:
    frame(axes)
    inches = axes.get_position(original=True).width * axes.figure.get_figwidth()
    dpi = style.setting("savefig.dpi")
    pixels = int(min(inches * 0.65 * (axes.figure.dpi if dpi == "figure" else dpi), 2000))
    basemap.shade(axes, data, pixels, **colouring)
    axes.set_autoscale_on(False)
    basemap.borders(axes, on_top.borders)
    if "stipple" in on_top.layers:
        x, y, marked = basemap.sampled(axes, on_top.layers["stipple"], int(inches * 19))
        dots = {"color": style.ink(), "markersize": style.marker(0.35), "markeredgewidth": 0}
        axes.plot(x[marked > 0.5], y[marked > 0.5], marker=".", ls="", label=on_top.meaning("stipple"), **dots)
    if "hatch" in on_top.layers:
        _hatch(axes, on_top, pixels)
    if "contours" in on_top.layers:
        _contour(axes, on_top.layers["contours"])
    if "eastward" in on_top.layers:
        _barbs(axes, on_top.layers["eastward"], on_top.layers["northward"], int(inches * 4))
    if "track" in on_top.layers:
        _track(axes, on_top.layers["track"])
    if on_top.outline is not None:
        _outline(axes, regions.resolve(on_top.outline), pixels)
    if on_top.mark:
        map_overlays.mark_on_map(axes, data, on_top.mark, on_top.marker)


def _hatch(axes: Any, on_top: _OnTop, pixels: int) -> None:
    x, y, marked = basemap.sampled(axes, on_top.layers["hatch"], pixels)
    hatched = marked > 0.5 if on_top.hatch_where == "holds" else marked <= 0.5  # a missing value is neither
    if hatched.any():
        zones = axes.contourf(x, y, hatched * 1.0, [0.5, 2], colors="none", hatches=[HATCH], transform=axes.transData)
        zones.set(edgecolor=style.ink(0.85), linewidth=0)
    key = {"facecolor": "none", "edgecolor": style.ink(0.85), "linewidth": style.rule(0.5)}
    axes.fill([], [], hatch=HATCH if on_top.hatch_where == "holds" else None, label=on_top.meaning("hatch"), **key)


def _barbs(axes: Any, eastward: xr.DataArray, northward: xr.DataArray, across: int) -> None:
    if "projection" in eastward.attrs and eastward.attrs.get("variable") in ("ua", "va", "U", "V", "U10", "V10"):
        raise Declined("Wind barbs need the eastward and northward wind, and this one follows the model's grid.")
    map_overlays.barbs(axes, eastward, northward, across)


def _track(axes: Any, track: xr.DataArray) -> None:
    map_overlays.track(axes, track, dated=True, color=style.ink(), label="Track, with times in UTC")
    if track.isnull().all() and "reason" in track.attrs:
        overlays.remark(axes, track.attrs["reason"])


def _outline(axes: Any, region: regions.Region, pixels: int) -> None:
    """Trace the edge of what `select` would count as the region."""
    pen = {"color": style.ink(), "label": capitalised(region.words or region.name)}
    if region.point:
        axes.plot(*projected(axes.projection, *np.array(region.point)[:, None]), marker="o", linestyle="", **pen)
        return
    x, y, inside = basemap.at_lattice(axes, partial(regions.holds, region), pixels)
    if not (inside > 0.5).any():
        raise Declined(f"The region {region.name} lies outside the map, or is too small to show on it.")
    axes.contour(x, y, inside, [0.5], colors=[style.ink()], linewidths=style.line(), transform=axes.transData, zorder=4)
    axes.plot([], [], linestyle="-", **pen)


def _contour(axes: Any, data: xr.DataArray) -> None:
    from cartopy import crs

    rectilinear = "lon" in data.dims
    data = data.transpose(*(("lat", "lon") if rectilinear else ("y", "x")))
    lon, lat, values = data["lon"].values, data["lat"].values, data.values
    if rectilinear and data["east"].values[-1] - data["west"].values[0] > 359:
        # The first column is repeated, so that the lines close across the grid's cut.
        lon, values = np.append(lon, lon[0] + 360), np.concatenate([values, values[:, :1]], axis=1)
    where = {"transform": crs.PlateCarree(), "transform_first": not rectilinear}
    lines = axes.contour(lon, lat, values, 8, colors=[style.ink(0.9)], linewidths=style.rule(0.75), **where)
    axes.clabel(lines, fontsize=0.9 * style.small(), fmt="%g")
    axes.plot([], [], color=style.ink(0.9), linewidth=style.rule(0.75), linestyle="-", label=drawing.axis_label(data))
