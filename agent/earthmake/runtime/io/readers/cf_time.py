"""What a file's time coordinate means: its steps, their frequency, and whether they are dates at all."""

import re
from dataclasses import replace
from datetime import timedelta
from typing import Any

import cftime
import numpy as np
import xarray as xr

from ...core import timeaxis
from ...core.errors import Declined
from ...core.periods import MONTH, MONTH_NAMES, YEAR, Period, ordinal_of, period_in_name
from .dates import TIME_NAMES, Clock, find_clock
from .opening import attribute, file_name
from .stamps import from_stamps
from .steps import TimeAxis, dated, days_between, frequency_of, spacing_of, undated

_RESOLUTIONS = {
    "mon": r"mon|month_1|P(0Y)?0?1M(0D)?|0000-01-00.*|monthly",
    "day": r"day|day_1|P1D|0000-00-01.*|daily",
    "yr": "yr|P1Y",
}


def read_time(file: xr.Dataset, variable: xr.DataArray, frequency: str = "") -> TimeAxis | None:
    """Read a variable's time axis. A step's month comes from its bounds; `frequency` decides for a file of one step."""
    clock = find_clock(file, variable)
    if clock is None:
        return _without_dates(file, variable)
    if not clock.numbers.size:
        raise Declined("It holds no time steps.")
    if not np.isfinite(clock.numbers).all():
        raise Declined("Its time coordinate has missing values.")
    bounds = clock.bounds(file)
    if average := _average_over_years(file, clock, bounds, frequency):
        return average
    if frequency in ("", "instant"):
        frequency = clock.resolution or _stated_frequency(file, clock.variable)
    axis = from_stamps(file, variable, clock, frequency) if bounds is None else _from_bounds(clock, bounds)
    if axis.frequency == "yr" and not axis.season:
        return replace(axis, season=_selected_season(attribute(file, "history")))
    return axis


def _selected_season(history: str) -> str:
    """Name the months that CDO selected before it made one value of each year, if they are a season."""
    selections = set(re.findall(r"(?:selmon(?:th)?,|selseas(?:on)?,|select,(?:month|season)=)([\w,/]+)", history))
    if len(selections) != 1:
        return ""
    (selected,) = selections
    if re.fullmatch("DJF|MAM|JJA|SON|JJAS", selected.upper()):
        return selected.upper()
    if not re.fullmatch(r"\d+(?:/\d+|(?:,\d+)*)", selected):
        return ""
    numbers = [int(number) for number in re.findall(r"\d+", selected)]
    if "/" in selected:  # CDO's way to write a range
        numbers = list(range(numbers[0], min(numbers[1], 12) + 1))
    return _consecutive_months(numbers)


def _consecutive_months(numbers: list[int]) -> str:
    """Name months that follow each other, also across the turn of the year, as in Nov-Mar."""
    is_selected = np.isin(np.arange(1, 13), numbers)
    starts = np.flatnonzero(is_selected & ~np.roll(is_selected, 1))
    ends = np.flatnonzero(is_selected & ~np.roll(is_selected, -1))
    if len(starts) != 1:
        return ""
    return f"{MONTH_NAMES[starts[0]]}-{MONTH_NAMES[ends[0]]}"


