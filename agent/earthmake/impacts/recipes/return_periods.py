"""How rare a value is, and which value is so rare."""

from math import prod
from typing import Any

from ...questions.runs import datasets_of
from ...recipes import PlanBuilder, Query, Step, recipe
from ...recipes.data import Data
from ...recipes.reporting import wants_map
from ...runtime.core.errors import Declined
from ...runtime.core.periods import Period
from ..runtime.distributions import WITH_SHAPE
from .event_definition import TRUE_OF, Definition

# Beside these, rarity is that in two climates.
OF_ATTRIBUTION = ("event_attribution", "warming_level", "cooler", "reference cooler")
USUAL_PERIODS = [10, 50, 100]
MOST_CELLS_WITH_INTERVALS = 2000


def _asks_for_period(query: Query) -> bool:
    """Tell "how rare was 2003" from "the level with a return period of 100 years"."""
    has_event = query.has("size") or (query.says("rarity") and query.has("period", "above", "below"))
    return has_event and not query.has("return_years", "return_level", *OF_ATTRIBUTION)


def _asks_for_level(query: Query) -> bool:
    return not (_asks_for_period(query) or query.has(*OF_ATTRIBUTION))


@recipe(
    "return_level",
    example="What is the 100-year return level of precipitation?",
    asked_by="return_level return_years rarity distribution",
    when=_asks_for_level,
    true_of=TRUE_OF,
)
def return_level(query: Query, plan: PlanBuilder) -> None:
    """Fit a distribution to the extremes, and give the level that is reached once in so many years."""
    event = Definition(plan)
    data = event.read(simulated=_is_of_models(event))
    periods = event.return_periods
    if not periods:
        periods = [100] if wants_map(plan) else list(USUAL_PERIODS)
        plan.assume(f"No return period was named, so these are used: {', '.join(map(str, periods))} years.")
    fit, steady = _fits(event, data, {})
    if event.year is not None and not steady:
        raise Declined(
            f"A return level in {event.year} needs a covariate. Add a global temperature series with --data."
        )
    years: Any = periods if len(periods) > 1 else periods[0]
    title = "{name} {scope}"
    level = fit.return_level(return_period=years, year=event.year)
    if wants_map(plan):
        cells = plan.step("return_level_cells", level)
        plan.lead = plan.finding("mean_return_level", cells.area_mean(), f"Area mean of the cells' {title}")
        plan.figure("return_level_map", cells.map())
        return
    climate = f", in the climate of {event.year or 'the last year'}" if steady else ""
    plan.lead = plan.finding("return_level", level, title + climate)
    if steady:
        plan.finding("stationary_return_level", steady.return_level(return_period=years), "The same with no covariate")
    _describe_fit(event, data, fit, bool(steady))


@recipe(
    "return_period",
    example="How rare was the precipitation of 2003?",
    asked_by="rarity size",
    when=_asks_for_period,
    true_of=TRUE_OF,
)
def return_period(query: Query, plan: PlanBuilder) -> None:
    """Fit a distribution to the extremes, and give the mean number of years between events as extreme as this one."""
    event = Definition(plan)
    data = event.read(simulated=_is_of_models(event))
    size = event.size(data)
    if size is None and event.year is None:
        raise Declined('Say which event is meant, by its year or its value: "How rare was the heat of 2003?"')
    fit, steady = _fits(event, data, event.event_options(data))
    what = f"{size} in" if size else f"the {event.year} event in"
    title = f"Return period of {what.replace('deg', '°')} {{variable}} {{scope}}"
    if wants_map(plan):
        cells = plan.step("return_period_cells", fit.return_period(value=size))
        plan.finding("shortest_return_period", cells.area_min(), "The shortest return period of any cell")
        if size is None and not plan.asked.has("without_event", "without period"):  # else it may be infinite
            plan.finding("longest_return_period", cells.area_max(), "The longest")
        plan.figure("return_period_map", cells.map(title=title, levels=[1, 2, 5, 10, 20, 50, 100, 200, 500]))
        return
    climate = f", in the climate of {event.year or 'the last year'}" if steady else ""
    plan.lead = plan.finding("return_period", fit.return_period(value=size), title + climate)
    if steady:
        plan.finding("stationary_return_period", steady.return_period(value=size), "The same with no covariate")
    if size is None:
        plan.finding("event", fit.fit_parameter(name="event"), event.title(data))
    _describe_fit(event, data, fit, bool(steady), size)


