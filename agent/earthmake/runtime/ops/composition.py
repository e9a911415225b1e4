"""Figures put together as one."""

from dataclasses import replace
from functools import reduce
from typing import Annotated

from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind
from ..core.labels import fields_of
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
    """Put other figures together as the lettered panels of one: `[from: [first, second], panels]`.

    Their titles become those of the panels, and they are not saved on their own.
    """
    parts = []
    for figure, heading in zip(figures, _headings(figures), strict=True):
        for panel in figure.panels:
            parts.append(replace(panel, title=": ".join(filter(None, [heading, panel.title]))))
    if shared_scale:
        parts = _sharing_scales(parts)
    return Drawing(parts, title, width, columns)


def _headings(figures: list[Drawing]) -> list[str]:
    """Give a figure with no title what sets it apart. One title above them all cannot say which shows which period."""
    described = [fields_of(figure.subject) for figure in figures]
    differing = []
    for name in ("region", "season", "period"):
        if len({fields[name] for fields in described}) > 1:
            differing.append(name)
    headings = []
    for figure, fields in zip(figures, described, strict=True):
        headings.append(figure.title or ", ".join(fields[name] for name in differing if fields[name]))
    return headings


def _sharing_scales(parts: list[Panel]) -> list[Panel]:
    """Give the panels of one quantity a colour scale that takes in all of theirs."""
    scales = [panel.scale for panel in parts if panel.scale]
    joint: dict[Scale, Scale] = {}
    for scale in scales:
        if scale not in joint:
            alike = list(filter(scale.fits, scales))
            joint |= dict.fromkeys(alike, reduce(Scale.including, alike))
    return [replace(panel, scale=panel.scale and joint[panel.scale]) for panel in parts]
