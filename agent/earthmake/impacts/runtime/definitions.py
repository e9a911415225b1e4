"""What each index of extremes is, and how it comes from a tile of daily values.

xclim (Bourgault et al. 2023, JOSS 8, 5415) computes those that it defines as the ETCCDI's program climdex does. The
others are put together from its run lengths and percentiles.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import xarray as xr

from ...runtime.core import timeaxis
from ...runtime.core.averaging import WHOLE_YEAR
from ...runtime.core.periods import YEAR, Period
from .daily import Spans
from .percentiles import WINDOW, Days, days_above

# In K or mm. A value this near to a threshold is at it, and differs by the rounding of its units or its storage.
TIE = 5e-5
MIN_BASELINE_SHARE = 0.7  # of its days, below which a percentile has no value
SPELL_DAYS, HEATWAVE_DAYS, HEATWAVE_WINDOW = 6, 3, 15
NORTHERN_SUMMER, SOUTHERN_SUMMER = (5, 6, 7, 8, 9), (11, 12, 1, 2, 3)


@dataclass(frozen=True)
class Settings:
    spans: Spans
    threshold: float  # in degC or mm/day, and NaN where percentiles take its place
    inclusive: bool  # a day at the threshold counts
    baseline: Period | None
    climdex: bool

    def above(self) -> float:
        """Give the number that a day must exceed to lie above the threshold."""
        return self.threshold + (-TIE if self.inclusive else TIE)

    def below(self) -> float:
        return self.threshold + (TIE if self.inclusive else -TIE)


def _xclim(name: str, side: str, daily: xr.DataArray, settings: Settings) -> xr.DataArray:
    """Call one of xclim's indices, with the threshold for days on one `side` of it, if it has one."""
    import xclim.indices

    limits = {"above": settings.above(), "below": settings.below(), "from": settings.threshold}
    options = {"thresh": f"{limits[side]} {daily.attrs['units']}"} if side else {}
    chosen = settings.spans.masked(daily).assign_attrs(daily.attrs)
    values: xr.DataArray = getattr(xclim.indices, name)(chosen, **options, freq=settings.spans.freq)
    return values


def _run_lengths(condition: xr.DataArray) -> xr.DataArray:
    """Give the length of each run of days on its last day, and zero on the others."""
    from xclim.indices.run_length import rle

    return rle(condition, index="last").fillna(0)


def _mean(daily: xr.DataArray, settings: Settings) -> xr.DataArray:
    return settings.spans.reduced(daily, "mean")


def _five_day_maximum(daily: xr.DataArray, settings: Settings) -> xr.DataArray:
    if settings.climdex:
        return settings.spans.reduced(daily.fillna(0).rolling(time=5, center=True).sum(), "max")
    return settings.spans.reduced(daily.rolling(time=5).sum(), "max")


def _longest_spell(is_wet: bool, daily: xr.DataArray, settings: Settings) -> xr.DataArray:
    """Find the longest spell that ends in each year.

    A year has no value if no spell ends in it because one runs through it. Unless climdex is followed, it has none
    either if its longest spell borders on missing days, so that its true length is unknown. A season's spells are
    cut at its ends.
    """
    in_season = settings.spans.masked(xr.ones_like(daily)).notnull()
    inside = (daily > settings.above() if is_wet else daily <= settings.above()) & in_season
    unknown = daily.isnull() & in_season
    lengths = _run_lengths(inside)
    longest = settings.spans.reduced(lengths, "max")
    if not settings.climdex:
        known = lengths.where(_run_lengths(inside | unknown) == lengths, 0)
        longest = longest.where(settings.spans.reduced(known, "max") == longest)
    return longest.where((longest > 0) | (settings.spans.reduced(inside, "max") == 0))


