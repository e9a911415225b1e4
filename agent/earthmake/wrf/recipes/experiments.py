"""The recipes that run WRF."""

from typing import Any

from ...recipes import PlanBuilder, Query, recipe
from ...runtime.core.errors import Declined
from ..questions.treatments import Treatment
from .analyses import Runs, cyclone, overview, squall

TOPIC = "wrf experiment"
_SURFACE = "wrf effect fluxes rain wind temperature"


@recipe(
    "wrf_run",
    called="WRF run",
    topic=TOPIC,
    example="Run the case for 6 hours.",
    asked_by="wrf",
    when=lambda query: not query.has("treatment"),
    true_of="rain wind temperature surface_pressure",
)
def wrf_run(query: Query, plan: PlanBuilder) -> None:
    """Run a case from its namelists and GRIB files, and give its temperature, pressure, wind and precipitation."""
    overview(plan, _runs(query, plan))


@recipe(
    "wrf_storm_sea",
    called="experiment on a storm over a changed sea",
    topic=TOPIC,
    example="Does a 2 K warmer sea deepen this storm, or move its track?",
    asked_by="storm intensity track",
    when=lambda query: query.says("changed_sea"),
    true_of="wrf effect deflection rain wind",
)
def wrf_storm_sea(query: Query, plan: PlanBuilder) -> None:
    """Test whether a warmer or cooler sea (SST) deepens a tropical cyclone or moves its track."""
    cyclone(plan, _runs(query, plan))


@recipe(
    "wrf_squall_soil",
    called="experiment on a squall line over changed soil",
    topic=TOPIC,
    example="How does halving the soil moisture affect the squall line?",
    asked_by="squall",
    when=lambda query: query.says("changed_soil"),
    true_of=f"{_SURFACE} line_motion intensity",
)
def wrf_squall_soil(query: Query, plan: PlanBuilder) -> None:
    """Test how drier or wetter soil changes a squall line's cold pool, gust front, speed and lifespan."""
    squall(plan, _runs(query, plan))


@recipe(
    "wrf_surface",
    called="experiment with a changed surface",
    topic=TOPIC,
    example="How does 30% less soil moisture change the surface fluxes?",
    asked_by="",
    otherwise=lambda query: query.has("treatment"),
    true_of=_SURFACE,
)
def wrf_surface(query: Query, plan: PlanBuilder) -> None:
    """Test how a changed sea or soil changes the surface fluxes, temperature, wind and precipitation."""
    overview(plan, _runs(query, plan), fluxes=True)


def _runs(query: Query, plan: PlanBuilder) -> Runs:
    entry: dict[str, Any] = {"case": query.one("case") or "."}
    if query.one("run_length"):
        entry["duration"] = query.one("run_length")
    treatment, seeds = query.one("treatment"), query.one("seeds")
    treated = _written(treatment, plan) if treatment else {}
    if treated:
        entry["experiments"] = {"control": [], **treated}
        if seeds is None:
            plan.assume("No number of members was named, so three seeds measure the noise.")
    if seeds is None:
        seeds = 3 if treated else 1
    entry["members"] = {"count": seeds, "noise": {"field": "theta", "amount": "0.01 K"}}
    return Runs(plan.source("runs", {"wrf": entry}), "control", tuple(treated), query.one("spin_up"))


def _written(treatment: Treatment, plan: PlanBuilder) -> dict[str, Any]:
    """Write a treatment as a plan does, under the name of its experiment."""
    plan.query.use(f"changed_{treatment.field}")
    if treatment.size is None and not treatment.sign:
        raise Declined('Say which way the sea changes, as in "a 2 K warmer sea".')
    size = treatment.size
    if size is None:
        size = 2 if treatment.field == "sea" else 0.5
        plan.assume(f"No amount was named, so the treatment is {Treatment(treatment.field, treatment.sign, size)}.")
    change = treatment.sign * size
    if treatment.field == "sea":
        return {
            "cool_sea" if change < 0 else "warm_sea": [
                {"add": {"field": "sst", "amount": f"{change:g} K", "over": "water"}}
            ]
        }
    scale = {"field": "soil_moisture", "factor": round(1 + change, 6), "over": "land"}
    return {"dry_soil" if change < 0 else "wet_soil": [{"scale": scale}]}
