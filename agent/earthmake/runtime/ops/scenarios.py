"""Scenarios: joined to their historical run, and levels of global warming."""

from typing import Annotated, Any

import numpy as np
import xarray as xr

from ..core import notes, timeaxis, units
from ..core import series as records
from ..core.align import aligned, coordinates_without, in_units, joint_kind
from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind, kind_of
from ..core.periods import Period

Window = Annotated[int, "the number of years in the running mean"]


def _spliced(kind: Kind, after: Kind) -> Kind:
    for side in (kind, after):
        side.require("time")
    if kind.dims != after.dims or kind.difference != after.difference:
        raise Declined("The two runs must have gone through the same operations.")
    if kind.baseline != after.baseline:
        raise Declined(
            "The two runs are anomalies from different baselines. Splice them first, and then take `anomaly`."
        )
    joint_kind(kind.but(period=None), after)
    if not (kind.period and after.period):
        return kind.but(period=None)
    if not after.period.start < kind.period.start:
        raise Declined(f"`after` must start before this run. It covers {after.period}, and this run {kind.period}.")
    gaps = [gap for gap in after.gaps if gap.start < kind.period.start]
    if after.period.stop < kind.period.start:
        between = Period(after.period.stop, kind.period.start)
        if kind.frequency != "yr" and not timeaxis.can_be_padded(kind.frequency, kind.season):
            raise Declined(f"Neither run covers {between}. Splice before selecting a season, or add the missing files.")
        gaps.append(between)
    return kind.but(period=Period(after.period.start, kind.period.stop), gaps=(*gaps, *kind.gaps))


@operation(gives=_spliced, acts="selects", version=2)
def splice(data: xr.DataArray, after: Annotated[xr.DataArray, "the step with the historical runs"]) -> xr.DataArray:
    """Put a scenario's historical run before it.

    Where both cover a time, the scenario is used, once. What neither covers, as between two time slices, is a gap.
    """
    before = timeaxis.steps(after) < timeaxis.steps(data)[0]
    if not before.all():
        notes.note(f"The historical run goes on to {timeaxis.years(after)[-1]}. The scenario is used from its start.")
    if after["time"].values[0].calendar != data["time"].values[0].calendar:
        raise Declined("The two runs have different calendars.")
    aligned(data.isel(time=0, drop=True), after.isel(time=0, drop=True))  # which declines other grids or levels
    history = after.isel(time=before)
    earlier, later = kind_of(after).period, kind_of(data).period
    if earlier and later and earlier.stop < later.start:
        history = timeaxis.padded(history, Period(earlier.start, later.start))
    history = in_units(history, data.attrs["units"]).transpose(*data.dims)
    coords: dict[Any, Any] = coordinates_without(data, "time")
    for name in ("time", "days"):
        coords[name] = ("time", np.concatenate([history[name].values, data[name].values]))
    values = xr.Variable.concat([history.variable, data.variable], "time")
    return xr.DataArray(values, coords, attrs={**values.attrs, "scenario_from": int(timeaxis.years(data)[0])})


def _check_window(kind: Kind, window: int) -> None:
    records.require_yearly(kind)
    if window < 1 or (kind.period and kind.period.years < window):
        raise Declined(f"A window of {window} years does not fit in {kind.period}.")


def _warming_year(kind: Kind, level: str, window: int) -> Kind:
    _check_window(kind, window)
    if kind.dims != {"time"} or not kind.difference:
        raise Declined("It needs a series of anomalies. Put `area_mean` and `anomaly` before it.")
    units.magnitude(level, kind.units or "K", difference=True)
    name = f"time at which {level} is reached"
    return kind.without("time").but(units="year", difference=False, name=name, period=None, baseline=kind.baseline)


@operation(gives=_warming_year, acts="orders", version=2)
def warming_year(
    data: xr.DataArray, level: Annotated[str, "the warming to reach: 1.5 K"], window: Window = 20
) -> xr.DataArray:
    """Find the middle year of the first window whose mean exceeds a level. It has no value if none does.

    The window 2021-2040 has the middle year 2031 (Hauser et al. 2022, for the IPCC's sixth assessment report).
    """
    records.require_even(data)
    years = timeaxis.years(data)
    means = np.convolve(data.values, np.ones(window) / window, "valid")
    reached = np.flatnonzero(means > units.magnitude(level, data.attrs["units"], difference=True))
    if not reached.size and np.isnan(means).any():
        reason = f"No complete {window}-year window exceeds {level}, but some have years without data."
        return xr.DataArray(np.nan, attrs={"reason": reason})
    if not reached.size:
        return xr.DataArray(np.nan, attrs={"reason": f"No {window}-year mean up to {years[-1]} exceeds {level}."})
    # The level may have been passed earlier, in years that are not there.
    if not np.isfinite(means[max(reached[0] - 1, 0)]) or reached[0] == 0:
        reason = f"{level} is exceeded already in {years[reached[0]]}, and the years before have no data."
        return xr.DataArray(np.nan, attrs={"reason": reason})
    return xr.DataArray(float(years[reached[0]] + window // 2))


def _around_year(kind: Kind, year: Kind, window: int) -> Kind:
    _check_window(kind, window)
    if year.dims or year.units != "year":
        raise Declined("`year` must be a step from `warming_year`.")
    return kind.without("time").but(period=None)


@operation(gives=_around_year, acts="averages", version=2)
def around_year(
    data: xr.DataArray, year: Annotated[xr.DataArray, "a step from `warming_year`"], window: Window = 20
) -> xr.DataArray:
    """Average over the window in which each run reaches a warming level. It has no value if the run never does."""
    offsets = timeaxis.years(data) - (float(year) - window // 2)
    inside = (offsets >= 0) & (offsets < window)
    if inside.sum() < window:
        reason = year.attrs.get("reason") or f"The data do not cover the {window} years around {float(year):.0f}."
        return (data.isel(time=0, drop=True) * np.nan).assign_attrs(reason=reason)
    return data.isel(time=inside).astype(float).mean("time", skipna=False)
