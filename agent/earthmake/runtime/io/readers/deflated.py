"""Compressed NetCDF-4 chunks, inflated with ISA-L. That takes half the time of the NetCDF library's zlib."""

from itertools import product
from math import prod

import numpy as np

from ...core.files import LOCK

_DEFLATE, _SHUFFLE = 1, 2  # HDF5's numbers for its filters


def inflate(path: str, name: str, shape: tuple[int, ...], key: tuple[slice | int, ...]) -> np.ndarray | None:
    """A block of a variable's stored numbers. None for all that is unusual, damage too, which the library explains."""
    import h5py
    from isal import isal_zlib

    spans = [
        range(size)[at] if isinstance(at, slice) else range(at, at + 1) for size, at in zip(shape, key, strict=True)
    ]
    try:
        with LOCK, h5py.File(path, "r", locking=False) as file:
            stored = file[name]
            properties = stored.id.get_create_plist()
            filters = [properties.get_filter(number)[0] for number in range(properties.get_nfilters())]
            usual = filters in ([_DEFLATE], [_SHUFFLE, _DEFLATE]) and stored.dtype.kind in "fiu"
            if not usual or stored.shape != shape or any(span.step != 1 for span in spans):
                return None
            block, sizes = np.empty([len(span) for span in spans], stored.dtype), stored.chunks
            for corner in product(*(range(s.start // n * n, s.stop, n) for s, n in zip(spans, sizes, strict=True))):
                skipped, packed = stored.id.read_direct_chunk(corner)
                if skipped:
                    return None
                content = isal_zlib.decompress(packed, bufsize=prod(sizes) * block.itemsize)
                inside, within = zip(*map(_overlap, spans, corner, sizes), strict=True)
                if _SHUFFLE in filters:  # all the numbers' first bytes, then all their second ones, and so on
                    target = block[inside][..., None].view(np.uint8)
                    for place, plane in enumerate(np.frombuffer(content, np.uint8).reshape(block.itemsize, *sizes)):
                        target[..., place] = plane[within]
                else:
                    block[inside] = np.frombuffer(content, block.dtype).reshape(sizes)[within]
    except (OSError, RuntimeError, KeyError, ValueError, isal_zlib.error):  # type: ignore[misc]
        return None
    return block[tuple(slice(None) if isinstance(at, slice) else 0 for at in key)]


def _overlap(span: range, start: int, size: int) -> tuple[slice, slice]:
    """Where a chunk meets the block along one axis: in the block's indices, and in its own."""
    low, high = max(span.start, start), min(span.stop, start + size)
    return slice(low - span.start, high - span.start), slice(low - start, high - start)
