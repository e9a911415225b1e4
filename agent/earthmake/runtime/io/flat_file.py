"""Items in one flat CF-NetCDF file: a variable for each, on the coordinates that they share.

A coordinate that differs between items gets a number, as in `lat_2`. Statistics are ancillary variables, as in
`tas_low`. The global attribute `earthmake` is the index from which each item is read back exactly as it was:

    items       for each, its `keys`, its `warnings`, and the variables of its `data` and its `coords`
    variables   for each, the `dims`, `attrs` and integer `dtype` that it had, and the `edges` in its bounds
    dims        the name that each of the file's dimensions had
"""

import hashlib
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr

from ..core.declare import STATISTICS
from ..core.grids import space_dims
from ..core.value import Item, Value, keys_of
from ..geo.grid_mapping import grid_mapping
from . import cf

INDEX = "earthmake"
PER_ITEM = (*STATISTICS, "coverage")  # coordinates that describe one item's numbers
NOT_IN_NAMES = ("variable", "quantity", "label", "step")  # a name starts with the variable, and figures add the rest


class FlatFile:
    """Defines a value's variables in an open netCDF4 file. `pending` then holds each array with its target."""

    def __init__(self, file: Any, value: Value[xr.DataArray]) -> None:
        self.file = file
        self.pending: list[tuple[Any, Any]] = []
        self.index: dict[str, Any] = {"items": [], "variables": {}, "dims": {}}
        self._names: dict[Any, str] = {}  # of what items may share, by its content
        self._taken: set[str] = set()
        self._grids: dict[tuple[str, ...], tuple[xr.DataArray, list[Any]]] = {}  # an item on each, and its variables
        keys = [key for key in dict.fromkeys(["panel", *keys_of(value)]) if key not in NOT_IN_NAMES]
        self._naming = [key for key in keys if len(value.labels(key)) > 1]
        self._is_dated = any("time" in item.data.dims for item in value)
        self._shared: list[tuple[str, cf.Array, Mapping[str, str], xr.Variable]] = []
        for item in value:
            self._define_item(item)
        for coordinate in self._shared:  # after the items, so that a listing of the file starts with those
            self._define(*coordinate)
        areas = [name for name, array, *_ in self._shared if array.attrs.get("standard_name") == "cell_area"]
        if areas:
            file.coordinates = " ".join(areas)  # for xarray, which would show them as data
        if len(self._grids) == 1:  # CF's checkers take a file with a grid mapping to have one grid
            self._define_grid_mapping()

    def _define_item(self, item: Item[xr.DataArray]) -> None:
        data = _with_coordinates_computed(item.data)
        arrays = cf.coordinates(data)
        dims = {str(dim): self._dimension(str(dim), size, arrays) for dim, size in data.sizes.items()}
        shared, statistics = {}, {}  # the file's names, by the item's
        for coord, array in arrays.items():
            if coord not in PER_ITEM:
                shared[coord] = self._coordinate(coord, array, data, dims)
        _name_places(shared, arrays)

        name, numbers = self._name_of(item), cf.numbers(data)
        numbers.attrs |= item.keys
        variables = [(name, numbers, data)]
        for coord, array in arrays.items():
            if coord in PER_ITEM:
                statistics[coord] = self._free_name(f"{name}_{coord}")
                variables.append((statistics[coord], array, data[coord]))
        if statistics:
            numbers.attrs["ancillary_variables"] = " ".join(statistics.values())

        for variable, array, source in variables:
            array.attrs |= _references(_auxiliary(array, shared, arrays, dims))
            target = self._define(variable, array, dims, source.variable, has_gaps=True)
            grid = tuple(dims[dim] for dim in space_dims(source))
            if grid:
                self._grids.setdefault(grid, (data, []))[1].append(target)
        self.index["items"].append({"keys": dict(item.keys), "data": name, "coords": shared | statistics})

    def _name_of(self, item: Item[xr.DataArray]) -> str:
        """Name an item by its variable, and by the keys in which the items differ."""
        variable = item.keys.get("variable") or item.data.attrs.get("variable") or "value"
        labels = [item.keys[key] for key in self._naming if key in item.keys]
        return self._free_name(" ".join([variable, *labels]))

    def _dimension(self, dim: str, size: int, arrays: dict[str, cf.Array]) -> str:
        """Define a dimension unless an earlier item had the same, and give its name in the file."""
        defining = ("lat", "lon") if dim in ("y", "x", "cell") else (dim,)
        contents = [_content(arrays[name]) for name in defining if name in arrays]
        identity = ("dimension", dim, size, *contents)
        if identity not in self._names:
            name = self._names[identity] = self._free_name(dim)
            is_steps = name == "month" and not self._is_dated  # CDO takes an unlimited dimension for the time steps
            self.file.createDimension(name, None if is_steps else size)
            self.index["dims"][name] = dim
        return self._names[identity]

    def _coordinate(self, name: str, array: cf.Array, data: xr.DataArray, dims: Mapping[str, str]) -> str:
        """Plan a coordinate unless an earlier item had the same, and give its name in the file."""
        identity = (name, tuple(dims[str(dim)] for dim in data.coords.variables[name].dims), _content(array))
        if identity not in self._names:
            if array.dims == (name,) and array.is_ordered:
                self._names[identity] = dims[name]
            else:
                self._names[identity] = self._free_name(f"{name}_label" if name in dims else name)
                array.attrs.pop("axis", None)
            self._shared.append((self._names[identity], array, dims, data.coords.variables[name]))
        return self._names[identity]

    def _define(
        self, name: str, array: cf.Array, dims: Mapping[str, str], source: xr.Variable, has_gaps: bool = False
    ) -> Any:
        on = [dims[dim] for dim in array.dims]
        kind = array.values.dtype.kind
        fill = np.nan if has_gaps and kind == "f" else None
        target = self.file.createVariable(name, str if kind == "O" else array.values.dtype, on, fill_value=fill)
        target.setncatts(array.attrs)
        self.pending.append((array.values, target))
        described = self.index["variables"][name] = {"dims": source.dims, "attrs": plain(source.attrs)}
        if source.dtype.kind in "iu":
            described["dtype"] = source.dtype.name
        if array.bounds is not None:
            target.bounds = self._free_name(f"{name}_bnds")
            count = array.bounds.shape[-1]
            across = self._dimension("bnds" if count == 2 else "vertices", count, {})
            bounds = self.file.createVariable(target.bounds, array.bounds.dtype, [*on, across])
            self.pending.append((array.bounds, bounds))
            described["edges"] = array.edges
        return target

    def _define_grid_mapping(self) -> None:
        ((data, targets),) = self._grids.values()
        mapping = grid_mapping(data)
        latitudes = self.file.get_variables_by_attributes(standard_name="latitude")
        if mapping is None or len(latitudes) > 1 or mapping.axes.keys() & self.file.variables.keys():
            return
        crs = self.file.createVariable(self._free_name("crs"), "int32")
        crs.setncatts(mapping.attributes)
        self.pending.append((0, crs))
        for dim, metres in mapping.axes.items():
            axis = self.file.createVariable(dim, float, [dim])
            axis.setncatts({"standard_name": f"projection_{dim}_coordinate", "units": "m", "axis": dim.upper()})
            self.pending.append((metres, axis))
        for target in targets:
            target.grid_mapping = crs.name

    def _free_name(self, words: str) -> str:
        """Make a name of letters, digits and underscores that differs from all others in more than case."""
        stem = re.sub(r"[^A-Za-z0-9]+", "_", words).strip("_")
        if not stem[:1].isalpha():
            stem = f"v{stem}"
        name = stem = stem[:120]
        number = 1
        while name.lower() in self._taken:
            number += 1
            name = f"{stem}_{number}"
        self._taken.add(name.lower())
        return name


