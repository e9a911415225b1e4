"""The frame of a map, and fields on any grid as pixels in it."""

from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from ..core import notes
from ..core.grids import EARTH_RADIUS, Box, extent, unit_vectors


def box_around(fields: list[xr.DataArray]) -> Box:
    """The widest of the fields' extents. Cells that a selection gave no area lie outside it."""
    boxes = []
    for data in fields:
        if "lon" not in data.dims and "area" in data.coords and (inside := data["area"].values > 0).any():
            points = {name: ("cell", data[name].values[inside]) for name in ("lat", "lon")}
            data = xr.DataArray(np.zeros(inside.sum()), dims="cell", coords=points)
        boxes.append(extent(data))
    return max(boxes, key=lambda box: (box.east - box.west) * (box.north - box.south))


def projection_for(box: Box) -> tuple[Any, float]:
    """The projection for a region, and the height of its panel over its width."""
    from cartopy import crs

    width, centre = box.east - box.west, (box.west + box.east) / 2
    if width > 300 and box.south >= 30 and box.north > 75:
        return crs.NorthPolarStereo(), 1
    if width > 300 and box.north <= -30 and box.south < -70:
        return crs.SouthPolarStereo(), 1
    if width > 340 and box.north - box.south > 140:
        return crs.Robinson(180), 0.52
    return crs.PlateCarree(centre), (box.north - box.south) / (width or 1) * _stretch(box)


def frame(axes: Any, box: Box) -> None:
    """Set the map's extent, and draw coastlines and a graticule."""
    from cartopy import crs
    from cartopy.mpl.ticker import LatitudeFormatter, LongitudeFormatter
    from matplotlib.path import Path as Outline
    from matplotlib.ticker import MaxNLocator

    axes.set_facecolor("0.7")
    if isinstance(axes.projection, crs.Robinson):
        axes.set_global()
    elif isinstance(axes.projection, crs.Stereographic):
        radius = abs(axes.projection.transform_point(0, min(box.south, box.north, key=abs), crs.PlateCarree())[1])
        axes.set(xlim=(-radius, radius), ylim=(-radius, radius))
        circle = np.exp(2j * np.pi * np.linspace(0, 1, 181))
        axes.set_boundary(Outline(np.stack([circle.real, circle.imag], 1) / 2 + 0.5), transform=axes.transAxes)
        axes.gridlines(color="0.5", linewidth=0.25, xlocs=range(-180, 180, 60), ylocs=range(-80, 90, 10))
    else:
        centre, half = (box.west + box.east) / 2, min(box.east - box.west, 360) / 2
        ticks = MaxNLocator(4, steps=[1, 1.5, 2, 3, 6, 9, 10]).tick_values
        axes.set_xticks([lon - centre for lon in ticks(box.west, box.east) if abs(lon - centre) < half])
        axes.set_yticks([lat for lat in ticks(box.south, box.north) if box.south <= lat <= box.north])
        axes.xaxis.set_major_formatter(LongitudeFormatter())
        axes.yaxis.set_major_formatter(LatitudeFormatter())
        axes.tick_params(labelsize=6.5, length=2, pad=1.5)
        axes.set(xlim=(-half, half), ylim=(box.south, box.north), aspect=_stretch(box))
    _coastlines(axes, "110m" if box.east - box.west > 60 else "50m")


def frame_in_projection(axes: Any, outline: tuple[float, float, float, float]) -> None:
    """As `frame`, for left, right, bottom and top in the axes' own projection. Borders help to place a small domain."""
    from cartopy import feature
    from matplotlib.ticker import MaxNLocator

    axes.set(facecolor="0.8", xlim=outline[:2], ylim=outline[2:], autoscale_on=False)
    ticks = {name: MaxNLocator(5, steps=[1, 2, 5, 10]) for name in ("xlocs", "ylocs")}
    labels = {"draw_labels": {"bottom": "x", "left": "y"}, "x_inline": False, "y_inline": False, "rotate_labels": False}
    lines = axes.gridlines(color="0.4", linewidth=0.25, alpha=0.6, **ticks, **labels)
    lines.xlabel_style = lines.ylabel_style = {"size": 6.5}
    share = (outline[1] - outline[0]) / np.ptp(axes.projection.x_limits)
    _coastlines(axes, "10m" if share < 0.02 else "50m")
    for name in ("admin_1_states_provinces_lakes", "admin_0_boundary_lines_land"):
        if share < 0.1 and _is_installed(f"cultural/ne_50m_{name}"):
            borders = feature.NaturalEarthFeature("cultural", name, "50m")
            axes.add_feature(borders, facecolor="none", edgecolor="0.35", linewidth=0.3, zorder=1.6)


def shade(axes: Any, data: xr.DataArray, pixels: int, **style: Any) -> None:
    """Fill a framed map with the field. Each pixel shows the cell that it lies in, so nothing is smoothed."""
    limits, aspect = {"xlim": axes.get_xlim(), "ylim": axes.get_ylim()}, axes.get_aspect()
    image = sampled(axes, data, pixels)[2]
    edges = (*limits["xlim"], *limits["ylim"])
    axes.imshow(image, origin="lower", extent=edges, interpolation="nearest", transform=axes.transData, **style)
    axes.set(aspect=aspect, **limits)


def sampled(axes: Any, data: xr.DataArray, across: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """x, y and the field's value at a regular lattice of points on a framed map."""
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
    values[on_earth] = (_in_rows if "lon" in data.dims else _in_nearest)(data, lat[on_earth], lon[on_earth])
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


def _coastlines(axes: Any, resolution: str) -> None:
    if _is_installed(f"physical/ne_{resolution}_coastline"):
        axes.coastlines(resolution, linewidth=0.45)
    else:
        notes.note("The maps have no coastlines, as Natural Earth's shapes are not installed.")
