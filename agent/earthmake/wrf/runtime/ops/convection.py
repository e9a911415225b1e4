"""Organised convection: the surroundings of its cores, its cold pool, and the length, speed and life of a line."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

import numpy as np
import xarray as xr

from ....runtime.core import notes, units
from ....runtime.core.align import aligned, in_units, joint_kind
from ....runtime.core.declare import operation
from ....runtime.core.errors import Declined
from ....runtime.core.kinds import Kind
from ....runtime.geo import bearings, tracks
from ..output import places

Echo = Annotated[xr.DataArray, "the step that shows the convection, such as `getvar: {name: mdbz}`"]
Core = Annotated[str, "the least value of a core"]
Above = Annotated[str | None, "the line is where the field reaches this: 40 dBZ"]
Below = Annotated[str | None, "or where it is at most this, as for a gust front's divergence: -5e-4 s-1"]
Gap = Annotated[str, "parts that are closer than this are one system"]
MIN_SIDE = 0.25  # of a belt, as a share of the other side's area


def _threshold(amount: str, unit: str | None, difference: bool = False) -> float:
    return units.magnitude(amount, unit or units.quantity(amount)[1], difference)


def _near(kind: Kind, echo: Kind, above: str, within: str, gap: str) -> Kind:
    places.require_snapshots(kind)
    places.require_snapshots(echo)
    _threshold(above, echo.units)
    places.kilometres("gap", gap)
    reach = places.kilometres("within", within)
    return joint_kind(kind, echo).but(name=f"{kind.name} within {reach:g} km of the cores")


@operation(gives=_near, acts="selects")
def near_cores(
    data: xr.DataArray,
    echo: Echo,
    above: Core = "40 dBZ",
    within: Annotated[str, "how near"] = "50 km",
    gap: Gap = "20 km",
) -> xr.DataArray:
    """Keep a field near the cores of the largest convective system, with no value elsewhere.

    With `area_max` of `wspd10` or `area_min` of `div10`, this gives the strength of the gust front.
    """
    near = _from_cores(data, echo, above, gap) <= places.kilometres("within", within)
    return data.where(near).assign_attrs(reason=f"There is no core of {above} or more at this time.")


def _cold_pool(kind: Kind, echo: Kind, above: str, within: str, gap: str) -> Kind:
    if kind.units and not units.is_temperature(kind.units):
        raise Declined(f"It needs a temperature near the ground, such as theta2 or T2, not {kind.name}.")
    name = f"cold pool in {kind.name}"
    return _near(kind, echo, above, within, gap).without("y", "x").but(name=name, units="K", difference=True)


@operation(gives=_cold_pool, acts="orders")
def cold_pool(
    data: xr.DataArray,
    echo: Echo,
    above: Core = "40 dBZ",
    within: Annotated[str, "the cold pool's reach"] = "50 km",
    gap: Gap = "20 km",
) -> xr.DataArray:
    """Subtract from the mean temperature near the largest system's cores that of the air that it moves into.

    That air is the warmer side, across the system's axis, of the belt out to twice as far: the other is its wake.
    Where the domain's edge leaves too little of one side, there is no value. The result is negative for a cold pool.
    Means are weighted by area. `theta2` depends less on terrain than `T2`.
    """
    away = _from_cores(data, echo, above, gap).values
    reach = places.kilometres("within", within)
    data = in_units(data, "K").transpose("time", "y", "x")
    deficits = np.full(len(away), np.nan)
    for step in range(len(away)):
        if (away[step] == 0).any():
            deficits[step] = _deficit(data[step].values, data["area"].values, away[step], reach)
    reason = f"There is no core of {above} or more at this time, or the air on one side of it is outside the domain."
    return places.series_of(data, deficits).assign_attrs(reason=reason)


def _deficit(air: np.ndarray, area: np.ndarray, away: np.ndarray, reach: float) -> float:
    """Subtract the warmer half of the belt from the pool at one time. `away` is each cell's km from the cores."""
    pool = (away <= reach) & np.isfinite(air)
    belt = (away <= 2 * reach) & np.isfinite(air) & ~pool
    side = _one_side(away == 0)
    halves = [belt & side, belt & ~side]
    smaller, larger = sorted(area[half].sum() for half in halves)
    if not (area[pool].sum() > 0 and smaller > MIN_SIDE * larger):
        return np.nan
    ahead = max(np.average(air[half], weights=area[half]) for half in halves)
    return float(np.average(air[pool], weights=area[pool]) - ahead)


