"""Numbers that stand for no value, such as -99.9, whether or not their table says so."""

import re
from collections.abc import Sequence

import numpy as np

_NINES = r"99+(?:\.9+)?|9\.99+"
_HUGE = r"1e\+(?:20|3\d)|9\.9\d*e\+3\d|3\.40\d*e\+38"
_CODE = re.compile(rf"-?(?:{_NINES}|{_HUGE})|-(?:1000|3276[78]|(\d)\1\1\1+|888)|32767")
FEW = 20  # values, whose range says little of what is possible


def mask_codes(values: np.ndarray, declared: Sequence[float]) -> list[str]:
    """Replace codes by NaN, in place, and say which were found that are not `declared`.

    A number that looks like a code is one where it lies clearly outside the range of all that do not. So two
    codes cannot hide each other, and 999.9 hPa among other pressures stays.
    """
    values[np.isin(values, declared)] = np.nan
    different, counts = np.unique(values[np.abs(values) >= 9.99], return_counts=True)
    suspects = {
        number: count
        for number, count in zip(different.tolist(), counts.tolist(), strict=True)
        if (round(number, 4) == number or abs(number) > 1e15) and _CODE.fullmatch(f"{number:.6g}")
    }
    others = values[np.isfinite(values) & ~np.isin(values, list(suspects))]
    codes = [number for number, count in suspects.items() if _is_code(number, count, others)]
    values[np.isin(values, codes)] = np.nan
    return [f"The undeclared fill value {code:g} was read as missing." for code in codes]


def _is_code(number: float, count: int, others: np.ndarray) -> bool:
    if not others.size:
        return number <= -99 or number > 999
    least, most = others.min(), others.max()
    distance = max(least - number, number - most)
    if number <= -99 and number != -1000:  # the coldest air that was ever measured is -89.2 degC
        return bool((number < least and distance > 0.05 * abs(number)) or distance > 0.5 * abs(number))
    if others.size < FEW:
        return bool(max(abs(least), abs(most)) < abs(number) / 3)
    # Weather seldom doubles a record's range, and does not reach the same far extreme twice.
    return bool(distance > 0.25 * abs(number) and (distance > most - least or count > 1))