def _from_bounds(clock: Clock, bounds: np.ndarray) -> TimeAxis:
    """Make the axis of steps whose bounds are known. Each is stamped halfway between them."""
    typical = clock.decode(bounds[len(bounds) // 2])
    width = days_between(*typical)
    frequency = frequency_of(spacing_of(clock.decode(clock.numbers[:200])) or width)
    if frequency == "yr" and 27 < width < 320 and (season := _season(*typical)):
        # A season belongs to the year of its last month.
        return dated(clock.dim, clock.decode(bounds[:, 1]) - timedelta(days=5), frequency, None, season)
    if frequency in ("season", "irregular") and frequency_of(width) == "mon":  # only some months of each year
        frequency = "mon"
    stamps = clock.decode(bounds.mean(axis=1))
    if frequency in ("yr", "season", "mon"):
        return dated(clock.dim, stamps, frequency, None)
    return dated(clock.dim, stamps, frequency, [days_between(*pair) for pair in clock.decode(bounds)])


def _average_over_years(file: xr.Dataset, clock: Clock, bounds: np.ndarray | None, frequency: str) -> TimeAxis | None:
    """Recognise one mean over a period, or a climatology of the calendar months."""
    numbers = clock.numbers
    if bounds is None:
        first, last = clock.decode(numbers[[0, -1]])
        width = 0.0
    else:
        first, last = clock.decode(bounds[[0, -1], [0, 1]])
        width = days_between(*clock.decode(bounds[len(bounds) // 2]))
    spanned = Period(round(ordinal_of(first) / MONTH) * MONTH, round(ordinal_of(last) / MONTH) * MONTH)
    if len(numbers) == 1 and (width > 370 or clock.dim is None):
        return TimeAxis(clock.dim, "mean", clock.decode(numbers), np.ones(1), behind=spanned if width > 27 else None)
    if frequency != "mon" and _is_yearless(clock, first, last):
        return _climatology(file, clock.dim, clock.decode(numbers), None)

    # CDO's monthly climatologies are steps a month apart whose bounds each span all the years.
    overlapping = width > 360 and 0 < spacing_of(clock.decode(numbers[:200])) < 32
    if "climatology" not in clock.variable.attrs and not overlapping:
        return None
    years = None
    if len(numbers) == 12 and width > 360:
        years = Period(spanned.start, spanned.start + round((spanned.stop - spanned.start) / YEAR) * YEAR)
    return _climatology(file, clock.dim, clock.decode(numbers), years)


def _is_yearless(clock: Clock, first: Any, last: Any) -> bool:
    """Tell twelve months in a nominal year from a model's first year, whose time counts from year 1."""
    counts_from_year_one = re.search(r"since 0*1-", attribute(clock.variable, "units"))
    return len(clock.numbers) == 12 and first.year <= 1 and last.year <= 2 and not counts_from_year_one


def _without_dates(file: xr.Dataset, variable: xr.DataArray) -> TimeAxis | None:
    """Find twelve calendar months, or steps in time whose dates the plan must give."""
    for dim, size in variable.sizes.items():
        if str(dim).lower() in ("month", "months") and size == 12:
            sample = cftime.datetime(1, 1, 1, calendar="proleptic_gregorian")
            labels = file[dim].values
            months = labels if labels.dtype.kind in "fiu" and labels.min() == 1 else range(1, 13)
            stamps = np.array([timeaxis.date_like(sample, 1, month) for month in months])
            return _climatology(file, str(dim), stamps, None)
        if str(dim).lower() in TIME_NAMES and size > 1:
            return undated(str(dim), size)
    return None


def _climatology(file: xr.Dataset, dim: str | None, stamps: np.ndarray, behind: Period | None) -> TimeAxis:
    if len({stamp.month for stamp in stamps}) != len(stamps):
        raise Declined("It is a climatology, but not of calendar months.")
    days = np.array([timeaxis.days_in(stamp, 1999, stamp.month) for stamp in stamps], dtype=float)
    axis = TimeAxis(dim, "climatology", stamps, days, behind=behind)
    if not behind and (match := re.search(r"_(\d+-\d+)-clim\.", file_name(file))):  # where CMOR puts the years
        return replace(axis, behind=period_in_name(match[1]))
    return axis


def _stated_frequency(file: xr.Dataset, time: xr.DataArray) -> str:
    """Find what a file says of the length of its steps."""
    names = ("frequency", "time_coverage_resolution", "time_coverage_duration", "time_period_freq")
    texts = [attribute(file, name) for name in names]
    texts += [attribute(time, "avg_period"), attribute(time, "delta_t")]  # as NOAA's PSL writes them
    for text in texts:
        for frequency, pattern in _RESOLUTIONS.items():
            if re.fullmatch(pattern, text):
                return frequency
    return "instant"


def _season(start: Any, end: Any) -> str:
    """Name the months between bounds that fall on the edges of months. Other bounds are left over from averaging."""
    slack = timedelta(days=2)
    if any((edge - slack).month == (edge + slack).month for edge in (start, end)):
        return ""
    return f"{MONTH_NAMES[(start + slack).month - 1]}-{MONTH_NAMES[(end - slack).month - 1]}"
