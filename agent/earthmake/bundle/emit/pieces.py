"""Whether a source's datasets are too large for one job each, and how they are cut: by years or into tiles."""

import math
from collections import Counter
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
    selections = _selections(source, nodes)
    if not all(map(_holds_dated_fields, selections)):
        return None

    years = _by_years(checked, selections, nodes, limit)
    tiles = _by_tiles(checked, selections, nodes, limit)
    if tiles is None:
        return years
    size = sum(item.size for item in items)
    seconds = computing_seconds(checked, tiles.calls)
    if years:
        seconds -= computing_seconds(checked, years.calls)
    if seconds > COPY_SECONDS_A_GB * size / GB:
        return tiles
    fits_one_job = request(checked, [*selections, *tiles.calls], size, ["dataset"]).megabytes * MB <= limit
    return years if years or fits_one_job else tiles


def _selections(source: Node, nodes: list[Node]) -> list[Node]:
    found = {source.name: source}
    for node in nodes:
        if node.operation == "select" and node.first in found:
            found[node.name] = node
    return list(found.values())


def _holds_dated_fields(node: Node) -> bool:
    return all("dataset" in item.keys and item.data.is_field_in_time and item.data.period for item in node.kinds or ())


def _by_years(checked: CheckedPlan, selections: list[Node], nodes: list[Node], limit: int) -> Pieces | None:
    """Split up to the first call that reduces the data. It may leave cells missing in some years only."""
    if any(map(_has_gaps, selections)):  # a mean then needs the whole record
        return None
    calls = []
    unreduced = {node.name for node in selections}
    year_before = False
    for node in nodes:
        if node.first not in unreduced:
            continue
        allowed = _splits(checked, node)
        if allowed.years:
            calls.append(node)
            year_before |= allowed.year_before
            if _is_unreduced(node, selections[0]):
                unreduced.add(node.name)
    if len(_environments([*selections, *calls])) > 1 or not _reduces(checked, selections, calls):
        return None

    pieces = Pieces("years", selections, calls, {}, year_before)
    sizes: Counter[str] = Counter()
    for item in checked.sources[selections[0].name].items:
        sizes[item.keys["dataset"]] += item.size
    for dataset, size in sizes.items():
        pieces.labels[dataset] = _stretches(_years(checked, pieces.selected, dataset), math.ceil(size / limit))
    return pieces if pieces.count > 1 else None


def _has_gaps(node: Node) -> bool:
    return any(item.data.gaps for item in node.kinds or ())


def _years(checked: CheckedPlan, names: list[str], dataset: str) -> list[int]:
    """List the years into which any of a dataset's runs reach, in these values."""
    years: set[int] = set()
    for name in names:
        for item in checked.node(name).kinds or ():
            period = item.data.period
            if period and item.keys["dataset"] == dataset:
                years.update(range(period.start // YEAR, math.ceil(period.stop / YEAR)))
    return sorted(years)


def _stretches(years: list[int], count: int) -> list[str]:
    """Share the years out evenly among at most so many pieces."""
    edges = sorted({len(years) * number // count for number in range(count + 1)})
    return [f"{years[start]}-{years[stop - 1]}" for start, stop in pairwise(edges)]


def _by_tiles(checked: CheckedPlan, selections: list[Node], nodes: list[Node], limit: int) -> Pieces | None:
    calls = []
    tiled = {node.name for node in selections}
    for node in nodes:
        if node.first in tiled and _splits(checked, node).tiles:
            calls.append(node)
            tiled.add(node.name)
    if len(_environments(selections)) > 1 or len(_environments(calls)) > 1 or not _reduces(checked, selections, calls):
        return None

    pieces = Pieces("tiles", selections, calls, {})
    for item in checked.sources[selections[0].name].items:
        dataset = item.keys["dataset"]
        count = math.ceil(sum(field_bytes(checked, checked.node(name), dataset) for name in pieces.selected) / limit)
        pieces.labels[dataset] = [f"{number + 1}-of-{count}" for number in range(count)]
    return pieces if pieces.count > 1 else None


def _splits(checked: CheckedPlan, node: Node) -> Splits:
    """Find what a node allows for all its items and swept cases. One that meets other runs allows nothing."""
    kinds = checked.node(node.first).kinds
    if node.form != "call" or node.partners or node.over not in (None, "variable") or not kinds:
        return Splits()
    allowed = []
    for item in kinds:
        for case in cases(node.swept):
            allowed.append(operations()[node.operation].splitting(item.data, node.parameters | case))
    return Splits(
        years=all(each.years for each in allowed),
        year_before=any(each.year_before for each in allowed),
        tiles=all(each.tiles for each in allowed),
    )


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
