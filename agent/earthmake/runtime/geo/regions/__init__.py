"""The region that a plan means by a name, a box, a point or a file, with the tables of names beside this module."""

import re
import tomllib
import unicodedata
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from ...core.errors import Declined, joined, unknown
from ...core.grids import Box
from ..boxes import STATION_REACH, Drawn, Region, holds, point_in_words
from ..outlined import OutlinedRegion

__all__ = ["STATION_REACH", "Region", "holds"]

Entry = dict[str, Any]  # of a table of names
SURFACES = {"land": "land", "sea": "sea", "ocean": "sea"}
MISREAD_ACRONYMS = ("SEA", "SAM", "NAO", "NPO", "EPO", "SAO", "CAR")  # in a question, these mostly mean something else
FORMS = (
    "A region is a name, a box {lat: [30, 60], lon: [-10, 40]}, a point {lat: 48.1, lon: 11.6} or a file "
    "{file: alps.gpkg}. Add `surface: land` or `surface: sea` to a box, a file or {name: tropics}."
)


def resolve(region: str | dict[str, Any]) -> Region:
    """Find the region that a plan means."""
    if isinstance(region, str):
        return _by_name(region)
    if "each" in region:
        return _band_around([resolve(each) for each in region["each"].values()])
    given = dict(region)
    surface = given.pop("surface", None)
    if surface is None:
        return _without_surface(given)
    if str(surface) not in SURFACES:
        raise Declined(unknown("surface", surface, SURFACES))
    if not given:
        return _by_name(surface)
    return _on_surface(_without_surface(given), surface)


def extent_in_words(region: Region) -> str:
    """Say which cells a region holds, by its bounds and what else decides."""
    if region.point:
        return f"the cell at {region.name}"
    words = "the whole grid" if region.whole_grid else str(region.box)
    if region.drawn:
        words = f"the outline in {Path(region.drawn.path).name}"
    elif region.is_made_of("ar6"):
        words = f"the IPCC AR6 outline within {words}"
    elif region.parts:
        words = f"its outline from Natural Earth within {words}"
    if region.without:
        words += f", without {region.without}"
    if region.surface:
        words += f", {region.surface} only"
    return words


def box_of(limits: dict[str, Any]) -> Box:
    """Read {lat: [south, north], lon: [west, east]}. A box runs eastwards, also across Greenwich or the date line."""
    try:
        south, north = map(float, limits.get("lat", (-90, 90)))
        west, east = map(float, limits.get("lon", (0, 360)))
    except (TypeError, ValueError):
        raise Declined(FORMS) from None
    if not -90 <= south < north <= 90:
        raise Declined(f"The latitudes {south:g} and {north:g} must go from south to north, within -90 to 90.")
    if west == east or not (abs(west) <= 360 and abs(east) <= 360):
        raise Declined(f"The longitudes {west:g} and {east:g} must differ, and lie within -360 to 360.")
    width = (east - west) % 360 or 360
    return Box(south, north, west, west + width)


@cache
def named() -> dict[str, Entry]:
    """Read the table of all named regions, by their keys."""
    table = {}
    for key, entry in _read("regions.toml").items():
        if "ar6" in entry:
            table.update(_ar6_entries(key, entry))
        else:
            table[key] = entry
    return table | countries()


@cache
def countries() -> dict[str, Entry]:
    """Read the table of countries, by their keys."""
    table = {}
    for with_article, entry in _read("countries.toml").items():
        name = with_article.removeprefix("the ")
        table[key_of(name)] = entry | {
            "outlines": [f"country:{code}" for code in entry["country"].split()],
            "words": [name, *entry.get("words", ())],
            "phrase": f"in {with_article}",
        }
    return table


def other_names(name: str, with_code: bool = True) -> set[str]:
    """Collect the keys of all that a country is called, given one of its names or its code."""
    for entry in countries().values():
        names = set(map(key_of, entry["words"]))
        if with_code and not entry.get("part"):  # a territory has the code of its country
            names.add(entry["country"].split()[0].lower())
        if key_of(name) in names:
            return names
    return set()


def key_of(name: str) -> str:
    """Write a name without capitals, accents or an article, as the tables do."""
    plain = unicodedata.normalize("NFKD", name.strip().lower())
    plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
    return re.sub(r"[\s_-]+", "_", plain).removeprefix("the_")


def _read(table: str) -> dict[str, Entry]:
    return tomllib.loads(Path(__file__).with_name(table).read_text("utf-8"))


