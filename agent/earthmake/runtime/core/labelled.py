"""The labelled form, in which a value reaches a script or a notebook: one xarray object with its keys as dimensions.

- `dataset`, `experiment`, `member` and `domain` are dimensions, with NaN where there is no such run.
- Several variables make a Dataset. A coordinate that is one variable's own has its name in front, as in `tas_low`.
- `time` has every step of any item. Where calendars differ it is Gregorian, and `days` keeps each run's own lengths.
- Items that differ in grid, levels, time step or kind of units make a DataTree, with a node for each dataset.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, product
from typing import Any

import cftime
import numpy as np
import xarray as xr

from . import timeaxis
from .align import aligned, in_units
from .declare import STATISTICS
from .errors import Declined
from .grids import SPACE
from .labels import label_name
from .value import KEYS, Item, Keys, Value, keys_of

Labelled = xr.DataArray | xr.Dataset | xr.DataTree
Items = Sequence[Item[xr.DataArray]]
NO_LABEL = ""  # of an item without a key that others have, as an observation has no member
WEIGHTS = ("days", "area")  # 0 where a run is absent, since `weighted` takes no NaN
CF_ATTRIBUTES = {
    "time": {"standard_name": "time"},
    "lat": {"standard_name": "latitude", "units": "degrees_north"},
    "lon": {"standard_name": "longitude", "units": "degrees_east"},
    "area": {"standard_name": "cell_area", "units": "m2"},
    "days": {"long_name": "length of the time step", "units": "day"},
}


def labelled(value: Value[xr.DataArray], name: str = "") -> Labelled:
    """Put a value's items together. The array is called `name`, or else as its variable is. Lazy items stay lazy."""
    items = [Item(item.keys, _apart_from_keys(item)) for item in in_common_units(value)]
    name = name or items[0].data.attrs.get("variable") or "value"
    flat = _flat(items, name)
    if flat is not None:
        return flat
    return xr.DataTree.from_dict(dict(_nodes(items, name, "")))


def unlabelled(data: Labelled) -> Value[xr.DataArray]:
    """Take the labelled form apart, without the runs and the first and last time steps that hold only NaN."""
    present = [item for item in split(data) if item.data.notnull().any()]
    return Value([Item(real_keys(item.keys), _without_padding(item.data)) for item in present])


def real_keys(keys: Keys) -> dict[str, str]:
    return {key: label for key, label in keys.items() if label != NO_LABEL}


def in_common_units(value: Value[xr.DataArray]) -> Value[xr.DataArray]:
    """Convert each item to the units of its variable's first, where they are of one kind."""
    units: dict[str | None, str] = {}
    items = []
    for item in value:
        data = item.data
        given = data.attrs.get("units", "")
        target = units.setdefault(item.keys.get("variable"), given)
        if target != given:
            with suppress(Declined):
                data = in_units(data, target)
        items.append(Item(item.keys, data, item.trail))
    return Value(items)


def split(data: Labelled, keys: Sequence[str] = KEYS) -> Iterator[Item[xr.DataArray]]:
    """Give an item for each variable and each combination of the labels of these keys, absent runs too."""
    if isinstance(data, xr.DataArray):
        yield from _split_array(data, {}, keys)
        return
    datasets: list[Any] = [data]
    if isinstance(data, xr.DataTree):
        datasets = [node.to_dataset() for node in data.leaves]
    names = set(chain.from_iterable(dataset.data_vars for dataset in datasets))
    # A tree's nodes are Datasets also where there is one variable, which then is no key.
    has_variable_key = isinstance(data, xr.Dataset) or len(names) > 1
    for dataset in datasets:
        for name in map(str, dataset.data_vars):
            named = {"variable": name} if has_variable_key else {}
            yield from _split_array(variable_of(dataset, name), named, keys)


def variable_of(dataset: xr.Dataset, name: str) -> xr.DataArray:
    """Take one variable, with its own coordinates under their plain names and without those of the others."""
    data = dataset[name]
    for owner, coordinate in product(dataset.data_vars, (*STATISTICS, *WEIGHTS)):
        prefixed = f"{owner}_{coordinate}"
        if prefixed in data.coords:
            if owner == name:
                data = data.assign_coords({coordinate: data[prefixed].variable})
            data = data.drop_vars(prefixed)
    return data


def _apart_from_keys(item: Item[xr.DataArray]) -> xr.DataArray:
    """Rename a dimension that is called as one of the item's keys."""
    clashing = item.keys.keys() & set(item.data.dims)
    return item.data.rename({dim: label_name(dim, item.keys) for dim in clashing})


