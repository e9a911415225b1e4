"""Checks of a known variable's record for values that its physical range lets pass, and that cannot be real."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ....core import notes, units
from ....core.errors import Declined
from ....core.stating import how_to_state
from ..codes import masked_code
from ..faults import MAX_PLACES, check_amounts, check_dry_steps, check_not_running, check_temperatures
from ..quantities import Quantity
from .dates import MONTH
from .series import Series

DAILY_LIMIT = 40.0  # K. The largest daily anomalies on record are some 35 K.


def screen(series: Series, values: np.ndarray, quantity: Quantity, entry: Mapping[str, Any], accumulated: str) -> None:
    """Decline a record that mixes units or is not what its name says, and mask impossible values in place.

    `series` has the file's numbers, and `values` the same in the variable's own units.
    """
    if series.is_checked or quantity.attrs["difference"] or "range" not in entry:
        return
    is_never_negative = -1e-3 < entry["range"][0] <= 0  # the range of rain allows for the rounding of models
    if is_never_negative:
        _check_not_negative(series.name, series.values, values)
    if not series.dates or series.frequency not in ("hour", "day", "irregular", "mon") or values[0].size > MAX_PLACES:
        return
    for place in np.ndindex(values.shape[1:]):
        steps = (slice(None), *place)
        as_stored = np.where(np.isnan(values[steps]), np.nan, series.values[steps])
        record = pd.Series(as_stored, series.dates.values // MONTH)
        if units.is_temperature(quantity.attrs["units"]) and series.frequency != "irregular":
            check_temperatures(series.name, record, abs(quantity.scale))
            values[steps][_spikes(record, abs(quantity.scale))] = np.nan
        elif is_never_negative:
            may_run_on = quantity.amount and accumulated != "running"
            _check_rain_or_wind(series, record, may_run_on, is_rain=entry.get("shown") == "mm/day")


def _check_rain_or_wind(series: Series, record: pd.Series, may_run_on: bool, is_rain: bool) -> None:
    check_amounts(series.name, record)
    if may_run_on:
        check_not_running(series.name, record)
    if is_rain and series.dates and series.frequency != "mon":
        check_dry_steps(series.name, record.to_numpy(), series.dates.axis.stamps)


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
