"""Means over the horizontal grid."""

from typing import Annotated

import xarray as xr

from ..core import notes
from ..core.cell_means import LEAST_AREA, weighted_mean
from ..core.declare import Cost, Splits, operation, without_statistics
from ..core.errors import Declined
from ..core.grids import SPACE, space_dims
from ..core.kinds import STATIONS, Kind
from ..geo import land_fill
from ..geo.coverage import domain_check, exists_everywhere, extent_averaged, unless_cells_dropped
from .parameters import check_fraction

_NO_AREA = (
    "The data are of several stations, whose mean is not that of an area. Name one, or ask about each station. In a "
    "plan, write `station: all` in the entry, and `ensemble_mean: {over: station}` for their mean."
)


def _area_mean(kind: Kind, coverage: float) -> Kind:
    check_fraction("coverage", coverage)
    if {"latitude", "longitude"} <= kind.dims or {"y_index", "x_index"} <= kind.dims:
        raise Declined(
            "The values lie on a grid whose cells are not known, so they have no area mean. Save them as NetCDF with "
            "latitudes and longitudes, or take one place with `pick`."
        )
    if kind.grid is None:
        return kind.without(*SPACE)
    # A region may hold a single station, and those around the globe have Voronoi cells. Only the job can tell.
    if kind.cells == STATIONS and not kind.region and kind.grid.box.east - kind.grid.box.west <= 180:
        raise Declined(_NO_AREA)
    # Under a moving mask, a step with no mean at all is a gap like any other.
    return kind.without(*SPACE).but(extent=extent_averaged(kind), moving_mask=False)


@operation(
    gives=_area_mean, acts="averages", version=5, keeps_statistics=True, splits=Splits(years=True), cost=Cost(maps=40)
)
def area_mean(
    data: xr.DataArray,
    coverage: Annotated[float, "least area with data, as a fraction of that of the fullest time step"] = LEAST_AREA,
    moving_mask: Annotated[bool, "a cell with no value has none to measure, as where sea ice has melted"] = False,
) -> xr.DataArray:
    """Average over the grid, weighting by cell area. A series with no grid is passed on as it is.

    The mean is sum(area * value) / sum(area), over the cells that have data in that calendar month of any year. Where
    some are missing, it is their climatology plus the mean anomaly of those present, both fitted by least squares
    (Rohde et al. 2013, Geoinfor. Geostat. 1:2). Anomalies, and values under a moving mask such as CMIP's sea-ice
    variables, are averaged over the cells present. A quantity of the air has no mean in a calendar month in which a
    distinct part of the area never has data.
    """
    dims = space_dims(data)
    field = without_statistics(data).assign_attrs(interval="", counted="")
    if not dims:
        notes.note("The data have no grid. They are taken to be the area mean already.")
        return field
    land_fill.require_sea_only(field)
    area = field["area"].variable
    if field.attrs.get("cells") == STATIONS and (area == 1).sum() > 1:  # a station has the weight 1 and no area
        raise Declined(_NO_AREA)
    if moving_mask:
        mean = weighted_mean(field.assign_attrs(moving_mask=1), area, dims)
    else:
        mean = weighted_mean(field, area, dims, coverage, domain_check(field), all_year=exists_everywhere(field))
        mean = unless_cells_dropped(mean, data)
    return mean.assign_attrs(interval="", counted="")
