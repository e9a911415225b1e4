from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, recipe
from ..means import record
from ..reporting import draw_record


def counts_runs(query: Query) -> bool:
    """Tell "how many models" from "how many years"."""
    of_runs = query.says("models", "between_models") or query.members == ("all",)
    return of_runs and not query.says("when", "year", "month", "counted_years")


def thresholds(query: Query, units: str) -> dict[str, str]:
    """Give the question's limits by their sides. One with no units has these."""
    limits = {}
    for side in ("above", "below"):
        if limit := query.one(side):
            limits[side] = limit if " " in limit else f"{limit} {units}".strip()
    return limits


@recipe(
    "count",
    example="In how many years is the temperature anomaly above 0.2 K?",
    words={"counted_years": "how many years, number of years"},
    asked_by="count counted_years",
    when=lambda query: query.has("above", "below") and not counts_runs(query),
    true_of="series when reached",
)
def count(query: Query, plan: PlanBuilder) -> None:
    """Count the years or months in which a quantity is above or below a threshold."""
    is_monthly = query.says("month", "monthly") and not query.season and not query.says("counted_years")
    period = None if is_monthly and not query.period else plan.data.years.chosen()
    limits = thresholds(query, plan.data.runs.units)
    if len(limits) == 2 and float(limits["above"].split()[0]) > float(limits["below"].split()[0]):
        raise Declined("Ask for one threshold at a time.")
    values = record(plan, period, "monthly" if is_monthly else "yearly", pooled=query.says("ensemble_mean"))
    steps = "months" if is_monthly else "years"
    condition = " and ".join(f"{side} {limit}" for side, limit in limits.items())
    title = f"{steps} with {{variable}} {condition} {{scope}}"
    plan.lead = plan.finding("number", values.then(f"count_{steps}", **limits), title)
    draw_record(plan, values)
