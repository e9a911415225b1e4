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
from . import drawing, style
from .drawing import Levels, Limits

LEVEL_LIMIT = 100
WET = ("pr", "evspsbl", "mrro", "rain", "SNOWNC")
SEQUENTIAL = {
    "siconc": "cmo.ice",
    **dict.fromkeys(("sfcWind", "wspd", "wspd10"), "cmo.speed"),
    **dict.fromkeys(WET, "cmo.rain"),
}
DIVERGING = {"siconc": "RdBu", **dict.fromkeys(WET, "BrBG")}
CYCLES = {"month": (0.5, 12.5), "direction": (0.0, 360.0), "longitude": (0.0, 360.0)}
SIGNED = ("div", "div10", "vort", "vort10", "umet", "umet10", "vmet", "vmet10", "wa", "omg")
# The US National Weather Service's colours of reflectivity, one for each 5 dBZ from zero. No echo is white.
RADAR = "ffffff 04e9e7 019ff4 0300f4 02fd02 01c501 008e00 fdf802 e5bc00 fd9500 fd0000 d40000 bc0000 f800fd 9854c6"


def _weights(data: xr.DataArray) -> np.ndarray:
    """Each cell's share of the area, so that the many small cells at a pole do not set the scale."""
    area = np.nan_to_num(data["area"].broadcast_like(data).values) if "area" in data.coords else np.ones(data.shape)
    return np.asarray(area / (area.sum() or 1))


def _is_signed(data: xr.DataArray, lowest: float) -> bool:
    """Tell whether zero divides the values into two sorts, as it does those of a change."""
    kind = kind_of(data)
    if kind.scale in CYCLES or (kind.spread and lowest >= 0):
        return False
    return kind.difference or data.attrs.get("variable", "") in SIGNED


def _usual_scale(data: xr.DataArray, low: float, high: float, signed: bool) -> tuple[str, tuple[float, float]]:
    """Choose the colours and the ends for a quantity whose values mostly lie between `low` and `high`."""
    kind, variable = kind_of(data), data.attrs.get("variable", "")
    if kind.scale in CYCLES:
        start, stop = CYCLES[kind.scale]
        if data.attrs["units"].startswith("rad"):
            stop = 2 * np.pi
        return "twilight", (start - stop / 2, stop / 2) if low < 0 else (start, stop)
    if signed:
        size = max(abs(low), abs(high)) or 1
        return DIVERGING.get(variable, "cmo.balance"), (-size, size)
    if kind.spread:
        colours, low = "cmo.amp", 0
    else:
        colours = SEQUENTIAL.get(variable, "cmo.thermal" if units.is_temperature(data.attrs["units"]) else "cmo.haline")
    if high - low <= 1e-9 * abs(high):  # a uniform field still needs a range
        low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
    return colours, (low, high)


def check_scale(limits: Limits, levels: Levels, colours: str | None) -> None:
    """Decline levels that do not rise, and a colour map that Matplotlib lacks. Only the job has those of cmocean."""
    drawing.check_limits(limits)
    if levels is not None and limits:
        raise Declined("Give either `levels` or `limits`.")
    if levels is not None and not (2 <= len(levels) <= LEVEL_LIMIT and (np.diff(levels) > 0).all()):
        raise Declined(f"`levels` are 2 to {LEVEL_LIMIT} numbers that rise, such as [-2, -1, 0, 1, 2].")
    if colours and not colours.startswith("cmo."):
        _colour_map(colours)


def _colour_map(name: str) -> Any:
    import matplotlib

    if name.startswith("cmo."):
        import cmocean  # noqa: F401 (it registers its colour maps)
    if name not in matplotlib.colormaps:
        raise Declined(f"There is no colour map {name!r} in Matplotlib or cmocean.")
    return matplotlib.colormaps[name]


