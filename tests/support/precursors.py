"""Monthly indices with a planted precursor."""

from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

YEARS = np.arange(1961, 2011)


def write_indices(later_sign=1):
    """Write indices of which zk foretells nino34, and give their spring and winter values by the spring's year."""
    random = np.random.default_rng(1)
    spring, other = random.normal(size=(2, len(YEARS)))
    winter = np.where(YEARS > 1990, later_sign, 1) * spring + 0.4 * random.normal(size=len(YEARS))
    from_july = np.pad(np.repeat(winter, 12), (6, 0))[:-6]
    monthly = {"nino34": from_july, "qx": np.repeat(other, 12), "zk": np.repeat(spring, 12)}
    time = pd.date_range("1961-01-01", periods=12 * len(YEARS), freq="MS")
    indices = xr.Dataset({name: ("time", values, {"units": "K"}) for name, values in monthly.items()}, {"time": time})
    Path("data").mkdir(exist_ok=True)
    indices.to_netcdf("data/indices.nc")
    return spring, winter
