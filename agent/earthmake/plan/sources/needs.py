"""The periods that a plan goes on to use of a source, which decide between its versions and members."""

from collections.abc import Mapping
from contextlib import suppress

import networkx as nx

from ...runtime.core.errors import Declined
from ...runtime.core.periods import Period
from ..graph import Node, nodes_named
from ..schema import listed
from .source import Request

# Operations whose result for a year depends on no other year, or only on their `baseline`.
_BY_YEAR = ("select", "area_mean", "zonal_mean", "annual_mean", "seasonal_mean", "monthly_mean", "convert", "regrid")


def periods_needed(request: Request, keys: Mapping[str, str]) -> list[Period]:
    """List the periods that the plan uses of the item with these keys. None are listed if a step uses all of it."""
    with suppress(Declined):  # the step itself reports a period that is miswritten
        return [Period.parse(period) for period in _used_after(request.node, request, keys) or ()]
    return []


def is_set_against_control(request: Request) -> bool:
    """Tell whether a later step needs the year in which each run starts, which a selection would hide."""
    return any(node.operation == "control_anomaly" for node in _later_nodes(request))


def needs_land(request: Request) -> bool:
    """Tell whether a later step selects land or sea by the model's own land fraction."""
    for node in _later_nodes(request):
        if node.operation == "select" and (node.parameters.get("land") == "model" or "land" in node.swept):
            return True
    return False


def _later_nodes(request: Request) -> list[Node]:
    return nodes_named(request.graph, nx.descendants(request.graph, request.node.name))


def _used_after(node: Node, request: Request, keys: Mapping[str, str]) -> list[str] | None:
    """Collect the periods that later steps use of a node's result, or give None for the whole record."""
    users = nodes_named(request.graph, request.graph.successors(node.name))
    if not users:
        return None
    periods = []
    for user in users:
        used = _used_by(user, request, keys)
        if used is None:
            return None
        periods += used
    return periods


def _used_by(node: Node, request: Request, keys: Mapping[str, str]) -> list[str] | None:
    """Collect the periods that a call uses of its input, or give None for the whole record."""
    for key, labels in node.where.items():
        if key in keys and keys[key] not in listed(labels):
            return []  # it selects other items
    if node.swept:
        return None
    if node.operation == "select" and node.parameters.get("period"):
        return [node.parameters["period"]]
    if node.operation == "anomaly" and node.parameters.get("baseline"):
        later = _used_after(node, request, keys)
        if later is not None:
            return [*later, node.parameters["baseline"]]
    if node.operation in _BY_YEAR:
        return _used_after(node, request, keys)
    return None
