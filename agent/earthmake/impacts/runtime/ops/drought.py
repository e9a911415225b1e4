"""Standardised indices of drought: SPI from precipitation, and SPEI from the climatic water balance."""

from typing import Annotated, Any, Literal

import numpy as np
import xarray as xr

from ....runtime.core import notes, timeaxis, units
from ....runtime.core.align import aligned, in_units, joint_kind
from ....runtime.core.declare import operation
from ....runtime.core.errors import Declined
from ....runtime.core.kinds import Kind, kind_of
from ....runtime.core.periods import MONTH, YEAR, Period
from ....runtime.core.sampling import within
from ....runtime.ops.time_means import monthly_mean
from ..tiles import by_tiles, latitudes
from .indices import by_variable, check_baseline

LEAST_YEARS = 10  # with a value, for the fit of one calendar month
BOUND = 5.0  # a total beyond the fitted distribution's range would have an infinite index
MONTH_COVERAGE = 0.89  # the ETCCDI's three missing days
BALANCE = "water_balance"
# What evaporative demand can come from, the best first.
_DEMAND = {
    ("evspsblpot",): "that of the data",
    ("tasmax", "tasmin"): "estimated by Hargreaves and Samani's method",
    ("tas",): "estimated by Thornthwaite's method",
}


def _demand_from(kinds: list[Kind]) -> tuple[str, ...]:
    for names in _DEMAND:
        if {"pr", *names} <= {kind.variable for kind in kinds}:
            return names
    raise Declined("A water balance needs pr with evspsblpot, with tasmax and tasmin, or with tas, `over: variable`.")


def _monthly(kind: Kind) -> Kind:
    if kind.season or kind.anomaly:
        raise Declined("It needs absolute values for all months of the year.")
    return monthly_mean.check(kind, coverage=MONTH_COVERAGE)


def _water_balance(kinds: list[Kind], latitude: float | None) -> Kind:
    names = _demand_from(kinds)
    rain, *others = (kinds[place] for place in by_variable(kinds, "pr", *names))
    units.conversion(rain.units or "mm/day", "mm/day")
    kind = _monthly(rain)
    for other in others:
        kind = joint_kind(kind, _monthly(other))
    if "evspsblpot" not in names and latitude is None and not (rain.grid or rain.extent):
        raise Declined("Evaporation from temperature depends on the latitude, which the data lack. Give `latitude`.")
    name = "precipitation minus potential evapotranspiration"
    return kind.but(variable=BALANCE, name=name, units="mm/day", difference=True, net=True)


@operation(gives=_water_balance)
def water_balance(
    items: list[xr.DataArray], latitude: Annotated[float | None, "degrees north, for data that give none"] = None
) -> xr.DataArray:
    """Subtract potential evapotranspiration from precipitation in each month, as a reduction `over: variable`.

    It is evspsblpot if that is given. Else it comes from tasmax and tasmin by Hargreaves and Samani (1985), or else
    from tas by Thornthwaite (1948), which overstates the drying in a warming climate.
    """
    kinds = [kind_of(item) for item in items]
    names = _demand_from(kinds)
    rain, *others = (monthly_mean(items[place], coverage=MONTH_COVERAGE) for place in by_variable(kinds, "pr", *names))
    notes.note(f"Potential evapotranspiration is {_DEMAND[names]}.")
    if "tasmax" in names:
        demand = _hargreaves(others[0], others[1], latitude)
    elif "tas" in names:
        demand = _thornthwaite(others[0], latitude)
    else:
        demand = in_units(others[0], "mm/day")
    rain, demand = aligned(in_units(rain, "mm/day"), demand.assign_attrs(frequency="mon"))
    return (rain - demand).assign_attrs(variable=BALANCE)


def _sun(monthly: xr.DataArray, latitude: float | None) -> tuple[xr.Variable, xr.Variable]:
    """Give the hours of daylight, and the sunlight above the atmosphere in MJ m-2 a day, in the middle of each month.

    The equations are 21 to 25 and 34 of Allen et al. (1998, FAO Irrigation and Drainage Paper 56).
    """
    degrees = xr.Variable((), latitude)
    if latitude is None:
        degrees = latitudes(monthly.isel(time=0, drop=True))
    lat = degrees * np.pi / 180
    orbit = xr.Variable("time", 2 * np.pi * (timeaxis.months(monthly) - 0.5) / 12)
    declination: Any = 0.409 * np.sin(orbit - 1.39)
    sunset: Any = np.arccos((-np.tan(lat) * np.tan(declination)).clip(-1, 1))
    height = sunset * np.sin(lat) * np.sin(declination) + np.cos(lat) * np.cos(declination) * np.sin(sunset)
    return 24 / np.pi * sunset, 37.586 * (1 + 0.033 * np.cos(orbit)) * height


def _hargreaves(highest: xr.DataArray, lowest: xr.DataArray, latitude: float | None) -> xr.DataArray:
    sunlight = 0.408 * _sun(highest, latitude)[1]  # as the mm of water that it could evaporate
    highest, lowest = aligned(in_units(highest, "degC"), in_units(lowest, "degC"))
    return (0.0023 * ((highest + lowest) / 2 + 17.8) * (highest - lowest).clip(0) ** 0.5 * sunlight).clip(0)


