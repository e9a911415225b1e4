"""Patterns for treatments, and for the times and places in a run."""

import re
from dataclasses import dataclass
from functools import partial

from ...questions.dates import MONTH, month_number
from ...questions.lexicon import Meaning, Pattern
from ...questions.numbers import COUNTS, NUMBER
from ...questions.places import signed
from .treatments import Treatment

_N = rf"(?P<n>{NUMBER}|{'|'.join(COUNTS)})"
KELVIN = rf"(?P<sign>[-+]\s*)?{_N}[\s-]*(?:k|kelvins?|°\s*c|c|deg(?:ree)?s?(?:\s+(?:celsius|c|k))?|°)"
_SEA = r"(?:the\s+)?(?:global\s+)?(?:ssts?|sea[\s-]surface(?:\s+temperatures?)?|(?:seas?|oceans?)(?:\s+temperatures?)?)"
_SOIL = r"(?:the\s+)?(?:initial\s+)?soil[\s-](?:moisture|water)"
_UP = r"warm(?:er|ing|ed)?|hotter|higher|rais(?:e|ing|ed)|rise|increas(?:e|ing|ed)|more|wetter"
_DOWN = (
    r"cool(?:er|ing|ed)?|cold(?:er)?|low(?:er(?:ing|ed)?)?|reduc(?:e|ing|ed|tion)|decreas(?:e|ing|ed)|cut(?:ting)?|less"
)
WAY = rf"(?:{_UP}|(?P<down>{_DOWN}|drier|dry(?:ing)?|dried))"
IS = r"\s+(?:(?:that\s+)?(?:is|are|was|were)\s+)?"
SHARE = rf"(?:{_N}\s*(?:%|percent|per\s+cent)|half)"
_HOURS = rf"({NUMBER})[\s-]*(?:h|hrs?|hours?)"

_MONTH = rf"(?P<month>{MONTH})\.?"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?:,?\s+(?P<year>\d{4}))?"
_CLOCK = r"(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::00)?(?:\s*(?:utc|z))?|(?:00)?\s*(?:utc|z))"
_DATES = (rf"{_MONTH}\s+{_DAY}{_YEAR}", rf"{_DAY}\s+{_MONTH}{_YEAR}", r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)")
_TIMES = (
    *(rf"{_CLOCK},?\s+(?:on\s+)?{date}" for date in _DATES),
    *(rf"{date},?\s+(?:at\s+)?{_CLOCK}" for date in _DATES),
    rf"{_DATES[2]}[t_ ](?P<hour>\d\d)(?::(?P<minute>\d\d)(?::00)?)?z?",
    _CLOCK,
)
_ELAPSED = (
    rf"(?:at|after|by)\s+(?:\+\s*)?{_HOURS}(?:\s+of\s+(?:the\s+)?(?:simulation|integration|run))?",
    rf"{_HOURS}\s+(?:into\s+the\s+(?:run|simulation|forecast)|after\s+(?:the\s+)?(?:start|initiali[sz]ation))",
    rf"(?:t\s*\+\s*|(?:forecast\s+)?hour\s+)({NUMBER})(?:\s*h)?",
)
_ENDS = r"(?:the\s+)?(?:start|end|(?:first|initial|last|final)(?:\s+(?:output\s+)?time)?)"
_ANY_TIME = re.sub(r"\?P<\w+>", "?:", "|".join([*_TIMES, *_ELAPSED, _HOURS, _ENDS]))
_DEGREES = rf"(-?{NUMBER})°?"
_EXTREME = r"(?:(?:its|the|their)\s+)?(min(?:imum)?|lowest|max(?:imum)?|highest|largest)"
_EXTREMES = rf"{_EXTREME}(?:\s+and\s+{_EXTREME})?"


@dataclass(frozen=True)
class Moment:
    pattern: str = ""  # in ISO form, with question marks for the parts that were not said
    hours: float | None = None  # after the first output time, in place of a pattern


def _number_in(m: re.Match[str]) -> float:
    return float(COUNTS.get(m["n"], m["n"]))


def _share_in(m: re.Match[str]) -> float:
    """Read a `SHARE`: a percentage, or "half"."""
    return _number_in(m) / 100 if m["n"] else 0.5


def factor_in(m: re.Match[str]) -> float:
    """Read a `SHARE` with its `WAY` as a factor: "30% less" is 0.7."""
    return 1 - _share_in(m) if m["down"] else 1 + _share_in(m)


def kelvins_in(m: re.Match[str]) -> float | None:
    """Read a `KELVIN` with its direction. "Cooled by -2 K" can be read both ways, and gives None."""
    is_down = m.groupdict().get("down")
    sign = (m["sign"] or "").strip()
    if is_down and sign:
        return None
    return -_number_in(m) if is_down or sign == "-" else _number_in(m)


