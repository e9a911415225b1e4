"""Time steps of a field that a known variable's physical range lets pass, and that cannot be real.

These are a month in tenths, a map of zeros, and rain that lacks its dry days or is a running total.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from ...core import notes, timeaxis, units
from ...core.errors import Declined
from ...core.grids import Box, extent, space_dims
from ...core.kinds import WHOLE_SHARE
from .faults import MAX_PLACES, check_amounts, check_dry_steps, check_not_running, check_temperatures
from .loaders import check_finally
from .quantities import Quantity

SAMPLED_CELLS = 23  # of a grid, so that some have data
VARIED = 20  # different values in a map, from which its neighbour in time cannot be all 0 by chance
_NEVER_ZERO = ("rlut", "rlutcs", "rlds", "sfcWind", "uas", "vas", "hfls", "hfss")  # in all cells, as rain can be
Check = Callable[[pd.Series], None]  # declines the record of one place


def screened(data: xr.DataArray, quantity: Quantity, entry: Mapping[str, Any]) -> xr.DataArray:
    """Mask maps of zeros, and decline the other faults. A lazy record stays lazy, and is judged as it is read."""
    if "range" not in entry or data.attrs["difference"] or data.dims[:1] != ("time",) or "level" in data.dims:
        return data
    if _cannot_vanish(data, quantity):
        mask = partial(_without_zero_maps, quantity=quantity, steps=data.sizes["time"], record=notes.later())
        data = _map_chunks(data, mask)
    if _may_have_tenths(data, quantity, entry):
        sample = Sample(data, quantity)
        data = _map_chunks(data, sample.take)
        check_finally(sample)
    return data


def _map_chunks(data: xr.DataArray, function: Callable[[np.ndarray, int], np.ndarray]) -> xr.DataArray:
    """Apply a function to each chunk, which it gets as (time, cell) with the number of its first step."""

    def apply(block: np.ndarray, block_info: Any = None) -> np.ndarray:
        start = block_info[0]["array-location"][0][0] if block_info else 0
        return function(block.reshape(len(block), -1), start).reshape(block.shape)

    if data.chunks is None:
        return data.copy(data=apply(data.values))
    return data.copy(data=data.data.map_blocks(apply, meta=data.data._meta))


def _cannot_vanish(data: xr.DataArray, quantity: Quantity) -> bool:
    """Tell whether the file's 0 is in the physical range, and yet no value for all cells of this grid at once."""
    name = data.attrs["variable"]
    if not space_dims(data) or not quantity.low <= quantity.offset <= quantity.high:
        return False
    if units.is_temperature(data.attrs["units"]) or name in _NEVER_ZERO:
        return True
    return name != "siconc" and Box().share_in(extent(data)) >= WHOLE_SHARE


def _without_zero_maps(
    maps: np.ndarray, start: int, quantity: Quantity, steps: int, record: Callable[[notes.Level, str], None]
) -> np.ndarray:
    blank = _maps_of_zeros(maps, quantity, is_part=len(maps) < steps)
    if not blank.any():
        return maps
    record("warning", "Time steps at which the whole map is 0 were read as missing.")
    return np.where(blank[:, None], np.nan, maps)


