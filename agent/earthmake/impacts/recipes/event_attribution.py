"""The attribution of one event, by the protocol of Philip et al. (2020)."""

from dataclasses import dataclass, field
from typing import Any

from ...questions.runs import datasets_in_order, of_models
from ...recipes import PlanBuilder, Query, Step, recipe
from ...recipes.data import Data
from ...runtime.core import units
from ...runtime.core.errors import Declined
from ...runtime.core.periods import YEAR
from .event_definition import TRUE_OF, Definition
from .return_periods import OF_ATTRIBUTION, report_parameters

# World Weather Attribution's conventions: the warming in its studies of these years, and its warmer world.
USUAL_WARMING = "1.2 K"
YEARS_OF_USUAL_WARMING = range(2021, 2025)
USUAL_FUTURE = "2 K"
LAST_YEAR_OF_FUTURE = 2050
LEAST_FUTURE = 1.5  # K. A lower level of warming in a question is that of the present.
USUAL_RETURN_PERIOD = 10
TITLES = {"probability_ratio": "Probability ratio", "intensity_change": "Change in intensity"}


@dataclass
class Study:
    """The steps of an attribution that others build on."""

    event: Definition
    rarity: dict[str, Any] = field(default_factory=dict)  # the event's value or return period, if it is stated
    warming: str | None = None
    percent: bool = False
    observed_fit: Step | None = None

    def results(self, fit: Step, **more: Any) -> dict[str, Step]:
        shared = {**self.rarity, "warming": self.warming, **more}
        return {
            "probability_ratio": fit.probability_ratio(**shared),
            "intensity_change": fit.intensity_change(percent=self.percent or None, **shared),
        }


@recipe(
    "event_attribution",
    example="How much did climate change alter the 2003 event in precipitation?",
    asked_by="event_attribution rarity return_level return_years",
    when=lambda query: query.has(*OF_ATTRIBUTION),
    true_of=f"{TRUE_OF} altered covariate return_level comparison",
)
def event_attribution(query: Query, plan: PlanBuilder) -> None:
    """Say how much more likely and more intense global warming has made an event, from observations and models."""
    event = Definition(plan)
    study = Study(event)
    observed = event.read(simulated=False) if event.records.observed else None
    model_warming = _model_warming(event, bool(observed))
    models = event.read(simulated=True) if model_warming else None
    study.percent = event.scales(plan.data.runs)
    study.rarity = _rarity(event, plan.data.runs, bool(observed))
    study.warming, future = _warming_levels(event, bool(observed))
    of_observations = _observations(study, observed) if observed else {}
    if models and model_warming:
        _with_models(study, models, model_warming, observed, of_observations, future or USUAL_FUTURE)
    else:
        _alone(study, of_observations, future)
    if future and not plan.asked.says("present", "past"):
        plan.answer.sort(key=lambda name: "future_" not in name)
    plan.answer += [step.name for step in map(plan.found, ("return_period", "event", "evaluation")) if step]
    plan.findings = {name: plan.findings[name] for name in (*plan.answer, *plan.findings)}  # the answer first
    if not plan.asked.units:
        plan.lead = Step(plan.answer[0])


def _model_warming(event: Definition, is_observed: bool) -> Step | None:
    """Add the models' global temperatures. With none, the observations must do, unless models were asked for."""
    plan, records = event.plan, event.records
    models = datasets_in_order(of_models(plan.catalog.runs) + records.simulated)
    if warming := records.model_warming():
        return warming
    if not is_observed:
        raise Declined("Each model is fitted against its own global temperature. Add those series with --data.")
    if plan.query.experiments or set(plan.data.named) & set(models):
        raise Declined(
            "The runs that are named lack this variable, or their own global temperature. Add it with --data."
        )
    return None


