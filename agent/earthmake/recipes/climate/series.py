from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, Step, recipe
from ..data import Data
from ..means import To, departures, series, time_steps
from ..reporting import OF, by_experiment


def is_plain_plot(query: Query) -> bool:
    """Tell whether the question says "plot", and nothing else about what to show."""
    others = ("what", "assess", "map", "where", "climatology", "ranking", "difference", "percent", "interval")
    if query.says("no_years"):
        return False
    return query.says("plot") and not query.says(*others, "bias", "match", "score", "rmse", "pattern_correlation")


@recipe(
    "series",
    example="Plot the time series of temperature.",
    asked_by="series running",
    when=lambda query: query.says("series") or not query.has("above", "warming_level"),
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
    is_of_days = data.at_stations and plan.asked.has("plot") and plan.asked.has("short_period") and not baseline
    steps = time_steps(plan, "own" if is_of_days else "yearly")
    if baseline:
        values = departures(plan, series(plan, data, None, steps), baseline, period)
    else:
        values = series(plan, data, period, steps)
    if plan.query.says("detrended"):
        values = values.detrend()
    return _smoothed(plan, values, steps) if plan.query.says("running") else values


def _smoothed(plan: PlanBuilder, values: Step, steps: To) -> Step:
    years = plan.query.one("window")
    if years % 2 == 0:
        raise Declined(f"A centred running mean has an odd number of years. Ask for {years - 1} or {years + 1}.")
    if steps != "yearly":
        values = values.annual_mean()
    return values.running_mean(steps=years)
