"""Generated series and ocean fields as items in memory."""

import cftime
import numpy as np
import xarray as xr

from earthmake.runtime.core import grids, timeaxis

SAMPLE = cftime.DatetimeNoLeap(2000, 1, 1)


def made(values, units="K", start=1950, frequency="mon", difference=False, **axes):
    """An item with `values` on (time, *axes). With no frequency it has no time. `bounds` are the levels' edges."""
    bounds = axes.pop("bounds", None)
    values = np.asarray(values, float)
    coords = {name: np.asarray(axis) for name, axis in axes.items()}
    if frequency:
        first = start if frequency == "yr" else start * 12
        coords |= timeaxis.regular_axis(SAMPLE, first + np.arange(len(values)), frequency)
    if "level" in axes:
        coords["level"] = ("level", np.asarray(axes["level"], float), {"units": "m"})
    if bounds is not None:
        coords |= {"level_top": ("level", bounds[:-1]), "level_bottom": ("level", bounds[1:])}
    if "lon" in axes:
        (south, north), (west, east) = (grids.inferred_edges(coords[name].astype(float)) for name in ("lat", "lon"))
        coords |= {"south": ("lat", south), "north": ("lat", north), "west": ("lon", west), "east": ("lon", east)}
        coords["area"] = (("lat", "lon"), grids.rectilinear_areas(south, north, west, east))
    attrs = {"units": units, "frequency": frequency, "difference": int(difference), "long_name": "signal"}
    return xr.DataArray(values, dims=(["time"] if frequency else []) + list(axes), coords=coords, attrs=attrs)


def red_noise(random, shape, lag1):
    """AR(1) noise of unit variance along the first axis."""
    noise = random.standard_normal(shape)
    for step in range(1, len(noise)):
        noise[step] = lag1 * noise[step - 1] + np.sqrt(1 - lag1**2) * noise[step]
    return noise
