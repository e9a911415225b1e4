"""Whether a source's datasets are too large for one job each, and how they are cut: by years or into tiles."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from ...plan import CheckedPlan
from ...plan.graph import Node
from ...plan.operations import operations
from ...plan.sweeps import cases
from ...runtime.core.declare import Splits
from ...runtime.core.periods import YEAR
from .resources import GB, MB, computing_seconds, field_bytes, request

JOB_MEMORY = 8 * 10**9  # unless the plan gives `job_memory`. A piece holds about this much, in double precision.
COPY_SECONDS_A_GB = 5  # tiles are read from a copy, which only slower work repays


@dataclass(frozen=True)
class Pieces:
    by: Literal["years", "tiles"]
    selections: list[Node]  # the source, and the calls of `select` on it, which see the whole of it
    calls: list[Node]  # those that see a piece
    labels: dict[str, list[str]]  # of each dataset's pieces: 1979-1980, or 3-of-12
    year_before: bool = False

    @property
    def count(self) -> int:
        return max(map(len, self.labels.values()))

    @property
    def selected(self) -> list[str]:
        """Name the selections that the calls take."""
        inputs = {node.first for node in self.calls}
        return [node.name for node in self.selections if node.name in inputs]


def plan_pieces(checked: CheckedPlan, source: Node, nodes: list[Node]) -> Pieces | None:
    """Split the work of these nodes on a source, if one of its runs is over twice a job's memory and they allow it."""
    limit = checked.plan.job_memory or JOB_MEMORY
    items = checked.sources[source.name].items
    if max((item.size for item in items), default=0) <= 2 * limit:
        return None
    selections = [source]
    for node in nodes:
        if node.operation == "select" and node.first in [each.name for each in selections]:
            selections.append(node)
    for node in selections:
        if not all(item.data.is_field_in_time and item.data.period for item in node.kinds or ()):
            return None
    if not all("dataset" in item.keys for item in items):
        return None

    years = _by_years(checked, selections, nodes, limit)
    tiles = _by_tiles(checked, selections, nodes, limit)
    if tiles is None:
        return years
    size = sum(item.size for item in items)
    seconds = computing_seconds(checked, tiles.calls) - computing_seconds(checked, years.calls if years else [])
    if seconds > COPY_SECONDS_A_GB * size / GB:
        return tiles
    fits = request(checked, [*selections, *tiles.calls], size, ["dataset"]).megabytes * MB <= limit
    return years if years or fits else tiles


def _by_years(checked: CheckedPlan, selections: list[Node], nodes: list[Node], limit: int) -> Pieces | None:
    """Split up to the first call that reduces the data. It may leave cells missing in some years only."""
    calls: list[Node] = []
    for node in nodes:
        unreduced = [each.name for each in (*selections, *calls) if _is_unreduced(each, selections[0])]
        if node.first in unreduced and all(splits.years for splits in _splits(checked, node)):
            calls.append(node)
    has_gaps = any(item.data.gaps for node in selections for item in node.kinds or ())
    if has_gaps or len(_environments([*selections, *calls])) > 1 or not _reduces(checked, selections, calls):
        return None

    sizes: Counter[str] = Counter()
    years: dict[str, set[int]] = {}
    for item in checked.sources[selections[0].name].items:
        sizes[item.keys["dataset"]] += item.size
        years[item.keys["dataset"]] = set()
    for node in calls:
        for item in checked.node(node.first).kinds or ():
            if period := item.data.period:
                years[item.keys["dataset"]].update(range(period.start // YEAR, math.ceil(period.stop / YEAR)))
    labels = {dataset: _stretches(sorted(years[dataset]), math.ceil(size / limit)) for dataset, size in sizes.items()}
    year_before = any(splits.year_before for node in calls for splits in _splits(checked, node))
    pieces = Pieces("years", selections, calls, labels, year_before)
    return pieces if pieces.count > 1 else None


def _stretches(years: list[int], count: int) -> list[str]:
    """Share the years out evenly among at most so many pieces."""
    edges = sorted({len(years) * number // count for number in range(count + 1)})
    return [f"{years[start]}-{years[stop - 1]}" for start, stop in pairwise(edges)]


def _by_tiles(checked: CheckedPlan, selections: list[Node], nodes: list[Node], limit: int) -> Pieces | None:
    calls: list[Node] = []
    for node in nodes:
        is_next = node.first in [each.name for each in (*selections, *calls)]
        if is_next and all(splits.tiles for splits in _splits(checked, node)):
            calls.append(node)
    if len(_environments(selections)) > 1 or len(_environments(calls)) > 1 or not _reduces(checked, selections, calls):
        return None

    pieces = Pieces("tiles", selections, calls, {})
    for item in checked.sources[selections[0].name].items:
        dataset = item.keys["dataset"]
        count = math.ceil(sum(field_bytes(checked, checked.node(name), dataset) for name in pieces.selected) / limit)
        pieces.labels[dataset] = [f"{number + 1}-of-{count}" for number in range(count)]
    return pieces if pieces.count > 1 else None


def _splits(checked: CheckedPlan, node: Node) -> Iterator[Splits]:
    """Give what a node allows for each of its items and swept cases. One that meets other items allows nothing."""
    kinds = checked.node(node.first).kinds
    if node.form != "call" or node.partners or node.over not in (None, "variable") or not kinds:
        yield Splits()
        return
    for item in kinds:
        for case in cases(node.swept):
            yield operations()[node.operation].splitting(item.data, node.parameters | case)


def _reduces(checked: CheckedPlan, selections: list[Node], calls: list[Node]) -> bool:
    """Tell whether all that is needed of the source after these calls is smaller than it, so that joining is cheap."""
    own = {node.name for node in (*selections, *calls)}
    for node in (*selections, *calls):
        is_needed = node.name in checked.reported or not own.issuperset(checked.graph.successors(node.name))
        if is_needed and _is_unreduced(node, selections[0]):
            return False
    return bool(calls)


def _is_unreduced(node: Node, source: Node) -> bool:
    frequencies = {item.data.frequency for item in source.kinds or ()}
    return any(item.data.is_field_in_time and item.data.frequency in frequencies for item in node.kinds or ())


def _environments(nodes: list[Node]) -> set[str]:
    return {node.env for node in nodes} - {"core"}  # every environment holds what `core` does
