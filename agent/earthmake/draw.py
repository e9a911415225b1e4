"""Earthmake's figures on your own axes, in a figure's script or in a notebook.

    from earthmake import draw
    draw.series(data, ax=ax, colour="experiment")

Each figure that a plan can name is a function here. It takes the labelled form, also for `overlay` and other inputs.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import xarray as xr

from .runtime.core.declare import Operation
from .runtime.core.errors import Declined, unknown
from .runtime.core.labelled import Labelled, unlabelled
from .runtime.core.value import Item, Value
from .runtime.ops import (
    bar_charts,
    charts,
    constraint_diagrams,
    diagrams,
    distributions,
    maps,
    profiles,
    score_charts,
    spectra,
    stacked_areas,
)

# Imported by name, so that a bundle carries them.
_MODULES = (
    bar_charts,
    charts,
    constraint_diagrams,
    diagrams,
    distributions,
    maps,
    profiles,
    score_charts,
    spectra,
    stacked_areas,
)


def _find_figures() -> dict[str, Operation]:
    figures = {}
    for module in _MODULES:
        for name, entry in vars(module).items():
            if isinstance(entry, Operation) and entry.takes == "value":
                figures[name] = entry
    return figures


FIGURES = _find_figures()


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in FIGURES:
        raise AttributeError(unknown("figure", name, FIGURES))
    return partial(_draw, FIGURES[name])


def _draw(operation: Operation, data: Labelled, ax: Any = None, **parameters: Any) -> Any:
    """Draw one panel, with its colour bar, and return the axes. A map replaces plain axes with its own."""
    from matplotlib import pyplot
    from matplotlib.cm import ScalarMappable

    arguments = dict(parameters)
    for name in parameters:
        if name in operation.roles:  # a further input, such as `overlay`
            arguments[name] = _value(parameters[name])
    if "projection" in operation.defaults and hasattr(ax, "projection"):  # Cartopy's axes
        arguments["projection"] = ax.projection
    panels = operation.after_check(_value(data), **arguments).panels
    if len(panels) != 1:
        raise Declined(f"{operation.name} would draw {len(panels)} panels. Select the data of one for these axes.")
    (panel,) = panels
    ax = _with_projection(ax or pyplot.gca(), panel.projection)
    panel.draw_on(ax)
    if panel.scale:
        colours = ScalarMappable(**panel.scale.style)
        # Without `panchor`, the axes would move down to the bar, out of line with those beside them.
        ax.figure.colorbar(colours, ax=ax, location="bottom", label=panel.scale.label, panchor=False)
    if parameters.get("title"):
        ax.set_title(parameters["title"])
    return ax


def _with_projection(ax: Any, projection: Any) -> Any:
    if projection is None or ax.name == projection or getattr(ax, "projection", None) == projection:
        return ax
    if ax.name != "rectilinear":
        raise Declined("These axes have a projection that does not suit this figure. Give it plain axes.")
    # Axes cannot change their projection, so new ones take their place.
    figure, cell, position = ax.figure, ax.get_subplotspec(), ax.get_position()
    ax.remove()
    if cell:
        return figure.add_subplot(cell, projection=projection)
    return figure.add_axes(position, projection=projection)


def _value(data: Labelled) -> Value[xr.DataArray]:
    """Take the labelled form apart, and supply what the user's arithmetic may have dropped."""
    items = []
    for item in unlabelled(data):
        one = item.data.assign_attrs({"units": "1", "long_name": str(item.data.name or "")} | item.data.attrs)
        if "time" in one.dims and "frequency" not in one.attrs:
            raise Declined("A series needs the attribute `frequency`, such as yr or mon, which its input had.")
        items.append(Item(item.keys, one))
    if not items:
        raise Declined("There is nothing to draw: every value is missing.")
    return Value(items)
