"""From days to one value for each year, season or month, under the ETCCDI's rule for missing days."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ...runtime.core import notes, timeaxis
from ...runtime.core.averaging import WHOLE_YEAR
from ...runtime.core.errors import Declined
from ...runtime.core.estimates import percent
from ...runtime.core.kinds import Kind, kind_of
from ...runtime.core.periods import MONTH, MONTH_NAMES, YEAR, season_months
from ...runtime.core.sampling import require_every_month
from ...runtime.ops.time_means import annual_mean, monthly_mean, seasonal_mean
from .tiles import by_tiles

MAX_MISSING_IN_YEAR, MAX_MISSING_IN_MONTH = 15, 3  # days, as in the ETCCDI's own programs
MISSING_RULE = f"lacks over {MAX_MISSING_IN_YEAR} days, or over {MAX_MISSING_IN_MONTH} of one month"
Per = Annotated[Literal["year", "month"], "give a value for each"]
Season = Annotated[str | None, "only these months of each year: JJA, Nov-Mar"]


@dataclass(frozen=True)
class Spans:
    """The stretches of days that each get a value. A season belongs to the year of its last month."""

    per: str = "year"
    season: str | None = None

    @property
    def months(self) -> tuple[int, ...]:
        return season_months(self.season) if self.season else WHOLE_YEAR

    @property
    def freq(self) -> str:
        """Name the spans as pandas and xclim do."""
        return "MS" if self.per == "month" else f"YS-{MONTH_NAMES[self.months[0] - 1].upper()}"

    def kind(self, daily: Kind, what: str) -> Kind:
        """Give the kind of the values, or decline data that are not every day's."""
        daily.require("time")
        if daily.frequency != "day" or daily.season or daily.anomaly:
            raise Declined(f"{what} needs absolute values for every day. Ask for `frequency: day`.")
        if self.per == "month" and self.season:
            raise Declined("Give `per: month` or a `season`, not both.")
        if self.per == "month":
            return monthly_mean.check(daily)
        if self.season:
            return seasonal_mean.check(daily, season=self.season)
        require_every_month(daily)
        return annual_mean.check(daily)

    def masked(self, daily: xr.DataArray) -> xr.DataArray:
        """Make the days outside the season missing."""
        return daily.where(daily["time"].dt.month.isin(self.months)) if self.season else daily

    def numbers(self, values: xr.DataArray) -> np.ndarray:
        """Number the span in which each step lies, as `timeaxis.regular_axis` does."""
        years, months = timeaxis.years(values), timeaxis.months(values)
        if self.per == "month":
            return years * 12 + months - 1
        return years - (months < self.months[0]) + (self.months[0] > self.months[-1])

    def are_complete(self, daily: xr.DataArray) -> xr.DataArray:
        """Tell which spans of a tile lack few enough days."""
        months = timeaxis.months(daily)
        starts = np.flatnonzero(np.diff(months, prepend=0))
        lacking = np.add.reduceat(np.isnan(daily.values) & np.isin(months, self.months), starts, -1, int)
        numbers, firsts = np.unique(self.numbers(daily.isel(time=starts)), return_index=True)
        in_all, in_worst_month = np.add.reduceat(lacking, firsts, -1), np.maximum.reduceat(lacking, firsts, -1)
        complete = (in_all <= MAX_MISSING_IN_YEAR) & (in_worst_month <= MAX_MISSING_IN_MONTH)
        return xr.DataArray(complete, {"time": numbers}, ("series", "time"))


def every_day(data: xr.DataArray, margin: int = 0) -> xr.DataArray:
    """Put an item on an axis with each day of its years, and with `margin` empty years at both ends."""
    stamps = data["time"].values
    first, last = stamps[0].year - margin, stamps[-1].year + margin
    start = timeaxis.date_like(stamps[0], max(first, min(stamps[0].year, 1)), 1, 1)  # some calendars have no year 0
    length = timeaxis.days_in(start, start.year, 1, 12 * (last - start.year + 1))
    days = [(stamp - start).days for stamp in stamps]
    timeless = data.drop_vars([name for name, coord in data.coords.items() if "time" in coord.dims])
    filled = timeless.assign_coords(time=days).reindex(time=range(length))
    return filled.assign_coords(time=[start + timedelta(days=day) for day in range(length)])


def summarised(
    function: Callable[..., xr.DataArray], inputs: Sequence[xr.DataArray], spans: Spans, by_calendar: bool = True
) -> xr.DataArray:
    """Make an item of what a function gives for the spans of each tile, less those that lack too many days.

    The tiles have an empty year at both ends, so that a spell which the record cuts borders on missing days. A
    function that does not go `by_calendar` applies the rule for missing days itself.
    """
    period = spans.kind(kind_of(inputs[0]), "An index").period
    assert period
    frequency, unit = ("mon", MONTH) if spans.per == "month" else ("yr", YEAR)
    wanted, record = np.arange(period.start // unit, period.stop // unit), notes.later()

    def on_tile(*tiles: xr.DataArray) -> xr.DataArray:
        values = function(*tiles).transpose("series", "time")
        values = values.assign_coords(time=spans.numbers(values)).reindex(time=wanted)
        for daily in tiles:
            if by_calendar:
                values = values.where(spans.are_complete(daily).reindex(time=wanted, fill_value=False))
            counted = np.isin(spans.numbers(daily), wanted) & np.isin(timeaxis.months(daily), spans.months)
            present = np.isfinite(daily.values[:, counted]).mean(-1)
            if ((present > 0) & (present < 1)).any():
                is_whole_grid = len(present) * inputs[0].sizes["time"] == inputs[0].size
                share = f": coverage is {percent(present[present > 0].mean())}" if is_whole_grid else ""
                rule = f"An index is of the days present, and is missing in a {spans.per} that {MISSING_RULE}."
                record("warning", f"Some days have no data{share}. {rule}")
        return values

    axis = timeaxis.regular_axis(inputs[0]["time"].values[0], wanted, frequency)
    result = by_tiles(on_tile, [every_day(each, margin=1) for each in inputs], axis)
    return result.assign_attrs(reason=f"An index has no value in a {spans.per} that {MISSING_RULE}.")
