"""How a quantity varies: between two periods, from year to year, and through the seasons."""

from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ..core import notes, timeaxis, units
from ..core import series as records
from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind
from ..core.periods import YEAR, Period
from .parameters import Confidence, check_confidence, check_fraction
from .selection import in_period, within

Coverage = Annotated[float, "least fraction of the years that must have data, else the result is missing"]
LEAST_YEARS, FEW_YEARS = 5, 20


def _as_difference(kind: Kind, name: str) -> Kind:
    return kind.but(difference=True, name=name, units=records.difference_units(kind))


def _about_line(series: np.ndarray, years: np.ndarray, sloping: bool = True) -> tuple[np.ndarray, np.ndarray]:
    """Residuals from the least-squares line along the last axis, zero where there are no data, and their number."""
    valid = np.isfinite(series)
    n = valid.sum(-1)
    x, y = (np.where(valid, values, 0.0) for values in (years, series))
    x, y = (valid * (values - values.sum(-1, keepdims=True) / np.maximum(n, 1)[..., None]) for values in (x, y))
    slope = (x * y).sum(-1) / np.maximum((x * x).sum(-1), 1e-9)
    return y - sloping * slope[..., None] * x, n


def _change(kind: Kind, period: str, baseline: str, percent: bool, confidence: float, coverage: float) -> Kind:
    records.require_yearly(kind)
    check_fraction("coverage", coverage)
    check_confidence(confidence)
    later = within(kind, period)
    within(kind, baseline)
    result = later.without("time")
    name = kind.name.removesuffix(" anomaly")
    if not percent:
        return _as_difference(result, f"change of {name}")
    if kind.difference or (kind.units and units.is_temperature(kind.units)):
        raise Declined("A change in percent has no meaning for a temperature or an anomaly.")
    return result.but(units="%", difference=True, name=f"relative change of {name}")


@operation(gives=_change)
def change(
    data: xr.DataArray,
    period: Annotated[str, "the later period: 2081/2100"],
    baseline: Annotated[str, "the period that it is measured from: 1850/1900"],
    percent: Annotated[bool, "give it in percent of the baseline's mean"] = False,
    confidence: Confidence = 0.95,
    coverage: Coverage = 0.9,
) -> xr.DataArray:
    """The mean of a period's years minus that of a baseline's, with a confidence interval and a p-value.

    The test is Welch's, against the variability about each period's own linear trend. The variance of a mean is
    raised by (1 + r) / (1 - r), where r is the residuals' lag-1 autocorrelation, corrected for its bias in short
    records, or zero if that is negative. Periods that overlap, or have under 5 years, get no interval.
    """
    from scipy.special import stdtr, stdtrit

    parts = [in_period(data, text) for text in (period, baseline)]
    years = [timeaxis.years(part) for part in parts]
    places = [np.isin(timeaxis.years(data), own) for own in years]
    lengths = [part["days"].values for part in parts]
    testable = min(map(len, lengths)) >= LEAST_YEARS and not Period.parse(period).overlaps(Period.parse(baseline))
    record = notes.later()
    if not testable:
        notes.note("The periods overlap or are too short to give their difference an interval.")

    def test(series: np.ndarray) -> tuple[np.ndarray, ...]:
        samples = [series[..., place] for place in places]
        residuals, counts = zip(*map(_about_line, samples, years), strict=True)
        if any(((n > 0) & (n < len(days))).any() for n, days in zip(counts, lengths, strict=True)):
            record("warning", f"Some years have no data. A change is missing where under {coverage:.0%} are left.")
        with np.errstate(divide="ignore", invalid="ignore"):
            late, early = (
                np.where(n >= coverage * len(days), np.nansum(x * days, -1) / (np.isfinite(x) * days).sum(-1), np.nan)
                for x, n, days in zip(samples, counts, lengths, strict=True)
            )
            squares = [(e * e).sum(-1) for e in residuals]
            lag1 = np.nan_to_num(sum((e[..., 1:] * e[..., :-1]).sum(-1) for e in residuals) / sum(squares))
            lag1 = np.clip(lag1 + (4 + 10 * lag1) / sum(counts), 0, 0.9)
            inflation = (1 + lag1) / (1 - lag1)
            # A line fitted to persistent noise takes up more of its variance than two degrees of freedom would.
            left = [np.maximum(n - 2 * inflation, n / 2) for n in counts]
            variances = [s / rest / n * inflation for s, rest, n in zip(squares, left, counts, strict=True)]
            freedom = sum(variances) ** 2 / sum(
                v**2 / np.maximum((n - 2) / inflation, 2) for v, n in zip(variances, counts, strict=True)
            )
            error = np.sqrt(sum(variances))
            p = 2 * stdtr(freedom, -np.abs(late - early) / error)
            if percent:
                value = 100 * (late - early) / np.where(early == 0, np.nan, np.abs(early))
                error = 100 * np.sqrt(variances[0] + variances[1] * (late / early) ** 2) / np.abs(early)
            else:
                value = late - early
            half = stdtrit(freedom, (1 + confidence) / 2) * error
        return value, value - half, value + half, p

    tested = records.reduced(records.as_difference(data), test, "low", "high", "p")
    if not testable:
        return tested.drop_vars(["low", "high"]).assign_coords(p=tested["p"].variable * np.nan)
    return tested.assign_attrs(interval=f"{confidence * 100:g}% confidence, allowing for autocorrelation")


