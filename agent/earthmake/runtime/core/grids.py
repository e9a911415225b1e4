"""Horizontal grids: their dimensions, extents and cell areas.

A rectilinear item has the dimensions `lat` (ascending) and `lon`, with edges in `south`, `north`, `west` and
`east`. A curvilinear one has `y` and `x`, an unstructured one `cell`; both carry `lat` and `lon` as coordinates,
and the cells' corners as `corner_lat_0`, `corner_lon_0`, ... where the file has them. All carry `area` in m2.
Where a region counts cells by their share, `area` is that of each cell's part inside, and `inside` is that share.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

EARTH_RADIUS = 6_371_000.0
POINT = 1e-6  # degrees from a point to the edges of its box, which must have an area
INSIDE, LAND = "inside", "land_fraction"  # coordinates: each cell's share in the region selected, and on land
SPACE = ("lat", "lon", "y", "x", "cell")


@dataclass(frozen=True)
class Box:
    """Degrees north and east. It runs eastwards from `west`, so east > west, also across a meridian's cut."""

    south: float = -90.0
    north: float = 90.0
    west: float = 0.0
    east: float = 360.0

    @property
    def is_point(self) -> bool:
        return max(self.north - self.south, self.east - self.west) <= 3 * POINT

    def share_in(self, other: "Box") -> float:
        """Give the fraction of this box's area that lies in the other."""
        # The area of a band goes as the difference of the sines of its latitudes.
        low, high, bottom, top = np.sin(np.radians([self.south, self.north, other.south, other.north]))
        latitude_share = max(min(high, top) - max(low, bottom), 0) / (high - low)
        shared_degrees = sum(max(east - west, 0) for west, east in self.shared_longitudes(other))
        return float(latitude_share * min(shared_degrees / (self.east - self.west), 1))

    def shared_longitudes(self, other: "Box") -> list[tuple[float, float]]:
        """Give west and east of the two pieces that boxes can share, one at either end. An empty one runs backwards."""
        west = self.west + (other.west - self.west) % 360
        width = other.east - other.west
        return [(max(self.west, edge), min(self.east, edge + width)) for edge in (west - 360, west)]

    def __str__(self) -> str:
        south, north = _degrees(self.south, 3, "NS"), _degrees(self.north, 3, "NS")
        if self.east - self.west >= 359:
            return f"{south} to {north}"
        if self.is_point:
            return f"{south}, {_degrees(from_greenwich(self.west + POINT), 4, 'EW')}"
        west = _degrees(round(from_greenwich(self.west), 1), 4, "EW")
        east = _degrees(round(from_greenwich(self.east), 1), 4, "EW")
        return f"{south} to {north}, {west} to {east}"


def _degrees(angle: float, digits: int, letters: str) -> str:
    positive, negative = letters[0], letters[1]
    return f"{abs(angle):.{digits}g}°{negative if angle < 0 else positive}"


def from_greenwich(lon: Any) -> Any:
    """Number longitudes from -180 to 180. A difference of two so becomes the shorter way round."""
    return (lon + 180) % 360 - 180


def extent_of_series(south: float, north: float, west: float, east: float) -> dict[str, str]:
    """Give the attribute that says where a series with no grid is, unless these edges may stand for the globe."""
    # Tools put the mean of the whole globe on the equator, at 0 or 180 degrees east.
    is_nominal = max(-south, north) < 3 and abs(((west + east) / 2 + 90) % 180 - 90) < 3
    is_globe = north - south > 160 and not 0 < east - west < 350
    if is_nominal or is_globe or not -90.001 <= south <= north <= 90.001:
        return {}
    return {"extent": f"{south - POINT} {north + POINT} {west - POINT} {east + POINT}"}


def space_dims(data: xr.DataArray) -> list[str]:
    return [dim for dim in SPACE if dim in data.dims]


def on_cells(data: xr.DataArray, name: str) -> np.ndarray:
    """Give a coordinate's value at each cell of the grid."""
    return np.asarray(data[name].variable.set_dims({dim: data.sizes[dim] for dim in space_dims(data)}).values)


def rows_and_columns_with(marked: xr.Variable) -> dict[Any, np.ndarray]:
    """Find the rows and columns in which any cell is marked, as an indexer for `isel`."""
    indexer = {}
    for dim in marked.dims:
        others = [other for other in marked.dims if other != dim]
        indexer[dim] = marked.any(others).values
    return indexer


