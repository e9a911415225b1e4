"""The recipes that run WRF."""

from itertools import product
from typing import Any

from ...questions.tokens import words
from ...questions.wording import place_words
from ...recipes import PlanBuilder, Query, recipe
from ...runtime.core.errors import Declined
from ..data.cases import cases_in
from ..questions.treatments import Treatment
from . import schemes
from .analyses import Runs, cyclone, overview, squall
from .storylines import projected_warming

TOPIC = "wrf experiment"
_SURFACE = "wrf effect fluxes rain wind temperature"


@recipe(
    "wrf_run",
    called="WRF run",
    topic=TOPIC,
    example="Run the case for 6 hours.",
    asked_by="wrf",
    when=lambda query: not query.has("treatment", "alteration", "scenario", "preview", "effect"),
    true_of="rain wind temperature surface_pressure",
)
def wrf_run(query: Query, plan: PlanBuilder) -> None:
    """Run a case from its namelists and GRIB files, and give its temperature, pressure, wind and precipitation."""
    overview(plan, _runs(query, plan))


@recipe(
    "wrf_storm_sea",
    called="experiment on a storm",
    topic=TOPIC,
    example="Does a 2 K warmer sea deepen this storm, or move its track?",
    asked_by="storm intensity track",
    when=lambda query: query.says("changed_sea") or _is_changed(query),
    true_of="wrf effect deflection rain wind",
)
def wrf_storm_sea(query: Query, plan: PlanBuilder) -> None:
    """Test whether a changed sea (SST), climate, ground or physics deepens a tropical cyclone or moves its track."""
    cases = [query.one("case")] if query.one("case") else list(cases_in(plan.catalog).folders)
    if len(cases) == 1 and "squall" in words(cases[0]) and not plan.asked.has("track"):
        plan.assume("The storm is taken to be a squall line, for the name of its case.")
        squall(plan, _runs(query, plan))
    else:
        cyclone(plan, _runs(query, plan))


@recipe(
    "wrf_squall_soil",
    called="experiment on a squall line",
    topic=TOPIC,
    example="How does halving the soil moisture affect the squall line?",
    asked_by="squall",
    when=lambda query: query.says("changed_soil") or _is_changed(query),
    true_of=f"{_SURFACE} line_motion intensity",
)
def wrf_squall_soil(query: Query, plan: PlanBuilder) -> None:
    """Test how soil, climate, ground or physics change a squall line's cold pool, gust front, speed and lifespan."""
    squall(plan, _runs(query, plan))


@recipe(
    "wrf_surface",
    called="experiment on the weather near the ground",
    topic=TOPIC,
    example="How does 30% less soil moisture change the surface fluxes?",
    asked_by="",
    otherwise=lambda query: query.has("treatment") or _is_changed(query),
    true_of=_SURFACE,
)
def wrf_surface(query: Query, plan: PlanBuilder) -> None:
    """Test how sea, soil, climate, land use or schemes change the fluxes, temperature, wind and precipitation."""
    overview(plan, _runs(query, plan), fluxes=True)


@recipe(
    "wrf_preview",
    called="preview of a WRF run",
    topic=TOPIC,
    example="Preview the domains and the cost.",
    asked_by="preview",
    true_of=f"{_SURFACE} storm squall intensity track terrain",
)
def wrf_preview(query: Query, plan: PlanBuilder) -> None:
    """Draw the nests on their terrain, and state the physics and the cost. Only geogrid runs."""
    plan.figure("domains", _runs(query, plan).start.domain_map())


def _runs(query: Query, plan: PlanBuilder) -> Runs:
    """Write the source: the case, with the experiments and the members that the question asks for."""
    entry: dict[str, Any] = {"case": query.one("case") or "."}
    if query.one("run_length"):
        entry["duration"] = query.one("run_length")
    treated = _treatments(query, plan)
    matrix = schemes.matrix_of(query)
    if not treated and schemes.is_against_case(plan.asked, matrix):
        treated = schemes.as_treatments(plan)
        matrix = {}
    elif namelist := schemes.common_settings(query):
        entry["namelist"] = namelist
    if query.says("control_run") and (matrix or "namelist" in entry):
        plan.assume("The control has the schemes and settings that were named, as every other run has.")
    if treated:
        entry["experiments"] = {"control": [], **treated}
    if matrix:
        entry["matrix"] = matrix
    control, *compared = _names(list(treated), matrix)
    if compared and not treated:
        plan.assume(f"{control} is the control: each change is another run minus {control}.")
    entry["members"] = {"count": _seeds(plan, bool(compared)), "noise": {"field": "theta", "amount": "0.01 K"}}
    return Runs(plan.source("runs", {"wrf": entry}), control, tuple(compared), query.one("spin_up"))


def _seeds(plan: PlanBuilder, is_compared: bool) -> int:
    seeds: int | None = plan.query.one("seeds")
    if seeds is not None:
        return seeds
    if not is_compared:
        return 1
    plan.assume("No number of members was named, so three seeds measure the noise.")
    return 3


def _names(treated: list[str], matrix: dict[str, list[str]]) -> list[str]:
    """Name the experiments as the plan will, with the control first."""
    combinations = ["_".join(chosen) for chosen in product(*matrix.values())]
    if not matrix:
        return ["control", *treated]
    if not treated:
        return combinations
    if len(combinations) > 1:
        raise Declined("Ask about the schemes or about the treatment. To cross them, write a plan with a `matrix`.")
    return [f"{name}_{combinations[0]}" for name in ("control", *treated)]


def _treatments(query: Query, plan: PlanBuilder) -> dict[str, Any]:
    """Make an experiment of each change that the question names."""
    treated = {}
    if treatment := query.one("treatment"):
        treated = _sea_or_soil(treatment, plan)
    changes = query.every("alteration")
    names = [change["name"] for change in changes]
    for number, change in enumerate(changes, 1):
        name = change["name"]
        if names.count(name) > 1:
            name += f"_{number}"
        treated[name] = [change["treatment"]]
        if change.get("assumed"):
            plan.assume(change["assumed"])
        if "climate" in change["treatment"]:
            plan.assume(
                f"In {name}, air, sea and soil all differ by {change['treatment']['climate']} here, at every height. "
                "A global warming of that size would differ by region, and be larger in the upper troposphere."
            )
        elif region := next(iter(change["treatment"].values())).get("region"):
            plan.assume(f"The change is made {place_words(region)}, and the whole domain is analysed.")
    for scenario in query.every("scenario"):
        treated[scenario] = [{"climate": {"air": {"step": projected_warming(plan, scenario)}}}]
    if len(treated) > 1:
        plan.assume("Each change is an experiment of its own, against one control. They are not combined.")
    return treated


def _is_changed(query: Query) -> bool:
    """Tell whether the question has a change that any analysis can test."""
    return query.has("alteration", "scenario", "scheme", "setting") and not query.has("preview")


def _sea_or_soil(treatment: Treatment, plan: PlanBuilder) -> dict[str, Any]:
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
        add = {"field": "sst", "amount": f"{change:g} K", "over": "water"}
        return {"cool_sea" if change < 0 else "warm_sea": [{"add": add}]}
    scale = {"field": "soil_moisture", "factor": round(1 + change, 6), "over": "land"}
    return {"dry_soil" if change < 0 else "wet_soil": [{"scale": scale}]}