def _one_side(is_core: np.ndarray) -> np.ndarray:
    """Mark the cells on one side of the cores' principal axis."""
    cores = np.argwhere(is_core)
    centre = cores.mean(axis=0)
    _, axes = np.linalg.eigh((cores - centre).T @ (cores - centre))
    across = axes[:, 0]  # the direction of least spread
    cells = np.moveaxis(np.indices(is_core.shape), 0, -1)
    return np.asarray((cells - centre) @ across > 0)


def _from_cores(data: xr.DataArray, echo: xr.DataArray, above: str, gap: str) -> xr.Variable:
    """Measure each cell's km from the nearest core of the largest system. Stray showers would blur its zone."""
    from scipy.ndimage import distance_transform_edt

    aligned(data, echo)
    cores = (echo >= _threshold(above, echo.attrs["units"])).transpose("time", "y", "x").values
    steps = places.spacing(data.isel(time=0))
    away = np.full(cores.shape, np.inf)
    for step, now in enumerate(cores):
        if now.any():
            system = _system(now, steps, 1000 * places.kilometres("gap", gap))
            away[step] = distance_transform_edt(~system, steps) / 1000
    return xr.Variable(("time", "y", "x"), away)


@dataclass(frozen=True)
class _Line:
    lat: float
    lon: float
    length: float  # km
    normal: np.ndarray  # east and north
    cut_off: bool  # by the domain's edge


def _line(kind: Kind, above: str | None, below: str | None, gap: str) -> Kind:
    places.require_snapshots(kind)
    places.kilometres("gap", gap)
    if (above is None) == (below is None):
        raise Declined("It needs either `above` or `below`, as in {above: 40 dBZ}.")
    _threshold(str(below if above is None else above), kind.units)
    return kind.without("y", "x").but(name="length of the line", units="km", difference=False)


@operation(gives=_line, acts="orders")
def line_length(data: xr.DataArray, above: Above = None, below: Below = None, gap: Gap = "20 km") -> xr.DataArray:
    """Measure the length of the largest connected area beyond a threshold, along its principal axis, with its centre.

    It is 0 where there is none. A squall line is at least 100 km of 40 dBZ (Parker and Johnson 2000).
    """
    lat, lon = np.full((2, data.sizes["time"]), np.nan)
    length = np.zeros(data.sizes["time"])
    for step, line in enumerate(_lines(data, above, below, gap)):
        if line:
            lat[step], lon[step], length[step] = line.lat, line.lon, line.length
    return places.track_of(data, length, lat, lon)


def _line_speed(kind: Kind, above: str | None, below: str | None, gap: str, least_length: str) -> Kind:
    places.kilometres("least_length", least_length)
    return _line(kind, above, below, gap).without("time").but(name="speed of the line", units="m s-1")


@operation(gives=_line_speed, version=2, acts="orders")
def line_speed(
    data: xr.DataArray,
    above: Above = None,
    below: Below = None,
    gap: Gap = "20 km",
    least_length: Annotated[str, "a shorter area is no line"] = "100 km",
) -> xr.DataArray:
    """Measure the mean speed of a squall line or gust front at right angles to itself.

    The line is that of `line_length`. Its centre's advance is summed over successive times that both have a line, so
    growth at one end is no motion. A jump faster than 45 m/s is to another system, and does not count.
    """
    shortest = places.kilometres("least_length", least_length)
    lines = _lines(data, above, below, gap)
    advance = elapsed = 0.0
    facing = None
    for (one, two), step in zip(pairwise(lines), np.diff(tracks.seconds(data)), strict=True):
        if not (one and two) or min(one.length, two.length) < shortest:
            continue
        if facing is None:
            facing = one.normal
        # An eigenvector's sign is arbitrary, so each normal is turned to the side that the line faced before.
        facing = np.sum([line.normal * np.copysign(1, line.normal @ facing) for line in (one, two)], axis=0)
        shift = np.array(bearings.offset(one.lat, one.lon, two.lat, two.lon)) @ facing / np.linalg.norm(facing)
        if abs(shift) > places.FASTEST * step:
            notes.warn("Another system takes over as the largest. The speed leaves out the jump from one to the other.")
        else:
            advance += shift
            elapsed += step
    reason = f"No two successive times have the same line of {least_length} or more."
    return xr.DataArray(abs(advance) / elapsed if elapsed else np.nan, attrs={"reason": reason})


