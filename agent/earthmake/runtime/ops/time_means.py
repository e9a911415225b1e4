"""Means over time, each weighted by the length of its steps in the data's own calendar."""

from statistics import fmean
from typing import Annotated, Any

import numpy as np
import xarray as xr

from ..core import notes, timeaxis
from ..core.align import aligned
from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind
from ..core.periods import MONTH, YEAR, Period, season_months
from .parameters import check_fraction
from .selection import in_period, within

Coverage = Annotated[float, "least fraction of the days that must have data, else the mean is missing"]
WHOLE_YEAR = tuple(range(1, 13))


def _whole_seasons(period: Period, months: tuple[int, ...]) -> Period:
    """The years, each named for its last month, whose season lies wholly inside the period."""
    end, start = months[-1] * MONTH, (months[-1] - len(months)) * MONTH
    first, last = -((start - period.start) // YEAR), (period.stop - end) // YEAR
    if first > last:
        raise Declined(f"The period {period} holds no complete {'year' if months == WHOLE_YEAR else 'season'}.")
    return Period(first * YEAR, (last + 1) * YEAR)


def _yearly(kind: Kind, coverage: float, season: str = "") -> Kind:
    kind.require("time")
    check_fraction("coverage", coverage)
    months = season_months(season) if season else WHOLE_YEAR
    if kind.season and not set(months) <= set(season_months(kind.season)):
        raise Declined(f"The data hold {kind.season} only. Use `seasonal_mean` with that season.")
    if kind.frequency == "yr":
        if season and not kind.season:
            raise Declined(f"A mean over {season} needs monthly data, and these are yearly.")
        if kind.season and months != season_months(kind.season):
            raise Declined(f"The data are means over {kind.season} already.")
        return kind
    if kind.frequency == "season" and season:
        raise Declined(f"A mean over {season} needs monthly data, and these are seasonal.")
    return kind.but(frequency="yr", season=season, period=kind.period and _whole_seasons(kind.period, months))


@operation(gives=_yearly)
def annual_mean(data: xr.DataArray, coverage: Coverage = 0.9) -> xr.DataArray:
    """Mean of each calendar year, weighted by month length.

    Years that the record covers in part are dropped. Yearly data are passed on as they are.
    """
    return _mean_by_year(data, WHOLE_YEAR, coverage)


@operation(gives=_yearly)
def seasonal_mean(
    data: xr.DataArray, season: Annotated[str, "DJF, JJAS, Sep or Nov-Mar"], coverage: Coverage = 0.9
) -> xr.DataArray:
    """Mean of one season in each year, weighted by month length.

    A season belongs to the year of its last month, so December joins the following January. Incomplete seasons
    at the ends of the record are dropped.
    """
    return _mean_by_year(data, season_months(season), coverage)


def _monthly(kind: Kind, coverage: float) -> Kind:
    kind.require("time")
    check_fraction("coverage", coverage)
    if kind.frequency in ("yr", "season"):
        raise Declined("Monthly means need data that are monthly or finer.")
    period = kind.period and Period(kind.period.start // MONTH * MONTH, -(-kind.period.stop // MONTH) * MONTH)
    return kind.but(frequency="mon", period=period)


@operation(gives=_monthly)
def monthly_mean(data: xr.DataArray, coverage: Coverage = 0.9) -> xr.DataArray:
    """Mean of each month. Monthly data are passed on as they are."""
    if data.attrs["frequency"] == "mon":
        return data
    months = timeaxis.steps(data) // MONTH
    every = np.arange(months[0], months[-1] + 1)
    if season := data.attrs.get("season"):
        every = every[np.isin(every % 12 + 1, season_months(season))]
    return _group_means(data, months, every, timeaxis.regular_axis(data["time"].values[0], every, "mon"), coverage)


def _time_mean(kind: Kind, coverage: float) -> Kind:
    check_fraction("coverage", coverage)
    partial = kind.period and not kind.period.aligned(YEAR) and kind.period.stop - kind.period.start > YEAR
    if "time" in kind.dims and partial and not kind.difference and not kind.season:
        notes.warn(f"The mean over {kind.period} is not over whole years, so some seasons weigh more than others.")
    return kind.without("time", "month")


@operation(gives=_time_mean)
def time_mean(data: xr.DataArray, coverage: Coverage = 0.9) -> xr.DataArray:
    """Mean over all time steps, or over the months of a climatology, weighted by their length.

    Data with no time axis are passed on as they are.
    """
    dim = "time" if "time" in data.dims else "month"
    return _weighted_mean(data, dim, coverage) if dim in data.dims else data


def _climatology(kind: Kind, coverage: float) -> Kind:
    kind.require("time", "month")
    if "month" in kind.dims:
        return kind
    _monthly(kind, coverage)
    if kind.period and kind.period.stop - kind.period.start < YEAR and not kind.season:
        raise Declined(f"A climatology needs a whole year, and the data cover {kind.period}.")
    return kind.without("time").but(dims=kind.dims - {"time"} | {"month"})


@operation(gives=_climatology)
def climatology(data: xr.DataArray, coverage: Coverage = 0.9) -> xr.DataArray:
    """Mean of each calendar month over the years: the seasonal cycle. A climatology is passed on as it is."""
    return data if "month" in data.dims else _mean_by_month(data, coverage)


def _anomaly(kind: Kind, baseline: str | None, coverage: float) -> Kind:
    kind.require("time")
    check_fraction("coverage", coverage)
    base = within(kind, baseline) if baseline else kind
    if kind.frequency != "yr" and base.period and base.period.stop - base.period.start < YEAR:
        raise Declined(f"The baseline needs a whole year, and is {base.period}.")
    return kind.but(difference=True, name=f"{kind.name} anomaly")


@operation(gives=_anomaly)
def anomaly(
    data: xr.DataArray,
    baseline: Annotated[str | None, "the reference period; by default the whole record"] = None,
    coverage: Coverage = 0.9,
) -> xr.DataArray:
    """Departure from the baseline's mean. Data finer than yearly depart from the mean of their calendar month."""
    base = in_period(data, baseline) if baseline else data
    yearly = data.attrs["frequency"] == "yr"
    left, right = aligned(data, _weighted_mean(base, "time", coverage) if yearly else _mean_by_month(base, coverage))
    return left - right


def _mean_by_month(data: xr.DataArray, coverage: float) -> xr.DataArray:
    months, years = timeaxis.months(data), timeaxis.years(data)
    present: list[int] = np.unique(months).tolist()
    sample = data["time"].values[0]
    means = [_weighted_mean(data.isel(time=months == month), "time", coverage) for month in present]
    days = [fmean(timeaxis.days_in(sample, y, month) for y in set(years[months == month])) for month in present]
    cycle = xr.concat(means, "month", coords="minimal", compat="override", join="override")
    return cycle.assign_coords(month=present, days=("month", days))


def _mean_by_year(data: xr.DataArray, months: tuple[int, ...], coverage: float) -> xr.DataArray:
    if data.attrs["frequency"] == "yr":
        return data
    record = Period.parse(data.attrs["period"]) if data.attrs.get("season") else timeaxis.covered(data)
    whole = _whole_seasons(record, months)
    years = np.arange(whole.start // YEAR, whole.stop // YEAR)
    month = timeaxis.months(data)
    year = timeaxis.years(data) + (month > months[-1])
    in_season = np.isin(month, months)
    kept = in_season & np.isin(year, years)
    if dropped := sorted(set(year[in_season & ~kept].tolist())):
        what = "years" if months == WHOLE_YEAR else "seasons"
        notes.note(f"Incomplete {what} were dropped: {', '.join(map(str, dropped))}.")
    sample = data["time"].values[0]
    axis = timeaxis.regular_axis(sample, years, "yr")
    first = months[-1] - len(months) + 1
    axis["days"] = ("time", np.array([timeaxis.days_in(sample, y, first, len(months)) for y in years.tolist()], "f8"))
    return _group_means(data if kept.all() else data.isel(time=kept), year[kept], years, axis, coverage)


def _weighted_mean(data: xr.DataArray, dim: str, coverage: float) -> xr.DataArray:
    days = data["days"].variable.astype(float)
    total, counted = (data.fillna(0) * days).sum(dim, skipna=False), (data.notnull() * days).sum(dim, skipna=False)
    return total.copy(data=_ratio(total.data, counted.data, float(days.sum()), coverage))


def _group_means(
    data: xr.DataArray, groups: np.ndarray, every: np.ndarray, axis: dict[str, Any], coverage: float
) -> xr.DataArray:
    """Means over runs of steps with the same ascending group number, on the new axis that `every` numbers."""
    data = data.transpose("time", ...)
    shape = (-1,) + (1,) * (data.ndim - 1)
    days, values = data["days"].values.astype(float).reshape(shape), data.data
    missing = np.isnan(values)
    total, counted = (_sum_runs(part * days, groups) for part in (np.where(missing, 0, values), ~missing))
    present = np.isin(every, groups)
    rows = np.clip(np.cumsum(present) - 1, 0, None)
    if not present.all():
        total, counted = total[rows], counted[rows] * present.reshape(shape)
    means = _ratio(total, counted, axis["days"][1].reshape(shape), coverage)
    others = {name: coord.variable for name, coord in data.coords.items() if "time" not in coord.dims}
    return xr.DataArray(means, dims=data.dims, coords={**others, **axis})


def _sum_runs(values: Any, groups: np.ndarray) -> Any:
    """Sums along the first axis. A Dask array is summed within each chunk first, so memory stays flat."""
    starts = np.flatnonzero(np.diff(groups, prepend=groups[0] - 1))
    if isinstance(values, np.ndarray):
        return np.add.reduceat(values, starts, axis=0)

    def by_chunk(array: Any, labels: np.ndarray) -> tuple[Any, np.ndarray]:
        parts = np.split(labels, np.cumsum(array.chunks[0])[:-1])
        sizes = tuple(len(np.unique(part)) for part in parts)
        summed = array.map_blocks(
            lambda block, block_id: _sum_runs(block, parts[block_id[0]]),
            chunks=(sizes, *array.chunks[1:]),
            meta=np.empty((0,) * array.ndim),
        )
        return summed, np.concatenate([np.unique(part) for part in parts])

    partial, labels = by_chunk(values, groups)
    edges = np.searchsorted(labels, labels[np.cumsum(partial.chunks[0]) - 1], side="right")
    return by_chunk(partial.rechunk({0: tuple(np.diff(np.unique(edges), prepend=0).tolist())}), labels)[0]


def _ratio(total: Any, counted: Any, days: Any, coverage: float) -> Any:
    record = notes.later()

    def divide(total: np.ndarray, counted: np.ndarray, share: np.ndarray) -> np.ndarray:
        if ((share > 0) & (share < 0.999)).any():
            record(
                "warning",
                "Some time steps have no data. A mean is over the steps present, "
                f"and is missing where they cover under {coverage:.0%} of its days.",
            )
        enough = (share > 0) & (share >= coverage - 1e-9)
        return np.where(enough, total / np.where(enough, counted, 1), np.nan)

    if hasattr(total, "map_blocks"):
        share = (counted / days).rechunk(total.chunks)
        return total.map_blocks(divide, counted.rechunk(total.chunks), share, meta=np.empty((0,) * total.ndim))
    return divide(np.asarray(total), np.asarray(counted), np.asarray(counted / days))
