"""What is read off a fitted distribution: return levels, return periods and its parameters."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ....runtime.core import notes, units
from ....runtime.core import series as records
from ....runtime.core.declare import Cost, Splits, operation
from ....runtime.core.errors import Declined
from ....runtime.core.kinds import Kind, kind_of
from ....runtime.core.periods import YEAR
from ....runtime.core.wording import number, pretty_units
from ....runtime.ops.parameters import Confidence, check_confidence
from ..distributions import IN_WORDS, WITH_SHAPE
from ..fits import EVENT, THRESHOLD, Fit, in_own_units, read_off, require_one_series, result_of
from ..likelihood import SLOPES
from ..statements import LARGEST

Year = Annotated[int | None, "the year whose climate is meant, in a fit with covariates; by default the present one"]
Level = Annotated[str | float | None, "in place of the fit's event, as 46.7 degC"]
Parameter = Literal[
    "location", "scale", "shape", "dispersion", "slope", "second_slope", "third_slope", "log_likelihood", "event"
]
FAR_BEYOND = 5  # lengths of the record
EVERY_YEAR = 1.01  # a return period below this is of no extreme
_SLOPES = ("slope", "second_slope", "third_slope")


def check_return_period(years: float) -> None:
    if not 1 < years <= 1e6:
        raise Declined(f"A return period is above 1 year and at most a million, not {years:g}.")


def _return_level(fit: Kind, return_period: float | list[float], confidence: float) -> Kind:
    check_confidence(confidence)
    kind = result_of(fit)
    if not isinstance(return_period, list):
        check_return_period(return_period)
        return kind.but(name=f"{return_period:g}-year return level of {kind.name}")
    if not return_period or len(set(return_period)) < len(return_period):
        raise Declined("List each return period once.")
    for years in return_period:
        check_return_period(years)
    return kind.but(dims=kind.dims | {"return_period"}, name=f"return level of {kind.name}, by return period in years")


@operation(gives=_return_level, splits=Splits(tiles=True), cost=Cost())
def return_level(
    data: xr.DataArray,
    return_period: Annotated[float | list[float], "in years; a list gives the dimension `return_period`"] = 100,
    year: Year = None,
    confidence: Confidence = 0.95,
) -> xr.DataArray:
    """Give the level that is reached once in so many years, on average."""
    fit, period = Fit.of(data), kind_of(data).period

    def level(draws: np.ndarray, years: float) -> np.ndarray:
        levels = fit.distribution(draws, year).level(1 / years)
        return np.where(_is_within_threshold(fit, draws[..., :1, :], levels[..., :1, :]), np.nan, levels)

    periods = return_period if isinstance(return_period, list) else [return_period]
    if period and max(periods) > FAR_BEYOND * (period.stop - period.start) / YEAR:
        notes.warn(
            f"A return period of {max(periods):g} years lies far beyond the record, and rests on the fit's form."
        )
    levels = [read_off(data, partial(level, years=years), confidence) for years in periods]
    if not isinstance(return_period, list):
        return _with_reason(levels[0], data)
    labels = xr.DataArray(np.array(periods, dtype=float), dims="return_period", attrs={"units": "years"})
    return _with_reason(xr.concat(levels, labels, coords=["low", "high"], compat="override"), data)


def _return_period(fit: Kind, value: str | float | None, confidence: float) -> Kind:
    check_confidence(confidence)
    if value is not None and fit.units:
        in_own_units(value, fit.units)
    return result_of(fit).but(units="years", difference=False, name=f"return period of {fit.name}")


@operation(gives=_return_period, splits=Splits(tiles=True), cost=Cost())
def return_period(
    data: xr.DataArray, value: Level = None, year: Year = None, confidence: Confidence = 0.95
) -> xr.DataArray:
    """Give the mean number of years between values as extreme as the event. Beyond the fit's bound it is infinite."""
    fit = Fit.of(data)

    def years_between(draws: np.ndarray) -> np.ndarray:
        level = fit.event(draws, value)
        years = 1 / fit.distribution(draws, year).chance(level)
        return np.where(_is_within_threshold(fit, draws, level), np.nan, years)

    result = _with_reason(read_off(data, years_between, confidence), data).assign_attrs(variable="return_period")
    if value is not None and not result.ndim and result < EVERY_YEAR and fit.model.distribution != "gpd":
        end, other = "higher", "lowest"
        if fit.model.lower:
            end, other = "lower", "highest"
        verdict = f'Nearly every year has a {end} value. For the other tail, ask about the "{other}" values'
        return result.assign_coords(verdict=verdict)
    if result.ndim or not np.isinf(result):
        return result
    verdict = _beyond_bound(fit, data.values[:1], value, year)
    return result.assign_coords(verdict=verdict, low=np.minimum(result["low"].values, LARGEST))


