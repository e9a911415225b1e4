"""How lines are styled and named, whatever their axis: the items, what is laid over them, and their references."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Annotated, Any

import xarray as xr

from ..core.errors import Declined
from ..core.grids import SPACE
from ..core.kinds import Kind
from ..core.value import Item, Value
from ..core.wording import display_name
from . import drawing, style
from .pens import DASHES, Choices, Pen, pens_for

Overlay = Annotated[Value | None, "a step to draw on top, such as the ensemble mean"]
Reference = Annotated[Value | None, "a step to draw on top in black, such as observations"]
LEGEND_LIMIT = 12  # more items than this are drawn in grey, with one entry in the legend
COLOURED_LIMIT = 24  # the same where the plan names a key to colour by, which colours and dashes then tell apart
DARK_RED = "#B2182B"
Curve = tuple[Item[xr.DataArray], Pen]


@dataclass(frozen=True)
class Layers:
    """The items of a figure, in one set of units."""

    main: Value[xr.DataArray]
    overlay: Value[xr.DataArray]
    reference: Value[xr.DataArray]
    choices: Choices = field(default_factory=Choices)

    @classmethod
    def of(
        cls, value: Value[Any], overlay: Overlay, reference: Reference, keep: tuple[str, ...], choices: Choices
    ) -> "Layers":
        """Unfold all dimensions but those to `keep`."""
        main = drawing.unfolded(value, keep)
        first = main.items[0].data
        return cls(
            main=main,
            overlay=drawing.unfolded(overlay or Value([]), keep, like=first),
            reference=drawing.unfolded(reference or Value([]), keep, like=first),
            choices=choices,
        )

    @property
    def first(self) -> xr.DataArray:
        return self.main.items[0].data

    @cached_property
    def items(self) -> list[Item[xr.DataArray]]:
        """List the items of all layers, each with a label of its own as the key `label`."""
        on_axis = {item.data.attrs.get("long_name") for item in self.main}
        items, names, layers = [], [], []
        for layer, value in (("", self.main), ("overlay", self.overlay), ("reference", self.reference)):
            keys = drawing.telling_keys(value)
            for item in value:
                name = drawing.name_of(item, keys)
                quantity = item.data.attrs.get("long_name")
                if quantity and quantity not in on_axis:  # the axis does not name it, so the legend must
                    name += f" ({display_name(quantity)})"
                items.append(item)
                names.append(name)
                layers.append(layer)
        labels = drawing.told_apart(names, items, layers)
        return [Item({**item.keys, "label": label}, item.data) for item, label in zip(items, labels, strict=True)]

    @property
    def explanation(self) -> str:
        """Say for the caption what the intervals are."""
        intervals = []
        for item in self.items:
            if "low" in item.data.coords:
                intervals.append(item.data.attrs.get("interval", "interval"))
        if not intervals:
            return ""
        return f"Ranges: {'; '.join(dict.fromkeys(intervals))}"

    def overlay_pen(self, number: int) -> Pen:
        """Style a line of the overlay. Black is the reference's, where there is one."""
        colour: Any = style.ink()
        if self.reference:
            colour = style.colour(1) if style.has_own_cycle() else DARK_RED
        label = self.items[len(self.main) + number].keys["label"]
        return {"color": colour, "linestyle": DASHES[number % len(DASHES)], "label": label}

    def reference_pen(self, number: int) -> Pen:
        label = self.items[len(self.main) + len(self.overlay) + number].keys["label"]
        pen = {"color": style.ink(), "linestyle": DASHES[number % len(DASHES)], "label": label}
        return pen | self.choices.of(self.reference.items[number], "reference")

    def draw_curves(self, axes: Any, draw_curve: Callable[..., Any], colour: str | None) -> list[Curve]:
        """Call `draw_curve(data, **pen)` for each item of each layer. Returns the pens of the main layer."""
        curves = self._main_curves(colour)
        group_pens = {}
        for item, pen in curves:
            draw_curve(item.data, **pen)
            if colour and colour in item.keys:
                group_pens[item.keys[colour]] = pen
        if len(group_pens) > LEGEND_LIMIT:
            group_pens = {}
        self._draw_overlay(axes, draw_curve, colour or "", group_pens)
        for number, item in enumerate(self.reference):
            draw_curve(item.data, linewidth=style.line(1.2), **self.reference_pen(number))
        return curves

    def _draw_overlay(self, axes: Any, draw_curve: Callable[..., Any], colour: str, groups: dict[str, Pen]) -> None:
        """Give the mean of a group the group's pen. One entry in the legend explains all such means."""
        for number, item in enumerate(self.overlay):
            pen = self.overlay_pen(number) | {"linewidth": style.line(1.5)}
            group = groups.get(item.keys.get(colour, ""))
            if group and "overlay" not in (self.choices.colours or ()):
                name = drawing.name_of(item, [])
                if set(drawing.telling_keys(self.overlay)) <= {colour} and name not in self._main_names:
                    axes.plot([], [], **pen | {"linestyle": "-", "label": name})  # a line for the legend alone
                    pen["label"] = ""
                pen |= {"color": group["color"], "linestyle": group.get("linestyle", "-")}
            draw_curve(item.data, **pen | self.choices.of(item, "overlay"))

    @property
    def _main_names(self) -> set[str]:
        return {drawing.name_of(item, []) for item in self.main}

    def _main_curves(self, colour: str | None) -> list[Curve]:
        """Give each item the pen of its group. Many groups are all grey, but for those that the plan picks out."""
        groups = self._groups(colour)
        limit = COLOURED_LIMIT if colour else LEGEND_LIMIT
        crowded = len(set(groups)) > limit
        pens = pens_for(groups)
        curves = []
        for item, group in zip(self.main, groups, strict=True):
            pen = pens[group] | {"label": group}
            chosen = self.choices.of(item)
            if len(self.main) > LEGEND_LIMIT or self.overlay:  # they are the background
                pen |= {"linewidth": style.line(0.45), "alpha": 0.6}
            if crowded and chosen:
                pen |= {"linewidth": style.line(), "alpha": 1, "linestyle": "-", "zorder": 2.1}
            elif crowded:
                pen |= {"color": style.ink(0.4), "linestyle": "-", "label": self._crowd_label()}
            curves.append((item, pen | chosen))
        return curves

    def _groups(self, colour: str | None) -> list[str]:
        """Name the entry in the legend that each item falls under."""
        keys = [colour] if colour else drawing.telling_keys(self.main)
        if not keys:
            return [item.keys["label"] for item in self.items[: len(self.main)]]
        keys = list(dict.fromkeys([*keys, "domain"]))
        return [drawing.label_of(item, keys) or drawing.name_of(item, []) for item in self.main]

    def _crowd_label(self) -> str:
        """Write the one entry in the legend that stands for all the grey lines."""
        count = sum(not self.choices.of(item) for item in self.main)
        keys = drawing.telling_keys(self.main)
        noun = f"{keys[0]}s" if keys in (["dataset"], ["member"]) else "series"
        if count < len(self.main):
            return f"Each of {count} other {noun}"
        return f"Each of {count} {noun}"


