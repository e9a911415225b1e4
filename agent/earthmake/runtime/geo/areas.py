"""Cell areas for totals, which need their true size where a mean needs proportions."""

import numpy as np
import xarray as xr

from ..core import grids
from ..core.errors import Declined
from ..core.estimates import ratio

# How far a cell's area may differ from that within its own bounds, and from an estimate by its neighbours.
EXACT, ROUGH = 0.01, 0.25


def true_areas(data: xr.DataArray) -> xr.DataArray:
    """Give the cells' areas in m2, or decline if they do not add up to the part of the globe that they span.

    They do not where a grid was thinned or coarsened while its `areacella` or its bounds were kept.
    """
    dims = grids.space_dims(data)
    if not dims:
        raise Declined("A total needs data on a grid.")
    areas = data["area"].transpose(*dims)
    whole = areas.values
    if grids.INSIDE in data.coords:
        whole = ratio(whole, grids.on_cells(data, grids.INSIDE), otherwise=0)
    checks = [(_within_bounds(data), EXACT), (_between_centres(data, dims), ROUGH)]
    if all(spanned is None for spanned, _ in checks):
        raise Declined("A total needs cell corners or a grid with rows and columns, and the file has neither.")
    for spanned, tolerance in checks:
        if spanned is not None and (used := (whole > 0) & (spanned > 0)).any():
            share = np.median(whole[used] / spanned[used])  # coasts and poles have cells that are cut
            if abs(share - 1) > tolerance:
                raise Declined(
                    f"The cell areas add up to {share:.1%} of what the grid spans. "
                    "They can weight a mean, but give no total."
                )
    return areas


def _within_bounds(data: xr.DataArray) -> np.ndarray | None:
    if "west" in data.coords:
        return grids.rectilinear_areas(*(data[edge].values for edge in ("south", "north", "west", "east")))
    lat, lon = grids.corners(data, "lat"), grids.corners(data, "lon")
    return None if lat is None or lon is None else grids.polygon_areas(lat, lon)


def _between_centres(data: xr.DataArray, dims: list[str]) -> np.ndarray | None:
    if len(dims) < 2 or min(data.sizes[dim] for dim in dims) < 3:
        return None
    lat, lon = grids.on_cells(data, "lat"), grids.on_cells(data, "lon")
    if "west" not in data.coords:
        return grids.areas_from_centres(lat, lon)
    south, north = np.clip(grids.inferred_edges(lat[:, 0]), -90, 90)
    return grids.rectilinear_areas(south, north, *grids.inferred_edges(np.unwrap(lon[0], period=360)))
