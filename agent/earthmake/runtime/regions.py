"""Regions by name or by box, and the cells that lie in them."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from .errors import Declined, unknown
from .grids import Box, eastward, space_dims

EDGE = 1e-4  # degrees: a centre this close to a region's edge is inside, however it was rounded


@dataclass(frozen=True)
class Region:
    name: str
    box: Box
    any_part: bool = False

    @property
    def is_southern(self) -> bool:
        return self.box.north <= 0


@cache
def named() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def resolve(region: str | dict[str, Any]) -> Region:
    """The region that a plan means by a name, or by {lat: [south, north], lon: [west, east]}."""
    if isinstance(region, str):
        name = region.lower().replace(" ", "_")
        if name not in named():
            raise Declined(unknown("region", region, named()))
        return Region(name, _box(named()[name]), named()[name].get("any_part", False))
    if not region or set(region) - {"lat", "lon"}:
        raise Declined("A region is a name, or a box such as {lat: [30, 60], lon: [-10, 40]}.")
    return Region(str(_box(region)), _box(region))


def cut(data: xr.DataArray, region: Region) -> xr.DataArray:
    """The cells whose centres lie in the region. On other grids than rectilinear ones, the rest are masked."""
    box = region.box
    in_lat = (data["lat"] >= box.south - EDGE) & (data["lat"] <= box.north + EDGE)
    if "lon" not in data.coords:
        inside = data.isel(lat=in_lat.values)
    else:
        in_lon = (data["lon"] - box.west + EDGE) % 360 <= box.east - box.west + 2 * EDGE
        if "lat" in data.dims:
            inside = _in_one_piece(data.isel(lat=in_lat.values, lon=in_lon.values))
        else:
            mask = (in_lat & in_lon).variable
            rows = {dim: mask.any([other for other in mask.dims if other != dim]).values for dim in space_dims(data)}
            inside = data.where(mask).assign_coords(area=data["area"].variable.where(mask, 0)).isel(rows)
    if not inside.size:
        raise Declined(f"No cell of the grid has its centre in {box}. Choose a larger region.")
    return inside


def _in_one_piece(data: xr.DataArray) -> xr.DataArray:
    shift = eastward(data["lon"].values) - data["lon"].values
    if not np.abs(shift).round().any():
        return data
    moved = {name: ("lon", data[name].values + shift) for name in ("lon", "west", "east")}
    return data.assign_coords(moved).sortby("lon")


def _box(limits: dict[str, Any]) -> Box:
    try:
        (south, north), (west, east) = map(float, limits.get("lat", (-90, 90))), map(float, limits.get("lon", (0, 360)))
    except (TypeError, ValueError):
        raise Declined("A box needs two numbers each, as in {lat: [30, 60], lon: [-10, 40]}.") from None
    if not -90 <= south < north <= 90:
        raise Declined(f"The latitudes {south:g} and {north:g} must go from south to north, within -90 to 90.")
    if west == east or not (abs(west) <= 360 and abs(east) <= 360):
        raise Declined(f"The longitudes {west:g} and {east:g} must differ, and lie within -360 to 360.")
    return Box(south, north, west, west + ((east - west) % 360 or 360))
