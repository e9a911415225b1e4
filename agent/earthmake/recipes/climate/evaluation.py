from ...questions.query import OBSERVATIONS, length_in_years
from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, recipe
from ..data import Data
from ..means import Pair, area_means, series
from ..reporting import OF, compare, draw_anomalies, score_fields
from .amoc import is_plain_amoc
from .series import is_plain_plot


def is_evaluation(query: Query) -> bool:
    return query.has("reference", "assess") and not (is_plain_amoc(query) or is_plain_plot(query))


@recipe(
    "evaluation",
    example="How well do the models match the observed temperature?",
    words={
        "pattern_correlation": """pattern correlation, pattern correlations, spatial correlation, spatial correlations,
        spatial pattern correlation, centred pattern correlation, centered pattern correlation,
        pattern correlation coefficient, spatial correlation coefficient""",
        "centred_rmse": """centred RMSE, centered RMSE, centred RMS error, centered RMS error, centred RMS difference,
        mean bias removed, after removing the mean bias, unbiased RMSE""",
    },
    asked_by="rmse centred_rmse pattern_correlation",
    otherwise=is_evaluation,
    true_of="score",
    defaults={"reference": OBSERVATIONS},
)
def evaluation(query: Query, plan: PlanBuilder) -> None:
    """Score models against observations: bias, RMSE, pattern correlation, ranking, maps and a Taylor diagram."""
    plan.data.prefers = ("absolute", "gridded", "dated")
    runs, observed = plan.data.runs, plan.data.observed
    assert observed
    if len({name for name in query.experiments if name != "historical"}) > 1 or "ssp*" in query.experiments:
        raise Declined("Models are scored in one experiment at a time.")
    _check_absolute(plan, runs, observed)
    if plan.asked.says("bias") and not plan.asked.says("count", "ranking"):
        for side in ("above", "below"):
            if plan.asked.every(side) == ("0",):  # "are they too warm?" is answered by the sign of the bias
                query.use(side)
    if runs.mappable and observed.gridded:
        _score_fields(query, plan, runs, observed)
    elif query.says("pattern_correlation", "centred_rmse"):
        raise Declined("A pattern correlation or a centred RMSE needs two fields on a grid.")
    elif runs.has_years and observed.has_years and length_in_years(query.period) != 1:
        _score_series(query, plan, runs, observed)
    else:
        _score_means(query, plan)


def _check_absolute(plan: PlanBuilder, runs: Data, observed: Data) -> None:
    """Decline a bias of anomalies, which would only measure how their baselines differ."""
    if runs.absolute and observed.absolute:
        return
    is_mixed = runs.absolute != observed.absolute
    if not (plan.query.says("bias") or (plan.query.says("difference") and is_mixed)):
        return
    name = plan.data.reference
    if observed.absolute:
        name = f"What is compared with {name}"
    raise Declined(
        f"{name} holds anomalies from a baseline of its own, not absolute values, so there is no mean bias to measure. "
        "Ask for the trend, the change or the RMSE, or name observations with absolute values."
    )


def _asked_scores(query: Query) -> list[str]:
    """Name the findings that the question names."""
    words = {
        "centred_rmse": ["centred_rmse"],
        "rmse": ["rmse"],
        "pattern_correlation": ["pattern_correlation", "correlation"],
        "correlation": ["correlation"],
        "bias": ["bias", "difference"],
    }
    return [name for name, terms in words.items() if query.says(*terms)]


def _check_fields(query: Query, runs: Data, observed: Data) -> None:
    if not (runs.absolute and observed.absolute) or query.baseline:
        raise Declined("Anomalies have no climatology to score. Ask for their trend, change or variability.")
    if query.says("correlation") and not query.says("map") and runs.has_years and observed.has_years:
        raise Declined('Ask for the "pattern correlation", or for that of the "monthly" area means.')


