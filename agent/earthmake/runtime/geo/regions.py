"""Regions by name, box, point or outline, and the cells that lie in them."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from ..core import notes
from ..core.errors import Declined, joined, unknown
from ..core.grids import Box, eastward, on_cells, space_dims
from . import outlines, sphere

STATION_REACH = 50e3  # metres within which a station stands for a place
EDGE = 1e-4  # degrees: a centre this close to a region's edge is inside, however it was rounded
SURFACES = {"land": "land", "sea": "sea", "ocean": "sea"}
MISREAD_ACRONYMS = ("SEA", "SAM", "NAO", "NPO", "EPO", "SAO", "CAR")  # in a question, these mostly mean something else
FORMS = (
    "A region is a name, a box {lat: [30, 60], lon: [-10, 40]}, a point {lat: 48.1, lon: 11.6} or a file "
    "{file: alps.gpkg}. Add `surface: land` or `surface: sea` to a box, a file or {name: tropics}."
)


@dataclass(frozen=True)
class Region:
    """The part of a box that lies in any of the parts' outlines and boxes, in the file's, and on the surface."""

    name: str
    box: Box
    any_part: bool = False
    index: bool = False  # the box of a standard index, which is defined by cell centres
    parts: tuple[tuple[tuple[str, ...], Box], ...] = ()
    drawn: outlines.Drawn | None = None
    main: Box | None = None  # around the largest part of a file's outline
    far: float = 0  # the share of a file's feature that lies far from that part
    without: str = ""  # the far parts of a country that its box leaves out
    surface: str = ""
    point: tuple[float, float] | None = None
    whole_grid: bool = False  # it names no place, as "land" does
    latitudes_only: bool = False  # a typed band, which says nothing of longitudes
    words: str = ""  # what a label calls it, if not by its name

    @property
    def is_southern(self) -> bool:
        return self.box.north <= 0

    @property
    def has_outline(self) -> bool:
        return bool(self.parts or self.drawn or self.surface)

    def is_made_of(self, *sorts: str) -> bool:
        """Tell whether its outlines are of one of these sorts, such as "ar6" or "country"."""
        return any(name.partition(":")[0] in sorts for names, _ in self.parts for name in names)


@cache
def named() -> dict[str, dict[str, Any]]:
    table = {}
    for name, entry in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items():
        if "ar6" not in entry:
            table[name] = entry
            continue
        acronym, names = entry["ar6"], entry.get("names", [])
        words = [f"AR6 region {acronym}", *([] if acronym in MISREAD_ACRONYMS else [acronym])]
        table[name] = entry | {"outlines": [f"ar6:{acronym}"], "words": words}
        if names:
            words = [f"AR6 region {names[0]}", *names]
            table[key_of(names[0])] = table[name] | {"words": words, "surface": "land" if entry.get("land") else ""}
    return table | countries()


@cache
def countries() -> dict[str, dict[str, Any]]:
    table = {}
    for spoken, entry in tomllib.loads(Path(__file__).with_name("countries.toml").read_text("utf-8")).items():
        name = spoken.removeprefix("the ")
        table[key_of(name)] = entry | {
            "outlines": [f"country:{code}" for code in entry["country"].split()],
            "words": [name, *entry.get("words", ())],
            "phrase": f"in {spoken}",
        }
    return table


def other_names(name: str, with_code: bool = True) -> set[str]:
    """Collect the keys of all that a country is called, given one of its names or its code."""
    for entry in countries().values():
        names = set(map(key_of, entry["words"]))
        if with_code and not entry.get("part"):
            names.add(entry["country"].split()[0].lower())
        if key_of(name) in names:
            return names
    return set()


def resolve(region: str | dict[str, Any]) -> Region:
    """Find the region that a plan means."""
    if isinstance(region, str):
        return _by_name(region)
    if "each" in region:
        return _around([resolve(each) for each in region["each"].values()])
    given = dict(region)
    surface = given.pop("surface", None)
    if surface is None:
        return _without_surface(given)
    if str(surface) not in SURFACES:
        raise Declined(unknown("surface", surface, SURFACES))
    if not given:
        return _by_name(surface)
    found = _without_surface(given)
    if found.point:
        raise Declined(FORMS)
    if found.surface == SURFACES[surface]:
        return found
    if found.surface or (surface != "land" and found.is_made_of("country")):
        raise Declined(f"The region {found.name} is {found.surface or 'land'} only, and has no {surface}.")
    words = f"{found.words or found.name} {surface}"
    return replace(found, name=f"{found.name} ({surface})", surface=SURFACES[surface], words=words)


def extent_in_words(region: Region) -> str:
    """Say which cells a region holds, by its bounds and what else decides."""
    if region.point:
        return f"the cell at {region.name}"
    bounds = "the whole grid" if region.whole_grid else str(region.box)
    if region.drawn:
        bounds = f"the outline in {Path(region.drawn.path).name}"
    elif region.parts:
        is_ar6 = region.is_made_of("ar6")
        bounds = f"{'the IPCC AR6 outline' if is_ar6 else 'its outline from Natural Earth'} within {bounds}"
    if region.without:
        bounds += f", without {region.without}"
    return f"{bounds}, {region.surface} only" if region.surface else bounds


def _around(several: list[Region]) -> Region:
    """Give the band that holds a question's several regions, for a recipe that asks where they lie."""
    band = Box(min(region.box.south for region in several), max(region.box.north for region in several))
    surface = max(region.surface for region in several)
    words = joined(region.words or region.name for region in several)
    return Region("several regions", band, surface=surface, words=words)


