"""One file's variable as an array in our layout, read whole or a chunk at a time."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .cf_space import MERGED, Layout
from .deflated import inflate
from .opening import CHUNK_BYTES, named, opened
from .steps import TimeAxis
from .values import Decoding

Key = tuple[slice | int, ...]


@dataclass(frozen=True)
class Slab:
    """It is read when it is indexed with slices."""

    path: str
    name: str
    dims: dict[str, str]
    order: dict[str, np.ndarray]
    shape: tuple[int, ...]
    decode: Decoding
    stored: dict[str, int]  # the file's dimensions
    packed: dict[str, int]  # by our names, the size of the chunks in which the file compresses it, if it does

    @classmethod
    def of(cls, path: str, stored: Any, time: TimeAxis | None, layout: Layout) -> "Slab":
        dims = ({time.dim: "time"} if time and time.dim and time.form != "mean" else {}) | layout.dims
        sizes, order = dict(zip(stored.dimensions, stored.shape, strict=True)), layout.order
        shape = tuple(len(order[ours]) if ours in order else sizes[theirs] for theirs, ours in dims.items())
        compressed = hasattr(stored, "filters") and any((stored.filters() or {}).values())
        chunks = dict(zip(stored.dimensions, stored.chunking(), strict=True)) if compressed else {}
        packed = {ours: chunks[theirs] for theirs, ours in dims.items() if theirs in chunks}
        return cls(path, stored.name, dims, order, shape, Decoding.of(stored), sizes, packed)

    def __getitem__(self, key: tuple[slice, ...]) -> np.ndarray:
        with named(self.path):
            return self._arranged(self._block, key)

    def read(self, file: Any, key: tuple[slice, ...] = ()) -> np.ndarray:
        return self._arranged(partial(self._from, file), key)

    def _block(self, key: Key) -> np.ndarray:
        if self.packed and (block := inflate(self.path, self.name, tuple(self.stored.values()), key)) is not None:
            return block
        with opened(self.path) as file:
            return self._from(file, key)

    def _from(self, file: Any, key: Key) -> np.ndarray:
        file[self.name].set_auto_maskandscale(False)
        return np.asarray(file[self.name][key])

    def _arranged(self, fetch: Callable[[Key], np.ndarray], key: tuple[slice, ...]) -> np.ndarray:
        wanted, picks = {MERGED: slice(None)}, {}
        for axis, (theirs, ours) in enumerate(self.dims.items()):
            wanted[theirs] = key[axis] if axis < len(key) else slice(None)
            if ours in self.order and len(indices := self.order[ours][wanted[theirs]]):
                wanted[theirs], picks[axis] = slice(indices.min(), indices.max() + 1), indices - indices.min()
        stored = fetch(tuple(wanted.get(dim, 0) for dim in self.stored))
        kept = [dim for dim in self.stored if dim in wanted]
        values = self.decode(stored.reshape(-1)).reshape(stored.shape)
        if MERGED in kept:
            values, *preliminary = np.moveaxis(values, kept.index(MERGED), 0)
            for other in preliminary:
                values = np.where(np.isnan(values), other, values)
            kept.remove(MERGED)
        values = values.transpose([kept.index(dim) for dim in self.dims])
        for axis, indices in picks.items():
            values = values.take(indices, axis)
        return values

    def sample(self, file: Any) -> np.ndarray:
        """Up to about a dozen steps from all through the file."""
        if "time" not in self.dims.values():
            return self.read(file)
        count = max(min(13, CHUNK_BYTES // (8 * int(np.prod(self.shape[1:])))), 1)
        return self.read(file, (slice(None, None, -(-self.shape[0] // count) | 1),))

    def chunked(self) -> Any:
        """Chunks of whole maps, with as few levels as can be read alone, so that a selection reads only what it keeps.

        They follow the file's own chunks, each of which is inflated whole, however little of it is wanted.
        """
        import dask.array

        sizes = dict(zip(self.dims.values(), self.shape, strict=True))
        spanned = dict(sizes)
        if "level" in sizes and np.prod(self.shape) * 8 > CHUNK_BYTES:
            spanned["level"] = self.packed.get("level", 1)
            sizes["level"] = min(spanned["level"], sizes["level"])
        if "time" in sizes:
            steps = max(CHUNK_BYTES * sizes["time"] // (8 * int(np.prod(list(spanned.values())))), 1)
            unit = self.packed.get("time", 1)
            if unit == 1:
                sizes["time"] = steps // 12 * 12 or steps
            else:
                sizes["time"] = min(max(steps // unit, 1) * unit, 8 * steps)

        def read(block_info: dict[Any, Any]) -> np.ndarray:
            return self[tuple(slice(*ends) for ends in block_info[None]["array-location"])]

        chunks = dask.array.core.normalize_chunks(tuple(sizes.values()), self.shape)
        meta: np.ndarray = np.empty((0,) * len(self.shape), self.decode.dtype)
        return dask.array.map_blocks(read, chunks=chunks, meta=meta, dtype=meta.dtype, name=f"read-{uuid.uuid4().hex}")
