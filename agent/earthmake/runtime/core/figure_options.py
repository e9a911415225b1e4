"""What a plan may write after any figure, beside the parameters of its operation."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from . import units
from .errors import Declined, unknown

Ends = tuple[float, float] | None
Lines = list[float] | dict[str, float] | None
WIDTHS = {"single": "89 mm", "double": "183 mm"}

# These may hold fields such as {scope}.
FIGURE_LABELS = {
    "caption": "the text under the figure; by default what it shows, where, when and from which data",
    "x_label": "the label of the horizontal axis",
    "y_label": "the label of the vertical axis",
    "colour_label": "the label of the colour bar",
}
PANEL_OPTIONS: dict[str, Any] = {
    "labels": Annotated[dict[str, str] | None, "other words for keys and legend entries: {ssp585: High emissions}"],
    "legend": Annotated[Literal["below", "inside", "none"] | None, "where the legend goes; by default below"],
    "x_limits": Annotated[Ends, "the ends of the horizontal axis"],
    "y_limits": Annotated[Ends, "the ends of the vertical axis"],
    "x_lines": Annotated[Lines, "vertical reference lines: [2015], or with labels {Pinatubo: 1991.5}"],
    "y_lines": Annotated[Lines, "horizontal reference lines: [1.5, 2], or with labels {Paris goal: 1.5}"],
}
PAGE_OPTIONS: dict[str, Any] = {
    "height": Annotated[str | None, "a length such as 60 mm; by default what the panels need"],
    "font": Annotated[str | None, "a font's name, or serif, sans-serif or monospace"],
    "font_size": Annotated[float | None, "in points; by default the style's, which is 8"],
    "dpi": Annotated[int | None, "of the PNG file, and of fields in the others; by default the style's, which is 300"],
    "formats": Annotated[list[Literal["png", "pdf", "svg"]] | None, "[svg] saves that besides PNG and PDF"],
}
OPTIONS = {name: Annotated[str, text] for name, text in FIGURE_LABELS.items()} | PANEL_OPTIONS | PAGE_OPTIONS


def inches(width: str) -> float:
    """Read a figure's width."""
    return _length("width", WIDTHS.get(width, width), 2, [*WIDTHS, "a length such as 120 mm"])


def height_in_inches(height: str) -> float:
    return _length("height", height, 1, ["a length such as 60 mm"])


def check_limits(*every: Ends) -> None:
    for limits in every:
        if limits and limits[0] >= limits[1]:
            raise Declined(f"Limits go from low to high, not from {limits[0]:g} to {limits[1]:g}.")


def check_options(options: Mapping[str, Any]) -> None:
    """Decline values that no figure can have."""
    check_limits(options.get("x_limits"), options.get("y_limits"))
    if options.get("height") is not None:
        height_in_inches(options["height"])
    for name, lowest, highest in (("dpi", 50, 1200), ("font_size", 4, 36)):
        if not lowest <= options.get(name, lowest) <= highest:
            raise Declined(f"`{name}` is from {lowest} to {highest}, not {options[name]:g}.")


def _length(what: str, text: str, shortest: int, choices: list[str]) -> float:
    try:
        length = units.magnitude(text, "inch")
    except Declined:
        raise Declined(unknown(what, text, choices)) from None
    if not shortest <= length <= 20:
        raise Declined(f"A figure's {what} is from {shortest * 25.4:.0f} to 508 mm, not {text}.")
    return length
