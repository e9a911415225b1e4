"""The domains of an experiment, each with its nests."""

from dataclasses import replace
from functools import partial
from typing import Any

import xarray as xr

from ....runtime.core.declare import operation
from ....runtime.core.errors import Declined
from ....runtime.core.kinds import Kind
from ....runtime.core.value import Value
from ....runtime.geo.projection import outline
from ....runtime.ops import maps
from ....runtime.plot import drawing, style
from ....runtime.plot.drawing import Title, Width
from ....runtime.plot.layout import Drawing, Panel


def _fields(value: Value[Kind], width: str) -> None:
    drawing.inches(width)
    for item in value:
        if item.data.dims != {"y", "x"} or "domain" not in item.keys:
            raise Declined(
                "It previews a `wrf` source that nothing else uses, or draws one field of each domain: "
                "put `getvar: {name: ter}` and `snapshot: {time: first}` before it."
            )


@operation(gives=_fields, env="geo")
def domain_map(value: Value, title: Title = "", width: Width = "double") -> Drawing:
    """Draw each domain's terrain, with the outlines of its nests.

    Straight after a `wrf` source that nothing else uses, it is a preview: only geogrid runs.
    """
    drawn = maps.map(value, colours="YlOrBr", borders=True, title=title, width=width)
    fields = {item.keys["domain"]: item.data for item in value}
    panels = []
    for panel in drawn.panels:
        parent = panel.data[0].keys["domain"]
        nests = {domain: field for domain, field in fields.items() if domain > parent}
        panels.append(replace(panel, draw=partial(_draw, panel=panel, nests=nests)))
    return replace(drawn, panels=panels)


def _draw(axes: Any, panel: Panel, nests: dict[str, xr.DataArray], **colouring: Any) -> None:
    panel.draw(axes, **colouring)
    for domain, field in nests.items():
        left, right, bottom, top = outline(axes.projection, field)
        axes.plot([left, right, right, left, left], [bottom, bottom, top, top, bottom], "-", color=style.ink())
        axes.annotate(domain, (left, top), (2, 2), textcoords="offset points", color=style.ink())
