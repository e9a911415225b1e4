"""Scanners for units, thresholds, and numbers of years or of models."""

import re
from collections.abc import Callable
from typing import Any

Meanings = list[tuple[str, Any]]
_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen".split()
COUNTS = dict(zip(_SMALL, range(1, 16), strict=True)) | {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
COUNT = rf"(\d{{1,3}}|{'|'.join(sorted(COUNTS, key=len, reverse=True))})"
_PER = r"\s*(?:/|per\s+|a\s+)\s*"
_AREA = r"(?:km\^?2|(?:sq\.?|square)\s+(?:km|kilomet(?:er|re)s))"
_FLUX = rf"(?:w|watts)(?:\s*m\^?-2|{_PER}(?:m\^?2|square\s+met(?:er|re)))"
_MM = r"(?:mm|millimet(?:er|re)s)"
_UNITS = {
    "W m-2 K-1": rf"{_FLUX}(?:{_PER}(?:k|kelvin|°c)|\s+k\^?-1)",
    "W m-2": _FLUX,
    "mm/day": rf"{_MM}(?:{_PER}d(?:ay)?|\s+d(?:ay)?\^?-1)",
    "mm/yr": rf"{_MM}(?:{_PER}(?:yr|year)|\s+yr\^?-1)",
    "mm": _MM,
    "kg m-2 s-1": r"kg\s*m-2\s*s-1|kg/m2/s",
    "m s-1": rf"(?:m|met(?:er|re)s){_PER}s(?:econd)?|m\s+s\^?-1",
    "km/h": r"km/h",
    "knot": r"knots|kt",
    "1e6 km2": rf"(?:millions?(?:\s+of)?|10\^?6|1e6)\s*{_AREA}",
    "degC": r"°\s*c|deg(?:rees?)?\s*(?:celsius|c)|celsius|c",
    "K": r"kelvins?|k",
    "degF": r"°\s*f|(?:degrees\s+)?fahrenheit",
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
_KEYS = {"mod": "dataset", "gcm": "dataset", "mem": "member", "ssp": "experiment", "sce": "experiment"}


def count(text: str) -> int:
    return int(COUNTS.get(text, text))


def _unit(text: str) -> str:
    return next(name for name, pattern in _UNITS.items() if re.fullmatch(pattern, text))


def _rate(text: str) -> Meanings:
    per = {"d": [], "y": [("per", "year")]}.get(text[0], [("per", "century")])
    return [*per, ("cue", "rate")]


def _end(m: re.Match[str]) -> Meanings:
    years = count(m[2] or "1") * (10 if m[3] == "decade" else 1)
    return [("period", f"{'first' if m[1] == 'first' else 'last'} {years}")]


def _run_years(m: re.Match[str]) -> Meanings:
    return [("period", f"years {int(m[1])}/{int(m[2])}")]


def _percentiles(m: re.Match[str]) -> Meanings:
    return [("percentile", int(number)) for number in m.groups() if number]


def _threshold(side: str, inclusive: bool = False) -> Callable[[re.Match[str]], Meanings]:
    def read(m: re.Match[str]) -> Meanings:
        said = m[2] or ""
        unit = "sigma" if re.match("sig|σ|st", said) else "K" if said.startswith("degree") else said and _unit(said)
        limit = float(m[1]) + inclusive * (-1e-4 if side == "above" else 1e-4)
        return [(side, f"{limit:.10g} {unit}".strip()), ("cue", "condition")]

    return read


SCANNERS: list[tuple[str, Callable[[re.Match[str]], Meanings]]] = [
    (rf"(?:in\s+(?:units\s+of\s+)?|(?<=\()|(?!(?:[kcm]|dbz)\b))({_UNIT})", lambda m: [("unit", _unit(m[1]))]),
    (rf"(?:in\s+)?(?!{_UNITS['mm/yr']})({_UNIT}){_RATE}", lambda m: [("unit", _unit(m[1])), *_rate(m[2] or m[3])]),
    (rf"(?:in\s+)?degrees{_RATE}", lambda m: _rate(m[1] or m[2])),
    (rf"(?:in\s+)?(?:%|percent|per\s+cent){_RATE}", lambda m: [("cue", "percent"), *_rate(m[1] or m[2])]),
    (r"per\s+(decade|century|100\s+years)", lambda m: _rate(m[1])),
    (r"(?:tcr\s*/\s*ecs|ecs\s*/\s*tcr)", lambda m: [("cue", "tcr"), ("cue", "ecs"), ("cue", "ratio")]),
    (r"per\s+year", lambda m: [("per", "year")]),
    (r"(\d\d?)(?:st|nd|rd|th)\s+(?:and\s+(\d\d?)(?:st|nd|rd|th)\s+)?percentiles?", _percentiles),
    (r"(\d\d?)\s*(?:-|to)\s*(\d\d)\s*%\s+range", _percentiles),
    (r"(?:^|(?<=[,.;:] )|(?<=we )|(?<=\bi ))(?:drop|remove)", lambda m: [("role", "without")]),
    (rf"(?:above|exceed(?:s|ed|ing)?|(?:greater|more|higher|larger|warmer)\s+than|>)\s*{_LIMIT}", _threshold("above")),
    (rf"(?:is|was)\s+over\s+{_LIMIT}", _threshold("above")),
    (rf"(?:below|under|(?:less|lower|smaller|colder)\s+than|<)\s*{_LIMIT}", _threshold("below")),
    (rf"(?:at\s+least|at\s+or\s+above|≥|>=)\s*{_LIMIT}", _threshold("above", inclusive=True)),
    (rf"(?:at\s+most|at\s+or\s+below|≤|<=)\s*{_LIMIT}", _threshold("below", inclusive=True)),
    (rf"(first|last|final|latest|most\s+recent|past)\s+(?:{COUNT}[\s-]+)?(year|decade)s?(?<!first year)", _end),
    (r"(?:model\s+)?years\s+(\d{1,3})\s*(?:-|to|through)\s*(\d{1,3})", _run_years),
    (r"(?:in|at|by)\s+year\s+(\d{1,3})", lambda m: [("period", f"years {m[1]}/{m[1]}")]),
    (
        rf"{COUNT}[\s-]+(?:years?|yr)(?:\s+(?:cent(?:e?red)\s+)?(?:running|moving|rolling)?[\s-]*(?:mean|average|window)s?)?",
        lambda m: [("window", count(m[1]))],
    ),
    (
        rf"(?!one\b){COUNT}(?=\s+(?:(?!of\b|years?\b|hpa\b|[km]\b)[a-z][\w.-]*\s+){{0,3}}?(model|gcm|member|ssp|scenario)s\b)",
        lambda m: [("tally", (_KEYS[m[2][:3]], count(m[1])))],
    ),
]
