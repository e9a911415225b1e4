"""The datasets behind a figure, in words for its caption. The mean of an ensemble no longer has them among its keys."""

from ...plan import CheckedPlan
from ...plan.graph import Node
from ...runtime.core.errors import joined
from ...runtime.core.wording import display_name

NAMED_LIMIT = 8
Runs = set[tuple[str, str]]  # of a dataset and an experiment


def data_in_words(figure: Node, checked: CheckedPlan) -> str:
    """Name the datasets, with those that have the same experiments together: "A and B (SSP5-8.5); HadCRUT5"."""
    experiments: dict[str, list[str]] = {}
    for dataset, experiment in sorted(_runs_behind(figure, checked, {})):
        experiments.setdefault(dataset, []).append(experiment)
    groups: dict[tuple[str, ...], list[str]] = {}
    for dataset, listed in experiments.items():
        groups.setdefault(tuple(filter(None, listed)), []).append(display_name(dataset))
    parts = []
    for shared, datasets in sorted(groups.items(), key=lambda group: -len(group[1])):
        names = joined(datasets) if len(datasets) <= NAMED_LIMIT else f"{len(datasets)} datasets"
        runs = ", ".join(name if name == "historical" else display_name(name) for name in shared)
        parts.append(f"{names} ({runs})" if runs else names)
    return "; ".join(parts)


def _runs_behind(node: Node, checked: CheckedPlan, known: dict[str, Runs]) -> Runs:
    if node.name in known:
        return known[node.name]
    if node.form == "figure":
        runs, inputs = set(), node.inputs
    else:
        runs, inputs = _runs_of_items(node, checked, known), _second_inputs(node)
    for name in inputs:
        runs |= _runs_behind(checked.node(name), checked, known)
    known[node.name] = runs
    return runs


def _runs_of_items(node: Node, checked: CheckedPlan, known: dict[str, Runs]) -> Runs:
    """Find the runs behind a node's first input, less those that the node has selected away."""
    if not node.first:
        return {(item.keys.get("dataset", node.name), item.keys.get("experiment", "")) for item in node.kinds or ()}
    runs = set(_runs_behind(checked.node(node.first), checked, known))
    before, after = checked.node(node.first).kinds, node.kinds
    for place, key in enumerate(("dataset", "experiment")):
        if key in node.where and before and after:
            dropped = set(before.labels(key)) - set(after.labels(key))
            runs = {run for run in runs if run[place] not in dropped}
    return runs


def _second_inputs(node: Node) -> list[str]:
    """List the steps whose numbers enter, which those that only give a mask do not."""
    return [] if node.operation == "mask_like" else list(node.partners.values())
