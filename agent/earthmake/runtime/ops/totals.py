"""Totals of what was counted or collected in each year."""

import numpy as np
import xarray as xr

from ..core import series as records
from ..core import timeaxis
from ..core.declare import operation
from ..core.errors import Declined, listing
from ..core.kinds import Kind

AMOUNTS = ("day", "1", "mm", "K day")  # a rate or a temperature has no total


def _total(kind: Kind) -> Kind:
    records.require_series(kind, "A total")
    if kind.frequency != "yr" or kind.units not in (None, *AMOUNTS):
        raise Declined("A total needs a count or an amount for each year, as `extreme_index` gives.")
    return kind.without("time")


@operation(gives=_total)
def total_of_years(data: xr.DataArray) -> xr.DataArray:
    """Add up a count or an amount of each year, such as frost days. It has no value if any year lacks one."""
    years = timeaxis.years(data)
    present = years[np.isfinite(data.values)]
    missing = np.setdiff1d(np.arange(years[0], years[-1] + 1), present)
    if missing.size:
        return xr.DataArray(np.nan, attrs={"reason": f"These years have no value: {listing(missing.tolist())}."})
    return xr.DataArray(data.values.sum(dtype=float))
