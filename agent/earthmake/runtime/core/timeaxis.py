"""The `time` axis of an item: cftime stamps in the file's calendar, with each step's length in `days`."""

from datetime import timedelta
from functools import lru_cache
from typing import Any

import cftime
import numpy as np
import xarray as xr

from .errors import Declined
from .periods import DAY, MONTH, YEAR, Period, gaps_in, ordinal_of

# The stretch of the calendar that one step stands for. Other frequencies stand for their instant.
STEP = {"yr": YEAR, "mon": MONTH, "day": DAY}
INSTANT = "instant"  # the frequency of a weather model's output times, which may be uneven
LONGEST_PAUSE = 6  # hours between two samples of the daily cycle, as between the synoptic hours


def years(data: xr.DataArray) -> np.ndarray:
    return np.array([stamp.year for stamp in data["time"].values], dtype=int)


def months(data: xr.DataArray) -> np.ndarray:
    return np.array([stamp.month for stamp in data["time"].values], dtype=int)


def hours_of_day(data: xr.DataArray) -> np.ndarray:
    return np.array([stamp.hour for stamp in data["time"].values], dtype=int)


def span_the_day(hours: np.ndarray) -> bool:
    """Tell whether these ascending hours sample the whole daily cycle: evenly, or with no long pause."""
    pauses = np.diff(hours, append=hours[0] + 24)
    return bool(pauses.max() <= LONGEST_PAUSE or (len(hours) > 1 and pauses.min() == pauses.max()))


def uneven_hours(data: xr.DataArray) -> tuple[int, ...]:
    """Give the hours of a record of several days that keeps to one part of the day, and none for any other."""
    if "time" not in data.dims or data.attrs.get("frequency") != "hour":
        return ()
    stamps, hours = data["time"].values, np.unique(hours_of_day(data))
    if stamps[-1] - stamps[0] < timedelta(days=1) or span_the_day(hours):
        return ()
    return tuple(hours.tolist())


def steps(data: xr.DataArray) -> np.ndarray:
    """Give the start of each step, as ordinals. These, not the stamps, align data in different calendars."""
    unit = STEP.get(data.attrs.get("frequency", ""), 1)
    return np.array([ordinal_of(stamp) for stamp in data["time"].values], dtype=np.int64) // unit * unit


def covered(data: xr.DataArray) -> Period:
    """Give the period from the start of an item's first step to the end of its last."""
    frequency = data.attrs.get("frequency", "")
    last_days = 0.0
    if frequency not in ("season", "yr", "mon", INSTANT):
        last_days = data["days"].values[-1]
    return covered_by(data["time"].values, frequency, last_days)


