"""What existing WRF output settles once a recipe's slots are filled: the runs, their control, the date, the field."""

from datetime import datetime, timedelta
from fnmatch import fnmatchcase
from typing import Any

from ..catalog import Catalog
from ..runtime.core.errors import Declined, listing
from ..runtime.core.periods import DAY, Period
from ..wrf.data.runs import OutputRun
from ..wrf.runtime.output.table import fields
from .lexicon import vocabulary, words
from .recipe import Recipe
from .wrfout_treatments import confirm, named_treatments
from .wrfout_words import Moment, field_words

CONTROL_WORDS = {"control", "ctrl", "ctl", "cntl", "baseline", "reference", "ref"}
COMPARING = {"effect", "treated", "contrasted", "treated_run"}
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
STRONGEST_IS_HIGHEST = ("wspd", "wspd10", "dbz", "mdbz", "wa", "mcape", "LH", "HFX")
STATISTICS = {"lowest": "min", "highest": "max", "strongest": "max", "mean": "mean"}


def settle_output(
    recipe: Recipe, values: dict[str, Any], cues: set[str], catalog: Catalog
) -> tuple[dict[str, Any], list[str]]:
    """The values with the facts that templates may use, and the assumptions made for them."""
    values, said = dict(values), list[str]()
    if values["experiments"] and values.get("control"):
        values["experiments"] = list(dict.fromkeys([values["control"], *values["experiments"]]))
    if values["spin_up"] and not float(values["spin_up"].split()[0]):
        values["spin_up"] = None
    named = values["experiments"] or []
    runs = _chosen(recipe, values, cues, catalog.wrf_output[0], said)
    if "control" in values:
        _settle_control(values, cues, list(dict.fromkeys(run.experiment for run in runs)), said)
        _settle_treatment(values, named, runs, catalog, said)
        if "treated_run" in cues:
            values |= {"experiments": values["treatments"], "treatments": [], "control": None}
        runs = [run for run in runs if run.experiment in values["experiments"]]
    if values.get("length") and any(_hours(run) != values["length"] for run in runs):
        raise Declined(f"The output does not span {values['length']:g} hours. Name a time, as in: after 24 hours.")
    values |= {name: _dated(value, runs) for name, value in values.items() if isinstance(value, Moment)}
    if values.get("time") and "peak" in cues:
        said.append("The time that was named is used. Nothing checks that the storm is at its peak then.")
    if str(values.get("level")).endswith("m"):
        said.append("The level is a height above sea level, not above the ground.")
    if len(values.get("places") or [0, 0]) != 2:
        raise Declined("A cross-section runs between two places, as in: from 20°N 120°E to 21°N 126°E.")
    if "field" in values and recipe.slots["field"].required:
        _settle_field(values, runs, said)
    if "field" in values and "mark" in values:
        _settle_statistic(values, cues, said)
    if "since" in values:
        _settle_rain(values, cues, said)
    return values, said


def _chosen(
    recipe: Recipe, values: dict[str, Any], cues: set[str], runs: list[OutputRun], said: list[str]
) -> list[OutputRun]:
    """Where the data hold several cases, a question about a squall line means the runs that are named for one."""
    names = values["experiments"]
    if names and "control" in values and not values["control"] and cues & COMPARING:
        starts = {run.files[0].start for run in runs if run.experiment in names}
        runs = [run for run in runs if run.files[0].start in starts]
        controls = list(dict.fromkeys(run.experiment for run in runs if _is_control(run.experiment)))
        if not any(map(_is_control, names)):
            names = values["experiments"] = [*controls, *names]
        elif len(names) == 1:
            names = values["experiments"] = None
    if names:
        return [run for run in runs if run.experiment in names]
    subjects = {"storm", "squall"} & {*recipe.allows, *(cue for group in recipe.needs for cue in group)}
    subjects = subjects & cues if len(subjects) > 1 else subjects
    known = {word for subject in subjects for word in vocabulary("wrfout")["cues"][subject]}
    named = [run for run in runs if known & set(words(run.experiment))]
    treated = {asked.field for asked in values.get("treatment") or ()}
    named = named or [run for run in runs if treated & set(named_treatments(run.experiment))]
    if named and {run.files[0].start for run in runs} - {run.files[0].start for run in named}:
        runs = [run for run in runs if run.files[0].start in {other.files[0].start for other in named}]
        said.append("The data hold several cases. The one whose name fits the question is used.")
    if "control_run" in cues and not cues & COMPARING:
        runs = [run for run in runs if _is_control(run.experiment)]
        if not runs:
            raise Declined("No experiment is named as a control. Name the experiment.")
    values["experiments"] = list(dict.fromkeys(run.experiment for run in runs))
    return runs


def _is_control(name: str) -> bool:
    return bool(CONTROL_WORDS & set(words(name)))


def _settle_control(values: dict[str, Any], cues: set[str], names: list[str], said: list[str]) -> None:
    controls = [values["control"]] if values["control"] else list(filter(_is_control, names))
    if values["control"] or cues & COMPARING:
        if len(names) < 2:
            raise Declined(f"A comparison needs the output of two experiments, and there is only {names[0]}.")
        if len(controls) != 1:
            raise Declined(
                f'Say which runs to compare, as in "in {names[1]} relative to {names[0]}". There are: {listing(names)}.'
            )
        if not values["control"]:
            said.append(f"{controls[0]} is taken as the control, for its name.")
        values |= {"control": controls[0], "treatments": [name for name in names if name != controls[0]]}
    else:
        values["treatments"] = []


