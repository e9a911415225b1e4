"""The formats of best tracks: ATCF b-decks, HURDAT2, and IBTrACS as NetCDF or as a table.

Each gives a table of fixes with the `COLUMNS`. Winds are in knots and pressures in hPa. `tropical` is 1 while a storm
is tropical or subtropical, 0 at its other stages, and NaN where the file does not say.
"""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from ....runtime.core.errors import Declined
from ....runtime.core.files import LOCK
from ....runtime.io.readers.opening import named
from ....runtime.io.readers.reader import NetCDF
from ....runtime.io.readers.stations.files import Head, dates_in, head_of
from ....runtime.io.readers.tables.cells import Column, is_missing
from ....runtime.io.readers.text import read_text

ATCF, HURDAT2, IBTRACS = "ATCF", "HURDAT2", "IBTrACS"
COLUMNS = ["id", "name", "season", "basin", "time", "lat", "lon", "wind", "pressure", "tropical"]
TROPICAL = ("TD", "TS", "TY", "ST", "TC", "HU", "HR", "SD", "SS")
MAX_BYTES = 50 * 2**20  # the Atlantic's HURDAT2 has 7 MB
_GAP = r"[\"\s]*[,;\t][\"\s]*"
_ATCF_LINE = rf"[\"\s]*[A-Za-z]{{2}}{_GAP}\d+{_GAP}\d{{10}}{_GAP}.*(?i:BEST)"
_HURDAT2_FIX = rf"[\"\s]*\d{{8}}{_GAP}\d{{1,4}}{_GAP}.*\d[NS]{_GAP}[\d.,]+[EW]"
_STORM_ID, _IBTRACS_ID = r"[A-Z]{2}\d{6}", r"\d{7}[NS]\d{5}"
# The headings of IBTrACS, and those of the tables that people cut from it.
_HEADINGS = {
    "id": ("sid", "track_id", "storm_id"),
    "time": ("iso_time", "time"),
    "lat": ("lat", "latitude"),
    "lon": ("lon", "longitude"),
    "wind": ("wmo_wind", "wind", "usa_wind"),
    "pressure": ("wmo_pres", "slp", "pres", "pressure", "usa_pres"),
}
_FURTHER = ("name", "season", "basin", "nature", "track_type", "usa_wind", "usa_pres", "usa_status")


def format_of_text(path: Path) -> str:
    """Name the format of a text file by its first lines, or give "" if it holds no best track."""
    head = head_of(path)
    if head.find(_ATCF_LINE) is not None:
        return ATCF
    if head.find(_HURDAT2_FIX) is not None:
        return HURDAT2
    # Other trackers write such tables too, in other units. Only IBTrACS has these ids.
    has_ids = head.find(rf".*\b{_IBTRACS_ID}\b") is not None
    return IBTRACS if has_ids and _heading_row(head) is not None else ""


def read_fixes(path: Path) -> tuple[str, pd.DataFrame]:
    """Give a file's format and its fixes, in order of storm and time."""
    with named(path):
        stat = path.stat()
        return _read(path, stat.st_ctime_ns, stat.st_size)


@lru_cache(maxsize=4)
def _read(path: Path, *stamp: int) -> tuple[str, pd.DataFrame]:
    with path.open("rb") as file:
        is_netcdf = file.read(8).startswith(NetCDF.signatures)
    if is_netcdf:
        return IBTRACS, _screened(_ibtracs(_netcdf_columns(path)))
    name = format_of_text(path)
    if name == IBTRACS:
        fixes = _ibtracs(_table_columns(path))
    elif name == ATCF:
        fixes = pd.DataFrame(_atcf(path), columns=COLUMNS)
    elif name == HURDAT2:
        fixes = pd.DataFrame(_hurdat2(path), columns=COLUMNS)
    else:
        raise Declined("It is no best track of ATCF, HURDAT2 or IBTrACS.")
    return name, _screened(fixes)


def _screened(fixes: pd.DataFrame) -> pd.DataFrame:
    """Blank the codes for no value, keep each fix once, and decline what cannot be."""
    fixes["wind"] = fixes["wind"].where((fixes["wind"] > 0) & (fixes["wind"] < 999))
    fixes["pressure"] = fixes["pressure"].where((fixes["pressure"] > 0) & (fixes["pressure"] != 9999))
    is_wrong = ~(fixes["lat"].abs() <= 90) | ~(fixes["lon"].abs() <= 360) | (fixes["wind"] > 200)
    is_wrong |= (fixes["pressure"] < 850) | (fixes["pressure"] > 1050)
    if is_wrong.any():
        fix = fixes[is_wrong].iloc[0]
        raise Declined(
            f"The fix of {fix['id']} at {fix['time']} has no possible position, wind in knots and pressure in hPa: "
            f"{fix['lat']:g}°N {fix['lon']:g}°E, {fix['wind']:g} and {fix['pressure']:g}."
        )
    fixes["lon"] = ((fixes["lon"] + 180) % 360 - 180).round(4)
    # A b-deck repeats a fix for each of its wind radii.
    return fixes.drop_duplicates(["id", "time"]).sort_values(["id", "time"], ignore_index=True)


