"""Chunks for calculations that need a whole axis at once, in memory that does not grow with the record."""

import math
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from .errors import Declined
from .files import LOCK
from .grids import SPACE

TILE_SIZE = 2**18  # values. A fit needs a dozen arrays of this size to work in.
MAX_TILE_SIZE, MANY_TILES = 2**22, 2000  # the tiles of a very large item grow, since each one costs Dask time
MAPS_SIZE = 2**21  # values in a chunk of whole maps, as many as the readers give
MAX_REGROUPED_BYTES = 2**24  # more than this is regrouped on disk
MAX_KEPT_BYTES = 2**27  # a larger record waits on disk between two passes


def whole(data: xr.DataArray, *dims: str, size: int | None = None) -> xr.DataArray:
    """Give a lazy item chunks that span these dimensions. One in memory is passed on.

    With time among them, the chunks are tiles of about `size` values.
    """
    if data.chunks is None:
        return data
    if "time" in dims:
        size = size or min(max(TILE_SIZE, data.size // MANY_TILES), MAX_TILE_SIZE)
        return data.copy(data=_rechunked(data.data, _tile_shape(data, dims, size)))
    if all(len(data.variable.chunksizes[dim]) == 1 for dim in dims):
        return data
    return data.chunk(dict.fromkeys(data.dims, "auto") | dict.fromkeys(dims, -1))


def in_maps(data: xr.DataArray) -> xr.DataArray:
    """Join the tiles of a lazy record into whole maps again, in chunks along time, which area means and files need."""
    if data.chunks is None:
        return data
    shape = {"time": 1}
    for dim, longest in zip(data.dims, data.data.chunksize, strict=True):
        if dim != "time":
            shape[str(dim)] = data.sizes[dim] if dim in SPACE else longest
    shape["time"] = min(max(MAPS_SIZE // math.prod(shape.values()), 1), data.sizes["time"])
    return data.copy(data=_rechunked(data.data, tuple(shape[str(dim)] for dim in data.dims)))


def with_summary(
    data: xr.DataArray, summarise: Callable[[xr.DataArray], xr.DataArray]
) -> tuple[xr.DataArray, xr.DataArray]:
    """Give a record and a summary of it, such as its climatology, for a calculation that combines the two.

    Dask would keep each chunk from its part in the summary until the two meet, and so hold the whole record. A large
    one waits on disk instead. Levels that come in chunks of their own take turns in memory.
    """
    is_large = data.chunks is not None and data.nbytes > MAX_KEPT_BYTES
    if not is_large or data.data.npartitions > len(data.variable.chunksizes["time"]):
        return data, summarise(data)
    file = _TemporaryFile(data.data, data.data.chunksize)
    summary = summarise(data.copy(data=file.read()))
    return data.copy(data=file.read(after=summary.data)), summary


def _tile_shape(data: xr.DataArray, spanned: tuple[str, ...], size: int) -> tuple[int, ...]:
    """Fit whole rows into so many values, each with all of the `spanned` dimensions."""
    shape = dict(data.sizes)
    room = size // math.prod(data.sizes[dim] for dim in spanned)
    for dim in reversed(data.dims):
        if dim not in spanned:
            shape[dim] = min(shape[dim], max(room, 1))
            room //= shape[dim]
    return tuple(shape.values())


def _rechunked(values: Any, shape: tuple[int, ...]) -> Any:
    """Give a Dask array chunks of this shape, and compute each of its own chunks only once.

    Between maps and tiles, each new chunk needs a piece of every old one, so Dask would hold them all in memory.
    """
    import dask.array

    regrouped = math.prod(map(max, shape, values.chunksize))
    only_cuts_or_joins = regrouped in (math.prod(shape), math.prod(values.chunksize))
    if only_cuts_or_joins or regrouped * values.itemsize <= MAX_REGROUPED_BYTES:
        return values.rechunk(shape)
    for axis, count in enumerate(values.numblocks):
        if count > 1 and shape[axis] <= values.chunksize[axis]:
            # Chunks that are not joined, such as those of levels, take their turns on the disk.
            before = (slice(None),) * axis
            layers = [_rechunked(values.blocks[*before, number], shape) for number in range(count)]
            return dask.array.concatenate(layers, axis)
    return _TemporaryFile(values, shape).read()


class _TemporaryFile:
    """The tasks that write a Dask array to a file, from which it is read in chunks of this shape.

    The file goes when Dask lets go of it.
    """

    def __init__(self, values: Any, shape: tuple[int, ...]) -> None:
        from dask.array.core import normalize_chunks, slices_from_chunks
        from dask.base import tokenize

        self.values, self.chunks = values, normalize_chunks(shape, values.shape)
        self.name = f"write-{tokenize(values.name, shape)}"  # so that operations on one item share the file
        piece = tuple(map(min, shape, values.chunksize))
        self.last = (self.name, 0)
        self.tasks: dict[Any, Any] = {self.last: (partial(_temporary_array, values.shape, values.dtype, piece),)}
        # Each write hands the file on to the next, so Dask takes the chunks in order and lets each go.
        for index, place in zip(np.ndindex(values.numblocks), slices_from_chunks(values.chunks), strict=True):
            key = (self.name, len(self.tasks))
            self.tasks[key] = (partial(_write, place), self.last, (values.name, *index))
            self.last = key

    def read(self, after: Any = None) -> Any:
        """Make a Dask array of the file's values, which waits for another array to be computed if one is given.

        Dask runs whatever has just become ready, and these reads all do at once. So each chunk is let go in turn only
        if its calculation waits for no other input that is still to be computed.
        """
        from dask.array.core import Array, slices_from_chunks
        from dask.base import tokenize
        from dask.core import flatten
        from dask.highlevelgraph import HighLevelGraph

        name = f"read-{tokenize(self.name, after)}"
        tasks, earlier, awaited = dict(self.tasks), [self.values], []
        if after is not None:
            earlier.append(after)
            awaited = list(flatten(after.__dask_keys__()))
        for index, place in zip(np.ndindex(*map(len, self.chunks)), slices_from_chunks(self.chunks), strict=True):
            tasks[(name, *index)] = (partial(_read, place), self.last, *awaited)
        graph = HighLevelGraph.from_collections(name, tasks, dependencies=earlier)
        return Array(graph, name, self.chunks, meta=np.empty((0,) * self.values.ndim, self.values.dtype))


def _temporary_array(shape: tuple[int, ...], dtype: np.dtype, piece: tuple[int, ...]) -> Any:
    """Make an array on disk, in pieces that suit both the writing and the reading."""
    import h5py

    # The name is removed at once, so that a killed job leaves nothing behind.
    with LOCK, tempfile.NamedTemporaryFile() as named:
        file = h5py.File(named.name, "w", locking=False, rdcc_nbytes=0)
        return file.create_dataset("values", shape, dtype, chunks=piece, fill_time="never")


def _write(place: tuple[slice, ...], stored: Any, block: np.ndarray) -> Any:
    try:
        with LOCK:
            stored[place] = block
    except OSError:
        raise Declined(
            f"The record passes through a temporary file of {stored.nbytes / 1e9:.2g} GB, which cannot be written in "
            f"{tempfile.gettempdir()}. Set TMPDIR to a folder with that much room."
        ) from None
    return stored


def _read(place: tuple[slice, ...], stored: Any, *_awaited: np.ndarray) -> np.ndarray:
    with LOCK:
        return np.asarray(stored[place])
