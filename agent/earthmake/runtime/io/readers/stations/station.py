"""A station, and what an item says of the one at which it was measured."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import xarray as xr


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


def placed(data: "xr.DataArray", station: Station) -> "xr.DataArray":
    """Name the station as the item's region, and give its position as the extent."""
    from ....core.grids import POINT  # with it comes xarray, which a listing of stations does without

    data.attrs["region"] = station.label
    if station.lat is not None and station.lon is not None:
        edges = (station.lat - POINT, station.lat + POINT, station.lon - POINT, station.lon + POINT)
        data.attrs["extent"] = " ".join(map(str, edges))
    if station.height is not None:
        data.attrs["station_height"] = station.height
    return data
