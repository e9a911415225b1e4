from dataclasses import replace

from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, recipe
from ..means import series
from ..reporting import draw_bars, report_runs


def is_at_level(query: Query) -> bool:
    return query.has("warming_level") and not query.says("when", "year", "count")


@recipe(
    "change_at_level",
    example="How much does precipitation change at 2 K of global warming?",
    asked_by="change anomaly difference",
    when=is_at_level,
    defaults={"experiments": ("ssp585",), "baseline": "1850/1900"},
)
def change_at_level(query: Query, plan: PlanBuilder) -> None:
    """Give the change of a quantity or of a region's climate at a level of global warming, as in a 2 degree world."""
    if query.baseline != "1850/1900":
        raise Declined("A level of global warming, and the change at it, are measured from 1850-1900.")
    plan.assume("Each model gives the first 20 years whose mean warming exceeds the level, or is left out.")
    level = query.one("warming_level")
    runs = plan.data.runs = plan.data.of(plan.data.quantity.key, also=["tas"])
    others = [name for name in runs.variables if name != "tas"]
    warming = runs.start.select(variable="tas" if others else None, region="global").area_mean().annual_mean()
    year = plan.step("year", warming.anomaly(baseline="1850/1900").warming_year(level=level))
    yearly = series(plan, replace(runs, start=runs.start.select(variable=others or None)), None)
    anomalies = yearly.anomaly(baseline=plan.data.years.of_seasons("1850/1900"))
    plan.lead = plan.step("change", anomalies.around_year(year=year, match=runs.keys))
    what = f"change of {{variable}} at {level} of global warming {{scope}}"
    report_runs(plan, "mean_change", plan.lead, what, missing="skip")
    plan.report(year, "Year in which the level is reached")
    draw_bars(plan, "change", f"change at {level} of global warming")
