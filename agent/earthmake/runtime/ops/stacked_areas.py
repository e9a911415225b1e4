"""Series stacked on each other, as the parts of a whole."""

from functools import partial
from typing import Annotated, Any

import numpy as np
import xarray as xr

from ..core.align import aligned, joint_kind
from ..core.declare import operation, without_statistics
from ..core.errors import Declined
from ..core.kinds import Kind
from ..core.value import Item, Value
from ..plot import drawing
from ..plot.drawing import Limits, Title, Width
from ..plot.layout import Drawing, Panel
from ..plot.lines import check_without_grid, zero_line
from ..plot.pens import Choices, ColoursByKey, colours_for
from ..plot.time_ticks import TimeAxis


def _areas(value: Value[Kind], colours: ColoursByKey, limits: Limits, width: str) -> None:
    kinds = check_without_grid(value, keys=(), limits=limits, width=width, choices=Choices(colours))
    for kind in kinds:
        kind.require("time", "month")
        if kind.scale != "linear":
            raise Declined(f"Values on the scale of a {kind.scale} do not add up.")
        joint_kind(kinds[0], kind)


@operation(gives=_areas)
def areas(
    value: Value,
    percent: Annotated[bool, "draw each part's share of their sum"] = False,
    colours: ColoursByKey = None,
    limits: Limits = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Stack series as areas, the first at the bottom: `[from: [internal, model, scenario], areas]`.

    Negative values are stacked below zero. Where one series has no value, none is drawn.
    """
    series = drawing.unfolded(value, ("time", "month"))
    first = without_statistics(series.items[0].data)
    values = np.array([aligned(first, item.data)[1].values for item in series])
    values[:, np.isnan(values).any(axis=0)] = np.nan  # the others' sum would pass for the whole
    attrs = {}
    if percent:
        if (values < 0).any():
            raise Declined("Shares need parts that are not negative. Leave out `percent`.")
        total = values.sum(axis=0)
        values = 100 * values / np.where(total > 0, total, np.nan)
        attrs = {"units": "%", "long_name": "share of the total"}
        limits = limits or (0, 100)
    keys = drawing.telling_keys(series)
    parts = []
    for item, part in zip(series, values, strict=True):
        label = drawing.label_of(item, keys) or drawing.name_of(item, [])
        data = first.copy(data=part).assign_attrs(item.data.attrs | attrs)
        parts.append(Item({**item.keys, "label": label}, data))
    draw = partial(_draw, parts=parts, choices=Choices(colours), limits=limits)
    return Drawing([Panel(draw, parts, least_height=1.6)], title, width)


def _draw(axes: Any, parts: list[Item[xr.DataArray]], choices: Choices, limits: Limits) -> None:
    time = TimeAxis([parts[0].data])
    x = time.positions(parts[0].data)
    colours = colours_for([part.keys["label"] for part in parts])
    for sign in (1, -1):
        base = np.zeros(len(x))
        for part in parts:
            top = base + sign * np.maximum(sign * part.data.values, 0)
            pen = {"color": colours[part.keys["label"]], "label": part.keys["label"]} | choices.of(part)
            axes.fill_between(x, base, top, linewidth=0, **pen)
            base = top
    if any((part.data < 0).any() for part in parts):
        zero_line(axes.axhline)
    else:
        axes.set_ylim(0, None)
    axes.margins(x=0)
    time.label(axes.xaxis)
    axes.set(ylabel=drawing.shared_label(parts), ylim=limits)
