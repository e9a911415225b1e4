"""A drafted script, tried in the sandbox on its real input, and the values that a model asks to see."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from ..agents.checks import read_value, value_faults, work_files
from ..agents.listing import describe_layout
from ..agents.loop import Halt
from ..agents.values import Arrays, describe_value
from ..plan import CheckedPlan
from ..plan.graph import Node, nodes_named, with_inputs
from ..plan.schema import listed
from ..plan.scripts import script_file, test_file
from ..runner import conda, costs, run_bundle
from ..runner.run import prepare_scripts
from ..runner.sandbox import pinned
from ..runtime.core.errors import Declined, Failed
from ..runtime.core.labelled import labelled
from ..runtime.core.value import Item, Value, keys_of
from ..runtime.job.sandbox import Sandbox
from ..runtime.job.user_code import run_test, sandboxed
from ..runtime.job.user_function import UserFunction
from ..runtime.ops.ensemble import ensemble_mean
from .compile import write

log = logging.getLogger(__name__)
DATASETS, DATASETS_TO_REDUCE = 2, 4
SMALL_BYTES = 2 * 2**30  # in memory. So much is read for a look, and whole for a function that takes all datasets.


@dataclass
class Trial:
    """The steps before the script run as a bundle of their own in `folder`. Each draft then costs only its own time."""

    folder: Path
    seconds: float
    profile: str | None
    approve: costs.Approve | None
    computed: dict[tuple[str | None, ...], dict[str, Arrays]] = field(default_factory=dict)  # by step and earlier code
    prefix: Path | None = None  # the environment of the last draft
    _lock: threading.Lock = field(default_factory=threading.Lock)  # planners work side by side

    def value(self, checked: CheckedPlan, step: str) -> Arrays:
        """Compute a step of a few datasets, for a model to look at."""
        part = _sliced(checked, step)
        if not _is_at_hand(part):
            raise Declined("These data have yet to be fetched or simulated.")
        if _size(part) > SMALL_BYTES:
            raise Declined("That is too much to read for a look. Name one dataset, and select a shorter period.")
        with self._lock:
            try:
                value = self._values(part, [step])[step]
            except Failed as cause:
                raise Declined(str(cause)) from None
            return Value([Item(item.keys, item.data.compute()) for item in value])

    def describe_inputs(self, checked: CheckedPlan, step: str) -> str:
        """Show the coder a script's inputs: their values where they can be computed, and else their kinds."""
        node = checked.node(step)
        roles = {"The first argument": node.first} | {f"`{key}`": name for key, name in node.partners.items()}
        inputs = self._inputs(checked, step)
        lines = []
        for role, name in roles.items():
            if inputs:
                lines.append(f"{role}: {describe_value(inputs[name], _takes_whole(node))}")
            elif kinds := checked.node(name).kinds:
                keys = {key: kinds.labels(key) for key in keys_of(kinds)}
                lines.append(f"{role}: {name}, not computed yet: {describe_layout(kinds.items[0].data)}; keys {keys}")
            else:
                lines.append(f"{role}: {name}, not computed yet")
        return "\n\n".join(lines)

    def pin(self, packages: list[str]) -> list[str]:
        return pinned(packages)

    def attempt(self, checked: CheckedPlan, step: str) -> None:
        """Run a script's test and then the script on its real input, and decline with what went wrong."""
        node = checked.node(step)
        assert node.script
        with _not_the_coders_fault():
            self._prepare(_sliced(checked, step), step)
        limits = node.script.limits.model_dump() | {"seconds": self.seconds, "prefix": self.prefix}
        file = str(self.folder / script_file(node))
        if node.script.test:
            run_test(file, node.script.function, str(self.folder / test_file(node)), limits)
        try:
            inputs = self._inputs(checked, step)
        except Failed as cause:
            if not _code_before(checked, step):
                raise
            raise Declined(f"Its input could not be computed.\n{cause}") from None
        except Declined as cause:
            raise Halt from cause
        if not inputs:
            return
        try:
            if node.form == "figure":
                _draw(node, file, limits, inputs)
            elif faults := value_faults(_call(node, file, limits, inputs), checked, step):
                raise Declined("\n".join(faults))
        except Declined as cause:
            # The coder has not seen an input that comes from another of its functions.
            shown = self.describe_inputs(checked, step) if _code_before(checked, step) else ""
            raise Declined(f"On the real data: {cause}\n\n{shown}") from None

    def document(self, name: str) -> str:
        return str(Sandbox("", self.seconds, prefix=self.prefix).ask("document", name=name))

    def _inputs(self, checked: CheckedPlan, step: str) -> dict[str, Arrays]:
        """Compute a step's inputs, or none if their data are not at hand or an earlier script has no code yet."""
        part = _sliced(checked, step)
        earlier = _code_before(checked, step)
        if (step, *earlier) not in self.computed and None not in earlier:
            self._prepare(part, step)
            if not _is_at_hand(part):
                log.info("The input of %s has yet to be fetched or simulated, so it is not tried on that.", step)
                return {}
            log.info("Computing the input of %s.", part.node(step).step)
            self.computed[step, *earlier] = self._values(part, part.node(step).inputs)
        return self.computed.get((step, *earlier), {})

    def _values(self, part: CheckedPlan, names: list[str]) -> dict[str, Arrays]:
        write(part, self.folder, force=True)
        targets = []
        for name in names:
            targets += work_files(part, name)
        with _agreed_by_repeating():
            run_bundle(self.folder, self.profile, targets, self.approve)
        return {name: read_value(self.folder, part, name) for name in names}

    def _prepare(self, part: CheckedPlan, step: str) -> None:
        """Write the trial's bundle, get the user's agreement, and build the step's environment."""
        node = part.node(step)
        assert node.script
        script = node.script
        if not script.is_written:  # the coder decides on packages
            script = script.model_copy(update={"packages": [], "written_by": "the coder"})
        env = script.environment(draws=node.form == "figure")
        part.graph.nodes[step]["node"] = replace(node, env=env, script=script)
        write(part, self.folder, force=True)
        with _agreed_by_repeating():
            prepare_scripts(self.folder, self.approve)
        self.prefix = conda.built(self.folder / "envs" / f"{env}.yaml")


