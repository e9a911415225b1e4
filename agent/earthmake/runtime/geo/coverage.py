"""Whether a grid, and the cells in it that have data, cover the region that a result is said to be of."""

from collections.abc import Callable
from typing import Any

import numpy as np
import xarray as xr

from ..core import notes, variables
from ..core.cell_means import DomainCheck
from ..core.errors import Declined
from ..core.estimates import ratio
from ..core.grids import EARTH_RADIUS, Box, extent, on_cells, space_dims, unit_vectors
from ..core.kinds import GLOBAL, LAND_ONLY, PARTIAL, WHOLE_SHARE, Grid, Kind, kind_of
from .boxes import Region, holds

LEAST_OF_A_BOX = 0.9  # the globe without Antarctica is 0.93, and 60°S to 60°N is 0.87
LEAST_OF_AN_OUTLINE = 0.8  # Europe west of 45°E is a little more
LEAST_OF_A_LOOSE_BOX = 0.5  # one around an outline, which the checker lacks, or a band with no longitudes given
LEAST_OF_THE_GLOBE = 0.75  # of the band around the cells of a field of the land or the sea, or of anomalies
LATTICE = 120  # points along each side of a region's box, at which its coverage is tested


def check_grid(grid: Grid, region: Region) -> Box | None:
    """Decline a region that the grid's box leaves too much of out. Give the part covered, unless that is all of it."""
    if region.whole_grid:
        return None if Box().share_in(grid.box) >= WHOLE_SHARE else grid.box
    if region.point:
        _check_point(grid, region)
        return None
    box = region.main or region.box  # only the job has the outline, of which far parts may be a small share
    reach = grid.box if box == Box() else _reach(grid)
    share = box.share_in(reach)
    if box.share_in(grid.box) == 0 or (share < _least_share(grid, region) and not region.any_part):
        raise Declined(_too_little(region, str(grid.box)))
    if region.box.share_in(reach) >= WHOLE_SHARE:
        return None
    if share < LEAST_OF_A_BOX and region.any_part:
        notes.warn(f"The grid covers a small part of {region.box}. The result stands for those cells alone.")
    elif not region.has_outline:
        notes.warn(f"The grid covers {share:.0%} of the region {region.name}: {grid.box}.")
    return _shared(region.box, grid.box)


def _check_point(grid: Grid, region: Region) -> None:
    """Decline a point outside the grid's box. One on its edge is inside."""
    reach = grid.box
    if len(grid.shape) == 1:  # it may be near a station at the edge
        reach = _widened(grid.box, 0.5, 1)
    if region.box.share_in(reach) == 0 and region.box.share_in(grid.box) == 0:
        raise Declined(_too_little(region, str(grid.box)))


def _least_share(grid: Grid, region: Region) -> float:
    """Give the share of a region's box that the grid must cover."""
    if region.has_outline:
        return LEAST_OF_A_LOOSE_BOX
    reach = _reach(grid)
    if region.latitudes_only and region.box.share_in(Box(reach.south, reach.north)) >= LEAST_OF_A_BOX:
        return LEAST_OF_A_LOOSE_BOX
    return LEAST_OF_A_BOX


def check_cells(data: xr.DataArray, region: Region) -> None:
    """Decline what boxes cannot tell: an outline that the grid cuts, or a region off a grid that fills no box."""
    box = extent(data)
    if region.whole_grid or region.any_part or region.point or Box().share_in(box) >= WHOLE_SHARE:
        return
    if region.latitudes_only or not (region.has_outline or "y" in data.dims):
        return
    lat, lon = _lattice(region.box)
    inside = holds(region, lat, lon)
    if not inside.any():
        return
    share = _on_grid(data, lat[inside], lon[inside]).mean()
    least = LEAST_OF_AN_OUTLINE if region.has_outline else LEAST_OF_A_BOX
    if share < least:
        raise Declined(_too_little(region, f"{share:.0%} of it, with a grid that lies within {box}"))
    if share < WHOLE_SHARE:
        notes.warn(f"The grid covers {share:.0%} of the region {region.name}: {box}.")


