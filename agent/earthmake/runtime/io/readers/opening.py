"""Opening a file as an xarray dataset, with every way in which that fails declined under the file's name."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, wraps
from pathlib import Path
from typing import Any, TypeVar

import netCDF4
import numpy as np
import xarray as xr

from ...core import stores
from ...core.errors import Declined
from ...core.files import LOCK

CHUNK_BYTES = 16 * 2**20  # of float64, as much as is read at a time
Opener = Callable[[Path], xr.Dataset]
T = TypeVar("T")

# `decode_cf=False` works only with an engine that is given by its name.
_UNDECODED: dict[str, Any] = dict.fromkeys(
    ("mask_and_scale", "decode_times", "decode_timedelta", "concat_characters", "decode_coords"), False
)
_MISTAKES = {
    b"PK\x03\x04": "It is a zip archive, as the CDS sends for some requests. Unpack it.",
    b"\x1f\x8b\x08": "It is compressed with gzip. Unpack it.",
    b"<": "It is a web page, which a failed download leaves behind.",
    b"vers": "It is a Git LFS pointer, not the data.",
}


def open_netcdf(path: Path) -> xr.Dataset:
    """Open a NetCDF file with nothing decoded, since many have attributes that must be repaired first."""
    store = xr.backends.NetCDF4DataStore(_checked(path), lock=False)
    try:
        # With its engine given as a class, xarray does not import every backend that is installed.
        engine = xr.backends.StoreBackendEntrypoint
        return xr.open_dataset(store, engine=engine, create_default_indexes=False, cache=False, **_UNDECODED)
    except ValueError as error:
        store.close()
        raise Declined(f"It is not laid out in a way that can be read ({error}).") from None


@contextmanager
def opened(path: str | Path, opener: Opener = open_netcdf) -> Iterator[xr.Dataset]:
    """Hold a file open. Its numbers may be as stored: `packing.unpacked` reads them."""
    with LOCK, named(path), opener(Path(path)) as file:
        file.encoding["source"] = str(path)
        yield file


@contextmanager
def opened_netcdf(path: str | Path) -> Iterator[netCDF4.Dataset]:
    """Hold a NetCDF file open, with the same checks, for a library that takes no xarray dataset."""
    with LOCK, named(path), _checked(Path(path)) as file:
        yield file


def opener_of_fixed_field(path: str, opener: Opener) -> Opener:
    """Choose how to open a file of cell areas or land fractions: as NetCDF, or with the `opener` of the data."""
    return open_netcdf if str(path).endswith((".nc", ".nc4", ".cdf")) else opener


def checked_start(path: Path) -> bytes:
    """Read a file's first bytes, and decline what they show to be a failed or packed download."""
    with path.open("rb") as file:
        start = file.read(4)
    if not start:
        raise Declined("It is empty.")
    for signature, cause in _MISTAKES.items():
        if start.startswith(signature):
            raise Declined(cause)
    return start


@contextmanager
def named(path: str | Path) -> Iterator[None]:
    """Decline whatever goes wrong inside under the file's name."""
    path = stores.written(path)
    try:
        yield
    except (OSError, RuntimeError, UnicodeError) as error:
        text = str(getattr(error, "strerror", None) or error).rstrip(".")
        hint = " It may be truncated or damaged." if text.startswith("NetCDF") else ""
        raise Declined(f"{path} cannot be read: {text}.{hint}") from None
    except Declined as cause:
        if str(cause).startswith(str(path)):
            raise
        raise type(cause)(f"{path}: {cause}") from None


def once_per_file(files: int) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """Keep the results of a function of a path, for the last so many `files` and while each stays the same."""

    def decorate(read: Callable[..., T]) -> Callable[..., T]:
        @lru_cache(maxsize=files)
        def read_version(version: tuple[int, int], *arguments: Any) -> T:
            return read(*arguments)

        @wraps(read)
        def read_current(path: Path, *arguments: Any) -> T:
            stat = path.stat()
            return read_version((stat.st_ctime_ns, stat.st_size), path, *arguments)

        return read_current

    return decorate


def attribute(owner: xr.Dataset | xr.DataArray | xr.Variable, name: str) -> str:
    """Give an attribute as text, or "" if it is absent."""
    return str(owner.attrs.get(name, "")).strip()


def file_name(file: xr.Dataset) -> str:
    return Path(file.encoding["source"]).name


def _checked(path: Path) -> netCDF4.Dataset:
    start = checked_start(path)
    file = netCDF4.Dataset(path)
    if start.startswith(b"CDF") and path.stat().st_size < _classic_size(file):
        file.close()
        raise Declined("It is truncated.")  # the library would hand out zeros for what is cut off
    return file


def _classic_size(file: netCDF4.Dataset) -> int:
    """Add up the least size of a whole file in the classic format: its header, as the format lays it out, and data."""

    def padded(size: int) -> int:
        """Count a field's bytes: four for its length, and its content up to a multiple of four."""
        return 4 + math.ceil(size / 4) * 4

    def attributes(owner: object) -> int:
        total = 8
        for name, value in vars(owner).items():
            size = len(value) if isinstance(value, str) else np.asarray(value).nbytes
            total += padded(len(name)) + 4 + padded(size)
        return total

    total = 24 + attributes(file) + sum(padded(len(name)) + 4 for name in file.dimensions)
    for name, variable in file.variables.items():
        header = padded(len(name)) + 16 + 4 * variable.ndim + attributes(variable)
        total += header + int(variable.size) * variable.dtype.itemsize
    return total
