"""A variable that ESMValCore derives from others, each of which is read as usual."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

from ...core import notes, units
from ...core.align import aligned, in_units
from ...core.errors import Declined, listing
from ..esmval import table
from ..esmval.cubes import to_cube
from .loaders import find_loader

CMOR_TABLES = ("Amon", "Lmon", "Emon", "Omon", "SImon")  # where the inputs' standard names and units are


def load(lazy: bool, variable: str, dataset: str, inputs: dict[str, Any], **files: Sequence[str]) -> xr.DataArray:
    """Derive a variable from the `inputs`, each with its reader and options. `files` are named VARIABLE:ROLE."""
    import dask.array
    from esmvalcore.preprocessor import derive

    items = {}
    for name, entry in inputs.items():
        by_role = {key.partition(":")[2]: paths for key, paths in files.items() if key.startswith(f"{name}:")}
        items[name] = find_loader(entry["reader"]).load(lazy=lazy, **by_role, **entry["options"])
    first = next(iter(items.values()))
    cubes = []
    for name, data in items.items():
        if data.dims != first.dims or data.attrs.get("difference"):
            raise Declined(f"{variable} needs {listing(items)} as absolute values with the same dimensions.")
        cubes.append(_as_cmor_cube(name, data, first, dataset))

    known = table("derived")[variable]
    cube = derive(cubes, variable, known["name"], units.parse(known["units"]))
    values = dask.array.ma.filled(dask.array.ma.masked_invalid(cube.lazy_data()), np.nan)
    notes.note(f"{variable} was derived from {listing(items)} by ESMValCore.")
    result = first.copy(data=values if lazy else values.compute())
    return result.assign_attrs(variable=variable, long_name=known["name"], units=known["units"])


def _as_cmor_cube(name: str, data: xr.DataArray, first: xr.DataArray, dataset: str) -> Any:
    """Give an input its CMOR units and standard name, and the very coordinates of the first, as Iris requires."""
    from esmvalcore.cmor.table import get_var_info

    info = next(filter(None, (get_var_info("CMIP6", mip, name) for mip in CMOR_TABLES)))
    _, data = aligned(first, in_units(data, info.units))
    cube = to_cube(first.copy(data=data.data).assign_attrs(units=info.units), name)
    cube.standard_name = info.standard_name
    cube.attributes.update(mip_era="CMIP6", source_id=dataset)  # lwp depends on the model
    return cube
