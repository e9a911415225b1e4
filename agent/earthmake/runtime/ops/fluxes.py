"""What follows from radiative fluxes: the net flux, cloud radiative effects and albedo."""

from typing import Annotated, Literal

import xarray as xr

from ..core import units
from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind, kind_of
from .ensemble import common_kind, stacked

Quantity = Literal["rtnt", "asr", "swcre", "lwcre", "netcre", "albedo", "planetary_albedo"]
# Each quantity's name, and the sets of variables that give it, with their signs in a sum. A ratio has none.
FORMULAS: dict[str, tuple[str, list[dict[str, int]]]] = {
    "rtnt": ("net downward flux at the top of the atmosphere", [{"rsdt": 1, "rsut": -1, "rlut": -1}]),
    "asr": ("absorbed shortwave radiation", [{"rsdt": 1, "rsut": -1}]),
    "swcre": ("shortwave cloud radiative effect", [{"rsutcs": 1, "rsut": -1}]),
    "lwcre": ("longwave cloud radiative effect", [{"rlutcs": 1, "rlut": -1}]),
    "netcre": (
        "net cloud radiative effect",
        [{"swcre": 1, "lwcre": 1}, {"rsutcs": 1, "rsut": -1, "rlutcs": 1, "rlut": -1}],
    ),
    "albedo": ("surface albedo", [{"rsus": 0, "rsds": 0}]),
    "planetary_albedo": ("planetary albedo", [{"rsut": 0, "rsdt": 0}]),
}
DARK = 1.0  # W m-2: below this a ratio of fluxes is noise


def _terms(kinds: list[Kind], quantity: str) -> list[tuple[int, int]]:
    """Find the place among the items of each variable in the formula, and its sign."""
    available = [kind.variable for kind in kinds]
    for formula in FORMULAS[quantity][1]:
        if set(formula) <= set(available):
            return [(available.index(variable), sign) for variable, sign in formula.items()]
    choices = ", or ".join(" and ".join(formula) for formula in FORMULAS[quantity][1])
    raise Declined(f"{quantity} needs the variables {choices}, and `over: variable`.")


def _radiation(kinds: list[Kind], quantity: str) -> Kind:
    terms = _terms(kinds, quantity)
    kind = common_kind([kinds[place] for place, _ in terms])
    if not terms[0][1] and kind.difference:
        raise Declined("An albedo cannot be taken from anomalies.")
    return kind.but(variable=quantity, name=FORMULAS[quantity][0], units=kind.units if terms[0][1] else "1")


@operation(gives=_radiation)
def radiation(items: list[xr.DataArray], quantity: Annotated[Quantity, "what to derive"]) -> xr.DataArray:
    """Compute a quantity from radiative fluxes, as a reduction `over: variable`. Downward is positive.

    `rtnt` is rsdt - rsut - rlut, and `asr` rsdt - rsut. `swcre` is rsutcs - rsut, `lwcre` is rlutcs - rlut, and
    `netcre` their sum. `albedo` is rsus / rsds, and `planetary_albedo` rsut / rsdt; they have no value in the dark.
    Take means of the fluxes first and the albedo last, so that each place and month weighs as much as its sunlight.
    """
    terms = _terms([kind_of(item) for item in items], quantity)
    stack = stacked([items[place] for place, _ in terms])
    if terms[0][1]:
        result = (stack * xr.Variable("item", [sign for _, sign in terms])).sum("item", skipna=False)
    else:
        result = stack[0] / stack[1].where(stack[1] > units.magnitude(f"{DARK} W m-2", items[0].attrs["units"]))
    return result.assign_attrs(variable=quantity)
