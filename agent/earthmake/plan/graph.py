"""A plan's pipelines as a networkx graph, with a node for each source and each call of an operation."""

import keyword
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import networkx as nx

from ..config.yamlfile import Location
from ..runtime.core.declare import Operation
from ..runtime.core.errors import Declined, unknown
from ..runtime.core.figure_options import PAGE_OPTIONS
from ..runtime.core.kinds import Kind
from ..runtime.core.value import KEYS, Each, Value
from .operations import operations
from .problems import Problems
from .schema import OWN_FIGURE_ENV, Plan, Script, parameters_model
from .sweeps import cases, split_sweeps

# Names that a generated script or Snakemake's lists of inputs already use.
RESERVED = frozenset(
    "job snakemake script sandboxed figure_script passed save notes Job Each append clear copy count extend get index "
    "insert items keys pop remove reverse size size_mb size_files size_files_mb size_files_gb size_gb "
    "sort update Box Drawn OutlinedRegion Region".split()
)
FIGURE_KEYS = {"parameters", "title", "caption", "width", *PAGE_OPTIONS}  # those of a script that its figure takes


@dataclass
class Node:
    """The last node of a step has the step's name, and the earlier ones a number after it."""

    name: str
    step: str
    location: Location
    form: Literal["source", "call", "script", "figure", "broken"]
    operation: str = ""
    first: str = ""
    parts: list[str] = field(default_factory=list)  # the figures that `panels` puts together
    steps: list[str] = field(default_factory=list)  # those that another figure draws together
    after: list[str] = field(default_factory=list)  # the steps that a source's own rules read
    partners: dict[str, str] = field(default_factory=dict)
    parameters: dict[str, Any] = field(default_factory=dict)  # as written; defaults are the operation's
    swept: dict[str, Each] = field(default_factory=dict)  # the parameters that take several values in turn
    where: dict[str, Any] = field(default_factory=dict)
    match: list[str] | None = None
    over: str | None = None
    averages_members: bool = False  # before it reduces over datasets
    script: Script | None = None
    env: str = "core"
    kinds: Value[Kind] | None = None
    guessed: bool = False  # a script before it declares no dimensions, so only the job can tell what fits
    implied: bool = False  # the plan does not write it: it picks one of a script's `results`
    set_aside: bool = False  # it repeats one of the plan's nodes on the data that are set aside

    @property
    def inputs(self) -> list[str]:
        names = (self.first, *self.parts, *self.steps, *self.partners.values())
        return list(dict.fromkeys(filter(None, names)))

    @property
    def is_model_written(self) -> bool:
        return bool(self.script and self.script.written_by)


def build_graph(plan: Plan, problems: Problems, needed: Mapping[str, list[str]] = {}) -> nx.DiGraph:
    """Turn a plan into a graph that holds each `Node` under "node". A wrong node is recorded and marked "broken".

    `needed` has the steps that each source waits for.
    """
    nodes = []
    for name in plan.data:
        nodes.append(Node(name, name, ("data", name), "source", after=needed.get(name, [])))
    for section in ("steps", "figures"):
        for name, pipeline in getattr(plan, section).items():
            nodes += _pipeline(name, pipeline, (section, name), problems)
    for node in list(nodes):
        nodes += _result_steps(node)

    graph = nx.DiGraph()
    taken: set[str] = set()
    for node in nodes:
        if node.name == node.step:
            _check_name(node, taken, problems)
        if node.name not in graph:  # of two with one name, the first stays
            graph.add_node(node.name, node=node)
    for node in nodes:
        _connect(node, graph, plan, problems)
    _break_cycles(graph, problems)
    _share_environments(graph, problems)
    return graph


def in_order(graph: nx.DiGraph) -> list[Node]:
    """List the nodes with inputs first, and otherwise as the plan has them."""
    place = {name: number for number, name in enumerate(graph)}
    return nodes_named(graph, nx.lexicographical_topological_sort(graph, key=place.get))


def nodes_named(graph: nx.DiGraph, names: Iterable[str]) -> list[Node]:
    return [graph.nodes[name]["node"] for name in names]


def with_inputs(graph: nx.DiGraph, names: Iterable[str]) -> set[str]:
    """Give these nodes and all that they rest on."""
    found = set()
    for name in names:
        found |= {name, *nx.ancestors(graph, name)}
    return found


def value_names(graph: nx.DiGraph) -> list[str]:
    """List the names that a plan can refer to as values: its data, its steps and its scripts' results."""
    nodes = nodes_named(graph, graph)
    return [node.name for node in nodes if node.name == node.step and node.location[0] != "figures"]


