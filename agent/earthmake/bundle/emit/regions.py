"""A script states each region in full. A reviewer sees its box, and the bundle carries no table of names."""

from dataclasses import replace

from ...plan.graph import Node
from ...runtime.core.grids import Box
from ...runtime.core.value import Each
from ...runtime.geo import regions
from ...runtime.geo.boxes import Drawn


def resolved(node: Node) -> Node:
    """Give a call of `select` with a `Region` in place of each region that the plan names or describes."""
    if node.operation != "select":
        return node
    parameters, swept = dict(node.parameters), dict(node.swept)
    if parameters.get("region") is not None:
        parameters["region"] = regions.resolve(parameters["region"])
    if sweep := swept.get("region"):
        cases = {label: region and regions.resolve(region) for label, region in sweep.values.items()}
        swept["region"] = Each(sweep.key, cases)
    return replace(node, parameters=parameters, swept=swept)


def classes_in(nodes: list[Node]) -> list[type]:
    """List the classes that a script must import to state the regions of these calls."""
    classes: set[type] = set()
    for node in map(resolved, nodes):
        values = list(node.parameters.values())
        for sweep in node.swept.values():
            values += sweep.values.values()
        for value in values:
            if isinstance(value, regions.Region):
                classes |= {type(value), Box}
                if value.drawn:
                    classes.add(Drawn)
    return sorted(classes, key=lambda made: made.__name__)
