"""Scanners for the numbers of a WRF experiment: its treatment, its members, its length and its spin-up."""

import re
from collections.abc import Callable

from .number_scanners import COUNTS, Meanings

_N = rf"(?P<n>\d+(?:\.\d+)?|{'|'.join(COUNTS)})"
_KELVIN = rf"(?P<sign>[-+]\s*)?{_N}[\s-]*(?:k|kelvins?|°\s*c|c|deg(?:ree)?s?(?:\s+(?:celsius|c|k))?|°)"
_SEA = r"(?:the\s+)?(?:global\s+)?(?:ssts?|sea[\s-]surface(?:\s+temperatures?)?|(?:seas?|oceans?)(?:\s+temperatures?)?)"
_SOIL = r"(?:the\s+)?(?:initial\s+)?soil[\s-](?:moisture|water)"
_UP = r"warm(?:er|ing|ed)?|hotter|higher|rais(?:e|ing|ed)|rise|increas(?:e|ing|ed)|more|wetter"
_DOWN = r"cool(?:er|ing|ed)?|colder|lower(?:ing|ed)?|reduc(?:e|ing|ed|tion)|decreas(?:e|ing|ed)|cut(?:ting)?|less|drier"
_WAY = rf"(?:{_UP}|(?P<down>{_DOWN}))"
_IS = r"\s+(?:(?:that\s+)?(?:is|are|was|were)\s+)?"
_SHARE = rf"(?:{_N}\s*(?:%|percent|per\s+cent)|half)"
HOURS, _SPIN_UP = r"(\d+(?:\.\d+)?)[\s-]*(?:h|hrs?|hours?)", r"spin[\s-]?up"
SPIN_UPS = (
    rf"after\s+(?:a\s+)?{_SPIN_UP}\s+of\s+{HOURS}",
    rf"(?:after|without|excluding)\s+(?:an?\s+)?{HOURS}\s+(?:of\s+)?{_SPIN_UP}",
    rf"(?:after|without|excluding|leaving\s+out)\s+the\s+first\s+{HOURS}",
)


def _number(m: re.Match[str]) -> float:
    return float(COUNTS.get(m["n"], m["n"]))


def _sea(m: re.Match[str]) -> Meanings:
    down, sign = m.groupdict().get("down"), (m["sign"] or "").strip()
    if down and sign:  # "cooled by -2 K" can be read both ways
        return [("cue", "double negative")]
    return [("sea_change", f"{-_number(m) if down or sign == '-' else _number(m):g} K"), ("cue", "changed_sea")]


def _soil(factor: float) -> Meanings:
    return [("soil_factor", f"{factor:.6g}"), ("cue", "changed_soil")]


def _share(m: re.Match[str]) -> float:
    return _number(m) / 100 if m["n"] else 0.5


def _soil_by(m: re.Match[str]) -> Meanings:
    return _soil(1 - _share(m) if m["down"] else 1 + _share(m))


SCANNERS: list[tuple[str, Callable[[re.Match[str]], Meanings]]] = [
    (rf"{_KELVIN}\s+{_WAY}\s+(?:(?:of|in)\s+)?{_SEA}", _sea),
    (rf"{_KELVIN}\s+{_SEA}(?:\s+(?:{_WAY}|anomal(?:y|ies)|perturbation))?", _sea),
    (rf"{_SEA}{_IS}{_KELVIN}\s+{_WAY}", _sea),
    (rf"{_SEA}{_IS}(?:{_WAY}|anomaly|perturbation)\s+(?:by|of)\s+{_KELVIN}", _sea),
    (rf"{_WAY}\s+(?:(?:of|in)\s+)?{_SEA}\s+(?:by|of)\s+{_KELVIN}", _sea),
    (rf"{_SEA}\s*\(?(?=[-+]){_KELVIN}", _sea),
    (rf"adding\s+{_KELVIN}\s+to\s+{_SEA}", _sea),
    (rf"(?:halv(?:e|ed|ing)|half(?:\s+of)?)\s+{_SOIL}|{_SOIL}{_IS}halved", lambda m: _soil(0.5)),
    (rf"doubl(?:e|ed|ing)\s+{_SOIL}|{_SOIL}{_IS}doubled", lambda m: _soil(2)),
    (rf"{_SHARE}\s+{_WAY}\s+(?:(?:of|in)\s+)?(?:{_SOIL}|soils?(?!\s+temp))", _soil_by),
    (rf"{_WAY}\s+(?:(?:of|in)\s+)?{_SOIL}\s+(?:by|in)\s+{_SHARE}", _soil_by),
    (rf"{_SOIL}{_IS}{_WAY}\s+(?:by|in)\s+{_SHARE}", _soil_by),
    (rf"(?:{_WAY}\s+{_SOIL}|{_SOIL}{_IS}(?:reduced|lowered|cut|set))\s+to\s+{_SHARE}", lambda m: _soil(_share(m))),
    (rf"(?:scaling|multiplying)\s+{_SOIL}\s+by\s+{_N}", lambda m: _soil(_number(m))),
    (rf"{_SOIL}\s*(?:x|×|times|(?:scaled|multiplied)\s+by)\s*{_N}", lambda m: _soil(_number(m))),
    (
        rf"(?!one\s+member|\d+\.){_N}[\s-]+(?:noise\s+|random\s+|ensemble\s+)?(?:seeds?|members?)(?:\s+each)?",
        lambda m: [("seeds", int(_number(m)))],
    ),
    (rf"for\s+(?:the\s+first\s+)?{_N}\s*(?:h|hours?)", lambda m: [("run_length", f"{_number(m):g} h")]),
    *((pattern, lambda m: [("spin_up", f"{m[1]} h")]) for pattern in SPIN_UPS),
]
