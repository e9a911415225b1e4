"""Means over time, each weighted by the length of its steps in the data's own calendar, and unbiased by gaps."""

from typing import Annotated

import xarray as xr

from ..core import averaging, sampling
from ..core.align import aligned
from ..core.averaging import WHOLE_YEAR
from ..core.chunks import with_summary
from ..core.declare import Cost, Splits, operation
from ..core.errors import Declined
from ..core.estimates import LEAST_COVERAGE
from ..core.kinds import Kind
from ..core.periods import MONTH, non_empty, season_months
from ..core.sampling import within
from ..core.timeaxis import in_period
from .parameters import check_fraction

Coverage = Annotated[float, "least fraction of the days that must have data, else the mean is missing"]
_BY_YEAR = Cost(maps=40, maps_a_year=4)  # the running sums of each calendar month and of each year


def _check_season(kind: Kind, season: str, months: tuple[int, ...]) -> None:
    if kind.season and not set(months) <= set(season_months(kind.season)):
        raise Declined(f"The data hold {kind.season} only. Use `seasonal_mean` with that season.")
    if kind.frequency == "yr" and season and not kind.season:
        raise Declined(f"A mean over {season} needs monthly data, and these are yearly.")
    if kind.frequency == "yr" and kind.season and months != season_months(kind.season):
        raise Declined(f"The data are means over {kind.season} already.")
    if kind.frequency == "season" and season:
        raise Declined(f"A mean over {season} needs monthly data, and these are seasonal.")


def _yearly(kind: Kind, coverage: float, season: str = "") -> Kind:
    """Give the kind of yearly means, with the whole seasons as its period and those that lack data as its gaps."""
    kind.require("time")
    check_fraction("coverage", coverage)
    months = season_months(season) if season else WHOLE_YEAR
    _check_season(kind, season, months)
    sampling.require_whole_day(kind)
    if kind.frequency == "yr":
        return kind
    yearly = kind.but(frequency="yr", season=season)
    if kind.period is None:
        return yearly
    sampling.require_every_month(kind.but(season=season))
    years = averaging.whole_seasons(kind.period, months)
    gaps = sampling.missing_years(kind, years, months, coverage)
    if gaps == (years,):
        raise Declined(
            f"No year of {years} has data for {coverage:.0%} of its {season or 'months'}. Add the missing files."
        )
    return yearly.but(period=years, gaps=gaps)


@operation(gives=_yearly, acts="averages", version=2, splits=Splits(years=True, tiles=True), cost=_BY_YEAR)
def annual_mean(data: xr.DataArray, coverage: Coverage = LEAST_COVERAGE) -> xr.DataArray:
    """Average each calendar year, weighting by month length.

    The mean is sum(days * value) / sum(days), in the data's own calendar. A year that lacks months is the climatology
    plus the mean anomaly of the others, both fitted by least squares. Years in which the record begins or ends part
    way are dropped. Yearly data are passed on as they are.
    """
    return averaging.mean_by_year(data, WHOLE_YEAR, coverage)


@operation(
    gives=_yearly, acts="averages", version=2, splits=Splits(years=True, year_before=True, tiles=True), cost=_BY_YEAR
)
def seasonal_mean(
    data: xr.DataArray, season: Annotated[str, "DJF, JJAS, Sep or Nov-Mar"], coverage: Coverage = LEAST_COVERAGE
) -> xr.DataArray:
    """Average one season in each year, weighting by month length. Missing months are treated as in `annual_mean`.

    A season belongs to the year of its last month, so December joins the following January. Incomplete seasons
    at the ends of the record are dropped.
    """
    return averaging.mean_by_year(data, season_months(season), coverage)


def _monthly(kind: Kind, coverage: float) -> Kind:
    kind.require("time")
    check_fraction("coverage", coverage)
    if kind.frequency in ("yr", "season"):
        raise Declined("Monthly means need data that are monthly or finer.")
    sampling.require_whole_day(kind)
    if kind.period is None:
        return kind.but(frequency="mon")
    # A month that lacks only some of its days may still get a mean, so it is no gap.
    gaps = non_empty(gap.narrowed_to(MONTH) for gap in kind.gaps)
    return kind.but(frequency="mon", period=kind.period.widened_to(MONTH), gaps=tuple(gaps))


