"""Line and bar figures."""

from typing import Annotated, Any

import numpy as np
import xarray as xr

from .. import drawing, timeaxis
from ..declare import operation
from ..errors import Declined
from ..grids import SPACE
from ..kinds import Kind
from ..periods import MONTH_NAMES
from ..value import Value

Title = Annotated[str, "the figure's title"]
Overlay = Annotated[Value | None, "a step to draw on top, such as the ensemble mean or observations"]
MOST_IN_LEGEND = 12


def _without_grid(value: Value[Kind], overlay: Value[Kind] | None, *keys: str | None) -> list[Kind]:
    both = Value([*value, *(overlay or ())])
    drawing.check_drawable(both, *keys)
    if any(item.data.dims & set(SPACE) for item in both):
        raise Declined("It cannot draw a grid. Put `area_mean` before it, or use `map`.")
    return [item.data for item in both]


def _series(value: Value[Kind], overlay: Value[Kind] | None, colour: str | None) -> None:
    kinds = _without_grid(value, overlay, colour)
    for kind in kinds:
        kind.require("time", "month")
    if len({"time" in kind.dims for kind in kinds}) > 1:
        raise Declined("It cannot draw a climatology and a dated series on one axis.")


@operation(gives=_series)
def series(
    value: Value,
    overlay: Overlay = None,
    colour: Annotated[str | None, "the key that colours the lines"] = None,
    title: Title = "",
) -> Any:
    """A line for each item against time, or against the month for a climatology. Intervals are shaded."""
    lines = drawing.unfolded(value, ("time", "month"))
    first = lines.items[0].data
    figure = drawing.new_figure(3.9)
    axes = figure.add_subplot()
    keys = [colour] if colour else drawing.telling_keys(lines)
    groups = list(dict.fromkeys(drawing.label_of(item, keys) for item in lines))
    crowded = len(groups) > MOST_IN_LEGEND
    colours = dict(zip(groups, ["0.6"] * len(groups) if crowded else drawing.colours(len(groups)), strict=True))
    thin = {"linewidth": 0.5, "alpha": 0.55} if len(lines) > MOST_IN_LEGEND or overlay else {"linewidth": 1.3}
    for item in lines:
        group = drawing.label_of(item, keys)
        label = f"Each of {len(lines)} series" if crowded else group or item.keys.get("dataset", "")
        _line(axes, item.data, color=colours[group], label=label or drawing.ensemble_label(item), **thin)
    tops = drawing.unfolded(overlay, ("time", "month"), first) if overlay else Value([])
    for number, item in enumerate(tops):
        own = None if crowded or not colour else colours.get(item.keys.get(colour, ""))
        name = item.keys.get("dataset") or drawing.ensemble_label(item)
        extra = drawing.label_of(item, [key for key in drawing.telling_keys(tops) if key != "dataset"])
        dashes = "-" if own else ("-", "--", ":", "-.")[number % 4]
        _line(axes, item.data, color=own or "black", linestyle=dashes, linewidth=1.8, label=f"{name} {extra}".strip())
    if "month" in first.dims:
        axes.set_xticks(range(1, 13), MONTH_NAMES)
    else:
        axes.set_xlabel("Year")
        axes.xaxis.get_major_locator().set_params(integer=first.attrs["frequency"] == "yr")
    if first.attrs.get("difference"):
        axes.axhline(0, color="0.3", linewidth=0.5)
    axes.set(ylabel=drawing.axis_label(first, 45), title=drawing.heading(title))
    axes.margins(x=0.01)
    axes.grid(axis="y")
    _legend(figure, axes)
    return figure


def _bars(value: Value[Kind], overlay: Value[Kind] | None, x: str | None, colour: str | None) -> None:
    if any("time" in kind.dims for kind in _without_grid(value, overlay, x, colour)):
        raise Declined("It draws single numbers. Put `time_mean` or `trend` before it, or use `series`.")


