"""The built-in file formats, and the choice of a file's reader among those of all packs."""

from functools import cache
from pathlib import Path

from .. import packs
from ..runtime.io.readers.grib import Grib
from ..runtime.io.readers.reader import NetCDF, Reader
from ..runtime.io.readers.stations.climdex import Climpact, DayOfYear
from ..runtime.io.readers.stations.ecad import Ecad
from ..runtime.io.readers.stations.ghcn import GhcnByDay, GhcnByRow, GhcnDly
from ..runtime.io.readers.stations.isd import Isd, IsdCsv
from .identify_table import TextTable
from .station_lists import StationList

STATIONS = (StationList, GhcnDly, GhcnByRow, GhcnByDay, Isd, IsdCsv, Ecad, DayOfYear, Climpact)
BUILT_IN = (Grib, NetCDF, *STATIONS, TextTable)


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