def _beyond_bound(fit: Fit, estimate: np.ndarray, value: str | float | None, year: int | None) -> str:
    """Say why an event has no finite return period."""
    bound = fit.distribution(estimate, year).bound().item()
    level = np.asarray(fit.event(estimate, value)).item()
    unit = ""
    if fit.units != units.UNKNOWN:
        unit = f" {pretty_units(fit.units)}".rstrip()
    limit = "all that the fit gives a chance"
    if np.isfinite(bound):
        limit = f"the fit's bound of {number(bound)}{unit}"
    return f"There is no finite return period: {number(level)}{unit} lies beyond {limit}"


def _is_within_threshold(fit: Fit, draws: np.ndarray, level: np.ndarray) -> np.ndarray:
    """Tell where a level is too common for a fit to peaks, which says nothing of it."""
    threshold = draws[..., [THRESHOLD]]
    return np.asarray(level > threshold if fit.model.lower else level < threshold)


def _with_reason(result: xr.DataArray, data: xr.DataArray) -> xr.DataArray:
    if Fit.of(data).model.distribution == "gpd" and "reason" not in data.attrs:
        return result.assign_attrs(reason="It lies within the threshold, where the fit to the peaks says nothing.")
    return result


def _parameter(fit: Kind, name: str, confidence: float) -> Kind:
    check_confidence(confidence)
    kind = result_of(fit)
    if name == "event":
        return kind.but(period=None)
    kind = kind.but(name=f"{name.replace('_', ' ').replace('log ', 'log-')} of the fit to {fit.name}")
    if name == "location":
        return kind
    if name == "scale":
        return kind.but(units=records.difference_units(kind), difference=True, spread=True)
    if name == "log_likelihood":
        require_one_series(fit)
    if name in _SLOPES:  # only the job knows the covariate's units
        return kind.but(units=None, difference=True)
    return kind.but(units="1", difference=False)


@operation(gives=_parameter, splits=Splits(tiles=True), cost=Cost())
def fit_parameter(
    data: xr.DataArray,
    name: Annotated[Parameter, "dispersion is scale over location, and event is the value of the event"],
    year: Year = None,
    confidence: Confidence = 0.95,
) -> xr.DataArray:
    """Give one parameter of a fit, with its interval.

    A slope is the change of the location for each unit of a covariate. A negative shape bounds the tail. The normal
    and the gamma have their mean and standard deviation as location and scale, and the GPD its threshold as location.
    """
    fit = Fit.of(data)
    if name == "shape" and fit.model.distribution not in WITH_SHAPE:
        reason = f"The {IN_WORDS[fit.model.distribution]} distribution is fitted by its location and scale alone."
        data = data.where(False).assign_attrs(reason=reason)
    if name in _SLOPES[len(fit.covariate_units) :]:
        raise Declined(f"The fit has {len(fit.covariate_units)} covariates, and so no {name}.")
    if name in ("event", "log_likelihood"):
        data = data.isel(draw=[0])
    result = read_off(data, partial(parameter_of, fit=fit, name=name, year=year), confidence)
    if "reason" in data.attrs:
        result.attrs["reason"] = data.attrs["reason"]
    if name in _SLOPES:
        per = fit.covariate_units[_SLOPES.index(name)]
        if units.is_temperature(per) and units.conversion(per, "K", difference=True)[0] == 1:
            per = "K"
        return result.assign_attrs(units=units.quotient(str(records.difference_units(kind_of(data))), per))
    return result


def parameter_of(draws: np.ndarray, fit: Fit, name: str, year: int | None = None) -> np.ndarray:
    """Give a parameter of each draw. Scales and slopes are in the units of a difference."""
    if name == "event":
        return np.asarray(fit.event(draws, None))
    if name == "log_likelihood":
        if fit.sample is None:
            return draws[..., [EVENT]]  # which a failed fit lacks too
        return fit.model.log_likelihood(draws[..., :THRESHOLD], fit.sample, np.ones(1))[..., None]
    fitted = fit.distribution(draws, year)
    if fitted.name == "gpd":
        threshold = draws[..., [THRESHOLD]]
        excess = fitted.location - threshold if fitted.lower else threshold - fitted.location
        fitted = replace(fitted, location=threshold, scale=fitted.scale + fitted.shape * excess)
    if name in _SLOPES:
        slope = draws[..., SLOPES][..., [_SLOPES.index(name)]]
        if fit.model.scales:  # its parameter is a relative rate
            slope = slope * fitted.location
        return np.asarray(slope * fit.difference_factor)
    if name == "dispersion":
        return np.asarray(fitted.scale / np.abs(fitted.location))
    if name == "scale":
        return np.asarray(fitted.scale * fit.difference_factor)
    return np.asarray(getattr(fitted, name))
