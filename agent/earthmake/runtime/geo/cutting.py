"""Cutting a region out of a grid, with each cell counted by its centre or by the share of it that lies inside."""

from dataclasses import replace

import numpy as np
import xarray as xr

from ..core import notes
from ..core.errors import Declined
from ..core.grids import INSIDE, LAND, eastward, on_cells, rows_and_columns_with, space_dims
from . import shares, sphere
from .boxes import EDGE, STATION_REACH, Region, holds, in_band, in_sector, point_in_words

SLIVER = 1e-4  # of the largest share. A smaller one comes from edges that were rounded.
FAR_SMALLER = 0.25  # of one cell's area


def cut(data: xr.DataArray, region: Region, by_share: bool, own_land: bool) -> xr.DataArray:
    """Keep a region's cells, and weight their areas. `own_land` takes the land from the data's land fractions."""
    own_land = own_land and bool(region.surface) and LAND in data.coords
    place = replace(region, surface="") if own_land else region
    if region.point:
        data = at_point(data, *region.point)
    elif by_share and _has_cells(data):
        data = _by_share(data, place)
    else:
        data = by_centre(data, place)
        if data["area"].size <= 2 and _has_cells(data):
            _warn_if_small(_shares(data, replace(place, surface="")), place)
    _explain_outline(region)
    if own_land:
        data = _on_surface(data, region, by_share)
    return data.drop_vars(LAND, errors="ignore")


def by_centre(data: xr.DataArray, region: Region) -> xr.DataArray:
    """Keep the cells whose centres lie in the region. Others that share their rows and columns are masked."""
    if "lat" in data.dims:
        data = data.isel(lat=in_band(data["lat"].values, region.box))
        if "lon" in data.dims:
            data = _in_one_piece(data.isel(lon=in_sector(data["lon"].values, region.box)))
    if data.size and ("lat" not in data.dims or region.has_outline):
        data = _masked(data, region)
    if not data.size:
        raise Declined(
            f"No cell of the grid has its centre in the region {region.name}. Choose a larger region, or count cells "
            "by their part inside, with `cells: share`."
        )
    return data


def at_point(data: xr.DataArray, lat: float, lon: float) -> xr.DataArray:
    """Keep the cell that holds the point or, on an irregular grid, the one with the nearest centre."""
    cell_lat, cell_lon = on_cells(data, "lat"), on_cells(data, "lon")
    if "lat" in data.dims:
        row = (data["south"].values - EDGE <= lat) & (lat <= data["north"].values + EDGE)
        column = (lon - data["west"].values + EDGE) % 360 <= (data["east"] - data["west"]).values + 2 * EDGE
        candidates = np.outer(row, column)
        reach = np.full(cell_lat.shape, np.inf)
    else:
        area = on_cells(data, "area")
        candidates = area > 0
        reach = 1.5 * np.sqrt(area)  # so that a point off the grid gets no cell of its edge
        if area.max() == 1:  # stations, which have equal weights and no areas
            reach = np.full(cell_lat.shape, STATION_REACH)
    distance = np.where(candidates, sphere.distance(lat, lon, cell_lat, cell_lon), np.inf)
    nearest = np.unravel_index(distance.argmin(), distance.shape)
    if not distance[nearest] < reach[nearest]:
        raise Declined(f"No cell of the grid holds {point_in_words(lat, lon)}.")
    centre = point_in_words(cell_lat[nearest], cell_lon[nearest])
    notes.note(f"The point {point_in_words(lat, lon)} stands for the grid cell centred on {centre}.")
    return data.isel({dim: [int(index)] for dim, index in zip(space_dims(data), nearest, strict=True)})


def mostly_inside(data: xr.DataArray) -> xr.DataArray:
    """Blank the cells that lie mostly outside the region that was selected, for an extreme that is to be its own."""
    if INSIDE not in data.coords:
        return data
    return data.where(data[INSIDE].variable >= data[INSIDE].values.max() / 2)


def _has_cells(data: xr.DataArray) -> bool:
    """Tell cells with edges from points, such as stations."""
    if "lat" in data.dims:
        return "south" in data.coords
    return "corner_lat_0" in data.coords or ("y" in data.dims and min(data["lat"].shape) > 1)


def _masked(data: xr.DataArray, region: Region) -> xr.DataArray:
    """Blank the cells outside a region. An irregular grid also loses the rows and columns that have none inside."""
    inside = xr.Variable(space_dims(data), holds(region, on_cells(data, "lat"), on_cells(data, "lon")))
    data = data.where(inside).assign_coords(area=data["area"].variable.where(inside, 0))
    if "lat" in data.dims and inside.any():
        return data
    return data.isel(rows_and_columns_with(inside))


