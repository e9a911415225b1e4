"""What the jobs share that split one large dataset, by `years` or by `tiles`.

One script serves the rule for a piece and the rule that joins them. It has two functions: `select` takes the source
and gives what the plan selects of it, and `compute` takes that and gives the job's outputs. Selecting is lazy and
always sees the whole dataset, so that its checks and notes, and the reader's, are those of a single job.
"""

import inspect
import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import netCDF4
import xarray as xr

from ..core.files import atomic
from ..core.notes import Note
from ..core.value import Item, Value
from ..io import store
from . import Job
from .parts import load_source, split_into_parts

Values = dict[str, Value[xr.DataArray]]
Function = Callable[..., Values]
NAME = "value name"  # the key under which the items of several values share a file
FACTS = "piece"  # the attribute with what the join must know besides the items


def parameters(function: Function) -> list[str]:
    return list(inspect.signature(function).parameters)


def selected(job: Job, select: Function) -> Values:
    """Load the items of this job's dataset, and select from them."""
    (part,) = split_into_parts(job, parameters(select), keys=())
    return select(**{name: load_source(name, entries) for name, entries in part.items()})


def write_piece(
    path: str, values: Values, notes: Iterable[Note], facts: Callable[[], Mapping[str, Any]] = dict
) -> None:
    """Write several values to one file. `facts` is called once they are computed."""
    items = []
    for name, value in values.items():
        items += [Item({**item.keys, NAME: name}, item.data, item.trail) for item in value]
    with atomic(path) as draft:
        store.write({str(draft): Value(items)}, notes)
        with netCDF4.Dataset(draft, "a") as file:
            file.setncattr(FACTS, json.dumps(facts()))


def read_facts(path: str) -> dict[str, Any]:
    with netCDF4.Dataset(path) as file:
        return json.loads(file.getncattr(FACTS))


def by_name(items: Iterable[Item[xr.DataArray]], names: Iterable[str]) -> Values:
    """Sort items that `write_piece` has written into their values again."""
    own: dict[str, list[Item[xr.DataArray]]] = {name: [] for name in names}
    for item in items:
        keys = dict(item.keys)
        own[keys.pop(NAME)].append(Item(keys, item.data, item.trail))
    return {name: Value(listed) for name, listed in own.items()}


def by_keys(items: Iterable[Item[xr.DataArray]]) -> dict[frozenset[tuple[str, str]], list[Item[xr.DataArray]]]:
    """Collect the pieces of each item, in order."""
    pieces: dict[frozenset[tuple[str, str]], list[Item[xr.DataArray]]] = {}
    for item in items:
        pieces.setdefault(frozenset(item.keys.items()), []).append(item)
    return pieces


def concatenated(pieces: list[Item[xr.DataArray]], dim: str) -> xr.DataArray:
    arrays = [piece.data for piece in pieces]
    return xr.concat(arrays, dim, coords="minimal", compat="override", join="exact", combine_attrs="override")
