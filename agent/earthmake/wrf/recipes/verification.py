"""The recipes that score a run against analyses, stations and best tracks, and the scores in an experiment's report."""

from dataclasses import dataclass

from ...recipes import PlanBuilder, Query, Step, recipe
from ...runtime.core.errors import Declined, joined, listing
from ...runtime.core.kinds import Grid, Kind
from ...runtime.core.periods import Period
from ..data.runs import runs_in
from ..data.storms import ObservedStorm, storms_in
from ..questions.topics import is_control
from . import experiments
from .analyses import Runs
from .references import FREQUENCIES, Reference, case_references, references_in, storms_within
from .runs import Output, output
from .scoring import ALOFT, AT_SURFACE, ERROR_SCORES, EVENT_SCORES, Scoring

USUAL = ("temperature", "wind", "pressure", "rain")  # where a question names no quantity
_OF_RAIN = (*EVENT_SCORES, "fss")
_OF_STORM = ("track_error", "intensity_error")
_SCORES = (*ERROR_SCORES, "mae", *_OF_RAIN, *_OF_STORM)
_ASKED_BY = " ".join(["verification", "datasets", "reference", "by_lead_time", "by_station", *_SCORES])
_TRUE_OF = "effect difference mean area_mean series each_time map a_threshold total wrf rain track intensity"
_RESTATING = {"corrected": "with_terrain", "vector": "wind_score"}  # terms that are true of a plan with the operation
_SYNONYMS = {"tc": "temperature", "td": "dew_point"}  # fields that stand for the one at 2 m, unless a level is named


@dataclass(frozen=True)
class Scope:
    """When and where the runs are, and which variables their files hold."""

    period: Period
    grid: Grid  # of the widest domain
    stored: frozenset[str]  # empty for runs that are yet to be made

    @classmethod
    def of(cls, plan: PlanBuilder, runs: Step) -> "Scope":
        kinds: list[Kind] = [item.data for item in plan.kinds(runs)]
        periods = [kind.period for kind in kinds if kind.period]
        grids = [kind.grid for kind in kinds if kind.grid]
        period = Period(min(period.start for period in periods), max(period.stop for period in periods))
        widest = max(grids, key=lambda grid: grid.box.north - grid.box.south)
        return cls(period, widest, frozenset.intersection(*(kind.stored for kind in kinds)))

    def can_give(self, quantity: str) -> bool:
        needed = {"temperature": {"T2", "HGT"}, "wind": {"U10", "V10"}, "rain": {"RAINC", "RAINNC"}}
        return not self.stored or needed.get(quantity, {"P", "PB", "PH", "PHB", "T", "QVAPOR"}) <= self.stored


@recipe(
    "verification",
    topic="wrf output",
    example="How well does the run match the observations?",
    asked_by=_ASKED_BY,
    true_of=_TRUE_OF,
)
def verification(query: Query, plan: PlanBuilder) -> None:
    """Score runs against a reanalysis, stations or a best track: bias, RMSE, correlation, rain scores, track error."""
    runs = output(plan, "storm" if _is_of_storm(plan.asked) else "")
    if any(is_control(run.experiment) for run in runs.files):  # its scores stand beside the others'
        query.use("against_control")
    analysed = runs.analysed(plan)
    if time := _time(plan, runs):
        analysed = plan.step("then", analysed.select(period=time))
    _verify(plan, analysed)


@recipe(
    "wrf_verification",
    called="verification of a WRF run",
    topic=experiments.TOPIC,
    example="Run the case for 6 hours and compare it with the observations.",
    asked_by=_ASKED_BY,
    when=lambda query: not query.has("treatment"),
    true_of=_TRUE_OF,
)
def wrf_verification(query: Query, plan: PlanBuilder) -> None:
    """Run a case, and score it against a reanalysis, stations or a best track."""
    if runs_in(plan.catalog)[0] and not plan.asked.has("case", "run_length", "seeds"):
        raise Declined("There is output to score already. To run WRF again, name the case.")
    experiments.wrf_run.write(query, plan)
    _verify(plan, Runs(Step("runs"), spin_up=query.one("spin_up")).analysed(plan))


def _time(plan: PlanBuilder, runs: Output) -> str | None:
    time = runs.time(plan)
    if time not in ("first", "last"):
        return time
    period = runs.files[0].period
    end = period.start if time == "first" else period.stop - 1
    return str(Period(end, end + 1))[:16]


def _is_of_storm(query: Query) -> bool:
    is_named = "best track" in (*query.datasets, query.reference)
    return is_named or query.has(*_OF_STORM, "track", "intensity", "peak", "lowest_slp")


