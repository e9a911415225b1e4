"""Values on disk: one flat CF-NetCDF file each, with the notes made on the way to it. `flat_file` has the layout.

xarray reads the files. They are written through netCDF4, so that the lazy items of several files are computed together.
"""

import json
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import cftime
import netCDF4
import numpy as np
import xarray as xr

from ..core.files import atomic
from ..core.grids import SPACE
from ..core.masks import RECORD
from ..core.notes import Note, Trail
from ..core.value import Item, Value
from .cf import CONVENTIONS, TIME_UNITS
from .flat_file import INDEX, FlatFile, plain

CHUNK_BYTES = 16 * 2**20  # a larger item is read lazily, this much at a time
_AS_STORED: dict[str, Any] = dict.fromkeys(
    ("mask_and_scale", "decode_times", "decode_timedelta", "decode_coords"), False
)
Band = Callable[[int], slice]  # which rows of a grid to read, from how many it has
HISTORY = "Written by Earthmake. The bundle's plan.yaml gives the method, and its manifest.json the input files."


def write(
    values: Mapping[str, Value[xr.DataArray]], notes: Iterable[Note], histories: Mapping[str, str] | None = None
) -> None:
    """Write each value to its path, with that path's history. Lazy items are computed together, to share each read."""
    with ExitStack() as stack:
        files = []
        for path, value in values.items():
            draft = stack.enter_context(atomic(path))
            files.append(FlatFile(stack.enter_context(netCDF4.Dataset(draft, "w")), value))
        # Only now, since NetCDF goes through all variables whenever data follow a definition.
        _fill(chain.from_iterable(flat.pending for flat in files))
        # Last, since computing a lazy item may add to its notes, and fills in the record of its cells.
        for flat, (path, value) in zip(files, values.items(), strict=True):
            _describe(flat, value, notes, (histories or {}).get(path, HISTORY))


def _describe(flat: FlatFile, value: Value[xr.DataArray], notes: Iterable[Note], history: str) -> None:
    """Write a file's global attributes, among them the index from which its items are read back."""
    for entry, item in zip(flat.index["items"], value, strict=True):
        entry["warnings"] = item.trail.warnings()
        if RECORD in item.data.attrs:
            flat.index["variables"][entry["data"]]["attrs"][RECORD] = str(item.data.attrs[RECORD])
    title = "; ".join(dict.fromkeys(item.data.attrs.get("long_name") or "A value" for item in value))
    flat.file.setncatts({"Conventions": CONVENTIONS, "title": title, "source": "Earthmake", "history": history})
    flat.file.setncatts({"notes": json.dumps(list(notes)), INDEX: json.dumps(flat.index)})


def write_for_others(path: Path, value: Value[xr.DataArray], history: str = HISTORY) -> None:
    """Write a value that other programs are to read, and a folder with a file for each item where they need that.

    CDO reads one time axis from a file, and a file with several grids has no grid mapping.
    """
    write({str(path): value}, (), {str(path): history})
    with netCDF4.Dataset(path) as file:
        index = json.loads(file.getncattr(INDEX))
    folder = path.with_suffix(".items")
    shutil.rmtree(folder, ignore_errors=True)  # an earlier run's
    axes = [dim for dim in index["dims"].values() if dim in ("time", "month", "lat", "lon", "y", "x", "cell")]
    if len(set(axes)) < len(axes):
        for entry, item in zip(index["items"], read([path])[0], strict=True):
            single = str(folder / f"{entry['data']}.nc")
            write({single: Value([item])}, (), {single: history})


def read(paths: Iterable[str | Path], band: Band | None = None) -> tuple[Value[xr.DataArray], list[Note]]:
    """Read the items of these files as one value, with their notes. A `band` limits the rows that are read."""
    items: list[Item[xr.DataArray]] = []
    notes = []
    for path in paths:
        groups = xr.open_groups(path, engine=xr.backends.NetCDF4BackendEntrypoint, cache=False, **_AS_STORED)
        with groups.pop("/") as root:
            notes += _notes_in(json.loads(root.attrs["notes"]))
            if INDEX in root.attrs:
                items += _flat_items(root, band)
            else:
                items += map(_item_of_group, groups.values())
    return Value(items), notes


