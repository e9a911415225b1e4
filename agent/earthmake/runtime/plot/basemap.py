"""The frame of a map, and fields on any grid as pixels in it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
import xarray as xr

from ..core import notes
from ..core.errors import Declined
from ..core.grids import EARTH_RADIUS, Box, extent, unit_vectors
from . import style

Projection = Literal[
    "robinson",
    "mollweide",
    "equal_earth",
    "plate_carree",
    "mercator",
    "lambert_conformal",
    "orthographic",
    "north_polar",
    "south_polar",
]
Outline = tuple[float, float, float, float]  # left, right, bottom and top, in a projection
View = tuple[Any, Callable[[Any], None], float]  # a projection, what frames axes in it, and their height over width


def box_around(fields: list[xr.DataArray]) -> Box:
    """The widest of the fields' extents. Cells that a selection gave no area lie outside it."""
    boxes = []
    for data in fields:
        if "lon" not in data.dims and "area" in data.coords and (inside := data["area"].values > 0).any():
            points = {name: ("cell", data[name].values[inside]) for name in ("lat", "lon")}
            data = xr.DataArray(np.zeros(inside.sum()), dims="cell", coords=points)
        boxes.append(extent(data))
    return max(boxes, key=lambda box: (box.east - box.west) * (box.north - box.south))


def view_of(box: Box, name: Any = None, centre: float | None = None) -> View:
    """Choose how to show a region. In place of a name, a script's axes give their own Cartopy projection."""
    from cartopy import crs

    if isinstance(name, crs.Projection):
        return _view_in(name, box)
    name = name or _usual_projection(box)
    check_projection(name, box)
    is_ring = box.east - box.west > 340
    if centre is None:
        centre = 0 if name.endswith("polar") and is_ring else (box.west + box.east) / 2
        centre = 180 if is_ring and name in ("robinson", "mollweide", "equal_earth") else centre
    if name == "plate_carree":
        box = Box(box.south, box.north, centre - 180, centre + 180) if is_ring else box
        aspect = (box.north - box.south) / (box.east - box.west or 1) * _stretch(box)
        return crs.PlateCarree((box.west + box.east) / 2), partial(_frame_in_degrees, box=box), aspect
    return _view_in(_projection(name, centre, box), box)


def _view_in(projection: Any, box: Box) -> View:
    from cartopy import crs

    width = box.east - box.west
    if isinstance(projection, crs.NorthPolarStereo | crs.SouthPolarStereo) and width > 300:
        edge = box.south if isinstance(projection, crs.NorthPolarStereo) else box.north
        return projection, partial(_frame_of_cap, edge=edge), 1
    if isinstance(projection, crs.Orthographic) or (width > 340 and box.north - box.south > 140):
        return projection, _frame_of_globe, float(np.ptp(projection.y_limits) / np.ptp(projection.x_limits)) * 1.03
    lon, lat = np.meshgrid(np.linspace(box.west, box.east, 721), np.linspace(box.south, box.north, 37))
    x, y, _ = np.ma.masked_invalid(projection.transform_points(crs.PlateCarree(), lon, lat)).T
    x, y = x.clip(*projection.x_limits), y.clip(*projection.y_limits)
    outline = (x.min(), x.max(), y.min(), y.max())
    return projection, partial(frame_in_projection, outline=outline), (y.max() - y.min()) / (x.max() - x.min())


def check_projection(name: str | None, box: Box) -> None:
    if name == "lambert_conformal" and (box.east - box.west > 180 or abs(box.south + box.north) < 10):
        raise Declined(f"The projection {name} suits a region on one side of the equator, and this is {box}.")


def _usual_projection(box: Box) -> str:
    width = box.east - box.west
    if width > 300 and box.south >= 30 and box.north > 75:
        return "north_polar"
    if width > 300 and box.north <= -30 and box.south < -70:
        return "south_polar"
    return "robinson" if width > 340 and box.north - box.south > 140 else "plate_carree"


def _projection(name: str, centre: float, box: Box) -> Any:
    from cartopy import crs

    middle = (box.south + box.north) / 2
    if name == "orthographic":
        return crs.Orthographic(centre, middle)
    if name == "lambert_conformal":
        return crs.LambertConformal(centre, middle, standard_parallels=[middle], cutoff=-30 * np.sign(middle))
    return {
        "robinson": crs.Robinson,
        "mollweide": crs.Mollweide,
        "equal_earth": crs.EqualEarth,
        "mercator": crs.Mercator,
        "north_polar": crs.NorthPolarStereo,
        "south_polar": crs.SouthPolarStereo,
    }[name](central_longitude=centre)