@operation(gives=_bars)
def bars(
    value: Value,
    overlay: Overlay = None,
    x: Annotated[str | None, "the key that names the bars"] = None,
    colour: Annotated[str | None, "the key that colours the bars"] = None,
    title: Title = "",
) -> Any:
    """A horizontal bar for each number, with its interval, sorted by size.

    Values that lie far from zero, such as temperatures in K, are drawn as dots.
    """
    numbers = drawing.unfolded(value, ())
    first = numbers.items[0].data
    keys = drawing.telling_keys(numbers, x)
    colour = colour or (keys[-1] if len(keys) > 1 and len(numbers.labels(keys[-1])) <= MOST_IN_LEGEND else None)
    row_keys = [key for key in dict.fromkeys([x, *keys]) if key and key != colour] or keys or ["dataset"]
    rows: dict[str, list[Any]] = {}
    for item in numbers:
        rows.setdefault(drawing.label_of(item, row_keys) or drawing.ensemble_label(item), []).append(item)
    names = list(rows)
    if row_keys[0] == "dataset":
        names.sort(key=lambda name: -np.nan_to_num([float(item.data) for item in rows[name]]).mean())
    groups = (numbers.labels(colour) if colour else None) or [""]
    colours = dict(zip(groups, drawing.colours(len(groups)), strict=True))
    every = np.array([float(item.data) for item in numbers])
    dots = not first.attrs.get("difference") and np.nanmin(every) > 0.7 * np.nanmax(every) > 0
    most = max(len(items) for items in rows.values())
    figure = drawing.new_figure(min(1.5 + len(names) * (0.06 + 0.09 * most), 30))
    axes = figure.add_subplot()
    for row, name in enumerate(names):
        for place, item in enumerate(rows[name]):
            y, number = row + 0.8 * ((place + 0.5) / len(rows[name]) - 0.5), float(item.data)
            group = item.keys.get(colour or "", "")
            style = {"color": colours.get(group, "0.5"), "label": group}
            if np.isnan(number):
                axes.text(0.01, y, "no value", transform=axes.get_yaxis_transform(), va="center", size=6, color="0.4")
            elif dots:
                axes.plot(number, y, "o", markersize=4, **style)
            else:
                axes.barh(y, number, 0.8 / most, alpha=0.75, **style)
            if "low" in item.data.coords:
                limits = float(item.data["low"]), float(item.data["high"])
                axes.plot(limits, (y, y), color="0.15", linewidth=0.8, label=item.data.attrs.get("interval", ""))
    tops = drawing.unfolded(overlay, (), first) if overlay else Value([])
    for item in tops:
        label = item.keys.get("dataset") or drawing.ensemble_label(item)
        label += " " + drawing.label_of(item, [key for key in drawing.telling_keys(tops) if key != "dataset"])
        own = colours.get(item.keys.get(colour or "", "-"), "black")
        axes.axvline(float(item.data), color=own, linestyle="--", linewidth=1.2, label=label.strip())
    if not dots:
        axes.axvline(0, color="0.3", linewidth=0.6)
    axes.set_yticks(range(len(names)), names, size=7.5)
    axes.set(xlabel=drawing.axis_label(first, 90), ylim=(len(names) - 0.4, -0.6))
    figure.suptitle(drawing.heading(title), size=10)
    axes.grid(axis="both" if dots else "x")
    _legend(figure, axes)
    return figure


def _line(axes: Any, data: xr.DataArray, **style: Any) -> None:
    if "month" in data.dims:
        x = data["month"].values
    else:
        x = timeaxis.years(data) if data.attrs["frequency"] == "yr" else timeaxis.decimal_years(data)
    axes.plot(x, data.values, marker="o" if len(x) == 1 else "", **style)
    if "low" in data.coords:
        label = data.attrs.get("interval", "")
        axes.fill_between(x, data["low"], data["high"], color=style["color"], alpha=0.2, linewidth=0, label=label)


def _legend(figure: Any, axes: Any) -> None:
    handles, labels = axes.get_legend_handles_labels()
    if entries := {label: handle for handle, label in zip(handles, labels, strict=True) if label}:
        columns = max(1, min(len(entries), 100 // (max(map(len, entries)) + 6)))
        figure.legend(entries.values(), entries.keys(), loc="outside lower center", ncols=columns, fontsize=7.5)
