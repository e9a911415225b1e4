"""A figure that a script draws. It is saved as it is, or drawn into a panel of another figure.

From the sandbox only pixels come back, since a PDF or SVG file can carry more than a picture.
"""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from functools import cache, partial
from itertools import chain
from typing import Any

import numpy as np
import xarray as xr

from ..core.errors import Declined
from ..core.figure_options import height_in_inches
from ..core.labelled import labelled
from ..core.value import Value
from ..core.wording import capitalised
from ..job.sandbox import Sandbox
from ..job.user_figure import Size, figure_of
from ..job.user_function import UserFunction
from . import drawing, style
from .panels import Drawing, Panel

ASPECT = 0.55  # height over width, where the function sets no size
PANEL_SIZE = (3.5, 2.4)  # inches: near enough to measure the margins that a figure's labels take
Maker = Callable[[Size, bool], Any]  # gives a figure of a size, which is only its default unless it is imposed


def figure_script(file: str, function: str, limits: dict[str, Any] | None = None) -> Callable[..., Drawing]:
    """Make a figure's operation of a function in a file. With `limits` it runs in the sandbox."""
    written = UserFunction.read(file, function)

    def operation(
        value: Value[xr.DataArray],
        /,
        parameters: Mapping[str, Any] | None = None,
        title: str = "",
        width: str = "double",
        draw_title: bool = False,
        **given: Any,
    ) -> Drawing:
        inputs = {name: other for name, other in given.items() if isinstance(other, Value)}
        options = {name: option for name, option in given.items() if name not in inputs}

        def make(size: Size, imposed: bool, heading: str = "") -> Any:
            first = labelled(value).compute()
            arguments = dict(parameters or {})
            for name, other in inputs.items():
                arguments[name] = labelled(other).compute()
            if heading:
                points, weight = style.points("figure.titlesize"), style.setting("figure.titleweight")
                heading = style.wrapped(heading, size[0] - 0.15, points, weight)
            if limits is None:
                return figure_of(written, first, arguments, size, imposed, heading)
            return _from_sandbox(
                written, limits, first=first, arguments=arguments, size=size, imposed=imposed, title=heading
            )

        inches = drawing.inches(width)
        shown = list(chain(value, *inputs.values()))
        panel = Panel(partial(_draw_as_panel, make=make), shown, aspect=ASPECT, least_height=2.0)
        height = max(inches * ASPECT, 2.4)
        if "height" in options:
            height = height_in_inches(options["height"])
        drawn = Drawing([panel], title, width).labelled(value, options)
        heading = capitalised(drawn.title) if draw_title else ""
        return replace(drawn, whole=partial(make, (inches, height), False, heading))

    return operation


def _from_sandbox(function: UserFunction, limits: dict[str, Any], **request: Any) -> Any:
    """Have the figure drawn in the sandbox, in the present style, and make one that shows its pixels."""
    import matplotlib
    from matplotlib.figure import Figure

    settings: dict[str, Any] = {}
    for name, setting in matplotlib.rcParams.copy().find_all("^(?!backend)").items():
        if setting != matplotlib.rcParamsDefault[name]:
            settings[name] = str(setting) if name == "axes.prop_cycle" else setting
    dpi = matplotlib.rcParams["savefig.dpi"]
    sandbox = Sandbox(function.code, **limits)
    pixels = sandbox.ask("draw", function=asdict(function), style=settings, dpi=dpi, **request)
    sandbox.close()
    if not isinstance(pixels, xr.DataArray) or pixels.dtype != np.uint8 or pixels.shape[2:] != (4,):
        raise Declined(f"{function.file} gave no picture.")
    figure = Figure(figsize=(pixels.shape[1] / dpi, pixels.shape[0] / dpi))
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1))
    axes.imshow(pixels.values, aspect="auto", interpolation="none", origin="upper")
    axes.set_axis_off()
    return figure


def _draw_as_panel(axes: Any, make: Maker) -> None:
    """Put a whole figure where these axes are, with its own axes in line with those of the other panels."""
    import matplotlib
    from matplotlib.artist import Artist
    from matplotlib.transforms import Bbox

    settings = matplotlib.rcParams.copy()

    @cache
    def at_size(size: Size) -> Any:
        with matplotlib.rc_context(settings):  # what the function sets stays with it
            return make(size, True)

    inner = Bbox.union([each.get_position(original=True) for each in at_size(PANEL_SIZE).axes or [axes]])
    # Its labels reach out beyond these axes on three sides. Above them stands the panel's letter.
    margins = np.array([[-inner.x0, -inner.y0], [1 - inner.x1, 0]]) * PANEL_SIZE

    class Inset(Artist):
        """Makes the figure only when it is drawn, since the page's layout decides its size."""

        def get_window_extent(self, renderer: Any = None) -> Bbox:
            return Bbox(axes.bbox.get_points() + margins * axes.figure.dpi)

        def draw(self, renderer: Any) -> None:
            box = self.get_window_extent().get_points() / axes.figure.dpi
            figure = at_size(tuple(np.ptp(box, axis=0).round(2).tolist()))
            for artist in figure.findobj(Artist.get_rasterized):  # they would be placed at the wrong resolution
                artist.set_rasterized(False)
            figure.set_layout_engine("none")
            figure.set_frameon(False)
            figure.dpi = axes.figure.dpi
            figure.bbox_inches.set_points(box)
            figure.draw(renderer)

    axes.set_axis_off()
    axes.add_artist(Inset()).set_clip_on(False)
