from ...questions.query import is_one_day, length_in_years
from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, Step, recipe
from ..means import Pair, series
from ..reporting import OF, cells, draw_maps, report_runs, wants_map
from .amoc import is_plain_amoc
from .evaluation import is_evaluation
from .idealised import FORCED
from .series import is_plain_plot


@recipe(
    "mean",
    example="What is the mean temperature?",
    asked_by="",
    otherwise=lambda query: not (is_evaluation(query) or is_plain_plot(query) or is_plain_amoc(query)),
    true_of="monthly",
)
def mean(query: Query, plan: PlanBuilder) -> None:
    """Average a quantity over a period and a region, and map its spatial pattern or climatology."""
    _check_not_against_control(plan.asked)
    runs = plan.data.runs
    period = plan.data.years.chosen()
    each = plan.lead = plan.step("mean", _values(query, plan, period))
    # An index such as the longest dry spell has a value for each year, whose mean is no value of the whole period.
    is_of_years = bool(runs.derived.frequency) and not runs.derived.monthly and length_in_years(period) != 1
    what = "mean over the years" if is_of_years else "mean"
    overall = report_runs(plan, "multi_model_mean", each, f"{what} {OF}")
    if is_of_years and _may_mean_total(plan):
        plan.finding("total", series(plan, runs, period).total_of_years(), f"Total {OF}")
    for part in runs.derived.parts:
        plan.finding(part, series(plan, plan.data.of(part, f"{part}_runs"), period, "mean"), f"Mean {OF}")
    is_mapped = wants_map(plan) or (query.says("plot") and query.says("no_years") and runs.mappable)
    if is_mapped:
        draw_maps(plan, "mean", Pair(cells(plan, "mean", period, "mean").runs), what)
    if runs.several or not is_mapped:
        plan.figure("mean_by_dataset", each.bars(x="dataset", overlay=overall, title=f"{what.capitalize()} {OF}"))


def _may_mean_total(plan: PlanBuilder) -> bool:
    """Tell "how many frost days were there in the 1980s" from "how many on average", and from a model's climate."""
    runs = plan.data.runs
    is_of_a_year = plan.asked.has("mean", "climatology", "yearly", "year", "per", "map")
    return runs.derived.counts and not (is_of_a_year or runs.simulated)


def _values(query: Query, plan: PlanBuilder, period: str | None) -> Step:
    runs = plan.data.runs
    if plan.data.wants_anomalies:
        raise Declined('These data are not anomalies. Name a baseline, as in "relative to 1991-2020".')
    if query.says("absolute") and not runs.absolute:
        raise Declined("These data are anomalies, and hold no absolute values.")
    is_per_year = plan.asked.every("per") == ("year",)
    if is_per_year and (runs.derived.frequency or query.says("amount")):
        query.use("per")  # an index of extremes is one of each year, and so is a total
    values = series(plan, runs, period, "mean")
    if query.says("percent"):
        if not runs.quantity.ratio and runs.units not in ("%", ""):
            raise Declined("Only a change can be given in percent. Name a baseline.")
        values = values.convert(to="%")
    return _as_total(query, plan, values, is_per_year)


def _as_total(query: Query, plan: PlanBuilder, mean: Step, is_per_year: bool) -> Step:
    """Turn a mean rate into a year's total, where the question asks how much fell."""
    is_mean_total = query.says("amount") and (is_per_year or plan.asked.has("mean", "yearly"))
    if query.says("summed") and (length_in_years(query.period) == 1 or is_mean_total):
        if query.season:
            raise Declined('A total is that of a whole year. For a season, ask for the "mean precipitation".')
        return mean.convert(to="mm/yr")
    if query.says("amount") and not is_one_day(query.period):
        raise Declined('A total is that of one year or one day. For several years, ask for the "mean annual total".')
    if query.says("summed"):
        plan.assume('"Total precipitation" is read as rain and snow together. For a sum, ask for the "annual total".')
    return mean


def _check_not_against_control(query: Query) -> None:
    """Decline means of an idealised run and its control, whose years of one date or number are not parallel."""
    if not query.versus or query.contrast == "both":
        return
    experiments = {*query.experiments, *query.versus.experiments}
    for forced in FORCED:
        if experiments == {forced, "piControl"}:
            raise Declined(
                f"The control's drift would stay in this {query.contrast}. Ask for the change in some years of the "
                f'run, as in "the years 61-80 of {forced}", which is measured from the parallel years of piControl.'
            )
