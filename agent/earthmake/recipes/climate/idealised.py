from ...runtime.core.errors import Declined
from ...runtime.core.periods import YEAR
from .. import PlanBuilder, Query, recipe
from ..means import Pair, series
from ..reporting import OF, measure
from ..years import is_relative, run_years

FORCED = ("abrupt-4xCO2", "1pctCO2")
NO_DRIFT = "A linear fit to the parallel years of piControl is subtracted, which takes out the drift."


def _is_idealised(query: Query) -> bool:
    is_forced = any(name in FORCED for name in query.experiments)
    return is_forced and is_relative(query.period) and not query.has("baseline", "ecs", "tcr", "gregory", "feedback")


@recipe(
    "idealised",
    example="What is the change of temperature in the years 131-150 of abrupt-4xCO2?",
    asked_by="change anomaly difference response",
    when=_is_idealised,
    true_of="quadrupled",
)
def idealised(query: Query, plan: PlanBuilder) -> None:
    """Give the warming or another response in some years of abrupt-4xCO2 or 1pctCO2, against the control run."""
    forced = [name for name in query.experiments if name != "piControl"]
    if not {*forced, *query.every("reference experiment")} <= {*FORCED, "piControl"}:
        raise Declined("The response in some years of a run is that of abrupt-4xCO2 or 1pctCO2, against piControl.")
    name = plan.data.quantity.key
    lengths = [(own.stop - own.start) // YEAR for own in plan.data.of(name, experiments=forced).periods]
    first, last = run_years(str(query.period), lengths)
    plan.assume(NO_DRIFT)
    runs = plan.data.runs = plan.data.of(name, experiments=[*forced, "piControl"])
    yearly = plan.step("yearly", series(plan, runs, None))
    control = plan.step("control", yearly.select(experiment="piControl"))
    response = yearly.select(experiment=forced).run_years(most=max(last, 150))
    anomalies = plan.step("anomalies", response.control_anomaly(control=control, match=["dataset", "member"]))
    plan.lead = measure(plan, "change", Pair(anomalies.select(period=f"{first}/{last}").time_mean()), "change")
    plan.figure("anomaly_series", anomalies.series(title=f"Change {OF}"))
