"""The spread, order statistics and counts across models, members or any other key."""

from typing import Annotated, Literal

import xarray as xr

from ..core import units
from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind
from .ensemble import Missing, common_kind, completed_stack, ensemble_mean, stacked, with_count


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
    stack, completed = stacked(items), completed_stack(items, missing)
    if statistic == "std":
        return with_count(completed.std("item", ddof=1), stack, missing)
    level = {"median": 50, "min": 0, "max": 100}.get(statistic, percentile or 0)
    if completed.chunks is not None:  # a quantile needs all the items at once
        completed = completed.chunk(item=-1)
    return with_count(completed.quantile(level / 100, "item").drop_vars("quantile"), stack, missing)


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
    mean = ensemble_mean(items, missing=missing)
    if len(items) < 2:
        return mean
    stack = completed_stack(items, missing).compute().variable
    lower, upper = (1 - share) / 2, (1 + share) / 2
    has_mean = mean.variable.notnull()
    low = stack.quantile(lower, "item").where(has_mean)
    high = stack.quantile(upper, "item").where(has_mean)
    interval = f"{lower * 100:.3g}-{upper * 100:.3g}% range of an ensemble of {len(items)}"
    return mean.assign_coords(low=low, high=high).assign_attrs(interval=interval)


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
    stack = stacked(items)
    unit, is_difference = items[0].attrs["units"], bool(items[0].attrs.get("difference"))
    met = stack.notnull()
    if above is not None:
        met = met & (stack > units.magnitude(above, unit, is_difference))
    if below is not None:
        met = met & (stack < units.magnitude(below, unit, is_difference))
    count = met.sum("item").astype(float)
    if "time" in count.dims:
        n = stack.notnull().sum("item")
        count = count.where(n == n.max("time"))
    return with_count(count, stack, "skip")
