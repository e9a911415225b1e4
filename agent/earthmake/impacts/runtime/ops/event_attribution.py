"""How global warming changed an event's likelihood and intensity (Philip et al. 2020, ASCMO 6, 177)."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import xarray as xr

from ....runtime.core import notes, units
from ....runtime.core import series as records
from ....runtime.core.declare import operation
from ....runtime.core.errors import Declined
from ....runtime.core.kinds import Kind
from ....runtime.core.value import Value
from ....runtime.ops.parameters import Confidence, check_confidence
from .. import statements
from ..fits import Fit, in_own_units, read_off, require_one_series, result_of
from .return_periods import Level, check_return_period

Warming = Annotated[str | None, "from the cooler climate to the present, as 1.2 K; by default that since 1850-1900"]
Future = Annotated[str | None, "a level of global warming, as 2 K, to compare with the present in place of the past"]
Like = Annotated[Value | None, "for a model, the step with the observations' fit: it gives the rarity and the warming"]
Rarity = Annotated[float | None, "in place of the event, the level with this return period in the present climate"]
ORDINARY = 2  # years. An event that returns more often lies on the other side of the median.


@dataclass(frozen=True)
class Climates:
    """The two climates that are compared, each in K above the present one."""

    cooler: float
    warmer: float
    cause: str  # the start of the statement

    @classmethod
    def of(cls, fits: list[Fit], warming: str | None, future: str | None = None) -> "Climates":
        so_far = float(np.mean([fit.warming() for fit in fits])) if warming is None else _kelvins(warming)
        if future is None:
            return cls(-so_far, 0, f"Global warming of {so_far:.2g} K has made")
        further = _kelvins(future) - so_far
        if further <= 0:
            raise Declined(f"The present climate has warmed by {so_far:.2g} K, so {future} is no warmer world.")
        return cls(0, further, f"A further {further:.2g} K of global warming, to {_kelvins(future):g} K, would make")


def _kelvins(amount: str) -> float:
    return units.magnitude(amount, "K", difference=True)


def _attributed(fit: Kind, like: Value[Kind] | None, warming: str | None, future: str | None) -> Kind:
    for observed in like or ():
        require_one_series(observed.data)
    if warming is not None and _kelvins(warming) <= 0:
        raise Declined(f"`warming` is how much warmer the present is, and must be above 0, not {warming}.")
    if future is not None and _kelvins(future) <= _kelvins(warming or "0 K"):
        raise Declined(f"{future} is no warmer than the present climate.")
    return result_of(fit).but(period=None)  # records of any years can be set side by side


def _ratio(
    fit: Kind,
    like: Value[Kind] | None,
    value: str | float | None,
    return_period: float | None,
    warming: str | None,
    future: str | None,
    confidence: float,
) -> Kind:
    check_confidence(confidence)
    if return_period is not None:
        check_return_period(return_period)
        if value is not None:
            raise Declined("Give the event's `value` or its `return_period`, not both.")
    observed = [item.data for item in like or ()]
    for kind in observed or [fit]:
        if value is not None and kind.units:
            in_own_units(value, kind.units)
    return _attributed(fit, like, warming, future).but(units="1", difference=False, name="probability ratio")


@operation(gives=_ratio)
def probability_ratio(
    data: xr.DataArray,
    like: Like = None,
    value: Level = None,
    return_period: Rarity = None,
    warming: Warming = None,
    future: Future = None,
    confidence: Confidence = 0.95,
) -> xr.DataArray:
    """Divide the event's chance in the present climate by its chance in one without the global warming so far.

    With `future`, its chance in a warmer world is divided by the present one. Further covariates keep their values.
    In a model the event is the level that is as rare as the observed one. An infinite ratio is given as a lower bound.
    """
    fit = Fit.of(data)
    climates = Climates.of(_observed_fits(like) or [fit], warming, future)
    if like and return_period is None:
        return_period = _observed_rarity(like, value)

    def ratio(draws: np.ndarray) -> np.ndarray:
        level = fit.distribution(draws).level(1 / return_period) if return_period else fit.event(draws, value)
        cooler = fit.distribution(draws, warmer=climates.cooler).chance(level)
        warmer = fit.distribution(draws, warmer=climates.warmer).chance(level)
        return np.asarray(warmer / cooler)

    result = _described(read_off(data, ratio, confidence), "ratio", climates, fit).assign_attrs(variable="ratio")
    if result.ndim or "reason" in data.attrs:
        return result
    if not return_period and _chance(data, value) > 1 / ORDINARY:
        notes.warn(f"The event is not extreme: most years are {'lower' if fit.model.lower else 'higher'} today.")
    if np.isinf(result):
        result = result.assign_coords(low=np.minimum(result["low"].values, statements.LARGEST))
    result.attrs["reason"] = "The event lies beyond the fit's bound in both climates, so it has no ratio."
    return result.assign_coords(verdict=statement(result))


def _observed_fits(like: Value[xr.DataArray] | None) -> list[Fit]:
    return [Fit.of(item.data) for item in like or ()]


def _chance(data: xr.DataArray, value: str | float | None) -> float:
    fit, estimate = Fit.of(data), data.values[:1]
    with np.errstate(divide="ignore", over="ignore"):
        return float(fit.distribution(estimate).chance(fit.event(estimate, value)).item())


def _observed_rarity(like: Value[xr.DataArray], value: str | float | None) -> float:
    """Give the geometric mean of the event's return periods in the observations."""
    chances = np.array([_chance(item.data, value) for item in like])
    if np.isnan(chances).all():
        raise Declined("The observations have no fit, so the event's rarity is unknown. Give a `return_period`.")
    years = np.exp(-np.nanmean(np.log(np.maximum(chances, 1 / statements.LARGEST))))
    if years < 1.001:
        raise Declined("The event is exceeded every year in the observations. Give a `return_period` for the models.")
    notes.note(f"In the models, the event is the level with a return period of {years:.3g} years.")
    return float(years)


