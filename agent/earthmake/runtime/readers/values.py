"""From stored numbers to physical values: unpacking, missing values, units and the physical range."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import netCDF4
import numpy as np

from .. import notes, units
from ..errors import Declined

# Numbers that files use for "no value" without saying so. They count as such only outside the physical range.
FILL_CODES = (-99.0, -99.9, -99.99, -999.0, -999.9, -999.99, -1000.0, -9999.0, -32767.0, -32768.0, 9999.0, 99999.0)
HUGE = 1e15
UNBOUNDED = 1e30
MOST_OUTLIERS = 0.05  # a larger share of impossible values means wrong units, not bad cells


@dataclass(frozen=True)
class Decoding:
    fills: tuple[float, ...]
    scale: float
    offset: float
    low: float
    high: float
    dtype: type
    units: str
    record: Callable[[notes.Level, str], None]

    @classmethod
    def of(
        cls, variable: Any, given: str, target: str, limits: tuple[float, float] | None, anomaly: bool
    ) -> "Decoding":
        fills = [value for name in ("_FillValue", "missing_value") for value in np.ravel(getattr(variable, name, []))]
        if not hasattr(variable, "_FillValue") and variable.dtype.itemsize > 1:
            fills.append(netCDF4.default_fillvals[variable.dtype.str[1:]])  # what a cell never written holds
        factor, shift = units.conversion(given, target, anomaly)
        scale = float(getattr(variable, "scale_factor", 1)) * factor
        offset = float(getattr(variable, "add_offset", 0)) * factor + shift
        low, high = limits or (-UNBOUNDED, UNBOUNDED)
        if anomaly and limits:
            low, high = low - high, high - low
        as_stored = variable.dtype == np.float32 and (scale, offset) == (1, 0)
        known = tuple(float(fill) for fill in fills if not isinstance(fill, str) and np.isfinite(fill))
        return cls(known, scale, offset, low, high, np.float32 if as_stored else np.float64, target, notes.later())

    def __call__(self, stored: np.ndarray) -> np.ndarray:
        values: np.ndarray = stored.astype(self.dtype, copy=False)
        if not values.size:
            return values
        least, most = _limits(values)
        for fill in self.fills:
            if least - abs(least) * 1e-6 <= fill <= most + abs(most) * 1e-6:
                values[stored == stored.dtype.type(fill)] = np.nan
                least, most = _limits(values)
        if (self.scale, self.offset) != (1, 0):
            values = values * self.scale + self.offset
            least, most = _limits(values)
        if least <= self.low or most >= self.high:
            self._mask_undeclared(stored, values)
        return values

    def _mask_undeclared(self, stored: np.ndarray, values: np.ndarray) -> None:
        outside = (values <= self.low) | (values >= self.high)
        suspects = stored[outside].astype(float)
        coded = (np.abs(suspects) >= HUGE) | np.isin(suspects.round(2), FILL_CODES)
        real = values[outside]
        wrong = ~coded & ((real < self.low) | (real > self.high))
        limits = f"outside the physical range of {self.low:g} to {self.high:g} {self.units}"
        if wrong.sum() > MOST_OUTLIERS * (np.isfinite(values).sum() - coded.sum()):
            raise Declined(
                f"It holds values such as {real[wrong][0]:.5g}, {limits}. If its units are mislabelled, or it holds "
                "anomalies, say so in the plan with `units` or `anomaly`."
            )
        if wrong.any():
            self.record("warning", f"Values {limits} were read as missing. Others in these files may be wrong too.")
        if coded.any():
            self.record("repair", f"The undeclared fill value {suspects[coded][0]:g} was read as missing.")
        values[outside] = np.where(coded | wrong, np.nan, real)


def _limits(values: np.ndarray) -> tuple[float, float]:
    return float(np.fmin.reduce(values, axis=None)), float(np.fmax.reduce(values, axis=None))
