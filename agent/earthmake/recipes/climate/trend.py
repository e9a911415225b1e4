from ...questions.quantities import NINO
from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, Step, recipe
from ..means import Pair, area_means, time_steps
from ..reporting import cells, draw_anomalies, draw_bars, draw_maps, measure, wants_map
from ..summaries import counts_against_reference


def is_trend(query: Query) -> bool:
    if query.says("trend", "and_trend"):
        return not query.says("net_change") or query.has("per")
    if query.has("per"):  # "precipitation per year" and "the mean per decade" are no rates of change
        return query.has("change", "units") or not (query.says("mean") or query.one("per") == "year")
    if query.reference and query.says("bias", "match") and not query.says("single_forcing", "cause"):
        return not query.baseline  # "do the models overestimate the observed warming?"
    # "Which model warms the least since 1979?"
    is_ranked = query.says("ranking", "highest", "lowest") and query.says("span") and query.says("open_period")
    return is_ranked and not query.baseline


@recipe(
    "trend",
    example="What is the trend of temperature?",
    asked_by="trend and_trend per change",
    when=is_trend,
    true_of="series anomaly regression",
)
def trend(query: Query, plan: PlanBuilder) -> None:
    """Fit how fast a quantity changed, as a linear trend with its interval, against observations or as a map."""
    period = plan.data.years.chosen()
    per = query.one("per")
    call = {"trend": {"per": None if per == "decade" else per, "estimator": asked_estimator(query)}}
    yearly = area_means(plan, "yearly", period, time_steps(plan))
    numbers = yearly.then("trend", **call["trend"]).named(plan, "trend")
    relative = _in_percent(plan, numbers, period, per or "decade") if query.says("percent") else None
    if plan.asked.says("anomaly") or plan.asked.baseline == "1850/1900":
        query.use("baseline")  # anomalies from any baseline have the same trend
    if plan.data.runs.frequency == "day":
        query.use("daily")  # the trend of the days is that of their means
    if plan.asked.says("single_forcing"):
        query.use("cause")  # "the trend due to aerosols"
    gap_first = bool(plan.asked.reference) and query.says("difference", "bias", "score")
    each = measure(plan, "trend", yearly.then("trend", **call["trend"]), "trend", gap_first)
    if counts_against_reference(plan) or _ranks_gaps(plan):
        plan.lead = plan.found("trend_bias")
    else:
        plan.lead = relative or each
    if wants_map(plan):
        draw_maps(plan, "trend", cells(plan, "trend", period, "yearly", call), "trend", tested=True)
    draw_bars(plan, "trend", "trend")
    draw_anomalies(plan, yearly)


def asked_estimator(query: Query) -> str | None:
    if not query.says("sen"):
        return None
    return "sen_modified" if query.says("modified_test", "serial_correlation") else "sen"


def _ranks_gaps(plan: PlanBuilder) -> bool:
    return plan.asked.says("bias") and plan.asked.says("ranking", "highest", "lowest")


def _in_percent(plan: PlanBuilder, trends: Pair, period: str | None, per: str) -> Step:
    runs, observed = plan.data.runs, plan.data.observed
    is_temperature = runs.quantity.key in ("tas", "tasmax", "tasmin", "ta", "ts", "tos", "thetao", *NINO)
    if is_temperature or plan.asked.says("map") or not all(side.absolute for side in (runs, observed) if side):
        raise Declined("A trend in percent has no meaning for a temperature or an anomaly, and is not mapped.")
    usual = area_means(plan, "usual", plan.data.years.baseline or period, "mean")
    relative = trends.runs.divide(other=usual.runs, match=runs.keys).convert(to=f"%/{per}")
    found = plan.finding("relative_trend", relative, "Trend of {variable} in percent of its mean {scope}")
    if observed and trends.observed:
        relative = trends.observed.divide(other=usual.observed, match=observed.keys).convert(to=f"%/{per}")
        plan.finding("observed_relative_trend", relative, "The observed trend, in percent of the observed mean")
    return found
