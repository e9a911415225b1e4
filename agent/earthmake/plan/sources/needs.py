"""The periods that a plan goes on to use of a source, which decide between its versions and members."""

from collections.abc import Mapping
from contextlib import suppress

from ...runtime.core.errors import Declined
from ...runtime.core.periods import Period
from ..graph import Node
from ..schema import listed
from .source import Request

# Operations whose result for a year depends on no other year, or only on their `baseline`.
_BY_YEAR = ("select", "area_mean", "zonal_mean", "annual_mean", "seasonal_mean", "monthly_mean", "convert", "regrid")


def periods_needed(request: Request, keys: Mapping[str, str]) -> list[Period]:
    """Empty if some step uses the whole record of the item with these keys."""

    def below(node: Node) -> list[str] | None:
        users = [request.graph.nodes[name]["node"] for name in request.graph.successors(node.name)]
        found = [used_by(user) for user in users]
        return None if not users or None in found else [period for periods in found for period in periods or ()]

    def used_by(node: Node) -> list[str] | None:
        if any(key in keys and keys[key] not in listed(labels) for key, labels in node.where.items()):
            return []
        if node.operation == "select" and node.parameters.get("period"):
            return [node.parameters["period"]]
        if node.operation == "anomaly" and node.parameters.get("baseline"):
            rest = below(node)
            return None if rest is None else [*rest, node.parameters["baseline"]]
        return below(node) if node.operation in _BY_YEAR else None

    with suppress(Declined):  # the step itself reports a period that is miswritten
        return [Period.parse(period) for period in below(request.node) or ()]
    return []
