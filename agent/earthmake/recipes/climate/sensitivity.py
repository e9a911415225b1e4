from ...questions.quantities import quantity
from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, Step, recipe
from ..data import Data
from ..reporting import model_mean
from ..years import run_years
from .idealised import NO_DRIFT

_OF_ABRUPT = ("ecs", "gregory", "feedback", "forcing_size", "forcings")
_BEYOND = "This is beyond ECS from one span of years, TCR from the years 61-80, and their ratio or correlation."
_MATCH = ["dataset", "member"]
LONG_ENOUGH = 140  # years of abrupt-4xCO2
_NAMES = {"ecs": "Equilibrium climate sensitivity", "tcr": "Transient climate response"}


def _is_sensitivity(query: Query) -> bool:
    if query.has("constraint", "hierarchical", "predictor", "observed_value"):
        return False
    if query.says("ecs", "tcr", "gregory", "feedback", "forcing_size"):
        return True
    if query.says("forcings"):
        return query.says("quadrupled", "doubled") or "abrupt-4xCO2" in query.experiments
    return query.says("change") and not query.has("experiments", "period", "quadrupled")  # the warming of doubled CO2


@recipe(
    "sensitivity",
    example="What are the ECS and TCR of each model?",
    words={
        "ecs": """ECS, equilibrium climate sensitivity, equilibrium climate sensitivities, climate sensitivity,
        effective climate sensitivity, climate sensitivities, how sensitive, equilibrium sensitivity, EffCS,
        sensitivity to doubled CO2, equilibrium warming, effective ECS, effective equilibrium climate sensitivity""",
        "tcr": """TCR, TCRs, transient climate response, transient climate responses, transient response,
        at the time of CO2 doubling, at CO2 doubling""",
        "feedback": """feedback, feedbacks, feedback parameter, feedback parameters, climate feedback parameter,
        net feedback, net climate feedback, lambda, λ, Gregory slope""",
        "forcing_size": """radiative forcing, effective radiative forcing, effective forcing, ERF, intercept,
        y intercept""",
        "quadrupled": """quadrupled CO2, quadrupling, CO2 quadrupling, quadrupling of CO2, quadrupling CO2, 4x CO2,
        4×CO2, F4x""",
        "doubled": """doubled CO2, doubling of CO2, CO2 doubling, 2xCO2, 2×CO2, doubling CO2, F2x, halved,
        divided by two, divided by 2""",
        "gregory": "Gregory, Gregory regression, Gregory plot, Gregory plots, Gregory et al 2004, Gregory 2004",
        "no_regression": """without regression, without a regression, without using regression, no regression,
        without using a regression, without any regression, regression free, non regression, not using regression,
        does not use regression, other than regression, without Gregory regression""",
    },
    asked_by="ecs tcr gregory feedback forcing_size forcings doubled",
    when=_is_sensitivity,
    true_of="anomaly change response doubled a_scenario drifting",
)
def sensitivity(query: Query, plan: PlanBuilder) -> None:
    """Give the equilibrium climate sensitivity (ECS) with forcing and feedback, and the transient response (TCR)."""
    wants_ecs = query.says(*_OF_ABRUPT)
    wants_tcr = query.says("tcr")
    if not (wants_ecs or wants_tcr):
        plan.assume("The warming of doubled CO2 is given in equilibrium, as ECS, and at the time of doubling, as TCR.")
        wants_ecs = wants_tcr = True
    _check_scope(query, wants_ecs, wants_tcr)
    names = [name for name, wanted in (("ecs", wants_ecs), ("tcr", wants_tcr)) if wanted]
    is_listed = not plan.data.matching(["tas"], experiments=["piControl"]) and plan.data.matching(names)
    if query.one("file") or is_listed:
        _from_table(query, plan, names)
    else:
        plan.assume(NO_DRIFT)
        years = _fitted_years(query, wants_ecs, wants_tcr)
        if wants_ecs:
            _ecs(query, plan, *years)
        if wants_tcr:
            _tcr(plan)
    if plan.found("ecs") and plan.found("tcr"):
        _relate(query, plan)
    _order_answer(query, plan)


