"""The built-in file formats, and the choice of a file's reader among those of all packs."""

from functools import cache
from pathlib import Path

from .. import packs
from ..runtime.core import stores
from ..runtime.io.readers.grib import Grib
from ..runtime.io.readers.reader import NetCDF, Reader
from ..runtime.io.readers.stations.climdex import Climpact, DayOfYear
from ..runtime.io.readers.stations.ecad import Ecad
from ..runtime.io.readers.stations.ghcn import GhcnByDay, GhcnByRow, GhcnDly
from ..runtime.io.readers.stations.isd import Isd, IsdCsv
from ..runtime.io.readers.zarr_stores import Zarr
from .identify_table import TextTable
from .outline_files import OutlineFile
from .station_lists import StationList

STATIONS = (StationList, GhcnDly, GhcnByRow, GhcnByDay, Isd, IsdCsv, Ecad, DayOfYear, Climpact)
BUILT_IN = (Zarr, OutlineFile, Grib, NetCDF, *STATIONS, TextTable)


@cache
def readers() -> list[Reader]:
    """List every format in the order in which they are asked. A pack's come first, as they may be a kind of NetCDF."""
    added = [reader for reader in packs.subclasses("readers", Reader).values() if reader not in BUILT_IN]
    return [reader() for reader in (*added, *BUILT_IN)]


def reader_of(path: Path) -> Reader:
    """Find the first format that recognises a file."""
    if stores.is_remote(path) or path.is_dir():
        return Zarr()
    with path.open("rb") as file:
        start = file.read(8)
    return next(reader for reader in readers() if reader.recognises(path, start))
