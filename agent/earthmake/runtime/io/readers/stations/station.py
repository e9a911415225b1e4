"""A station, and what an item says of the one at which it was measured."""

from typing import NamedTuple

import xarray as xr

from ....core.grids import POINT


class Station(NamedTuple):
    id: str
    name: str = ""
    lat: float | None = None
    lon: float | None = None
    height: float | None = None  # in metres above the sea

    @property
    def label(self) -> str:
        return self.name or self.id

    @property
    def position(self) -> str:
        """Say where it stands, as far as that is known."""
        parts = []
        if self.lat is not None and self.lon is not None:
            parts.append(f"{abs(self.lat):.2f}°{'NS'[self.lat < 0]}, {abs(self.lon):.2f}°{'EW'[self.lon < 0]}")
        if self.height is not None:
            parts.append(f"{self.height:.0f} m")
        return ", ".join(parts)


def placed(data: xr.DataArray, station: Station) -> xr.DataArray:
    """Name the station as the item's region, and give its position as the extent."""
    data.attrs["region"] = station.label
    if station.lat is not None and station.lon is not None:
        edges = (station.lat - POINT, station.lat + POINT, station.lon - POINT, station.lon + POINT)
        data.attrs["extent"] = " ".join(map(str, edges))
    if station.height is not None:
        data.attrs["station_height"] = station.height
    return data
