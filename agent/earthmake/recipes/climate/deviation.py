from .. import PlanBuilder, Query, recipe
from ..means import Pair, record, time_steps
from ..reporting import draw_record, measure


def _is_in_time(query: Query) -> bool:
    """Tell the standard deviation of a series from that of a number across models or members."""
    if query.says("detrended", "interannual", "variability"):
        return True
    return not query.says("between_models", "across_members", "spread", "el_nino", "la_nina", "ecs", "tcr")


@recipe(
    "deviation",
    example="What is the standard deviation of annual temperature?",
    asked_by="deviation variance",
    when=_is_in_time,
    true_of="series undetrended variability amplitude",
)
def deviation(query: Query, plan: PlanBuilder) -> None:
    """Give the standard deviation of a quantity's yearly or monthly values in time, with or without their trend."""
    runs = plan.data.runs
    detrended = query.says("detrended")
    to = time_steps(plan, "own" if runs.frequency in ("hour", "season") else "yearly")
    period = None  # a single record of months is used whole, with its incomplete years
    if query.period or to == "yearly" or runs.several:
        period = plan.data.years.chosen()
    steps = "single" if to == "own" else to
    plan.assume(f"The standard deviation is that of the {steps} values.")
    values = record(plan, period, to)
    what = f"standard deviation{' about the trend' if detrended else ''} of the {steps} values"
    plan.lead = measure(plan, "deviation", Pair(values.variability(detrend=detrended)), what)
    if query.says("variance"):
        square = plan.lead.multiply(other=plan.lead, match=runs.keys)
        plan.lead = plan.finding("variance", square, "The variance, which is the square of the standard deviation")
        plan.lead_with(plan.lead)
    draw_record(plan, values)
