"""Models against observations: a common mask, scores and ranks."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ..core import notes, scales, units
from ..core.align import aligned, in_units, joint_kind
from ..core.declare import operation
from ..core.errors import Declined
from ..core.grids import SPACE, space_dims
from ..core.kinds import Kind, kind_of
from ..core.masks import RECORD, Cells
from ..core.periods import YEAR, Period, season_months
from ..core.series import difference_units
from ..core.value import Value
from .arithmetic import require_one_baseline

Statistic = Literal["bias", "rmse", "centred_rmse", "correlation", "std_ratio"]
Mean = Callable[[xr.DataArray], xr.DataArray]
NAMES = {
    "bias": "bias",
    "rmse": "RMSE",
    "centred_rmse": "centred RMSE",
    "correlation": "pattern correlation",
    "std_ratio": "ratio of standard deviations",
}
SAME_AREA = 0.003  # the share by which the areas behind two scores may differ, as those of two whole grids do
COMPARED = (*SPACE, "time", "month")


def _masked(kind: Kind, other: Value[Kind]) -> Kind:
    kind.require(*SPACE)
    for item in other:
        item.data.require(*SPACE)
        if extra := item.data.dims - kind.dims:
            raise Declined(f"`other` has more dimensions than the item: {', '.join(sorted(extra))}.")
        joint_kind(kind, item.data)
    return kind.but(moving_mask=kind.moving_mask or any(item.data.moving_mask for item in other))


@operation(gives=_masked, acts="selects")
def mask_like(data: xr.DataArray, other: Annotated[Value, "the step whose gaps to copy"]) -> xr.DataArray:
    """Keep the cells and times at which all the items of a step have data, so that means are over the same cells."""
    masks = [aligned(data, item.data)[1].notnull().variable for item in other]
    return data.where(reduce(operator.and_, masks).compute())


def _compared(kind: Kind, reference: Kind, statistic: str) -> Kind:
    _check_comparable(kind, reference)
    if statistic != "bias":
        kind.require(*COMPARED)
    name = NAMES[statistic]
    if statistic == "correlation" and not kind.dims & set(SPACE):
        name = "correlation"
    result = kind.without(*COMPARED).but(name=f"{name} of {kind.name}")
    if statistic in ("correlation", "std_ratio"):
        return result.but(units="1", difference=False)
    is_bias = statistic == "bias"
    return result.but(units=difference_units(kind), difference=True, spread=not is_bias, net=is_bias)


def _check_comparable(kind: Kind, reference: Kind) -> None:
    if kind.dims != reference.dims:
        ours = ", ".join(sorted(kind.dims)) or "none"
        theirs = ", ".join(sorted(reference.dims)) or "none"
        raise Declined(f"The dimensions differ: {ours} against {theirs}. Take the same means of both first.")
    if kind.difference != reference.difference:
        raise Declined("One side holds anomalies and the other absolute values. Take anomalies of both first.")
    if _months(kind) != _months(reference):
        ours, theirs = kind.season or "the whole year", reference.season or "the whole year"
        raise Declined(f"One side holds {ours} and the other {theirs}. Select the same season of both.")
    if kind.units and reference.units:
        units.conversion(reference.units, kind.units)
    joint_kind(kind, reference)
    require_one_baseline(kind, reference)
    check_shared_years(kind, reference)
    if periods := _different_periods(kind, reference):
        notes.warn("A mean over {} is compared with one over {}.".format(*periods))


def check_shared_years(kind: Kind, reference: Kind) -> None:
    """Decline means over other years where both records hold the same ones, as a bias would show the warming."""
    periods = _different_periods(kind, reference)
    if not (periods and kind.own_mean and reference.own_mean):
        return
    one, two = periods
    shared = one.shared_with(two)
    if shared.years >= 1:
        raise Declined(f"One side is a mean over {one} and the other over {two}. Select the period {shared} of both.")


def _different_periods(kind: Kind, reference: Kind) -> tuple[Period, Period] | None:
    """Give the two periods, if either of their ends differ by a year or more."""
    one, two = kind.period, reference.period
    if one and two and max(abs(one.start - two.start), abs(one.stop - two.stop)) >= YEAR:
        return one, two
    return None


def _months(kind: Kind) -> set[int]:
    return set(season_months(kind.season) if kind.season else range(1, 13))


def _scoring(statistic: str) -> scales.Action:
    """Allow directions and decibels in the scores that rest on the differences alone."""
    return "computes" if statistic in ("correlation", "std_ratio") else "selects"


@operation(gives=_compared, version=2, acts=_scoring)
def compare(
    data: xr.DataArray,
    reference: Annotated[xr.DataArray, "the step to compare with, such as observations"],
    statistic: Annotated[Statistic, "which score"],
) -> xr.DataArray:
    """Score against a reference, over the cells and time steps at which both have data.

    Weights are cell area times the length of the step. `bias` is the mean of item minus reference. `correlation` and
    `centred_rmse` take each side's mean out first. `std_ratio` is the item's standard deviation over the reference's.
    """
    common = "K" if units.is_temperature(data.attrs["units"]) else data.attrs["units"]
    values, observed = aligned(in_units(data, common), in_units(reference, common).compute())
    dims = [dim for dim in COMPARED if dim in data.dims]
    shared = (values.notnull() & observed.notnull()).compute()
    weights = shared.astype(float)
    for name in ("area", "days"):
        if name in data.coords and data[name].dims:
            weights = weights * data[name].variable

    def mean(terms: xr.DataArray) -> xr.DataArray:
        total = weights.sum(dims)
        return (terms.fillna(0) * weights).sum(dims) / total.where(total > 0)

    if statistic in ("correlation", "std_ratio"):
        score = _pattern_score(values - mean(values), observed - mean(observed), mean, statistic)
        if shared.any():
            score.attrs["reason"] = "One side has the same value everywhere, so it has no pattern."
    else:
        score = _error_score(scales.shortest(values - observed, kind_of(data)), mean, statistic)
    if space_dims(data):  # `rank` needs to know whether two scores are over the same cells
        area = (shared * data["area"].variable).sum(space_dims(data)).mean()
        score.attrs |= {"scored": 1, RECORD: Cells(np.array([float(area)]), float(data["area"].sum()))}
    return score


def _error_score(error: xr.DataArray, mean: Mean, statistic: str) -> xr.DataArray:
    if statistic == "bias":
        return mean(error)
    if statistic == "centred_rmse":
        error = error - mean(error)
    return mean(error**2) ** 0.5


def _pattern_score(departures: xr.DataArray, observed: xr.DataArray, mean: Mean, statistic: str) -> xr.DataArray:
    """Score departures from the mean. A side that does not vary gives no value."""
    deviation = mean(departures**2) ** 0.5
    observed_deviation = mean(observed**2) ** 0.5
    observed_deviation = observed_deviation.where(observed_deviation > 0)
    if statistic == "std_ratio":
        return deviation / observed_deviation
    return mean(departures * observed) / (deviation.where(deviation > 0) * observed_deviation)


def _ranked(kind: Kind, among: Value[Kind]) -> Kind:
    if kind.dims or any(item.data.dims for item in among):
        raise Declined("It ranks single numbers. Reduce each item first.")
    return kind.but(units="1", difference=False, name=f"rank by {kind.name}")


@operation(gives=_ranked, version=2, acts="orders")
def rank(
    data: xr.DataArray,
    among: Annotated[Value, "the step that holds all the numbers, usually the same one"],
    first: Annotated[Literal["lowest", "highest"], "which end has rank 1"] = "lowest",
) -> xr.DataArray:
    """Rank each number among all those of a step. Equal numbers share the better place.

    Scores, from `compare` or the `absolute` error of fields, have a rank only if they are over the same cells: put
    `mask_like` before them.
    """
    others = [in_units(other.data, data.attrs["units"]) for other in among]
    if not _share_one_mask(others):
        return data.copy(data=np.nan).assign_attrs(
            reason="The scores are over different cells, so their order would show the masks as well as the skill. "
            "Before the score, put `mask_like: {other: STEP, match: []}`, where STEP holds all the models on one grid."
        )
    sign = 1 if first == "lowest" else -1
    better = sign * np.array(others, float) < sign * float(data)
    return data.copy(data=1.0 + better.sum()).where(data.notnull())


def _share_one_mask(scores: list[xr.DataArray]) -> bool:
    records = []
    for score in scores:
        if score.attrs.get("scored") and (record := Cells.of(score)):
            records.append(record)
    if not records:
        return True
    largest = max(records, key=lambda record: np.nansum(record.by_level()))
    return all(record.share_of(largest) >= 1 - SAME_AREA for record in records)
