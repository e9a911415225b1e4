"""Sea-ice area and extent."""

from typing import Annotated, Literal

import xarray as xr

from ..core import units
from ..core.align import in_units
from ..core.declare import operation
from ..core.errors import Declined
from ..core.grids import SPACE, space_dims
from ..core.kinds import Kind
from ..geo.areas import true_areas

ICE_UNITS = "1e6 km2"


def _sea_ice(kind: Kind, measure: str, threshold: str) -> Kind:
    kind.require("lon", "x", "cell")
    if kind.difference:
        raise Declined("It needs concentrations, not their anomalies.")
    units.conversion(kind.units or "%", "%")
    if not 0 <= units.magnitude(threshold, "%") <= 100:
        raise Declined(f"`threshold` is a concentration such as 15 %, not {threshold}.")
    return kind.without(*SPACE).but(units=ICE_UNITS, name=f"sea-ice {measure}")


@operation(gives=_sea_ice)
def sea_ice(
    data: xr.DataArray,
    measure: Annotated[Literal["area", "extent"], "which total"],
    threshold: Annotated[str, "the least concentration of a cell that counts towards the extent"] = "15 %",
) -> xr.DataArray:
    """Sea-ice area, the sum of concentration times cell area, or extent, the area of the cells at the threshold.

    Take it on the native grid and before any mean over time: both change the extent. Select a hemisphere first.
    Cells with no data count as free of ice, as does a satellite's gap at the pole.
    """
    dims, cover = space_dims(data), in_units(data, "1")
    share = cover.fillna(0) if measure == "area" else cover >= units.magnitude(threshold, "1") - 1e-7
    total = (share * true_areas(data).variable.fillna(0)).sum(dims, skipna=False) * units.conversion("m2", ICE_UNITS)[0]
    return total.where(cover.notnull().any(dims)).assign_attrs(variable=f"si{measure}")
