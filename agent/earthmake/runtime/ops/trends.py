"""Linear trends, with intervals that allow for autocorrelation."""

from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ..core import notes, sampling, timeaxis, units
from ..core import series as records
from ..core.declare import operation
from ..core.estimates import LEAST_COVERAGE, ratio
from ..core.kinds import Kind
from ..core.periods import YEAR
from .parameters import Confidence, check_confidence, check_fraction

YEARS_IN = {"year": 1, "decade": 10, "century": 100}
LEAST_YEARS, FEW_YEARS = 3, 20


def _trend(kind: Kind, per: str, confidence: float, coverage: float) -> Kind:
    check_confidence(confidence)
    check_fraction("coverage", coverage)
    records.require_record(kind, "A trend", LEAST_YEARS, LEAST_YEARS)
    sampling.require_coverage(kind, coverage)
    if kind.period and (years := (kind.period.stop - kind.period.start) / YEAR) < FEW_YEARS:
        notes.warn(f"A trend over {years:.0f} years mostly shows variability, and its interval may be too narrow.")
    own = records.difference_units(kind)
    rate = own and units.quotient(own, per)
    return kind.without("time").but(units=rate, difference=True, name=f"trend of {kind.name}")


@operation(gives=_trend, acts="varies", version=2)
def trend(
    data: xr.DataArray,
    per: Annotated[Literal["year", "decade", "century"], "the trend's unit of time"] = "decade",
    confidence: Confidence = 0.95,
    coverage: Annotated[
        float, "least fraction of the steps that must have data, else the trend is missing"
    ] = LEAST_COVERAGE,
) -> xr.DataArray:
    """Fit a least-squares linear trend, with a confidence interval and a p-value.

    The interval uses Student's t with the effective sample size n (1 - r) / (1 + r), where r is the lag-1
    autocorrelation of the residuals, or zero if that is negative (Santer et al. 2008, Int. J. Climatol. 28, 1703).
    Each calendar month of monthly data has its own intercept, so the seasonal cycle does not enter. The trend is
    missing where the data's mean date is over a tenth of the period from its middle, unless `coverage` is lowered.
    """
    time, months = timeaxis.decimal_years(data) / YEARS_IN[per], timeaxis.months(data)
    record, report_coverage = notes.later(), records.coverage_reporter("A trend", coverage)

    def fit(series: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, ...]:
        report_coverage(series)
        n = np.isfinite(series).sum(-1)
        slope, residuals, spread = records.about_line(series, time, months)
        slope = np.where(records.stands_for_period(series, time, coverage) & (n >= LEAST_YEARS), slope, np.nan)
        lag1 = np.clip(records.lag1(residuals), 0, 1)
        freedom = (n - len(np.unique(months)) + 1) * (1 - lag1) / (1 + lag1) - 2
        variance = ratio(np.nansum(residuals**2, -1), freedom) * records.sparse_inflation(residuals, shares)
        error = np.sqrt(ratio(variance, spread))
        low, high, p = records.t_test(slope, error, freedom, confidence)
        if (np.isfinite(slope) & ~np.isfinite(low)).any():
            record("warning", "The residuals are too few or too persistent to give the trend an interval.")
        return slope, low, high, p, n.astype(float)

    fitted = records.reduced(records.as_difference(data), fit, "low", "high", "p", "n", with_coverage=True)
    interval = f"{confidence * 100:g}% confidence, allowing for autocorrelation"
    return fitted.assign_attrs(interval=interval, counted="time step")
