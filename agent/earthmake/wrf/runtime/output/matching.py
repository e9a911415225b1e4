"""Bringing a run and what was observed to the same times and the same cells."""

import numpy as np
import xarray as xr

from ....runtime.core import timeaxis
from ....runtime.core.errors import Declined
from ....runtime.core.grids import on_cells, space_dims
from ....runtime.geo import bearings
from .places import positions, sampled

NEAR = 0.25  # hours. Airports report some minutes before or after the hour.
MUCH_FINER = 0.5  # the ratio of cell areas below which a field is averaged, and not interpolated
MIN_COVER = 0.9  # of a cell by finer cells that have data


def at_times(reference: xr.DataArray, run: xr.DataArray) -> xr.DataArray:
    """Give each output time the nearest step that has a value, if it is `NEAR` and no other output time is nearer."""
    if reference.dims == ("time",) and reference.notnull().any():
        reference = reference.dropna("time")
    ours = timeaxis.hours(run, run["time"].values[0])
    theirs = hours_since_start(reference, run)
    nearest = _nearest(theirs, ours)
    is_near = np.abs(theirs[nearest] - ours) <= NEAR + 1e-6
    is_mutual = _nearest(ours, theirs[nearest]) == np.arange(len(ours))
    return on_axis_of(reference.isel(time=nearest), run).where(xr.Variable("time", is_near & is_mutual))


def on_axis_of(data: xr.DataArray, run: xr.DataArray) -> xr.DataArray:
    return data.assign_coords(time=run["time"].variable, days=run["days"].variable)


def hours_since_start(reference: xr.DataArray, run: xr.DataArray) -> np.ndarray:
    """Count from the run's first output time. The two may name the Gregorian calendar differently."""
    first = run["time"].values[0]
    day = timeaxis.date_like(reference["time"].values[0], first.year, first.month, first.day)
    return timeaxis.hours(reference, day.replace(hour=first.hour, minute=first.minute))


def _nearest(ascending: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    return np.searchsorted((ascending[1:] + ascending[:-1]) / 2, wanted)


def around(field: xr.DataArray, run: xr.DataArray) -> xr.DataArray:
    """Cut a field to the run's surroundings, as rows and columns. A global one then has no seam there."""
    if space_dims(field) == ["y", "x"]:
        return field
    middle = np.degrees(np.angle(np.exp(1j * np.radians(run["lon"].values)).sum()))
    rows = _reaching(field["lat"].values, run["lat"].values)
    columns = _reaching((field["lon"].values - middle + 180) % 360, (run["lon"].values - middle + 180) % 360)
    part = field.isel(lat=rows, lon=columns).transpose(..., "lat", "lon")
    coords = {name: coord.variable for name, coord in part.coords.items() if not {"lat", "lon"} & set(coord.dims)}
    for name in {"lat", "lon", "area", "terrain"} & set(part.coords):
        coords[name] = xr.Variable(("y", "x"), on_cells(part, name))
    coords |= {"y": xr.Variable("y", np.arange(len(rows))), "x": xr.Variable("x", np.arange(len(columns)))}
    return xr.DataArray(part.data, coords, [*part.dims[:-2], "y", "x"], attrs=part.attrs)


def _reaching(axis: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Index an axis in ascending order, from its last value before the wanted ones to its first after them."""
    order = np.argsort(axis)
    first, last = np.searchsorted(axis[order], [wanted.min(), wanted.max()])
    if last == 0 or first == len(axis) or len(axis) < 2:
        raise Declined("The reference's grid does not reach the run's domain.")
    return order[max(first - 1, 0) : last + 1]


def on_grid_of(field: xr.DataArray, target: xr.DataArray) -> np.ndarray:
    """Give a field's values in another grid's cells. The last two axes are rows and columns."""
    if "time" in field["lat"].dims or "time" in target["lat"].dims:  # a nest that moves
        steps = range(field.sizes["time"])
        return np.stack([on_grid_of(field.isel(time=step), target.isel(time=step)) for step in steps])
    if np.nanmax(field["area"].values) < MUCH_FINER * np.nanmax(target["area"].values):
        return _averaged(field, target)
    return sampled(field, *positions(target))


def _averaged(field: xr.DataArray, target: xr.DataArray) -> np.ndarray:
    """Average the cells whose centres lie in each coarse cell, with their areas as weights."""
    from scipy.sparse import csr_array

    # A rim of further cells lets the outer halves of the outermost ones be found.
    lat, lon = _with_rim(target)
    rows, columns = np.floor(bearings.indices_of(lat, lon, *positions(field)).reshape(2, -1) - 0.5)
    shape = target.sizes["y"], target.sizes["x"]
    inside = np.flatnonzero((rows >= 0) & (rows < shape[0]) & (columns >= 0) & (columns < shape[1]))
    cells = (rows[inside] * shape[1] + columns[inside]).astype(int)
    weights = csr_array((on_cells(field, "area").ravel()[inside], (cells, inside)), (np.prod(shape), len(rows)))

    values = field.transpose(..., "y", "x").values
    maps = values.reshape(-1, len(rows)).T.astype(float)
    covered = weights @ np.isfinite(maps).astype(float)
    # Only a cell whose corners lie in the fine grid is filled by it. A count of centres would be too rough for that.
    corners = [_in_fours(lat).mean(axis=0), _in_fours(lon).mean(axis=0)]
    within = np.isfinite(bearings.indices_of(*_with_rim(field), *corners)[0])
    is_filled = _in_fours(within).all(axis=0).reshape(-1, 1)
    is_known = is_filled & (covered > 0) & (covered >= MIN_COVER * weights.sum(axis=1)[:, None])
    means = (weights @ np.nan_to_num(maps)) / np.where(is_known, covered, np.nan)
    return means.T.reshape(*values.shape[:-2], *shape)


def _in_fours(values: np.ndarray) -> np.ndarray:
    """Stack the four values around each point between rows and columns."""
    return np.stack([values[:-1, :-1], values[1:, :-1], values[:-1, 1:], values[1:, 1:]])


def _with_rim(field: xr.DataArray) -> list[np.ndarray]:
    """Give a grid's latitudes and longitudes, carried on by one cell on each side."""
    lat, lon = positions(field)
    lon = np.unwrap(np.unwrap(lon, period=360, axis=0), period=360, axis=1)
    return [np.pad(each, 1, "reflect", reflect_type="odd") for each in (lat, lon)]
