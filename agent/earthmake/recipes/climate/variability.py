from .. import PlanBuilder, Query, recipe
from ..means import area_means
from ..reporting import cells, draw_bars, draw_maps, measure, score_fields, wants_map


@recipe(
    "variability",
    example="What is the interannual variability of temperature?",
    asked_by="variability interannual",
    when=lambda query: not query.says("deviation", "variance", "correlation", "enso"),
    true_of="detrended anomaly",
)
def variability(query: Query, plan: PlanBuilder) -> None:
    """Give the interannual variability, the year-to-year standard deviation, with the climatology and its scores."""
    runs, observed = plan.data.runs, plan.data.observed
    period = plan.data.years.chosen(30 if observed else None)
    with_mean = query.says("climatology")
    is_scored = bool(observed and runs.mappable and observed.gridded)
    gap_first = bool(observed) and query.says("difference", "bias", "score", "rmse") and not is_scored
    plan.assume("Variability is the standard deviation of yearly values about their linear trend.")
    yearly = area_means(plan, "yearly", period)
    if with_mean and is_scored:
        score_fields(plan, "mean", "", "mean", period, "mean")
    elif with_mean:
        measure(plan, "mean", yearly.then("time_mean"), "mean")
    plan.lead = measure(plan, "variability", yearly.then("variability"), "variability", gap_first)
    with_trend = yearly.runs.variability(detrend=False)
    plan.finding("deviation_with_trend", with_trend, "The standard deviation with the trend left in")
    if is_scored:
        what = "interannual variability"
        score_fields(plan, "local_variability", "variability_field_", what, period, "yearly", "variability")
        plan.answer_with("rmse", "bias", "variability", "observed_variability", "variability_field_rmse")
    elif wants_map(plan):
        if with_mean:
            draw_maps(plan, "mean", cells(plan, "mean", period, "mean"), "mean")
        local = cells(plan, "variability", period, "yearly", {"variability": {}})
        draw_maps(plan, "variability", local, "interannual variability")
    draw_bars(plan, "variability", "variability")
