"""When a change emerges, how it scales with global warming, why it is uncertain, and how it varies with latitude."""

from dataclasses import replace

from ...questions.query import length_in_years
from ...questions.wording import period_words
from ...recipes import PlanBuilder, Query, Step, recipe
from ...recipes.climate.profile import band_width
from ...recipes.climate.trend import asked_estimator
from ...recipes.data import Data
from ...recipes.means import field, regridded_field, series
from ...recipes.reporting import OF, by_experiment, cells, draw_bars, draw_maps, report_runs, wants_map
from ...recipes.years import spanning, years_named
from ...runtime.core.errors import Declined
from ...runtime.core.periods import Period
from .whole_runs import whole_runs

PREINDUSTRIAL, RECENT = "1850/1900", "1995/2014"
SIGNAL_YEARS, DECADE = 21, 11  # centred means have an odd number of years


def _baseline(plan: PlanBuilder, runs: Data, usual: str, record: str | None = None) -> str:
    """Give the question's baseline, or else the usual one if the runs have it, or else their first 30 years."""
    if plan.data.years.baseline:
        return plan.data.years.of_seasons(plan.data.years.baseline)
    record = record or plan.data.years.shared(runs) or usual
    first = years_named(record)[0]
    baseline = usual if Period.parse(record).covers(Period.parse(usual)) else f"{first}/{first + 29}"
    plan.assume(f"The question names no baseline, so it is taken as {period_words(baseline)}.")
    return plan.data.years.of_seasons(baseline)


@recipe(
    "emergence",
    example="When does the warming emerge?",
    asked_by="emergence when year change",
    when=lambda query: query.says("emergence"),
    true_of="anomaly projected will",
    called="time of emergence",
)
def emergence(query: Query, plan: PlanBuilder) -> None:
    """Find the time of emergence: the year from which a change stays beyond the noise of year-to-year variability."""
    runs = plan.data.runs = whole_runs(plan)
    period = plan.data.years.period or plan.data.years.shared(runs)
    baseline = _baseline(plan, runs, PREINDUSTRIAL, period)
    years = None
    if period and not period.endswith("/"):
        years = spanning(period, baseline)
    level = (query.one("above") or "2").removesuffix(" sigma")
    plan.assume(
        f"The signal is the {SIGNAL_YEARS}-year mean's departure from the baseline, and the noise is the standard "
        f"deviation of the baseline's years about their trend. It emerges when their ratio stays beyond {level}."
    )

    def signal_to_noise(name: str, yearly: Step) -> Step:
        yearly = plan.step(f"{name}_yearly", yearly)
        noise = plan.step(f"{name}_noise", yearly.select(period=baseline).variability())
        signal = yearly.anomaly(baseline=baseline).running_mean(steps=SIGNAL_YEARS)
        return plan.step(f"{name}_ratio", signal.divide(other=noise, match=runs.keys, name="signal to noise"))

    ratio = signal_to_noise("mean", series(plan, runs, years))
    plan.lead = plan.step("emergence", ratio.emergence_year(level=level))
    title = "time of emergence of the change in {variable} {scope}"
    if runs.several:
        median = plan.lead.ensemble_statistic(over="dataset", statistic="median")
        plan.finding("median_emergence", median, f"Median {title}")
    plan.report(plan.lead, title)
    plan.answer_with("median_emergence", "emergence")
    plan.report(Step(f"{plan.prefix}mean_noise"), "The noise")
    lines = ratio.series(colour=by_experiment(plan), y_lines={"emerged": float(level)}, title=f"Signal to noise {OF}")
    plan.figure("signal_to_noise", lines)
    if wants_map(plan):
        emerged = signal_to_noise("cell", field(plan, runs, years, "yearly")).emergence_year(level=level)
        plan.figure("emergence_map", emerged.map(title=title))


def _is_pattern_scaling(query: Query) -> bool:
    """Tell a change per degree of global warming from one per degree of an index or of another series."""
    if query.says("pattern_scaling"):
        return True
    has_other_series = query.versus or query.has("second variable", "second region", "ocean_index", "enso")
    return query.says("per_degree") and not has_other_series


