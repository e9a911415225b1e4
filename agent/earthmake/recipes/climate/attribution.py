from ...runtime.core.errors import Declined, joined
from .. import PlanBuilder, Query, recipe
from ..indices import index_series, models_and_observations

_SINGLE = ["hist-GHG", "hist-aer", "hist-nat"]


def _is_attribution(query: Query) -> bool:
    if query.says("attribution"):
        return True
    return query.says("cause", "single_forcing", "anthropogenic") and not query.has("baseline", "trend")


@recipe(
    "attribution",
    example="Attribute the global warming of 1901-2014 to greenhouse gases, aerosols and natural forcing.",
    words={
        "attribution": """attribute, attributed, attributable, attribution, detection and attribution, fingerprint,
        fingerprints, fingerprinting, optimal fingerprinting, optimal fingerprint, optimal detection, scaling factor,
        scaling factors"""
    },
    asked_by="attribution cause explained",
    when=_is_attribution,
    true_of="change response anomaly effect a_scenario",
    defaults={"variable": "tas", "members": ("all",)},
)
def attribution(query: Query, plan: PlanBuilder) -> None:
    """Attribute the observed warming to greenhouse gases, aerosols and natural forcing, by optimal fingerprinting."""
    name = str(query.variable)
    fitted = _fingerprints(query, plan, name)
    runs, observed = models_and_observations(plan, name, fitted)
    period = plan.data.years.dated(query.period, runs)
    if not period or period.endswith("/"):
        period = plan.data.years.within(period, runs) if period else plan.data.years.shared(runs, observed)
        plan.assume("The period ends with the last year that the runs and the observations cover.")
    plan.assume(f"The fingerprints are those of {joined(fitted)}. A change is the trend times the period's length.")
    plan.assume("The models are complete area means, and are not masked or blended as the observations may be.")
    season = query.season or "annual"
    responses = plan.step("responses", index_series(plan, runs, name, period, season, query.region).anomaly())
    record = plan.step("observed", index_series(plan, observed, name, period, season, query.region).anomaly())
    title = "Change of {variable} {scope}"
    changes = plan.finding("contributions", record.attributable_change(responses=responses, match=[]), title)
    scaling = plan.finding("scaling", record.scaling_factors(responses=responses, match=[]), "Scaling factor")
    title = "The fingerprints and the observations"
    fingerprints = responses.ensemble_mean(over="dataset")
    plan.figure("fingerprints", fingerprints.series(colour="experiment", reference=record, title=title))
    change_bars = plan.figure("change_bars", changes.bars(x="forcing", title="Attributable change {scope}"))
    scaling_bars = plan.figure("scaling_bars", scaling.bars(x="forcing", title="Scaling factors"))
    plan.panels("attribution", [change_bars, scaling_bars])


def _fingerprints(query: Query, plan: PlanBuilder, variable: str) -> list[str]:
    named = set(query.experiments) - {"hist*"}
    if named - {*_SINGLE, "historical"}:
        raise Declined("The fit takes greenhouse gases, aerosols and natural forcing. For others, write a plan.")
    if named == {"historical"}:
        raise Declined("The fit takes the single forcings. For the historical runs alone, write a plan.")
    if query.says("anthropogenic") and not named & {"hist-GHG", "hist-aer"}:
        return ["historical", "hist-nat"]
    if "hist-aer" in named or plan.data.matching([variable], experiments=["hist-aer"]):
        return _SINGLE
    return ["hist-GHG", "hist-nat", "historical"]  # aerosols are then among what the historical run has besides
