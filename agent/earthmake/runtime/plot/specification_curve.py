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
    own: dict[str, Any] = result | {"choices": {}}
    computed = [variant for variant in result["variants"] if variant["value"] is not None]
    ordered = sorted([own, *computed], key=lambda variant: variant["value"] or 0)
    rows = sorted({pair for variant in computed for pair in variant["choices"].items()})
    with style.applied({}):
        heights = [TOP_HEIGHT, ROW_HEIGHT * (len(rows) + 1)]
        figure = Figure(figsize=(WIDTH, sum(heights) + 0.9), layout="constrained")
        top, below = figure.subplots(2, sharex=True, height_ratios=heights)
        for place, variant in enumerate(ordered):
            colour, label = _look(variant, own)
            if "low" in variant and "high" in variant:
                top.vlines(place, variant["low"], variant["high"], color=colour, alpha=0.35)
            top.plot(place, variant["value"], "D" if variant is own else "o", color=colour, markersize=3.5, label=label)
            marked = [rows.index(pair) for pair in variant["choices"].items()]
            below.plot([place] * len(marked), marked, "s", color=colour, markersize=2.5)

        if top.get_ylim()[0] < 0 < top.get_ylim()[1]:
            top.axhline(0, color=style.ink(0.5), linewidth=style.rule())
        handles, labels = top.get_legend_handles_labels()
        entries = dict(sorted(zip(labels, handles, strict=True), key=lambda entry: entry[0]))
        figure.legend(entries.values(), entries.keys(), loc="outside lower center", ncols=3)
        figure.suptitle(style.wrapped(title, WIDTH - 0.3, style.points("figure.titlesize")), parse_math=False)
        top.set_ylabel(pretty_units(result["units"]))
        below.set_yticks(range(len(rows)), [f"{choice}: {label}" for choice, label in rows], parse_math=False)
        below.tick_params(labelsize=style.small(), length=0)
        below.set(ylim=(len(rows) - 0.3, -0.7), xticks=[], xlabel="Variants, from the lowest value to the highest")
        style.grid(below, "y")
        for path in paths:
            with atomic(path) as draft:
                figure.savefig(draft, format=path.rpartition(".")[2])


def _look(variant: dict[str, Any], own: dict[str, Any]) -> tuple[Any, str]:
    if variant is own:
        return style.ink(), "The plan"
    if variant.get("changes"):
        return FLIPPED, "Variants of another sign or significance"
    return style.colour(0), "Variants"
