"""Methods that need each cell's whole record, applied to a grid one tile at a time."""

import threading
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr

from ...runtime.core.chunks import in_maps, whole

TILE_SIZE = 2**23  # values, of all inputs together
# xclim's options, NumPy's seed and Numba's threads are global, and a tile needs several times its size to work in.
_ONE_AT_A_TIME = threading.Lock()


def by_tiles(
    function: Callable[..., Any], inputs: Sequence[xr.DataArray], axis: Mapping[str, Any], size: int = TILE_SIZE
) -> xr.DataArray:
    """Apply a function to tiles of items on one grid, lazily where they are lazy.

    It gets an array in memory for each item, with the dimensions `series` and `time`, the item's units, and `lat`,
    which is NaN where the place is unknown. It returns one such array, whose steps are those of the time `axis`.
    """
    first = inputs[0]
    place = first.isel(time=0, drop=True)
    times = [item.indexes["time"] for item in inputs]
    input_units = [item.attrs["units"] for item in inputs]

    starts = np.cumsum([len(time) for time in times[:-1]], dtype=int)

    def on_tile(lat: np.ndarray, records: np.ndarray) -> np.ndarray:
        arrays = []
        for block, time, units in zip(np.split(records, starts, axis=-1), times, input_units, strict=True):
            coords = {"time": time, "lat": ("series", np.ravel(lat), {"units": "degrees_north"})}
            series = block.reshape(-1, len(time))
            arrays.append(xr.DataArray(series, coords, ("series", "time"), attrs={"units": units}))
        with _ONE_AT_A_TIME, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about empty cells, and attributes that items do not carry
            return np.asarray(function(*arrays), float).reshape(*records.shape[:-1], -1)

    # A tile must wait for nothing else, or Dask would load them all meanwhile. So the records are joined end to end,
    # and the latitudes are cut in advance.
    joined = xr.Variable.concat([item.variable.transpose("time", *place.dims) for item in inputs], "time")
    tiled = whole(xr.DataArray(joined), "time", size=size).variable
    lat = latitudes(place)
    if tiled.chunks:
        lat = lat.chunk({dim: tiled.chunksizes[dim] for dim in lat.dims})
    values = xr.apply_ufunc(
        on_tile,
        lat,
        tiled,
        input_core_dims=[[], ["time"]],
        output_core_dims=[["step"]],
        exclude_dims={"time"},
        dask="parallelized",
        output_dtypes=[float],
        dask_gufunc_kwargs={"output_sizes": {"step": len(axis["time"])}},
    )
    result = xr.DataArray(values.data, dims=(*place.dims, "time"), coords={**place.coords, **axis})
    return in_maps(result.transpose(*first.dims))


def latitudes(place: xr.DataArray) -> xr.Variable:
    """Give each cell's latitude, or that of the middle of what a series stands for."""
    lat = xr.Variable((), np.nan)
    if "lat" in place.coords:
        lat = place["lat"].variable.to_base_variable().compute()
    elif extent := place.attrs.get("extent"):
        south, north = map(float, extent.split()[:2])
        lat = xr.Variable((), (south + north) / 2)
    return lat.set_dims(dict(place.sizes))
