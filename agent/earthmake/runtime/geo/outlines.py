"""Outlines as polygons in longitude and latitude. They come with the geo environment, or with the plan."""

import sys
import warnings
import zipfile
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ..core.errors import Declined, unknown
from ..core.grids import Box
from .boxes import Drawn
from .shares import TURNS

PREFIX = Path(sys.prefix)
_NATURAL_EARTH = "share/cartopy/shapefiles/natural_earth"
# For each sort of outline: its file in the environment, and the column that names one.
FILES = {
    "land": (f"{_NATURAL_EARTH}/physical/ne_50m_land.shp", ""),
    "sea": (f"{_NATURAL_EARTH}/physical/ne_50m_geography_marine_polys.shp", "name"),
    "continent": (f"{_NATURAL_EARTH}/cultural/ne_50m_admin_0_countries.shp", "CONTINENT"),
    "country": (f"{_NATURAL_EARTH}/cultural/ne_50m_admin_0_countries.shp", "ADM0_A3"),
    "ar6": ("lib/python3*/site-packages/esmvalcore/preprocessor/shapefiles/ar6.shp", "Acronym"),
}
_SIGNATURES = (b"\0\0\x27\x0a", b"SQLi")  # of a Shapefile and of a GeoPackage


def shipped(outline: str) -> list[Any]:
    """Load the polygons of "land", or of a name such as "ar6:NEU"."""
    sort, _, name = outline.partition(":")
    found = [polygon for label, polygon in _records(PREFIX, sort) if label == name]
    if not found:
        raise Declined(unknown("outline", name, (label for label, _ in _records(PREFIX, sort))))
    return found


def features(path: str | Path, layer: str | None = None) -> Any:
    """Read a Shapefile, a GeoPackage or a GeoJSON file as a GeoDataFrame, in its own projection."""
    return _features(Path(path).absolute(), layer, Path(path).stat().st_ctime_ns)


def drawn(outline: Drawn) -> list[Any]:
    """Give the valid polygons of some features of a file, in longitude and latitude."""
    import shapely

    table = features(outline.path, outline.layer)
    geometry = table.geometry.iloc[list(outline.rows)] if outline.rows else table.geometry
    is_projected = table.crs is not None and not table.crs.is_geographic
    if is_projected:  # an edge that is straight on the map is curved in degrees
        left, bottom, right, top = geometry.total_bounds
        geometry = geometry.segmentize(max(right - left, top - bottom) / 200)
    if table.crs is not None:
        geometry = geometry.to_crs("EPSG:4326")

    polygons = []
    for part in shapely.get_parts(shapely.get_parts(geometry.values)):  # a collection may hold multipolygons
        if part.geom_type != "Polygon":
            raise Declined(f"It holds a {part.geom_type}, and a region is made of polygons.")
        if not part.is_empty:
            polygons.append(_in_one_piece(part) if is_projected else _checked(part))
    if not polygons:
        raise Declined("It holds no polygon.")
    return polygons