def _check_scope(query: Query, wants_ecs: bool, wants_tcr: bool) -> None:
    used = {"piControl"}
    if wants_ecs:
        used.add("abrupt-4xCO2")
    if wants_tcr:
        used.add("1pctCO2")
    if not {*query.experiments, *query.every("reference experiment")} <= used:
        raise Declined("ECS comes from abrupt-4xCO2, with or without regression, and TCR from 1pctCO2.")
    variables = {*query.every("variable"), *query.every("reference variable")}
    if query.region not in (None, "global") or not variables <= {"tas", "rtnt"}:
        raise Declined("ECS, its feedback and TCR are those of the global mean temperature and the net flux.")


def _fitted_years(query: Query, wants_ecs: bool, wants_tcr: bool) -> tuple[int, int]:
    """Give the years of abrupt-4xCO2 to fit. TCR's own 20 years may be named, and change nothing."""
    spans = list(query.every("period"))
    length = query.one("window")
    if length and (wants_ecs or length != 20):
        spans.append(f"first {length}")
    if wants_tcr:
        spans = [span for span in spans if span != "years 61/80"]
    if not spans:
        return 1, 150
    if len(spans) > 1 or not wants_ecs or not spans[0].startswith(("years", "first")):
        raise Declined(_BEYOND)
    return run_years(spans[0])


def _report(plan: PlanBuilder, name: str, values: Step, data: Data, how: str = "") -> Step:
    each = plan.step(name, values)
    title = f"{name.upper()} {how}".strip()
    mean = None
    if len(data.datasets) > 1:
        mean = model_mean(plan, f"mean_{name}", each, f"Multi-model mean {title}")
    plan.report(each, title)
    plan.figure(f"{name}_by_model", each.bars(x="dataset", overlay=mean, title=_NAMES[name]))
    return each


def _from_table(query: Query, plan: PlanBuilder, names: list[str]) -> None:
    if plan.asked.says("feedback", "forcing_size", "forcings", "gregory"):
        raise Declined("The table lists ECS and TCR, and nothing else can be taken from it.")
    plan.assume("The values are those that the table lists.")
    for name in names:
        listed = plan.data.read(f"listed_{name}", quantity(name), [name], plan.data.named, file=query.one("file"))
        _report(plan, name, listed.start.time_mean(), listed, "as listed")


def _global_yearly(plan: PlanBuilder, name: str, data: Data) -> tuple[Step, Step]:
    yearly = plan.step(f"{name}_yearly", data.start.select(region="global").area_mean().annual_mean())
    return yearly, plan.step(f"{name}_control", yearly.select(experiment="piControl"))


def _ecs(query: Query, plan: PlanBuilder, first: int, last: int) -> None:
    data = plan.data.of("rtnt", "abrupt", ["abrupt-4xCO2", "piControl"], also=["tas"])
    yearly, control = _global_yearly(plan, "abrupt", data)
    forced = yearly.select(experiment="abrupt-4xCO2").run_years(most=last)
    anomalies = forced.control_anomaly(control=control, match=[*_MATCH, "variable"])
    if (first, last) != (1, 150):
        anomalies = anomalies.select(period=f"{first}/{last}")
    anomalies = plan.step("abrupt_anomalies", anomalies)
    warming = plan.step("warming", anomalies.select(variable="tas"))
    flux = plan.step("flux", anomalies.select(variable=list(data.variables[1:])).apply(data.derived.last))
    plan.assume(f"The fit is to the years {first}-{last} of abrupt-4xCO2, and is halved for one doubling.")
    # A short run gives a forcing and a feedback, but too low a sensitivity for it to be called ECS.
    is_short = last < LONG_ENOUGH or (data.length < LONG_ENOUGH and not plan.asked.says("ecs"))
    methods = _methods(query, plan)
    for prefix, method in methods.items():
        how = "by Gregory regression" if method == "gregory" else "without regression"
        fitted = {}
        for name in ("ecs", "apparent_sensitivity", "forcing", "feedback"):
            fitted[name] = flux.climate_sensitivity(quantity=name, method=method, warming=warming, match=_MATCH)
        if is_short:
            title = f"Apparent sensitivity of these years {how}, which is no ECS"
            plan.finding(f"{prefix}apparent_sensitivity", fitted["apparent_sensitivity"], title)
        elif prefix:
            plan.finding(f"{prefix}ecs", fitted["ecs"], f"ECS {how}")
        else:
            _report(plan, "ecs", fitted["ecs"], data, how)
        plan.finding(f"{prefix}forcing", fitted["forcing"], f"Forcing of doubled CO2 {how}")
        plan.finding(f"{prefix}feedback", fitted["feedback"], f"Feedback parameter {how}")
    is_fourfold = query.says("quadrupled") or "abrupt-4xCO2" in query.experiments or not query.says("doubled")
    if query.says("forcing_size", "forcings") and is_fourfold:
        quadrupled = plan.first_found("forcing").multiply(amount="2")
        plan.finding("quadrupled_forcing", quadrupled, "Forcing of quadrupled CO2")
    title = "Net flux against warming in abrupt-4xCO2"
    plan.figure("gregory_plot", flux.scatter(x=warming, fit="gregory" in methods.values(), title=title))