def _is_of_models(event: Definition) -> bool:
    """Take the observations where there are any, unless the question speaks of models."""
    records, asked = event.records, event.plan.asked
    if records.simulated and records.observed and not asked.has("models", "each_model", "experiments"):
        event.plan.assume('The observations are fitted. For the others, ask about "the models".')
        return False
    event.query.use("models", "each_model")
    return bool(records.simulated)


def _fits(event: Definition, data: Data, options: dict[str, Any]) -> tuple[Step, Step | None]:
    """Give the fit, and the stationary one beside it if the first has covariates."""
    plan = event.plan
    is_map = wants_map(plan)
    sample = plan.step("sample", event.sample(data, event.local(data, is_map)).select(period=event.period))
    if is_map and any(prod(grid.shape) > MOST_CELLS_WITH_INTERVALS for grid in data.grids):
        plan.assume("The grid is large, so its cells get no intervals. For those, take `draws: 0` out of the plan.")
        options["draws"] = 0
    in_time = event.query.says("in_time")
    covariates, match = _covariates(event, data, in_time)
    fit = plan.step("fit", event.fit(data, sample, covariates, match, trend=in_time or None, **options))
    if not covariates and not in_time:
        plan.assume("The fit is stationary: it takes the climate to be the same in all years.")
        return fit, None
    stated = list(plan.assumptions)  # the second fit would state its own, and contradict these
    steady = plan.step("stationary_fit", event.fit(data, sample, [], [], **options))
    plan.assumptions = stated
    return fit, steady


def _covariates(event: Definition, data: Data, in_time: bool) -> tuple[list[Step], list[str]]:
    """Give the covariates that are named, or else the global temperature, and the keys that match them to the data."""
    covariates = event.further_covariates()
    match: list[str] = []
    if not (event.query.says("stationary") or covariates or in_time):
        covariates, match = _warming(event, data)
    if event.plan.asked.says("covariate") and not covariates:
        raise Declined("The data hold no global temperature series to take as the covariate. Add one with --data.")
    if covariates and event.year:
        for item in event.plan.kinds(covariates[0]):
            if item.data.period and not item.data.period.covers(Period.parse(str(event.year))):
                raise Declined(f"The covariate has {item.data.period}, so the climate of {event.year} is not known.")
    return covariates, match


def _warming(event: Definition, data: Data) -> tuple[list[Step], list[str]]:
    """Find the global temperature that goes with all the data, and the keys that pair the two."""
    records = event.records
    if not set(data.datasets) & datasets_of(records.simulated):
        observed = records.observed_warming(event.year)
        return [observed] if observed else [], []
    if not all(map(records.global_runs_of, data.datasets)):
        return [], []
    simulated = records.model_warming()
    return [simulated] if simulated else [], ["dataset"]


def _describe_fit(event: Definition, data: Data, fit: Step, has_covariate: bool, size: str | None = None) -> None:
    plan = event.plan
    plan.answer = list(plan.findings)
    names = report_parameters(event, data, fit, has_covariate)
    if plan.asked.has("parameters", "distribution", "in_time", "covariate_name"):
        plan.answer += names
    plan.figure("return_levels", fit.return_level_plot(mark=size, title="Return levels of {variable} {scope}"))
    plan.figure("quantiles", fit.quantile_plot(title="The record against the fit"))


def report_parameters(event: Definition, data: Data, fit: Step, has_covariate: bool) -> list[str]:
    """Report a fit's parameters, and give the names of those findings."""
    titles = {"location": "location", "scale": "scale"}
    if event.distribution(data) == "gpd":
        titles["location"] = "threshold"
    if event.distribution(data) in WITH_SHAPE:
        titles["shape"] = "shape"
    if has_covariate:
        titles["slope"] = "slope of its location against the covariate"
    names = []
    for name, title in titles.items():
        names.append(event.plan.finding(name, fit.fit_parameter(name=name), f"The fit's {title}").name)
    return names
