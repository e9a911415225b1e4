"""Amounts, such as metres of rain or joules of sunlight, as rates."""

from datetime import timedelta

import numpy as np
import xarray as xr

from ...core import notes, timeaxis
from ...core.errors import Declined
from ...core.periods import season_months
from ...core.stating import how_to_state

SECONDS = {"hour": 3600.0, "day": 86400.0, "month": 86400 * 365.25 / 12}
_OF_PRODUCT = {"era5": "hour", "era5-land": "running"}
_WORDS = {"step": "its time step", "hour": "one hour", "day": "one day", "month": "one month"}


def as_rates(data: xr.DataArray, span: str) -> xr.DataArray:
    """Divide amounts by the time over which they add up: each `step`, an `hour`, `day` or `month`, or `running`.

    `era5` and `era5-land` stand for ECMWF's hourly steps: ERA5 holds the amount of the hour before its stamp, and
    ERA5-Land all since 00 UTC, so that a day's total is stamped on the next day.
    """
    stamped_at_end = span in _OF_PRODUCT
    if stamped_at_end:
        span = _running_or_hourly(data) or _OF_PRODUCT[span]
    span = span or "step"
    if span == "running":
        notes.repaired("Totals that run through each day from 00 UTC were differenced into rates.")
        return _differenced(data)
    if span == "step" and "days" not in data.coords:
        remedy = how_to_state("accumulated", data.attrs["variable"], "day", "month")
        raise Declined(f"It holds amounts and no time steps. Say over what they add up. {remedy}")
    notes.repaired(f"Each value is an amount over {_WORDS[span]}, and was turned into a rate.")
    rates = data / _seconds_of(span, data)
    if stamped_at_end and np.allclose(data["days"], 1 / 24):
        rates = _from_next_step(rates)
    return rates.assign_attrs(data.attrs)


def _seconds_of(span: str, data: xr.DataArray) -> xr.Variable:
    """Give the length of the span, for all steps or for each."""
    if span != "step":
        return xr.Variable((), SECONDS[span])
    if not data.attrs.get("season"):
        return data["days"].variable * SECONDS["day"]
    # One season of each year weighs as that year, and is shorter.
    months = season_months(data.attrs["season"])
    first = months[-1] - len(months) + 1  # under 1 where the season starts in the year before
    days = [timeaxis.days_in(stamp, stamp.year, first, len(months)) for stamp in data["time"].values]
    return xr.Variable("time", np.array(days) * SECONDS["day"])


def _running_or_hourly(data: xr.DataArray) -> str:
    """Find what the first days show, if anything. The CDS does not say whether a file is ERA5 or ERA5-Land."""
    start = data.isel(time=slice(0, 73))
    values = start.values.reshape(start.sizes["time"], -1)
    if len(values) < 3 or not np.isfinite(values).any():
        return ""
    values = values[:, np.isfinite(values).all(axis=0)]
    slack = 1e-3 * np.abs(values).max(initial=0)  # packing rounds each value
    if not values.size or values.min() < -slack:  # a flux that changes sign may fall in either form
        return ""
    days = np.array([(stamp - timedelta(minutes=1)).day for stamp in start["time"].values])
    same_day = days[1:] == days[:-1]  # the step at 00 UTC closes the day before
    change = np.diff(values, axis=0)
    if (change[same_day] < -slack).any():
        return "hour"
    resets = same_day.all() or (change[~same_day] < -slack).any()
    if resets and len(values) > 12 and (change[same_day] > slack).any():
        return "running"
    return ""


def _differenced(data: xr.DataArray) -> xr.DataArray:
    """Turn totals since 00 UTC into rates. The first step of a day, or after a gap, holds all since midnight."""
    if data.attrs.get("frequency") not in ("hour", "day"):
        raise Declined("Totals that run through the day need daily or finer time steps.")
    stamps = data["time"].values
    since_midnight = np.array([stamp.hour * 3600.0 + stamp.minute * 60 for stamp in stamps])
    since_midnight[since_midnight == 0] = SECONDS["day"]
    since_last = np.append(np.inf, _seconds_between(stamps))
    continues = xr.Variable("time", since_last < since_midnight)
    amounts = data - data.shift(time=1).where(continues, 0)
    rates = amounts / xr.Variable("time", np.minimum(since_last, since_midnight))
    return _from_next_step(rates).assign_attrs(data.attrs)


def _from_next_step(rates: xr.DataArray) -> xr.DataArray:
    """Move an amount from its end, where ECMWF stamps it, to its start. It then counts in the day on which it fell."""
    until_next = np.append(_seconds_between(rates["time"].values), np.inf)
    return rates.shift(time=-1).where(xr.Variable("time", until_next < 1.5 * SECONDS["day"]))


def _seconds_between(stamps: np.ndarray) -> list[float]:
    return [interval.total_seconds() for interval in np.diff(stamps)]
