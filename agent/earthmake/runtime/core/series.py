"""What statistics of time series share: a record's length, its departures, and its persistence."""

from collections.abc import Callable
from typing import Any

import numpy as np
import xarray as xr

from . import notes, timeaxis, units
from .chunks import in_maps, whole
from .errors import Declined, listing
from .estimates import ROUNDING, is_enough, ratio
from .kinds import Kind

STEPS_A_YEAR = {"yr": 1, "season": 4, "mon": 12}


def require_record(kind: Kind, method: str, least: int, few: int) -> None:
    """Decline a record that is finer than monthly or under `least` years long, and warn of one under `few`."""
    kind.require("time")
    if kind.frequency not in STEPS_A_YEAR:
        raise Declined(f"{method} needs monthly or yearly values. Put `monthly_mean` or `annual_mean` before it.")
    if kind.period:
        years = kind.period.years
        if years < least:
            raise Declined(f"{method} needs at least {least} years, and the data cover {kind.period}.")
        if years < few:
            notes.warn(f"{method} from {years:.0f} years is uncertain: the method asks for {few} or more.")


def require_yearly(*kinds: Kind) -> None:
    for kind in kinds:
        kind.require("time")
        if kind.frequency != "yr":
            raise Declined("It needs one value a year. Put `annual_mean` or `seasonal_mean` before it.")


def require_series(kind: Kind, role: str) -> None:
    kind.require("time")
    if others := sorted(kind.dims - {"time"}):
        raise Declined(f"{role} must be one series in time, and this has {listing(others)} too. Average it first.")


def require_even(data: xr.DataArray) -> None:
    """Decline a time axis from which steps were dropped."""
    steps = np.diff(timeaxis.decimal_years(data))
    if steps.size and steps.max() > 1.5 * steps.min():
        raise Declined("It needs even time steps, and some are left out of these data.")


def difference_units(kind: Kind) -> str | None:
    """Give units that can be multiplied and divided: a difference of temperatures is in K."""
    if kind.units and units.is_temperature(kind.units):
        return "K"
    return kind.units


def as_difference(data: xr.DataArray) -> xr.DataArray:
    """Scale the numbers to `difference_units`, for methods that remove the mean."""
    given = data.attrs["units"]
    scale = 1.0
    if units.is_temperature(given):
        scale, _ = units.conversion(given, "K", True)
    return data.astype(float) * scale


def departures(values: np.ndarray, months: np.ndarray) -> np.ndarray:
    """Take from each value along the last axis the mean of its calendar month. What is missing stays missing."""
    result = values.astype(float)
    for month in np.unique(months):
        part = result[..., months == month]
        count = np.maximum(np.isfinite(part).sum(-1, keepdims=True), 1)
        result[..., months == month] = part - np.nansum(part, -1, keepdims=True) / count
    return result


def anomalies(data: xr.DataArray) -> np.ndarray:
    """Give the departures of an item, in memory, with time last."""
    return departures(as_difference(data).transpose(..., "time").values, timeaxis.months(data))


def filtered(data: xr.DataArray, function: Callable[[np.ndarray], np.ndarray]) -> xr.DataArray:
    """Apply a function to each whole series, which takes and gives `difference_units` with time last."""
    series, along = whole(as_difference(data), "time"), [["time"]]
    result: xr.DataArray = xr.apply_ufunc(
        function, series, input_core_dims=along, output_core_dims=along, dask="parallelized", output_dtypes=[float]
    )
    return in_maps(result.transpose(*data.dims))


def reduced(
    data: xr.DataArray, function: Callable[..., Any], *statistics: str, with_coverage: bool = False
) -> xr.DataArray:
    """Reduce each whole series by a function, with time last. It gives the value, and then each of these statistics.

    `with_coverage` also passes the share of its cells or runs that each step has.
    """
    inputs, count = [whole(data, "time")], 1 + len(statistics)
    if with_coverage:
        shares = data.coords.get("coverage", xr.ones_like(data["days"], float))
        inputs.append(whole(xr.DataArray(shares.variable), "time"))
    parts = xr.apply_ufunc(
        function,
        *inputs,
        input_core_dims=[["time"]] * len(inputs),
        output_core_dims=[[]] * count,
        dask="parallelized",
        output_dtypes=[float] * count,
    )
    value, *rest = parts if statistics else [parts]
    return value.assign_coords({name: part.variable for name, part in zip(statistics, rest, strict=True)})


