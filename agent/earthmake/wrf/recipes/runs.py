"""Which of the existing runs a question means, which of them is the control, and which time it names."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from fnmatch import fnmatchcase

from ...questions.tokens import words
from ...recipes import PlanBuilder, Query, Step
from ...runtime.core.errors import Declined, listing
from ...runtime.core.periods import DAY, Period
from ..data.runs import OutputRun, runs_in
from ..questions.patterns import Moment
from ..questions.topics import is_control
from ..questions.treatments import confirm, named_treatments
from .analyses import Runs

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
    names, control, treatments = list(dict.fromkeys(run.experiment for run in runs)), None, []
    if is_compared:
        control = _control(plan, names)
        treatments = _treatments(plan, control, [name for name in names if name != control], runs)
        names = [name for name in names if name in (control, *treatments)]
        if only_treated and not is_comparison(plan.asked):
            names, control, treatments = treatments, None, []
    runs = [run for run in runs if run.experiment in names]
    _check_length(query, runs)
    return Output(
        _source(plan, names), control, tuple(treatments), _spin_up(query), query.one("boundary_zone"), tuple(runs)
    )


def _source(plan: PlanBuilder, names: list[str]) -> Step:
    query = plan.query
    if not query.one("boundary_zone"):
        plan.assume("The whole domain is used, with its boundary zone.")
    entry = {"experiment": names, "member": list(query.members), "domain": query.one("domain")}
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
        if not any(map(is_control, names)):
            names += [run.experiment for run in runs if is_control(run.experiment)]
        elif len(names) == 1:
            return runs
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
    plan.query.use("effect", "change", "control_run")
    if len(names) < 2:
        raise Declined(f"A comparison needs the output of two experiments, and there is only {names[0]}.")
    if named := plan.query.one("reference experiment"):
        return str(named)
    controls = list(filter(is_control, names))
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


def _check_length(query: Query, runs: list[OutputRun]) -> None:
    hours = query.one("length")
    for run in runs if hours else ():
        first, last = (
            datetime.fromisoformat(str(Period(end, end + 1))[:16]) for end in (run.period.start, run.period.stop - 1)
        )
        if last - first != timedelta(hours=float(hours)):
            raise Declined(f"The output does not span {hours} hours. Name a time, as in: after 24 hours.")
