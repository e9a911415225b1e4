"""Climate sensitivity from idealised experiments, measured from the control run that they branch from."""

import re
from typing import Annotated, Literal

import cftime
import numpy as np
import xarray as xr

from ..core import notes, timeaxis, units
from ..core import series as records
from ..core.align import aligned, in_units, joint_kind
from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind
from ..core.periods import YEAR, Period
from .parameters import check_confidence

USUAL_YEARS, LEAST_YEARS, END_YEARS = 150, 10, 20
QUANTITIES = {
    "ecs": ("effective climate sensitivity", "K"),
    "forcing": ("radiative forcing of doubled CO₂", "W m-2"),
    "feedback": ("climate feedback parameter", "W m-2 K-1"),
}


def _run_years(kind: Kind, most: int) -> Kind:
    records.require_yearly(kind)
    if most < 1:
        raise Declined(f"`most` is a number of years, not {most}.")
    if kind.period is None:
        return kind
    shift = kind.period.start - YEAR
    period = Period(YEAR, min(kind.period.stop - shift, (most + 1) * YEAR))
    gaps = (Period(gap.start - shift, gap.stop - shift) for gap in kind.gaps)
    return kind.but(period=period, gaps=tuple(gap for gap in gaps if gap.overlaps(period)))


@operation(gives=_run_years)
def run_years(data: xr.DataArray, most: Annotated[int, "the number of years to keep at most"] = 150) -> xr.DataArray:
    """The first years of a run, numbered from 1, as each model gives its idealised experiments other dates."""
    kept = data.isel(time=slice(most))
    years = timeaxis.years(kept)
    # Files that give no sensible time are common, so only a plausible one counts.
    if 0 < (late := years[0] - (_year_of(data, "branch_time_in_child", "time_units", data) or years[0])) <= 300:
        notes.warn(f"The data start {late} years after the run branched. If its first files are missing, add them.")
    return kept.assign_coords(timeaxis.regular_axis(data["time"].values[0], years - years[0] + 1, "yr"))


def _control_anomaly(kind: Kind, control: Kind) -> Kind:
    records.require_yearly(kind, control)
    if kind.dims != control.dims:
        raise Declined("The run and its control must have gone through the same operations.")
    joint_kind(kind, control.without("time"))
    if kind.units and control.units:
        units.conversion(control.units, kind.units)
    return kind.but(difference=True, name=f"{kind.name} anomaly")


@operation(gives=_control_anomaly)
def control_anomaly(
    data: xr.DataArray,
    control: Annotated[xr.DataArray, "the step with the whole control runs, under their own dates"],
    drift: Annotated[Literal["linear", "none"], "subtract the control's linear fit, or its mean"] = "linear",
) -> xr.DataArray:
    """Departure from the part of the control run that is parallel to this one.

    That part starts at the file's `branch_time_in_parent`, read in the parent's units and calendar. The run must
    start where it branched. Where the branch is unknown or the control lacks most of that part, the mean of the
    whole control is taken, with a warning.
    """
    elapsed, years = timeaxis.years(data) - timeaxis.years(data)[0], timeaxis.years(control)
    branch = _year_of(data, "branch_time_in_parent", "parent_time_units", control)
    parallel = np.isin(years, elapsed + branch) if branch is not None else np.zeros(len(years), bool)
    if parallel.sum() < max(len(elapsed) / 2, 2):
        cause = "The files give no branch time" if branch is None else f"The control lacks the years from {branch} on"
        notes.warn(f"{cause}. The mean of the whole control run is used, and its drift stays in the result.")
        parallel, drift = np.ones(len(years), bool), "none"
    elif parallel.sum() < len(elapsed):
        notes.warn(f"The control has {parallel.sum()} of the {len(elapsed)} parallel years. Their fit is extended.")
    else:
        notes.note(f"The run branches from its control in the year {branch}.")
    part = in_units(control.isel(time=parallel), data.attrs["units"])
    x = xr.Variable("time", years[parallel] - float(branch or 0)).where(part.notnull().variable)
    middle, mean = x.mean("time"), part.mean("time")
    left, right = aligned(data, mean)
    if drift == "none":
        return left - right
    slope = ((x - middle) * (part.variable - mean.variable)).sum("time") / ((x - middle) ** 2).sum("time")
    return left - right - slope * (xr.Variable("time", elapsed) - middle)


