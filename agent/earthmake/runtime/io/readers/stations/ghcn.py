"""NOAA's GHCN-Daily (Menne et al. 2012), by its readme.txt and the documentation of Climate Data Online.

A value with any quality flag failed a check, and is missing. A trace is 0.
"""

import re
from pathlib import Path

import numpy as np

from ....core.errors import Declined
from ..tables.cells import Column
from .files import (
    Head,
    blocks_of_characters,
    blocks_of_columns,
    dates_in,
    dates_of,
    field,
    head_of,
    labels,
    matching,
    station_in_row,
)
from .format import Readings, StationFormat

ID = r"[A-Z]{2}[A-Z0-9][A-Za-z0-9_-]{8}"
MISSING = -9999
_TEMPERATURES = ("TMAX", "TMIN", "TAVG", "TOBS")
_GUSTS = ("WSFG", "WSF2", "WSF5")  # the peak, and the fastest 2 minutes and 5 seconds
# Climate Data Online converts the archive's numbers into one of two other systems, and its files do not say which.
_UNITS = {
    "metric": {
        **dict.fromkeys(_TEMPERATURES, "degC"),
        **dict.fromkeys(("PRCP", "WESD", "EVAP"), "mm"),
        **dict.fromkeys(("AWND", *_GUSTS), "m s-1"),
    },
    "standard": {
        **dict.fromkeys(_TEMPERATURES, "degF"),
        **dict.fromkeys(("PRCP", "SNOW", "SNWD", "WESD", "EVAP"), "inch"),
        **dict.fromkeys(("AWND", *_GUSTS), "mile/hour"),
    },
    "archive": {},
}


class _Ghcn(StationFormat):
    dataset = "GHCN-Daily"
    elements = {  # noqa: RUF012
        "TMAX": ("tasmax", "0.1 degC"),
        "TMIN": ("tasmin", "0.1 degC"),
        "TAVG": ("tas", "0.1 degC"),
        "TOBS": ("TOBS", "0.1 degC"),
        "PRCP": ("pr", "0.1 mm"),
        "SNOW": ("SNOW", "mm"),  # the depth of fresh snow, and not its water as in prsn
        "SNWD": ("SNWD", "mm"),
        "WESD": ("WESD", "0.1 mm"),
        "EVAP": ("EVAP", "0.1 mm"),
        "AWND": ("sfcWind", "0.1 m s-1"),
        **{name: (name, "0.1 m s-1") for name in _GUSTS},
    }


class GhcnDly(_Ghcn):
    """The archive's own form: a line for each station, month and element, with 31 values and their flags."""

    name = "ghcn_dly"
    patterns = ("*.dly", "*.dly.gz")

    def recognises(self, path: Path, start: bytes) -> bool:
        return self.matches(path.name) or head_of(path).find(ID + r"\d{6}[A-Z0-9]{4}([ \d-]{4}\d...){30}") is not None

    def read(self, path: Path, readings: Readings) -> None:
        for lines in blocks_of_characters(path, 266, 269):
            lines = lines[np.isin(field(lines, 18, 21), list(self.elements))]
            days = lines[:, 21:].reshape(-1, 31, 8)
            values = field(days, 1, 5, int)
            line, day = np.nonzero(values != MISSING)
            dates = dates_of(field(lines, 12, 15, int)[line], field(lines, 16, 17, int)[line], day + 1)
            if np.isnat(dates).any():
                start = field(lines, 1, 21)[line[np.isnat(dates).argmax()]]
                raise Declined(f"The line {start} has a value for a day that does not exist.")
            stations, elements = field(lines, 1, 11).astype(object), field(lines, 18, 21).astype(object)
            failed, trace = days[line, day, 6] != b" ", days[line, day, 5] == b"T"
            readings.add(stations[line], elements[line], dates, values[line, day], failed, trace)