def _methods(query: Query, plan: PlanBuilder) -> dict[str, str]:
    """Give the methods by the start of their findings' names."""
    by_regression = query.says("gregory", "regression")
    if plan.asked.says("gregory", "feedback", "drifting"):
        query.use("trend")  # "the slope of the Gregory plot"
    if not query.says("no_regression"):
        return {"": "gregory"}
    plan.assume("Without regression, the line of flux against warming joins the means of the first and last 20 years.")
    if by_regression:
        return {"": "gregory", "two_period_": "two_periods"}
    return {"": "two_periods"}


def _tcr(plan: PlanBuilder) -> None:
    plan.assume("TCR is the mean warming in the years 61-80 of 1pctCO2.")
    data = plan.data.of("tas", "ramp", ["1pctCO2", "piControl"])
    yearly, control = _global_yearly(plan, "ramp", data)
    forced = yearly.select(experiment="1pctCO2").run_years(most=140)
    warming = plan.step("ramp_warming", forced.control_anomaly(control=control, match=_MATCH))
    _report(plan, "tcr", warming.select(period="61/80").time_mean(), data)
    plan.figure("ramp_series", warming.series(title="Warming in 1pctCO2 by year of the run"))


def _relate(query: Query, plan: PlanBuilder) -> None:
    ecs, tcr = plan.first_found("ecs"), plan.first_found("tcr")
    match = ["dataset"]
    if query.says("feedback") and query.says("ratio", "correlation"):
        raise Declined(_BEYOND)
    if query.says("ratio"):
        plan.finding("ratio", tcr.divide(other=ecs, match=match), "TCR divided by ECS")
        plan.finding("inverse_ratio", ecs.divide(other=tcr, match=match), "ECS divided by TCR")
    if query.says("difference"):
        plan.finding("difference", ecs.subtract(other=tcr, match=match), "ECS minus TCR")
    if query.says("correlation"):
        correlation = ecs.ensemble_correlation(over="dataset", predictor=tcr, match=match)
        plan.finding("correlation", correlation, "Correlation of ECS and TCR across the models")


def _order_answer(query: Query, plan: PlanBuilder) -> None:
    if plan.asked.says("between_models") and not plan.asked.says("highest", "lowest"):
        query.use("difference")  # "how does it differ between the models"
    first = []
    if query.says("feedback") or (query.says("gregory") and plan.asked.says("trend")):
        first.append("feedback")
    if query.says("forcing_size", "forcings"):
        if not query.says("doubled"):
            first.append("quadrupled_forcing")
        first.append("forcing")
    if first:
        plan.answer_with(*first, "quadrupled_forcing", "forcing", "feedback", "ecs", "apparent_sensitivity", "tcr")
    elif plan.found("ecs") and plan.found("tcr") and not plan.found("two_period_ecs"):
        plan.answer_with("difference", "ratio", "inverse_ratio", "correlation", "mean_ecs", "mean_tcr", "ecs", "tcr")
    plan.lead = plan.first_found("ratio", *first, "ecs", "apparent_sensitivity", "tcr")