def _change(
    fit: Kind, like: Value[Kind] | None, percent: bool, warming: str | None, future: str | None, confidence: float
) -> Kind:
    check_confidence(confidence)
    kind = _attributed(fit, like, warming, future)
    if percent and kind.units and units.is_temperature(kind.units):
        raise Declined("A temperature has no change in percent.")
    unit = "%" if percent else records.difference_units(kind)
    return kind.but(units=unit, difference=True, name="change in intensity")


@operation(gives=_change)
def intensity_change(
    data: xr.DataArray,
    like: Like = None,
    percent: Annotated[bool, "give the change in percent, as is usual for a fit that scales"] = False,
    value: Level = None,
    return_period: Rarity = None,
    warming: Warming = None,
    future: Future = None,
    confidence: Confidence = 0.95,
) -> xr.DataArray:
    """Give how much the level with the event's return period has changed with the global warming so far.

    With `future`, it is the change from the present to a warmer world. A shift, and a scaling in percent, are the
    same for every return period, and so need no event.
    """
    fit = Fit.of(data)
    climates = Climates.of(_observed_fits(like) or [fit], warming, future)
    if percent == fit.model.scales and fit.model.distribution != "gamma":
        return_period = ORDINARY
    elif like and return_period is None:
        return_period = _observed_rarity(like, value)

    def change(draws: np.ndarray) -> np.ndarray:
        if return_period:
            chance = np.asarray(1 / return_period)
        else:
            chance = fit.distribution(draws).chance(fit.event(draws, value))
        cooler = fit.distribution(draws, warmer=climates.cooler).level(chance)
        warmer = fit.distribution(draws, warmer=climates.warmer).level(chance)
        if percent:
            return np.asarray(100 * (warmer / cooler - 1))
        return np.asarray((warmer - cooler) * fit.difference_factor)

    result = _described(read_off(data, change, confidence), "percent" if percent else "amount", climates, fit)
    if result.ndim:  # a map has no statement
        return result
    return result.assign_coords(verdict=statement(result))


def _described(result: xr.DataArray, measure: str, climates: Climates, fit: Fit) -> xr.DataArray:
    """Keep with a result what its statement, and that of a synthesis, must know."""
    return result.assign_attrs(measure=measure, cause=climates.cause, lower_tail=int(fit.model.lower))


def statement(result: xr.DataArray) -> str:
    """Put a probability ratio or a change in intensity into words."""
    low, high = result["low"].item(), result["high"].item()
    cause = result.attrs["cause"]
    if result.attrs["measure"] == "ratio":
        return statements.on_likelihood(cause, result.item(), low, high)
    return statements.on_intensity(cause, low, high, bool(result.attrs["lower_tail"]))
