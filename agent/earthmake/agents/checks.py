"""The plain checks that come before any model's review: units, physical range, and missing or constant fields."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import networkx as nx
import numpy as np
import xarray as xr

from ..bundle.emit.jobs import plan_jobs
from ..plan import CheckedPlan
from ..runtime.core import units, variables
from ..runtime.core.errors import Declined, listing
from ..runtime.core.value import Value, describe
from ..runtime.io import store
from .brief import Objection

BY = "plain check"
MIN_CONSTANT = 4  # fewer equal values may be chance


def check_results(bundle: Path, checked: CheckedPlan) -> list[Objection]:
    """Find the faults of each finding, and of each value that a figure draws."""
    drawn = [name for job in plan_jobs(checked) if job.draws for name in job.reads if name not in checked.plan.figures]
    objections = []
    for name in dict.fromkeys([*checked.plan.findings, *drawn]):
        node = checked.node(name)
        coder = node.step if node.script and node.script.written_by else ""
        faults = value_faults(read_value(bundle, checked, name), checked, name)
        objections += [Objection(BY, f"{node.step}: {fault}", coder) for fault in faults]
    return objections


def work_files(checked: CheckedPlan, name: str) -> list[str]:
    """List the files in which a bundle keeps a value that passes between its jobs."""
    (job,) = (job for job in plan_jobs(checked) if name in job.outputs)
    return job.files(name)


def read_value(bundle: Path, checked: CheckedPlan, name: str) -> Value[xr.DataArray]:
    return store.read(bundle / path for path in work_files(checked, name))[0]


def value_faults(value: Value[xr.DataArray], checked: CheckedPlan, name: str) -> list[str]:
    behind = {name, *nx.ancestors(checked.graph, name)}
    read = {
        item.shown.get("variable", "") for n in behind & checked.sources.keys() for item in checked.sources[n].items
    }
    # A function has passed its test on a planted signal, and may rightly give a constant, as a stationary variance is.
    may_be_constant = any(checked.node(earlier).script for earlier in behind)
    has_values = any(item.data.notnull().any() for item in value)
    faults = defaultdict(list)
    for item in value:
        is_undefined = not item.data.dims and has_values  # such as the year of a level that one run never reaches
        if (is_undefined or "reason" in item.data.attrs) and item.data.isnull().all():
            continue
        if fault := _fault(item.data, sorted(read), may_be_constant):
            faults[fault].append(describe(item.keys))
    return [f"{fault}{f' ({listing(who, 4)})' if any(who) else ''}" for fault, who in faults.items()]


def _fault(data: xr.DataArray, read: list[str], may_be_constant: bool) -> str:
    finite = data.where(np.isfinite(data.astype(float)))
    count = int(finite.count())
    if not count:
        return "Every value is missing."
    low, high = float(finite.min()), float(finite.max())
    if low == high and count >= MIN_CONSTANT and not may_be_constant:
        return "The values are the same everywhere."
    stated, difference = data.attrs["units"], bool(data.attrs.get("difference"))
    ranges = [span for variable in read if (span := _physical_range(variable, stated, difference))]
    if ranges and not any(lowest <= low and high <= highest for lowest, highest in ranges):
        what = "a difference" if difference else "an absolute value"
        return (
            f"The values lie outside {ranges[0][0]:.4g} to {ranges[0][1]:.4g} {stated}, the physical range for {what}. "
            "Either they are in other units, or `difference` is declared wrongly."
        )
    return ""


def _physical_range(variable: str, stated: str, difference: bool) -> tuple[float, float] | None:
    """Convert a variable's range to these units, if they can be its units. A pure number may be anything."""
    known = variables.table().get(variable, {})
    with suppress(Declined):
        if "range" in known and not units.parse(stated).is_dimensionless():
            scale, offset = units.conversion(known["units"], stated)
            lowest, highest = (end * scale + offset for end in known["range"])
            return (lowest - highest, highest - lowest) if difference else (lowest, highest)
    return None
