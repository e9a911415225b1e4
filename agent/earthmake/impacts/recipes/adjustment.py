"""A model's values adjusted to observations, and the bias of a threshold index that is not."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, get_args

from ...questions.places import is_point
from ...questions.quantities import quantity
from ...questions.query import length_in_years
from ...questions.wording import period_words
from ...recipes import PlanBuilder, Query, Step, recipe
from ...recipes.data import Data
from ...recipes.means import field, series
from ...recipes.reporting import OF, by_experiment, model_mean, wants_map
from ...recipes.years import years_named
from ...runtime.core.errors import Declined
from ...runtime.core.periods import Period
from ..runtime.definitions import INDICES
from ..runtime.ops.adjustment import LEAST_YEARS, USUAL_YEARS, Method
from .whole_runs import whole_runs

METHODS = get_args(Method)
USUAL_TRAINING = "1981/2010"


@dataclass(frozen=True)
class Sides:
    """A model and observations, cut to the same place or cells."""

    plan: PlanBuilder
    model: Data
    observed: Data
    are_fields: bool

    @classmethod
    def of(cls, plan: PlanBuilder, model: Data, observed: Data, prefix: str = "") -> "Sides":
        region = plan.data.region
        ours = model.start
        theirs = observed.start.select(region=region if observed.gridded else None)
        if model.gridded and not observed.gridded and not is_point(region):
            region = _place_of(observed)
        if is_point(region):
            ours = ours.select(region=region).area_mean()
            theirs = theirs.area_mean()
        elif model.gridded != observed.gridded:
            raise Declined("The model is of one place and the observations have a grid. Name the place.")
        theirs = plan.step(f"{prefix}observed_values", theirs)
        are_fields = model.gridded and not is_point(region)
        if are_fields and model.grids == observed.grids:
            ours = ours.select(region=region)
        elif are_fields:
            plan.assume("The model is brought to the grid of the observations.")
            grid = plan.step(f"{prefix}observed_grid", theirs.select(variable=_one_variable(observed)))
            ours = ours.regrid(like=grid, match=[])
        plan.data.region = None  # both are cut to it
        ours = plan.step(f"{prefix}model_values", ours)
        return cls(plan, replace(model, start=ours), replace(observed, start=theirs), are_fields)

    @property
    def places(self) -> list[str]:
        """Give the key by which each of the model's series finds its observed one, where there are several."""
        has_several = len(self.observed.kinds) > len(self.observed.variables)
        return ["station"] if self.observed.at_stations and has_several else []

    @property
    def shared_years(self) -> str:
        if not self.model.kinds:  # the made-up data of an example
            return "1951/2010"
        shared = self.plan.data.years.shared(self.model, self.observed)
        if not shared:
            raise Declined("The model and the observations have no whole year in common.")
        return shared

    @property
    def usual_years(self) -> str:
        """Give 1981-2010, or else the last 30 years that both have."""
        if Period.parse(self.shared_years).covers(Period.parse(USUAL_TRAINING)):
            return USUAL_TRAINING
        return str(self.plan.data.years.shared(self.model, self.observed, limit=USUAL_YEARS))

    def adjusted(self, period: str | None, **call: Any) -> Data:
        if period and self.plan.asked.season:  # a winter begins in the year before
            first, last = years_named(period)
            period = self.plan.data.years.within(f"{first - 1}/{last}", self.model)
        match = [*self.places, "variable"] if len(self.model.variables) > 1 else self.places
        start = self.model.start.bias_adjust(reference=self.observed.start, period=period, match=match, **call)
        return replace(self.model, start=start)

    def bias(self, data: Data, period: str, name: str) -> Step:
        """Subtract the observed mean of the quantity from that of a model's data, on the observed cells."""
        plan = self.plan
        if not self.are_fields:
            truth = plan.step(f"observed_for_{name}", series(plan, self.observed, period, "mean"))
            return series(plan, data, period, "mean").subtract(other=truth, match=self.places)
        truth = plan.step(f"observed_for_{name}", field(plan, self.observed, period, "mean"))
        return field(plan, data, period, "mean").subtract(other=truth, match=[]).area_mean()


def _one_variable(data: Data) -> str | None:
    return data.variables[0] if len(data.variables) > 1 else None


def _place_of(station: Data) -> dict[str, float]:
    extent = station.kinds[0].extent if len(station.kinds) == len(station.variables) else None
    if not extent:
        raise Declined(
            'The observations give no single place at which to take the model. Name it, as in "at 49N 123W".'
        )
    return {"lat": round((extent.south + extent.north) / 2, 3), "lon": round((extent.west + extent.east) / 2, 3)}


