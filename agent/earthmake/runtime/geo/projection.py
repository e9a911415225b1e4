"""The map projection of a regional model's grid as Cartopy's, and a map's frame in it."""

import json
from typing import Any

import numpy as np
import xarray as xr

from ..core.errors import Declined
from .grid_mapping import LAMBERT, LAT_LON, MERCATOR, POLAR, RADIUS, standard_parallels


def projection_of(data: xr.DataArray) -> Any:
    """Make the Cartopy projection of the run that an item comes from, or give None."""
    if "cf_projection" in data.attrs:
        if not _has_rows_and_columns(data):
            return None
        return _from_cf(json.loads(data.attrs["cf_projection"]), data)
    run = json.loads(data.attrs.get("projection", "{}"))
    if not run or "lat" in data.dims:  # it was regridded to latitudes and longitudes
        return None
    if run.get("MAP_PROJ") == 0:
        raise Declined("The run is idealised, so it cannot be drawn on a map.")
    return _from_run(run, data)


def _from_run(run: dict[str, float], data: xr.DataArray) -> Any:
    from cartopy import crs

    sort = run.get("MAP_PROJ")
    globe = crs.Globe(ellipse=None, semimajor_axis=RADIUS, semiminor_axis=RADIUS)
    hemisphere = -1 if run.get("TRUELAT1", 0) < 0 else 1
    if sort == LAMBERT:
        return crs.LambertConformal(
            run["STAND_LON"],
            run["MOAD_CEN_LAT"],
            standard_parallels=standard_parallels(run),
            globe=globe,
            cutoff=-30 * hemisphere,
        )
    if sort == POLAR:
        return crs.Stereographic(90 * hemisphere, run["STAND_LON"], true_scale_latitude=run["TRUELAT1"], globe=globe)
    # These two look the same from any meridian. One through the data keeps the map's cut away from them.
    middle = _mean_longitude(data["lon" if "lon" in data.coords else "at_lon"].values)
    if sort == MERCATOR:
        return crs.Mercator(middle, globe=globe, latitude_true_scale=run["TRUELAT1"])
    if sort == LAT_LON and run["POLE_LAT"] == 90:
        return crs.PlateCarree(middle)
    if sort == LAT_LON:
        return crs.RotatedPole(180 - run["STAND_LON"], run["POLE_LAT"], 180 - run["POLE_LON"])
    return None


def _mean_longitude(lon: np.ndarray) -> float:
    """Average longitudes as unit vectors, which holds across the date line."""
    return float(np.degrees(np.angle(np.nansum(np.exp(1j * np.radians(lon))))))


def _has_rows_and_columns(data: xr.DataArray) -> bool:
    """Tell a field that is still on its grid from one that was regridded or reduced."""
    return min(data.sizes.get("y", 0), data.sizes.get("x", 0)) > 1


def _from_cf(mapping: dict[str, Any], data: xr.DataArray) -> Any:
    """Make the projection of a rotated or Lambert grid. Cells are placed by their latitudes, so any sphere serves."""
    from cartopy import crs

    try:
        if mapping["grid_mapping_name"] == "rotated_latitude_longitude":
            pole = float(mapping["grid_north_pole_longitude"]), float(mapping["grid_north_pole_latitude"])
            return _rotated(*pole, data)
        parallels = np.unique(np.asarray(mapping["standard_parallel"], float)).tolist()
        origin = float(mapping["longitude_of_central_meridian"]), float(mapping["latitude_of_projection_origin"])
    except (KeyError, ValueError):  # the map then has the projection that suits its region
        return None
    return crs.LambertConformal(*origin, standard_parallels=parallels, cutoff=-30 * np.sign(parallels[0]))


def _rotated(pole_lon: float, pole_lat: float, data: xr.DataArray) -> Any:
    """Centre a rotated map on the data, as some domains lie across the rotated date line."""
    from cartopy import crs

    x, _ = projected(crs.RotatedPole(pole_lon, pole_lat), data["lat"].values, data["lon"].values)
    middle = _mean_longitude(x)
    return crs.RotatedPole(pole_lon, pole_lat, -round(middle / 180) * 180)


def projected(projection: Any, lat: np.ndarray, lon: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    from cartopy import crs

    points = projection.transform_points(crs.PlateCarree(), np.atleast_1d(lon), np.atleast_1d(lat))
    return points[..., 0], points[..., 1]


def outline(projection: Any, data: xr.DataArray) -> tuple[float, float, float, float]:
    """Find left, right, bottom and top of a field's cells."""
    x, y = projected(projection, data["lat"].transpose("y", "x").values, data["lon"].transpose("y", "x").values)
    left, right, bottom, top = np.nanmin(x), np.nanmax(x), np.nanmin(y), np.nanmax(y)
    half_x, half_y = (right - left) / max(x.shape[1] - 1, 1) / 2, (top - bottom) / max(y.shape[0] - 1, 1) / 2
    return left - half_x, right + half_x, bottom - half_y, top + half_y
