"""Morlet wavelet spectra against red noise, through pycwt (Torrence and Compo 1998, BAMS 79, 61)."""

from typing import Annotated, Any

import numpy as np
import xarray as xr

from ..core import notes, units
from ..core import series as records
from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind
from .parameters import check_confidence

Confidence = Annotated[float, "the level of the test against red noise"]
STEPS_AN_OCTAVE = 12
LONGEST_SHARE = 1 / 3  # of the record: a longer period has next to no time outside the cone of influence


def _power(kind: Kind, confidence: float) -> Kind:
    check_confidence(confidence)
    records.require_series(kind, "A wavelet's input")
    records.require_record(kind, "A wavelet spectrum", 10, 50)
    if kind.season and kind.frequency != "yr":
        raise Declined(f"A spectrum needs even time steps, and the data hold {kind.season} only.")
    squared = None
    if unit := records.difference_units(kind):
        squared = "K2" if unit == "K" else units.product(unit, unit)
    return kind.but(dims=kind.dims | {"period"}, units=squared, difference=False, name=f"wavelet power of {kind.name}")


def _tested(data: xr.DataArray, confidence: float, averaged: bool) -> xr.DataArray:
    """Compute the wavelet power, and test it against red noise, which makes it a multiple of a chi-square variable."""
    import pycwt
    from scipy.stats import chi2

    data, values = _unbroken_anomalies(data)
    step = 1 / records.STEPS_A_YEAR[data.attrs["frequency"]]
    periods = _periods(len(values), step)
    morlet = pycwt.Morlet(6)
    wave, scales, _, cone, *_ = pycwt.cwt(values, step, wavelet=morlet, freqs=1 / periods)
    persistence = records.persistence(values)
    _, red = pycwt.significance(float(values.var()), step, scales, 0, persistence, wavelet=morlet)
    notes.note(f"The red noise has the series' variance and its lag-1 autocorrelation of {persistence:.2f}.")

    coords: dict[str, Any] = {"period": ("period", periods.round(3), {"units": "year"}), "red_noise": ("period", red)}
    power = np.abs(wave) ** 2
    freedom = np.full(len(periods), 2.0)  # the real and the imaginary part
    if averaged:
        power = power.mean(1)
        freedom *= np.sqrt(1 + ((len(values) * step - scales) / morlet.gamma / scales) ** 2)  # their equation 23
    else:
        coords |= {"time": data["time"].variable, "days": data["days"].variable, "cone": ("time", cone)}
    dims = ["period", "time"][: power.ndim]
    coords["red_noise_limit"] = ("period", red * chi2.ppf(confidence, freedom) / freedom, {"confidence": confidence})
    coords["p"] = (dims, chi2.sf(power.T / red * freedom, freedom).T)
    return xr.DataArray(power, dims=dims, coords=coords, attrs={"variable": "power"})


def _unbroken_anomalies(data: xr.DataArray) -> tuple[xr.DataArray, np.ndarray]:
    """Give a series without its missing ends, and its anomalies. A gap within it is declined."""
    records.require_even(data)
    values = records.anomalies(data)
    present = np.flatnonzero(np.isfinite(values))
    if len(present) < 2 or np.diff(present).max() > 1 or not values[present].any():
        raise Declined("A wavelet spectrum needs a series that varies and has no gaps. Select a period without any.")
    if len(present) < len(values):
        notes.note("Missing values at the ends of the series were left out of its spectrum.")
    return data.isel(time=present), values[present]


def _periods(length: int, step: float) -> np.ndarray:
    """List the periods in years, from two time steps up, evenly spaced in their logarithm."""
    count = int(STEPS_AN_OCTAVE * np.log2(length * LONGEST_SHARE / 2)) + 1
    if count < STEPS_AN_OCTAVE:
        raise Declined(f"{length} time steps are too few for a wavelet spectrum.")
    return 2 * step * 2 ** (np.arange(count) / STEPS_AN_OCTAVE)


@operation(gives=_power, env="statistics")
def wavelet_power(data: xr.DataArray, confidence: Confidence = 0.95) -> xr.DataArray:
    """Compute the Morlet wavelet power of a series by period and time, with its p-value against red noise.

    The mean of each calendar month is removed first. Periods run from two steps to a third of the record, twelve to
    an octave. Power at periods beyond the coordinate `cone` is lowered by the record's ends.
    """
    return _tested(data, confidence, averaged=False)


def _spectrum(kind: Kind, confidence: float) -> Kind:
    return _power(kind, confidence).without("time")


@operation(gives=_spectrum, env="statistics")
def wavelet_spectrum(data: xr.DataArray, confidence: Confidence = 0.95) -> xr.DataArray:
    """Average `wavelet_power` over time into the global wavelet spectrum, with its p-value at each period.

    The coordinate `red_noise` is the spectrum of AR(1) noise with the series' variance and lag-1 autocorrelation,
    and `red_noise_limit` the power that such noise stays under at the given confidence.
    """
    return _tested(data, confidence, averaged=True)


def _band(shortest: str | None, longest: str | None) -> tuple[float, float]:
    low = units.magnitude(shortest or "0 year", "year")
    high = units.magnitude(longest, "year") if longest else np.inf
    return low, high


def _peak(kind: Kind, shortest: str | None, longest: str | None) -> Kind:
    if kind.dims != {"period"}:
        raise Declined("It needs a spectrum. Put `wavelet_spectrum` before it.")
    low, high = _band(shortest, longest)
    if high <= low:
        raise Declined(f"`shortest` must be shorter than `longest`, and {shortest} is not.")
    return kind.without("period").but(units="year", name="period of the spectral peak")


@operation(gives=_peak, keeps_statistics=True)
def spectral_peak(
    data: xr.DataArray,
    shortest: Annotated[str | None, "the shortest period to look at, such as 2 year"] = None,
    longest: Annotated[str | None, "the longest period to look at"] = None,
) -> xr.DataArray:
    """Find the period of a spectrum's highest local maximum. Its p-value is that of this period taken alone."""
    power, periods = data.values, data["period"].values
    low, high = _band(shortest, longest)
    peaks = np.flatnonzero((power[1:-1] > power[:-2]) & (power[1:-1] >= power[2:])) + 1
    peaks = peaks[(periods[peaks] >= low) & (periods[peaks] <= high)]
    attrs = {"variable": "period", "reason": "The spectrum has no maximum among these periods."}
    if not peaks.size:
        return xr.DataArray(np.nan, attrs=attrs)
    peak = data.isel(period=peaks[power[peaks].argmax()])
    if "red_noise_limit" in peak.coords and peak < peak["red_noise_limit"]:
        notes.warn("The highest peak of the spectrum does not stand out from red noise.")
    return xr.DataArray(
        float(peak["period"]), coords={"p": float(peak["p"])} if "p" in peak.coords else {}, attrs=attrs
    )
