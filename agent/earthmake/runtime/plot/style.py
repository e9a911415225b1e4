"""The style in force. Figures take every size, width and colour from Matplotlib's settings, through these functions.

They are for use while a panel is drawn, since the plan's style is not in force before.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from ..core import notes

SHEET = Path(__file__).with_name("earthmake.mplstyle")
FALLBACK_FONT = "DejaVu Sans"  # it comes with Matplotlib, and has the raised signs that many fonts lack
_chosen: ContextVar[frozenset[str]] = ContextVar("chosen", default=frozenset())


@contextmanager
def applied(settings: Mapping[str, Any]) -> Iterator[None]:
    """Put Earthmake's style in force, with these settings over it. A user's matplotlibrc has no part in it."""
    import matplotlib.style

    token = _chosen.set(frozenset(settings))
    try:
        with matplotlib.style.context(["default", dict(_own_sheet()), dict(settings)]):
            _use_installed_fonts()
            if setting("savefig.dpi") == "figure":  # some of Matplotlib's sheets say so, which is too coarse for print
                matplotlib.rcParams["savefig.dpi"] = _own_sheet()["savefig.dpi"]
            yield
    finally:
        _chosen.reset(token)


def is_chosen(name: str) -> bool:
    """Tell whether the plan gave a setting."""
    return name in _chosen.get()


def setting(name: str) -> Any:
    import matplotlib

    settings: Any = matplotlib.rcParams
    return settings[name]


def line(share: float = 1) -> float:
    """Give the width of a curve."""
    return float(share * setting("lines.linewidth"))


def rule(share: float = 1) -> float:
    """Give the width of a line that guides the eye, such as a coast."""
    return float(share * setting("axes.linewidth"))


def marker(share: float = 1) -> float:
    return float(share * setting("lines.markersize"))


def points(name: str) -> float:
    """Give a setting's size of text in points, also where it is a word such as "small"."""
    from matplotlib.font_manager import FontProperties

    return float(FontProperties(size=setting(name)).get_size_in_points())


def small() -> float:
    """Give the size of notes inside a panel."""
    return points("legend.fontsize")


def ink(strength: float = 1) -> tuple[float, ...]:
    """Give a tone from the paper's colour at 0 to that of the text at 1."""
    from matplotlib.colors import to_rgb

    pairs = zip(to_rgb(setting("figure.facecolor")), to_rgb(setting("text.color")), strict=True)
    return tuple(paper + strength * (text - paper) for paper, text in pairs)


def cycle() -> list[dict[str, Any]]:
    """List the colours that curves take in turn, each with its line style if the cycle has those."""
    entries = []
    for entry in setting("axes.prop_cycle"):
        pen = {"color": entry.get("color", ink())}
        if "linestyle" in entry:
            pen["linestyle"] = entry["linestyle"]
        entries.append(pen)
    return entries


def colour(number: int) -> Any:
    entries = cycle()
    return entries[number % len(entries)]["color"]


def has_own_cycle() -> bool:
    """Tell whether the colours in force are a user's, and neither Earthmake's nor Matplotlib's."""
    import matplotlib

    usual = (_own_sheet()["axes.prop_cycle"], matplotlib.rcParamsDefault["axes.prop_cycle"])
    return is_chosen("axes.prop_cycle") or setting("axes.prop_cycle") not in usual


def grid(axes: Any, axis: str = "both") -> None:
    """Draw grid lines, unless the style says itself whether to."""
    if not is_chosen("axes.grid"):
        axes.grid(True, axis=axis)


def text_width(text: str, size: float, weight: str = "normal") -> float:
    """Measure the longest line of a text, in inches."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(size=size, weight=weight)
    return max(text_to_path.get_text_width_height_descent(row, font, False)[0] for row in text.split("\n")) / 72


def wrapped(text: str, inches: float, size: float, weight: str = "normal") -> str:
    """Break a text into lines that fit. A word is broken, at its hyphens, only if it cannot fit otherwise."""
    if text_width(text, size, weight) <= inches:
        return text
    rows = [""]
    for word in text.replace("\n", " ").split(" "):
        pieces = [f" {word}"]
        if text_width(word, size, weight) > inches:
            pieces = re.split("(?<=-)", f" {word}")
        for piece in pieces:
            if rows[-1] and text_width((rows[-1] + piece).strip(), size, weight) > inches:
                rows.append("")
            rows[-1] += piece
    return "\n".join(row.strip() for row in rows)


@cache
def _own_sheet() -> Any:
    import matplotlib

    return matplotlib.rc_params_from_file(SHEET, use_default_template=False)


def _use_installed_fonts() -> None:
    import matplotlib
    from matplotlib.font_manager import FontProperties, findfont

    installed = []
    for family in setting("font.family"):
        try:
            findfont(FontProperties(family=[family]), fallback_to_default=False)
            installed.append(family)
        except ValueError:
            continue
    if not installed:
        names = setting("font.family")
        notes.warn(f"The font {' or '.join(names)} is not installed here, so the figures are set in {FALLBACK_FONT}.")
    matplotlib.rcParams["font.family"] = list(dict.fromkeys([*installed, FALLBACK_FONT]))
