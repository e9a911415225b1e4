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


def bootstrapped_days_above(values: np.ndarray, years: np.ndarray, is_leap_day: np.ndarray, level: float) -> np.ndarray:
    """Count the days above a quantile in each year of one daily series, which spans the baseline.

    29 February is counted against the window of the day before, and enters no window.
    """
    ordinary = np.pad(values[~is_leap_day], WINDOW // 2, constant_values=np.nan)
    each_year = np.unique(years)
    counts = np.full(len(each_year), np.nan)
    if np.isnan(ordinary).all():
        return counts
    windows = sliding_window_view(ordinary, WINDOW).reshape(len(each_year), -1, WINDOW)
    for place, year in enumerate(each_year):
        calendar_days = np.cumsum(~is_leap_day[years == year]) - 1
        others = np.delete(windows, place, 0)[:, calendar_days].swapaxes(1, 2)
        counts[place] = _exceeds(values[years == year], others, level).mean(0).sum()
    return counts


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