def _score_fields(query: Query, plan: PlanBuilder, runs: Data, observed: Data) -> None:
    _check_fields(query, runs, observed)
    period = plan.data.years.chosen(30)
    asked = _asked_scores(query)
    fields = score_fields(plan, "mean", "", "mean", period, "mean")
    if "centred_rmse" in asked:
        plan.finding("centred_rmse", compare(fields, "centred_rmse"), "RMSE once each field's mean is taken out")
    means = []
    if not set(asked) - {"bias"} and not plan.asked.says("bias", "score", "ranking"):
        plan.finding("mean", series(plan, runs, period, "mean"), f"Mean {OF}")
        plan.finding("observed_mean", series(plan, observed, period, "mean"), "The observed mean, over its own cells")
        if not plan.asked.says("match"):
            means = ["mean", "observed_mean"]
    if runs.several and (query.says("ensemble_mean") or plan.asked.says_all("mean", "between_models")):
        _score_mean_field(plan, fields, "rmse" if "rmse" in asked else "bias")
    plan.answer_with(*asked, *means, "rmse", "bias", "pattern_correlation", "ensemble_rmse")
    plan.lead = plan.first_found(*asked, "rmse")


def _score_mean_field(plan: PlanBuilder, fields: Pair, score: str) -> None:
    mean = Pair(plan.step("ensemble_mean_field", fields.runs.ensemble_mean(over="dataset")), fields.observed)
    plan.finding("ensemble_bias", compare(mean, "bias"), "Bias of the models' mean field")
    title = "Pattern correlation of the models' mean field"
    plan.finding("ensemble_pattern_correlation", compare(mean, "correlation"), title)
    own = plan.first_found(score).ensemble_mean(over="dataset")
    plan.finding(f"mean_of_{score}", own, f"Mean of the models' own {'RMSE' if score == 'rmse' else 'biases'}")


def _score_series(query: Query, plan: PlanBuilder, runs: Data, observed: Data) -> None:
    plan.assume(
        "There is no pattern to compare, so the yearly series are, as departures from a baseline or their means."
    )
    query.use("series", "anomaly")
    yearly = area_means(plan, "yearly", plan.data.years.chosen())
    anomalies = draw_anomalies(plan, yearly, plan.data.years.baseline)
    against = f"of {{variable}} against {plan.data.reference} {{scope}}"
    if query.says("ensemble_mean") and (runs.several or plan.data.members() == "all"):
        mean = anomalies.runs.ensemble_mean(over="dataset" if runs.several else "member")
        pooled = Pair(plan.step("ensemble_anomalies", mean), anomalies.observed)
        title = f"Correlation of the ensemble mean {against}"
        plan.finding("ensemble_correlation", compare(pooled, "correlation"), title)
        plan.finding("ensemble_rmse", compare(pooled, "rmse"), "RMSE of the anomalies of the ensemble mean")
    if runs.absolute and observed.absolute:
        plan.finding("bias", compare(yearly, "bias"), f"Bias {against}")
        plan.finding("plain_rmse", compare(yearly, "rmse"), "RMSE of the yearly values themselves")
    rmse = plan.finding("rmse", compare(anomalies, "rmse"), f"RMSE of the anomalies {against}")
    plan.finding("correlation", compare(anomalies, "correlation"), "Correlation of the yearly values")
    if query.says("correlation"):
        plan.answer_with("ensemble_correlation", "correlation")
    plan.lead = plan.first_found(*_asked_scores(query), "rmse")
    plan.figure("ranking", rmse.bars(x="dataset", title=f"RMSE of the anomalies {against}"))


def _score_means(query: Query, plan: PlanBuilder) -> None:
    if query.baseline or set(_asked_scores(query)) - {"bias"}:
        raise Declined("These data give one mean each, so only their difference can be given.")
    means = area_means(plan, "mean", plan.data.years.chosen(), "mean")
    title = f"Bias of {{variable}} against {plan.data.reference} {{scope}}"
    plan.lead = plan.finding("bias", compare(means, "bias"), title)
    plan.report(means.runs, "The mean")
    plan.report(means.observed, "The observed mean")
    plan.figure("mean_by_dataset", means.runs.bars(x="dataset", reference=means.observed, title=f"Mean {OF}"))
