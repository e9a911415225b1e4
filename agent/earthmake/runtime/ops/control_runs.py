"""Experiments measured from the control run that they branch from."""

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
from ..core.grids import space_dims
from ..core.kinds import GLOBAL, Kind, kind_of
from ..core.periods import YEAR, Period

LATEST_START = 300  # years after the branch: files that give no sensible time are common, and go far beyond it
NEGLIGIBLE_DRIFT = 0.01  # of the run's mean departure from the control
EARLY_YEARS = 20  # of an idealised run, whose warming shows where it starts
RAMP_OFFSET = 0.35  # K: CMIP6 models start nearer than this to their control, and pass it after about 20 years
# After an abrupt rise of CO2, a model's first year has about a third of the warming of its second decade.
ABRUPT_START = 0.7  # of that warming: it is reached after about five years
USUAL_LENGTHS = (140, 150, 151, 165)  # years of the idealised runs of CMIP5 and CMIP6
RAMP = "1pctCO2"
ABRUPT = ("abrupt-4xCO2", "abrupt4xCO2")
HISTORICAL = ("historical", "hist-nat", "hist-GHG", "hist-aer", "historicalNat", "historicalGHG")
HISTORICAL_START = 1850
LATEST_HISTORICAL_START = 1861  # some models of CMIP5 begin in 1860, or in the December before it


def _run_years(kind: Kind, most: int, first: int | None) -> Kind:
    records.require_yearly(kind)
    if not 1 <= (1 if first is None else first) <= most:
        raise Declined(f"`first` and `most` are years of the run, counted from 1, not {first or 1} and {most}.")
    if kind.period is None:
        return kind
    start = (first or 1) * YEAR
    shift = kind.period.start - start
    period = Period(start, min(kind.period.stop - shift, (most + 1) * YEAR))
    gaps = (Period(gap.start - shift, gap.stop - shift) for gap in kind.gaps)
    return kind.but(period=period, gaps=tuple(gap for gap in gaps if gap.overlaps(period)))


@operation(gives=_run_years, version=5, acts="selects")
def run_years(
    data: xr.DataArray,
    most: Annotated[int, "the last year of the run to keep"] = 150,
    first: Annotated[int | None, "the year of the run with which the data start, if its files say otherwise"] = None,
) -> xr.DataArray:
    """Number the first years of a run from 1, as each model gives its idealised experiments other dates."""
    years = timeaxis.years(data)
    late = years[0] - _first_year(data)
    is_first_winter = late == 1 and bool(data.attrs.get("season"))  # which ends in the run's second year
    if late and first is None and not is_first_winter:
        raise Declined(
            f"The data start {late} years after the run branched. Keep its first years, or set `first: {late + 1}`. "
            "If the run does start with these data, whatever its files imply, set `first: 1`."
        )
    numbers = years - years[0] + (first or 1)
    kept = numbers <= most
    axis = timeaxis.regular_axis(data["time"].values[0], numbers[kept], "yr")
    return data.isel(time=kept).assign_coords(axis).assign_attrs(first_year=1, start_assumed=int(first is None))


def _control_anomaly(kind: Kind, control: Kind) -> Kind:
    records.require_yearly(kind, control)
    if (kind.dims, kind.season, kind.difference) != (control.dims, control.season, control.difference):
        raise Declined("The run and its control must have gone through the same operations.")
    joint_kind(kind, control.without("time"))
    if kind.units and control.units:
        units.conversion(control.units, kind.units)
    return kind.but(difference=True, name=f"{kind.name} anomaly")


@operation(gives=_control_anomaly, version=5)
def control_anomaly(
    data: xr.DataArray,
    control: Annotated[xr.DataArray, "the step with the whole control runs, under their own dates"],
    drift: Annotated[Literal["linear", "none"], "subtract the control's linear fit, or its mean"] = "linear",
    branch_year: Annotated[int | None, "the control's year in which the run starts, if its files lack it"] = None,
) -> xr.DataArray:
    """Subtract the part of the control run that is parallel to this one.

    That part starts at the file's `branch_time_in_parent`, read in the parent's units and calendar. Where the branch
    is unknown or the control lacks most of that part, the mean of the whole control serves if it does not drift.
    One that drifts is declined. So is a global run of 1pctCO2 or abrupt-4xCO2 that is already too warm in what
    `run_years` took as its year 1.
    """
    anomalies = _departures(data, control, drift, branch_year)
    _check_start(data, anomalies)
    return anomalies


