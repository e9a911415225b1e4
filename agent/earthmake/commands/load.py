"""A step's value, for a notebook.

Jobs write each step but those that still hold fields in time. These, and steps that nothing uses, are computed here
from the nearest values that were written, or from the raw data.
"""

import logging
from contextlib import chdir
from itertools import chain
from pathlib import Path
from typing import Any

import xarray as xr

from .. import __version__
from ..bundle import data_roots, read_manifest
from ..bundle.audit.record import value_names
from ..bundle.audit.values import StoredValues
from ..bundle.emit.jobs import Job
from ..bundle.emit.manifest import sources_in
from ..bundle.emit.scripts import step_script
from ..bundle.staleness import edited_originals, plan_was_edited
from ..config import yamlfile
from ..plan.checker import every_step
from ..plan.graph import Node, in_order
from ..plan.graph import value_names as names_in
from ..runtime.core import notes, stores
from ..runtime.core.errors import Declined, listing, unknown
from ..runtime.core.value import Item, Value
from ..runtime.job.parts import load_source, located

log = logging.getLogger(__name__)
EAGER_BYTES = 256 * 2**20  # a larger value stays lazy


def step_value(bundle: Path, step: str) -> Value[xr.DataArray]:
    """Give the value of a step or a source, as the bundle's results have it."""
    bundle = bundle.expanduser().absolute()
    manifest = read_manifest(bundle)
    if plan_was_edited(bundle):
        raise Declined(f"plan.yaml was edited, so {step} may be out of date. Run it with: earthmake run {bundle}")
    if news := edited_originals(bundle):
        log.warning("%s", "\n".join(news))
    stored = StoredValues(bundle)
    value = stored.read(step) if step in dict(value_names(manifest)) else _computed(stored, step)
    if sum(item.data.nbytes for item in value) > EAGER_BYTES:
        return value
    return Value([Item(item.keys, item.data.compute(scheduler="synchronous")) for item in value])


def _computed(stored: StoredValues, step: str) -> Value[xr.DataArray]:
    """Go back from a step to the nearest stored values or sources, and run the calls between them."""
    bundle, manifest = stored.bundle, stored.manifest
    _require_computable(stored, step)
    graph = every_step(yamlfile.read_text(bundle / "plan.yaml"), bundle, sources_in(manifest)).graph
    if step not in names_in(graph):
        raise Declined(unknown("step", step, names_in(graph)))
    stored.require_finished(step)

    needed = {step}
    calls: list[Node] = []
    values: dict[str, Any] = {}
    notes.start()
    for node in reversed(in_order(graph)):
        if node.name not in needed:
            continue
        if node.name in stored.makers:
            values[node.name] = stored.read(node.name)
        elif node.form == "call":
            calls.insert(0, node)
            needed.update(node.inputs)
        elif node.name in manifest["sources"]:
            values[node.name] = _source(stored, node.name)
        else:
            raise Declined(f"No finding or figure uses {node.step}, so it was left out. Use it in one, and run again.")
    return _run(calls, values, step, bundle)


def _require_computable(stored: StoredValues, step: str) -> None:
    """Decline a figure, and a bundle whose numbers this version's operations might not give."""
    plan = yamlfile.load(stored.bundle / "plan.yaml")
    steps = [*plan["data"], *(plan.get("steps") or ())]
    if step in (plan.get("figures") or ()):
        raise Declined(f"{step} is a figure, whose data are in results/figures. The steps are: {listing(steps, 30)}.")
    version = stored.manifest["earthmake"]
    if version == __version__:
        return
    if step not in steps:
        raise Declined(unknown("step", step, steps))
    raise Declined(
        f"Earthmake {version} did not store {step}, and this is {__version__}. "
        f"Compile and run the plan again with: earthmake run {stored.bundle} --update"
    )


def _source(stored: StoredValues, name: str) -> Value[xr.DataArray]:
    entries = []
    for item in stored.manifest["sources"][name]["items"]:
        entry = located(item, data_roots(stored.bundle), stored.bundle)
        entries.append(entry)
        paths = chain.from_iterable(entry["files"].values())
        absent = [path for path in paths if not stores.exists(Path(path))]
        if absent:
            raise Declined(
                f"This step is not stored, and needs the raw data. Missing: {listing(absent, 3)}. "
                f"Set `data` in {stored.bundle / 'config.yaml'}."
            )
    stored.require_same_inputs([name], stored.bundle / "results" / "findings.json", name)
    return load_source(name, entries)


def _run(calls: list[Node], values: dict[str, Any], step: str, bundle: Path) -> Value[xr.DataArray]:
    """Run the statements that a job would, written anew from the plan. None of the bundle's code runs."""
    script = step_script(Job(calls, "core", reads=list(values), outputs=[step]))
    try:
        with chdir(bundle):  # where the outlines of regions are
            exec(script, values)
    except (ImportError, FileNotFoundError) as error:
        raise Declined(
            f"{step} is not stored, and this Python lacks what it takes to compute it: {error}. "
            f"The packages that its job had are in {bundle / 'envs'}."
        ) from None
    value: Value[xr.DataArray] = values[step]
    return value
