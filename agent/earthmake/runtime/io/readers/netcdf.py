"""The NetCDF format."""

from pathlib import Path

import xarray as xr

from .loading import load
from .opening import open_netcdf
from .reader import Reader

__all__ = ["NetCDF", "load"]


class NetCDF(Reader):
    name = "netcdf"
    patterns = ("*.nc", "*.nc4", "*.cdf")
    signatures = (b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF")
    reference = "netcdf"  # this module, as the reader of files with standard names, which the catalog never opens

    def recognises(self, path: Path, start: bytes) -> bool:
        return start.startswith(self.signatures) or self.matches(path.name)

    def open(self, path: Path) -> xr.Dataset:
        return open_netcdf(path)
