"""Colour scales: a colour map that suits the variable, round levels, and zero in the middle for a difference."""

from collections import defaultdict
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

Range = tuple[float, float]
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
    """Give each cell's share of the area, so that the many small cells at a pole do not set the scale."""
    area = np.ones(data.shape)
    if "area" in data.coords:
        area = np.nan_to_num(data["area"].broadcast_like(data).values)
    return np.asarray(area / (area.sum() or 1))


def _ranges(fields: Value[xr.DataArray], percentiles: list[float]) -> tuple[Range, Range]:
    """Give the range between two percentiles by area, and that of all the values."""
    values = np.concatenate([item.data.values.ravel() for item in fields])
    weights = np.concatenate([_weights(item.data).ravel() for item in fields]) + 1e-9  # they may all be zero
    known = np.isfinite(values)
    if not known.any():
        raise Declined("The figure has no value to draw.")
    values, weights = values[known], weights[known]
    extremes = (values.min(), values.max())
    low, high = np.percentile(values, percentiles, weights=weights, method="inverted_cdf")
    if low == high:  # as in a field of rain that is dry nearly everywhere
        return extremes, extremes
    return (low, high), extremes


def _is_signed(data: xr.DataArray, lowest: float) -> bool:
    """Tell whether zero divides the values into two sorts, as it does those of a change."""
    kind = kind_of(data)
    if kind.scale in CYCLES or (kind.spread and lowest >= 0):
        return False
    return kind.difference or data.attrs.get("variable", "") in SIGNED


def _usual_scale(data: xr.DataArray, low: float, high: float, signed: bool) -> tuple[str, Range]:
    """Choose the colours and the ends for a quantity whose values mostly lie between `low` and `high`."""
    kind = kind_of(data)
    variable = data.attrs.get("variable", "")
    if kind.scale in CYCLES:
        start, stop = CYCLES[kind.scale]
        if data.attrs["units"].startswith("rad"):
            stop = 2 * np.pi
        if low < 0:  # it is counted both ways from zero
            return "twilight", (start - stop / 2, stop / 2)
        return "twilight", (start, stop)
    if signed:
        size = max(abs(low), abs(high)) or 1
        return DIVERGING.get(variable, "cmo.balance"), (-size, size)

    if kind.spread:
        colours = "cmo.amp"
        low = 0
    elif variable in SEQUENTIAL:
        colours = SEQUENTIAL[variable]
    elif units.is_temperature(data.attrs["units"]):
        colours = "cmo.thermal"
    else:
        colours = "cmo.haline"
    if high - low <= 1e-9 * abs(high):  # a uniform field still needs a range
        low -= abs(low) / 10 or 1
        high += abs(high) / 10 or 1
    return colours, (low, high)


def _group_of(data: xr.DataArray) -> tuple[Any, Any]:
    return data.attrs.get("long_name"), data.attrs.get("run_start")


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
        kind = kind_of(first)
        percentiles, level_limit = [1.5, 98.5], 14
        if "projection" in first.attrs:  # a weather model's field: a storm is small, and far beyond the rest of it
            percentiles, level_limit = [0, 100], 24
        (low, high), extremes = _ranges(fields, percentiles)
        signed = _is_signed(first, low)
        usual, ends = _usual_scale(first, low, high, signed)
        cycle = kind.scale if kind.scale in CYCLES else ""

        if first.attrs["units"] == "dBZ" and not (signed or colours or kind.spread):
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
            extremes=extremes,
            fixed=bool(limits or cycle),
            level_limit=level_limit,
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
        groups = defaultdict(list)
        for item in fields:
            groups[_group_of(item.data)].append(item)
        scales = {group: cls.of(Value(items), limits, colours, levels) for group, items in groups.items()}
        return [scales[_group_of(item.data)] for item in fields]

    def fits(self, other: "Scale") -> bool:
        """Tell whether one bar can stand for both."""
        if (self.label, self.units, self.colours, self.fixed) != (other.label, other.units, other.colours, other.fixed):
            return False
        return not self.fixed or (tuple(self.ends), self.own_levels) == (tuple(other.ends), other.own_levels)

    def including(self, other: "Scale") -> "Scale":
        """Widen the scale until it covers another."""
        ends = (*self.ends, *other.ends)
        extremes = (*self.extremes, *other.extremes)
        return replace(self, ends=(min(ends), max(ends)), extremes=(min(extremes), max(extremes)))

    @cached_property
    def levels(self) -> np.ndarray:
        """Choose the values at which the colour changes: round ones, unless those would move the plan's ends."""
        from matplotlib.ticker import MaxNLocator

        low, high = self.ends
        if self.own_levels:
            return np.array(self.own_levels)
        if self.cycle:
            return np.linspace(low, high, 13)
        if self.signed and not self.fixed and any(self.extremes):  # values of one sign need one half of the scale
            if self.extremes[0] >= 0:
                low = 0
            if self.extremes[1] <= 0:
                high = 0
        symmetric = low == -high
        count = max(self.level_limit, 20) if symmetric else self.level_limit
        levels = np.asarray(MaxNLocator(count, steps=[1, 2, 2.5, 5, 10], symmetric=symmetric).tick_values(low, high))
        if self.fixed and not np.allclose(levels[[0, -1]], self.ends):
            return np.linspace(low, high, 13)
        return levels

    @property
    def style(self) -> dict[str, Any]:
        """Give `cmap` and `norm`, for `pcolormesh` and its like."""
        from matplotlib.colors import BoundaryNorm, ListedColormap

        levels = self.levels
        arrow_below = self.extremes[0] < levels[0]
        arrow_above = self.extremes[1] > levels[-1]
        if levels[0] == -levels[-1] and (arrow_below or arrow_above):  # a symmetric scale stays so
            arrow_below = arrow_above = True
        # Each band of colour is known by its middle, and an arrow by the level at which it starts.
        bands = (levels[1:] + levels[:-1]) / 2
        extend: Any = "neither"
        if arrow_below:
            bands = np.append(levels[0], bands)
            extend = "min"
        if arrow_above:
            bands = np.append(bands, levels[-1])
            extend = "both" if arrow_below else "max"
        return {
            "cmap": ListedColormap(self._colours_of(bands)),
            "norm": BoundaryNorm(levels, len(bands), extend=extend),
        }

    def _colours_of(self, bands: np.ndarray) -> Any:
        name = self.colours
        if style.is_chosen("image.cmap") and not (self.own_colours or self.signed or self.cycle):
            name = style.setting("image.cmap")
        if name != "radar":
            return _colour_map(name)(self._places(bands))
        # Each colour belongs to its values, wherever the scale ends.
        table = RADAR.split()
        steps = np.clip((bands - 1e-6) // 5, 0, len(table) - 1)
        return [f"#{table[int(step)]}" for step in steps]

    def _places(self, bands: np.ndarray) -> np.ndarray:
        """Place each band on the colour map, from 0 to 1. Signed values go out from its middle in even steps."""
        signs = np.sign(bands.round(12))
        if not self.signed or (self.own_colours and not (signs.min() < 0 < signs.max())):
            return np.linspace(0, 1, len(bands))
        half_step = 0 if (signs == 0).any() else 0.5  # only a band around zero gets the middle colour itself
        steps = np.zeros(len(bands))
        steps[signs > 0] = np.arange(1, (signs > 0).sum() + 1) - half_step
        steps[signs < 0] = np.arange(-(signs < 0).sum(), 0) + half_step
        return np.asarray(0.5 + 0.5 * steps / (np.abs(steps).max() or 1))
