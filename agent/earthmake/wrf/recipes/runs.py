"""Which of the existing runs a question means, which of them is the control, and which time it names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from fnmatch import fnmatchcase

import numpy as np

from ...questions.tokens import words
from ...recipes import PlanBuilder, Query, Step
from ...runtime.core.errors import Declined, listing
from ...runtime.core.grids import extent
from ...runtime.core.periods import DAY, Period
from ...runtime.geo import bearings, sphere
from ..data.periods import first_and_last
from ..data.runs import OutputRun, runs_in
from ..questions.patterns import Moment
from ..questions.topics import is_control
from ..questions.treatments import confirm, named_treatments
from ..runtime.output.places import positions
from .analyses import PAIRED, Runs

# The words in an experiment's name that tell its weather.
_NAMED_FOR = {
    "storm": {"storm", "storms", "typhoon", "hurricane", "cyclone", "tc", "vortex"},
    "squall": {"squall", "mcs"},
}


def is_comparison(query: Query) -> bool:
    is_treated = query.has("treatment")
    if query.says("change") and (is_treated or query.says("control_run")):
        return True
    return query.has("effect", "reference experiment") or (is_treated and query.says("control_run"))


@dataclass(frozen=True)
class Output(Runs):
    files: tuple[OutputRun, ...] = ()

    def time(self, plan: PlanBuilder, detail: str = "moment") -> str | None:
        """Find the one time of the runs that fits a time with no year, with no date, or in hours from their start."""
        moment: Moment | str | None = plan.query.one(detail)
        if not isinstance(moment, Moment):
            return moment
        said = f'"{plan.asked.typed[detail]}"'
        if moment.hours is not None:
            starts = {run.start for run in self.files}
            if len(starts) > 1:
                raise Declined(f"The runs start at different times, so name the experiment for {said}.")
            return (datetime.fromisoformat(min(starts)) + timedelta(hours=moment.hours)).isoformat()[:16]
        fitting: set[str] = set()
        for run in self.files:
            fitting.update(times_like(moment.pattern, run.period))
        if len(fitting) != 1:
            periods = listing(dict.fromkeys(run.period for run in self.files))
            fault = "comes more than once in" if fitting else "lies outside"
            raise Declined(f"The time {said} {fault} the output, which covers {periods}.")
        return fitting.pop()

    def at_one_time(self, plan: PlanBuilder) -> Step:
        """Take the runs at the time that the question names, or else at their last."""
        time = self.time(plan)
        if not time:
            plan.assume("No time was named, so the last is shown.")
        return self.analysed(plan).snapshot(time=time or "last")

    def require_saved(self, plan: PlanBuilder, time: str) -> None:
        """Decline a time that lies between two output times."""
        for run in self.files:
            saved = [stamp.isoformat()[:16] for stamp in run.open(plan.catalog.roots)["time"].values]
            if time not in (*saved, "first", "last"):
                raise Declined(f"{run.experiment} has no output at {time}. Its times are {listing(saved)}.")

    def last_time(self) -> str:
        ends = {first_and_last(run.period)[1] for run in self.files}
        if len(ends) > 1:
            raise Declined("The runs end at different times, so name the experiment or the time.")
        return ends.pop()

    def spans(self, hours: str) -> bool:
        """Tell whether the output of every run is this long."""
        for run in self.files:
            first, last = map(datetime.fromisoformat, first_and_last(run.period))
            if last - first != timedelta(hours=float(hours)):
                return False
        return True

    def middle(self, plan: PlanBuilder) -> dict[str, float]:
        """Find the centre of the innermost domain, which must lie in all the runs."""
        lat, lon = _cells(plan, max(self.files, key=lambda run: run.domain))
        centre = lat.shape[0] // 2, lat.shape[1] // 2
        place = {"lat": round(float(lat[centre]), 2), "lon": round(float(lon[centre]), 2)}
        if not all(_contains(plan, run, [place]) for run in self.files):
            raise Declined('The runs cover different areas. Name a place, as in "at 37N 97.5W", or an experiment.')
        plan.assume(f"No place was named, so it is the centre of the domain, {sphere.in_words(**place)}.")
        return place

    def draw_difference(self, plan: PlanBuilder, cells: Step, title: str) -> None:
        """Map each treatment minus the control, if runs are compared."""
        if self.treatments:
            control = plan.step("control_cells", cells.select(experiment=self.control))
            change = self.treated(cells).effect(control=control, over="member", match=PAIRED)
            plan.figure("difference_map", change.map(title=f"{title}, minus {self.control}"))


def _cells(plan: PlanBuilder, run: OutputRun) -> tuple[np.ndarray, np.ndarray]:
    """Give the latitudes and longitudes at a run's first time, for which its first file will do."""
    first_file = replace(run, files=run.files[:1])
    return positions(first_file.open(plan.catalog.roots).isel(time=0))


