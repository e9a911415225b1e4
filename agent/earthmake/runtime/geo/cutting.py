"""Cutting a region out of a grid, with each cell counted by its centre or by the share of it that lies inside."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import xarray as xr

from ..core import notes
from ..core.errors import Declined
from ..core.grids import INSIDE, LAND, on_cells, space_dims
from . import outlines, regions, shares
from .regions import Region

SLIVER = 1e-4  # of the largest share. A smaller one comes from edges that were rounded.
FAR_SMALLER = 0.25  # of one cell's area


def cut(data: xr.DataArray, region: Region, by_share: bool, own_land: bool) -> xr.DataArray:
    """Keep a region's cells, and weight their areas. `own_land` takes the land from the data's land fractions."""
    own_land = own_land and bool(region.surface) and LAND in data.coords
    place = replace(region, surface="") if own_land else region
    if by_share and _has_cells(data) and not region.point:
        data = _by_share(data, place)
    else:
        data = regions.cut(data, place)
        if data["area"].size <= 2 and _has_cells(data) and not region.point:
            _say_if_small(_shares(data, replace(place, surface="")), place)
    if region.is_made_of("ar6") and not region.surface:
        notes.note(f"The region {region.name} is its whole AR6 outline, land and sea.")
    if region.far:
        notes.warn(
            f"In its file, {region.far:.0%} of {region.name} lies far from its main part, and counts where the grid "
            "covers it. To leave that out, add `lat` and `lon` to the region."
        )
    if own_land:
        notes.note("Land and sea are told apart by the model's own land fraction (sftlf).")
        land = on_cells(data, LAND) if by_share else on_cells(data, LAND) >= 0.5
        data = _weighted(data, _inside(data) * (land if region.surface == "land" else 1.0 - land), region)
    return data.drop_vars(LAND, errors="ignore")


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


def _by_share(data: xr.DataArray, region: Region) -> xr.DataArray:
    if "lat" in data.dims:
        rows = shares.in_band(data["south"].values, data["north"].values, region.box)
        data = data.isel(lat=rows > SLIVER * rows.max())
        if "lon" in data.dims:
            columns = shares.in_sector(data["west"].values, data["east"].values, region.box)
            data = regions.in_one_piece(data.isel(lon=columns > SLIVER * columns.max()))
    if not data.size:
        raise Declined(f"No cell of the grid reaches into the region {region.name}.")
    share = _shares(data, region)
    if region.surface:
        notes.note("A cell counts as land by the share of it that lies within Natural Earth's 1:50m coastline.")
    else:
        _say_if_small(share, region)
    # Of two selections, one mostly lies within the other, as a country does in a box.
    data = _weighted(data, np.minimum(share, _inside(data)), region)
    return data if "lat" in data.dims else regions.trimmed(data, data["area"].variable > 0)


def _shares(data: xr.DataArray, region: Region) -> np.ndarray:
    """Give the share of each cell that lies in the region."""
    if "lat" in data.dims and not region.has_outline:
        rows = shares.in_band(data["south"].values, data["north"].values, region.box)
        if "lon" not in data.dims:
            return rows
        return np.outer(rows, shares.in_sector(data["west"].values, data["east"].values, region.box))
    cells = shares.cell_corners(data)
    assert cells is not None
    share = shares.in_box(cells, region.box)
    if region.has_outline:
        near = share > 0
        share[near] = _in_outline(region, *(axis[near].astype(float).tobytes() for axis in cells), cells[0].shape[-1])
    if (shapeless := np.isnan(share)).any():
        share[shapeless] = regions.holds(region, on_cells(data, "lat")[shapeless], on_cells(data, "lon")[shapeless])
    return share


@lru_cache(maxsize=8)  # a model's members and experiments share one grid
def _in_outline(region: Region, lat: bytes, lon: bytes, corner_count: int) -> np.ndarray:
    cells = np.frombuffer(lat).reshape(-1, corner_count), np.frombuffer(lon).reshape(-1, corner_count)
    outline = _outline(region)
    if not region.surface:
        return shares.in_outline(cells, outline)
    on_land = shares.in_outline(cells, outline & outlines.clipped(outlines.shipped("land"), region.box))
    return on_land if region.surface == "land" else shares.in_outline(cells, outline) - on_land


def _outline(region: Region) -> Any:
    """Make one geometry of a region, without regard to its surface."""
    import shapely

    polygons = []
    for names, box in region.parts:
        polygons.append(outlines.clipped([polygon for name in names for polygon in outlines.shipped(name)], box))
    if region.drawn:
        polygons = outlines.drawn(region.drawn)
    return outlines.clipped(polygons or [shapely.box(-180, -90, 180, 90)], region.box)


def _inside(data: xr.DataArray) -> np.ndarray:
    """Give the shares that an earlier selection left."""
    return on_cells(data, INSIDE) if INSIDE in data.coords else np.ones(on_cells(data, "area").shape)


def _weighted(data: xr.DataArray, share: np.ndarray, region: Region) -> xr.DataArray:
    """Let each cell's `area` be that of its part inside, and blank the cells that have none."""
    share = np.where(share > SLIVER * np.nanmax(share), np.minimum(share, 1), 0)
    area = on_cells(data, "area") * share / np.where(_inside(data) > 0, _inside(data), 1)
    if not area.any():
        raise Declined(f"No cell of the grid reaches into the region {region.name}.")
    if (share > 1 - 1e-9).all():
        return data
    dims = space_dims(data)
    if not share.all():
        data = data.where(xr.Variable(dims, share > 0))
    return data.assign_coords({"area": (dims, area), INSIDE: (dims, share)})


def _say_if_small(share: np.ndarray, region: Region) -> None:
    if 0 < (cells := share.sum()) < FAR_SMALLER:
        size = f"{cells:.0%}" if cells >= 0.01 else "under 1%"
        notes.warn(
            f"The region {region.words or region.name} is far smaller than a grid cell: it has {size} of one's area. "
            "The result stands for the cells in which it lies."
        )