def merge(paths: Sequence[str], target: str, history: str = HISTORY) -> list[Note]:
    """Put the items and notes of these files into one, which may use them up. Returns the notes."""
    if len(paths) > 1:
        value, notes = read(paths)
        write({target: value}, dict.fromkeys(notes), {target: history})
        return notes
    with atomic(target) as draft:
        Path(paths[0]).replace(draft)
        with netCDF4.Dataset(draft, "a") as file:
            file.history = history
            return _notes_in(json.loads(file.notes))


def _fill(pending: Iterable[tuple[Any, Any]]) -> None:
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

        # Given by its name, the synchronous scheduler has Dask import `distributed` where that is installed.
        dask.array.store(arrays, targets, lock=False, scheduler=dask.get)


def _flat_items(file: xr.Dataset, band: Band | None) -> list[Item[xr.DataArray]]:
    index = json.loads(file.attrs[INDEX])

    def restored(name: str, values: Any) -> xr.Variable:
        was = index["variables"][name]
        dims = [index["dims"][dim] for dim in file.variables[name].dims]
        if "dtype" in was:
            values = values.astype(was["dtype"])
        return xr.Variable(dims, values, was["attrs"]).transpose(*was["dims"])

    @cache
    def coordinate(name: str) -> tuple[xr.Variable, dict[str, xr.Variable]]:
        """Read a coordinate, and the edges or corners in its bounds."""
        variable, edges = file.variables[name], {}
        if names := index["variables"][name].get("edges"):
            bounds = file.variables[variable.attrs["bounds"]].values
            dims = [index["dims"][dim] for dim in variable.dims]
            for column, edge in enumerate(names):
                edges[edge] = xr.Variable(dims, bounds[..., column]).transpose(*index["variables"][name]["dims"])
        return restored(name, _decoded(variable)), edges

    items = []
    for entry in index["items"]:
        coords: dict[str, xr.Variable] = {}
        for name_in_item, name in entry["coords"].items():
            variable, edges = coordinate(name)
            coords |= {name_in_item: variable, **edges}
        stored = file.variables[entry["data"]]
        if band:
            dim = min(stored.dims, key=lambda name: index["dims"][name] not in SPACE)
            rows = band(stored.sizes[dim])
            stored = stored.isel({dim: rows})
            for name, variable in coords.items():
                coords[name] = variable.isel({index["dims"][dim]: rows}, missing_dims="ignore")
        numbers = restored(entry["data"], _numbers(stored))
        data = xr.DataArray(numbers.data, coords, numbers.dims, attrs=numbers.attrs)
        items.append(Item(entry["keys"], data, Trail(_notes_in(entry["warnings"]))))
    return items


def _item_of_group(group: xr.Dataset) -> Item[xr.DataArray]:
    """Read an item as Earthmake 0.1.0 wrote it: a group, whose one variable names its coordinates."""
    stored = next(variable for variable in group.variables.values() if "coordinates" in variable.attrs)
    coords = {}
    for name, variable in group.variables.items():
        if variable is not stored:
            attrs = {} if variable.attrs.get("units") == TIME_UNITS else plain(variable.attrs)
            coords[name] = xr.Variable(variable.dims, _decoded(variable), attrs)
    attrs = {name: entry for name, entry in plain(stored.attrs).items() if name != "coordinates"}
    return Item(json.loads(group.attrs["keys"]), xr.DataArray(_numbers(stored), coords, stored.dims, attrs=attrs))


def _numbers(variable: xr.Variable) -> Any:
    if 8 * variable.size > CHUNK_BYTES:
        steps = max(CHUNK_BYTES * variable.shape[0] // (8 * variable.size), 1)
        variable = variable.chunk({variable.dims[0]: steps})
    return variable.data


def _decoded(variable: xr.Variable) -> np.ndarray:
    values = variable.values
    if variable.attrs.get("units") == TIME_UNITS:
        return np.asarray(cftime.num2date(values, TIME_UNITS, variable.attrs["calendar"]))
    return values.astype(str) if values.dtype == object else values


def _notes_in(listed: list[list[Any]]) -> list[Note]:
    return [Note(*note) for note in listed]
