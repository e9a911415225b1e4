"""The years in which an index meets a condition, and what the data do in them."""

import re
from functools import partial
from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ..core import notes, timeaxis, units
from ..core import series as records
from ..core.align import aligned, in_units, joint_kind
from ..core.declare import operation
from ..core.errors import Declined, listing
from ..core.kinds import Kind
from .parameters import Confidence, check_confidence, confidence_in_words
from .teleconnections import shared_kind

Index = Annotated[xr.DataArray, "the step that holds the index, with one value a year"]
Above = Annotated[str | None, "the index must exceed this: 0.5 K, or 1 sigma for standard deviations from its mean"]
Below = Annotated[str | None, "the index must be under this"]
Lag = Annotated[int, "years by which the index leads; a season belongs to the year of its last month"]
FEW_EVENTS = 5
COLDEST = 100  # K: nothing in the climate is colder


def _sigmas(limit: str) -> float | None:
    """Read a limit such as '1 sigma' as a number of standard deviations. Any other gives None."""
    match = re.fullmatch(r"(.*?)\s*(?:sigma|σ)", limit.strip())
    return units.magnitude(match[1], "1") if match else None


def _condition(index: Kind, above: str | None, below: str | None, step: str = "year") -> None:
    records.require_series(index, "The index")
    if index.frequency != ("yr" if step == "year" else "mon"):
        means = "`annual_mean` or `seasonal_mean`" if step == "year" else "`monthly_mean`"
        raise Declined(f"The index needs one value a {step}. Put {means} before it.")
    if above is None and below is None:
        raise Declined("It needs a condition: `above`, `below` or both.")
    for limit in (above, below):
        if limit is not None and _sigmas(limit) is None and index.units:
            _check_threshold(index, index.units, limit)


def _check_threshold(index: Kind, index_units: str, limit: str) -> None:
    units.magnitude(limit, index_units)
    if units.is_temperature(index_units) and not index.difference and units.magnitude(limit, "K") < COLDEST:
        raise Declined(
            f"{limit} is a threshold for anomalies, and the index holds absolute temperatures. "
            "Put `anomaly` before it, or give the threshold in degC."
        )


def _years(index: xr.DataArray, above: str | None, below: str | None) -> tuple[np.ndarray, np.ndarray]:
    """Find the years that meet the condition, and all that have a value."""
    values = index.values.astype(float)
    met = np.isfinite(values)
    if above is not None:
        met &= values > _threshold(index, above)
    if below is not None:
        met &= values < _threshold(index, below)
    years = timeaxis.years(index)
    return years[met], years[np.isfinite(values)]


def _threshold(index: xr.DataArray, limit: str) -> float:
    """Give a limit in the units of the index."""
    sigmas = _sigmas(limit)
    if sigmas is None:
        return units.magnitude(limit, index.attrs["units"], bool(index.attrs.get("difference")))
    values = index.values.astype(float)
    return float(np.nanmean(values) + sigmas * np.nanstd(values, ddof=1))


def _selected(kind: Kind, index: Kind, above: str | None, below: str | None) -> Kind:
    _condition(index, above, below)
    return shared_kind(kind, index).but(moving_mask=True)  # the other years are no gaps to be filled


@operation(gives=_selected, acts="selects")
def select_years(
    data: xr.DataArray, index: Index, above: Above = None, below: Below = None, lag: Lag = 0
) -> xr.DataArray:
    """Keep the time steps of the years in which an index meets a condition. The report lists the years."""
    met, _ = _years(index, above, below)
    kept = np.isin(timeaxis.years(data), met + lag)
    if not kept.any():
        raise Declined("No year of the data meets the condition.")
    notes.note(f"The years selected are {listing(np.unique(timeaxis.years(data)[kept]).tolist(), 60)}.")
    return data.isel(time=kept)


def _counted(data: xr.DataArray, above: str | None, below: str | None, step: str) -> xr.DataArray:
    met, every = _years(data, above, below)
    attrs = {"counted": step, "variable": "count"}
    if not len(every):
        return xr.DataArray(np.nan, attrs=attrs | {"reason": f"No {step} has a value."})
    if len(every) < data.size:
        notes.warn(
            f"The count is out of the {len(every)} {step}s with a value. Another {data.size - len(every)} have none."
        )
    return xr.DataArray(float(len(met)), coords={"n": len(every)}, attrs=attrs)


def _count(kind: Kind, above: str | None, below: str | None) -> Kind:
    _condition(kind, above, below)
    return kind.without("time").but(units="1", difference=False, name="number of years")


@operation(gives=_count, acts="orders")
def count_years(data: xr.DataArray, above: Above = None, below: Below = None) -> xr.DataArray:
    """Count the years in which a yearly series meets a condition, out of the `n` that have a value."""
    return _counted(data, above, below, "year")