def _grouped(items: Items, key: str) -> dict[str, list[Item[xr.DataArray]]]:
    groups = defaultdict(list)
    for item in items:
        groups[item.keys.get(key, NO_LABEL)].append(item)
    return groups


def _nodes(items: Items, name: str, path: str, fixed: Sequence[str] = ()) -> Iterator[tuple[str, xr.Dataset]]:
    """Divide the items by one key after another, until those of a node fit together."""
    flat = _flat(items, name)
    if flat is not None:
        dataset = flat.to_dataset() if isinstance(flat, xr.DataArray) else flat
        yield path, dataset.squeeze([key for key in fixed if key in dataset.dims])
        return
    key = _dividing_key(items)
    for label, group in _grouped(items, key).items():
        yield from _nodes(group, name, f"{path}/{label.replace('/', '_') or 'none'}", [*fixed, key])


def _dividing_key(items: Items) -> str:
    """Choose a key that alone divides the items into groups that fit, or else the first that varies."""
    varying = [key for key in keys_of(items) if len(_grouped(items, key)) > 1]
    for key in varying:
        if all(map(_fit, _grouped(items, key).values())):
            return key
    return varying[0]


def _fit(items: Items) -> bool:
    """Tell whether items can share their axes, and those of one variable their units."""
    frequencies = {item.data.attrs.get("frequency") for item in items if "time" in item.data.dims}
    examples = {frozenset(item.data.dims): item.data for item in items}  # one of each shape is enough to compare with
    if len(frequencies) > 1:
        return False
    try:
        _time_axis(items)
        for item, example in product(items, examples.values()):
            aligned(_one_step(example), _one_step(item.data))
        for first, *others in _grouped(items, "variable").values():
            for item in others:
                if set(item.data.dims) != set(first.data.dims) or _units(item) != _units(first):
                    return False
    except Declined:
        return False
    return True


def _one_step(data: xr.DataArray) -> xr.DataArray:
    return data.isel(time=0, missing_dims="ignore")


def _units(item: Item[xr.DataArray]) -> Any:
    return item.data.attrs.get("units")


def _flat(items: Items, name: str) -> xr.DataArray | xr.Dataset | None:
    """Make one array, or one for each variable. There is none if the items do not fit together."""
    if not _fit(items):
        return None
    axis = _time_axis(items)
    labels = {key: list(_grouped(items, key)) for key in keys_of(items) if key != "variable"}
    arrays = {variable: _stacked(group, labels, axis) for variable, group in _grouped(items, "variable").items()}
    if list(arrays) == [NO_LABEL]:
        return arrays[NO_LABEL].rename(name)
    variables = {variable or name: array.variable for variable, array in arrays.items()}
    return xr.Dataset(variables, _joint_coordinates(arrays))


def _joint_coordinates(arrays: dict[str, xr.DataArray]) -> dict[str, xr.Variable]:
    """Collect the coordinates of several variables. One that is a variable's own gets its name in front."""
    coords: dict[str, xr.Variable] = {}
    for variable, array in arrays.items():
        for name, values in array.coords.variables.items():
            differs = name in WEIGHTS and name in coords and not values.equals(coords[name])
            if differs or name in STATISTICS:
                coords.setdefault(f"{variable}_{name}", values)
            else:
                coords.setdefault(str(name), values)
    return coords


def _time_axis(items: Items) -> dict[int, Any]:
    """Give a date for each step that any item has, by the step's ordinal and in order."""
    dated = [item.data for item in items if "time" in item.data.dims]
    dates: dict[int, Any] = {}
    for data in reversed(dated):  # so that the first item's stamps stand
        dates.update(zip(timeaxis.steps(data).tolist(), data["time"].values, strict=True))
    if len({data["time"].values[0].calendar for data in dated}) > 1:
        dates = {step: _gregorian(date) for step, date in dates.items()}
    return dict(sorted(dates.items()))


def _gregorian(date: Any) -> Any:
    try:
        return cftime.DatetimeProlepticGregorian(date.year, date.month, date.day, date.hour, date.minute, date.second)
    except ValueError:
        raise Declined(f"The calendars differ, and not all have the day {date}.") from None


