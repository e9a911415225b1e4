"""Linear trends, with intervals that allow for autocorrelation."""

from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ..core import notes, timeaxis, units
from ..core import series as records
from ..core.declare import operation
from ..core.kinds import Kind
from ..core.periods import YEAR
from .parameters import Confidence, check_confidence, check_fraction

YEARS_IN = {"year": 1, "decade": 10, "century": 100}
LEAST_YEARS, FEW_YEARS = 3, 20


def _trend(kind: Kind, per: str, confidence: float, coverage: float) -> Kind:
    check_confidence(confidence)
    check_fraction("coverage", coverage)
    records.require_record(kind, "A trend", LEAST_YEARS, LEAST_YEARS)
    if kind.period and (years := (kind.period.stop - kind.period.start) / YEAR) < FEW_YEARS:
        notes.warn(f"A trend over {years:.0f} years mostly shows variability, and its interval may be too narrow.")
    own = records.difference_units(kind)
    rate = own and units.quotient(own, per)
    return kind.without("time").but(units=rate, difference=True, name=f"trend of {kind.name}")


@operation(gives=_trend)
def trend(
    data: xr.DataArray,
    per: Annotated[Literal["year", "decade", "century"], "the trend's unit of time"] = "decade",
    confidence: Confidence = 0.95,
    coverage: Annotated[float, "least fraction of the steps that must have data, else the trend is missing"] = 0.8,
) -> xr.DataArray:
    """Least-squares linear trend, with a confidence interval and a p-value.

    The interval uses Student's t with the effective sample size n (1 - r) / (1 + r), where r is the lag-1
    autocorrelation of the residuals, or zero if that is negative (Santer et al. 2008, Int. J. Climatol. 28, 1703).
    Each calendar month of monthly data has its own intercept, so the seasonal cycle does not enter.
    """
    time, months = timeaxis.decimal_years(data) / YEARS_IN[per], timeaxis.months(data)
    record = notes.later()

    def fit(series: np.ndarray) -> tuple[np.ndarray, ...]:
        valid = np.isfinite(series)
        x, y = (np.nan_to_num(records.departures(np.where(valid, values, np.nan), months)) for values in (time, series))
        n = valid.sum(-1)
        if ((n > 0) & (n < len(time))).any():
            record("warning", f"Some steps have no data. A trend is missing where under {coverage:.0%} are left.")
        with np.errstate(divide="ignore", invalid="ignore"):
            spread = (x * x).sum(-1)
            slope = np.where(n >= max(coverage * len(time), LEAST_YEARS), (x * y).sum(-1) / spread, np.nan)
            residual = y - slope[..., None] * x
            squares = (residual**2).sum(-1)
            lag1 = np.clip(records.lag1(residual), 0, 1)
            freedom = (n - len(np.unique(months)) + 1) * (1 - lag1) / (1 + lag1) - 2
            error = np.sqrt(squares / np.where(freedom > 0, freedom, np.nan) / spread)
            low, high, p = records.t_test(slope, error, freedom, confidence)
            if (np.isfinite(slope) & ~np.isfinite(low)).any():
                record("warning", "The residuals are too few or too persistent to give the trend an interval.")
            return slope, low, high, p, n.astype(float)

    fitted = records.reduced(records.as_difference(data), fit, "low", "high", "p", "n")
    interval = f"{confidence * 100:g}% confidence, allowing for autocorrelation"
    return fitted.assign_attrs(interval=interval, counted="time step")
