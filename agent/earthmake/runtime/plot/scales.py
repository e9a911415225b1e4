"""Colour scales: a colour map that suits the variable, round levels, and zero in the middle for a difference."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import xarray as xr

from ..core import units
from ..core.errors import Declined
from ..core.kinds import is_spread
from ..core.value import Value
from . import drawing

WET = ("pr", "evspsbl", "mrro", "rain")
SEQUENTIAL = {
    "siconc": "cmo.ice",
    **dict.fromkeys(("sfcWind", "wspd", "wspd10"), "cmo.speed"),
    **dict.fromkeys((*WET, "dbz", "mdbz"), "cmo.rain"),
}
SIGNED = ("div", "div10", "vort", "vort10", "umet", "umet10", "vmet", "vmet10", "wa", "omg")


def _weights(data: xr.DataArray) -> np.ndarray:
    """Each cell's share of the area, so that the many small cells at a pole do not set the scale."""
    area = np.nan_to_num(data["area"].broadcast_like(data).values) if "area" in data.coords else np.ones(data.shape)
    return np.asarray(area / (area.sum() or 1))


@dataclass(frozen=True, eq=False)
class Scale:
    """Panels that hold the same scale share one colour bar."""

    label: str
    units: str
    colours: str  # a name in Matplotlib, or one in cmocean after "cmo."
    ends: tuple[float, float]
    extremes: tuple[float, float]  # of the data; the bar ends in an arrow where they lie beyond it
    fixed: bool = False  # the ends are the plan's
    most_levels: int = 14

    @classmethod
    def of(
        cls, fields: Value[xr.DataArray], limits: tuple[float, float] | None = None, colours: str | None = None
    ) -> "Scale":
        """The scale for items in one set of units. Without `colours`, it needs an environment with cmocean."""
        first = fields.items[0].data
        values = np.concatenate([item.data.values[np.isfinite(item.data.values)] for item in fields])
        if not values.size:
            raise Declined("The figure has no value to draw.")
        weather = "projection" in first.attrs  # a storm is small, and far beyond the rest of its field
        weights = np.concatenate([_weights(item.data)[np.isfinite(item.data.values)] for item in fields]) + 1e-9
        low, high = np.percentile(values, [0, 100] if weather else [1.5, 98.5], weights=weights, method="inverted_cdf")
        if low == high:
            low, high = values.min(), values.max()
        name, variable = first.attrs.get("long_name", ""), first.attrs.get("variable", "")
        spread = is_spread(name) and low >= 0
        if name.startswith("month of"):
            usual, limits = "twilight", limits or (0.5, 12.5)
        elif (first.attrs.get("difference") or variable in SIGNED) and not spread:
            high = max(abs(low), abs(high))
            low, usual = -high, "BrBG" if variable in WET else "RdBu" if variable == "siconc" else "cmo.balance"
        elif spread:
            low, usual = 0, "cmo.amp"
        else:
            warm = units.is_temperature(first.attrs["units"])
            usual = SEQUENTIAL.get(variable, "cmo.thermal" if warm else "cmo.haline")
        if high - low <= 1e-9 * abs(high):
            low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
        label, extremes = drawing.axis_label(first, 200), (values.min(), values.max())
        return cls(
            label,
            first.attrs["units"],
            colours or usual,
            limits or (low, high),
            extremes,
            bool(limits),
            24 if weather else 14,
        )

    def fits(self, other: "Scale") -> bool:
        """Whether one bar can stand for both."""
        same = (self.label, self.units, self.colours, self.fixed) == (
            other.label, other.units, other.colours, other.fixed
        )  # fmt: skip
        return same and (not self.fixed or self.ends == other.ends)

    def including(self, other: "Scale") -> "Scale":
        ends, extremes = (*self.ends, *other.ends), (*self.extremes, *other.extremes)
        return replace(self, ends=(min(ends), max(ends)), extremes=(min(extremes), max(extremes)))

    @cached_property
    def levels(self) -> np.ndarray:
        from matplotlib.ticker import MaxNLocator

        low, high = self.ends
        most = max(self.most_levels, 20) if low == -high else self.most_levels
        levels = np.asarray(MaxNLocator(most, steps=[1, 2, 2.5, 5, 10], symmetric=low == -high).tick_values(low, high))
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
