"""A run set beside what was observed. A pair has the dimension `side`: the run first, and then the reference."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ....runtime.core import notes, timeaxis, units
from ....runtime.core.align import in_units
from ....runtime.core.declare import operation
from ....runtime.core.errors import Declined
from ....runtime.core.grids import SPACE, space_dims
from ....runtime.core.kinds import STATIONS, Kind, kind_of
from ....runtime.geo import bearings
from ..output import matching
from ..output.places import positions

SIDES = ["run", "reference"]
LAPSE_RATES = {"T2": 6.5e-3, "td2": 1.8e-3}  # K/m: the standard atmosphere's, and a dew point's at one mixing ratio
OWN_FORCING = (
    "If this analysis also drove the run, the scores show how closely the run keeps to its forcing. They are then no "
    "measure of skill."
)
Every = Annotated[
    str | None, "for `rain`, sum over intervals of this length, and not over all the time that both cover"
]
Stamped = Annotated[
    Literal["start", "middle", "end"] | None, "for `rain`, where in its step the reference is stamped; ERA5: start"
]


def _with_terrain(kind: Kind, terrain: Kind) -> Kind:
    kind.require("lon", "x")
    if "level" in terrain.dims or not (kind.grid and terrain.grid and kind.grid.may_equal(terrain.grid)):
        raise Declined("`terrain` is the height of the ground, on the same grid.")
    units.conversion(terrain.units or "m", "m")
    return kind


@operation(gives=_with_terrain, acts="selects")
def with_terrain(
    data: xr.DataArray, terrain: Annotated[xr.DataArray, "`ter` of the run, or the reference's surface height"]
) -> xr.DataArray:
    """Note the height of each cell, with which `paired` corrects a 2 m temperature or dew point."""
    height = in_units(terrain, "m")
    if "time" in height.dims and "time" not in height["lat"].dims:
        first = height.isel(time=0)
        if (abs(height.isel(time=-1).variable - first.variable) > 1).any():
            raise Declined(
                "`terrain` changes with time, so it is the height of a pressure level and not of the ground."
            )
        height = first
    return data.assign_coords(terrain=height.variable.compute())


def _pair(kind: Kind, reference: Kind, every: str | None) -> Kind:
    _check_axes(kind, reference)
    is_rain = kind.variable == "rain" and "time" in kind.dims
    if every and not (is_rain and units.magnitude(every, "min") >= 1):
        raise Declined("`every` is a time such as 6 h, for the field `rain`.")
    if is_rain:
        kind = _summed_rain(kind, every)
    if kind.units and reference.units:
        units.conversion(reference.units, "mm/h" if is_rain else kind.units)
    return kind.but(dims=kind.dims | {"side"})


def _check_axes(kind: Kind, reference: Kind) -> None:
    if ("time" in kind.dims) != ("time" in reference.dims):
        raise Declined("One of the two has a time axis and the other has none. Take the same mean or total of both.")
    for side in (kind, reference):
        side.require("time", "lon", "x")
        if side.dims - {"time", *SPACE} or "cell" in side.dims:
            raise Declined("It pairs series, or fields with rows and columns on one level. Select a level first.")
    if "time" in kind.dims and reference.frequency not in ("hour", "irregular", timeaxis.INSTANT):
        raise Declined(f"The reference has steps of a {reference.frequency}. A run's times need finer ones.")
    if kind.period and reference.period and not kind.period.overlaps(reference.period):
        raise Declined(f"The reference covers {reference.period}, and the run {kind.period}.")


def _summed_rain(kind: Kind, every: str | None) -> Kind:
    if kind.grid and kind.grid.moves:
        raise Declined("The nest moves, so its precipitation cannot be summed in one place. Take its parent.")
    return kind.but(name=f"precipitation in {every}" if every else "total precipitation")


def _paired(kind: Kind, reference: Kind, on: str, every: str | None) -> Kind:
    pair = _pair(kind, reference, every)
    if bool(kind.grid) != bool(reference.grid):
        raise Declined("It pairs two fields, or two series. For stations, there is `paired_at_stations`.")
    if not (kind.grid and reference.grid):
        return pair
    kind.require("x")
    if not kind.grid.box.share_in(reference.grid.box):
        raise Declined(f"The reference covers {reference.grid.box}, and the run {kind.grid.box}.")
    if on == "reference" and kind.grid.moves:
        raise Declined("A nest that moves is scored on its own grid. Leave `on` out.")
    if on == "reference":
        return pair.but(grid=replace(kind.grid, region="the reference's cells"))
    return pair


@operation(gives=_paired)
def paired(
    data: xr.DataArray,
    reference: Annotated[xr.DataArray, "an analysis or other observations: a field, or a series"],
    on: Annotated[Literal["run", "reference"], "on whose grid; for rain, take the coarser"] = "run",
    independent: Annotated[bool, "the reference did not drive the run"] = False,
    every: Every = None,
    stamped: Stamped = None,
) -> xr.DataArray:
    """Pair a run with a reference at the output times that both have, for `error_score` and the other scores.

    A field is interpolated bilinearly to the other grid, or averaged into its cells if they are over twice as large.
    Where both went through `with_terrain`, the 2 m temperature is corrected for their difference in height at 6.5 K/km,
    and the dew point at 1.8 K/km. The field `rain` is paired with a rate, and both are summed over the same hours.
    Two fields with no time axis, such as `rain_total` and an observed total, are paired as they are.
    """
    if not space_dims(data):
        data, reference = _in_same_times(data, reference, every, stamped)
        return _side_by_side(data, data.values, reference.values)
    if not independent:
        notes.warn(OWN_FORCING)
    data, reference = _in_same_times(data, matching.around(reference, data), every, stamped)
    rate = _lapse_rate(data, has_heights="terrain" in data.coords and "terrain" in reference.coords)
    if rate:
        # Both go to sea level, which is smooth, and come back up to the terrain of the grid that they meet on.
        data, reference = (side + rate * side["terrain"].variable for side in (data, reference))
    target = data if on == "run" else reference
    ground = rate * target["terrain"].transpose(..., "y", "x").values if rate else 0
    sides = []
    for side in (data, reference):
        if side is target:
            sides.append(side.transpose(..., "y", "x").values - ground)
        else:
            sides.append(matching.on_grid_of(side, target) - ground)
    pair = _side_by_side(target.transpose(..., "y", "x"), *sides)
    return pair.assign_attrs(projection=data.attrs.get("projection", "{}"))


def _at_stations(kind: Kind, stations: Kind, every: str | None) -> Kind:
    kind.require("x")
    kind.require("time")
    if stations.grid or not (stations.extent and stations.extent.is_point):
        raise Declined("`stations` are series whose files say where they stand. Read them with `station: all`.")
    pair = _pair(kind, stations, every)
    return pair.without(*SPACE).but(region=stations.region, extent=stations.extent)


@operation(gives=_at_stations, adds_key="station")
def paired_at_stations(
    data: xr.DataArray, stations: xr.DataArray, every: Every = None, stamped: Stamped = None
) -> xr.DataArray:
    """Pair each station with the run's cell that holds it, and each output time with a report within 15 minutes.

    After `with_terrain`, the 2 m temperature is brought to the station's height at 6.5 K/km, and the dew point at
    1.8 K/km. The results have the key `station`, over which they can be `pooled`.
    """
    box = kind_of(stations).extent
    assert box
    series = _at_place(data, (box.south + box.north) / 2, (box.west + box.east) / 2)
    is_outside = bool(series.isnull().all())
    series, stations_then = _in_same_times(series, stations, every, stamped)
    if rate := _lapse_rate(data, has_heights="terrain" in series.coords and "station_height" in stations.attrs):
        series = series + rate * (series["terrain"].variable - stations.attrs["station_height"])
    pair = _side_by_side(series, series.values, stations_then.values)
    if is_outside:
        pair.attrs["reason"] = "The station lies outside the domain."
    return pair


def _at_place(data: xr.DataArray, lat: float, lon: float) -> xr.DataArray:
    """Take the series of the cell that holds a place, also on a nest that moves."""
    count = data.sizes["time"] if "time" in data["lat"].dims else 1  # a grid that stands still is searched once
    found = np.array([bearings.indices_of(*positions(data.isel(time=step)), lat, lon) for step in range(count)])
    found = np.broadcast_to(found, (data.sizes["time"], 2))
    rows, columns = (xr.Variable("time", index) for index in np.nan_to_num(found).round().astype(int).T)
    series = data.isel(y=rows, x=columns).drop_vars(["y", "x", "lat", "lon", "area"])
    return series.where(xr.Variable("time", np.isfinite(found[:, 0]))).compute()


def _lapse_rate(data: xr.DataArray, has_heights: bool) -> float:
    """Give the K/m at which a field is corrected for the terrain's height, or 0, and tell the report."""
    rate = LAPSE_RATES.get(data.attrs.get("variable", ""))
    if not rate:
        return 0.0
    name = data.attrs["long_name"]
    if not has_heights:
        notes.warn(
            f"The height of the run's terrain or the reference's is not given, so the {name} is "
            "not corrected for it. In mountains, that difference is part of the error."
        )
        return 0.0
    notes.note(f"The {name} was corrected for the terrain's height at {rate * 1000:g} K/km.")
    return rate


