"""What operations on storms share: a field's positions and times, and tracks.

A track is a series whose coordinates `at_lat` and `at_lon` say where each value lies.
"""

import json

import numpy as np
import xarray as xr

from ..errors import Declined, listing
from ..kinds import Kind


def require_snapshots(kind: Kind) -> None:
    if kind.dims != {"time", "y", "x"}:
        raise Declined(
            f"It needs a field of WRF output on one level, in time. The dimensions are {listing(sorted(kind.dims))}."
        )


def positions(field: xr.DataArray) -> tuple[np.ndarray, np.ndarray]:
    """The latitudes and longitudes of a field at one time."""
    if json.loads(field.attrs.get("projection", "{}")).get("MAP_PROJ") == 0:
        raise Declined("The run is idealised, so its cells have no places on the globe.")
    return field["lat"].transpose("y", "x").values, field["lon"].transpose("y", "x").values


def seconds(data: xr.DataArray) -> np.ndarray:
    """Since the first time."""
    times = data["time"].values
    return np.array([(time - times[0]).total_seconds() for time in times])


def series_of(data: xr.DataArray, values: np.ndarray) -> xr.DataArray:
    """Numbers on an item's time axis."""
    return xr.DataArray(values, {name: data[name].variable for name in ("time", "days")}, "time")


def track_of(data: xr.DataArray, values: np.ndarray, lat: np.ndarray, lon: np.ndarray) -> xr.DataArray:
    return series_of(data, values).assign_coords(at_lat=("time", lat), at_lon=("time", lon))
