"""The changes that a question asks WRF to be run with: of the climate, the ground and the schemes.

A change is the `name` of its experiment, and its `treatment` as a plan writes it.
"""

import re
from functools import partial
from itertools import pairwise
from typing import Any

from ...catalog import Catalog
from ...questions import dates, places
from ...questions.lexicon import Meaning, Pattern, Phrases, meaning
from ...questions.tokens import Reading, Token
from ...runtime.core.errors import Declined
from ...runtime.geo import regions
from ..plan.physics import SCHEMES
from .patterns import IS, KELVIN, SHARE, WAY, factor_in, kelvins_in

_CLIMATE = r"(?:climate|world|planet)"
_WARMER = r"(?:warmer|hotter|(?P<down>colder|cooler))"
_WARMING = r"(?:(?:pseudo[\s-]+)?global[\s-]+)?(?:warming|(?P<down>cooling))"
_STORYLINE = r"(?:pgw|storyline)"
_GROUND = {
    "terrain": r"(?:the\s+)?(?:terrain|topography|orography|mountains?)(?:\s+heights?)?",
    "snow": r"(?:the\s+)?(?:initial\s+)?snow(?:[\s-]?(?:cover|pack))?",
    "vegetation": r"(?:the\s+)?(?:green\s+)?vegetation(?:\s+(?:cover|fraction))?",
}
_REMOVING = r"(?:remov(?:e|ing|al\s+of)|flatten(?:ing)?|without|with\s+no|no|flat)(?:\s+all(?:\s+of)?)?"
# What stands between two kinds of land, if the first becomes the second, or the reverse.
_BECOMES = re.compile(r".*\b(to|into|with|by|were|was|becomes?|became)(\s+(an?|the))?\s*")
_REPLACES = re.compile(r".*\b(instead of|in place of|replace[sd]?|replacing)(\s+(all|the))*\s*")
_LEADS_TO_REGION = re.compile(r"\s*(in|of|over|within)\s+(the\s+)?(box\s+)?\(?")


def _climate(kelvins: float, assumed: str = "") -> list[Meaning]:
    name = "warmer" if kelvins > 0 else "colder"
    if kelvins == 0:
        name = "same"
    change = {"name": f"{name}_climate", "treatment": {"climate": f"{kelvins:g} K"}, "assumed": assumed}
    return [("alteration", change)]


def _climate_by(m: re.Match[str]) -> list[Meaning]:
    kelvins = kelvins_in(m)
    if kelvins is None:
        return [("term", "double_negative")]
    return _climate(kelvins)


def _climate_unsized(m: re.Match[str]) -> list[Meaning]:
    return _climate(-2 if m["down"] else 2, "No amount was named, so the climate differs by 2 K.")


def _preindustrial(m: re.Match[str]) -> list[Meaning]:
    return _climate(-1.1, "The climate before industry is taken as 1.1 K colder: the IPCC's global mean for 2011-2020.")


def _scaled(field: str, factor: float) -> list[Meaning]:
    amount = "less" if factor < 1 else "more"
    if factor == 0:
        amount = "no"
    treatment = {"scale": {"field": field, "factor": round(factor, 6)}}
    return [("alteration", {"name": f"{amount}_{field}", "treatment": treatment})]


def _scaled_by(field: str, m: re.Match[str]) -> list[Meaning]:
    return _scaled(field, factor_in(m))


def _ground_patterns(field: str, noun: str) -> list[Pattern]:
    return [
        Pattern(rf"{_REMOVING}\s+{noun}|{noun}{IS}(?:removed|removal|flattened|flat)", lambda m: _scaled(field, 0)),
        Pattern(rf"(?:halv(?:e|ed|ing)|half(?:\s+of)?)\s+{noun}|{noun}{IS}halved", lambda m: _scaled(field, 0.5)),
        Pattern(rf"(?:doubl(?:e|ed|ing)|twice)\s+{noun}|{noun}{IS}doubled", lambda m: _scaled(field, 2)),
        Pattern(rf"{SHARE}\s+{WAY}\s+(?:(?:of|in)\s+)?{noun}", partial(_scaled_by, field)),
        Pattern(rf"{WAY}\s+(?:(?:of|in)\s+)?{noun}\s+by\s+{SHARE}", partial(_scaled_by, field)),
        Pattern(rf"{noun}{IS}{WAY}\s+by\s+{SHARE}", partial(_scaled_by, field)),
        Pattern(rf"{noun}{IS}{SHARE}\s+{WAY}", partial(_scaled_by, field)),
    ]


