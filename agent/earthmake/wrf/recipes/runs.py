"""Which of the existing runs a question means, which of them is the control, and which time it names."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from fnmatch import fnmatchcase

import numpy as np
import xarray as xr

from ...questions.tokens import words
from ...recipes import PlanBuilder, Query, Step
from ...runtime.core.errors import Declined, listing
from ...runtime.core.grids import extent
from ...runtime.core.periods import DAY, Period
from ...runtime.geo import bearings, sphere
from ..data.runs import OutputRun, runs_in
from ..questions.patterns import Moment
from ..questions.topics import is_control
from ..questions.treatments import confirm, named_treatments
from ..runtime.output.places import positions
from ..runtime.readers import wrfout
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
            starts = set(map(start_of, self.files))
            if len(starts) > 1:
                raise Declined(f"The runs start at different times, so name the experiment for {said}.")
            return (datetime.fromisoformat(min(starts)) + timedelta(hours=moment.hours)).isoformat()[:16]
        fitting = sorted({time for run in self.files for time in times_like(moment.pattern, run.period)})
        if len(fitting) != 1:
            periods = listing(dict.fromkeys(run.period for run in self.files))
            fault = "comes more than once in" if fitting else "lies outside"
            raise Declined(f"The time {said} {fault} the output, which covers {periods}.")
        return fitting[0]

    def require_saved(self, plan: PlanBuilder, time: str) -> None:
        """Decline a time that lies between two output times."""
        for run in self.files:
            saved = [stamp.isoformat()[:16] for stamp in _loaded(plan, run)["time"].values]
            if time not in (*saved, "first", "last"):
                raise Declined(f"{run.experiment} has no output at {time}. Its times are {listing(saved)}.")

    def last_time(self) -> str:
        ends = {_ends(run)[1] for run in self.files}
        if len(ends) > 1:
            raise Declined("The runs end at different times, so name the experiment or the time.")
        return ends.pop().isoformat()[:16]

    def spans(self, hours: str) -> bool:
        return all(last - first == timedelta(hours=float(hours)) for first, last in map(_ends, self.files))

    def middle(self, plan: PlanBuilder) -> dict[str, float]:
        """Find the centre of the innermost domain, which must lie in all the runs."""
        lat, lon = _cells(plan, max(self.files, key=lambda run: run.domain))
        centre = lat.shape[0] // 2, lat.shape[1] // 2
        place = {"lat": round(float(lat[centre]), 2), "lon": round(float(lon[centre]), 2)}
        if not all(_holds(plan, run, place) for run in self.files):
            raise Declined('The runs cover different areas. Name a place, as in "at 37N 97.5W", or an experiment.')
        plan.assume(f"No place was named, so it is the centre of the domain, {sphere.in_words(**place)}.")
        return place

    def draw_difference(self, plan: PlanBuilder, cells: Step, title: str) -> None:
        """Map each treatment minus the control, if runs are compared."""
        if self.treatments:
            control = plan.step("control_cells", cells.select(experiment=self.control))
            change = self.treated(cells).effect(control=control, over="member", match=PAIRED)
            plan.figure("difference_map", change.map(title=f"{title}, minus {self.control}"))


def _loaded(plan: PlanBuilder, run: OutputRun) -> xr.DataArray:
    return wrfout.load([str(plan.catalog.roots[file.root] / file.path) for file in run.files], lazy=True)


def _cells(plan: PlanBuilder, run: OutputRun) -> tuple[np.ndarray, np.ndarray]:
    return positions(_loaded(plan, replace(run, files=run.files[:1])).isel(time=0))


def _holds(plan: PlanBuilder, run: OutputRun, place: dict[str, float]) -> bool:
    row, _ = bearings.indices_of(*_cells(plan, run), np.array([place["lat"]]), np.array([place["lon"]]))
    return bool(np.isfinite(row).all())


def _ends(run: OutputRun) -> tuple[datetime, datetime]:
    first, last = (str(Period(end, end + 1))[:16] for end in (run.period.start, run.period.stop - 1))
    return datetime.fromisoformat(first), datetime.fromisoformat(last)


def start_of(run: OutputRun) -> str:
    return run.files[0].start[:16].replace("_", "T")


def times_like(pattern: str, period: Period) -> list[str]:
    days = range(period.start // DAY * DAY, period.stop, DAY)
    times = [f"{str(Period(day, day + 1))[:10]}{pattern[10:]}" for day in days]
    return [time for time in times if fnmatchcase(time, pattern) and period.covers(Period.parse(time))]


def output(plan: PlanBuilder, weather: str = "", compares: bool = False, only_treated: bool = False) -> Output:
    """Choose the runs. With `compares`, the question may set treatments against their control.

    `weather` is "storm" or "squall" for a recipe that is about one of them. With `only_treated`, a question that names
    a treatment and no comparison is about the treated runs alone.
    """
    query = plan.query
    is_compared = compares and (is_comparison(plan.asked) or plan.asked.has("treatment"))
    runs = _named_runs(plan, is_compared) or _runs_of_weather(plan, weather, is_compared)
    runs, domains = _around_places(plan, runs)
    names, control, treatments = list(dict.fromkeys(run.experiment for run in runs)), None, []
    if is_compared:
        control = _control(plan, names)
        treatments = _treatments(plan, control, [name for name in names if name != control], runs)
        names = [name for name in names if name in (control, *treatments)]
        if only_treated and not is_comparison(plan.asked):
            names, control, treatments = treatments, None, []
    runs = [run for run in runs if run.experiment in names]
    source = _source(plan, names, domains)
    chosen = Output(source, control, tuple(treatments), _spin_up(query), query.one("boundary_zone"), tuple(runs))
    if hours := plan.asked.one("length"):
        if chosen.spans(hours):
            query.use("length")
        elif not plan.asked.has("rain", "snowfall"):  # of which it may be the interval
            raise Declined(f"The output does not span {hours} hours. Name a time, as in: after 24 hours.")
    return chosen


def _around_places(plan: PlanBuilder, runs: list[OutputRun]) -> tuple[list[OutputRun], list[str] | str | None]:
    """Keep the runs that hold the question's places, and give the domains to which that or the question limits them."""
    places, domain = plan.asked.every("place"), plan.query.one("domain")
    runs = [run for run in runs if run.domain == domain] or runs
    if not places:
        return runs, domain
    kept = [run for run in runs if all(_holds(plan, run, place) for place in places)]
    if not kept:
        named = " or ".join(sphere.in_words(**place) for place in places)
        boxes = listing(dict.fromkeys(str(extent(_loaded(plan, run))) for run in runs))
        raise Declined(f"{named} lies outside the domain, which is within {boxes}.")
    if len(kept) == len(runs):
        return runs, domain
    outside = listing(dict.fromkeys(f"{run.experiment} {run.domain}" for run in runs if run not in kept))
    plan.assume(f"These do not reach the place, and are left out: {outside}.")
    return kept, domain or sorted({run.domain for run in kept})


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
    """Give the runs that the question names. A treatment that is named alone brings the control of its case."""
    runs, names = runs_in(plan.catalog)[0], list(plan.query.experiments)
    control = plan.asked.one("reference experiment")
    if names and is_compared and not control:
        starts = {start_of(run) for run in runs if run.experiment in names}
        runs = [run for run in runs if start_of(run) in starts]
        if len(names) == 1 and not is_control(names[0]):
            names += [run.experiment for run in runs if is_control(run.experiment)]
        elif len(names) == 1:
            return runs
        elif plan.asked.has("control_run", "against_control", "treatment"):
            names += [run.experiment for run in runs if is_control(run.experiment)]
    return [run for run in runs if run.experiment in (control, *names)] if names else []


