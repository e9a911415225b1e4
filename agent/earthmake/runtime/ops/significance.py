"""Where a field can be trusted: significance with control of false discoveries, and agreement among models."""

from typing import Annotated

import numpy as np
import xarray as xr

from ..core.declare import STATISTICS, operation
from ..core.errors import Declined
from ..core.grids import space_dims
from ..core.kinds import Kind
from .ensemble import common_kind, stacked
from .parameters import check_fraction


def _significant(kind: Kind, rate: float) -> Kind:
    kind.require("lat", "x", "cell")
    if not 0 < rate < 1:
        raise Declined(f"`rate` is a fraction between 0 and 1, such as 0.1, not {rate:g}.")
    return kind.but(units="1", difference=False, name=f"significant at a false discovery rate of {rate * 100:g}%")


@operation(gives=_significant, keeps_statistics=True, acts="selects")
def significant(data: xr.DataArray, rate: Annotated[float, "the false discovery rate"] = 0.1) -> xr.DataArray:
    """Mark with 1 where a field's test is significant, and with 0 where not. It follows `trend` or `change`.

    The cells of each map are tested together by Benjamini and Hochberg's rule. A rate of 10% holds the level of the
    whole map near 5% in spatially correlated fields (Wilks 2016, Bull. Amer. Meteor. Soc. 97, 2263).
    """
    if "p" not in data.coords:
        raise Declined("The field has no p-values. Put it directly after `trend` or `change`.")
    dims = space_dims(data)

    def test(p: np.ndarray, values: np.ndarray) -> np.ndarray:
        # The limit is the largest p-value that is at most rate * rank / count. All up to it pass.
        ordered = np.sort(p[np.isfinite(p)])
        passed = ordered[ordered <= rate * np.arange(1, len(ordered) + 1) / max(len(ordered), 1)]
        return np.where(np.isfinite(values), p <= passed.max(initial=-1), np.nan)

    data = data.compute()
    bare = data.drop_vars(STATISTICS, errors="ignore")
    marks = xr.apply_ufunc(
        test, data["p"].variable, bare, input_core_dims=[dims, dims], output_core_dims=[dims], vectorize=True
    )
    return marks.assign_attrs(interval="", counted="")


def _agreement(kinds: list[Kind], least: float | None) -> Kind:
    check_fraction("least", least or 0)
    kind = common_kind(kinds)
    if len(kinds) < 2 or not kind.difference:
        raise Declined("Agreement on the sign needs changes, trends or biases of at least two items.")
    name = "share that agrees on the sign"
    if least is not None:
        name = f"at least {least * 100:g}% agree on the sign"
    return kind.but(units="1", difference=False, name=name)


@operation(gives=_agreement, acts="selects")
def agreement(
    items: list[xr.DataArray],
    least: Annotated[float | None, "give 1 where this share is reached and 0 elsewhere; the IPCC uses 0.8"] = None,
) -> xr.DataArray:
    """Give the share of the items that have the sign of their mean. Over `dataset`, each model counts once."""
    stack = stacked(items)
    mean = stack.mean("item", skipna=False)
    share = (stack * mean.variable > 0).mean("item")
    if least is not None:
        share = (share >= least - 1e-9).astype(float)
    return share.where(mean.notnull())
