"""Values that a field of the ocean holds over land, where its makers filled in the gaps.

Most fill with one number, such as 0, and those cells are masked. A field that was carried smoothly across the
continents has no such mark, so a mean that takes in land is declined until land is left out.
"""

import re
import tomllib
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from ..core import notes, units
from ..core.errors import Declined
from ..core.grids import EARTH_RADIUS, Box, extent, on_cells, space_dims, unit_vectors
from ..core.kinds import LAND_ONLY, PARTIAL
from .coverage import LEAST_OF_THE_GLOBE, exists_everywhere

Place = tuple[float, float]  # degrees north and east
# The Sahara, the Congo, Xinjiang, Siberia, the Great Plains, Mato Grosso and central Australia.
INLAND = ((22, 10), (0, 24), (42, 88), (60, 100), (42, 257), (-12, 302), (-24, 133))
OPEN_SEA = ((30, 200), (0, 220), (-30, 240), (30, 320), (-25, 345), (-20, 80), (-45, 100))
NORWEGIAN_SEA, LABRADOR_SEA = (63, 0), (60, 302)
NEAR = 7.5  # degrees: the half diagonal of the coarsest grids in use
SAMPLED_STEPS = 13
IDEALISED_SPREAD = 0.2  # K. Every real sea beside a continent varies more than this from west to east.

FREEZING = (-2.2, -1.5)  # degC: water under ice keeps one temperature all year
PERENNIAL_ICE = 75  # degrees north
ICE_FREE = 35  # degrees from the equator
# Salinity, the depth of the mixed layer, and the water and temperature of the soil, by short or standard name.
_POSITIVE = re.compile(
    r"^(sos?|sss|mlotst|mrso[sl]?|swvl\d|soilw|tsl)$|^sea_\w+_salinity$|^ocean_mixed_layer_thickness|water_in_soil"
)


def without_land_fill(data: xr.DataArray) -> xr.DataArray:
    """Mask the cells of an ocean field that hold a filler in place of a missing value."""
    if "lon" not in data.coords or not space_dims(data):
        return data
    maps = _sampled_maps(data)
    inland = _values_at(data, maps[0], INLAND)
    filler = _filler(data, maps, inland)
    if filler is None:
        if not _is_extrapolated(data, maps, inland):
            return data
        notes.warn("This field of the ocean has values filled in over land. Near coasts, select `surface: sea`.")
        return data.assign_attrs(filled_over_land=1)

    filled = (maps == filler).all(0)
    if _is_freezing(data, filler):
        filled &= on_cells(data, "lat").ravel() < PERENNIAL_ICE
    notes.repaired(f"{filled.sum()} cells hold {filler:g} at all times, as a filler over land. They were masked.")
    masked = _without_cells(data, filled)
    if "level" in data.dims:  # the same filler stands below the sea floor
        masked = masked.where((data != filler) | (data["level"] == data["level"][0]))
    return masked.assign_attrs(data.attrs)


def without_zero_fill(data: xr.DataArray, name: str) -> xr.DataArray:
    """Mask the cells that are always 0 in a field of the sea or the soil that is positive wherever it exists."""
    is_positive = any(map(_POSITIVE.search, (name, data.attrs.get("standard_name", ""))))
    if not is_positive or data.attrs.get("difference") or "lon" not in data.coords or not space_dims(data):
        return data
    filled = (_sampled_maps(data) == 0).all(0)
    if filled.all() or not filled.any():
        return data
    notes.repaired(f"{filled.sum()} cells hold 0 at all times, as a filler where there is no {name}. They were masked.")
    return _without_cells(data, filled)


def marked_if_partial(data: xr.DataArray) -> xr.DataArray:
    """Mark a quantity of the air that fills only part of a grid around the globe, as the products for land do."""
    if not exists_everywhere(data) or "lon" not in data.coords or data.attrs.get("cells") or not space_dims(data):
        return data
    if Box().share_in(extent(data)) < LEAST_OF_THE_GLOBE:
        return data
    area = np.nan_to_num(on_cells(data, "area")).ravel()
    for sample in (data.isel(time=[-1], missing_dims="ignore"), data):  # one map mostly tells
        has_data = np.isfinite(_sampled_maps(sample)).any(0)
        if area[has_data].sum() >= LEAST_OF_THE_GLOBE * area.sum():
            return data
    mask = np.where(has_data, 1.0, np.nan)
    if _values_at(data, mask, INLAND).size > 2 and _values_at(data, mask, OPEN_SEA).size < 2:  # one may be an island
        return data.assign_attrs(cells=LAND_ONLY)
    # Sparse anomalies do stand for the globe, as those of the 19th century must.
    if data.attrs["difference"]:
        return data
    return data.assign_attrs(cells=PARTIAL)


def require_sea_only(data: xr.DataArray) -> None:
    """Decline to average an ocean field over land across which it was extrapolated."""
    if not data.attrs.get("filled_over_land"):
        return
    field = _sampled_maps(data)[0]
    if _values_at(data, field, INLAND).size or np.isfinite(field[_wholly_inland(data)]).any():
        raise Declined(
            "This field of the ocean has values over land, which were filled in and would count in the mean. "
            'Put `select: {region: sea}` before it, or ask for it "over the ocean".'
        )


def _without_cells(data: xr.DataArray, cells: np.ndarray) -> xr.DataArray:
    dims = space_dims(data)
    return data.where(xr.Variable(dims, ~cells.reshape([data.sizes[dim] for dim in dims])))


