"""What a column of the ocean holds: its thermocline, its heat and its mean through a layer."""

from functools import partial
from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ..core import notes, units
from ..core.align import in_units
from ..core.cell_means import weighted_mean
from ..core.chunks import whole
from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind
from ..geo import depths

Top = Annotated[str, "the layer's top"]


def _thermocline(kind: Kind, method: str, isotherm: str) -> Kind:
    depths.require_depths(kind)
    depths.require_temperature(kind)
    if kind.difference:
        raise Declined("A thermocline needs absolute temperatures, and these are anomalies.")
    degrees = units.magnitude(isotherm, "degC")
    depth = kind.without("level").but(units="m")
    if method == "isotherm":  # a column that does not cross it has none to measure, which is no gap
        return depth.but(name=f"thermocline depth ({degrees:g} °C isotherm)", moving_mask=True)
    return depth.but(name="thermocline depth", moving_mask=False)


@operation(gives=_thermocline)
def thermocline_depth(
    data: xr.DataArray,
    method: Annotated[
        Literal["isotherm", "gradient"], "an isotherm's depth, or that of the fastest cooling"
    ] = "isotherm",
    isotherm: Annotated[str, "the temperature that marks the thermocline"] = "20 degC",
) -> xr.DataArray:
    """Find the depth of the thermocline in each column of ocean temperatures.

    `isotherm` is where the temperature first falls below that value, linear between levels. It is missing where the
    surface is colder or the floor warmer. `gradient` is midway between the two levels with the steepest fall.
    """
    levels = data["level"].values
    if method == "isotherm":
        limit = units.magnitude(isotherm, "degC")
        notes.note(f"The thermocline is the {limit:g} °C isotherm. Columns that do not cross it have none.")
        find = partial(_isotherm_depth, levels=levels, isotherm=limit)
    else:
        find = partial(_steepest_depth, levels=levels)
    depth: xr.DataArray = xr.apply_ufunc(
        find,
        whole(in_units(data, "degC"), "level"),
        input_core_dims=[["level"]],
        dask="parallelized",
        output_dtypes=[float],
    )
    return depth.assign_attrs(variable="thermocline_depth")


def _isotherm_depth(columns: np.ndarray, levels: np.ndarray, isotherm: float) -> np.ndarray:
    """Interpolate between the first two levels that have the isotherm between them."""
    crosses = (columns[..., :-1] >= isotherm) & (columns[..., 1:] < isotherm)
    first = crosses.argmax(-1)
    above = np.take_along_axis(columns, first[..., None], -1)[..., 0]
    below = np.take_along_axis(columns, first[..., None] + 1, -1)[..., 0]
    found = crosses.any(-1) & (columns[..., 0] >= isotherm)  # warm water under a cold surface is no thermocline
    fall = np.where(found, above - below, np.nan)
    return levels[first] + np.diff(levels)[first] * (above - isotherm) / fall


def _steepest_depth(columns: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Find the depth midway between the two levels with the fastest cooling."""
    cooling = np.nan_to_num(-np.diff(columns) / np.diff(levels))
    midway = (levels[:-1] + levels[1:]) / 2
    return np.where(cooling.max(-1) > 0, midway[cooling.argmax(-1)], np.nan)


def _heat(kind: Kind, top: str, bottom: str | None) -> Kind:
    upper, lower = depths.layer(kind, top, bottom)
    depths.require_temperature(kind)
    if bottom:
        span = f"{upper:g}-{lower:g} m"
    elif upper:
        span = f"below {upper:g} m"
    else:
        span = "full depth"
    return kind.without("level").but(units="J m-2", name=f"ocean heat content ({span})")


@operation(gives=_heat, version=2)
def heat_content(
    data: xr.DataArray,
    top: Top = "0 m",
    bottom: Annotated[str | None, "the layer's bottom, such as 700 m; by default the deepest level"] = None,
) -> xr.DataArray:
    """Sum a layer's ocean heat content per unit area, from 0 °C: density times specific heat times T dz.

    The density is 1025 kg m-3 and the specific heat 3991.868 J kg-1 K-1. A level counts with its thickness inside
    the layer. A column ends at its last level with data, and has no value if it does not reach the layer,
    lacks a level above that, or is shorter than at other times.
    """
    data, metres = _in_layer(data, top, bottom)
    heat = (in_units(data, "degC") * metres).sum("level", min_count=1) * depths.HEAT_CAPACITY
    return heat.where(_is_whole(data, metres)).assign_attrs(variable="heat_content")


def _layer(kind: Kind, top: str, bottom: str | None) -> Kind:
    upper, lower = depths.layer(kind, top, bottom)
    return kind.without("level").but(name=f"{kind.name} ({upper:g}-{lower:g} m)" if bottom else kind.name)


@operation(gives=_layer, version=2, acts="averages")
def layer_mean(
    data: xr.DataArray,
    top: Top = "0 m",
    bottom: Annotated[str | None, "the layer's bottom, such as 300 m; by default the deepest level"] = None,
) -> xr.DataArray:
    """Average through a layer of the ocean. A level with data weighs as its thickness inside the layer."""
    data, metres = _in_layer(data, top, bottom)
    return weighted_mean(data, metres, ["level"]).where(_is_whole(data, metres))


def _is_whole(data: xr.DataArray, metres: xr.Variable) -> xr.Variable:
    """Tell the columns that end at the sea floor from those that lack a level, at one time or at all."""
    present = data.notnull().variable
    has_no_hole = (present <= present.shift(level=1, fill_value=True)).all("level")
    depth = (present * metres).sum("level")
    if "time" in data.dims:
        return has_no_hole & (depth == depth.max("time"))
    return has_no_hole


def _in_layer(data: xr.DataArray, top: str, bottom: str | None) -> tuple[xr.DataArray, xr.Variable]:
    """Find the levels that reach into a layer, and their thickness inside it."""
    lower = np.inf if bottom is None else units.magnitude(bottom, "m")
    metres = depths.thickness(data, units.magnitude(top, "m"), lower)
    inside = {"level": np.flatnonzero(metres.values)}
    return data.isel(inside), metres.isel(inside)
