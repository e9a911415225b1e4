"""One storm's best track as an item: its wind or its pressure in time, with its positions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cftime
import numpy as np
import xarray as xr

from ....runtime.core.errors import Declined
from ....runtime.core.timeaxis import INSTANT, reweighed
from .track_formats import read_fixes

QUANTITIES = {"wind": ("maximum sustained wind", "knot"), "pressure": ("central pressure", "hPa")}


def load(paths: Sequence[str], lazy: bool, storm: str, quantity: str) -> xr.DataArray:
    """Read the fixes of the storm with this id."""
    fixes = read_fixes(Path(paths[0]))[1]
    fixes = fixes[fixes["id"] == storm]
    if fixes.empty:
        raise Declined(f"{paths[0]} has no storm {storm}.")
    times = [cftime.DatetimeProlepticGregorian(*time.timetuple()[:5]) for time in fixes["time"]]
    coords: dict[str, Any] = {"time": np.array(times, dtype=object)}
    for name, column in {"at_lat": "lat", "at_lon": "lon", "tropical": "tropical"}.items():
        coords[name] = ("time", fixes[column].to_numpy(float))
    name, units = QUANTITIES[quantity]
    attrs = {"units": units, "long_name": name, "variable": quantity, "frequency": INSTANT}
    attrs["reason"] = f"The best track gives no {name} then."
    return reweighed(xr.DataArray(fixes[quantity].to_numpy(float), coords, "time", attrs=attrs))
