"""The Atlantic meridional overturning circulation."""

from typing import Annotated

import numpy as np
import xarray as xr

from ..core import notes, units
from ..core.align import in_units
from ..core.declare import operation
from ..core.errors import Declined, listing
from ..core.grids import EARTH_RADIUS, SPACE, Box, band_coordinates, from_greenwich, inferred_edges, on_cells
from ..core.kinds import Grid, Kind
from ..geo import depths
from .zonal import at_latitude

SOUTH, NORTH = -34.0, 65.0  # the Cape of Good Hope, and the sills between Greenland and Scotland
# Lines over land on either side of the Atlantic, as (latitude, longitude). The eastern one closes Gibraltar.
WEST = ((-34, -65), (-10, -65), (7, -76), (8.9, -78), (9, -83), (12, -85), (15, -88), (17, -93), (18, -98), (25, -103))
EAST = ((-34, 22), (20, 10), (30, -5), (36, -5.6), (42, -2), (44, 2), (52, 10), (57, 9), (60, 10), (65, 15))
SOUTHERN_OCEAN = -40.0
FEW_YEARS = 5
MAX_TILT = 2.0  # degrees of latitude along one row of a curvilinear grid


def _overturning(kind: Kind) -> Kind:
    depths.require_depths(kind)
    kind.require("lat", "y")
    velocity = bool(kind.dims & {"lon", "x"})
    if kind.units and not _has_fitting_units(kind.units, velocity):
        raise Declined(f"It needs a streamfunction (msftmz) or a northward velocity (vo), not data in {kind.units}.")
    if kind.grid and velocity and not _spans_atlantic(kind.grid.box):
        raise Declined(f"The grid does not span the Atlantic: it covers {kind.grid.box}.")
    grid = kind.grid and Grid(kind.grid.shape[:1], kind.grid.box, "atlantic")
    dims = kind.dims - {*SPACE, "basin"} | {"lat"}
    return kind.but(dims=dims, grid=grid, units="Sv", name="Atlantic overturning streamfunction")


def _spans_atlantic(box: Box) -> bool:
    """Tell whether a grid reaches from coast to coast, at least between Florida and the Sahara."""
    return Box(box.south, box.north, -78, -16).share_in(box) > 0.99


def _has_fitting_units(given: str, velocity: bool) -> bool:
    accepted = ("m s-1",) if velocity else ("kg s-1", "Sv")
    return any(units.parse(given).is_convertible(units.parse(unit)) for unit in accepted)


@operation(gives=_overturning)
def overturning(data: xr.DataArray) -> xr.DataArray:
    """Compute the Atlantic overturning streamfunction by depth and latitude, in Sv, from `msftmz` or from `vo`.

    Of `msftmz` it takes the Atlantic basin, with 1025 kg m-3. Of `vo` it sums v dx dz across the Atlantic along each
    row of the grid from 34°S to 65°N, and from the surface down. It is positive where the water above flows north.
    """
    if "lon" in data.coords:
        return _from_velocity(data).assign_attrs(variable="amoc")
    if "basin" in data.dims:
        names = [str(name) for name in data["basin"].values]
        atlantic = [place for place, name in enumerate(names) if "atlantic" in name.lower()]
        if len(atlantic) != 1:
            raise Declined(f"No one basin is named as the Atlantic. The basins are: {listing(names)}.")
        data = data.isel(basin=atlantic[0], drop=True)
    else:
        _require_atlantic(data)
    if units.parse(data.attrs["units"]).is_convertible("kg s-1"):
        return (in_units(data, "kg s-1") / depths.SEA_WATER_DENSITY / 1e6).assign_attrs(variable="amoc")
    return in_units(data, "Sv").assign_attrs(variable="amoc")


def _require_atlantic(data: xr.DataArray) -> None:
    """Decline a streamfunction without basins that goes on south of Africa, as only the global one does."""
    southern = data.isel(time=0, missing_dims="ignore").where(data["lat"] < SOUTHERN_OCEAN)
    if (abs(southern) > 0).any():
        raise Declined(
            "The streamfunction has no basins and reaches into the Southern Ocean, so it is the global one. "
            "Use a file with the Atlantic basin, or `vo`."
        )
    notes.note("The streamfunction has no basins and no Southern Ocean. It is taken to be that of the Atlantic.")


