"""Which of ECMWF's products a file holds. The CDS does not say, and its files of many products look alike."""

import re

import numpy as np
import xarray as xr

from ..runtime.io.readers.coordinates import coordinate, degrees
from ..runtime.io.readers.dates import find_clock
from ..runtime.io.readers.opening import attribute, file_name
from .naming import Product, find_product

UNNAMED: Product = {"ecmwf": True}  # with ECMWF's names for its variables, and its file's name for the dataset
_INTERIM = re.compile(r"interim|\bera.?i(nt)?\b|class ?= ?ei\b")
_ERA5 = re.compile(r"era.?5")
_OTHERS = re.compile(
    r"\b(c?era.?(15|40|20c|sat)|cams|macc|eac4|seas\d|seasonal.(forecast|monthly|original)|hindcast|ifs|hres|tigge|s2s"
    r"|oras\d|efas|glofas|uerra|cerra|carra)\b|class ?= ?od\b"
)
_WEB_API = re.compile(r"_mars-|_grib2netcdf|webmars")  # which served ERA-Interim and the rest before the CDS did
# Degrees between the columns of ERA-Interim, ERA-40 and ERA-20C, of CAMS, and of the forecasts.
_OTHER_GRIDS = (0.75, 0.703125, 1.125, 0.4, 0.125, 0.0703125)
_FORECAST_DIMS = ("forecastMonth", "forecast_period", "forecast_reference_time", "leadtime")
ERA5_MEMBERS, ERA5_START = 10, 1940


def ecmwf_product(file: xr.Dataset, variable: xr.DataArray, named: Product) -> Product:
    """Take a file that has no title for ERA5 or ERA5-Land, unless something in it says otherwise.

    `named` is the product in the file's name, if there is one.
    """
    spacing = _spacing(file, variable)
    if not named and (other := _other_than_era5(file, variable, spacing)):
        return other
    if not np.isclose(spacing, 0.1, atol=1e-3):
        return find_product("ERA5", "", "")
    if variable.ndim > 3 and not variable.sizes.keys() & {"expver", "number"}:  # ERA5-Land has no levels
        return named or UNNAMED
    return find_product("ERA5-Land", "", "")


def _other_than_era5(file: xr.Dataset, variable: xr.DataArray, spacing: float) -> Product:
    """Find signs of another product in a file's history, name, dates and grid. With none, the product is empty."""
    text = " ".join([attribute(file, "history"), attribute(file, "source"), file_name(file)]).lower()
    words = text.replace("_", " ")
    if _OTHERS.search(words) or _is_forecast(file, variable) or _is_too_early(file, variable):
        return UNNAMED
    names_era5 = _ERA5.search(text)
    if _INTERIM.search(words):
        return UNNAMED if names_era5 else find_product("ERA-Interim", "", "")
    is_other_grid = np.isclose(spacing, _OTHER_GRIDS, rtol=1e-3).any()
    if not names_era5 and (is_other_grid or _WEB_API.search(text) or _written_before_era5(text)):
        return UNNAMED
    return {}


def _spacing(file: xr.Dataset, variable: xr.DataArray) -> float:
    lon = coordinate(file, variable, "longitude")
    if lon is None or lon.ndim != 1 or lon.size < 2:
        return np.nan
    return float(np.abs(np.diff(degrees(lon))).min())


def _is_forecast(file: xr.Dataset, variable: xr.DataArray) -> bool:
    return (
        any(dim in variable.dims for dim in _FORECAST_DIMS)
        or variable.sizes.get("step", 0) > 24  # ERA5's own forecasts have up to 24
        or variable.sizes.get("number", 0) > ERA5_MEMBERS
        or attribute(variable, "GRIB_dataType") in ("pf", "cf", "fcmean")
        or "GRIB_system" in variable.attrs
        or attribute(file, "GRIB_centre") not in ("", "ecmf")
    )


def _is_too_early(file: xr.Dataset, variable: xr.DataArray) -> bool:
    clock = find_clock(file, variable)
    if clock is None or not clock.numbers.size or not np.isfinite(clock.numbers).all():
        return False
    return bool(1800 < clock.decode(clock.numbers[:1])[0].year < ERA5_START - 1)  # climatologies have nominal years


def _written_before_era5(history: str) -> bool:
    written = re.search(r"(\d{4})-\d\d-\d\d[ \d:]* gmt by grib_to_netcdf", history)
    return bool(written and int(written[1]) < 2017)
