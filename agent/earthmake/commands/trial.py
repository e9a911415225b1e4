"""A drafted script step, tried in the sandbox on a small slice of its real input."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import networkx as nx
import xarray as xr

from ..agents.checks import read_value, value_faults, work_files
from ..agents.loop import Halt
from ..plan import CheckedPlan
from ..plan.graph import Node
from ..plan.schema import listed
from ..plan.scripts import script_file, test_file
from ..runner import conda, costs, run_bundle
from ..runner.run import prepare_scripts
from ..runner.sandbox import pinned
from ..runtime.core.errors import Declined, Failed
from ..runtime.core.labelled import labelled
from ..runtime.core.value import Value, describe
from ..runtime.job.sandbox import Sandbox
from ..runtime.job.user_code import run_test, sandboxed
from ..runtime.ops.ensemble import ensemble_mean
from .compile import write

log = logging.getLogger(__name__)
DATASETS, DATASETS_TO_REDUCE = 2, 4


@dataclass
class Trial:
    """The steps before the script run as a bundle of their own in `folder`. Each draft then costs only its own time."""

    folder: Path
    seconds: float
    profile: str | None
    approve: costs.Approve | None
    inputs: dict[str, Value[xr.DataArray]] = field(default_factory=dict)
    prefix: Path | None = None  # the environment of the last draft

    def describe_inputs(self, checked: CheckedPlan, step: str) -> str:
        node, part = checked.node(step), _sliced(checked, step)
        roles = {"The first argument": node.first} | {f"`{key}`": name for key, name in node.partners.items()}
        if any(source.modules for source in part.sources.values()):
            log.info("The input of %s has yet to be fetched or simulated, so only its test is tried.", node.step)
            self.inputs = {}
            self._prepare(part, step, [])
            kinds = {role: next(iter(checked.node(name).kinds or ())).data for role, name in roles.items()}
            return "\n".join(f"{role}: {sorted(kind.dims)}, {kind.attributes()}" for role, kind in kinds.items())
        log.info("Computing a slice of the input of %s.", node.step)
        self._prepare(part, step, node.inputs)
        self.inputs = {name: read_value(self.folder, part, name) for name in node.inputs}
        return "\n\n".join(
            f"{role}: {_described(self.inputs[name], _takes_whole(node))}" for role, name in roles.items()
        )

    def pin(self, packages: list[str]) -> list[str]:
        return pinned(packages)

    def attempt(self, checked: CheckedPlan, step: str) -> None:
        node = checked.node(step)
        assert node.script
        with _not_the_coders_fault():
            self._prepare(_sliced(checked, step), step, [])
        limits = node.script.limits.model_dump() | {"seconds": self.seconds, "prefix": self.prefix}
        file, function = str(self.folder / script_file(node)), node.script.function
        run_test(file, function, str(self.folder / test_file(node)), limits)
        if not self.inputs:
            return
        gives = node.script.gives.model_dump(exclude_none=True)
        operation = sandboxed(file, function, limits, node.script.named_results, **gives)
        arguments: dict[str, Any] = {"match": node.match or (), **node.parameters}
        arguments |= {key: self.inputs[name] for key, name in node.partners.items()}
        apply = operation.together if node.script.together else operation.each
        result = apply(self.inputs[node.first], over=node.over, average_members=ensemble_mean, **arguments)
        if faults := value_faults(result, checked, step):
            raise Declined("\n".join(f"On the real data: {fault}" for fault in faults))

    def document(self, name: str) -> str:
        return str(Sandbox("", self.seconds, prefix=self.prefix).ask("document", name=name))

    def _prepare(self, part: CheckedPlan, step: str, wanted: list[str]) -> None:
        """Write the trial's bundle, get the user's agreement, and build the step's environment and these values."""
        node = part.node(step)
        assert node.script
        if not node.script.is_written:
            bare = node.script.model_copy(update={"packages": []})  # the coder decides on packages
            part.graph.nodes[step]["node"] = node = replace(node, env="script", script=bare)
        write(part, self.folder, force=True)
        definition = self.folder / "envs" / f"{node.env}.yaml"
        try:
            if wanted:
                targets = [path for name in wanted for path in work_files(self.folder, part, name)]
                run_bundle(self.folder, self.profile, targets, self.approve)
            else:
                prepare_scripts(self.folder, self.approve)
        except costs.NotAgreed as refusal:
            raise costs.NotAgreed(refusal.costs, "repeat the command with --yes. The work so far is kept.") from None
        self.prefix = conda.built(definition)


@contextmanager
def _not_the_coders_fault() -> Iterator[None]:
    try:
        yield
    except (Declined, Failed) as cause:
        raise Halt from cause


def _sliced(checked: CheckedPlan, step: str) -> CheckedPlan:
    """Cut the plan to one step and its first few datasets. Periods and regions stay, as a method may need them."""
    graph = checked.graph.subgraph({step, *nx.ancestors(checked.graph, step)}).copy()
    node, nodes = checked.node(step), [checked.node(name) for name in graph]
    sources = {name: source for name, source in checked.sources.items() if name in graph}
    if not any(other.over == "dataset" or _takes_whole(other) for other in nodes if other is not node):
        kept = (checked.node(node.first).kinds or Value([])).labels("dataset")
        kept = kept[: DATASETS_TO_REDUCE if node.over == "dataset" or _takes_whole(node) else DATASETS]
        kept += [label for other in nodes for label in listed(other.where.get("dataset"))]
        for name, source in sources.items():
            sources[name] = replace(
                source, items=[i for i in source.items if i.keys.get("dataset") in kept] or source.items
            )
    plan = checked.plan.model_copy(update={"findings": [step], "answer": None, "figures": {}})
    return replace(checked, plan=plan, graph=graph, sources=sources)


def _takes_whole(node: Node) -> bool:
    return bool(node.script and node.script.together)


def _described(value: Value[xr.DataArray], whole: bool) -> str:
    if whole:
        return repr(labelled(value))
    item = value.items[0]
    data = item.data.compute()
    with xr.set_options(display_width=110, display_expand_data=False, display_expand_attrs=True):
        shown = repr(data)
    extent = f"from {float(data.min()):.6g} to {float(data.max()):.6g}, {int(data.isnull().sum())} missing"
    return f"the item {describe(item.keys)}, with values {extent}\n{shown}"