def extent_averaged(kind: Kind) -> Box | None:
    """Give the box that a mean over the grid stands for, unless a region that was selected says it."""
    if kind.region or kind.grid is None:
        return kind.extent
    return kind.grid.box


def exists_everywhere(data: xr.DataArray) -> bool:
    """Tell a known quantity of the air, whose blank cells are gaps, from one that has a domain, as open water does."""
    name = data.attrs.get("variable", "")
    entry = variables.table().get(name, {})
    has_domain = entry.get("ocean") or entry.get("levels") or name in ("siconc", "mrro")  # levels meet mountains
    return bool(entry) and not has_domain


def domain_check(data: xr.DataArray) -> DomainCheck:
    """Make the check of the cells that an area mean finds data in, which are known only once all are read.

    A field of the land or the sea is its own domain. One that is blank beyond some latitude is no more the globe
    than a grid that ends there.
    """
    kind, record = kind_of(data), notes.later()

    def check(has_data: np.ndarray) -> None:
        area = np.nan_to_num(on_cells(data, "area")).ravel()
        if not has_data.any():
            return
        share = area[has_data].sum() / area.sum()
        if kind.region == GLOBAL or (not kind.region and Box().share_in(extent(data)) >= WHOLE_SHARE):
            _check_globe(data, has_data, area, record)
        elif kind.region and exists_everywhere(data):
            _check_band(data, has_data, area)
        if kind.region == GLOBAL and kind.cells in (LAND_ONLY, PARTIAL) and share < LEAST_OF_THE_GLOBE:
            raise Declined(
                f"The data have values on {share:.0%} of their grid, so they give no mean of the globe. Leave the "
                'region out for the mean of those cells, or ask for it "over land" or "over the ocean".'
            )
        if share < WHOLE_SHARE:
            level: notes.Level = "warning" if exists_everywhere(data) else "note"
            record(level, f"The area mean is over the cells with data, which cover {share:.0%} of the grid's area.")

    return check


def unless_cells_dropped(mean: xr.DataArray, field: xr.DataArray) -> xr.DataArray:
    """Pass on the area mean of a time mean, unless that left out cells for their short records. It stays lazy."""
    if "too_short" not in field.coords:
        return mean
    dims, area = space_dims(field), field["area"].variable
    dropped = (field["too_short"].variable * area).sum(dims)
    counted = (field.variable.notnull() * area).sum(dims)

    def check(means: np.ndarray, dropped: np.ndarray, counted: np.ndarray) -> np.ndarray:
        share = ratio(dropped, (dropped + counted) * (counted > 0), otherwise=0).max(initial=0)
        if share > 1 - WHOLE_SHARE:
            raise Declined(
                f"{share:.0%} of the area has too short a record for `time_mean`, and would be left out. "
                "Put `area_mean` before it, which allows for cells that come and go."
            )
        return means

    checked = xr.apply_ufunc(check, mean.variable, dropped, counted, dask="parallelized", output_dtypes=[float])
    return mean.copy(data=checked.data)


def _check_globe(
    data: xr.DataArray, has_data: np.ndarray, area: np.ndarray, record: Callable[[Any, str], None]
) -> None:
    """Decline a global mean of a field that is blank beyond some latitude. If none was asked for, say what it is of."""
    if "lat" not in data.coords:
        return
    kind, lat = kind_of(data), on_cells(data, "lat").ravel()
    south, north = lat, lat
    if "south" in data.coords:
        south, north = on_cells(data, "south").ravel(), on_cells(data, "north").ravel()
    band = Box(float(np.nanmin(south[has_data])), float(np.nanmax(north[has_data])))
    in_band = (band.south <= lat) & (lat <= band.north)
    if in_band.all() and "south" not in data.coords:  # an irregular grid's box was judged already
        return
    is_solid = area[has_data].sum() >= LEAST_OF_A_BOX * area[in_band].sum()  # the sea would fill 0.7 of it
    least = WHOLE_SHARE if is_solid and not kind.anomaly else LEAST_OF_THE_GLOBE
    if Box().share_in(band) >= least:
        return
    cause = f"The data have values only in {band}, which is not the globe."
    if kind.region == GLOBAL:
        raise Declined(f"{cause} Select that band, as in `region: {{lat: [{band.south:g}, {band.north:g}]}}`.")
    record("warning", f"{cause} The area mean is over those cells alone.")


