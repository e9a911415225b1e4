"""The change between two periods, with a test that allows for autocorrelation."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import xarray as xr

from ..core import notes, sampling, timeaxis, units
from ..core import series as records
from ..core.declare import operation
from ..core.errors import Declined
from ..core.estimates import LEAST_COVERAGE, mean_at_middle, ratio
from ..core.kinds import Kind
from ..core.periods import Period
from ..core.sampling import within
from ..core.timeaxis import in_period
from .parameters import Confidence, check_confidence, check_fraction, confidence_in_words

Coverage = Annotated[float, "least fraction of each period's years that must have data, else the change is missing"]
LEAST_YEARS = 5  # of each period, for an interval


def _change(kind: Kind, period: str, baseline: str, percent: bool, confidence: float, coverage: float) -> Kind:
    records.require_yearly(kind)
    check_fraction("coverage", coverage)
    check_confidence(confidence)
    later, earlier = within(kind, period), within(kind, baseline)
    sampling.require_coverage(later, coverage)
    sampling.require_coverage(earlier, coverage)
    result = later.without("time").but(difference=True, baseline=earlier.period)
    name = kind.name.removesuffix(" anomaly")
    if not percent:
        return result.but(units=records.difference_units(kind), name=f"change of {name}")
    if kind.difference or kind.scale != "linear" or (kind.units and units.is_temperature(kind.units)):
        raise Declined("A change in percent has no meaning for a temperature, a direction or an anomaly.")
    return result.but(units="%", name=f"relative change of {name}")


@operation(gives=_change, acts="varies", version=2)
def change(
    data: xr.DataArray,
    period: Annotated[str, "the later period: 2081/2100"],
    baseline: Annotated[str, "the period that it is measured from: 1850/1900"],
    percent: Annotated[bool, "give it in percent of the baseline's mean"] = False,
    confidence: Confidence = 0.95,
    coverage: Coverage = LEAST_COVERAGE,
) -> xr.DataArray:
    """Subtract the mean of a baseline's years from that of a period's, with a confidence interval and a p-value.

    The test is Welch's, against the variability about each period's own linear trend. The variance of a mean is
    raised by (1 + r) / (1 - r), where r is the residuals' lag-1 autocorrelation, corrected for its bias in short
    records, or zero if that is negative. Periods that overlap, or have under 5 years, get no interval. Where years are
    missing, a period's mean is read off its trend line at its middle.
    """
    years = timeaxis.years(data)
    days = data["days"].values
    in_later = np.isin(years, timeaxis.years(in_period(data, period)))
    in_earlier = np.isin(years, timeaxis.years(in_period(data, baseline)))
    report_coverage = records.coverage_reporter("A period's mean", coverage)

    def test(series: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, ...]:
        report_coverage(series[..., in_later | in_earlier])
        later = _Sample.of(series[..., in_later], years[in_later], days[in_later], coverage)
        earlier = _Sample.of(series[..., in_earlier], years[in_earlier], days[in_earlier], coverage)
        residuals = np.concatenate([later.residuals, earlier.residuals], -1)
        step_coverage = np.concatenate([shares[..., in_later], shares[..., in_earlier]], -1)
        sparse = records.sparse_inflation(residuals, step_coverage)
        with np.errstate(divide="ignore", invalid="ignore"):
            return _welch_test(later, earlier, sparse, percent, confidence)

    tested = records.reduced(records.as_difference(data), test, "low", "high", "p", with_coverage=True)
    if min(in_later.sum(), in_earlier.sum()) < LEAST_YEARS or Period.parse(period).overlaps(Period.parse(baseline)):
        notes.note("The periods overlap or are too short to give their difference an interval.")
        return tested.drop_vars(["low", "high"]).assign_coords(p=tested["p"].variable * np.nan)
    return tested.assign_attrs(interval=f"{confidence_in_words(confidence)}, allowing for autocorrelation")


@dataclass(frozen=True)
class _Sample:
    """One period of each series."""

    mean: np.ndarray
    count: np.ndarray  # of years with data
    residuals: np.ndarray  # about its trend
    squares: np.ndarray  # the sum of theirs
    lagged_products: np.ndarray  # likewise
    leverage: np.ndarray  # the variance of the mean, in variances of one year

    @classmethod
    def of(cls, series: np.ndarray, years: np.ndarray, days: np.ndarray, coverage: float) -> "_Sample":
        valid = np.isfinite(series)
        times = (years - np.average(years, weights=days)) / (np.ptp(years) + 1)
        mean, shift = mean_at_middle(series, valid * days, times)
        _, residuals, spread = records.about_line(series, times, np.zeros_like(years))
        lagged_products, squares = records.lagged_sums(residuals)
        count = valid.sum(-1)
        leverage = ratio(1, count) + ratio(shift**2, spread, otherwise=0)
        enough = records.stands_for_period(series, years.astype(float), coverage)
        return cls(np.where(enough, mean, np.nan), count, residuals, squares, lagged_products, leverage)

    def variance_of_mean(self, inflation: np.ndarray) -> np.ndarray:
        # A line fitted to persistent noise takes up more of its variance than two degrees of freedom would.
        freedom = np.maximum(self.count - 2 * inflation, self.count / 2)
        return np.asarray(self.squares / freedom * self.leverage * inflation)

    def freedom(self, inflation: np.ndarray) -> np.ndarray:
        return np.asarray(np.maximum((self.count - 2) / inflation, 2))


def _welch_test(
    later: _Sample, earlier: _Sample, sparse: np.ndarray, percent: bool, confidence: float
) -> tuple[np.ndarray, ...]:
    """Give the change, the ends of its interval, and its p-value."""
    lag1 = ratio(later.lagged_products + earlier.lagged_products, later.squares + earlier.squares, otherwise=0)
    # The residuals about two short lines show less persistence than the noise has.
    lag1 = np.clip(lag1 + (4 + 10 * lag1) / (later.count + earlier.count), 0, 0.9)
    inflation = (1 + lag1) / (1 - lag1)
    late = sparse * later.variance_of_mean(inflation)
    early = sparse * earlier.variance_of_mean(inflation)
    # The degrees of freedom are Welch and Satterthwaite's.
    uncertainty = late**2 / later.freedom(inflation) + early**2 / earlier.freedom(inflation)
    freedom = ratio((late + early) ** 2, uncertainty, otherwise=1)
    value = records.without_rounding(later.mean - earlier.mean, np.abs(earlier.mean))
    low, high, p = records.t_test(value, np.sqrt(late + early), freedom, confidence)
    if percent:
        size = np.abs(earlier.mean)
        value = 100 * ratio(value, size)
        # The error of a ratio, by the delta method. The p-value stays that of the difference.
        error = 100 * np.sqrt(late + early * (later.mean / earlier.mean) ** 2) / size
        low, high, _ = records.t_test(value, error, freedom, confidence)
    return value, low, high, p
