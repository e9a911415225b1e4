"""An axis of time, whose positions are years with their fractions. Its ticks are years, months, days or hours."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from ..core import timeaxis
from ..core.periods import MONTH_NAMES
from . import overlays

LONGEST_IN_DATES = 3  # years
LONGEST_IN_HOURS = 15 / 365  # years, for a weather model's output
TICK_LIMIT = 7
HOUR, DAY, MONTH = 1 / 24, 1.0, 30.0  # in days


class Spacing(NamedTuple):
    """The days between ticks, and the dates on which they fall."""

    step: float
    hours: Sequence[int] = (0,)
    days: Sequence[int] = range(1, 32)
    months: Sequence[int] = range(1, 13)


# Matplotlib's own locators know no calendar but the standard one.
SPACINGS = (
    *(Spacing(count * HOUR, hours=range(0, 24, count)) for count in (1, 3, 6, 12, 24)),
    Spacing(2 * DAY, days=range(1, 30, 2)),
    Spacing(5 * DAY, days=(1, 5, 10, 15, 20, 25)),
    Spacing(15 * DAY, days=(1, 15)),
    *(Spacing(count * MONTH, days=(1,), months=range(1, 13, count)) for count in (1, 2, 3, 6)),
)


def _round_dates(years: range, spacing: Spacing, like: Any) -> list[Any]:
    """List the dates of a spacing in these years, in the calendar of `like`."""
    dates = []
    for year, month, day, hour in product(years, spacing.months, spacing.days, spacing.hours):
        if day <= timeaxis.days_in(like, year, month):
            dates.append(timeaxis.date_like(like, year, month, day).replace(hour=hour))
    return dates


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
        if data.attrs["frequency"] == "yr":  # on the year's own tick, and not halfway to the next
            return timeaxis.years(data)
        return timeaxis.decimal_years(data)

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
        days = np.ptp(ends) * 360
        spacing = next(spacing for spacing in SPACINGS if days / spacing.step <= TICK_LIMIT + 0.2)
        years = range(int(ends.min()), int(ends.max()) + 1)
        dates = _round_dates(years, spacing, like=self.series[0]["time"].values[0])
        places = timeaxis.decimal_years(xr.DataArray(dates, coords={"time": dates}))
        shown = (ends.min() - 1e-9 <= places) & (places <= ends.max() + 1e-9)

        in_years = "-".join(map(str, years))
        if spacing.step < DAY:
            pattern, name = "%H:%M\n%d %b", f"Time ({in_years})"
        elif spacing.step < MONTH:
            pattern, name = "%d %b", f"Date ({in_years})"
        else:
            pattern, name = "%b\n%Y", "Month"
        axis.set_ticks(places[shown], [date.strftime(pattern) for date in np.array(dates)[shown]])
        axis.set_label_text(name)