def corners(data: xr.DataArray, axis: str) -> np.ndarray | None:
    """Give the `lat` or `lon` of an irregular grid's corners, along a last axis."""
    count = sum(str(name).startswith("corner_lat_") for name in data.coords)
    if not count:
        return None
    return np.stack([on_cells(data, f"corner_{axis}_{n}") for n in range(count)], -1)


def extent(data: xr.DataArray) -> Box:
    """Find the smallest box around the grid's cells."""
    return Box(*_latitude_range(data), *_longitude_range(data))


def _latitude_range(data: xr.DataArray) -> tuple[float, float]:
    if "south" in data.coords:
        return float(data["south"].values.min()), float(data["north"].values.max())
    if "lat" not in data.coords:
        return -90.0, 90.0
    south, north = float(np.nanmin(data["lat"].values)), float(np.nanmax(data["lat"].values))
    # These are centres, which stop short of the poles also on a global grid.
    if south < -85:
        south = -90.0
    if north > 85:
        north = 90.0
    return south, north


def _longitude_range(data: xr.DataArray) -> tuple[float, float]:
    if "west" in data.coords:
        return float(data["west"].values.min()), float(data["east"].values.max())
    if "lon" not in data.coords:
        return 0.0, 360.0
    lon = data["lon"].values
    distinct = eastward(np.unique(lon[np.isfinite(lon)].round(1) % 360))
    west, east = float(distinct.min()), float(distinct.max())
    if east - west > 345:  # the centres of a global grid leave a gap of one cell
        east = west + 360
    return west, east


def eastward(lon: np.ndarray) -> np.ndarray:
    """Renumber longitudes so that a region is in one piece and the globe starts at Greenwich."""
    wrapped = np.where(lon % 360 > 360 - 1e-6, 0.0, lon % 360)
    ordered = np.sort(wrapped)
    if len(ordered) < 2:
        return wrapped
    gaps = np.diff(ordered)
    widest = int(np.argmax(gaps))
    other_gaps = np.append(np.delete(gaps, widest), ordered[0] + 360 - ordered[-1])
    # One gap far wider than the others is the outside of a region that lies across Greenwich.
    if gaps[widest] > 1.5 * other_gaps.max():
        return np.where(wrapped > ordered[widest], wrapped - 360, wrapped)
    return wrapped


def inferred_edges(centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Put edges halfway between ascending centres. A lone centre gets one unit."""
    if len(centres) == 1:
        return centres - 0.5, centres + 0.5
    middle = (centres[1:] + centres[:-1]) / 2
    return np.append(2 * centres[0] - middle[0], middle), np.append(middle, 2 * centres[-1] - middle[-1])


def rectilinear_areas(south: np.ndarray, north: np.ndarray, west: np.ndarray, east: np.ndarray) -> np.ndarray:
    """Compute the areas in m2 of cells between latitudes and longitudes: R² (sin north - sin south) Δlon."""
    return EARTH_RADIUS**2 * np.outer(np.sin(np.radians(north)) - np.sin(np.radians(south)), np.radians(east - west))


def band_coordinates(lat: np.ndarray, south: np.ndarray, north: np.ndarray) -> dict[str, Any]:
    """Make the coordinates of bands that go round the globe, as a zonal mean has."""
    area = rectilinear_areas(south, north, np.zeros(1), np.full(1, 360.0))[:, 0]
    return {"lat": lat, "south": ("lat", south), "north": ("lat", north), "area": ("lat", area)}


def polygon_areas(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Sum the spherical triangles of cells that have their corners on the last axis (Van Oosterom, Strackee)."""
    points = unit_vectors(lat, lon)
    # A fan of triangles from the first corner. On the unit sphere, a triangle's area is its angles' excess over 180°.
    a, b, c = points[..., :1, :], points[..., 1:-1, :], points[..., 2:, :]
    volume = (a * np.cross(b, c)).sum(-1)
    excess = 2 * np.arctan2(volume, 1 + (a * b).sum(-1) + (b * c).sum(-1) + (a * c).sum(-1))
    return EARTH_RADIUS**2 * np.abs(excess.sum(-1))


def areas_from_centres(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Estimate a curvilinear grid's areas as the parallelograms spanned by the steps to each cell's neighbours."""
    points = unit_vectors(lat, lon)
    spanned = np.cross(np.gradient(points, axis=0), np.gradient(points, axis=1))
    return EARTH_RADIUS**2 * np.linalg.norm(spanned, axis=-1)


def unit_vectors(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Give places as points on the unit sphere, with x, y and z along a last axis."""
    phi, lam = np.radians(lat), np.radians(lon)
    return np.stack([np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)], axis=-1)