def _result_steps(node: Node) -> list[Node]:
    """Make a step of each named result of a script that ends a step."""
    if not node.script or node.name != node.step:
        return []
    steps = []
    for name in node.script.named_results:
        where = {"variable": name}
        steps.append(Node(name, name, node.location, "call", "select", first=node.name, where=where, implied=True))
    return steps


def _connect(node: Node, graph: nx.DiGraph, plan: Plan, problems: Problems) -> None:
    """Add an edge from each of a node's inputs."""
    if node.parts:
        what, valid = "figure", list(plan.figures)
    else:
        what, valid = "step", value_names(graph)
    for name in (*node.inputs, *node.after):
        is_previous_call = name == node.first and name.startswith(f"{node.step}__") and name in graph
        if name in valid or is_previous_call:
            graph.add_edge(name, node.name)
        else:
            problems.add(node.location, unknown(what, name, valid))
            node.form = "broken"


def _break_cycles(graph: nx.DiGraph, problems: Problems) -> None:
    """Report each cycle and cut it, so that the rest of the plan can still be checked."""
    while not nx.is_directed_acyclic_graph(graph):
        cycle = [graph.nodes[start]["node"] for start, _ in nx.find_cycle(graph)]
        steps = list(dict.fromkeys(node.step for node in cycle))
        problems.add(cycle[0].location, f"These steps depend on each other: {' -> '.join([*steps, steps[0]])}.")
        cycle[0].form = "broken"
        graph.remove_edge(cycle[-1].name, cycle[0].name)


def _share_environments(graph: nx.DiGraph, problems: Problems) -> None:
    """Give figures that are put together one environment, since one job draws them."""
    figures = graph.subgraph(name for name, node in graph.nodes(data="node") if node.form == "figure")
    for names in nx.weakly_connected_components(figures):
        nodes = nodes_named(graph, sorted(names))
        envs = sorted({node.env for node in nodes} - {"core"}) or ["core"]
        if envs[-1].startswith(OWN_FIGURE_ENV):  # it holds all that those with a shorter name do
            envs = [env for env in envs[:-1] if env not in ("geo", OWN_FIGURE_ENV)] + envs[-1:]
        if len(envs) > 1:
            problems.add(nodes[0].location, f"Figures that need {' and '.join(envs)} cannot be panels of one.")
        for node in nodes:
            node.env = envs[0]


def _check_name(node: Node, taken: set[str], problems: Problems) -> None:
    location = node.location[:2]
    if not re.fullmatch(r"[A-Za-z](?:_?[A-Za-z0-9]){0,60}", node.name):
        problems.add(location, f"The name {node.name!r} must be letters, digits and single underscores, from a letter.")
    elif keyword.iskeyword(node.name) or node.name in RESERVED:
        problems.add(location, f"The name {node.name!r} is reserved. Use a longer one, such as {node.name}_value.")
    elif node.name.lower() in taken:
        problems.add(location, f"The name {node.name!r} is used twice among the data, steps and figures.")
    taken.add(node.name.lower())


def _pipeline(step: str, entries: Any, location: Location, problems: Problems) -> list[Node]:
    """Make a node for each call of a step or a figure."""
    starts = _starts(entries)
    if not starts:
        problems.add(location, f"`{step}` must be a list that starts with `from: NAME`, followed by its operations.")
        return [Node(step, step, location, "broken")]
    calls = entries[1:] or ["select"]  # a step with no operation gives its input another name
    nodes: list[Node] = []
    previous = starts[0]
    for place, entry in enumerate(calls, 1):
        name = step if place == len(calls) else f"{step}__{place}"
        node = Node(name, step, (*location, place), "broken", first=previous)
        previous = name
        _read_call(node, entry, problems)
        if node.operation == "panels" and place == 1:
            node.parts = starts
        elif node.form == "figure" and not node.script and place == 1 and len(starts) > 1:
            node.steps = list(dict.fromkeys(starts))
        if node.form != "broken" and (fault := _misplaced(node, starts)):
            problems.add(node.location, fault)
            node.form = "broken"
        nodes.append(node)
    return nodes


def _starts(entries: Any) -> list[str]:
    """Read the names after a pipeline's `from`. There are none if it is not written rightly."""
    match entries:
        case [{"from": start, **other_keys}, *_] if not other_keys:
            names = start if isinstance(start, list) else [start]
            if all(name and isinstance(name, str) for name in names):
                return names
    return []


