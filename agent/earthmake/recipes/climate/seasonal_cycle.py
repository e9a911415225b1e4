from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, recipe
from ..means import Pair, area_means
from ..reporting import OF, averages_maps, cells, compare, draw_bars, measure


def _is_range_of_months(query: Query) -> bool:
    has_both_ends = query.says_all("highest", "lowest") and query.says("difference", "amplitude")
    return query.says("seasonal_range") or (query.says("cycle", "month") and (query.says("range") or has_both_ends))


def _is_cycle(query: Query) -> bool:
    if _is_range_of_months(query) or query.says("cycle"):
        return True
    if query.says("monthly_climatology"):  # "the annual mean of the monthly climatology" is a mean
        return not query.says("yearly", "anomaly")
    return query.says("amplitude") and query.says("seasonal", "yearly") and not query.says("enso", "index")


@recipe(
    "seasonal_cycle",
    example="What is the seasonal cycle of temperature?",
    words={
        "seasonal_range": """seasonal range, annual range, peak to peak, peak to trough, max minus min, max min,
        maximum minus minimum, warmest month minus coldest, warmest minus coldest month, warmest minus coldest,
        warmest month minus coldest month, warmest month minus the coldest month, warmest month minus the coldest,
        highest minus lowest month, maximum month minus minimum month, wettest minus driest month,
        wettest month minus driest month, warmest minus coolest month, largest minus smallest month"""
    },
    asked_by="cycle monthly_climatology seasonal_range amplitude month",
    when=_is_cycle,
    true_of="monthly seasonal",
)
def seasonal_cycle(query: Query, plan: PlanBuilder) -> None:
    """Give the annual mean and the seasonal cycle by month, with its amplitude and phase, against observations."""
    plan.data.prefers = ("absolute", "gridded", "dated")
    runs, observed = plan.data.runs, plan.data.observed
    if query.season:
        raise Declined("A seasonal cycle has all twelve months. Leave out the season.")
    if not all(side.absolute for side in (runs, observed) if side):
        raise Declined("Anomalies have had their seasonal cycle taken out.")
    plan.assume("Amplitude and phase are those of the first harmonic. The phase is its peak's month: 1 is mid-January.")
    period = plan.data.years.chosen(30 if observed or runs.several else None)
    cycle = area_means(plan, "cycle", period, "cycle")
    gap_first = bool(observed) and query.says("difference", "bias", "score", "rmse")
    _report(plan, cycle, gap_first)
    first = "annual_mean"
    if _is_range_of_months(plan.asked) or query.says("amplitude"):
        first = "seasonal_range"
        query.use("range")
        if plan.asked.says_all("highest", "lowest"):
            query.use("highest", "lowest", "difference")
    plan.answer_with(first, f"observed_{first}", "amplitude", "phase", "observed_amplitude", "observed_phase", "rmse")
    mean = plan.step("mean_cycle", cycle.runs.ensemble_mean(over="dataset")) if runs.several else None
    lines = cycle.runs.series(overlay=mean, reference=cycle.observed, title=f"Seasonal cycle {OF}")
    plan.figure("seasonal_cycle", lines)
    draw_bars(plan, "amplitude", "seasonal amplitude")
    if query.says("map"):
        _draw_maps(plan, cells(plan, "cycle", period, "cycle"))


def _report(plan: PlanBuilder, cycle: Pair, gap_first: bool) -> None:
    if not plan.data.runs.derived.ratio:
        measure(plan, "annual_mean", cycle.then("time_mean"), "mean", gap_first)
    measure(plan, "amplitude", cycle.then("seasonality", measure="amplitude"), "seasonal amplitude", gap_first)
    for name, what in {"phase": "peak of the annual harmonic", "peak_month": "month with the highest mean"}.items():
        timing = cycle.then("seasonality", measure=name).named(plan, name)
        plan.report(timing.runs, what)
        plan.report(timing.observed, f"Observed {what}")
    if cycle.observed:
        plan.finding("rmse", compare(cycle, "rmse"), "RMSE of the twelve monthly means")
    width = cycle.then("seasonality", measure="range")
    plan.lead = measure(plan, "seasonal_range", width, "highest month minus lowest", gap_first)
    plan.report(cycle.runs, "Mean of each month")
    plan.report(cycle.observed, "Observed mean of each month")


def _draw_maps(plan: PlanBuilder, cycles: Pair) -> None:
    if averages_maps(plan, plan.data.runs):
        cycles = Pair(plan.step("ensemble_cycle_cells", cycles.runs.ensemble_mean(over="dataset")), cycles.observed)
    fields = {"mean": cycles.then("time_mean")}
    fields |= {name: cycles.then("seasonality", measure=name) for name in ("amplitude", "phase")}
    parts = []
    for name, pair in fields.items():
        parts.append(plan.figure(f"{name}_map", pair.runs.map(title=name.capitalize())))
        if pair.observed:
            parts.append(plan.figure(f"observed_{name}_map", pair.observed.map(title=name.capitalize())))
    plan.panels("cycle_maps", parts, title=f"Seasonal cycle {OF}")