def _from_velocity(data: xr.DataArray) -> xr.DataArray:
    """Sum v dx across the Atlantic along each row of the grid, and then v dx dz from the surface down."""
    row, along = ("lat", "lon") if "lat" in data.dims else ("y", "x")
    lat, lon = on_cells(data, "lat"), from_greenwich(on_cells(data, "lon"))
    inside = (lon >= np.interp(lat, *np.transpose(WEST))) & (lon <= np.interp(lat, *np.transpose(EAST)))
    inside &= on_cells(data, "area") > 0  # a repeated cell has no area
    rows, centres = _zonal_rows(lat, inside)
    notes.note("The streamfunction is summed from `vo`, without partial bottom cells or parameterised eddies.")

    velocity = in_units(data, "m s-1").isel({row: rows})
    widths = xr.Variable((row, along), np.where(inside, _widths(data, lat, lon), np.nan)[rows])
    thickness = depths.thickness(data)
    transport = (velocity * widths).sum(along, min_count=1) * thickness / 1e6  # of each level, in Sv
    # The running sum reaches each level's bottom, and the result is wanted at its centre.
    _, bottoms = depths.edges(data)
    below_centre = xr.Variable("level", bottoms - data["level"].values) / thickness
    stream = (transport.cumsum("level") - transport * below_centre).where(transport.notnull())

    stream = stream.drop_vars([name for name, coord in stream.coords.items() if row in coord.dims])
    if row == "y":
        stream = stream.rename(y="lat")
    return stream.assign_coords(band_coordinates(centres, *inferred_edges(centres)))


def _zonal_rows(lat: np.ndarray, inside: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find the rows that follow a latitude across the Atlantic, from south to north, and those latitudes."""
    rows = np.flatnonzero((inside & (lat >= SOUTH) & (lat <= NORTH)).any(1))
    if not rows.size:
        raise Declined("No cell of the grid lies in the Atlantic.")
    centres = np.array([lat[row, inside[row]].mean() for row in rows])
    # Towards the poles of an ocean model's grid, its `vo` no longer points north.
    is_zonal = np.array([np.ptp(lat[row, inside[row]]) <= MAX_TILT for row in rows])
    if not is_zonal.any():
        raise Declined("The grid's rows do not follow latitudes in the Atlantic. Use `msftmz`.")
    if not is_zonal.all():
        notes.note(f"Rows of the grid that stray over {MAX_TILT:g}° from a latitude were left out.")
    order = np.argsort(centres[is_zonal])
    return rows[is_zonal][order], centres[is_zonal][order]


def _widths(data: xr.DataArray, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Give each cell's metres along its row."""
    if "west" in data.coords:
        return np.asarray(EARTH_RADIUS * np.cos(np.radians(lat)) * np.radians((data["east"] - data["west"]).values))
    # Without edges, a cell reaches halfway to the centre on either side.
    east = from_greenwich(np.diff(lon)) * np.cos(np.radians(lat[:, 1:] + lat[:, :-1]) / 2)
    steps = np.pad(np.hypot(east, np.diff(lat)), ((0, 0), (1, 1)), mode="edge")
    return np.asarray(EARTH_RADIUS * np.radians(steps[:, 1:] + steps[:, :-1]) / 2)


def _strength(kind: Kind, latitude: float | None, below: str) -> Kind:
    if latitude is not None:
        kind = at_latitude.check(kind, latitude=latitude)
    depths.layer(kind, below, None)
    if kind.period and kind.period.years < FEW_YEARS:
        notes.warn(f"The overturning varies by several Sv from month to month, and {kind.period} is a short record.")
    if kind.units:
        units.conversion(kind.units, "Sv")
    return kind.without("level").but(name=kind.name.replace("streamfunction", "strength"))


@operation(gives=_strength)
def overturning_strength(
    data: xr.DataArray,
    latitude: Annotated[float | None, "take it `at_latitude` first"] = None,
    below: Annotated[str, "the depth above which cells are driven by the wind"] = "500 m",
) -> xr.DataArray:
    """Find a streamfunction's largest value over the depths from `below` down at each time, as RAPID does."""
    if latitude is not None:
        data = at_latitude(data, latitude=latitude)
    return data.isel(level=data["level"].values >= units.magnitude(below, "m")).max("level")
