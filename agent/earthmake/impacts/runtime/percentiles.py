"""Days above a calendar-day percentile inside its own baseline (Zhang et al. 2005, J. Climate 18, 1641).

A year that helped to estimate a percentile exceeds it less often than any later year does, so a steady climate would
seem to warm when the baseline ends. The bootstrap counts each year against baselines in which each other year in turn
takes its place. xclim 0.60's `bootstrap=True` sorts all these baselines anew, which for 30 years takes 1 s and 35 MB a
cell, and it refuses a record no longer than its baseline. Counting the values below each day takes 0.04 s a cell. The
results differ only in the windows around New Year, and a test holds the two together.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

WINDOW = 5  # days


def calendar_days(years: np.ndarray, is_leap_day: np.ndarray) -> np.ndarray:
    """Number the days of whole years from 0. 29 February has the number of the day before."""
    ordinary = np.cumsum(~is_leap_day)
    return np.asarray(ordinary - ordinary[np.searchsorted(years, years)])


def daily_percentiles(values: np.ndarray, years: int, level: float, window: int = WINDOW) -> np.ndarray:
    """Give the quantile of each calendar day's window, from series that span so many years without leap days."""
    from xclim.core.utils import nan_calc_percentiles

    windows = _windows(values, years, window)
    percentiles = np.empty((len(values), windows.shape[-2]))
    for day in range(windows.shape[-2]):
        sample = windows[:, :, day].reshape(len(values), -1)
        percentiles[:, day] = nan_calc_percentiles(sample, [100 * level], alpha=1 / 3, beta=1 / 3).ravel()
    return percentiles


def bootstrapped_days_above(values: np.ndarray, years: np.ndarray, is_leap_day: np.ndarray, level: float) -> np.ndarray:
    """Give the share of the baselines whose quantile each day exceeds, in one daily series that spans the baseline.

    29 February is counted against the window of the day before, and enters no window.
    """
    shares = np.full(len(values), np.nan)
    if np.isnan(values).all():
        return shares
    each_year, days = np.unique(years), calendar_days(years, is_leap_day)
    windows = _windows(values[~is_leap_day], len(each_year), WINDOW)
    for place, year in enumerate(each_year):
        others = np.delete(windows, place, 0)[:, days[years == year]].swapaxes(1, 2)
        shares[years == year] = _exceeds(values[years == year], others, level).mean(0)
    return shares


def _windows(values: np.ndarray, years: int, window: int) -> np.ndarray:
    """Lay the last axis out by year, calendar day and day of its window."""
    margins = [(0, 0)] * (values.ndim - 1) + [(window // 2, window // 2)]
    windows = sliding_window_view(np.pad(values, margins, constant_values=np.nan), window, -1)
    return windows.reshape(*values.shape[:-1], years, -1, window)


def _exceeds(days: np.ndarray, others: np.ndarray, level: float) -> np.ndarray:
    """Tell whether each day exceeds the quantile of `others` (year, window, day), with each year in turn twice.

    The quantile is Hyndman and Fan's type 8. It lies between two of the sorted values, so it needs interpolating
    only where the day lies between the same two.
    """
    is_below = others < days
    below, present = is_below.sum(1), np.isfinite(others).sum(1)
    below, present = below + below.sum(0), present + present.sum(0)
    rank, fraction = np.divmod((present + 1 / 3) * level + 1 / 3, 1)
    lower = np.where(is_below, others, -np.inf).max((0, 1))
    upper = np.where(others >= days, others, np.inf).min((0, 1))
    with np.errstate(invalid="ignore"):
        exceeds_between = days > lower + fraction * (upper - lower)
    return np.asarray((below > rank) | ((below == rank) & exceeds_between))