def _in_same_times(
    data: xr.DataArray, reference: xr.DataArray, every: str | None, stamped: str | None
) -> tuple[xr.DataArray, xr.DataArray]:
    """Put both on the run's time axis, in the run's units."""
    if "time" not in data.dims:
        return data.astype(float), in_units(reference, data.attrs["units"])
    if data.attrs.get("variable") == "rain":
        return _amounts(data, in_units(reference, "mm/h"), every, stamped)
    return data.astype(float), in_units(matching.at_times(reference, data), data.attrs["units"])


def _amounts(
    rain: xr.DataArray, rate: xr.DataArray, every: str | None, stamped: str | None
) -> tuple[xr.DataArray, xr.DataArray]:
    """Sum both over the same intervals. An amount stands at the output time that ends its interval."""
    times = timeaxis.hours(rain, rain["time"].values[0]).round(3)
    starts, ends = _edges(rate, rain, stamped)
    near = (ends > times[0]) & (starts < times[-1])
    rate = rate.isel(time=near).transpose("time", ...).compute()
    starts, ends = starts[near], ends[near]
    has_data = rate.notnull().values.any(axis=tuple(range(1, rate.ndim)))
    shared = np.flatnonzero(np.isin(times, [*starts[has_data], *ends[has_data]]))

    rain = rain.transpose("time", ...)
    simulated = np.full(rain.shape, np.nan)
    observed = np.full((len(times), *rate.shape[1:]), np.nan)
    for first, last in _intervals(times, shared, every):
        steps = (starts >= times[first]) & (ends <= times[last])
        hours = (ends - starts)[steps]
        if not np.isclose(hours.sum(), times[last] - times[first], atol=0.01):  # the reference has a gap
            continue
        simulated[last] = np.maximum(rain[last].values - rain[first].values, 0)
        observed[last] = np.tensordot(hours, rate.values[steps], 1)
        if not every and (first, last) != (0, len(times) - 1):
            span = " to ".join(f"{time:%Y-%m-%d %H:%M}" for time in rain["time"].values[[first, last]])
            notes.warn(f"The precipitation is summed from {span}, which is all that the reference covers.")
    coords = {name: coord.variable for name, coord in rate.coords.items() if "time" not in coord.dims}
    return rain.copy(data=simulated), matching.on_axis_of(xr.DataArray(observed, coords, rate.dims), rain)


