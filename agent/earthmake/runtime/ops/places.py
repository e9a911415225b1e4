"""Values at named points."""

from typing import Annotated

import xarray as xr

from ..core.declare import operation
from ..core.errors import Declined
from ..core.grids import SPACE, space_dims
from ..core.kinds import Kind
from ..geo.cutting import at_point
from .selection import select


def _at_points(kind: Kind, points: dict[str, tuple[float, float]]) -> Kind:
    kind.require("lon", "x", "cell")
    if not points:
        raise Declined("It needs at least one point, as in {Nairobi: [-1.28, 36.82]}.")
    for lat, lon in points.values():
        select.check(kind, region={"lat": lat, "lon": lon})
    flat = kind.without(*SPACE)
    return flat.but(dims=flat.dims | {"point"})


@operation(gives=_at_points, acts="selects")
def at_points(
    data: xr.DataArray, points: Annotated[dict[str, tuple[float, float]], "each name with its latitude and longitude"]
) -> xr.DataArray:
    """Take the grid cell that holds each point, along the dimension `point`. Nothing is interpolated."""
    only_cell = dict.fromkeys(space_dims(data), 0)
    values = [at_point(data, lat, lon).isel(only_cell, drop=True) for lat, lon in points.values()]
    stack = xr.concat(values, "point", coords="minimal", compat="override", join="override")
    return stack.assign_coords(point=list(points)).transpose(..., "point")
