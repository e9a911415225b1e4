"""Items as Iris cubes."""

from datetime import timedelta
from typing import Any

import cftime
import numpy as np
import xarray as xr

from ...core import units
from ...core.grids import space_dims

TIME_UNITS = "days since 1850-01-01"
AXES = {"lat": ("latitude", "degrees_north", "south", "north"), "lon": ("longitude", "degrees_east", "west", "east")}


def to_cube(data: xr.DataArray, name: str) -> Any:
    """Make a lazy cube with CF names, bounds, and the cell areas as its measure."""
    import dask.array
    from iris.coords import CellMeasure
    from iris.cube import Cube

    values = dask.array.ma.masked_invalid(dask.array.asarray(data.data).astype(float))
    cube = Cube(values, var_name=name, units=units.parse(data.attrs["units"]))
    for place, dim in enumerate(data.dims):
        coordinate = _axis(data, str(dim))
        if coordinate.dtype.kind in "OSU":  # Iris takes only numbers for a dimension
            cube.add_aux_coord(coordinate, place)
        else:
            cube.add_dim_coord(coordinate, place)
    if space := sorted(space_dims(data), key=data.get_axis_num):
        places = data.get_axis_num(space)
        if "y" in space or "cell" in space:
            for axis in AXES:
                cube.add_aux_coord(_irregular(data.transpose(..., *space), axis), places)
        area = data["area"].transpose(*space).values
        cube.add_cell_measure(CellMeasure(area, standard_name="cell_area", var_name="areacello", units="m2"), places)
    return cube


def _axis(data: xr.DataArray, dim: str) -> Any:
    from iris.coords import AuxCoord, DimCoord

    points = data[dim].values
    if dim == "time":
        return _time(data)
    if dim in AXES:
        name, measured_in, low, high = AXES[dim]
        bounds = np.stack([data[low].values, data[high].values], -1)
        circular = dim == "lon" and bool(np.ptp(bounds) > 359.99)
        return DimCoord(points, name, var_name=dim, units=measured_in, bounds=bounds, circular=circular)
    if dim == "level":
        return _levels(data)
    if points.dtype.kind in "OSU":
        return AuxCoord(points.astype(str), "region" if dim == "basin" else None, long_name=dim, var_name=dim)
    return DimCoord(points, long_name="month_number" if dim == "month" else dim, units="1")


def _levels(data: xr.DataArray) -> Any:
    """Make the vertical coordinate in Pa or m, as CMOR has it."""
    from iris.coords import DimCoord

    points = data["level"].values
    if data["level"].attrs.get("units") == "hPa":
        return DimCoord(100 * points, "air_pressure", var_name="plev", units="Pa", attributes={"positive": "down"})
    bounds = None
    if "level_top" in data.coords:
        bounds = np.stack([data["level_top"], data["level_bottom"]], -1)
    return DimCoord(points, "depth", var_name="lev", units="m", bounds=bounds, attributes={"positive": "down"})


def _time(data: xr.DataArray) -> Any:
    from cf_units import Unit
    from iris.coords import DimCoord

    stamps, days = data["time"].values, data["days"].values
    calendar = stamps[0].calendar
    points = np.asarray(cftime.date2num(stamps, TIME_UNITS, calendar), float)
    starts = np.asarray(cftime.date2num(_starts_of_steps(data), TIME_UNITS, calendar), float)
    bounds = np.column_stack([starts, starts + days])
    return DimCoord(points, "time", var_name="time", units=Unit(TIME_UNITS, calendar), bounds=bounds)


def _starts_of_steps(data: xr.DataArray) -> list[Any]:
    stamps, frequency = data["time"].values, data.attrs.get("frequency")
    if frequency == "mon":
        return [stamp.replace(day=1, hour=0, minute=0, second=0) for stamp in stamps]
    if frequency == "yr" and not data.attrs.get("season"):
        return [stamp.replace(month=1, day=1, hour=0, minute=0, second=0) for stamp in stamps]
    return [stamp - timedelta(days=days / 2) for stamp, days in zip(stamps, data["days"].values, strict=True)]


def _irregular(data: xr.DataArray, axis: str) -> Any:
    from iris.coords import AuxCoord

    corners = [data[name].values for name in data.coords if str(name).startswith(f"corner_{axis}_")]
    bounds = np.stack(corners, -1) if corners else None
    return AuxCoord(data[axis].values, AXES[axis][0], var_name=axis, units=AXES[axis][1], bounds=bounds)