def _observations(plan: PlanBuilder, model: Data) -> Data:
    """Read the observations that the question names, or else the first that have the model's variables."""
    named = plan.data.named_observations
    _, observed = plan.data.holders(model.quantity)
    choices = [name for name in observed if plan.data.variables_in([name]).issuperset(model.variables)]
    if named:
        choices = [name for name in choices if name in named]
    if not choices:
        raise Declined(f"An adjustment needs observations of {' and '.join(model.variables)}. Add them with --data.")
    if len(choices) > 1:
        plan.assume(f"The observations are {choices[0]}. The data also hold {', '.join(choices[1:])}.")
    return plan.data.read("observations", model.quantity, model.variables, choices[:1], frequency=model.frequency)


@recipe(
    "bias_adjustment",
    example="What is the bias-adjusted temperature in 2071-2100?",
    asked_by="adjusted change difference anomaly series trend bias",
    when=lambda query: query.says("adjusted"),
    true_of="mean models projected will daily",
)
def bias_adjustment(query: Query, plan: PlanBuilder) -> None:
    """Adjust a model to observations, as by quantile mapping, and give a quantity or an index of extremes from it."""
    if plan.asked.says("trend"):
        raise Declined("Ask for the adjusted change between two periods. For a trend, write a plan with `bias_adjust`.")
    if plan.data.quantity.calibrated:
        raise Declined(
            f"The {plan.data.quantity.name} is measured against a model's own climate, and needs no adjustment."
        )
    is_past = max(years_named(plan.asked.period), default=9999) < 2006
    runs = plan.data.runs = whole_runs(plan, future=not is_past)
    if not runs.simulated:
        raise Declined("An adjustment needs a model's run, and these data are observations. Add one with --data.")
    sides = Sides.of(plan, runs, _observations(plan, runs))
    training = query.one("base_period") or sides.usual_years
    period = _period(plan, runs)
    baseline = plan.data.years.baseline or training
    call = _method(plan, training)
    if plan.asked.every("per") == ("year",):
        query.use("per")

    def mean(data: Data, years: str) -> Step:
        return series(plan, data, years, "mean")

    later = sides.adjusted(period, training=training, **call)
    later = replace(later, start=plan.step("adjusted_values", later.start))
    plan.lead = plan.finding("adjusted", mean(later, period), f"Adjusted: mean {OF}")
    if runs.several:
        model_mean(plan, "mean_adjusted", plan.lead, f"Adjusted: multi-model mean {OF}")
    plan.finding("raw", mean(sides.model, period), f"Not adjusted: mean {OF}")
    plan.finding("observed", mean(sides.observed, training), f"Observed: mean {OF}")
    bias = sides.bias(sides.model, training, "training")
    plan.finding("raw_bias", bias, f"Bias of the raw model in {period_words(training)}")
    _score(sides, training, call)
    if period != baseline:
        earlier = sides.adjusted(baseline, training=training, **call)
        earlier = replace(earlier, start=plan.step("adjusted_baseline_values", earlier.start))
        _report_change(sides, earlier, later, baseline, period)
    if plan.asked.says("change", "difference", "anomaly") and plan.found("adjusted_change"):
        plan.lead = plan.first_found("adjusted_change")
        plan.lead_with(plan.lead)
    _draw(sides, sides.adjusted(None, training=training, **call))
    if wants_map(plan):
        plan.figure("adjusted_map", field(plan, later, period, "mean").map(title=f"Adjusted: mean {OF}"))


def _period(plan: PlanBuilder, runs: Data) -> str:
    period = plan.data.years.period
    if not period:
        period = str(plan.data.years.shared(runs, limit=USUAL_YEARS))
        plan.assume(f"No period was named, so the model's last years are used: {period_words(period)}.")
    if not length_in_years(period):
        raise Declined('An adjustment is of whole years. Name the first and the last, as in "2071-2100".')
    return period


def _method(plan: PlanBuilder, training: str) -> dict[str, str]:
    named = [method for method in METHODS if plan.query.says(method)]
    if len(named) > 1:
        raise Declined("Name one method of adjustment at a time.")
    method = (named or METHODS)[0]
    by = "season"
    plan.query.use("each_part")  # "by season"
    if plan.query.says("pooled_days"):
        by = "year"
    elif plan.query.says("cycle"):  # "by month"
        by = "month"
    grouping = "with all days pooled" if by == "year" else f"by {by}"
    plan.assume(
        f"The model is adjusted by {method.replace('_', ' ')}, {grouping}, trained on {period_words(training)}."
    )
    return {"method": method, "by": by}