def _sampled_maps(data: xr.DataArray) -> np.ndarray:
    """Read the top level at a few times throughout the record, as (time, cell)."""
    dims = space_dims(data)
    picked: dict[str, int | np.ndarray] = {str(dim): 0 for dim in data.dims if dim not in dims}
    for dim in picked.keys() & {"time", "month"}:
        picked[dim] = np.unique(np.linspace(0, data.sizes[dim] - 1, SAMPLED_STEPS).astype(int))
    maps = data.isel(picked).transpose(..., *dims).values.reshape(-1, data["area"].size)
    has_data = np.isfinite(maps).any(1)
    return maps[has_data] if has_data.any() else maps


def _values_at(data: xr.DataArray, field: np.ndarray, places: tuple[Place, ...]) -> np.ndarray:
    """Collect the values of the cells nearest to those places that the grid holds and has data for."""
    lat, lon = on_cells(data, "lat").ravel(), on_cells(data, "lon").ravel()
    values = []
    for north, east in places:
        distance = np.nan_to_num(np.hypot(lat - north, (lon - east + 180) % 360 - 180), nan=np.inf)
        if distance.min() < NEAR:
            values.append(field[distance.argmin()])
    return np.array([value for value in values if np.isfinite(value)])


def _filler(data: xr.DataArray, maps: np.ndarray, inland: np.ndarray) -> float | None:
    """Find the number that stands for land: many cells hold it at all times, and the open sea does not."""
    steady = (maps == maps[0]).all(0)
    values, counts = np.unique(maps[0, steady], return_counts=True)
    open_sea = _values_at(data, maps[0], OPEN_SEA)
    sea_varies = (np.isfinite(maps).all(0) & ~steady).any()
    for place in np.argsort(-counts)[:3]:  # sea ice and a uniform sea may be commoner
        value = values[place]
        others = maps[np.isfinite(maps) & (maps != value)]
        if counts[place] < 2 or not others.size:
            continue
        if _is_too_cold(data, float(value), steady & (maps[0] == value), others):
            return float(value)
        if value in open_sea:
            continue
        if (inland == value).sum() > max(len(inland) / 2, 2):
            return float(value)
        if _is_implausible(data, float(value), others) and (sea_varies or value in inland):
            return float(value)
    return None


def _is_too_cold(data: xr.DataArray, value: float, cells: np.ndarray, others: np.ndarray) -> bool:
    """Tell whether these cells stay near freezing in low latitudes, or at exactly 0 degC far from all other water."""
    celsius = _in_celsius(data, value)
    if celsius is None or celsius > 2 or cells.mean() > 0.6:  # most cells make the background of an idealised field
        return False
    if (np.abs(on_cells(data, "lat").ravel()[cells]) < ICE_FREE).any() and np.median(others) > value + 5:
        return True
    return abs(celsius) < 1e-4 and bool(np.abs(others - value).min() > 2)


def _is_implausible(data: xr.DataArray, value: float, others: np.ndarray) -> bool:
    """Tell whether no water would keep this temperature: exactly 0 degC, or far from all the rest."""
    celsius = _in_celsius(data, value)
    if celsius is None or _is_freezing(data, value):
        return False
    return abs(celsius) < 1e-4 or not others.min() - 2 < value < others.max() + 2


def _is_freezing(data: xr.DataArray, value: float) -> bool:
    celsius = _in_celsius(data, value)
    return celsius is not None and FREEZING[0] < celsius < FREEZING[1]


def _in_celsius(data: xr.DataArray, value: float) -> float | None:
    if data.attrs.get("difference") or not units.is_temperature(data.attrs["units"]):
        return None
    scale, offset = units.conversion(data.attrs["units"], "degC")
    return value * scale + offset


def _is_extrapolated(data: xr.DataArray, maps: np.ndarray, inland: np.ndarray) -> bool:
    """Tell whether temperatures of the real ocean go on over land. Those of an idealised planet do so rightly."""
    if _in_celsius(data, 0) is None:
        return False
    seas = _values_at(data, maps[0], (NORWEGIAN_SEA, LABRADOR_SEA))
    if len(inland) > len(INLAND) / 2 and len(seas) == 2:
        return bool(seas[0] - seas[1] >= 2)  # the Gulf Stream makes it 4 to 8 K
    # A part of the globe. Where a product masks land, a few cells may still have the values of lakes.
    on_land = maps[0, _wholly_inland(data)]
    if not on_land.size or np.isfinite(on_land).mean() < 0.9:
        return False
    return _zonal_spread(data, maps.mean(axis=0)) > IDEALISED_SPREAD


def _zonal_spread(data: xr.DataArray, field: np.ndarray) -> float:
    """Measure how far a map typically lies from the mean of its latitude."""
    cells = pd.Series(field)
    zonal_mean = cells.groupby(on_cells(data, "lat").ravel().round(1)).transform("mean")
    return float((cells - zonal_mean).std())


def _wholly_inland(data: xr.DataArray) -> np.ndarray:
    """Mark the cells that surely hold no sea. Those near a coast are not among them."""
    centres = unit_vectors(on_cells(data, "lat").ravel(), on_cells(data, "lon").ravel())
    half_diagonal = np.sqrt(np.nanmax(data["area"].values) / 2) / EARTH_RADIUS
    is_inland = np.zeros(len(centres), dtype=bool)
    for north, east, radius in _inland_circles():
        margin = np.radians(radius) - half_diagonal
        if margin > 0:
            is_inland |= centres @ unit_vectors(np.array(north), np.array(east)) > np.cos(margin)
    return is_inland


@cache
def _inland_circles() -> list[list[float]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["inland"]
