"""A table's series as that of a station."""

from collections.abc import Sequence
from typing import Any

import xarray as xr

from ....runtime.io.readers import table
from ....runtime.io.readers.stations.station import Station, placed


def load(paths: Sequence[str], lazy: bool, station: Sequence[Any], **options: Any) -> xr.DataArray:
    return placed(table.load(paths, lazy, **options), Station(*station))
