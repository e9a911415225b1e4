"""What is needed to set grids and stations side by side."""

import xarray as xr

from ..core.declare import operation
from ..core.errors import Declined
from ..core.grids import SPACE, space_dims
from ..core.kinds import Kind, kind_of
from ..geo.cutting import at_point
from .ensemble import common_kind, stacked
from .selection import select


def _point_of(station: Kind) -> dict[str, float]:
    if station.extent is None or not station.extent.is_point:
        raise Declined(
            "The station's files do not say where it stands. Put the service's list of stations among the data, or "
            "give the place with `at_points`."
        )
    box = station.extent
    return {"lat": round((box.south + box.north) / 2, 5), "lon": round((box.west + box.east) / 2, 5)}


def _at_station(kind: Kind, stations: Kind) -> Kind:
    kind.require("lon", "x", "cell")
    select.check(kind, region=_point_of(stations))
    return kind.without(*SPACE).but(region=stations.region, extent=stations.extent, cells="")


@operation(gives=_at_station, acts="selects", adds_key="station")
def at_stations(data: xr.DataArray, stations: xr.DataArray) -> xr.DataArray:
    """Take the grid cell that holds each station of a second input. The results have the key `station`.

    Nothing is interpolated, and nothing is corrected for the station's height.
    """
    cell = at_point(data, **_point_of(kind_of(stations)))
    series = cell.isel(dict.fromkeys(space_dims(cell), 0), drop=True)
    return series.assign_attrs(reason="The station's cell has too few data, as one at sea has in a field of the land.")


def _mid_range(kinds: list[Kind]) -> Kind:
    if sorted(kind.variable for kind in kinds) != ["tasmax", "tasmin"]:
        raise Declined("It needs the variables tasmax and tasmin, and `over: variable`.")
    return common_kind(kinds).but(variable="tas", name="mean of daily maximum and minimum temperature")


@operation(gives=_mid_range)
def mid_range(items: list[xr.DataArray]) -> xr.DataArray:
    """Compute the mean temperature as (tasmax + tasmin) / 2, as a reduction `over: variable`.

    This is how WMO-No. 1203 takes it at stations that read only the day's extremes.
    """
    return stacked(items).mean("item", skipna=False).assign_attrs(variable="tas")