def _contains(plan: PlanBuilder, run: OutputRun, places: Sequence[dict[str, float]]) -> bool:
    lat = np.array([place["lat"] for place in places])
    lon = np.array([place["lon"] for place in places])
    rows, _ = bearings.indices_of(*_cells(plan, run), lat, lon)
    return bool(np.isfinite(rows).all())


def times_like(pattern: str, period: Period) -> list[str]:
    """List the times in a period that fit a pattern such as ????-09-??T06:00."""
    times = []
    for day in range(period.start // DAY * DAY, period.stop, DAY):
        time = str(Period(day, day + 1))[:10] + pattern[10:]
        if fnmatchcase(time, pattern) and period.covers(Period.parse(time)):
            times.append(time)
    return times


def output(plan: PlanBuilder, weather: str = "", compares: bool = False, only_treated: bool = False) -> Output:
    """Choose the runs. With `compares`, the question may set treatments against their control.

    `weather` is "storm" or "squall" for a recipe that is about one of them. With `only_treated`, a question that names
    a treatment and no comparison is about the treated runs alone.
    """
    query = plan.query
    is_compared = compares and (is_comparison(plan.asked) or plan.asked.has("treatment"))
    runs = _named_runs(plan, is_compared) or _runs_of_weather(plan, weather, is_compared)
    runs, domains = _around_places(plan, runs)
    control = None
    treatments = []
    if is_compared:
        control = _control(plan, _experiments(runs))
        treatments = _treatments(plan, control, runs)
        runs = [run for run in runs if run.experiment in (control, *treatments)]
        if only_treated and not is_comparison(plan.asked):  # the control served only to confirm the treatment
            runs = [run for run in runs if run.experiment != control]
            control = None
            treatments = []
    source = _source(plan, _experiments(runs), domains)
    chosen = Output(source, control, tuple(treatments), _spin_up(query), query.one("boundary_zone"), tuple(runs))
    _check_length(plan, chosen)
    return chosen


def _experiments(runs: list[OutputRun]) -> list[str]:
    return list(dict.fromkeys(run.experiment for run in runs))


def _check_length(plan: PlanBuilder, runs: Output) -> None:
    """Accept "the 48-hour run" where that is true."""
    hours = plan.asked.one("length")
    if not hours:
        return
    if runs.spans(hours):
        plan.query.use("length")
    elif not plan.asked.has("rain", "snowfall"):  # of which it may be the interval
        raise Declined(f"The output does not span {hours} hours. Name a time, as in: after 24 hours.")


def _around_places(plan: PlanBuilder, runs: list[OutputRun]) -> tuple[list[OutputRun], list[str] | str | None]:
    """Keep the runs that hold the question's places, and give the domains to which that or the question limits them."""
    places = plan.asked.every("place")
    domain = plan.query.one("domain")
    runs = [run for run in runs if run.domain == domain] or runs  # the checker declines a domain that no run has
    if not places:
        return runs, domain
    kept = [run for run in runs if _contains(plan, run, places)]
    if not kept:
        raise Declined(_outside(plan, runs, places))
    if len(kept) == len(runs):
        return runs, domain
    outside = listing(dict.fromkeys(f"{run.experiment} {run.domain}" for run in runs if run not in kept))
    plan.assume(f"These do not reach the place, and are left out: {outside}.")
    return kept, domain or sorted({run.domain for run in kept})


def _outside(plan: PlanBuilder, runs: list[OutputRun], places: Sequence[dict[str, float]]) -> str:
    named = " or ".join(sphere.in_words(**place) for place in places)
    boxes = [str(extent(run.open(plan.catalog.roots))) for run in runs]
    return f"{named} lies outside the domain, which is within {listing(dict.fromkeys(boxes))}."


def _source(plan: PlanBuilder, names: list[str], domains: list[str] | str | None) -> Step:
    query = plan.query
    if not query.one("boundary_zone") and not plan.asked.has("place"):
        plan.assume("The whole domain is used, with its boundary zone.")
    entry = {"experiment": names, "member": list(query.members), "domain": domains}
    return plan.source("runs", {"wrfout": {key: value for key, value in entry.items() if value}})


def _spin_up(query: Query) -> str | None:
    time = query.one("spin_up")
    return time if time and float(time.split()[0]) else None


def _named_runs(plan: PlanBuilder, is_compared: bool) -> list[OutputRun]:
    """Give the runs that the question names."""
    names = plan.query.experiments
    if not names:
        return []
    runs = runs_in(plan.catalog)
    control = plan.asked.one("reference experiment")
    if is_compared and not control:
        return _with_counterparts(plan.asked, names, runs)
    return [run for run in runs if run.experiment in (control, *names)]


def _with_counterparts(query: Query, names: Sequence[str], runs: list[OutputRun]) -> list[OutputRun]:
    """Add to named runs those of the same case that they are compared with: a control, or its treatments."""
    runs = _of_same_case([run for run in runs if run.experiment in names], runs)
    if len(names) == 1 and is_control(names[0]):
        return runs
    if len(names) == 1 or query.has("control_run", "a_control", "treatment"):
        return [run for run in runs if run.experiment in names or is_control(run.experiment)]
    return [run for run in runs if run.experiment in names]


def _of_same_case(chosen: list[OutputRun], runs: list[OutputRun]) -> list[OutputRun]:
    """Keep the runs that start when one of the chosen does."""
    starts = {run.start for run in chosen}
    return [run for run in runs if run.start in starts]


def _runs_of_weather(plan: PlanBuilder, weather: str, is_compared: bool) -> list[OutputRun]:
    """Where the data hold several cases, take a question about a squall line to mean the runs named for one."""
    runs = runs_in(plan.catalog)
    of_case = _of_same_case(_named_for(plan.asked, weather, runs), runs)
    if 0 < len(of_case) < len(runs):
        runs = of_case
        plan.assume("The data hold several cases. The one whose name fits the question is used.")
    if plan.query.says("control_run") and not is_compared:
        runs = [run for run in runs if is_control(run.experiment)]
        if not runs:
            raise Declined("No experiment is named as a control. Name the experiment.")
    return runs


def _named_for(query: Query, weather: str, runs: list[OutputRun]) -> list[OutputRun]:
    """Keep the runs that are named for the question's weather, or else for its treatment."""
    known = set()
    for name, synonyms in _NAMED_FOR.items():
        if name == weather or query.says(name):
            known |= synonyms
    treated = {treatment.field for treatment in query.every("treatment")}
    named = [run for run in runs if known.intersection(words(run.experiment))]
    return named or [run for run in runs if treated.intersection(named_treatments(run.experiment))]


def _control(plan: PlanBuilder, names: list[str]) -> str:
    """Choose the control: the one that the question makes so, or else the one that is called so, or else its first."""
    plan.query.use("effect", "change")
    is_mentioned = plan.query.says("control_run", "a_control")
    if len(names) < 2:
        raise Declined(f"A comparison needs the output of two experiments, and there is only {names[0]}.")
    if named := plan.query.one("reference experiment"):
        if is_mentioned and not is_control(named):
            raise Declined(f"Compare the runs with the control or with {named}, and not with both.")
        return str(named)
    controls = list(filter(is_control, names))
    if not (controls or is_mentioned) and len(plan.asked.experiments) > 1:
        first = plan.asked.experiments[0]
        plan.assume(f"{first} is named first, so it is the control: each change is the other run minus {first}.")
        return first
    if len(controls) != 1:
        raise Declined(
            f'Say which runs to compare, as in "in {names[1]} relative to {names[0]}". There are: {listing(names)}.'
        )
    plan.assume(f"{controls[0]} is taken as the control, for its name.")
    return controls[0]


def _treatments(plan: PlanBuilder, control: str, runs: list[OutputRun]) -> list[str]:
    """Keep the experiments that have the question's treatment. One that the question names must have it."""
    names = [name for name in _experiments(runs) if name != control]
    asked = plan.query.every("treatment")
    if not asked:
        plan.assume("Nothing checks how the experiments were set up. They are compared as they are.")
        return names
    plan.query.use("changed_sea", "changed_soil")
    for name in names:
        if name in plan.asked.experiments:
            confirm(asked, control, [name], runs, plan.catalog.roots)
    kept, evidence = confirm(asked, control, names, runs, plan.catalog.roots)
    evidence += [f"{name} is left out, as its treatment is another." for name in names if name not in kept]
    for sentence in (*evidence, "Nothing checks whether the experiments differ in other ways."):
        plan.assume(sentence)
    return kept
