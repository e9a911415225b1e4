"""Cell areas for a list of centres, where the file gives neither areas nor corners."""

import numpy as np

from ..core import grids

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
