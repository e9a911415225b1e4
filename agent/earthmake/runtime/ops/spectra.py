"""Figures of wavelet spectra."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from ..core import timeaxis
from ..core.declare import operation
from ..core.errors import Declined
from ..core.kinds import Kind
from ..core.value import Value
from ..core.wording import pretty_units
from ..plot import drawing, style
from ..plot.drawing import Limits, Title, Width
from ..plot.layout import Drawing, Panel
from ..plot.scales import Scale
from ..plot.time_ticks import TimeAxis


def _spectrum(value: Value[Kind], reference: Value[Kind] | None, limits: Any, width: str) -> None:
    every = Value([*(reference or ()), *value])
    drawing.check_drawable(every)
    drawing.check_limits(limits)
    drawing.inches(width)
    if {item.data.dims for item in every} not in ({frozenset({"period"})}, {frozenset({"period", "time"})}):
        raise Declined("It draws the results of `wavelet_spectrum`, or those of `wavelet_power`.")
    drawing.check_panels(len(every))


@operation(gives=_spectrum)
def spectrum(
    value: Value,
    reference: Value | None = None,
    limits: Limits = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Draw a panel for each wavelet spectrum, after those of `reference`, with its test against red noise.

    Power in time is drawn in colours, with the cone of influence hatched.
    """
    items = Value([*(reference or ()), *value])
    keys = drawing.telling_keys(value)
    scale = None
    draw: Any
    if "time" in items.items[0].data.dims:
        scale = replace(Scale.of(items, limits), colours="YlOrRd")
        draw = _in_time
    else:
        highest = max(float(item.data.max()) for item in items)
        draw = partial(_averaged, limits=limits or (0, 1.25 * highest))
    panels = []
    for item in items:
        name = drawing.name_of(item, keys)
        panels.append(Panel(partial(draw, data=item.data), [item], name, aspect=0.42, least_height=1.3, scale=scale))
    return Drawing(panels, title, width)


def _octaves(axis: Any) -> None:
    axis.set_major_formatter("{x:g}")
    axis.set_label_text("Period (years)")


def _level(data: xr.DataArray) -> str:
    return f"{data['red_noise_limit'].attrs['confidence'] * 100:g}% level of red noise"


def _averaged(axes: Any, data: xr.DataArray, limits: tuple[float, float]) -> None:
    periods = data["period"].values
    axes.plot(
        periods,
        data.values,
        color=style.colour(0),
        linestyle="-",
        linewidth=style.line(1.2),
        label="Global wavelet spectrum",
    )
    if "red_noise" in data.coords:
        axes.plot(
            periods,
            data["red_noise"],
            color=style.ink(0.7),
            linewidth=style.line(0.7),
            linestyle=":",
            label="Red noise",
        )
        axes.plot(
            periods, data["red_noise_limit"], "--", color=style.colour(1), linewidth=style.line(0.8), label=_level(data)
        )
    axes.set_xscale("log", base=2)
    axes.set(xlim=periods[[0, -1]], ylim=limits, ylabel=f"Power ({pretty_units(data.attrs['units']) or 1})")
    _octaves(axes.xaxis)
    style.grid(axes)


def _in_time(axes: Any, data: xr.DataArray, **colouring: Any) -> None:
    data = data.transpose("period", "time")
    years, periods = timeaxis.decimal_years(data), data["period"].values
    axes.pcolormesh(years, periods, data.values, rasterized=True, **colouring)
    axes.grid(False)
    if "red_noise_limit" in data.coords:
        ratio = (data / data["red_noise_limit"]).values
        axes.contour(years, periods, ratio, [1], colors=[style.ink()], linewidths=style.rule(0.9))
        axes.plot([], [], color=style.ink(), linestyle="-", linewidth=style.rule(0.9), label=_level(data))
    hatched = {"facecolor": "none", "edgecolor": style.ink(0.55), "hatch": "xxx", "linewidth": style.rule(0.5)}
    cone = np.clip(data["cone"].values, periods[0], periods[-1])
    axes.fill_between(years, cone, periods[-1], label="Cone of influence", **hatched)
    axes.set_yscale("log", base=2)
    axes.set(xlim=years[[0, -1]], ylim=periods[[-1, 0]])
    _octaves(axes.yaxis)
    TimeAxis([data]).label(axes.xaxis)
