from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, Step, recipe
from ..data import Data
from ..indices import beside, subject, years_of
from ..reporting import model_mean


def is_plain_amoc(query: Query) -> bool:
    is_of_steps = query.has("season", "monthly", "seasonal", "subdaily", "anomaly")
    return query.variable in ("amoc", "msftmz") and not is_of_steps and not query.says("rmse", "correlation")


@recipe("amoc", example="How strong is the AMOC at 26.5°N?", asked_by="", otherwise=is_plain_amoc)
def amoc(query: Query, plan: PlanBuilder) -> None:
    """Give the strength of the Atlantic meridional overturning circulation (AMOC), against the RAPID array."""
    query.use("variable")
    runs, latitude = subject(plan, "msftmz", "vo", "amoc"), plan.data.latitude
    observed = beside(plan, runs, "amoc") if 26 <= latitude <= 26.5 else None
    is_field = "amoc" not in runs.variables
    if not 26 <= latitude <= 26.5 and (query.reference or not (is_field or runs.simulated)):
        raise Declined("The observed transport is that at 26.5°N, and no other latitude can be taken from it.")
    shared = plan.data.years.shared(runs, observed) if observed and not query.period else None
    if shared:
        plan.assume("No period was named, so the years that the models and the observations cover are used.")
    values = runs.start.select(period=shared or years_of(plan, runs))
    if is_field:
        streamfunction = plan.step("streamfunction", values.overturning())
        values = streamfunction.overturning_strength(latitude=latitude)
        _draw_depths(plan, runs, streamfunction, latitude)
    strength = plan.step("strength", values)
    each = plan.lead = plan.step("mean", strength.time_mean())
    title = f"mean AMOC at {abs(latitude):g}°{'S' if latitude < 0 else 'N'} {{scope}}"
    overall = None
    if runs.several and (plan.data.years.shared(runs) or len(set(runs.periods)) < 2):
        overall = model_mean(plan, "multi_model_mean", each, f"Multi-model {title}")
    elif runs.several:
        plan.assume("The models have no year in common, so each has a mean of its own, and there is none of all.")
    plan.report(each, title)
    observed_mean, observed_yearly = None, None
    if observed:
        query.use("bias", "score", "difference")
        measured = plan.step(
            "observed_strength", observed.start.select(period=shared or years_of(plan, observed, runs))
        )
        observed_mean = plan.finding("observed_mean", measured.time_mean(), "The observed mean")
        observed_yearly = plan.step("observed_yearly", measured.annual_mean())
        plan.finding("bias", each.subtract(other=observed_mean, match=[]), "Bias against the observed mean")
    plan.figure("mean_by_dataset", each.bars(x="dataset", overlay=overall, reference=observed_mean, title=title))
    if runs.length > 1:
        yearly = strength.annual_mean()
        plan.figure("yearly_series", yearly.series(reference=observed_yearly, title="Annual means of the AMOC"))


def _draw_depths(plan: PlanBuilder, runs: Data, streamfunction: Step, latitude: float) -> None:
    plan.query.use("map")
    mean = plan.step("mean_streamfunction", streamfunction.time_mean())
    plan.figure(
        "depth_profile", mean.at_latitude(latitude=latitude).profile(width="single", title="Mean overturning by depth")
    )
    if "msftmz" in runs.variables and runs.grids and runs.grids[0].box.south < -40:
        mean = mean.select(region={"lat": [-34, 65]})  # where the Atlantic is a basin
    plan.figure("sections", mean.section(title="Mean Atlantic overturning"))
