"""Marks and remarks on top of a panel."""

from typing import Any

import numpy as np
import xarray as xr

from ..core.labels import dimension_labels
from ..core.periods import MONTH_NAMES
from ..core.value import Item
from ..core.wording import with_units
from ..io.rows import NO_VALUE
from . import style
from .panels import Panel

RED = "#E00000"
WORDS = {"min": "Lowest", "max": "Highest"}
SIGNS = {"min": -1, "max": 1}  # which turn either extreme into a maximum


def highlight() -> Any:
    return style.colour(0) if style.has_own_cycle() else RED


def star() -> dict[str, Any]:
    edge = {"markeredgecolor": style.ink(0), "markeredgewidth": style.rule(0.6)}
    return {"marker": "*", "markersize": style.marker(2.4), "color": highlight(), "linestyle": "", **edge}


def width_of(axes: Any) -> float:
    """Give a panel's width in inches, before the page is laid out."""
    return float(axes.get_position().width * axes.figure.get_figwidth())


def remark(axes: Any, text: str) -> None:
    """Say in the panel why something is not there."""
    box = {"facecolor": style.ink(0), "edgecolor": style.ink(0.4), "linewidth": style.rule(0.6), "alpha": 0.9}
    centred = {"transform": axes.transAxes, "ha": "center", "va": "center", "zorder": 9}
    text = style.wrapped(text, 0.85 * width_of(axes), style.small())
    axes.text(0.5, 0.5, text, size=style.small(), bbox=box, in_layout=False, **centred)


def no_value(item: Item[xr.DataArray], title: str = "") -> Panel:
    """Make the panel of an item that has nothing to show."""

    def draw(axes: Any) -> None:
        axes.set_axis_off()
        remark(axes, item.data.attrs.get("reason", NO_VALUE))

    return Panel(draw, [item], title, aspect=0, least_height=1.2)


def mark_on_line(axes: Any, x: np.ndarray, data: xr.DataArray, which: str, name: str) -> None:
    """Put a star on the extreme of a series, with its value and time in the legend."""
    if data.isnull().all():
        return
    step = int(np.nanargmax(SIGNS[which] * data.values))
    _, times = dimension_labels(data, str(data.dims[0]))
    when = str(times[step]).replace("T", " ")
    if "month" in data.dims:
        when = MONTH_NAMES[int(when) - 1]
    subject = f"{WORDS[which]} of {name}" if name else WORDS[which]
    text = f"{subject}: {with_units(data.values[step], data.attrs['units'])}, {when}"
    axes.plot(x[step], data.values[step], clip_on=False, zorder=5, label=text, **star())


def label_hours(axis: Any, origin: Any) -> None:
    """Label an axis of hours since the origin, or since each run's own start if there is none."""
    since = f"{origin.strftime('%Y-%m-%d %H:%M')} UTC" if origin else "the start"
    axis.set_label_text(f"Hours since {since}")
    axis.get_major_locator().set_params(steps=[1, 1.2, 2, 2.4, 3, 6, 10], integer=True)  # for 6, 12 and 24 hours