@dataclass(frozen=True, eq=False)
class Scale:
    """Panels that hold the same scale share one colour bar."""

    label: str
    units: str
    colours: str  # a name in Matplotlib, one in cmocean after "cmo.", or "radar"
    ends: tuple[float, float]
    extremes: tuple[float, float]  # of the data; the bar ends in an arrow where they lie beyond it
    fixed: bool = False  # the ends are the plan's
    level_limit: int = 14
    cycle: str = ""  # the scale of a quantity that wraps around, such as "month"
    signed: bool = False  # zero has the middle colour
    own_colours: bool = False  # the colour map is the plan's
    own_levels: tuple[float, ...] = ()

    @classmethod
    def of(
        cls, fields: Value[xr.DataArray], limits: Limits = None, colours: str | None = None, levels: Levels = None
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
        signed = _is_signed(first, low)
        usual, ends = _usual_scale(first, low, high, signed)
        cycle = kind_of(first).scale if kind_of(first).scale in CYCLES else ""
        if first.attrs["units"] == "dBZ" and not (signed or colours or kind_of(first).spread):
            usual = "radar"
            if not (limits or levels):
                levels = list(np.arange(5.0, 76, 5))
        if levels:
            limits = levels[0], levels[-1]
        return cls(
            label=drawing.shared_label(fields),
            units=first.attrs["units"],
            colours=colours or usual,
            ends=limits or ends,
            extremes=(values.min(), values.max()),
            fixed=bool(limits or cycle),
            level_limit=24 if weather else 14,
            cycle=cycle,
            signed=signed,
            own_colours=bool(colours),
            own_levels=tuple(levels or ()),
        )

    @classmethod
    def for_each(
        cls, fields: Value[xr.DataArray], limits: Limits, colours: str | None, levels: Levels = None
    ) -> list["Scale"]:
        """Give each item the scale that it shares with those of its quantity, and of its days if it is weather."""
        sorts = [(item.data.attrs.get("long_name"), item.data.attrs.get("run_start")) for item in fields]
        scales = {}
        for sort in set(sorts):
            alike = [item for item, own in zip(fields, sorts, strict=True) if own == sort]
            scales[sort] = cls.of(Value(alike), limits, colours, levels)
        return [scales[sort] for sort in sorts]

    def fits(self, other: "Scale") -> bool:
        """Tell whether one bar can stand for both."""
        if (self.label, self.units, self.colours, self.fixed) != (other.label, other.units, other.colours, other.fixed):
            return False
        return not self.fixed or (tuple(self.ends), self.own_levels) == (tuple(other.ends), other.own_levels)

    def including(self, other: "Scale") -> "Scale":
        ends, extremes = (*self.ends, *other.ends), (*self.extremes, *other.extremes)
        return replace(self, ends=(min(ends), max(ends)), extremes=(min(extremes), max(extremes)))

    @cached_property
    def levels(self) -> np.ndarray:
        from matplotlib.ticker import MaxNLocator

        low, high = self.ends
        if self.own_levels:
            return np.array(self.own_levels)
        if self.cycle:
            return np.linspace(low, high, 13)
        if self.signed and not self.fixed and any(self.extremes):  # values of one sign need one half of the scale
            low, high = (0 if self.extremes[0] >= 0 else low), (0 if self.extremes[1] <= 0 else high)
        count = max(self.level_limit, 20) if low == -high else self.level_limit
        levels = np.asarray(MaxNLocator(count, steps=[1, 2, 2.5, 5, 10], symmetric=low == -high).tick_values(low, high))
        if self.fixed and not np.allclose(levels[[0, -1]], self.ends):
            return np.linspace(low, high, 13)
        return levels

    @property
    def style(self) -> dict[str, Any]:
        """Give `cmap` and `norm`, for `pcolormesh` and its like."""
        from matplotlib.colors import BoundaryNorm, ListedColormap

        below, above = self.extremes[0] < self.levels[0], self.extremes[1] > self.levels[-1]
        if self.levels[0] == -self.levels[-1] and (below or above):
            below = above = True
        extend: Any = ("neither", "min", "max", "both")[int(below) + 2 * int(above)]
        # A value in each band of colour, with the arrows at the ends.
        bands = np.concatenate([self.levels[:1], (self.levels[1:] + self.levels[:-1]) / 2, self.levels[-1:]])
        bands = bands[int(not below) : len(bands) - int(not above)]
        name = self.colours
        if style.is_chosen("image.cmap") and not (self.own_colours or self.signed or self.cycle):
            name = style.setting("image.cmap")
        if name == "radar":  # each colour belongs to its values, wherever the scale ends
            table = [f"#{colour}" for colour in RADAR.split()]
            steps = np.clip((bands - 1e-6) // 5, 0, len(table) - 1)
            colours = ListedColormap([table[int(step)] for step in steps])
        else:
            colours = ListedColormap(_colour_map(name)(self._places(bands)))
        return {"cmap": colours, "norm": BoundaryNorm(self.levels, len(bands), extend=extend)}

    def _places(self, bands: np.ndarray) -> np.ndarray:
        """Place each band on the colour map, from 0 to 1. Signed values go out from its middle in even steps."""
        signs = np.sign(bands.round(12))
        if not self.signed or (self.own_colours and not (signs.min() < 0 < signs.max())):
            return np.linspace(0, 1, len(bands))
        half_step = 0 if (signs == 0).any() else 0.5
        steps = np.zeros(len(bands))
        steps[signs > 0] = np.arange(1, (signs > 0).sum() + 1) - half_step
        steps[signs < 0] = np.arange(-(signs < 0).sum(), 0) + half_step
        return np.asarray(0.5 + 0.5 * steps / (np.abs(steps).max() or 1))
