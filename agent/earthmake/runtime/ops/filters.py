"""Taking the slowest or the fastest variations out of a series."""

from typing import Annotated

import xarray as xr

from ..core import series as records
from ..core import timeaxis
from ..core.chunks import in_maps, whole
from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind


def _detrended(kind: Kind) -> Kind:
    records.require_record(kind, "Removing a trend", 3, 3)
    name = f"{kind.name.removesuffix(' anomaly')} anomaly"
    return kind.but(units=records.difference_units(kind), difference=True, name=name)


@operation(gives=_detrended, acts="varies")
def detrend(data: xr.DataArray) -> xr.DataArray:
    """Subtract the least-squares line, where each calendar month has its own mean."""
    time, months = timeaxis.decimal_years(data), timeaxis.months(data)
    return records.filtered(data, lambda series: records.about_line(series, time, months)[1])


def _smoothed(kind: Kind, steps: int) -> Kind:
    kind.require("time")
    if steps < 1 or steps % 2 == 0:
        raise Declined(f"A centred window has an odd number of steps, not {steps}.")
    if kind.season and kind.frequency != "yr":
        raise Declined(f"A running mean needs even time steps, and the data hold {kind.season} only.")
    return kind


@operation(gives=_smoothed, acts="averages", version=2)
def running_mean(data: xr.DataArray, steps: Annotated[int, "time steps in the window, an odd number"]) -> xr.DataArray:
    """Average over a centred window, with equal weights. A window that lacks a step, as at the ends, gives none."""
    records.require_even(data)
    if steps > data.sizes["time"]:
        raise Declined(f"A window of {steps} steps does not fit in a record of {data.sizes['time']}.")
    return in_maps(whole(data.astype(float), "time").rolling(time=steps, center=True).mean())
