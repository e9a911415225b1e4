"""Values on disk: one NetCDF file each, with a group for each item and the notes made on the way to it.

xarray reads the files. They are written through netCDF4, since `DataTree.to_netcdf` takes time as the square of the
number of groups: for 200 items, 2.3 s against 0.4 s.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import cftime
import netCDF4
import numpy as np
import xarray as xr

from ..core.files import atomic
from ..core.notes import Note, Trail
from ..core.value import Item, Value

TIME_UNITS = "seconds since 1850-01-01"
CHUNK_BYTES = 16 * 2**20  # a larger item is read lazily, this much at a time


def write(values: Mapping[str, Value[xr.DataArray]], notes: Iterable[Note]) -> None:
    """Write each value to its path. Lazy items are computed together, so that they share each read."""
    with ExitStack() as stack:
        files, groups, pending = [], [], []
        for path, value in values.items():
            draft = stack.enter_context(atomic(path))
            file = stack.enter_context(netCDF4.Dataset(draft, "w"))
            files.append(file)
            for number, item in enumerate(value):
                group = file.createGroup(f"item_{number}")
                groups.append((group, item))
                pending += _define_item(group, item)
        # Only now, since NetCDF goes through all groups whenever data follow a definition.
        _fill(pending)
        # Last, since computing a lazy item may add to its notes.
        for group, item in groups:
            if warnings := item.trail.warnings():
                group.setncattr("warnings", json.dumps(warnings))
        for file in files:
            file.setncattr("notes", json.dumps(list(notes)))


def read(paths: Iterable[str | Path]) -> tuple[Value[xr.DataArray], list[Note]]:
    """Read the items of these files as one value, with their notes."""
    items: list[Item[xr.DataArray]] = []
    notes = []
    for path in paths:
        groups = xr.open_groups(
            path, engine="netcdf4", mask_and_scale=False, decode_times=False, decode_timedelta=False, cache=False
        )
        with groups.pop("/") as root:
            notes += _notes_in(root.attrs["notes"])
            items += map(_read_item, groups.values())
    return Value(items), notes


def merge(paths: Sequence[str], target: str) -> list[Note]:
    """Put the items and notes of these files into one, which may use them up. Returns the notes."""
    value, notes = read(paths)
    if len(paths) == 1:
        with atomic(target) as draft:
            Path(paths[0]).replace(draft)
    else:
        write({target: value}, dict.fromkeys(notes))
    return notes


def _define_item(group: Any, item: Item[xr.DataArray]) -> list[tuple[Any, Any]]:
    """Define the variables, and return each array with its target."""
    data = item.data
    group.setncattr("keys", json.dumps(dict(item.keys)))
    for dim, size in data.sizes.items():
        group.createDimension(dim, size)
    name = "value"
    while name in data.dims or name in data.coords:  # a script may have used the name
        name += "_"
    numbers = data.variable.copy(deep=False)
    numbers.attrs["coordinates"] = " ".join(str(coord) for coord in data.coords if coord not in data.dims)
    return [_define_variable(group, str(name), each) for name, each in {name: numbers, **data.coords.variables}.items()]


def _define_variable(group: Any, name: str, variable: xr.Variable) -> tuple[Any, Any]:
    values, attrs = variable.data, variable.attrs
    if variable.dtype == object and isinstance(values.flat[0], cftime.datetime):
        attrs = {"units": TIME_UNITS, "calendar": values.flat[0].calendar}
        values = np.asarray(cftime.date2num(values, TIME_UNITS), dtype=float)
    elif variable.dtype.kind == "b":
        values = values.astype("int8")
    if values.dtype.kind in "OUT":
        values, target = np.asarray(values, dtype=object), group.createVariable(name, str, variable.dims)
    else:
        target = group.createVariable(name, values.dtype, variable.dims)
    target.setncatts({key: entry for key, entry in attrs.items() if isinstance(entry, str | int | float)})
    return values, target


def _fill(pending: list[tuple[Any, Any]]) -> None:
    """Write each array to its target, and all the lazy ones in one pass."""
    arrays, targets = [], []
    for array, target in pending:
        if hasattr(array, "dask"):
            arrays.append(array)
            targets.append(target)
        else:
            target[...] = array
    if arrays:
        import dask.array

        dask.array.store(arrays, targets, lock=False, scheduler="synchronous")


def _read_item(group: xr.Dataset) -> Item[xr.DataArray]:
    (stored,) = group.data_vars.values()
    numbers = stored.variable
    if 8 * numbers.size > CHUNK_BYTES:
        steps = max(CHUNK_BYTES * numbers.shape[0] // (8 * numbers.size), 1)
        numbers = numbers.chunk({numbers.dims[0]: steps})
    coords = {name: _read_coordinate(variable) for name, variable in group.coords.variables.items()}
    data = xr.DataArray(numbers.data, dims=numbers.dims, coords=coords, attrs=_plain(numbers.attrs))
    return Item(json.loads(group.attrs["keys"]), data, Trail(_notes_in(group.attrs.get("warnings", "[]"))))


def _read_coordinate(variable: xr.Variable) -> xr.Variable:
    values = variable.values
    if variable.attrs.get("units") == TIME_UNITS:
        return xr.Variable(variable.dims, cftime.num2date(values, TIME_UNITS, variable.attrs["calendar"]))
    return xr.Variable(variable.dims, values.astype(str) if values.dtype == object else values, _plain(variable.attrs))


def _plain(attrs: Mapping[str, Any]) -> dict[str, Any]:
    """Turn NumPy's numbers into Python's, which JSON takes."""
    return {key: entry.item() if isinstance(entry, np.generic) else entry for key, entry in attrs.items()}


def _notes_in(text: str) -> list[Note]:
    return [Note(*note) for note in json.loads(text)]
