"""Places in a question: boxes, bands, points and cities, and the features of files among the data."""

import re
import tomllib
from contextlib import suppress
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from ..catalog import Catalog
from ..plan import shapes
from ..runtime.core.errors import Declined, joined
from ..runtime.geo import outlines, regions
from .lexicon import Meaning, Pattern, Phrases, meaning
from .numbers import NUMBER, TO
from .tokens import Reading, Token, normalise

MAX_FILES = 20  # of regions in folders among the data, whose features a question may name without naming the file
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


def is_several(region: object) -> bool:
    """Tell a list of regions, or all the features of a file, from one region."""
    return isinstance(region, dict) and ("each" in region or "by" in region)


def each_region(region: Any) -> list[Any]:
    """Give the regions of a list, or else the one."""
    if isinstance(region, dict) and "each" in region:
        return list(region["each"].values())
    return [region]


def _in_bundle(file: Path) -> str:
    return f"regions/{file.name}"


def _feature_labels(file: Path) -> list[str]:
    table = outlines.features(file)
    column = shapes.name_column(table)
    if not column:
        return []
    return [label for label in table[column] if isinstance(label, str)]


def feature_names(catalog: Catalog, asked_for: bool) -> Phrases:
    """Name the features of the files of regions that were given with --data, or else of those in folders."""
    files = [file for file in shapes.files_among(catalog) if (file in catalog.roots.values()) == asked_for]
    found: Phrases = {}
    for file in reversed(files[:MAX_FILES]):
        with suppress(Declined):  # a question that names the file is told the cause
            for label in _feature_labels(file):
                names = [label, *regions.other_names(label, with_code=False)]
                found |= meaning(names, ("region", {"file": _in_bundle(file), "feature": label}))
    return found


def file_patterns(catalog: Catalog) -> list[Pattern]:
    """Let the name of a file of regions stand for its outline."""
    patterns = []
    for file in shapes.files_among(catalog):
        name = re.escape(normalise(file.name))
        patterns.append(Pattern(rf"(?:[\w.-]+/+)*{name}", partial(_outline, file)))
    return patterns


def _outline(file: Path, m: re.Match[str]) -> list[Meaning]:
    return [("region", {"file": _in_bundle(file)})]


def _take_every_feature(reading: Reading, region: dict[str, str], catalog: Catalog) -> None:
    """Let "each region" stand for the features of a file, by their names."""
    table = outlines.features(shapes.find(region, None, catalog))
    each = reading.terms("each_region")[0]
    reading.swap(each, each.but(kind="region", value=region | {"by": shapes.name_column(table) or "number"}))
    reading.rename("ranking")  # the answer gives the lowest and the highest of many regions
    if "which" in each.typed.lower():
        reading.rename("highest", "mean")
        reading.rename("lowest", "mean")


def join_file(reading: Reading, catalog: Catalog) -> None:
    """Read "Germany in europe.gpkg" as a feature of that file, and "each region" as all of a file's features."""
    files = [token for token in reading.of("region") if _is_whole_file(token.value)]
    places = [token for token in reading.of("region") if token not in files]
    if places:
        if len(files) == 1:
            _take_as_features(reading, places, files[0])
        return
    outline = _only_outline(files, catalog)
    if outline and reading.says("each_region"):
        reading.remove(*files)
        _take_every_feature(reading, outline, catalog)
    elif outline and reading.says("a_region") and not files:  # "in the catchment"
        noun = reading.terms("a_region")[0]
        reading.swap(noun, noun.but(kind="region", value=outline))


def _is_whole_file(region: Any) -> bool:
    return shapes.is_drawn(region) and len(region) == 1


def _only_outline(named: list[Token], catalog: Catalog) -> dict[str, str] | None:
    """Give the one file of regions that the question names, or else the one that was given with --data."""
    files = [token.value for token in named]
    if not files:
        files = [{"file": _in_bundle(file)} for file in shapes.files_among(catalog) if file in catalog.roots.values()]
    return files[0] if len(files) == 1 else None


def _take_as_features(reading: Reading, places: list[Token], file: Token) -> None:
    if any(re.search(r"\d", token.typed) for token in places):  # a box or a point is no feature's name
        return
    for token in places:
        feature = token.typed
        if isinstance(token.value, dict):
            feature = token.value.get("feature") or feature
        reading.swap(token, token.but(value=file.value | {"feature": feature}))
    reading.remove(file)


def as_one_list(reading: Reading) -> Reading | None:
    """Take "Spain, France and Italy" as one region that is each of them in turn, if a question lists several."""
    listed = reading.of("region")
    if len(listed) < 2 or any(token.role for token in listed):
        return None
    for one, other in pairwise(listed):
        if not re.fullmatch(r"\s*(,|,?\s*(and|or))\s*((in|over|at|for|of)\s+)?(the\s+)?", reading.between(one, other)):
            return None
    each: dict[str, Any] = {}
    for token in listed:
        each[regions.resolve(token.value).words or token.typed] = token.value
    together = reading.with_tokens(token for token in reading.tokens if token not in listed)
    together.tokens.append(listed[0].but(value={"each": each}, typed=joined(each)))
    together.rename("comparison")
    return together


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
