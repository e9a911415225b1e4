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
    """The polygons of "land", or of a name such as "ar6:NEU"."""
    sort, _, name = outline.partition(":")
    found = [polygon for label, polygon in _records(PREFIX, sort) if label == name]
    if not found:
        raise Declined(unknown("outline", name, (label for label, _ in _records(PREFIX, sort))))
    return found


def from_geojson(text: str, feature: str | None) -> list[list[np.ndarray]]:
    """The polygons of a GeoJSON text (RFC 7946) as rings of longitude and latitude, the outer ring first.

    `feature` keeps those that have it as their id or as any property.
    """
    try:
        document = json.loads(text)
        features = document["features"] if document["type"] == "FeatureCollection" else [document]
        if feature is not None:
            labels = [
                [str(x) for x in (one.get("id", ""), *(one.get("properties") or {}).values())] for one in features
            ]
            features = [one for one, own in zip(features, labels, strict=True) if feature in own]
            if not features:
                raise Declined(unknown("feature", feature, (label for own in labels for label in own if label)))
        polygons = [
            [np.array([point[:2] for point in ring], dtype=float) for ring in rings]
            for one in features
            for rings in _polygons(one["geometry"] if one["type"] == "Feature" else one)
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise Declined(f"It is not valid GeoJSON ({type(error).__name__}: {str(error)[:100]}).") from None
    if not polygons or not all(polygons):
        raise Declined("It holds no polygon.")
    for ring in (ring for rings in polygons for ring in rings):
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
    return polygons


def drawn(path: str, feature: str | None) -> list[Any]:
    import shapely

    polygons = from_geojson(Path(path).read_text("utf-8"), feature)
    return [shapely.make_valid(shapely.Polygon(rings[0], rings[1:]), method="structure") for rings in polygons]


def contain(polygons: list[Any], lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """For each point, whether a polygon holds it. A point on an edge belongs to the polygon to its south or west."""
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