def _stacked(items: Items, labels: dict[str, list[str]], axis: dict[int, Any]) -> xr.DataArray:
    """Stack the items of one variable along the keys that they have."""
    keys = keys_of(items)
    labels = {key: every for key, every in labels.items() if key in keys}
    first = items[0].data
    runs = {}
    names: dict[Any, Any] = {}  # of any run's coordinates, in order
    for item in items:
        data = item.data.transpose(*first.dims)
        if "time" in data.dims:
            # Runs meet by their steps' ordinals, as dates in different calendars cannot be compared.
            data = data.assign_coords(time=timeaxis.steps(data)).reindex(time=list(axis))
        runs[tuple(item.keys.get(key, NO_LABEL) for key in labels)] = data
        names |= dict.fromkeys(data.coords)

    coords: dict[str, Any] = {key: xr.Variable(key, np.array(every, dtype=str)) for key, every in labels.items()}
    for name in map(str, names):
        if name == "time" and "time" in first.dims:
            coords[name] = xr.Variable("time", np.array(list(axis.values()), dtype=object))
        else:
            coords[name] = _coordinate(name, runs, labels)
        coords[name].attrs = CF_ATTRIBUTES.get(name, {}) | coords[name].attrs
    numbers = _along_keys({run: data.variable for run, data in runs.items()}, labels, np.nan)
    return xr.DataArray(numbers, coords).assign_attrs(shared_attributes(list(runs.values())))


def _coordinate(name: str, runs: dict[tuple[str, ...], xr.DataArray], labels: dict[str, list[str]]) -> xr.Variable:
    """Give a coordinate once if all runs agree in it, and else for each run."""
    each = {run: data[name].variable.to_base_variable() for run, data in runs.items() if name in data.coords}
    first = next(iter(each.values()))
    is_grid = first.dims and set(first.dims) <= set(SPACE) and name not in (*STATISTICS, *WEIGHTS)
    if is_grid or first.dims == (name,):  # the runs were found to share these
        return first.copy(deep=False)
    joint = None
    if name not in STATISTICS and len(each) == len(runs):
        joint = _agreed(list(each.values()))
    if joint is None:
        is_number = first.dtype.kind in "biuf"
        joint = _along_keys(each, labels, np.nan if is_number else NO_LABEL)
        joint.attrs = first.attrs
        if not is_number:
            return joint.fillna(NO_LABEL).astype(str)
    return joint.fillna(0) if name in WEIGHTS else joint


def _agreed(variables: list[xr.Variable]) -> xr.Variable | None:
    """Join variables that are the same, but for rounding, wherever both have a value."""
    joint = variables[0].copy(deep=False)
    for variable in variables[1:]:
        if variable.equals(joint):
            continue
        if variable.dims != joint.dims or {variable.dtype.kind, joint.dtype.kind} != {"f"}:
            return None
        joint = joint.fillna(variable)
        if not np.allclose(joint, variable.fillna(joint), rtol=1e-6, atol=0, equal_nan=True):
            return None
    return joint


def _along_keys(each: dict[tuple[str, ...], xr.Variable], labels: dict[str, list[str]], fill: Any) -> xr.Variable:
    """Stack the runs along a dimension for each key, with `fill` for a combination of labels that has no run."""
    sizes: dict[Any, int] = {}
    for variable in each.values():
        sizes.update(variable.sizes)
    blocks = []
    for run in product(*labels.values()):
        if run in each:
            blocks.append(each[run].set_dims(sizes).data)
        else:
            blocks.append(np.broadcast_to(fill, tuple(sizes.values())))
    shape = (*map(len, labels.values()), *sizes.values())
    return xr.Variable([*labels, *sizes], np.stack(blocks).reshape(shape))


def shared_attributes(arrays: list[xr.DataArray]) -> dict[str, Any]:
    """Keep the attributes in which all agree, and the first one's name."""
    shared = {}
    for name, entry in arrays[0].attrs.items():
        if not np.array_equal(entry, "") and all(np.array_equal(data.attrs.get(name, ""), entry) for data in arrays):
            shared[name] = entry
    return {"long_name": arrays[0].attrs.get("long_name", "")} | shared


def _split_array(data: xr.DataArray, named: dict[str, str], keys: Sequence[str]) -> Iterator[Item[xr.DataArray]]:
    dims = [key for key in keys if key in data.dims]
    for dim in dims:
        if dim not in data.indexes or not data.indexes[dim].is_unique:
            raise Declined(f"The dimension {dim} needs a coordinate that gives each its own label.")
    for places in np.ndindex(*(data.sizes[dim] for dim in dims)):
        one = data.isel(dict(zip(dims, places, strict=True)))
        labels = {}
        for key in keys:
            if key in one.coords and not one[key].dims:  # also a key that a script's `sel` left as a scalar
                labels[key] = str(one[key].values)
        yield Item(labels | named, one.drop_vars(list(labels)))


def _without_padding(data: xr.DataArray) -> xr.DataArray:
    if "time" not in data.dims:
        return data
    present = np.flatnonzero(data.notnull().any([dim for dim in data.dims if dim != "time"]))
    return data.isel(time=slice(present[0], present[-1] + 1))
