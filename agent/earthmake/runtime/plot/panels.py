"""What a figure's operation returns: a `Drawing` of `Panel`s. It touches no Matplotlib figure, so that any compose."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

import xarray as xr

from ..core.declare import Drawn
from ..core.figure_options import FIGURE_LABELS, PAGE_OPTIONS
from ..core.labels import fields_of
from ..core.value import Item, Value
from ..core.wording import display_name, fill
from . import style

if TYPE_CHECKING:  # so that a bundle with no field to draw carries no colour scales
    from .scales import Scale

REFERENCE_DASHES = (":", "-.", "--")  # a trend line is dashed


@dataclass(frozen=True)
class Panel:
    """`draw` takes the axes, and the `cmap` and `norm` of the panel's scale if it has one.

    Whatever it gives a label enters the legend.
    """

    draw: Callable[..., Any]
    data: Sequence[Item[xr.DataArray]]  # what it shows, to be saved with the figure
    title: str = ""
    aspect: float = 0.5  # height over width
    least_height: float = 1.8  # inches, for text of 8 points
    projection: Any = None
    scale: "Scale | None" = None
    explanation: str = ""  # sentences for the caption, on how to read it
    subject: Sequence[Item[xr.DataArray]] = ()  # what the caption describes, if not its first item
    takes_labels: bool = False  # `draw` writes names of its own, and takes `renamed` for them
    options: Mapping[str, Any] = field(default_factory=dict)  # the plan's, from core/figure_options.py

    def draw_on(self, axes: Any) -> None:
        """Draw on these axes in the style in force, with the plan's labels, limits and reference lines."""
        arguments: dict[str, Any] = {}
        if self.scale:
            arguments |= self.scale.style
        if self.takes_labels:
            arguments["renamed"] = self.renamed
        self.draw(axes, **arguments)
        for name, axis, draw_line in (("x", axes.xaxis, axes.axvline), ("y", axes.yaxis, axes.axhline)):
            if not self.projection:  # a map's axes are in the units of its projection, which no plan speaks of
                _reference_lines(draw_line, self.options.get(f"{name}_lines") or [])
                _set_limits(axis, name, self.options.get(f"{name}_limits"))
            if f"{name}_label" in self.options:
                axis.set_label_text(self.options[f"{name}_label"])
        if self.options.get("labels"):
            self._rename_in(axes)

    def renamed(self, text: str) -> str:
        """Put the plan's `labels` in place of the keys, or the words, that they stand for."""
        words: dict[str, str] = {}
        for old, new in self.options.get("labels", {}).items():
            words |= {old.lower(): new, display_name(old).lower(): new}
        if text.lower() in words:
            return str(words[text.lower()])
        if not any(words):
            return text
        longest_first = sorted(filter(None, words), key=len, reverse=True)
        choices = "|".join(map(re.escape, longest_first))
        # A hyphen or a dot does not end a word, so that CESM2 leaves CESM2-WACCM alone.
        whole_words = rf"(?<![\w.-])(?:{choices})(?![\w-]|\.\w)"
        return re.sub(whole_words, lambda found: words.get(found[0].lower(), found[0]), text, flags=re.IGNORECASE)

    def _rename_in(self, axes: Any) -> None:
        from matplotlib.ticker import FixedLocator

        for handle in axes.get_legend_handles_labels()[0]:
            handle.set_label(self.renamed(handle.get_label()))
        for axis in (axes.xaxis, axes.yaxis):
            if isinstance(axis.get_major_locator(), FixedLocator) and self.projection is None:
                axis.set_ticklabels([self.renamed(label.get_text()) for label in axis.get_ticklabels()])


@dataclass(frozen=True)
class Drawing(Drawn):
    panels: Sequence[Panel]
    title: str = ""
    width: str = "double"
    columns: int | None = None
    options: Mapping[str, Any] = field(default_factory=dict)  # the plan's caption, and its options for the page
    subject: Sequence[Item[xr.DataArray]] = ()  # what the title describes
    whole: Callable[[], Any] | None = None  # makes the Matplotlib figure itself, where it is not one of several panels
    texts: Mapping[str, Callable[[Panel, str], str]] = field(default_factory=dict)  # by suffix; given the caption too
    frames: Sequence[Sequence[Panel]] = ()  # of an animation, each in place of `panels`

    def labelled(self, drawn_from: "Value[xr.DataArray] | list[Drawing]", options: Mapping[str, Any]) -> "Drawing":
        """Take the plan's options, and fill its title and labels with the words for what the figure shows."""
        subject: list[Item[xr.DataArray]] = []
        if isinstance(drawn_from, Value):
            subject += drawn_from
        else:
            for part in drawn_from:
                subject += part.subject
        fields = fields_of(subject)

        of_page, of_panels = {}, {}
        for name, given in options.items():
            if name in FIGURE_LABELS:
                given = fill(given, fields)
            if name in ("caption", *PAGE_OPTIONS):
                of_page[name] = given
            else:
                of_panels[name] = given
        panels = [replace(panel, options=_merged(of_panels, panel.options)) for panel in self.panels]
        if len(panels) == 1:
            panels = [replace(panels[0], subject=subject)]
        if "colour_label" in of_panels:
            panels = _with_colour_label(panels, of_panels["colour_label"])
        return replace(self, panels=panels, title=fill(self.title, fields), options=of_page, subject=subject)


def letter(number: int) -> str:
    """Name a panel: a to z, and then aa to zz."""
    return ascii_lowercase[number % 26] * (number // 26 + 1)


def _merged(of_figure: Mapping[str, Any], of_panel: Mapping[str, Any]) -> dict[str, Any]:
    """Give a panel the options of the figure that it is part of. The `labels` of both hold."""
    labels = {**of_panel.get("labels", {}), **of_figure.get("labels", {})}
    return {**of_panel, **of_figure, "labels": labels}


def _with_colour_label(panels: list[Panel], label: str) -> list[Panel]:
    """Relabel the scales. Panels that shared one still do."""
    scales = {panel.scale: replace(panel.scale, label=label) for panel in panels if panel.scale}
    return [replace(panel, scale=panel.scale and scales[panel.scale]) for panel in panels]


def _set_limits(axis: Any, name: str, limits: Sequence[float] | None) -> None:
    if not limits:
        return
    if axis.get_inverted():  # as one of depth or pressure is, and stays
        limits = limits[::-1]
    axis.axes.set(**{f"{name}lim": limits})


def _reference_lines(draw_line: Callable[..., Any], lines: Sequence[float] | Mapping[str, float]) -> None:
    """Draw lines across the panel. Those with a label differ in their dashes, so that the legend tells them apart."""
    pen = {"color": style.ink(0.85), "linewidth": style.line(0.8)}
    if isinstance(lines, Mapping):
        for number, (label, place) in enumerate(lines.items()):
            draw_line(place, linestyle=REFERENCE_DASHES[number % len(REFERENCE_DASHES)], label=label, **pen)
    else:
        for place in lines:
            draw_line(place, linestyle=REFERENCE_DASHES[0], **pen)
