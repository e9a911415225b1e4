"""The recipes that score a run against analyses, stations and best tracks, and the scores in an experiment's report."""

from dataclasses import dataclass

from ...recipes import PlanBuilder, Query, Step, recipe
from ...runtime.core.errors import Declined, joined, listing
from ...runtime.core.kinds import Grid, Kind
from ...runtime.core.periods import Period
from ..data.periods import first_and_last, spanning
from ..data.runs import runs_in
from ..data.storms import NO_TRACKS, ObservedStorm, storms_in, unreadable_tracks
from ..questions.topics import is_control
from . import experiments
from .analyses import Runs
from .references import FREQUENCIES, Reference, case_references, references_in, storms_within
from .runs import Output, output
from .scoring import ALOFT, ERROR_SCORES, EVENT_SCORES, Scoring

USUAL = ("temperature", "wind", "pressure", "rain")  # where a question names no quantity
_OF_RAIN = (*EVENT_SCORES, "fss")
_OF_STORM = ("track_error", "intensity_error")
_SCORES = (*ERROR_SCORES, "mae", *_OF_RAIN, *_OF_STORM)
_ASKED_BY = " ".join(["verification", "datasets", "reference", "by_lead_time", "by_station", *_SCORES])
_TRUE_OF = "effect difference mean area_mean series each_time map a_threshold total wrf rain track intensity"
_RESTATING = {"with_terrain": "corrected", "wind_score": "vector"}  # the term that is true of a plan with an operation
_OF_WIND = {"bias": "speed_bias", "rmse": "vector_rmse", "correlation": "speed_correlation"}  # a vector's counterparts
_USUAL_SCORES = {"bias", "rmse", "speed_bias", "vector_rmse", "ets", *_OF_STORM}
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
        period = spanning(kind.period for kind in kinds if kind.period)
        grids = [kind.grid for kind in kinds if kind.grid]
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
        query.use("a_control")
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
    if runs_in(plan.catalog) and not plan.asked.has("case", "run_length", "seeds"):
        raise Declined("There is output to score already. To run WRF again, name the case.")
    experiments.wrf_run.write(query, plan)
    _verify(plan, Runs(Step("runs"), spin_up=query.one("spin_up")).analysed(plan))


def _time(plan: PlanBuilder, runs: Output) -> str | None:
    """Give the question's time in full, since a period cannot be "first" or "last"."""
    time = runs.time(plan)
    first, last = first_and_last(runs.files[0].period)
    return {"first": first, "last": last}.get(time or "", time)


def _is_of_storm(query: Query) -> bool:
    is_named = "best track" in (*query.datasets, query.reference)
    return is_named or query.has(*_OF_STORM, "track", "intensity", "peak", "lowest_slp")


def _verify(plan: PlanBuilder, runs: Step) -> None:
    query = plan.query
    scope = Scope.of(plan, runs)
    scoring = Scoring(plan, runs, scope.grid, further=("mae",) if query.says("mae") else ())
    datasets = filter(None, (*query.datasets, query.reference))
    named = [name for name in datasets if name not in ("observations", "best track")]
    query.use("storm")
    if _is_of_storm(plan.asked):
        query.use("track", "intensity", "peak", "highest", "strongest", "lowest", "centre", "wind")
        if {"slp", "wspd", "wspd10"}.issuperset(plan.asked.every("field")):
            query.use("field")
        scoring.score_storm(_storm(plan, scope))
    if named or plan.asked.says("rain") or not scoring.scored:
        _score_fields(scoring, scope, named)
    if not scoring.scored:
        raise Declined(_nothing_to_score(plan, scope, named))
    for operation, _ in plan.operations():
        if operation in _RESTATING:
            query.use(_RESTATING[operation])
    _answer(plan, scoring)


def _score_fields(scoring: Scoring, scope: Scope, named: list[str]) -> None:
    """Score the quantities against the datasets that a question names. One that names neither gets its storm too."""
    plan = scoring.plan
    wanted = _quantities(plan.query, scoring)
    _read_intervals(plan.query, scoring, wanted)
    _score_all(scoring, scope, _references(plan, scope, named), wanted)
    if not (named or wanted or plan.asked.has("station")) and _has_storm(plan, scope):
        scoring.score_storm(_storm(plan, scope))


def _quantities(query: Query, scoring: Scoring) -> list[str]:
    """List the quantities that a question names, on its level."""
    scoring.level = query.level
    wanted = [quantity for quantity in ("temperature", "wind", "rain") if query.says(quantity)]
    for name in query.every("field"):
        quantity = _quantity_of(name, scoring.quantities)
        if quantity not in scoring.quantities:
            names = listing(known.replace("_", " ") for known in scoring.quantities)
            raise Declined(f'"{query.typed["field"]}" cannot be scored there. These can: {names}.')
        wanted.append(quantity)
    if query.says("direction"):
        wanted.append("wind")
    if query.has("threshold", *_OF_RAIN):
        wanted.append("rain")
    return list(dict.fromkeys(wanted))