def _rarity(event: Definition, data: Data, is_observed: bool) -> dict[str, Any]:
    """Give the event's return period or value. An observed year needs neither, as the fit holds its value."""
    if len(event.return_periods) > 1:
        raise Declined("Ask about one return period at a time.")
    if event.return_periods:
        return {"return_period": event.return_periods[0]}
    if size := event.size(data):
        return {"value": size}
    if not is_observed:
        event.plan.assume(
            f"No observations tell how rare the event is, so it is taken as the {USUAL_RETURN_PERIOD}-year one."
        )
        return {"return_period": USUAL_RETURN_PERIOD}
    if event.year is None:
        raise Declined('Say which event is meant: by its year, its value or its rarity, as in "the 2003 heat".')
    return {}


def _warming_levels(event: Definition, is_observed: bool) -> tuple[str | None, str | None]:
    """Give the warming so far, unless the covariate is to tell it, and that of the warmer world that is asked for."""
    query = event.query
    warming = query.one("cooler") or query.one("reference cooler")
    future = None
    for level in query.every("warming_level"):
        if units.magnitude(level, "K") < LEAST_FUTURE:
            warming = level
        elif future:
            raise Declined("Ask about one warmer world at a time.")
        else:
            future = level
    if not warming and (event.year in YEARS_OF_USUAL_WARMING or (event.year is None and not is_observed)):
        warming = USUAL_WARMING
    if warming:
        event.plan.assume(f"The climate without global warming is {warming} cooler than that of the event.")
    else:
        event.plan.assume("The climate without global warming has the global temperature of 1850-1900.")
    if not future and query.says("future", "will"):
        future = USUAL_FUTURE
    return warming, future


def _observations(study: Study, data: Data) -> dict[str, Step]:
    """Fit the observations against the global temperature, and report the event's rarity."""
    event, plan = study.event, study.event.plan
    warming = event.records.observed_warming(event.year)
    if not warming:
        raise Declined(
            "An attribution needs the observed global temperature, such as HadCRUT5 or GISTEMP. Add it with --data. "
            "A table of your own counts if its column is called gmst."
        )
    values = plan.step("observed_values", event.local(data))
    sample = plan.step("observed_sample", event.sample(data, values).select(period=event.period))
    fit = event.fit(data, sample, [warming, *event.further_covariates()], [], **event.event_options(data))
    fit = study.observed_fit = plan.step("observed_fit", fit)
    size = study.rarity.get("value")
    if "return_period" not in study.rarity:
        title = f"Return period of the event in the climate of {event.year or 'the last year'}"
        plan.finding("return_period", fit.return_period(value=size), title)
    if not study.rarity:
        plan.finding("event", fit.fit_parameter(name="event"), event.title(data))
    report_parameters(event, data, fit, True)
    title = "Return levels of {variable} {scope}"
    levels = fit.return_level_plot(counterfactual=True, warming=study.warming, mark=size, title=title)
    plan.figure("return_levels", levels)
    plan.figure("quantiles", fit.quantile_plot(title="The observations against their fit"))
    return study.results(fit)


def _alone(study: Study, results: dict[str, Step], future: str | None) -> None:
    """Report each observed dataset by itself, since nothing says that they are of one place."""
    plan = study.event.plan
    assert study.observed_fit
    plan.assume(
        "The attribution rests on observations alone. Their trend is all ascribed to global warming, though "
        "aerosols, land use and chance may have a part in it."
    )
    sections = {"": (results, "")}
    if future:
        plan.assume("With no models, the warmer world extends the observed trend beyond the record.")
        sections["future_"] = (study.results(study.observed_fit, future=future), _up_to(future))
    for start, (steps, world) in sections.items():
        bars = []
        for name, step in steps.items():
            found = plan.finding(start + name, step, f"{TITLES[name]}{world}, from observations alone")
            plan.answer.append(found.name)
            bars.append(plan.figure(f"{start}{name}_bars", found.synthesis_bars()))
        plan.panels(f"{start}attribution", bars, columns=1, title=f"Attribution{world}, from observations alone")