def _treated(treatment: Treatment) -> list[Meaning]:
    return [("treatment", treatment), ("term", f"changed_{treatment.field}")]


def _by_direction(field: str, m: re.Match[str]) -> list[Meaning]:
    return _treated(Treatment(field, -1 if m["down"] else 1))


def _sea(m: re.Match[str]) -> list[Meaning]:
    kelvins = kelvins_in(m)
    if kelvins is None:
        return [("term", "double_negative")]
    return _treated(Treatment.by("sea", kelvins))


def _soil(factor: float) -> list[Meaning]:
    return _treated(Treatment.by("soil", factor - 1))


def _soil_by(m: re.Match[str]) -> list[Meaning]:
    return _soil(factor_in(m))


def _moment(text: str) -> Moment | str:
    """Read a date with its hour, an hour alone, a time into the run, or one of the run's ends."""
    if re.fullmatch(_ENDS, text):
        return "last" if re.search("end|last|final", text) else "first"
    for pattern in _TIMES:
        if match := re.fullmatch(pattern, text):
            return Moment(_iso_pattern(match.groupdict()))
    return Moment(hours=float(re.findall(NUMBER, text)[0]))


def _iso_pattern(said: dict[str, str | None]) -> str:
    year = said.get("year") or "????"
    month = said.get("month") or "??"
    if month.isalpha():
        month = str(month_number(month))
    day = said.get("day") or "??"
    return f"{year}-{month:0>2}-{day:0>2}T{said['hour']:0>2}:{said['minute'] or '00'}"


def _interval(first: str, last: str) -> list[Meaning]:
    return [("role", "reference"), ("moment", _moment(first)), ("moment", _moment(last))]


def _place(m: re.Match[str]) -> list[Meaning]:
    return [("place", {"lat": float(m[1]), "lon": float(m[2])})]


def _marks(m: re.Match[str]) -> list[Meaning]:
    marks: list[Meaning] = []
    for word in filter(None, m.groups()):
        marks.append(("mark", "min" if word.startswith(("min", "low")) else "max"))
    return marks