def patterns(catalog: Catalog) -> list[Pattern]:
    """List the patterns for changes, and for the places where they are made."""
    found = [
        Pattern(rf"{KELVIN}\s+(?:{_WARMER}\s+)?(?:{_CLIMATE}|{_STORYLINE})(?:\s+{_STORYLINE})?", _climate_by),
        Pattern(rf"{_CLIMATE}{IS}{KELVIN}\s+{_WARMER}", _climate_by),
        Pattern(rf"{_CLIMATE}{IS}(?:warm|(?P<down>cool))(?:s|ed|er)\s+by\s+{KELVIN}", _climate_by),
        Pattern(rf"{KELVIN}\s+(?:of\s+)?{_WARMING}(?:\s+{_STORYLINE})?", _climate_by),
        Pattern(
            rf"(?:{_WARMING}|{_STORYLINE})(?:\s+(?:experiment|run|{_STORYLINE}))?\s+(?:of|by|at|with)\s+{KELVIN}",
            _climate_by,
        ),
        Pattern(rf"{_WARMER}\s+{_CLIMATE}", _climate_unsized),
        Pattern(r"(?:pseudo[\s-]+)?global[\s-]+(?:warming|(?P<down>cooling))", _climate_unsized),
        Pattern(rf"pre[\s-]?industrial\s+(?:{_CLIMATE}|times|conditions)", _preindustrial),
        Pattern(rf"(?:{_CLIMATE}\s+)?without\s+(?:global\s+warming|climate\s+change)", _preindustrial),
    ]
    scenario = Pattern(r"ssp\s*(\d)[\s-]*(\d)\.?(\d)", scenario="ssp{1}{2}{3}")
    found += [scenario, Pattern(r"rcp\s*(\d)\.?(\d)", scenario="rcp{1}{2}"), *dates.PERIODS]
    for field, noun in _GROUND.items():
        found += _ground_patterns(field, noun)
    return [*found, *places.PLACES, *places.file_patterns(catalog)]


def names(catalog: Catalog) -> Phrases:
    """Name the countries, the features of files of shapes, and the schemes whose names tell their kind."""
    found: Phrases = {}
    for key, entry in regions.countries().items():
        found |= meaning(entry["words"], ("region", key))
    for kind in ("microphysics", "cumulus", "boundary_layer", "land_surface"):
        for scheme in SCHEMES[kind].keys() - {"none", "CAM", "Goddard", "GFS", "Pleim-Xiu"}:
            found |= meaning([scheme, scheme.replace("-", "")], ("scheme", (kind, scheme)))
    return found | places.feature_names(catalog, asked_for=True)


def join(reading: Reading, catalog: Catalog) -> None:
    """Make one change of two kinds of land, and give each change to the ground the region that follows it."""
    places.join_file(reading, catalog)
    lands = [token for token in reading.tokens if token.kind == "land"]
    for first, second in list(pairwise(lands))[::2]:
        _join_lands(reading, first, second)
    if reading.of("land"):
        raise Declined('Say which land becomes which, as in "cropland turned to forest".')
    for token in reading.of("conversion"):
        reading.swap(token, token.but(kind="alteration", value=_conversion(*token.value)))
    for change in reading.of("alteration"):
        if "climate" not in change.value["treatment"]:
            _join_region(reading, change)
        elif any(re.fullmatch(KELVIN, token.typed.lower()) for token in reading.of("treatment")):
            # A bare "+2 K" is read as the sea's.
            raise Declined('Say what the amount belongs to, as in "a 2 K warmer climate" or "a 2 K warmer sea".')


def _join_region(reading: Reading, change: Token) -> None:
    ((how, entry),) = change.value["treatment"].items()
    for region in reading.of("region"):
        if _belongs(region, change, reading):
            treatment = {how: entry | {"region": region.value}}
            reading.swap(change, change.but(value=change.value | {"treatment": treatment}))
            reading.remove(region)
            return


def _join_lands(reading: Reading, first: Token, second: Token) -> None:
    joint = reading.between(first, second)
    if _REPLACES.fullmatch(joint):
        kinds = second.value, first.value
    elif _BECOMES.fullmatch(joint):
        kinds = first.value, second.value
    else:
        return
    reading.swap(first, Token("conversion", kinds, "", reading.text[first.start : second.end], first.start, second.end))
    reading.remove(second)


def _conversion(source: str, target: str) -> dict[str, Any]:
    return {"name": f"to_{target}", "treatment": {"land_use": {"from": source, "to": target}}}


def _belongs(region: Token, change: Token, reading: Reading) -> bool:
    """Tell "forest in Texas turned to cropland" and "no terrain in Taiwan" from a region that is to be analysed."""
    if region.role:
        return False
    if change.start < region.start < change.end:
        return True
    return region.start >= change.end and bool(_LEADS_TO_REGION.fullmatch(reading.between(change, region)))