def plain(attrs: Mapping[str, Any]) -> dict[str, Any]:
    """Keep the texts and numbers, as Python's own, which JSON takes."""
    kept = {}
    for key, entry in attrs.items():
        if isinstance(entry, np.generic):
            entry = entry.item()
        if isinstance(entry, str | int | float):
            kept[key] = entry
    return kept


def _with_coordinates_computed(data: xr.DataArray) -> xr.DataArray:
    """Compute the lazy coordinates that items may share, since they are compared."""
    computed = {}
    for name, coord in data.coords.variables.items():
        if coord.chunks and name not in PER_ITEM:
            computed[name] = coord.compute(scheduler="synchronous")
    return data.assign_coords(computed)


def _name_places(coords: Mapping[str, str], arrays: Mapping[str, cf.Array]) -> None:
    """Let each coordinate on an irregular grid name its latitudes and longitudes, as CF asks."""
    for each in coords.keys() - {"lat", "lon"}:
        if {"y", "x", "cell"} & set(arrays[each].dims):
            places = [axis for axis in ("lat", "lon") if axis in coords and arrays[axis].dims == arrays[each].dims]
            arrays[each].attrs |= _references({axis: coords[axis] for axis in places})


def _auxiliary(
    array: cf.Array, coords: Mapping[str, str], arrays: Mapping[str, cf.Array], dims: Mapping[str, str]
) -> dict[str, str]:
    """Choose the coordinates that lie along an array's dimensions, and are not those dimensions' own."""
    auxiliary = {}
    for each, name in coords.items():
        if set(arrays[each].dims) <= set(array.dims) and name != dims.get(each):
            auxiliary[each] = name
    return auxiliary


def _references(auxiliary: dict[str, str]) -> dict[str, str]:
    """Write the attributes by which a variable names its auxiliary coordinates and its cells' areas."""
    attrs = {}
    if "area" in auxiliary:
        attrs["cell_measures"] = f"area: {auxiliary.pop('area')}"
    if auxiliary:
        attrs["coordinates"] = " ".join(auxiliary.values())
    return attrs


def _content(array: cf.Array) -> str:
    """Take a checksum by which equal coordinates are known."""
    checksum = hashlib.sha256(repr((array.values.dtype, array.values.shape, array.attrs)).encode())
    for values in (np.asarray(array.values), np.asarray(array.bounds)):
        checksum.update(repr(values.tolist()).encode() if values.dtype == object else values.tobytes())
    return checksum.hexdigest()
