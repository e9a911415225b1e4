"""A cyclone's centre and track."""

from typing import Any

import numpy as np
import xarray as xr

from .. import notes, sphere
from ..declare import operation
from ..errors import Declined
from ..kinds import Kind
from ..wrfout.places import positions, require_snapshots, seconds, track_of

FASTEST = 45.0  # m/s: no cyclone travels so fast


def _centre(kind: Kind) -> Kind:
    require_snapshots(kind)
    if kind.difference:
        raise Declined("A storm's centre is found in the pressure itself, not in a difference.")
    return kind.without("y", "x").but(name=f"central {kind.name}")


@operation(gives=_centre)
def storm_centre(data: xr.DataArray) -> xr.DataArray:
    """The lowest sea level pressure (or height) at each time, with its position: the storm's intensity and track.

    The value is the lowest cell's. The position is refined by a parabola through its neighbours. A minimum on the
    edge of the domain, or of the region selected, is no centre and gives no value.
    """
    found, edges = [], []
    for step in range(data.sizes["time"]):
        now = data.isel(time=step).transpose("y", "x")
        field = np.pad(now.values.astype(float), 1, constant_values=np.nan)
        row, column = np.unravel_index(np.argmin(np.nan_to_num(field, nan=np.inf)), field.shape)
        around = field[row - 1 : row + 2, column - 1 : column + 2]
        if not around.size or np.isnan(around).any():
            edges.append(_edge(now, row - 1, column - 1))
            found.append((np.nan, np.nan, np.nan))
            continue
        place = sphere.place_of(*positions(now), row - 1 + _vertex(around[:, 1]), column - 1 + _vertex(around[1]))
        found.append((field[row, column], *place))
    values, lat, lon = np.array(found).T
    if (sphere.distance(lat[:-1], lon[:-1], lat[1:], lon[1:]) > FASTEST * np.diff(seconds(data)) + 5e4).any():
        notes.warn("The lowest pressure jumps from one low to another. Select a region around the storm that is meant.")
    result = track_of(data, values, lat, lon)
    if not edges:
        return result
    reason = (
        f"The storm's centre is off the grid at {len(edges)} of {len(values)} times: the lowest "
        f"{data.attrs['long_name']} lies on the {edges[0]}."
    )
    notes.warn(reason)
    return result.assign_attrs(reason=reason)


def _vertex(three: np.ndarray) -> float:
    curvature = three[0] - 2 * three[1] + three[2]
    return float((three[0] - three[2]) / (2 * curvature)) if curvature > 0 else 0.0


def _edge(field: xr.DataArray, row: Any, column: Any) -> str:
    rows, columns = field.shape
    sides = {
        "southern": row == 0,
        "northern": row == rows - 1,
        "western": column == 0,
        "eastern": column == columns - 1,
    }
    side = next((f"{name} edge" for name, there in sides.items() if there), "edge of the data")
    return side if row < 0 else f"{side} ({field.values[row, column]:.1f} {field.attrs['units']} at first)"
