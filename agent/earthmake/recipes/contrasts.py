"""One plan from those of two cases: each case's number, and their difference, ratio, correlation or regression."""

from ..questions.cases import IN_TIME
from ..runtime.core.errors import Declined
from ..runtime.core.kinds import Kind
from ..runtime.core.value import Value
from . import summaries
from .builder import PlanBuilder, Step
from .reporting import model_mean

TITLES = {
    "difference": "The first minus the second",
    "ratio": "The first divided by the second",
    "correlation": "The correlation of the first with the second",
    "regression": "The slope of the first on the second",
    "both": "The two side by side",
}
# A finding's scope states its region, season and period. These it does not state.
_LABELLED = {"experiment": "experiments", "member": "members", "latitude": "latitude", "moment": "moment"}


def combine(first: PlanBuilder, second: PlanBuilder) -> PlanBuilder:
    """Add to two cases, which share their data and steps, what they give together."""
    query = first.asked
    plan = PlanBuilder(query, first.catalog, "", first.sources, first.steps, read_by_recipe=first.read_by_recipe)
    vars(plan)["query"] = first.query
    if query.says("map", "where") and not query.says("listed"):
        raise Declined(f"Two cases can be mapped side by side, but not their {query.contrast}. For that, write a plan.")
    leads = [_adopt(plan, case, place) for case, place in ((first, "First"), (second, "Second"))]
    if query.contrast == "both":
        if summaries.asks_across_runs(plan):
            raise Declined("Ask for statistics across runs of one quantity at a time.")
        plan.answer = [lead.name for lead in leads]
        return plan
    kinds = [plan.kinds(lead) for lead in leads]
    _check_comparable(plan, kinds)
    match = sorted(_varying(kinds[1]) - {"member"})
    lead = plan.lead = plan.finding(
        query.contrast, _combined(query.contrast, leads, kinds, match), TITLES[query.contrast]
    )
    plan.answer = [lead.name, *(case.name for case in leads if case.name in plan.findings)]
    if "dataset" in _varying(kinds[0]) and all("experiment" in item.keys for item in kinds[0]):
        _add_means(plan, [case for case, own in zip(leads, kinds, strict=True) if "dataset" in _varying(own)], match)
    if not kinds[0].items[0].data.dims or query.contrast in IN_TIME:
        plan.figure(f"{query.contrast}_bars", lead.bars(title=TITLES[query.contrast]))
    _finish_answer(plan, lead, leads)
    return plan


def _adopt(plan: PlanBuilder, case: PlanBuilder, place: str) -> Step:
    """Take over a case's figures and findings, and give its leading step."""
    lead, query = case.lead, plan.asked
    if lead is None:
        raise Declined("This analysis gives no single number, so two cases cannot be set against each other.")
    summaries.check_tallies(case, lead, query.differs_in)
    if query.contrast in IN_TIME:
        case.query.use("units")  # a correlation has none, and a slope has those of its series
    else:
        summaries.convert(case, lead)
    if query.differs_in != "member" and len({item.keys.get("member") for item in plan.kinds(lead)}) > 1:
        pooled = plan.steps[lead.name].ensemble_mean(over="member")
        plan.steps[lead.name] = pooled
    plan.figures |= case.figures
    if query.contrast not in IN_TIME:
        label = case.asked.typed.get(_LABELLED.get(query.differs_in, ""))
        heading = f"{place} ({label})" if label else place
        for name in dict.fromkeys([lead.name, *(case.answer or case.findings)]):
            if not name.removeprefix(case.prefix).startswith(("mean_", "multi_model_")) or name == lead.name:
                plan.findings[name] = f"{heading}: {case.findings[name]}"
    return lead


def _varying(kinds: Value[Kind]) -> set[str]:
    return {key for key in kinds.items[0].keys if len({item.keys[key] for item in kinds}) > 1}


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
        summaries.add_opposite(plan, lead, "The second minus the first")
    if query.says("listed") and not summaries.asks_across_runs(plan):  # "A and B" asks for both
        plan.lead_with(*filter(None, (plan.found(f"mean_{case.name}") for case in cases)), *cases)
