"""From stored numbers to physical values: unpacking, missing values, units and the physical range."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import netCDF4
import numpy as np

from ...core import notes
from ...core.errors import Declined
from .quantities import Quantity

# Numbers that files use for "no value" without saying so: -99.9, -9999, 999.9, 1e20 and their like.
_CODE = re.compile(
    r"-?(?:99+(?:\.9+)?|9\.99+)|-(?:1000|3276[78]|8888)|-?(?:1e\+(?:20|3\d)|9\.9\d*e\+3\d|3\.40\d*e\+38)"
)
HUGE = 1e15
MOST_OUTLIERS = 0.05  # a larger share of impossible values means wrong units, not bad cells


@dataclass(frozen=True)
class Decoding:
    fills: tuple[float, ...] = ()
    scale: float = 1.0
    offset: float = 0.0
    valid: tuple[float, float] = (-np.inf, np.inf)  # as stored
    unsigned: bool = False
    low: float = -np.inf
    high: float = np.inf
    dtype: type = np.float64
    units: str = ""
    record: Callable[[notes.Level, str], None] = field(default=lambda level, text: None)

    @classmethod
    def of(cls, variable: Any) -> "Decoding":
        """To the units that the file names."""
        fills = [
            _number(value)
            for name in ("_FillValue", "missing_value")
            for value in np.ravel(getattr(variable, name, []))
        ]
        # Flags, such as those for land and the pole in a field of sea ice, lie beyond its percentages.
        fills += [flag for flag in map(_number, np.ravel(getattr(variable, "flag_values", []))) if not 0 <= flag <= 100]
        if not hasattr(variable, "_FillValue") and variable.dtype.itemsize > 1:
            fills.append(float(netCDF4.default_fillvals[variable.dtype.str[1:]]))  # what a cell never written holds
        valid = np.ravel(getattr(variable, "valid_range", []))
        # Only a range of packed integers can be trusted: that of floats is often stale, or in other units.
        bounded = valid.size == 2 and valid.dtype == variable.dtype and valid.dtype.kind in "iu"
        unsigned = variable.dtype.kind == "i" and str(getattr(variable, "_Unsigned", "")).lower() == "true"
        wrap = 2 ** (8 * variable.dtype.itemsize) if unsigned else 0
        low, high = (float(end) + wrap * (end < 0) for end in valid) if bounded else (-np.inf, np.inf)
        fills = [fill + wrap * (fill < 0) for fill in fills if np.isfinite(fill)]
        scale, offset = float(getattr(variable, "scale_factor", 1)), float(getattr(variable, "add_offset", 0))
        dtype = np.float32 if variable.dtype == np.float32 and (scale, offset) == (1, 0) else np.float64
        return cls(tuple(fills), scale, offset, (low, high), unsigned, dtype=dtype)

    def to(self, quantity: Quantity) -> "Decoding":
        """On to the variable's own units, within its physical range."""
        return replace(
            self,
            scale=self.scale * quantity.scale,
            offset=self.offset * quantity.scale + quantity.offset,
            low=quantity.low,
            high=quantity.high,
            dtype=self.dtype if (quantity.scale, quantity.offset) == (1, 0) else np.float64,
            units=quantity.attrs["units"] + " s" * quantity.amount,
            record=notes.later(),
        )

    def __call__(self, stored: np.ndarray) -> np.ndarray:
        """The values of a flat array, which may be overwritten."""
        if self.unsigned:
            stored = stored.view(stored.dtype.str.replace("i", "u"))
        values: np.ndarray = stored.astype(self.dtype, copy=False)
        if not values.size:
            return values
        least, most = _limits(values)
        for fill in self.fills:
            if least - abs(least) * 1e-6 <= fill <= most + abs(most) * 1e-6:
                values[stored == (stored.dtype.type(fill) if stored.dtype.kind == "f" else fill)] = np.nan
                least, most = _limits(values)
        if least < self.valid[0] or most > self.valid[1] or np.isinf([least, most]).any():
            values[(values < self.valid[0]) | (values > self.valid[1]) | np.isinf(values)] = np.nan
            least, most = _limits(values)
        while (code := next((end for end in (least, most) if self._is_fill(end, values)), None)) is not None:
            self.record("repair", f"The undeclared fill value {code:g} was read as missing.")
            values[values == code] = np.nan
            least, most = _limits(values)
        if (self.scale, self.offset) != (1, 0):
            values = values * self.scale + self.offset
            least, most = _limits(values)
        if least < self.low or most > self.high:
            self._mask_impossible(values)
        return values

    def _is_fill(self, extreme: float, values: np.ndarray) -> bool:
        """Whether the least or the largest value is a code: one that is impossible, or far from all the others."""
        impossible = not self.low < extreme * self.scale + self.offset < self.high
        if not _CODE.fullmatch(f"{extreme:.6g}"):
            return impossible and HUGE <= abs(extreme) < np.inf
        if impossible and (extreme < 0 or extreme > 999):
            return True
        if self.scale != 1 or (extreme > 0 and np.isfinite(self.high) and not impossible):
            return False  # packed numbers take any value, and 99.9 mm of rain can fall
        others = [end for end in _limits(np.where(values == extreme, np.nan, values)) if not np.isnan(end)]
        others = [end for end in others if not _CODE.fullmatch(f"{end:.6g}") or abs(end) < 999]
        if extreme <= -99:
            return all(end > 0.9 * extreme for end in others) and (extreme != -1000 or not others or others[0] > -100)
        return all(abs(end) < abs(extreme) / 3 for end in others) if others else abs(extreme) > 999

    def _mask_impossible(self, values: np.ndarray) -> None:
        wrong = (values < self.low) | (values > self.high)
        limits = f"outside the physical range of {self.low:g} to {self.high:g} {self.units}"
        if wrong.sum() > MOST_OUTLIERS * np.isfinite(values).sum():
            raise Declined(
                f"It holds values such as {values[wrong][0]:.5g}, {limits}. If its units are mislabelled, or it holds "
                "anomalies, or a code for missing values, say so in the plan with `units`, `anomaly` or `missing`."
            )
        self.record("warning", f"Values {limits} were read as missing. Others in these files may be wrong too.")
        values[wrong] = np.nan


def _number(attribute: Any) -> float:
    try:
        return float(attribute)
    except ValueError:
        return np.nan


def _limits(values: np.ndarray) -> tuple[float, float]:
    return float(np.fmin.reduce(values, axis=None)), float(np.fmax.reduce(values, axis=None))