def _in_baseline(daily: xr.DataArray, settings: Settings) -> np.ndarray:
    assert settings.baseline
    years = timeaxis.years(daily)
    return (years >= settings.baseline.start // YEAR) & (years < settings.baseline.stop // YEAR)


def _has_baseline(daily: xr.DataArray, settings: Settings) -> xr.DataArray:
    """Tell the series whose percentiles are known. No day exceeds a missing one, which would pass for zero."""
    is_present, in_baseline, months = ~np.isnan(daily.values), _in_baseline(daily, settings), timeaxis.months(daily)
    shares = [is_present[:, in_baseline & (months == month)].mean(-1) for month in WHOLE_YEAR]
    return xr.DataArray(np.min(shares, axis=0) >= MIN_BASELINE_SHARE, dims="series")


def _is_leap_day(daily: xr.DataArray) -> np.ndarray:
    """Tell 29 February, unless it is a day like any other, as in a calendar of 360 days."""
    return np.array([stamp.day == 29 and stamp.daysinmonth == 29 for stamp in daily["time"].values])


def _beyond_percentile(
    level: float, daily: xr.DataArray, settings: Settings, window: int = WINDOW, bootstrap: bool = False
) -> xr.DataArray:
    """Give 1 for each day above a high percentile or below a low one, 0 for the others, or the bootstrap's share."""
    values = daily.values
    if level < 0.5:  # to lie below the 10th is to lie above the 90th of the negated values
        level, values = 1 - level, -values
    days = Days(timeaxis.years(daily), _is_leap_day(daily), _in_baseline(daily, settings))
    return daily.copy(deep=False, data=days_above(values, days, level, window, bootstrap))


def _days_beyond_percentile(level: float, daily: xr.DataArray, settings: Settings) -> xr.DataArray:
    """Count days against percentiles that, in the baseline, are estimated without the year that is counted."""
    beyond = _beyond_percentile(level, daily, settings, bootstrap=True)
    is_unknown = np.isnan(daily.values)
    if settings.climdex:  # in the baseline, it takes a missing day for an ordinary one
        is_unknown &= ~_in_baseline(daily, settings)
    beyond.values[is_unknown] = np.nan
    share = settings.spans.reduced(beyond, "mean").where(_has_baseline(daily, settings))
    if settings.climdex:
        return 100 * share
    return share * settings.spans.reduced(xr.ones_like(daily[:1]), "count").isel(series=0)


def _days_in_spells(level: float, daily: xr.DataArray, settings: Settings) -> xr.DataArray:
    """Count the days in runs of six or more beyond a percentile. As in climdex, a run ends with its year."""
    from xclim.indices.run_length import windowed_run_count

    beyond = _beyond_percentile(level, settings.spans.masked(daily), settings) == 1
    days = beyond.resample(time=settings.spans.freq).map(windowed_run_count, window=SPELL_DAYS, ufunc_1dim=False)
    return days.where(_has_baseline(daily, settings))


def _rain_beyond_percentile(level: float, daily: xr.DataArray, settings: Settings) -> xr.DataArray:
    """Sum the rain of the days that exceed a percentile of the baseline's wet days."""
    wet = daily.where(daily > settings.above()).isel(time=_in_baseline(daily, settings))
    percentile = wet.quantile(level, "time", method="median_unbiased").drop_vars("quantile")
    total = settings.spans.reduced(daily.where(daily > percentile), "sum")
    return total.where(_has_baseline(daily, settings) & percentile.notnull())


def _is_southern(daily: xr.DataArray) -> xr.DataArray:
    """Tell the series of the southern hemisphere. One with no latitude is such if January is warmer than July."""
    months = timeaxis.months(daily)
    january, july = (daily.isel(time=months == month).mean("time") for month in (1, 7))
    return (daily["lat"] < 0) | (daily["lat"].isnull() & (january > july))


def _heatwaves(measure: str, daily: xr.DataArray, settings: Settings) -> xr.DataArray:
    """Measure the runs of three or more hot days (Perkins and Alexander 2013, J. Climate 26, 4500)."""
    if settings.baseline:
        hot = _beyond_percentile(0.9, daily, settings, HEATWAVE_WINDOW) == 1
        is_known = _has_baseline(daily, settings)
    else:
        hot = daily > settings.above()
        is_known = xr.DataArray(True)
    month = daily["time"].dt.month
    if settings.spans.season:
        hot = hot & month.isin(settings.spans.months)
    elif settings.baseline:  # a mild spell in winter is no heatwave
        hot = hot & xr.where(_is_southern(daily), month.isin(SOUTHERN_SUMMER), month.isin(NORTHERN_SUMMER))
    lengths = _run_lengths(hot)
    return settings.spans.reduced(lengths.where(lengths >= HEATWAVE_DAYS), measure).fillna(0).where(is_known)


def _growing_season(daily: xr.DataArray, settings: Settings) -> xr.DataArray:
    """Count the days from the first six warm ones of the year to the first six cold ones of its second half.

    In the southern hemisphere the year runs from July, and is named for that July, as in climdex.
    """

    def length(year: xr.DataArray) -> xr.DataArray:
        middle = int((year["time"].dt.month != (year["time"].values[0].month + 5) % 12 + 1).argmin("time"))
        start = _first_spell(year.values[:, :middle] > settings.above())
        end = middle + _first_spell(year.values[:, middle:] < settings.below())
        return xr.DataArray(np.where(start < middle, end - start, 0), dims="series")

    lengths = []
    for spans in (Spans(), Spans(season="Jul-Jun")):
        whole_years = daily.isel(time=np.isin(spans.numbers(daily), np.unique(spans.numbers(daily))[1:-1]))
        own = whole_years.resample(time=spans.freq).map(length)
        own = own.where(spans.are_complete(whole_years).variable)
        lengths.append(own.assign_coords(time=[timeaxis.date_like(day, day.year, 1, 1) for day in own["time"].values]))
    north, south = xr.align(*lengths, join="left")
    return south.where(_is_southern(daily), north)


def _first_spell(condition: np.ndarray) -> np.ndarray:
    """Give the day on which six in a row first begin, or else the number of days."""
    begins = np.lib.stride_tricks.sliding_window_view(condition, SPELL_DAYS, -1).all(-1)
    return np.where(begins.any(-1), begins.argmax(-1), condition.shape[-1])


@dataclass(frozen=True)
class Definition:
    name: str
    variable: str
    units: str
    compute: Callable[..., xr.DataArray]  # of a tile of daily values, and the `settings`
    threshold: str | None = None
    baseline: bool = False  # it is measured against percentiles
    monthly: bool = True  # it has a meaning for single months


def _from_xclim(name: str, side: str = "") -> Callable[[xr.DataArray, Settings], xr.DataArray]:
    return partial(_xclim, name, side)


def _of_percentile(name: str, variable: str, level: float) -> Definition:
    return Definition(name, variable, "day", partial(_days_beyond_percentile, level), baseline=True)


def _of_spells(name: str, variable: str, units: str, compute: Callable[..., xr.DataArray]) -> Definition:
    return Definition(name, variable, units, compute, baseline=True, monthly=False)


WET = "1 mm/day"
_RAINY_DAYS = _from_xclim("wetdays", "above")
INDICES = {
    "TXx": Definition("highest daily maximum temperature", "tasmax", "degC", _from_xclim("tx_max")),
    "TXn": Definition("lowest daily maximum temperature", "tasmax", "degC", _from_xclim("tx_min")),
    "TNx": Definition("highest daily minimum temperature", "tasmin", "degC", _from_xclim("tn_max")),
    "TNn": Definition("lowest daily minimum temperature", "tasmin", "degC", _from_xclim("tn_min")),
    "FD": Definition("frost days", "tasmin", "day", _from_xclim("frost_days", "below"), "0 degC"),
    "ID": Definition("ice days", "tasmax", "day", _from_xclim("ice_days", "below"), "0 degC"),
    "SU": Definition("summer days", "tasmax", "day", _from_xclim("tx_days_above", "above"), "25 degC"),
    "TR": Definition("tropical nights", "tasmin", "day", _from_xclim("tn_days_above", "above"), "20 degC"),
    "TX90p": _of_percentile("warm days", "tasmax", 0.9),
    "TX10p": _of_percentile("cool days", "tasmax", 0.1),
    "TN90p": _of_percentile("warm nights", "tasmin", 0.9),
    "TN10p": _of_percentile("cool nights", "tasmin", 0.1),
    "WSDI": _of_spells("days in warm spells", "tasmax", "day", partial(_days_in_spells, 0.9)),
    "CSDI": _of_spells("days in cold spells", "tasmin", "day", partial(_days_in_spells, 0.1)),
    "DTR": Definition("daily temperature range", "dtr", "K", _mean),
    "GSL": Definition("growing season length", "tas", "day", _growing_season, "5 degC", monthly=False),
    "Rx1day": Definition("highest one-day precipitation", "pr", "mm/day", _from_xclim("max_1day_precipitation_amount")),
    "Rx5day": Definition("highest five-day precipitation", "pr", "mm", _five_day_maximum),
    "R10mm": Definition("days of heavy precipitation", "pr", "day", _RAINY_DAYS, "10 mm/day"),
    "R20mm": Definition("days of very heavy precipitation", "pr", "day", _RAINY_DAYS, "20 mm/day"),
    "Rnnmm": Definition("wet days", "pr", "day", _RAINY_DAYS, WET),
    "CDD": Definition("longest dry spell", "pr", "day", partial(_longest_spell, False), WET, monthly=False),
    "CWD": Definition("longest wet spell", "pr", "day", partial(_longest_spell, True), WET, monthly=False),
    "SDII": Definition(
        "precipitation on a mean wet day", "pr", "mm/day", _from_xclim("daily_pr_intensity", "above"), WET
    ),
    "PRCPTOT": Definition("precipitation on wet days", "pr", "mm", _from_xclim("prcptot", "above"), WET),
    "R95pTOT": Definition(
        "precipitation on very wet days", "pr", "mm", partial(_rain_beyond_percentile, 0.95), WET, True
    ),
    "R99pTOT": Definition(
        "precipitation on extremely wet days", "pr", "mm", partial(_rain_beyond_percentile, 0.99), WET, True
    ),
    # Beyond the ETCCDI's 27, under the names of the WMO's Expert Team on Sector-specific Climate Indices
    "HWN": _of_spells("heatwaves", "tasmax", "1", partial(_heatwaves, "count")),
    "HWF": _of_spells("days in heatwaves", "tasmax", "day", partial(_heatwaves, "sum")),
    "HWD": _of_spells("longest heatwave", "tasmax", "day", partial(_heatwaves, "max")),
    "HDDheat": Definition("heating degree days", "tas", "K day", _from_xclim("heating_degree_days", "from"), "18 degC"),
    "CDDcold": Definition("cooling degree days", "tas", "K day", _from_xclim("cooling_degree_days", "from"), "18 degC"),
    "GDDgrow": Definition("growing degree days", "tas", "K day", _from_xclim("growing_degree_days", "from"), "10 degC"),
    # The days that Rnnmm does not count, and so with the same limit
    "DD": Definition("dry days", "pr", "day", _from_xclim("dry_days", "above"), WET),
}
HEATWAVES = ("HWN", "HWF", "HWD")  # a threshold may take the place of their percentiles