def _score(sides: Sides, training: str, call: dict[str, str]) -> None:
    """Give the bias before and after the adjustment, in years that it was not trained on."""
    plan = sides.plan
    first, last = years_named(sides.shared_years)
    start, end = years_named(training)
    years_before, years_after = start - first, last - end
    if years_before >= LEAST_YEARS and years_before > years_after:
        held_out = f"{max(first, start - USUAL_YEARS)}/{start - 1}"
    elif years_after >= LEAST_YEARS:
        held_out = f"{end + 1}/{min(last, end + USUAL_YEARS)}"
    elif end - start + 1 >= 2 * LEAST_YEARS:
        middle = (start + end) // 2
        training, held_out = f"{start}/{middle}", f"{middle + 1}/{end}"
        plan.assume(
            f"No other years are observed, so the score is of an adjustment trained on {period_words(training)}."
        )
    else:
        raise Declined(f"To train an adjustment and score it on other years takes {2 * LEAST_YEARS} observed years.")
    where = f"in {period_words(held_out)}, which the adjustment was not trained on"
    plan.finding("held_out_raw_bias", sides.bias(sides.model, held_out, "score"), f"Bias of the raw model {where}")
    adjusted = sides.adjusted(held_out, training=training, **call)
    plan.finding("held_out_bias", sides.bias(adjusted, held_out, "score"), f"Bias of the adjusted model {where}")


def _report_change(sides: Sides, earlier: Data, later: Data, baseline: str, period: str) -> None:
    """Show what the adjustment did to the change: of the quantity, and of the variable behind an index."""
    plan, model = sides.plan, sides.model
    measures = {"change": (model.quantity, "")}
    if model.derived.first and len(model.variables) == 1:
        measures["mean_change"] = (quantity(model.variables[0]), "mean ")
    for name, (wanted, mean) in measures.items():
        for kind, before, after in (("adjusted", earlier, later), ("raw", model, model)):
            start = plan.step(f"{kind}_{name}_from", series(plan, replace(before, quantity=wanted), baseline, "mean"))
            end = series(plan, replace(after, quantity=wanted), period, "mean")
            change = end.subtract(other=start, match=model.keys)
            years = f"from {period_words(baseline)} to {period_words(period)}"
            plan.finding(f"{kind}_{name}", change, f"{kind} change of {mean}{{variable}} {years}")
            if wanted.key == "pr":  # a factor keeps the relative change, and alters that in mm by the model's bias
                relative = change.divide(other=start, match=model.keys).convert(to="%")
                plan.finding(f"{kind}_relative_{name}", relative, f"The {kind} change in percent")


def _draw(sides: Sides, adjusted: Data) -> None:
    plan = sides.plan
    observed = plan.step("observed_series", series(plan, sides.observed, None))
    figures = []
    for name, data in (("raw", sides.model), ("adjusted", adjusted)):
        lines = series(plan, data, None).series(colour=by_experiment(plan), reference=observed, title=name)
        figures.append(plan.figure(f"{name}_series", lines))
    plan.panels("raw_and_adjusted", figures, title=f"Time series {OF}")


def amend(plan: PlanBuilder) -> None:
    """Show the bias of a model behind an index with a fixed threshold, since the index inherits it."""
    if "data" not in plan.facts or plan.asked.has("reference", "adjusted"):
        return
    runs = vars(plan.data).get("runs")  # only if the recipe read them
    if not (runs and runs.simulated and _has_threshold(plan, runs)):
        return
    region = plan.data.region
    answer = plan.answer or list(plan.findings)
    with suppress(Declined):  # there may be no observations of this place and these years
        model = runs
        if plan.data.matching(runs.variables, runs.datasets, ["historical"]):
            model = plan.data.of(runs.quantity.key, "historical_runs", ["historical"])
        sides = Sides.of(plan, model, _observations(plan, model), "bias_")
        bias = sides.bias(sides.model, sides.usual_years, "bias")
        plan.kinds(bias)
        title = f"Bias of the raw model against {sides.observed.datasets[0]} in {period_words(sides.usual_years)}"
        plan.answer = [*answer, plan.finding("raw_bias", bias, title).name]
    plan.data.region = region
    remedy = 'Ask for "bias-adjusted" values to remove it.' if plan.found("raw_bias") else "Observations would show it."
    plan.assume(f"The threshold is applied to raw model output, so the index has the model's bias. {remedy}")


def _has_threshold(plan: PlanBuilder, runs: Data) -> bool:
    name = (runs.derived.first or {}).get("extreme_index", {}).get("name")
    if name is None:
        return False
    return plan.asked.has("daily_limit") or bool(INDICES[name].threshold and not INDICES[name].baseline)
