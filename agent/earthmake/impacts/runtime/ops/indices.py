"""Indices of extremes from daily data: the ETCCDI's 27, heatwaves and degree days."""

from functools import partial
from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ....runtime.core import notes, units
from ....runtime.core.align import in_units
from ....runtime.core.declare import Cost, Splits, operation
from ....runtime.core.errors import Declined
from ....runtime.core.kinds import Kind, kind_of
from ....runtime.core.periods import YEAR
from ....runtime.core.sampling import within
from ....runtime.ops.ensemble import common_kind, stacked
from ..daily import COST, Per, Season, Spans, summarised
from ..definitions import HEATWAVES, INDICES, MIN_BASELINE_SHARE, Settings

MIN_BASELINE_YEARS, USUAL_BASELINE_YEARS = 5, 30
# In steady noise, the years of so short a baseline get 6 more days than later ones. So it must be the whole record.
MIN_BOOTSTRAP_YEARS = 3
Name = Literal[
    "TXx", "TXn", "TNx", "TNn", "FD", "ID", "SU", "TR", "TX90p", "TX10p", "TN90p", "TN10p", "WSDI", "CSDI", "DTR",
    "GSL", "Rx1day", "Rx5day", "R10mm", "R20mm", "Rnnmm", "CDD", "CWD", "SDII", "PRCPTOT", "R95pTOT", "R99pTOT",
    "HWN", "HWF", "HWD", "HDDheat", "CDDcold", "GDDgrow", "DD",
]  # fmt: skip
_TEMPERATURES = ("tas", "tasmax", "tasmin", "dtr")
_IN_PERCENT = ("TX90p", "TX10p", "TN90p", "TN10p")  # in climdex
# What these count at a threshold of the user's, since a day above 43 °C is no "summer day".
_COUNTED = {
    "SU": "days with a maximum {}above",
    "TR": "nights with a minimum {}above",
    "ID": "days with a maximum {}below",
    "FD": "nights with a minimum {}below",
    "Rnnmm": "days with precipitation {}above",
}


def _input_units(name: str) -> str:
    return {"pr": "mm/day", "dtr": "K"}.get(INDICES[name].variable, "degC")


def _is_inclusive(name: str, inclusive: bool | None) -> bool:
    return INDICES[name].variable == "pr" if inclusive is None else inclusive


def _extreme(
    kind: Kind,
    name: str,
    threshold: str | None,
    baseline: str | None,
    inclusive: bool | None,
    per: str,
    season: str | None,
    climdex: bool,
) -> Kind:
    index = INDICES[name]
    _check_variable(kind, name)
    result = Spans(per, season).kind(kind, name)
    if (per == "month" and not index.monthly) or (season and name == "GSL"):
        raise Declined(f"{name} has no value for a single {'season' if season else 'month'}.")
    _check_percentiles(kind, name, baseline, threshold)
    if threshold is not None:
        if not (index.threshold or name in HEATWAVES):
            raise Declined(f"{name} has no threshold.")
        _threshold(name, threshold)
    result = result.but(units=index.units, name=_label(name, threshold, inclusive))
    if climdex and name in _IN_PERCENT:
        result = result.but(units="%")
    return result.but(difference=name == "DTR", spread=name == "DTR")


def _check_percentiles(kind: Kind, name: str, baseline: str | None, threshold: str | None) -> None:
    """Require a baseline of the indices that are measured against percentiles, and decline it for the others."""
    if INDICES[name].baseline and not (name in HEATWAVES and threshold is not None):
        is_whole_record = baseline is not None and within(kind, baseline).period == kind.period
        check_baseline(kind, name, baseline, MIN_BOOTSTRAP_YEARS if is_whole_record else MIN_BASELINE_YEARS)
    elif baseline is not None:
        where = " where it has a threshold" if INDICES[name].baseline else ""
        raise Declined(f"{name} has no baseline{where}.")


def _label(name: str, threshold: str | None, inclusive: bool | None) -> str:
    """Name an index, with a threshold of the user's."""
    if threshold is None:
        return f"{INDICES[name].name} ({name})"
    if name not in _COUNTED:
        return f"{INDICES[name].name} ({name}, at {threshold})"
    at_or = "at or " if _is_inclusive(name, inclusive) else ""
    return f"{_COUNTED[name].format(at_or)} {threshold}"


def _check_variable(kind: Kind, name: str) -> None:
    wanted = INDICES[name].variable
    if kind.variable != wanted and (kind.variable in _TEMPERATURES or wanted == "dtr"):
        maker = {"tas": "mid_range", "dtr": "daily_range"}.get(wanted)
        remedy = f" `{maker}` gives that from tasmax and tasmin." if maker else ""
        raise Declined(f"{name} is defined on {wanted}, and the data are {kind.variable or kind.name}.{remedy}")
    units.conversion(kind.units or _input_units(name), _input_units(name))


