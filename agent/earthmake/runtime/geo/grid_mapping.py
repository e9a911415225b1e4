"""A grid's map projection in the terms of the CF conventions, with the cells' places in it.

An item's attribute `projection` holds it as JSON: MAP_PROJ is its kind (0 for an idealised run), TRUELAT1 and TRUELAT2
its standard parallels, STAND_LON and MOAD_CEN_LAT its origin, and POLE_LAT and POLE_LON the pole of a rotated grid.

The formulas are those for the sphere in Snyder (1987), Map projections: a working manual. The environment that writes
most files has no PROJ.
"""

import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr

RADIUS = 6_370_000.0  # of the model's sphere, on which its latitudes are used as they are
LAMBERT, POLAR, MERCATOR, LAT_LON = 1, 2, 3, 6


@dataclass(frozen=True)
class GridMapping:
    attributes: dict[str, Any]
    axes: dict[str, np.ndarray] = field(default_factory=dict)  # `x` and `y`, in metres


def grid_mapping(data: xr.DataArray) -> GridMapping | None:
    """Describe a field's grid. There is nothing to say of a nest that moves, or where the projection is not known."""
    if {"lat", "lon"} <= set(data.dims):
        return GridMapping({"grid_mapping_name": "latitude_longitude"})
    run = json.loads(data.attrs.get("projection", "{}"))
    project = {LAMBERT: _lambert, POLAR: _polar, MERCATOR: _mercator}.get(run.get("MAP_PROJ"))
    if project is None or not (_is_map(data, "lat") and _is_map(data, "lon")):
        return None
    lat = data["lat"].transpose("y", "x").values.astype(float)
    lon = data["lon"].transpose("y", "x").values.astype(float)
    attributes, x, y = project(run, lat, lon)
    attributes |= {"earth_radius": RADIUS, "false_easting": 0.0, "false_northing": 0.0}
    return GridMapping(attributes, {"x": RADIUS * x.mean(axis=0), "y": RADIUS * y.mean(axis=1)})


def _is_map(data: xr.DataArray, coordinate: str) -> bool:
    return coordinate in data.coords and set(data[coordinate].dims) == {"y", "x"}


def standard_parallels(run: dict[str, float]) -> list[float]:
    """List the distinct standard parallels of a Lambert grid. One on the equator or a pole marks an unused one."""
    return [lat for lat in dict.fromkeys([run["TRUELAT1"], run["TRUELAT2"]]) if 0 < abs(lat) < 90]


Projected = tuple[dict[str, Any], np.ndarray, np.ndarray]  # the attributes, and x and y on a sphere of radius 1


def _lambert(run: dict[str, float], lat: np.ndarray, lon: np.ndarray) -> Projected:
    parallels = standard_parallels(run)
    first, last = parallels[0], parallels[-1]
    cone, origin = np.sin(np.radians(first)), first  # PROJ takes a lone parallel for the origin, whatever is stated
    if first != last:
        cone = np.log(_cos(first) / _cos(last)) / np.log(_stretch(last) / _stretch(first))
        origin = run["MOAD_CEN_LAT"]
    scale = _cos(first) * _stretch(first) ** cone / cone
    radius = scale / _stretch(lat) ** cone
    angle = cone * _east_of(run["STAND_LON"], lon)
    attributes = {
        "grid_mapping_name": "lambert_conformal_conic",
        "standard_parallel": parallels,
        "longitude_of_central_meridian": run["STAND_LON"],
        "latitude_of_projection_origin": origin,
    }
    return attributes, radius * np.sin(angle), scale / _stretch(origin) ** cone - radius * np.cos(angle)


def _polar(run: dict[str, float], lat: np.ndarray, lon: np.ndarray) -> Projected:
    pole = -1 if run["TRUELAT1"] < 0 else 1
    radius = (1 + np.sin(np.radians(abs(run["TRUELAT1"])))) / _stretch(pole * lat)
    angle = _east_of(run["STAND_LON"], lon)
    attributes = {
        "grid_mapping_name": "polar_stereographic",
        "standard_parallel": run["TRUELAT1"],
        "straight_vertical_longitude_from_pole": run["STAND_LON"],
        "latitude_of_projection_origin": 90.0 * pole,
    }
    return attributes, radius * np.sin(angle), -pole * radius * np.cos(angle)


def _mercator(run: dict[str, float], lat: np.ndarray, lon: np.ndarray) -> Projected:
    middle = float(lon[0, lon.shape[1] // 2])  # a meridian through the data keeps the map's cut away from them
    scale = _cos(run["TRUELAT1"])
    attributes = {
        "grid_mapping_name": "mercator",
        "standard_parallel": run["TRUELAT1"],
        "longitude_of_projection_origin": middle,
    }
    return attributes, scale * _east_of(middle, lon), scale * np.log(_stretch(lat))


def _cos(lat: float) -> float:
    return float(np.cos(np.radians(lat)))


def _stretch(lat: Any) -> Any:
    """Give tan(45° + lat / 2), by which all conformal maps of the sphere space their parallels."""
    return np.tan(np.radians(45 + lat / 2))


def _east_of(meridian: float, lon: np.ndarray) -> Any:
    return np.radians((lon - meridian + 180) % 360 - 180)
