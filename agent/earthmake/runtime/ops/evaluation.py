"""Models against observations: a common mask, scores and ranks."""

import operator
from functools import reduce
from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ..core import notes, units
from ..core.align import aligned, in_units, joint_kind
from ..core.declare import operation
from ..core.errors import Declined
from ..core.grids import SPACE
from ..core.kinds import Kind
from ..core.periods import YEAR
from ..core.series import difference_units
from ..core.value import Value

Statistic = Literal["bias", "rmse", "centred_rmse", "correlation", "std_ratio"]
NAMES = {
    "bias": "bias",
    "rmse": "RMSE",
    "centred_rmse": "centred RMSE",
    "correlation": "pattern correlation",
    "std_ratio": "ratio of standard deviations",
}
COMPARED = (*SPACE, "time", "month")


def _masked(kind: Kind, other: Value[Kind]) -> Kind:
    kind.require(*SPACE)
    for item in other:
        item.data.require(*SPACE)
        if extra := item.data.dims - kind.dims:
            raise Declined(f"`other` has more dimensions than the item: {', '.join(sorted(extra))}.")
        joint_kind(kind, item.data)
    return kind


@operation(gives=_masked)
def mask_like(data: xr.DataArray, other: Annotated[Value, "the step whose gaps to copy"]) -> xr.DataArray:
    """Keep the cells and times at which all the items of a step have data, so that means are over the same cells."""
    valid = reduce(operator.and_, (aligned(data, item.data)[1].notnull().variable for item in other)).compute()
    return data.where(valid)


def _compared(kind: Kind, reference: Kind, statistic: str) -> Kind:
    if kind.dims != reference.dims:
        have = (", ".join(sorted(side.dims)) or "none" for side in (kind, reference))
        raise Declined("The dimensions differ: {} against {}. Take the same means of both first.".format(*have))
    if kind.difference != reference.difference:
        raise Declined("One side holds anomalies and the other absolute values. Take anomalies of both first.")
    if statistic != "bias":
        kind.require(*COMPARED)
    if kind.units and reference.units:
        units.conversion(reference.units, kind.units)
    joint_kind(kind, reference)
    one, two = kind.period, reference.period
    if one and two and max(abs(one.start - two.start), abs(one.stop - two.stop)) >= YEAR:
        notes.warn(f"A mean over {one} is compared with one over {two}.")
    result = kind.without(*COMPARED).but(name=f"{NAMES[statistic]} of {kind.name}")
    if not kind.dims & set(SPACE):
        result = result.but(name=result.name.removeprefix("pattern "))
    if statistic in ("correlation", "std_ratio"):
        return result.but(units="1", difference=False)
    return result.but(difference=True, units=difference_units(kind))


@operation(gives=_compared)
def compare(
    data: xr.DataArray,
    reference: Annotated[xr.DataArray, "the step to compare with, such as observations"],
    statistic: Annotated[Statistic, "which score"],
) -> xr.DataArray:
    """A score against a reference, over the cells and time steps at which both have data.

    Weights are cell area times the length of the step. `bias` is the mean of item minus reference. `correlation` and
    `centred_rmse` take each side's mean out first. `std_ratio` is the item's standard deviation over the reference's.
    """
    common = "K" if units.is_temperature(data.attrs["units"]) else data.attrs["units"]
    one, two = aligned(in_units(data, common), in_units(reference, common).compute())
    dims = [dim for dim in COMPARED if dim in data.dims]
    weights = (one.notnull() & two.notnull()).astype(float)
    for name in ("area", "days"):
        if name in data.coords and data[name].dims:
            weights = weights * data[name].variable

    def mean(values: xr.DataArray) -> xr.DataArray:
        total = weights.sum(dims)
        return (values.fillna(0) * weights).sum(dims) / total.where(total > 0)

    if statistic == "bias":
        return mean(one - two)
    if statistic != "rmse":
        one, two = one - mean(one), two - mean(two)
    if statistic in ("rmse", "centred_rmse"):
        return mean((one - two) ** 2) ** 0.5
    own, theirs = mean(one**2) ** 0.5, mean(two**2) ** 0.5
    theirs = theirs.where(theirs > 0)
    return own / theirs if statistic == "std_ratio" else mean(one * two) / (own.where(own > 0) * theirs)


def _ranked(kind: Kind, among: Value[Kind]) -> Kind:
    if any(other.dims for other in (kind, *(item.data for item in among))):
        raise Declined("It ranks single numbers. Reduce each item first.")
    return kind.but(units="1", difference=False, name=f"rank by {kind.name}")


@operation(gives=_ranked)
def rank(
    data: xr.DataArray,
    among: Annotated[Value, "the step that holds all the numbers, usually the same one"],
    first: Annotated[Literal["lowest", "highest"], "which end has rank 1"] = "lowest",
) -> xr.DataArray:
    """Each number's place among all those of a step. Equal numbers share the better place."""
    sign = 1 if first == "lowest" else -1
    others = np.array([float(in_units(other.data, data.attrs["units"])) for other in among])
    return data.copy(data=1.0 + (sign * others < sign * float(data)).sum()).where(data.notnull())
