"""Where the domains lie: from a plan's centres and boxes to &geogrid, and from &geogrid back to the globe."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...runtime.core import units
from ...runtime.core.errors import Declined
from ...runtime.geo.grid_mapping import RADIUS
from .schema import Area, Domain, Projection

DEGREE = RADIUS * math.pi / 180
NEST_MARGIN = 5  # parent cells, the width of its boundary zone
PER_DOMAIN = ("parent_id", "parent_grid_ratio", "i_parent_start", "j_parent_start", "e_we", "e_sn")


@dataclass(frozen=True)
class Frame:
    """A domain on the projection's plane, in metres."""

    west: float
    south: float
    dx: float
    dy: float
    cells: tuple[int, int]

    def cells_to(self, x: float, y: float) -> np.ndarray:
        """Count the cells east and north from the south-west corner to a point."""
        return np.array([(x - self.west) / self.dx, (y - self.south) / self.dy])


class Layout:
    """The domains that the entries of &geogrid describe."""

    def __init__(self, geogrid: Mapping[str, Any]) -> None:
        self.geogrid = geogrid
        self._projection = _projection(geogrid)
        self.frames = [self._outer_frame()]
        _, *nests = zip(*(geogrid[name] for name in PER_DOMAIN), strict=True)
        for parent, ratio, i, j, e_we, e_sn in nests:
            outer = self.frames[parent - 1]
            west = outer.west + (i - 1) * outer.dx
            south = outer.south + (j - 1) * outer.dy
            self.frames.append(Frame(west, south, outer.dx / ratio, outer.dy / ratio, (e_we - 1, e_sn - 1)))

    def _outer_frame(self) -> Frame:
        """Place the outer domain by its reference point, which is its centre unless ref_x and ref_y name a cell."""
        group = self.geogrid
        e_we, e_sn = group["e_we"][0], group["e_sn"][0]
        dx, dy = group["dx"] * _unit_of(group), group["dy"] * _unit_of(group)
        x, y = self._projection(group["ref_lon"], group["ref_lat"])
        west = x - (group.get("ref_x", e_we / 2) - 0.5) * dx
        south = y - (group.get("ref_y", e_sn / 2) - 0.5) * dy
        return Frame(west, south, dx, dy, (e_we - 1, e_sn - 1))

    def points(self, domain: int, edges: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Give the latitudes and longitudes of up to 201 x 201 of the cells' centres, or of their corners."""
        frame = self.frames[domain]
        if edges:
            i, j = (np.linspace(0, count, min(count + 1, 201)) for count in frame.cells)
        else:
            i, j = (np.linspace(0.5, count - 0.5, min(count, 201)) for count in frame.cells)
        lon, lat = self._projection(*np.meshgrid(frame.west + i * frame.dx, frame.south + j * frame.dy), inverse=True)
        return lat, lon

    def faults(self) -> Iterator[str]:
        if not np.isfinite(self.points(0, edges=True)).all():
            yield "The outer domain does not fit on its projection."
        for index, frame in enumerate(self.frames):
            if min(frame.cells) < 9:
                yield f"d{index + 1:02} has {frame.cells[0]} x {frame.cells[1]} cells, and WRF needs 9 each way."
            if index > 0:
                yield from self._nest_faults(index)

    def _nest_faults(self, index: int) -> Iterator[str]:
        parent, ratio, i, j = (self.geogrid[name][index] for name in PER_DOMAIN[:4])
        name = f"The nest d{index + 1:02}"
        axes = zip(("e_we", "e_sn"), (i, j), self.frames[index].cells, self.frames[parent - 1].cells, strict=True)
        for entry, start, count, room in axes:
            if count % ratio:
                below = count - count % ratio
                yield (
                    f"{name} has {count} cells ({entry} = {count + 1}), which is no multiple of its "
                    f"ratio {ratio}. Use {below} or {below + ratio} cells."
                )
            elif not NEST_MARGIN <= start <= room + 2 - NEST_MARGIN - count // ratio:
                yield (
                    f"{name} spans the cells {start} to {start - 1 + count // ratio} of its parent's "
                    f"{room} along {entry}. It must stay clear of the outer {NEST_MARGIN - 1}."
                )


def geogrid_group(domains: list[Domain], projection: Projection | None) -> dict[str, Any]:
    """Give the entries of &geogrid that place the domains."""
    outer = domains[0]
    _check_outer(outer)
    lat, lon = (outer.centre.lat, outer.centre.lon) if outer.centre else _middle(outer.box)
    group: dict[str, Any] = _projection_entries(projection, lat, lon) | {"ref_lat": lat, "ref_lon": lon}
    scale = _unit_of(group)
    dx, dy = _spacing(str(outer.dx), scale), _spacing(str(outer.dy or outer.dx), scale)
    cells = outer.cells or []
    if outer.box:
        west, east, south, north = _bounds(outer.box, group)
        cells = [math.ceil((east - west) / dx - 1e-6), math.ceil((north - south) / dy - 1e-6)]
        centre = _projection(group)((west + east) / 2, (south + north) / 2, inverse=True)
        group |= {"ref_lat": round(centre[1], 4), "ref_lon": round(centre[0], 4)}
    group |= {"dx": round(dx / scale, 9), "dy": round(dy / scale, 9)}
    group |= {name: [1] for name in PER_DOMAIN}  # parent, ratio and start mean nothing on the outer domain
    group |= {"e_we": [cells[0] + 1], "e_sn": [cells[1] + 1]}
    for number, nest in enumerate(domains[1:], 2):
        for name, value in zip(PER_DOMAIN, _nest(nest, number, group, scale), strict=True):
            group[name].append(value)
    return group


def _unit_of(group: Mapping[str, Any]) -> float:
    """Give the metres in one unit of dx and dy, which are degrees on a latitude-longitude grid."""
    return DEGREE if group["map_proj"] == "lat-lon" else 1


def _check_outer(outer: Domain) -> None:
    by_centre = outer.centre and outer.cells and not outer.box
    by_box = outer.box and not (outer.centre or outer.cells)
    if not (outer.dx and (by_centre or by_box)):
        raise Declined("The outer domain needs `dx`, and either `centre` and `cells`, or `box`.")
    if outer.parent or outer.ratio or outer.start:
        raise Declined("The outer domain is no nest, so it takes no `parent`, `ratio` or `start`.")


def _nest(nest: Domain, number: int, group: Mapping[str, Any], scale: float) -> tuple[int, ...]:
    """Give a nest's values of the entries `PER_DOMAIN`. `group` has the domains before it."""
    parent = nest.parent or number - 1
    name = f"The nest d{number:02}"
    if parent >= number:
        raise Declined(f"{name} must come after its parent.")
    if bool(nest.dx) == bool(nest.ratio) or bool(nest.box) == bool(nest.cells) or nest.dy:
        raise Declined(f"{name} needs either `dx` or `ratio`, and either `cells` or `box`. It takes no `dy`.")
    if sum(map(bool, (nest.centre, nest.box, nest.start))) > 1:
        raise Declined(f"{name} takes one of `centre`, `box` and `start`.")
    outer = Layout(group).frames[parent - 1]
    exact = nest.ratio or outer.dx / _spacing(nest.dx or "", scale)
    ratio = max(round(exact), 1)
    if abs(exact / ratio - 1) > 0.011:  # 3.3 km will do for a third of 10 km
        raise Declined(f"{name} must divide its parent's dx of {outer.dx / 1000:g} km by a whole number.")
    cells = np.array(nest.cells or 0)
    if nest.box:  # it grows to whole cells of its parent
        west, east, south, north = _bounds(nest.box, group)
        low = np.floor(outer.cells_to(west, south))
        start = low + 1
        cells = (np.ceil(outer.cells_to(east, north)) - low) * ratio
    elif nest.centre:
        centre = outer.cells_to(*_projection(group)(nest.centre.lon, nest.centre.lat))
        start = np.round(centre - cells / ratio / 2) + 1
    else:
        start = np.array(nest.start or (outer.cells - cells // ratio) // 2 + 1)
    if not np.isfinite(start).all():
        raise Declined(f"{name} does not lie on its parent's projection.")
    return parent, ratio, *map(int, start), *map(int, cells + 1)


def _spacing(text: str, scale: float) -> float:
    in_degrees = scale != 1 and "deg" in text
    metres = scale * units.magnitude(text, "degree") if in_degrees else units.magnitude(text, "m")
    if not 1 <= metres <= 1e6:
        raise Declined(f"A grid spacing of {text} is not between 1 m and 1000 km.")
    return metres


def _middle(box: Area | None) -> tuple[float, float]:
    assert box
    west, east = box.lon
    width = (east - west) % 360  # the box may cross the date line
    return sum(box.lat) / 2, (west + width / 2 + 180) % 360 - 180


def _bounds(box: Area, group: Mapping[str, Any]) -> tuple[float, float, float, float]:
    """Give the west, east, south and north of a box on the projection's plane, where its edges are curved."""
    lon = box.lon[0] + np.linspace(0, (box.lon[1] - box.lon[0]) % 360 or 360, 73)
    x, y = _projection(group)(*np.meshgrid(lon, np.linspace(box.lat[0], box.lat[1], 19)))
    if not np.isfinite([x, y]).all() or np.abs([x, y]).max() > 4e7:
        raise Declined("The box does not fit on the projection.")
    return x.min(), x.max(), y.min(), y.max()


def _projection_entries(given: Projection | None, lat: float, lon: float) -> dict[str, Any]:
    """Complete a projection. By default it is true at the centre."""
    given = given or _suited_projection(lat)
    usual = {"stand_lon": 0.0} if given.name == "lat-lon" else {"truelat1": lat, "stand_lon": lon}
    entries = {"map_proj": given.name} | usual | given.model_dump(exclude={"name"}, exclude_none=True)
    if given.name == "lambert":
        entries.setdefault("truelat2", entries["truelat1"])
    return entries


def _suited_projection(lat: float) -> Projection:
    if abs(lat) < 25:
        return Projection(name="mercator")
    return Projection(name="lambert" if abs(lat) < 65 else "polar")


def _projection(group: Mapping[str, Any]) -> Any:
    import pyproj

    if group.get("pole_lat", 90) != 90:
        raise Declined("A rotated lat-lon grid cannot be run.")
    first = group.get("truelat1", 0)
    parameters = {
        "lambert": {"proj": "lcc", "lat_1": first, "lat_2": group.get("truelat2"), "lon_0": group["stand_lon"]},
        "mercator": {"proj": "merc", "lat_ts": first, "lon_0": group["ref_lon"]},
        "polar": {"proj": "stere", "lat_0": math.copysign(90, first), "lat_ts": first, "lon_0": group["stand_lon"]},
        "lat-lon": {"proj": "eqc", "lon_0": group["ref_lon"]},
    }[group["map_proj"]]
    try:
        return pyproj.Proj(R=RADIUS, **parameters)
    except pyproj.exceptions.CRSError:
        raise Declined(f"The true latitudes do not make a {group['map_proj']} projection.") from None
