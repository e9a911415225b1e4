"""The lexicon for questions about existing WRF output."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..catalog import Catalog
from ..runtime.core.periods import FULL_MONTH_NAMES
from ..runtime.geo import sphere
from . import scanners
from .lexicon import Lexicon, language, meaning, normalise, vocabulary, words
from .scanners import Meaning
from .wrf_scanners import HOURS, SPIN_UPS
from .wrfout_treatments import Treatment

_N = r"(\d+(?:\.\d+)?)"
_MONTH = "(?P<month>" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in FULL_MONTH_NAMES) + r")\.?"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?:,?\s+(?P<year>\d{4}))?"
_CLOCK = r"(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::00)?(?:\s*(?:utc|z))?|(?:00)?\s*(?:utc|z))"
_DATES = (rf"{_MONTH}\s+{_DAY}{_YEAR}", rf"{_DAY}\s+{_MONTH}{_YEAR}", r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)")
_MOMENTS = (
    *(rf"{_CLOCK},?\s+(?:on\s+)?{date}" for date in _DATES),
    *(rf"{date},?\s+(?:at\s+)?{_CLOCK}" for date in _DATES),
    rf"{_DATES[2]}[t_ ](?P<hour>\d\d)(?::(?P<minute>\d\d)(?::00)?)?z?",
    _CLOCK,
)
_EXTREME = r"(?:(?:its|the|their)\s+)?(min(?:imum)?|lowest|max(?:imum)?|highest|largest)"
_EXTREMES = rf"{_EXTREME}(?:\s+and\s+{_EXTREME})?"
# The extremes of intensity and of convergence are phrases of their own.
_MARK = re.compile(
    rf"(?:mark|marking|highlight|label)\s+{_EXTREMES}\b(?!\s+(?:intensity|convergence|central|pressure))"
    rf"|{_EXTREMES}\s+(?:marked|highlighted)\b"
)
_SIGNED_SEA = re.compile(r"(?:sea[\s-]+plus[\s-]+|\+\s*)(\d+(?:\.\d+)?)\s*k\b")
_JOINT = re.compile(r"\s+(?:of\s+the\s+run\s+)?(?:and|to)\s+")
_CLOCKS = re.compile(r"(?:between|from)\s+(\d\d?)\s+(?:and|to)\s+(\d\d?)\s*(?:utc|z)\b")
_FIRST_HOURS = re.compile(rf"(?:in|over|during)\s+the\s+first\s+{HOURS}\b")
_SPAN = re.compile(r"(?:from|to|through|between)\s+")
_ENDS = re.compile(r"(?:the\s+)?(?:start|end|(?:first|initial|last|final)\s+(?:output\s+)?time)\b")
# Filler in a question about climate, but a run of hours or days cannot be divided by them.
_NO_FILLER = {
    "year",
    "years",
    "month",
    "months",
    "season",
    "decade",
    "decades",
    "band",
    "belt",
    "sector",
    "basin",
    "latitudes",
}


@dataclass(frozen=True)
class Moment:
    pattern: str  # in ISO form, with question marks for the parts that were not said
    said: str
    hours: float | None = None  # after the first output time, in place of a pattern

    def __str__(self) -> str:
        return self.said


def _moment(match: re.Match[str]) -> Meaning:
    said = match.groupdict()
    if (month := said.get("month")) and not month.isdigit():
        month = str([name[:3] for name in FULL_MONTH_NAMES].index(month[:3]) + 1)
    day = "-".join((part or "??").zfill(2) for part in (month, said.get("day")))
    pattern = f"{said.get('year') or '????'}-{day}T{said['hour'].zfill(2)}:{said['minute'] or '00'}"
    return "moment", Moment(pattern, f'"{match[0]}"')


def _elapsed(match: re.Match[str]) -> Meaning:
    return "moment", Moment("", f'"{match[0]}"', float(match[1]))


def _place(match: re.Match[str]) -> Meaning:
    lat, lon = (float(match[at]) * (-1 if match[at + 1] in "sw" else 1) for at in (1, 3))
    return "place", {"lat": lat, "lon": lon}


_SCANNERS: list[tuple[str, Callable[[re.Match[str]], Meaning]]] = [
    *((pattern, _moment) for pattern in _MOMENTS),
    (rf"(?:at|after|by)\s+(?:\+\s*)?{HOURS}(?:\s+of\s+(?:the\s+)?(?:simulation|integration|run))?", _elapsed),
    (
        rf"{HOURS}\s+(?:into\s+the\s+(?:run|simulation|forecast)|after\s+(?:the\s+)?(?:start|initiali[sz]ation))",
        _elapsed,
    ),
    (rf"(?:t\s*\+\s*|(?:forecast\s+)?hour\s+){_N}(?:\s*h)?", _elapsed),
    (rf"(?:the|this|its)\s+(?:whole\s+|full\s+|entire\s+)?{HOURS}", lambda m: ("length", float(m[1]))),
    (rf"(?:over|during|in)\s+{HOURS}|{_N}-(?:h|hour)", lambda m: ("length", float(m[1] or m[2]))),
    (rf"every\s+{HOURS}", lambda m: ("every", f"{m[1]} h")),
    (rf"{_N}[\s-]*(?:hourly|(?:h|hour)\s+intervals)", lambda m: ("every", f"{m[1]} h")),
    (r"every\s+hour|hourly", lambda m: ("every", "1 h")),
    *((pattern, lambda m: ("spin_up", f"{m[1]} h")) for pattern in SPIN_UPS),
    (rf"(?:within|out\s+to)\s+(?:a\s+(?:range|radius)\s+of\s+)?{_N}\s*km", lambda m: ("radius", f"{m[1]} km")),
    (r"(?:domain\s+d?|d)0?(\d\d?)", lambda m: ("domain", f"d{int(m[1]):02}")),
    (rf"{_N}\s*°?\s*([ns]),?\s*{_N}\s*°?\s*([ew])", _place),
]
_COMPILED = [(re.compile(rf"(?:{pattern})(?![a-z0-9]|[.:]\d)"), read) for pattern, read in _SCANNERS]


def field_words(name: str) -> str:
    """What a question calls a field."""
    return str(vocabulary("wrfout")["fields"][name][0])


def place_words(place: dict[str, float]) -> str:
    return sphere.in_words(place["lat"], place["lon"])


class OutputLexicon(Lexicon):
    def __init__(self, catalog: Catalog) -> None:
        runs, self.phrases = catalog.wrf_output[0], {}
        # Spelt as in the data, dry_soil and sst+2K are names, though their words are those of a treatment.
        self.spelt = {normalise(run.experiment): run.experiment for run in runs if re.search(r"[-+_]", run.experiment)}
        for run in runs:
            self.phrases |= meaning([run.member], ("member", run.member)) if words(run.member) else {}
            self.phrases |= meaning([run.experiment], ("experiment", run.experiment)) if words(run.experiment) else {}
            files = [normalise((catalog.roots[file.root] / file.path).name) for file in run.files]
            self.spelt |= dict.fromkeys(
                files if len({other.experiment for other in runs}) == len(runs) else (), run.experiment
            )
        folders = [part for path in catalog.roots.values() for part in path.parts[-2:] if words(part)]
        self.phrases = meaning(folders) | self.phrases
        self.phrases |= meaning([word for word in vocabulary()["filler"] if word not in _NO_FILLER])
        self.phrases |= meaning(
            [idiom for idiom in vocabulary()["idioms"] if "year" not in idiom and "atmos" not in idiom]
        )
        for entry in vocabulary("wrfout")["treatments"]:
            self.phrases |= meaning(entry["words"], ("treatment", Treatment(*entry["means"])), ("cue", "treated"))
        self.phrases |= language("wrfout")
        for name in {run.experiment for run in runs} & set(vocabulary("wrfout")["cues"]["control_run"]):
            self.phrases |= meaning([name], ("experiment", name))

    def scan(self, text: str, start: int) -> Iterator[tuple[int, list[Meaning]]]:
        for spelt, name in self.spelt.items():
            if text.startswith(spelt, start) and not re.match(r"\w", text[start + len(spelt) :]):
                yield start + len(spelt), [("experiment", name)]
        for pattern, read in _COMPILED:
            if match := pattern.match(text, start):
                yield match.end(), [read(match)]
        if match := _MARK.match(text, start):
            yield (
                match.end(),
                [("mark", "min" if word[:3] in ("min", "low") else "max") for word in match.groups() if word],
            )
        if span := _SPAN.match(text, start):
            for end, first in self._moments(text, span.end()):
                yield end, [("span of time", f'"{text[start:end]}"')]
                joint = _JOINT.match(text, end)
                for stop, last in self._moments(text, joint.end()) if joint else ():
                    yield stop, _interval(first, last)
        if match := _CLOCKS.match(text, start):
            yield (
                match.end(),
                _interval(*(Moment(f"????-??-??T{hour:0>2}:00", f'"{hour} UTC"') for hour in match.groups())),
            )
        if match := _FIRST_HOURS.match(text, start):
            yield match.end(), _interval("first", _elapsed(match)[1])
        if match := _SIGNED_SEA.match(text, start):
            yield match.end(), [("treatment", Treatment.by("sea", float(match[1]))), ("cue", "treated")]
        for end, meanings in scanners.scan(text, start):
            if meanings[0][0] in ("level", "unit") and len(meanings) == 1:
                yield end, meanings
            elif meanings[0][0] in ("sea_change", "soil_factor"):
                field, number = meanings[0][0].split("_")[0], float(meanings[0][1].split()[0])
                yield end, [("treatment", Treatment.by(field, number - (field == "soil"))), ("cue", "treated")]

    def _moments(self, text: str, start: int) -> Iterator[tuple[int, Moment | str]]:
        if match := _ENDS.match(text, start):
            yield match.end(), "last" if re.search("end|last|final", match[0]) else "first"
        for pattern, read in (*_COMPILED, (re.compile(rf"{HOURS}\b"), _elapsed)):
            if read in (_moment, _elapsed) and (match := pattern.match(text, start)):
                yield match.end(), read(match)[1]


def _interval(first: Moment | str, last: Moment | str) -> list[Meaning]:
    return [("role", "reference"), ("moment", first), ("moment", last)]
