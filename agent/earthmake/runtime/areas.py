"""Cell areas for totals. A mean needs them only in proportion, but a total needs their true size."""

import numpy as np
import xarray as xr

from . import grids
from .errors import Declined

TOLERANCE = 0.1  # coasts and fitted poles move a model's own areas by a few percent


def true_areas(data: xr.DataArray) -> xr.DataArray:
    """The cells' areas in m2, declined unless they add up to the part of the globe that the grid spans.

    They do not where a grid was thinned, or was coarsened while its `areacella` or its bounds were kept.
    """
    dims = grids.space_dims(data)
    if not dims:
        raise Declined("A total needs data on a grid.")
    areas = data["area"].transpose(*dims)
    spanned = _spanned(data, dims)
    used = (areas.values > 0) & (spanned > 0)
    share = areas.values[used].sum() / spanned[used].sum() if used.any() else 0.0
    if abs(share - 1) > TOLERANCE:
        raise Declined(
            f"The cell areas add up to {share:.1%} of what the grid spans. They can weight a mean, but give no total."
        )
    return areas


def _spanned(data: xr.DataArray, dims: list[str]) -> np.ndarray:
    """Each cell's area as far as halfway to its neighbours, or within its own bounds where it has none."""
    lat = data["lat"]
    if "south" in data.coords:
        south, north = np.clip(_edges(data, "lat", "south", "north"), -90, 90)
        west, east = _edges(data, "lon", "west", "east") if "lon" in dims else (np.zeros(1), np.full(1, 360.0))
        return grids.rectilinear_areas(south, north, west, east).reshape([data.sizes[dim] for dim in dims])
    if lat.ndim == 2 and min(lat.shape) > 1:
        return grids.areas_from_centres(lat.transpose(*dims).values, data["lon"].transpose(*dims).values)
    count = sum(str(name).startswith("corner_lat_") for name in data.coords)
    if not count:
        raise Declined("The grid has neither cell corners nor neighbours to check its areas by, so it gives no total.")
    corners = (
        np.stack([data[f"corner_{axis}_{n}"].transpose(*dims) for n in range(count)], -1) for axis in ("lat", "lon")
    )
    return grids.polygon_areas(*corners)


def _edges(data: xr.DataArray, axis: str, low: str, high: str) -> tuple[np.ndarray, np.ndarray]:
    centres = data[axis].values
    if len(centres) < 3:
        return data[low].values, data[high].values
    # The nearer neighbour sets the width, since a selection may have left a hole beside a cell.
    apart = np.abs((np.diff(centres) + 180) % 360 - 180)
    width = np.minimum(np.r_[apart[0], apart], np.r_[apart, apart[-1]])
    return centres - width / 2, centres + width / 2
