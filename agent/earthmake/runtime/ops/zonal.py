"""Means along one axis of the grid, and their value at a latitude."""

from typing import Annotated

import numpy as np
import xarray as xr

from ..core import notes
from ..core.cell_means import weighted_mean
from ..core.declare import Cost, Splits, operation
from ..core.errors import Declined
from ..core.grids import SPACE, band_coordinates, rows_and_columns_with, space_dims
from ..core.kinds import Grid, Kind
from ..geo import land_fill
from ..geo.coverage import extent_averaged


def _zonal(kind: Kind, width: float | None) -> Kind:
    kind.require(*SPACE)
    if width is not None and not 0 < width <= 90:
        raise Declined(f"A band's `width` is from above 0 to 90 degrees, not {width:g}.")
    if width is None and "lat" not in kind.dims:
        raise Declined("The grid's rows do not follow latitudes. Give the `width` of the bands, such as 2.")
    grid = None
    if kind.grid:
        # Only the job finds which bands have cells, so their grid is told from others by a name.
        name = f"{width}° bands of {kind.grid}" if width else kind.grid.region
        grid = Grid(kind.grid.shape[:1], kind.grid.box, name)
    return kind.but(dims=kind.dims - set(SPACE) | {"lat"}, grid=grid, name=f"zonal mean {kind.name}")


@operation(gives=_zonal, acts="averages", version=2, splits=Splits(years=True), cost=Cost(maps=40))
def zonal_mean(
    data: xr.DataArray,
    width: Annotated[float | None, "degrees of latitude in each band; by default the grid's own rows"] = None,
) -> xr.DataArray:
    """Average around each latitude, weighting by area. Changing coverage is treated as in `area_mean`.

    With `width`, any grid will do, and each cell belongs to the band that holds its centre.
    """
    if space_dims(data) == ["lat"] and width is None:
        return data
    land_fill.require_sea_only(data)
    area = data["area"].variable
    if width is None:
        return weighted_mean(data, area, ["lon"]).assign_coords(area=area.sum("lon"))
    return _mean_of_bands(data, area, width)


def _mean_of_bands(data: xr.DataArray, area: xr.Variable, width: float) -> xr.DataArray:
    """Average the cells whose centres lie in each band. The bands count from the South Pole."""
    dims = space_dims(data)
    lat = data["lat"].variable.clip(max=90 - 1e-6)  # a cell on the North Pole belongs to the last band
    band_of_cell = ((lat + 90) // width).set_dims(area.sizes).where(area > 0)
    bands = np.unique(band_of_cell.values[np.isfinite(band_of_cell.values)])
    means = []
    for band in bands:
        inside = band_of_cell == band
        window = rows_and_columns_with(inside)
        means.append(weighted_mean(data.isel(window), area.where(inside, 0).isel(window), dims))
    if len(bands) < bands[-1] - bands[0] + 1:
        notes.note("The grid is coarser than the bands. Those that hold no cell's centre are left out.")
    south = bands * width - 90
    north = np.minimum((bands + 1) * width - 90, 90)
    mean = xr.concat(means, "lat", coords="minimal", compat="override", join="override").transpose(..., "lat")
    return mean.assign_coords(band_coordinates((south + north) / 2, south, north))


def _at_latitude(kind: Kind, latitude: float) -> Kind:
    kind.require("lat")
    if "lon" in kind.dims:
        raise Declined("It needs data without longitudes. Put `overturning` or `zonal_mean` before it.")
    if kind.grid and not kind.grid.box.south <= latitude <= kind.grid.box.north:
        raise Declined(f"The latitude {latitude:g} lies outside the data, which cover {kind.grid.box}.")
    hemisphere = "S" if latitude < 0 else "N"
    return kind.without("lat").but(region="", extent=None, name=f"{kind.name} at {abs(latitude):g}°{hemisphere}")


@operation(gives=_at_latitude, acts="averages", version=2)
def at_latitude(
    data: xr.DataArray, latitude: Annotated[float, "degrees north; the RAPID array is at 26.5"]
) -> xr.DataArray:
    """Interpolate a streamfunction or a zonal mean to one latitude, linearly between the two rows beside it."""
    lats = data["lat"].values
    if not lats[0] - 1e-3 <= latitude <= lats[-1] + 1e-3:
        raise Declined(f"The latitude {latitude:g} lies outside the rows, from {lats[0]:g} to {lats[-1]:g}.")
    # Rounding lets a latitude that is a row's own take that row alone, whose neighbour may be missing.
    row = round(float(np.interp(latitude, lats, np.arange(len(lats)))), 4)
    south = data.isel(lat=int(np.floor(row)), drop=True)
    north = data.isel(lat=int(np.ceil(row)), drop=True)
    return south + (north - south) * (row % 1)


def _meridional(kind: Kind) -> Kind:
    if not {"lat", "lon"} <= kind.dims:
        raise Declined("It needs a grid of latitudes and longitudes. Put `regrid` before it.")
    grid = kind.grid and Grid(kind.grid.shape[1:], kind.grid.box, kind.grid.region)
    return kind.but(dims=kind.dims - {"lat"}, grid=grid, extent=extent_averaged(kind))


@operation(gives=_meridional, acts="averages", version=2)
def meridional_mean(data: xr.DataArray) -> xr.DataArray:
    """Average along each longitude, as `zonal_mean` does along each latitude. Select the latitudes first."""
    land_fill.require_sea_only(data)
    area = data["area"].variable
    return weighted_mean(data, area, ["lat"]).assign_coords(area=area.sum("lat"))
