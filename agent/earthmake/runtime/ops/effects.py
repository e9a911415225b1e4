"""The effect of a treatment, measured against the noise between members."""

from typing import Annotated

import numpy as np
import xarray as xr

from ..core.declare import operation
from ..core.errors import Declined
from ..core.grids import space_dims
from ..core.kinds import Kind
from .arithmetic import subtract
from .ensemble import common_kind, ensemble_mean, stacked
from .parameters import check_confidence


def _effect(kinds: list[Kind], control: list[Kind] | None, confidence: float) -> Kind:
    check_confidence(confidence)
    if control is None:
        if not all(kind.difference for kind in kinds):
            raise Declined("It needs a `control`, unless the items are differences already.")
        return common_kind(kinds)
    return common_kind([subtract.check(kind, other=other) for kind, other in zip(kinds, control, strict=True)])


@operation(gives=_effect, acts="selects")
def effect(
    items: list[xr.DataArray],
    control: Annotated[
        list[xr.DataArray] | None, "the control's step, unless the items are differences from it"
    ] = None,
    confidence: Annotated[float, "the level of the interval, and of the test"] = 0.95,
) -> xr.DataArray:
    """Average treatment minus control over members, and test whether it stands out from the noise between them.

    Use it with `over: member` and `match: [member, domain]`, so that each member meets the control with its seed.
    The interval and the two-sided test are Student's t on those differences, and the spread is their standard
    deviation. The test is made for each number alone. One member gives a difference and no verdict on it.
    """
    from scipy.special import stdtr

    differences = items
    if control is not None:
        differences = [subtract(item, other=other) for item, other in zip(items, control, strict=True)]
    mean: xr.DataArray = ensemble_mean(differences, confidence=confidence)
    mean.attrs["lower_bound"] = 0
    is_field = bool(space_dims(mean))
    if not is_field and mean.isnull().all():
        return mean
    if len(items) == 1:
        if is_field:
            return mean
        return mean.assign_coords(verdict="With one member the noise is unknown, so this may be chance")
    spread = stacked(differences).std("item", ddof=1, skipna=False).variable
    t = abs(mean.variable) * np.sqrt(len(items)) / spread.where(spread > 0)
    p = 2 * xr.apply_ufunc(stdtr, len(items) - 1, -t, dask="allowed")
    if is_field:
        return mean.assign_coords(p=p)
    verdicts = np.vectorize(_verdict)(p.values, spread.values, confidence, mean.attrs["units"])
    return mean.assign_coords(p=p, verdict=(p.dims, verdicts))


def _verdict(p: float, spread: float, confidence: float, unit: str) -> str:
    if not spread > 0:
        return "The members do not differ in this, so they give no measure of the noise"
    stands = "stands out" if p < 1 - confidence else "does not stand out"
    size = f"{spread:.2g} {unit}".removesuffix(" 1")  # the units stay true after a `convert`
    return f"It {stands} from the noise (spread over members {size}, p = {p:.2g})"
