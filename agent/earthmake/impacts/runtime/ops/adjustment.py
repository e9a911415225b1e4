"""A model's output adjusted to observations, through xsdba."""

from typing import Annotated, Any, Literal, get_args

import numpy as np
import xarray as xr

from ....runtime.core import notes, timeaxis, units
from ....runtime.core.align import aligned, in_units, joint_kind
from ....runtime.core.declare import Choice, operation
from ....runtime.core.errors import Declined
from ....runtime.core.grids import space_dims
from ....runtime.core.kinds import Kind, kind_of
from ....runtime.core.periods import YEAR, Period
from ....runtime.core.sampling import within
from ....runtime.core.timeaxis import in_period
from ..tiles import by_tiles

Method = Literal["quantile_delta_mapping", "quantile_mapping", "delta_change"]
Group = Literal["season", "month", "year"]
LEAST_YEARS, USUAL_YEARS = 10, 30
LEAST_SHARE = 0.5  # of a group's training steps that must have data
QUANTILES = 100
TRACE, WET = 0.05, 1.0  # mm a day: what counts as no rain at all, and as a wet day
# Amounts that cannot be negative are adjusted by a factor, in these units.
_BY_FACTOR = {"pr": "mm/day", "prsn": "mm/day", "sfcWind": "m s-1", "huss": "1", "rsds": "W m-2", "mrro": "mm/day"}
METHODS = Choice("method of adjustment", "method", get_args(Method), ("mapping", "delta", "qdm", "eqm"))


def _years(kind: Kind, period: str) -> Period | None:
    years = within(kind, period).period
    if years and not years.aligned(YEAR):
        raise Declined(f"An adjustment is of whole years, not {years}.")
    return years


def _check_alike(kind: Kind, reference: Kind) -> None:
    """Decline a model and observations that are not of one quantity at the same places."""
    for side in (kind, reference):
        side.require("time")
        if side.frequency not in ("day", "mon") or side.season or side.difference:
            raise Declined("An adjustment needs absolute values for every day or month of the year.")
    if kind.dims != reference.dims:
        raise Declined("The model and the observations must be of one place or on one grid. Select or regrid first.")
    if kind.variable and reference.variable and kind.variable != reference.variable:
        raise Declined(f"The model has {kind.variable} and the observations {reference.variable}.")
    joint_kind(kind.but(period=None), reference)
    units.conversion(reference.units or "1", kind.units or reference.units or "1")


def _adjusted(kind: Kind, reference: Kind, training: str, period: str | None) -> Kind:
    _check_alike(kind, reference)
    _years(reference, training)
    if trained := _years(kind, training):
        years = (trained.stop - trained.start) // YEAR
        if years < LEAST_YEARS:
            raise Declined(f"An adjustment needs at least {LEAST_YEARS} years to train on, not {trained}.")
        if years < USUAL_YEARS:
            notes.warn(f"An adjustment trained on {years} years is uncertain: {USUAL_YEARS} are usual.")
    if period and _years(kind, period):
        return within(kind, period)
    return kind


@operation(gives=_adjusted, env="extremes", choices=(METHODS,))
def bias_adjust(
    data: xr.DataArray,
    reference: Annotated[xr.DataArray, "the step with the observations, at the same place or on the same grid"],
    training: Annotated[str, "the years in which the two are compared: 1981/2010"],
    method: Annotated[Method, "how"] = "quantile_delta_mapping",
    by: Annotated[Group, "adjust each of these by itself; `year` pools all days"] = "season",
    period: Annotated[str | None, "the years to give; by default all"] = None,
) -> xr.DataArray:
    """Adjust a model's daily or monthly values so that, in the training years, they are distributed as observed.

    `quantile_mapping` corrects each value as that value is corrected in the training years, which alters the model's
    change. `quantile_delta_mapping` corrects it by its rank in its own climate, and keeps the change of each quantile
    (Cannon et al. 2015, J. Climate 28, 6938). `delta_change` repeats the observed years, shifted by the model's mean
    change. A climate is a `period` of up to 30 years, or else the years around each decade. Precipitation, wind
    speed, specific humidity and sunlight are corrected by factors, and all else by differences. Mapped daily rain
    has the observed share of wet days (Themeßl et al. 2012, Climatic Change 112, 449). Under
    `quantile_delta_mapping`, the wet days that a dry model is given change as its mean does.
    """
    variable, model_units = data.attrs.get("variable", ""), data.attrs["units"]
    working_units = _BY_FACTOR.get(variable, model_units)
    by_factor = variable in _BY_FACTOR
    is_daily_rain = variable == "pr" and data.attrs["frequency"] == "day"
    observed = in_units(in_period(reference, training), working_units)
    if space_dims(data):
        aligned(data.isel(time=0, drop=True), observed.isel(time=0, drop=True))
    trained = within(kind_of(data), training).period
    assert trained
    shown = in_period(data, period) if period else data
    data = in_period(data, str(_needed(timeaxis.covered(data), timeaxis.covered(shown), trained)))
    steps, groups = timeaxis.steps(data), _groups(data, by)
    windows = _windows(timeaxis.covered(data), timeaxis.covered(shown), trained)
    in_training = _inside(steps, trained)
    # Each step of the model meets the observed one of its date, in the training years repeated.
    dates = trained.start + (steps - trained.start) % (trained.stop - trained.start)
    observed_steps = timeaxis.steps(observed)

    def adjust(model: xr.DataArray, truth: xr.DataArray) -> np.ndarray:
        values, result = model.values, np.full(model.shape, np.nan)
        repeated = truth.assign_coords(time=observed_steps).reindex(time=dates).values
        np.random.seed(0)  # xsdba draws from NumPy's global generator
        for group in np.unique(groups):
            in_group = groups == group
            past, seen = values[:, in_group & in_training], repeated[:, in_group & in_training]
            has_data = np.minimum(np.isfinite(past).mean(-1), np.isfinite(seen).mean(-1)) >= LEAST_SHARE
            if not has_data.any():
                continue
            if method != "delta_change":
                mapping = _Mapping(method, seen[has_data], past[has_data], by_factor, is_daily_rain)
            for piece, climate in windows:
                kept, ranked = in_group & _inside(steps, piece), in_group & _inside(steps, climate)
                if method == "delta_change":
                    new = _shifted(repeated[:, kept], past, values[:, ranked], by_factor)[has_data]
                else:
                    new = mapping.apply(values[np.ix_(has_data, ranked)])[:, kept[ranked]]
                result[np.ix_(has_data, kept)] = new
        return result[:, np.isin(steps, timeaxis.steps(shown))]

    axis = {"time": shown["time"].values, "days": shown["days"].variable}
    adjusted = by_tiles(adjust, [in_units(data, working_units), observed], axis).assign_attrs(units=working_units)
    reason = f"The model or the observations lack over {1 - LEAST_SHARE:.0%} of a {by} in {training}, or these years."
    return in_units(adjusted, model_units).assign_attrs(reason=reason)