def _quantity_of(name: str, quantities: dict[str, tuple[str, str]]) -> str:
    """Name the quantity that a field stands for. With no level, one of the air aloft means that near the ground."""
    for quantity, (wrf_field, _) in (*quantities.items(), *ALOFT.items()):
        if wrf_field == name:
            return quantity
    return _SYNONYMS.get(name, "")


def _read_intervals(query: Query, scoring: Scoring, wanted: list[str]) -> None:
    """Take from a question the intervals, thresholds and neighbourhoods of rain, or else the times to be scored."""
    if "rain" in wanted:
        scoring.every = query.one("every")
        if not scoring.every and query.one("length"):
            scoring.every = f"{query.one('length')} h"
        scoring.thresholds = query.every("threshold") or scoring.thresholds
        scoring.widths = query.every("neighbourhood") or scoring.widths
    elif query.one("every") not in (None, "1 h"):  # "hourly" describes the observations
        scoring.runs = scoring.plan.step("subsampled", scoring.runs.subsample(every=query.one("every")))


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
    """Score the wanted quantities, or else the usual ones, against each reference that has them."""
    scored = set()
    for reference in references:
        for quantity in wanted or _usual_quantities(scoring, scope):
            if scoring.can_score(reference, quantity):
                scoring.score(reference, quantity)
                scored.add(quantity)
    absent = [quantity.replace("_", " ") for quantity in wanted if quantity not in scored]
    if references and absent:
        datasets = joined(reference.dataset for reference in references)
        raise Declined(
            f"There is no {joined(absent)} in {datasets} for the run's time and place, in steps finer than a day."
        )
    if scored:
        _state_method(scoring.plan, references)


def _usual_quantities(scoring: Scoring, scope: Scope) -> list[str]:
    if scoring.level:
        return list(ALOFT)
    usual = list(filter(scope.can_give, USUAL))
    is_one_time = scope.period.stop - scope.period.start == 1
    if "rain" in usual and (scope.grid.moves or is_one_time):  # a total needs the same cells at two times
        usual.remove("rain")
    return usual


def _state_method(plan: PlanBuilder, references: list[Reference]) -> None:
    plan.assume("Every output time that the reference has counts, the first too. A bias is the run minus it.")
    if any(reference.form == "station_table" for reference in references):
        plan.assume("The times in the tables are taken as UTC, as WRF's are.")
    if not all(reference.at_stations for reference in references):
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
        cause = f"No storm of {dataset or 'the best tracks'} is in the domain ({scope.grid.box}) during {scope.period}."
        if not storms_in(plan.catalog):
            cause = NO_TRACKS
        raise Declined(" ".join([cause, *unreadable_tracks(plan.catalog)]))
    said = plan.asked.typed.get("storm", "").title()
    if said != storms[0].name and said in {storm.name for storm in storms_in(plan.catalog) if storm.name}:
        raise Declined(f"A run's track is that of its deepest low, which is {storms[0].label} and not {said}.")
    plan.assume(
        f"The run's deepest low is taken as {storms[0].label} ({storms[0].dataset}), the strongest storm observed in "
        "its domain. Its wind is that of the windiest cell at 10 m, and a best track's is a sustained wind at a point."
    )
    return storms[0]


def _nothing_to_score(plan: PlanBuilder, scope: Scope, named: list[str]) -> str:
    what = joined(named) if named else "analysis, station or best track"
    datasets = [f"{run.first.dataset} ({run.first.frequency}, {run.period})" for run in plan.catalog.runs]
    contents = f" They hold {listing(dict.fromkeys(datasets), 6)}." if datasets else ""
    return (
        f"The data have no {what} to score the run against, with steps finer than a day in {scope.period} and within "
        f"{scope.grid.box}.{contents} Add it with --data."
    )


def _answer(plan: PlanBuilder, scoring: Scoring) -> None:
    """Answer with the scores that were asked for, or else with the bias and the RMSE."""
    asked = _asked_scores(plan.asked)
    names = [name for name, score in scoring.scored if score in (asked or _USUAL_SCORES)]
    if not names:
        raise Declined(f"These data give no {joined(sorted(asked)).replace('_', ' ')}.")
    if asked & set(_OF_STORM):  # one of the two may have no value, and each needs the other to be judged
        names += [name for name, score in scoring.scored if score in _OF_STORM]
    plan.answer_with(*_breakdowns(plan, names), *names)


def _asked_scores(query: Query) -> set[str]:
    if query.says("direction"):
        return {"direction_bias", "direction_mae"}
    asked = set(filter(query.says, _SCORES))
    return asked | {_OF_WIND[score] for score in asked if score in _OF_WIND}


def _breakdowns(plan: PlanBuilder, names: list[str]) -> list[str]:
    """Name the findings that give these scores by lead time or by station, if the question asks for that."""
    found = []
    for by in filter(plan.asked.says, ("by_lead_time", "by_station")):
        plan.query.use("highest", "lowest")  # the answer gives the range, with its ends named
        found += [f"{name}_{by}" for name in names if plan.found(f"{name}_{by}")]
    if plan.asked.says("by_lead_time"):  # a storm's errors at each time
        found += [name.removeprefix("mean_") for name in names if name.startswith("mean_")]
    return found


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
    return is_observed or bool(storms_in(plan.catalog))
