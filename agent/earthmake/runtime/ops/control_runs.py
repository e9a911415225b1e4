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
RAMP_YEARS = 20  # the first years of 1pctCO2, whose line shows where it starts
RAMP_OFFSET = 0.35  # K: CMIP6 models start nearer than this to their control, and pass it after about 20 years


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


@operation(gives=_run_years, version=4, acts="selects")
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
            "If the files' `branch_time_in_child` is wrong, set `first: 1`."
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


@operation(gives=_control_anomaly, version=4)
def control_anomaly(
    data: xr.DataArray,
    control: Annotated[xr.DataArray, "the step with the whole control runs, under their own dates"],
    drift: Annotated[Literal["linear", "none"], "subtract the control's linear fit, or its mean"] = "linear",
    branch_year: Annotated[int | None, "the control's year in which the run starts, if its files lack it"] = None,
) -> xr.DataArray:
    """Subtract the part of the control run that is parallel to this one.

    That part starts at the file's `branch_time_in_parent`, read in the parent's units and calendar. Where the branch
    is unknown or the control lacks most of that part, the mean of the whole control serves if it does not drift.
    One that drifts is declined. So is a global 1pctCO2 run that is already warm in what `run_years` took as its year 1.
    """
    anomalies = _departures(data, control, drift, branch_year)
    _check_ramp_start(data, anomalies)
    return anomalies


def _check_ramp_start(data: xr.DataArray, anomalies: xr.DataArray) -> None:
    """Decline a 1pctCO2 run whose first files are missing, which shows only in its distance from the control."""
    kind = kind_of(data)
    if not data.attrs.get("start_assumed") or data.attrs.get("experiment_id") != "1pctCO2":
        return
    is_global = kind.region == GLOBAL or kind.place in ("", "global grid")
    if kind.variable != "tas" or kind.dims != {"time"} or not is_global:
        return
    years = timeaxis.years(data)
    early = anomalies.isel(time=years <= RAMP_YEARS).assign_attrs(units=data.attrs["units"], difference=1)
    warming = in_units(early, "K").values
    has_value = np.isfinite(warming)
    if has_value.sum() < RAMP_YEARS / 2:
        return
    (_, offset), covariance = np.polyfit(years[years <= RAMP_YEARS][has_value], warming[has_value], 1, cov=True)
    if offset > max(RAMP_OFFSET, 3 * np.sqrt(covariance[1, 1])):
        raise Declined(
            f"The 1pctCO2 run starts {offset:.2g} K above its control, so its first years seem to be missing. Add its "
            "first files, or set `first` of `run_years` to the year of the run with which the data start."
        )


def _departures(data: xr.DataArray, control: xr.DataArray, drift: str, branch_year: int | None) -> xr.DataArray:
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
    left, mean = aligned(data, part.mean("time"))
    if drift == "none":
        return left - mean
    years = xr.Variable("time", control_years[parallel].astype(float)).where(part.notnull().variable)
    middle = years.mean("time")
    slope = ((years - middle) * (part.variable - mean.variable)).sum("time") / ((years - middle) ** 2).sum("time")
    return left - mean - slope * (xr.Variable("time", parallel_years) - middle)


def _from_steady_control(data: xr.DataArray, control: xr.DataArray, drift: str, cause: str) -> xr.DataArray:
    """Subtract the mean of the whole control, which stands for any of its parts only if it does not drift."""
    left, mean = aligned(data, control.mean("time"))
    anomalies = left - mean
    if drift == "linear":
        change = _significant_drift(control)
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
    persistence = max(float(records.lag1(residual)), 0)
    freedom = len(years) * (1 - persistence) / (1 + persistence) - 2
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
    start, calendar = int(timeaxis.years(data)[0]), data["time"].values[0].calendar
    start = min(start, int(data.attrs.get("run_start", start)))
    stated = _year_of(data.attrs.get("branch_time_in_child"), data.attrs.get("time_units"), calendar)
    return stated if stated is not None and 0 < start - stated <= LATEST_START else start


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