def _inside(steps: np.ndarray, period: Period) -> np.ndarray:
    return (steps >= period.start) & (steps < period.stop)


def _groups(data: xr.DataArray, by: str) -> np.ndarray:
    months = timeaxis.months(data)
    return {"month": months, "season": months % 12 // 3, "year": months * 0}[by]


def _windows(record: Period, wanted: Period, trained: Period) -> list[tuple[Period, Period]]:
    """Cut the wanted years into pieces, each with the years that are its climate: as many as were trained on."""
    trained_length, length = trained.stop - trained.start, wanted.stop - wanted.start
    if length > max(trained_length, USUAL_YEARS * YEAR):  # too long to be one climate
        length = 10 * YEAR
    width = max(length, trained_length)
    margin = (width - length) // YEAR // 2 * YEAR
    windows = []
    for start in range(wanted.start, wanted.stop, length):
        piece = Period(start, min(start + length, wanted.stop))
        # The climate is centred on the piece, as far as the record allows.
        first = max(min(start - margin, record.stop - width), record.start)
        windows.append((piece, Period(first, min(first + width, record.stop))))
    return windows


def _needed(record: Period, wanted: Period, trained: Period) -> Period:
    periods = [trained, *(climate for _, climate in _windows(record, wanted, trained))]
    return Period(min(each.start for each in periods), max(each.stop for each in periods))


def _shifted(observed: np.ndarray, past: np.ndarray, later: np.ndarray, by_factor: bool) -> np.ndarray:
    """Give the observations the model's mean change from its past to its later years."""
    before, after = np.nanmean(past, -1, keepdims=True), np.nanmean(later, -1, keepdims=True)
    if by_factor:
        return np.asarray(observed * after / np.where(before > 0, before, np.nan))
    return np.asarray(observed + after - before)


def _mean_rain(values: np.ndarray) -> np.ndarray:
    """Average each series, to at least a trace: a ratio of smaller means says nothing."""
    return np.asarray(np.maximum(np.nanmean(values, -1, keepdims=True), TRACE))


class _Mapping:
    """One of xsdba's adjustments, trained on one group of steps. Arrays have a row for each series."""

    def __init__(self, method: str, observed: np.ndarray, past: np.ndarray, by_factor: bool, is_rain: bool) -> None:
        import xsdba

        self.by_factor, self.is_rain = by_factor, is_rain
        options: dict[str, Any] = {"kind": "*" if by_factor else "+", "nquantiles": min(QUANTILES, past.shape[-1] // 3)}
        if is_rain:
            options["adapt_freq_thresh"] = f"{WET}"
        self.past_mean = None
        if is_rain and method == "quantile_delta_mapping":
            self.past_mean = _mean_rain(past)
        adjustment = xsdba.EmpiricalQuantileMapping if method == "quantile_mapping" else xsdba.QuantileDeltaMapping
        self.trained = adjustment.train(self._series(observed), self._series(past), group="time", **options)

    def _series(self, values: np.ndarray) -> xr.DataArray:
        """Give the steps of the group made-up dates. Zeros, which no factor changes, become random traces."""
        if self.by_factor:
            limit = TRACE if self.is_rain else 1e-9
            values = np.where(values < limit, np.random.uniform(limit / 100, limit, values.shape), values)
        days = xr.date_range("2001", periods=values.shape[-1])
        return xr.DataArray(values, {"time": days}, ("series", "time"), attrs={"units": "1"})

    def apply(self, values: np.ndarray) -> np.ndarray:
        # The wet days that xsdba adds have the size of the training years. Taking the mean change out and putting it
        # back gives it to them too. The other days are only multiplied, so they keep their own change.
        change = 1 if self.past_mean is None else _mean_rain(values) / self.past_mean
        adjusted = self.trained.adjust(self._series(values / change), interp="linear", extrapolation="constant")
        result = adjusted.transpose("series", "time").values * change
        return np.where(result < TRACE, 0, result) if self.is_rain else np.asarray(result)
