"""Facets from the file names that CMIP7, CMIP6, CMIP5 and obs4MIPs prescribe. No file is opened."""

import re
from functools import cache, lru_cache

from ..runtime.core.periods import Period, period_in_name

_START = r"(?P<variable>[A-Za-z0-9]+)_(?P<table>(?:[A-Z]|\dhr|day|mon|yr|fx)[A-Za-z0-9]*)_(?P<dataset>[^_]+)"
_GRID = r"(?P<grid>g[nrm]\d?[zag]?)"
_FORMS = (
    re.compile(rf"{_START}_(?P<experiment>[^_]+)_(?P<member>(?:s\d{{4}}-)?r\d+i\d+p\d+f\d+)_{_GRID}"),  # CMIP6
    re.compile(rf"{_START}_(?P<experiment>[^_]+)_(?P<member>r\d+i\d+p\d+)"),  # CMIP5
    re.compile(rf"{_START}_(?!r\d+i\d)[^_]+_{_GRID}"),  # obs4MIPs, whose fourth part names who prepared the file
)
# Of CMIP7, the means of whole fields, which keep their variable's name. The others are named from their headers.
_CMIP7 = re.compile(
    r"(?P<variable>[A-Za-z0-9]+)_(?P<table>(?:tavg|ti)-(?:u|h2m|h10m|p19|ol)-hxy-(?:u|air|sea))_(?P<step>mon|day|yr|fx)"
    r"_glb_(?P<grid>g[a-z0-9]+)_(?P<dataset>[^_]+)_(?P<experiment>[^_]+)_(?P<member>r\d+i\d+p\d+f\d+)"
)
# A part of a table's name, and the frequency that it means. A climatology's file has to be opened.
_FREQUENCIES = {"fx": "fx", "clim": "", "monc": "", "hr": "hour", "mon": "mon", "day": "day", "yr": "yr"}
Facets = tuple[str, str, str, str, str, str, str]


def read_name(name: str) -> tuple[Facets, Period | None] | None:
    """Read a standard name's dataset, variable, experiment, member, frequency, table and grid, and its period."""
    if not name.endswith(".nc"):
        return None
    stem, _, dates = name[:-3].rpartition("_")
    period = period_in_name(dates)
    facets = _facets(stem if period else name[:-3])
    if facets is None:
        return None
    is_fixed = facets[4] == "fx"
    if is_fixed != (period is None):  # only a fixed field has no dates in its name
        return None
    return facets, period


@lru_cache(maxsize=64)
def _facets(stem: str) -> Facets | None:
    if match := _CMIP7.fullmatch(stem):
        run = (match["dataset"], match["variable"], match["experiment"], match["member"])
        return *run, match["step"], match["table"], match["grid"]
    for form in _FORMS:
        if match := form.fullmatch(stem):
            part = match.groupdict().get
            if frequency := _frequency(match["table"]):
                run = (match["dataset"], match["variable"], part("experiment", ""), part("member", ""))
                return *run, frequency, match["table"], part("grid", "")
    return None


@cache
def _frequency(table: str) -> str:
    for part, frequency in _FREQUENCIES.items():
        if part in table.lower():
            return frequency
    return ""
