"""The ETCCDI indices of extremes from daily data, through xclim (Bourgault et al. 2023, JOSS 8, 5415)."""

import warnings
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
import xarray as xr

from ..core import notes, timeaxis, units
from ..core.align import in_units
from ..core.chunks import whole
from ..core.declare import operation
from ..core.errors import Declined
from ..core.estimates import percent
from ..core.kinds import Kind, kind_of
from ..core.percentiles import bootstrapped_days_above
from ..core.periods import YEAR, Period
from ..core.sampling import require_every_month
from .selection import within
from .time_means import annual_mean


@dataclass(frozen=True)
class Definition:
    name: str
    variable: str
    units: str
    indicator: str  # xclim's
    options: dict[str, Any] = field(default_factory=dict)
    percentile: int = 0
    spell: Literal["", "dry", "wet"] = ""


MIN_BASELINE_YEARS, USUAL_BASELINE_YEARS = 5, 30
MIN_BASELINE_SHARE = 0.7  # of its days, below which a percentile has no value
MAX_MISSING_IN_YEAR, MAX_MISSING_IN_MONTH = 15, 3  # days, as in the ETCCDI's own programs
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
    "CDD": Definition("longest dry spell", "pr", "day", "", WET, spell="dry"),
    "CWD": Definition("longest wet spell", "pr", "day", "", WET, spell="wet"),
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
    require_every_month(kind)
    units.conversion(kind.units or _input_units(index), _input_units(index))
    if threshold is not None:
        if "thresh" not in index.options:
            raise Declined(f"{name} has no threshold.")
        units.magnitude(threshold, _input_units(index))
    if index.percentile:
        _check_baseline(kind, name, baseline)
    elif baseline is not None:
        raise Declined(f"{name} has no baseline.")
    label = f"{index.name} ({name}, at {threshold})" if threshold else f"{index.name} ({name})"
    return annual_mean.check(kind).but(units=index.units, name=label)


def _check_baseline(kind: Kind, name: str, baseline: str | None) -> None:
    if baseline is None:
        raise Declined(f"{name} needs a `baseline`, such as 1961/1990.")
    base = within(kind, baseline).period
    if base is None:
        return
    years = (base.stop - base.start) // YEAR
    if not base.aligned(YEAR) or years < MIN_BASELINE_YEARS:
        raise Declined(f"Percentiles need a baseline of at least {MIN_BASELINE_YEARS} whole years, not {base}.")
    if years < USUAL_BASELINE_YEARS:
        notes.warn(f"Percentiles from {base} are uncertain: the method asks for {USUAL_BASELINE_YEARS} years.")


def _every_day(data: xr.DataArray) -> xr.DataArray:
    """Put the values on an axis with each day of their years, as xclim needs to count what is missing.

    One empty year follows, so that a spell at the record's end borders on missing days.
    """
    stamps, years = data["time"].values, timeaxis.years(data)
    start = timeaxis.date_like(stamps[0], years[0], 1, 1)
    length = timeaxis.days_in(start, years[0], 1, 12 * (years[-1] - years[0] + 2))
    days = [(stamp - start).days for stamp in stamps]
    filled = data.reset_coords(drop=True).assign_coords(time=days).reindex(time=range(length))
    return filled.assign_coords(time=[start + timedelta(days=day) for day in range(length)])


@operation(gives=_extreme, env="extremes", version=3)
def extreme_index(
    data: xr.DataArray,
    name: Annotated[Name, "the ETCCDI name: TX.., ID and SU need tasmax; TN.., FD and TR tasmin; the rest pr"],
    threshold: Annotated[str | None, "in place of the index's own, such as 35 degC for SU"] = None,
    baseline: Annotated[str | None, "the years that give the percentiles of TX90p and its like"] = None,
) -> xr.DataArray:
    """Compute an index of extremes for each year and cell from daily data.

    The definitions are those of Zhang et al. (2011, WIREs Clim. Change 2, 851), but percentile indices count days.
    Their percentiles come from five-day windows, and the years of the baseline are bootstrapped (Zhang et al. 2005,
    J. Climate 18, 1641). A spell may cross New Year, and counts in the year in which it ends. As in climdex, a year
    has no value if it lacks over 15 days, or over 3 of one month. Otherwise the index is of the days present.
    """
    import xclim

    index = INDICES[name]
    if (given := data.attrs.get("variable")) in ("tas", "tasmax", "tasmin") and given != index.variable:
        raise Declined(f"{name} is defined on {index.variable}, and the data are {given}.")
    own = _input_units(index)
    daily = whole(_every_day(in_units(data, own)), "time")
    daily.attrs = {"units": own}
    options = dict(index.options)
    if threshold:
        options["thresh"] = f"{units.magnitude(threshold, own)} {own}"
    with warnings.catch_warnings(), xclim.set_options(check_missing="skip", cf_compliance="log"):
        warnings.simplefilter("ignore")  # about attributes that items do not carry
        if index.spell:
            values = _longest_spell(daily, index.spell, units.magnitude(options["thresh"], own))
        elif baseline:
            values = _days_beyond_percentile(daily, index, baseline)
        else:
            values = _indicator(daily, index, options)
    result = _on_whole_years(values.where(_has_enough_days(daily)), data)
    _report_gaps(daily, timeaxis.years(result))
    if index.spell:
        result.attrs["reason"] = "Days are missing, or the longest spell runs into a gap or an end of the record."
    if name == "CDD":
        result.attrs["variable"] = name  # its maps have the colours of dryness
    return result


