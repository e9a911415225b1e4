"""Monthly indices with a planted precursor, and the real ones of ENSO."""

from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
from scipy.signal import detrend

EL_NINO = "What predicts next winter's El Niño in spring?"
ORAS5 = "XRO_indices_oras5.nc"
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


def warm_water_skill(shared, first_year):
    """Correlate March-May warm water volume with the next December-February Niño 3.4, from this spring on."""
    indices = xr.load_dataset(shared / "enso" / ORAS5).sel(time=slice(str(first_year), None))
    spring = indices["WWV"].values.reshape(-1, 12)[:-1, 2:5].mean(1)
    winter = indices["Nino34"].values[11:-1].reshape(-1, 12)[:, :3].mean(1)
    return np.corrcoef(detrend(spring), detrend(winter))[0, 1]


def write_shuffled(shared):
    """Copy the real indices, with the years of Niño 3.4 shuffled."""
    indices = xr.load_dataset(shared / "enso" / ORAS5)
    indices["Nino34"].values = np.random.default_rng(0).permutation(indices["Nino34"].values.reshape(-1, 12)).ravel()
    indices.to_netcdf(ORAS5)
    return Path(ORAS5)
