"""Distances and directions on the globe, and where a place lies on a curvilinear grid. Angles are in degrees."""

from typing import Any

import numpy as np

from ..core.grids import EARTH_RADIUS, unit_vectors


def distance(lat: Any, lon: Any, to_lat: Any, to_lon: Any) -> Any:
    """Along the great circle, in metres."""
    chord = np.linalg.norm(_points(lat, lon) - _points(to_lat, to_lon), axis=-1)
    return 2 * EARTH_RADIUS * np.arcsin(np.minimum(chord / 2, 1))


def offset(lat: Any, lon: Any, to_lat: Any, to_lon: Any) -> tuple[Any, Any]:
    """Metres east and north of the first place, in the plane that keeps distances and bearings from it."""
    east, north = _axes(lat, lon)
    target = _points(to_lat, to_lon)
    bearing = np.arctan2((target * east).sum(-1), (target * north).sum(-1))
    length = distance(lat, lon, to_lat, to_lon)
    return length * np.sin(bearing), length * np.cos(bearing)


def moved(lat: Any, lon: Any, east: Any, north: Any) -> tuple[Any, Any]:
    """The place at an `offset`."""
    angle, bearing = (np.asarray(a)[..., None] for a in (np.hypot(east, north) / EARTH_RADIUS, np.arctan2(east, north)))
    to_east, to_north = _axes(lat, lon)
    heading = np.sin(bearing) * to_east + np.cos(bearing) * to_north
    return _place(np.cos(angle) * _points(lat, lon) + np.sin(angle) * heading)


def step_lengths(lat: np.ndarray, lon: np.ndarray) -> list[np.ndarray]:
    """The true length of a grid's steps along y and along x, in metres."""
    return [EARTH_RADIUS * np.linalg.norm(step, axis=-1) for step in _steps(lat, lon)]


def grid_angle(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """How far a grid's x axis is turned anticlockwise from east, in radians."""
    (east, north), along_x = _axes(lat, lon), _steps(lat, lon)[1]
    return np.arctan2((along_x * north).sum(-1), (along_x * east).sum(-1))


def place_of(lat: np.ndarray, lon: np.ndarray, row: float, column: float) -> tuple[float, float]:
    """The latitude and longitude at a fractional index."""
    from scipy.ndimage import map_coordinates

    points = np.moveaxis(_points(lat, lon), -1, 0)
    north, east = _place(np.array([map_coordinates(part, [[row], [column]], order=1)[0] for part in points]))
    return float(north), float(east)


def indices_of(lat: np.ndarray, lon: np.ndarray, at_lat: Any, at_lon: Any) -> np.ndarray:
    """The fractional row and column of places, on the first axis. A place outside the grid has NaN for both."""
    from scipy.spatial import KDTree

    points, wanted = _points(lat, lon), _points(at_lat, at_lon)
    nearest = np.unravel_index(KDTree(points.reshape(-1, 3)).query(wanted)[1], lat.shape)
    jacobian = np.stack([step[nearest] for step in _steps(lat, lon)], axis=-1)
    shift = (np.linalg.pinv(jacobian) @ (wanted - points[nearest])[..., None])[..., 0]
    found, last = np.stack(nearest, axis=-1) + shift, np.array(lat.shape) - 1
    # The second test is for the far side of the globe, which projects onto the grid's plane too.
    inside = ((found > -0.01) & (found < last + 0.01)).all(-1) & (
        np.linalg.norm(wanted - points[nearest], axis=-1) < np.linalg.norm(jacobian, axis=(-2, -1))
    )
    return np.moveaxis(np.where(inside[..., None], np.clip(found, 0, last), np.nan), -1, 0)


def in_words(lat: float, lon: float) -> str:
    lon = (lon + 180) % 360 - 180
    return f"{abs(lat):.2f}°{'S' if lat < 0 else 'N'} {abs(lon):.2f}°{'W' if lon < 0 else 'E'}"


def _points(lat: Any, lon: Any) -> np.ndarray:
    return unit_vectors(*np.broadcast_arrays(np.asarray(lat, dtype=float), np.asarray(lon, dtype=float)))


def _place(point: np.ndarray) -> tuple[Any, Any]:
    x, y, z = np.moveaxis(point, -1, 0)
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def _axes(lat: Any, lon: Any) -> tuple[np.ndarray, np.ndarray]:
    """The unit vectors to the east and to the north."""
    return _points(np.zeros_like(lat), np.add(lon, 90)), _points(np.add(lat, 90), lon)


def _steps(lat: np.ndarray, lon: np.ndarray) -> list[np.ndarray]:
    return list(np.gradient(_points(lat, lon), axis=(0, 1), edge_order=2 if min(lat.shape) > 2 else 1))