def _settle_treatment(
    values: dict[str, Any], named: list[str], runs: list[OutputRun], catalog: Catalog, said: list[str]
) -> None:
    """Keep the experiments that have the question's treatment. One that the question names must have it."""
    if asked := values["treatment"]:
        control, names = values["control"], values["treatments"]
        for name in (name for name in names if name in named):
            confirm(asked, control, [name], runs, catalog.roots)
        kept, evidence = confirm(asked, control, names, runs, catalog.roots)
        values |= {"treatment": list(map(str, asked)), "treatments": kept}
        values["experiments"] = [name for name in values["experiments"] if name in (control, *kept)]
        said += [
            *evidence,
            *(f"{name} is left out, as its treatment is another." for name in names if name not in kept),
        ]
        said.append("Nothing checks whether the experiments differ in other ways.")
    elif values["treatments"]:
        said.append("Nothing checks how the experiments were set up. They are compared as they are.")


def _settle_statistic(values: dict[str, Any], cues: set[str], said: list[str]) -> None:
    """A map of the minimum is that of each cell over time. At one time, the minimum is a place to mark."""
    asked = {STATISTICS[cue] for cue in cues & set(STATISTICS)}
    if "area mean" in cues and asked - {"mean"}:
        raise Declined("Ask for the area mean over time, in which its extremes can be read.")
    if "strongest" in cues and values["field"] not in STRONGEST_IS_HIGHEST:
        raise Declined(f'Say "highest" or "lowest" for the {field_words(values["field"])}.')
    if values["time"] and cues & {"series", "each time"}:
        raise Declined("Ask for one time or for a series over time, not both.")
    if {"map", "each time"} <= cues:
        raise Declined("A map shows one time, or the minimum, maximum or mean over time. Name one of them.")
    if len(asked) > 1 and ("map" in cues or "mean" in asked):
        raise Declined("Ask for one of the minimum, the maximum and the mean at a time.")
    if "map" in cues and "mean" in asked and values["time"]:
        raise Declined('One time has no mean to map. Leave out the time, or ask for the "area mean".')
    if "map" in cues and asked and not values["time"]:
        values["statistic"] = min(asked)
        said.append("The map is taken over the output times in each cell. What lies between them is not seen.")
    elif not values["time"]:
        said.append("No time was named, so the map shows the last. The numbers are of all output times.")
    if "map" not in cues and not values["mark"] and len(asked) + ("area mean" in cues) == 1:
        values["number"] = {"min": "lowest", "max": "highest"}.get(min(asked, default=""), "area mean")
    if len(asked) == 1 and asked != {"mean"}:
        values["mark"] = values["mark"] or min(asked)


def _settle_rain(values: dict[str, Any], cues: set[str], said: list[str]) -> None:
    values["averaged"] = bool(cues & {"mean", "area mean"}) and not cues & {"highest", "strongest"}
    if {"map", "mean"} <= cues:
        raise Declined('The map is of the total precipitation, not of a mean. Ask for the total, or its "area mean".')
    if "centre" in cues and not (values["mark"] or cues & {"highest", "strongest"}):
        raise Declined("Precipitation is given for the domain and at its maximum, not at a centre.")
    if values["time"] and values["spin_up"]:
        raise Declined(
            "Precipitation up to a time counts from the start of the run. Leave out the time or the spin-up."
        )
    if values["time"] and not values["since"]:
        said.append("The precipitation is the total from the start of the run up to that time, not a rate.")


def _ends(run: OutputRun) -> list[datetime]:
    return [
        datetime.fromisoformat(str(Period(time, time + 1))[:16]) for time in (run.period.start, run.period.stop - 1)
    ]


def _hours(run: OutputRun) -> float:
    first, last = _ends(run)
    return (last - first) / timedelta(hours=1)


def _dated(moment: Moment, runs: list[OutputRun]) -> str:
    """The one time of the runs that fits a time with no year, with no date, or in hours from their start."""
    if moment.hours is not None:
        starts = {run.files[0].start[:16].replace("_", "T") for run in runs}
        if len(starts) > 1:
            raise Declined(f"The runs start at different times, so name the experiment for {moment}.")
        return (datetime.fromisoformat(min(starts)) + timedelta(hours=moment.hours)).isoformat()[:16]
    time = moment.pattern
    days = {day for run in runs for day in range(run.period.start // DAY * DAY, run.period.stop, DAY)}
    times = (f"{str(Period(day, day + 1))[:10]}{time[10:]}" for day in sorted(days))
    fitting = [one for one in times if fnmatchcase(one, time) and any(r.period.covers(Period.parse(one)) for r in runs)]
    if len(fitting) != 1:
        periods = listing(dict.fromkeys(run.period for run in runs))
        fault = "comes more than once in" if fitting else "lies outside"
        raise Declined(f"The time {moment} {fault} the output, which covers {periods}.")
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
