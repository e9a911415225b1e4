"""The plain checks that come before any model's review: units, physical range, and missing or constant fields."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np
import xarray as xr

from ..bundle.emit.jobs import plan_jobs
from ..plan import CheckedPlan
from ..plan.graph import with_inputs
from ..runtime.core import units, variables
from ..runtime.core.errors import Declined, listing
from ..runtime.core.value import Value, describe
from ..runtime.io import store
from .brief import Objection

BY = "plain check"
MIN_CONSTANT = 4  # fewer equal values may be chance


def check_results(bundle: Path, checked: CheckedPlan) -> list[Objection]:
    """Find the faults of each finding, and of each value that a figure draws."""
    drawn = []
    for job in plan_jobs(checked):
        if job.draws:
            drawn += [name for name in job.reads if name not in checked.plan.figures]
    objections = []
    for name in dict.fromkeys([*checked.plan.findings, *drawn]):
        node = checked.node(name)
        coded_step = node.step if node.is_model_written else ""
        faults = value_faults(read_value(bundle, checked, name), checked, name)
        objections += [Objection(BY, f"{node.step}: {fault}", coded_step) for fault in faults]
    return objections


def work_files(checked: CheckedPlan, name: str) -> list[str]:
    """List the files in which a bundle keeps a value that passes between its jobs."""
    (job,) = (job for job in plan_jobs(checked) if name in job.outputs)
    return job.files(name)


def read_value(bundle: Path, checked: CheckedPlan, name: str) -> Value[xr.DataArray]:
    return store.read(bundle / path for path in work_files(checked, name))[0]


def value_faults(value: Value[xr.DataArray], checked: CheckedPlan, name: str) -> list[str]:
    """Say what is implausible about the value of the step `name`, and in which of its items."""
    behind = with_inputs(checked.graph, [name])
    read: set[str] = set()
    for source in behind & checked.sources.keys():
        read.update(item.shown.get("variable", "") for item in checked.sources[source].items)
    # A function has passed its test on a planted signal, and may rightly give a constant, as a stationary variance is.
    may_be_constant = any(checked.node(earlier).script for earlier in behind)
    has_values = any(item.data.notnull().any() for item in value)
    faulty = defaultdict(list)
    for item in value:
        is_undefined = not item.data.dims and has_values  # such as the year of a level that one run never reaches
        if (is_undefined or "reason" in item.data.attrs) and item.data.isnull().all():
            continue
        if fault := _fault(item.data, sorted(read), may_be_constant):
            faulty[fault].append(describe(item.keys))
    return [f"{fault} ({listing(items, 4)})" if any(items) else fault for fault, items in faulty.items()]


def _fault(data: xr.DataArray, read: list[str], may_be_constant: bool) -> str:
    finite = data.where(np.isfinite(data.astype(float)))
    count = int(finite.count())
    if not count:
        return "Every value is missing."
    low, high = float(finite.min()), float(finite.max())
    if low == high and count >= MIN_CONSTANT and not may_be_constant:
        return "The values are the same everywhere."
    stated = data.attrs["units"]
    difference = bool(data.attrs.get("difference"))
    ranges = []
    for variable in read:
        if span := _physical_range(variable, stated, difference):
            ranges.append(span)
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
