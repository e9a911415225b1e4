"""The built-in file formats, and the choice of a file's reader among those of all packs."""

from functools import cache
from pathlib import Path
from typing import Any

from .. import packs
from ..runtime.core.variables import Table
from ..runtime.io.readers.grib import Grib
from ..runtime.io.readers.netcdf import NetCDF
from ..runtime.io.readers.reader import Reader
from .identify_table import identify_table


class TextTable(Reader):
    """Series in a text file. Each has its own dates and keys, so they are described and read one by one."""

    name = "table"
    patterns = ("*.csv", "*.tsv", "*.txt", "*.dat", "*.data", "*.ascii", "*.indices")
    reference = "table"

    def recognises(self, path: Path, start: bytes) -> bool:
        return True  # text has no signature, so this reader is asked last

    def describe(self, path: Path, variables: Table, asked_for: bool) -> list[Any] | str:
        return identify_table(path, variables, asked_for)


BUILT_IN = (Grib, NetCDF, TextTable)


@cache
def readers() -> list[Reader]:
    """List every format in the order in which they are asked. A pack's come first, as they may be a kind of NetCDF."""
    added = [reader for reader in packs.subclasses("readers", Reader).values() if reader not in BUILT_IN]
    return [reader() for reader in (*added, *BUILT_IN)]


def reader_of(path: Path) -> Reader:
    """Find the first format that recognises a file."""
    with path.open("rb") as file:
        start = file.read(8)
    return next(reader for reader in readers() if reader.recognises(path, start))
