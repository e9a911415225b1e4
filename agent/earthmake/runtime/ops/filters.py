"""Taking the slowest or the fastest variations out of a series."""

from typing import Annotated

import numpy as np
import xarray as xr

from ..core import series as records
from ..core import timeaxis
from ..core.chunks import whole
from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind


def _detrended(kind: Kind) -> Kind:
    records.require_record(kind, "Removing a trend", 3, 3)
    return kind.but(
        units=records.difference_units(kind), difference=True, name=f"{kind.name.removesuffix(' anomaly')} anomaly"
    )


@operation(gives=_detrended)
def detrend(data: xr.DataArray) -> xr.DataArray:
    """Anomalies about the least-squares line, where each calendar month has its own mean."""
    time, months = timeaxis.decimal_years(data), timeaxis.months(data)

    def residual(series: np.ndarray) -> np.ndarray:
        x, y = (records.departures(np.where(np.isfinite(series), values, np.nan), months) for values in (time, series))
        spread = np.nansum(x * x, -1, keepdims=True)
        return np.asarray(y - x * np.nansum(x * y, -1, keepdims=True) / np.where(spread > 0, spread, np.nan))

    return records.filtered(data, residual)


def _smoothed(kind: Kind, steps: int) -> Kind:
    kind.require("time")
    if steps < 1 or steps % 2 == 0:
        raise Declined(f"A centred window has an odd number of steps, not {steps}.")
    if kind.season and kind.frequency != "yr":
        raise Declined(f"A running mean needs even time steps, and the data hold {kind.season} only.")
    return kind


@operation(gives=_smoothed)
def running_mean(data: xr.DataArray, steps: Annotated[int, "time steps in the window, an odd number"]) -> xr.DataArray:
    """Mean over a centred window, with equal weights. Where the window lacks a step, as at the ends, there is none."""
    records.require_even(data)
    if steps > data.sizes["time"]:
        raise Declined(f"A window of {steps} steps does not fit in a record of {data.sizes['time']}.")
    return whole(data.astype(float), "time").rolling(time=steps, center=True).mean()
