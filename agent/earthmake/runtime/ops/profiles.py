"""Figures along latitude, longitude, distance, height, depth or lag: profiles, sections and Hovmöller diagrams."""

from functools import partial
from typing import Annotated, Any

import numpy as np
import xarray as xr

from ..core.declare import operation
from ..core.errors import Declined, listing
from ..core.kinds import Kind
from ..core.value import Item, Value
from ..plot import drawing, overlays, style
from ..plot.drawing import Colours, Levels, Limits, Title, Width
from ..plot.layout import Drawing, Panel
from ..plot.lines import Layers, Overlay, Reference, shade_interval, zero_line
from ..plot.pens import Choices, ColoursByKey, LineStyles
from ..plot.scales import Scale, check_scale
from ..plot.time_ticks import TimeAxis

# A section's vertical axis is the earlier of its two.
AXES = ("level", "time", "month", "lag", "lat", "lon", "radius", "distance")


def _check(count: int, allowed: tuple[str, ...], *values: Value[Kind] | None, limits: Any, width: str) -> None:
    """Decline items that do not all lie along the same `count` of the allowed axes."""
    items: list[Item[Kind]] = []
    for value in values:
        items += value or ()
    every = Value(items)
    drawing.check_drawable(every)
    drawing.check_limits(limits)
    drawing.inches(width)
    found = {item.data.dims & {*AXES, "y", "x", "cell"} for item in every}
    axes = found.pop()
    if found or len(axes) != count or not axes <= set(allowed) or {"lat", "lon"} <= axes:
        raise Declined(
            f"Each item needs the same {count} of the axes {listing(allowed)}, and one has "
            f"{listing(sorted(axes)) or 'none'}. Use `zonal_mean`, `meridional_mean`, `area_mean` or `time_mean`."
        )


def _positions(data: xr.DataArray, dim: str) -> np.ndarray:
    return TimeAxis([data]).positions(data) if dim == "time" else data[dim].values


def _label(axis: Any, data: xr.DataArray, dim: str) -> None:
    unit = data[dim].attrs.get("units", "")
    if dim in ("radius", "distance"):
        axis.set_label_text(f"{data[dim].attrs.get('long_name', dim)} ({unit})")
        return
    if dim == "level" and unit == "m" and data[dim].attrs.get("positive") == "up":
        axis.set_label_text(f"{data[dim].attrs.get('long_name', 'Height')} (km)")
        axis.set_major_formatter(lambda metres, _: f"{metres / 1000:g}")
        return
    if dim in ("time", "month"):
        TimeAxis([data]).label(axis)
        return
    level = {"m": "Depth (m)", "hPa": "Pressure (hPa)"}.get(unit, "Level")
    names = {"level": level, "lag": f"Lead of the index ({unit}s)", "lat": "Latitude", "lon": "Longitude"}
    axis.set_label_text(names[dim])
    if dim == "level":
        axis.set_inverted(True)
    elif dim in ("lat", "lon"):
        axis.set_major_formatter(_latitude if dim == "lat" else _longitude)
        axis.get_major_locator().set_params(steps=[1, 1.5, 2, 3, 6, 10])
    else:
        axis.get_major_locator().set_params(integer=True)


def _latitude(lat: float, _: int) -> str:
    if lat == 0:
        return "0°"
    hemisphere = "S" if lat < 0 else "N"
    return f"{abs(lat):g}°{hemisphere}"


def _longitude(lon: float, _: int) -> str:
    east, west = lon % 360, -lon % 360
    if lon % 180 == 0:
        return f"{east:g}°"
    if east > 180:
        return f"{west:g}°W"
    return f"{east:g}°E"


def _profile(
    value: Any,
    overlay: Any,
    reference: Any,
    colour: str | None,
    colours: Any,
    line_styles: Any,
    limits: Any,
    width: str,
) -> None:
    allowed = ("level", "lag", "lat", "lon", "radius", "distance")
    _check(1, allowed, value, overlay, reference, limits=limits, width=width)
    drawing.check_drawable(value, colour)
    Choices(colours, line_styles).check(Value([*value, *(overlay or ()), *(reference or ())]))


