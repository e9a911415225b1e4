"""ECMWF's GRIB, through cfgrib."""

import tempfile
from collections.abc import Hashable
from pathlib import Path

import numpy as np
import xarray as xr

from ...core.errors import Declined
from ...core.variables import Table
from .opening import checked_start, named, once_per_file
from .reader import Reader

_PRODUCTS = {"ea": "ERA5", "l5": "ERA5-Land", "ei": "ERA-Interim"}  # by MARS class
_GRID = ("gridType", "Ni", "Nj", "latitudeOfFirstGridPointInDegrees", "longitudeOfFirstGridPointInDegrees")
_AXES = ("valid_time", "isobaricInhPa", "hybrid", "latitude", "longitude")  # kept even where they have one value
_FIELD = ("level", "number", "validityDate", "validityTime")


class Grib(Reader):
    name = "grib"
    patterns = ("*.grib", "*.grb", "*.grib1", "*.grib2", "*.grb2")
    env = "grib"

    def recognises(self, path: Path, start: bytes) -> bool:
        is_netcdf = start.startswith((b"CDF", b"\x89HDF"))  # the CDS sends what it has under the name that was asked
        return start.startswith(b"GRIB") or (self.matches(path.name) and not is_netcdf)

    def describe(self, path: Path, variables: Table, asked_for: bool) -> str | None:
        with named(path):
            return None if self.open(path).data_vars else "grib"

    def open(self, path: Path) -> xr.Dataset:
        """Open all of a file's variables, each on axes of its own. That of another centre has none."""
        return _opened(path.absolute())


@once_per_file(64)  # GRIB has no header, so to open a file is to go through all of it
def _opened(path: Path) -> xr.Dataset:
    import cfgrib
    import eccodes

    checked_start(path)
    try:
        attrs = _checked_attributes(path)
    except (eccodes.CodesInternalError, EOFError) as error:
        raise Declined(f"It is truncated or damaged: {error}.") from None
    if not attrs:
        return xr.Dataset()
    with tempfile.TemporaryDirectory() as scratch:  # cfgrib would leave its index beside the data
        settings = {
            "indexpath": f"{scratch}/{{short_hash}}.idx",
            "time_dims": ["valid_time"],
            "squeeze": False,
            "errors": "raise",
            "values_dtype": np.dtype(float),
        }
        parts = cfgrib.open_datasets(str(path), backend_kwargs=settings, decode_times=False)
    variables: dict[Hashable, xr.DataArray] = {}
    for number, part in enumerate(parts):
        part = part.squeeze([dim for dim in part.dims if part.sizes[dim] == 1 and dim not in _AXES], drop=True)
        if number:  # its times or levels may differ from those of the first part
            part = part.rename({dim: f"{dim}_{number}" for dim in part.dims if dim != "number"})
        variables |= part.data_vars
    return xr.Dataset(variables, attrs=attrs)


def _checked_attributes(path: Path) -> dict[str, str]:
    """Name the product, and decline what cfgrib would pass over: of two messages for one field, it takes the first."""
    import cfgrib

    layouts: dict[str, tuple[object, ...]] = {}
    fields = set()
    for _, message in cfgrib.FileStream(str(path), errors="raise").items():
        if message["centre"] != "ecmf":
            return {}
        name = message["cfVarName"]
        if message["gridType"] not in ("regular_ll", "regular_gg") or message.get("jPointsAreConsecutive"):
            raise Declined(f"Its grid ({message['gridType']}) is not regular. Ask the CDS for one with `grid`.")
        layout = tuple(map(message.get, ("typeOfLevel", "stepType", *_GRID)))
        if layouts.setdefault(name, layout) != layout:
            raise Declined(f"It holds {name} on several grids or kinds of level or step. Split it with grib_copy.")
        field = (name, *map(message.get, _FIELD))
        if field in fields:
            raise Declined(f"It holds {name} twice for {message['validityDate']}, as a set of forecasts does.")
        fields.add(field)
    attrs = {"GRIB_centre": "ecmf", "GRIB_edition": str(message["edition"]), "GRIB_stream": message.get("stream", "")}
    archive = message.get("class")
    if archive in _PRODUCTS:
        attrs["title"] = _PRODUCTS[archive]
    elif archive:  # an operational forecast is no reanalysis
        attrs["source_id"] = f"ECMWF-{archive}"
    return attrs