def _check_start(data: xr.DataArray, anomalies: xr.DataArray) -> None:
    """Decline an idealised run whose first files are missing, which shows only in its distance from the control."""
    kind = kind_of(data)
    is_global = kind.region == GLOBAL or kind.place in ("", "global grid")
    if not data.attrs.get("start_assumed") or kind.variable != "tas" or kind.dims != {"time"} or not is_global:
        return
    warming = in_units(anomalies.assign_attrs(units=data.attrs["units"], difference=1), "K").values
    years = timeaxis.years(data)
    early = (years <= EARLY_YEARS) & np.isfinite(warming)
    if early.sum() < EARLY_YEARS / 2:
        return
    experiment = data.attrs.get("experiment_id", "")
    if experiment == RAMP:
        symptom = _late_ramp(years[early], warming[early])
    elif experiment in ABRUPT and "branch_time_in_child" not in data.attrs:
        symptom = _late_step(years[early], warming[early])
    else:
        return
    if symptom:
        raise Declined(
            f"The {experiment} run starts {symptom}, so its first years seem to be missing. Add its "
            "first files, or set `first` of `run_years` to the year of the run with which the data start."
        )


def _late_ramp(years: np.ndarray, warming: np.ndarray) -> str:
    """Say how far above zero the line through a ramp's first years starts, if noise does not explain that."""
    (_, offset), covariance = np.polyfit(years, warming, 1, cov=True)
    if offset > max(RAMP_OFFSET, 3 * np.sqrt(covariance[1, 1])):
        return f"{offset:.2g} K above its control"
    return ""


def _late_step(years: np.ndarray, warming: np.ndarray) -> str:
    """Say how warm the first year after an abrupt rise of CO2 is, if the fast response is over by then."""
    second_decade = warming[years > EARLY_YEARS / 2]
    if years[0] == 1 and second_decade.size and warming[0] > ABRUPT_START * second_decade.mean() > 0:
        return f"{warming[0]:.2g} K above its control, which is nearly the warming of its second decade"
    return ""


def _departures(data: xr.DataArray, control: xr.DataArray, drift: str, branch_year: int | None) -> xr.DataArray:
    """Subtract the control's parallel years where they are known, and else the mean of a steady control."""
    control = in_units(control, data.attrs["units"])
    branch = _branch_year(data, control) if branch_year is None else branch_year
    has_data = control.notnull().any([dim for dim in control.dims if dim != "time"]).values
    if not has_data.any():
        raise Declined("The control run has no value in any year.")
    control = control.isel(time=has_data)
    if branch_year is None and "first_year" in control.attrs:
        cause = "The control has lost its own dates to `run_years`, which only the run should go through"
        return _from_steady_control(data, control, drift, cause)
    if branch is None:
        return _from_steady_control(data, control, drift, "The files give no branch time")
    control_years = timeaxis.years(control)
    parallel_years = timeaxis.years(data) - _first_year(data) + branch
    parallel = np.isin(control_years, parallel_years)
    if parallel.sum() < max(len(parallel_years) / 2, 2):
        return _from_steady_control(data, control, drift, f"The control lacks the years from {parallel_years[0]} on")
    notes.note(f"The run branches from its control in the year {branch}.")
    if parallel.sum() < len(parallel_years):
        notes.warn(
            f"The control has {parallel.sum()} of the {len(parallel_years)} parallel years. Their fit is extended."
        )

    part = control.isel(time=parallel)
    run, mean = aligned(data, part.mean("time"))
    if drift == "none":
        return run - mean
    # A line takes out the drift, where the control's own years would add their noise to the run's.
    years = xr.Variable("time", control_years[parallel].astype(float)).where(part.notnull().variable)
    middle = years.mean("time")
    slope = ((years - middle) * (part.variable - mean.variable)).sum("time") / ((years - middle) ** 2).sum("time")
    return run - mean - slope * (xr.Variable("time", parallel_years) - middle)


def _from_steady_control(data: xr.DataArray, control: xr.DataArray, drift: str, cause: str) -> xr.DataArray:
    """Subtract the mean of the whole control, which stands for any of its parts only if it does not drift."""
    run, mean = aligned(data, control.mean("time"))
    anomalies = run - mean
    if drift == "linear":
        change = _significant_drift(control)
        # No part of the control lies further from its mean than half of the drift.
        if abs(change) / 2 > NEGLIGIBLE_DRIFT * np.nanmean(np.abs(_overall_series(anomalies))):
            raise Declined(
                f"{cause}, and the control drifts by {change:.2g} {data.attrs['units']}, so the result depends on "
                "where the run branched. Add the control's parallel years, or give `branch_year` to `control_anomaly`."
            )
    notes.note(f"{cause}. The mean of the whole control run is subtracted.")
    return anomalies


