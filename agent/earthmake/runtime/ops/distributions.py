"""Figures of how values are distributed: box and whisker, histogram and density."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Annotated, Any

import numpy as np
import xarray as xr

from ..core.declare import operation
from ..core.errors import Declined
from ..core.grids import SPACE
from ..core.kinds import Kind
from ..core.labels import fields_of
from ..core.value import Item, Value
from ..core.wording import pretty_units
from ..plot import drawing, style
from ..plot.drawing import Limits, Title, Width
from ..plot.layout import Drawing, Panel
from ..plot.lines import LEGEND_LIMIT, zero_line
from ..plot.pens import Choices, ColoursByKey, LineStyles, colours_for, pens_for
from ..plot.scales import CYCLES

Kinds = Value[Kind] | None
By = Annotated[str | None, "a key for whose labels to draw separately, such as dataset to pool only its members"]
Reference = Annotated[Value | None, "a step to add in black, such as observations"]
POOLED = ("dataset", "member")  # single numbers that differ only in these keys make one sample
WITHIN = ("time", *SPACE)
POINT_LIMIT = 60
BIN_LIMIT = 500
BOX_STATISTICS = ("lower whisker", "lower quartile", "median", "upper quartile", "upper whisker")


@dataclass(frozen=True)
class Sample:
    item: Item[xr.DataArray]  # with the keys that all its values share
    label: str
    values: np.ndarray
    weights: np.ndarray
    is_reference: bool

    def derived(self, numbers: Any, dim: str, labels: Any, **attrs: str) -> Item[xr.DataArray]:
        """Make an item of numbers that were computed from the sample, to be saved with the figure."""
        coords = {dim: labels, "n": self.values.size}
        data = xr.DataArray(numbers, dims=dim, coords=coords, attrs=self.item.data.attrs | attrs)
        return Item({**self.item.keys, "label": self.label}, data)

    def pen(self, usual: dict[str, Any], choices: Choices) -> dict[str, Any]:
        if self.is_reference:
            return {"color": style.ink()} | choices.of(self.item, "reference")
        return usual | choices.of(self.item)


def _check_samples(value: Value[Kind], reference: Kinds, by: str | None, choices: Choices, limits: Limits) -> None:
    every = Value([*value, *(reference or ())])
    drawing.check_drawable(every, by)
    drawing.check_limits(limits)
    choices.check(every)
    for item in every:
        if item.data.scale in CYCLES:
            raise Declined(f"A {item.data.scale} wraps around, so its values have no order to be drawn in.")
        if "time" in item.data.dims and item.data.dims & set(SPACE):
            raise Declined("It takes numbers, series or fields. Put `area_mean` or `time_mean` before it.")
    for group in _groups(value, by).values():
        datasets = [item.keys.get("dataset") for item in group]
        if 1 < len(set(datasets)) < len(datasets):
            raise Declined(
                "A model with more members would weigh more. Put `ensemble_mean: {over: member}` before it, "
                "or give `by: dataset`."
            )


def _groups(value: Value[Any], by: str | None) -> dict[tuple[tuple[str, str], ...], list[Item[Any]]]:
    """Group the items that make one sample, by the keys that they share. A series or a field is a sample itself."""
    groups: dict[tuple[tuple[str, str], ...], list[Item[Any]]] = {}
    for item in value:
        pooled = ["member"] if set(item.data.dims) & set(WITHIN) else POOLED
        shared = tuple((key, label) for key, label in item.keys.items() if key == by or key not in pooled)
        groups.setdefault(shared, []).append(item)
    return groups


def _samples(value: Value[xr.DataArray], reference: Value[xr.DataArray] | None, by: str | None) -> list[Sample]:
    """Pool the values of each sample. Each item of the reference is a sample of its own."""
    main = drawing.unfolded(value, WITHIN)
    on_top = drawing.unfolded(reference or Value([]), WITHIN, main.items[0].data)
    groups = _groups(main, by)
    heads = [Item(dict(keys), group[0].data) for keys, group in groups.items()]
    keys = drawing.telling_keys(Value(heads))
    samples = []
    for head, group in zip(heads, groups.values(), strict=True):
        samples.append(_pooled(head, drawing.label_of(head, keys), group, is_reference=False))
    for item in on_top:
        head = Item(dict(item.keys), item.data)
        samples.append(_pooled(head, drawing.name_of(head, drawing.telling_keys(on_top)), [item], is_reference=True))
    if not any(sample.values.size for sample in samples):
        raise Declined("The figure has no value to draw.")
    return _with_distinct_labels(samples)


def _pooled(head: Item[xr.DataArray], label: str, group: list[Item[xr.DataArray]], is_reference: bool) -> Sample:
    if not label:
        datasets = Value(group).labels("dataset")
        label = f"{len(datasets)} datasets" if len(datasets) > 1 else drawing.name_of(group[0], [])
    values = np.concatenate([item.data.values.ravel() for item in group])
    weights = np.concatenate([_weights(item.data).ravel() for item in group])
    valid = np.isfinite(values) & (weights > 0)
    return Sample(head, label, values[valid], weights[valid], is_reference)


def _with_distinct_labels(samples: list[Sample]) -> list[Sample]:
    names, heads, roles = [], [], []
    for sample in samples:
        names.append(sample.label)
        heads.append(sample.item)
        roles.append("reference" if sample.is_reference else "")
    labels = drawing.told_apart(names, heads, roles)
    return [replace(sample, label=label) for sample, label in zip(samples, labels, strict=True)]


def _weights(data: xr.DataArray) -> np.ndarray:
    """Weigh a field's cells by their area. All other values count alike."""
    if set(data.dims) & set(SPACE):
        return np.nan_to_num(data["area"].broadcast_like(data).values)
    return np.ones(data.shape)