def covered_by(stamps: np.ndarray, frequency: str, last_days: float) -> Period:
    """Give the period of steps with these stamps, of which the last has this length."""
    unit = STEP.get(frequency, 1)
    start = ordinal_of(stamps[0]) // unit * unit
    stop = ordinal_of(stamps[-1]) // unit * unit + unit
    if frequency == "season":  # stamped in its middle month
        return Period((start // MONTH - 1) * MONTH, (stop // MONTH + 2) * MONTH)
    if frequency in ("yr", "mon", INSTANT):
        return Period(start, stop)
    # A record that reaches the last step of a day or a month covers that day or month.
    length = timedelta(days=float(last_days))
    before, after = stamps[0] - length, stamps[-1] + length
    for whole in (MONTH, DAY):
        if ordinal_of(before) // whole < start // whole:
            start = start // whole * whole
        if ordinal_of(after) // whole > ordinal_of(stamps[-1]) // whole:
            stop = max(stop, (ordinal_of(stamps[-1]) // whole + 1) * whole)
    return Period(start, stop)


def on_period(data: xr.DataArray, period: Period) -> xr.DataArray:
    """Cut an item to a period. Steps that its record lacks at either end become missing values, and named gaps."""
    record = covered(data)
    period = period.closed_by(record)
    first, last = np.searchsorted(steps(data), [period.start, period.stop])
    if first == last:
        raise Declined(f"No time step lies in {period}.")
    inside = data.isel(time=slice(first, last))
    gaps = [Period.parse(gap) for gap in data.attrs.get("gaps", "").split()]
    if not record.covers(period) and can_be_padded(data.attrs.get("frequency", ""), data.attrs.get("season", "")):
        inside = padded(inside, period)
    else:
        record = period
    return inside.assign_attrs(gaps=" ".join(map(str, gaps_in(period, record, gaps))))


def in_period(data: xr.DataArray, period: str) -> xr.DataArray:
    """Cut an item to a period as a plan writes it."""
    data = on_period(data, Period.parse(period))
    if data.attrs.get("frequency") == INSTANT:  # the new ends have a neighbour on one side only
        return reweighed(data)
    return data


def can_be_padded(frequency: str, season: str) -> bool:
    """Tell whether a time axis is even, so that its steps can be carried on beyond its ends."""
    return frequency in ("mon", "day", "hour") and not season


def padded(data: xr.DataArray, period: Period) -> xr.DataArray:
    """Carry the time axis on to both ends of the period, with missing values."""
    stamps, frequency = data["time"].values, data.attrs["frequency"]
    if frequency in ("yr", "mon"):
        unit = STEP[frequency]
        axis = regular_axis(stamps[0], np.arange(period.start // unit, -(-period.stop // unit)), frequency)
        return data.drop_vars("days").reindex(time=axis["time"]).assign_coords(days=axis["days"])
    length = float(data["days"].values[0])
    step = timedelta(minutes=max(round(length * DAY), 1))
    before = _carried_on(stamps[0], -step, period)
    after = _carried_on(stamps[-1], step, period)
    days = np.pad(data["days"].values, (len(before), len(after)), constant_values=length)
    longer = data.drop_vars("days").reindex(time=np.array([*reversed(before), *stamps, *after]))
    return longer.assign_coords(days=("time", days))


def _carried_on(stamp: Any, step: timedelta, period: Period) -> list[Any]:
    """List the stamps that follow one, a step apart, until they leave the period in that direction."""
    is_forward = step > timedelta(0)
    stamps: list[Any] = []
    while True:
        stamp = stamp + step
        if is_forward and ordinal_of(stamp) >= period.stop:
            return stamps
        if not is_forward and ordinal_of(stamp) < period.start:
            return stamps
        stamps.append(stamp)


def date_like(sample: Any, year: int, month: int, day: int = 15) -> Any:
    """Make a date in the calendar of `sample`. The month may run past 12 or below 1."""
    year, month = divmod(int(year) * 12 + int(month) - 1, 12)
    return _date(sample.calendar, sample.has_year_zero, year, month + 1, day)


@lru_cache(maxsize=2**16)
def _date(calendar: str, has_year_zero: bool, year: int, month: int, day: int) -> Any:
    # A sum has the calendar's own class, as decoded dates do. xarray takes no axis of mixed classes.
    return cftime.datetime(year, month, day, calendar=calendar, has_year_zero=has_year_zero) + timedelta(0)


def days_in(sample: Any, year: int, month: int, months: int = 1) -> int:
    """Count the days in so many months from the given one, in the calendar of `sample`."""
    return int((date_like(sample, year, month + months, 1) - date_like(sample, year, month, 1)).days)


def regular_axis(sample: Any, indices: np.ndarray, frequency: str) -> dict[str, Any]:
    """Make coordinates for whole years, or for whole months counted as year * 12 + month - 1."""
    if frequency == "yr":
        stamps = [date_like(sample, year, 7, 1) for year in indices]
        days = [days_in(sample, year, 1, 12) for year in indices]
    else:
        stamps = [date_like(sample, 0, index + 1) for index in indices.tolist()]
        days = [stamp.daysinmonth for stamp in stamps]
    return {"time": np.array(stamps, dtype=object), "days": ("time", np.array(days, dtype=float))}


def decimal_years(data: xr.DataArray) -> np.ndarray:
    """Give the middle of each step in years, for fits and plots."""
    frequency = data.attrs.get("frequency")
    if frequency == "yr":
        return years(data) + 0.5
    if frequency == "mon":
        return years(data) + (months(data) - 0.5) / 12
    return np.array([_decimal_year(stamp) for stamp in data["time"].values])


def _decimal_year(stamp: Any) -> float:
    elapsed = stamp - date_like(stamp, stamp.year, 1, 1)
    return stamp.year + elapsed / timedelta(days_in(stamp, stamp.year, 1, 12))


def reweighed(data: xr.DataArray) -> xr.DataArray:
    """Let each instant stand for half the way to its neighbours, which makes a mean over time the trapezoidal one."""
    intervals = np.diff(hours(data, data["time"].values[0])) / 24
    if not intervals.size:  # a lone instant may have any weight but zero
        return data.assign_coords(days=("time", [1 / 24]))
    return data.assign_coords(days=("time", (np.append(intervals, 0) + np.append(0, intervals)) / 2))


def origin(series: list[xr.DataArray]) -> Any:
    """Find the start of the earliest of these runs, or None if they start apart and do not overlap in time."""
    latest_start = max(ordinal_of(data["time"].values[0]) for data in series)
    earliest_end = min(ordinal_of(data["time"].values[-1]) for data in series)
    run_starts = {data.attrs.get("run_start") for data in series}
    if latest_start > earliest_end and len(run_starts) > 1:
        return None
    return min(map(_start, series))


def hours(data: xr.DataArray, since: Any = None) -> np.ndarray:
    """Count the hours since a date, or since the start of the item's run."""
    since = since or _start(data)
    return np.array([(stamp - since) / timedelta(hours=1) for stamp in data["time"].values])


def _start(data: xr.DataArray) -> Any:
    first = data["time"].values[0]
    if start := data.attrs.get("run_start"):
        return cftime.datetime.strptime(start, "%Y-%m-%d_%H:%M:%S", calendar=first.calendar)
    return first
