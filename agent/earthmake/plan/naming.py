"""A name for a quantity whose formula is too long to serve as one."""

import networkx as nx

from .graph import Node, nodes_named

JOINING = ("add", "divide")  # they name their result after both inputs: "ratio of A to B"


def name_after_step(node: Node, graph: nx.DiGraph) -> None:
    """Call a sum or a ratio of other sums or ratios by its step's name, unless the plan gives it a `name`."""
    if not _joins_names(node, graph) or "name" in node.parameters:
        return
    earlier = nodes_named(graph, nx.ancestors(graph, node.name))
    if any(_joins_names(other, graph) for other in earlier):
        node.parameters["name"] = node.step.replace("_", " ")


def _joins_names(node: Node, graph: nx.DiGraph) -> bool:
    if node.operation not in JOINING or not node.partners:
        return False
    names: set[str] = set()
    for term in nodes_named(graph, node.inputs):
        names.update(item.data.name for item in term.kinds or ())
    return node.operation == "divide" or len(names) > 1
