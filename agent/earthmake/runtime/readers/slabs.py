"""One file's variable as an array in our layout, read whole or a chunk at a time."""

import uuid
from dataclasses import dataclass
from typing import Any

import numpy as np

from .cf_space import MERGED, Layout
from .opening import opened
from .steps import TimeAxis
from .values import Decoding

CHUNK_BYTES = 16 * 2**20


@dataclass(frozen=True)
class Slab:
    """It is read when it is indexed with slices."""

    path: str
    name: str
    dims: dict[str, str]
    order: dict[str, np.ndarray]
    shape: tuple[int, ...]
    decode: Decoding

    @classmethod
    def of(cls, path: str, stored: Any, time: TimeAxis | None, layout: Layout) -> "Slab":
        dims = ({time.dim: "time"} if time and time.dim and time.form != "mean" else {}) | layout.dims
        sizes, order = dict(zip(stored.dimensions, stored.shape, strict=True)), layout.order
        shape = tuple(len(order[ours]) if ours in order else sizes[theirs] for theirs, ours in dims.items())
        return cls(path, stored.name, dims, order, shape, Decoding.of(stored))

    def __getitem__(self, key: tuple[slice, ...]) -> np.ndarray:
        with opened(self.path) as file:
            return self.read(file, key)

    def read(self, file: Any, key: tuple[slice, ...] = ()) -> np.ndarray:
        variable = file[self.name]
        variable.set_auto_maskandscale(False)
        wanted, picks = {MERGED: slice(None)}, {}
        for axis, (theirs, ours) in enumerate(self.dims.items()):
            wanted[theirs] = key[axis] if axis < len(key) else slice(None)
            if ours in self.order and len(indices := self.order[ours][wanted[theirs]]):
                wanted[theirs], picks[axis] = slice(indices.min(), indices.max() + 1), indices - indices.min()
        stored = np.asarray(variable[tuple(wanted.get(dim, 0) for dim in variable.dimensions)])
        kept = [dim for dim in variable.dimensions if dim in wanted]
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
        """Chunks of whole maps, a level at a time, so that a selection reads only what it keeps."""
        import dask.array

        sizes = dict(zip(self.dims.values(), self.shape, strict=True))
        if "level" in sizes and np.prod(self.shape) * 8 > CHUNK_BYTES:
            sizes["level"] = 1
        if "time" in sizes:
            steps = max(CHUNK_BYTES * sizes["time"] // (8 * int(np.prod(list(sizes.values())))), 1)
            sizes["time"] = steps // 12 * 12 or steps

        def read(block_info: dict[Any, Any]) -> np.ndarray:
            return self[tuple(slice(*ends) for ends in block_info[None]["array-location"])]

        chunks = dask.array.core.normalize_chunks(tuple(sizes.values()), self.shape)
        meta: np.ndarray = np.empty((0,) * len(self.shape), self.decode.dtype)
        return dask.array.map_blocks(read, chunks=chunks, meta=meta, dtype=meta.dtype, name=f"read-{uuid.uuid4().hex}")
