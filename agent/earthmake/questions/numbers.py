"""Patterns for units, levels, thresholds and counts."""

import re
from functools import partial

from .lexicon import Meaning, Pattern

_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen".split()
COUNTS = dict(zip(_SMALL, range(1, 16), strict=True)) | {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
COUNT = rf"(\d{{1,3}}|{'|'.join(sorted(COUNTS, key=len, reverse=True))})"
NUMBER = r"\d+(?:\.\d+)?"
TO = r"\s*(?:-|/|to|through|thru|until|till)\s*"

_PER = r"\s*(?:/|per\s+|a\s+)\s*"
_FLUX = rf"(?:w|watts)(?:\s*m\^?-2|{_PER}(?:m\^?2|square\s+met(?:er|re)))"
_MM = r"(?:mm|millimet(?:er|re)s)"
_UNITS = {
    "W m-2 K-1": rf"{_FLUX}(?:{_PER}(?:k|kelvin|°c)|\s+k\^?-1)",
    "W m-2": _FLUX,
    "mm/day": rf"{_MM}(?:{_PER}d(?:ay)?|\s+d(?:ay)?\^?-1)",
    "mm/yr": rf"{_MM}(?:{_PER}(?:yr|year)|\s+yr\^?-1)",
    "inch/yr": rf"inch(?:es)?{_PER}(?:yr|year)",
    "mm": _MM,
    "kg m-2 s-1": r"kg\s*m-2\s*s-1|kg/m2/s",
    "m s-1": rf"(?:m|met(?:er|re)s){_PER}s(?:econd)?|m\s+s\^?-1",
    "km/h": r"km/h",
    "mile/hour": rf"mph|miles{_PER}hour",
    "knot": r"knots|kt",
    "1e6 km2": r"(?:millions?(?:\s+of)?|10\^?6|1e6)\s*(?:km\^?2|(?:sq\.?|square)\s+(?:km|kilomet(?:er|re)s))",
    "degC": r"°\s*c|deg(?:rees?)?\s*(?:celsius|c)|celsius|c",
    "K": r"kelvins?|k",
    "degF": r"°\s*f|(?:degrees\s+)?fahrenheit|degf",
    "inch": r"inch(?:es)?",
    "Sv": r"sv|sverdrups?",
    "hPa": r"hpa|mb|millibars?|hectopascals?",
    "Pa": r"pa|pascals?",
    "dBZ": r"dbz",
    "m": r"met(?:er|re)s|m",
}
_UNIT = "|".join(f"(?:{pattern})(?![a-z])" for pattern in _UNITS.values())
_RATE = rf"(?:{_PER}(decade|dec|century|100\s+years|year|yr)|\s+(decade|century|yr)\^?-1)"
_LIMIT = rf"([-+]?\d{{1,3}}(?:\.\d+)?)(?![-/\d])\s*(sigma|σ|standard\s+deviations?|std|degrees?(?!\s+c)|{_UNIT})?"
_KELVIN = r"\s*(?:°\s*c?|deg(?:rees?)?(?:\s*(?:celsius|c|k))?|k|c)"
_KELVINS = rf"((?:\+?{NUMBER}(?:{_KELVIN})?(?:,\s*|,?\s+and\s+))*\+?{NUMBER}{_KELVIN})"
_WARMING = r"(?:global\s+)?warming(?:\s+levels?)?"
_REACH = r"(?:reach|exceed|cross|pass|surpass|hit|breach|(?:rise|go|climb)e?s?\s+above)(?:e?s|ed|ing)?"
_OWN_UNITS = r"(?:\s*(%|percent|per\s+cent|k|w\s*m-2|w/m2)(?:\s*(?:/|per)\s*(k|kelvin|decade)|\s+(k)-1)?)?"
_COUNTED = {"model": "dataset", "gcm": "dataset", "member": "member", "ssp": "experiment", "scenario": "experiment"}


def count(text: str) -> int:
    return int(COUNTS.get(text, text))


def _units(text: str) -> str:
    return next(name for name, pattern in _UNITS.items() if re.fullmatch(pattern, text))


def _rate(m: re.Match[str]) -> list[Meaning]:
    time = m.groups()[-2] or m.groups()[-1]
    return [("per", {"d": "decade", "y": "year"}.get(time[0], "century"))]


def _threshold(side: str, nudge: float, m: re.Match[str]) -> list[Meaning]:
    """Read a limit. With "at least", it is nudged outwards, so that a value at the limit counts."""
    said = m[2] or ""
    if re.match("sig|σ|st", said):
        units = "sigma"
    elif re.fullmatch("degrees?", said):
        units = "K"
    else:
        units = said and _units(said)
    return [(side, f"{float(m[1]) + nudge:.10g} {units}".strip())]


def _kelvins(kind: str, m: re.Match[str]) -> list[Meaning]:
    return [(kind, f"{number} K") for number in re.findall(NUMBER, m[1])]


def _percentiles(m: re.Match[str]) -> list[Meaning]:
    return [("percentile", int(number)) for number in m.groups() if number]


def _observed(m: re.Match[str]) -> list[Meaning]:
    """Read the observed predictor of a constraint, its error, or both."""
    by_initial = {"k": "K", "d": "decade", "%": "%", "p": "%", "w": "W m-2"}
    units = "/".join(by_initial[part[0]] for part in m.groups()[2:] if part)
    meanings = []
    for kind, number in (("observed_value", m[1]), ("observed_error", m[2])):
        if number:
            meanings.append((kind, f"{float(number):g} {units}".strip()))
    return meanings


UNITS = [
    Pattern(rf"(?:in\s+(?:units\s+of\s+)?|(?<=\()|(?!(?:[kcm]|dbz)\b))({_UNIT})", lambda m: [("units", _units(m[1]))])
]
LEVELS = [
    Pattern(rf"({NUMBER})[\s-]*(?:hpa|mb|mbar|millibars?|hectopascals?)", level="{1} hPa"),
    Pattern(rf"({NUMBER})\s*pa", level="{1} Pa"),
    Pattern(r"(\d+)\s*m?\s*(?:-|to)\s*(\d+)\s*m(?:\s+layer)?", level="{1}-{2} m"),
    Pattern(r"(?:upper|top)\s+(\d+)\s*m", level="0-{1} m"),
]
RATES = [
    Pattern(
        rf"(?:in\s+)?(?!{_UNITS['mm/yr']}|{_UNITS['inch/yr']})({_UNIT}){_RATE}",
        lambda m: [("units", _units(m[1])), *_rate(m)],
    ),
    Pattern(rf"(?:in\s+)?degrees{_RATE}|(?=per\s){_RATE}", lambda m: _rate(re.search(_RATE, m[0]) or m)),
    Pattern(rf"(?:in\s+)?(?:%|percent|per\s+cent){_RATE}", _rate, term="percent"),
]
THRESHOLDS = [
    Pattern(rf"{_KELVINS}[\s-]+(?:of\s+)?{_WARMING}", partial(_kelvins, "warming_level")),
    Pattern(rf"(?:global\s+)?warming\s+levels?\s+of\s+{_KELVINS}", partial(_kelvins, "warming_level")),
    Pattern(
        rf"{_REACH}\s+(?:the\s+|a\s+)?(?:(?:global\s+)?warming\s+levels?\s+of\s+)?{_KELVINS}"
        rf"(?:[\s-]+(?:of\s+)?(?:{_WARMING}|threshold|limit|mark|level)s?)?",
        partial(_kelvins, "above"),
        term="reached",
    ),
    Pattern(
        rf"(?:above|exceed(?:s|ed|ing)?|(?:greater|more|higher|larger|warmer)\s+than|(?:is|was)\s+over|>)\s*{_LIMIT}",
        partial(_threshold, "above", 0),
    ),
    Pattern(rf"(?:below|under|(?:less|lower|smaller|colder)\s+than|<)\s*{_LIMIT}", partial(_threshold, "below", 0)),
    Pattern(rf"(?:at\s+least|at\s+or\s+above|≥|>=)\s*{_LIMIT}", partial(_threshold, "above", -1e-4)),
    Pattern(rf"(?:at\s+most|at\s+or\s+below|≤|<=)\s*{_LIMIT}", partial(_threshold, "below", 1e-4)),
]
STATISTICS = [
    Pattern(r"(\d\d?)(?:st|nd|rd|th)\s+(?:and\s+(\d\d?)(?:st|nd|rd|th)\s+)?percentiles?", _percentiles),
    Pattern(r"(\d\d?)\s*(?:-|to)\s*(\d\d)\s*%\s+range", _percentiles),
    Pattern(
        rf"(?!one\b){COUNT}(?=\s+(?:(?!of\b|years?\b|hpa\b|[km]\b)[a-z][\w.-]*\s+){{0,3}}?({'|'.join(_COUNTED)})s\b)",
        lambda m: [("tally", (_COUNTED[m[2]], count(m[1])))],
    ),
    Pattern(rf"([-+]?{NUMBER})\s*(?:±|\+/?-|plus\s+or\s+minus)\s*({NUMBER}){_OWN_UNITS}", _observed),
    Pattern(
        rf"observed\s+(?:value|predictor)\s+(?:is|of)\s+([-+]?{NUMBER})(){_OWN_UNITS}(?!\s*(?:±|\+|plus))", _observed
    ),
    Pattern(rf"observation(?:al)?\s+(?:error|uncertainty)\s+of\s+()({NUMBER}){_OWN_UNITS}", _observed),
    Pattern(r"if(?=\s+the\s+observ.*(?:±|\+/-))"),
]
