"""From a record in time to the sample that a distribution is fitted to: one value a year, or the peaks."""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import xarray as xr

from ...runtime.core import averaging, timeaxis
from ...runtime.core.kinds import kind_of
from ...runtime.core.periods import YEAR, season_months

LEAST_COVERAGE = 0.95  # of a year's time steps. A missing month could hide the year's extreme.


@dataclass(frozen=True)
class Blocks:
    """A record's time steps by year. A season belongs to the year of its last month."""

    years: np.ndarray  # those of which the record spans the whole season
    lengths: np.ndarray  # the time steps that each of them has when none is missing
    year_of_step: np.ndarray
    position: np.ndarray  # of each step on an even axis, on which absent steps leave a gap

    @classmethod
    def of(cls, data: xr.DataArray) -> "Blocks":
        kind, stamps = kind_of(data), data["time"].values
        season = season_months(kind.season or "Jan-Dec")
        whole = averaging.whole_seasons(kind.period or timeaxis.covered(data), season)
        years = np.arange(whole.start // YEAR, whole.stop // YEAR)
        calendar_years, months = timeaxis.years(data), timeaxis.months(data)
        year_of_step = calendar_years + (months > season[-1])
        if kind.frequency == "mon":
            return cls(years, np.full(len(years), len(season)), year_of_step, calendar_years * 12 + months)
        step, first_month = float(np.median(data["days"])), season[-1] - len(season) + 1
        days = np.array([timeaxis.days_in(stamps[0], year, first_month, len(season)) for year in years.tolist()])
        position = np.round(((stamps - stamps[0]) / timedelta(days=step)).astype(float))
        return cls(years, days / step, year_of_step, position)

    def complete_years(self, values: np.ndarray) -> np.ndarray:
        """List the years in which a series lacks few enough steps."""
        present = (self.year_of_step[np.isfinite(values)] == self.years[:, None]).sum(1)
        return np.asarray(self.years[present >= LEAST_COVERAGE * self.lengths])


def cluster_peaks(excess: np.ndarray, position: np.ndarray, separation: int) -> np.ndarray:
    """Find the step of each cluster's largest excess. A cluster ends once `separation` steps have none."""
    beyond = np.flatnonzero(excess > 0)
    if not beyond.size:
        return beyond
    clusters = np.split(beyond, np.flatnonzero(np.diff(position[beyond]) > separation) + 1)
    return np.array([cluster[excess[cluster].argmax()] for cluster in clusters])
