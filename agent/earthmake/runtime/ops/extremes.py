"""The ETCCDI indices of extremes from daily data, through xclim (Bourgault et al. 2023, JOSS 8, 5415)."""

import warnings
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Annotated, Any, Literal

import numpy as np
import xarray as xr

from ..core import notes, timeaxis, units
from ..core.align import in_units
from ..core.chunks import whole
from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind, kind_of
from ..core.periods import YEAR, Period
from .selection import within
from .time_means import annual_mean


@dataclass(frozen=True)
class Definition:
    name: str
    variable: str
    units: str
    indicator: str
    options: dict[str, Any] = field(default_factory=dict)
    percentile: int = 0


WET = {"thresh": "1 mm/day"}
INDICES = {
    "TXx": Definition("highest daily maximum temperature", "tasmax", "degC", "tx_max"),
    "TXn": Definition("lowest daily maximum temperature", "tasmax", "degC", "tx_min"),
    "TNx": Definition("highest daily minimum temperature", "tasmin", "degC", "tn_max"),
    "TNn": Definition("lowest daily minimum temperature", "tasmin", "degC", "tn_min"),
    "FD": Definition("frost days", "tasmin", "day", "frost_days", {"thresh": "0 degC"}),
    "ID": Definition("ice days", "tasmax", "day", "ice_days", {"thresh": "0 degC"}),
    "SU": Definition("summer days", "tasmax", "day", "tx_days_above", {"thresh": "25 degC"}),
    "TR": Definition("tropical nights", "tasmin", "day", "tropical_nights", {"thresh": "20 degC"}),
    "TX90p": Definition("warm days", "tasmax", "day", "tx90p", percentile=90),
    "TX10p": Definition("cool days", "tasmax", "day", "tx10p", percentile=10),
    "TN90p": Definition("warm nights", "tasmin", "day", "tn90p", percentile=90),
    "TN10p": Definition("cool nights", "tasmin", "day", "tn10p", percentile=10),
    "Rx1day": Definition("highest one-day precipitation", "pr", "mm/day", "max_1day_precipitation_amount"),
    "Rx5day": Definition("highest five-day precipitation", "pr", "mm", "max_n_day_precipitation_amount", {"window": 5}),
    "R10mm": Definition("days of heavy precipitation", "pr", "day", "wetdays", {"thresh": "10 mm/day"}),
    "R20mm": Definition("days of very heavy precipitation", "pr", "day", "wetdays", {"thresh": "20 mm/day"}),
    "CDD": Definition("longest dry spell", "pr", "day", "maximum_consecutive_dry_days", WET),
    "CWD": Definition("longest wet spell", "pr", "day", "maximum_consecutive_wet_days", WET),
    "SDII": Definition("precipitation on a mean wet day", "pr", "mm/day", "daily_pr_intensity", WET),
    "PRCPTOT": Definition("precipitation on wet days", "pr", "mm", "wet_precip_accumulation", WET),
}
Name = Literal[
    "TXx", "TXn", "TNx", "TNn", "FD", "ID", "SU", "TR", "TX90p", "TX10p", "TN90p", "TN10p",
    "Rx1day", "Rx5day", "R10mm", "R20mm", "CDD", "CWD", "SDII", "PRCPTOT",
]  # fmt: skip


def _input_units(index: Definition) -> str:
    return "mm/day" if index.variable == "pr" else "degC"


def _extreme(kind: Kind, name: str, threshold: str | None, baseline: str | None) -> Kind:
    index = INDICES[name]
    kind.require("time")
    if kind.frequency != "day" or kind.season or kind.difference:
        raise Declined(f"{name} needs absolute {index.variable} for every day. Ask for `frequency: day`.")
    units.conversion(kind.units or _input_units(index), _input_units(index))
    if threshold is not None:
        if "thresh" not in index.options:
            raise Declined(f"{name} has no threshold.")
        units.magnitude(threshold, _input_units(index))
    if bool(index.percentile) != (baseline is not None):
        raise Declined(
            f"{name} needs a `baseline`, such as 1961/1990." if index.percentile else f"{name} has no baseline."
        )
    if baseline and (base := within(kind, baseline).period) and base.stop - base.start < 30 * YEAR:
        notes.warn(f"Percentiles from {base} are uncertain: the method asks for 30 years.")
    label = f"{index.name} ({name}{f', at {threshold}' if threshold else ''})"
    return annual_mean.check(kind).but(units=index.units, name=label)


def _every_day(data: xr.DataArray) -> xr.DataArray:
    """The values on an axis with each day of the record's years, as xclim needs to count what is missing."""
    stamps, years = data["time"].values, timeaxis.years(data)
    start = timeaxis.date_like(stamps[0], years[0], 1, 1)
    length = timeaxis.days_in(start, years[0], 1, 12 * (years[-1] - years[0] + 1))
    days = [(stamp - start).days for stamp in stamps]
    filled = data.reset_coords(drop=True).assign_coords(time=days).reindex(time=range(length))
    return filled.assign_coords(time=[start + timedelta(days=day) for day in range(length)])


@operation(gives=_extreme, env="extremes")
def extreme_index(
    data: xr.DataArray,
    name: Annotated[Name, "the ETCCDI name: TX.., ID and SU need tasmax; TN.., FD and TR tasmin; the rest pr"],
    threshold: Annotated[str | None, "in place of the index's own, such as 35 degC for SU"] = None,
    baseline: Annotated[str | None, "the years that give the percentiles of TX90p and its like"] = None,
) -> xr.DataArray:
    """An index of extremes for each year and cell, from daily data. A year that lacks any day has no value.

    The definitions are those of Zhang et al. (2011, WIREs Clim. Change 2, 851), but spells end with the year, and
    percentile indices count days. Their percentiles come from five-day windows, with no bootstrap in the baseline.
    """
    import xclim
    from xclim.core.calendar import percentile_doy

    index = INDICES[name]
    if (given := data.attrs.get("variable")) in ("tas", "tasmax", "tasmin") and given != index.variable:
        raise Declined(f"{name} is defined on {index.variable}, and the data are {given}.")
    own = _input_units(index)
    daily = whole(_every_day(in_units(data, own)), "time")
    daily.attrs = {"units": own}
    options = index.options | ({"thresh": f"{units.magnitude(threshold, own)} {own}"} if threshold else {})
    with warnings.catch_warnings(), xclim.set_options(check_missing="any", cf_compliance="log"):
        warnings.simplefilter("ignore")  # about attributes that items do not carry
        if baseline:
            base, steps = Period.parse(baseline), timeaxis.steps(daily)
            reference = daily.isel(time=(steps >= base.start) & (steps < base.stop))
            options[f"{index.variable}_per"] = percentile_doy(reference, per=index.percentile).squeeze("percentiles")
        computed = getattr(xclim.atmos, index.indicator)(daily, **options, freq="YS")
        computed = computed[next(iter(computed))] if not isinstance(computed, xr.DataArray) else computed
        values = xclim.core.units.convert_units_to(computed, index.units, context="hydro")
    period = annual_mean.check(kind_of(data)).period
    years = np.arange(period.start // YEAR, period.stop // YEAR)
    notes.note("A year in which any day is missing has no value of an index of extremes.")
    kept = values.isel(time=np.isin(timeaxis.years(values), years)).transpose(*data.dims)
    others = {key: coord.variable for key, coord in data.coords.items() if "time" not in coord.dims}
    axis = timeaxis.regular_axis(data["time"].values[0], years, "yr")
    return xr.DataArray(
        kept.data.astype(float), dims=data.dims, coords=others | axis, attrs={"variable": name} if name == "CDD" else {}
    )
