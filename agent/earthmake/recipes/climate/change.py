"""The change between two periods: in the past, under scenarios, and under single forcings."""

from typing import Any

from ...questions.query import length_in_years
from ...questions.runs import datasets_of
from ...questions.wording import period_words
from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, recipe
from ..means import Pair, area_means, series
from ..reporting import OF, cells, draw_anomalies, draw_bars, draw_maps, measure, report_runs, wants_map
from ..summaries import counts_against_reference
from ..years import spanning
from .change_at_level import is_at_level
from .net_change import is_net_change
from .series import is_plain_plot

_ASKING = "change anomaly difference baseline"
_TRUE = "monthly net_change"


def _is_between_periods(query: Query) -> bool:
    is_idealised = "piControl" in query.every("reference experiment")
    # "Plot the warming through 2100" names no climate to set against a baseline.
    is_long = bool(query.period) and (str(query.period).startswith("/") or length_in_years(query.period) > 75)
    is_plotted = is_plain_plot(query) and (is_long or not query.says("change", "response", "and_trend"))
    is_series = query.says("series", "running") or is_plotted
    return not (is_net_change(query) or is_at_level(query) or is_idealised or is_series)


def _is_future(query: Query) -> bool:
    return query.says("scenario") or (query.says("projected", "will", "likely") and not query.experiments)


def _is_forced(query: Query) -> bool:
    if query.says("cause"):  # with no baseline, the observed change is attributed
        return bool(query.baseline)
    return query.says("single_forcing") or (query.says("forcings") and not query.experiments)


def _is_past_change(query: Query) -> bool:
    return bool(query.baseline) and _is_between_periods(query) and not (_is_future(query) or _is_forced(query))


def _is_projection(query: Query) -> bool:
    if query.says("when", "year") or not query.has(*_ASKING.split(), "response", "count"):
        return False  # it asks when a level is reached
    return _is_between_periods(query) and _is_future(query)


@recipe(
    "change",
    example="How much did temperature change from 1961-1990 to 1995-2014?",
    asked_by=f"{_ASKING} comparison and_trend",
    when=_is_past_change,
    true_of=_TRUE,
)
def change(query: Query, plan: PlanBuilder) -> None:
    """Give the change or difference of a quantity between two periods, against observations or as a map."""
    period = plan.data.years.period
    if not period and query.says("since"):
        plan.assume("No period was named, so the last ten years are used.")
        period = plan.data.years.period = plan.data.years.dated("last 10")
    years, call = _between(plan, period, longest=75)
    yearly = area_means(plan, "yearly", years)
    analyses = {"change": call}
    if query.says("and_trend"):
        analyses["trend"] = {"trend": {}}
    gap_first = bool(plan.asked.reference) and query.says("bias", "score")
    for name, operation in analyses.items():
        measure(plan, name, yearly.then(name, **operation[name]), name, gap_first)
        if wants_map(plan):
            draw_maps(plan, name, cells(plan, name, years, "yearly", operation), name, tested=True)
        draw_bars(plan, name, name)
    plan.lead = plan.found("change_bias" if counts_against_reference(plan) else "change")
    draw_anomalies(plan, yearly, plan.data.years.baseline)


@recipe(
    "projection",
    example="How much will temperature change by 2081-2100 under each scenario?",
    asked_by=f"{_ASKING} response reached",
    when=_is_projection,
    true_of=_TRUE,
    defaults={"period": "2081/2100", "baseline": "1850/1900", "experiments": ("ssp*",)},
)
def projection(query: Query, plan: PlanBuilder) -> None:
    """Project future warming or change under the SSP scenarios, with the models' spread and agreement, or as a map."""
    years, call = _between(plan, plan.data.years.period, longest=51)
    _responses(plan, spanning(years, plan.data.years.within("1850/2100", plan.data.runs)), years, call, None)


