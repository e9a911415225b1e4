"""Maps that move through time."""

import math
from dataclasses import replace
from typing import Annotated

import numpy as np
import xarray as xr

from ..core import notes, timeaxis
from ..core.declare import operation
from ..core.errors import Declined
from ..core.grids import SPACE
from ..core.kinds import Kind
from ..core.labels import dimension_labels
from ..core.value import Item, Value
from ..plot import drawing
from ..plot.drawing import Colours, Levels, Limits, Title, Width
from ..plot.layout import Drawing
from ..plot.scales import Scale
from . import maps
from .maps import Eastward, Kinds, Northward

FRAME_LIMIT = 100


def _animation(
    value: Value[Kind],
    contours: Kinds,
    eastward: Kinds,
    northward: Kinds,
    limits: Limits,
    levels: Levels,
    colours: Colours,
    width: str,
) -> None:
    layers = {}
    for name, layer in (("contours", contours), ("eastward", eastward), ("northward", northward)):
        if layer:
            layers[name] = _frame_kinds(layer)
    maps.map.check(_frame_kinds(value), **layers, limits=limits, levels=levels, colours=colours, width=width)


def _frame_kinds(layer: Value[Kind]) -> Value[Kind]:
    """Give the kinds of one frame, which `map` must be able to draw."""
    for item in layer:
        item.data.require("time")
        if item.data.levels:
            raise Declined("It shows one level. Select one first.")
    return Value([Item(item.keys, item.data.at_one_time()) for item in layer])


@operation(gives=_animation, env="geo", formats=(".gif",))
def animation(
    value: Value,
    contours: Annotated[Value | None, "a step to draw on top as contour lines"] = None,
    eastward: Eastward = None,
    northward: Northward = None,
    limits: Limits = None,
    levels: Levels = None,
    colours: Colours = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Map each time step on one colour scale, as a GIF that the report plays. The PNG and PDF show the last.

    Items move in step, each from its own first time, and one that has no new time step keeps its last.
    """
    fields = drawing.unfolded(value, ("time", *SPACE))
    scales = Scale.for_each(fields, limits, colours, levels)
    hours = np.unique(np.concatenate([_hours(item.data) for item in fields]))
    stride = math.ceil(len(hours) / FRAME_LIMIT)
    if stride > 1:
        notes.note(f"The animation shows one time step in {stride}, to keep within {FRAME_LIMIT} frames.")
    given = {"contours": contours, "eastward": eastward, "northward": northward}
    frames = []
    for hour in hours[::-stride][::-1]:  # counted from the end, so that the last time is shown
        layers = {name: _at(layer, hour) for name, layer in given.items() if layer}
        still = maps.map.function(_at(fields, hour), **layers, width=width)
        frames.append([replace(panel, scale=scale) for panel, scale in zip(still.panels, scales, strict=True)])
    # The data saved with the figure are those of all the frames.
    panels = [replace(panel, data=[item]) for panel, item in zip(frames[-1], fields, strict=True)]
    return replace(still, panels=panels, title=title, frames=frames)


def _hours(data: xr.DataArray) -> np.ndarray:
    return timeaxis.hours(data, data["time"].values[0])


def _at(value: Value[xr.DataArray], hour: float) -> Value[xr.DataArray]:
    """Take each item's latest time step by this hour after its first."""
    items = []
    for item in value:
        step = int(np.searchsorted(_hours(item.data), hour, "right")) - 1
        label = str(dimension_labels(item.data, "time")[1][step])
        items.append(Item(item.keys, item.data.isel(time=step, drop=True).assign_coords(at_time=label)))
    return Value(items)
