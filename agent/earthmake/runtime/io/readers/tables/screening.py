"""Checks of a known variable's record for values that its physical range lets pass, and that cannot be real."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ....core import notes, units
from ....core.errors import Declined
from ....core.stating import how_to_state
from ..codes import masked_code
from ..quantities import Quantity
from .dates import MONTH
from .series import Series

# In kelvin. The largest monthly anomalies on record, in Arctic winters, are some 17 K, and daily ones 35 K.
MONTHLY_LIMIT, DAILY_LIMIT = 20.0, 40.0
TENTHS = 4  # times the usual size, from which a month may be written in tenths
MAX_PLACES = 200  # of one series. A table with more is a grid that a program wrote, and no station's record.
_CORRECT = "Correct those rows, or leave their cells empty."


def screen(series: Series, values: np.ndarray, quantity: Quantity, entry: Mapping[str, Any]) -> None:
    """Decline a record that mixes units, and mask impossible values in place.

    `series` has the file's numbers, and `values` the same in the variable's own units.
    """
    if quantity.attrs["difference"] or "range" not in entry:
        return
    is_amount = -1e-3 < entry["range"][0] <= 0  # the range of rain allows for the rounding of models
    if is_amount:
        _check_not_negative(series.name, series.values, values)
    if not series.dates or series.frequency not in ("hour", "day", "mon") or values[0].size > MAX_PLACES:
        return
    for place in np.ndindex(values.shape[1:]):
        steps = (slice(None), *place)
        record = pd.Series(
            np.where(np.isnan(values[steps]), np.nan, series.values[steps]), series.dates.values // MONTH
        )
        if units.is_temperature(quantity.attrs["units"]):
            _check_temperatures(series.name, record, abs(quantity.scale))
            values[steps][_spikes(record, abs(quantity.scale))] = np.nan
        elif is_amount:
            _check_amounts(series.name, record)


def _check_not_negative(name: str, stored: np.ndarray, values: np.ndarray) -> None:
    """Treat negative rain. Nines are a code for no value, but -1 is one in some services and a trace in others."""
    for number in np.unique(stored[(stored <= -0.1) & np.isfinite(values)]).tolist():
        if number not in (-9, -9.9, -9.99):
            raise Declined(
                f"{name} holds {number:g}, and an amount cannot be negative. If that marks a trace or a dry day, write "
                f"T or 0 in its place. If it stands for no value: {how_to_state('missing', name, f'{number:g}')}"
            )
        notes.repaired(masked_code(number))
        values[stored == number] = np.nan


def _check_amounts(name: str, record: pd.Series) -> None:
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


def _check_temperatures(name: str, record: pd.Series, kelvin: float) -> None:
    """Compare each month of a temperature record with the same month of its other years.

    `record` is indexed by YYYYMM, in units of `kelvin` K. A month in tenths is both larger and rougher from step to
    step than its like. Monthly data have no roughness, so there it must also be far from its like.
    """
    by_month = record.dropna().groupby(level=0)
    mean, size = by_month.mean(), record.dropna().abs().groupby(level=0).mean()
    roughness = by_month.diff().abs().groupby(level=0).mean()
    departure = (mean - _usual(mean)).abs() * kelvin
    is_rougher = (roughness >= TENTHS * _usual(roughness)) & (by_month.count() >= 10) & (departure > 3)
    in_tenths = (size > TENTHS * _usual(size)) & (is_rougher | (departure > 0.75 * MONTHLY_LIMIT))
    far = (departure > MONTHLY_LIMIT) & (by_month.count() >= by_month.count().median() / 3)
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


def _spikes(record: pd.Series, kelvin: float) -> np.ndarray:
    """Find single values that lie farther from the median of their month than weather can."""
    departures = (record - record.groupby(level=0).transform("median")).abs() * kelvin
    spikes: np.ndarray = departures.to_numpy() > DAILY_LIMIT
    if spikes.any():
        example = record[spikes].iloc[0]
        notes.warn(
            f"Values over {DAILY_LIMIT:g} K from their month's median, such as {example:g}, were read as missing."
        )
    return spikes