def _threshold(name: str, text: str) -> float:
    """Convert a threshold. One of rain may be given as a day's amount."""
    if INDICES[name].variable == "pr" and units.parse(units.quantity(text)[1]).is_convertible("mm"):
        return units.magnitude(text, "mm")
    return units.magnitude(text, _input_units(name))


def check_baseline(kind: Kind, name: str, baseline: str | None, least: int) -> None:
    if baseline is None:
        raise Declined(f"{name} needs a `baseline`, such as 1961/1990.")
    base = within(kind, baseline).period
    if base is None:
        return
    years = (base.stop - base.start) // YEAR
    if not base.aligned(YEAR) or years < least:
        raise Declined(f"{name} needs a baseline of at least {least} whole years, not {base}.")
    if years < USUAL_BASELINE_YEARS:
        notes.warn(f"Percentiles from {base} are uncertain: the method asks for {USUAL_BASELINE_YEARS} years.")


def _splits(kind: Kind, name: str, season: str | None, climdex: bool) -> Splits:
    """Split by years the indices that need neither percentiles, nor spells, nor days of the year after."""
    index = INDICES[name]
    if index.baseline or not index.monthly or (name == "Rx5day" and climdex):
        return Splits(tiles=True)
    return Splits(years=True, year_before=bool(season) or name == "Rx5day", tiles=True)


@operation(gives=_extreme, env="extremes", version=4, splits=_splits, cost=COST)
def extreme_index(
    data: xr.DataArray,
    name: Annotated[
        Name,
        "TX.., ID, SU, WSDI and HW. need tasmax; TN.., FD, TR and CSDI tasmin; GSL and degree days tas; DTR the "
        "`daily_range`; the rest pr",
    ],
    threshold: Annotated[str | None, "in place of the index's own, such as 35 degC for SU"] = None,
    baseline: Annotated[str | None, "the years that give the percentiles of TX90p and its like"] = None,
    inclusive: Annotated[bool | None, "whether a day at the threshold counts; by default only for rain"] = None,
    per: Per = "year",
    season: Season = None,
    climdex: Annotated[
        bool,
        "follow that program where it differs: TX90p and its like in percent and not in days, Rx5day centred with "
        "missing days as dry, and CDD and CWD also where a gap cuts the spell",
    ] = False,
) -> xr.DataArray:
    """Compute an index of extremes for each year and cell from daily data.

    The definitions are those of Zhang et al. (2011, WIREs Clim. Change 2, 851). Percentiles of temperature come from
    five-day windows, and TX90p and its like are bootstrapped in the baseline (Zhang et al. 2005, J. Climate 18, 1641).
    A dry spell, a wet spell or a heatwave may cross New Year, and counts in the year in which it ends. A heatwave is
    three or more days above the `threshold`, or else above the 90th percentile of a 15-day window, in May to
    September or, in the south, November to March. HWN counts them, HWF their days, and HWD is the longest. As in
    climdex, a year has no value if it lacks over 15 days, or over 3 of one month. Otherwise the index is of the days
    present.
    """
    index, spans = INDICES[name], Spans(per, season)
    threshold = threshold or index.threshold
    settings = Settings(
        spans,
        threshold=_threshold(name, threshold) if threshold else np.nan,
        inclusive=_is_inclusive(name, inclusive),
        baseline=within(kind_of(data), baseline).period if baseline else None,
        climdex=climdex,
    )
    compute = partial(index.compute, settings=settings)
    result = summarised(compute, [data], [_input_units(name)], spans, by_calendar=name != "GSL")
    if name in ("CDD", "CWD") and not climdex:
        result.attrs["reason"] = "Days are missing, or the longest spell runs into a gap or an end of the record."
    if baseline:
        result.attrs["reason"] += f" Each calendar month of {baseline} needs {MIN_BASELINE_SHARE:.0%} of its days."
    if name == "CDD":
        result.attrs["variable"] = name  # its maps have the colours of dryness
    return result


def by_variable(kinds: list[Kind], *names: str) -> list[int]:
    """Find the places of these variables among the items of a reduction."""
    present = [kind.variable for kind in kinds]
    if not set(names) <= set(present):
        raise Declined(f"It needs the variables {' and '.join(names)}, and `over: variable`.")
    return [present.index(name) for name in names]


def _daily_range(kinds: list[Kind]) -> Kind:
    kind = common_kind([kinds[place] for place in by_variable(kinds, "tasmax", "tasmin")])
    units.conversion(kind.units or "K", "K")
    return kind.but(variable="dtr", name="daily temperature range", units="K", difference=True, spread=True)


@operation(gives=_daily_range, splits=Splits(years=True, tiles=True), cost=Cost())
def daily_range(items: list[xr.DataArray]) -> xr.DataArray:
    """Subtract each day's lowest temperature from its highest, as a reduction `over: variable` of tasmax and tasmin."""
    highest, lowest = (items[place] for place in by_variable([kind_of(item) for item in items], "tasmax", "tasmin"))
    both = stacked([in_units(highest, "K"), lowest])
    return (both[0] - both[1]).assign_attrs(variable="dtr")
