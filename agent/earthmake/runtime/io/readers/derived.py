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
    """`inputs` has each variable's reader and options. Its lists of files are named VARIABLE:ROLE."""
    import dask.array
    from esmvalcore.cmor.table import get_var_info
    from esmvalcore.preprocessor import derive

    read = {}
    for name, entry in inputs.items():
        own = {key.partition(":")[2]: paths for key, paths in files.items() if key.startswith(f"{name}:")}
        reader = find_loader(entry["reader"])
        read[name] = reader.load(lazy=lazy, **own, **entry["options"])
    first, cubes = next(iter(read.values())), []
    for name, data in read.items():
        if data.dims != first.dims or data.attrs.get("difference"):
            raise Declined(f"{variable} needs {listing(read)} as absolute values with the same dimensions.")
        info = next(filter(None, (get_var_info("CMIP6", mip, name) for mip in CMOR_TABLES)))
        values = aligned(first, in_units(data, info.units))[1].data
        cubes.append(to_cube(first.copy(data=values).assign_attrs(units=info.units), name))
        cubes[-1].standard_name = info.standard_name
        cubes[-1].attributes.update(mip_era="CMIP6", source_id=dataset)  # lwp depends on the model
    known = table("derived")[variable]
    cube = derive(cubes, variable, known["name"], units.parse(known["units"]))
    values = dask.array.ma.filled(dask.array.ma.masked_invalid(cube.lazy_data()), np.nan)
    notes.note(f"{variable} was derived from {listing(read)} by ESMValCore.")
    result = first.copy(data=values if lazy else values.compute())
    return result.assign_attrs(variable=variable, long_name=known["name"], units=known["units"])
