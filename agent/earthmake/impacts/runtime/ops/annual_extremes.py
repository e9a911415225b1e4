"""The two series that a fit of extremes starts from: each year's extreme, and the smoothed global temperature."""

from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ....runtime.core import notes, timeaxis
from ....runtime.core import series as records
from ....runtime.core.chunks import whole
from ....runtime.core.declare import operation
from ....runtime.core.errors import Declined
from ....runtime.core.kinds import Kind
from ....runtime.core.sampling import require_every_month
from ....runtime.ops.parameters import check_fraction
from ....runtime.ops.time_means import seasonal_mean
from ..samples import LEAST_COVERAGE, Blocks

Tail = Annotated[Literal["upper", "lower"], "whether the high or the low values are the extreme ones"]
_STEP_WORDS = {"day": "day", "mon": "month", "hour": "step"}
FOUR_YEARS = np.array([0.5, 1, 1, 1, 0.5])
# The median second difference of global temperature is about 0.12 K from year to year, and 0.03 K once smoothed.
SMOOTH = 0.06


def _annual_extreme(kind: Kind, tail: str, steps: int, coverage: float) -> Kind:
    kind.require("time")
    check_fraction("coverage", coverage)
    if kind.frequency not in _STEP_WORDS:
        raise Declined("It needs monthly, daily or hourly values. Yearly ones can be fitted as they are.")
    if not 1 <= steps <= (12 if kind.frequency == "mon" else 366):
        raise Declined(f"An event cannot last {steps} time steps.")
    require_every_month(kind)
    yearly = seasonal_mean.check(kind, season=kind.season, coverage=0)
    duration = f"{steps}-{_STEP_WORDS[kind.frequency]} " if steps > 1 else ""
    end = "maximum" if tail == "upper" else "minimum"
    return yearly.but(name=f"{'seasonal' if kind.season else 'annual'} {end} of {duration}{kind.name}")


@operation(gives=_annual_extreme)
def annual_extreme(
    data: xr.DataArray,
    tail: Tail = "upper",
    steps: Annotated[int, "the duration: the time steps that are averaged, as 5 for the hottest five days"] = 1,
    coverage: Annotated[float, "least fraction of a year's time steps that must have data"] = LEAST_COVERAGE,
) -> xr.DataArray:
    """Find the most extreme value of each year, or of the season that was selected.

    With `steps`, it is that of the running mean, which counts in the year in which it ends. A season belongs to the
    year of its last month. Years in which the record begins or ends part way are dropped.
    """
    blocks, values = Blocks.of(data), data.variable.astype(float)
    means = values
    if steps > 1:
        first = np.maximum(np.arange(len(blocks.position)) - steps + 1, 0)
        is_unbroken = xr.Variable("time", blocks.position - blocks.position[first] == steps - 1)
        means = whole(xr.DataArray(values), "time").rolling(time=steps).mean().variable.where(is_unbroken)
    sign, extremes = 1 if tail == "upper" else -1, []
    for year, length in zip(blocks.years, blocks.lengths, strict=True):
        start, stop = np.searchsorted(blocks.year_of_step, [year, year + 1])
        is_complete = values.isel(time=slice(start, stop)).count("time") >= max(coverage * length, 1)
        in_year = means.isel(time=slice(start, stop) if start < stop else [0])  # a year with no steps is incomplete
        extreme = sign * (sign * in_year).fillna(-np.inf).max("time")
        extremes.append(extreme.where(is_complete & np.isfinite(extreme)))
    others = {name: coord.variable for name, coord in data.coords.items() if "time" not in coord.dims}
    axis = timeaxis.regular_axis(data["time"].values[0], blocks.years, "yr")
    return xr.DataArray(xr.Variable.concat(extremes, "time"), others | axis)


def _smoothed(kind: Kind) -> Kind:
    records.require_series(kind, "The global temperature")
    records.require_yearly(kind)
    records.require_record(kind, "Smoothing", 5, 5)
    return kind


@operation(gives=_smoothed)
def smoothed_warming(data: xr.DataArray) -> xr.DataArray:
    """Smooth the yearly global temperature with a centred four-year running mean, unless it is smooth already.

    This takes out El Niño (Philip et al. 2020). At an end or a gap, the mean is of the years that there are. A series
    is smooth if the median size of its second differences is under 0.06 K.
    """
    years, values = timeaxis.years(data), data.values.astype(float)
    even = np.full(years[-1] - years[0] + 1, np.nan)
    even[years - years[0]] = records.as_difference(data).values
    if np.nanmedian(np.abs(np.diff(even, 2))) < SMOOTH:
        notes.note("The global temperature is smooth already, and is used as it is.")
        return data
    even[years - years[0]] = values
    totals = np.convolve(np.nan_to_num(even), FOUR_YEARS, "same")[years - years[0]]
    weights = np.convolve(np.isfinite(even), FOUR_YEARS, "same")[years - years[0]]
    return data.copy(data=totals / np.where(np.isfinite(values), weights, np.nan))