def _verify(plan: PlanBuilder, runs: Step) -> None:
    query, scope = plan.query, Scope.of(plan, runs)
    scoring = Scoring(plan, runs, scope.grid, further=("mae",) if query.says("mae") else ())
    named = [name for name in (*query.datasets, query.reference) if name and name != "observations"]
    query.use("storm")
    if _is_of_storm(plan.asked):
        query.use("track", "intensity", "peak", "highest", "strongest", "lowest", "centre", "wind")
        if {"slp", "wspd", "wspd10"}.issuperset(plan.asked.every("field")):
            query.use("field")
        scoring.score_storm(_storm(plan, scope))
        named = [name for name in named if name != "best track"]
    if named or plan.asked.says("rain") or not scoring.scored:
        wanted = _quantities(query, scoring)
        references = _references(plan, scope, named)
        _score_all(scoring, scope, references, wanted)
        if not (named or wanted or plan.asked.has("station")) and _has_storm(plan, scope):
            scoring.score_storm(_storm(plan, scope))
    if not scoring.scored:
        raise Declined(_nothing_to_score(plan, scope, named))
    operations = {operation for operation, _ in plan.operations()}
    query.use(*(term for term, operation in _RESTATING.items() if operation in operations))
    _answer(plan, scoring)


def _quantities(query: Query, scoring: Scoring) -> list[str]:
    """List the quantities that a question names, and take from it how they are to be scored."""
    scoring.level = query.level
    table = ALOFT if query.level else AT_SURFACE
    known = {own: quantity for quantity, (own, _) in table.items()}
    known |= {own: quantity for quantity, (own, _) in ALOFT.items() if quantity in table} | _SYNONYMS
    wanted = [quantity for quantity in ("temperature", "wind", "rain") if query.says(quantity)]
    for own in query.every("field"):
        if known.get(own) not in table:
            names = listing(quantity.replace("_", " ") for quantity in table)
            raise Declined(f'"{query.typed["field"]}" cannot be scored there. These can: {names}.')
        wanted.append(known[own])
    if query.says("direction"):
        wanted.append("wind")
    if query.has("threshold", *_OF_RAIN):
        wanted.append("rain")
    if "rain" in wanted:
        scoring.every = query.one("every") or (query.one("length") and f"{query.one('length')} h")
        scoring.thresholds = query.every("threshold") or scoring.thresholds
        scoring.widths = query.every("neighbourhood") or scoring.widths
    elif query.has("every") and query.one("every") != "1 h":
        scoring.runs = scoring.plan.step("subsampled", scoring.runs.subsample(every=query.one("every")))
    return list(dict.fromkeys(wanted))


def _references(plan: PlanBuilder, scope: Scope, named: list[str]) -> list[Reference]:
    """Find the datasets that a question means. A case's own forcing serves where nothing else does."""
    stations = plan.query.every("station")
    if plan.asked.says("by_station") and not named:
        named = ["stations"]
    found = references_in(plan.catalog, scope.period, scope.grid.box, stations)
    if not stations and (not found or not all(_called(name, found) for name in named)):
        found += case_references(plan.catalog, scope.period, scope.grid.box)
    if not named:
        return found
    chosen: dict[str, Reference] = {}
    for name in named:
        if not _called(name, found):
            raise Declined(_nothing_to_score(plan, scope, [name]))
        for reference in _called(name, found):
            chosen.setdefault(reference.dataset, reference)
    return list(chosen.values())


def _called(name: str, references: list[Reference]) -> list[Reference]:
    if name == "stations":
        return [reference for reference in references if reference.at_stations]
    if name == "reanalysis":
        return [reference for reference in references if reference.is_reanalysis]
    return [reference for reference in references if reference.dataset == name]


def _score_all(scoring: Scoring, scope: Scope, references: list[Reference], wanted: list[str]) -> None:
    plan, scored = scoring.plan, set()
    usual = list(ALOFT) if scoring.level else list(filter(scope.can_give, USUAL))
    if scope.grid.moves or scope.period.stop - scope.period.start == 1:
        usual = [quantity for quantity in usual if quantity != "rain"]
    for reference in references:
        for quantity in wanted or usual:
            if scoring.can_score(reference, quantity):
                scoring.score(reference, quantity)
                scored.add(quantity)
    if references and (absent := [quantity.replace("_", " ") for quantity in wanted if quantity not in scored]):
        datasets = joined(reference.dataset for reference in references)
        raise Declined(
            f"There is no {joined(absent)} in {datasets} for the run's time and place, in steps finer than a day."
        )
    if scored:
        plan.assume("Every output time that the reference has counts, the first too. A bias is the run minus it.")
    if scored and any(reference.form == "station_table" for reference in references):
        plan.assume("The times in the tables are taken as UTC, as WRF's are.")
    if scored and not all(reference.at_stations for reference in references):
        plan.assume(
            "A grid is interpolated bilinearly to the run's, or averaged where it is finer. Precipitation is compared "
            "on the coarser of the two. A correlation is over all cells and times, so it rewards the terrain's pattern."
        )


