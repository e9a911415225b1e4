from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, recipe
from ..means import record, time_steps
from ..reporting import draw_record


@recipe(
    "autocorrelation",
    example="What is the lag-1 autocorrelation of annual temperature?",
    words={
        "autocorrelation": "autocorrelation, auto correlation, autocorrelated, serial correlation, "
        "autocorrelation coefficient"
    },
    true_of="series correlation undetrended",
)
def autocorrelation(query: Query, plan: PlanBuilder) -> None:
    """Correlate a series with itself at a lag, which measures its persistence."""
    lag, step = query.one("lag") or (0, "")
    if lag < 1:
        raise Declined('Name a lag of one step or more, as in "at a lag of 2 years".')
    to = time_steps(plan, "monthly" if step == "month" else "yearly")
    if (step == "month" and to != "monthly") or (step == "year" and to == "own"):
        raise Declined("A lag is in months for monthly values, and in years for seasonal or annual means.")
    if to != "yearly":
        plan.assume("Each calendar month's mean is taken out first.")
    values = record(plan, query.period and plan.data.years.chosen(), to)
    series = plan.step("series", values.detrend() if query.says("detrended") else values)
    steps = 12 * lag if (to, step) == ("monthly", "year") else lag
    correlation = series.correlation(index=series, lag=steps, match=plan.data.runs.keys)
    unit = f"{step}s" if lag > 1 else step
    title = f"Autocorrelation of {{variable}} at a lag of {lag} {unit} {{scope}}"
    plan.lead = plan.finding("autocorrelation", correlation, title)
    draw_record(plan, values)