def _runs_of_weather(plan: PlanBuilder, weather: str, is_compared: bool) -> list[OutputRun]:
    """Where the data hold several cases, take a question about a squall line to mean the runs named for one."""
    runs = runs_in(plan.catalog)[0]
    starts = set(map(start_of, _named_for(plan.asked, weather, runs)))
    if starts and starts != set(map(start_of, runs)):
        runs = [run for run in runs if start_of(run) in starts]
        plan.assume("The data hold several cases. The one whose name fits the question is used.")
    if plan.query.says("control_run") and not is_compared:
        runs = [run for run in runs if is_control(run.experiment)]
        if not runs:
            raise Declined("No experiment is named as a control. Name the experiment.")
    return runs


def _named_for(query: Query, weather: str, runs: list[OutputRun]) -> list[OutputRun]:
    """Keep the runs that are named for the question's weather, or else for its treatment."""
    known = {word for name, own in _NAMED_FOR.items() if name == weather or query.says(name) for word in own}
    treated = {treatment.field for treatment in query.every("treatment")}
    named = [run for run in runs if known.intersection(words(run.experiment))]
    return named or [run for run in runs if treated.intersection(named_treatments(run.experiment))]


def _control(plan: PlanBuilder, names: list[str]) -> str:
    """Choose the control: the one that the question makes so, or else the one that is called so, or else its first."""
    plan.query.use("effect", "change")
    is_mentioned = plan.query.says("control_run", "against_control")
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


def _treatments(plan: PlanBuilder, control: str, names: list[str], runs: list[OutputRun]) -> list[str]:
    """Keep the experiments that have the question's treatment. One that the question names must have it."""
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