def sparse_inflation(residuals: np.ndarray, coverage: np.ndarray) -> np.ndarray:
    """Give the factor by which changing coverage raises the variance of a trend or a change, along the last axis.

    The sparse steps can be compared with the full ones only through the cells that they have, so the comparison is as
    noisy as they are. Their variance stands for all steps' once they make up a quarter of the record.
    """
    coverage = np.nan_to_num(coverage)
    lack = coverage.max(-1, keepdims=True) - coverage
    if not (lack > ROUNDING).any():
        return np.ones(residuals.shape[:-1])
    valid, squares = np.isfinite(residuals), np.nan_to_num(residuals) ** 2
    lack = lack * valid
    sparse_variance = ratio((lack * squares).sum(-1), lack.sum(-1), otherwise=0)
    excess = ratio(sparse_variance * valid.sum(-1), squares.sum(-1), otherwise=1) - 1
    # Kish's effective number of the sparse steps, as a share of all steps.
    sparse_share = ratio(lack.sum(-1) ** 2, (lack**2).sum(-1) * valid.sum(-1), otherwise=0)
    return np.asarray(1 + np.minimum(4 * sparse_share, 1) * np.maximum(excess, 0))


def lag1(residuals: np.ndarray) -> np.ndarray:
    """Give the lag-1 autocorrelation along the last axis, of values with a mean of zero.

    The sum over the neighbours that both have data is scaled up to that of a series without gaps, as gaps would
    otherwise hide persistence, and so make an interval too narrow.
    """
    products, squares = lagged_sums(residuals)
    return ratio(products, squares, otherwise=0)


def persistence(residuals: np.ndarray) -> float:
    """Give the lag-1 autocorrelation of one series, or zero if that is negative, which would narrow an interval."""
    return max(float(lag1(residuals)), 0)


def effective_size(n: Any, r: Any) -> Any:
    """Count the independent values among n with the lag-1 autocorrelation r: n (1 - r) / (1 + r)."""
    return n * (1 - r) / (1 + r)


def lagged_sums(residuals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give the numerator and the denominator of `lag1`, so that those of several series can be pooled."""
    valid, values = np.isfinite(residuals), np.nan_to_num(residuals)
    pairs = (valid[..., 1:] & valid[..., :-1]).sum(-1)
    scale = ratio(valid.sum(-1) - 1, pairs, otherwise=0)
    return (values[..., 1:] * values[..., :-1]).sum(-1) * scale, (values**2).sum(-1)


def about_line(series: np.ndarray, times: np.ndarray, months: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Fit a least-squares line along the last axis, with an intercept for each calendar month.

    It gives the slope, the residuals, which are missing where the series is, and the times' sum of squares.
    """
    # Taking each month's mean out of both sides is the same as fitting an intercept for each.
    x = departures(np.where(np.isfinite(series), times, np.nan), months)
    y = departures(series, months)
    spread = np.nansum(x * x, -1)
    size = np.abs(np.nan_to_num(series)).max(-1)
    slope = without_rounding(ratio(np.nansum(x * y, -1), spread), size)
    return slope, without_rounding(y - slope[..., None] * x, size[..., None]), spread


def stands_for_period(series: np.ndarray, times: np.ndarray, coverage: float) -> np.ndarray:
    """Tell for each series whether its steps with data are enough, and not gathered at one end."""
    valid = np.isfinite(series)
    length = np.ptp(times) * len(times) / max(len(times) - 1, 1)
    shift = ratio(valid @ (times - times.mean()), valid.sum(-1) * length, otherwise=0)
    return is_enough(valid.mean(-1), shift, coverage)


def coverage_reporter(what: str, coverage: float) -> Callable[[np.ndarray], None]:
    """Make a function that reports the coverage of series with time last, also when Dask calls it later."""
    tally = notes.Coverage(
        f"Some time steps have no data: coverage is {{share}}. {what} is missing under {coverage:.0%}, or where the "
        "data are gathered at one end."
    )

    def report(series: np.ndarray) -> None:
        shares = np.isfinite(series).mean(-1)
        tally.add(shares.sum(), (shares > 0).sum())  # a cell that never has data is no gap

    return report


def t_test(
    estimate: np.ndarray, error: np.ndarray, freedom: np.ndarray | float, confidence: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give the ends of Student's interval, and the two-sided p-value against zero."""
    from scipy.special import stdtr, stdtrit

    half = stdtrit(freedom, (1 + confidence) / 2) * error
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.where((estimate == 0) & (error == 0), 0, estimate / error)  # a constant series shows no effect
    return estimate - half, estimate + half, 2 * stdtr(freedom, -np.abs(t))


def without_rounding(differences: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Set to zero what is lost in the rounding of values of this size, as a test would take it for a signal."""
    return np.where(np.abs(differences) < ROUNDING * size, 0.0, differences)


def fisher_interval(r: np.ndarray, n: np.ndarray | float, confidence: float) -> tuple[np.ndarray, np.ndarray]:
    """Give the interval of a correlation between `n` independent pairs."""
    from scipy.special import ndtri

    with np.errstate(divide="ignore", invalid="ignore"):
        centre, half = np.arctanh(r), ndtri((1 + confidence) / 2) / np.sqrt(np.asarray(n) - 3)
        return np.tanh(centre - half), np.tanh(centre + half)
