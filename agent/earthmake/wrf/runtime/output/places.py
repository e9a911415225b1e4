"""What operations on storms share: a field's positions and times, and its values between the cells."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
import xarray as xr

from ....runtime.core import units
from ....runtime.core.errors import Declined, listing
from ....runtime.core.kinds import Kind
from ....runtime.geo import bearings

FASTEST = 45.0  # m/s: no storm travels so fast


def require_snapshots(kind: Kind) -> None:
    if kind.dims != {"time", "y", "x"}:
        raise Declined(
            f"It needs a field of WRF output on one level, in time. The dimensions are {listing(sorted(kind.dims))}."
        )


def positions(field: xr.DataArray) -> tuple[np.ndarray, np.ndarray]:
    """Give the latitudes and longitudes of a field at one time."""
    if json.loads(field.attrs.get("projection", "{}")).get("MAP_PROJ") == 0:
        raise Declined("The run is idealised, so its cells have no places on the globe.")
    return field["lat"].transpose("y", "x").values, field["lon"].transpose("y", "x").values


def series_of(data: xr.DataArray, values: np.ndarray) -> xr.DataArray:
    """Put numbers on an item's time axis."""
    return xr.DataArray(values, {name: data[name].variable for name in ("time", "days")}, "time")


def track_of(data: xr.DataArray, values: np.ndarray, lat: np.ndarray, lon: np.ndarray) -> xr.DataArray:
    return series_of(data, values).assign_coords(at_lat=("time", lat), at_lon=("time", lon))


def spacing(field: xr.DataArray) -> list[float]:
    """Measure the mean true length of the grid's steps along y and along x, in metres."""
    return [float(lengths.mean()) for lengths in bearings.step_lengths(*positions(field))]


def kilometres(name: str, length: str) -> float:
    number = units.magnitude(length, "km")
    if number <= 0:
        raise Declined(f"`{name}` is a length above zero, such as 300 km, not {length}.")
    return number


def require_same_times(data: xr.DataArray, other: xr.DataArray) -> None:
    one, two = _moments(data), _moments(other)
    if one and two and one != two:
        raise Declined(f"The two inputs are for other times: {listing(one, 4)} against {listing(two, 4)}.")


def _moments(data: xr.DataArray) -> list[str]:
    if "time" in data.dims:
        return [time.isoformat()[:16] for time in data["time"].values]
    if "at_time" in data.coords and data.notnull().any():
        return [data["at_time"].item()]
    return []


def sampled(field: xr.DataArray, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Interpolate a field at one time bilinearly to places, which make the last axes. Outside it is NaN."""
    values = field.transpose(..., "y", "x").values
    if np.isnan(lat).any():
        return np.full(values.shape[:-2] + lat.shape, np.nan)
    found = bearings.indices_of(*positions(field), lat, lon)
    y, x = np.nan_to_num(found)
    # A place on the last row or column belongs to the square before it.
    row = np.minimum(y.astype(int), values.shape[-2] - 2)
    column = np.minimum(x.astype(int), values.shape[-1] - 2)
    north, east = y - row, x - column
    result = (
        values[..., row, column] * (1 - north) * (1 - east)
        + values[..., row, column + 1] * (1 - north) * east
        + values[..., row + 1, column] * north * (1 - east)
        + values[..., row + 1, column + 1] * north * east
    )
    return np.where(np.isnan(found[0]), np.nan, result)


def at_each_time(
    data: xr.DataArray, function: Callable[[xr.DataArray, Any], Any], axes: dict[str, Any]
) -> xr.DataArray:
    """Replace a field's grid by these axes. The function takes it at one time, and that time's index."""
    data = data.transpose("time", ..., "y", "x", missing_dims="ignore")
    if "time" in data.dims:
        values = np.stack([function(data.isel(time=step), step) for step in range(data.sizes["time"])])
    else:
        values = function(data, ())
    kept = {name: coord.variable for name, coord in data.coords.items() if not {"y", "x"} & set(coord.dims)}
    return xr.DataArray(values, kept | axes, [*data.dims[:-2], *axes])


def nominal_spacing(field: xr.DataArray) -> float:
    """Give WRF's dx in metres, or for another model's grid the side of its largest cell."""
    return json.loads(field.attrs.get("projection", "{}")).get("DX") or float(np.sqrt(field["area"].values.max()))