class GhcnByRow(_Ghcn):
    """The files by_station and by_year: a row for each station, day and element, in the archive's units."""

    name = "ghcn_rows"
    patterns = ("*.csv", "*.csv.gz")
    columns = ("ID", "DATE", "ELEMENT", "DATA_VALUE", "M_FLAG", "Q_FLAG", "S_FLAG", "OBS_TIME")
    header = r"(?i)(?=.*\bELEMENT\b)(?=.*\bQ_FLAG\b)"  # which only the copy on AWS has
    row = rf'[ "]*{ID}([ "]*[,;\t|][ "]*)[\d./-]{{8,10}}\1[A-Z][A-Z0-9]{{3}}[ "]*[,;\t|]'

    def recognises(self, path: Path, start: bytes) -> bool:
        head = head_of(path)
        header, first = head.find(self.header), head.find(self.row)
        if header is not None:
            return set(self.columns[:6]) <= set(head.headings(header))
        has_other_header = head.find(r"(?i).*\b(ELEMENT|DATE)\b") is not None
        return first is not None and len(head.cells(first)) == len(self.columns) and not has_other_header

    def read(self, path: Path, readings: Readings) -> None:
        head = head_of(path)
        header = head.find(self.header)
        if header is None:
            blocks = blocks_of_columns(path, 0, self.columns, head.separator(head.find(self.row) or 0))
        else:
            blocks = blocks_of_columns(path, header + 1, head.headings(header), head.separator(header))
        for rows in blocks:
            values = _numbers(rows["DATA_VALUE"])
            if (values % 1 > 0).any():
                line = rows["DATA_VALUE"].lines[(values % 1 > 0).argmax()]
                raise Declined(f"Line {line} has decimals, and GHCN-Daily's rows hold whole tenths.")
            rows["ELEMENT"].require("[A-Z0-9]{4}", "is no element of GHCN-Daily.")
            failed, trace = matching(rows["Q_FLAG"], "[A-Za-z]"), matching(rows["M_FLAG"], "T")
            readings.add(_ids(rows["ID"]), labels(rows["ELEMENT"]), dates_in(rows["DATE"]), values, failed, trace)


class GhcnByDay(_Ghcn):
    """A row for each station and day, and a column for each element: from Climate Data Online or NCEI's access."""

    name = "ghcn_csv"
    patterns = ("*.csv", "*.csv.gz")
    about_station = ("STATION", "NAME", "STATION_NAME", "LATITUDE", "LONGITUDE", "ELEVATION", "DATE")

    def recognises(self, path: Path, start: bytes) -> bool:
        head = head_of(path)
        header, first = self._rows(head)
        if header is None or first is None:
            return False
        row = dict(zip(_headings(head, header), head.cells(first), strict=False))
        # NOAA's summaries of months and years have the same columns.
        is_daily = re.fullmatch(r"\d{8}|\w+[-./ ]\w+[-./, ]+\d+([ T]0?0:00(:00)?)?", row.get("DATE", ""))
        return bool(is_daily and row.keys() & self.elements.keys())

    def read(self, path: Path, readings: Readings) -> None:
        head = head_of(path)
        header = self._rows(head)[0] or 0
        names = _headings(head, header)
        elements = [name for name in names if name not in self.about_station and re.fullmatch("[A-Z0-9]{4}", name)]
        for rows in blocks_of_columns(path, header + 1, names, head.separator(header)):
            ids, dates = _ids(rows["STATION"]), dates_in(rows["DATE"])
            for row in np.unique(rows["STATION"].codes, return_index=True)[1]:
                readings.stations[ids[row]] = station_in_row(ids[row], rows, row)
            for element in elements:
                readings.add(ids, element, dates, _numbers(rows[element]), *_flags(element, rows))
        systems = _possible_systems(readings)
        if len(systems) > 1:
            systems &= _systems_as_written(head, header)
        if len(systems) == 1:
            readings.units = _UNITS[systems.pop()]
        else:  # the user must say
            readings.units = dict.fromkeys(elements, "")

    def _rows(self, head: Head) -> tuple[int | None, int | None]:
        """Find the header, and the first row of a station."""
        return head.find(r"(?i)(?=.*\bSTATION\b)(?=.*\bDATE\b)"), head.find(rf"(.*\W)?{ID}(\W|$)")


