"""Compressed NetCDF-4 chunks, inflated with ISA-L. A large read then takes a fifth less CPU than with zlib."""

from itertools import product
from math import prod
from typing import Any

import numpy as np

from ...core.files import LOCK

_DEFLATE, _SHUFFLE = 1, 2  # HDF5's numbers for its filters


def inflate(path: str, name: str, shape: tuple[int, ...], key: tuple[slice | int, ...]) -> np.ndarray | None:
    """Read a block of stored numbers. Give None for all that is unusual, and for damage, which the library explains."""
    import h5py
    from isal import isal_zlib

    spans = [_span(size, at) for size, at in zip(shape, key, strict=True)]
    try:
        with LOCK, h5py.File(path, "r", locking=False) as file:
            stored = file[name]
            properties = stored.id.get_create_plist()
            filters = [properties.get_filter(number)[0] for number in range(properties.get_nfilters())]
            is_usual = filters in ([_DEFLATE], [_SHUFFLE, _DEFLATE]) and stored.dtype.kind in "fiu"
            if not is_usual or stored.shape != shape or any(span.step != 1 for span in spans):
                return None
            block = _assembled(stored, spans, _SHUFFLE in filters)
    except (OSError, RuntimeError, KeyError, ValueError, isal_zlib.error):  # type: ignore[misc]
        return None
    return block.squeeze(tuple(axis for axis, at in enumerate(key) if not isinstance(at, slice)))


def _span(size: int, at: slice | int) -> range:
    return range(size)[at] if isinstance(at, slice) else range(at, at + 1)


def _assembled(stored: Any, spans: list[range], shuffled: bool) -> np.ndarray:
    """Inflate each chunk that the block touches, and copy its part into place."""
    from isal import isal_zlib

    block, sizes = np.empty([len(span) for span in spans], stored.dtype), stored.chunks
    starts = [range(span.start // size * size, span.stop, size) for span, size in zip(spans, sizes, strict=True)]
    for corner in product(*starts):
        skipped, packed = stored.id.read_direct_chunk(corner)
        if skipped:
            raise ValueError("A filter was not applied to this chunk.")
        # ISA-L doubles a buffer that is full, which would take as long as the inflating.
        content = isal_zlib.decompress(packed, bufsize=prod(sizes) * block.itemsize + 1)
        inside, within = zip(*map(_overlap, spans, corner, sizes), strict=True)
        if shuffled:  # all the numbers' first bytes, then all their second ones, and so on
            target = block[inside][..., None].view(np.uint8)
            for place, plane in enumerate(np.frombuffer(content, np.uint8).reshape(block.itemsize, *sizes)):
                target[..., place] = plane[within]
        else:
            block[inside] = np.frombuffer(content, block.dtype).reshape(sizes)[within]
    return block


def _overlap(span: range, start: int, size: int) -> tuple[slice, slice]:
    """Find where a chunk meets the block along one axis: in the block's indices, and in its own."""
    low, high = max(span.start, start), min(span.stop, start + size)
    return slice(low - span.start, high - span.start), slice(low - start, high - start)