def _without_surface(given: dict[str, Any]) -> Region:
    keys = set(given)
    if keys == {"name"}:
        return _by_name(str(given["name"]))
    if keys & {"file", "geojson"}:  # the checker adds its rows and boxes
        drawn = outlines.Drawn(
            str(given.get("file", given.get("geojson"))), given.get("layer"), tuple(given.get("rows", ()))
        )
        name = str(given.get("feature") or Path(drawn.path).stem)
        main = box_of(given["main"]) if "main" in given else None
        return Region(name, box_of(given), drawn=drawn, main=main, far=given.get("far", 0), words=name)
    if keys == {"lat", "lon"} and all(type(number) in (int, float) for number in given.values()):
        return _point(given["lat"], given["lon"])
    if keys and keys <= {"lat", "lon"}:
        return Region(str(box_of(given)), box_of(given), latitudes_only="lon" not in keys)
    raise Declined(FORMS)


def cut(data: xr.DataArray, region: Region) -> xr.DataArray:
    """Keep the cells whose centres lie in the region. Others that share their rows and columns are masked."""
    if region.point:
        return _at_point(data, *region.point)
    if "lat" in data.dims:
        data = data.isel(lat=_in_band(data["lat"].values, region.box))
        if "lon" in data.dims:
            data = in_one_piece(data.isel(lon=_in_sector(data["lon"].values, region.box)))
    if data.size and ("lat" not in data.dims or region.has_outline):
        data = _masked(data, region)
    if not data.size:
        raise Declined(
            f"No cell of the grid has its centre in the region {region.name}. Choose a larger region, or count cells "
            "by their part inside, with `cells: share`."
        )
    return data


