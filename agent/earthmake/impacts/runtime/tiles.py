"""Methods that need each cell's whole record, applied to a grid one tile at a time."""

import tempfile
import threading
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr

TILE_BYTES = 2**26
# xclim's options, NumPy's seed and Numba's threads are global, and a tile needs several times its size to work in.
_ONE_AT_A_TIME = threading.Lock()


def by_tiles(function: Callable[..., Any], inputs: Sequence[xr.DataArray], axis: Mapping[str, Any]) -> xr.DataArray:
    """Apply a function to tiles of items on one grid, lazily where they are lazy.

    It gets an array in memory for each item, with the dimensions `series` and `time`, the item's units, and `lat`,
    which is NaN where the place is unknown. It returns one such array, whose steps are those of the time `axis`.
    """
    first = inputs[0]
    place = first.isel(time=0, drop=True)
    templates = [({"time": each.indexes["time"]}, {"units": each.attrs["units"]}) for each in inputs]

    def on_tile(lat: np.ndarray, *blocks: np.ndarray) -> np.ndarray:
        shape, arrays = blocks[0].shape[:-1], []
        for block, (coords, attrs) in zip(blocks, templates, strict=True):
            array = xr.DataArray(block.reshape(-1, block.shape[-1]), coords, ("series", "time"), attrs=attrs)
            arrays.append(array.assign_coords(lat=("series", np.ravel(lat), {"units": "degrees_north"})))
        with _ONE_AT_A_TIME, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about empty cells, and attributes that items do not carry
            return np.asarray(function(*arrays), float).reshape(*shape, -1)

    cells = max(TILE_BYTES // (8 * sum(each.sizes["time"] for each in inputs)), 1)
    tile = _tile_shape(place, cells)
    values = xr.apply_ufunc(
        on_tile,
        latitudes(place),
        *(_in_tiles(each.variable.transpose("time", *place.dims), tile) for each in inputs),
        input_core_dims=[[], *[["time"]] * len(inputs)],
        output_core_dims=[["step"]],
        exclude_dims={"time"},
        dask="parallelized",
        output_dtypes=[float],
        dask_gufunc_kwargs={"output_sizes": {"step": len(axis["time"])}},
    )
    result = xr.DataArray(values.data, dims=(*place.dims, "time"), coords={**place.coords, **axis})
    return result.transpose(*first.dims)


def latitudes(place: xr.DataArray) -> xr.Variable:
    """Give each cell's latitude, or that of the middle of what a series stands for."""
    lat = xr.Variable((), np.nan)
    if "lat" in place.coords:
        lat = place["lat"].variable.to_base_variable().compute()
    elif extent := place.attrs.get("extent"):
        south, north = map(float, extent.split()[:2])
        lat = xr.Variable((), (south + north) / 2)
    return lat.set_dims(dict(place.sizes))


def _tile_shape(place: xr.DataArray, cells: int) -> list[int]:
    """Fit whole rows into so many cells."""
    shape: list[int] = []
    for size in reversed(place.shape):
        shape.insert(0, min(size, cells))
        cells = max(cells // size, 1)
    return shape


def _in_tiles(values: xr.Variable, tile: list[int]) -> xr.Variable:
    """Chunk a lazy record by space and not by time.

    Files are chunked by time, so Dask's own rechunking would hold the whole record in memory. One that is larger
    than a tile passes through a temporary file, which is removed with the last reference to it.
    """
    if values.chunks is None:
        return values
    if tuple(tile) == values.shape[1:]:
        return values.chunk(-1)
    import dask.array
    import h5py

    stored = h5py.File(tempfile.TemporaryFile(), "w").create_dataset("values", values.shape, values.dtype)  # noqa: SIM115
    dask.array.store(values.data, stored)
    return values.copy(data=dask.array.from_array(stored, chunks=(-1, *tile), name=False, lock=True))
