"""Patterns for boxes, bands, points and cities."""

import re
import tomllib
from functools import cache
from pathlib import Path

from .lexicon import Meaning, Pattern
from .numbers import NUMBER, TO

_DEGREES = r"(\d{1,3}(?:\.\d+)?)\s*(?:°|deg(?:rees)?)?\s*"
# Zero and 180 need no side.
_LAT = rf"{_DEGREES}(n|s|(?<=\D0)|(?<=\D0°))(?:orth|outh)?"
_LON = rf"{_DEGREES}(e|w|(?<=\D0)|(?<=\D0°)|(?<=180)|(?<=180°)|(?<=360))(?:ast|est)?"
_HAS_SIDE = r"(?=[^,;]{0,40}?[\d°\s][ns](?:orth|outh)?\b)"
_BAND = rf"(?:between\s+)?{_HAS_SIDE}{_DEGREES}(n|s)?(?:{TO}|\s+and\s+){_LAT}"


@cache
def cities() -> dict[str, list[float]]:
    return tomllib.loads(Path(__file__).with_name("cities.toml").read_text("utf-8"))


def is_point(region: object) -> bool:
    return isinstance(region, dict) and isinstance(region.get("lat"), float)


def signed(number: str, side: str) -> float:
    return -float(number) if side in ("s", "w") else float(number)


def _latitudes(m: re.Match[str]) -> list[float]:
    return sorted([signed(m[1], m[2] or m[4]), signed(m[3], m[4])])


def _box(m: re.Match[str]) -> list[Meaning]:
    longitudes = [signed(m[5], m[6] or m[8]), signed(m[7], m[8])]
    if (m[6] or m[8]) == m[8] == "w":  # "10W-60W" names its eastern edge first, and does not go the long way round
        longitudes.sort()
    return [("region", {"lat": _latitudes(m), "lon": longitudes})]


def _point(m: re.Match[str]) -> list[Meaning]:
    return [("region", {"lat": signed(m[1], m[2]), "lon": signed(m[3], m[4])})]


def _from_equator(m: re.Match[str]) -> list[Meaning]:
    return [("region", {"lat": sorted([0.0, signed(m[1], m[2])])})]


def _about_equator(m: re.Match[str]) -> list[Meaning]:
    return [("region", {"lat": [-float(m[1]), float(m[1])]})]


def _beyond(m: re.Match[str]) -> list[Meaning]:
    edge = signed(m[2], m[3])
    northwards = m[1] == "north" or (m[1] == "pole" and edge > 0)
    return [("region", {"lat": [edge, 90.0] if northwards else [-90.0, edge]})]


PLACES = [
    Pattern(
        rf"(?:at\s+)?{_DEGREES}(n|s)(?:orth|outh)?(?![\s,]*(?:-|to|and)?\s*\d{{1,3}}(?!\d))",
        lambda m: [("latitude", signed(m[1], m[2]))],
    ),
    Pattern(rf"{_BAND}[\s,;/]+(?:and\s+)?{_DEGREES}(e|w)?{TO}{_LON}", _box),
    Pattern(rf"{_LAT}(?<=[nsh])[\s,]+{_LON}", _point),
    Pattern(rf"lat(?:itude)?[\s=:]*(-?{NUMBER})()°?[\s,]+(?:and\s+)?lon(?:gitude)?[\s=:]*(-?{NUMBER})()°?", _point),
    Pattern(rf"(?:±|\+/-)\s*{_DEGREES}(?:of\s+)?latitude", _about_equator),
    Pattern(rf"within\s+{_DEGREES}of\s+the\s+equator", _about_equator),
    Pattern(rf"(?:between\s+|from\s+)?(?:the\s+)?(?:equator|eq)(?:{TO}|\s+and\s+){_LAT}", _from_equator),
    Pattern(rf"(?:between\s+|from\s+)?{_LAT}(?:{TO}|\s+and\s+)(?:the\s+)?(?:equator|eq)", _from_equator),
    Pattern(_BAND, lambda m: [("region", {"lat": _latitudes(m)})]),
    Pattern(rf"(north|south|pole)(?:ward)?\s+of\s+{_LAT}", _beyond),
]
