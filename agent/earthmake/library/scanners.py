"""Scanners for what no word list can hold: periods, months, quantities and coordinates."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from ..runtime.core.periods import FULL_MONTH_NAMES
from . import number_scanners, ocean_scanners, wrf_scanners

Meaning = tuple[str, Any]
_YEAR = r"[12]\d{3}"
_TO = r"\s*(?:-|/|to|through|thru|until|till)\s*"
_RANGE = rf"({_YEAR}){_TO}({_YEAR})"
_NUMBER = r"\d+(?:\.\d+)?"
_DEGREES = r"(\d{1,3}(?:\.\d+)?)\s*(?:°|deg(?:rees)?)?\s*"
# Zero and 180 need no side.
_LAT = rf"{_DEGREES}(n|s|(?<=\D0)|(?<=\D0°))(?:orth|outh)?"
_LON = rf"{_DEGREES}(e|w|(?<=\D0)|(?<=\D0°)|(?<=180)|(?<=180°)|(?<=360))(?:ast|est)?"
_MONTH = "(" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in FULL_MONTH_NAMES) + "|sept)"


def _signed(number: str, side: str) -> float:
    return -float(number) if side in ("s", "w") else float(number)


def _period(first: str, last: str) -> Meaning:
    return "period", f"{first}/{last}"


def _two_periods(m: re.Match[str]) -> list[Meaning]:
    return [("role", "reference"), _period(m[1], m[2]), _period(m[3], m[4])]


def _months(m: re.Match[str]) -> list[Meaning]:
    first, last = (_number_of(m[at]) for at in (1, 3))
    if (first, last) == (1, 12):
        return [_period(m[2], m[4])]
    if int(m[4]) - int(m[2]) == (first > last):
        return [("season", f"{m[1][:3].title()}-{m[3][:3].title()}"), _period(m[2], m[4])]
    return [_period(f"{m[2]}-{first:02}", f"{m[4]}-{last:02}")]


def _number_of(month: str) -> int:
    return [name[:3] for name in FULL_MONTH_NAMES].index(month[:3]) + 1


def _short_range(m: re.Match[str]) -> list[Meaning]:
    """1979-98 is a range, and so is 2009/10, but 1998-06 is a month."""
    last = int(m[1][:2] + m[2]) + (100 if m[2] < m[1][2:] else 0)
    if 1 <= int(m[2]) <= 12 and last != int(m[1]) + 1:
        return [("season", FULL_MONTH_NAMES[int(m[2]) - 1][:3].title()), _period(m[1], m[1])]
    return [_period(m[1], str(last))]


def _span(first: str, last: str) -> list[Meaning]:
    """These may also mean two single years, so a recipe can refuse the cue "span"."""
    return [_period(first, last), ("cue", "span")]


def _from_equator(m: re.Match[str]) -> list[Meaning]:
    return [("region", {"lat": sorted([0.0, _signed(m[1], m[2])])})]


def _edges(m: re.Match[str]) -> list[Meaning]:
    edge = float(m[1])
    return [("region", {"lat": [-edge, edge]})]


def _band(m: re.Match[str]) -> dict[str, list[float]]:
    return {"lat": sorted([_signed(m[1], m[2] or m[4]), _signed(m[3], m[4])])}


def _box(m: re.Match[str]) -> list[Meaning]:
    west, east = _signed(m[5], m[6] or m[8]), _signed(m[7], m[8])
    # "10W-60W" names its eastern edge first; read eastwards, it would go the long way round.
    return [("region", _band(m) | {"lon": sorted([west, east]) if (m[6] or m[8]) == m[8] == "w" else [west, east]})]


def _beyond(m: re.Match[str]) -> list[Meaning]:
    edge = _signed(m[2], m[3])
    return [("region", {"lat": [edge, 90.0] if m[1] == "north" or (m[1] == "pole" and edge > 0) else [-90.0, edge]})]


def _warming_levels(m: re.Match[str]) -> list[Meaning]:
    return [("warming_level", f"{number} K") for number in re.findall(_NUMBER, m[1])]


_KELVIN = r"\s*(?:°\s*c?|deg(?:rees?)?(?:\s*(?:celsius|c|k))?|k|c)"
_KELVINS = rf"(?:\+?{_NUMBER}(?:{_KELVIN})?(?:,\s*|,?\s+and\s+))*\+?{_NUMBER}{_KELVIN}"
_WARMING = r"(?:global\s+)?warming(?:\s+levels?)?"
_REACH = r"(?:reach|exceed|cross|pass|surpass|hit|breach|(?:rise|go|climb)e?s?\s+above)(?:e?s|ed|ing)?"
_PREPOSITIONS = "between|from|by|in|of|on|at|over|during|under|below|per|to|when"
_HAS_SIDE = r"(?=[^,;]{0,40}?[\d°\s][ns](?:orth|outh)?\b)"
_BAND = rf"(?:between\s+)?{_HAS_SIDE}{_DEGREES}(n|s)?(?:{_TO}|\s+and\s+){_LAT}"
_SCANNERS: list[tuple[str, Callable[[re.Match[str]], list[Meaning]]]] = [
    (rf"from\s+{_RANGE}\s+to\s+{_RANGE}", _two_periods),
    (rf"between\s+{_RANGE}\s+and\s+{_RANGE}", _two_periods),
    (rf"(?:from\s+)({_YEAR})\s*[-/]\s*({_YEAR})", lambda m: [_period(m[1], m[2])]),
    (
        rf"(?:from\s+|since\s+)?({_YEAR}),?\s+(?:(?:up\s+)?to|through|thru|until|till)\s+({_YEAR})(?![-/]\d)",
        lambda m: _span(m[1], m[2]),
    ),
    (rf"between\s+({_YEAR})\s*(?:and|-)\s*({_YEAR})", lambda m: _span(m[1], m[2])),
    (_RANGE, lambda m: [_period(m[1], m[2])]),
    (rf"({_YEAR})[-/](\d\d)(?!-\d)", _short_range),
    (
        rf"(?:between\s+)?{_MONTH}\s+({_YEAR}){_TO}{_MONTH}\s+({_YEAR})",
        _months,
    ),
    (rf"between\s+{_MONTH}\s+({_YEAR})\s+and\s+(?!\1){_MONTH}\s+({_YEAR})", _months),
    (rf"since\s+({_YEAR})(?!\s*[-/])", lambda m: _span(m[1], "")),
    (rf"since\s+{_RANGE}", lambda m: [("role", "reference"), _period(m[1], m[2])]),
    (
        rf"(?:from\s+)?({_YEAR})\s+(?:onwards?|on(?=\s*[,.?])|to\s+(?:the\s+)?(?:present|date))",
        lambda m: _span(m[1], ""),
    ),
    (rf"(?:after\s+|post-)({_YEAR})(?!\s*[-/])", lambda m: _span(str(int(m[1]) + 1), "")),
    (rf"(?:before\s+|prior\s+to\s+|pre-)({_YEAR})(?!\s*[-/])", lambda m: [_period("", str(int(m[1]) - 1))]),
    (rf"(?:up\s+to|through|until)\s+({_YEAR})(?!\s*[-/])", lambda m: [_period("", m[1])]),
    (r"([12]\d\d)0'?s(?<!1\d00s)", lambda m: [_period(f"{m[1]}0", f"{m[1]}9")]),
    (r"since\s+the\s+([12]\d\d)0'?s(?<!1\d00s)", lambda m: [("role", "reference"), _period(f"{m[1]}0", f"{m[1]}9")]),
    (rf"(?<=as anomalies )from\s+(?:the\s+)?{_RANGE}(?!\s+to)", lambda m: [("role", "reference"), _period(m[1], m[2])]),
    (_YEAR, lambda m: [_period(m[0], m[0])]),
    # The twenty years around it, as 2021-2040 stands for 2030 in the IPCC's reports.
    (rf"by\s+(202[4-9]|20[3-8]\d|2090)(?!{_TO}\d)", lambda m: [_period(str(int(m[1]) - 9), str(int(m[1]) + 10))]),
    (rf"({_NUMBER})[\s-]*(?:hpa|mb|mbar|millibars?|hectopascals?)", lambda m: [("level", f"{m[1]} hPa")]),
    (r"(\d+)\s*m?\s*(?:-|to)\s*(\d+)\s*m(?:\s+layer)?", lambda m: [("level", f"{m[1]}-{m[2]} m")]),
    (r"(?:upper|top)\s+(\d+)\s*m", lambda m: [("level", f"0-{m[1]} m")]),
    (rf"({_KELVINS})[\s-]+(?:of\s+)?{_WARMING}", _warming_levels),
    (rf"(?:global\s+)?warming\s+levels?\s+of\s+({_KELVINS})", _warming_levels),
    (
        rf"{_REACH}\s+(?:the\s+|a\s+)?(?:(?:global\s+)?warming\s+levels?\s+of\s+)?({_KELVINS})(?:[\s-]+(?:of\s+)?(?:{_WARMING}|threshold|limit|mark|level)s?)?",
        lambda m: [*_warming_levels(m), ("cue", "reached")],
    ),
    (rf"({_NUMBER})\s*pa", lambda m: [("level", f"{m[1]} Pa")]),
    (rf"{_BAND}[\s,;/]+(?:and\s+)?{_DEGREES}(e|w)?{_TO}{_LON}", _box),
    (
        rf"{_LAT}(?<=[nsh])[\s,]+{_LON}",
        lambda m: [("region", {"lat": _signed(m[1], m[2]), "lon": _signed(m[3], m[4])})],
    ),
    (
        rf"lat(?:itude)?[\s=:]*(-?{_NUMBER})°?[\s,]+(?:and\s+)?lon(?:gitude)?[\s=:]*(-?{_NUMBER})°?",
        lambda m: [("region", {"lat": float(m[1]), "lon": float(m[2])})],
    ),
    (rf"(?:±|\+/-)\s*{_DEGREES}(?:of\s+)?latitude", _edges),
    (rf"within\s+{_DEGREES}of\s+the\s+equator", _edges),
    (rf"(?:between\s+|from\s+)?(?:the\s+)?(?:equator|eq)(?:{_TO}|\s+and\s+){_LAT}", _from_equator),
    (rf"(?:between\s+|from\s+)?{_LAT}(?:{_TO}|\s+and\s+)(?:the\s+)?(?:equator|eq)", _from_equator),
    (_BAND, lambda m: [("region", _band(m))]),
    (rf"(north|south|pole)(?:ward)?\s+of\s+{_LAT}", _beyond),
    (rf"{_MONTH}(?:{_TO}){_MONTH}(?![a-z]|\s*-)", lambda m: [("season", f"{m[1][:3].title()}-{m[2][:3].title()}")]),
    # "Fall" is a verb too.
    (
        rf"in\s+(?:the\s+)?fall(?!\s+(?:in|of)\b)|fall(?=\s*\(|\s+(?!(?:{_PREPOSITIONS})\b)[a-z0-9])",
        lambda m: [("season", ("SON", "MAM"))],
    ),
    # "May" is a month only after "in", and a month before a year would be a date.
    (
        rf"(?:in\s+|(?=may\s+\d{{4}})|(?!may)){_MONTH}s?(?![a-z]|\s+{_YEAR}{_TO}[a-z])",
        lambda m: [("season", m[1][:3].title())],
    ),
]
_COMPILED = [
    (re.compile(rf"(?:{pattern})(?![a-z0-9]|\.\d)"), read)
    for pattern, read in (*ocean_scanners.SCANNERS, *_SCANNERS, *wrf_scanners.SCANNERS, *number_scanners.SCANNERS)
]


def scan(text: str, start: int) -> Iterator[tuple[int, list[Meaning]]]:
    """Each reading that starts here in lower-case text, with where it ends."""
    for pattern, read in _COMPILED:
        if match := pattern.match(text, start):
            yield match.end(), read(match)
