"""The share of each grid cell that lies in a box or an outline.

A cell is the polygon between its corners. Areas are measured in longitude and the sine of latitude, which is an
equal-area projection.
"""

from typing import Any

import numpy as np
import xarray as xr

from ..core.grids import Box, corners, from_greenwich, on_cells, unit_vectors

TURNS = (-360, 0, 360)  # cells and polygons may number their longitudes from -180 or from 0
POINTS_PER_EDGE = 16  # at which the edge of an irregular cell is followed across that of a box
Corners = tuple[np.ndarray, np.ndarray]  # latitudes and longitudes, with each cell's corners along the last axis


def in_band(south: np.ndarray, north: np.ndarray, box: Box) -> np.ndarray:
    """Give the share of each row of a rectilinear grid that lies between a box's latitudes."""
    edges = np.sin(np.radians([south, north]))
    low, high = np.clip(edges, *np.sin(np.radians([box.south, box.north])))
    return np.asarray((high - low) / (edges[1] - edges[0]))


def in_sector(west: np.ndarray, east: np.ndarray, box: Box) -> np.ndarray:
    """Give the share of each column of a rectilinear grid that lies between a box's longitudes."""
    start = (west - box.west) % 360  # east of the box's western edge
    width = east - west
    span = box.east - box.west
    overlap = np.zeros(len(west))
    for turn in (-360, 0):
        overlap += np.clip(start + width + turn, 0, span) - np.clip(start + turn, 0, span)
    return np.asarray(overlap / width)


def cell_corners(data: xr.DataArray) -> Corners | None:
    """Give each cell's corners, with longitudes that lie around its centre's, from -180 to 180. Points have none."""
    centre = on_cells(data, "lon")[..., None]
    if "west" in data.coords:
        lat = np.stack([on_cells(data, edge) for edge in ("south", "south", "north", "north")], -1)
        lon = np.stack([on_cells(data, edge) for edge in ("west", "east", "east", "west")], -1)
        return lat, lon - centre + (centre + 180) % 360 - 180
    given = corners(data, "lat"), corners(data, "lon")
    if given[0] is not None and given[1] is not None:
        lat, lon = given[0], given[1]
    elif centre.ndim == 3 and min(centre.shape[:2]) > 1:
        lat, lon = _between_centres(on_cells(data, "lat"), centre[..., 0])
    else:
        return None
    lon = (lon - centre + 180) % 360 - 180 + (centre + 180) % 360 - 180
    around_pole = np.ptp(lon, axis=-1, keepdims=True) > 180  # in degrees, such a cell is no polygon
    return np.where(around_pole, np.nan, lat), lon


def in_box(cells: Corners, box: Box) -> np.ndarray:
    """Give the share of each cell in a box, or NaN for a cell without a shape.

    Moving each point of a cell's edge to the nearest point of the box leaves the outline of what the two share.
    """
    y, x = np.sin(np.radians(cells[0])), cells[1]
    bottom, top = np.sin(np.radians([box.south, box.north]))
    share = np.where(_area(x, y) > 0, 0.0, np.nan)
    left, right, low, high = x.min(-1), x.max(-1), y.min(-1), y.max(-1)
    for turn in TURNS:
        west = from_greenwich(box.west) + turn
        east = west + box.east - box.west
        whole = (left >= west) & (right <= east) & (low >= bottom) & (high <= top)
        touching = (right > west) & (left < east) & (high > bottom) & (low < top)
        cut = touching & ~whole & np.isfinite(share)
        shared = _area(np.clip(_along_edges(x[cut]), west, east), np.clip(_along_edges(y[cut]), bottom, top))
        share[cut] += shared / _area(x[cut], y[cut])
        share += whole
    return share


def area_of(geometry: Any) -> Any:
    """Measure a geometry in degrees, or an array of them, in proportion to its area on the sphere."""
    import shapely

    def projected(points: np.ndarray) -> np.ndarray:
        return np.column_stack([points[:, 0], np.sin(np.radians(points[:, 1]))])

    return shapely.area(shapely.transform(shapely.segmentize(geometry, 1), projected))


def _between_centres(lat: np.ndarray, lon: np.ndarray) -> Corners:
    """Put a curvilinear grid's corners halfway between four centres, with the grid continued beyond its sides."""
    centres = np.pad(unit_vectors(lat, lon), ((1, 1), (1, 1), (0, 0)), "reflect", reflect_type="odd")
    nodes = centres[:-1, :-1] + centres[:-1, 1:] + centres[1:, 1:] + centres[1:, :-1]
    x, y, z = np.moveaxis(np.stack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]], 2), -1, 0)
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def _along_edges(corner_values: np.ndarray) -> np.ndarray:
    steps = np.arange(POINTS_PER_EDGE) / POINTS_PER_EDGE
    to_next = np.roll(corner_values, -1, -1) - corner_values
    points = corner_values[..., None] + to_next[..., None] * steps
    return points.reshape(len(points), corner_values.shape[-1] * POINTS_PER_EDGE)


def _area(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Apply the shoelace formula to polygons whose points lie along the last axis."""
    return np.asarray(np.abs(((x - x[..., :1]) * (np.roll(y, -1, -1) - np.roll(y, 1, -1))).sum(-1)) / 2)
