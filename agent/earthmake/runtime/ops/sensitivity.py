"""Climate sensitivity from the response to an abrupt rise of CO2."""

from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ..core import notes, timeaxis, units
from ..core import series as records
from ..core.align import aligned, in_units, joint_kind
from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind
from ..core.periods import YEAR, Period
from .parameters import check_confidence, confidence_in_words

Quantity = Literal["ecs", "apparent_sensitivity", "forcing", "feedback"]
ECS_YEARS = 140  # the usual run has 150, and some end a little early
FAST_YEARS = 20  # the first years, which a fit of the slow response leaves out (Andrews et al. 2015)
MIN_YEARS = 10
END_YEARS = 20  # at either end of the run, for the line without regression
MIN_SHARE = 0.9  # of the run's years, which must have data
QUANTITIES = {
    "ecs": ("effective climate sensitivity", "K"),
    "apparent_sensitivity": ("apparent sensitivity", "K"),
    "forcing": ("radiative forcing of doubled CO₂", "W m-2"),
    "feedback": ("climate feedback parameter", "W m-2 K-1"),
}


def _sensitivity(kind: Kind, warming: Kind, quantity: str, doublings: float, confidence: float) -> Kind:
    records.require_yearly(kind, warming)
    check_confidence(confidence)
    if any(side.dims != {"time"} or not side.difference for side in (kind, warming)):
        raise Declined("It needs global means as departures from the control. Use `area_mean` and `control_anomaly`.")
    if doublings == 0:
        raise Declined("`doublings` cannot be zero.")
    units.conversion(kind.units or "W m-2", "W m-2")
    units.conversion(warming.units or "K", "K")
    joint_kind(kind, warming)
    name, unit = QUANTITIES[quantity]
    if kind.period and not _is_long_enough(kind.period):
        years = int(kind.period.years)
        _check_short_run(years, quantity)
        name = f"{name} from {years} years"
    return kind.without("time").but(name=name, units=unit, difference=True, period=None)


def _is_long_enough(period: Period) -> bool:
    """Tell whether these years give an ECS: 140 of them, or the years 21 to 140 as `run_years` numbers them."""
    first, last = period.start // YEAR, period.stop // YEAR - 1
    return last - first + 1 >= ECS_YEARS or (first <= FAST_YEARS + 1 and last >= ECS_YEARS)


def _check_short_run(years: int, quantity: str) -> None:
    if years < MIN_YEARS:
        raise Declined(f"It needs at least {MIN_YEARS} years, and the run has {years}.")
    if quantity == "ecs":
        raise Declined(
            f"ECS needs the usual 150 years of the run, and there are {years}. Feedbacks weaken with time, so a short "
            "run gives too low a value. Add the later files, or take `quantity: apparent_sensitivity`, which is no ECS."
        )
    notes.warn(f"The fit is to {years} years. It cannot be compared with published ones, which are to 150.")


@operation(gives=_sensitivity, version=2)
def climate_sensitivity(
    data: xr.DataArray,
    warming: Annotated[xr.DataArray, "the step with the anomalies of global temperature"],
    quantity: Annotated[Quantity, "what to give, for one doubling of CO2"] = "ecs",
    method: Annotated[Literal["gregory", "two_periods"], "how the line is found"] = "gregory",
    doublings: Annotated[float, "of CO2 in the experiment: 2 for abrupt-4xCO2"] = 2,
    confidence: Annotated[float, "the level of the regression's interval"] = 0.95,
) -> xr.DataArray:
    """Estimate ECS, forcing or feedback by N = F + λ T, from anomalies of net downward flux N and temperature T.

    `gregory` fits the line by least squares (Gregory et al. 2004, Geophys. Res. Lett. 31, L03205). Its interval allows
    for autocorrelation as that of `trend` does, by the delta method for ECS. `two_periods` needs no regression: the
    line goes through the means of the first and the last 20 years, or thirds of a short run. ECS is -F / λ, and like
    F is divided by `doublings`. It needs 140 years; `apparent_sensitivity` is the same ratio from fewer. λ is negative
    in a stable climate.
    """
    paired_flux, paired_warming = aligned(in_units(data, "W m-2"), in_units(warming, "K"))
    flux, temperature = paired_flux.values, paired_warming.values
    valid = np.isfinite(flux + temperature)
    span = np.ptp(timeaxis.years(data)) + 1
    flux, temperature = flux[valid], temperature[valid]
    if len(flux) < max(MIN_YEARS, MIN_SHARE * span) or np.ptp(temperature) == 0:
        return _no_value(f"Only {len(flux)} of the {span} years have data, or the temperature does not change.")
    if method == "gregory":
        feedback, forcing = np.polyfit(temperature, flux, 1)
    else:
        feedback, forcing = _through_ends(temperature, flux)

    # The gradient holds the quantity's derivatives by forcing and feedback.
    if quantity == "forcing":
        value = forcing / doublings
        gradient = np.array([1 / doublings, 0])
    elif quantity == "feedback":
        value = feedback
        gradient = np.array([0, 1])
    elif feedback < 0:
        value = -forcing / feedback / doublings
        gradient = np.array([-1, forcing / feedback]) / feedback / doublings
    else:
        return _no_value("The flux does not fall with warming, so there is no equilibrium.")
    result = xr.DataArray(value, coords={"n": len(flux)}, attrs={"counted": "year"})
    if method != "gregory":
        return result
    return _with_interval(result, gradient, temperature, flux - forcing - feedback * temperature, confidence)


def _no_value(reason: str) -> xr.DataArray:
    return xr.DataArray(np.nan, attrs={"reason": reason})


def _through_ends(temperature: np.ndarray, flux: np.ndarray) -> tuple[float, float]:
    """Give the slope and the intercept of the line through the means of the first and the last years."""
    count = min(END_YEARS, len(flux) // 3)
    slope = (flux[-count:].mean() - flux[:count].mean()) / (temperature[-count:].mean() - temperature[:count].mean())
    return slope, flux[-count:].mean() - slope * temperature[-count:].mean()


def _with_interval(
    result: xr.DataArray, gradient: np.ndarray, temperature: np.ndarray, residual: np.ndarray, confidence: float
) -> xr.DataArray:
    """Add the interval of a function of the line's intercept and slope, by the delta method."""
    from scipy.special import stdtrit

    freedom = records.effective_size(len(residual), records.persistence(residual)) - 2
    if freedom <= 0:
        return result
    design = np.stack([np.ones_like(temperature), temperature], 1)
    variance = residual @ residual / freedom * gradient @ np.linalg.inv(design.T @ design) @ gradient
    half = stdtrit(freedom, (1 + confidence) / 2) * np.sqrt(variance)
    interval = f"{confidence_in_words(confidence)} of the fit"
    return result.assign_coords(low=float(result) - half, high=float(result) + half).assign_attrs(interval=interval)
