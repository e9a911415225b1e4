"""Statistics across models, members or any other key."""

from functools import reduce
from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ..core import notes, units
from ..core.align import aligned, in_units, joint_kind
from ..core.cell_means import climate_months, with_coverage
from ..core.chunks import whole
from ..core.declare import operation
from ..core.errors import Declined
from ..core.estimates import with_gaps_estimated
from ..core.kinds import Kind, kind_of
from .parameters import check_confidence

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
    return common.but(baseline=None) if len({kind.baseline for kind in kinds}) > 1 else common


def stacked(items: list[xr.DataArray]) -> xr.DataArray:
    """Stack the items along a new first dimension, `item`, in the units and on the coordinates of the first."""
    first = items[0]
    variables = [
        in_units(aligned(first, item)[1], first.attrs["units"]).variable.transpose(*first.dims) for item in items
    ]
    return xr.DataArray(xr.Variable.concat(variables, "item"), coords=first.coords)


def _completed(items: list[xr.DataArray], missing: str) -> xr.DataArray:
    """Stack the items. Where they are skipped for part of the time, estimate what they lack.

    An absent run is its own climatology plus the mean anomaly of the others, so its coming or going makes no jump.
    """
    stack, kind = stacked(items), kind_of(items[0])
    if missing != "skip" or "time" not in kind.dims or kind.anomaly or kind.moving_mask:
        return stack
    months, record = climate_months(items[0]), notes.later()

    def complete(values: np.ndarray) -> np.ndarray:
        filled = values.copy()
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
    return completed.transpose(*stack.dims)


def _counted(result: xr.DataArray, stack: xr.DataArray, missing: str) -> xr.DataArray:
    n = stack.notnull().sum("item")
    if missing == "skip" and "time" in n.dims:
        result = with_coverage(result, (n / stack.sizes["item"]).variable)
    if missing == "skip":
        return result.assign_coords(n=n.variable)
    return result.where(n == stack.sizes["item"]).assign_coords(n=stack.sizes["item"])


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

    The interval is Student's t for the mean, and takes the items as independent. It is not their spread.
    """
    stack, completed = stacked(items), _completed(items, missing)
    n = stack.notnull().sum("item")
    mean = _counted(completed.sum("item") / completed.notnull().sum("item").where(n > 0), stack, missing)
    if confidence is None or len(items) < 2:
        return mean
    from scipy.special import stdtrit

    freedom = (n - 1).where(n > 1)
    variance = ((completed - mean.variable) ** 2).sum("item") / (completed.notnull().sum("item") - 1).where(n > 1)
    error = np.sqrt(variance / n)
    half = (error * xr.apply_ufunc(stdtrit, freedom, (1 + confidence) / 2, dask="allowed")).variable
    limits = {"low": mean.variable - half, "high": mean.variable + half}
    return mean.assign_coords(limits).assign_attrs(interval=f"{confidence * 100:g}% confidence of the mean")


def _statistic(kinds: list[Kind], statistic: str, percentile: float | None) -> Kind:
    if (statistic == "percentile") != (percentile is not None) or not 0 <= (percentile or 0) <= 100:
        raise Declined("`statistic: percentile` goes with a `percentile` from 0 to 100, and no other statistic does.")
    if statistic == "std" and len(kinds) < 2:
        raise Declined("A standard deviation needs at least two items.")
    kind = common_kind(kinds)
    if statistic == "std":
        return kind.but(difference=True, spread=True, name=f"standard deviation of {kind.name}")
    return kind


def _action(statistic: str) -> Literal["varies", "orders"]:
    return "varies" if statistic in ("median", "std") else "orders"


@operation(gives=_statistic, acts=_action, version=2)
def ensemble_statistic(
    items: list[xr.DataArray],
    statistic: Annotated[Literal["median", "std", "min", "max", "percentile"], "which statistic"],
    percentile: Annotated[float | None, "from 0 to 100"] = None,
    missing: Missing = "propagate",
) -> xr.DataArray:
    """Take the median, standard deviation, minimum, maximum or a percentile over a key. Each model counts once.

    The standard deviation divides by n - 1. Percentiles interpolate linearly between the items.
    """
    stack, completed = stacked(items), _completed(items, missing)
    if statistic == "std":
        return _counted(completed.std("item", ddof=1), stack, missing)
    level = {"median": 50, "min": 0, "max": 100}.get(statistic, percentile or 0)
    together = completed if completed.chunks is None else completed.chunk(item=-1)
    return _counted(together.quantile(level / 100, "item").drop_vars("quantile"), stack, missing)


def _spread(kinds: list[Kind], share: float) -> Kind:
    if not 0 < share <= 1:
        raise Declined(f"`share` is a fraction above 0 and up to 1, such as 0.9, not {share:g}.")
    return common_kind(kinds)


@operation(gives=_spread, acts="averages", version=2)
def ensemble_spread(
    items: list[xr.DataArray],
    share: Annotated[float, "the central share of the items that the range holds; 1 is lowest to highest"] = 0.9,
    missing: Missing = "propagate",
) -> xr.DataArray:
    """Average over a key, with the items' own range as its interval. Over `dataset`, each model counts once.

    The range is between percentiles, which interpolate linearly. It is no confidence interval of the mean.
    """
    mean, stack = ensemble_mean(items, missing=missing), _completed(items, missing).compute()
    if len(items) < 2:
        return mean
    levels = {"low": (1 - share) / 2, "high": (1 + share) / 2}
    ends = {
        name: stack.variable.quantile(level, "item").where(mean.variable.notnull()) for name, level in levels.items()
    }
    interval = f"{levels['low'] * 100:.3g}-{levels['high'] * 100:.3g}% range of an ensemble of {len(items)}"
    return mean.assign_coords(ends).assign_attrs(interval=interval)


def _count(kinds: list[Kind], above: str | None, below: str | None) -> Kind:
    kind = common_kind(kinds)
    if above is None and below is None:
        raise Declined("It needs a condition: `above`, `below` or both.")
    for limit in filter(None, (above, below)):
        units.magnitude(limit, kind.units or units.quantity(limit)[1], kind.difference)
    return kind.but(units="1", difference=False, name=f"count by {kind.name}")


@operation(gives=_count, acts="orders", version=2)
def ensemble_count(
    items: list[xr.DataArray],
    above: Annotated[str | None, "an item must exceed this: 2 K"] = None,
    below: Annotated[str | None, "an item must be under this"] = None,
) -> xr.DataArray:
    """Count the items that meet a condition, out of the `n` that have a value. Each model counts once.

    A time step at which fewer have a value than at others gets no count, as it could not be compared with theirs.
    """
    stack, about = stacked(items), items[0].attrs
    met = stack.notnull()
    for limit, sign in ((above, 1), (below, -1)):
        if limit is not None:
            met = met & (sign * stack > sign * units.magnitude(limit, about["units"], bool(about.get("difference"))))
    count, n = met.sum("item").astype(float), stack.notnull().sum("item")
    return _counted(count.where(n == n.max("time")) if "time" in n.dims else count, stack, "skip")
