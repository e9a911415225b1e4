"""Levels of pressure or height, and interpolation to them."""

from dataclasses import dataclass

import numpy as np

from ....runtime.core import units
from ....runtime.core.errors import Declined

MAX_LEVELS = 500


@dataclass(frozen=True)
class Levels:
    values: tuple[float, ...]  # ascending
    units: str  # hPa or m
    above_ground: bool = False  # and not above sea level


def parse_levels(given: list[str] | dict[str, str]) -> Levels:
    """Read [850 hPa, 500 hPa] or {from: 0 km, to: 15 km, every: 500 m}."""
    if isinstance(given, dict) and set(given) == {"from", "to", "every"}:
        (start, end, step), unit = _magnitudes([given["from"], given["to"], given["every"]])
        if step <= 0 or abs(end - start) / step > MAX_LEVELS:
            raise Declined(f"`every` must be above zero, and give {MAX_LEVELS} levels at most.")
        values = np.arange(min(start, end), max(start, end) + step / 1000, step).tolist()
    elif given and not isinstance(given, dict):
        values, unit = _magnitudes(given)
    else:
        raise Declined("`levels` is a list such as [850 hPa, 500 hPa], or {from: 0 km, to: 15 km, every: 500 m}.")
    return Levels(tuple(sorted({round(value, 6) for value in values})), unit)


def _magnitudes(texts: list[str]) -> tuple[list[float], str]:
    """Convert all to hPa, or all to m."""
    given = [units.parse(units.quantity(text)[1]) for text in texts]
    for unit in ("hPa", "m"):
        if all(each.is_convertible(unit) for each in given):
            return [units.magnitude(text, unit) for text in texts], unit
    raise Declined("Levels need units, and are all pressures (850 hPa) or all heights (2 km).")
