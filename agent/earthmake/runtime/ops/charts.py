"""Line and bar figures."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
import xarray as xr

from ..core import timeaxis
from ..core.declare import operation
from ..core.errors import Declined
from ..core.grids import SPACE
from ..core.kinds import Kind
from ..core.periods import MONTH_NAMES
from ..core.value import Item, Value
from ..plot import drawing, overlays
from ..plot.drawing import Limits, Title, Width
from ..plot.layout import Drawing, Panel

Overlay = Annotated[Value | None, "a step to draw on top, such as the ensemble mean"]
Reference = Annotated[Value | None, "a step to draw on top in black, such as observations"]
Kinds = Value[Kind] | None
MOST_IN_LEGEND = 12
DASHES = ("-", "--", ":", "-.")
MEAN_COLOUR = "#D55E00"


def _without_grid(*values: Kinds, keys: tuple[str | None, ...], limits: Any, width: str) -> list[Kind]:
    every = Value([item for value in values for item in value or ()])
    drawing.check_drawable(every, *keys)
    drawing.check_limits(limits)
    drawing.inches(width)
    if any(item.data.dims & set(SPACE) for item in every):
        raise Declined("It cannot draw a grid. Put `area_mean` before it, or use `map`.")
    return [item.data for item in every]


def _series(value: Kinds, overlay: Kinds, reference: Kinds, colour: str | None, limits: Any, width: str) -> None:
    kinds = _without_grid(value, overlay, reference, keys=(colour,), limits=limits, width=width)
    for kind in kinds:
        kind.require("time", "month")
    if len({"time" in kind.dims for kind in kinds}) > 1:
        raise Declined("It cannot draw a climatology and a dated series on one axis.")


@operation(gives=_series)
def series(
    value: Value,
    overlay: Overlay = None,
    reference: Reference = None,
    colour: Annotated[str | None, "the key that colours the lines"] = None,
    mark: Annotated[Literal["min", "max"] | None, "mark this extreme of each line, with its value and time"] = None,
    limits: Limits = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """A line for each item against time, or against the month for a climatology. Intervals are shaded."""
    lines = drawing.unfolded(value, ("time", "month"))
    first = lines.items[0].data
    tops, references = (drawing.unfolded(top or Value([]), ("time", "month"), first) for top in (overlay, reference))
    if colour == "experiment":
        lines, tops = _unspliced(lines), _unspliced(tops)
    keys = [colour] if colour else drawing.telling_keys(lines)
    keys = list(dict.fromkeys([*keys, "domain"])) if keys else keys
    groups = list(dict.fromkeys(drawing.label_of(item, keys) for item in lines))
    crowded = len(groups) > MOST_IN_LEGEND
    colours = dict.fromkeys(groups, "0.6") if crowded else drawing.colours_of(groups)
    thin = {"linewidth": 0.5, "alpha": 0.6} if len(lines) > MOST_IN_LEGEND or overlay else {"linewidth": 1.2}
    hourly = all(item.data.attrs.get("frequency") == timeaxis.INSTANT for item in (*lines, *tops, *references))
    origin = timeaxis.origin([item.data for item in (*lines, *tops, *references)]) if hourly else None
    along = partial(timeaxis.hours, since=origin) if hourly else _calendar_positions

    def draw(axes: Any) -> None:
        for item in lines:
            group = drawing.label_of(item, keys)
            label = f"Each of {len(lines)} series" if crowded else group or drawing.name_of(item, [])
            _line(axes, item.data, along, color=colours[group], label=label, **thin)
        for item in lines if mark and not crowded else ():
            name = drawing.label_of(item, drawing.telling_keys(lines))
            overlays.mark_on_line(axes, along(item.data), item.data, str(mark), name)
        for number, item in enumerate(tops):
            own = None if crowded or not colour else colours.get(item.keys.get(colour, ""))
            plain = ("#B2182B" if reference else "black", DASHES[number % 4])
            style = dict(zip(("color", "linestyle"), (own, "-") if own else plain, strict=True))
            _line(
                axes, item.data, along, linewidth=1.8, label=drawing.name_of(item, drawing.telling_keys(tops)), **style
            )
        for number, item in enumerate(references):
            label = drawing.name_of(item, drawing.telling_keys(references))
            _line(axes, item.data, along, color="black", linestyle=DASHES[number % 4], linewidth=1.4, label=label)
        if "month" in first.dims:
            axes.set_xticks(range(1, 13), [name[0] for name in MONTH_NAMES])
        else:
            axes.xaxis.get_major_locator().set_params(integer=first.attrs["frequency"] == "yr")
        if first.attrs.get("difference"):
            axes.axhline(0, color="0.3", linewidth=0.5)
        axes.margins(x=0.01)
        axes.set(
            xlabel="Month" if "month" in first.dims else "Year",
            ylabel=drawing.shared_label(lines),
            ylim=limits,
        )
        axes.grid(axis="y")
        if hourly:
            overlays.label_hours(axes.xaxis, origin)
        if "reason" in first.attrs and all(item.data.isnull().all() for item in lines):
            axes.set(xlim=along(first)[[0, -1]] + [0, 1e-6], yticks=[])
            overlays.remark(axes, first.attrs["reason"])

    return Drawing([Panel(draw, [*lines, *tops, *references], least_height=2.4)], title, width)


def _unspliced(value: Value[xr.DataArray]) -> Value[xr.DataArray]:
    """Scenarios that were spliced, with their historical part as a line of its own, once."""
    past, rest = {}, []
    for item in value:
        early = timeaxis.years(item.data) < item.data.attrs.get("scenario_from", 0) if "time" in item.data.dims else []
        if 1 < np.sum(early) < len(early):
            keys = {**item.keys, "experiment": "historical"}
            past[tuple(keys.values())] = Item(keys, item.data[early])
            item = Item(item.keys, item.data[np.sum(early) - 1 :])  # one step before, so that the lines meet
        rest.append(item)
    return Value([*past.values(), *rest])


def _bars(
    value: Kinds, overlay: Kinds, reference: Kinds, x: str | None, colour: str | None, limits: Any, width: str
) -> None:
    kinds = _without_grid(value, overlay, reference, keys=(x, colour), limits=limits, width=width)
    if any("time" in kind.dims for kind in kinds):
        raise Declined("It draws single numbers. Put `time_mean` or `trend` before it, or use `series`.")


@operation(gives=_bars)
def bars(
    value: Value,
    overlay: Overlay = None,
    reference: Reference = None,
    x: Annotated[str | None, "the key that names the bars"] = None,
    colour: Annotated[str | None, "the key that colours the bars"] = None,
    limits: Limits = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """A horizontal bar for each number, with its interval. Datasets are sorted by size.

    Values that lie far from zero, such as temperatures in K, are drawn as dots.
    """
    numbers = drawing.unfolded(value, ())
    first = numbers.items[0].data
    tops, references = (drawing.unfolded(top or Value([]), (), first) for top in (overlay, reference))
    keys = drawing.telling_keys(numbers, x)
    colour = colour or (keys[-1] if len(keys) > 1 and len(numbers.labels(keys[-1])) <= MOST_IN_LEGEND else None)
    row_keys = [key for key in dict.fromkeys([x, *keys]) if key and key != colour] or keys or ["dataset"]
    rows: dict[str, list[Item[xr.DataArray]]] = {}
    for item in numbers:
        rows.setdefault(drawing.label_of(item, row_keys) or drawing.ensemble_label(item), []).append(item)
    names = list(rows)
    if row_keys[0] == "dataset":
        names.sort(key=lambda name: -np.nan_to_num([float(item.data) for item in rows[name]]).mean())
    colours = drawing.colours_of((numbers.labels(colour) if colour else None) or [""])
    sizes = np.array([float(item.data) for item in numbers])
    far = not first.attrs.get("difference") and np.nanmin(sizes) > 0.7 * np.nanmax(sizes) > 0
    dots = far or bool(limits and not limits[0] <= 0 <= limits[1])  # a bar must start at zero
    most = max(len(items) for items in rows.values())

    def draw(axes: Any) -> None:
        for row, name in enumerate(names):
            for place, item in enumerate(rows[name]):
                group = item.keys.get(colour or "", "")
                y = row + 0.8 * ((place + 0.5) / len(rows[name]) - 0.5)
                _bar(axes, item.data, y, 0 if dots else 0.8 / most, color=colours.get(group, "0.5"), label=group)
        for item in tops:
            own = colours.get(item.keys.get(colour or "", "-"), MEAN_COLOUR)
            _rule(axes, item.data, drawing.name_of(item, drawing.telling_keys(tops)), own, "--", len(tops) == 1)
        for number, item in enumerate(references):
            label = drawing.name_of(item, drawing.telling_keys(references))
            _rule(axes, item.data, label, "black", DASHES[number % 4], len(references) == 1)
        if not dots:
            axes.axvline(0, color="0.3", linewidth=0.6)
        axes.set_yticks(range(len(names)), names, size=7)
        axes.set(xlabel=drawing.shared_label(numbers), xlim=limits, ylim=(len(names) - 0.4, -0.6))
        axes.grid(axis="both" if dots else "x")

    height = min(0.8 + len(names) * (0.06 + 0.08 * most), 30)
    return Drawing([Panel(draw, [*numbers, *tops, *references], aspect=0, least_height=height)], title, width)


def _bar(axes: Any, data: xr.DataArray, y: float, thickness: float, **style: Any) -> None:
    if np.isnan(float(data)):
        axes.text(0.01, y, "no value", transform=axes.get_yaxis_transform(), va="center", size=6, color="0.4")
    elif thickness:
        axes.barh(y, float(data), thickness, alpha=0.75, **style)
    else:
        axes.plot(float(data), y, "o", markersize=4, **style)
    if "low" in data.coords:
        ends = float(data["low"]), float(data["high"])
        axes.plot(ends, (y, y), color="0.15", linewidth=0.8, label=data.attrs.get("interval", "Interval"))


def _rule(axes: Any, data: xr.DataArray, label: str, colour: Any, dashes: str, shaded: bool) -> None:
    axes.axvline(float(data), color=colour, linestyle=dashes, linewidth=1.2, label=label)
    if shaded and "low" in data.coords and np.isfinite(float(data["low"])):
        label = f"Its {data.attrs.get('interval', 'interval')}"
        axes.axvspan(float(data["low"]), float(data["high"]), color=colour, alpha=0.12, linewidth=0, label=label)


def _calendar_positions(data: xr.DataArray) -> np.ndarray:
    if "month" in data.dims:
        return data["month"].values
    return timeaxis.years(data) if data.attrs["frequency"] == "yr" else timeaxis.decimal_years(data)


def _line(axes: Any, data: xr.DataArray, along: Callable[[xr.DataArray], np.ndarray], **style: Any) -> None:
    x = along(data)
    sparse = len(x) == 1 or (len(x) < 30 and data.attrs.get("frequency") == timeaxis.INSTANT)
    axes.plot(x, data.values, marker="o" if sparse else "", markersize=6 if len(x) == 1 else 2.5, **style)
    if "low" in data.coords:
        axes.fill_between(x, data["low"], data["high"], color=style["color"], alpha=0.2, linewidth=0)
        axes.fill_between([], [], color="0.85", label=data.attrs.get("interval", "Interval"))
