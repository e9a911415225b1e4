"""Time steps that a known variable's physical range lets pass, and that cannot be real.

These are a month in tenths, a map of zeros, and rain that lacks its dry days or is a running total.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from ...core import notes, timeaxis, units
from ...core.errors import Declined
from ...core.grids import Box, extent, space_dims
from ...core.kinds import WHOLE_SHARE
from ...core.stating import how_to_state
from .quantities import Quantity

MONTHLY_LIMIT = 20.0  # K. The largest monthly anomalies on record, in Arctic winters, are some 17 K.
TENTHS = 4  # times the usual size, from which a month may be written in tenths
MAX_PLACES = 200  # of one series. More make a grid that a program wrote, and no station's record.
SAMPLED_CELLS = 23  # of a grid, so that some have data
VARIED = 20  # different values in a map, from which its neighbour in time cannot be all 0 by chance
_NEVER_ZERO = ("rlut", "rlutcs", "rlds", "sfcWind", "uas", "vas", "hfls", "hfss")  # in all cells, as rain can be
_CORRECT = "Correct those values, or mark them as missing."


def screened(data: xr.DataArray, quantity: Quantity, entry: Mapping[str, Any]) -> xr.DataArray:
    """Mask maps of zeros, and decline the other faults. A lazy record stays lazy, and is judged as it is read."""
    if "range" not in entry or data.attrs["difference"] or data.dims[:1] != ("time",) or "level" in data.dims:
        return data
    masks_zeros = _cannot_vanish(data, quantity)
    may_have_tenths = _may_have_tenths(data, quantity, entry)
    if not masks_zeros and not may_have_tenths:
        return data
    steps, record = data.sizes["time"], notes.later()
    cells = data.size // steps
    is_grid = data.ndim > 2 or cells > MAX_PLACES
    places = np.unique(np.linspace(0, cells - 1, SAMPLED_CELLS if is_grid else cells).round().astype(int))
    sampled: dict[int, np.ndarray] = {}  # the values at those places, by the first step of each chunk read so far

    def screen(block: np.ndarray, block_info: Any = None) -> np.ndarray:
        start = block_info[0]["array-location"][0][0] if block_info else 0
        maps = block.reshape(len(block), -1)
        if masks_zeros and (blank := _maps_of_zeros(maps, quantity, len(maps) < steps)).any():
            record("warning", "Time steps at which the whole map is 0 were read as missing.")
            maps = np.where(blank[:, None], np.nan, maps)
        if may_have_tenths:
            sampled[start] = maps[:, places]
            if sum(map(len, list(sampled.values()))) == steps:
                _check_places(np.concatenate([sampled[first] for first in sorted(sampled)]), data, quantity, is_grid)
        return maps.reshape(block.shape)

    if data.chunks is None:
        return data.copy(data=screen(data.values))
    return data.copy(data=data.data.map_blocks(screen, meta=data.data._meta))


def _cannot_vanish(data: xr.DataArray, quantity: Quantity) -> bool:
    """Tell whether the file's 0 is in the physical range, and yet no value for all cells of this grid at once."""
    name = data.attrs["variable"]
    if not space_dims(data) or not quantity.low <= quantity.offset <= quantity.high:
        return False
    if units.is_temperature(data.attrs["units"]) or name in _NEVER_ZERO:
        return True
    return name != "siconc" and Box().share_in(extent(data)) >= WHOLE_SHARE