def contain(polygons: list[Any], lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Tell for each point whether a polygon holds it. One on an edge belongs to the polygon to its south or west."""
    import regionmask
    import shapely

    parts = [part for part in shapely.get_parts(polygons) if part.area > 0]
    inside = np.zeros(lat.shape, dtype=bool)
    for turn in TURNS:
        turned = 180 - (180 - lon) % 360 + turn
        west, east = turned.min(), turned.max()
        near = [part for part in parts if part.bounds[0] < east and part.bounds[2] >= west]
        if near:
            # As one row of a curvilinear grid, since regionmask would take evenly spaced points for a grid's axes.
            points = turned[None], np.maximum(lat, -89.99)[None]
            mask = regionmask.Regions(near, overlap=False).mask(*points, wrap_lon=False)
            inside |= mask.notnull().values[0]
    return inside


def clipped(polygons: list[Any], box: Box) -> Any:
    """Join the parts of some polygons that lie in a box, with longitudes from -180 to 180."""
    import shapely

    west = (box.west + 180) % 360 - 180
    east = west + box.east - box.west
    if east - west >= 360:
        west, east = -180, 180
    windows = [shapely.box(west, box.south, min(east, 180), box.north)]
    if east > 180:
        windows.append(shapely.box(-180, box.south, east - 360, box.north))
    valid = shapely.make_valid(shapely.get_parts(polygons), method="structure", keep_collapsed=False)
    pieces = []
    for turn in TURNS:
        for window in windows:
            pieces += list(shapely.get_parts(shapely.intersection(turned_by(valid, turn), window)))
    return shapely.union_all([piece for piece in pieces if piece.area > 0])


def turned_by(geometry: Any, degrees: float) -> Any:
    """Add to the longitudes of a geometry, or of an array of them."""
    import shapely

    return shapely.transform(geometry, lambda points: points + np.array([degrees, 0]))


def _checked(polygon: Any) -> Any:
    """Decline coordinates that are not degrees, or that leave open which way an edge goes. Repair the rest."""
    import shapely

    points = shapely.get_coordinates(polygon.exterior)
    if not (np.abs(points) <= (360.001, 90.001)).all():
        raise Declined(
            "Its coordinates are not longitude and latitude, and it names no projection. "
            "Add its .prj file, or save it in WGS 84 (EPSG:4326)."
        )
    jumps = np.abs(np.diff(points[:, 0]))
    if ((jumps > 180) & (jumps < 359.99)).any():
        raise Declined(
            "An edge spans over 180 degrees of longitude, which could go either way round. "
            "Cut the polygon at the date line, or number its longitudes from 0 to 360."
        )
    return shapely.make_valid(polygon, method="structure", keep_collapsed=False)


def _in_one_piece(polygon: Any) -> Any:
    """Repair a polygon from a map projection, whose rings may cross the date line or go around a pole."""
    import shapely

    areas = []
    for ring in (polygon.exterior, *polygon.interiors):
        lon, lat = shapely.get_coordinates(ring).T
        if not np.isfinite(lon + lat).all():
            raise Declined("It has points that lie outside its own projection.")
        lon = np.unwrap(lon, period=360)
        if abs(lon[-1] - lon[0]) > 180:  # the ring goes round a pole, and is closed by way of it
            pole = np.copysign(90, lat.mean())
            lon, lat = np.append(lon, [lon[-1], lon[0]]), np.append(lat, [pole, pole])
        areas.append(clipped([shapely.polygons(np.column_stack([lon, lat]))], Box()))
    return areas[0].difference(shapely.union_all(areas[1:]))


@lru_cache(maxsize=8)
def _features(path: Path, layer: str | None, changed: int) -> Any:
    """Read a file's features. `changed` only keys the cache, so that an edited file is read again."""
    import pyogrio

    source = _source(path)
    try:
        layers = [name for name, geometry in pyogrio.list_layers(source) if geometry]
        if layer is None and len(layers) > 1:
            raise Declined(f"It has several layers. Name one with `layer`: {', '.join(layers)}.")
        if layer is not None and layer not in layers:
            raise Declined(unknown("layer", layer, layers))
        with warnings.catch_warnings(action="ignore"):  # of rings that it closes, and of heights that it drops
            return pyogrio.read_dataframe(
                source, layer=layer or layers[0], force_2d=True, fid_as_index=True, on_invalid="fix"
            )
    except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError, IndexError, UnicodeError) as error:
        raise Declined(f"It is not valid GeoJSON, nor a whole Shapefile or GeoPackage ({str(error)[:200]}).") from None


def _source(path: Path) -> str:
    """Name a file for GDAL, which left to itself would also take one that only points to others."""
    source, file = str(path), path
    if path.suffix.lower() == ".zip":
        member = shapefile_in(path)
        source, file = f"/vsizip/{path}/{member}", zipfile.Path(path, member)  # type: ignore[assignment]
    with file.open("rb") as opened:
        return source if opened.read(4) in _SIGNATURES else f"GeoJSON:{source}"


def shapefile_in(archive: Path) -> str:
    """Name the one Shapefile in a zip archive, which may lie in a folder there."""
    try:
        with zipfile.ZipFile(archive) as file:
            names = [name for name in file.namelist() if name.lower().endswith(".shp")]
    except zipfile.BadZipFile:
        raise Declined("It is not a zip archive, or is cut off.") from None
    names = [name for name in names if "__MACOSX" not in name]  # where macOS puts a twin of each file
    if len(names) != 1:
        raise Declined(f"It holds {len(names)} Shapefiles, and needs exactly one. Unpack it, and name the .shp file.")
    return names[0]


@cache
def _records(prefix: Path, sort: str) -> list[tuple[str, Any]]:
    from cartopy.io import shapereader

    pattern, column = FILES[sort]
    path = next(prefix.glob(pattern), None)
    if path is None:
        raise Declined("The outlines of regions are not installed. Run the bundle with `--use-conda`.")
    outlines = []
    for record in shapereader.BasicReader(str(path)).records():
        if record.geometry is not None:
            outlines.append((record.attributes.get(column, ""), record.geometry))
    return outlines