def _frame_of_globe(axes: Any) -> None:
    axes.set_global()
    _ground(axes, "110m")


def _frame_of_cap(axes: Any, edge: float) -> None:
    """Frame a pole and all around it as far as a latitude. The other hemisphere would dwarf it."""
    from cartopy import crs
    from matplotlib.path import Path as Boundary

    edge = max(edge, 0) if isinstance(axes.projection, crs.NorthPolarStereo) else min(edge, 0)
    radius = np.hypot(*axes.projection.transform_point(0, edge, crs.PlateCarree()))
    axes.set(xlim=(-radius, radius), ylim=(-radius, radius))
    circle = np.exp(2j * np.pi * np.linspace(0, 1, 181))
    axes.set_boundary(Boundary(np.stack([circle.real, circle.imag], 1) / 2 + 0.5), transform=axes.transAxes)
    axes.gridlines(
        color=style.ink(0.5), linewidth=style.rule(0.3), xlocs=range(-180, 180, 60), ylocs=range(-80, 90, 10)
    )
    _ground(axes, "110m")


def _frame_in_degrees(axes: Any, box: Box) -> None:
    from cartopy.mpl.ticker import LatitudeFormatter, LongitudeFormatter
    from matplotlib.ticker import MaxNLocator

    centre, half = (box.west + box.east) / 2, min(box.east - box.west, 360) / 2
    ticks = MaxNLocator(4, steps=[1, 1.5, 2, 3, 6, 9, 10]).tick_values
    axes.set_xticks([lon - centre for lon in ticks(box.west, box.east) if abs(lon - centre) < half])
    axes.set_yticks([lat for lat in ticks(box.south, box.north) if box.south <= lat <= box.north])
    axes.xaxis.set_major_formatter(LongitudeFormatter())
    axes.yaxis.set_major_formatter(LatitudeFormatter())
    axes.tick_params(labelsize=style.small(), length=0.6 * style.setting("xtick.major.size"))
    axes.set(xlim=(-half, half), ylim=(box.south, box.north), aspect=_stretch(box))
    _ground(axes, "110m" if box.east - box.west > 60 else "50m")


def frame_in_projection(axes: Any, outline: Outline) -> None:
    """Set the map's extent in the axes' own projection, and draw coastlines and a graticule."""
    from cartopy import crs
    from matplotlib.ticker import MaxNLocator

    axes.set(xlim=outline[:2], ylim=outline[2:], autoscale_on=False)
    ticks = {name: MaxNLocator(5, steps=[1, 2, 5, 10]) for name in ("xlocs", "ylocs")}
    labels = {"draw_labels": {"bottom": "x", "left": "y"}, "x_inline": False, "y_inline": False, "rotate_labels": False}
    # In the system in which the fields and coasts are placed. With PROJ 9.9, Cartopy's default lies 20 km off it.
    pen = {"color": style.ink(0.6), "linewidth": style.rule(0.3), "alpha": 0.6}
    lines = axes.gridlines(crs.PlateCarree(), **pen, **ticks, **labels)
    lines.xlabel_style = lines.ylabel_style = {"size": style.small()}
    _ground(axes, "10m" if _share_shown(axes) < 0.02 else "50m")


def borders(axes: Any, wanted: bool | None) -> None:
    """Draw the borders of countries, and on a small map those of states. Unless asked for, only on a small map."""
    from cartopy import feature

    is_small = _share_shown(axes) < 0.1
    if wanted is False or not (wanted or is_small):
        return
    resolution = "110m" if _share_shown(axes) > 0.3 else "50m"
    for name in ["admin_1_states_provinces_lakes"] * is_small + ["admin_0_boundary_lines_land"]:
        if _is_installed(f"cultural/ne_{resolution}_{name}"):
            shapes = feature.NaturalEarthFeature("cultural", name, resolution)
            axes.add_feature(shapes, facecolor="none", edgecolor=style.ink(0.7), linewidth=style.rule(0.4), zorder=1.6)
        elif wanted:
            notes.note("The maps have no borders, as Natural Earth's shapes are not installed.")


