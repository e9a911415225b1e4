"""The reader of any variable of NetCDF files, or of others that open as CF datasets.

To the steps of `fields` it adds irregular grids, amounts and the model's own land.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from ...core import notes
from ...core.grids import LAND, space_dims
from ...core.kinds import Kind
from .accumulation import ECMWF_PRODUCTS, span_of_amounts
from .amounts import as_rates
from .fields import Field
from .irregular_grids import read_any_grid
from .opening import Opener, open_netcdf, opened, opener_of_fixed_field
from .options import Options


def load(paths: Sequence[str], lazy: bool, variable: str, opener: Opener = open_netcdf, **given: Any) -> xr.DataArray:
    """Read one variable of one run from its files, in chunks if `lazy`. `given` holds further `Options`."""
    options = Options(variable, **given)
    field = Field(options, lazy, opener, read_any_grid)
    for path in paths:
        with opened(path, opener) as file:
            _add_file(field, file)
    if options.header_only:
        return field.as_item()
    first = field.pieces[0]
    data = field.as_item(partial(as_rates, span=first.span) if first.quantity.amount else None)
    for path in options.land:
        data = _with_land(data, path, opener_of_fixed_field(path, opener))
    return data


def simplest_reader(kind: Kind, files: Mapping[str, Any], options: Mapping[str, Any]) -> str:
    """Name the reader for NetCDF files of this kind: `fields` if they need nothing of this module."""
    is_rate = "s-1" in str(kind.units) or "W" in str(kind.units)  # some of its runs may be stored as amounts
    if is_rate or options.get("accumulated") or files.get("land") or kind.dims & {"y", "x", "cell"}:
        return "netcdf"
    return "fields"


def _add_file(field: Field, file: xr.Dataset) -> None:
    slab, time, quantity = field.inspect(file)
    if not quantity.amount:
        field.add(file, slab, time, quantity)
        return
    span = field.options.accumulated
    if span in ("", *ECMWF_PRODUCTS):
        span = span_of_amounts(file, file[slab.name], time, span, quantity, partial(slab.sample, file))
    if time and span in ("day", "step", "running"):
        time = replace(time, hours=())  # whatever the hour of its stamp, each amount is that of whole days
    field.add(file, slab, time, quantity, span)


def _with_land(data: xr.DataArray, path: str, opener: Opener) -> xr.DataArray:
    """Give each cell the model's land fraction from a file, if that is on the same grid."""
    with opened(path, opener) as file:
        names = [name for name in ("sftlf", "lsm") if name in file.variables]
    if names:
        percent = load([path], False, "sftlf", opener, stored_as=names[0])
        percent = percent.isel(time=0, drop=True, missing_dims="ignore")
        if _is_on_grid_of(data, percent):
            fraction = np.clip(np.nan_to_num(percent.values) / 100, 0, 1)
            return data.assign_coords({LAND: (space_dims(data), fraction)})
    notes.note("sftlf is on another grid than the data, and was not used.")
    return data


def _is_on_grid_of(data: xr.DataArray, fixed: xr.DataArray) -> bool:
    sizes = {dim: data.sizes[dim] for dim in space_dims(data)}
    if dict(fixed.sizes) != sizes or "lon" not in data.coords:
        return False
    return all(np.allclose(fixed[axis], data[axis], atol=0.05, equal_nan=True) for axis in ("lat", "lon"))