def zero_line(draw_line: Callable[..., Any]) -> None:
    """Mark zero with `axhline` or `axvline`."""
    draw_line(0, color=style.ink(0.7), linewidth=style.rule(0.6), linestyle="-")


def shade_interval(fill: Callable[..., Any], along: Any, data: xr.DataArray, colour: Any) -> None:
    """Shade a curve's interval, if it has one, with `fill_between` or `fill_betweenx`."""
    if "low" in data.coords:
        fill(along, data["low"], data["high"], color=colour, alpha=0.2, linewidth=0)
        # Its entry in the legend is grey, since it stands for the intervals of all curves.
        fill([], [], color=style.ink(0.15), label=data.attrs.get("interval", "Interval"))


def check_without_grid(
    *values: Value[Kind] | None, keys: tuple[str | None, ...], limits: Any, width: str, choices: Choices
) -> list[Kind]:
    """Decline layers that cannot share an axis, or that still have a grid. Returns their kinds."""
    every = Value(list(chain.from_iterable(filter(None, values))))
    drawing.check_drawable(every, *keys)
    drawing.check_limits(limits)
    drawing.inches(width)
    choices.check(every)
    if any(item.data.dims & set(SPACE) for item in every):
        raise Declined("It cannot draw a grid. Put `area_mean` before it, or use `map`.")
    return [item.data for item in every]
