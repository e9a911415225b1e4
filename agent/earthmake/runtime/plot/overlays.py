"""Marks and remarks on top of a panel."""

from typing import Any

import numpy as np
import xarray as xr

from ..core.labels import dimension_labels
from ..core.periods import MONTH_NAMES
from ..core.value import Item
from ..core.wording import number, pretty_units
from ..io.rows import NO_VALUE
from . import style
from .panels import Panel

RED = "#E00000"
WORDS = {"min": "Lowest", "max": "Highest"}


def highlight() -> Any:
    return style.colour(0) if style.has_own_cycle() else RED


def star() -> dict[str, Any]:
    edge = {"markeredgecolor": style.ink(0), "markeredgewidth": style.rule(0.6)}
    return {"marker": "*", "markersize": style.marker(2.4), "color": highlight(), "linestyle": "", **edge}


def amount(value: float, data: xr.DataArray) -> str:
    return f"{number(value)} {pretty_units(data.attrs['units'])}".strip()


def width_of(axes: Any) -> float:
    """Give a panel's width in inches, before the page is laid out."""
    return float(axes.get_position().width * axes.figure.get_figwidth())


def remark(axes: Any, text: str) -> None:
    """Say in the panel why something is not there."""
    box = {"facecolor": style.ink(0), "edgecolor": style.ink(0.4), "linewidth": style.rule(0.6), "alpha": 0.9}
    where = {"transform": axes.transAxes, "ha": "center", "va": "center", "zorder": 9}
    axes.text(
        0.5,
        0.5,
        style.wrapped(text, 0.85 * width_of(axes), style.small()),
        size=style.small(),
        bbox=box,
        in_layout=False,
        **where,
    )


def no_value(item: Item[xr.DataArray], title: str = "") -> Panel:
    """The panel of an item that has nothing to show."""

    def draw(axes: Any) -> None:
        axes.set_axis_off()
        remark(axes, item.data.attrs.get("reason", NO_VALUE))

    return Panel(draw, [item], title, 0, 1.2)


def mark_on_line(axes: Any, x: np.ndarray, data: xr.DataArray, which: str, name: str) -> None:
    """A star on the extreme of a series, with its value and time in the legend."""
    if data.isnull().all():
        return
    step = int(np.nanargmax(data.values if which == "max" else -data.values))
    when = str(dimension_labels(data, str(data.dims[0]))[1][step]).replace("T", " ")
    when = MONTH_NAMES[int(when) - 1] if "month" in data.dims else when
    text = f"{WORDS[which]}{f' of {name}' if name else ''}: {amount(data.values[step], data)}, {when}"
    axes.plot(x[step], data.values[step], clip_on=False, zorder=5, label=text, **star())


def label_hours(axis: Any, origin: Any) -> None:
    """An axis of hours since the origin, or since each run's own start if there is none."""
    axis.set_label_text(f"Hours since {origin.strftime('%Y-%m-%d %H:%M')} UTC" if origin else "Hours since the start")
    axis.get_major_locator().set_params(steps=[1, 1.2, 2, 2.4, 3, 6, 10], integer=True)
