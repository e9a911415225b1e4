"""A plan's pipelines as a networkx graph, with a node for each source and each call of an operation."""

import keyword
import re
from dataclasses import dataclass, field
from typing import Any, Literal

import networkx as nx

from ..config.yamlfile import Location
from ..runtime.core.errors import unknown
from ..runtime.core.kinds import Kind
from ..runtime.core.value import KEYS, Value
from .operations import operations
from .problems import Problems
from .schema import Plan, Script, parameters_model

# Names that a generated script or Snakemake's lists of inputs already use.
RESERVED = frozenset(
    "job ops snakemake script sandboxed passed save notes Job append clear copy count extend get index insert items "
    "keys pop remove reverse size size_mb size_files size_files_mb size_files_gb size_gb sort update".split()
)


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
    partners: dict[str, str] = field(default_factory=dict)
    parameters: dict[str, Any] = field(default_factory=dict)  # as written; defaults are the operation's
    where: dict[str, Any] = field(default_factory=dict)
    match: list[str] | None = None
    over: str | None = None
    script: Script | None = None
    env: str = "core"
    kinds: Value[Kind] | None = None

    @property
    def inputs(self) -> list[str]:
        return list(dict.fromkeys(name for name in (self.first, *self.parts, *self.partners.values()) if name))


def build_graph(plan: Plan, problems: Problems) -> nx.DiGraph:
    """Each graph node holds its `Node` under "node". What is wrong is recorded, and its node is "broken"."""
    nodes = [Node(name, name, ("data", name), "source") for name in plan.data]
    for section in ("steps", "figures"):
        for name, pipeline in getattr(plan, section).items():
            nodes += _pipeline(name, pipeline, (section, name), problems)
    graph = nx.DiGraph()
    taken: set[str] = set()
    for node in nodes:
        if node.name == node.step:
            _check_name(node, taken, problems)
        graph.add_node(node.name, node=graph.nodes[node.name]["node"] if node.name in graph else node)
    values = [*plan.data, *plan.steps]
    for node in nodes:
        for name in node.inputs:
            valid = list(plan.figures) if node.parts else values
            if name in valid or (name == node.first and name.startswith(f"{node.step}__") and name in graph):
                graph.add_edge(name, node.name)
            else:
                problems.add(node.location, unknown("figure" if node.parts else "step", name, valid))
                node.form = "broken"
    while not nx.is_directed_acyclic_graph(graph):
        cycle = [graph.nodes[start]["node"] for start, _ in nx.find_cycle(graph)]
        steps = list(dict.fromkeys(node.step for node in cycle))
        problems.add(cycle[0].location, f"These steps depend on each other: {' -> '.join([*steps, steps[0]])}.")
        cycle[0].form = "broken"
        graph.remove_edge(cycle[-1].name, cycle[0].name)
    _share_environments(graph, problems)
    return graph


def in_order(graph: nx.DiGraph) -> list[Node]:
    """The nodes with inputs first, and otherwise as the plan has them."""
    place = {name: number for number, name in enumerate(graph)}
    return [graph.nodes[name]["node"] for name in nx.lexicographical_topological_sort(graph, key=place.get)]


def _share_environments(graph: nx.DiGraph, problems: Problems) -> None:
    """Figures that are put together are drawn by one job."""
    figures = graph.subgraph(name for name, node in graph.nodes(data="node") if node.form == "figure")
    for names in nx.weakly_connected_components(figures):
        nodes = [graph.nodes[name]["node"] for name in sorted(names)]
        envs = sorted({node.env for node in nodes} - {"core"}) or ["core"]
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
    head = entries[0] if isinstance(entries, list) and entries else None
    start = head["from"] if isinstance(head, dict) and list(head) == ["from"] else None
    names: list[Any] = start if isinstance(start, list) else [start]
    if not names or not all(name and isinstance(name, str) for name in names):
        problems.add(location, f"`{step}` must be a list that starts with `from: NAME`, followed by its operations.")
        return [Node(step, step, location, "broken")]
    nodes, first = [], names[0]
    for place, entry in enumerate(entries[1:] or ["select"], 1):
        last = place >= len(entries) - 1
        node = Node(step if last else f"{step}__{place}", step, (*location, place), "broken", first=first)
        _read_call(node, entry, problems)
        if node.form != "broken" and (node.form == "figure") != (last and location[0] == "figures"):
            problems.add(
                node.location, "A pipeline under `figures` ends with a figure, and a figure stands nowhere else."
            )
            node.form = "broken"
        if node.operation == "panels" and place == 1:
            node.parts = names
        elif node.form != "broken" and (node.operation == "panels" or (len(names) > 1 and place == 1)):
            problems.add(node.location, "`panels` directly follows `from: [FIGURE, ...]`, and nothing else does.")
            node.form = "broken"
        nodes.append(node)
        first = node.name
    return nodes


def _read_call(node: Node, entry: Any, problems: Problems) -> None:
    call = {entry: {}} if isinstance(entry, str) else entry
    if not isinstance(call, dict) or len(call) != 1:
        problems.add(node.location, "Write one operation an entry: its name, or `name: {parameter: value}`.")
        return
    ((name, given),) = call.items()
    if name != "script" and name not in operations():
        problems.add(node.location, unknown("operation", name, [*operations(), "script"]))
        return
    model = problems.validated(parameters_model(name), {} if given is None else given, (*node.location, name))
    if model is None:
        return
    node.operation = name
    if isinstance(model, Script):
        node.form, node.script, node.parameters = "script", model, model.parameters
        node.partners, node.match, node.over = model.inputs, list(model.match), model.over
        node.env = model.environment
        return
    operation = operations()[name]
    written = model.model_dump(exclude_unset=True)
    written = {
        key: value for key, value in written.items() if value is not None or operation.defaults.get(key) is not None
    }
    node.match, node.over = written.pop("match", None), written.pop("over", None)
    node.partners = {key: written.pop(key) for key in operation.roles if key in written}
    node.where = {key: written.pop(key) for key in KEYS if name == "select" and key in written}
    if node.partners and node.match is None and operation.takes != "value":
        problems.add(
            node.location, f"{name} needs `match`: the keys that pair the items, or [] for one partner for all."
        )
        return
    node.form, node.parameters = "figure" if operation.takes == "value" else "call", written
    with problems.at(node.location):
        node.env = operation.environment(written)
