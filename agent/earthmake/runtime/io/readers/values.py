"""From a file's numbers to physical values: undeclared missing values, units and the physical range."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from ...core import notes
from ...core.errors import Declined
from ...core.stating import how_to_state
from .codes import find_codes, looks_like_code, masked_code
from .quantities import Quantity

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
        lowest, highest = self._mask_undeclared_fills(values)
        if self.converts:
            values = np.asarray(values.astype(float, copy=False) * self.scale + self.offset)
            lowest, highest = sorted(end * self.scale + self.offset for end in (lowest, highest))
        if lowest < self.low or highest > self.high:
            self._mask_impossible(values)
        return values

    def _mask_undeclared_fills(self, values: np.ndarray) -> tuple[float, float]:
        """Mask the codes at either end of the values, and give the limits of what is left."""
        limits = _limits(values)
        if np.isinf(limits).any():
            values[np.isinf(values)] = np.nan
            limits = _limits(values)
        while codes := self._codes(values, limits):
            for code in codes:
                self.record("repair", masked_code(code))
                values[values == code] = np.nan
            limits = _limits(values)
        return limits

    def _codes(self, values: np.ndarray, limits: tuple[float, float]) -> list[float]:
        """Find codes that are impossible, or far from all the other values. Most chunks are judged by their limits."""
        if blatant := [end for end in limits if self._is_blatant(end)]:
            return blatant[:1]
        if not any(map(looks_like_code, limits)):
            return []
        return [code for code in find_codes(values) if not self._may_be_measured(code)]

    def _is_possible(self, number: float) -> bool:
        return self.low < number * self.scale + self.offset < self.high

    def _may_be_measured(self, number: float) -> bool:
        return number > 0 and self.high < np.inf and self._is_possible(number)  # 99.9 mm of rain can fall

    def _is_blatant(self, number: float) -> bool:
        """Tell whether a value is impossible and, unpacked or as stored, a code whatever the others are."""
        if self._is_possible(number):
            return False
        stored = (number - self.packing[1]) / self.packing[0]
        return any(abs(each) >= HUGE or (looks_like_code(each) and not 0 < each <= 999) for each in (number, stored))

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
