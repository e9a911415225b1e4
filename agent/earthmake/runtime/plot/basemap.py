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
    """Find the widest of the fields' extents."""
    boxes = [extent(_selected_cells(data)) for data in fields]
    return max(boxes, key=lambda box: (box.east - box.west) * (box.north - box.south))


def _selected_cells(data: xr.DataArray) -> xr.DataArray:
    """Leave out the cells of an irregular grid that lie outside a selected region, which have no area."""
    if "lon" in data.dims or "area" not in data.coords:
        return data
    inside = data["area"].values > 0
    if not inside.any():
        return data
    points = {name: ("cell", data[name].values[inside]) for name in ("lat", "lon")}
    return xr.DataArray(np.zeros(inside.sum()), dims="cell", coords=points)


def view_of(box: Box, name: Any = None, centre: float | None = None) -> View:
    """Choose how to show a region. In place of a name, a script's axes give their own Cartopy projection."""
    from cartopy import crs

    if isinstance(name, crs.Projection):
        return _view_in(name, box)
    name = name or _usual_projection(box)
    check_projection(name, box)
    if centre is None:
        centre = _usual_centre(name, box)
    if name != "plate_carree":
        return _view_in(_projection(name, centre, box), box)

    if _is_ring(box):
        box = Box(box.south, box.north, centre - 180, centre + 180)
    aspect = (box.north - box.south) / (box.east - box.west or 1) * _stretch(box)
    return crs.PlateCarree((box.west + box.east) / 2), partial(_frame_in_degrees, box=box), aspect


def _is_ring(box: Box) -> bool:
    """Tell whether a box goes around the globe. A coarse grid's may lack a few degrees."""
    return box.east - box.west > 340


def _is_globe(box: Box) -> bool:
    return _is_ring(box) and box.north - box.south > 140


def _usual_centre(projection: str, box: Box) -> float:
    if _is_ring(box) and projection.endswith("polar"):
        return 0
    if _is_ring(box) and projection in ("robinson", "mollweide", "equal_earth"):
        return 180  # which keeps the Pacific in one piece
    return (box.west + box.east) / 2


def _view_in(projection: Any, box: Box) -> View:
    from cartopy import crs

    if isinstance(projection, crs.NorthPolarStereo | crs.SouthPolarStereo) and box.east - box.west > 300:
        edge = box.south if isinstance(projection, crs.NorthPolarStereo) else box.north
        return projection, partial(_frame_of_cap, edge=edge), 1
    if isinstance(projection, crs.Orthographic) or _is_globe(box):
        return projection, _frame_of_globe, float(np.ptp(projection.y_limits) / np.ptp(projection.x_limits)) * 1.03

    # The box's edges are curved on the map, so its corners alone would not bound it.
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
    return "robinson" if _is_globe(box) else "plate_carree"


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

    centre = (box.west + box.east) / 2  # the axes count longitudes from here
    half = min(box.east - box.west, 360) / 2
    ticks = MaxNLocator(4, steps=[1, 1.5, 2, 3, 6, 9, 10]).tick_values  # round in degrees, as 30, 60 and 90 are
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
    names = ["admin_0_boundary_lines_land"]
    if is_small:
        names.insert(0, "admin_1_states_provinces_lakes")
    for name in names:
        if _is_installed(f"cultural/ne_{resolution}_{name}"):
            shapes = feature.NaturalEarthFeature("cultural", name, resolution)
            axes.add_feature(shapes, facecolor="none", edgecolor=style.ink(0.7), linewidth=style.rule(0.4), zorder=1.6)
        elif wanted:
            notes.note("The maps have no borders, as Natural Earth's shapes are not installed.")


def _share_shown(axes: Any) -> float:
    """Give the map's width as a share of the whole projection's."""
    return float(np.ptp(axes.get_xlim()) / np.ptp(axes.projection.x_limits))


