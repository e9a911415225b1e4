"""A fitted distribution as an item: its parameters by bootstrap draw, with an attribute that says what they mean."""

import json
import warnings
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import xarray as xr

from ...runtime.core import units
from ...runtime.core.chunks import whole
from ...runtime.core.errors import Declined
from ...runtime.core.kinds import Kind
from .distributions import Distribution
from .likelihood import Model, Sample

DIMS = ("draw", "parameter")  # the first draw is the estimate itself
THRESHOLD, EVENT = -2, -1  # they follow the model's parameters, since each cell has its own
PREINDUSTRIAL, LEAST_PREINDUSTRIAL_YEARS = (1850, 1900), 15


def result_of(fit: Kind) -> Kind:
    """Give the kind of a number that is read off a fit."""
    if not set(DIMS) <= fit.dims:
        raise Declined("It needs a fitted distribution. Put `fit_distribution` before it.")
    return fit.without(*DIMS)


def require_one_series(fit: Kind) -> None:
    if result_of(fit).dims:
        raise Declined("It needs the fit of one series. Put `area_mean` before the fit.")


@dataclass(frozen=True)
class Fit:
    """All that is known of a fit besides its parameters. `Fit.of` reads it from the item."""

    model: Model
    units: str
    year: int  # whose climate is the present one
    has_event: bool  # in that year
    covariates: dict[int, list[float]]  # by year, as departures from their means over the record
    covariate_units: list[str]
    sample: Sample | None = None  # of a single series

    def as_attribute(self) -> str:
        return json.dumps(asdict(self), default=np.ndarray.tolist)

    @classmethod
    def of(cls, data: xr.DataArray) -> "Fit":
        stored = json.loads(data.attrs["fit"])
        if stored["units"] != data.attrs["units"]:
            raise Declined("A fit cannot be converted. Put `convert` before the fit, or after what is read off it.")
        stored["model"] = Model(**stored["model"])
        stored["covariates"] = {int(year): row for year, row in stored["covariates"].items()}
        if stored["sample"]:
            stored["sample"] = Sample(**{name: np.array(entry) for name, entry in stored["sample"].items()})
        return cls(**stored)

    @property
    def difference_factor(self) -> float:
        """Give the factor from the fit's units to those of a difference, which for temperatures is in K."""
        if units.is_temperature(self.units):
            return units.conversion(self.units, "K", difference=True)[0]
        return 1.0

    def distribution(self, draws: np.ndarray, year: int | None = None, warmer: float = 0) -> Distribution:
        """Give each draw's distribution in the climate of a year, or with the first covariate `warmer` by so many K."""
        year = self.year if year is None else year
        if self.covariate_units and year not in self.covariates:
            raise Declined(f"The covariates have no value for {year}.")
        covariates = np.array([self.covariates.get(year, [])], dtype=float)
        if warmer:
            covariates[0, 0] += warmer / self._kelvins()
        return self.model.at(draws[..., :THRESHOLD], covariates)

    def event(self, draws: np.ndarray, value: str | float | None) -> Any:
        """Give a stated value in the fit's units, or else that of the event."""
        if value is not None:
            return in_own_units(value, self.units)
        if not self.has_event:
            raise Declined(
                "There is no event in the record. Give the fit the year of its `event`, or give a `value` here."
            )
        return draws[..., [EVENT]]

    def warming(self) -> float:
        """Measure how much warmer, in K, the present climate is than that of 1850-1900."""
        kelvins, early = self._kelvins(), []
        for year, row in self.covariates.items():
            if PREINDUSTRIAL[0] <= year <= PREINDUSTRIAL[1]:
                early.append(row[0])
        if len(early) < LEAST_PREINDUSTRIAL_YEARS:
            raise Declined("The covariate does not reach back to 1850-1900. State the `warming` since, as in 1.2 K.")
        warming = float(self.covariates[self.year][0] - np.mean(early)) * kelvins
        if warming <= 0:
            raise Declined(
                f"The globe was no warmer in {self.year} than in 1850-1900, so there is nothing to attribute."
            )
        return warming

    def _kelvins(self) -> float:
        """Give the size of the first covariate's unit in K. A table that states none is taken to be in K."""
        if self.covariate_units[:1] in ([units.UNKNOWN], ["1"]):
            return 1.0
        if not self.covariate_units or not units.is_temperature(self.covariate_units[0]):
            raise Declined("Attribution needs a fit whose `covariate` is the global temperature.")
        return units.conversion(self.covariate_units[0], "K", difference=True)[0]


def in_own_units(value: str | float, own: str) -> float:
    """Convert a quantity to the data's units. A bare number is in those already."""
    number, given = units.quantity(value)
    return number if given == "1" else units.magnitude(value, own)


def interval(numbers: np.ndarray, confidence: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give the estimate, and the central range of the draws that follow it along the last axis, infinite or not."""
    estimate = numbers[..., 0]
    if numbers.shape[-1] == 1:
        return estimate, estimate * np.nan, estimate * np.nan
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # a failed fit has no draws
        low, high = np.nanquantile(numbers, [(1 - confidence) / 2, (1 + confidence) / 2], axis=-1, method="nearest")
    return estimate, np.minimum(low, estimate), np.maximum(high, estimate)


def read_off(data: xr.DataArray, function: Callable[[np.ndarray], np.ndarray], confidence: float) -> xr.DataArray:
    """Compute a number from each draw's parameters, chunk by chunk, and give the estimate with its interval."""

    def summarise(draws: np.ndarray) -> tuple[np.ndarray, ...]:
        with np.errstate(all="ignore"):  # beyond a bound the chance is zero
            return interval(function(draws)[..., 0], confidence)

    function(np.full((1, data.sizes["parameter"]), np.nan))  # so that a lazy fit is declined now, if at all
    estimate, low, high = xr.apply_ufunc(
        summarise,
        whole(data, *DIMS),
        input_core_dims=[DIMS],
        output_core_dims=[[]] * 3,
        dask="parallelized",
        output_dtypes=[float] * 3,
    )
    result: xr.DataArray = estimate.assign_coords(low=low.variable, high=high.variable)
    result.attrs = {"fit": "", "interval": f"{confidence * 100:g}% confidence" if data.sizes["draw"] > 1 else ""}
    return result
