"""What existing WRF output settles once a recipe's slots are filled: the runs, their control, the date, the field."""

from fnmatch import fnmatchcase
from typing import Any

from ..catalog.wrfout import OutputRun
from ..runtime.errors import Declined, listing
from ..runtime.periods import DAY, Period
from ..runtime.wrfout.table import fields
from .lexicon import words
from .recipe import Recipe
from .wrfout_words import field_words, weather_words

CONTROL_WORDS = {"control", "ctrl", "ctl", "cntl", "baseline", "reference", "ref"}
NEAR_GROUND = {
    "tc": "T2",
    "td": "td2",
    "rh": "rh2",
    "theta": "theta2",
    "wspd": "wspd10",
    "vort": "vort10",
    "dbz": "mdbz",
}
ZERO_AT_START = ("LH", "HFX", "PBLH")


def settle_output(
    recipe: Recipe, values: dict[str, Any], cues: set[str], runs: list[OutputRun]
) -> tuple[dict[str, Any], list[str]]:
    """The values with the facts that templates may use, and the assumptions made for them."""
    values, said = dict(values), list[str]()
    if values["experiments"] and values.get("control"):
        values["experiments"] = list(dict.fromkeys([values["control"], *values["experiments"]]))
    runs = _chosen(recipe, values, cues, runs, said)
    if "control" in values:
        _settle_control(values, cues, list(dict.fromkeys(run.experiment for run in runs)), said)
    if "?" in (values.get("time") or ""):
        values["time"] = _dated(values["time"], runs)
    if len(values.get("places") or [0, 0]) != 2:
        raise Declined("A cross-section runs between two places, as in: from 20°N 120°E to 21°N 126°E.")
    if recipe.slots.get("field") and recipe.slots["field"].required:
        _settle_field(values, runs, said)
    return values, said


def _chosen(
    recipe: Recipe, values: dict[str, Any], cues: set[str], runs: list[OutputRun], said: list[str]
) -> list[OutputRun]:
    """Where the data hold several cases, a question about a squall line means the runs that are named for one."""
    names = values["experiments"]
    if names and len(names) == 1 and "control" in values and cues & {"effect", "treated"}:
        starts = {run.files[0].start for run in runs if run.experiment in names}
        controls = [run.experiment for run in runs if run.files[0].start in starts and _is_control(run.experiment)]
        names = values["experiments"] = (
            None if controls and names[0] in controls else list(dict.fromkeys(controls + names))
        )
        runs = [run for run in runs if run.files[0].start in starts]
    if names:
        return [run for run in runs if run.experiment in names]
    subjects = {"storm", "squall"} & {*recipe.allows, *(cue for group in recipe.needs for cue in group)}
    subjects = subjects & cues if len(subjects) > 1 else subjects
    known = {word for subject in subjects for word in weather_words()["cues"][subject]}
    named = [run for run in runs if known & set(words(run.experiment))]
    if named and {run.files[0].start for run in runs} - {run.files[0].start for run in named}:
        runs = [run for run in runs if run.files[0].start in {other.files[0].start for other in named}]
        said.append("The data hold several cases. The one whose name fits the question is used.")
    values["experiments"] = list(dict.fromkeys(run.experiment for run in runs))
    return runs


def _is_control(name: str) -> bool:
    return bool(CONTROL_WORDS & set(words(name)))


def _settle_control(values: dict[str, Any], cues: set[str], names: list[str], said: list[str]) -> None:
    controls = [values["control"]] if values["control"] else list(filter(_is_control, names))
    if values["control"] or cues & {"effect", "treated"}:
        if len(names) < 2:
            raise Declined(f"A comparison needs the output of two experiments, and there is only {names[0]}.")
        if len(controls) != 1:
            raise Declined(
                f'Say which runs to compare, as in "in {names[1]} relative to {names[0]}". There are: {listing(names)}.'
            )
        if not values["control"]:
            said.append(f"{controls[0]} is taken as the control, for its name.")
        values |= {"control": controls[0], "treatments": [name for name in names if name != controls[0]]}
        said.append("Nothing checks how the experiments were set up. They are compared as they are.")
    else:
        values["treatments"] = []


def _dated(time: str, runs: list[OutputRun]) -> str:
    """The one time of the runs that fits a time with no year, or with no date."""
    days = {day for run in runs for day in range(run.period.start // DAY * DAY, run.period.stop, DAY)}
    times = (f"{str(Period(day, day + 1))[:10]}{time[10:]}" for day in sorted(days))
    fitting = [one for one in times if fnmatchcase(one, time) and any(r.period.covers(Period.parse(one)) for r in runs)]
    if len(fitting) != 1:
        periods = listing(dict.fromkeys(run.period for run in runs))
        fault = "comes more than once in" if fitting else "lies outside"
        raise Declined(f"The time {time.lstrip('?-T').replace('T', ' ')} {fault} the output, which covers {periods}.")
    return fitting[0]


def _settle_field(values: dict[str, Any], runs: list[OutputRun], said: list[str]) -> None:
    name = values["field"]
    if "level" in values and not values["level"] and fields()[name].shape == "volume":
        if name not in NEAR_GROUND:
            raise Declined(f'Name a level, as in "{field_words(name)} at 500 hPa", or ask for a cross-section.')
        values["field"] = NEAR_GROUND[name]
        said.append(f"No level was named, so the field is the {fields()[values['field']].long_name}.")
    from_start = any(str(run.period)[:16] == run.files[0].start[:16].replace("_", "T") for run in runs)
    if name in ZERO_AT_START and from_start and not values["spin_up"] and not values["time"]:
        values["first_left_out"] = True
        said.append("The first output time is left out, as this field is zero at the start of a run.")
