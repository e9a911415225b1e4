"""Values on disk: one NetCDF file each, with a group for each item and the notes made on the way to it."""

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
from ..core.notes import Note
from ..core.value import Item, Value
from .readers.opening import CHUNK_BYTES, LOCK

TIME_UNITS = "seconds since 1850-01-01"


def write(values: Mapping[str, Value[xr.DataArray]], notes: Iterable[Note]) -> None:
    """Write each value to its path. Lazy items are computed together, so that they share each read."""
    with ExitStack() as stack:
        files, pending, lazy = [], [], []
        for path, value in values.items():
            files.append(stack.enter_context(netCDF4.Dataset(stack.enter_context(atomic(path)), "w")))
            for number, item in enumerate(value):
                pending += _define_item(files[-1].createGroup(f"item_{number}"), item)
        # Only now, since NetCDF goes through all groups whenever data follow a definition.
        for array, target in pending:
            if hasattr(array, "dask"):
                lazy.append((array, target))
            else:
                target[...] = array
        if lazy:
            import dask.array

            dask.array.store(*map(list, zip(*lazy, strict=True)), lock=False, scheduler="synchronous")
        for file in files:
            file.notes = json.dumps(list(notes))


def read(paths: Iterable[str | Path]) -> tuple[Value[xr.DataArray], list[Note]]:
    items, notes = [], []
    for path in paths:
        with LOCK, netCDF4.Dataset(path) as file:
            file.set_auto_mask(False)
            notes += [Note(*note) for note in json.loads(file.notes)]
            items += [_read_item(path, group) for group in file.groups.values()]
    return Value(items), notes


def merge(paths: Sequence[str], target: str) -> list[Note]:
    """Put the items and notes of these files into one, which may use them up. Returns the notes."""
    value, said = read(paths)
    if len(paths) == 1:
        with atomic(target) as draft:
            Path(paths[0]).replace(draft)
    else:
        write({target: value}, dict.fromkeys(said))
    return said


def _define_item(group: Any, item: Item[xr.DataArray]) -> list[tuple[Any, Any]]:
    """Define the variables, and return each array with its target."""
    data, pending = item.data, []
    group.setncattr("keys", json.dumps(dict(item.keys)))
    for dim, size in data.sizes.items():
        group.createDimension(dim, size)
    auxiliary = " ".join(str(name) for name in data.coords if name not in data.dims)
    for name, variable in {"value": data.variable, **data.coords.variables}.items():
        values, attrs = variable.data, dict(variable.attrs)
        if name == "value":
            attrs["coordinates"] = auxiliary
        if variable.dtype == object and isinstance(values.flat[0], cftime.datetime):
            attrs = {"units": TIME_UNITS, "calendar": values.flat[0].calendar}
            values = np.asarray(cftime.date2num(values, TIME_UNITS), dtype=float)
        elif variable.dtype.kind == "b":
            values = values.astype("int8")
        text = values.dtype.kind in "OUT"
        target = group.createVariable(name, str if text else values.dtype, variable.dims)
        target.setncatts({key: entry for key, entry in attrs.items() if isinstance(entry, str | int | float)})
        pending.append((np.asarray(values, dtype=object) if text else values, target))
    return pending


class _Stored:
    """A large variable of a work file, read a chunk at a time."""

    def __init__(self, path: str | Path, variable: Any) -> None:
        self.path, self.name = path, f"{variable.group().name}/{variable.name}"
        self.shape, self.dtype, self.ndim = variable.shape, variable.dtype, variable.ndim

    def __getitem__(self, key: Any) -> np.ndarray:
        with LOCK, netCDF4.Dataset(self.path) as file:
            file.set_auto_mask(False)
            return np.asarray(file[self.name][key])


def _read_item(path: str | Path, group: Any) -> Item[xr.DataArray]:
    variables = {}
    for name, stored in group.variables.items():
        attrs = {key: entry.item() if isinstance(entry, np.generic) else entry for key, entry in vars(stored).items()}
        attrs.pop("coordinates", None)
        if name == "value" and stored.size * 8 > CHUNK_BYTES:
            import dask.array

            steps = max(CHUNK_BYTES * stored.shape[0] // (8 * stored.size), 1)
            meta = np.empty((0,) * stored.ndim, stored.dtype)
            values = dask.array.from_array(_Stored(path, stored), (steps, *stored.shape[1:]), name=False, meta=meta)
        else:
            values = np.asarray(stored[...], dtype=str if stored.dtype is str else None)
        if attrs.get("units") == TIME_UNITS:
            values, attrs = cftime.num2date(values, TIME_UNITS, attrs["calendar"]), {}
        variables[name] = xr.Variable(stored.dimensions, values, attrs)
    value = variables.pop("value")
    data = xr.DataArray(value.data, dims=value.dims, coords=variables, attrs=value.attrs)
    return Item(json.loads(group.getncattr("keys")), data)