@recipe(
    "forced_response",
    example="What is the temperature response in hist-GHG and hist-aer?",
    asked_by=f"{_ASKING} response effect cause",
    when=lambda query: _is_between_periods(query) and _is_forced(query),
    true_of=_TRUE,
    defaults={"period": "2005/2014", "baseline": "1850/1900", "experiments": ("hist*",), "members": ("all",)},
)
def forced_response(query: Query, plan: PlanBuilder) -> None:
    """Give the response to greenhouse gases, aerosols and natural forcing alone in the DAMIP experiments."""
    if query.says("cause"):
        plan.assume("These are the simulated responses, not scaled to the observations.")
    years, call = _between(plan, plan.data.years.period, longest=75)
    observed = plan.data.observed and plan.step("observed_yearly", series(plan, plan.data.observed, years))
    _responses(plan, years, years, call, observed)


def _between(plan: PlanBuilder, period: str | None, longest: int) -> tuple[str, dict[str, Any]]:
    """Give the years that span both periods, and the operation that takes the change between them."""
    years, baseline = plan.data.years, plan.data.years.baseline
    if not (period and baseline and 0 < length_in_years(period) <= longest and length_in_years(baseline)):
        raise Declined(
            f"A change is between two periods of whole years, the later of {longest} years at most, as in "
            '"1995-2014 relative to 1850-1900". For a longer one, ask for the trend or the time series.'
        )
    if period == baseline:
        raise Declined(
            f"The period and the baseline are both {period_words(period)}, so the change is zero by construction. "
            "Name two different periods."
        )
    percent = plan.query.says("percent") or None
    call = {"period": years.of_seasons(period), "baseline": years.of_seasons(baseline), "percent": percent}
    return spanning(period, baseline), {"change": call}


def _responses(plan: PlanBuilder, shown: str, years: str, call: dict[str, Any], observed: Any) -> None:
    """Report the change in several experiments, as numbers, series and maps."""
    runs, asked = plan.data.runs, plan.asked
    yearly = Pair(plan.step("yearly", series(plan, runs, shown)), observed)
    changes = yearly.then("change", **call["change"])
    of_members = asked.has("deviation", "spread", "range", "median", "percentile", "ranking", "count", "tally")
    keeps_members = asked.says("across_members") or (of_members and not runs.several)
    is_pooled = plan.data.members() == "all" and not keeps_members
    if is_pooled:
        changes = Pair(changes.runs.ensemble_mean(over="member", confidence=0.95), changes.observed)
    changes = changes.named(plan, "change")
    each = plan.lead = changes.runs
    report_runs(plan, "mean_change", each, f"change {OF}")
    if runs.several and _has_several_in_each(plan):
        plan.finding("spread", each.ensemble_spread(over="dataset"), "Spread of the models")
        plan.finding("agreement", each.agreement(over="dataset").convert(to="%"), "Models that agree on the sign")
    plan.report(changes.observed, "The observed change")
    plan.answer_with("mean_change", "change", "observed_change")
    if wants_map(plan):
        draw_maps(plan, "change", cells(plan, "change", years, "yearly", call), "change", tested=True)
    _draw_responses(plan, yearly, changes, call["change"]["baseline"], is_pooled)


def _has_several_in_each(plan: PlanBuilder) -> bool:
    """Tell whether no experiment has a single model, as one may where CMIP5 stands beside CMIP6."""
    for experiment in plan.data.expanded:
        runs = plan.data.matching(plan.data.runs.variables, plan.data.runs.datasets, [experiment])
        if len(datasets_of(runs)) == 1:
            return False
    return True


def _draw_responses(plan: PlanBuilder, yearly: Pair, changes: Pair, baseline: str, is_pooled: bool) -> None:
    anomalies = yearly.then("anomaly", baseline=baseline)
    if plan.data.runs.several:
        anomalies = Pair(anomalies.runs.ensemble_spread(over="dataset"), anomalies.observed)
    elif is_pooled:
        anomalies = Pair(anomalies.runs.ensemble_spread(over="member"), anomalies.observed)
    anomalies = anomalies.named(plan, "anomalies")
    title = f"Change {OF}"
    plan.figure("change_series", anomalies.runs.series(colour="experiment", reference=anomalies.observed, title=title))
    bars = changes.runs.bars(x="dataset", colour="experiment", reference=changes.observed, title=title)
    plan.figure("change_by_dataset", bars)
