"""Days above a calendar-day percentile, also inside its own baseline (Zhang et al. 2005, J. Climate 18, 1641).

A year that helped to estimate a percentile exceeds it less often than any later year does, so a steady climate would
seem to warm when the baseline ends. The bootstrap counts each year against baselines in which each other year in turn
takes its place. xclim 0.60's `bootstrap=True` sorts all these baselines anew, which for 30 years takes 1 s and 35 MB a
cell, and it refuses a record no longer than its baseline. Here each window is sorted once, and only the days near the
percentile are looked at again. The results differ only in the windows around New Year, and a test holds the two
together. All quantiles are Hyndman and Fan's type 8.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

WINDOW = 5  # days
BATCH = 2**18  # values in windows that are handled at once, so that they stay in the processor's cache


@dataclass(frozen=True)
class Days:
    """The days of a record of whole years."""

    years: np.ndarray
    is_leap_day: np.ndarray
    in_baseline: np.ndarray

    def of_year(self) -> np.ndarray:
        """Number the days of each year from 0. 29 February has the number of the day before."""
        ordinary = np.cumsum(~self.is_leap_day)
        return np.asarray(ordinary - ordinary[np.searchsorted(self.years, self.years)])


def days_above(
    values: np.ndarray, days: Days, level: float, window: int = WINDOW, bootstrap: bool = False
) -> np.ndarray:
    """Give 1 for each value, of (series, day), above its calendar day's quantile in the baseline, and else 0.

    With `bootstrap`, a day in the baseline gets the share of the baselines whose quantile it exceeds. 29 February is
    counted against the window of the day before, and enters no window.
    """
    day_of_year = days.of_year()
    inside = slice(days.in_baseline.argmax(), days.in_baseline.argmax() + days.in_baseline.sum())
    base_years, year_in_baseline = np.unique(days.years[inside], return_inverse=True)
    sampled = np.flatnonzero(days.in_baseline & ~days.is_leap_day)
    above = np.empty(values.shape)
    size = max(BATCH // (window * len(sampled)), 1)
    for first in range(0, len(values), size):
        batch = slice(first, first + size)
        sample = _Sample(values[batch].take(sampled, axis=1), len(base_years), window, level)
        above[batch] = values[batch] > sample.quantiles().take(day_of_year, axis=1)
        if bootstrap:
            above[batch, inside] = sample.bootstrapped(values[batch, inside], year_in_baseline, day_of_year[inside])
    return above


class _Sample:
    """The values of some series that lie in each calendar day's window, through the years of the baseline."""

    def __init__(self, values: np.ndarray, years: int, window: int, level: float) -> None:
        self.level, self.window = level, window
        padded = np.pad(values, [(0, 0), (window // 2, window // 2)], constant_values=np.nan)
        by_year = sliding_window_view(padded, window, axis=-1).reshape(len(values), years, -1, window)
        self.windows = np.ascontiguousarray(by_year.transpose(0, 2, 3, 1))  # (series, calendar day, window, year)
        self.ascending = np.sort(self.windows.reshape(*self.windows.shape[:2], -1))  # with the missing ones last
        self.count = self.ascending.shape[-1] - np.isnan(self.ascending).sum(-1)

    def quantiles(self) -> np.ndarray:
        """Give the quantile of each series and calendar day.

        The arithmetic is that of NumPy and xclim, since rounding decides about a day that lies at the quantile.
        """
        index = self.count * self.level + (1 / 3 + self.level * (1 - 1 / 3 - 1 / 3)) - 1
        rank, fraction = np.floor(index) + 1, index - np.floor(index)
        lower, upper = self._at_rank(rank), self._at_rank(rank + 1)
        return np.where(fraction < 0.5, lower + (upper - lower) * fraction, upper - (upper - lower) * (1 - fraction))

    def bootstrapped(self, values: np.ndarray, years: np.ndarray, day_of_year: np.ndarray) -> np.ndarray:
        """Give each day of the baseline the share of the baselines without its year whose quantile it exceeds."""
        # One year in place of another moves a day by at most a window's length of ranks, relative to the quantile.
        rank, _ = _position(self.count, self.level)
        reach = self.window + 1
        never_above = self._at_rank(rank + 1 - reach)
        always_above = np.where(rank + reach <= self.count, self._at_rank(rank + reach), np.inf)
        is_above = values > always_above.take(day_of_year, axis=1)
        series, near = np.nonzero((values > never_above.take(day_of_year, axis=1)) & ~is_above)

        shares = is_above.astype(float)
        rows, own_years = np.arange(len(near)), years[near]
        others = self.windows[series, day_of_year[near]]
        others[rows, :, own_years] = np.nan
        exceeds = _exceeds(values[series, near], others, self.level)
        exceeds[rows, own_years] = False  # a year does not take its own place
        shares[series, near] = exceeds.sum(-1) / (exceeds.shape[-1] - 1)
        return shares

    def _at_rank(self, rank: np.ndarray) -> np.ndarray:
        """Pick the value of this rank, where the lowest has 1. A rank beyond either end gives that end."""
        index = np.clip(rank, 1, self.count).astype(int) - 1
        return np.take_along_axis(self.ascending, index[..., None], -1)[..., 0]


def _position(count: np.ndarray, level: float) -> tuple[np.ndarray, np.ndarray]:
    """Locate the quantile among so many sorted values: the rank below it, and the way from there to the next."""
    position = (count + 1 / 3) * level + 1 / 3
    rank = np.floor(position)
    return rank, position - rank


def _exceeds(values: np.ndarray, others: np.ndarray, level: float) -> np.ndarray:
    """Tell whether each value exceeds the quantile of its `others` (value, window, year), with each year in turn twice.

    The quantile lies between two of the sorted values, so it needs interpolating only where the value lies between the
    same two.
    """
    values = values[:, None]
    below_by_year = (others < values[..., None]).sum(1, dtype=np.uint8)
    present_by_year = np.isfinite(others).sum(1, dtype=np.uint8)
    below_in_all, present_in_all = below_by_year.sum(-1, dtype=int), present_by_year.sum(-1, dtype=int)
    below = below_in_all[:, None] + below_by_year
    rank, fraction = _position(present_in_all[:, None] + present_by_year, level)

    # The year that was left out is missing, so a value beyond either end finds NaN as its neighbour.
    ascending = np.sort(others.reshape(len(others), others.shape[1] * others.shape[2]))
    rows = np.arange(len(others))
    lower, upper = ascending[rows, below_in_all - 1, None], ascending[rows, below_in_all, None]
    exceeds_between = values > lower + fraction * (upper - lower)
    return np.asarray((below > rank) | ((below == rank) & exceeds_between))
