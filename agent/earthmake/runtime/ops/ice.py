"""Sea-ice area and extent."""

from typing import Annotated, Literal

import xarray as xr

from ..core import notes, units
from ..core.align import in_units
from ..core.declare import operation
from ..core.errors import Declined
from ..core.grids import SPACE, space_dims
from ..core.kinds import Kind
from ..core.periods import season_months
from ..geo.areas import true_areas

ICE_UNITS = "1e6 km2"
POLE_HOLE, AROUND_THE_HOLE = 84.5, 83.0  # degrees north: the widest gap of the satellites, where there is no land
LARGEST_LOSS = 0.02  # of the ice's area


def _sea_ice(kind: Kind, measure: str, threshold: str) -> Kind:
    kind.require("lon", "x", "cell")
    if kind.difference:
        raise Declined("It needs concentrations, not their anomalies.")
    if measure == "extent" and kind.frequency in ("yr", "season") and not _is_one_month(kind):
        raise Declined("The extent of a mean concentration is too large. Put `sea_ice` before the mean over time.")
    units.conversion(kind.units or "%", "%")
    if not 0 <= units.magnitude(threshold, "%") <= 100:
        raise Declined(f"`threshold` is a concentration such as 15 %, not {threshold}.")
    return kind.without(*SPACE).but(units=ICE_UNITS, name=f"sea-ice {measure}")


def _is_one_month(kind: Kind) -> bool:
    return bool(kind.season) and len(season_months(kind.season)) == 1


@operation(gives=_sea_ice, version=2)
def sea_ice(
    data: xr.DataArray,
    measure: Annotated[Literal["area", "extent"], "which total"],
    threshold: Annotated[str, "the least concentration of a cell that counts towards the extent"] = "15 %",
) -> xr.DataArray:
    """Sum sea-ice area, as concentration times cell area, or extent, as the area of the cells at the threshold.

    Take it on the native grid and before any mean over time: both change the extent. Select a hemisphere first.
    A satellite's gap at the North Pole gets the mean concentration around it. A time at which cells that usually
    hold ice are missing has no value.
    """
    dims = space_dims(data)
    cover = _with_pole(in_units(data, "1"))
    areas = true_areas(data).variable.fillna(0)
    least = units.magnitude(threshold, "1") - 1e-7  # 15% in single precision must count as 15%
    share = cover.fillna(0) if measure == "area" else cover >= least
    total = (share * areas).sum(dims, skipna=False) * units.conversion("m2", ICE_UNITS)[0]
    total = total.where(cover.notnull().any(dims) & _is_complete(cover, areas))
    return total.assign_attrs(variable=f"si{measure}", reason="Part of the ice has no data at this time.")


def _with_pole(cover: xr.DataArray) -> xr.DataArray:
    """Fill the gap at the North Pole. It shrank with each satellite, which would pass for a growth of the ice."""
    lat = cover["lat"].variable
    if not (lat > POLE_HOLE).any():
        return cover
    around = cover.where(lat > AROUND_THE_HOLE).mean(space_dims(cover)).variable
    notes.note(f"Any cell without data north of {POLE_HOLE:g}°N has the mean concentration of those around it.")
    return cover.where(cover.notnull() | ~(lat > POLE_HOLE), around)


def _is_complete(cover: xr.DataArray, areas: xr.Variable) -> xr.Variable | bool:
    """Tell the times at which the cells that usually hold ice have data."""
    if "time" not in cover.dims:
        return True
    dims = space_dims(cover)
    usual = cover.mean("time").fillna(0).variable.compute() * areas
    lost = (cover.isnull().variable * usual).sum(dims)
    marks_open_water = (cover == 0).any(dims).variable  # some models leave it missing
    return (lost <= LARGEST_LOSS * usual.sum(dims)) | ~marks_open_water
