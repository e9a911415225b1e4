"""From a file's numbers to physical values: undeclared missing values, units and the physical range."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from ...core import notes
from ...core.errors import Declined
from ...core.stating import how_to_state
from .quantities import Quantity

# Numbers that files use for "no value" without saying so: -99.9, -9999, 999.9, 1e20 and their like.
_CODE = re.compile(
    r"-?(?:99+(?:\.9+)?|9\.99+)|-(?:1000|3276[78]|8888)|-?(?:1e\+(?:20|3\d)|9\.9\d*e\+3\d|3\.40\d*e\+38)"
)
HUGE = 1e15
OUTLIER_LIMIT = 0.05  # a larger share of impossible values means wrong units, not bad cells
STRETCH = 60  # values, at least, among which that share is also taken


@dataclass(frozen=True)
class Decoding:
    fills: tuple[float, ...] = ()  # the codes that the user states
    name: str = ""  # of the variable in its file
    packing: tuple[float, float] = (1.0, 0.0)  # the scale and offset with which the numbers were unpacked
    scale: float = 1.0
    offset: float = 0.0
    low: float = -np.inf
    high: float = np.inf
    units: str = ""
    record: Callable[[notes.Level, str], None] = field(default=lambda level, text: None)

    def to(self, quantity: Quantity) -> "Decoding":
        """Go on to the variable's own units, within its physical range."""
        return replace(
            self,
            name=self.name or quantity.attrs["variable"],
            scale=quantity.scale,
            offset=quantity.offset,
            low=quantity.low,
            high=quantity.high,
            units=quantity.attrs["units"] + " s" * quantity.amount,
            record=notes.later(),
        )

    @property
    def converts(self) -> bool:
        return (self.scale, self.offset) != (1, 0)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        """Decode an array of floats, which may be overwritten. Where it has a time axis, that comes first."""
        if not values.size:
            return values
        for fill in self.fills:  # as the file stores it, or as a viewer shows it
            for number in {fill, fill * self.packing[0] + self.packing[1]}:
                values[np.isclose(values, number, rtol=1e-7, atol=0)] = np.nan
        least, most = self._mask_undeclared_fills(values)
        if self.converts:
            values = np.asarray(values.astype(float, copy=False) * self.scale + self.offset)
            least, most = sorted(end * self.scale + self.offset for end in (least, most))
        if least < self.low or most > self.high:
            self._mask_impossible(values)
        return values

    def _mask_undeclared_fills(self, values: np.ndarray) -> tuple[float, float]:
        """Mask the codes at either end of the values, and give the limits of what is left."""
        limits = _limits(values)
        if np.isinf(limits).any():
            values[np.isinf(values)] = np.nan
            limits = _limits(values)
        while codes := [end for end in limits if self._is_fill(end, values)]:
            self.record("repair", f"The undeclared fill value {codes[0]:g} was read as missing.")
            values[values == codes[0]] = np.nan
            limits = _limits(values)
        return limits

    def _is_fill(self, extreme: float, values: np.ndarray) -> bool:
        """Tell whether the least or the largest value is a code: one that is impossible, or far from all the others."""
        impossible = not self.low < extreme * self.scale + self.offset < self.high
        stored = (extreme - self.packing[1]) / self.packing[0]
        if impossible and any(_is_blatant(number) for number in (extreme, stored)):
            return True
        if not _is_code(extreme) or (extreme > 0 and np.isfinite(self.high) and not impossible):
            return False  # 99.9 mm of rain can fall
        others = _limits_without_codes(values, extreme)
        if np.isnan(others[0]):
            return extreme <= -99 or abs(extreme) > 999
        if extreme == -1000:
            return others[0] > -100
        if extreme <= -99:
            return others[0] > 0.9 * extreme
        return bool(np.abs(others).max() < abs(extreme) / 3)

    def _mask_impossible(self, values: np.ndarray) -> None:
        wrong = (values < self.low) | (values > self.high)
        if not wrong.any():
            return
        limits = f"outside the physical range of {self.low:g} to {self.high:g} {self.units}"
        example = values[wrong][0]
        if wrong.sum() > OUTLIER_LIMIT * np.isfinite(values).sum():
            remedies = [
                f"If its units are mislabelled: {how_to_state('units', self.name, 'UNITS')}",
                f"If it holds anomalies: {how_to_state('anomaly', self.name)}",
                f"If that is a code: {how_to_state('missing', self.name, f'{(example - self.offset) / self.scale:g}')}",
            ]
            raise Declined(f"It holds values such as {example:.5g}, {limits}. {' '.join(remedies)}")
        if _has_bad_stretch(values, wrong):
            raise Declined(
                f"A stretch of it has many values such as {example:.5g}, {limits}. That part may be in other units, "
                "such as tenths, so its other values would be wrong too. Correct the file, or remove that part."
            )
        self.record("warning", f"A few values {limits} were read as missing.")
        values[wrong] = np.nan


def _is_code(number: float) -> bool:
    return bool(_CODE.fullmatch(f"{number:.6g}"))


def _is_blatant(number: float) -> bool:
    """Tell whether an impossible value is a code whatever the others are."""
    return abs(number) >= HUGE or (_is_code(number) and not 0 < number <= 999)


def _limits_without_codes(values: np.ndarray, extreme: float) -> tuple[float, float]:
    """Find the limits of the other values. Further codes are set aside too, or two would vouch for each other."""
    rest = np.where(values == extreme, np.nan, values)
    while codes := [end for end in _limits(rest) if abs(end) >= 99 and _is_code(end)]:
        rest[rest == codes[0]] = np.nan
    return _limits(rest)


def _has_bad_stretch(values: np.ndarray, wrong: np.ndarray) -> bool:
    """Tell whether varied impossible values crowd among possible ones, in one time step or a run of steps."""
    length = max(values[0].size, STRETCH) if values.ndim else 1
    flat, places = values.reshape(-1), np.flatnonzero(wrong)
    for start in np.unique(places // length) * length:
        outliers = flat[places[(start <= places) & (places < start + length)]]
        count = np.isfinite(flat[start : start + length]).sum()
        if len(np.unique(outliers)) > 2 and OUTLIER_LIMIT * count < len(outliers) < count:
            return True
    return False


def _limits(values: np.ndarray) -> tuple[float, float]:
    return float(np.fmin.reduce(values, axis=None)), float(np.fmax.reduce(values, axis=None))
