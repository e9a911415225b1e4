"""The two topics: experiments to run, and output that exists."""

import re

from ...catalog import Catalog
from ...questions import numbers
from ...questions.cases import contrasts
from ...questions.lexicon import Pattern, Phrases, Topic, meaning
from ...questions.query import Query
from ...questions.tokens import Reading, Token, normalise, words
from ...runtime.core.errors import Declined, listing
from ..data.cases import cases_in
from ..data.runs import runs_in, unreadable_output
from . import changes
from .patterns import IN_OUTPUT, SET_UP, SPIN_UPS, TREATMENTS
from .schemes import runs_by_scheme
from .storms import observed_names

CONTROL_WORDS = {"control", "ctrl", "ctl", "cntl", "baseline", "reference", "ref"}
# What makes a name the control: "YSU as the control", "YSU (control)", "the YSU control", or "the control is YSU".
_AS_CONTROL = r"\s+(as|is|being)\s+((the|a|my|our)\s+)?(control|ctrl|baseline)\b"
_CONTROL_AFTER = re.compile(rf"(\s+(run|scheme))?({_AS_CONTROL}|\s*\((the\s+)?control\))")
_CONTROL_BEFORE = re.compile(r"\bcontrol(\s+run)?(\s+(is|being)\s+|\s*\()$")
_CONTROL_NEXT = re.compile(r"\s+control\b")


def _case_names(catalog: Catalog) -> Phrases:
    found = changes.names(catalog) | meaning(path.name for path in catalog.roots.values() if not path.suffix)
    for name in cases_in(catalog).folders:
        found |= meaning([name, f"{name} case", f"case {name}"], ("case", name), ("term", "wrf"))
    return found


def _experiment_queries(reading: Reading, catalog: Catalog) -> list[Query]:
    changes.join(reading, catalog)
    _read_as_control(reading, "scheme")
    if reading.says("control_run") and re.search(_AS_CONTROL, reading.text):
        raise Declined("The control is the case as it is, or one of the schemes. For another, write a plan.")
    return [reading.query()]


def _read_as_control(reading: Reading, kind: str) -> None:
    """Read "with YSU as the control" as "relative to YSU"."""
    for token in reading.tokens:
        if token.kind != kind:
            continue
        after = _CONTROL_AFTER.match(reading.text, token.end)
        if not after and reading.text.endswith("the ", 0, token.start):
            after = _CONTROL_NEXT.match(reading.text, token.end)
        if said := after or _CONTROL_BEFORE.search(reading.text, 0, token.start):
            reading.tokens = [other for other in reading.tokens if not _is_read_with(other, said)]
            reading.swap(token, token.but(role="reference"))


def _is_read_with(token: Token, said: re.Match[str]) -> bool:
    """Tell whether a token is part of the words that name the control. "Against the control" still compares."""
    if token.value == "effect":
        return False
    return token.start < said.end() and token.end > said.start()


def _with_observed(names: Phrases, catalog: Catalog) -> Phrases:
    """Add what a run can be scored against. That may take over the name of a folder, and not that of a run."""
    return names | observed_names(catalog) | {phrase: meanings for phrase, meanings in names.items() if meanings}


def _has_output(catalog: Catalog) -> bool:
    """Tell whether there are runs. Where broken output is all the data, say what is wrong with it."""
    runs = runs_in(catalog)
    unreadable = unreadable_output(catalog)
    if unreadable and not (runs or catalog.records or cases_in(catalog).folders):
        raise Declined(" ".join(unreadable[:5]))
    return bool(runs)


def _run_names(catalog: Catalog) -> Phrases:
    found: Phrases = {}
    for path in catalog.roots.values():  # the data's own folders may be mentioned, and mean nothing
        found |= meaning(path.parts[-2:])
    found |= runs_by_scheme(catalog)
    for run in runs_in(catalog):
        found |= meaning([run.member], ("member", run.member))
        found |= meaning([run.experiment], ("experiment", run.experiment))
    found.pop((), None)  # a name such as "/" has no words
    return found


def _output_patterns(catalog: Catalog) -> list[Pattern]:
    """Put the names in the data first: spelt so, dry_soil and sst+2K are names, and not the words of a treatment."""
    runs = runs_in(catalog)
    spelt = {}
    is_one_run_each = len({run.experiment for run in runs}) == len(runs)
    for run in runs:
        if re.search(r"[-+_]", run.experiment) or run.experiment in CONTROL_WORDS:
            spelt[run.experiment] = run.experiment
        if is_one_run_each:  # then a file's name stands for its experiment
            for file in run.files:
                spelt[(catalog.roots[file.root] / file.path).name] = run.experiment
    names = [_name_pattern(text, experiment) for text, experiment in spelt.items()]
    return [*names, *IN_OUTPUT, *SPIN_UPS, *TREATMENTS, *numbers.LEVELS, *numbers.UNITS]


def _name_pattern(text: str, experiment: str) -> Pattern:
    return Pattern(rf"{re.escape(normalise(text))}(?!_)", lambda m: [("experiment", experiment)])


def _output_queries(reading: Reading, catalog: Catalog) -> list[Query]:
    """List the ways to take a question about output: as it stands, and as two times, levels or runs."""
    _read_lowest_pressure(reading)
    _read_as_control(reading, "experiment")
    whole = reading.query()
    is_between_times = whole.has("reference moment") and not whole.has("rain", "treatment", "reference experiment")
    if is_between_times:
        for term in ("change", "effect", "total"):
            reading.rename(term, "difference")
    return [whole, *contrasts(reading, ("level", "experiment", "member", "moment"), Reading.query)]


def _read_lowest_pressure(reading: Reading) -> None:
    """Read "the lowest pressure" as one number of that field, unless the storm is followed through time."""
    said = reading.query()
    is_followed = said.says("track", "peak", "warm_core", "steering")
    is_series = said.has("series", "when", "each_time", "eye", "overview", "every", "mark")
    is_number = (said.says("lowest_slp") and not is_series) or (said.says("intensity") and said.has("moment"))
    is_of_experiment = said.has("effect", "treatment") and not said.has("moment")
    if is_followed or is_of_experiment or not is_number:
        reading.rename("lowest_slp", "intensity")
        return
    reading.rename("lowest_slp", "lowest")
    reading.rename("intensity", "lowest")
    reading.tokens.append(Token("field", "slp", typed="sea level pressure"))


def _experiments_in_words(catalog: Catalog) -> list[str]:
    names = dict.fromkeys(run.experiment for run in runs_in(catalog))
    return [f"The experiments are: {listing(names, 30)}."]


EXPERIMENT = Topic(
    "wrf experiment",
    has_data=lambda catalog: bool(cases_in(catalog).folders or cases_in(catalog).grib),
    queries=_experiment_queries,
    patterns=lambda catalog: [*TREATMENTS, *SPIN_UPS, *SET_UP, *changes.patterns(catalog)],
    names=lambda catalog: _with_observed(_case_names(catalog), catalog),
    extends="wrf verification",
    contents=lambda catalog: [f"The cases are: {listing(cases_in(catalog).folders, 30)}."],
)
OUTPUT = Topic(
    "wrf output",
    has_data=_has_output,
    queries=_output_queries,
    patterns=_output_patterns,
    names=lambda catalog: _with_observed(_run_names(catalog), catalog),
    extends="wrf verification",
    contents=_experiments_in_words,
)


def is_control(experiment: str) -> bool:
    return not CONTROL_WORDS.isdisjoint(words(experiment))
