"""A station's monthly record as JSON: {"variable": "tas", "units": "degC", "start": "1981-01", "values": [...]}."""

import json
from pathlib import Path

import numpy as np
import xarray as xr

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.io.readers.reader import Reader


class StationJson(Reader):
    name = "station_json"
    patterns = ("*.station.json",)

    def open(self, path: Path) -> xr.Dataset:
        try:
            record = json.loads(path.read_bytes())
            values = np.array(record["values"], dtype=float)  # null becomes NaN
            months = xr.date_range(record["start"], periods=len(values), freq="MS")
            series = xr.DataArray(values, {"time": months}, attrs={"units": record["units"]})
            return xr.Dataset({record["variable"]: series})
        except (KeyError, TypeError, ValueError) as error:
            raise Declined(f"It is not a station's record: {error!r}.") from None
