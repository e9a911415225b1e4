"""The daily series of the European Climate Assessment & Dataset (Klein Tank et al. 2002), by their files' legend."""

import html
import re
from pathlib import Path

import numpy as np

from .files import Head, blocks_of_columns, dates_in, head_of, labels, matching
from .format import Readings, StationFormat
from .station import Station

MISSING = -9999
_HEADER = r"(?=.*\b(STAID|SOUID)\b)(?=.*\bDATE\b).*\bQ_[A-Z]{2}\b"
_NAME = re.compile(r"of station (.+?)[ .]*\(STAID: *(\d+)\)")


class Ecad(StationFormat):
    """One element at one station. The quality code is 0 for a valid value, 1 for a suspect and 9 for a missing one."""

    name = "ecad"
    patterns = ("??_staid*.txt", "??_souid*.txt")
    dataset = "ECAD"
    elements = {  # noqa: RUF012
        "TX": ("tasmax", "0.1 degC"),
        "TN": ("tasmin", "0.1 degC"),
        "TG": ("tas", "0.1 degC"),
        "RR": ("pr", "0.1 mm"),
        "PP": ("psl", "0.1 hPa"),
        "FG": ("sfcWind", "0.1 m s-1"),
        "FX": ("FX", "0.1 m s-1"),
        "DD": ("wdir", "degree"),
        "HU": ("hurs", "%"),
        "QQ": ("rsds", "W m-2"),
        "SD": ("SD", "cm"),
        "SS": ("SS", "0.1 hour"),
        "CC": ("clt", "12.5 %"),  # oktas
    }

    def recognises(self, path: Path, start: bytes) -> bool:
        head = head_of(path)
        header = head.find(_HEADER)
        return header is not None and bool(_elements(head.cells(header)))

    def read(self, path: Path, readings: Readings) -> None:
        head = head_of(path)
        header = head.find(_HEADER) or 0
        names, station = head.cells(header), _named_station(head, path)
        readings.stations[station.id] = station
        for rows in blocks_of_columns(path, header + 1, names, head.separator(header)):
            ids = labels(rows["STAID"]) if "STAID" in rows else station.id
            for element in _elements(names):
                column, codes = rows[element], rows[f"Q_{element}"]
                codes.require("[019]", "is none of the quality codes 0, 1 and 9.")
                column.require("(?!.*[.,]0*[1-9]).*", "has decimals, and ECA&D's series hold whole numbers.")
                values = np.where(column.numbers == MISSING, np.nan, column.numbers)
                # Services such as KNMI write -1 for less than half a unit of rain or sunshine.
                trace = (values == -1) & (element in ("RR", "SS"))
                readings.add(ids, element, dates_in(rows["DATE"]), values, matching(codes, "[19]"), trace)


def _elements(names: list[str]) -> list[str]:
    return [name for name in names if f"Q_{name}" in names]


def _named_station(head: Head, path: Path) -> Station:
    """Read "This is the blended series of station FALUN, SWEDEN (STAID: 2)". Some files have only their name."""
    if named := _NAME.search(html.unescape("\n".join(head.lines))):
        return Station(named[2], named[1].replace('"', ""))
    numbered = re.search(r"STAID0*(\d+)", path.name)
    return Station(numbered[1] if numbered else path.stem)
