"""The two series that a fit of extremes starts from: each year's extreme, and the smoothed global temperature."""

from collections import deque
from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ....runtime.core import notes, timeaxis
from ....runtime.core import series as records
from ....runtime.core.declare import Cost, Splits, operation
from ....runtime.core.errors import Declined
from ....runtime.core.kinds import Kind
from ....runtime.core.sampling import require_every_month
from ....runtime.core.streaming import summarise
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
    longest = 12 if kind.frequency == "mon" else 366
    if not 1 <= steps <= longest:
        raise Declined(f"An event cannot last {steps} time steps.")
    require_every_month(kind)
    yearly = seasonal_mean.check(kind, season=kind.season, coverage=0)
    duration = f"{steps}-{_STEP_WORDS[kind.frequency]} " if steps > 1 else ""
    end = "maximum" if tail == "upper" else "minimum"
    span = "seasonal" if kind.season else "annual"
    return yearly.but(name=f"{span} {end} of {duration}{kind.name}")


def _splits(kind: Kind, steps: int) -> Splits:
    return Splits(years=True, year_before=steps > 1 or bool(kind.season), tiles=True)


@operation(gives=_annual_extreme, splits=_splits, cost=Cost())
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
    data = data.transpose("time", ...)
    blocks = Blocks.of(data)
    starts = np.searchsorted(blocks.year_of_step, blocks.years).tolist()
    stops = np.searchsorted(blocks.year_of_step, blocks.years, side="right").tolist()
    # A year's first running means reach back into the year before.
    stretches = [slice(max(start - steps + 1, 0), stop) for start, stop in zip(starts, stops, strict=True)]

    def start_year(number: int, shape: tuple[int, ...]) -> _RunningExtreme:
        stretch = stretches[number]
        in_year = blocks.year_of_step[stretch] == blocks.years[number]
        least_steps = max(coverage * blocks.lengths[number], 1)
        return _RunningExtreme(shape, tail, steps, blocks.position[stretch], in_year, least_steps)

    extremes = summarise(data.data, stretches, start_year, rows=1)
    others = {name: coord.variable for name, coord in data.coords.items() if "time" not in coord.dims}
    axis = timeaxis.regular_axis(data["time"].values[0], blocks.years, "yr")
    return xr.DataArray(extremes, others | axis, data.dims)


class _RunningExtreme:
    """The most extreme running mean of one year so far, in each cell."""

    def __init__(
        self,
        shape: tuple[int, ...],
        tail: str,
        duration: int,
        position: np.ndarray,
        in_year: np.ndarray,
        least_steps: float,
    ) -> None:
        self.duration, self.position, self.in_year, self.least_steps = duration, position, in_year, least_steps
        self.more_extreme = np.fmax if tail == "upper" else np.fmin
        self.extreme = np.full(shape, np.nan)
        self.count = np.zeros(shape, int)
        self.recent: deque[np.ndarray] = deque(maxlen=duration)

    def add(self, block: np.ndarray, steps: slice) -> None:
        for step, values in enumerate(block, steps.start):
            self.recent.append(values)
            if not self.in_year[step]:
                continue
            self.count += ~np.isnan(values)
            first = step - self.duration + 1
            is_unbroken = first >= 0 and self.position[step] - self.position[first] == self.duration - 1
            if is_unbroken:
                mean = np.mean(self.recent, axis=0, dtype=float) if self.duration > 1 else values
                self.more_extreme(self.extreme, mean, out=self.extreme)

    def result(self) -> np.ndarray:
        return np.where(self.count >= self.least_steps, self.extreme, np.nan)[None]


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
