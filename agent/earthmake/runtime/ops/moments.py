"""Single time steps, and every few of them."""

from typing import Annotated

import numpy as np
import xarray as xr

from ..core import notes, timeaxis, units
from ..core.declare import operation
from ..core.errors import Declined, listing
from ..core.kinds import Kind
from ..core.labels import dimension_labels
from ..core.periods import Period
from ..core.sampling import within
from ..geo.tracks import seconds


def _snapshot(kind: Kind, time: str | None, when: Kind | None) -> Kind:
    kind.require("time")
    if (time is None) == (when is None) or (when and when.dims):
        raise Declined("It needs either a `time`, or `when`: one number from `time_min` or `time_max`.")
    if time not in (None, "first", "last"):
        within(kind, str(time))
    return kind.at_one_time().but(period=None)


@operation(gives=_snapshot, keeps_statistics=True, opens_output=True, acts="selects")
def snapshot(
    data: xr.DataArray,
    time: Annotated[str | None, "first, last, or one of the data's times: 2020-09-02T12"] = None,
    when: Annotated[
        xr.DataArray | None, "or a step from `time_min` or `time_max`, for the time of that extreme"
    ] = None,
) -> xr.DataArray:
    """Take the data at one time step, with no time axis. Nothing is interpolated."""
    labels = [str(label) for label in dimension_labels(data, "time")[1]]
    if when is not None:
        time = _time_of_extreme(when)
    if time == "first":
        found = [0]
    elif time == "last":
        found = [len(labels) - 1]
    else:
        wanted = Period.parse(str(time))
        steps = timeaxis.steps(data)
        found = np.flatnonzero((wanted.start <= steps) & (steps < wanted.stop)).tolist()
    if len(found) != 1:
        raise Declined(f"{time} is not one of the data's times: {listing(labels)}.")
    return data.isel(time=found[0]).drop_vars(["time", "days"]).assign_coords(at_time=labels[found[0]])


def _time_of_extreme(extreme: xr.DataArray) -> str:
    if extreme.isnull():
        raise Declined(f"`when` gives no time. {extreme.attrs.get('reason', '')}")
    if "at_time" not in extreme.coords:
        raise Declined("`when` gives no time. It must come from `time_min` or `time_max`.")
    return str(extreme["at_time"].values)


def _subsample(kind: Kind, every: str) -> Kind:
    kind.require("time")
    if kind.frequency != timeaxis.INSTANT or units.magnitude(every, "min") < 1:
        raise Declined("It takes the snapshots of a weather model, and a time of a minute or more, such as 6 h.")
    return kind


@operation(gives=_subsample, keeps_statistics=True, opens_output=True, acts="selects")
def subsample(data: xr.DataArray, every: Annotated[str, "6 h"]) -> xr.DataArray:
    """Keep the output times that lie a multiple of a step after the first. Those that were not saved are missed."""
    step = round(units.magnitude(every, "min"))
    minutes = (seconds(data) // 60).astype(int)
    kept = minutes % step == 0
    if kept.sum() <= minutes[-1] // step:
        hours = listing(f"{minute / 60:g}" for minute in minutes[kept])
        notes.warn(f"The output was not saved every {every}. Only the hours {hours} after its first time are used.")
    return timeaxis.reweighed(data.isel(time=kept))
