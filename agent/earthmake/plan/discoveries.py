"""A plan's discoveries: the steps behind each are repeated on the data set aside, and must make a fair test there."""

from dataclasses import replace

import networkx as nx

from ..runtime.core.errors import Declined, listing, unknown
from ..runtime.core.value import Value, keys_of
from .graph import Node, in_order, nodes_named, value_names, with_inputs
from .operations import operations
from .problems import Problems
from .schema import Discovery, Inquiry, SetAside
from .set_aside import is_set_aside
from .sources.source import Source

SUFFIX = "_set_aside"


def tested_steps(inquiry: Inquiry | None) -> list[str]:
    """List the steps in which the discoveries are sought."""
    if inquiry is None:
        return []
    names = []
    for discovery in inquiry.discoveries.values():
        names += discovery.steps
    return list(dict.fromkeys(names))


def twin_name(name: str) -> str:
    """Name the repetition of a node on the data set aside."""
    step, separator, place = name.partition("__")
    return f"{step}{SUFFIX}{separator}{place}"


def add_twins(graph: nx.DiGraph, inquiry: Inquiry, problems: Problems) -> None:
    """Add a copy of each node that a discovery rests on, which reads only what is set aside."""
    for name in graph:
        if name.endswith(SUFFIX):
            problems.add(graph.nodes[name]["node"].location[:2], f"Names that end in {SUFFIX} are reserved.")
    tested = tested_steps(inquiry)
    for name in tested:
        if name not in value_names(graph):
            problems.add(("inquiry", "discoveries"), unknown("step", name, value_names(graph)))
    if problems.found:
        return
    for node in in_order(graph.subgraph(with_inputs(graph, tested))):
        twin = replace(
            node,
            name=twin_name(node.name),
            step=twin_name(node.step),
            first=node.first and twin_name(node.first),
            partners={role: twin_name(name) for role, name in node.partners.items()},
            parameters=dict(node.parameters),
            set_aside=True,
        )
        graph.add_node(twin.name, node=twin)
        graph.add_edges_from((name, twin.name) for name in twin.inputs)


def gives_own_statistics(node: Node) -> bool:
    """Tell whether a p-value on a node's result can only be its own operation's. A script could state any."""
    return node.form == "call" and not operations()[node.operation].keeps_statistics


def check_discoveries(inquiry: Inquiry, graph: nx.DiGraph, sources: dict[str, Source], problems: Problems) -> None:
    for name, discovery in inquiry.discoveries.items():
        with problems.at(("inquiry", "discoveries", name)):
            if name in graph:
                raise Declined(f"The name {name!r} is used for a step already.")
            assert inquiry.set_aside
            for step in discovery.steps:
                node = graph.nodes[step]["node"]
                _check_labels(node, discovery, inquiry.set_aside)
                _check_data_are_new(step, graph, sources, inquiry.set_aside)
                _check_nothing_is_refitted(node, graph, inquiry.set_aside)
                _check_no_relation_is_built_in(node, graph)


def _check_labels(node: Node, discovery: Discovery, split: SetAside) -> None:
    if split.key in discovery.labels:
        raise Declined(f"A discovery cannot be about one {split.key}, as it is tested on others.")
    value = node.kinds or Value([])
    keys = {key: label for key, label in discovery.labels.items() if key in keys_of(value)}
    if keys and not node.guessed:
        value.selected(**keys)


def _check_data_are_new(step: str, graph: nx.DiGraph, sources: dict[str, Source], split: SetAside) -> None:
    """Decline a test that would see the searched data again."""
    is_new = False
    for name in with_inputs(graph, [step]) & sources.keys():
        aside = [is_set_aside(item, split) for item in sources[twin_name(name)].items]
        if any(aside) and not all(aside):
            raise Declined(f"Only some of {name} can be set aside. Give the others an entry of their own under `data`.")
        is_new |= any(aside)
    if not is_new:
        raise Declined(f"{step} rests on nothing that is set aside, so there is nothing to test it on.")


def _check_nothing_is_refitted(node: Node, graph: nx.DiGraph, split: SetAside) -> None:
    """Decline steps that could find a relation anew in the data set aside."""
    if split.years and not gives_own_statistics(node):
        raise Declined(
            f"{node.step} must end with a built-in test, such as `forecast_skill`, `correlation` or `trend`."
        )
    for other in nodes_named(graph, with_inputs(graph, [node.name])):
        if other.script and (other.partners or other.script.together or other.over):
            raise Declined(
                f"The script in {other.step} takes several series, so it could choose among them again in the test. "
                "Combine them with operations, or write a script for one item."
            )


def _check_no_relation_is_built_in(node: Node, graph: nx.DiGraph) -> None:
    """Decline a test whose two sides share data by their making, and so would agree in any sample."""
    if node.operation == "subtract":  # an effect is rightly measured from its own control
        return
    for partner in node.partners.values():
        if partner != node.first and nx.has_path(graph, partner, node.first):
            raise Declined(f"{node.step} sets {partner} against a step that is made from it.")
    earlier = nodes_named(graph, with_inputs(graph, node.inputs))
    smoothed = [other.step for other in earlier if other.operation == "running_mean"]
    if node.operation == "forecast_skill" and smoothed:
        raise Declined(f"The running mean in {listing(smoothed)} mixes later values into earlier ones. Leave it out.")
