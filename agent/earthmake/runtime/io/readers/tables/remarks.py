"""What a table's comments, title and column names say about its values."""

import html
import re
from dataclasses import dataclass, field

from ....core.variables import plain

_UNIT = r"K|degC|degF|Sv|percent|mm|cm|m|hPa|Pa|ppm|Wm2|km2|day|month|yr|year|decade|s"
_SPELT = {unit.lower(): unit for unit in _UNIT.split("|")} | {"percent": "%", "wm2": "W m-2"}
_SUFFIX = re.compile(rf"(.+?)[_ ]((?:{_UNIT})(?:[_ ]per[_ ](?:{_UNIT}))?)", re.IGNORECASE)
_BRACKETED = re.compile(r"(.*?)\s*[(\[]([^()\[\]]*)[)\]]")
# Endings that look like units and are none: a span of time, the height of a sensor, a percentile, years.
_NOT_UNITS = re.compile(
    r".*(?:(?<!per)[_ ](?:day|month|yr|year|decade|s)|[_ ]\d{1,3}[_ ](?:c?m|hPa)"
    r"|[(\[](?:[1-9][\d.]* ?(?:%|c?m|hPa)|\d{4}-\d{4})[)\]])",
    re.IGNORECASE,
)
_TEMPERATURE = re.compile(r"(t(?:as|emp|max|min|avg|mean)\w*|sst)[_ ]°?([CF])", re.IGNORECASE)
_ENTRY = re.compile(r"([A-Za-z][\w -]{1,24}?)\s*(?::+|=)\s*(.+)")
_MEMBER = re.compile(r"(.+)_(r\d+i\d+p\d+(?:f\d+)?)")
_CLIMATE_EXPLORER = re.compile(r"(\w+) \[([^\]]+)\].*")
_LEGEND = re.compile(r"(?:\d+-\s*\d+ +)?(\w+) *[:=] .*")  # as in "24-28 TX : Maximum temperature in 0.1 °C"
_IN_UNITS = re.compile(r"\bin \(?(0\.0*1 ?)?(°C|degrees? C|°F|degrees? F|mm\b|hPa\b|m/s\b)(?! ?/| per)")
_MISSING_CODE = re.compile(r"(?:.*(?:missing|fill|undef|no.?data)\D*?)?(-\d+(?:\.\d+)?|9{3,}\.?\d*)\D*", re.IGNORECASE)
_GLOBAL = re.compile(
    r"\bglobal(?:ly)?\b(?! (?:histor|summar|precipitation clim|climate|model|forecast))", re.IGNORECASE
)
LONGEST_REMARK = 300  # characters of a line in which units or a code are looked for


@dataclass
class Remarks:
    title: str = ""
    variable: str = ""
    units: str = ""  # of every column that gives none
    legend: dict[str, str] = field(default_factory=dict)  # the units of single columns, by their plain names
    keys: dict[str, str] = field(default_factory=dict)
    missing: tuple[float, ...] = ()
    is_global: bool = False  # it says that its values are of the whole globe
    columns: str = "column"  # what the columns are, where all hold one variable

    def units_of(self, name: str) -> str:
        return self.legend.get(plain(name), self.units)


def name_and_units(heading: str) -> tuple[str, str]:
    """Split `tas (degC)`, `tas [K]`, `tmax_F`, `ecs_K` or `slope_percent_per_K`."""
    if _NOT_UNITS.fullmatch(heading):
        return heading, ""
    if match := _BRACKETED.fullmatch(heading):
        return match[1], units_in_name(match[2].strip()) or match[2].strip()
    if match := _SUFFIX.fullmatch(heading):
        return match[1], units_in_name(match[2])
    if match := _TEMPERATURE.fullmatch(heading):
        return match[1], f"deg{match[2].upper()}"
    return heading, ""


def units_in_name(word: str) -> str:
    """Read units as a name spells them, in any letter case. A word that is none gives ""."""
    parts = [_SPELT.get(part, "") for part in re.split(r"[_ ]per[_ ]|/", word.lower())]
    return "/".join(parts) if all(parts) else ""


def read_remarks(lines: list[str]) -> Remarks:
    """Gather what the lines around a table say of its variable, units, missing values and run."""
    entries = {}
    for line in lines:
        if match := _ENTRY.fullmatch(line):
            entries[plain(match[1])] = match[2].strip()
    remarks = Remarks(
        title=entries.get("title") or next(iter(lines), ""),
        variable=entries.get("variable", ""),
        units=entries.get("units") or entries.get("unit", ""),
        keys=_keys(entries),
        columns="region" if "regions" in entries else "column",  # as in the tables of the IPCC's Atlas
    )
    for line in lines:
        if len(line) < LONGEST_REMARK:
            _read_line(html.unescape(line), remarks)
    return remarks


def _read_line(line: str, remarks: Remarks) -> None:
    if match := _CLIMATE_EXPLORER.fullmatch(line):
        remarks.variable = remarks.variable or match[1]
        remarks.units = remarks.units or match[2]
    if match := _IN_UNITS.search(line):
        factor, unit = match.groups("")
        units = f"{factor.strip()} {re.sub('°|degrees? ', 'deg', unit)}".strip()
        if legend := _LEGEND.fullmatch(line):
            remarks.legend[plain(legend[1])] = units
        elif factor:  # a title such as "Temperature index in 0.01 degrees Celsius"
            remarks.units = units
    remarks.is_global |= bool(_GLOBAL.search(line))
    if match := _MISSING_CODE.fullmatch(line):
        remarks.missing += (float(match[1]),)


def _keys(entries: dict[str, str]) -> dict[str, str]:
    keys = {
        "dataset": entries.get("model") or entries.get("station"),
        "experiment": entries.get("experiment") or entries.get("scenario"),
        "member": entries.get("member"),
    }
    if run := _MEMBER.fullmatch(entries.get("model", "")):
        keys |= {"dataset": run[1], "member": run[2]}
    return {key: label for key, label in keys.items() if label}
