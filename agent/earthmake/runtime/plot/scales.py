"""Colour scales: a colour map that suits the variable, round levels, and zero in the middle for a difference."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import xarray as xr

from ..core import units
from ..core.errors import Declined
from ..core.kinds import kind_of
from ..core.value import Value
from . import drawing

WET = ("pr", "evspsbl", "mrro", "rain")
SEQUENTIAL = {
    "siconc": "cmo.ice",
    **dict.fromkeys(("sfcWind", "wspd", "wspd10"), "cmo.speed"),
    **dict.fromkeys((*WET, "dbz", "mdbz"), "cmo.rain"),
}
DIVERGING = {"siconc": "RdBu", **dict.fromkeys(WET, "BrBG")}
CYCLES = {"month": (0.5, 12.5), "direction": (0.0, 360.0), "longitude": (0.0, 360.0)}
SIGNED = ("div", "div10", "vort", "vort10", "umet", "umet10", "vmet", "vmet10", "wa", "omg")


def _weights(data: xr.DataArray) -> np.ndarray:
    """Each cell's share of the area, so that the many small cells at a pole do not set the scale."""
    area = np.nan_to_num(data["area"].broadcast_like(data).values) if "area" in data.coords else np.ones(data.shape)
    return np.asarray(area / (area.sum() or 1))


def _usual_scale(data: xr.DataArray, low: float, high: float) -> tuple[str, tuple[float, float]]:
    """Choose the colours and the ends for a quantity whose values mostly lie between `low` and `high`."""
    kind, variable = kind_of(data), data.attrs.get("variable", "")
    if kind.scale in CYCLES:
        start, stop = CYCLES[kind.scale]
        if data.attrs["units"].startswith("rad"):
            stop = 2 * np.pi
        return "twilight", (start - stop / 2, stop / 2) if low < 0 else (start, stop)
    if kind.spread and low >= 0:
        colours, low = "cmo.amp", 0
    elif kind.difference or variable in SIGNED:
        high = max(abs(low), abs(high))
        colours, low = DIVERGING.get(variable, "cmo.balance"), -high
    else:
        colours = SEQUENTIAL.get(variable, "cmo.thermal" if units.is_temperature(data.attrs["units"]) else "cmo.haline")
    if high - low <= 1e-9 * abs(high):  # a uniform field still needs a range
        low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
    return colours, (low, high)


@dataclass(frozen=True, eq=False)
class Scale:
    """Panels that hold the same scale share one colour bar."""

    label: str
    units: str
    colours: str  # a name in Matplotlib, or one in cmocean after "cmo."
    ends: tuple[float, float]
    extremes: tuple[float, float]  # of the data; the bar ends in an arrow where they lie beyond it
    fixed: bool = False  # the ends are the plan's
    level_limit: int = 14
    cycle: str = ""  # the scale of a quantity that wraps around, such as "month"

    @classmethod
    def of(
        cls, fields: Value[xr.DataArray], limits: tuple[float, float] | None = None, colours: str | None = None
    ) -> "Scale":
        """Choose the scale for items in one set of units. Without `colours`, it needs an environment with cmocean."""
        first = fields.items[0].data
        values = np.concatenate([item.data.values.ravel() for item in fields])
        weights = np.concatenate([_weights(item.data).ravel() for item in fields]) + 1e-9
        values, weights = values[np.isfinite(values)], weights[np.isfinite(values)]
        if not values.size:
            raise Declined("The figure has no value to draw.")
        weather = "projection" in first.attrs  # a storm is small, and far beyond the rest of its field
        low, high = np.percentile(values, [0, 100] if weather else [1.5, 98.5], weights=weights, method="inverted_cdf")
        if low == high:
            low, high = values.min(), values.max()
        usual, ends = _usual_scale(first, low, high)
        cycle = kind_of(first).scale if kind_of(first).scale in CYCLES else ""
        return cls(
            label=drawing.shared_label(fields),
            units=first.attrs["units"],
            colours=colours or usual,
            ends=limits or ends,
            extremes=(values.min(), values.max()),
            fixed=bool(limits or cycle),
            level_limit=24 if weather else 14,
            cycle=cycle,
        )

    @classmethod
    def for_each(
        cls, fields: Value[xr.DataArray], limits: tuple[float, float] | None, colours: str | None
    ) -> list["Scale"]:
        """Give each item the scale that it shares with those of its quantity, and of its days if it is weather."""
        sorts = [(item.data.attrs.get("long_name"), item.data.attrs.get("run_start")) for item in fields]
        scales = {}
        for sort in set(sorts):
            alike = [item for item, own in zip(fields, sorts, strict=True) if own == sort]
            scales[sort] = cls.of(Value(alike), limits, colours)
        return [scales[sort] for sort in sorts]

    def fits(self, other: "Scale") -> bool:
        """Tell whether one bar can stand for both."""
        if (self.label, self.units, self.colours, self.fixed) != (other.label, other.units, other.colours, other.fixed):
            return False
        return not self.fixed or self.ends == other.ends

    def including(self, other: "Scale") -> "Scale":
        ends, extremes = (*self.ends, *other.ends), (*self.extremes, *other.extremes)
        return replace(self, ends=(min(ends), max(ends)), extremes=(min(extremes), max(extremes)))

    @cached_property
    def levels(self) -> np.ndarray:
        from matplotlib.ticker import MaxNLocator

        low, high = self.ends
        if self.cycle:
            return np.linspace(low, high, 13)
        count = max(self.level_limit, 20) if low == -high else self.level_limit
        levels = np.asarray(MaxNLocator(count, steps=[1, 2, 2.5, 5, 10], symmetric=low == -high).tick_values(low, high))
        if self.fixed and not np.allclose(levels[[0, -1]], self.ends):
            return np.linspace(low, high, 13)
        return levels

    @cached_property
    def style(self) -> dict[str, Any]:
        """`cmap` and `norm`, for `pcolormesh` and its like."""
        import matplotlib
        from matplotlib.colors import BoundaryNorm

        if self.colours.startswith("cmo."):
            import cmocean  # noqa: F401 (it registers its colour maps)
        if self.colours not in matplotlib.colormaps:
            raise Declined(f"There is no colour map {self.colours!r} in Matplotlib or cmocean.")
        below, above = self.extremes[0] < self.levels[0], self.extremes[1] > self.levels[-1]
        extend: Any = ("neither", "min", "max", "both")[int(below) + 2 * int(above)]
        if self.ends[0] == -self.ends[1]:  # one arrow alone would move zero off the middle colour
            extend = "both"
        colours = matplotlib.colormaps[self.colours]
        return {"cmap": colours, "norm": BoundaryNorm(self.levels, colours.N, extend=extend)}
