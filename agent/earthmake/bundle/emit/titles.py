"""The titles of a plan's findings and figures: those that it gives and that still hold, or else automatic ones.

A title keeps its fields, such as {scope}, until the job that has the value fills them.
"""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

from ...plan import CheckedPlan
from ...plan.graph import Node
from ...runtime.core import labels, wording
from ...runtime.core.figure_options import FIGURE_LABELS
from ..origin import Origin

# Operations that make another number of a quantity, and leave its name as it is.
QUALIFIERS = {
    "time_mean": "mean",
    "time_min": "minimum",
    "time_max": "maximum",
    "area_min": "lowest",
    "area_max": "highest",
    "level_min": "column minimum",
    "level_max": "column maximum",
}
STATISTICS = {"min": "minimum", "max": "maximum", "std": ""}  # the name tells of a standard deviation


def with_titles(checked: CheckedPlan, origin: Origin) -> CheckedPlan:
    """Copy a plan with a title for all that it reports. Labels that were written for another are dropped."""
    graph = checked.graph.copy()
    for name in checked.plan.figures:
        node = checked.node(name)
        graph.nodes[name]["node"] = replace(node, parameters=_figure_parameters(node, checked, origin))
    plan = checked.plan.model_copy(update={"findings": _finding_titles(checked, origin)})
    return replace(checked, plan=plan, graph=graph)


def expected_title(title: str, node: Node) -> str:
    """Fill a title with what the checker knows of a value."""
    return wording.fill(title, labels.fields_of(node.kinds or ()))


def _figure_parameters(figure: Node, checked: CheckedPlan, origin: Origin) -> dict[str, object]:
    parameters = dict(figure.parameters)
    for label in ("title", *FIGURE_LABELS):
        if origin.outdated(f"{figure.name}.{label}"):
            parameters.pop(label, None)
        elif label in parameters:
            parameters[label] = _with_variable(parameters[label], figure, checked)
    if figure.script and parameters.get("title"):  # an automatic one is only for the caption
        parameters["draw_title"] = True
    is_panel = checked.graph.out_degree(figure.name) > 0
    if "title" not in parameters and not is_panel:  # an empty title asks for none
        parameters["title"] = _automatic(figure, checked)
    return parameters


def _finding_titles(checked: CheckedPlan, origin: Origin) -> dict[str, str]:
    given = checked.plan.findings if isinstance(checked.plan.findings, dict) else {}
    titles, automatic = {}, {}
    for name in checked.plan.findings:
        node = checked.node(name)
        if given.get(name) and not origin.outdated(f"{name}.title"):
            titles[name] = _with_variable(given[name], node, checked)
        else:
            titles[name] = _automatic(node, checked)
            automatic[name] = expected_title(titles[name], node)
    uses = Counter(automatic.values())
    for name, title in automatic.items():
        if uses[title] > 1:
            titles[name] = titles[name].replace(" {scope}", f", step {name} {{scope}}")
    return titles


def _automatic(node: Node, checked: CheckedPlan) -> str:
    """Make a title such as "multi-model mean {name} {scope}"."""
    chain = _chain(node, checked)
    # Only its author knows what a script computes, or what panels of several quantities have in common.
    if any(earlier.script for earlier in chain) or ((node.parts or node.steps) and len(_names(node)) > 1):
        return f"{wording.display_name(node.name)} {{scope}}"
    if node.parts or node.steps:
        return "{name} {scope}"
    words = []
    for later, earlier in pairwise(chain):
        words.append(_qualifier(later))
        if _names(later) != _names(earlier):
            break
    if "mean" in words and len(list(filter(None, words))) > 1:
        words.remove("mean")
    return " ".join([*filter(None, words), "{name} {scope}"])


def _qualifier(node: Node) -> str:
    if node.operation not in ("ensemble_mean", "ensemble_statistic", "ensemble_spread"):
        return QUALIFIERS.get(node.operation, "")
    statistic = node.parameters.get("statistic", "mean")
    if node.operation == "ensemble_spread":
        statistic = "mean and spread of"
    elif statistic == "percentile":
        statistic = f"percentile {node.parameters['percentile']:g} of"
    across = {"dataset": "multi-model", "member": "ensemble"}.get(node.over or "", f"multi-{node.over}")
    return f"{across} {STATISTICS.get(statistic, statistic)}".strip()


def _with_variable(title: str, node: Node, checked: CheckedPlan) -> str:
    """Fill in {variable}: the name of the last record on the way from the data that is not yet a departure."""
    if "{variable}" not in title:
        return title
    quantity, *later = reversed(_chain(node, checked))
    record = quantity
    for step in later:
        if step.kinds and _variables(step).isdisjoint(_variables(quantity)):
            quantity = step  # another quantity was derived
        if _differences(step) != _differences(quantity):
            break
        if _is_in_time(step) or not _is_a_quantity(record):
            record = step
    return title.replace("{variable}", wording.names_in_words(_names(record)))


def _is_in_time(node: Node) -> bool:
    return all("time" in item.data.dims for item in node.kinds or ())


def _is_a_quantity(node: Node) -> bool:
    """Tell whether a value has a name, and is no longer the whole output of a model's run."""
    return any(_names(node)) and not any(item.data.whole_run for item in node.kinds or ())


def _variables(node: Node) -> set[str | None]:
    return {item.data.variable for item in node.kinds or ()}


def _chain(node: Node, checked: CheckedPlan) -> list[Node]:
    """Follow first inputs from a node back to its data."""
    chain = [node]
    while chain[-1].first:
        chain.append(checked.node(chain[-1].first))
    return chain


def _names(node: Node) -> list[str]:
    return list(dict.fromkeys(item.data.name for item in node.kinds or ()))


def _differences(node: Node) -> set[bool]:
    return {item.data.difference for item in node.kinds or ()}