def holds(region: Region, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Tell which points lie in a region."""
    inside = _in_band(lat, region.box) & _in_sector(lon, region.box)
    if region.has_outline and inside.any():
        inside[inside] = _in_outline(region, lat[inside], lon[inside])
    return inside


def _masked(data: xr.DataArray, region: Region) -> xr.DataArray:
    """Blank the cells outside a region. An irregular grid also loses the rows and columns that have none inside."""
    mask = xr.Variable(space_dims(data), holds(region, on_cells(data, "lat"), on_cells(data, "lon")))
    data = data.where(mask).assign_coords(area=data["area"].variable.where(mask, 0))
    return data if "lat" in data.dims and mask.any() else trimmed(data, mask)


def trimmed(data: xr.DataArray, mask: xr.Variable) -> xr.DataArray:
    """Drop the rows and columns in which no cell is marked."""
    for dim in mask.dims:
        data = data.isel({dim: mask.any([other for other in mask.dims if other != dim]).values})
    return data


def key_of(name: str) -> str:
    """Write a name without capitals, accents or an article, as the tables do."""
    plain = unicodedata.normalize("NFKD", name.strip().lower())
    plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
    return re.sub(r"[\s_-]+", "_", plain).removeprefix("the_")


def _by_name(given: str) -> Region:
    name = f"ar6_{given.lower()}" if given.isupper() and f"ar6_{given.lower()}" in named() else key_of(given)
    if name in SURFACES:
        return Region(name, Box(), surface=SURFACES[name], whole_grid=True)
    if name not in named():
        spoken = {key_of(word): key for key, entry in named().items() for word in entry["words"]}
        if name not in spoken:
            choices = [key for key in named() if "ar6" not in named()[key]]
            raise Declined(f"{unknown('region', given, [*choices, 'land', 'sea'])} Or an AR6 acronym, such as NEU.")
        name = spoken[name]
    entry = named()[name]
    pieces = [entry, *([entry["also"]] if "also" in entry else []), *(named()[key] for key in entry.get("basins", ()))]
    parts = tuple((tuple(piece["outlines"]), box_of(piece)) for piece in pieces if "outlines" in piece)
    told = {field: entry[field] for field in ("any_part", "index", "surface", "without") if field in entry}
    words = entry["words"][0]
    return Region(words if "country" in entry else name, box_of(entry), parts=parts, words=words, **told)


def _point(lat: float, lon: float) -> Region:
    if not (abs(lat) <= 90 and abs(lon) <= 360):
        raise Declined(f"The point {lat:g}, {lon:g} needs a latitude within -90 to 90 and a longitude within ±360.")
    box = Box(max(lat - 0.01, -90), min(lat + 0.01, 90), lon - 0.01, lon + 0.01)
    return Region(_place(lat, lon), box, point=(lat, lon))


def _place(lat: float, lon: float) -> str:
    lon = (lon + 180) % 360 - 180
    return f"{abs(lat):.4g}°{'S' if lat < 0 else 'N'}, {abs(lon):.5g}°{'W' if lon < 0 else 'E'}"


def _at_point(data: xr.DataArray, lat: float, lon: float) -> xr.DataArray:
    """Keep the cell that holds the point or, on an irregular grid, the one with the nearest centre."""
    lats, lons = on_cells(data, "lat"), on_cells(data, "lon")
    if "lat" in data.dims:
        row = (data["south"].values - EDGE <= lat) & (lat <= data["north"].values + EDGE)
        column = (lon - data["west"].values + EDGE) % 360 <= (data["east"] - data["west"]).values + 2 * EDGE
        allowed, reach = np.outer(row, column), np.full(lats.shape, np.inf)
    else:
        area = data["area"].transpose(*space_dims(data)).values
        allowed, reach = area > 0, 1.5 * np.sqrt(area)
        if area.max() == 1:  # stations, which have equal weights and no areas
            reach = np.full(lats.shape, STATION_REACH)
    distance = np.where(allowed, sphere.distance(lat, lon, lats, lons), np.inf)
    index = np.unravel_index(distance.argmin(), distance.shape)
    if not distance[index] < reach[index]:
        raise Declined(f"No cell of the grid holds {_place(lat, lon)}.")
    notes.note(f"The point {_place(lat, lon)} stands for the grid cell centred on {_place(lats[index], lons[index])}.")
    return data.isel({dim: [int(place)] for dim, place in zip(space_dims(data), index, strict=True)})


def _in_outline(region: Region, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    inside = np.full(lat.shape, not region.parts)
    for names, box in region.parts:
        polygons = [polygon for name in names for polygon in outlines.shipped(name)]
        inside |= outlines.contain(polygons, lat, lon) & _in_band(lat, box) & _in_sector(lon, box)
    if region.drawn:
        inside &= outlines.contain(outlines.drawn(region.drawn), lat, lon)
    if region.surface:
        notes.note("A cell counts as land if its centre lies within Natural Earth's 1:50m coastline, else as sea.")
        inside &= outlines.contain(outlines.shipped("land"), lat, lon) == (region.surface == "land")
    return inside


def _in_band(lat: np.ndarray, box: Box) -> np.ndarray:
    return (lat >= box.south - EDGE) & (lat <= box.north + EDGE)


def _in_sector(lon: np.ndarray, box: Box) -> np.ndarray:
    return (lon - box.west + EDGE) % 360 <= box.east - box.west + 2 * EDGE


def in_one_piece(data: xr.DataArray) -> xr.DataArray:
    shift = eastward(data["lon"].values) - data["lon"].values
    if not np.abs(shift).round().any():
        return data
    moved = {name: ("lon", data[name].values + shift) for name in ("lon", "west", "east")}
    return data.assign_coords(moved).sortby("lon")


def box_of(limits: dict[str, Any]) -> Box:
    try:
        (south, north), (west, east) = map(float, limits.get("lat", (-90, 90))), map(float, limits.get("lon", (0, 360)))
    except (TypeError, ValueError):
        raise Declined(FORMS) from None
    if not -90 <= south < north <= 90:
        raise Declined(f"The latitudes {south:g} and {north:g} must go from south to north, within -90 to 90.")
    if west == east or not (abs(west) <= 360 and abs(east) <= 360):
        raise Declined(f"The longitudes {west:g} and {east:g} must differ, and lie within -360 to 360.")
    return Box(south, north, west, west + ((east - west) % 360 or 360))