def _year_of(data: xr.DataArray, number: str, unit: str, calendar_of: xr.DataArray) -> int | None:
    """The year that starts nearest to a time in the attributes of these names."""
    # Modelling centres write these in many ways: "0.0D", "days since 1850-01-01-00-00-00", "... (noleap)".
    time = re.match(r"\[?\s*([-+]?[\d.]+(?:[eEdD][-+]?\d+)?)", data.attrs.get(number, ""))
    since = re.match(r"\s*(days|hours) since (\d+)(?:-(\d+)-(\d+))?", data.attrs.get(unit, ""))
    if not time or not since:
        return None
    origin = f"{since[1]} since {int(since[2]):04}-{since[3] or 1}-{since[4] or 1}"
    try:
        date = cftime.num2date(float(time[1].lower().replace("d", "e")), origin, calendar_of["time"].values[0].calendar)
    except (ValueError, OverflowError):
        return None
    return int(date.year) + (date.month > 6)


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
    years = (kind.period.stop - kind.period.start) // YEAR if kind.period else USUAL_YEARS
    if years < LEAST_YEARS:
        raise Declined(f"It needs at least {LEAST_YEARS} years, and the run has {years}.")
    if years < USUAL_YEARS - 10:
        notes.warn(
            f"The run has {years} years, not the usual {USUAL_YEARS}. Feedbacks weaken with time, so a short run "
            "gives a sensitivity that is too low, and that cannot be compared with published ones."
        )
    name, unit = QUANTITIES[quantity]
    return kind.without("time").but(name=name, units=unit, difference=True, period=None)


@operation(gives=_sensitivity)
def climate_sensitivity(
    data: xr.DataArray,
    warming: Annotated[xr.DataArray, "the step with the anomalies of global temperature"],
    quantity: Annotated[Literal["ecs", "forcing", "feedback"], "what to give, for one doubling of CO2"] = "ecs",
    method: Annotated[Literal["gregory", "two_periods"], "how the line is found"] = "gregory",
    doublings: Annotated[float, "of CO2 in the experiment: 2 for abrupt-4xCO2"] = 2,
    confidence: Annotated[float, "the level of the regression's interval"] = 0.95,
) -> xr.DataArray:
    """ECS, forcing or feedback from anomalies of the net downward flux N and the warming T, through N = F + λ T.

    `gregory` fits the line by least squares (Gregory et al. 2004, Geophys. Res. Lett. 31, L03205). Its interval allows
    for autocorrelation as that of `trend` does, by the delta method for ECS. `two_periods` needs no regression: the
    line goes through the means of the first and the last 20 years, or thirds of a short run. ECS is -F / λ, and like
    F is divided by `doublings`. λ is negative in a stable climate.
    """
    from scipy.special import stdtrit

    n, t = (side.values for side in aligned(in_units(data, "W m-2"), in_units(warming, "K")))
    valid = np.isfinite(n + t)
    n, t = n[valid], t[valid]
    if len(n) < LEAST_YEARS or np.ptp(t) == 0:
        return xr.DataArray(np.nan)
    count = min(END_YEARS, len(n) // 3)
    if method == "gregory":
        feedback, forcing = np.polyfit(t, n, 1)
    else:
        feedback = (n[-count:].mean() - n[:count].mean()) / (t[-count:].mean() - t[:count].mean())
        forcing = n[-count:].mean() - feedback * t[-count:].mean()
    if quantity == "ecs" and not feedback < 0:
        return xr.DataArray(
            np.nan, attrs={"reason": "The flux does not fall with warming, so there is no equilibrium."}
        )
    # Each quantity with its derivatives by forcing and feedback.
    value, gradient = {
        "ecs": (-forcing / feedback / doublings, np.array([-1, forcing / feedback]) / feedback / doublings),
        "forcing": (forcing / doublings, np.array([1 / doublings, 0])),
        "feedback": (feedback, np.array([0, 1])),
    }[quantity]
    result = xr.DataArray(value, coords={"n": len(n)}, attrs={"counted": "year"})
    residual = n - forcing - feedback * t
    lag1 = max(float(records.lag1(residual)), 0)
    freedom = len(n) * (1 - lag1) / (1 + lag1) - 2
    if method != "gregory" or freedom <= 0:
        return result
    design = np.stack([np.ones_like(t), t], 1)
    variance = residual @ residual / freedom * gradient @ np.linalg.inv(design.T @ design) @ gradient
    half = stdtrit(freedom, (1 + confidence) / 2) * np.sqrt(variance)
    interval = f"{confidence * 100:g}% confidence of the fit"
    return result.assign_coords(low=value - half, high=value + half).assign_attrs(interval=interval)