def shade(axes: Any, data: xr.DataArray, pixels: int, **colouring: Any) -> None:
    """Fill a framed map with the field. Each pixel shows the cell that it lies in, so nothing is smoothed."""
    frame = {"aspect": axes.get_aspect(), "xlim": axes.get_xlim(), "ylim": axes.get_ylim()}
    _, _, image = sampled(axes, data, pixels)
    edges = (*frame["xlim"], *frame["ylim"])
    axes.imshow(image, origin="lower", extent=edges, interpolation="nearest", transform=axes.transData, **colouring)
    axes.set(**frame)  # which imshow has changed


def sampled(axes: Any, data: xr.DataArray, across: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give x, y and the field's value at a regular lattice of points on a framed map."""
    look_up = _in_rows if "lon" in data.dims else _in_nearest
    return at_lattice(axes, partial(look_up, data), across)


def at_lattice(
    axes: Any, value_at: Callable[[np.ndarray, np.ndarray], np.ndarray], across: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give x, y and a function of latitude and longitude at a regular lattice of points on a framed map."""
    from cartopy import crs

    left, right = axes.get_xlim()
    bottom, top = axes.get_ylim()
    tallness = (top - bottom) / (right - left)
    if axes.get_aspect() != "auto":
        tallness *= axes.get_aspect()
    # The longer side gets `across` points.
    columns = _centres(left, right, across * min(1 / tallness, 1))
    rows = _centres(bottom, top, across * min(tallness, 1))
    x, y = np.meshgrid(columns, rows)
    lon, lat, _ = np.moveaxis(crs.PlateCarree().transform_points(axes.projection, x, y), -1, 0)
    on_earth = np.isfinite(lon) & np.isfinite(lat)
    values = np.full(x.shape, np.nan)
    values[on_earth] = value_at(lat[on_earth], lon[on_earth])
    return x, y, values


def _centres(start: float, stop: float, count: float) -> np.ndarray:
    """Divide a span into about `count` equal parts, two at least, and give their centres."""
    parts = max(round(count), 2)
    return start + (np.arange(parts) + 0.5) / parts * (stop - start)


def _in_rows(data: xr.DataArray, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Look up places on a grid of latitudes and longitudes, by its cells' edges."""
    south, north, west, east = (data[edge].values for edge in ("south", "north", "west", "east"))
    lon = west[0] + (lon - west[0]) % 360
    row = np.searchsorted(south, lat, "right") - 1
    column = np.searchsorted(west, lon, "right") - 1
    # The slack closes the hairline gaps between edges that were rounded.
    inside = (row >= 0) & (lat <= north[row] + 0.01) & (lon <= east[column] + 0.01)
    return np.where(inside, data.transpose("lat", "lon").values[row, column], np.nan)


def _in_nearest(data: xr.DataArray, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Look up places on any other grid, by the nearest centre. One beyond that cell's reach is off the grid."""
    from scipy.spatial import KDTree

    centres = unit_vectors(*(data[name].transpose(*data.dims).values for name in ("lat", "lon")))
    if data.ndim == 2 and min(data.shape) > 1:  # half a cell's diagonal, and a little for uneven cells
        height = np.linalg.norm(np.gradient(centres, axis=0), axis=-1)
        width = np.linalg.norm(np.gradient(centres, axis=1), axis=-1)
        reach = 0.55 * np.hypot(height, width)
    else:
        reach = np.sqrt(data["area"].values) / EARTH_RADIUS
    known = np.isfinite(centres).all(-1)
    distance, nearest = KDTree(centres[known]).query(unit_vectors(lat, lon))
    return np.where(distance <= reach[known][nearest], data.values[known][nearest], np.nan)


def _stretch(box: Box) -> float:
    """Give the stretch of latitudes at which shapes are true in the middle of the box."""
    return float(1 / max(np.cos(np.radians((box.south + box.north) / 2)), 0.3))


def _is_installed(shape: str) -> bool:
    """Tell whether Cartopy has a shape at hand. It would download any other, which a compute node cannot."""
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