@recipe(
    "pattern_scaling",
    example="Map the pattern scaling of precipitation.",
    asked_by="pattern_scaling per_degree regression change",
    when=_is_pattern_scaling,
    true_of="projected will anomaly",
)
def pattern_scaling(query: Query, plan: PlanBuilder) -> None:
    """Give the change of a quantity per degree of global warming, as a regression on each run's own global mean."""
    runs = whole_runs(plan, also=["tas"])
    period = plan.data.years.period or plan.data.years.shared(runs)
    warming, runs = _split_off_warming(plan, runs, period)
    plan.data.runs = runs
    plan.assume("The pattern is the slope of each year's value on the same run's global mean temperature.")
    call = {"regression": {"index": warming, "match": runs.keys}}
    slope = series(plan, runs, period).apply(call)
    what = "change per K of global warming"
    is_relative = query.says("percent")
    if is_relative:
        if not runs.absolute or runs.variables[0].startswith(("ta", "ts", "tos")):
            raise Declined("A change in percent has no meaning for a temperature or an anomaly.")
        baseline = _baseline(plan, runs, PREINDUSTRIAL, period)
        usual = plan.step("usual", series(plan, runs, baseline, "mean"))
        slope = slope.divide(other=usual, match=runs.keys).convert(to="%/K")
    plan.lead = plan.step("scaling", slope)
    report_runs(plan, "mean_scaling", plan.lead, f"{what} {OF}")
    if level := query.one("warming_level"):
        plan.lead_with(plan.finding("scaled", plan.lead.multiply(amount=level), f"Scaled to {level} of global warming"))
    draw_bars(plan, "scaling", what)
    if wants_map(plan) or (runs.mappable and not plan.asked.region):
        slopes = cells(plan, "scaling", period, "yearly", call)
        if is_relative:
            usual = cells(plan, "usual", baseline, "mean").runs
            slopes = slopes.then("divide", other=usual, match=runs.keys).then("convert", to="%/K")
        draw_maps(plan, "scaling", slopes, what, tested=not is_relative)


def _split_off_warming(plan: PlanBuilder, runs: Data, period: str | None) -> tuple[Step, Data]:
    """Part runs that were read with tas into their global temperature and the question's quantity."""
    others = [name for name in runs.variables if name != "tas"]
    globe = runs.start.select(variable="tas" if others else None, period=period, region="global")
    warming = plan.step("global_temperature", globe.area_mean().annual_mean())
    if others:
        return warming, replace(runs, start=runs.start.select(variable=others), variables=others)
    if not runs.gridded:
        raise Declined("Pattern scaling needs a field or a second variable, and these data are the global mean alone.")
    return warming, runs


@recipe(
    "uncertainty_partition",
    example="Partition the uncertainty in projected warming.",
    words={"internal": "internal variability, natural variability"},
    asked_by="partition internal change interval cause",
    when=lambda query: query.says("partition") or (query.says("internal") and query.says("interval")),
    true_of="projected will variance percent spread models a_scenario series anomaly",
    called="partition of uncertainty",
)
def uncertainty_partition(query: Query, plan: PlanBuilder) -> None:
    """Split the variance of projections into that of the models, the scenarios and internal variability."""
    runs = plan.data.runs = whole_runs(plan)
    if not runs.several or (runs.kinds and len(plan.kinds(runs.start).labels("experiment")) < 2):
        raise Declined("A partition of uncertainty needs two or more models, each with two or more scenarios.")
    first, last = years_named(plan.data.years.within("1950/2100", runs))
    baseline = _baseline(plan, runs, RECENT, f"{first}/{last}")
    fitted = plan.data.years.of_seasons(spanning(f"{first}/{last}", baseline))
    plan.assume(
        f"As in Hawkins and Sutton (2009), a run's forced response is a fourth-order polynomial over "
        f"{period_words(fitted)}, and internal variability is the variance of {DECADE}-year means about it. "
        "Models and scenarios weigh alike."
    )
    yearly = plan.step("yearly", series(plan, runs, fitted).anomaly(baseline=baseline))
    fit = plan.step("fit", yearly.polynomial_fit())
    future = f"{years_named(baseline)[1] + 1}/{last}"
    forced = plan.step("forced", fit.anomaly(baseline=baseline).select(period=future).ensemble_mean(over="member"))
    by_scenario = plan.step("forced_by_scenario", forced.ensemble_mean(over="dataset"))
    overall = plan.step("forced_overall", by_scenario.ensemble_mean(over="experiment"))

    def squared(name: str, departures: Step, keys: list[str]) -> Step:
        departures = plan.step(f"{name}_departures", departures)
        return departures.multiply(other=departures, match=keys)

    of_models = squared("model", forced.subtract(other=by_scenario, match=["experiment"]), ["dataset", "experiment"])
    of_scenarios = squared("scenario", by_scenario.subtract(other=overall, match=[]), ["experiment"])
    inner = f"{years_named(fitted)[0] + DECADE // 2}/{last - DECADE // 2}"
    noise = yearly.subtract(other=fit, match=runs.keys).running_mean(steps=DECADE).select(period=inner)
    of_noise = squared("internal", noise, runs.keys).time_mean().ensemble_mean(over="dataset")
    model = plan.step("model", of_models.ensemble_mean(over="dataset").ensemble_mean(over="experiment"))
    scenario = plan.step("scenario", of_scenarios.ensemble_mean(over="experiment"))
    steady = plan.step("steady_noise", of_noise.ensemble_mean(over="experiment"))
    internal = plan.step("internal_variability", model.multiply(amount="0").add(other=steady, match=[]))
    _report_shares(plan, {"internal_variability": internal, "model": model, "scenario": scenario}, future)


