"""Opening a NetCDF or GRIB file, with every way in which that fails declined under the file's name."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np

from ...core.errors import Declined
from .grib import open_grib

CHUNK_BYTES = 16 * 2**20  # of float64, as much as is read at a time
LOCK = threading.RLock()  # the NetCDF and HDF5 libraries are not thread-safe
_MISTAKES = {
    b"": "It is empty.",
    b"PK\x03\x04": "It is a zip archive, as the CDS sends for some requests. Unpack it.",
    b"\x1f\x8b\x08": "It is compressed with gzip. Unpack it.",
    b"<": "It is a web page, which a failed download leaves behind.",
    b"vers": "It is a Git LFS pointer, not the data.",
}


@contextmanager
def opened(path: str | Path) -> Iterator[Any]:
    """The open file."""
    with LOCK, named(path):
        start = _start(path)
        if cause := next((text for sign, text in _MISTAKES.items() if start[: len(sign) or 1] == sign), None):
            raise Declined(cause)
        if start == b"GRIB":
            yield open_grib(Path(path))
            return
        with netCDF4.Dataset(path) as file:
            if start.startswith(b"CDF") and Path(path).stat().st_size < _classic_size(file):
                raise Declined("It is truncated.")  # the library would hand out zeros for what is cut off
            yield file


@contextmanager
def named(path: str | Path) -> Iterator[None]:
    """Whatever goes wrong inside is declined under the file's name."""
    try:
        yield
    except (OSError, RuntimeError, UnicodeError) as error:
        text = str(getattr(error, "strerror", None) or error).rstrip(".")
        hint = " It may be truncated or damaged." if text.startswith("NetCDF") else ""
        raise Declined(f"{path} cannot be read: {text}.{hint}") from None
    except Declined as cause:
        raise cause if str(cause).startswith(str(path)) else Declined(f"{path}: {cause}") from None


def _start(path: str | Path) -> bytes:
    with Path(path).open("rb") as file:
        return file.read(4)


def _classic_size(file: Any) -> int:
    """The least size of a whole file in the classic format: its header, as the format lays it out, and its data."""

    def padded(size: int) -> int:
        return 4 + -(-size // 4) * 4

    def attributes(owner: Any) -> int:
        sizes = {name: len(v) if isinstance(v, str) else np.asarray(v).nbytes for name, v in vars(owner).items()}
        return 8 + sum(padded(len(name)) + 4 + padded(size) for name, size in sizes.items())

    header = 24 + sum(padded(len(name)) + 4 for name in file.dimensions) + attributes(file)
    return header + sum(
        padded(len(name)) + 16 + 4 * variable.ndim + attributes(variable) + int(variable.size) * variable.dtype.itemsize
        for name, variable in file.variables.items()
    )


opened_netcdf = opened