def _check_band(data: xr.DataArray, has_data: np.ndarray, area: np.ndarray) -> None:
    """Decline a band around the globe, such as a hemisphere, whose rows are blank beyond some latitude."""
    box = extent(data)
    if "south" not in data.coords or box.east - box.west < 359 or not area.all():
        return
    south, north = on_cells(data, "south").ravel(), on_cells(data, "north").ravel()
    band = Box(float(south[has_data].min()), float(north[has_data].max()))
    in_band = area[(band.south <= south) & (north <= band.north)].sum()
    is_solid = area[has_data].sum() >= LEAST_OF_A_BOX * in_band  # a field of the land is not
    least = LEAST_OF_A_BOX if is_solid and not kind_of(data).anomaly else LEAST_OF_A_LOOSE_BOX
    if in_band < least * area.sum():
        raise Declined(
            f"The data have values only in {band}, which is {in_band / area.sum():.0%} of the region. "
            f"Select that band, as in `region: {{lat: [{band.south:g}, {band.north:g}]}}`."
        )


def _too_little(region: Region, covered: str) -> str:
    return (
        f"The data cover too little of the region {region.name}: only {covered}. "
        "Name a region that they cover, or leave the region out to use all the cells that there are."
    )


def _reach(grid: Grid) -> Box:
    """Widen a grid's box by half a cell, to the centres of the next cells: a region within lacks none of its own."""
    box = grid.box
    if len(grid.shape) != 2 or grid.region:
        return box
    return _widened(box, (box.north - box.south) / grid.shape[0] / 2, (box.east - box.west) / grid.shape[1] / 2)


def _widened(box: Box, down: float, across: float) -> Box:
    west = box.west - across
    return Box(max(box.south - down, -90), min(box.north + down, 90), west, min(box.east + across, west + 360))


def _shared(one: Box, other: Box) -> Box:
    """Find the part of a box that lies in another. Of two pieces either side of the globe, it is the wider."""
    south, north = max(one.south, other.south), min(one.north, other.north)
    narrower, wider = sorted((one, other), key=lambda box: box.east - box.west)
    if wider.east - wider.west >= 359:
        return Box(south, north, narrower.west, narrower.east)
    west, east = max(one.shared_longitudes(other), key=lambda piece: piece[1] - piece[0])
    return Box(south, north, west, east)


def _lattice(box: Box) -> tuple[np.ndarray, np.ndarray]:
    """Spread points over a box, each for an equal area."""
    steps = (np.arange(LATTICE) + 0.5) / LATTICE
    low, high = np.sin(np.radians([box.south, box.north]))
    lat, lon = np.meshgrid(np.degrees(np.arcsin(low + steps * (high - low))), box.west + steps * (box.east - box.west))
    return lat.ravel(), lon.ravel()


def _on_grid(data: xr.DataArray, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Tell which points lie in the grid's box or, if its rows do not follow latitudes, within a cell of a centre."""
    if "y" not in data.dims:
        shape = tuple(data.sizes[dim] for dim in space_dims(data))
        return holds(Region("", _reach(Grid(shape, extent(data)))), lat, lon)
    from scipy.spatial import KDTree

    centres = unit_vectors(on_cells(data, "lat"), on_cells(data, "lon")).reshape(-1, 3)
    cell_size = np.sqrt(np.nanmax(data["area"].values)) / EARTH_RADIUS
    tree = KDTree(centres[np.isfinite(centres).all(1)])
    distance, _ = tree.query(unit_vectors(lat, lon), distance_upper_bound=cell_size)
    return np.asarray(np.isfinite(distance))
