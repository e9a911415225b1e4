"""Which points lie in an outline, by regionmask. The outlines come with the geo environment, or with the plan."""

import json
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..core.errors import Declined, unknown

PREFIX = Path(sys.prefix)
_NATURAL_EARTH = "share/cartopy/shapefiles/natural_earth"
# For each sort of outline: its file in the environment, and the column that names one.
FILES = {
    "land": (f"{_NATURAL_EARTH}/physical/ne_50m_land.shp", ""),
    "sea": (f"{_NATURAL_EARTH}/physical/ne_50m_geography_marine_polys.shp", "name"),
    "continent": (f"{_NATURAL_EARTH}/cultural/ne_50m_admin_0_countries.shp", "CONTINENT"),
    "country": (f"{_NATURAL_EARTH}/cultural/ne_50m_admin_0_countries.shp", "NAME"),
    "ar6": ("lib/python3*/site-packages/esmvalcore/preprocessor/shapefiles/ar6.shp", "Acronym"),
}


def shipped(outline: str) -> list[Any]:
    """Load the polygons of "land", or of a name such as "ar6:NEU"."""
    sort, _, name = outline.partition(":")
    found = [polygon for label, polygon in _records(PREFIX, sort) if label == name]
    if not found:
        raise Declined(unknown("outline", name, (label for label, _ in _records(PREFIX, sort))))
    return found


def from_geojson(text: str, feature: str | None) -> list[list[np.ndarray]]:
    """Read the polygons of a GeoJSON text (RFC 7946) as rings of longitude and latitude, the outer ring first.

    `feature` keeps those that have it as their id or as any property.
    """
    polygons = []
    try:
        for chosen in _features(json.loads(text), feature):
            geometry = chosen["geometry"] if chosen["type"] == "Feature" else chosen
            for rings in _polygons(geometry):
                polygons.append([_ring(points) for points in rings])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise Declined(f"It is not valid GeoJSON ({type(error).__name__}: {str(error)[:100]}).") from None
    if not polygons or not all(polygons):
        raise Declined("It holds no polygon.")
    return polygons


def _features(document: dict[str, Any], wanted: str | None) -> list[dict[str, Any]]:
    features = document["features"] if document["type"] == "FeatureCollection" else [document]
    if wanted is None:
        return features
    chosen, known = [], set()
    for feature in features:
        properties = feature.get("properties") or {}
        labels = set(map(str, [feature.get("id", ""), *properties.values()]))
        known |= labels
        if wanted in labels:
            chosen.append(feature)
    if not chosen:
        raise Declined(unknown("feature", wanted, known - {""}))
    return chosen


def _ring(points: list[list[float]]) -> np.ndarray:
    ring = np.array([point[:2] for point in points], dtype=float)
    if ring.ndim != 2 or ring.shape[1] != 2 or len(ring) < 4:
        raise Declined("A ring needs at least four points of longitude and latitude, the last like the first.")
    if not (np.abs(ring) <= (360.001, 90.001)).all():
        raise Declined("Its coordinates are not longitude and latitude in degrees. Save it in WGS 84 (EPSG:4326).")
    jumps = np.abs(np.diff(ring[:, 0]))
    if ((jumps > 180) & (jumps < 359.99)).any():
        raise Declined(
            "An edge spans over 180 degrees of longitude, which could go either way round. "
            "Cut the polygon at the date line, or number its longitudes from 0 to 360."
        )
    return ring


def drawn(path: str, feature: str | None) -> list[Any]:
    import shapely

    polygons = from_geojson(Path(path).read_text("utf-8"), feature)
    return [shapely.make_valid(shapely.Polygon(rings[0], rings[1:]), method="structure") for rings in polygons]


def contain(polygons: list[Any], lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Tell for each point whether a polygon holds it. One on an edge belongs to the polygon to its south or west."""
    import regionmask
    import shapely

    parts = [part for part in shapely.get_parts(polygons) if part.area > 0]
    inside = np.zeros(lat.shape, dtype=bool)
    # Polygons may number their longitudes from -180 or from 0, so each point is tried in both ways.
    for turn in (-360, 0, 360):
        turned = 180 - (180 - lon) % 360 + turn
        near = [part for part in parts if part.bounds[0] < turned.max() and part.bounds[2] >= turned.min()]
        if near:
            # As one row of a curvilinear grid, since regionmask would take evenly spaced points for a grid's axes.
            points = turned[None], np.maximum(lat, -89.99)[None]
            mask = regionmask.Regions(near, overlap=False).mask(*points, wrap_lon=False)
            inside |= mask.notnull().values[0]
    return inside


@cache
def _records(prefix: Path, sort: str) -> list[tuple[str, Any]]:
    from cartopy.io import shapereader

    pattern, column = FILES[sort]
    path = next(prefix.glob(pattern), None)
    if path is None:
        raise Declined("The outlines of regions are not installed. Run the bundle with `--use-conda`.")
    records = shapereader.BasicReader(str(path)).records()
    return [(record.attributes.get(column, ""), record.geometry) for record in records if record.geometry is not None]


def _polygons(geometry: dict[str, Any] | None) -> list[Any]:
    if geometry is None:
        return []
    if geometry["type"] == "GeometryCollection":
        return [polygon for part in geometry["geometries"] for polygon in _polygons(part)]
    if geometry["type"] not in ("Polygon", "MultiPolygon"):
        raise Declined(f"It holds a {geometry['type']}, and a region is made of polygons.")
    return [geometry["coordinates"]] if geometry["type"] == "Polygon" else list(geometry["coordinates"])
