"""Levels of pressure or height, and interpolation to them."""

from dataclasses import dataclass

import numpy as np

from ....runtime.core import units
from ....runtime.core.errors import Declined

MOST_LEVELS = 500


@dataclass(frozen=True)
class Levels:
    values: tuple[float, ...]  # ascending
    units: str  # hPa, or m above sea level


def parse_levels(given: list[str] | dict[str, str]) -> Levels:
    """Read [850 hPa, 500 hPa] or {from: 0 km, to: 15 km, every: 500 m}."""
    if not given or (isinstance(given, dict) and set(given) != {"from", "to", "every"}):
        raise Declined("`levels` is a list such as [850 hPa, 500 hPa], or {from: 0 km, to: 15 km, every: 500 m}.")
    texts = [given[key] for key in ("from", "to", "every")] if isinstance(given, dict) else given
    kinds = [[to for to in ("hPa", "m") if units.parse(units.quantity(text)[1]).is_convertible(to)] for text in texts]
    if not kinds[0] or any(kind != kinds[0] for kind in kinds):
        raise Declined("Levels need units, and are all pressures (850 hPa) or all heights above sea level (2 km).")
    values = [units.magnitude(text, kinds[0][0]) for text in texts]
    if isinstance(given, dict):
        (low, high), step = sorted(values[:2]), values[2]
        if step <= 0 or (high - low) / step > MOST_LEVELS:
            raise Declined(f"`every` must be above zero, and give {MOST_LEVELS} levels at most.")
        values = np.arange(low, high + step / 1000, step).tolist()
    return Levels(tuple(sorted({round(value, 6) for value in values})), kinds[0][0])
