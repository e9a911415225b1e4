"""The bars of an attribution."""

from functools import partial
from typing import Annotated, Any

import numpy as np
import xarray as xr

from ....runtime.core import units
from ....runtime.core.align import in_units
from ....runtime.core.declare import operation
from ....runtime.core.errors import Declined
from ....runtime.core.kinds import Kind
from ....runtime.core.value import Item, Value
from ....runtime.plot import drawing, style
from ....runtime.plot.drawing import Title, Width
from ....runtime.plot.layout import Drawing, Panel
from .. import synthesis as combine
from ..statements import LARGEST


def _bars(
    value: Value[Kind],
    observations: Value[Kind] | None,
    models: Value[Kind] | None,
    beside: Value[Kind] | None,
    width: str,
) -> None:
    drawing.inches(width)
    first = value.items[0].data
    if len(value) > 1 and (observations or models):
        raise Declined("It draws one synthesis. Select it first.")
    for item in (*value, *(observations or ()), *(models or ()), *(beside or ())):
        if item.data.dims - {"evidence"}:
            raise Declined("It draws single numbers. Reduce each value to one first.")
        if item.data.units and first.units:
            units.conversion(item.data.units, first.units)


@operation(gives=_bars)
def synthesis_bars(
    value: Value,
    observations: Annotated[Value | None, "the step with the result of each observed dataset"] = None,
    models: Annotated[Value | None, "the step with the result of each model"] = None,
    beside: Annotated[Value | None, "any other change to set beside them, as that of a simulated storyline"] = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """The usual bars of an attribution: each dataset's interval, those of observations and models, and the synthesis.

    It draws the result of `synthesis`, or without one that of `probability_ratio` or `intensity_change`.
    """
    first = value.items[0].data
    means = {}
    if "evidence" in first.dims:
        means = {name: first.sel(evidence=name) for name in first["evidence"].values.tolist()}
    else:
        observations = value
    bars = []
    for group, each in (("observations", observations), ("models", models)):
        bars += _named_bars(each, group, first)
        if group in means and (each is None or len(each) > 1):
            bars.append(Item({"label": group.title(), "group": group, "role": "mean"}, means[group]))
    if "synthesis" in means:
        bars.append(Item({"label": "Synthesis", "group": "synthesis", "role": "mean"}, means["synthesis"]))
    if len(means) == 3:
        bars.append(Item({"label": "Unweighted", "group": "synthesis"}, _unweighted(means)))
    bars += _named_bars(beside, "beside", first)
    explanation = (
        "Bars are intervals, darker for a mean, and dots the estimates. An arrow points to a value beyond the axis"
    )
    draw = partial(_draw_bars, bars=bars, first=first)
    panel = Panel(
        draw, bars, aspect=0.2, least_height=0.9 + 0.2 * len(bars), explanation=explanation, takes_labels=True
    )
    return Drawing([panel], title, width)


def _named_bars(results: Value[xr.DataArray] | None, group: str, like: xr.DataArray) -> list[Item[xr.DataArray]]:
    bars = []
    for item, label in zip(results or (), drawing.own_labels(list(results or ())), strict=True):
        if group == "beside":
            label = f"For comparison: {label if item.keys else drawing.quantity_name(item.data)}"
        data = in_units(item.data.compute().assign_attrs(difference=1), like.attrs["units"])
        bars.append(Item({**item.keys, "label": label, "group": group}, data))
    return bars


def _unweighted(means: dict[str, xr.DataArray]) -> xr.DataArray:
    rows = np.array([combine.made_finite(combine.as_row(means[name])) for name in ("observations", "models")])
    estimate, low, high = combine.from_rows(combine.unweighted(rows), means["models"].attrs["measure"])
    return xr.DataArray(estimate, {"low": low, "high": high}, attrs=means["models"].attrs)


def _draw_bars(axes: Any, bars: list[Item[xr.DataArray]], first: xr.DataArray, renamed: Any) -> None:
    is_ratio = not first.attrs["difference"]
    rows = np.array([_estimate_and_ends(bar.data) for bar in bars])
    left, right = _limits(rows, is_ratio)
    colours = {"observations": 0, "models": 1, "beside": 2, "synthesis": 3}
    for place, (bar, row) in enumerate(zip(bars, rows, strict=True)):
        if np.isnan(row[0]):
            middle = axes.get_yaxis_transform()
            axes.text(0.01, place, "no result", transform=middle, va="center", size=style.small(), color=style.ink(0.6))
            continue
        estimate, low, high = np.clip(row, left, right)
        colour = style.colour(colours[bar.keys["group"]])
        strength = 0.9 if "role" in bar.keys else 0.45
        axes.fill_betweenx([place - 0.3, place + 0.3], low, high, color=colour, alpha=strength, linewidth=0)
        if row[2] > right:
            axes.plot(right, place, ">", color=colour, clip_on=False)
        elif row[1] < left:
            axes.plot(left, place, "<", color=colour, clip_on=False)
        mark = "o"
        if estimate != row[0]:  # it lies beyond the axis
            mark = ">" if row[0] > right else "<"
        axes.plot(estimate, place, mark, color=style.ink(), markersize=style.marker(0.8), clip_on=False)
    axes.axvline(float(is_ratio), color=style.ink(0.85), linestyle=":", linewidth=style.line(0.8))
    axes.set(xscale="log" if is_ratio else "linear", xlim=(left, right), ylim=(len(bars) - 0.4, -0.6))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_xlabel(drawing.axis_label(first))
    drawing.name_rows(axes.yaxis, [renamed(bar.keys["label"]) for bar in bars])
    style.grid(axes, "x")


def _estimate_and_ends(result: xr.DataArray) -> tuple[float, float, float]:
    """Give a number and its interval, which has no length where it has none."""
    return float(result), float(result.coords.get("low", result)), float(result.coords.get("high", result))


def _limits(rows: np.ndarray, is_ratio: bool) -> tuple[float, float]:
    """Choose an axis that shows no change, and all that is finite and within reason."""
    if is_ratio:
        shown = np.clip(np.append(rows[~np.isnan(rows)], [0.3, 3]), 1 / LARGEST, LARGEST)
        return shown.min() / 3, shown.max() * 3
    shown = np.append(rows[np.isfinite(rows)], 0)
    margin = 0.1 * np.ptp(shown) or 1
    return shown.min() - margin, shown.max() + margin