TREATMENTS = [
    Pattern(rf"{KELVIN}\s+{WAY}\s+(?:(?:of|in)\s+)?{_SEA}", _sea),
    Pattern(rf"{KELVIN}\s+{_SEA}(?:\s+(?:{WAY}|anomal(?:y|ies)|perturbation))?", _sea),
    Pattern(rf"{_SEA}{IS}{KELVIN}\s+{WAY}", _sea),
    Pattern(rf"{_SEA}{IS}(?:{WAY}|anomaly|perturbation)\s+(?:by|of)\s+{KELVIN}", _sea),
    Pattern(rf"{WAY}\s+(?:(?:of|in)\s+)?{_SEA}\s+(?:by|of)\s+{KELVIN}", _sea),
    Pattern(rf"(?:{_SEA}\s*\(?(?=[-+])|sea[\s-]+plus[\s-]+|(?=\+)){KELVIN}", _sea),
    Pattern(rf"adding\s+{KELVIN}\s+to\s+{_SEA}", _sea),
    Pattern(
        rf"(?!mean|low\s|more|less){WAY}\s+{_SEA}(?!\s+level)(?:\s+anomal(?:y|ies))?", partial(_by_direction, "sea")
    ),
    Pattern(r"warm(?:er)?\s+run|sea\s+warming|sst\s+increase", lambda m: _treated(Treatment("sea", 1))),
    Pattern(r"sst\s+anomal(?:y|ies)", lambda m: _treated(Treatment("sea"))),
    Pattern(rf"(?:halv(?:e|ed|ing)|half(?:\s+of)?)\s+{_SOIL}|{_SOIL}{IS}halved", lambda m: _soil(0.5)),
    Pattern(rf"doubl(?:e|ed|ing)\s+{_SOIL}|{_SOIL}{IS}doubled", lambda m: _soil(2)),
    Pattern(rf"{SHARE}\s+{WAY}\s+(?:(?:of|in)\s+)?(?:{_SOIL}|soils?(?!\s+temp))", _soil_by),
    Pattern(rf"{WAY}\s+(?:(?:of|in)\s+)?{_SOIL}\s+(?:by|in)\s+{SHARE}", _soil_by),
    Pattern(rf"{_SOIL}{IS}{WAY}\s+(?:by|in)\s+{SHARE}", _soil_by),
    Pattern(
        rf"(?:{WAY}\s+{_SOIL}|{_SOIL}{IS}(?:reduced|lowered|cut|set))\s+to\s+{SHARE}", lambda m: _soil(_share_in(m))
    ),
    Pattern(rf"(?:scaling|multiplying)\s+{_SOIL}\s+by\s+{_N}", lambda m: _soil(_number_in(m))),
    Pattern(rf"{_SOIL}\s*(?:x|×|times|(?:scaled|multiplied)\s+by)\s*{_N}", lambda m: _soil(_number_in(m))),
    Pattern(rf"(?!warm|cool|cold|hot){WAY}\s+{_SOIL}", partial(_by_direction, "soil")),
    Pattern(
        r"(?:abnormally\s+)?(?:wetter|(?P<down>drier|dry(?:ing)?|dried))\s+(?:the\s+)?soils?",
        partial(_by_direction, "soil"),
    ),
    Pattern(r"dry\s+(?:run|case)|soil\s+drying|soil\s+moisture\s+deficit", lambda m: _treated(Treatment("soil", -1))),
]
SPIN_UPS = [
    Pattern(rf"after\s+(?:a\s+)?spin[\s-]?up\s+of\s+{_HOURS}", spin_up="{1} h"),
    Pattern(rf"(?:after|without|excluding)\s+(?:an?\s+)?{_HOURS}\s+(?:of\s+)?spin[\s-]?up", spin_up="{1} h"),
    Pattern(rf"(?:after|without|excluding|leaving\s+out)\s+the\s+first\s+{_HOURS}", spin_up="{1} h"),
]
SET_UP = [
    Pattern(
        rf"(?!\d+\.){_N}[\s-]+(?:noise\s+|random\s+|ensemble\s+)?(?:seeds?|members?)(?:\s+each)?",
        lambda m: [("seeds", int(_number_in(m)))],
    ),
    Pattern(rf"for\s+(?:the\s+first\s+)?{_N}\s*(?:h|hours?)", lambda m: [("run_length", f"{_number_in(m):g} h")]),
]
IN_OUTPUT = [
    *(Pattern(pattern, lambda m: [("moment", _moment(m[0]))]) for pattern in (*_TIMES, *_ELAPSED)),
    Pattern(
        rf"(?:from|between)\s+(?P<first>{_ANY_TIME})\s+(?:of\s+the\s+run\s+)?(?:and|to)\s+(?P<last>{_ANY_TIME})",
        lambda m: _interval(m["first"], m["last"]),
    ),
    Pattern(rf"(?:from|to|through|between)\s+(?:{_ANY_TIME})", span_of_time="{0}"),
    Pattern(
        r"(?:between|from)\s+(\d\d?)\s+(?:and|to)\s+(\d\d?)\s*(?:utc|z)", lambda m: _interval(f"{m[1]}z", f"{m[2]}z")
    ),
    Pattern(rf"(?:in|over|during)\s+the\s+first\s+{_HOURS}", lambda m: _interval("start", f"{m[1]} h")),
    Pattern(rf"(?:(?:the|this|its)\s+(?:whole\s+|full\s+|entire\s+)?|(?:over|during|in)\s+){_HOURS}", length="{1}"),
    Pattern(rf"({NUMBER})-(?:h|hour)", length="{1}"),
    Pattern(rf"every\s+{_HOURS}", every="{1} h"),
    Pattern(rf"({NUMBER})[\s-]*(?:hourly|(?:h|hour)\s+intervals)", every="{1} h"),
    Pattern(r"every\s+hour|hourly", every="1 h"),
    Pattern(rf"(?:within|out\s+to)\s+(?:a\s+(?:range|radius)\s+of\s+)?({NUMBER})\s*km", radius="{1}"),
    Pattern(r"(?:domain\s+d?|d)0?(\d\d?)", domain="d{1:0>2}"),
    Pattern(
        rf"({NUMBER})\s*°?\s*([ns]),?\s*({NUMBER})\s*°?\s*([ew])",
        lambda m: [("place", {"lat": signed(m[1], m[2]), "lon": signed(m[3], m[4])})],
    ),
    Pattern(rf"lat(?:itude)?\s*[=:]?\s*{_DEGREES},?\s*(?:and\s+)?lon(?:gitude)?\s*[=:]?\s*{_DEGREES}", _place),
    Pattern(
        rf"(?:at|for|near)\s+(?:the\s+point\s+)?\(?{_DEGREES}\s*,\s*{_DEGREES}(?!\s*(?:,|and|hpa|mb|k?m\b))", _place
    ),
    # The extremes of intensity and of convergence are phrases of their own.
    Pattern(
        rf"(?:mark|marking|highlight|label)\s+{_EXTREMES}\b(?!\s+(?:intensity|convergence|central|pressure))"
        rf"|{_EXTREMES}\s+(?:marked|highlighted)",
        _marks,
    ),
]
