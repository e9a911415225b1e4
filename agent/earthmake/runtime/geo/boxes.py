"""A region as a job takes it: a box or a point. `regions` finds it by name, and `outlined` gives it an outline."""

from dataclasses import dataclass, fields
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..core.grids import Box
from .shares import Corners

EDGE = 1e-4  # degrees: a centre this close to a region's edge is inside, however it was rounded
STATION_REACH = 50e3  # metres within which a station stands for a place


class Drawn(NamedTuple):
    """Some of the features of a user's file."""

    path: str
    layer: str | None = None
    rows: tuple[int, ...] = ()  # by default all
    checksum: str = ""  # of the file, so that an edit of it makes a new script


@dataclass(frozen=True, repr=False)
class Region:
    """The part of a box that lies in any of the parts' outlines and boxes, in the file's, and on the surface."""

    name: str
    box: Box
    any_part: bool = False  # a vague place, for which any cells inside the box will do
    index: bool = False  # the box of a standard index, which is defined by cell centres
    parts: tuple[tuple[tuple[str, ...], Box], ...] = ()
    drawn: Drawn | None = None
    main: Box | None = None  # around the largest part of a file's outline
    far: float = 0  # the share of a file's feature that lies far from that part
    without: str = ""  # the far parts of a country that its box leaves out
    surface: str = ""
    point: tuple[float, float] | None = None
    whole_grid: bool = False  # it names no place, as "land" does
    latitudes_only: bool = False  # a typed band, which says nothing of longitudes
    words: str = ""  # what a label calls it, if not by its name
    optional: bool = False  # one of all the features of a file, which may turn out to have no data

    @property
    def is_southern(self) -> bool:
        return self.box.north <= 0

    @property
    def has_outline(self) -> bool:
        return bool(self.parts or self.drawn or self.surface)

    @property
    def is_globe(self) -> bool:
        return self.box == Box() and not self.has_outline

    def is_made_of(self, *sorts: str) -> bool:
        """Tell whether its outlines are of one of these sorts, such as "ar6" or "country"."""
        outlines = chain.from_iterable(names for names, _ in self.parts)
        return any(outline.partition(":")[0] in sorts for outline in outlines)

    def in_outline(self, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
        """Tell which points lie in the outline."""
        raise NotImplementedError("Only an OutlinedRegion has an outline.")

    def shares_in_outline(self, cells: Corners) -> np.ndarray:
        """Give the share of each cell that lies in the outline."""
        raise NotImplementedError("Only an OutlinedRegion has an outline.")

    def __repr__(self) -> str:
        """Write the region as a job's script states it, without the defaults."""
        stated = []
        for field in fields(self):
            value = getattr(self, field.name)
            if value != field.default:
                stated.append(f"{field.name}={value!r}")
        return f"{type(self).__name__}({', '.join(stated)})"


def holds(region: Region, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Tell which points lie in a region."""
    inside = in_band(lat, region.box) & in_sector(lon, region.box)
    if region.has_outline and inside.any():
        inside[inside] = region.in_outline(lat[inside], lon[inside])
    return inside


def in_band(lat: np.ndarray, box: Box) -> np.ndarray:
    """Tell which latitudes lie between those of a box."""
    return (lat >= box.south - EDGE) & (lat <= box.north + EDGE)


def in_sector(lon: np.ndarray, box: Box) -> np.ndarray:
    """Tell which longitudes lie between those of a box, however either are numbered."""
    return (lon - box.west + EDGE) % 360 <= box.east - box.west + 2 * EDGE


def point_in_words(lat: float, lon: float) -> str:
    lon = (lon + 180) % 360 - 180
    north_or_south = "S" if lat < 0 else "N"
    east_or_west = "W" if lon < 0 else "E"
    return f"{abs(lat):.4g}°{north_or_south}, {abs(lon):.5g}°{east_or_west}"