def _lines(path: Path, first: str) -> Iterator[tuple[int, list[str]]]:
    """Split the lines into cells, from the one that starts like a pattern on. Empty lines and remarks are left out."""
    separator = ""
    for number, line in enumerate(read_text(path, MAX_BYTES).upper().split("\n"), 1):
        if not separator and re.match(first, line):
            separator = next(mark for mark in "\t;," if mark in line.strip())
        cells = [cell.strip(' "\t\xa0') for cell in line.split(separator or ",")]
        if separator and any(cells) and not cells[0].startswith("#"):
            yield number, cells


def _number(cell: str) -> float:
    return np.nan if is_missing(cell) else float(cell.replace(",", "."))


def _degrees(cell: str, sides: str) -> float:
    """Read 26.3N or 88.6W. `sides` are the letters of the positive side and of the negative one."""
    return _number(cell[:-1]) * (1, -1)[sides.index(cell[-1])]


def _stage(code: str) -> float:
    if code in ("", "XX"):
        return np.nan
    return float(_letters(code) in TROPICAL)


def _letters(code: str) -> str:
    """Check the two letters of a basin or a stage."""
    if not re.fullmatch("[A-Z]{2}", code):
        raise ValueError(code)
    return code


def _unreadable(number: int, name: str) -> Declined:
    return Declined(f"Line {number} is no fix of {name}. It may have been cut short or edited.")


def _atcf(path: Path) -> Iterator[list[Any]]:
    """Read the lines of the technique BEST (Sampson and Schrader 2000). Positions are in tenths of a degree."""
    latest: dict[str, tuple[datetime, int]] = {}  # by basin and number, the last fix and its season
    for number, cells in _lines(path, _ATCF_LINE):
        try:
            if cells[4] != "BEST" and cells[4].isalnum():  # a forecast
                continue
            basin, code = _letters(cells[0]), f"{cells[0]}{int(cells[1]):02}"
            time = datetime.strptime(cells[2], "%Y%m%d%H") + timedelta(minutes=int(cells[3] or 0))
            position = _degrees(cells[6], "NS") / 10, _degrees(cells[7], "EW") / 10
            wind = _number(cells[8])
            optional = dict(enumerate(cells))  # older decks end after the wind
            pressure, stage, name = optional.get(9, ""), optional.get(10, ""), optional.get(27, "")
            measured = [wind, _number(pressure), _stage(stage)]
        except (ValueError, IndexError):
            raise _unreadable(number, ATCF) from None
        # The lines give no season. A storm keeps its own over New Year, and a southern one starts in July.
        season = time.year + 1 if basin == "SH" and time.month >= 7 else time.year
        if code in latest and abs(time - latest[code][0]) < timedelta(days=60):
            season = latest[code][1]
        latest[code] = time, season
        yield [f"{code}{season}", name, season, basin, time, *position, *measured]


def _hurdat2(path: Path) -> Iterator[list[Any]]:
    """Read storms that each have a heading with their count of fixes (Landsea and Franklin 2013)."""
    storm, name, due = "", "", 0
    for number, cells in _lines(path, rf"[\"\s]*{_STORM_ID}{_GAP}|{_HURDAT2_FIX}"):
        try:
            if re.fullmatch(_STORM_ID, cells[0]) and not due:
                storm, name, due = cells[0], cells[1], int(cells[2])
                continue
            if re.fullmatch(_STORM_ID, cells[0]) or not due:
                raise Declined(f"Line {number}: the fixes before or at it are not as many as a storm's heading says.")
            time = datetime.strptime(cells[0] + cells[1].zfill(4), "%Y%m%d%H%M")
            position = _degrees(cells[4], "NS"), _degrees(cells[5], "EW")
            measured = [_number(cells[6]), _number(cells[7]), _stage(cells[3])]
        except (ValueError, IndexError):
            raise _unreadable(number, HURDAT2) from None
        due -= 1
        yield [storm, name, int(storm[4:]), storm[:2], time, *position, *measured]
    if due:
        raise Declined(f"It is cut short: {due} fixes of {storm} are missing.")


