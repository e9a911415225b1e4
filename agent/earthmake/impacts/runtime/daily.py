"""From days to one value for each year, season or month, under the ETCCDI's rule for missing days."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ...runtime.core import notes, timeaxis, units
from ...runtime.core.averaging import WHOLE_YEAR
from ...runtime.core.declare import Cost
from ...runtime.core.errors import Declined
from ...runtime.core.estimates import ratio
from ...runtime.core.kinds import Kind, kind_of
from ...runtime.core.periods import MONTH, MONTH_NAMES, YEAR, season_months
from ...runtime.core.sampling import require_every_month
from ...runtime.ops.time_means import annual_mean, monthly_mean, seasonal_mean
from .tiles import by_tiles

MAX_MISSING_IN_YEAR, MAX_MISSING_IN_MONTH = 15, 3  # days, as in the ETCCDI's own programs
TILE_SIZE = 2**21  # values. An index needs about five arrays of this size to work in.
COST = Cost(working_mb=600, maps_a_year=2, seconds_a_gb=30)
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
        if not self.season:
            return daily
        return daily.where(xr.Variable("time", np.isin(timeaxis.months(daily), self.months)))

    def numbers(self, values: xr.DataArray) -> np.ndarray:
        """Number the span in which each step lies, as `timeaxis.regular_axis` does."""
        years, months = timeaxis.years(values), timeaxis.months(values)
        if self.per == "month":
            return years * 12 + months - 1
        return years - (months < self.months[0]) + (self.months[0] > self.months[-1])

    def reduced(self, daily: xr.DataArray, statistic: str) -> xr.DataArray:
        """Give the count, sum, mean or max of the days with data in each span of a tile.

        For cftime, xarray's `resample` takes longer to find the spans than this takes in all.
        """
        values = self.masked(daily).transpose("series", "time").values
        starts = np.unique(self.numbers(daily), return_index=True)[1]
        is_present = ~np.isnan(values)
        if statistic == "max":
            result = np.fmax.reduceat(values, starts, axis=-1)
        elif statistic == "count":
            result = np.add.reduceat(is_present, starts, axis=-1, dtype=int)
        else:
            result = np.add.reduceat(np.where(is_present, values, 0), starts, axis=-1)
        if statistic == "mean":
            result = ratio(result, np.add.reduceat(is_present, starts, axis=-1, dtype=int))
        return xr.DataArray(result, {"time": daily["time"].values[starts]}, ("series", "time"))

    def are_complete(self, daily: xr.DataArray) -> xr.DataArray:
        """Tell which spans of a tile lack few enough days."""
        months = timeaxis.months(daily)
        starts = np.flatnonzero(np.diff(months, prepend=0))
        is_lacking = np.isnan(daily.values) & np.isin(months, self.months)
        by_month = np.add.reduceat(is_lacking, starts, axis=-1, dtype=int)
        numbers, firsts = np.unique(self.numbers(daily.isel(time=starts)), return_index=True)
        in_all = np.add.reduceat(by_month, firsts, axis=-1)
        in_worst_month = np.maximum.reduceat(by_month, firsts, axis=-1)
        complete = (in_all <= MAX_MISSING_IN_YEAR) & (in_worst_month <= MAX_MISSING_IN_MONTH)
        return xr.DataArray(complete, {"time": numbers}, ("series", "time"))


class _EveryDay:
    """Puts the tiles of an item in other units, on an axis with each day of its years and an empty year at both ends.

    A spell that the record cuts then borders on missing days.
    """

    def __init__(self, data: xr.DataArray, wanted_units: str) -> None:
        self.units = wanted_units
        self.scale, self.offset = units.conversion(data.attrs["units"], wanted_units, kind_of(data).difference)
        stamps = data["time"].values
        first_year, last_year = stamps[0].year - 1, stamps[-1].year + 1
        if first_year < 1:  # some calendars have no year 0
            first_year = stamps[0].year
        start = timeaxis.date_like(stamps[0], first_year, 1, 1)
        length = timeaxis.days_in(start, first_year, 1, 12 * (last_year - first_year + 1))
        self.places = np.array([(stamp - start).days for stamp in stamps])
        self.time = xr.CFTimeIndex([start + timedelta(days=day) for day in range(length)])

    def __call__(self, tile: xr.DataArray) -> xr.DataArray:
        values = np.full((tile.sizes["series"], len(self.time)), np.nan)
        values[:, self.places] = tile.values
        values *= self.scale
        values += self.offset
        coords = {"time": self.time, "lat": tile["lat"].variable}
        return xr.DataArray(values, coords, ("series", "time"), attrs={"units": self.units})


def summarised(
    function: Callable[..., xr.DataArray],
    inputs: Sequence[xr.DataArray],
    input_units: Sequence[str],
    spans: Spans,
    by_calendar: bool = True,
) -> xr.DataArray:
    """Make an item of what a function gives for the spans of each tile, less those that lack too many days.

    A function that does not go `by_calendar` applies the rule for missing days itself.
    """
    first = inputs[0]
    period = spans.kind(kind_of(first), "An index").period
    assert period
    frequency, unit = ("mon", MONTH) if spans.per == "month" else ("yr", YEAR)
    wanted = np.arange(period.start // unit, period.stop // unit)
    # Tiles are converted one by one, so that the record passes through the disk as narrow as it is stored.
    preparers = list(map(_EveryDay, inputs, input_units))
    coverage = notes.Coverage(
        "Some days have no data: coverage is {share}. "
        f"An index is of the days present, and is missing in a {spans.per} that {MISSING_RULE}."
    )

    def report_gaps(daily: xr.DataArray) -> None:
        is_counted = np.isin(spans.numbers(daily), wanted) & np.isin(timeaxis.months(daily), spans.months)
        present = np.count_nonzero(np.isfinite(daily.values) & is_counted, axis=-1) / is_counted.sum()
        coverage.add(present.sum(), int(np.count_nonzero(present)))

    def on_tile(*tiles: xr.DataArray) -> xr.DataArray:
        prepared = [prepare(tile) for prepare, tile in zip(preparers, tiles, strict=True)]
        values = function(*prepared).transpose("series", "time")
        values = values.assign_coords(time=spans.numbers(values)).reindex(time=wanted)
        for daily in prepared:
            if by_calendar:
                values = values.where(spans.are_complete(daily).reindex(time=wanted, fill_value=False))
            report_gaps(daily)
        return values

    axis = timeaxis.regular_axis(first["time"].values[0], wanted, frequency)
    result = by_tiles(on_tile, inputs, axis, TILE_SIZE)
    return result.assign_attrs(reason=f"An index has no value in a {spans.per} that {MISSING_RULE}.")