def _maps_of_zeros(maps: np.ndarray, quantity: Quantity, is_part: bool) -> np.ndarray:
    """Find the steps that hold the file's 0 and nothing else, unlike the rest of their record."""
    zero = quantity.offset
    few_cells = maps[:, :: max(maps.shape[1] // 50, 1)]  # which clear most steps at little cost
    blank = ~(np.abs(few_cells - zero) > 0).any(axis=1)
    is_zero = maps[blank] == zero
    blank[blank] = (is_zero | np.isnan(maps[blank])).all(axis=1) & (is_zero.sum(axis=1) >= 4)
    if not blank.any():
        return blank
    others = np.flatnonzero(~blank & np.isfinite(maps).any(axis=1))
    if not others.size:  # a whole record of zeros may be an idealised one
        return blank & is_part
    nearest = maps[others[np.abs(others - blank.argmax()).argmin()]]
    distinct = np.unique(nearest[np.isfinite(nearest)])
    is_jump = units.is_temperature(quantity.attrs["units"]) and np.abs(distinct - zero).min() > 10
    return blank & (len(distinct) >= VARIED or is_jump)


def _may_have_tenths(data: xr.DataArray, quantity: Quantity, entry: Mapping[str, Any]) -> bool:
    """Tell temperatures and daily rain in a station's units. Ten times a value in kelvin is out of range."""
    if units.is_temperature(data.attrs["units"]):
        return data.attrs["frequency"] in ("hour", "day", "mon") and quantity.low <= quantity.offset
    is_converted = quantity.amount or quantity.scale != 1
    return entry.get("shown") == "mm/day" and data.attrs["frequency"] == "day" and is_converted


class Sample:
    """The record at each station, or at a few cells of a grid, as far as its chunks have been read."""

    def __init__(self, data: xr.DataArray, quantity: Quantity) -> None:
        self.quantity = quantity
        self.stamps = data["time"].values
        self.months = timeaxis.years(data) * 100 + timeaxis.months(data)
        cells = data.size // len(self.stamps)
        self.is_grid = data.ndim > 2 or cells > MAX_PLACES
        count = SAMPLED_CELLS if self.is_grid else cells
        self.places = np.unique(np.linspace(0, cells - 1, count).round().astype(int))
        self.values = np.full((len(self.stamps), len(self.places)), np.nan)
        self.is_read = np.zeros(len(self.stamps), dtype=bool)
        self.has_passed = False

    def take(self, maps: np.ndarray, start: int) -> np.ndarray:
        """Note a chunk's values in passing. The last chunk of the record sets off the check."""
        steps = slice(start, start + len(maps))
        self.values[steps] = maps[:, self.places]
        self.is_read[steps] = True
        if self.is_read.all():
            self.check()
        return maps

    def check(self) -> None:
        """Check the months that were read whole. A few days of one can lie far from the usual by weather alone."""
        judged = ~np.isin(self.months, self.months[~self.is_read])
        if self.has_passed or not judged.any():
            return
        quantity = self.quantity
        values = self.values[judged]
        if quantity.amount:  # it is a rate by now, and each step is a day
            values = values * 86400
        as_stored = (values - quantity.offset) / quantity.scale
        records = pd.DataFrame(as_stored, self.months[judged]).round(4).dropna(axis="columns", how="all")
        if units.is_temperature(quantity.attrs["units"]):
            _check_temperature(records, quantity, self.is_grid)
        else:
            _check_rain(records, self.stamps[judged], quantity.attrs["variable"], self.is_grid)
        self.has_passed = bool(judged.all())


def _check_temperature(records: pd.DataFrame, quantity: Quantity, is_grid: bool) -> None:
    name = quantity.attrs["variable"]
    # There is no limit to a month's departure, as a model's cell may warm by more than any on record.
    check = partial(check_temperatures, kelvin=abs(quantity.scale), limit=np.inf)
    if not is_grid:
        _check_stations(records, partial(check, name))
    elif _fault_of_most_cells(records, partial(check, name)):
        # Tenths make a whole map larger in one month. Cells that stray in different months are weather.
        check(f"The size of {name}", records.abs().mean(axis="columns"))


def _check_rain(records: pd.DataFrame, stamps: np.ndarray, name: str, is_grid: bool) -> None:
    def check(record: pd.Series) -> None:
        check_amounts(name, record)
        check_not_running(name, record)
        check_dry_steps(name, record.to_numpy(), stamps)

    if not is_grid:
        _check_stations(records, check)
    elif fault := _fault_of_most_cells(records, check):
        raise fault


def _check_stations(records: pd.DataFrame, check: Check) -> None:
    """Decline a fault at any station, since each has an observer of its own."""
    for station in records.columns:
        check(records[station])


def _fault_of_most_cells(records: pd.DataFrame, check: Check) -> Declined | None:
    """Check three cells from all over a grid, and give the first fault if most of them have one."""
    cells = records.columns
    if len(cells) > 3:
        cells = cells[np.array([1, 3, 5]) * len(cells) // 6]
    faults = []
    for cell in cells:
        try:
            check(records[cell])
        except Declined as fault:
            faults.append(fault)
    return faults[0] if len(faults) > len(cells) // 2 else None
