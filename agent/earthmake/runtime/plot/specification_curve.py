"""The specification curve of Simonsohn et al. (2020): all variants in order, above the choices that make each."""

from collections.abc import Sequence
from typing import Any

from matplotlib.figure import Figure

from ..core.files import atomic
from ..core.wording import pretty_units
from . import style

WIDTH, TOP_HEIGHT, ROW_HEIGHT = 7.1, 2.4, 0.16  # inches
FLIPPED = "#d55e00"


def draw_curve(result: dict[str, Any], title: str, paths: Sequence[str]) -> None:
    """Draw one entry of robustness.json. The plan's own value is among the variants, with no choice marked."""
    plan: dict[str, Any] = result | {"choices": {}}
    computed = [variant for variant in result["variants"] if variant["value"] is not None]
    ordered = sorted([plan, *computed], key=lambda variant: variant["value"] or 0)
    alternatives = set()
    for variant in computed:
        alternatives.update(variant["choices"].items())
    rows = sorted(alternatives)

    with style.applied({}):
        heights = [TOP_HEIGHT, ROW_HEIGHT * (len(rows) + 1)]
        figure = Figure(figsize=(WIDTH, sum(heights) + 0.9), layout="constrained")
        top, below = figure.subplots(2, sharex=True, height_ratios=heights)
        for place, variant in enumerate(ordered):
            colour, marker, label = _look(variant, plan)
            if "low" in variant and "high" in variant:
                top.vlines(place, variant["low"], variant["high"], color=colour, alpha=0.35)
            top.plot(place, variant["value"], marker, color=colour, markersize=3.5, label=label)
            marked = [rows.index(pair) for pair in variant["choices"].items()]
            below.plot([place] * len(marked), marked, "s", color=colour, markersize=2.5)

        _label_values(top, result["units"])
        figure.suptitle(style.wrapped(title, WIDTH - 0.3, style.points("figure.titlesize")), parse_math=False)
        _label_choices(below, rows)
        for path in paths:
            with atomic(path) as draft:
                figure.savefig(draft, format=path.rpartition(".")[2])


def _label_values(axes: Any, units: str) -> None:
    low, high = axes.get_ylim()
    if low < 0 < high:
        axes.axhline(0, color=style.ink(0.5), linewidth=style.rule())
    axes.set_ylabel(pretty_units(units))
    handles, labels = axes.get_legend_handles_labels()
    entries = dict(sorted(zip(labels, handles, strict=True), key=lambda entry: entry[0]))  # each label once
    axes.figure.legend(entries.values(), entries.keys(), loc="outside lower center", ncols=3)


def _label_choices(axes: Any, rows: list[tuple[str, str]]) -> None:
    axes.set_yticks(range(len(rows)), [f"{choice}: {label}" for choice, label in rows], parse_math=False)
    axes.tick_params(labelsize=style.small(), length=0)
    axes.set(ylim=(len(rows) - 0.3, -0.7), xticks=[], xlabel="Variants, from the lowest value to the highest")
    style.grid(axes, "y")


def _look(variant: dict[str, Any], plan: dict[str, Any]) -> tuple[Any, str, str]:
    """Choose a variant's colour, its marker, and its entry in the legend."""
    if variant is plan:
        return style.ink(), "D", "The plan"
    if variant.get("changes"):
        return FLIPPED, "o", "Variants of another sign or significance"
    return style.colour(0), "o", "Variants"