def _thornthwaite(mean: xr.DataArray, latitude: float | None) -> xr.DataArray:
    warmth = in_units(mean, "degC").clip(0)
    heat_index = ((warmth.groupby("time.month").mean() / 5) ** 1.514).sum("month", skipna=False)
    power = 6.75e-7 * heat_index**3 - 7.71e-5 * heat_index**2 + 0.01792 * heat_index + 0.49239
    relative = (10 * warmth / heat_index.where(heat_index != 0, np.inf)) ** power
    return 16 / 30 * relative * _sun(mean, latitude)[0] / 12


def _drought_index(kind: Kind, name: str, months: int, baseline: str | None) -> Kind:
    if not 1 <= months <= 72:
        raise Declined(f"`months` is from 1 to 72, not {months}.")
    if name == "SPEI" and not (kind.net or kind.variable == BALANCE):
        raise Declined("SPEI needs precipitation minus potential evapotranspiration. Put `water_balance` before it.")
    if name == "SPI" and kind.difference:
        raise Declined("SPI needs precipitation itself, and these data are differences.")
    units.conversion(kind.units or "mm/day", "mm/day")
    monthly = _monthly(kind)
    if monthly.period:
        whole_years = Period(-(-monthly.period.start // YEAR) * YEAR, monthly.period.stop // YEAR * YEAR)
        check_baseline(monthly, name, baseline or str(whole_years), LEAST_YEARS)
    return monthly.but(units="1", difference=False, variable=name, name=f"{name}-{months}")


@operation(gives=_drought_index)
def drought_index(
    data: xr.DataArray,
    name: Annotated[Literal["SPI", "SPEI"], "SPI of precipitation, or SPEI of a `water_balance`"],
    months: Annotated[int, "how many are summed, ending with the month that gets the value"] = 3,
    baseline: Annotated[str | None, "the years that the distribution is fitted to; by default all"] = None,
) -> xr.DataArray:
    """Express the total of the last months as a standard normal deviate, by a fit for each calendar month.

    SPI fits a gamma distribution by Thom's approximation (McKee et al. 1993), and gives totals of zero the middle of
    their probability (Stagge et al. 2015, Int. J. Climatol. 35, 4027). SPEI fits a log-logistic one by L-moments
    (Beguería et al. 2014, Int. J. Climatol. 34, 3001). Both are limited to ±5. A month may lack 3 days.
    """
    from scipy.special import ndtri

    monthly = in_units(monthly_mean(data, coverage=MONTH_COVERAGE), "mm/day")
    steps, calendar_months = timeaxis.steps(monthly), timeaxis.months(monthly)
    base = within(kind_of(monthly), baseline).period if baseline else timeaxis.covered(monthly)
    assert base
    in_baseline, days = (steps >= base.start) & (steps < base.stop), monthly["days"].values
    is_unbroken = np.zeros(len(steps), bool)
    is_unbroken[months - 1 :] = steps[months - 1 :] - steps[: len(steps) - months + 1] == (months - 1) * MONTH
    probability = _gamma_probability if name == "SPI" else _log_logistic_probability

    def standardise(tile: xr.DataArray) -> np.ndarray:
        totals = np.where(is_unbroken, (tile * days).rolling(time=months).construct("last").values.sum(-1), np.nan)
        index = np.full(totals.shape, np.nan)
        for month in np.unique(calendar_months):
            in_month = calendar_months == month
            index[:, in_month] = ndtri(probability(totals[:, in_month], totals[:, in_month & in_baseline]))
        return np.asarray(index.clip(-BOUND, BOUND))

    result = by_tiles(standardise, [monthly], {"time": monthly["time"].values, "days": monthly["days"].variable})
    reason = f"One of the {months} months is missing, or under {LEAST_YEARS} years of the baseline have a total to fit."
    return result.assign_attrs(reason=reason)


def _gamma_probability(totals: np.ndarray, sample: np.ndarray) -> np.ndarray:
    """Give the probability of a smaller total, with a row for each series."""
    from scipy.special import gammainc

    wet = np.where(sample > 0, sample, np.nan)
    count = np.isfinite(wet).sum(-1, keepdims=True)
    mean = np.nanmean(wet, -1, keepdims=True)
    dry_share = 1 - count / np.isfinite(sample).sum(-1, keepdims=True)
    skew = np.log(mean) - np.nanmean(np.log(wet), -1, keepdims=True)
    shape = (1 + np.sqrt(1 + 4 * skew / 3)) / (4 * skew)
    of_wet_total = dry_share + (1 - dry_share) * gammainc(shape, totals * shape / mean)
    probability = np.where(totals <= 0, dry_share / 2, of_wet_total)
    return np.where(count >= LEAST_YEARS, probability, np.nan)


def _log_logistic_probability(totals: np.ndarray, sample: np.ndarray) -> np.ndarray:
    """Do the same with Hosking's generalised logistic distribution, which allows a skew of either sign."""
    from scipy.special import expit
    from scipy.stats import lmoment

    mean, spread, skew = lmoment(sample, order=[1, 2, 3], axis=-1, nan_policy="omit")[..., None]
    shape = np.where(np.abs(skew) < 1e-6, 1e-6, -skew)
    scale = spread * np.sinc(shape)
    location = mean - scale * (1 / shape - np.pi / np.sin(shape * np.pi))
    reduced = -np.log(np.maximum(1 - shape * (totals - location) / scale, 0)) / shape
    return np.where(np.isfinite(sample).sum(-1, keepdims=True) >= LEAST_YEARS, expit(reduced), np.nan)
