"""A track is a series whose coordinates `at_lat` and `at_lon` say where each value lies."""

import numpy as np
import xarray as xr

from ..core.errors import Declined
from ..core.kinds import Kind


def require_track(kind: Kind, name: str) -> None:
    if kind.dims - {"time"}:
        raise Declined(f"`{name}` is a step from `storm_centre`, `area_min` or `area_max`, with one place at a time.")


def places(track: xr.DataArray) -> tuple[np.ndarray, np.ndarray]:
    """Give a track's latitudes and longitudes, with NaN where it has no value."""
    if "at_lat" not in track.coords or "at_lon" not in track.coords:
        raise Declined(f"The {track.attrs['long_name']} has no positions. Arithmetic and means drop them.")
    missing = np.isnan(track.values)
    return np.where(missing, np.nan, track["at_lat"].values), np.where(missing, np.nan, track["at_lon"].values)


def seconds(data: xr.DataArray) -> np.ndarray:
    """Count the seconds since the first time."""
    times = data["time"].values
    return np.array([(time - times[0]).total_seconds() for time in times])
