"""Horizontal grids: their dimensions, extents and cell areas.

A rectilinear item has the dimensions `lat` (ascending) and `lon`, with edges in `south`, `north`, `west` and
`east`. A curvilinear one has `y` and `x`, an unstructured one `cell`; both carry `lat` and `lon` as coordinates,
and the cells' corners as `corner_lat_0`, `corner_lon_0`, ... where the file has them. All carry `area` in m2.
Where a region counts cells by their share, `area` is that of each cell's part inside, and `inside` is that share.
"""

from dataclasses import dataclass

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
        low, high, bottom, top = np.sin(np.radians([self.south, self.north, other.south, other.north]))
        along = max(min(high, top) - max(low, bottom), 0) / (high - low)
        west = self.west + (other.west - self.west) % 360
        width = other.east - other.west
        across = sum(max(min(self.east, edge + width) - max(self.west, edge), 0) for edge in (west - 360, west))
        return float(along * min(across / (self.east - self.west), 1))

    def __str__(self) -> str:
        band = " to ".join(f"{abs(lat):.3g}°{'S' if lat < 0 else 'N'}" for lat in (self.south, self.north))
        if self.east - self.west >= 359:
            return band
        if self.is_point:
            lon = (self.west + POINT + 180) % 360 - 180
            return f"{band.partition(' ')[0]}, {abs(lon):.4g}°{'W' if lon < 0 else 'E'}"
        lons = (round((lon + 180) % 360 - 180, 1) for lon in (self.west, self.east))
        return f"{band}, " + " to ".join(f"{abs(lon):.4g}°{'W' if lon < 0 else 'E'}" for lon in lons)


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


def corners(data: xr.DataArray, axis: str) -> np.ndarray | None:
    """Give the `lat` or `lon` of an irregular grid's corners, along a last axis."""
    count = sum(str(name).startswith("corner_lat_") for name in data.coords)
    return np.stack([on_cells(data, f"corner_{axis}_{n}") for n in range(count)], -1) if count else None


def extent(data: xr.DataArray) -> Box:
    """Find the smallest box around the grid's cells."""
    if "south" in data.coords:
        south, north = float(data["south"].values.min()), float(data["north"].values.max())
    elif "lat" in data.coords:
        south, north = float(np.nanmin(data["lat"].values)), float(np.nanmax(data["lat"].values))
        south, north = (-90.0 if south < -85 else south), (90.0 if north > 85 else north)
    else:
        south, north = -90.0, 90.0
    if "west" in data.coords:
        west, east = float(data["west"].values.min()), float(data["east"].values.max())
    elif "lon" in data.coords:
        lon = data["lon"].values
        around = eastward(np.unique(lon[np.isfinite(lon)].round(1) % 360))
        west, east = float(around.min()), float(around.max())
        east = west + 360 if east - west > 345 else east
    else:
        west, east = 0.0, 360.0
    return Box(south, north, west, east)


def eastward(lon: np.ndarray) -> np.ndarray:
    """Renumber longitudes so that a region is in one piece and the globe starts at Greenwich."""
    wrapped = np.where(lon % 360 > 360 - 1e-6, 0.0, lon % 360)
    ordered = np.sort(wrapped)
    if len(ordered) < 2:
        return wrapped
    spacing = np.diff(ordered)
    widest = int(np.argmax(spacing))
    rest = np.append(np.delete(spacing, widest), ordered[0] + 360 - ordered[-1])
    return (
        np.where(wrapped > ordered[widest], wrapped - 360, wrapped) if spacing[widest] > 1.5 * rest.max() else wrapped
    )


def inferred_edges(centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Put edges halfway between ascending centres. A lone centre gets one unit."""
    if len(centres) == 1:
        return centres - 0.5, centres + 0.5
    middle = (centres[1:] + centres[:-1]) / 2
    return np.append(2 * centres[0] - middle[0], middle), np.append(middle, 2 * centres[-1] - middle[-1])


def rectilinear_areas(south: np.ndarray, north: np.ndarray, west: np.ndarray, east: np.ndarray) -> np.ndarray:
    return EARTH_RADIUS**2 * np.outer(np.sin(np.radians(north)) - np.sin(np.radians(south)), np.radians(east - west))


def polygon_areas(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Sum the spherical triangles of cells that have their corners on the last axis (Van Oosterom, Strackee)."""
    points = unit_vectors(lat, lon)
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
    phi, lam = np.radians(lat), np.radians(lon)
    return np.stack([np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)], axis=-1)
