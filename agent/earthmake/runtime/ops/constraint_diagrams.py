"""The figure of an emergent constraint."""

from functools import partial
from typing import Annotated, Any

import numpy as np
import xarray as xr

from ..core.declare import operation
from ..core.errors import Declined
from ..core.grids import SPACE
from ..core.kinds import Kind
from ..core.value import Item, Value
from ..plot import drawing, style
from ..plot.drawing import Title, Width
from ..plot.layout import Drawing, Panel


def _diagram(value: Value[Kind], x: Value[Kind], constraint: Value[Kind], width: str) -> None:
    drawing.inches(width)
    drawing.check_drawable(Value([*value, *constraint]))
    drawing.check_drawable(x)
    if any(item.data.dims & {"time", *SPACE} for item in (*value, *x, *constraint)):
        raise Declined("It draws single numbers. Put `area_mean` before it, and give the constraint `average: true`.")
    for item in constraint:
        item.data.require("estimate")


@operation(gives=_diagram)
def constraint_diagram(
    value: Value,
    x: Annotated[Value, "the step with each model's predictor"],
    constraint: Annotated[Value, "the step from `emergent_constraint`"],
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Draw the models' target against their predictor, with the observed one and each estimate's interval."""
    results = drawing.unfolded(constraint, ("estimate",))
    targets = drawing.unfolded(value, (), results.items[0].data)
    predictors = drawing.unfolded(x, ())
    panels = []
    for result in results:
        ys = [item for item in targets if _went_into(item, result)]
        xs = [Item(item.keys, _predictor(item, predictors)) for item in ys]
        draw = partial(_draw, xs=[item.data for item in xs], ys=[item.data for item in ys], result=result.data)
        name = drawing.label_of(result, drawing.telling_keys(results))
        panels.append(Panel(draw, [*ys, *xs, result], name, aspect=0.55, least_height=1.9))
    return Drawing(panels, title, width)


def _went_into(item: Item[xr.DataArray], result: Item[xr.DataArray]) -> bool:
    """Tell whether an item agrees with a result in the keys that both have."""
    return all(item.keys.get(key, label) == label for key, label in result.keys.items())


def _predictor(item: Item[xr.DataArray], predictors: Value[xr.DataArray]) -> Any:
    """Find a model's predictor, which as a rule comes from another experiment."""
    keys = {key: label for key, label in item.keys.items() if key not in ("experiment", "variable")}
    return drawing.partner(Item(keys, item.data), predictors, "x")


def _draw(axes: Any, xs: list[xr.DataArray], ys: list[xr.DataArray], result: xr.DataArray) -> None:
    x, y = np.array(xs, float), np.array(ys, float)
    observed, error = float(result["observed"]), float(result["observed_error"])
    axes.plot(x, y, "o", color=style.ink(0.55), markersize=style.marker(0.8), label="Models")
    if np.isfinite(x + y).all() and np.ptp(x):
        ends = np.array([np.nanmin([*x, observed]), np.nanmax([*x, observed])])
        line = np.polyval(np.polyfit(x, y, 1), ends)
        axes.plot(ends, line, "-", color=style.ink(0.85), linewidth=style.line(0.8), label="Least-squares fit")
    axes.axvline(observed, color=style.ink(), linestyle="--", linewidth=style.line(0.8), label="Observed")
    if error:
        band = observed - error, observed + error
        axes.axvspan(*band, color=style.ink(), alpha=0.1, linewidth=0, label="Its standard error")
    _draw_estimates(axes, result)
    axes.set(xlabel=drawing.axis_label(*xs), ylabel=drawing.axis_label(*ys))
    style.grid(axes)


def _draw_estimates(axes: Any, result: xr.DataArray) -> None:
    """Draw each estimate with its interval in a margin on the right, where the horizontal axis has no meaning."""
    left, right = axes.get_xlim()
    axes.set_xticks([tick for tick in axes.get_xticks() if left <= tick <= right])
    axes.axvline(right, color=style.ink(0.4), linewidth=style.rule(0.6))
    for number, name in enumerate(result["estimate"].values.tolist()):
        estimate = result.isel(estimate=number)
        place = right + (right - left) * 0.05 * (number + 1)
        colour = style.colour(number)
        ends = [estimate["low"], estimate["high"]]
        axes.plot([place, place], ends, linestyle="-", color=colour, linewidth=style.line(1.7))
        axes.plot(place, float(estimate), "D", color=colour, label=f"{name.title()}, {result.attrs['interval']}")
    axes.set_xlim(left, place + (right - left) / 25)
