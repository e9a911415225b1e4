"""Statistics that need a whole stretch of time, made in one pass over a record that need not fit in memory."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import Any, Protocol
from uuid import uuid4

import numpy as np


class Summary(Protocol):
    """The running sums of one stretch of time steps."""

    def add(self, block: np.ndarray, steps: slice) -> None:
        """Take in the next steps, which `steps` numbers within the stretch."""

    def result(self) -> np.ndarray:
        """Give the statistic, with its rows along the first axis."""


Start = Callable[[int, tuple[int, ...]], Summary]  # from the number of a stretch, and the shape of one step


def summarise(values: Any, stretches: Sequence[slice], start: Start, rows: int, reduced_axes: int = 0) -> Any:
    """Summarise each stretch of the first axis in so many rows, and join the results.

    A Dask array stays lazy: its chunks pass through the summaries in order, each once, and are then let go. The last
    `reduced_axes` axes are absent from the result, and must not be split into chunks.
    """
    if isinstance(values, np.ndarray):
        results = []
        for number, stretch in enumerate(stretches):
            summary = start(number, values.shape[1:])
            summary.add(values[stretch], slice(0, stretch.stop - stretch.start))
            results.append(summary.result())
        return np.concatenate(results)

    from dask.array import Array
    from dask.highlevelgraph import HighLevelGraph

    # For each tile and stretch, a chain of tasks hands the running sums from one chunk to the next. Dask's own
    # reductions make a tree, which would hold many sets of sums at once.
    name = f"summary-{uuid4().hex}"
    tasks: dict[Any, Any] = {}
    kept_axes = values.ndim - reduced_axes
    edges = np.cumsum([0, *values.chunks[0]]).tolist()
    for place in product(*map(range, values.numblocks[1:])):
        shape = tuple(sizes[index] for sizes, index in zip(values.chunks[1:], place, strict=True))
        for number, stretch in enumerate(stretches):
            begin = partial(start, number, shape)
            earlier: tuple[Any, ...] | None = None
            for chunk, in_chunk, in_stretch in _pieces(edges, stretch):
                key = (f"add-{name}", number, chunk, *place)
                tasks[key] = (partial(_add, begin, in_chunk, in_stretch), earlier, (values.name, chunk, *place))
                earlier = key
            tasks[(name, number, *place[: kept_axes - 1])] = (partial(_finish, begin), earlier)
    graph = HighLevelGraph.from_collections(name, tasks, dependencies=[values])
    chunks = ((rows,) * len(stretches), *values.chunks[1:kept_axes])
    return Array(graph, name, chunks, meta=np.empty((0,) * kept_axes))


def _pieces(edges: list[int], stretch: slice) -> list[tuple[int, slice, slice]]:
    """List the chunks that a stretch reaches into, each with those steps as it and the stretch count them."""
    pieces = []
    first_chunk = int(np.searchsorted(edges, stretch.start, side="right")) - 1
    for chunk in range(first_chunk, int(np.searchsorted(edges, stretch.stop))):
        start, stop = max(stretch.start, edges[chunk]), min(stretch.stop, edges[chunk + 1])
        in_chunk = slice(start - edges[chunk], stop - edges[chunk])
        pieces.append((chunk, in_chunk, slice(start - stretch.start, stop - stretch.start)))
    return pieces


def _add(
    begin: Callable[[], Summary], in_chunk: slice, in_stretch: slice, summary: Summary | None, chunk: np.ndarray
) -> Summary:
    summary = summary or begin()
    summary.add(np.asarray(chunk[in_chunk]), in_stretch)
    return summary


def _finish(begin: Callable[[], Summary], summary: Summary | None) -> np.ndarray:
    return (summary or begin()).result()
