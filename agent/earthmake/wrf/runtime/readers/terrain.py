"""The terrain that geogrid gave a domain, for the preview of an experiment."""

from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from ..simulation.fields import open_raw
from .wrfout import projection_of

NAME = "terrain height"


def load(static: list[str], lazy: bool, domain: str) -> xr.DataArray:
    with open_raw(Path(static[0]).with_name(f"geo_em.{domain}.nc")) as file:
        height, lat, lon = (file[name][0].astype(float) for name in ("HGT_M", "XLAT_M", "XLONG_M"))
        area = float(file.DX) * float(file.DY) / (file["MAPFAC_MX"][0] * file["MAPFAC_MY"][0])
        attrs = {"units": "m", "long_name": NAME, "projection": projection_of(file)}
    dims = ("y", "x")
    coords: dict[str, Any] = {"lat": (dims, lat), "lon": (dims, lon), "area": (dims, area)}
    coords |= {"y": np.arange(lat.shape[0]), "x": np.arange(lat.shape[1])}
    return xr.DataArray(height, coords, dims, attrs=attrs)