def _misplaced(node: Node, starts: list[str]) -> str:
    """Say why a call cannot stand where it does, or nothing if it can."""
    section, _, place = node.location
    ends_figure = section == "figures" and node.name == node.step
    if (node.form == "figure") != ends_figure:
        return "A pipeline under `figures` ends with a figure, and a figure stands nowhere else."
    if node.operation == "panels" and not node.parts:
        return "`panels` directly follows `from: [FIGURE, ...]`."
    if place == 1 and len(starts) > 1 and not (node.parts or node.steps):
        return "Only a built-in figure can follow `from: [STEP, ...]`. Other operations take one step there."
    return ""


def _read_call(node: Node, entry: Any, problems: Problems) -> None:
    """Fill a node from its entry in a pipeline. It stays "broken" if the entry is wrong."""
    call = {entry: {}} if isinstance(entry, str) else entry
    if not isinstance(call, dict) or len(call) != 1:
        problems.add(node.location, "Write one operation an entry: its name, or `name: {parameter: value}`.")
        return
    ((name, given),) = call.items()
    if given is None:  # `time_mean:` with nothing after it
        given = {}
    if name != "script" and name not in operations():
        problems.add(node.location, unknown("operation", name, [*operations(), "script"]))
        return
    node.operation = name
    with problems.at(node.location):
        if name == "script":
            _read_script(node, given, problems)
        else:
            _read_arguments(node, operations()[name], given, problems)


def _validated(node: Node, given: Any, problems: Problems) -> dict[str, Any] | None:
    """Validate what follows an operation's name, once for each case of a sweep, and give the plain parameters."""
    model, location = parameters_model(node.operation), (*node.location, node.operation)
    swept: dict[str, Each] = {}
    if isinstance(given, dict):
        given, swept = split_sweeps(given)
    for case in cases(swept):
        if problems.validated(model, given | case if case else given, location) is None:
            return None
    first = next(cases(swept))
    for name, sweep in swept.items():
        typed = {}  # as the model converts them, such as the year 2000 to a period's text
        for label, value in sweep.values.items():
            typed[label] = getattr(model(**given | first | {name: value}), name)
        node.swept[name] = Each(sweep.key, typed)
    return model(**given | first).model_dump(exclude_unset=True, exclude=set(swept))


def _read_script(node: Node, given: Any, problems: Problems) -> None:
    """Fill a node from a script. One that ends a figure's pipeline draws it."""
    script = problems.validated(Script, given, (*node.location, "script"))
    if script is None:
        return
    draws = node.location[0] == "figures" and node.name == node.step
    node.script = script
    node.partners = script.inputs
    node.env = script.environment(draws)
    if draws:
        node.form = "figure"
        node.parameters = script.model_dump(include=FIGURE_KEYS, exclude_defaults=True)
        return
    node.parameters, node.swept = split_sweeps(script.parameters)
    if node.swept and script.together:
        raise Declined("A script with `together` cannot be swept. Loop over the values in its function.")
    node.form = "script"
    node.match, node.over = list(script.match), script.over


def _read_arguments(node: Node, operation: Operation, given: Any, problems: Problems) -> None:
    """Sort what follows an operation's name into keys, second inputs and parameters."""
    written = _validated(node, given, problems)
    if written is None:
        return
    for key, value in list(written.items()):
        if value is None and operation.defaults.get(key) is None:  # the same as leaving it out
            del written[key]
    node.match, node.over = written.pop("match", None), written.pop("over", None)
    node.partners = _take(written, operation.roles)
    if operation.name == "select":
        node.where = written.pop("where", {}) | _take(written, KEYS)
    draws = operation.takes == "value"
    if node.swept and (draws or node.swept.keys() & operation.roles.keys()):
        raise Declined("Only a step's parameters can be swept, and neither its inputs nor a figure's options.")
    if node.partners and node.match is None and not draws:
        needed = "`match`: the keys that pair the items, or [] for one partner for all"
        problems.add(node.location, f"{operation.name} needs {needed}.")
        return
    node.form = "figure" if draws else "call"
    node.parameters = written
    node.env = _environment(node, operation)


def _take(written: dict[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    """Remove the entries that have these keys, and return them."""
    return {key: written.pop(key) for key in keys if key in written}


def _environment(node: Node, operation: Operation) -> str:
    """Choose the one conda environment in which all cases of a call can run. Each holds all that `core` does."""
    environments = {operation.environment(node.parameters | case) for case in cases(node.swept)} - {"core"}
    if len(environments) > 1:
        raise Declined(f"The cases of this sweep need {' and '.join(sorted(environments))}. Give each a step.")
    return min(environments, default="core")