def _count_months(kind: Kind, above: str | None, below: str | None) -> Kind:
    _condition(kind, above, below, "month")
    return kind.without("time").but(units="1", difference=False, name="number of months")


@operation(gives=_count_months, acts="orders")
def count_months(data: xr.DataArray, above: Above = None, below: Below = None) -> xr.DataArray:
    """Count the months in which a monthly series meets a condition, out of the `n` that have a value."""
    return _counted(data, above, below, "month")


def _composite(kind: Kind, index: Kind, above: str | None, below: str | None, confidence: float) -> Kind:
    check_confidence(confidence)
    kind = _selected(kind, index, above, below)
    if kind.frequency != "yr":
        raise Declined("A composite needs one value a year. Put `annual_mean` or `seasonal_mean` before it.")
    records.require_record(kind, "A composite", 5, 30)
    return kind.without("time").but(difference=True, name=f"composite of {kind.name}")


@operation(gives=_composite)
def composite(
    data: xr.DataArray,
    index: Index,
    above: Above = None,
    below: Below = None,
    lag: Lag = 0,
    confidence: Confidence = 0.95,
) -> xr.DataArray:
    """Average the years in which an index meets a condition, less the mean of all years that the index covers.

    The interval and p-value are Student's, for those years against the others with a pooled variance. The sample
    size allows for autocorrelation as in `regression`. With no such year there is no value.
    """
    met, every = _years(index, above, below)
    data = data.isel(time=np.isin(timeaxis.years(data), every + lag))
    chosen = np.isin(timeaxis.years(data), met + lag)
    notes.note(f"The years of a composite are: {listing(timeaxis.years(data)[chosen].tolist(), 60) or 'none'}.")
    if chosen.sum() < FEW_EVENTS:
        notes.warn(f"A composite rests on {chosen.sum()} of {len(chosen)} years, too few to be typical.")

    reason = "No year meets the condition, or all do, or the data are missing here."
    attrs = {"interval": confidence_in_words(confidence), "counted": "year", "reason": reason}
    test = partial(_composite_test, chosen=chosen, confidence=confidence)
    return records.reduced(data, test, "low", "high", "p", "n").assign_attrs(attrs)


def _composite_test(series: np.ndarray, chosen: np.ndarray, confidence: float) -> tuple[np.ndarray, ...]:
    """Give the composite of each series, the ends of its interval, its p-value, and the number of its years.

    The two-sample test is made as a regression on a series of ones and zeros, whose slope is the chosen years' mean
    less the others'.
    """
    valid = np.isfinite(series)
    n = valid.sum(-1)
    events = (valid & chosen).sum(-1)
    one_season = np.zeros(len(chosen))
    x = records.departures(np.where(valid, chosen, np.nan), one_season)
    y = records.departures(np.where(valid, series, np.nan), one_season)
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = np.nansum(x * x, -1)
        contrast = np.nansum(x * y, -1) / spread
        residual = y - contrast[..., None] * x
        persistence = np.clip(records.lag1(x) * records.lag1(residual), 0, 1)
        freedom = records.effective_size(n, persistence) - 2
        error = np.sqrt(np.nansum(residual**2, -1) / freedom / spread)
        others = 1 - events / n  # the mean of all years lies nearer to the chosen ones, by this factor
    low, high, p = records.t_test(contrast * others, error * others, freedom, confidence)
    return contrast * others, low, high, p, events.astype(float)


def _events(kind: Kind, nino4: Kind, type: str, above: str) -> Kind:
    for index in (kind, nino4):
        _condition(index, above, None)
        if not index.difference:
            raise Declined("The Niño indices must be anomalies. Put `anomaly` before it.")
    records.require_record(kind, "A count of El Niño types", 10, 30)
    return joint_kind(kind, nino4).but(units="1", difference=False, name=f"{type} Pacific El Niño")


@operation(gives=_events)
def el_nino_years(
    data: xr.DataArray,
    nino4: Annotated[xr.DataArray, "the step with the Niño 4 anomaly; the first input is that of Niño 3"],
    type: Annotated[Literal["eastern", "central"], "cold tongue or warm pool events"],
    above: Annotated[str, "an El Niño is a year in which either index exceeds this"] = "1 sigma",
) -> xr.DataArray:
    """Mark the years with an El Niño of one type by 1, and the others by 0 (Kug et al. 2009, J. Climate 22, 1499).

    An event is of the eastern type if the Niño 3 anomaly is the larger of the two, and else of the central type.
    """
    by_nino3, _ = _years(data, above, None)
    by_nino4, _ = _years(nino4, above, None)
    events = np.isin(timeaxis.years(data), np.union1d(by_nino3, by_nino4))
    east, centre = aligned(in_units(data, "K"), in_units(nino4, "K"))
    flags = ((east > centre) == (type == "eastern")) & events
    return flags.astype(float).where((east + centre).notnull()).assign_attrs(variable="event")
