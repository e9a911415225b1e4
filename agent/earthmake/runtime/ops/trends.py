"""Linear trends, with intervals that allow for autocorrelation."""

from typing import Annotated, Literal

import numpy as np
import xarray as xr

from .. import notes, timeaxis, units
from ..declare import operation
from ..errors import Declined
from ..kinds import Kind
from ..periods import YEAR
from .parameters import check_confidence, check_fraction

YEARS_IN = {"year": 1, "decade": 10, "century": 100}
LEAST_YEARS, FEW_YEARS = 3, 20


def _trend(kind: Kind, per: str, confidence: float, coverage: float) -> Kind:
    kind.require("time")
    check_confidence(confidence)
    check_fraction("coverage", coverage)
    if kind.frequency not in ("yr", "season", "mon"):
        raise Declined("A trend needs monthly or yearly values. Put `monthly_mean` or `annual_mean` before it.")
    if kind.period:
        years = (kind.period.stop - kind.period.start) / YEAR
        if years < LEAST_YEARS:
            raise Declined(f"A trend needs at least {LEAST_YEARS} years, and the data cover {kind.period}.")
        if years < FEW_YEARS:
            notes.warn(f"A trend over {years:.0f} years mostly shows variability, and its interval may be too narrow.")
    rate = kind.units and units.quotient("K" if units.is_temperature(kind.units) else kind.units, per)
    return kind.without("time").but(units=rate, difference=True, name=f"trend of {kind.name}")


@operation(gives=_trend)
def trend(
    data: xr.DataArray,
    per: Annotated[Literal["year", "decade", "century"], "the trend's unit of time"] = "decade",
    confidence: Annotated[float, "the level of the interval"] = 0.95,
    coverage: Annotated[float, "least fraction of the steps that must have data, else the trend is missing"] = 0.8,
) -> xr.DataArray:
    """Least-squares linear trend, with a confidence interval and a p-value.

    The interval uses Student's t with the effective sample size n (1 - r) / (1 + r), where r is the lag-1
    autocorrelation of the residuals, or zero if that is negative (Santer et al. 2008, Int. J. Climatol. 28, 1703).
    Each calendar month of monthly data has its own intercept, so the seasonal cycle does not enter.
    """
    from scipy.special import stdtr, stdtrit

    time, months = timeaxis.decimal_years(data) / YEARS_IN[per], timeaxis.months(data)
    scale = units.conversion(data.attrs["units"], "K", True)[0] if units.is_temperature(data.attrs["units"]) else 1
    record = notes.later()

    def fit(series: np.ndarray) -> tuple[np.ndarray, ...]:
        valid = np.isfinite(series)
        x, y = np.where(valid, time, 0.0), np.where(valid, series, 0).astype(float) * scale
        for month in np.unique(months):
            steps = months == month
            count = np.maximum(valid[..., steps].sum(-1, keepdims=True), 1)
            for values in (x, y):
                values[..., steps] -= valid[..., steps] * values[..., steps].sum(-1, keepdims=True) / count
        n = valid.sum(-1)
        if ((n > 0) & (n < len(time))).any():
            record("warning", f"Some steps have no data. A trend is missing where under {coverage:.0%} are left.")
        with np.errstate(divide="ignore", invalid="ignore"):
            spread = (x * x).sum(-1)
            slope = np.where(n >= max(coverage * len(time), LEAST_YEARS), (x * y).sum(-1) / spread, np.nan)
            residual = y - slope[..., None] * x
            squares = (residual**2).sum(-1)
            lag1 = np.clip(np.nan_to_num((residual[..., 1:] * residual[..., :-1]).sum(-1) / squares), 0, 1)
            freedom = (n - len(np.unique(months)) + 1) * (1 - lag1) / (1 + lag1) - 2
            error = np.sqrt(squares / np.where(freedom > 0, freedom, np.nan) / spread)
            half = stdtrit(freedom, (1 + confidence) / 2) * error
            if (np.isfinite(slope) & ~np.isfinite(half)).any():
                record("warning", "The residuals are too few or too persistent to give the trend an interval.")
            return slope, slope - half, slope + half, 2 * stdtr(freedom, -np.abs(slope / error)), n.astype(float)

    slope, low, high, p, n = xr.apply_ufunc(
        fit,
        data if data.chunks is None else data.chunk({**dict.fromkeys(data.dims, "auto"), "time": -1}),
        input_core_dims=[["time"]],
        output_core_dims=[[]] * 5,
        dask="parallelized",
        output_dtypes=[float] * 5,
    )
    fitted = slope.assign_coords(low=low.variable, high=high.variable, p=p.variable, n=n.variable)
    interval = f"{confidence * 100:g}% confidence, allowing for autocorrelation"
    return fitted.assign_attrs(interval=interval, counted="time step")