def _heading_row(head: Head) -> int | None:
    for row in range(min(len(head.lines), 30)):
        cells = set(_headings(head, row))
        if all(cells.intersection(_HEADINGS[column]) for column in ("id", "time", "lat", "lon", "wind")):
            return row
    return None


def _headings(head: Head, row: int) -> list[str]:
    return [cell.lower().replace(" ", "_") for cell in head.cells(row)]


def _wanted(present: Any) -> dict[str, str]:
    """Choose the file's column for each of ours that it has."""
    chosen = {name: name for name in _FURTHER if name in present}
    for column, headings in _HEADINGS.items():
        for heading in reversed(headings):
            if heading in present:
                chosen[column] = heading
    return chosen


def _table_columns(path: Path) -> pd.DataFrame:
    head = head_of(path)
    row = _heading_row(head) or 0
    headings = _headings(head, row)
    wanted = _wanted(headings)
    layout = {"sep": head.separator(row), "skiprows": row + 1, "names": range(len(headings)), "index_col": False}
    # Nothing is taken for missing here, since NA is the North Atlantic.
    cells = {"dtype": str, "na_filter": False, "skip_blank_lines": False, "encoding": head.encoding}
    rows = pd.read_csv(path, usecols=[headings.index(heading) for heading in set(wanted.values())], **layout, **cells)
    ids = rows[headings.index(wanted["id"])].str.strip().str.lower().str.replace(" ", "_")
    rows = rows[~ids.isin(["", "\x1a", wanted["id"]]) & ~ids.str.startswith("#")]  # the row of units has no id
    table = pd.DataFrame(index=rows.index)
    for name, heading in wanted.items():
        column = Column.of(heading, rows[headings.index(heading)], rows.index.to_numpy() + row + 2)
        if name == "time":
            table[name] = dates_in(column)
        elif name in ("season", "lat", "lon", "wind", "pressure", "usa_wind", "usa_pres"):
            table[name] = _numbers(column)
        else:
            table[name] = np.array(column.texts, dtype=object)[column.codes]
    return table


def _numbers(column: Column) -> np.ndarray:
    numbers = []
    for text in column.texts:
        try:
            numbers.append(_number(text.replace("−", "-")))
        except ValueError:
            raise column.refusal(text, f"is no number, in the column {column.heading}.") from None
    return np.array(numbers)[column.codes]


def _netcdf_columns(path: Path) -> pd.DataFrame:
    table = pd.DataFrame()
    with LOCK, xr.open_dataset(path, engine="netcdf4", decode_times=False, decode_timedelta=False, lock=False) as file:
        is_fix = np.isfinite(file["lat"].values)
        for name, variable in _wanted(file.variables).items():
            values = file[variable].variable.set_dims(dict(file["lat"].sizes)).values[is_fix]
            table[name] = np.char.strip(values.astype(str)) if values.dtype.kind in "SO" else values.astype(float)
    return table.assign(time=pd.to_datetime(table["time"]))


def _ibtracs(table: pd.DataFrame) -> pd.DataFrame:
    """Take the US agencies' 1-minute winds where a storm has them, and else its WMO agency's (Knapp et al. 2010)."""
    if "track_type" in table:  # a spur is another agency's view of a storm that is there already
        table = table[~table["track_type"].str.lower().str.contains("spur")]
    fixes = table.reindex(columns=COLUMNS).astype({"name": object, "basin": object}).fillna({"name": "", "basin": ""})
    is_id = fixes["id"].str.fullmatch(_IBTRACS_ID)
    if not is_id.all():
        raise Declined(f"{fixes['id'][~is_id].iloc[0]!r} is no id of IBTrACS.")
    year = fixes["id"].str[:4].astype(int)  # in which it formed. A southern season is named for its second year.
    fixes["season"] = fixes["season"].where(fixes["season"] == year + 1, year).astype(int)
    if "nature" in table:  # NR and MX stand for no report, and for agencies that disagree
        fixes["tropical"] = (~table["nature"].isin(["ET", "DS"])).astype(float)
    if "usa_wind" in table:
        has_usa_wind = table["usa_wind"].notna().groupby(table["id"]).transform("any")
        fixes["wind"] = table["usa_wind"].where(has_usa_wind, fixes["wind"])
        if "usa_pres" in table:
            has_pressure = has_usa_wind & table["usa_pres"].notna().groupby(table["id"]).transform("any")
            fixes["pressure"] = table["usa_pres"].where(has_pressure, fixes["pressure"])
    if "usa_status" in table:
        is_given = ~table["usa_status"].isin(["", "XX"])
        fixes["tropical"] = table["usa_status"].isin(TROPICAL).astype(float).where(is_given, fixes["tropical"])
    return fixes
