"""How a quantity varies: from year to year, and through the seasons."""

from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ..core import notes, sampling, timeaxis
from ..core import series as records
from ..core.declare import operation
from ..core.errors import Declined
from ..core.estimates import LEAST_COVERAGE, ratio
from ..core.kinds import Kind
from .parameters import check_fraction

Coverage = Annotated[float, "least fraction of the years that must have data, else the result is missing"]
LEAST_YEARS, FEW_YEARS = 5, 20


def _as_spread(kind: Kind, name: str) -> Kind:
    return kind.but(difference=True, spread=True, name=name, units=records.difference_units(kind))


def _variability(kind: Kind, coverage: float) -> Kind:
    kind.require("time")
    check_fraction("coverage", coverage)
    sampling.require_coverage(kind, coverage)
    if kind.frequency != "yr":
        if not kind.difference:
            notes.warn("The standard deviation is that of all time steps, so it holds the seasonal cycle too.")
        return _as_spread(kind.without("time"), f"standard deviation of {kind.name}")
    years = int(kind.period.years) if kind.period else FEW_YEARS
    if years < LEAST_YEARS:
        raise Declined(f"Interannual variability needs at least {LEAST_YEARS} years, and the data cover {kind.period}.")
    if years < FEW_YEARS:
        notes.warn(f"A standard deviation of {years} years is uncertain by about {(2 * years - 4) ** -0.5:.0%}.")
    return _as_spread(kind.without("time"), f"interannual standard deviation of {kind.name.removesuffix(' anomaly')}")


@operation(gives=_variability, acts="varies", version=2)
def variability(
    data: xr.DataArray,
    detrend: Annotated[bool, "take the linear trend out first"] = True,
    coverage: Coverage = LEAST_COVERAGE,
) -> xr.DataArray:
    """Give the standard deviation over time. It divides by n - 2 about a trend, and by n - 1 about the mean.

    For interannual variability, put `annual_mean` or `seasonal_mean` before it.
    """
    years, months = timeaxis.decimal_years(data), timeaxis.months(data)
    report_coverage = records.coverage_reporter("A standard deviation", coverage)

    def deviation(series: np.ndarray) -> np.ndarray:
        report_coverage(series)
        if detrend:
            residuals = records.about_line(series, years, np.zeros_like(months))[1]
        else:
            residuals = records.departures(series, np.zeros_like(months))
        n = np.isfinite(series).sum(-1)
        enough = records.stands_for_period(series, years, coverage) & (n >= 3)
        freedom = n - 2 if detrend else n - 1
        return np.sqrt(_evenly_summed(residuals**2, months) / np.where(enough, freedom, np.nan))

    return records.reduced(records.as_difference(data), deviation)


def _evenly_summed(squares: np.ndarray, months: np.ndarray) -> np.ndarray:
    """Sum along the last axis, with each calendar month weighing as much as it would without gaps."""
    total = np.zeros(squares.shape[:-1])
    for month in np.unique(months):
        of_month = squares[..., months == month]
        total += ratio(np.nansum(of_month, -1), np.isfinite(of_month).sum(-1)) * of_month.shape[-1]
    return np.asarray(total * np.isfinite(squares).mean(-1))


def _seasonality(kind: Kind, measure: str) -> Kind:
    if "month" not in kind.dims or kind.season:
        raise Declined("It needs a climatology of all twelve months. Put `climatology` before it.")
    result = kind.without("month")
    if measure == "amplitude":
        return _as_spread(result, f"amplitude of the annual harmonic of {kind.name}")
    if measure == "range":
        return _as_spread(result, f"peak-to-peak amplitude of {kind.name}")
    what = "the annual harmonic's peak" if measure == "phase" else "the highest value"
    return result.but(units="1", scale="month", difference=False, name=f"month of {what} of {kind.name}")


@operation(gives=_seasonality, acts="computes")
def seasonality(
    data: xr.DataArray, measure: Annotated[Literal["amplitude", "phase", "range", "peak_month"], "which measure"]
) -> xr.DataArray:
    """Give the size or timing of a seasonal cycle.

    `amplitude` and `phase` are A and m of the first harmonic, A cos(2 pi (month - m) / 12), so 1 is mid-January and
    7 mid-July. `range` is the highest month minus the lowest, and `peak_month` the highest one's number.
    """
    if data.sizes["month"] != 12:
        raise Declined(f"It needs all twelve months, and the climatology has {data.sizes['month']}.")
    cycle = records.as_difference(data)
    span = cycle.max("month", skipna=False) - cycle.min("month", skipna=False)
    if measure == "range":
        return span
    if measure == "peak_month":
        return (cycle.fillna(-np.inf).argmax("month") + 1.0).where(span > 0)
    angle = 2 * np.pi * data["month"].variable / 12
    cosine = (cycle * np.cos(angle)).sum("month", skipna=False) / 6
    sine = (cycle * np.sin(angle)).sum("month", skipna=False) / 6
    amplitude = (cosine**2 + sine**2) ** 0.5
    if measure == "amplitude":
        return amplitude
    month = (np.arctan2(sine, cosine) * 6 / np.pi - 0.5) % 12 + 0.5  # from 0.5, the start of January
    return month.where(
        (span > 0) & (amplitude > 1e-6 * span)
    )  # without an annual harmonic, its phase is rounding noise
