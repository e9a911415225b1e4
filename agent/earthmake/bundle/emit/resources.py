"""The memory and time that a job asks for, from the sizes of its data and the `Cost` that each operation declares."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...plan import CheckedPlan
from ...plan.graph import Node
from ...plan.operations import operations
from ...plan.sources.source import steps_in
from ...runtime.core.declare import Cost
from ...runtime.core.kinds import Kind
from ...runtime.core.periods import YEAR
from ...runtime.geo.regions import Region
from .regions import resolved

MB, GB = 2**20, 2**30
BASE_MB = 500  # Python with xarray and Dask, and the two Snakemakes that a cluster's job starts
GRAPH_SHARE = 0.002  # Dask's tasks for a chunk, as a share of the chunk
SLOW_BYTES_A_MINUTE = GB  # a busy shared file system
SLOW_NODE = 3  # times the declared seconds


class Request(NamedTuple):
    megabytes: int
    minutes: int


def rough_request(size: int, is_script: bool = False) -> Request:
    """Estimate from the bytes of raw data alone. They are read in chunks, but a script gets each item whole."""
    data = 4 * size // MB
    if not is_script:
        data = min(data, 3000)
    return Request(_rounded(1000 + data, 500), _rounded(10 + size // SLOW_BYTES_A_MINUTE, 10))


def request(
    checked: CheckedPlan,
    nodes: Sequence[Node],
    size: int,
    keys: Sequence[str] = (),
    threads: int = 1,
    tiles: int = 1,
    stretches: int = 1,
) -> Request:
    """Estimate what a job needs for these nodes, on `size` bytes of raw data.

    Each of its `threads` works on the items that share these `keys`. It has one of so many `tiles` of the grid, or of
    so many `stretches` of the years.
    """
    size //= tiles * stretches
    rough = rough_request(size, is_script=bool(nodes[0].script))
    minutes = rough.minutes + _rounded(SLOW_NODE * computing_seconds(checked, nodes) / (60 * tiles * stretches), 10)
    costs = [_cost(checked, node) for node in nodes]
    if None in costs:
        return Request(rough.megabytes, minutes)

    working = 0
    maps: Counter[tuple[str | None, ...]] = Counter()  # in bytes, for each part
    for node, cost in zip(nodes, filter(None, costs), strict=True):
        working = max(working, cost.working_mb)
        if not node.first:
            continue
        source = checked.node(node.first)
        for item in source.kinds or ():
            count = cost.maps + cost.maps_a_year * _years(item.data) / stretches
            part = tuple(item.keys.get(key) for key in keys)
            maps[part] += int(count * _map_bytes(item.data) * share_of_grid(checked, source) / tiles)
    data = min(max(maps.values(), default=0), 4 * size)
    megabytes = BASE_MB + threads * (working + data / MB) + GRAPH_SHARE * size / MB
    return Request(max(math.ceil(megabytes / 500) * 500, 1000), minutes)


def within_limit(checked: CheckedPlan, needed: Request) -> Request:
    """Ask for no more memory than the plan's `job_memory`."""
    limit = checked.plan.job_memory
    return needed._replace(megabytes=min(needed.megabytes, limit // MB)) if limit else needed


def computing_seconds(checked: CheckedPlan, nodes: Sequence[Node]) -> float:
    """Add up the time of the operations that take far longer than reading."""
    seconds = 0.0
    for node in nodes:
        cost = _cost(checked, node)
        if cost and cost.seconds_a_gb:
            seconds += cost.seconds_a_gb * field_bytes(checked, checked.node(node.first)) / GB
    return seconds


def field_bytes(checked: CheckedPlan, node: Node, dataset: str | None = None) -> int:
    """Estimate the size in memory of a node's fields in time: of all, or of one dataset's."""
    total = 0.0
    for item in node.kinds or ():
        kind = item.data
        if kind.is_field_in_time and kind.period and dataset in (None, item.keys.get("dataset")):
            total += _map_bytes(kind) * steps_in(kind.period, kind.frequency)
    return int(total * share_of_grid(checked, node))


def share_of_grid(checked: CheckedPlan, node: Node) -> float:
    """Estimate which share of its grid a node keeps, by the box of a region that was selected on the way to it."""
    if not node.first:
        return 1.0
    share = share_of_grid(checked, checked.node(node.first))
    call = resolved(node)
    cases = call.swept["region"].values.values() if "region" in call.swept else [call.parameters.get("region")]
    regions = [region for region in cases if isinstance(region, Region)]
    boxes = [item.data.grid.box for item in node.kinds or () if item.data.grid]
    if not boxes or len(regions) < len(cases) or boxes[0].south >= boxes[0].north:
        return share
    return min(share, max(boxes[0].share_in(region.box) for region in regions))


def _cost(checked: CheckedPlan, node: Node) -> Cost | None:
    """Find a node's cost. Scripts, figures and tables have none, and an operation on maps must declare it."""
    if node.form == "source":
        has_grids = all(item.data.grid for item in node.kinds or ())
        return Cost() if has_grids and node.env == "core" else None
    if node.form != "call":
        return None
    if node.operation == "select":
        return Cost(maps=0)
    declared = operations()[node.operation].cost
    if declared or any(item.data.grid for name in node.inputs for item in checked.node(name).kinds or ()):
        return declared
    return Cost()


def _map_bytes(kind: Kind) -> int:
    return 8 * math.prod(kind.grid.shape) * max(len(kind.levels), 1) if kind.grid else 0


def _years(kind: Kind) -> float:
    return (kind.period.stop - kind.period.start) / YEAR if kind.period and "time" in kind.dims else 0


def _rounded(number: float, unit: int) -> int:
    return round(number / unit) * unit