def _axis_label(samples: list[Sample]) -> str:
    return drawing.shared_label(sample.item for sample in samples if not sample.is_reference)


def _box(
    value: Value[Kind], reference: Kinds, by: str | None, whiskers: Any, colours: Any, limits: Limits, width: str
) -> None:
    _check_samples(value, reference, by, Choices(colours), limits)
    drawing.inches(width)
    if not (0 <= whiskers[0] <= 25 and 75 <= whiskers[1] <= 100):
        raise Declined("`whiskers` are two percentiles, from 0 to 25 and from 75 to 100, such as [5, 95].")


@operation(gives=_box, formats=(".csv",))
def box(
    value: Value,
    reference: Reference = None,
    by: By = None,
    whiskers: Annotated[tuple[float, float], "the percentiles at which the whiskers end"] = (0, 100),
    colours: ColoursByKey = None,
    limits: Limits = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Draw a box and whiskers: the median and quartiles of each series or field, or of single numbers across datasets.

    A series' members are pooled. Percentiles are interpolated linearly, and those of a field weigh cells by area.
    """
    samples = _samples(value, reference, by)
    percentiles = [whiskers[0], 25, 50, 75, whiskers[1]]
    boxes = [sample.derived(_percentiles(sample, percentiles), "statistic", list(BOX_STATISTICS)) for sample in samples]
    ends = f"percentiles {whiskers[0]:g} to {whiskers[1]:g}"
    if tuple(whiskers) == (0, 100):
        ends = "the full range"
    explanation = f"Boxes show the median and quartiles, and whiskers {ends}"
    draw = partial(_draw_boxes, samples=samples, boxes=boxes, choices=Choices(colours), limits=limits)
    height = min(0.25 + 0.19 * len(samples), 30)
    return Drawing([Panel(draw, boxes, aspect=0, least_height=height, explanation=explanation)], title, width)


def _percentiles(sample: Sample, percentiles: list[float]) -> np.ndarray:
    if not sample.values.size:
        return np.full(len(percentiles), np.nan)
    if np.ptp(sample.weights) == 0:
        return np.percentile(sample.values, percentiles)
    # NumPy has weights for this method alone.
    return np.percentile(sample.values, percentiles, weights=sample.weights, method="inverted_cdf")


def _draw_boxes(
    axes: Any, samples: list[Sample], boxes: list[Item[xr.DataArray]], choices: Choices, limits: Limits
) -> None:
    from matplotlib.colors import to_rgba

    labels = [sample.label for sample in samples if not sample.is_reference]
    colours = colours_for(labels) if len(labels) <= len(style.cycle()) else {}
    for row, (sample, statistics) in enumerate(zip(samples, boxes, strict=True)):
        colour = sample.pen({"color": colours.get(sample.label, style.colour(0))}, choices)["color"]
        line = {"color": colour, "linewidth": style.line(0.7), "linestyle": "-"}
        axes.bxp(
            [dict(zip(("whislo", "q1", "med", "q3", "whishi"), statistics.data.values, strict=True))],
            [row],
            widths=0.6,
            orientation="horizontal",
            patch_artist=True,
            showfliers=False,
            manage_ticks=False,
            boxprops={"facecolor": to_rgba(colour, 0.25), "edgecolor": colour, "linewidth": line["linewidth"]},
            medianprops=line | {"linewidth": style.line(1.4), "solid_capstyle": "butt"},
            whiskerprops=line,
            capprops=line,
        )
        if sample.values.size <= POINT_LIMIT:
            dots = {"marker": "o", "linestyle": "", "markersize": style.marker(0.55), "markeredgewidth": 0}
            axes.plot(sample.values, np.full(sample.values.size, row), color=colour, zorder=3, **dots)
    left, right = axes.get_xlim()
    if samples[0].item.data.attrs.get("difference") and left < 0 < right:
        zero_line(axes.axvline)
    drawing.name_rows(axes.yaxis, [sample.label for sample in samples])
    axes.set(xlabel=_axis_label(samples), xlim=limits, ylim=(len(samples) - 0.4, -0.6))
    style.grid(axes, "x")


def _density(
    value: Value[Kind], reference: Kinds, by: str | None, colours: Any, line_styles: Any, limits: Limits, width: str
) -> None:
    _check_samples(value, reference, by, Choices(colours, line_styles), limits)
    drawing.inches(width)


def _histogram(
    value: Any, reference: Any, by: Any, bins: Any, colours: Any, line_styles: Any, limits: Limits, width: str
) -> None:
    _density(value, reference, by, colours, line_styles, limits, width)
    if isinstance(bins, int) and not 1 <= bins <= BIN_LIMIT:
        raise Declined(f"There are from 1 to {BIN_LIMIT} `bins`, not {bins}.")
    if isinstance(bins, list) and not (2 <= len(bins) <= BIN_LIMIT + 1 and (np.diff(bins) > 0).all()):
        raise Declined(f"The edges of `bins` are 2 to {BIN_LIMIT + 1} numbers that rise.")


@operation(gives=_histogram, formats=(".csv",))
def histogram(
    value: Value,
    reference: Reference = None,
    by: By = None,
    bins: Annotated[int | list[float] | None, "their number, or their edges; by default round edges"] = None,
    colours: ColoursByKey = None,
    line_styles: LineStyles = None,
    limits: Limits = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Draw the share of the values in each bin, for each series or field, or for single numbers across datasets.

    All samples have the same bins. A field's cells are weighed by area.
    """
    samples = _samples(value, reference, by)
    edges = _edges(samples, bins)
    is_field = set(samples[0].item.data.dims) & set(SPACE)
    name = "share of the area" if is_field else "share of the values"
    ranges = [f"{low:g} to {high:g}" for low, high in pairwise(edges)]
    shares = []
    for sample in samples:
        counts = np.histogram(sample.values, edges, weights=sample.weights)[0]
        percent = 100 * counts / (sample.weights.sum() or np.nan)
        shares.append(sample.derived(percent, "bin", ranges, units="%", long_name=name))

    def draw_one(axes: Any, data: xr.DataArray, filled: bool, **pen: Any) -> None:
        if filled:
            axes.stairs(data.values, edges, fill=True, color=pen["color"], alpha=0.2, linewidth=0)
        axes.plot(np.repeat(edges, 2), [0, *np.repeat(data.values, 2), 0], **pen)

    choices = Choices(colours, line_styles)
    draw = partial(_draw_curves, samples=samples, curves=shares, draw_one=draw_one, choices=choices, limits=limits)
    return Drawing([Panel(draw, shares, aspect=0.45, least_height=1.5)], title, width)


def _edges(samples: list[Sample], bins: int | list[float] | None) -> np.ndarray:
    from matplotlib.ticker import MaxNLocator

    values = np.concatenate([sample.values for sample in samples])
    if bins is not None or np.ptp(values) == 0:
        return np.histogram_bin_edges(values, bins or 1)
    typical = np.median([sample.values.size for sample in samples if not sample.is_reference])
    count = int(np.clip(2.5 * typical ** (1 / 3), 5, 40))  # a little over Rice's rule, as rounding widens the bins
    return np.asarray(MaxNLocator(count, steps=[1, 2, 2.5, 5, 10]).tick_values(values.min(), values.max()))


@operation(gives=_density, formats=(".csv",))
def density(
    value: Value,
    reference: Reference = None,
    by: By = None,
    colours: ColoursByKey = None,
    line_styles: LineStyles = None,
    limits: Limits = None,
    title: Title = "",
    width: Width = "double",
) -> Drawing:
    """Draw the probability density of the samples that `histogram` would take, by Gaussian kernels of Scott's width.

    Where no value is negative and the quantity is no difference, the kernels are reflected at zero.
    """
    samples = _samples(value, reference, by)
    unit = pretty_units(samples[0].item.data.attrs["units"])
    attrs = {"units": f"per {unit}" if unit else "1", "long_name": "probability density"}
    curves = []
    for sample in samples:
        along, estimate = _kernel_density(sample)
        curves.append(sample.derived(estimate, "at", along, **attrs))

    def draw_one(axes: Any, data: xr.DataArray, filled: bool, **pen: Any) -> None:
        if filled:
            axes.fill_between(data["at"].values, data.values, color=pen["color"], alpha=0.2, linewidth=0)
        axes.plot(data["at"].values, data.values, **pen)

    choices = Choices(colours, line_styles)
    draw = partial(_draw_curves, samples=samples, curves=curves, draw_one=draw_one, choices=choices, limits=limits)
    explanation = "Densities are estimated with Gaussian kernels"
    return Drawing([Panel(draw, curves, aspect=0.45, least_height=1.5, explanation=explanation)], title, width)


def _kernel_density(sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    from scipy.stats import gaussian_kde

    if len(np.unique(sample.values)) < 2:
        name = fields_of([sample.item])["name"]
        raise Declined(f"A density needs values that differ, and {sample.label} has none of {name}. Use `box`.")
    kernel = gaussian_kde(sample.values, weights=sample.weights)
    reach = 3 * float(np.sqrt(kernel.covariance[0, 0]))
    attrs = sample.item.data.attrs
    bounded = sample.values.min() >= 0 and not attrs.get("difference") and attrs["units"] != "degC"
    start = sample.values.min() - reach
    if bounded:
        start = max(start, 0)
    along = np.linspace(start, sample.values.max() + reach, 200)
    if start == 0:  # what the kernels spill below zero is folded back, so that the density still sums to 1
        return along, kernel(along) + kernel(-along)
    return along, kernel(along)


def _draw_curves(
    axes: Any, samples: list[Sample], curves: list[Item[xr.DataArray]], draw_one: Any, choices: Choices, limits: Limits
) -> None:
    labels = [sample.label for sample in samples if not sample.is_reference]
    pens = pens_for(labels)
    for sample, curve in zip(samples, curves, strict=True):
        usual = pens.get(sample.label, {})
        if len(labels) > LEGEND_LIMIT and not choices.of(sample.item):
            usual = {"color": style.ink(0.4), "linewidth": style.line(0.45), "label": f"Each of {len(labels)} samples"}
        pen = {"label": sample.label, "linestyle": "-"} | sample.pen(usual, choices)
        draw_one(axes, curve.data, filled=len(labels) <= 4 and not sample.is_reference, **pen)
    axes.set(xlabel=_axis_label(samples), ylabel=drawing.shared_label(curves), xlim=limits, ylim=(0, None))
    style.grid(axes, "y")
