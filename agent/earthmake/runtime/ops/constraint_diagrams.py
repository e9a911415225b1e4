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
    """The models' target against their predictor, with the observed predictor and each estimate's interval."""
    results = drawing.unfolded(constraint, ("estimate",))
    targets, predictors = drawing.unfolded(value, (), results.items[0].data), drawing.unfolded(x, ())
    panels = []
    for result in results:
        own = [item for item in targets if all(item.keys.get(key, text) == text for key, text in result.keys.items())]
        along = [Item(item.keys, _predictor(item, predictors)) for item in own]
        draw = partial(_draw, xs=[i.data for i in along], ys=[i.data for i in own], result=result.data)
        name = drawing.label_of(result, drawing.telling_keys(results))
        panels.append(Panel(draw, [*own, *along, result], name, 0.55, 1.9))
    return Drawing(panels, title, width)


def _predictor(item: Item[xr.DataArray], predictors: Value[xr.DataArray]) -> Any:
    """A model's predictor, which as a rule comes from another experiment."""
    keys = {key: label for key, label in item.keys.items() if key not in ("experiment", "variable")}
    return drawing.partner(Item(keys, item.data), predictors, "x")


def _draw(axes: Any, xs: list[xr.DataArray], ys: list[xr.DataArray], result: xr.DataArray) -> None:
    x, y = (np.array([float(number) for number in side]) for side in (xs, ys))
    seen, error = float(result["observed"]), float(result["observed_error"])
    axes.plot(x, y, "o", color=style.ink(0.55), markersize=style.marker(0.8), label="Models")
    if np.isfinite(x + y).all() and np.ptp(x):
        ends = np.array([np.nanmin([*x, seen]), np.nanmax([*x, seen])])
        line = np.polyval(np.polyfit(x, y, 1), ends)
        axes.plot(ends, line, "-", color=style.ink(0.85), linewidth=style.line(0.8), label="Least-squares fit")
    axes.axvline(seen, color=style.ink(), linestyle="--", linewidth=style.line(0.8), label="Observed")
    if error:
        axes.axvspan(seen - error, seen + error, color=style.ink(), alpha=0.1, linewidth=0, label="Its standard error")
    left, right = axes.get_xlim()
    axes.set_xticks([tick for tick in axes.get_xticks() if left <= tick <= right])
    axes.axvline(right, color=style.ink(0.4), linewidth=style.rule(0.6))
    interval = result.attrs["interval"]
    for number, name in enumerate(result["estimate"].values.tolist()):
        one, place = result.isel(estimate=number), right + (right - left) * 0.05 * (number + 1)
        axes.plot(
            [place] * 2, [one["low"], one["high"]], linestyle="-", color=style.colour(number), linewidth=style.line(1.7)
        )
        axes.plot(place, float(one), "D", color=style.colour(number), label=f"{name.title()}, {interval}")
    axes.set(xlabel=drawing.axis_label(*xs), ylabel=drawing.axis_label(*ys), xlim=(left, place + (right - left) / 25))
    style.grid(axes)
