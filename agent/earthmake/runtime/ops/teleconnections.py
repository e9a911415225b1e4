"""How data vary with an index: regression and correlation, at leads and lags."""

from typing import Annotated, Any

import numpy as np
import xarray as xr

from ..core import notes, timeaxis, units
from ..core import series as records
from ..core.chunks import whole
from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind
from ..core.periods import MONTH
from .parameters import Confidence, check_confidence, confidence_in_words

Index = Annotated[xr.DataArray, "the step that holds the index: one series, with the same time step"]
Lag = Annotated[int | list[int], "time steps by which the index leads; a list adds the dimension `lag`"]
MIN_YEARS = 5
FEW_YEARS = 20
MIN_SHARE = 0.8  # of the index's steps, which a series must have


def shared_kind(kind: Kind, index: Kind) -> Kind:
    """Give the kind over the period that it shares with the index."""
    kind.require("time")
    records.require_series(index, "The index")
    if not (kind.period and index.period):
        return kind
    if not kind.period.overlaps(index.period):
        raise Declined(f"The data cover {kind.period} and the index {index.period}, so they share no time.")
    period = kind.period.shared_with(index.period)
    if period != kind.period:
        notes.warn(f"The index covers {index.period}, so only {period} of the data's {kind.period} is used.")
    return kind.but(period=period)


def _paired(kind: Kind, index: Kind, lag: int | list[int] = 0, confidence: float = 0.95) -> Kind:
    check_confidence(confidence)
    kind = shared_kind(kind, index)
    if kind.frequency != index.frequency:
        raise Declined(f"The time steps differ: {kind.frequency} against {index.frequency}. Take the same means first.")
    records.require_record(kind, "A fit to an index", MIN_YEARS, FEW_YEARS)
    if lag == []:
        raise Declined("`lag` needs at least one number.")
    if isinstance(lag, list):
        return kind.but(dims=kind.dims | {"lag"})
    return kind


