"""A cyclone's centre and track."""

from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
import xarray as xr

from ....runtime.core import notes
from ....runtime.core.align import joint_kind
from ....runtime.core.declare import operation
from ....runtime.core.errors import Declined
from ....runtime.core.kinds import Kind
from ....runtime.geo import bearings, sphere
from ....runtime.geo.tracks import places, require_track, seconds
from ..output.places import FASTEST, positions, require_same_times, require_snapshots, series_of, spacing, track_of

MIN_REACH = 50_000  # m: a centre wobbles by this much, however short the time
DEVIATIONS = {
    "across": "track deviation to the right",
    "along": "track deviation ahead",
    "north": "northward track deviation",
    "east": "eastward track deviation",
    "distance": "distance between the tracks",
}


def _centre(kind: Kind) -> Kind:
    require_snapshots(kind)
    if kind.difference:
        raise Declined("A storm's centre is found in the pressure itself, not in a difference.")
    return kind.without("y", "x").but(name=f"central {kind.name}")


class _Low(NamedTuple):
    """The lowest cell of a field. One on the edge has no value or place, and says which edge."""

    value: float
    lat: float
    lon: float
    edge: str = ""


@operation(gives=_centre, version=2, acts="orders")
def storm_centre(data: xr.DataArray) -> xr.DataArray:
    """Follow the deepest low in sea level pressure (or height) through time: the storm's intensity and track.

    From the time when it is deepest, the low is sought as far as it can have moved at 45 m/s. The value is the lowest
    cell's, and the position is refined by a parabola through its neighbours. A minimum on the edge of the domain, or
    of the region selected, is no centre and gives no value.
    """
    fields = list(data.transpose("time", "y", "x").compute())
    lowest = [_lowest(field) for field in fields]
    lows = _followed(fields, lowest, seconds(data))
    if any(low.value > other.value for low, other in zip(lows, lowest, strict=True)):
        notes.warn("At times another low is deeper. The track keeps to the one that gets deepest of all.")
    values, lat, lon = np.array([(low.value, low.lat, low.lon) for low in lows]).T
    result = track_of(data, values, lat, lon)
    edges = [low.edge for low in lows if low.edge]
    if not edges:
        return result
    reason = (
        f"The storm's centre is off the grid at {len(edges)} of {len(values)} times: the lowest "
        f"{data.attrs['long_name']} lies on the {edges[0]}."
    )
    notes.warn(reason)
    return result.assign_attrs(reason=reason)


def _followed(fields: list[xr.DataArray], lowest: list[_Low], times: np.ndarray) -> list[_Low]:
    """Follow the deepest of the lows forwards and backwards in time."""
    lows = list(lowest)
    if all(low.edge for low in lows):
        return lows
    deepest = int(np.nanargmin([low.value for low in lows]))
    for steps in (range(deepest + 1, len(lows)), range(deepest - 1, -1, -1)):
        known = deepest
        for step in steps:
            reach = FASTEST * abs(times[step] - times[known]) + MIN_REACH + 2 * max(spacing(fields[step]))
            near = sphere.distance(*positions(fields[step]), lows[known].lat, lows[known].lon) <= reach
            lows[step] = _lowest(fields[step].where(near).assign_attrs(fields[step].attrs))
            if not lows[step].edge:
                known = step
    return lows


def _lowest(now: xr.DataArray) -> _Low:
    # With a rim of NaN, the domain's edge is found in the same way as that of a region.
    field = np.pad(now.values.astype(float), 1, constant_values=np.nan)
    row, column = np.unravel_index(np.argmin(np.nan_to_num(field, nan=np.inf)), field.shape)
    around = field[row - 1 : row + 2, column - 1 : column + 2]
    if not around.size or np.isnan(around).any():
        return _Low(np.nan, np.nan, np.nan, _edge(now, row - 1, column - 1))
    lat, lon = bearings.place_of(*positions(now), row - 1 + _vertex(around[:, 1]), column - 1 + _vertex(around[1]))
    return _Low(field[row, column], lat, lon)


def _vertex(three: np.ndarray) -> float:
    """Find the lowest point of the parabola through three values, in cells from the middle one."""
    curvature = three[0] - 2 * three[1] + three[2]
    return float((three[0] - three[2]) / (2 * curvature)) if curvature > 0 else 0.0


def _edge(field: xr.DataArray, row: Any, column: Any) -> str:
    """Name the edge on which a cell lies, with its value."""
    if row < 0:  # the field has no value at all
        return "edge of the data"
    rows, columns = field.shape
    side = {0: "southern", rows - 1: "northern"}.get(row) or {0: "western", columns - 1: "eastern"}.get(column)
    edge = f"{side} edge" if side else "edge of the data"
    return f"{edge} ({field.values[row, column]:.1f} {field.attrs['units']} at first)"


def _deviation(kind: Kind, other: Kind, component: str) -> Kind:
    for name, track in {"from": kind, "other": other}.items():
        track.require("time")
        require_track(track, name)
    return joint_kind(kind, other).but(name=DEVIATIONS[component], units="km", difference=True)


@operation(gives=_deviation, keeps_statistics=True, acts="selects")
def track_deviation(
    data: xr.DataArray,
    other: Annotated[xr.DataArray, "the track to measure from, such as the control's"],
    component: Annotated[
        Literal["across", "along", "north", "east", "distance"], "which part of the offset"
    ] = "across",
) -> xr.DataArray:
    """Measure how far a track lies from another at each time, along the great circle.

    `across` is positive to the right of the other's motion and `along` ahead of it. That motion is taken between
    the times before and after.
    """
    require_same_times(data, other)
    lat, lon = places(other)
    east, north = bearings.offset(lat, lon, *places(data))
    if component in ("across", "along"):
        u, v = _motion(other)
        speed = np.where(np.hypot(u, v) > 1e-6, np.hypot(u, v), np.nan)  # a storm at rest has no heading
        metres = {"across": east * v - north * u, "along": east * u + north * v}[component] / speed
    else:
        metres = {"north": north, "east": east, "distance": np.hypot(east, north)}[component]
    return series_of(data, metres / 1000)


def _speed(kind: Kind, component: str) -> Kind:
    kind.require("time")
    require_track(kind, "from")
    name = "speed of travel" if component == "speed" else f"{component}ward motion"
    return kind.but(name=name, units="m s-1", difference=False)


@operation(gives=_speed, keeps_statistics=True, acts="selects")
def track_speed(
    data: xr.DataArray, component: Annotated[Literal["speed", "east", "north"], "which part of the motion"] = "speed"
) -> xr.DataArray:
    """Measure how fast a track's position moves, between the times before and after. At the ends it is one-sided."""
    u, v = _motion(data)
    return series_of(data, {"speed": np.hypot(u, v), "east": u, "north": v}[component])


def _motion(track: xr.DataArray) -> tuple[np.ndarray, np.ndarray]:
    if track.sizes["time"] < 2:
        raise Declined("A track's motion needs two times or more.")
    lat, lon = places(track)
    time = seconds(track)
    steps = np.arange(len(time))
    before, after = np.maximum(steps - 1, 0), np.minimum(steps + 1, steps[-1])
    ahead, behind = (np.array(bearings.offset(lat, lon, lat[step], lon[step])) for step in (after, before))
    u, v = (ahead - behind) / (time[after] - time[before])
    return u, v
