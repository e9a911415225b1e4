"""What a table's comments, title and column names say about its values."""

import re
from dataclasses import dataclass, field

from ...core.variables import plain

_UNIT = r"K|degC|degF|Sv|percent|mm|cm|m|hPa|Pa|ppm|Wm2|km2|day|month|yr|year|decade|s"
_SUFFIX = re.compile(rf"(.+?)[_ ]((?:{_UNIT})(?:[_ ]per[_ ](?:{_UNIT}))?)", re.IGNORECASE)
_BRACKETED = re.compile(r"(.*?)\s*[(\[]([^()\[\]]*)[)\]]")
_ENTRY = re.compile(r"([A-Za-z][\w -]{1,24}?)\s*(?::+|=)\s*(.+)")
_MEMBER = re.compile(r"(.+)_(r\d+i\d+p\d+(?:f\d+)?)")


@dataclass
class Remarks:
    lines: list[str]
    title: str = ""
    variable: str = ""
    units: str = ""
    keys: dict[str, str] = field(default_factory=dict)
    missing: tuple[float, ...] = ()
    columns: str = "column"  # what the columns are, where all hold one variable


def name_and_units(heading: str) -> tuple[str, str]:
    """Split `tas (degC)`, `tas [K]`, `ecs_K` or `slope_percent_per_K`."""
    if (match := _BRACKETED.fullmatch(heading)) and not re.fullmatch(r"[\d.]+ ?%|\d{4}-\d{4}", match[2]):
        return match[1], units_in_name(match[2].strip()) or match[2].strip()
    if (match := _SUFFIX.fullmatch(heading)) and match[2].lower() not in ("day", "month", "yr", "year", "decade", "s"):
        return match[1], units_in_name(match[2])
    return heading, ""


def units_in_name(word: str) -> str:
    """Units as a name spells them, in any letter case. Empty if the word is none."""
    spelt = {unit.lower(): unit for unit in _UNIT.split("|")} | {"percent": "%", "wm2": "W m-2"}
    parts = [spelt.get(part, "") for part in re.split(r"[_ ]per[_ ]|/", word.lower())]
    return "/".join(parts) if all(parts) else ""


def read_remarks(lines: list[str]) -> Remarks:
    said = {plain(match[1]): match[2].strip() for line in lines if (match := _ENTRY.fullmatch(line))}
    remarks = Remarks(lines, said.get("title") or next(iter(lines), ""), said.get("variable", ""))
    remarks.units = said.get("units") or said.get("unit", "")
    for line in (line for line in lines if len(line) < 300):
        if match := re.fullmatch(r"(\w+) \[([^\]]+)\].*", line):  # as the KNMI Climate Explorer writes it
            remarks.variable, remarks.units = remarks.variable or match[1], remarks.units or match[2]
        if match := re.search(r"\bin (0\.0*1) degrees? C", line):
            remarks.units = f"{match[1]} K"
        if match := re.fullmatch(
            r"(?:.*(?:missing|fill|undef|no.?data)\D*?)?(-\d+(?:\.\d+)?|9{3,}\.?\d*)\D*", line, re.IGNORECASE
        ):
            remarks.missing += (float(match[1]),)
    model = _MEMBER.fullmatch(said.get("model", ""))
    keys = {
        "dataset": model[1] if model else said.get("model") or said.get("station"),
        "experiment": said.get("experiment") or said.get("scenario"),
        "member": model[2] if model else said.get("member"),
    }
    remarks.keys = {key: label for key, label in keys.items() if label}
    remarks.columns = "region" if "regions" in said else "column"
    return remarks
