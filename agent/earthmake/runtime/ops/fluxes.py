"""What follows from radiative fluxes: the net flux, cloud radiative effects and albedo."""

from typing import Annotated, Literal

import xarray as xr

from ..core import units
from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind, kind_of
from .ensemble import common_kind, stacked

Quantity = Literal["rtnt", "asr", "swcre", "lwcre", "netcre", "albedo", "planetary_albedo"]
NAMES = {
    "rtnt": "net downward flux at the top of the atmosphere",
    "asr": "absorbed shortwave radiation",
    "swcre": "shortwave cloud radiative effect",
    "lwcre": "longwave cloud radiative effect",
    "netcre": "net cloud radiative effect",
    "albedo": "surface albedo",
    "planetary_albedo": "planetary albedo",
}
# The sets of variables that give each sum, with their signs.
SUMS = {
    "rtnt": [{"rsdt": 1, "rsut": -1, "rlut": -1}],
    "asr": [{"rsdt": 1, "rsut": -1}],
    "swcre": [{"rsutcs": 1, "rsut": -1}],
    "lwcre": [{"rlutcs": 1, "rlut": -1}],
    "netcre": [{"swcre": 1, "lwcre": 1}, {"rsutcs": 1, "rsut": -1, "rlutcs": 1, "rlut": -1}],
}
ALBEDOS = {"albedo": ("rsus", "rsds"), "planetary_albedo": ("rsut", "rsdt")}  # reflected over incoming
DARK = "1 W m-2"  # below this a ratio of fluxes is noise


def _terms(kinds: list[Kind], quantity: str) -> dict[int, int]:
    """Find the place among the items of each variable in the formula, with its sign."""
    formulas = SUMS.get(quantity) or [dict.fromkeys(ALBEDOS[quantity], 1)]
    available = [kind.variable for kind in kinds]
    for formula in formulas:
        if set(formula) <= set(available):
            return {available.index(variable): sign for variable, sign in formula.items()}
    choices = ", or ".join(" and ".join(formula) for formula in formulas)
    raise Declined(f"{quantity} needs the variables {choices}, and `over: variable`.")


def _radiation(kinds: list[Kind], quantity: str) -> Kind:
    kind = common_kind([kinds[place] for place in _terms(kinds, quantity)])
    if quantity in ALBEDOS and kind.difference:
        raise Declined("An albedo cannot be taken from anomalies.")
    return kind.but(variable=quantity, name=NAMES[quantity], units="1" if quantity in ALBEDOS else kind.units)


@operation(gives=_radiation)
def radiation(items: list[xr.DataArray], quantity: Annotated[Quantity, "what to derive"]) -> xr.DataArray:
    """Compute a quantity from radiative fluxes, as a reduction `over: variable`. Downward is positive.

    `rtnt` is rsdt - rsut - rlut, and `asr` rsdt - rsut. `swcre` is rsutcs - rsut, `lwcre` is rlutcs - rlut, and
    `netcre` their sum. `albedo` is rsus / rsds, and `planetary_albedo` rsut / rsdt; they have no value in the dark.
    Take means of the fluxes first and the albedo last, so that each place and month weighs as much as its sunlight.
    """
    terms = _terms([kind_of(item) for item in items], quantity)
    stack = stacked([items[place] for place in terms])
    if quantity in ALBEDOS:
        reflected, incoming = stack
        result = reflected / incoming.where(incoming > units.magnitude(DARK, items[0].attrs["units"]))
    else:
        signs = xr.Variable("item", list(terms.values()))
        result = (stack * signs).sum("item", skipna=False)
    return result.assign_attrs(variable=quantity)
