"""Chunks for calculations that need a whole axis at once."""

import xarray as xr


def whole(data: xr.DataArray, *dims: str) -> xr.DataArray:
    """A lazy item in chunks that span these dimensions. One in memory is passed on."""
    if data.chunks is None:
        return data
    return data.chunk({**dict.fromkeys(data.dims, "auto"), **dict.fromkeys(dims, -1)})
