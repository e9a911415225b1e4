from dataclasses import dataclass
from typing import Any

from ...questions.places import cities, is_point
from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, Step, recipe
from ..data import Data
from ..indices import in_steps, models_and_observations
from ..means import shown

_MATCH = ["dataset", "member"]


@dataclass(frozen=True)
class _Place:
    """Where the constraint is applied: at points, or in each cell of a region, or to the mean over it."""

    plan: PlanBuilder
    points: dict[str, list[float]]
    region: Any
    is_local: bool  # the observations have a grid, so that each cell has a predictor of its own
    spacing: str | None

    def yearly(self, data: Data, experiment: str | None, period: str, here: bool) -> Step:
        values = data.start.select(experiment=experiment, period=period)
        at_points = here and bool(self.points)
        if at_points:
            values = values.at_points(points=self.points)
        values = in_steps(self.plan, data, values, self.plan.query.season or "annual")
        if here and self.spacing:
            values = values.regrid(to=self.spacing)
        values = values.select(region=self.region if here else None)
        return shown(data, values if self.is_local or at_points else values.area_mean())


@recipe(
    "constrained_projection",
    example="Constrain the warming of Africa in 2041-2060 under SSP2-4.5.",
    words={
        "constraint": """emergent constraint, emergent constraints, constrain, constrains, constrained, constraining,
        constraint, constraints, observational constraint, observational constraints, observationally constrained,
        emergent relationship, unconstrained, prior""",
        "hierarchical": "hierarchical, HEC, Bowman, Bowman et al, Bowman et al 2018",
        "pooled": """pooled, pooling, pool, pooled grid points, pooling grid points, pooling grid cells, pooling points,
        pooling of grid points, aggregating spatial points, aggregating grid points, spatial aggregation,
        pooling the cities""",
        "leave_one_out": """leave one out, leave one out test, cross validation, cross validate, cross validated,
        perfect model test, imperfect model test""",
        "past_trend": """past warming, past trend, past trends, past warming trend, recent warming, recent trend,
        recent trends""",
        "cities": "city, cities",
    },
    asked_by="constraint hierarchical",
    when=lambda query: not query.has("ecs", "tcr", "predictor", "observed_value", "file"),
    true_of="leave_one_out past_trend change interval",
    defaults={"variable": "tas", "period": "2041/2060", "experiments": ("ssp245",)},
)
def constrained_projection(query: Query, plan: PlanBuilder) -> None:
    """Narrow a projected trend or change of a region or of cities by an emergent constraint from the past trend."""
    name, scenario = str(query.variable), query.experiments[0]
    if len(query.experiments) > 1 or (not query.says("scenario") and scenario != "ssp245") or "*" in scenario:
        raise Declined("A constraint is for one scenario, such as SSP2-4.5.")
    runs, observed = models_and_observations(plan, name, ["historical", scenario])
    place = _place(query, plan, runs, observed)
    past = plan.data.years.within("1970/2014", observed)
    where = "at the same place" if place.is_local else "in the mean over all cells, as the observations have no grid"
    plan.assume(f"The predictor is the trend of {past.replace('/', '-')} {where}.")
    predictor = plan.step("past_trend", place.yearly(runs, "historical", past, place.is_local).trend())
    measured = plan.step("observed_trend", place.yearly(observed, None, past, place.is_local).trend())
    future, what = _future(query, plan, place, runs, scenario)
    _constrain(query, plan, place, future, predictor, measured, f"Projected {what} of {{variable}} {{scope}}")


def _place(query: Query, plan: PlanBuilder, runs: Data, observed: Data) -> _Place:
    places = query.every("region")
    is_local = runs.gridded and observed.gridded
    if places and all(map(is_point, places)):
        query.use("cities")
        points = {_point_name(place["lat"], place["lon"]): [place["lat"], place["lon"]] for place in places}
        return _Place(plan, points, None, is_local, None)
    if len(places) > 1:
        raise Declined("Name one region, or a list of cities or points.")
    spacing = plan.data.spacing(runs, observed) if is_local else None
    return _Place(plan, {}, query.region, is_local, spacing)


def _point_name(lat: float, lon: float) -> str:
    for city, position in cities().items():
        if position == [lat, lon]:
            return city
    return f"lat {lat:g} lon {lon:g}"


def _future(query: Query, plan: PlanBuilder, place: _Place, runs: Data, scenario: str) -> tuple[Step, str]:
    later = place.yearly(runs, scenario, str(query.period), True)
    if not query.baseline and query.says("trend"):
        return plan.step("future", later.trend()), "trend"
    if not query.baseline:
        plan.assume("The change is measured from 1995-2014.")
    earlier = plan.step("baseline", place.yearly(runs, "historical", query.baseline or "1995/2014", True).time_mean())
    return plan.step("future", later.time_mean().subtract(other=earlier, match=_MATCH)), "change"


def _constrain(
    query: Query, plan: PlanBuilder, place: _Place, future: Step, predictor: Step, measured: Step, title: str
) -> None:
    can_pool = place.is_local and len(place.points) != 1
    if query.says("pooled") and not can_pool:
        raise Declined("Pooling needs gridded models and observations, and a region or several cities.")
    methods = ["unconstrained", "plain", "hierarchical"]
    if can_pool:
        methods.append("pooled")
    is_averaged = place.is_local and not place.points
    across = {"over": "dataset", "predictor": predictor, "match": _MATCH}
    fit = across | {"observed": measured, "error": query.one("observed_error")}
    constrained = future.emergent_constraint(**fit, methods=methods, average=is_averaged or None)
    constrained = plan.finding("constrained", constrained, title)
    average: dict[str, Any] | None = {"area_mean": {}} if is_averaged else None
    ahead = plan.step("model_future", future.apply(average))
    behind = plan.step("model_past", predictor.apply(average))
    correlation = ahead.ensemble_correlation(**across | {"predictor": behind})
    plan.finding("correlation", correlation, "Correlation across models with the past trend")
    test = future.leave_one_out(**across, methods=methods, average=is_averaged or None)
    plan.finding("test", test, "Leave-one-out test")
    plan.answer_with("constrained", "correlation")
    plan.figure("constraint", ahead.constraint_diagram(x=behind, constraint=constrained, title=title))
    if is_averaged:
        query.use("map")
        cells = future.emergent_constraint(**fit, methods=["unconstrained", "pooled"])
        plan.figure("constrained_map", cells.map(title=title))
