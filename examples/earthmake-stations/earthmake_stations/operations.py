"""The shape of a record's distribution."""

import xarray as xr

from earthmake.runtime.core.declare import operation
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.kinds import Kind


def _skewness(kind: Kind) -> Kind:
    kind.require("time")
    if kind.frequency != "yr":
        raise Declined("The seasonal cycle would decide the skewness. Take `annual_mean` first.")
    return kind.without("time").but(units="1", difference=False, name=f"skewness of {kind.name}")


@operation(gives=_skewness)
def skewness(data: xr.DataArray) -> xr.DataArray:
    """Measure how lopsided the yearly values are: their third central moment over the cubed standard deviation."""
    departures = data - data.mean("time")
    return (departures**3).mean("time") / data.std("time") ** 3
