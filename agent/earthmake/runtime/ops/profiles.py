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
from ..plot.scales import Scale
from .charts import DASHES, MOST_IN_LEGEND, Overlay, Reference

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
    if dim == "level" and unit == "m" and "above sea level" in data[dim].attrs.get("long_name", ""):
        axis.set_label_text("Height above sea level (km)")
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
    lines = drawing.unfolded(value, AXES)
    first = lines.items[0].data
    (dim,) = map(str, first.dims)
    tops, references = (drawing.unfolded(top or Value([]), AXES, first) for top in (overlay, reference))
    keys, crowded, upright = drawing.telling_keys(lines), len(lines) > MOST_IN_LEGEND, dim == "level"
    names = [drawing.name_of(item, keys) for item in lines]
    colours = dict.fromkeys(names, "0.6") if crowded else drawing.colours_of(names)

    def line(axes: Any, data: xr.DataArray, **style: Any) -> None:
        along = data[dim].values
        axes.plot(*((data.values, along) if upright else (along, data.values)), **style)
        if "low" in data.coords and (not crowded or style["color"] != "0.6"):
            fill = axes.fill_betweenx if upright else axes.fill_between
            fill(along, data["low"], data["high"], color=style["color"], alpha=0.15, linewidth=0)
            fill([], [], color="0.85", label=data.attrs.get("interval", "Interval"))

    def draw(axes: Any) -> None:
        for item, name in zip(lines, names, strict=True):
            label = f"Each of {len(lines)} datasets" if crowded else name
            line(axes, item.data, color=colours[name], label=label, linewidth=0.6 if crowded or overlay else 1.2)
        for group, colour in ((tops, "#B2182B" if reference else "black"), (references, "black")):
            for number, item in enumerate(group):
                name = drawing.name_of(item, drawing.telling_keys(group))
                line(axes, item.data, color=colour, linestyle=DASHES[number % 4], linewidth=1.6, label=name)
        if first.attrs.get("difference"):
            (axes.axvline if upright else axes.axhline)(0, color="0.3", linewidth=0.5)
        axes.margins(**{"y" if upright else "x": 0})
        axes.set(
            **{
                "xlabel" if upright else "ylabel": drawing.shared_label(lines),
                "xlim" if upright else "ylim": limits,
            }
        )
        _label(axes.yaxis if upright else axes.xaxis, first, dim)
        axes.grid()

    return Drawing([Panel(draw, [*lines, *tops, *references], "", 0.6 if upright else 0.45, 2.4)], title, width)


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
