"""Patterns for periods, seasons and other spans of time."""

import re
from datetime import date

from ..runtime.core.periods import FULL_MONTH_NAMES, MONTH_NAMES
from .lexicon import Meaning, Pattern
from .numbers import COUNT, TO, count

MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in FULL_MONTH_NAMES) + "|sept"
_YEAR = r"([12]\d{3})"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_RANGE = rf"{_YEAR}{TO}{_YEAR}"
_ALONE = r"(?!\s*[-/])"
_DECADE = r"([12]\d\d)0'?s(?<!1\d00s)"
_PREPOSITIONS = "between|from|by|in|of|on|at|over|during|under|below|per|to|when"
_STEP = r"[\s-]*(month|year)s?"
_WHOLE = r"[-+]?\d{1,3}"
_AFTER_INDEX = r"(?:(?<=index )|(?<=3\.4 )|(?<=nino3 )|(?<=nino 3 )|(?<=nino4 )|(?<=nino 4 ))"


def month_number(name: str) -> int:
    return MONTH_NAMES.index(name[:3].title()) + 1


def _two_periods(m: re.Match[str]) -> list[Meaning]:
    periods = [f"{m[1]}/{m[2]}", f"{m[3]}/{m[4]}"]
    baseline, period = sorted(periods) if m[0].startswith("between") else periods
    return [("role", "reference"), ("period", baseline), ("period", period)]


def _months(m: re.Match[str]) -> list[Meaning]:
    """Read "April 1990 to June 1995". Months within one year of each other are a season."""
    first, last = month_number(m[1]), month_number(m[3])
    if (first, last) == (1, 12):
        return [("period", f"{m[2]}/{m[4]}")]
    new_years = 1 if first > last else 0
    if int(m[4]) - int(m[2]) == new_years:
        return [("season", f"{MONTH_NAMES[first - 1]}-{MONTH_NAMES[last - 1]}"), ("period", f"{m[2]}/{m[4]}")]
    return [("period", f"{m[2]}-{first:02}/{m[4]}-{last:02}")]


def _day(year: str, month: int, day: str) -> list[Meaning]:
    date = f"{year}-{month:02}-{int(day):02}"
    return [("period", f"{date}/{date}")]


def _short_range(m: re.Match[str]) -> list[Meaning]:
    """Read 1979-98 and 2009/10 as ranges, and 1998-06 as a month."""
    last = int(m[1][:2] + m[2])
    if last < int(m[1]):  # 1995-14 ends in the next century
        last += 100
    if 1 <= int(m[2]) <= 12 and last != int(m[1]) + 1:
        return [("season", MONTH_NAMES[int(m[2]) - 1]), ("period", f"{m[1]}/{m[1]}")]
    return [("period", f"{m[1]}/{last}")]


def _years(number: str | None, unit: str) -> int:
    return count(number or "1") * (10 if unit == "decade" else 1)


def _end_of_record(m: re.Match[str]) -> list[Meaning]:
    end = "first" if m[1] == "first" else "last"
    return [("period", f"{end} {_years(m[2], m[3])}")]


def _around(m: re.Match[str]) -> list[Meaning]:
    """Give the twenty years around one, as 2021-2040 stands for 2030 in the IPCC's reports."""
    return [("period", f"{int(m[1]) - 9}/{int(m[1]) + 10}")]


def _coming(m: re.Match[str]) -> list[Meaning]:
    first = date.today().year + 1
    return [("period", f"{first}/{first + _years(m[1], m[2]) - 1}")]


def _lag_range(m: re.Match[str]) -> list[Meaning]:
    first, last = sorted([int(m[1]), int(m[2])])
    return [("lag", (lag, m[3])) for lag in range(first, last + 1)]


def _lag_list(m: re.Match[str]) -> list[Meaning]:
    return [("lag", (int(lag), m[2])) for lag in re.findall(_WHOLE, m[1])]


def _lag(m: re.Match[str]) -> list[Meaning]:
    return [("lag", (count(m[1]), m[2]))]


