"""Regions with an outline: countries, continents, basins, AR6 regions, a user's shapes, and land or sea."""

from functools import lru_cache
from typing import Any

import numpy as np

from ..core import notes
from . import outlines
from .boxes import Region, in_band, in_sector
from .shares import TURNS, Corners, area_of


class OutlinedRegion(Region):
    """A region that takes polygons, and so the geo environment, to tell which cells lie in it."""

    def in_outline(self, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
        inside = np.full(lat.shape, not self.parts)
        for names, box in self.parts:
            inside |= outlines.contain(_polygons(names), lat, lon) & in_band(lat, box) & in_sector(lon, box)
        if self.drawn:
            inside &= outlines.contain(outlines.drawn(self.drawn), lat, lon)
        if self.surface:
            notes.note("A cell counts as land if its centre lies within Natural Earth's 1:50m coastline, else as sea.")
            on_land = outlines.contain(outlines.shipped("land"), lat, lon)
            inside &= on_land == (self.surface == "land")
        return inside

    def shares_in_outline(self, cells: Corners) -> np.ndarray:
        lat, lon = cells
        # Arrays cannot be the keys of a cache, but their bytes can.
        return _cached_shares(self, lat.astype(float).tobytes(), lon.astype(float).tobytes(), lat.shape[-1])


@lru_cache(maxsize=8)  # a model's members and experiments share one grid
def _cached_shares(region: Region, lat: bytes, lon: bytes, corner_count: int) -> np.ndarray:
    cells = np.frombuffer(lat).reshape(-1, corner_count), np.frombuffer(lon).reshape(-1, corner_count)
    outline = _geometry(region)
    if not region.surface:
        return _shares_in(cells, outline)
    land = outlines.clipped(outlines.shipped("land"), region.box)
    on_land = _shares_in(cells, outline & land)
    if region.surface == "land":
        return on_land
    return _shares_in(cells, outline) - on_land


def _polygons(names: tuple[str, ...]) -> list[Any]:
    polygons = []
    for name in names:
        polygons += outlines.shipped(name)
    return polygons


def _geometry(region: Region) -> Any:
    """Make one geometry of a region, without regard to its surface."""
    import shapely

    if region.drawn:
        polygons = outlines.drawn(region.drawn)
    elif region.parts:
        polygons = [outlines.clipped(_polygons(names), box) for names, box in region.parts]
    else:
        polygons = [shapely.box(-180, -90, 180, 90)]
    return outlines.clipped(polygons, region.box)


def _shares_in(cells: Corners, outline: Any) -> np.ndarray:
    """Give the share of each cell in a geometry of shapely's, or NaN for a cell without a shape."""
    import shapely

    lat, lon = cells
    points = np.stack([lon, lat], -1).reshape(-1, lat.shape[-1], 2)
    polygons = shapely.polygons(np.nan_to_num(points))
    has_shape = np.isfinite(points).all((1, 2)) & shapely.is_valid(polygons)
    polygons[~has_shape] = None
    share = np.where(has_shape, 0.0, np.nan)
    tree = shapely.STRtree(polygons)
    for turn in TURNS:
        for part in outlines.turned_by(shapely.get_parts(outline), turn):
            # Intersections are slow, so they are taken only for the cells that the edge runs through.
            whole = tree.query(part, "contains_properly")
            cut = np.setdiff1d(tree.query(part, "intersects"), whole)
            share[whole] += 1
            if len(cut):
                share[cut] += area_of(shapely.intersection(polygons[cut], part)) / area_of(polygons[cut])
    return share.reshape(lat.shape[:-1])
