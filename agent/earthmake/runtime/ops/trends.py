"""Linear trends, with intervals that allow for autocorrelation."""

from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ..core import notes, sampling, timeaxis, units
from ..core import series as records
from ..core.declare import Choice, Cost, Splits, operation
from ..core.estimates import LEAST_COVERAGE, ratio
from ..core.kinds import Kind
from ..core.periods import YEAR
from .parameters import Confidence, check_confidence, check_fraction

YEARS_IN = {"year": 1, "decade": 10, "century": 100}
LEAST_YEARS, FEW_YEARS = 3, 20
AUTOCORRELATED = (
    "The Mann-Kendall test takes the steps as independent, and these are not. For an interval that allows for that, "
    'ask for the "modified Mann-Kendall test", or `estimator: sen_modified`.'
)
ESTIMATORS = Choice(
    "trend estimator", "estimator", ("least_squares", "sen_modified"), ("least squares", "ols", "sen", "kendall")
)


def _trend(kind: Kind, per: str, confidence: float, coverage: float) -> Kind:
    check_confidence(confidence)
    check_fraction("coverage", coverage)
    records.require_record(kind, "A trend", LEAST_YEARS, LEAST_YEARS)
    sampling.require_coverage(kind, coverage)
    if kind.period and (years := (kind.period.stop - kind.period.start) / YEAR) < FEW_YEARS:
        notes.warn(f"A trend over {years:.0f} years mostly shows variability, and its interval may be too narrow.")
    difference = records.difference_units(kind)
    rate = difference and units.quotient(difference, per)
    return kind.without("time").but(units=rate, difference=True, name=f"trend of {kind.name}")


@operation(gives=_trend, acts="varies", version=2, choices=(ESTIMATORS,), splits=Splits(tiles=True), cost=Cost())
def trend(
    data: xr.DataArray,
    per: Annotated[Literal["year", "decade", "century"], "the trend's unit of time"] = "decade",
    confidence: Confidence = 0.95,
    coverage: Annotated[
        float, "least fraction of the steps that must have data, else the trend is missing"
    ] = LEAST_COVERAGE,
    estimator: Annotated[
        Literal["least_squares", "sen", "sen_modified"],
        "`sen` is Sen's slope with the Mann-Kendall test, and `sen_modified` lets that test allow for autocorrelation",
    ] = "least_squares",
) -> xr.DataArray:
    """Fit a linear trend, by least squares or as Sen's slope, with a confidence interval and a p-value.

    For least squares, the interval uses Student's t with the effective sample size n (1 - r) / (1 + r), where r is
    the residuals' lag-1 autocorrelation, or zero if that is negative (Santer et al. 2008, Int. J. Climatol. 28, 1703).
    Each calendar month of monthly data has its own intercept, so the seasonal cycle does not enter. The trend is
    missing where the data's mean date is over a tenth of the period from its middle, unless `coverage` is lowered.

    Sen's slope is the median of the slopes between all pairs of steps of one calendar month (Sen 1968, J. Am. Stat.
    Assoc. 63, 1379; Hirsch et al. 1982, Water Resour. Res. 18, 107). Its interval and p-value are Mann and Kendall's.
    The modified test raises their variance by (1 + r) / (1 - r).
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

    def fit_by_ranks(series: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, ...]:
        report_coverage(series)
        n = np.isfinite(series).sum(-1)
        _, residuals, _ = records.about_line(series, time, months)
        inflation = records.sparse_inflation(residuals, shares)
        lag1 = np.clip(records.lag1(residuals), 0, 0.95)
        if estimator == "sen_modified":
            inflation = inflation * (1 + lag1) / (1 - lag1)
        elif (lag1 * np.sqrt(n) > 1.96).any():
            record("warning", AUTOCORRELATED)
        results = np.full((4, *n.shape), np.nan)
        for cell in map(tuple, np.argwhere(records.stands_for_period(series, time, coverage) & (n >= LEAST_YEARS))):
            results[:, *cell] = _sens_slope(series[cell], time, months, float(inflation[cell]), confidence)
        return *results, n.astype(float)

    method = fit if estimator == "least_squares" else fit_by_ranks
    fitted = records.reduced(records.as_difference(data), method, "low", "high", "p", "n", with_coverage=True)
    interval = f"{confidence * 100:g}% confidence, allowing for autocorrelation"
    if estimator == "sen":
        interval = f"{confidence * 100:g}% confidence, by Mann-Kendall"
    return fitted.assign_attrs(interval=interval, counted="time step")


def _sens_slope(
    series: np.ndarray, time: np.ndarray, months: np.ndarray, inflation: float, confidence: float
) -> tuple[float, float, float, float]:
    """Give Sen's slope of one series, the ends of its interval, and the p-value of the Mann-Kendall test."""
    from scipy.special import ndtr, ndtri

    def variance_of_score(count: np.ndarray | int) -> float:
        return float(np.sum(count * (count - 1) * (2 * count + 5)) / 18)

    pairs, variance = [], 0.0
    for month in np.unique(months):
        in_month = (months == month) & np.isfinite(series)
        values, times = series[in_month], time[in_month]
        earlier, later = np.triu_indices(len(values), 1)
        pairs.append((values[later] - values[earlier]) / (times[later] - times[earlier]))
        variance += variance_of_score(len(values)) - variance_of_score(np.unique(values, return_counts=True)[1])
    slopes = np.sort(np.concatenate(pairs))
    slope = float(np.median(slopes))
    deviation = np.sqrt(variance * inflation)

    score = max(abs(np.sign(slopes).sum()) - 1, 0)  # with the correction for continuity
    p = float(2 * ndtr(-score / deviation)) if score else 1.0
    reach = ndtri((1 + confidence) / 2) * deviation
    lowest, highest = round((len(slopes) - reach) / 2) - 1, round((len(slopes) + reach) / 2)
    if lowest < 0 or highest >= len(slopes):  # too few pairs for this confidence
        return slope, np.nan, np.nan, p
    return slope, slopes[lowest], slopes[highest], p