def _maps_of_zeros(maps: np.ndarray, quantity: Quantity, is_part: bool) -> np.ndarray:
    """Find the steps, of (time, cell), that hold the file's 0 and nothing else, unlike the rest of their record."""
    zero = quantity.offset
    blank = ~(np.abs(maps[:, :: max(maps.shape[1] // 50, 1)] - zero) > 0).any(axis=1)  # a few cells mostly tell
    is_zero = maps[blank] == zero
    blank[blank] = (is_zero | np.isnan(maps[blank])).all(axis=1) & (is_zero.sum(axis=1) >= 4)
    if not blank.any():
        return blank
    others = np.flatnonzero(~blank & np.isfinite(maps).any(axis=1))
    if not others.size:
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


def _check_places(maps: np.ndarray, data: xr.DataArray, quantity: Quantity, is_grid: bool) -> None:
    """Check the record, of (time, place), at each station. Of a grid, most of three cells must be at fault."""
    months = timeaxis.years(data) * 100 + timeaxis.months(data)
    in_file = (maps * (86400 if quantity.amount else 1) - quantity.offset) / quantity.scale
    records = pd.DataFrame(in_file, months).round(4).dropna(axis="columns", how="all")
    places = records.columns
    if is_grid and len(places) > 3:
        places = places[np.array([1, 3, 5]) * len(places) // 6]
    faults = []
    for place in places:
        try:
            _check_record(records[place], data["time"].values, quantity)
        except Declined as fault:
            faults.append(fault)
    if not faults or (is_grid and len(faults) <= len(places) // 2):
        return
    if is_grid and units.is_temperature(quantity.attrs["units"]):
        # Tenths make a whole map larger in one month. Cells that stray in different months are weather.
        size = records.abs().mean(axis="columns")
        check_temperatures(f"The size of {quantity.attrs['variable']}", size, abs(quantity.scale), limit=np.inf)
        return
    raise faults[0]


def _check_record(record: pd.Series, stamps: np.ndarray, quantity: Quantity) -> None:
    """Check the temperatures or the daily rain of one place."""
    name = quantity.attrs["variable"]
    if units.is_temperature(quantity.attrs["units"]):
        # A model's cell may warm by more than any month has departed from its like.
        check_temperatures(name, record, abs(quantity.scale), limit=np.inf)
        return
    check_amounts(name, record)
    check_not_running(name, record)
    check_dry_steps(name, record.to_numpy(), stamps)


def check_dry_steps(name: str, rain: np.ndarray, stamps: np.ndarray) -> None:
    """Decline rain that has wet spells with many gaps between them, and never a dry step."""
    wet, spacing = rain[np.isfinite(rain)], np.diff(stamps[np.isfinite(rain)])
    if len(wet) < 10 or not 0 < wet.min() < np.median(wet) / 2:  # the mean of a large area is never dry, nor nearly so
        return
    if (spacing > 1.5 * spacing.min()).mean() > 0.1:
        raise Declined(
            f"{name} has many gaps and is never 0, so it seems to list only the times with rain, whose mean is too "
            "high. Add the dry ones, with 0."
        )


def check_not_running(name: str, record: pd.Series) -> None:
    """Decline totals that run on until they are reset. Rain itself is followed by less about every other time."""
    values = record.dropna().to_numpy()
    change = np.diff(values)[values[:-1] > 0]
    if (change > 0).sum() >= 10 and (change < 0).mean() < 0.15 and values.min() < values.max() / 4:
        raise Declined(
            f"{name} hardly ever falls, so it seems to be a running total. Give the amount of each step in its place. "
            f"If it runs through each day from 00 UTC: {how_to_state('accumulated', name, 'running')}"
        )


def check_amounts(name: str, record: pd.Series) -> None:
    """Find a month of rain or wind in tenths: whole numbers only, and typically far above those of a wet month."""
    positive = record[record > 0]
    by_month = positive.groupby(level=0)
    typical = by_month.median()[by_month.count() >= 5]
    if len(typical) < 10:
        return
    is_whole = (positive % 1 == 0).groupby(level=0).all()[typical.index]
    wrong = is_whole & (typical > TENTHS * typical.quantile(0.9, interpolation="lower"))
    if wrong.any():
        month = wrong.idxmax()
        raise Declined(
            f"{name} is typically {typical[month]:.4g} in {month // 100}-{month % 100:02}, and {typical.median():.4g} "
            f"in other months. That month seems to be in tenths. {_CORRECT}"
        )


def check_temperatures(name: str, record: pd.Series, kelvin: float, limit: float = MONTHLY_LIMIT) -> None:
    """Compare each month of a temperature record with the same month of its other years.

    `record` is indexed by YYYYMM, in units of `kelvin` K. A month in tenths is both larger and rougher from step to
    step than its like. Monthly data have no roughness, so there it must also be far from its like. No month may
    depart by more than `limit`.
    """
    by_month = record.dropna().groupby(level=0)
    mean, size = by_month.mean(), record.dropna().abs().groupby(level=0).mean()
    roughness = by_month.diff().abs().groupby(level=0).mean()
    departure = (mean - _usual(mean)).abs() * kelvin
    is_rougher = (roughness >= TENTHS * _usual(roughness)) & (by_month.count() >= 10) & (departure > 3)
    in_tenths = (size > TENTHS * _usual(size)) & (is_rougher | (departure > 0.75 * MONTHLY_LIMIT))
    far = (departure > limit) & (by_month.count() >= by_month.count().median() / 3)
    for wrong, cause in ((in_tenths, "in tenths of a degree"), (far, "in other units, or hold a code for no value")):
        if wrong.any():
            month = wrong.idxmax()
            raise Declined(
                f"{name} averages {mean[month]:.4g} in {month // 100}-{month % 100:02}, and {_usual(mean)[month]:.4g} "
                f"at that time of year otherwise. One of these seems to be {cause}. {_CORRECT}"
            )


def _usual(monthly: pd.Series) -> pd.Series:
    """Give the median of each calendar month, or that of the months around one which the record has only once.

    Of two years, the one that is nearer to zero counts, as tenths make a number larger.
    """
    like = monthly.groupby(monthly.index % 100)
    median = like.transform(lambda years: years.iloc[np.argsort(years.abs().to_numpy())[(len(years) - 1) // 2]])
    follows = pd.Series(monthly.index // 100 * 12 + monthly.index % 100, monthly.index).diff() == 1
    before, after = monthly.shift(1).where(follows), monthly.shift(-1).where(follows.shift(-1, fill_value=False))
    return median.where(like.transform("size") > 1, (before + after) / 2)