def _ar6_entries(key: str, entry: Entry) -> dict[str, Entry]:
    """Give an AR6 region two entries. Its acronym means the whole outline, and the name of a land region its land."""
    acronym = entry["ar6"]
    words = [f"AR6 region {acronym}"]
    if acronym not in MISREAD_ACRONYMS:
        words.append(acronym)
    by_acronym = entry | {"outlines": [f"ar6:{acronym}"], "words": words}
    names = entry.get("names")
    if not names:
        return {key: by_acronym}
    surface = "land" if entry.get("land") else ""
    by_name = by_acronym | {"words": [f"AR6 region {names[0]}", *names], "surface": surface}
    return {key: by_acronym, key_of(names[0]): by_name}


def _by_name(given: str) -> Region:
    key = key_of(given)
    if given.isupper() and f"ar6_{given.lower()}" in named():  # SEA is Southeast Asia, and sea the ocean
        key = f"ar6_{given.lower()}"
    if key in SURFACES:
        return OutlinedRegion(key, Box(), surface=SURFACES[key], whole_grid=True)
    if key not in named():
        key = _key_of_synonym(given)

    entry = named()[key]
    words = entry["words"][0]
    name = words if "country" in entry else key
    stated = {field: entry[field] for field in ("any_part", "index", "surface", "without") if field in entry}
    region = Region(name, box_of(entry), parts=_parts(entry), words=words, **stated)
    return OutlinedRegion(**vars(region)) if region.has_outline else region


def _key_of_synonym(given: str) -> str:
    keys = {}
    for key, entry in named().items():
        for word in entry["words"]:
            keys[key_of(word)] = key
    if key_of(given) not in keys:
        choices = [key for key, entry in named().items() if "ar6" not in entry]
        raise Declined(f"{unknown('region', given, [*choices, 'land', 'sea'])} Or an AR6 acronym, such as NEU.")
    return keys[key_of(given)]


def _parts(entry: Entry) -> tuple[tuple[tuple[str, ...], Box], ...]:
    """List the outlines that make up a named region, each with the box to which it is cut."""
    pieces = [entry]
    if "also" in entry:
        pieces.append(entry["also"])
    for basin in entry.get("basins", ()):
        pieces.append(named()[basin])
    return tuple((tuple(piece["outlines"]), box_of(piece)) for piece in pieces if "outlines" in piece)


def _without_surface(given: dict[str, Any]) -> Region:
    keys = set(given)
    if keys == {"name"}:
        return _by_name(str(given["name"]))
    if keys & {"file", "geojson"}:
        return _from_file(given)
    if keys == {"lat", "lon"} and all(type(number) in (int, float) for number in given.values()):
        return _point(given["lat"], given["lon"])
    if keys and keys <= {"lat", "lon"}:
        box = box_of(given)
        return Region(str(box), box, latitudes_only="lon" not in keys)
    raise Declined(FORMS)


def _on_surface(region: Region, surface: str) -> Region:
    """Narrow a region to its land or its sea."""
    if region.point:
        raise Declined(FORMS)
    if region.surface == SURFACES[surface]:
        return region
    if region.surface or (surface != "land" and region.is_made_of("country")):
        raise Declined(f"The region {region.name} is {region.surface or 'land'} only, and has no {surface}.")
    return replace(
        OutlinedRegion(**vars(region)),
        name=f"{region.name} ({surface})",
        surface=SURFACES[surface],
        words=f"{region.words or region.name} {surface}",
    )


def _from_file(given: dict[str, Any]) -> Region:
    """Make the region of a user's file, to whose entry the checker has added its rows, boxes and checksum."""
    path = str(given.get("file", given.get("geojson")))
    name = str(given.get("feature") or Path(path).stem)
    return OutlinedRegion(
        name,
        box_of(given),
        drawn=Drawn(path, given.get("layer"), tuple(given.get("rows", ())), given.get("sha256", "")),
        main=box_of(given["main"]) if "main" in given else None,
        far=given.get("far", 0),
        words=name,
        optional=bool(given.get("optional")),
    )


def _point(lat: float, lon: float) -> Region:
    if not (abs(lat) <= 90 and abs(lon) <= 360):
        raise Declined(f"The point {lat:g}, {lon:g} needs a latitude within -90 to 90 and a longitude within ±360.")
    box = Box(max(lat - 0.01, -90), min(lat + 0.01, 90), lon - 0.01, lon + 0.01)
    return Region(point_in_words(lat, lon), box, point=(lat, lon))


def _band_around(several: list[Region]) -> Region:
    """Give the band that holds a question's several regions, for a recipe that asks where they lie."""
    south = min(region.box.south for region in several)
    north = max(region.box.north for region in several)
    surface = max(region.surface for region in several)
    words = joined(region.words or region.name for region in several)
    return OutlinedRegion("several regions", Box(south, north), surface=surface, words=words)