def _variability(kind: Kind, coverage: float) -> Kind:
    kind.require("time")
    check_fraction("coverage", coverage)
    if kind.frequency != "yr":
        if not kind.difference:
            notes.warn("The standard deviation is that of all time steps, so it holds the seasonal cycle too.")
        return _as_difference(kind.without("time"), f"standard deviation of {kind.name}")
    years = (kind.period.stop - kind.period.start) // YEAR if kind.period else FEW_YEARS
    if years < LEAST_YEARS:
        raise Declined(f"Interannual variability needs at least {LEAST_YEARS} years, and the data cover {kind.period}.")
    if years < FEW_YEARS:
        notes.warn(f"A standard deviation of {years} years is uncertain by about {(2 * years - 4) ** -0.5:.0%}.")
    return _as_difference(
        kind.without("time"), f"interannual standard deviation of {kind.name.removesuffix(' anomaly')}"
    )


@operation(gives=_variability)
def variability(
    data: xr.DataArray, detrend: Annotated[bool, "take the linear trend out first"] = True, coverage: Coverage = 0.8
) -> xr.DataArray:
    """Standard deviation over time. It divides by n - 2 about a trend, and by n - 1 about the mean.

    For interannual variability, put `annual_mean` or `seasonal_mean` before it.
    """
    years = timeaxis.decimal_years(data)

    def deviation(series: np.ndarray) -> np.ndarray:
        residuals, n = _about_line(series, years, detrend)
        enough = n >= max(coverage * series.shape[-1], 3)
        return np.sqrt((residuals**2).sum(-1) / np.where(enough, n - 1 - detrend, np.nan))

    return records.reduced(records.as_difference(data), deviation)


def _seasonality(kind: Kind, measure: str) -> Kind:
    if "month" not in kind.dims or kind.season:
        raise Declined("It needs a climatology of all twelve months. Put `climatology` before it.")
    result = kind.without("month")
    if measure in ("amplitude", "range"):
        what = "amplitude of the annual harmonic" if measure == "amplitude" else "peak-to-peak amplitude"
        return _as_difference(result, f"{what} of {kind.name}")
    what = "the annual harmonic's peak" if measure == "phase" else "the highest value"
    return result.but(units="1", difference=False, name=f"month of {what} of {kind.name}")


@operation(gives=_seasonality)
def seasonality(
    data: xr.DataArray, measure: Annotated[Literal["amplitude", "phase", "range", "peak_month"], "which measure"]
) -> xr.DataArray:
    """The size or timing of a seasonal cycle.

    `amplitude` and `phase` are A and m of the first harmonic, A cos(2 pi (month - m) / 12), so 1 is mid-January and
    7 mid-July. `range` is the highest month minus the lowest, and `peak_month` the highest one's number. Months lie
    on a circle: take the phase of an ensemble's mean cycle, never the mean of phases.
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
    cosine, sine = ((cycle * wave(angle)).sum("month", skipna=False) / 6 for wave in (np.cos, np.sin))
    amplitude = (cosine**2 + sine**2) ** 0.5
    if measure == "amplitude":
        return amplitude
    return ((np.arctan2(sine, cosine) * 6 / np.pi - 0.5) % 12 + 0.5).where((span > 0) & (amplitude > 1e-6 * span))