def _has_enough_days(daily: xr.DataArray) -> xr.DataArray:
    """Tell which years lack few enough days for an index."""
    by_month = daily.isnull().resample(time="MS").sum().resample(time="YS")
    return (by_month.sum() <= MAX_MISSING_IN_YEAR) & (by_month.max() <= MAX_MISSING_IN_MONTH)


def _report_gaps(daily: xr.DataArray, years: np.ndarray) -> None:
    """Give the share of the days with data, in the cells that have any."""
    present = daily.isel(time=np.isin(timeaxis.years(daily), years)).notnull().mean("time").values
    if ((present > 0) & (present < 1)).any():
        share = percent(present[present > 0].mean())
        notes.warn(
            f"Some days have no data: coverage is {share}. An index is of the days present, and is missing in a "
            f"year that lacks over {MAX_MISSING_IN_YEAR} days, or over {MAX_MISSING_IN_MONTH} of one month."
        )


def _indicator(daily: xr.DataArray, index: Definition, options: dict[str, Any]) -> xr.DataArray:
    import xclim

    computed = getattr(xclim.atmos, index.indicator)(daily, **options, freq="YS")
    if not isinstance(computed, xr.DataArray):
        computed = computed[next(iter(computed))]
    converted: xr.DataArray = xclim.core.units.convert_units_to(computed, index.units, context="hydro")
    return converted


def _days_beyond_percentile(daily: xr.DataArray, index: Definition, baseline: str) -> xr.DataArray:
    """Count days against percentiles that, in the baseline, are estimated without the year that is counted."""
    from xclim.core.calendar import percentile_doy

    base, steps = Period.parse(baseline), timeaxis.steps(daily)
    reference = daily.isel(time=(steps >= base.start) & (steps < base.stop))
    percentiles = percentile_doy(reference, per=index.percentile).squeeze("percentiles", drop=True)
    days = _indicator(daily, index, {f"{index.variable}_per": percentiles})
    inside = _bootstrapped(reference, index.percentile)
    in_baseline = np.isin(timeaxis.years(days), timeaxis.years(reference))
    inside = inside.assign_coords(time=days["time"].values[in_baseline]).reindex(time=days["time"])
    days = days.where(xr.Variable("time", ~in_baseline), inside)
    days = days / daily.notnull().resample(time="YS").mean().clip(min=0.5)  # the index is a share of the days present
    # No day exceeds a percentile that is missing, which would pass for a count of zero.
    available = reference.notnull().groupby("time.month").mean().min("month")
    return days.where(available >= MIN_BASELINE_SHARE)


def _bootstrapped(reference: xr.DataArray, percentile: int) -> xr.DataArray:
    """Count the days beyond a percentile in each year of its own baseline."""
    years = timeaxis.years(reference)
    dates = reference["time"].dt
    is_leap_day = ((dates.month == 2) & (dates.day == 29) & (dates.days_in_month == 29)).values
    # To lie below the 10th percentile is to lie above the 90th of the negated values.
    signed, level = (reference, percentile / 100) if percentile > 50 else (-reference, 1 - percentile / 100)
    counts: xr.DataArray = xr.apply_ufunc(
        partial(bootstrapped_days_above, years=years, is_leap_day=is_leap_day, level=level),
        signed,
        input_core_dims=[["time"]],
        output_core_dims=[["year"]],
        vectorize=True,
        dask="parallelized",
        output_dtypes=[float],
        dask_gufunc_kwargs={"output_sizes": {"year": len(np.unique(years))}},
    )
    return counts.rename(year="time")


def _longest_spell(daily: xr.DataArray, spell: str, threshold: float) -> xr.DataArray:
    """Find the longest spell that ends in each year, as climdex does.

    A year has no value if no spell ends in it because one runs through it, or if its longest spell borders on
    missing days, so that its true length is unknown.
    """
    from xclim.indices.run_length import rle

    # Rounding keeps exactly 1 mm wet after a conversion from kg m-2 s-1.
    inside = daily.round(5) >= threshold if spell == "wet" else daily.round(5) < threshold
    lengths = rle(inside, index="last").fillna(0)  # each spell's, on its last day
    unknown = daily.isnull()
    borders_gap = rle(inside | unknown, index="last") != lengths  # the empty last year is a gap too
    starts_record = lengths == xr.Variable("time", np.arange(1, daily.sizes["time"] + 1))
    is_cut = borders_gap | starts_record
    yearly = xr.Dataset({"known": lengths.where(~is_cut, 0), "any": lengths, "break": ~inside & ~unknown})
    longest = yearly.resample(time="YS").max()
    return longest["known"].where((longest["known"] == longest["any"]) & longest["break"])


def _on_whole_years(values: xr.DataArray, data: xr.DataArray) -> xr.DataArray:
    """Make an item of the years that the daily data cover whole, on their grid."""
    period = annual_mean.check(kind_of(data)).period
    years = np.arange(period.start // YEAR, period.stop // YEAR)
    kept = values.isel(time=np.isin(timeaxis.years(values), years)).transpose(*data.dims)
    others = {key: coord.variable for key, coord in data.coords.items() if "time" not in coord.dims}
    axis = timeaxis.regular_axis(data["time"].values[0], years, "yr")
    return xr.DataArray(kept.data.astype(float), dims=data.dims, coords=others | axis)
