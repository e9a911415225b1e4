"""Cell areas where a file gives none, and for totals, which need their true size where a mean needs proportions."""

import numpy as np
import xarray as xr

from ..core import grids
from ..core.errors import Declined

# How far a cell's area may differ from that within its own bounds, and from an estimate by its neighbours.
EXACT, ROUGH = 0.01, 0.25
WIDEST_TRIANGLE = 2.5  # times the size of its neighbours: a wider one spans a continent, or the outside of a region


def voronoi_areas(lat: np.ndarray, lon: np.ndarray) -> np.ndarray | None:
    """Compute the areas in m2 of the spherical Voronoi cells around a list of centres.

    Each Delaunay triangle is shared among its corners (Meyer et al. 2003, their mixed area). A cell on a coast or
    on a region's edge is taken to reach as far outwards as inwards. Points that span no area give None.
    """
    from scipy.spatial import ConvexHull

    known = np.isfinite(lat) & np.isfinite(lon)
    # A repeated centre gets the area of its twin, and the reader counts it once.
    points, twin = np.unique(grids.unit_vectors(lat[known], lon[known]).round(9), axis=0, return_inverse=True)
    if len(points) < 4 or np.linalg.matrix_rank(points - points.mean(0), tol=1e-8) < 3:
        return None
    hull = ConvexHull(points)  # on a sphere, its faces are the Delaunay triangles
    triangles = hull.simplices[_joins_neighbours(hull.simplices, -hull.equations[:, 3], len(points))]
    shares, angles = _corner_shares(points[triangles])
    inner = np.bincount(triangles.ravel(), shares.ravel(), len(points))
    turned = np.bincount(triangles.ravel(), angles.ravel(), len(points))
    if not turned.any():
        return None
    whole = inner * 2 * np.pi / np.where(turned > 0, turned, np.nan)
    areas = np.zeros(lat.shape)
    areas[known] = grids.EARTH_RADIUS**2 * np.where(whole > 0, whole, np.nanmedian(whole))[twin.ravel()]
    return areas


def _joins_neighbours(triangles: np.ndarray, heights: np.ndarray, count: int) -> np.ndarray:
    """Tell the triangles of the mesh from those across its holes. `heights` are their planes' above the centre."""
    radii = np.arccos(np.clip(heights, -1, 1))
    smallest = np.full(count, np.inf)
    np.minimum.at(smallest, triangles, radii[:, None])
    return np.asarray((radii <= WIDEST_TRIANGLE * smallest[triangles].max(1)) & (heights > 1e-9))


def _corner_shares(corners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give each corner's part of its triangle on the unit sphere, and its angle. Both are (triangle, corner)."""
    following, preceding = np.roll(corners, -1, 1), np.roll(corners, 1, 1)
    ahead, behind = following - corners, preceding - corners
    cotangents = (ahead * behind).sum(-1) / np.linalg.norm(np.cross(ahead, behind), axis=-1)
    parts = (ahead**2).sum(-1) * np.roll(cotangents, 1, 1) + (behind**2).sum(-1) * np.roll(cotangents, -1, 1)
    obtuse = cotangents < 0
    parts = np.where(obtuse.any(1, keepdims=True), 1.0 + obtuse, parts)

    to_following, to_preceding = np.cross(corners, ahead), np.cross(corners, behind)
    sines = np.linalg.norm(np.cross(to_following, to_preceding), axis=-1)
    angles = np.arctan2(sines, (to_following * to_preceding).sum(-1))
    excess = angles.sum(1, keepdims=True) - np.pi
    return excess * parts / parts.sum(1, keepdims=True), angles


def true_areas(data: xr.DataArray) -> xr.DataArray:
    """Give the cells' areas in m2, or decline if they do not add up to the part of the globe that they span.

    They do not where a grid was thinned or coarsened while its `areacella` or its bounds were kept.
    """
    dims = grids.space_dims(data)
    if not dims:
        raise Declined("A total needs data on a grid.")
    areas = data["area"].transpose(*dims)
    checks = [(_within_bounds(data), EXACT), (_between_centres(data, dims), ROUGH)]
    if all(spanned is None for spanned, _ in checks):
        raise Declined("A total needs cell corners or a grid with rows and columns, and the file has neither.")
    for spanned, tolerance in checks:
        if spanned is not None and (used := (areas.values > 0) & (spanned > 0)).any():
            share = np.median(areas.values[used] / spanned[used])  # coasts and poles have cells that are cut
            if abs(share - 1) > tolerance:
                raise Declined(
                    f"The cell areas add up to {share:.1%} of what the grid spans. "
                    "They can weight a mean, but give no total."
                )
    return areas


def _within_bounds(data: xr.DataArray) -> np.ndarray | None:
    if "west" in data.coords:
        return grids.rectilinear_areas(*(data[edge].values for edge in ("south", "north", "west", "east")))
    lat, lon = grids.corners(data, "lat"), grids.corners(data, "lon")
    return None if lat is None or lon is None else grids.polygon_areas(lat, lon)


def _between_centres(data: xr.DataArray, dims: list[str]) -> np.ndarray | None:
    if len(dims) < 2 or min(data.sizes[dim] for dim in dims) < 3:
        return None
    lat, lon = grids.on_cells(data, "lat"), grids.on_cells(data, "lon")
    if "west" not in data.coords:
        return grids.areas_from_centres(lat, lon)
    south, north = np.clip(grids.inferred_edges(lat[:, 0]), -90, 90)
    return grids.rectilinear_areas(south, north, *grids.inferred_edges(np.unwrap(lon[0], period=360)))
