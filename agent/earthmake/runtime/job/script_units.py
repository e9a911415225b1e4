"""The units of a result that a function does not state.

xarray passes the input's units on through arithmetic, also to a variance or a ratio. So the function is called once
more with its inputs doubled: a result in their units doubles, a variance grows fourfold, and a ratio stays.
"""

from typing import Any

import numpy as np
import xarray as xr

from ..core import notes, units
from ..core.errors import Declined, listing

MARK = " "  # after the doubled inputs' units, by which those that are passed on differ from those that are stated


def doubled(argument: Any) -> Any:
    if isinstance(argument, list):
        return [doubled(element) for element in argument]
    if isinstance(argument, xr.DataTree):
        return argument.map_over_datasets(doubled)
    if isinstance(argument, xr.Dataset):
        return argument.assign({name: doubled(array) for name, array in argument.data_vars.items()})
    if isinstance(argument, xr.DataArray):
        return argument.copy(data=2 * argument.data).assign_attrs(units=f"{argument.attrs.get('units', '1')}{MARK}")
    return argument


def units_in(argument: Any) -> set[str]:
    """Collect the units of the arrays in a function's arguments, but those of pure numbers."""
    if isinstance(argument, xr.DataArray):
        return {argument.attrs.get("units", "1")} - {"1"}
    if isinstance(argument, xr.Dataset | xr.DataTree):  # a tree's values are its arrays and its children
        argument = list(argument.values())
    return set().union(*map(units_in, argument)) if isinstance(argument, list) else set()


def power_of_input(result: xr.DataArray, of_doubled: Any) -> float | None:
    """Find the power of its input that a result is: 1 unless it is clearly another, and None if it is all zeros."""
    if not isinstance(of_doubled, xr.DataArray) or not str(of_doubled.attrs.get("units", MARK)).endswith(MARK):
        return 1
    if result.dtype.kind not in "biuf" or result.shape != of_doubled.shape:
        return 1
    if result.dtype.kind != "f" and not np.allclose(of_doubled, 2 * result, rtol=0.05):  # a count or a year
        return 0
    with np.errstate(all="ignore"):
        powers = np.ravel(np.log2(of_doubled.values / result.values))[np.ravel(np.abs(result.values) > 0)]
    if not powers.size:
        return None
    nearest = np.round(2 * powers[0]) / 2
    return float(nearest) if np.isfinite(nearest) and np.allclose(powers, nearest, rtol=0, atol=1e-5) else 1


def with_power(result: xr.DataArray, power: float, given: set[str]) -> xr.DataArray:
    """Give a result the units of this power of its input."""
    if len(given) > 1 or power < 0 or power % 1:
        raise Declined(
            f"states no units, and its result cannot be in those of its input ({listing(sorted(given))}): it grows "
            f"{2**power:.3g}-fold when that is doubled. State them, as in `.assign_attrs(units=...)`."
        )
    (base,) = {"K" if units.is_temperature(text) else text for text in given}
    stated = "1" if power == 0 else f"{base if base.isalpha() else f'({base})'}{power:g}"
    notes.note(f"A script states no units. They are taken as {stated}, from how its result grows with its input.")
    return result.assign_attrs(units=stated, difference=True)
