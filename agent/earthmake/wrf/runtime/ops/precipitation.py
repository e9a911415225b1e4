"""Precipitation between output times, from what WRF accumulates."""

from datetime import timedelta
from itertools import pairwise
from typing import Annotated, Any, Literal

import numpy as np
import xarray as xr

from ....runtime.core import notes, units
from ....runtime.core.declare import operation
from ....runtime.core.errors import Declined, listing
from ....runtime.core.kinds import Kind
from ....runtime.geo import bearings
from ..output.table import field_named
from .fields import getvar, require_field

Form = Annotated[Literal["precipitation", "snowfall"], "snowfall is SNOWNC: the microphysics' snow and ice, as water"]
ACCUMULATED = {"precipitation": "rain", "snowfall": "SNOWNC"}
NAMES = {"precipitation": "precipitation", "snowfall": "snowfall as water"}


def _fallen(kind: Kind, of: str) -> Kind:
    require_field(kind, field_named(ACCUMULATED[of]))
    kind.require("time")
    return kind.but(name=NAMES[of], variable=ACCUMULATED[of], units="mm", whole_run=False, stored=frozenset())


def _total(kind: Kind, of: str) -> Kind:
    return _fallen(kind, of).at_one_time().but(name=f"total {NAMES[of]}")


@operation(gives=_total, version=2, opens_output=True, acts="selects")
def rain_total(data: xr.DataArray, of: Form = "precipitation") -> xr.DataArray:
    """Sum the precipitation between the first and the last output time: convective and grid-scale, with buckets.

    Use `select` or `trim` first for another period. A moving nest's total is on its last position, and has no value
    where the nest did not lie at the first time.
    """
    if data.sizes["time"] < 2:
        raise Declined("A total needs two output times. `getvar: {name: rain}` gives it since the start of the run.")
    accumulated = getvar(data.isel(time=[0, -1]), name=ACCUMULATED[of]).compute()
    return accumulated.isel(time=1, drop=True).copy(data=_between(accumulated, 0, 1))


def _intervals(kind: Kind, every: str | None, rate: bool, of: str) -> Kind:
    kind = _fallen(kind, of)
    if every is not None and units.magnitude(every, "min") < 1:
        raise Declined("`every` is a time of a minute or more, such as 3 h.")
    interval = f"in the preceding {every}" if every else "since the previous output time"
    if rate:
        return kind.but(name=f"mean rate of {kind.name} {interval}", units="mm h-1")
    return kind.but(name=f"{kind.name} {interval}")


@operation(gives=_intervals, opens_output=True, acts="selects")
def rain_intervals(
    data: xr.DataArray,
    every: Annotated[
        str | None, "the intervals' length, such as 3 h; by default from each output time to the next"
    ] = None,
    rate: Annotated[bool, "divide by each interval's length"] = False,
    of: Form = "precipitation",
) -> xr.DataArray:
    """Take the precipitation that fell in each interval, dated at the interval's end.

    Intervals of a given length follow each other from the first output time. Nothing is interpolated: one whose
    start or end was not saved is left out.
    """
    times = list(data["time"].values)
    edges = _every(times, every) if every else times
    saved = [time for time in edges if time in times]
    whole = [(start, end) for start, end in pairwise(edges) if start in saved and end in saved]
    if not whole:
        hours = listing(f"{(time - times[0]) / timedelta(hours=1):g}" for time in times)
        raise Declined(f"No interval has output at both ends. It was saved at the hours {hours} after its first time.")
    if lacking := len(edges) - 1 - len(whole):
        notes.warn(f"The output was not saved every {every}, so {lacking} of {len(edges) - 1} intervals are left out.")
    accumulated = getvar(data.sel(time=saved), name=ACCUMULATED[of]).compute()
    amounts = [_between(accumulated, saved.index(start), saved.index(end)) for start, end in whole]
    lengths = np.array([(end - start) / timedelta(hours=1) for start, end in whole])
    fallen = accumulated.sel(time=[end for _, end in whole]).copy(data=np.stack(amounts))
    fallen = fallen.assign_coords(days=("time", lengths / 24), preceding_hours=("time", lengths, {"units": "h"}))
    if rate:
        return fallen.copy(data=fallen.values / lengths[:, None, None])
    if np.ptp(lengths) > 1 / 60:
        notes.warn("The intervals between the output times differ in length, so compare their rates and not amounts.")
    return fallen


def _every(times: list[Any], every: str) -> list[Any]:
    """List the ends of the intervals. An adaptive time step writes output seconds late, and such a time is taken."""
    step = timedelta(minutes=round(units.magnitude(every, "min")))
    by_minute = {(time - times[0]) // timedelta(minutes=1): time for time in times}
    edges = []
    for count in range((times[-1] - times[0]) // step + 1):
        edges.append(by_minute.get(count * step // timedelta(minutes=1), times[0] + count * step))
    return edges


def _between(accumulated: xr.DataArray, start: int, end: int) -> np.ndarray:
    """Subtract what had fallen by one time step from what had by another, at the places of the later."""
    before, after = accumulated.isel(time=start), accumulated.isel(time=end)
    earlier = before.values
    if "time" in accumulated["lat"].dims:
        grid = before["lat"].values, before["lon"].values
        found = bearings.indices_of(*grid, after["lat"].values, after["lon"].values)
        rows, columns = np.nan_to_num(found).round().astype(int)
        earlier = np.where(np.isnan(found[0]), np.nan, earlier[rows, columns])
        notes.warn("The nest moves. The precipitation total covers only where it lay at both the first and last time.")
    elif (after.values - earlier < -0.01).any():
        raise Declined("The accumulated precipitation falls between the two times, so the run has reset it.")
    return np.clip(after.values - earlier, 0, None)