def _lines(data: xr.DataArray, above: str | None, below: str | None, gap: str) -> list[_Line | None]:
    limit = _threshold(str(below if above is None else above), data.attrs["units"], bool(data.attrs.get("difference")))
    beyond = data <= limit if above is None else data >= limit
    beyond = beyond.assign_attrs(data.attrs).transpose("time", "y", "x")
    lines = [_largest(now, 1000 * places.kilometres("gap", gap)) for now in beyond.compute()]
    if any(line and line.cut_off for line in lines):
        notes.warn("The line reaches the edge of the area analysed. Its length and speed are those of the part inside.")
    return lines


def _system(cells: np.ndarray, steps: list[float], gap: float) -> np.ndarray:
    """Keep those of the marked cells that make the largest group, across gaps of this many metres."""
    from scipy.ndimage import distance_transform_edt, label

    groups = label(distance_transform_edt(~cells, steps) <= gap / 2, np.ones((3, 3)))[0]
    return cells & (groups == np.bincount(groups[cells]).argmax())


def _largest(beyond: xr.DataArray, gap: float) -> _Line | None:
    """Fit a line to the largest system among the marked cells, by its principal axis."""
    cells = beyond.values
    if not cells.any():
        return None
    steps = places.spacing(beyond)
    rows, columns = np.nonzero(_system(cells, steps, gap))
    lat, lon = places.positions(beyond)
    centre = bearings.place_of(lat, lon, rows.mean(), columns.mean())
    offsets = np.array(bearings.offset(*centre, lat[rows, columns], lon[rows, columns]))
    normal, axis = np.linalg.eigh(offsets @ offsets.T)[1].T
    cut_off = min(rows.min(), columns.min()) == 0 or rows.max() + 1 == len(lat) or columns.max() + 1 == lat.shape[1]
    return _Line(*centre, (np.ptp(axis @ offsets) + np.mean(steps)) / 1000, normal, bool(cut_off))


def _lifespan(kind: Kind, above: str) -> Kind:
    if kind.dims != {"time"}:
        raise Declined("It needs one number at each time, as from `line_length` or `area_max`.")
    _threshold(above, kind.units)
    return kind.without("time").but(name=f"time with a {kind.name} of {above} or more", units="h", difference=False)


@operation(gives=_lifespan, acts="orders")
def lifespan(data: xr.DataArray, above: Annotated[str, "the least value that counts: 100 km"]) -> xr.DataArray:
    """Count the hours from the first to the last time of the longest unbroken spell at or above a value.

    A spell that holds at the first or last output time may have been longer, and the finding says so.
    """
    holds = data.values >= _threshold(above, data.attrs["units"], bool(data.attrs.get("difference")))
    hours = tracks.seconds(data) / 3600
    edges = np.flatnonzero(np.diff(holds, prepend=False, append=False))  # the starts and the stops, in turn
    spells = [(hours[stop - 1] - hours[start], start, stop) for start, stop in edges.reshape(-1, 2)]
    length, start, stop = max(spells, default=(0.0, -1, -1))
    if start != 0 and stop != len(holds):
        return xr.DataArray(length)
    notes.warn("The system outlasts the times analysed, so its lifespan is a lower bound.")
    verdict = "This is a lower bound, as it outlasts the times analysed"
    return xr.DataArray(length, {"verdict": verdict}, attrs={"lower_bound": 1})
