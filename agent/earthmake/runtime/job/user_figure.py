"""The Matplotlib figure that a script's function returns, checked and laid out. The sandbox uses this too."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr

from ..core.errors import Declined
from .user_function import UserFunction

Size = tuple[float, float]  # width and height, in inches


def figure_of(
    function: UserFunction, first: Any, arguments: Mapping[str, Any], size: Size, imposed: bool, title: str = ""
) -> Any:
    """Call the function in the present style. `size` is its figure's default, or is `imposed` on it afterwards."""
    import matplotlib

    matplotlib.use("agg")
    from matplotlib import pyplot
    from matplotlib.figure import Figure

    matplotlib.rcParams.update({"figure.figsize": size, "text.parse_math": True})  # as a script's author expects
    _plot_model_dates()
    figure = function(first, **arguments)
    pyplot.close("all")
    with function.blamed():
        if not isinstance(figure, Figure):
            found = "nothing" if figure is None else f"a {type(figure).__name__}"
            raise Declined(f"returned {found}. Return the Matplotlib figure, such as `ax.figure`.")
        if not (figure.images or any(map(_shows_something, figure.axes))):
            raise Declined("drew nothing: its figure has no axes with any data on them.")
    if title:
        figure.suptitle(title, parse_math=False)
    if imposed:
        figure.set_size_inches(size)
    with function.errors_located():
        if _needs_layout(figure, imposed or bool(title)):
            figure.set_layout_engine("tight", pad=0.5)
        figure.draw_without_rendering()  # a fault in a label shows only now
    return figure


def _plot_model_dates() -> None:
    """Let Matplotlib take dates of any calendar, also as the DataArray that `fill_between` passes on."""
    import nc_time_axis
    from matplotlib import units

    class Converter(nc_time_axis.NetCDFTimeConverter):
        @classmethod
        def convert(cls, value: Any, unit: Any, axis: Any) -> Any:
            return super().convert(value.values if isinstance(value, xr.DataArray) else value, unit, axis)

    for date_type, converter in list(units.registry.items()):
        if isinstance(converter, nc_time_axis.NetCDFTimeConverter):
            units.registry[date_type] = Converter()


def _shows_something(axes: Any) -> bool:
    if axes.patches or axes.tables or axes.texts or axes.collections or axes.images:
        return True
    return any(np.isfinite(line.get_xydata()).all(axis=1).any() for line in axes.lines)


def _needs_layout(figure: Any, changed: bool) -> bool:
    """Tell whether labels could be cut off, and fitting them in would undo nothing that the function arranged."""
    from matplotlib.figure import SubplotParams
    from matplotlib.layout_engine import PlaceHolderLayoutEngine

    if figure.legends or not all(axes.get_subplotspec() for axes in figure.axes):
        return False
    engine = figure.get_layout_engine()
    if isinstance(engine, PlaceHolderLayoutEngine):  # as `tight_layout` leaves it
        return changed and engine.colorbar_gridspec
    return engine is None and vars(figure.subplotpars) == vars(SubplotParams())
