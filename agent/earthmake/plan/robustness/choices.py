"""The defensible alternatives to a plan's choices. Each leaves the quantity the same, and the question's words true."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import networkx as nx

from ...runtime.core.kinds import Kind
from ...runtime.core.periods import YEAR
from ..checker import CheckedPlan
from ..comparable import FREE_OF_BASELINE
from ..graph import Node, in_order, nodes_named, with_inputs
from ..operations import operations
from ..own_choices import targets_of
from ..schema import Plan
from .edits import Alternative, Edit, edits_of

END_YEARS = 3  # the most by which an end of a trend moves, and no more than a fifth of the record
BASELINE_SHIFT = 5  # years
MIN_MODELS = 3  # from which one can be left out, and a median differs from a mean
# The result of these is of the same quantity with one model fewer. That of a count or a maximum is not.
FREE_OF_SIZE = ("ensemble_mean", "ensemble_spread")
MEANS = ("model mean", "models mean", "ensemble mean", "mean of the models", "mean over", "mean across", "median")


def alternatives(checked: CheckedPlan, findings: Iterable[str]) -> list[Alternative]:
    """List the alternatives for the steps behind these findings. Calls that made the same choice change together."""
    behind = with_inputs(checked.graph, findings)
    listed = set()  # where the plan lists a parameter's values itself, ours give way
    for paths in checked.plan.choices:
        for node, parameter in targets_of(paths, checked.plan, checked.graph):
            listed.add((node.name, parameter))

    grouped: dict[tuple[str, str], list[Alternative]] = defaultdict(list)
    for node in in_order(checked.graph):
        if node.name not in behind or node.implied:
            continue
        for alternative in _alternatives_at(node, checked):
            if not any((node.name, name) in listed for name in alternative.edits[0].parameters):
                grouped[alternative.choice, alternative.label].append(alternative)
    found = []
    for group in grouped.values():
        found.append(group[0].model_copy(update={"edits": edits_of(group)}))
    return [*_own_alternatives(checked.plan, checked.graph), *found]


def _own_alternatives(plan: Plan, graph: nx.DiGraph) -> Iterator[Alternative]:
    """Give an alternative for each value that the plan lists."""
    for paths, values in plan.choices.items():
        targets = targets_of(paths, plan, graph)
        node, parameter = targets[0]
        for value in values:
            edits = [Edit.of(target, parameters={name: value}) for target, name in targets]
            stands_for = {}
            if node.form == "source" and parameter == "dataset" and node.kinds and isinstance(value, str):
                stands_for = {value: node.kinds.labels("dataset")[0]}
            yield Alternative(
                choice=f"`{parameter}` of {node.step}",
                label=str(value),
                edits=edits,
                stands_for=stands_for,
                pools_members=node.form == "source" and (parameter, value) == ("member", "all"),
            )


def _alternatives_at(node: Node, checked: CheckedPlan) -> Iterator[Alternative]:
    """Give the alternatives to what one source or call chose."""
    question = checked.plan.question
    if node.form == "source":
        if not checked.sources[node.name].modules:  # other runs or downloads are the user's to ask for
            yield from _all_members(node, checked)
            yield from _other_observations(node, checked)
        return
    inputs = checked.node(node.first).kinds
    if node.script or not inputs:
        return
    kinds = [item.data for item in inputs]
    yield from _declared(node, kinds[0], question)
    yield from _shifted_baselines(node, checked)
    if node.operation == "trend":
        yield from _end_years(node, kinds)
    is_central = node.operation in FREE_OF_SIZE or node.parameters.get("statistic") == "median"
    if node.over == "dataset" and is_central and len(inputs.labels("dataset")) >= MIN_MODELS:
        yield from _without_each(node, inputs.labels("dataset"), question)
        yield from _mean_or_median(node, question)


def _declared(node: Node, kind: Kind, question: str) -> Iterator[Alternative]:
    """Give what the operation itself declares beside its parameters."""
    operation = operations()[node.operation]
    for choice in operation.choices:
        if choice.parameter in node.swept or _says(question, *choice.words):
            continue
        for value in operation.alternatives(choice, kind, node.parameters):
            edit = Edit.of(node, parameters={choice.parameter: value})
            yield Alternative(choice=choice.name, label=str(value), edits=[edit])


def _end_years(node: Node, kinds: list[Kind]) -> Iterator[Alternative]:
    """Shorten a trend's record at either end. That needs no further data, so it is always done."""
    periods = [kind.period for kind in kinds if kind.period]
    if not periods:
        return
    first = max(period.start for period in periods) // YEAR
    last = (min(period.stop for period in periods) - 1) // YEAR
    fifth = max((last - first + 1) // 5, 1)
    for years in range(1, min(END_YEARS, fifth) + 1):
        ends = {"first": f"{first + years:04}/", "last": f"/{last - years:04}"}
        for end, period in ends.items():
            label = f"without the {end} year" if years == 1 else f"without the {end} {years} years"
            yield Alternative(choice="end years", label=label, edits=[Edit.of(node, select={"period": period})])


def _shifted_baselines(node: Node, checked: CheckedPlan) -> Iterator[Alternative]:
    parameter = "period" if _selects_baseline(node, checked) else "baseline"
    years = re.fullmatch(r"(\d{4})/(\d{4})", str(node.parameters.get(parameter)))
    if not years or _says(checked.plan.question, years[1]):
        return
    for shift, direction in ((-BASELINE_SHIFT, "earlier"), (BASELINE_SHIFT, "later")):
        edit = Edit.of(node, parameters={parameter: f"{int(years[1]) + shift:04}/{int(years[2]) + shift:04}"})
        yield Alternative(choice="baseline", label=f"{BASELINE_SHIFT} years {direction}", edits=[edit])


def _selects_baseline(node: Node, checked: CheckedPlan) -> bool:
    """Tell whether a selection's years are only subtracted, and that from other years of the same datasets."""
    if node.operation != "select" or not node.kinds:
        return False
    for later in map(checked.node, nx.descendants(checked.graph, node.name)):
        if later.operation != "subtract" or node.name in with_inputs(checked.graph, [later.first]):
            continue
        other = checked.node(later.first).kinds
        if other and set(other.labels("dataset")) == set(node.kinds.labels("dataset")):
            return other.items[0].data.period != node.kinds.items[0].data.period
    return False


def _without_each(node: Node, datasets: list[str], question: str) -> Iterator[Alternative]:
    for dataset in datasets:
        if not _says(question, dataset):
            others = [other for other in datasets if other != dataset]
            edit = Edit.of(node, select={"dataset": others})
            yield Alternative(choice="models", label=f"without {dataset}", edits=[edit])


def _mean_or_median(node: Node, question: str) -> Iterator[Alternative]:
    if _says(question, *MEANS):
        return
    if node.operation == "ensemble_statistic":
        label, edit = "mean", Edit.of(node, operation="ensemble_mean", parameters={"statistic": None})
    else:
        parameters = {"statistic": "median", "confidence": None, "share": None}
        label, edit = "median", Edit.of(node, operation="ensemble_statistic", parameters=parameters)
    yield Alternative(choice="mean or median", label=label, edits=[edit])


def _all_members(node: Node, checked: CheckedPlan) -> Iterator[Alternative]:
    """Set the first member of each model against all of them, whichever the plan reads."""
    members = node.kinds.labels("member") if node.kinds else []
    if not members or _says(checked.plan.question, "member", "members", *members):
        return
    read = checked.plan.data[node.name].get("member", "first")
    if read == "first":
        edit = Edit.of(node, parameters={"member": "all"})
        yield Alternative(choice="members", label="all members", edits=[edit], pools_members=True)
    elif read == "all":
        edit = Edit.of(node, parameters={"member": "first"})
        yield Alternative(choice="members", label="the first member", edits=[edit])


def _other_observations(node: Node, checked: CheckedPlan) -> Iterator[Alternative]:
    """Put each other observed record of the variable in the place of the one that the plan reads."""
    items = checked.sources[node.name].items
    entry = checked.plan.data[node.name]
    if len(items) != 1 or set(items[0].keys) != {"dataset"} or "variable" not in entry:
        return
    read = items[0].keys["dataset"]
    without_version = re.sub(r"v?[\d.]+$", "", read)
    if _says(checked.plan.question, read, without_version):
        return
    others = _comparable_observations(node, entry["variable"], items[0].kind, checked)
    for source in checked.sources.values():  # one that the plan reads already is no alternative
        others -= {item.keys.get("dataset") for item in source.items}
    # What the plan says of one file is not true of another.
    parameters = dict.fromkeys(entry.keys() - {"variable", "period", "frequency"})
    for other in sorted(others):
        edit = Edit.of(node, parameters=parameters | {"dataset": other})
        yield Alternative(choice="observations", label=f"{other} for {read}", edits=[edit], stands_for={other: read})


def _comparable_observations(source: Node, variable: str, kind: Kind, checked: CheckedPlan) -> set[str]:
    """Name the observed records of a variable. Anomalies of two products depart from different years."""
    later = nodes_named(checked.graph, nx.descendants(checked.graph, source.name))
    removes_baseline = any(node.operation in FREE_OF_BASELINE for node in later)
    datasets = set()
    for run in checked.catalog.runs:
        is_comparable = removes_baseline or not (run.first.anomaly or kind.difference)
        if run.first.variable == variable and not run.first.experiment and is_comparable:
            datasets.add(run.first.dataset)
    return datasets


def _says(question: str, *phrases: str) -> bool:
    """Tell whether a question holds any of these phrases as whole words, whatever their case and punctuation."""

    def spaced(text: str) -> str:
        return f" {' '.join(re.findall('[a-z0-9]+', text.lower()))} "

    return any(phrase and spaced(phrase) in spaced(question) for phrase in phrases)