@operation(gives=_profile)
def profile(
    value: Value,
    overlay: Overlay = None,
    reference: Reference = None,
    colour: Annotated[str | None, "the key that colours the lines"] = None,
    colours: ColoursByKey = None,
    line_styles: LineStyles = None,
    limits: Limits = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Draw each item as a line against latitude, longitude, distance, lag or level. Intervals are shaded."""
    layers = Layers.of(value, overlay, reference, AXES, Choices(colours, line_styles))
    aspect = 0.6 if "level" in layers.first.dims else 0.45
    draw = partial(_draw, layers=layers, colour=colour, limits=limits)
    return Drawing([Panel(draw, layers.items, "", aspect, 1.8, explanation=layers.explanation)], title, width)


def _draw(axes: Any, layers: Layers, colour: str | None, limits: Limits) -> None:
    layers.draw_curves(axes, partial(_line, axes), colour)
    (dim,) = map(str, layers.first.dims)
    if dim == "level":
        draw_line, along = axes.axvline, axes.yaxis
        settings = {"ymargin": 0, "xlabel": drawing.shared_label(layers.main), "xlim": limits}
    else:
        draw_line, along = axes.axhline, axes.xaxis
        settings = {"xmargin": 0, "ylabel": drawing.shared_label(layers.main), "ylim": limits}
    if layers.first.attrs.get("difference"):
        zero_line(draw_line)
    axes.set(**settings)
    _label(along, layers.first, dim)
    style.grid(axes)


def _line(axes: Any, data: xr.DataArray, **pen: Any) -> None:
    along = data[data.dims[0]].values
    if "level" in data.dims:
        axes.plot(data.values, along, **pen)
        fill = axes.fill_betweenx
    else:
        axes.plot(along, data.values, **pen)
        fill = axes.fill_between
    if pen["color"] != style.ink(0.4):  # the intervals of a crowd of grey lines would hide it
        shade_interval(fill, along, data, pen["color"])


def _section(value: Value[Kind], limits: Limits, levels: Levels, colours: Colours, width: str) -> None:
    check_scale(limits, levels, colours)
    _check(2, AXES, value, limits=limits, width=width)
    drawing.check_panels(len(value))


@operation(gives=_section, env="geo")
def section(
    value: Value,
    limits: Limits = None,
    levels: Levels = None,
    colours: Colours = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Draw each item in colours over two axes, such as depth and latitude, or height and radius. No value is grey."""
    return Drawing(_shaded_panels(value, limits, levels, colours, time_runs_down=False), title, width)


def _hovmoller(value: Value[Kind], limits: Limits, levels: Levels, colours: Colours, width: str) -> None:
    for item in value:
        item.data.require("time", "month")
    _section(value, limits, levels, colours, width)


@operation(gives=_hovmoller, env="geo")
def hovmoller(
    value: Value,
    limits: Limits = None,
    levels: Levels = None,
    colours: Colours = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Draw a Hovmöller diagram of each item, after `meridional_mean` or `zonal_mean`.

    Against longitude, time runs down the page. Against latitude or depth, it runs across.
    """
    return Drawing(_shaded_panels(value, limits, levels, colours, time_runs_down=True), title, width)


def _shaded_panels(
    value: Value[xr.DataArray], limits: Limits, levels: Levels, colours: Colours, time_runs_down: bool
) -> list[Panel]:
    fields = drawing.unfolded(value, AXES)
    first, keys = fields.items[0].data, drawing.telling_keys(fields)
    if "reason" in first.attrs and all(item.data.isnull().all() for item in fields):
        return [overlays.no_value(fields.items[0])]
    scaled = fields
    if first.attrs.get("variable") == "amoc":  # a streamfunction's sign is its sense of turning
        scaled = fields.map(lambda data: data.assign_attrs(difference=1))
    downward = time_runs_down and "lon" in first.dims
    panels = []
    for item, scale in zip(fields, Scale.for_each(scaled, limits, colours, levels), strict=True):
        draw = partial(_shade, data=item.data, downward=downward)
        panels.append(Panel(draw, [item], drawing.title_of(item, keys), 1.1 if downward else 0.5, 1.4, scale=scale))
    return panels


def _shade(axes: Any, data: xr.DataArray, downward: bool, **colouring: Any) -> None:
    up, across = (dim for dim in AXES if dim in data.dims)
    if across == "lat" and up != "level":  # against time, latitude runs up the page as it does on a map
        up, across = across, up
    values = data.transpose(up, across).values
    where = _positions(data, across), _positions(data, up)
    if across in ("radius", "distance") and min(values.shape) > 1:  # these values are interpolated, not a cell's
        axes.contourf(*where, values, colouring["norm"].boundaries, extend=colouring["norm"].extend, **colouring)
    else:
        axes.pcolormesh(*where, values, rasterized=True, **colouring)
    axes.yaxis.set_inverted(downward)
    axes.grid(False)
    if up == "level":
        axes.set_ylim(max(axes.get_ylim()[0], 0), None)
    axes.set_facecolor(style.ink(0.45))
    _label(axes.xaxis, data, across)
    _label(axes.yaxis, data, up)
