from .. import PlanBuilder, Query, Step, recipe
from ..data import Data
from ..means import series, time_steps
from ..reporting import OF, by_experiment


def is_plain_plot(query: Query) -> bool:
    """Tell whether the question says "plot", and nothing else about what to show."""
    others = ("what", "assess", "map", "where", "climatology", "ranking", "difference", "percent", "interval")
    return query.says("plot") and not query.says(*others, "bias", "match", "score", "rmse", "pattern_correlation")


@recipe(
    "series",
    example="Plot the time series of temperature.",
    otherwise=is_plain_plot,
    true_of="change undetrended anomaly interval",
)
def time_series(query: Query, plan: PlanBuilder) -> None:
    """Show a time series of a quantity or its anomalies, year by year, with its evolution beside observations."""
    runs, observed, years = plan.data.runs, plan.data.observed, plan.data.years
    baseline = years.baseline or _implied_baseline(plan)
    period = years.chosen() if years.period else None
    if runs.several and not period and not years.idealised:
        period = years.shared(runs)
    plan.lead = each = plan.finding("yearly", _values(plan, runs, period, baseline), f"Time series {OF}")
    ensemble, reference = None, None
    if runs.several and period:
        ensemble = plan.finding("ensemble", each.ensemble_spread(over="dataset"), "Multi-model mean")
        plan.lead = ensemble if query.says("ensemble_mean") else each
    if observed:
        shown = years.period and years.within(years.period, observed)
        reference = plan.finding("observed", _values(plan, observed, shown, baseline), "The observed series")
    drawing = each.series(colour=by_experiment(plan), overlay=ensemble, reference=reference, title=f"Time series {OF}")
    plan.figure("time_series", drawing)


def _implied_baseline(plan: PlanBuilder) -> str | None:
    """Choose a baseline where anomalies are asked for, or where only one side holds them."""
    runs, observed = plan.data.runs, plan.data.observed
    if not (plan.data.wants_anomalies or (observed and observed.absolute != runs.absolute)):
        return None
    plan.assume("No baseline was named, so anomalies depart from the years that all the records cover.")
    return plan.data.years.shared(runs, observed)


def _values(plan: PlanBuilder, data: Data, period: str | None, baseline: str | None) -> Step:
    values, years = series(plan, data, None if baseline else period, time_steps(plan)), plan.data.years
    if baseline:
        values = values.anomaly(baseline=years.of_seasons(baseline)).select(period=period and years.of_seasons(period))
    return values.detrend() if plan.query.says("detrended") else values