@operation(gives=_monthly, acts="averages", version=2, splits=Splits(years=True, tiles=True), cost=Cost(maps=16))
def monthly_mean(data: xr.DataArray, coverage: Coverage = LEAST_COVERAGE) -> xr.DataArray:
    """Average each month. Monthly data are passed on as they are.

    Each hour of the day keeps its weight however often it is missing, and a month that lacks over 6 hours of the day
    is missing. Where days are missing, the mean is read off their least-squares line at the middle of the month.
    """
    if data.attrs["frequency"] == "mon":
        return data
    return averaging.mean_by_month(data, averaging.months_spanned(data), coverage)


def _time_mean(kind: Kind, coverage: float) -> Kind:
    check_fraction("coverage", coverage)
    sampling.require_coverage(kind, coverage)
    return kind.without("time", "month").but(own_mean=kind.own_mean or _has_several_years(kind))


def _has_several_years(kind: Kind) -> bool:
    return "time" in kind.dims and kind.period is not None and kind.period.years >= 2


@operation(gives=_time_mean, acts="averages", version=2, splits=Splits(tiles=True), cost=_BY_YEAR)
def time_mean(data: xr.DataArray, coverage: Coverage = LEAST_COVERAGE) -> xr.DataArray:
    """Average over time, or over the months of a climatology, weighting by the length of the steps.

    Over more than a year it is the mean of the `climatology`, so that part years and gaps favour no season.
    Data with no time axis are passed on as they are.
    """
    if "time" in data.dims:
        return averaging.overall_mean(data, coverage)
    if "month" in data.dims:
        return averaging.mean_of_cycle(data, coverage)
    return data


def _climatology(kind: Kind, coverage: float) -> Kind:
    kind.require("time", "month")
    if "month" in kind.dims:
        return kind
    _monthly(kind, coverage)
    if kind.period and kind.period.years < 1 and not kind.season:
        raise Declined(f"A climatology needs a whole year, and the data cover {kind.period}.")
    sampling.require_coverage(kind, coverage)
    return kind.without("time").but(dims=kind.dims - {"time"} | {"month"}, own_mean=_has_several_years(kind))


@operation(gives=_climatology, acts="averages", version=2, splits=Splits(tiles=True), cost=_BY_YEAR)
def climatology(data: xr.DataArray, coverage: Coverage = LEAST_COVERAGE) -> xr.DataArray:
    """Average each calendar month over the years, for the seasonal cycle. A climatology is passed on as it is.

    With gaps, month and year effects are fitted by least squares, and the cycle is that of the period's middle. It is
    missing where the data's mean date is over a tenth of the period from there, unless `coverage` is lowered.
    """
    if "month" in data.dims:
        return data
    return averaging.seasonal_cycle(data, coverage)


def _anomaly(kind: Kind, baseline: str | None, coverage: float) -> Kind:
    kind.require("time")
    check_fraction("coverage", coverage)
    base = within(kind, baseline) if baseline else kind
    if kind.frequency != "yr" and base.period and base.period.years < 1:
        raise Declined(f"The baseline needs a whole year, and is {base.period}.")
    sampling.require_enough_years(base, coverage)  # a month that never has data gets no anomaly, which biases none
    return kind.but(difference=True, name=f"{kind.name.removesuffix(' anomaly')} anomaly", baseline=base.period)


@operation(gives=_anomaly, acts="departs", version=2, splits=Splits(tiles=True), cost=_BY_YEAR)
def anomaly(
    data: xr.DataArray,
    baseline: Annotated[str | None, "the reference period; by default the period that all the items share"] = None,
    coverage: Coverage = LEAST_COVERAGE,
) -> xr.DataArray:
    """Subtract the baseline's mean. Data finer than yearly depart from the mean of their calendar month."""

    def climate_of(record: xr.DataArray) -> xr.DataArray:
        base = in_period(record, baseline) if baseline else record
        if record.attrs["frequency"] == "yr":
            return averaging.overall_mean(base, coverage).drop_vars("too_short", errors="ignore")
        return averaging.seasonal_cycle(base, coverage)

    values, climate = aligned(*with_summary(data, climate_of))
    return values - climate