def _call(node: Node, file: str, limits: dict[str, Any], inputs: dict[str, Arrays]) -> Arrays:
    assert node.script
    gives = node.script.gives.model_dump(exclude_none=True)
    operation = sandboxed(file, node.script.function, limits, node.script.named_results, **gives)
    arguments: dict[str, Any] = {"match": node.match or (), **node.parameters}
    arguments |= {key: inputs[name] for key, name in node.partners.items()}
    apply = operation.together if node.script.together else operation.each
    return apply(inputs[node.first], over=node.over, average_members=ensemble_mean, **arguments)


def _draw(node: Node, file: str, limits: dict[str, Any], inputs: dict[str, Arrays]) -> None:
    assert node.script
    function = UserFunction.read(file, node.script.function)
    arguments = dict(node.script.parameters)
    for key, name in node.partners.items():
        arguments[key] = labelled(inputs[name]).compute()
    # Nobody looks at this drawing, so it is a coarse one.
    page = {"size": (7, 4), "imposed": False, "title": "", "style": {}, "dpi": 40}
    first = labelled(inputs[node.first]).compute()
    Sandbox(function.code, **limits).ask("draw", function=asdict(function), first=first, arguments=arguments, **page)


@contextmanager
def _agreed_by_repeating() -> Iterator[None]:
    try:
        yield
    except costs.NotAgreed as refusal:
        raise costs.NotAgreed(refusal.costs, "repeat the command with --yes. The work so far is kept.") from None


@contextmanager
def _not_the_coders_fault() -> Iterator[None]:
    try:
        yield
    except (Declined, Failed) as cause:
        raise Halt from cause


def _sliced(checked: CheckedPlan, step: str) -> CheckedPlan:
    """Cut the plan to one step and its first few datasets. Periods and regions stay, as a method may need them."""
    part = _up_to(checked, step)
    node = checked.node(step)
    nodes = nodes_named(part.graph, part.graph)
    needs_all = any(other.over == "dataset" or _takes_whole(other) for other in nodes if other is not node)
    if needs_all or (_takes_whole(node) and _size(part) <= SMALL_BYTES):
        return part
    kept = _first_datasets(checked, node, nodes)
    for name, source in part.sources.items():
        items = [item for item in source.items if item.keys.get("dataset") in kept]
        part.sources[name] = replace(source, items=items or source.items)  # observations have other names
    return part


def _up_to(checked: CheckedPlan, step: str) -> CheckedPlan:
    """Make the plan whose only finding or figure is this step."""
    graph = checked.graph.subgraph(with_inputs(checked.graph, [step])).copy()
    sources = {name: source for name, source in checked.sources.items() if name in graph}
    outputs: dict[str, Any] = {"findings": [], "answer": None, "figures": {}}
    if checked.node(step).form == "figure":
        outputs["figures"] = {step: checked.plan.figures[step]}
    else:
        outputs["findings"] = [step]
    return replace(checked, plan=checked.plan.model_copy(update=outputs), graph=graph, sources=sources)


def _first_datasets(checked: CheckedPlan, node: Node, behind: list[Node]) -> list[str]:
    """Choose a few of a step's datasets, and those that the steps behind it select by name."""
    count = DATASETS_TO_REDUCE if node.over == "dataset" or _takes_whole(node) else DATASETS
    kept = (checked.node(node.first).kinds or Value([])).labels("dataset")[:count]
    for earlier in behind:
        kept += listed(earlier.where.get("dataset"))
    return kept


def _takes_whole(node: Node) -> bool:
    return bool(node.script and (node.script.together or node.form == "figure"))


def _code_before(checked: CheckedPlan, step: str) -> list[str | None]:
    """List the code of the models' scripts on which a step rests, with None for one that has none yet."""
    earlier = with_inputs(checked.graph, checked.graph.predecessors(step))
    code = []
    for node in nodes_named(checked.graph, sorted(earlier)):
        if node.script and (node.is_model_written or not node.script.is_written):
            code.append(node.script.code)
    return code


def _is_at_hand(part: CheckedPlan) -> bool:
    return not any(source.modules for source in part.sources.values())


def _size(part: CheckedPlan) -> int:
    size = 0
    for source in part.sources.values():
        size += sum(item.size for item in source.items)
    return size
