"""An item's means over time: of hours and days to months, and of months to years, to a seasonal cycle or to one."""

import math
from typing import Any

import numpy as np
import xarray as xr

from . import notes, sampling, timeaxis, year_means
from .align import coordinates_without
from .errors import Declined
from .estimates import LEAST_COVERAGE, ROUNDING, ratio
from .kinds import Kind, kind_of
from .month_means import Stretch, stretch_means
from .periods import MONTH, YEAR, Period, season_months

WHOLE_YEAR = tuple(range(1, 13))
SHORT_RECORD = 2 * MONTH  # it is averaged in one piece, and not month by month


def whole_seasons(period: Period, months: tuple[int, ...]) -> Period:
    """Find the years, each named for its last month, whose season lies wholly inside the period."""
    # The season's ends count from the start of the year that names it, so that of DJF starts before zero.
    start = (months[-1] - len(months)) * MONTH
    end = months[-1] * MONTH
    first = math.ceil((period.start - start) / YEAR)
    last = (period.stop - end) // YEAR
    if first > last:
        what = "year" if months == WHOLE_YEAR else "season"
        raise Declined(f"The period {period} holds no complete {what}.")
    return Period(first * YEAR, (last + 1) * YEAR)


def overall_mean(data: xr.DataArray, coverage: float) -> xr.DataArray:
    """Average over all time steps. Over more than a year, each calendar month of absolute values counts once.

    A field of absolute values marks the cells whose record is `too_short`, which an area mean must not pass over.
    """
    kind = kind_of(data)
    record = timeaxis.covered(data)
    data = data.transpose("time", ...)
    if kind.moving_mask and kind.frequency in ("mon", "day", "hour") and record.years > 1:
        return _plain_mean(_with_even_months(data, kind), coverage)
    is_short = record.stop - record.start <= SHORT_RECORD and kind.frequency != "mon"
    if _as_they_are(kind) or is_short:
        return _plain_mean(data, coverage)

    steps = _at_most_monthly(data, coverage)
    table = _table(steps, timeaxis.years(steps))
    weights = table.days.sum(0)
    if record.years > 1 and not kind.anomaly:
        # A record of two and a half years would else be biased towards the season that it holds three times.
        weights = _month_lengths(steps)
        years_of_each_month = np.count_nonzero(table.days, axis=0)
        if np.ptp(years_of_each_month):
            notes.note("The record is not whole years. In its mean, each calendar month weighs as it does in a year.")
    values, too_short = year_means.mean_of_all(steps.data, table, weights, coverage, kind.anomaly)
    mean = _with_axis(data, values, {})
    if kind.grid is None or kind.difference:
        return mean
    return mean.assign_coords(too_short=(mean.dims, too_short.astype("int8")))


def _as_they_are(kind: Kind) -> bool:
    """Tell whether a missing value is no gap in a climate record, so that nothing is estimated for it."""
    return kind.moving_mask or kind.frequency == timeaxis.INSTANT


def _in_gaps(steps: np.ndarray, gaps: tuple[Period, ...]) -> np.ndarray:
    absent = np.zeros(len(steps), bool)
    for gap in gaps:
        absent |= (gap.start <= steps) & (steps < gap.stop)
    return absent


def _with_even_months(data: xr.DataArray, kind: Kind) -> xr.DataArray:
    """Weigh the steps outside the record's gaps so that each calendar month counts as it does in a year."""
    days = data["days"].values * ~_in_gaps(timeaxis.steps(data), kind.gaps)
    column = np.unique(timeaxis.months(data), return_inverse=True)[1]
    factors = ratio(_month_lengths(data), np.bincount(column, days), otherwise=0)
    return data.assign_coords(days=("time", days * factors[column]))


def _plain_mean(data: xr.DataArray, coverage: float) -> xr.DataArray:
    """Average the steps that have data, each weighted by its length."""
    whole = Stretch(slice(0, data.sizes["time"]), float(data["days"].values.sum()))
    return _with_axis(data, stretch_means(data, [whole], coverage)[0], {})


def mean_of_cycle(cycle: xr.DataArray, coverage: float) -> xr.DataArray:
    """Average a climatology. No other year tells what a missing month is like, so absolute values need them all."""
    kind = kind_of(cycle)
    days = cycle["days"].variable.astype(float)
    counted = (cycle.notnull() * days).sum("month")
    may_lack_months = kind.anomaly or kind.moving_mask or coverage < LEAST_COVERAGE
    least = coverage if may_lack_months else 1
    enough = (counted > 0) & (counted >= (least - ROUNDING) * days.sum())
    return (cycle * days).sum("month") / counted.where(enough)


