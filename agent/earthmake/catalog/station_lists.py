"""The services' lists of their stations, which give the names and positions that the files of values lack."""

import io
import re
from pathlib import Path
from typing import Any

import pandas as pd

from ..runtime.core.variables import Table
from ..runtime.io.readers.opening import once_per_file
from ..runtime.io.readers.reader import Reader
from ..runtime.io.readers.stations.files import head_of
from ..runtime.io.readers.stations.station import Station
from ..runtime.io.readers.text import read_text
from .records import STATION_LIST

MAX_BYTES = 100_000_000
_STARTS = {  # by the dataset that a list describes, how its header or a row starts
    "GHCN-Daily": r"[A-Z]{2}[\w-]{9} [ \d-]{3}\.\d{4} [ \d-]{4}\.\d{4} [ \d-]{4}\.\d ",
    "ECAD": r" *STAID, *(STANAME|SOUID, *SOUNAME)",
    "ISD": r'"?USAF"?,"?WBAN"?,"?STATION NAME',
}


class StationList(Reader):
    """GHCN-Daily's ghcnd-stations.txt, ECA&D's stations.txt and sources.txt, and ISD's isd-history.csv."""

    name = "station_list"
    patterns = ("*stations*.txt", "sources.txt", "isd-history*.csv")

    def recognises(self, path: Path, start: bytes) -> bool:
        return self.matches(path.name) and any(head_of(path).find(each) is not None for each in _STARTS.values())

    def describe(self, path: Path, variables: Table, asked_for: bool) -> str:
        return STATION_LIST


@once_per_file(4)
def read_list(path: Path) -> dict[tuple[str, str], Station]:
    """Give a list's stations by their dataset and id."""
    head = head_of(path)
    dataset = next(dataset for dataset, start in _STARTS.items() if head.find(start) is not None)
    text = io.StringIO(read_text(path, MAX_BYTES))
    options: dict[str, Any] = {"skiprows": head.find(_STARTS[dataset]), "dtype": str, "na_filter": False}
    if dataset == "GHCN-Daily":
        rows = pd.read_fwf(text, colspecs=[(0, 11), (41, 71), (12, 20), (21, 30), (31, 37)], header=None, **options)
    else:
        rows = pd.read_csv(text, skipinitialspace=True, on_bad_lines="skip", **options).rename(columns=str.strip)
    if dataset == "ECAD":
        rows = rows.filter(["STAID", "STANAME", "SOUNAME", "LAT", "LON", "HGHT"])
    elif dataset == "ISD":
        rows = rows.assign(ID=rows["USAF"] + "-" + rows["WBAN"])[["ID", "STATION NAME", "LAT", "LON", "ELEV(M)"]]
    stations = {}
    for number, name, *position in rows.itertuples(index=False):
        stations[dataset, number.strip()] = Station(number.strip(), name.strip(), *map(_number, position))
    return stations


def _number(text: str) -> float | None:
    """Read a number, or an angle as +60:37:00. Nines stand for none."""
    if angle := re.fullmatch(r"([-+]?)(\d+):(\d\d):(\d\d)", text.strip()):
        sign, degrees, minutes, seconds = angle.groups()
        size = round(int(degrees) + int(minutes) / 60 + int(seconds) / 3600, 5)
        return -size if sign == "-" else size
    return float(text) if re.fullmatch(r"(?!-0?999)[-+]?\d+\.?\d*", text.strip()) else None
