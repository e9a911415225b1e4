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
    if grids.INSIDE in data.coords:  # a region has left only a part of each cell's area
        whole = ratio(whole, grids.on_cells(data, grids.INSIDE), otherwise=0)
    within_bounds = _within_bounds(data)
    between_centres = _between_centres(data, dims)
    if within_bounds is None and between_centres is None:
        raise Declined("A total needs cell corners or a grid with rows and columns, and the file has neither.")
    if within_bounds is not None:
        _check_against(whole, within_bounds, EXACT)
    if between_centres is not None:
        _check_against(whole, between_centres, ROUGH)
    return areas


def _check_against(areas: np.ndarray, spanned: np.ndarray, tolerance: float) -> None:
    used = (areas > 0) & (spanned > 0)
    if not used.any():
        return
    share = np.median(areas[used] / spanned[used])  # coasts and poles have cells that are cut
    if abs(share - 1) > tolerance:
        raise Declined(
            f"The cell areas add up to {share:.1%} of what the grid spans. They can weight a mean, but give no total."
        )


def _within_bounds(data: xr.DataArray) -> np.ndarray | None:
    if "west" in data.coords:
        return grids.rectilinear_areas(*(data[edge].values for edge in ("south", "north", "west", "east")))
    lat, lon = grids.corners(data, "lat"), grids.corners(data, "lon")
    if lat is None or lon is None:
        return None
    return grids.polygon_areas(lat, lon)


def _between_centres(data: xr.DataArray, dims: list[str]) -> np.ndarray | None:
    if len(dims) < 2 or min(data.sizes[dim] for dim in dims) < 3:
        return None
    lat, lon = grids.on_cells(data, "lat"), grids.on_cells(data, "lon")
    if "west" not in data.coords:
        return grids.areas_from_centres(lat, lon)
    south, north = np.clip(grids.inferred_edges(lat[:, 0]), -90, 90)
    return grids.rectilinear_areas(south, north, *grids.inferred_edges(np.unwrap(lon[0], period=360)))
