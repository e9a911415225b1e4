"""The part of a WRF run that is analysed."""

from dataclasses import replace
from datetime import timedelta
from typing import Annotated

import xarray as xr

from ....runtime.core import timeaxis, units
from ....runtime.core.declare import operation
from ....runtime.core.errors import Declined
from ....runtime.core.kinds import Kind
from ....runtime.core.periods import Period, ordinal_of
from ..readers.wrfout import parse_time


def _trimmed(kind: Kind, spin_up: str | None, boundary: int) -> Kind:
    if boundary:
        kind.require("x")
        shape = tuple(size - 2 * boundary for size in kind.grid.shape) if kind.grid else ()
        if boundary < 0 or not kind.grid or min(shape) < 3:
            raise Declined(f"A boundary zone of {boundary} cells cannot be left out of {kind.grid}.")
        if kind.grid.region:
            raise Declined("Leave out the boundary zone before selecting a region, or trimming again.")
        kind = kind.but(grid=replace(kind.grid, shape=shape, region=f"without {boundary} cells"))
    if spin_up is not None:
        kind.require("time")
        length = timedelta(minutes=round(units.magnitude(spin_up, "min")))
        if kind.frequency != timeaxis.INSTANT or length < timedelta(0):
            raise Declined("A spin-up is a length of time, such as 6 h, at the start of WRF output.")
        if kind.period:
            start = ordinal_of(parse_time(f"{Period(kind.period.start, kind.period.start + 1)}"[:16] + ":00") + length)
            if start >= kind.period.stop:
                raise Declined(f"A spin-up of {spin_up} leaves nothing of {kind.period}.")
            kind = kind.but(period=Period(start, kind.period.stop))
    return kind


@operation(gives=_trimmed, opens_output=True, acts="selects")
def trim(
    data: xr.DataArray,
    spin_up: Annotated[str | None, "leave out this much after the first output time: 6 h"] = None,
    boundary: Annotated[int, "leave out this many cells along each edge; WRF's relaxation zone has 5"] = 0,
) -> xr.DataArray:
    """Leave the spin-up and the boundary zone out of WRF output, or out of a field taken from it."""
    if boundary:
        data = data.isel(y=slice(boundary, -boundary), x=slice(boundary, -boundary))
    if spin_up is not None:
        times = data["time"].values
        kept = times >= times[0] + timedelta(minutes=round(units.magnitude(spin_up, "min")))
        data = timeaxis.reweighed(data.isel(time=kept))
    return data