def _has_storm(plan: PlanBuilder, scope: Scope) -> bool:
    return scope.can_give("pressure") and bool(storms_within(plan.catalog, scope.period, scope.grid.box))


def _storm(plan: PlanBuilder, scope: Scope) -> ObservedStorm:
    dataset = plan.query.one("tracks_of")
    storms = storms_within(plan.catalog, scope.period, scope.grid.box, dataset)
    if not storms:
        every, unreadable = storms_in(plan.catalog)
        cause = f"No storm of {dataset or 'the best tracks'} is in the domain ({scope.grid.box}) during {scope.period}."
        if not every:
            cause = "No best track was found. Give ATCF, HURDAT2 or IBTrACS with --data."
        raise Declined(" ".join([cause, *unreadable]))
    said = plan.asked.typed.get("storm", "").title()
    if said != storms[0].name and said in {storm.name for storm in storms_in(plan.catalog)[0] if storm.name}:
        raise Declined(f"A run's track is that of its deepest low, which is {storms[0].label} and not {said}.")
    plan.assume(
        f"The run's deepest low is taken as {storms[0].label} ({storms[0].dataset}), the strongest storm observed in "
        "its domain. Its wind is that of the windiest cell at 10 m, and a best track's is a sustained wind at a point."
    )
    return storms[0]


def _nothing_to_score(plan: PlanBuilder, scope: Scope, named: list[str]) -> str:
    what = joined(named) if named else "analysis, station or best track"
    there = [f"{run.first.dataset} ({run.first.frequency}, {run.period})" for run in plan.catalog.runs]
    held = f" They hold {listing(dict.fromkeys(there), 6)}." if there else ""
    return (
        f"The data have no {what} to score the run against, with steps finer than a day in {scope.period} and within "
        f"{scope.grid.box}.{held} Add it with --data."
    )


def _answer(plan: PlanBuilder, scoring: Scoring) -> None:
    """Answer with the scores that were asked for, or else with the bias and the RMSE."""
    asked = {score for score in _SCORES if plan.asked.says(score)}
    for score, of_wind in {"bias": "speed_bias", "rmse": "vector_rmse", "correlation": "speed_correlation"}.items():
        if score in asked:
            asked.add(of_wind)
    if plan.asked.says("direction"):
        asked = {"direction_bias", "direction_mae"}
    usual = {"bias", "rmse", "speed_bias", "vector_rmse", "ets", *_OF_STORM}
    names = [name for name, score in scoring.scored if score in (asked or usual)]
    if not names:
        raise Declined(f"These data give no {joined(sorted(asked)).replace('_', ' ')}.")
    if asked & set(_OF_STORM):  # one of the two may have no value, and each needs the other to be judged
        names += [name for name, score in scoring.scored if score in _OF_STORM]
    splits = [f"_{by}" for by in ("by_lead_time", "by_station") if plan.asked.says(by)]
    if splits:  # the answer gives the range, with its ends named
        plan.query.use("highest", "lowest")
    split = [name + by for by in splits for name in names if plan.found(name + by)]
    if "_by_lead_time" in splits:
        split += [name.removeprefix("mean_") for name in names if name.startswith("mean_")]
    plan.answer_with(*split, *names)


def amend(plan: PlanBuilder) -> None:
    """Score an experiment's control against whatever observations are among the data, after its answer."""
    operations = {operation for operation, _ in plan.operations()}
    entry = plan.sources.get("runs", {})
    is_experiment = "wrf" in entry or ("wrfout" in entry and "effect" in operations)
    if not is_experiment or "error_score" in operations or "wind_score" in operations or not _has_observations(plan):
        return
    names = plan.kinds(Step("runs")).labels("experiment")
    # A matrix of physics has its first combination as the control.
    control = plan.asked.one("reference experiment") or next(filter(is_control, names), names[0])
    runs = plan.step("scored", Step("runs").select(experiment=control))
    plan.answer = plan.answer or list(plan.findings)
    scope = Scope.of(plan, runs)
    scoring = Scoring(plan, runs, scope.grid, in_full=False)
    for reference in references_in(plan.catalog, scope.period, scope.grid.box):
        findings, figures = dict(plan.findings), dict(plan.figures)
        try:
            _score_all(scoring, scope, [reference], [])
        except Declined as cause:  # faulty observations must not stop the experiment
            plan.findings, plan.figures = findings, figures
            plan.assume(f"The run is not scored against {reference.dataset}. {cause}")
    if _has_storm(plan, scope):
        scoring.score_storm(_storm(plan, scope))


def _has_observations(plan: PlanBuilder) -> bool:
    is_observed = any(run.first.frequency in FREQUENCIES and not run.first.experiment for run in plan.catalog.runs)
    return is_observed or bool(storms_in(plan.catalog)[0])
