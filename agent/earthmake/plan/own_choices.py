"""The choices that a plan lists itself, each as `STEP.OPERATION.PARAMETER: [values]` or `SOURCE.KEY: [values]`."""

import networkx as nx

from ..runtime.core.errors import Declined, unknown
from .graph import Node, nodes_named
from .problems import Problems
from .schema import Plan, parameters_model
from .sources import form_of

FORM = "Write a choice as STEP.OPERATION.PARAMETER or SOURCE.KEY. Join those that change together with commas."


def check_choices(plan: Plan, graph: nx.DiGraph, problems: Problems) -> None:
    """Check that each of a plan's choices names a parameter of the plan."""
    for paths in plan.choices:
        with problems.at(("choices", paths)):
            targets_of(paths, plan, graph)


def targets_of(paths: str, plan: Plan, graph: nx.DiGraph) -> list[tuple[Node, str]]:
    """Find the calls or sources that a choice names, each with its parameter."""
    return [_target_of(path.strip(), plan, graph) for path in paths.split(",")]


def _target_of(path: str, plan: Plan, graph: nx.DiGraph) -> tuple[Node, str]:
    nodes = nodes_named(graph, graph)
    *owner, parameter = path.split(".")
    if len(owner) == 1 and owner[0] in plan.data:
        found = [node for node in nodes if node.name == owner[0]]
    elif len(owner) == 2 and owner[0] in plan.steps:
        found = [node for node in nodes if [node.step, node.operation] == owner and not node.implied]
    else:
        raise Declined(f"{path!r} names no source or step. {FORM}")
    # Of two selections in one step, the one that has the parameter is meant.
    found = [node for node in found if parameter in node.parameters] or found
    if len(found) != 1:
        raise Declined(f"{path!r} fits {len(found)} calls that the findings use, and must fit one.")
    valid = _parameters_of(found[0], plan)
    if parameter not in valid:
        raise Declined(unknown("parameter", parameter, valid))
    return found[0], parameter


def _parameters_of(node: Node, plan: Plan) -> list[str]:
    if node.form == "source":
        return list(form_of(plan.data[node.name]).model.model_fields)
    if node.script:
        return list(node.parameters)
    return list(parameters_model(node.operation).model_fields)
