"""Scanners for the numbers and places of variability and constraints: lags, observed values and cities."""

import re
import tomllib
from collections.abc import Callable
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from .number_scanners import COUNT, Meanings, count

_SIGNED = r"[-+]?\d+(?:\.\d+)?"
_WHOLE = r"[-+]?\d{1,3}"
_STEP = r"[\s-]*(month|year)s?"
_DEGREES = r"(\d\d?(?:\.\d+)?)\s*(?:°|deg(?:rees)?)?\s*(n|s)(?:orth|outh)?"
_OWN_UNITS = r"(?:\s*(%|percent|per\s+cent|k|w\s*m-2|w/m2)(?:\s*(?:/|per)\s*(k|kelvin|decade)|\s+(k)-1)?)?"
_AFTER_INDEX = r"(?:(?<=index )|(?<=3\.4 )|(?<=nino3 )|(?<=nino 3 )|(?<=nino4 )|(?<=nino 4 )|(?<=oni ))"


@cache
def cities() -> dict[str, list[float]]:
    return tomllib.loads(Path(__file__).with_name("cities.toml").read_text("utf-8"))


def _lags(steps: Any, unit: str) -> Meanings:
    return [("lag", f"{step} {unit}s") for step in steps]


def _observed(m: re.Match[str]) -> Meanings:
    spelt = {"k": "K", "kelvin": "K", "decade": "decade", "%": "%", "p": "%", "w": "W m-2"}
    unit = "/".join(spelt.get(part) or spelt[part[0]] for part in m.groups()[2:] if part)
    sizes = zip(("observed_value", "observed_error"), m.groups(), strict=False)
    return [(kind, f"{float(number):g} {unit}".strip()) for kind, number in sizes if number]


def _coming(m: re.Match[str]) -> Meanings:
    first = date.today().year + 1
    return [("period", f"{first}/{first + count(m[1]) * (10 if m[2] == 'decade' else 1) - 1}"), ("cue", "projected")]


def _city(m: re.Match[str]) -> Meanings:
    lat, lon = next(where for name, where in cities().items() if name.lower() == " ".join(m[0].split()))
    return [("region", {"lat": lat, "lon": lon})]


SCANNERS: list[tuple[str, Callable[[re.Match[str]], Meanings]]] = [
    (
        rf"(?:at\s+)?{_DEGREES}(?![\s,]*(?:-|to|and)?\s*\d{{1,3}}(?!\d))",
        lambda m: [("latitude", float(m[1]) * (-1 if m[2] == "s" else 1))],
    ),
    (
        rf"(?:leads\s+and\s+)?lags\s+(?:of\s+|from\s+)?({_WHOLE})\s*(?:to|-)\s*({_WHOLE}){_STEP}",
        lambda m: _lags(range(int(m[1]), int(m[2]) + 1) or [m[1], m[2]], m[3]),
    ),
    (
        rf"lag(?:s|ged)?\s+(?:of\s+|by\s+)?((?:{_WHOLE}(?:,\s*|,?\s+and\s+))*{_WHOLE}){_STEP}",
        lambda m: _lags(map(int, re.findall(_WHOLE, m[1])), m[2]),
    ),
    (rf"{COUNT}{_STEP}\s+lag", lambda m: _lags([count(m[1])], m[2])),
    (rf"{_AFTER_INDEX}(?:leading|leads)\s+by\s+{COUNT}{_STEP}", lambda m: _lags([count(m[1])], m[2])),
    (r"if(?=\s+the\s+observ.*(?:±|\+/-))", lambda m: []),
    (r"lag[\s-]*(1|one)(?![\s-]*(?:month|year))", lambda m: [("lag", "1 steps")]),
    (rf"lag[\s-]+{COUNT}{_STEP}", lambda m: _lags([count(m[1])], m[2])),
    (rf"({_SIGNED})\s*(?:±|\+/?-|plus\s+or\s+minus)\s*(\d+(?:\.\d+)?){_OWN_UNITS}", _observed),
    (rf"observed\s+(?:value|predictor)\s+(?:is|of)\s+({_SIGNED})(){_OWN_UNITS}(?!\s*(?:±|\+|plus))", _observed),
    (rf"observation(?:al)?\s+(?:error|uncertainty)\s+of\s+()(\d+(?:\.\d+)?){_OWN_UNITS}", _observed),
    (
        r"(?:between\s+(\d\d?)\s+and|(\d\d?)\s*(?:-|to))\s*(\d\d?)[\s-]+years?(?:\s+(?:band|range))?",
        lambda m: [("band", f"{m[1] or m[2]}-{m[3]} years")],
    ),
    (rf"(?:next|coming)\s+{COUNT}\s+(year|decade)s", _coming),
    (
        r"(?:(?:start|begin)(?:s|ning|ing)?\s+(?:in|from|at)|from)\s+([12]\d{3})(?!\s*(?:[-/]|to|thr|until|till))",
        lambda m: [("period", f"{m[1]}/"), ("cue", "span")],
    ),
    (r"(\d+)\s*m(?:\s+deep)?\s+mixed[\s-]layer", lambda m: [("level", f"0-{m[1]} m")]),
    ("|".join(name.lower().replace(" ", r"\s+") for name in sorted(cities(), key=len, reverse=True)), _city),
]