def seasonal_cycle(data: xr.DataArray, coverage: float) -> xr.DataArray:
    """Average each calendar month over the years."""
    data = data.transpose("time", ...)
    month_of_step = timeaxis.months(data)
    months = np.unique(month_of_step)
    if _as_they_are(kind_of(data)):
        each_month = [data.isel(time=month_of_step == month) for month in months]
        means = np.stack([_plain_mean(steps, coverage).data for steps in each_month])
        lengths = _month_lengths(data)
    else:
        steps = _at_most_monthly(data, coverage)
        table = _table(steps, timeaxis.years(steps))
        months = table.months
        lengths = _month_lengths(steps)
        means = year_means.mean_of_each_month(steps.data, table, coverage)
    return _with_axis(data, means, {"month": months, "days": ("month", lengths)})


def _month_lengths(data: xr.DataArray) -> np.ndarray:
    """Give the mean length of each calendar month that occurs, or of the longer steps that are stamped in it."""
    months, days = timeaxis.months(data), data["days"].values
    if data.attrs["frequency"] not in ("yr", "season", "irregular"):
        days = np.array([stamp.daysinmonth for stamp in data["time"].values])
    return np.array([days[months == month].mean() for month in np.unique(months)])


def mean_by_year(data: xr.DataArray, months: tuple[int, ...], coverage: float) -> xr.DataArray:
    """Average these months in each year. A season belongs to the year of its last month."""
    if data.attrs["frequency"] == "yr":
        return data
    kind = kind_of(data)
    whole = whole_seasons(kind.period or timeaxis.covered(data), months)
    years = np.arange(whole.start // YEAR, whole.stop // YEAR)
    data = _in_seasons(data.transpose("time", ...), years, months)

    sample = data["time"].values[0]
    first_month = months[-1] - len(months) + 1  # 0 is the December before
    days = np.array([timeaxis.days_in(sample, year, first_month, len(months)) for year in years.tolist()], float)
    axis = timeaxis.regular_axis(sample, years, "yr") | {"days": ("time", days)}
    stretches = _stretches(_season_years(data, months), years, days)
    if _as_they_are(kind) or (kind.frequency == "irregular" and _is_coarse(data)):
        means = _with_axis(data, stretch_means(data, stretches, coverage), axis)
        incomplete = _in_gaps(years * YEAR, sampling.missing_years(kind, whole, months, coverage))
        return means.where(xr.Variable("time", ~incomplete))

    every_month = (years[:, None] * 12 + first_month - 1 + np.arange(len(months))).ravel()
    steps = _one_step_a_month(data, every_month, coverage)
    table = _table(steps, _season_years(steps, months))
    means = _with_axis(data, year_means.mean_of_each_year(steps.data, table, coverage, kind.anomaly), axis)
    return _with_mean_coverage(means, data, stretches)


def _one_step_a_month(data: xr.DataArray, months: np.ndarray, coverage: float) -> xr.DataArray:
    """Give data a step for each of these months, or seasonal data one for each third, so that gaps show as NaN."""
    if data.attrs["frequency"] == "season":
        is_stamped = months % 3 == (data["time"].values[0].month - 1) % 3
        return _on_months(data, months[is_stamped], months_a_step=3)
    if data.attrs["frequency"] == "mon":
        return _on_months(data, months)
    return mean_by_month(data, months, min(coverage, sampling.LEAST_OF_A_MONTH))


def _with_mean_coverage(means: xr.DataArray, data: xr.DataArray, stretches: list[Stretch]) -> xr.DataArray:
    """Carry the coverage of an area mean's steps over to the means of these stretches of them."""
    if "coverage" not in data.coords:
        return means
    shares = data.copy(data=data["coverage"].variable.set_dims(data.sizes).fillna(0).data)
    plain = shares.assign_attrs(frequency="irregular")  # so that they are averaged with no estimate for gaps
    return means.assign_coords(coverage=(means.dims, stretch_means(plain, stretches, 0)))


def _season_years(data: xr.DataArray, months: tuple[int, ...]) -> np.ndarray:
    """Give the year that names each step's season: that of a December in DJF is the next one."""
    return timeaxis.years(data) + (timeaxis.months(data) > months[-1])


def _in_seasons(data: xr.DataArray, years: np.ndarray, months: tuple[int, ...]) -> xr.DataArray:
    """Keep the steps of a season in these years, and name the years that are dropped."""
    in_season = np.isin(timeaxis.months(data), months)
    year_of_step = _season_years(data, months)
    kept = in_season & np.isin(year_of_step, years)
    dropped = sorted(set(year_of_step[in_season & ~kept].tolist()))
    if dropped:
        what = "years" if months == WHOLE_YEAR else "seasons"
        notes.note(f"Incomplete {what} were dropped: {', '.join(map(str, dropped))}.")
    if not kept.any():
        raise Declined("No time step lies in the season.")
    return data if kept.all() else data.isel(time=kept)


def _on_months(data: xr.DataArray, months: np.ndarray, months_a_step: int = 1) -> xr.DataArray:
    """Give monthly or seasonal data a step for each of these months, with missing values where they have none."""
    if data.sizes["time"] == len(months):
        return data
    sample = data["time"].values[0]
    stamps = timeaxis.regular_axis(sample, months, "mon")["time"]
    first_months = months + 1 - months_a_step // 2  # a season is stamped in its middle month
    days = [timeaxis.days_in(sample, 0, month, months_a_step) for month in first_months.tolist()]
    return data.drop_vars("days").reindex(time=stamps).assign_coords(days=("time", np.array(days, float)))


def _is_coarse(data: xr.DataArray) -> bool:
    """Tell whether the steps are a month or longer, with at most one in each month."""
    return bool(np.median(data["days"].values) >= 28 and np.diff(timeaxis.steps(data) // MONTH).all())


def _at_most_monthly(data: xr.DataArray, coverage: float) -> xr.DataArray:
    """Reduce finer data to months, of which the first and the last are as long as the record makes them."""
    if data.attrs["frequency"] in ("yr", "season", "mon") or _is_coarse(data):
        return data
    least = min(coverage, sampling.LEAST_OF_A_MONTH)
    return mean_by_month(data, months_spanned(data), least, cut_ends=True)


def months_spanned(data: xr.DataArray) -> np.ndarray:
    """List the months from the first step to the last that lie in the item's season, as year * 12 + month - 1."""
    first, last = timeaxis.steps(data.isel(time=[0, -1])) // MONTH
    months = np.arange(first, last + 1)
    if season := data.attrs.get("season"):
        return months[np.isin(months % 12 + 1, season_months(season))]
    return months


def mean_by_month(data: xr.DataArray, months: np.ndarray, coverage: float, cut_ends: bool = False) -> xr.DataArray:
    """Average finer data in each of these months. With `cut_ends`, the first and last may be part months."""
    data = data.transpose("time", ...)
    axis = timeaxis.regular_axis(data["time"].values[0], months, "mon")
    days = axis["days"][1]
    stretches = _stretches(timeaxis.steps(data) // MONTH, months, days, calendar_month=True)
    if cut_ends:
        for end in (0, -1):
            days[end] = min(days[end], data["days"].values[stretches[end].steps].sum())
            stretches[end] = Stretch(stretches[end].steps, days[end])
    means = _with_axis(data, stretch_means(data, stretches, coverage), axis).assign_attrs(frequency="mon")
    return _with_mean_coverage(means, data, stretches)


def _stretches(labels: np.ndarray, wanted: np.ndarray, days: np.ndarray, calendar_month: bool = False) -> list[Stretch]:
    """Find the steps that carry each wanted label. Labels ascend."""
    starts = np.searchsorted(labels, wanted, "left").tolist()
    stops = np.searchsorted(labels, wanted, "right").tolist()
    stretches = []
    for start, stop, length in zip(starts, stops, days, strict=True):
        stretches.append(Stretch(slice(start, stop), length, calendar_month))
    return stretches


def _table(data: xr.DataArray, year_of_step: np.ndarray) -> year_means.Table:
    months = timeaxis.months(data)
    if data.attrs["frequency"] == "yr":  # one column, in whichever months the years are stamped
        months = np.full(len(year_of_step), 7)
    return year_means.Table.of(year_of_step, months, data["days"].values)


def _with_axis(data: xr.DataArray, values: Any, axis: dict[str, Any]) -> xr.DataArray:
    """Label values whose first axis takes the place of the item's time, or which have none if `axis` is empty."""
    first_dim = [name for name in ("time", "month") if name in axis]
    return xr.DataArray(values, coordinates_without(data, "time") | axis, [*first_dim, *data.dims[1:]])
