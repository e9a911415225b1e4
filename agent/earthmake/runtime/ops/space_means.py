"""Means over the horizontal grid."""

from typing import Annotated

import numpy as np
import xarray as xr

from ..core import notes
from ..core.declare import operation
from ..core.grids import SPACE, Box, extent, space_dims
from ..core.kinds import Kind
from .parameters import check_fraction


def _area_mean(kind: Kind, coverage: float) -> Kind:
    check_fraction("coverage", coverage)
    return kind.without(*SPACE)


@operation(gives=_area_mean)
def area_mean(
    data: xr.DataArray,
    coverage: Annotated[float, "least area with data, as a fraction of that of the best-covered time step"] = 0.5,
) -> xr.DataArray:
    """Mean over the grid, weighted by cell area.

    Weights are renormalised over the cells that have data. A series with no grid is passed on as it is.
    """
    dims = space_dims(data)
    if not dims:
        notes.note("The data have no grid. They are taken to be the area mean already.")
        return data
    if Box().share_in(box := extent(data)) < 0.98:
        notes.note(f"The area mean is over {box}.")
    weights = data["area"].transpose(*dims).values.ravel().astype(float)
    record = notes.later()

    def sums(field: np.ndarray) -> np.ndarray:
        rows = field.reshape(-1, weights.size)
        result = np.empty((len(rows), 2))
        for row, out in zip(rows, result, strict=True):  # a row at a time stays in the cache, also as float64
            out[:] = np.einsum("i,i->", row, weights, dtype=float), total
            if np.isnan(out[0]):
                valid = ~np.isnan(row)
                out[:] = np.einsum("i,i->", row[valid], weights[valid], dtype=float), weights[valid].sum()
        return result.reshape(*field.shape[: -len(dims)], *pair)

    def mean(both: np.ndarray) -> np.ndarray:
        area = both[..., 1]
        best = area.max(axis=-1, keepdims=True) if "time" in data.dims else area
        if (area < 0.99 * best).any():
            record(
                "warning",
                "The cells with data change over time. Each area mean is over the cells present, "
                f"and is missing where they cover under {coverage:.0%} of the fullest step's area.",
            )
        enough = (area > 0) & (area >= coverage * best)
        return np.where(enough, both[..., 0] / np.where(enough, area, 1), np.nan)

    # The sums keep the grid's axes, since Dask copies each block for a function that drops one.
    total, pair, field = weights.sum(), (*[1] * (len(dims) - 1), 2), data.transpose(..., *dims)
    if field.chunks is None:
        summed = sums(field.values)
    else:
        blocks = field.chunk(dict.fromkeys(dims, -1)).data
        summed = blocks.map_blocks(sums, chunks=(*blocks.chunks[: -len(dims)], *pair), meta=np.empty((0,) * field.ndim))
    rest = {name: coord.variable for name, coord in data.coords.items() if not set(coord.dims) & set(dims)}
    both = xr.DataArray(
        summed.squeeze(tuple(range(field.ndim - len(dims), field.ndim - 1))), rest, [*field.dims[: -len(dims)], "part"]
    )
    along = ["time"] if "time" in data.dims else []
    result = xr.apply_ufunc(
        mean,
        both,
        input_core_dims=[[*along, "part"]],
        output_core_dims=[along],
        dask_gufunc_kwargs={"allow_rechunk": True},
        dask="parallelized",
        output_dtypes=[float],
    )
    return result.transpose(*along, ...)