def _significant_drift(control: xr.DataArray) -> float:
    """Give the change along the control's linear fit, or 0 if its own variability explains that."""
    values = _overall_series(control)
    years, values = timeaxis.years(control)[np.isfinite(values)], values[np.isfinite(values)]
    if len(years) < 3:
        raise Declined("The control has too few years to tell whether it drifts.")
    years, values = years - years.mean(), values - values.mean()
    slope = years @ values / (years @ years)
    residual = values - slope * years
    change = float(slope * np.ptp(years))
    freedom = records.effective_size(len(years), records.persistence(residual)) - 2
    if freedom < 10:  # what is left is a curve, and no noise
        return change
    error = np.sqrt(residual @ residual / freedom / (years @ years))
    return change if abs(slope) > 2 * error else 0.0


def _overall_series(data: xr.DataArray) -> np.ndarray:
    """Average over all but time, by area where there is a grid."""
    others = [dim for dim in data.dims if dim != "time"]
    if space_dims(data):
        return data.weighted(data["area"].fillna(0)).mean(others).values
    return data.mean(others).values


def _branch_year(data: xr.DataArray, control: xr.DataArray) -> int | None:
    """Find the control's year in which the run starts."""
    calendar = control["time"].values[0].calendar
    year = _year_of(data.attrs.get("branch_time_in_parent"), data.attrs.get("parent_time_units"), calendar)
    if year is None:  # CMIP5 counts on the parent's own time axis
        year = _year_of(data.attrs.get("branch_time"), control.attrs.get("time_units"), calendar)
    if year is None and np.array_equal(timeaxis.years(data), timeaxis.years(control)):
        return _first_year(data)  # a control that was cut to the run's own dates
    return year


def _first_year(data: xr.DataArray) -> int:
    """Find the year in which the run started, under its own dates. The data may start later."""
    if "first_year" in data.attrs:
        return int(data.attrs["first_year"])
    start = int(timeaxis.years(data)[0])
    start = min(start, int(data.attrs.get("run_start", start)))
    calendar = data["time"].values[0].calendar
    stated = _year_of(data.attrs.get("branch_time_in_child"), data.attrs.get("time_units"), calendar)
    if stated is None:
        return _start_by_protocol(data, start)
    return stated if 0 < start - stated <= LATEST_START else start


def _start_by_protocol(data: xr.DataArray, start: int) -> int:
    """Find the first year of a run whose files do not state it, where its experiment shows that some are missing."""
    experiment = data.attrs.get("experiment_id", "")
    # Regional models and some large ensembles begin their historical runs later, but not from a control.
    from_control = data.attrs.get("parent_experiment_id") == "piControl"
    if experiment in HISTORICAL and from_control and start > LATEST_HISTORICAL_START:
        return HISTORICAL_START
    # Many files count time from long before their run. The origin is its start only if that gives it a usual length.
    origin = _year_of("0", data.attrs.get("time_units"), data["time"].values[0].calendar)
    if experiment in (RAMP, *ABRUPT) and origin is not None and origin < start:
        end = int(timeaxis.years(data)[-1]) + 1
        if end - origin in USUAL_LENGTHS and end - start not in USUAL_LENGTHS:
            return origin
    return start


def _year_of(number: str | None, time_units: str | None, calendar: str) -> int | None:
    """Find the year that starts nearest to a time in a file's attributes."""
    # Modelling centres write these in many ways: "0.0D", "days since 1850-01-01-00-00-00", "... (noleap)".
    time = re.match(r"\[?\s*([-+]?[\d.]+(?:[eEdD][-+]?\d+)?)", number or "")
    since = re.match(r"\s*(days|hours) since (\d+)(?:-(\d+)-(\d+))?", time_units or "")
    if not time or not since:
        return None
    origin = f"{since[1]} since {int(since[2]):04}-{since[3] or 1}-{since[4] or 1}"
    try:
        date = cftime.num2date(float(time[1].lower().replace("d", "e")), origin, calendar)
    except (ValueError, OverflowError):
        return None
    return int(date.year) + (date.month > 6)
