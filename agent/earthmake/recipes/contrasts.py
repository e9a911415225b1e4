"""One plan from those of two cases: each case's number, and their difference, ratio, correlation or regression."""

from ..plan.sources.query import GROUPS
from ..questions.cases import IN_TIME
from ..questions.quantities import quantity
from ..questions.query import Query
from ..questions.wording import period_words
from ..runtime.core.errors import Declined
from ..runtime.core.kinds import Kind
from ..runtime.core.value import Value
from ..runtime.geo import regions
from . import conversion, summaries
from .builder import PlanBuilder
from .draft import Step
from .reporting import model_mean

_TITLES = {
    "difference": "{} minus {}",
    "ratio": "{} divided by {}",
    "correlation": "correlation of {} with {}",
    "regression": "slope of {} on {}",
    "both": "{} beside {}",
}
# The part whose words name a case. Any other case is named by its findings' own titles.
_NAMED_BY = {
    "dataset": "datasets",
    "experiment": "experiments",
    "member": "members",
    "latitude": "latitude",
    "moment": "moment",
    **{key: key for key in GROUPS},
    "station": "station",
    "region": "region",  # one that stands for a station
}


def title(query: Query, reverse: bool = False) -> str:
    """Say how the two cases are combined."""
    first, second = _names(query)
    if reverse:
        first, second = second, first
    template = _TITLES[query.contrast]
    if template.startswith("{}"):
        first = _heading(query, first)
    return template.format(first, second)


def _heading(query: Query, name: str) -> str:
    """Put a noun before a name such as ssp585 or r1i1p1f1, which would else get the capital that starts a title."""
    is_identifier = query.differs_in in ("dataset", "experiment", "member") and " " not in name
    if is_identifier and name.islower():
        return f"{query.differs_in} {name}"
    return name


def _names(query: Query) -> list[str]:
    assert query.versus
    names = [_name(case, query.differs_in) for case in (query, query.versus)]
    if all(names) and names[0] != names[1]:
        return names
    if query.differs_in == "moment":  # "from 06:00 to 12:00" is one phrase for both
        return ["the later time", "the earlier time"]
    return ["the first", "the second"]


def _name(case: Query, kind: str) -> str:
    """Name a case as its plan does, so that an edit of the plan is seen to outdate a title."""
    if kind == "region" and case.region:
        return regions.resolve(case.region).words
    if kind == "period" and case.period:
        return period_words(case.period)
    if kind == "variable" and case.variable:
        return quantity(case.variable).name
    if kind in ("season", "level"):
        return str(getattr(case, kind) or "")
    return case.typed.get(_NAMED_BY.get(kind, ""), "")


def combine(first: PlanBuilder, second: PlanBuilder) -> PlanBuilder:
    """Add to two cases, which share their data and steps, what they give together."""
    query = first.asked
    plan = PlanBuilder(query, first.catalog, "", first.sources, first.steps, read_by_recipe=first.read_by_recipe)
    plan.query = first.query
    names = _names(query)
    cases = [_adopt(plan, first, names[0]), _adopt(plan, second, names[1])]
    if query.says("map", "where") and not query.says("listed"):
        _draw_difference(plan, cases)
    if query.contrast != "both":
        _finish_answer(plan, _contrast(plan, cases), cases)
    elif summaries.asks_across_runs(plan):
        raise Declined("Ask for statistics across runs of one quantity at a time.")
    else:
        plan.answer = [case.name for case in cases]
    conversion.convert_differences(plan)
    return plan


def _contrast(plan: PlanBuilder, cases: list[Step]) -> Step:
    """Report what the two cases give together, for each run and as the models' mean."""
    contrast = plan.asked.contrast
    if contrast in IN_TIME:
        _match_time_steps(plan, cases)
    kinds = list(map(plan.kinds, cases))
    _check_comparable(plan, kinds)
    if _are_other_models(kinds):
        plan.assume("The two cases have no model in common, so their multi-model means are compared.")
        cases = [_mean_of_models(plan, case) for case in cases]
        kinds = list(map(plan.kinds, cases))
    match = sorted(_varying(kinds[1]) - {"member"})
    lead = plan.lead = plan.finding(contrast, _combined(contrast, cases, kinds, match), title(plan.asked))
    plan.answer_with(lead.name, *(case.name for case in cases))
    if "dataset" in _varying(kinds[0]) and _is_simulated(kinds[0]):
        ensembles = cases if "dataset" in _varying(kinds[1]) else cases[:1]
        _add_means(plan, ensembles, match)
    if not kinds[0].items[0].data.dims or contrast in IN_TIME:
        plan.figure(f"{contrast}_bars", lead.bars(title=title(plan.asked)))
    return lead


def _is_simulated(kinds: Value[Kind]) -> bool:
    return all("experiment" in item.keys for item in kinds)


def _are_other_models(kinds: list[Value[Kind]]) -> bool:
    """Tell whether two cases are ensembles that cannot be paired by model, as those of CMIP5 and CMIP6."""
    first, second = (set(case.labels("dataset")) for case in kinds)
    return all(map(_is_simulated, kinds)) and len(first | second) > 2 and first.isdisjoint(second)


