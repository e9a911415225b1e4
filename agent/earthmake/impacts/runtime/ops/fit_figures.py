"""The figures of a fitted distribution."""

from functools import partial
from typing import Annotated, Any

import numpy as np
import xarray as xr

from ....runtime.core.declare import operation
from ....runtime.core.kinds import Kind
from ....runtime.core.value import Item, Value
from ....runtime.plot import drawing, style
from ....runtime.plot.drawing import Title, Width
from ....runtime.plot.layout import Drawing, Panel
from ..fits import Fit, interval, require_one_series
from .event_attribution import Climates, Warming
from .return_periods import Level

PERIODS = np.geomspace(1.05, 1000, 60)  # years


def _of_fits(value: Value[Kind], width: str) -> None:
    drawing.inches(width)
    drawing.check_panels(len(value))
    for item in value:
        require_one_series(item.data)


@operation(gives=_of_fits)
def return_level_plot(
    value: Value,
    counterfactual: Annotated[bool, "also draw the climate without the warming so far"] = False,
    warming: Warming = None,
    mark: Level = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Each fit's return levels with their 95% interval, the values that it was fitted to, and the event."""
    panels = []
    for item in value:
        fit, curves = Fit.of(item.data), []
        climates = {f"Climate of {fit.year}" if fit.covariate_units else "Fit": 0.0}
        if counterfactual:
            cooler = Climates.of([fit], warming).cooler
            climates[f"{-cooler:.2g} K cooler"] = cooler
        for label, warmer in climates.items():
            estimate, low, high = interval(fit.distribution(item.data.values, None, warmer).level(1 / PERIODS).T, 0.95)
            curve = _along_periods(item.data, PERIODS, estimate)
            curve = curve.assign_coords(low=("return_period", low), high=("return_period", high))
            curves.append(Item({**item.keys, "label": label}, curve))
        points = [Item({**item.keys, "label": label}, _ranked(item.data, warmer)) for label, warmer in climates.items()]
        event = fit.event(item.data.values[0], mark) if fit.has_event or mark is not None else np.nan
        name = f"Event of {fit.year}" if mark is None else "Event"
        draw = partial(_draw_levels, curves=curves, points=points, event=(name, np.asarray(event).item()))
        explanation = "Bands are 95% intervals, and dots the record's values by rank"
        explanation += ", moved to each climate along the fit" * bool(fit.covariate_units)
        shown = [*curves, Item({**item.keys, "label": "Record"}, points[0].data)]
        panels.append(Panel(draw, shown, _panel_title(item, value), 0.55, explanation=explanation))
    return Drawing(panels, title, width)


@operation(gives=_of_fits)
def quantile_plot(value: Value, title: Title = "", width: Width = "single") -> Drawing:
    """The values of each record against the fit's quantiles of the same rank. A good fit follows the diagonal."""
    panels = []
    for item in value:
        ranked = _ranked(item.data, 0)
        levels = Fit.of(item.data).distribution(item.data.values[0]).level(1 / ranked["return_period"].values)
        fitted = ranked.copy(data=levels)
        shown = [Item({**item.keys, "label": "Record"}, ranked), Item({**item.keys, "label": "Fit"}, fitted)]
        draw = partial(_draw_quantiles, fitted=fitted, ranked=ranked)
        panels.append(Panel(draw, shown, _panel_title(item, value), 0.8, explanation="A good fit follows the line"))
    return Drawing(panels, title, width)


def _panel_title(item: Item[xr.DataArray], value: Value[xr.DataArray]) -> str:
    name = drawing.label_of(item, drawing.telling_keys(value))
    return f"{name} (no fit)".strip() if "reason" in item.data.attrs else name


def _along_periods(data: xr.DataArray, periods: np.ndarray, levels: np.ndarray) -> xr.DataArray:
    return xr.DataArray(levels, {"return_period": periods}, "return_period", attrs=data.attrs | {"fit": ""})


def _ranked(data: xr.DataArray, warmer: float) -> xr.DataArray:
    """Move the fitted values to one climate, each at its own chance, and give each the return period of its rank."""
    fit, estimate = Fit.of(data), data.values[0]
    if fit.sample is None:
        return _along_periods(data, PERIODS, PERIODS * np.nan)
    sample, is_value = fit.sample, ~fit.sample.is_threshold
    chances = fit.model.at(estimate[:-2], sample.covariates).chance(sample.values)[is_value]
    levels = fit.distribution(estimate, None, warmer).level(np.sort(chances))
    values_a_year = len(levels) / len(np.unique(sample.years))
    return _along_periods(data, (len(levels) + 1) / np.arange(1, len(levels) + 1) / values_a_year, levels)


def _draw_levels(
    axes: Any, curves: list[Item[xr.DataArray]], points: list[Item[xr.DataArray]], event: tuple[str, float]
) -> None:
    for place, (curve, ranked) in enumerate(zip(curves, points, strict=True)):
        colour, fitted = style.colour(len(curves) - 1 - place), curve.data
        axes.fill_between(PERIODS, fitted["low"], fitted["high"], color=colour, alpha=0.18, linewidth=0)
        axes.plot(PERIODS, fitted, "-", color=colour, label=curve.keys["label"])
        shown = ranked.data.where(ranked.data["return_period"] >= 1)
        axes.plot(shown["return_period"], shown, "o", color=colour, markersize=style.marker(0.5))
    if np.isfinite(event[1]):
        axes.axhline(event[1], color=style.ink(), linestyle="--", linewidth=style.line(0.8), label=event[0])
    axes.set(xscale="log", xlim=(1, PERIODS[-1]), xlabel="Return period (years)")
    axes.set_ylabel(drawing.axis_label(curves[0].data.assign_attrs(long_name="return level")))
    axes.xaxis.set_major_formatter("{x:g}")
    style.grid(axes)


def _draw_quantiles(axes: Any, fitted: xr.DataArray, ranked: xr.DataArray) -> None:
    axes.plot(fitted, fitted, "-", color=style.ink(0.6), linewidth=style.line(0.8))
    axes.plot(fitted, ranked, "o", color=style.colour(0), markersize=style.marker(0.6))
    axes.set_xlabel(drawing.axis_label(fitted.assign_attrs(long_name="fitted quantile")))
    axes.set_ylabel(drawing.axis_label(ranked.assign_attrs(long_name="record")))
    style.grid(axes)