def _headings(head: Head, header: int) -> list[str]:
    """Name the columns. Until 2016, each element was followed by its flags in columns of their own."""
    names, element = [], ""
    for name in head.headings(header):
        if name.endswith(" FLAG") or name == "TIME OF OBSERVATION":
            names.append(f"{element} {name}")
        else:
            element = name
            names.append(name)
    return names


def _ids(column: Column) -> np.ndarray:
    column.require(f"(GHCND:)?{ID}", "is no station of GHCN-Daily.")
    return np.array([text.removeprefix("GHCND:") for text in column.texts], dtype=object)[column.codes]


def _numbers(column: Column) -> np.ndarray:
    return np.where(column.numbers == MISSING, np.nan, column.numbers)


def _flags(element: str, rows: dict[str, Column]) -> tuple[np.ndarray | bool, np.ndarray | bool]:
    """Tell which values failed a check, and which are traces. The attributes are measurement, quality and source."""
    if attributes := rows.get(f"{element}_ATTRIBUTES"):
        return matching(attributes, "[A-Z ]?,[A-Z]"), matching(attributes, "T")
    failed: np.ndarray | bool = False
    trace: np.ndarray | bool = False
    if quality := rows.get(f"{element} QUALITY FLAG"):
        failed = matching(quality, "[A-Z]$")
    if measurement := rows.get(f"{element} MEASUREMENT FLAG"):
        trace = matching(measurement, "T")
    return failed, trace


def _possible_systems(readings: Readings) -> set[str]:
    """List the systems of units that can have given these numbers.

    The archive has whole tenths. Metric files have tenths of °C and mm, and standard ones whole °F and hundredths of
    an inch.
    """
    degrees, rain = readings.values_of(*_TEMPERATURES), readings.values_of("PRCP")
    has_hundredths = (np.round(rain * 100) % 10 > 0).any()
    has_decimals = (degrees % 1 > 0).any() or (rain % 1 > 0).any()
    hottest = degrees.max(initial=-np.inf)
    systems = set(_UNITS)
    # In a year, every station of the United States is warmer than 13.5 °C on some day.
    if has_decimals or (hottest <= 135 and _has_year_in_us(readings)):
        systems.remove("archive")
    if has_hundredths or hottest > 60 or degrees.min(initial=0) < -95:
        systems.remove("metric")
    if (degrees % 1 > 0).any() or hottest > 135 or (len(rain) > 10 and not has_hundredths):
        systems.remove("standard")
    return systems


def _has_year_in_us(readings: Readings) -> bool:
    for (station, element), days in readings.series.items():
        if station.startswith("US") and element == "TMAX" and len(days) > 365:
            return True
    return False


def _systems_as_written(head: Head, header: int) -> set[str]:
    """Tell the system by how NOAA writes its numbers, in a file that no other program has saved since."""
    names, systems = _headings(head, header), set()
    for line in head.lines[header + 1 :]:
        row = dict(zip(names, re.findall(r'(?:^|,)(?:"([^"]*)")?', line), strict=False))
        if not row.get("STATION"):  # NOAA quotes every cell
            continue
        for name in row.keys() & {*_TEMPERATURES, "PRCP"}:
            if row[name].startswith(" "):
                systems.add("archive")
            elif re.fullmatch(r"-?\d+\.\d", row[name]):
                systems.add("metric")
            elif re.fullmatch(r"\d+\.\d\d" if name == "PRCP" else r"-?\d+", row[name]):
                systems.add("standard")
    return systems or set(_UNITS)
