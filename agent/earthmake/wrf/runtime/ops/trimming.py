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
        kind = _without_boundary(kind, boundary)
    if spin_up is not None:
        kind = _without_spin_up(kind, spin_up)
    return kind


def _without_boundary(kind: Kind, cells: int) -> Kind:
    kind.require("x")
    if cells < 0 or not kind.grid or min(kind.grid.shape) - 2 * cells < 3:
        raise Declined(f"A boundary zone of {cells} cells cannot be left out of {kind.grid}.")
    if kind.grid.region:
        raise Declined("Leave out the boundary zone before selecting a region, or trimming again.")
    shape = tuple(size - 2 * cells for size in kind.grid.shape)
    return kind.but(grid=replace(kind.grid, shape=shape, region=f"without {cells} cells"))


def _without_spin_up(kind: Kind, spin_up: str) -> Kind:
    kind.require("time")
    length = _in_whole_minutes(spin_up)
    if kind.frequency != timeaxis.INSTANT or length < timedelta(0):
        raise Declined("A spin-up is a length of time, such as 6 h, at the start of WRF output.")
    if not kind.period:
        return kind
    # A period counts every month as 31 days, so the sum is taken on dates.
    first_minute = str(Period(kind.period.start, kind.period.start + 1))[:16]
    start = ordinal_of(parse_time(f"{first_minute}:00") + length)
    if start >= kind.period.stop:
        raise Declined(f"A spin-up of {spin_up} leaves nothing of {kind.period}.")
    return kind.but(period=Period(start, kind.period.stop))


def _in_whole_minutes(time: str) -> timedelta:
    return timedelta(minutes=round(units.magnitude(time, "min")))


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
        kept = times >= times[0] + _in_whole_minutes(spin_up)
        data = timeaxis.reweighed(data.isel(time=kept))
    return data
