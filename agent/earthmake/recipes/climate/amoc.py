from ...questions.wording import degree_words
from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, Step, recipe
from ..data import Data
from ..indices import beside, subject, years_of
from ..means import Pair
from ..reporting import model_mean


def is_plain_amoc(query: Query) -> bool:
    is_of_steps = query.has("season", "monthly", "seasonal", "subdaily", "anomaly")
    return query.variable in ("amoc", "msftmz") and not is_of_steps and not query.says("rmse", "correlation")


@recipe("amoc", example="How strong is the AMOC at 26.5°N?", asked_by="", otherwise=is_plain_amoc)
def amoc(query: Query, plan: PlanBuilder) -> None:
    """Give the strength of the Atlantic meridional overturning circulation (AMOC), against the RAPID array."""
    query.use("variable")
    runs = subject(plan, "msftmz", "vo", "amoc", pooling=True)
    latitude = plan.data.latitude
    observed = _observed(query, plan, runs)
    shared = None
    if observed and not query.period:
        shared = plan.data.years.shared(runs, observed)
    if shared:
        plan.assume("No period was named, so the years that the models and the observations cover are used.")
    values = runs.start.select(period=shared or years_of(plan, runs))
    if "amoc" not in runs.variables:
        streamfunction = plan.step("streamfunction", values.overturning())
        values = streamfunction.overturning_strength(latitude=latitude)
        _draw_depths(plan, runs, streamfunction, latitude)
    measured = None
    if observed:
        measured = observed.start.select(period=shared or years_of(plan, observed, runs))
    strength = Pair(values, measured).named(plan, "strength")
    _report(plan, runs, strength.then("time_mean").named(plan, "mean"), latitude)
    if runs.length > 1:
        yearly = strength.then("annual_mean").named(plan, "yearly")
        plan.figure("yearly_series", yearly.runs.series(reference=yearly.observed, title="Annual means of the AMOC"))


def _observed(query: Query, plan: PlanBuilder, runs: Data) -> Data | None:
    if 26 <= plan.data.latitude <= 26.5:
        return beside(plan, runs, "amoc")
    if query.reference or not runs.simulated:
        raise Declined("The observed transport is that at 26.5°N, and no other latitude can be taken from it.")
    return None


def _report(plan: PlanBuilder, runs: Data, means: Pair, latitude: float) -> None:
    each = means.runs
    title = f"mean AMOC at {degree_words(latitude, 'lat')} {{scope}}"
    overall = None
    if runs.several and (plan.data.years.shared(runs) or len(set(runs.periods)) < 2):
        overall = model_mean(plan, "multi_model_mean", each, f"Multi-model {title}")
    elif runs.several:
        plan.assume("The models have no year in common, so each has a mean of its own, and there is none of all.")
    plan.report(each, title)
    plan.lead = each
    if means.observed:
        plan.query.use("bias", "score", "difference")
        plan.report(means.observed, "The observed mean")
        plan.finding("bias", each.subtract(other=means.observed, match=[]), "Bias against the observed mean")
    plan.figure("mean_by_dataset", each.bars(x="dataset", overlay=overall, reference=means.observed, title=title))


def _draw_depths(plan: PlanBuilder, runs: Data, streamfunction: Step, latitude: float) -> None:
    plan.query.use("map")
    mean = plan.step("mean_streamfunction", streamfunction.time_mean())
    by_depth = mean.at_latitude(latitude=latitude)
    plan.figure("depth_profile", by_depth.profile(width="single", title="Mean overturning by depth"))
    if "msftmz" in runs.variables and runs.grids and runs.grids[0].box.south < -40:
        mean = mean.select(region={"lat": [-34, 65]})  # where the Atlantic is a basin
    plan.figure("sections", mean.section(title="Mean Atlantic overturning"))
