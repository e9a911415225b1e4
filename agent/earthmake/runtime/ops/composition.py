"""Figures put together as one."""

from dataclasses import replace
from functools import reduce
from typing import Annotated

from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind
from ..core.value import Value
from ..plot import drawing
from ..plot.drawing import Title, Width
from ..plot.layout import Drawing, Panel
from ..plot.scales import Scale


def _panels(value: Value[Kind], columns: int | None, width: str) -> None:
    drawing.inches(width)
    if columns is not None and not 1 <= columns <= 8:
        raise Declined(f"`columns` is from 1 to 8, not {columns}.")


@operation(gives=_panels)
def panels(
    figures: list[Drawing],
    columns: Annotated[int | None, "panels in a row; by default it depends on their number"] = None,
    shared_scale: Annotated[bool, "give maps of one quantity one colour scale"] = True,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Other figures as the lettered panels of one: `[from: [first, second], panels]`.

    Their titles become those of the panels, and they are not saved on their own.
    """
    parts = [
        replace(panel, title=": ".join(filter(None, [figure.title, panel.title])))
        for figure in figures
        for panel in figure.panels
    ]
    return Drawing(_sharing_scales(parts) if shared_scale else parts, title, width, columns)


def _sharing_scales(parts: list[Panel]) -> list[Panel]:
    scales = [panel.scale for panel in parts if panel.scale]
    joint: dict[Scale, Scale] = {}
    for scale in scales:
        if scale not in joint:
            alike = list(filter(scale.fits, scales))
            joint |= dict.fromkeys(alike, reduce(Scale.including, alike))
    return [replace(panel, scale=panel.scale and joint[panel.scale]) for panel in parts]