def _edges(rate: xr.DataArray, rain: xr.DataArray, stamped: str | None) -> tuple[np.ndarray, np.ndarray]:
    """Find when each step of a rate starts and ends, in hours from the run's first output time."""
    stamps = matching.hours_since_start(rate, rain)
    lengths = rate["days"].values * 24
    if stamped is None:
        first = rate["time"].values[0]
        is_between = np.isclose((first.hour + first.minute / 60) / lengths[0] % 1, 0.5, atol=0.02)
        stamped = "middle" if is_between else "start"
        if not is_between:
            notes.warn("The reference's precipitation is taken to be stamped at the start of each step. See `stamped`.")
    starts = stamps - lengths * {"start": 0, "middle": 0.5, "end": 1}[stamped]
    return starts.round(3), (starts + lengths).round(3)


def _intervals(times: np.ndarray, shared: np.ndarray, every: str | None) -> list[tuple[int, int]]:
    """List the first and last output time of each interval, among those that are `shared` with the reference."""
    if len(shared) < 2:
        return []
    if not every:
        return [(shared[0], shared[-1])]
    length = units.magnitude(every, "h")
    counts = (times[shared] - times[shared[0]]) / length
    edges = {}  # the output times that lie a whole number of intervals after the first, by that number
    for count, step in zip(counts, shared, strict=True):
        if abs(count - round(count)) < 1e-3:
            edges[round(count)] = step
    return [(edges[count - 1], step) for count, step in edges.items() if count - 1 in edges]


def _side_by_side(like: xr.DataArray, simulated: np.ndarray, observed: np.ndarray) -> xr.DataArray:
    """Stack the two, with values only where both have one."""
    both = np.stack([simulated, observed])
    coords = {name: like[name].variable for name in ("time", "days", *SPACE, "area") if name in like.coords}
    pair = xr.DataArray(
        np.where(np.isfinite(both).all(axis=0), both, np.nan), coords | {"side": SIDES}, ["side", *like.dims]
    )
    if "reason" in like.attrs and like.isnull().any():
        return pair.assign_attrs(reason=like.attrs["reason"])
    return pair.assign_attrs(reason="The run and the reference have no values at the same time and place.")


def _pooled(kinds: list[Kind]) -> Kind:
    if any(kind.dims != {"side", "time"} for kind in kinds):
        raise Declined("It pools the results of `paired_at_stations`, as a reduction `over: station`.")
    return kinds[0].but(dims=kinds[0].dims | {"point"}, region="", extent=None, cells=STATIONS)


@operation(gives=_pooled)
def pooled(items: list[xr.DataArray]) -> xr.DataArray:
    """Pool the pairs of all stations, as a reduction `over: station`. In a score, each pair then counts once."""
    stack = xr.concat(items, "point", join="exact")
    return stack.assign_coords(point=np.arange(len(items))).transpose("side", "time", "point")