# The term "span" marks two years that may also mean just those two, as in "from 1900 to 2000".
PERIODS = [
    Pattern(rf"(?:from|between)\s+{_RANGE}\s+(?:to|and)\s+{_RANGE}", _two_periods),
    Pattern(rf"from\s+{_YEAR}\s*[-/]\s*{_YEAR}", period="{1}/{2}"),
    Pattern(
        rf"(?:from\s+|since\s+)?{_YEAR},?\s+(?:(?:up\s+)?to|through|thru|until|till)\s+{_YEAR}(?![-/]\d)",
        period="{1}/{2}",
        term="span",
    ),
    Pattern(rf"between\s+{_YEAR}\s*(?:and|-)\s*{_YEAR}", period="{1}/{2}", term="span"),
    # A day is read only after "on". Two that bound a range of days would pass for two cases.
    Pattern(
        rf"on\s+(?:the\s+)?{_DAY}\s+(?:of\s+)?({MONTH}),?\s+{_YEAR}", lambda m: _day(m[3], month_number(m[2]), m[1])
    ),
    Pattern(rf"on\s+({MONTH})\s+{_DAY},?\s+{_YEAR}", lambda m: _day(m[3], month_number(m[1]), m[2])),
    Pattern(rf"on\s+{_YEAR}-(\d\d)-(\d\d)", lambda m: _day(m[1], int(m[2]), m[3])),
    Pattern(_RANGE, period="{1}/{2}"),
    Pattern(rf"{_YEAR}[-/](\d\d)(?!-\d)", _short_range),
    Pattern(rf"(?:between\s+)?({MONTH})\s+{_YEAR}{TO}({MONTH})\s+{_YEAR}", _months),
    Pattern(rf"between\s+({MONTH})\s+{_YEAR}\s+and\s+(?!\1)({MONTH})\s+{_YEAR}", _months),
    Pattern(rf"since\s+{_YEAR}{_ALONE}", period="{1}/", term="span"),
    Pattern(rf"since\s+{_RANGE}", term="since", role="reference", period="{1}/{2}"),
    Pattern(rf"since\s+the\s+{_DECADE}", term="since", role="reference", period="{1}0/{1}9"),
    Pattern(
        rf"(?:from\s+)?{_YEAR}\s+(?:onwards?|on(?=\s*[,.?])|to\s+(?:the\s+)?(?:present|date|now|today))",
        period="{1}/",
        term="span",
    ),
    Pattern(
        rf"(?:(?:start|begin)(?:s|ning|ing)?\s+(?:in|from|at)|from)\s+{_YEAR}(?!\s*(?:[-/]|to|thr|until|till))",
        period="{1}/",
        term="span",
    ),
    Pattern(rf"(?:after\s+|post-){_YEAR}{_ALONE}", lambda m: [("period", f"{int(m[1]) + 1}/")], term="span"),
    Pattern(rf"(?:before\s+|prior\s+to\s+|pre-){_YEAR}{_ALONE}", lambda m: [("period", f"/{int(m[1]) - 1}")]),
    Pattern(rf"(?:up\s+to|through|until)\s+{_YEAR}{_ALONE}", period="/{1}"),
    Pattern(_DECADE, period="{1}0/{1}9"),
    Pattern(rf"(?<=as anomalies )from\s+(?:the\s+)?{_RANGE}(?!\s+to)", role="reference", period="{1}/{2}"),
    Pattern(_YEAR, period="{1}/{1}"),
    Pattern(rf"around\s+{_YEAR}(?!{TO}\d)", _around),
    Pattern(rf"by\s+(202[4-9]|20[3-8]\d|2090)(?!{TO}\d)", _around),
    Pattern(rf"(?:next|coming)\s+{COUNT}\s+(year|decade)s", _coming, term="projected"),
    Pattern(
        rf"(first|last|final|latest|most\s+recent|past)\s+(?:{COUNT}[\s-]+)?(year|decade)s?(?<!first year)",
        _end_of_record,
    ),
    Pattern(r"(?:model\s+)?years\s+0*(\d{1,3})\s*(?:-|to|through)\s*0*(\d{1,3})", period="years {1}/{2}"),
    Pattern(r"(?:in|at|by)\s+year\s+(\d{1,3})", period="years {1}/{1}"),
]
SEASONS = [
    Pattern(rf"({MONTH}){TO}({MONTH})(?![a-z]|\s*-)", lambda m: [("season", f"{m[1][:3].title()}-{m[2][:3].title()}")]),
    # "Fall" is a verb too.
    Pattern(
        rf"in\s+(?:the\s+)?fall(?!\s+(?:in|of)\b)|fall(?=\s*\(|\s+(?!(?:{_PREPOSITIONS})\b)[a-z0-9])",
        lambda m: [("season", ("SON", "MAM"))],
    ),
    # "May" is a month only after "in" or before a year.
    Pattern(
        rf"(?:in\s+|(?=may\s+\d{{4}})|(?!may))({MONTH})s?(?![a-z]|\s+{_YEAR}{TO}[a-z])",
        lambda m: [("season", m[1][:3].title())],
    ),
]
SPANS = [
    Pattern(
        rf"{COUNT}[\s-]+(?:years?|yr)\s+(?:cent(?:e?red)\s+)?(?:running|moving|rolling)[\s-]*(?:mean|average|window)s?",
        lambda m: [("window", count(m[1]))],
        term="running",
    ),
    Pattern(rf"(?:leads\s+and\s+)?lags\s+(?:of\s+|from\s+)?({_WHOLE})\s*(?:to|-)\s*({_WHOLE}){_STEP}", _lag_range),
    Pattern(rf"lag(?:s|ged)?\s+(?:of\s+|by\s+)?((?:{_WHOLE}(?:,\s*|,?\s+and\s+))*{_WHOLE}){_STEP}", _lag_list),
    Pattern(rf"{COUNT}{_STEP}\s+lag", _lag),
    Pattern(rf"{_AFTER_INDEX}(?:leading|leads)\s+by\s+{COUNT}{_STEP}", _lag),
    Pattern(rf"lag[\s-]+{COUNT}{_STEP}", _lag),
    Pattern(r"lag[\s-]*(?:1|one)(?![\s-]*(?:month|year))", lambda m: [("lag", (1, "step"))]),
    Pattern(
        r"(?:between\s+(\d\d?)\s+and|(\d\d?)\s*(?:-|to))\s*(\d\d?)[\s-]+years?(?:\s+(?:band|range))?",
        lambda m: [("band", (int(m[1] or m[2]), int(m[3])))],
    ),
    Pattern(
        rf"{COUNT}[\s-]+(?:years?|yr)(?:\s+(?:cent(?:e?red)\s+)?(?:mean|average|window)s?)?",
        lambda m: [("window", count(m[1]))],
    ),
]
