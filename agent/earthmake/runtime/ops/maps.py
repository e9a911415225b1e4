"""Maps, with coastlines and a projection that suits the region."""

from typing import Annotated, Any

import numpy as np
import xarray as xr

from .. import drawing, units
from ..declare import operation
from ..errors import Declined
from ..grids import SPACE, Box, extent
from ..kinds import Kind
from ..value import Value
from .charts import Title

MOST_PANELS = 48


def _map(value: Value[Kind]) -> None:
    drawing.check_drawable(value)
    for item in value:
        item.data.require("lon", "x", "cell")
        if "time" in item.data.dims:
            raise Declined("It draws fields with no time axis. Put `time_mean` or `trend` before it.")
    panels = sum(len(item.data.levels or [0]) * (12 if "month" in item.data.dims else 1) for item in value)
    if panels > MOST_PANELS:
        raise Declined(f"It would draw {panels} panels, and {MOST_PANELS} is the most. Select or reduce first.")


@operation(gives=_map, env="geo")
def map(  # plans call it this
    value: Value,
    title: Title = "",
    limits: Annotated[tuple[float, float] | None, "the ends of the colour scale"] = None,
) -> Any:
    """A map of each item, in panels with one colour scale. A difference has zero in the middle of its scale."""
    fields = drawing.unfolded(value, SPACE)
    first = fields.items[0].data
    box = extent(first)
    projection, aspect = _projection(box)
    columns = 1 if len(fields) == 1 else 2 if len(fields) <= 6 else 3 if len(fields) <= 15 else 4
    rows = -(-len(fields) // columns)
    figure = drawing.new_figure(1.2 + rows * (min(drawing.WIDTH / columns * aspect, 4.5) + 0.15))
    scale = _colour_scale(fields, limits)
    keys = drawing.telling_keys(fields) or ["dataset"]
    panels = []
    for number, item in enumerate(fields):
        panels.append(axes := figure.add_subplot(rows, columns, number + 1, projection=projection))
        drawn = _draw(axes, item.data, box, scale)
        axes.set_title(drawing.label_of(item, keys) or drawing.ensemble_label(item), size=8)
    figure.colorbar(drawn, ax=panels, location="bottom", shrink=0.7, aspect=35, label=drawing.axis_label(first, 80))
    figure.suptitle(drawing.heading(title), size=10)
    return figure


def _projection(box: Box) -> tuple[Any, float]:
    """The projection for a region, and the height of its panel over its width."""
    from cartopy import crs

    width, centre = box.east - box.west, (box.west + box.east) / 2
    if box.south >= 40 and box.north > 85:
        return crs.NorthPolarStereo(0 if width > 300 else centre), 1
    if box.north <= -40 and box.south < -85:
        return crs.SouthPolarStereo(0 if width > 300 else centre), 1
    if width > 350 and box.north - box.south > 150:
        return crs.Robinson(180), 0.52
    return crs.PlateCarree(centre), (box.north - box.south) / width


def _colour_scale(fields: Value[xr.DataArray], limits: tuple[float, float] | None) -> dict[str, Any]:
    import cmocean
    from matplotlib.colors import BoundaryNorm
    from matplotlib.ticker import MaxNLocator

    attrs = fields.items[0].data.attrs
    values = np.concatenate([item.data.values[np.isfinite(item.data.values)] for item in fields])
    if not values.size:
        raise Declined("The map has no value to draw.")
    wet = attrs.get("variable") in ("pr", "evspsbl", "mrro")
    low, high = limits or np.percentile(values, [1, 99])
    if attrs.get("difference") and "standard deviation" not in attrs.get("long_name", ""):
        high = max(abs(low), abs(high))
        low, colours = -high, cmocean.cm.tarn if wet else cmocean.cm.balance
    else:
        warm = units.is_temperature(attrs["units"])
        colours = cmocean.cm.rain if wet else cmocean.cm.thermal if warm else cmocean.cm.haline
    levels = MaxNLocator(14, steps=[1, 2, 2.5, 5, 10], symmetric=bool(low == -high)).tick_values(low, high)
    return {"cmap": colours, "norm": BoundaryNorm(levels, colours.N, extend="both"), "rasterized": True}


def _draw(axes: Any, data: xr.DataArray, box: Box, scale: dict[str, Any]) -> Any:
    from cartopy import crs

    plain = crs.PlateCarree()
    axes.set_facecolor("0.85")
    if "lon" in data.dims:
        lon, lat = np.append(data["west"], data["east"][-1]), np.append(data["south"], data["north"][-1])
        drawn = axes.pcolormesh(lon, lat, data.transpose("lat", "lon").values, transform=plain, **scale)
    else:  # a dot for each cell survives the folds and cuts of ocean grids
        valid = np.isfinite(data.values)
        size = 9e4 * axes.get_position().width ** 2 * 2.5 / max(valid.sum(), 1)
        points = data["lon"].values[valid], data["lat"].values[valid]
        drawn = axes.scatter(*points, c=data.values[valid], s=size, marker="s", linewidths=0, transform=plain, **scale)
    if isinstance(axes.projection, crs.Robinson):
        axes.set_global()
    else:
        half = min(box.east - box.west, 359.99) / 2
        axes.set_extent([-half, half, box.south, box.north], crs.PlateCarree((box.west + box.east) / 2))
    axes.coastlines("110m" if box.east - box.west > 60 else "50m", linewidth=0.45)
    axes.gridlines(color="0.5", linewidth=0.25)
    return drawn