def _with_models(
    study: Study, data: Data, warming: Step, observed: Data | None, results: dict[str, Step], future: str
) -> None:
    """Evaluate and fit the models, and synthesise them with the observations, for today and for a warmer world."""
    event, plan = study.event, study.event.plan
    plan.query.use("models", "each_model", "ensemble_mean", "future", "will")
    values = plan.step("model_values", event.local(data))
    sample = plan.step("model_sample", event.sample(data, values))
    if len(plan.kinds(sample).labels("station")) > 1:
        raise Declined("The data hold several stations. Name the one of the event.")
    end = min((period.stop // YEAR - 1 for period in data.periods), default=LAST_YEAR_OF_FUTURE)

    def fitted(name: str, first: str, last: int, **more: Any) -> Step:
        years = sample.select(period=f"{first}/{last}" if first or last < end else None)
        return plan.step(name, event.fit(observed or data, years, [warming], ["dataset"], **more))

    passed = None
    if observed:
        years = plan.data.years.shared(observed, data) or ""
        if not years:
            raise Declined("The models and the observations have no years in common in which to compare them.")
        first, last = years.split("/")
        passed = _evaluate(study, fitted("evaluated_fit", first, int(last)), data, observed, years)
    else:
        plan.assume("There are no observations, so the models are not evaluated.")
    present = event.year or min(max(YEARS_OF_USUAL_WARMING), end)
    last_years = min(present, end), min(LAST_YEAR_OF_FUTURE, end)
    plan.assume("The models are fitted up to {}, and for the warmer world up to {}.".format(*last_years))
    like: dict[str, Any] = {"like": study.observed_fit, "match": []} if observed else {}
    today = study.results(fitted("model_fit", "", present, only_if=passed), **like)
    _synthesise(plan, "", results, today, "")
    ahead = study.results(fitted("future_fit", "", LAST_YEAR_OF_FUTURE, only_if=passed), future=future, **like)
    _synthesise(plan, "future_", {}, ahead, _up_to(future))


def _up_to(future: str) -> str:
    return f" from the event's climate to {future} of global warming"


def _evaluate(study: Study, fit: Step, models: Data, observed: Data, years: str) -> Step:
    """Test each model's fit against the observed one, and its seasonal cycle where both have months."""
    plan = study.event.plan
    cycles = {}
    if not {models.frequency, observed.frequency} & {"yr", "season"} and not models.derived.first:
        for role, name in (("cycle", "model"), ("observed_cycle", "observed")):
            values = Step(f"{plan.prefix}{name}_values").select(period=years)
            cycles[role] = plan.step(f"{name}_cycle", values.climatology())
        title = "Seasonal cycle of {variable} {scope}"
        plan.figure("seasonal_cycles", cycles["cycle"].series(reference=cycles["observed_cycle"], title=title))
    else:
        plan.assume("The data hold one value a year, so the models' seasonal cycles are not tested.")
    test = fit.evaluate_model(observed=study.observed_fit, **cycles, match=["dataset"])
    return plan.finding("evaluation", test, "Models that pass (1) and fail (0) the evaluation")


def _synthesise(plan: PlanBuilder, start: str, observed: dict[str, Step], models: dict[str, Step], world: str) -> None:
    bars = []
    for name, step in models.items():
        title = TITLES[name] + world
        each = plan.step(f"{start}model_{name}", step)
        seen = plan.step(f"observed_{name}", observed[name]) if observed else None
        if seen:
            combined = seen.synthesis(models=each, over="dataset", match=[])
        else:
            combined = each.synthesis(models_only=True, over="dataset")
        found = plan.finding(start + name, combined, title)
        plan.answer.append(found.name)
        plan.report(seen, f"{title} in each observed dataset")
        plan.report(each, f"{title} in each model")
        bars.append(plan.figure(f"{start}{name}_bars", found.synthesis_bars(observations=seen, models=each)))
    plan.panels(f"{start}attribution", bars, columns=1, title=f"Attribution{world}")
