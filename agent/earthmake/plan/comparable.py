"""Items are put side by side only if they are of the same years and place, and depart from one baseline."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple
from itertools import product
from typing import TypeVar

import networkx as nx
import numpy as np

from ..runtime.core.errors import Declined, listing
from ..runtime.core.grids import Box
from ..runtime.core.kinds import Kind
from ..runtime.core.notes import Note
from ..runtime.core.periods import YEAR, Period
from ..runtime.core.value import KEYS, Item, Value, describe, left_by_reducing
from ..runtime.ops.evaluation import check_shared_years
from .graph import Node
from .sources.source import Source

# Each model numbers the years of these experiments in its own way.
MODEL_YEARS = ("picontrol", "esm-picontrol", "control", "abrupt", "1pct", "piclim", "lgm", "midholocene", "lig127k")
# Their result is the same from whichever baseline their input departs.
FREE_OF_BASELINE = ("anomaly", "change", "trend", "detrend", "variability", "seasonality")
NEAR = 10.0  # degrees: the edges of grids that were cut to one place lie closer together, however coarse they are
T = TypeVar("T")


def choose_baseline(node: Node, value: Value[Kind]) -> list[Note]:
    """Give an `anomaly` that names no baseline the years that all its items share, if their records differ."""
    periods = {item.data.period for item in _dated(value) if item.data.period}
    if node.operation != "anomaly" or (node.parameters | node.swept).get("baseline") or len(periods) < 2:
        return []
    first_year = math.ceil(max(period.start for period in periods) / YEAR)
    years = min(period.stop for period in periods) // YEAR - first_year
    # A scenario that overlaps its historical run by a year or two shares no climate with it.
    if years < 1 or years * YEAR < min(period.stop - period.start for period in periods) / 2:
        return []
    baseline = str(Period(first_year * YEAR, (first_year + years) * YEAR))
    node.parameters["baseline"] = baseline
    return [Note("note", f"The step {node.step} takes anomalies from {baseline}, which all its items cover.")]


def require_comparable(node: Node, value: Value[Kind], graph: nx.DiGraph, sources: Mapping[str, Source]) -> None:
    """Decline a statistic across items that differ in their years, their baseline or their place."""
    if node.script or node.over not in KEYS:  # a user's code or sweep may well be meant to set them against each other
        return

    def period_behind(kind: Kind) -> Period | None:
        """Series are compared step by step later. A script that declares no dimensions may have averaged them."""
        return kind.period if node.guessed or "time" not in kind.dims else None

    groups = defaultdict(list)
    for item in value:
        remaining_keys = left_by_reducing(item.keys, node.over or "")
        groups[frozenset(remaining_keys.items())].append(item)
    for items in groups.values():
        dated = _dated(items)
        if pair := _differing(dated, lambda kind: kind.baseline, _same_years):
            raise Declined(f"The items depart from different baselines: {pair}. Give `anomaly` one `baseline` for all.")
        if pair := _differing(dated, period_behind, _same_years):
            raise Declined(f"The items are of different periods: {pair}. First select one period that all cover.")
        if pair := _differing(items, _unselected_extent, _same_place):
            raise Declined(f"The items are means over different areas: {pair}. First select one region that all cover.")
        if node.over == "dataset" and node.operation.startswith("ensemble_"):
            _require_stated_baseline(node, items, graph, sources)


def require_shared_years(value: Value[Kind], other: Value[Kind]) -> None:
    """Decline one dataset's mean less another's over other years, where both could be taken over the same ones."""
    if {item.keys.get("dataset") for item in value} & {item.keys.get("dataset") for item in other}:
        return  # a departure from a dataset's own baseline
    for ours, theirs in product(_dated(value), _dated(other)):
        if not (ours.data.difference or theirs.data.difference):
            check_shared_years(ours.data, theirs.data)


def _dated(items: Value[Kind] | Sequence[Item[Kind]]) -> list[Item[Kind]]:
    """Keep the items whose years are those of history."""
    return [item for item in items if not item.keys.get("experiment", "").lower().startswith(MODEL_YEARS)]


def _unselected_extent(kind: Kind) -> Box | None:
    """Give the area that an item happens to cover. A region that the plan selected is the same for all."""
    return None if kind.region else kind.extent


def _differing(items: Sequence[Item[Kind]], fact: Callable[[Kind], T | None], agree: Callable[[T, T], bool]) -> str:
    """Name two items that disagree in a fact, among those of which it is known."""
    first_name, first_fact = "", None
    for item in items:
        found = fact(item.data)
        if found is None:
            continue
        if first_fact is None:
            first_name, first_fact = describe(item.keys), found
        elif not agree(first_fact, found):
            return f"{first_fact} for {first_name}, and {found} for {describe(item.keys)}"
    return ""


def _same_years(one: Period, other: Period) -> bool:
    """Allow for a record that begins or ends some months off. Runs of days, such as lagged forecasts, always agree."""
    length = max(one.stop - one.start, other.stop - other.start)
    offset = max(abs(one.start - other.start), abs(one.stop - other.stop))
    return length < YEAR / 12 or (offset < YEAR and offset <= length / 10)


def _same_place(one: Box, other: Box) -> bool:
    if one.is_point and other.is_point:  # stations are averaged because they differ in place
        return True
    offset = np.abs((np.subtract(astuple(one), astuple(other)) + 180) % 360 - 180)
    return bool(offset.max() <= NEAR or min(one.share_in(other), other.share_in(one)) >= 0.9)


def _require_stated_baseline(
    node: Node, items: Sequence[Item[Kind]], graph: nx.DiGraph, sources: Mapping[str, Source]
) -> None:
    """Decline anomalies of several observed products as their files hold them, since each has its own baseline."""
    earlier = node
    while earlier.first:
        earlier = graph.nodes[earlier.first]["node"]
        if earlier.operation in FREE_OF_BASELINE or earlier.script or earlier.partners:
            return
    datasets = {item.keys.get("dataset") for item in items}
    files = {}  # the columns of one table share a baseline
    for read in sources[earlier.name].items:
        observed_in_time = "experiment" not in read.keys and read.kind.period is not None
        if observed_in_time and read.kind.anomaly and not read.kind.baseline and read.keys.get("dataset") in datasets:
            files[str(read.files)] = read.keys["dataset"]
    products = sorted(set(files.values()))
    if len(products) > 1:
        raise Declined(
            f"{listing(products, 4)} hold anomalies, and their files do not say that the baseline is the same. "
            "Take `anomaly` with one `baseline` first."
        )