def _report_shares(plan: PlanBuilder, parts: dict[str, Step], future: str) -> None:
    period = plan.data.years.period
    if not period:
        period = str(plan.data.years.shared(Period.parse(future), limit=20))
        plan.assume(f"No period was named, so the shares are those of {period_words(period)}.")
    first, second, third = parts.values()
    total = first.add(other=second, match=[]).add(other=third, match=[])
    total = plan.step("total_variance", total.select(period=period).time_mean())
    for name, part in parts.items():
        share = part.select(period=period).time_mean().divide(other=total, match=[]).convert(to="%")
        title = f"Share of the variance in {period_words(period)}: {name.replace('_', ' ')}"
        plan.finding(f"{name}_share", share, title)
    stack = Step(first.name, others=(second.name, third.name))
    title = "Sources of uncertainty in {variable}"
    plan.figure("uncertainty_shares", stack.areas(percent=True, title=title, y_label="Share of the variance (%)"))


@recipe(
    "zonal_change",
    example="How does the zonal mean temperature change by 2081-2100?",
    asked_by="zonal change difference anomaly trend baseline",
    when=lambda query: query.says("zonal") and query.has("change", "trend", "baseline"),
    true_of="projected will",
    called="change of the zonal mean",
)
def zonal_change(query: Query, plan: PlanBuilder) -> None:
    """Give the change or the trend of a zonal mean at each latitude, and at each level if there are several."""
    if plan.asked.says("trend"):
        what = "trend"
        runs = plan.data.runs
        years = plan.data.years.chosen()
        call = {"trend": {"per": query.one("per"), "estimator": asked_estimator(query)}}
    else:
        is_past = max(years_named(plan.asked.period), default=9999) < 2015
        runs = plan.data.runs = whole_runs(plan, future=not is_past)
        what = "change"
        period = plan.data.years.period or plan.data.years.shared(runs, limit=20)
        if not (period and length_in_years(period)):
            raise Declined('A change is between two periods of whole years, as in "2081-2100 relative to 1995-2014".')
        baseline = _baseline(plan, runs, PREINDUSTRIAL)
        if Period.parse(period).overlaps(Period.parse(baseline)):
            raise Declined(f"{period_words(period)} overlaps the baseline. Name two periods, or ask for the trend.")
        years = spanning(period, baseline)
        percent = query.says("percent") or None
        call = {"change": {"period": plan.data.years.of_seasons(period), "baseline": baseline, "percent": percent}}
    spacing = plan.data.spacing(runs) if runs.several else None
    yearly = regridded_field(plan, runs, years, "yearly", spacing)
    zonal = yearly.zonal_mean(width=None if spacing else band_width(runs))
    title = f"{what} {OF}"
    shown = plan.lead = plan.step(f"zonal_{what}", zonal.apply(call))
    if runs.several:
        shown = plan.finding(f"mean_zonal_{what}", shown.ensemble_spread(over="dataset"), f"Multi-model {title}")
    plan.report(plan.lead, title)
    if runs.kinds and runs.kinds[0].levels and not query.level:
        plan.figure("zonal_section", shown.section(title=title))
    else:
        plan.figure("zonal_profiles", shown.profile(colour=by_experiment(plan), title=title))


def amend(plan: PlanBuilder) -> None:
    """Say what a "likely range" is. The core's statistics across models give its ends."""
    if plan.asked.says("likely"):
        plan.assume(
            "The range is between percentiles of these models, which weigh alike. It is not the IPCC's assessed "
            "range, which also rests on observations."
        )
