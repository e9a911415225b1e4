"""The vertical axis of an ocean item: `level` in metres, positive downwards."""

import numpy as np
import xarray as xr

from ..core import notes, units
from ..core.errors import Declined
from ..core.grids import inferred_edges
from ..core.kinds import Kind

SEA_WATER_DENSITY = 1025.0  # kg m-3
HEAT_CAPACITY = SEA_WATER_DENSITY * 3991.868  # J m-3 K-1, with the specific heat of TEOS-10


def require_depths(kind: Kind) -> None:
    kind.require("level")
    if kind.level_units != "m":
        raise Declined(f"It needs ocean levels in metres, and these are in {kind.level_units}.")
    if len(kind.levels) < 2 or kind.levels[0] < 0:
        raise Declined("It needs at least two levels, with depths that are positive downwards.")


def require_temperature(kind: Kind) -> None:
    if kind.units and not units.is_temperature(kind.units):
        raise Declined(f"It needs a temperature, such as thetao, and the data are in {kind.units}.")


def layer(kind: Kind, top: str, bottom: str | None) -> tuple[float, float]:
    """Give the ends of a layer in metres. With no bottom it reaches the sea floor."""
    require_depths(kind)
    upper = units.magnitude(top, "m")
    lower = np.inf if bottom is None else units.magnitude(bottom, "m")
    if not 0 <= upper < lower:
        raise Declined(f"A layer runs down from a top at 0 m or deeper, and {top} to {bottom} does not.")
    reach = 2 * kind.levels[-1] - kind.levels[-2]  # the checker lacks the bounds, so it allows one more level
    if upper >= reach or reach < lower < np.inf:
        raise Declined(f"The deepest level is at {kind.levels[-1]:g} m, so the data do not fill the layer.")
    return upper, lower


def edges(data: xr.DataArray) -> tuple[np.ndarray, np.ndarray]:
    """Give the top and bottom of each level."""
    if "level_top" in data.coords:
        return data["level_top"].values, data["level_bottom"].values
    notes.note("The levels have no bounds. Each reaches halfway to its neighbours, and the first to the surface.")
    tops, bottoms = inferred_edges(data["level"].values)
    return np.append(0, tops[1:]), bottoms


def thickness(data: xr.DataArray, top: float = 0, bottom: float = np.inf) -> xr.Variable:
    """Give the metres of each level that lie inside a layer."""
    tops, bottoms = edges(data)
    if tops[0] > top + 1 or bottoms[-1] + 1 < bottom < np.inf:
        raise Declined(f"The levels reach from {tops[0]:g} to {bottoms[-1]:g} m, so they do not fill the layer.")
    return xr.Variable("level", np.clip(np.minimum(bottoms, bottom) - np.maximum(tops, top), 0, None))