def _mean_of_models(plan: PlanBuilder, case: Step) -> Step:
    if len(plan.kinds(case).labels("dataset")) == 1:
        return case
    return model_mean(plan, f"mean_{case.name}", case, f"Multi-model mean. {plan.findings.get(case.name, '')}")


def _match_time_steps(plan: PlanBuilder, cases: list[Step]) -> None:
    """Take annual means of a monthly index that is set against yearly values."""
    by_frequency = {plan.kinds(case).items[0].data.frequency: case for case in cases}
    if set(by_frequency) == {"mon", "yr"} and not plan.asked.says("monthly"):
        plan.extend(by_frequency["mon"], "annual_mean")


def _adopt(plan: PlanBuilder, case: PlanBuilder, name: str) -> Step:
    """Take over a case's figures and findings, and give its leading step."""
    query = plan.asked
    lead = case.lead
    if lead is None:
        raise Declined("This analysis gives no single number, so two cases cannot be set against each other.")
    summaries.check_tallies(case, lead, query.differs_in)
    if query.contrast in IN_TIME:
        case.query.use("units")  # a correlation has none, and a slope has those of its series
    else:
        conversion.convert(case, lead)
        _report_case(plan, case, lead, _heading(query, name))
    if query.differs_in != "member" and len({item.keys.get("member") for item in plan.kinds(lead)}) > 1:
        plan.extend(lead, "ensemble_mean", over="member")
    plan.figures |= case.figures
    return lead


def _report_case(plan: PlanBuilder, case: PlanBuilder, lead: Step, heading: str) -> None:
    """Report a case's answer under its heading. Its multi-model means are made anew, beside that of the contrast."""
    for name in dict.fromkeys([lead.name, *(case.answer or case.findings)]):
        if name != lead.name and name.removeprefix(case.prefix).startswith(("mean_", "multi_model_")):
            continue
        text = case.findings[name]
        names_its_case = plan.asked.differs_in in ("region", "season", "period") and "{scope}" in text
        plan.report(Step(name), text if names_its_case else f"{heading}: {text}")


def _draw_difference(plan: PlanBuilder, cases: list[Step]) -> None:
    """Map one case less the other, where each has a map of its leading number."""
    query = plan.asked
    maps = [plan.figures.get(f"{case.name}_map") for case in cases]
    if query.contrast != "difference" or query.differs_in == "region" or query.says("where") or None in maps:
        raise Declined(
            f"These two cases can be mapped side by side, but not their {query.contrast}. Write a plan for it."
        )
    first, second = (drawn.without_last() for drawn in maps if drawn)
    match = sorted(_varying(plan.kinds(second)))
    cells = first.subtract(other=plan.step("cells_to_subtract", second), match=match)
    plan.figure("difference_map", cells.map(title=title(query)))


def _varying(kinds: Value[Kind]) -> set[str]:
    """Name the keys that tell the items apart."""
    return {key for key in kinds.items[0].keys if len(kinds.labels(key)) > 1}


def _check_comparable(plan: PlanBuilder, kinds: list[Value[Kind]]) -> None:
    key = plan.asked.differs_in
    if key != "member" and any(key in _varying(case) for case in kinds):
        raise Declined(f"Name just two {key}s to set against each other.")
    first, second = (case.items[0].data.period for case in kinds)
    if plan.asked.contrast not in IN_TIME and key in ("dataset", "experiment") and first and second and first != second:
        raise Declined(f"The two cases cover {first} and {second}. Name one period for both.")


def _combined(contrast: str, leads: list[Step], kinds: list[Value[Kind]], match: list[str]) -> Step:
    first, second = leads
    if contrast not in IN_TIME:
        return first.then("subtract" if contrast == "difference" else "divide", other=second, match=match)
    one, other = (case.items[0].data for case in kinds)
    if one.frequency == "yr" or one.difference or other.difference:
        return first.then(contrast, index=second, match=match)
    # Those operations take each calendar month's mean out, which plain monthly values keep.
    if contrast == "regression":
        raise Declined("Ask for the regression of monthly anomalies, or of annual means.")
    return first.compare(statistic=contrast, reference=second, match=match)


def _add_means(plan: PlanBuilder, cases: list[Step], match: list[str]) -> None:
    """Add the multi-model means of the result and of the cases."""
    means = []
    for step in (plan.lead, *cases):
        if step and step.name in plan.findings:
            means.append(model_mean(plan, f"mean_{step.name}", step, f"Multi-model mean. {plan.findings[step.name]}"))
    if plan.asked.contrast == "ratio" and len(means) == 3:
        ratio = means[1].divide(other=means[2], match=[key for key in match if key != "dataset"])
        plan.lead_with(plan.finding("ratio_of_means", ratio, "Ratio of the multi-model means"))
    plan.lead_with(means[0])


def _finish_answer(plan: PlanBuilder, lead: Step, cases: list[Step]) -> None:
    query = plan.asked
    summaries.summarise(plan, lead)
    if query.contrast != "difference":
        return
    if not query.says("directed") or query.says("down"):
        summaries.add_opposite(plan, lead, title(query, reverse=True))
    if query.says("listed") and not summaries.asks_across_runs(plan):  # "A and B" asks for both
        means = [plan.found(f"mean_{case.name}") for case in cases]
        plan.lead_with(*filter(None, means), *cases)