def _in_one_piece(data: xr.DataArray) -> xr.DataArray:
    """Renumber the columns of a region that lies across the grid's cut, so that they run from west to east."""
    shift = eastward(data["lon"].values) - data["lon"].values
    if not np.abs(shift).round().any():
        return data
    moved = {name: ("lon", data[name].values + shift) for name in ("lon", "west", "east")}
    return data.assign_coords(moved).sortby("lon")


def _by_share(data: xr.DataArray, region: Region) -> xr.DataArray:
    """Keep the cells that reach into the region, each with the area of its part inside."""
    if "lat" in data.dims:
        rows = shares.in_band(data["south"].values, data["north"].values, region.box)
        data = data.isel(lat=rows > SLIVER * rows.max())
        if "lon" in data.dims:
            columns = shares.in_sector(data["west"].values, data["east"].values, region.box)
            data = _in_one_piece(data.isel(lon=columns > SLIVER * columns.max()))
    if not data.size:
        raise Declined(f"No cell of the grid reaches into the region {region.name}.")
    share = _shares(data, region)
    if region.surface:
        notes.note("A cell counts as land by the share of it that lies within Natural Earth's 1:50m coastline.")
    else:
        _warn_if_small(share, region)
    # Of two selections, one mostly lies within the other, as a country does in a box.
    data = _weighted(data, np.minimum(share, _earlier_shares(data)), region)
    if "lat" in data.dims:
        return data
    return data.isel(rows_and_columns_with(data["area"].variable > 0))


def _shares(data: xr.DataArray, region: Region) -> np.ndarray:
    """Give the share of each cell that lies in the region."""
    if "lat" in data.dims and not region.has_outline:
        rows = shares.in_band(data["south"].values, data["north"].values, region.box)
        if "lon" not in data.dims:
            return rows
        return np.outer(rows, shares.in_sector(data["west"].values, data["east"].values, region.box))
    corners = shares.cell_corners(data)
    assert corners is not None
    share = shares.in_box(corners, region.box)
    if region.has_outline:
        in_box = share > 0
        share[in_box] = region.shares_in_outline((corners[0][in_box], corners[1][in_box]))
    shapeless = np.isnan(share)
    if shapeless.any():  # such as the cell around a pole, which counts by its centre
        share[shapeless] = holds(region, on_cells(data, "lat")[shapeless], on_cells(data, "lon")[shapeless])
    return share


def _on_surface(data: xr.DataArray, region: Region, by_share: bool) -> xr.DataArray:
    """Keep the land or the sea, as the model's own land fractions tell them apart."""
    notes.note("Land and sea are told apart by the model's own land fraction (sftlf).")
    land = on_cells(data, LAND)
    if not by_share:
        land = land >= 0.5
    surface = land if region.surface == "land" else 1.0 - land
    return _weighted(data, _earlier_shares(data) * surface, region)


def _earlier_shares(data: xr.DataArray) -> np.ndarray:
    """Give the shares that an earlier selection left."""
    if INSIDE in data.coords:
        return on_cells(data, INSIDE)
    return np.ones(on_cells(data, "area").shape)


def _weighted(data: xr.DataArray, share: np.ndarray, region: Region) -> xr.DataArray:
    """Let each cell's `area` be that of its part inside, and blank the cells that have none."""
    share = np.where(share > SLIVER * np.nanmax(share), np.minimum(share, 1), 0)
    earlier = _earlier_shares(data)  # which `area` holds already
    area = on_cells(data, "area") * share / np.where(earlier > 0, earlier, 1)
    if not area.any():
        raise Declined(f"No cell of the grid reaches into the region {region.name}.")
    if (share > 1 - 1e-9).all():
        return data
    dims = space_dims(data)
    if not share.all():
        data = data.where(xr.Variable(dims, share > 0))
    return data.assign_coords({"area": (dims, area), INSIDE: (dims, share)})


def _warn_if_small(share: np.ndarray, region: Region) -> None:
    cells = share.sum()
    if 0 < cells < FAR_SMALLER:
        size = f"{cells:.0%}" if cells >= 0.01 else "under 1%"
        notes.warn(
            f"The region {region.words or region.name} is far smaller than a grid cell: it has {size} of one's area. "
            "The result stands for the cells in which it lies."
        )


def _explain_outline(region: Region) -> None:
    """Point out what an outline holds that its name does not suggest."""
    if region.is_made_of("ar6") and not region.surface:
        notes.note(f"The region {region.name} is its whole AR6 outline, land and sea.")
    if region.far:
        notes.warn(
            f"In its file, {region.far:.0%} of {region.name} lies far from its main part, and counts where the grid "
            "covers it. To leave that out, add `lat` and `lon` to the region."
        )
