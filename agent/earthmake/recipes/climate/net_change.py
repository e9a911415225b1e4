from ...questions.query import length_in_years
from ...questions.wording import period_words
from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, Step, recipe
from ..means import series
from ..reporting import OF
from ..years import is_relative


def is_net_change(query: Query) -> bool:
    """Tell whether a change is asked for within one period, and not from a baseline."""
    if query.has("baseline", "warming_level", "reference experiment", "response", "cause", "effect", "forcings"):
        return False
    if query.says("net_change") or (query.says("change") and query.says("span")):
        return True
    if not query.says("change") or query.says("projected", "will") or is_relative(query.period):
        return False
    if not query.period:
        return not query.says("scenario", "single_forcing")
    # Under a scenario, thirty years are a climate to set against the usual baseline.
    return length_in_years(query.period) >= (31 if query.says("scenario") else 25) and query.period != "1850/1900"


@recipe(
    "net_change",
    example="How much did temperature change between 1900 and 2000?",
    words={"net_change": "net change, total change, overall change"},
    asked_by="net_change change",
    when=lambda query: (
        is_net_change(query) and (query.says("net_change") or not query.says("series", "running", "trend"))
    ),
    true_of="anomaly series trend",
)
def net_change(query: Query, plan: PlanBuilder) -> None:
    """Give how much a quantity changed from one year to another: between the two years, and along its trend."""
    runs = plan.data.runs
    period = plan.data.years.chosen() or "1/"
    if period.endswith("/"):
        period = plan.data.years.within(period, runs)
    if not length_in_years(period):
        raise Declined('Name the first and the last year, as in "between 1900 and 2000".')
    first, last = map(int, plan.data.years.of_seasons(period).split("/"))
    if last - first < 30 and set(query.experiments) - {"historical"}:
        raise Declined(f'Name a baseline, as in "{period_words(period)} relative to 1850-1900", or ask for the trend.')
    plan.assume("No baseline was named, so the change is given between the two single years, and along the trend.")
    yearly = plan.step("yearly", series(plan, runs, period))
    percent = query.says("percent") or None
    between = yearly.change(period=f"{last}/{last}", baseline=f"{first}/{first}", percent=percent)
    plan.lead = plan.finding("change", between, f"Change {OF}")
    if last - first > 1 and not percent:
        _along_trend(query, plan, yearly, last - first)
    plan.figure("time_series", yearly.series(title=f"Time series {OF}"))


def _along_trend(query: Query, plan: PlanBuilder, yearly: Step, years: int) -> None:
    """Report the trend times the number of years, which depends less on the weather of the first and the last."""
    runs = plan.data.runs
    fitted = yearly.trend(per="year").multiply(amount=f"{years} year")
    if runs.units and (runs.quantity.shown or not runs.derived.inputs):
        fitted = fitted.convert(to=runs.units.replace("degC", "K"))
    fitted = plan.finding("fitted_change", fitted, "Change of {variable} along its trend {scope}")
    plan.finding("trend", yearly.trend(), "The trend")
    if not (query.says("span") and length_in_years(query.period)):  # no two years were named as such
        plan.lead = fitted
        plan.lead_with(fitted)
