"""Tell WRF's own files and best tracks from climate data while the catalog scans."""

import re
from pathlib import Path

import netCDF4

from ...catalog.formats import TextTable
from ...runtime.core.files import LOCK
from ...runtime.core.variables import Table
from ...runtime.io.readers.grib import Grib
from ...runtime.io.readers.reader import NetCDF, Reader
from ..runtime.readers.track_formats import format_of_text

_TITLE = re.compile(r"OUTPUT FROM (WRF|REAL|GEOGRID|METGRID|NDOWN|IDEAL|\s*\*?\s*PROGRAM)", re.IGNORECASE)
_TRACK_NAME = re.compile(r"b[a-z]{2}\d{6}\.|hurdat|ibtracs", re.IGNORECASE)


class WrfFiles(Reader):
    """Output, input and the folders of cases. They give no records, and are listed in `Catalog.others`."""

    name = "wrf"
    patterns = ("wrfout*",)
    markers = {"namelist.wps": "wrf_case", "namelist.input": "wrf_case"}  # noqa: RUF012

    def sort_by_name(self, name: str, folder: str) -> str:
        is_text = TextTable().matches(name)
        if name.startswith("wrfout") and not is_text:
            return "wrf_output"
        if folder == "wrf_case" and Grib().matches(name):
            return "wrf_forcing"
        if folder == "wrf_case" and is_text and not _TRACK_NAME.match(name):  # a log or a table of WRF's, not data
            return "text"
        return ""

    def recognises(self, path: Path, start: bytes) -> bool:
        return start.startswith(NetCDF.signatures) and bool(_sort_by_header(path))

    def describe(self, path: Path, variables: Table, asked_for: bool) -> str:
        return _sort_by_header(path)


class BestTracks(Reader):
    """Best tracks as text. They give no records either."""

    name = "best_track"

    def recognises(self, path: Path, start: bytes) -> bool:
        return not start.startswith((*NetCDF.signatures, b"GRIB", b"PK")) and bool(format_of_text(path))

    def describe(self, path: Path, variables: Table, asked_for: bool) -> str:
        return self.name


def _sort_by_header(path: Path) -> str:
    try:
        with LOCK, netCDF4.Dataset(path) as file:
            title = _TITLE.search(str(getattr(file, "TITLE", getattr(file, "title", ""))))
            on_wrf_grid = {"west_east", "south_north"} <= set(file.dimensions)
            has_times = "Times" in file.variables
            if {"sid", "iso_time", "wmo_wind"} <= set(file.variables):  # IBTrACS
                return BestTracks.name
    except OSError:  # the NetCDF reader names the cause
        return ""
    if title:
        return "wrf_output" if title[1].upper() == "WRF" else "wrf_input"
    if on_wrf_grid:
        return "wrf_output" if has_times else "wrf_input"
    return ""
