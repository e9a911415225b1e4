"""Figures along latitude, longitude, distance, height, depth or lag: profiles and sections."""

from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from ..core import timeaxis
from ..core.declare import operation
from ..core.errors import Declined, listing
from ..core.kinds import Kind
from ..core.value import Value
from ..plot import drawing, overlays
from ..plot.drawing import Colours, Limits, Title, Width
from ..plot.layout import Drawing, Panel
from ..plot.lines import GREY, Layers, Overlay, Reference, colours_or_grey
from ..plot.scales import Scale

# A section's vertical axis is the earlier of its two.
AXES = ("level", "time", "month", "lag", "lat", "lon", "radius", "distance")


def _check(count: int, allowed: tuple[str, ...], *values: Value[Kind] | None, limits: Any, width: str) -> None:
    every = Value([item for value in values for item in value or ()])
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
    if dim == "time" and data.attrs["frequency"] == timeaxis.INSTANT:
        return timeaxis.hours(data, timeaxis.origin([data]))
    return timeaxis.decimal_years(data) if dim == "time" else data[dim].values


def _label(axis: Any, data: xr.DataArray, dim: str) -> None:
    unit = data[dim].attrs.get("units", "")
    if dim in ("radius", "distance"):
        axis.set_label_text(f"{data[dim].attrs.get('long_name', dim)} ({unit})")
        return
    if dim == "level" and unit == "m" and data[dim].attrs.get("positive") == "up":
        axis.set_label_text(f"{data[dim].attrs.get('long_name', 'Height')} (km)")
        axis.set_major_formatter(lambda metres, _: f"{metres / 1000:g}")
        return
    if dim == "time" and data.attrs["frequency"] == timeaxis.INSTANT:
        overlays.label_hours(axis, timeaxis.origin([data]))
        return
    level = {"m": "Depth (m)", "hPa": "Pressure (hPa)"}.get(unit, "Level")
    names = {"level": level, "lag": f"Lead of the index ({unit}s)", "lat": "Latitude", "lon": "Longitude"}
    axis.set_label_text(names.get(dim) or {"time": "Year", "month": "Month"}[dim])
    if dim == "level":
        axis.set_inverted(True)
    elif dim == "lat":
        axis.set_major_formatter(lambda lat, _: f"{abs(lat):g}°{'S' if lat < 0 else 'N' if lat else ''}")
    elif dim == "lon":
        axis.set_major_formatter(lambda lon, _: f"{min(lon % 360, -lon % 360):g}°{'W' if lon % 360 > 180 else 'E'}")
    else:
        axis.get_major_locator().set_params(integer=True)


def _profile(value: Any, overlay: Any, reference: Any, limits: Any, width: str) -> None:
    _check(
        1, ("level", "lag", "lat", "lon", "radius", "distance"), value, overlay, reference, limits=limits, width=width
    )


@operation(gives=_profile)
def profile(
    value: Value,
    overlay: Overlay = None,
    reference: Reference = None,
    limits: Limits = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """A line for each item against latitude, longitude, distance or lag, or down the levels. Intervals are shaded."""
    layers = Layers.of(value, overlay, reference, AXES)
    aspect = 0.6 if "level" in layers.first.dims else 0.45
    return Drawing([Panel(partial(_draw, layers=layers, limits=limits), layers.items, "", aspect, 2.4)], title, width)


def _draw(axes: Any, layers: Layers, limits: Limits) -> None:
    lines, keys = layers.main, drawing.telling_keys(layers.main)
    names = [drawing.name_of(item, keys) for item in lines]
    colours = colours_or_grey(names)
    crowded = GREY in colours.values()
    thickness = 0.6 if crowded or layers.overlay else 1.2
    for item, name in zip(lines, names, strict=True):
        label = f"Each of {len(lines)} datasets" if crowded else name
        _line(axes, item.data, color=colours[name], label=label, linewidth=thickness)
    for number, item in enumerate(layers.overlay):
        _line(axes, item.data, linewidth=1.6, **layers.overlay_style(number))
    for number, item in enumerate(layers.reference):
        _line(axes, item.data, linewidth=1.6, **layers.reference_style(number))

    (dim,) = map(str, layers.first.dims)
    if dim == "level":
        zero_line, along = axes.axvline, axes.yaxis
        settings = {"ymargin": 0, "xlabel": drawing.shared_label(lines), "xlim": limits}
    else:
        zero_line, along = axes.axhline, axes.xaxis
        settings = {"xmargin": 0, "ylabel": drawing.shared_label(lines), "ylim": limits}
    if layers.first.attrs.get("difference"):
        zero_line(0, color="0.3", linewidth=0.5)
    axes.set(**settings)
    _label(along, layers.first, dim)
    axes.grid()


def _line(axes: Any, data: xr.DataArray, **style: Any) -> None:
    along = data[data.dims[0]].values
    if "level" in data.dims:
        axes.plot(data.values, along, **style)
        shade = axes.fill_betweenx
    else:
        axes.plot(along, data.values, **style)
        shade = axes.fill_between
    if "low" in data.coords and style["color"] != GREY:
        shade(along, data["low"], data["high"], color=style["color"], alpha=0.15, linewidth=0)
        shade([], [], color="0.85", label=data.attrs.get("interval", "Interval"))


def _section(value: Value[Kind], limits: Any, width: str) -> None:
    _check(2, AXES, value, limits=limits, width=width)
    drawing.check_panels(len(value))


@operation(gives=_section, env="geo")
def section(
    value: Value,
    limits: Limits = None,
    colours: Colours = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Each item in colours over two axes, such as depth and latitude, or height and radius. No value is grey."""
    fields = drawing.unfolded(value, AXES)
    first, keys = fields.items[0].data, drawing.telling_keys(fields)
    if "reason" in first.attrs and all(item.data.isnull().all() for item in fields):
        return Drawing([overlays.no_value(fields.items[0])], title, width)
    signed = first.attrs.get("variable") == "amoc"  # a streamfunction's sign is its sense of turning
    scales = Scale.for_each(
        fields.map(lambda data: data.assign_attrs(difference=1)) if signed else fields, limits, colours
    )
    panels = [
        Panel(
            partial(_shade, data=item.data),
            [item],
            drawing.title_of(item, keys),
            0.5,
            2.3 if "domain" in item.keys else 1.7,
            scale=scale,
        )
        for item, scale in zip(fields, scales, strict=True)
    ]
    return Drawing(panels, title, width)


def _shade(axes: Any, data: xr.DataArray, **style: Any) -> None:
    up, across = (dim for dim in AXES if dim in data.dims)
    if across == "lat" and up != "level":
        up, across = across, up
    values = data.transpose(up, across).values
    where = _positions(data, across), _positions(data, up)
    if across in ("radius", "distance") and min(values.shape) > 1:  # these values are interpolated, not a cell's
        axes.contourf(*where, values, style["norm"].boundaries, extend=style["norm"].extend, **style)
    else:
        axes.pcolormesh(*where, values, rasterized=True, **style)
    if up == "level":
        axes.set_ylim(max(axes.get_ylim()[0], 0), None)
    axes.set_facecolor("0.55")
    _label(axes.xaxis, data, across)
    _label(axes.yaxis, data, up)
