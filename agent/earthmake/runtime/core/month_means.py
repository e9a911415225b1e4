"""Means of the days or hours of a month, or of any short stretch, in which missing steps make no signal."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr

from . import notes, timeaxis
from .estimates import ROUNDING, at_middle, is_enough, ratio
from .kinds import kind_of
from .streaming import summarise

RARE_HOUR = 0.25  # an hour with fewer of the best-sampled hour's values holds special reports, and is left out


@dataclass(frozen=True)
class Stretch:
    """Consecutive time steps that make one mean."""

    steps: slice
    days: float  # its length, had it no gaps
    calendar_month: bool = False  # it stands for the whole of its month, wherever its steps begin and end


def stretch_means(data: xr.DataArray, stretches: list[Stretch], coverage: float) -> Any:
    """Average each stretch of an item that has time first. A mean is missing under `coverage` of its days.

    Each hour of the day is averaged on its own, so that one which is often missing keeps its weight. Missing days at
    one end would shift a mean along the seasonal cycle, so it is read off the days' least-squares line at the middle.
    The output of a weather model, and values under a moving mask, are averaged as they are.
    """
    kind = kind_of(data)
    days = data["days"].values.astype(float)
    stamps = data["time"].values
    regular = kind.frequency in ("day", "hour") and not kind.moving_mask
    cycle = _DailyCycle.of(data) if regular else None
    longest_pause = cycle.longest_pause if cycle else None
    tally = notes.Coverage(
        "Some time steps have no data: coverage is {share}, not counting empty months. "
        f"A mean needs {coverage:.0%} of its days, and all parts of the day.",
        enough=0.9999,
    )

    def start(number: int, shape: tuple[int, ...]) -> _StretchSums:
        stretch = stretches[number]
        weights = days[stretch.steps]
        hours = np.zeros(len(weights), int)
        expected = stretch.days
        if cycle:
            weights = cycle.weights[stretch.steps]
            hours = cycle.hours[stretch.steps]
            expected = stretch.days * cycle.steps_at_an_hour
        elif kind.frequency == "irregular":  # no step is due at any time
            expected = weights.sum()
        times = _from_middle(stamps[stretch.steps], stretch) if regular else np.zeros_like(weights)
        return _StretchSums(shape, weights, hours, times, expected, coverage, longest_pause, tally)

    return summarise(data.data, [stretch.steps for stretch in stretches], start, rows=1)


@dataclass(frozen=True)
class _DailyCycle:
    """How a record finer than daily samples the day."""

    hours: np.ndarray  # of each step
    weights: np.ndarray  # 1, or less for special reports that share the time of one step
    steps_at_an_hour: float  # in one day
    longest_pause: int  # that a mean may bridge

    @classmethod
    def of(cls, data: xr.DataArray) -> "_DailyCycle | None":
        if data.attrs["frequency"] != "hour" or data["days"].values.sum() < 2:
            return None
        hours = timeaxis.hours_of_day(data)
        sampled = np.unique(hours)
        if not timeaxis.span_the_day(sampled):  # the plan selected them
            return None
        steps_a_day = 1 / float(np.median(data["days"].values))
        steps_at_an_hour = min(steps_a_day / len(sampled), max(steps_a_day / 24, 1))
        weights = np.minimum(data["days"].values * max(steps_a_day, 24), 1).round(4)
        return cls(hours, weights, steps_at_an_hour, max(timeaxis.LONGEST_PAUSE, 24 // len(sampled)))


def _from_middle(stamps: np.ndarray, stretch: Stretch) -> np.ndarray:
    """Give the time of each step's day from the middle of the stretch, in lengths of the stretch."""
    if stretch.calendar_month:
        return (np.array([stamp.day for stamp in stamps]) - (stretch.days + 1) / 2) / stretch.days
    days = np.array([stamp.toordinal() for stamp in stamps], dtype=float)
    if not len(days):
        return days
    return (days - days.mean()) / (np.ptp(days) + 1)


@dataclass
class _StretchSums:
    shape: tuple[int, ...]
    weights: np.ndarray  # of each step, as are `hours` and `times`
    hours: np.ndarray
    times: np.ndarray
    expected: float  # the weight of one hour of the day, had it no gaps
    coverage: float
    longest_pause: int | None  # None where the hours of the day are not told apart
    tally: notes.Coverage
    totals: dict[int, Any] = field(default_factory=dict)  # by hour of the day, as is `counted`
    counted: dict[int, Any] = field(default_factory=dict)
    moments: list[Any] = field(default_factory=lambda: [0, 0, 0])  # the sums of t, value times t, and t squared

    def add(self, block: np.ndarray, steps: slice) -> None:
        weights, hours, times = self.weights[steps], self.hours[steps], self.times[steps]
        missing = np.isnan(block)
        if missing.any():
            block, present = np.where(missing, 0, block), ~missing
        else:  # one count serves all cells
            present = np.ones((len(block),) + (1,) * len(self.shape))
        for hour in set(hours.tolist()):
            rows = hours == hour if self.longest_pause else slice(None)
            self.totals[hour] = self.totals.get(hour, 0) + _sum(weights[rows], block[rows])
            self.counted[hour] = self.counted.get(hour, 0) + _sum(weights[rows], present[rows])
        if times.any():
            terms = _sum(weights * times, present), _sum(weights * times, block), _sum(weights * times**2, present)
            self.moments = [earlier + term for earlier, term in zip(self.moments, terms, strict=True)]

    def result(self) -> np.ndarray:
        if not self.totals or not self.expected:
            return np.full((1, *self.shape), np.nan)
        hours = sorted(self.totals)
        counted = np.stack(np.broadcast_arrays(*(self.counted[hour] for hour in hours)))
        weight = counted.sum(0)
        share = counted.max(0) / self.expected  # of the days, by the best-sampled hour
        plain = mean = ratio(sum(self.totals.values()), weight)
        if self.longest_pause:
            mean = self._mean_of_hours(np.array(hours), counted, self.longest_pause)
        shift, product, square = (ratio(moment, weight, otherwise=0) for moment in self.moments)
        if np.any(np.abs(shift) > ROUNDING):
            mean = mean + at_middle(plain, shift, product, square) - plain
        present = np.broadcast_to(np.minimum(share, weight / self.weights.sum()), self.shape)
        self.tally.add(np.minimum(present, 1).sum(), (present > 0).sum())
        return np.where(is_enough(share, shift, self.coverage), mean, np.nan)[None]

    def _mean_of_hours(self, hours: np.ndarray, counted: np.ndarray, longest_pause: int) -> np.ndarray:
        """Integrate the mean daily cycle by the trapezoidal rule, over the hours that have data."""
        used = np.zeros((24, *counted.shape[1:]), bool)
        used[hours] = (counted > 0) & (counted >= RARE_HOUR * counted.max(0))
        # Find the hours from each to its nearest used neighbours. Nearer ones come later, and overwrite.
        before, after = np.full(used.shape, 24, np.int8), np.full(used.shape, 24, np.int8)
        for distance in range(23, 0, -1):
            before[np.roll(used, distance, 0)] = distance
            after[np.roll(used, -distance, 0)] = distance
        mean = np.zeros(self.shape)
        for hour, count in zip(hours, counted, strict=True):
            share_of_day = (
                used[hour] * (before[hour] + after[hour]) / 48
            )  # halfway to either neighbour, out of 24 hours
            mean += self.totals[hour] * ratio(share_of_day, count, otherwise=0)
        return np.where((after * used).max(0) <= longest_pause, mean, np.nan)


def _sum(weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.asarray(np.einsum("t,t...->...", weights, values, dtype=float))