def _share_shown(axes: Any) -> float:
    return float(np.ptp(axes.get_xlim()) / np.ptp(axes.projection.x_limits))


def shade(axes: Any, data: xr.DataArray, pixels: int, **colouring: Any) -> None:
    """Fill a framed map with the field. Each pixel shows the cell that it lies in, so nothing is smoothed."""
    limits, aspect = {"xlim": axes.get_xlim(), "ylim": axes.get_ylim()}, axes.get_aspect()
    image = sampled(axes, data, pixels)[2]
    edges = (*limits["xlim"], *limits["ylim"])
    axes.imshow(image, origin="lower", extent=edges, interpolation="nearest", transform=axes.transData, **colouring)
    axes.set(aspect=aspect, **limits)


def sampled(axes: Any, data: xr.DataArray, across: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """x, y and the field's value at a regular lattice of points on a framed map."""
    return at_lattice(axes, partial(_in_rows if "lon" in data.dims else _in_nearest, data), across)


def at_lattice(
    axes: Any, value_at: Callable[[np.ndarray, np.ndarray], np.ndarray], across: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give x, y and a function of latitude and longitude at a regular lattice of points on a framed map."""
    from cartopy import crs

    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    shape = (top - bottom) / (right - left) * (axes.get_aspect() if axes.get_aspect() != "auto" else 1)
    nx, ny = (max(round(across * min(share, 1)), 2) for share in (1 / shape, shape))
    x, y = np.meshgrid(
        left + (np.arange(nx) + 0.5) / nx * (right - left), bottom + (np.arange(ny) + 0.5) / ny * (top - bottom)
    )
    lon, lat, _ = np.moveaxis(crs.PlateCarree().transform_points(axes.projection, x, y), -1, 0)
    on_earth = np.isfinite(lon) & np.isfinite(lat)
    values = np.full(x.shape, np.nan)
    values[on_earth] = value_at(lat[on_earth], lon[on_earth])
    return x, y, values


def _in_rows(data: xr.DataArray, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    south, north, west, east = (data[edge].values for edge in ("south", "north", "west", "east"))
    lon = west[0] + (lon - west[0]) % 360
    row, column = np.searchsorted(south, lat, "right") - 1, np.searchsorted(west, lon, "right") - 1
    inside = (row >= 0) & (lat <= north[row] + 0.01) & (lon <= east[column] + 0.01)
    return np.where(inside, data.transpose("lat", "lon").values[row, column], np.nan)


def _in_nearest(data: xr.DataArray, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    from scipy.spatial import KDTree

    centres = unit_vectors(*(data[name].transpose(*data.dims).values for name in ("lat", "lon")))
    if data.ndim == 2 and min(data.shape) > 1:  # half a cell's diagonal, and a little for uneven cells
        reach = 0.55 * np.hypot(*(np.linalg.norm(np.gradient(centres, axis=axis), axis=-1) for axis in (0, 1)))
    else:
        reach = np.sqrt(data["area"].values) / EARTH_RADIUS
    known = np.isfinite(centres).all(-1)
    distance, nearest = KDTree(centres[known]).query(unit_vectors(lat, lon))
    return np.where(distance <= reach[known][nearest], data.values[known][nearest], np.nan)


def _stretch(box: Box) -> float:
    """Shapes are true at the middle latitude."""
    return float(1 / max(np.cos(np.radians((box.south + box.north) / 2)), 0.3))


def _is_installed(shape: str) -> bool:
    """Only shapes that are installed are drawn: Cartopy would download others, which a compute node cannot."""
    import cartopy

    folders = (cartopy.config[name] for name in ("pre_existing_data_dir", "data_dir", "repo_data_dir"))
    return any(Path(folder, f"shapefiles/natural_earth/{shape}.shp").exists() for folder in folders)


def _ground(axes: Any, resolution: str) -> None:
    """Draw coastlines, on the grey that shows where there is no value."""
    axes.set_facecolor(style.ink(0.25))
    axes.grid(False)
    if _is_installed(f"physical/ne_{resolution}_coastline"):
        axes.coastlines(resolution, linewidth=style.rule(0.55), color=style.ink())
    else:
        notes.note("The maps have no coastlines, as Natural Earth's shapes are not installed.")
