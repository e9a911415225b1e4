"""The size and checksum of an input, and the state of a store at an address, which has no time of change."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..runtime.core import stores
from ..runtime.core.errors import Declined
from ..runtime.core.files import checksum, digest

MAX_CHUNKS = 1000  # of a store at an address that are asked about. Of a larger one, as many are spread through it.
_METADATA = ("zarr.json", ".zarray", ".zattrs", ".zgroup")
_MARKS = ("size", "etag", "last-modified", "lastmodified", "generation", "content-md5")  # as servers name them


def size_of(path: Path) -> int | None:
    """Give an input's bytes, or None if it is not there. Those of a large store at an address are an estimate."""
    if stores.is_remote(path):
        with suppress(Declined):
            objects, stride = _objects(path)
            return stride * sum(marks.get("size") or 0 for marks in objects.values())
    if path.is_dir():
        return sum(file.stat().st_size for file in path.rglob("*") if file.is_file())
    return path.stat().st_size if path.is_file() else None


def checksum_of(path: Path) -> str:
    """Take a file's checksum, or one of all a store's objects. A large store at an address has its `state_of`."""
    if path.is_file():
        return checksum(path)
    from ..runtime.io.readers.zarr_stores import file_system

    system, name = file_system(path)
    objects, stride = _objects(path)
    if stride > 1:
        return state_of(path)
    sums = [(key, digest(system.cat_file(name + key))) for key in objects]
    return sums[0][1] if list(objects) == [""] else digest(json.dumps(sums))


def state_of(path: Path) -> str:
    """Sum up what the server says of a store's objects, which changes when one of them does."""
    return digest(json.dumps(_objects(path)[0], default=str))


def _objects(path: Path) -> tuple[dict[str, dict[str, Any]], int]:
    """Describe a store's objects by their keys, and say how many chunks each one stands for."""
    from ..runtime.io.readers.zarr_stores import file_system

    def marks(key: str) -> dict[str, Any]:
        with suppress(FileNotFoundError):  # a chunk of missing values is not stored
            return {mark: value for mark, value in system.info(name + key).items() if mark.lower() in _MARKS}
        return {}

    try:
        system, name = file_system(path)
        keys, stride = ([""], 1) if path.suffix == ".zip" else _keys(path)
        with ThreadPoolExecutor(16) as pool:
            objects = {key: found for key, found in zip(keys, pool.map(marks, keys), strict=True) if found}
    except Exception as error:  # the libraries of the file systems share no base class
        raise Declined(f"{stores.written(path)} cannot be read ({type(error).__name__}: {error}).") from None
    if not objects:
        raise Declined(f"{stores.written(path)} cannot be read.")
    return objects, stride


def _keys(path: Path) -> tuple[list[str], int]:
    """Work out a store's keys from its metadata, since a web server lists none and a large bucket lists too many."""
    import numpy as np
    import zarr

    from ..runtime.io.readers.zarr_stores import zarr_store

    group = zarr.open_group(zarr_store(path), mode="r", use_consolidated=None if stores.is_remote(path) else False)
    arrays = dict(sorted(group.arrays()))
    grids = {name: -(-np.array(each.shape, int) // (each.shards or each.chunks)) for name, each in arrays.items()}
    stride = 1
    if stores.is_remote(path):
        stride += sum(int(grid.prod()) for grid in grids.values()) // MAX_CHUNKS
    keys = [f"/{name}" for name in _METADATA]
    for name, grid in grids.items():
        keys += [f"/{name}/{document}" for document in _METADATA]
        for number in range(int(grid.prod()) - 1, -1, -stride):  # from the last, which a growing store changes
            place = tuple(map(int, np.unravel_index(number, tuple(grid))))
            keys.append(f"/{name}/{arrays[name].metadata.encode_chunk_key(place)}")
    return keys, stride
