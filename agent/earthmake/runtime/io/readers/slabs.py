"""One file's variable as an array in our layout, read whole or a chunk at a time."""

import math
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from .deflated import inflate
from .layout import MERGED, Layout
from .opening import CHUNK_BYTES, Opener, named, opened
from .packing import Packing
from .steps import TimeAxis
from .values import Decoding

Key = tuple[slice | int, ...]


@dataclass(frozen=True)
class Slab:
    """It is read when it is indexed with slices. Each chunk opens the file anew, so that none stays open."""

    path: str
    opener: Opener
    name: str
    dims: dict[str, str]
    order: dict[str, np.ndarray]
    shape: tuple[int, ...]
    unpack: Packing
    decode: Decoding
    stored: dict[str, int]  # the file's dimensions
    compressed: dict[str, int]  # by our names, the size of the chunks in which the file compresses it, if it does

    @classmethod
    def of(
        cls,
        path: str,
        opener: Opener,
        variable: xr.DataArray,
        time: TimeAxis | None,
        layout: Layout,
        missing: tuple[float, ...],
    ) -> "Slab":
        dims = dict(layout.dims)
        if time and time.dim and time.form != "mean":
            dims = {time.dim: "time"} | dims
        name, sizes = str(variable.name), {str(dim): size for dim, size in variable.sizes.items()}
        chunks = {}
        if any(variable.encoding.get(codec) for codec in ("zlib", "zstd", "szip", "bzip2", "blosc", "compressors")):
            chunks = variable.encoding.get("preferred_chunks", {})
        shape, compressed = [], {}
        for theirs, ours in dims.items():
            shape.append(len(layout.order[ours]) if ours in layout.order else sizes[theirs])
            if theirs in chunks:
                compressed[ours] = chunks[theirs]
        unpack = Packing.of(variable)
        decode = Decoding(missing, name, unpack.scaling)
        return cls(path, opener, name, dims, layout.order, tuple(shape), unpack, decode, sizes, compressed)

    def __getitem__(self, key: tuple[slice, ...]) -> np.ndarray:
        with named(self.path):
            return self._arranged(self._block, key)

    def read(self, file: xr.Dataset, key: tuple[slice, ...] = ()) -> np.ndarray:
        return self._arranged(partial(self._from, file), key)

    def sample(self, file: xr.Dataset) -> np.ndarray:
        """Read up to about a dozen steps from all through the file."""
        if "time" not in self.dims.values():
            return self.read(file)
        count = max(min(13, CHUNK_BYTES // (8 * int(np.prod(self.shape[1:])))), 1)
        stride = math.ceil(self.shape[0] / count) | 1  # odd, so that it does not keep to one hour or month
        return self.read(file, (slice(None, None, stride),))

    def chunked(self) -> Any:
        """Make a Dask array that reads the file."""
        import dask.array

        def read(block_info: dict[Any, Any]) -> np.ndarray:
            return self[tuple(slice(*ends) for ends in block_info[None]["array-location"])]

        chunks = dask.array.core.normalize_chunks(self._chunk_sizes(), self.shape)
        meta: np.ndarray = np.empty((0,) * len(self.shape), np.float64 if self.decode.converts else self.unpack.dtype)
        return dask.array.map_blocks(read, chunks=chunks, meta=meta, dtype=meta.dtype, name=f"read-{uuid.uuid4().hex}")

    def _chunk_sizes(self) -> tuple[int, ...]:
        """Choose whole maps, with as few levels as can be read alone, so that a selection reads only what it keeps.

        They follow the file's own chunks, each of which is inflated whole, however little of it is wanted.
        """
        sizes = dict(zip(self.dims.values(), self.shape, strict=True))
        spanned = dict(sizes)
        if "level" in sizes and np.prod(self.shape) * 8 > CHUNK_BYTES:
            spanned["level"] = self.compressed.get("level", 1)
            sizes["level"] = min(spanned["level"], sizes["level"])
        if "time" in sizes:
            steps = max(CHUNK_BYTES * sizes["time"] // (8 * int(np.prod(list(spanned.values())))), 1)
            unit = self.compressed.get("time", 1)
            if unit == 1:
                sizes["time"] = steps // 12 * 12 or steps
            else:
                sizes["time"] = min(max(steps // unit, 1) * unit, 8 * steps)
        return tuple(sizes.values())

    def _block(self, key: Key) -> np.ndarray:
        if self.compressed:
            block = inflate(self.path, self.name, tuple(self.stored.values()), key)
            if block is not None:
                return block
        with opened(self.path, self.opener) as file:
            return self._from(file, key)

    def _from(self, file: xr.Dataset, key: Key) -> np.ndarray:
        return file.variables[self.name][key].values

    def _arranged(self, fetch: Callable[[Key], np.ndarray], key: tuple[slice, ...]) -> np.ndarray:
        """Fetch the least block of the file that holds these slices, and put it in our order."""
        wanted, picks = {MERGED: slice(None)}, {}
        for axis, (theirs, ours) in enumerate(self.dims.items()):
            wanted[theirs] = key[axis] if axis < len(key) else slice(None)
            if ours not in self.order:
                continue
            indices = self.order[ours][wanted[theirs]]
            if len(indices):
                wanted[theirs] = slice(indices.min(), indices.max() + 1)
                picks[axis] = indices - indices.min()
        values = self.unpack(fetch(tuple(wanted.get(dim, 0) for dim in self.stored)))
        kept = [dim for dim in self.stored if dim in wanted]
        if MERGED in kept:
            values = _merged(np.moveaxis(values, kept.index(MERGED), 0))
            kept.remove(MERGED)
        values = values.transpose([kept.index(dim) for dim in self.dims])
        for axis, indices in picks.items():
            values = values.take(indices, axis)
        return self.decode(values)


def _merged(versions: np.ndarray) -> np.ndarray:
    """Take each value from the first version that has it, as from ERA5 before its preliminary ERA5T."""
    values = versions[0]
    for other in versions[1:]:
        values = np.where(np.isnan(values), other, values)
    return np.asarray(values)
