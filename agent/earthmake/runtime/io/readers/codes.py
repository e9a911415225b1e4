"""Numbers that stand for no value, such as -99.9 or 1e20, in a file that does not say so."""

import re

import numpy as np

_NINES = r"99+(?:\.9+)?|9\.99+"
_HUGE = r"1e\+(?:20|3\d)|9\.9\d*e\+3\d|3\.40\d*e\+38"
_CODE = re.compile(rf"-?(?:{_NINES}|{_HUGE})|-(?:1000|3276[78]|(\d)\1\1\1+|888)|32767")
FEW = 20  # values, whose range says little of what is possible


def looks_like_code(number: float) -> bool:
    return bool(_CODE.fullmatch(f"{number:.6g}"))


def masked_code(code: float) -> str:
    """Word the repair for the report."""
    return f"The undeclared fill value {code:g} was read as missing."


def find_codes(values: np.ndarray, whole_record: bool = False) -> list[float]:
    """List the numbers that look like codes, and lie clearly outside the range of all that do not.

    So two codes cannot hide each other, and 999.9 hPa among other pressures stays. The range of a `whole_record` tells
    more than that of one chunk of a field, so less distance from it is enough.
    """
    suspects = []
    others = values[np.isfinite(values)]
    while others.size:
        ends = [end for end in {float(others.min()), float(others.max())} if looks_like_code(end)]
        if not ends:
            break
        suspects += ends
        others = others[~np.isin(others, ends)]

    codes = []
    for number in sorted(suspects):
        if _stands_apart(number, others) or (whole_record and _exceeds_record(number, values, others)):
            codes.append(number)
    return codes


def _stands_apart(number: float, others: np.ndarray) -> bool:
    if not others.size:
        return number <= -99 or number > 999
    if number == -1000:
        return bool(others.min() > -100)
    if number <= -99:
        return bool(others.min() > 0.9 * number)
    return bool(np.abs(others).max() < abs(number) / 3)


def _exceeds_record(number: float, values: np.ndarray, others: np.ndarray) -> bool:
    if not others.size:
        return False
    lowest, highest = others.min(), others.max()
    distance = max(lowest - number, number - highest)
    if number <= -99 and number != -1000:  # the coldest air that was ever measured is -89.2 degC
        share = 0.05 if number < lowest else 0.5
        return bool(distance > share * abs(number))
    if others.size < FEW:
        return bool(max(abs(lowest), abs(highest)) < abs(number) / 3)
    if distance <= 0.25 * abs(number):
        return False
    # Weather seldom doubles a record's range, and does not reach the same far extreme twice.
    return bool(distance > highest - lowest or np.count_nonzero(values == number) > 1)
