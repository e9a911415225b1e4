"""The mean across models, members or any other key, and the stacking of items that other statistics share."""

from functools import reduce
from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ..core import notes, units
from ..core.align import aligned, in_units, joint_kind
from ..core.cell_means import climate_months, with_coverage
from ..core.chunks import in_maps, whole
from ..core.declare import operation
from ..core.errors import Declined
from ..core.estimates import with_gaps_estimated
from ..core.kinds import Kind, kind_of
from .parameters import check_confidence, confidence_in_words

Missing = Annotated[
    Literal["propagate", "skip"], "where an item has no value: give none (a common mask), or use the other items"
]
CHANGING_MEMBERS = (
    "The items with data change over time, and `n` counts them. "
    "One that is absent stands in as its own climatology plus the mean anomaly of the others."
)


def common_kind(kinds: list[Kind]) -> Kind:
    """Give the kind of items that can be stacked."""
    first = kinds[0]
    for kind in kinds[1:]:
        if kind.dims != first.dims:
            raise Declined(f"The items differ in dimensions: {sorted(first.dims)} against {sorted(kind.dims)}.")
        if kind.difference != first.difference:
            raise Declined("Some items are anomalies and some are absolute values. Take anomalies of all first.")
        if kind.units and first.units:
            units.conversion(kind.units, first.units)
    common = reduce(joint_kind, kinds)
    # The checker declines other years and baselines, unless the runs count their years each in its own way.
    if "time" not in first.dims and len({kind.period for kind in kinds}) > 1:
        common = common.but(period=None)
    if len({kind.season for kind in kinds}) > 1:
        common = common.but(season="")
    if len({kind.baseline for kind in kinds}) > 1:
        common = common.but(baseline=None)
    return common


def stacked(items: list[xr.DataArray]) -> xr.DataArray:
    """Stack the items along a new first dimension, `item`, in the units and on the coordinates of the first."""
    first = items[0]
    variables = []
    for item in items:
        _, on_first = aligned(first, item)
        variables.append(in_units(on_first, first.attrs["units"]).variable.transpose(*first.dims))
    return xr.DataArray(xr.Variable.concat(variables, "item"), coords=first.coords)


def completed_stack(items: list[xr.DataArray], missing: str) -> xr.DataArray:
    """Stack the items. Where they are skipped for part of the time, estimate what they lack.

    An absent run is its own climatology plus the mean anomaly of the others, so its coming or going makes no jump.
    """
    stack, kind = stacked(items), kind_of(items[0])
    if missing != "skip" or "time" not in kind.dims or kind.anomaly or kind.moving_mask:
        return stack
    months, record = climate_months(items[0]), notes.later()

    def complete(values: np.ndarray) -> np.ndarray:
        filled = values.copy()
        # Each calendar month is a table of its own, as models differ in their seasonal cycles.
        for month in np.unique(months):
            filled[..., months == month, :] = with_gaps_estimated(values[..., months == month, :])
        if (np.isnan(values) & ~np.isnan(filled)).any():
            record("warning", CHANGING_MEMBERS)
        return filled

    table = [["time", "item"]]
    completed: xr.DataArray = xr.apply_ufunc(
        complete,
        whole(stack, "time", "item"),
        input_core_dims=table,
        output_core_dims=table,
        dask="parallelized",
        output_dtypes=[float],
    )
    return in_maps(completed.transpose(*stack.dims))


def with_count(result: xr.DataArray, stack: xr.DataArray, missing: str) -> xr.DataArray:
    """Add the number of items with data as `n`. Unless they are skipped, leave no value where any is missing."""
    n = stack.notnull().sum("item")
    if missing != "skip":
        return result.where(n == stack.sizes["item"]).assign_coords(n=stack.sizes["item"])
    if "time" in n.dims:
        result = with_coverage(result, (n / stack.sizes["item"]).variable)
    return result.assign_coords(n=n.variable)


def _mean(kinds: list[Kind], confidence: float | None) -> Kind:
    check_confidence(confidence)
    return common_kind(kinds)


@operation(gives=_mean, acts="averages", version=2)
def ensemble_mean(
    items: list[xr.DataArray],
    confidence: Annotated[float | None, "the level of an interval for the mean, such as 0.95"] = None,
    missing: Missing = "propagate",
) -> xr.DataArray:
    """Average over a key, with equal weights. Over `dataset`, each model counts once, however many members it has.

    The interval is Student's for the mean, t s / sqrt(n), and takes the items as independent. It is not their spread.
    """
    stack = stacked(items)
    completed = completed_stack(items, missing)
    n = stack.notnull().sum("item")
    mean = with_count(completed.sum("item") / completed.notnull().sum("item").where(n > 0), stack, missing)
    if confidence is None or len(items) < 2:
        return mean
    half_width = _half_width(completed, mean, n, confidence)
    limits = {"low": mean.variable - half_width, "high": mean.variable + half_width}
    return mean.assign_coords(limits).assign_attrs(interval=f"{confidence_in_words(confidence)} of the mean")


def _half_width(completed: xr.DataArray, mean: xr.DataArray, n: xr.DataArray, confidence: float) -> xr.Variable:
    """Give t s / √n. Values that were estimated enter the spread s, but n counts only those with data."""
    from scipy.special import stdtrit

    squares = ((completed - mean.variable) ** 2).sum("item")
    variance = squares / (completed.notnull().sum("item") - 1).where(n > 1)
    t = xr.apply_ufunc(stdtrit, (n - 1).where(n > 1), (1 + confidence) / 2, dask="allowed")
    half_width: xr.DataArray = np.sqrt(variance / n) * t
    return half_width.variable
