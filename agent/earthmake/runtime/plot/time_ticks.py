"""An axis of time, whose positions are years with their fractions. Its ticks are years, months, days or hours."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

from ..core import timeaxis
from ..core.periods import MONTH_NAMES
from . import overlays

LONGEST_IN_DATES = 3  # years
LONGEST_IN_HOURS = 15 / 365  # years, for a weather model's output
TICK_LIMIT = 7
HOUR, DAY = 1 / 24, 1.0
# Days between ticks, and the hours, days of the month and months on which they fall.
STEPS: Sequence[tuple[float, range, Sequence[int], range]] = (
    *((hours * HOUR, range(0, 24, hours), range(1, 32), range(1, 13)) for hours in (1, 3, 6, 12, 24)),
    (2 * DAY, range(1), range(1, 30, 2), range(1, 13)),
    (5 * DAY, range(1), (1, 5, 10, 15, 20, 25), range(1, 13)),
    (15 * DAY, range(1), (1, 15), range(1, 13)),
    *((months * 30 * DAY, range(1), (1,), range(1, 13, months)) for months in (1, 2, 3, 6)),
)


class TimeAxis:
    """The positions and the ticks for series that share an axis."""

    def __init__(self, series: Sequence[xr.DataArray]) -> None:
        self.series = series
        self.climatology = "time" not in series[0].dims
        self.in_hours = all(data.attrs.get("frequency") == timeaxis.INSTANT for data in series)
        self.origin = timeaxis.origin(list(series)) if self.in_hours else None
        if self.origin is not None and np.ptp(self._ends()) > LONGEST_IN_HOURS:
            self.in_hours = False

    def positions(self, data: xr.DataArray) -> np.ndarray:
        if self.climatology:
            return data["month"].values
        if self.in_hours:
            return timeaxis.hours(data, self.origin)
        return timeaxis.years(data) if data.attrs["frequency"] == "yr" else timeaxis.decimal_years(data)

    def label(self, axis: Any) -> None:
        if self.climatology:
            axis.set_ticks(range(1, 13), [name[0] for name in MONTH_NAMES])
            axis.set_label_text("Month")
        elif self.in_hours:
            overlays.label_hours(axis, self.origin)
        elif self.series[0].attrs["frequency"] != "yr" and 0 < np.ptp(self._ends()) <= LONGEST_IN_DATES:
            self._label_dates(axis)
        else:
            axis.get_major_locator().set_params(integer=True, steps=[1, 2, 5, 10])
            axis.set_label_text("Year")

    def _ends(self) -> np.ndarray:
        return np.concatenate([timeaxis.decimal_years(data.isel(time=[0, -1])) for data in self.series])

    def _label_dates(self, axis: Any) -> None:
        """Put ticks on round dates of the first series' calendar."""
        ends = self._ends()
        step, hours, days, months = next(entry for entry in STEPS if np.ptp(ends) * 360 / entry[0] <= TICK_LIMIT + 0.2)
        sample = self.series[0]["time"].values[0]
        years = range(int(ends.min()), int(ends.max()) + 1)
        stamps = []
        for year, month in ((year, month) for year in years for month in months):
            for day in (day for day in days if day <= timeaxis.days_in(sample, year, month)):
                stamps += [timeaxis.date_like(sample, year, month, day).replace(hour=hour) for hour in hours]
        places = timeaxis.decimal_years(xr.DataArray(stamps, coords={"time": stamps}))
        shown = (ends.min() - 1e-9 <= places) & (places <= ends.max() + 1e-9)
        pattern, name = "%d %b", "Date"
        if step < DAY:
            pattern, name = "%H:%M\n%d %b", "Time"
        elif step >= 30 * DAY:
            pattern, name = "%b\n%Y", "Month"
        axis.set_ticks(places[shown], [stamp.strftime(pattern) for stamp in np.array(stamps)[shown]])
        axis.set_label_text(name if "%Y" in pattern else f"{name} ({'-'.join(map(str, years))})")
