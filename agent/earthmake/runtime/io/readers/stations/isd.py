"""NOAA's Integrated Surface Database (Smith et al. 2011): the mandatory section of its format document of 2018.

Times are UTC. A value that its quality code calls suspect or erroneous is missing.
"""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ....core.errors import Declined
from ..tables.cells import Column
from .files import blocks_of_characters, blocks_of_columns, dates_in, field, head_of, labels, station_in_row
from .format import Readings, StationFormat
from .station import Station

FAILED_CODES = ("2", "3", "6", "7")
SUMMARIES = ("SOD", "SOM")  # reports that sum up a day or a month


class _Field(NamedTuple):
    first: int  # its positions in a line. The quality code follows.
    last: int
    missing: int
    place: int = 0  # among the parts of its cell in a CSV file


_FIELDS = {
    "WND": _Field(66, 69, 9999, 3),
    "TMP": _Field(88, 92, 9999),
    "DEW": _Field(94, 98, 9999),
    "SLP": _Field(100, 104, 99999),
}


class _Isd(StationFormat):
    dataset = "ISD"
    frequency = "hour"
    elements = {  # noqa: RUF012
        "TMP": ("tas", "0.1 degC"),
        "DEW": ("tdps", "0.1 degC"),
        "SLP": ("psl", "0.1 hPa"),
        "WND": ("sfcWind", "0.1 m s-1"),
        "WND east": ("uas", "0.1 m s-1"),
        "WND north": ("vas", "0.1 m s-1"),
    }


class Isd(_Isd):
    """A line for each report, with fixed fields."""

    name = "isd"
    patterns = ("??????-?????-????", "??????-?????-????.gz")

    def recognises(self, path: Path, start: bytes) -> bool:
        return head_of(path).find(r"\d{4}\w{6}\d{17}.[-+]\d{5}[-+]\d{6}.{5}[-+]\d{4}") is not None

    def read(self, path: Path, readings: Readings) -> None:
        for lines in blocks_of_characters(path, 105, 105):
            lines = lines[~np.isin(field(lines, 42, 44), SUMMARIES)]
            ids = np.char.add(np.char.add(field(lines, 5, 10), "-"), field(lines, 11, 15)).astype(object)
            times = pd.to_datetime(field(lines, 16, 27), format="%Y%m%d%H%M", errors="coerce").to_numpy()
            if np.isnat(times).any():
                raise Declined(f"It has a report for {field(lines, 16, 27)[np.isnat(times)][0]}, which is no time.")
            readings.stations |= _stations_of_lines(lines, ids)
            for element, (first, last, missing, _) in _FIELDS.items():
                values, codes = field(lines, first, last, int), field(lines, last + 1, last + 1)
                is_calm = (field(lines, 65, 65) == "C") & (element == "WND")
                values, failed = _values(values, missing, is_calm), np.isin(codes, FAILED_CODES)
                readings.add(ids, element, times, values, failed)
                if element == "WND":
                    failed |= np.isin(field(lines, 64, 64), FAILED_CODES)
                    _add_components(readings, ids, times, values, field(lines, 61, 63, int), failed)


class IsdCsv(_Isd):
    """NCEI's "global hourly" files, where a cell holds a value with its codes."""

    name = "isd_csv"
    patterns = ("*.csv", "*.csv.gz")
    header = r"(?i).*\bREPORT_TYPE\b"

    def recognises(self, path: Path, start: bytes) -> bool:
        head = head_of(path)
        is_coded = head.find(r".*([-+]\d{4}|\b\d{5}|\b\d{3},\w,\w,\d{4}),\w\b") is not None
        header = head.find(self.header)
        return is_coded and header is not None and {"STATION", "DATE", "REPORT_TYPE"} <= set(head.headings(header))

    def read(self, path: Path, readings: Readings) -> None:
        head = head_of(path)
        header = head.find(self.header) or 0
        for rows in blocks_of_columns(path, header + 1, head.headings(header), head.separator(header)):
            # A spreadsheet drops the leading zeros of a station's number.
            known = [re.sub(r"(.{6})(.{5})", r"\1-\2", text.zfill(11)) for text in rows["STATION"].texts]
            ids, times = np.array(known, dtype=object)[rows["STATION"].codes], dates_in(rows["DATE"])
            for row in np.unique(rows["STATION"].codes, return_index=True)[1]:
                readings.stations[ids[row]] = station_in_row(ids[row], rows, row)
            is_report = ~np.isin(labels(rows["REPORT_TYPE"]), SUMMARIES)
            for element in _FIELDS:
                if element in rows:
                    _add_cells(readings, ids, times, rows[element], is_report)


def _stations_of_lines(lines: np.ndarray, ids: np.ndarray) -> dict[str, Station]:
    """Give each station the last position that its reports state."""
    lats = field(lines, 29, 34, int).tolist()
    lons = field(lines, 35, 41, int).tolist()
    heights = field(lines, 47, 51, int).tolist()
    stations = {}
    for station, lat, lon, height in zip(ids, lats, lons, heights, strict=True):
        if lat != 99999 and lon != 999999:
            stations[station] = Station(station, "", lat / 1000, lon / 1000, None if height == 9999 else height)
    return stations


def _add_cells(readings: Readings, ids: np.ndarray, times: np.ndarray, column: Column, is_report: np.ndarray) -> None:
    """Add a column of cells such as "+0123,1", or "270,1,N,0046,1" for the wind's direction, type and speed."""
    element = column.heading
    *_, missing, place = _FIELDS[element]
    parts = pd.Series(column.texts).str.split(",", expand=True).reindex(columns=range(5))
    numbers = pd.to_numeric(parts[place], errors="coerce").to_numpy()
    for text in np.array(column.texts)[np.isnan(numbers) | parts[place + 1].isna()]:
        if text:
            raise column.refusal(str(text), "is not a value with its quality code.")
    values = _values(numbers, missing, is_calm=(parts[2] == "C").to_numpy())
    values = np.where(is_report, values[column.codes], np.nan)
    failed = parts[place + 1].isin(FAILED_CODES).to_numpy()[column.codes]
    readings.add(ids, element, times, values, failed)
    if element == "WND":
        direction = pd.to_numeric(parts[0], errors="coerce").to_numpy()[column.codes]
        failed = failed | parts[1].isin(FAILED_CODES).to_numpy()[column.codes]
        _add_components(readings, ids, times, values, direction, failed)


def _add_components(
    readings: Readings, ids: np.ndarray, times: np.ndarray, speed: np.ndarray, direction: np.ndarray, failed: np.ndarray
) -> None:
    """Add the wind as a vector. A calm needs no direction, and a variable wind has none."""
    angle = np.radians(np.where(direction <= 360, direction, np.where(speed == 0, 0, np.nan)))
    readings.add(ids, "WND east", times, -speed * np.sin(angle), failed)
    readings.add(ids, "WND north", times, -speed * np.cos(angle), failed)


def _values(numbers: np.ndarray, missing: int, is_calm: np.ndarray) -> np.ndarray:
    """Blank the code for no value. A calm may be written with it, and left out it would raise the mean wind."""
    return np.where(numbers != missing, numbers, np.where(is_calm, 0, np.nan))
