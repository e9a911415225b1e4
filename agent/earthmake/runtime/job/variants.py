"""A job that computes the variants of a plan. A variant that the data do not allow is recorded, and stops no other."""

import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import xarray as xr

from ..core.errors import Declined
from ..core.files import write_text
from ..core.kinds import kind_of
from ..core.value import Item, Value
from ..io import store
from ..io.rows import rows
from . import Job
from .parts import load_source, located

Arrays = Value[xr.DataArray]
ROWS = "rows.json"  # in a job's folder: the numbers of each reported value, and the reason for each absent one


def compute_variants(
    job: Job, calls: Mapping[str, Callable[..., Arrays]], report: Sequence[str] = (), write: Sequence[str] = ()
) -> None:
    """Make the calls that are needed, each once. A call's parameters name its inputs.

    The values in `report` are findings of variants, and those in `write` are read by a later job.
    """
    folder = Path(job.snakemake.output.folder)
    folder.mkdir(parents=True, exist_ok=True)
    known: dict[str, Arrays | Declined] = {}

    def value_of(name: str) -> Arrays:
        if name not in known:
            try:
                known[name] = compute(name) if name in calls else _read(job, name)
            except Declined as cause:
                known[name] = cause
        value = known[name]
        if isinstance(value, Declined):
            raise value
        return value

    def compute(name: str) -> Arrays:
        inputs = map(value_of, inspect.signature(calls[name]).parameters)
        return _loaded(calls[name](*inputs))

    results: dict[str, Any] = {}
    for name in dict.fromkeys([*report, *write]):
        try:
            if name in write:
                store.write({str(folder / f"{name}.nc"): value_of(name)}, ())
            if name in report:
                results[name] = {"rows": list(rows(value_of(name)))}
        except Declined as cause:
            results[name] = {"reason": str(cause).splitlines()[0]}
    write_text(folder / ROWS, json.dumps(results, allow_nan=False))


def _read(job: Job, name: str) -> Arrays:
    """Read a value of the plan's own jobs or of an earlier stage, or else raw data."""
    if name in job.snakemake.input.keys():  # noqa: SIM118  (it is a list with names)
        return job.read(name)
    for folder in map(Path, job.snakemake.input["earlier_stages"]):
        if (folder / f"{name}.nc").exists():
            return store.read([folder / f"{name}.nc"])[0]
        if absent := json.loads((folder / ROWS).read_text("utf-8")).get(name):
            raise Declined(absent["reason"])
    source = (job.manifest["sources"] | job.manifest["robustness"]["sources"])[name]
    return load_source(name, [located(entry, job.snakemake.config["data"]) for entry in source["items"]])


def _loaded(value: Arrays) -> Arrays:
    """Compute what no longer holds fields in time, so that the variants that follow do not each read the raw data."""
    items = []
    for item in value:
        if kind_of(item.data).is_field_in_time:
            items.append(item)
        else:
            items.append(Item(item.keys, item.data.compute(), item.trail))
    return Value(items)