def _led(data: xr.DataArray, index: xr.DataArray, lag: int) -> np.ndarray:
    """Give the index at `lag` steps before each step of the data."""
    months = 12 // records.STEPS_A_YEAR[data.attrs["frequency"]]
    known = dict(zip(timeaxis.steps(index) // MONTH, records.as_difference(index).values, strict=True))
    values = np.array([known.get(month - lag * months, np.nan) for month in timeaxis.steps(data) // MONTH])
    if np.isfinite(values).sum() < MIN_YEARS or not np.nanstd(values) > 0:
        raise Declined(f"At a lag of {lag}, the index has too few values that differ.")
    return values


def _centred(series: np.ndarray, index: np.ndarray, months: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give index and data as departures over the steps that both have and zero elsewhere, and count those."""
    valid = np.isfinite(series) & np.isfinite(index)
    x = np.nan_to_num(records.departures(np.where(valid, index, np.nan), months))
    y = np.nan_to_num(records.departures(np.where(valid, series, np.nan), months))
    n = valid.sum(-1)
    return x, y, np.where(n >= MIN_SHARE * np.isfinite(index).sum(), n, np.nan)


def _fit(series: np.ndarray, index: np.ndarray, months: np.ndarray, confidence: float, scale: str) -> tuple[Any, ...]:
    """Regress each series on the index. Give the slope on this scale, its interval's ends, p and the steps' count."""
    x, y, n = _centred(series, index, months)
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = np.where(np.isfinite(n), (x * x).sum(-1), np.nan)
        slope = (x * y).sum(-1) / spread
        residual = y - slope[..., None] * x
        persistence = np.clip(records.lag1(x) * records.lag1(residual), 0, 1)
        # The mean of each calendar month beyond the first takes a degree of freedom too.
        independent = n - len(np.unique(months[np.isfinite(index)])) + 1
        freedom = records.effective_size(independent, persistence) - 2
        freedom = np.where(freedom > 1, freedom, np.nan)
        error = np.sqrt((residual**2).sum(-1) / freedom / spread)
        low, high, p = records.t_test(slope, error, freedom, confidence)
        if scale == "correlation":
            r = np.clip(slope * np.sqrt(spread / (y * y).sum(-1)), -1, 1)
            return r, *records.fisher_interval(r, freedom + 2, confidence), p, n
        if scale == "sigma":
            deviation = np.sqrt(spread / (independent - 1))
            return slope * deviation, low * deviation, high * deviation, p, n
        return slope, low, high, p, n


def _fitted(
    data: xr.DataArray, index: xr.DataArray, lag: int | list[int], confidence: float, scale: str
) -> xr.DataArray:
    """Fit at each lag, and label the results."""
    lags = sorted(set(lag)) if isinstance(lag, list) else [lag]
    months = timeaxis.months(data)
    led = [_led(data, index, steps) for steps in lags]

    def fit(series: np.ndarray) -> tuple[np.ndarray, ...]:
        fits = [_fit(series, values, months, confidence, scale) for values in led]
        return tuple(np.stack(part, -1) for part in zip(*fits, strict=True))

    value, *rest = xr.apply_ufunc(
        fit,
        whole(records.as_difference(data), "time"),
        input_core_dims=[["time"]],
        output_core_dims=[["lag"]] * 5,
        dask="parallelized",
        output_dtypes=[float] * 5,
        dask_gufunc_kwargs={"output_sizes": {"lag": len(lags)}},
    )
    statistics = {name: part.variable for name, part in zip(("low", "high", "p", "n"), rest, strict=True)}
    step = {"mon": "month", "yr": "year"}.get(data.attrs["frequency"], "season")
    value = value.assign_coords(statistics | {"lag": ("lag", lags, {"units": step})}).transpose("lag", ...)
    if not isinstance(lag, list):
        value = value.isel(lag=0).drop_vars("lag")
    interval = f"{confidence_in_words(confidence)}, allowing for autocorrelation"
    return value.assign_attrs(interval=interval, counted="time step")


def _regression(kind: Kind, index: Kind, lag: int | list[int], standardize: bool, confidence: float) -> Kind:
    if standardize:
        per, name = "1", f"{kind.name} per standard deviation of the index"
    else:
        per, name = records.difference_units(index) or "", f"regression of {kind.name}"
    unit = records.difference_units(kind)
    rate = None  # only the job knows the units of a script's result
    if unit == per == "K":
        rate = "K/K"  # which says more than 1
    elif unit and per:
        rate = units.quotient(unit, per)
    return _paired(kind, index, lag, confidence).without("time").but(units=rate, difference=True, name=name)


@operation(gives=_regression)
def regression(
    data: xr.DataArray,
    index: Index,
    lag: Lag = 0,
    standardize: Annotated[bool, "per standard deviation of the index, in place of its units"] = False,
    confidence: Confidence = 0.95,
) -> xr.DataArray:
    """Regress the data on an index by least squares, giving the slope with a confidence interval and a p-value.

    Each calendar month has its own mean, so the seasonal cycle does not enter. Trends do: `detrend` first. The
    effective sample size is n (1 - a b) / (1 + a b), from the lag-1 autocorrelations of the index and the residuals
    (Bretherton et al. 1999, J. Climate 12, 1990). A cell that lacks over a fifth of the steps has no value.
    """
    return _fitted(data, index, lag, confidence, "sigma" if standardize else "slope")


def _correlation(kind: Kind, index: Kind, lag: int | list[int], confidence: float) -> Kind:
    paired = _paired(kind, index, lag, confidence).without("time")
    return paired.but(units="1", difference=True, name=f"correlation of {kind.name}")


@operation(gives=_correlation)
def correlation(data: xr.DataArray, index: Index, lag: Lag = 0, confidence: Confidence = 0.95) -> xr.DataArray:
    """Correlate in time with an index, giving Pearson's r with Fisher's interval. All else is as in `regression`."""
    return _fitted(data, index, lag, confidence, "correlation").assign_attrs(variable="correlation")


def _residual(kind: Kind, index: Kind) -> Kind:
    _paired(kind, index)
    if kind.period and index.period and not index.period.covers(kind.period):
        raise Declined(f"The index covers {index.period}, and not all of {kind.period}. Select a period first.")
    return kind.but(units=records.difference_units(kind), difference=True)


@operation(gives=_residual)
def regress_out(data: xr.DataArray, index: Index) -> xr.DataArray:
    """Take away the least-squares fit to an index, and leave the remaining anomalies.

    The first `eof` of SST without Niño 4 is the eastern Pacific type of ENSO, and that without Niño 1+2 the central
    Pacific type (Kao and Yu 2009, J. Climate 22, 615).
    """
    values, months = _led(data, index, 0), timeaxis.months(data)

    def residual(series: np.ndarray) -> np.ndarray:
        x, y, n = _centred(series, values, months)
        slope = (x * y).sum(-1) / np.where(np.isfinite(n), (x * x).sum(-1), np.nan)
        return np.where(np.isfinite(series + values), y - slope[..., None] * x, np.nan)

    return records.filtered(data, residual)
