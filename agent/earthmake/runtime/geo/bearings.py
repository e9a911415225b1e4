"""Directions on the globe, and where a place lies on a curvilinear grid. Angles are in degrees."""

from typing import Any

import numpy as np

from ..core.grids import EARTH_RADIUS
from .sphere import distance, points


def offset(lat: Any, lon: Any, to_lat: Any, to_lon: Any) -> tuple[Any, Any]:
    """Give the metres east and north of the first place, in the plane that keeps distances and bearings from it."""
    east, north = _axes(lat, lon)
    target = points(to_lat, to_lon)
    bearing = np.arctan2((target * east).sum(-1), (target * north).sum(-1))
    length = distance(lat, lon, to_lat, to_lon)
    return length * np.sin(bearing), length * np.cos(bearing)


def moved(lat: Any, lon: Any, east: Any, north: Any) -> tuple[Any, Any]:
    """Find the place at an `offset`."""
    angle = np.asarray(np.hypot(east, north) / EARTH_RADIUS)[..., None]
    bearing = np.asarray(np.arctan2(east, north))[..., None]
    to_east, to_north = _axes(lat, lon)
    heading = np.sin(bearing) * to_east + np.cos(bearing) * to_north
    return _place(np.cos(angle) * points(lat, lon) + np.sin(angle) * heading)


def step_lengths(lat: np.ndarray, lon: np.ndarray) -> list[np.ndarray]:
    """Measure the true length of a grid's steps along y and along x, in metres."""
    return [EARTH_RADIUS * np.linalg.norm(step, axis=-1) for step in _steps(lat, lon)]


def grid_angle(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Give how far a grid's x axis is turned anticlockwise from east, in radians."""
    east, north = _axes(lat, lon)
    _, along_x = _steps(lat, lon)
    return np.arctan2((along_x * north).sum(-1), (along_x * east).sum(-1))


def place_of(lat: np.ndarray, lon: np.ndarray, row: float, column: float) -> tuple[float, float]:
    """Give the latitude and longitude at a fractional index."""
    from scipy.ndimage import map_coordinates

    vectors = np.moveaxis(points(lat, lon), -1, 0)
    north, east = _place(np.array([map_coordinates(part, [[row], [column]], order=1)[0] for part in vectors]))
    return float(north), float(east)


def indices_of(lat: np.ndarray, lon: np.ndarray, at_lat: Any, at_lon: Any) -> np.ndarray:
    """Find the fractional row and column of places, on the first axis. One outside the grid has NaN for both."""
    from scipy.spatial import KDTree

    vectors, wanted = points(lat, lon), points(at_lat, at_lon)
    nearest = np.unravel_index(KDTree(vectors.reshape(-1, 3)).query(wanted)[1], lat.shape)
    # The way from the nearest centre is written in the grid's own steps there.
    jacobian = np.stack([step[nearest] for step in _steps(lat, lon)], axis=-1)
    way = wanted - vectors[nearest]
    shift = (np.linalg.pinv(jacobian) @ way[..., None])[..., 0]
    found = np.stack(nearest, axis=-1) + shift
    last = np.array(lat.shape) - 1
    on_grid = ((found > -0.01) & (found < last + 0.01)).all(-1)
    # The far side of the globe projects onto the grid's plane too.
    is_near = np.linalg.norm(way, axis=-1) < np.linalg.norm(jacobian, axis=(-2, -1))
    inside = on_grid & is_near
    return np.moveaxis(np.where(inside[..., None], np.clip(found, 0, last), np.nan), -1, 0)


def _place(point: np.ndarray) -> tuple[Any, Any]:
    x, y, z = np.moveaxis(point, -1, 0)
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def _axes(lat: Any, lon: Any) -> tuple[np.ndarray, np.ndarray]:
    """Give the unit vectors to the east and to the north."""
    return points(np.zeros_like(lat), np.add(lon, 90)), points(np.add(lat, 90), lon)


def _steps(lat: np.ndarray, lon: np.ndarray) -> list[np.ndarray]:
    """Give the vectors from each cell to the next, along y and along x."""
    return list(np.gradient(points(lat, lon), axis=(0, 1), edge_order=2 if min(lat.shape) > 2 else 1))
