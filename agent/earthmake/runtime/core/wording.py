"""Names, numbers, units, periods and places as they are written in print.

The job that writes the report needs these and no arrays, so this module imports only the standard library.
"""

import math
import re
from collections.abc import Iterable, Mapping

from .errors import joined, listing
from .periods import Period

UNKNOWN = "unknown"  # the units of a variable whose file gives none
FIELD = re.compile(r"\{(name|variable|scope|region|season|period|baseline)\}")
NAME_LIMIT = 3
# How names that files and plans write in lower case are spelt in print.
SPELLINGS = {
    word.lower(): word
    for word in "AMO AMOC AMV CERES CMIP5 CMIP6 DJF ECS ENSO EOF ERA5 ERSSTv5 GISTEMP GPCP HadCRUT5 HadISST IOD JJA "
    "MAM NAO NCEP ORAS5 PDO RMSE SON SST TCR".split()
}
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def fill(text: str, fields: Mapping[str, str]) -> str:
    """Put a value's words into the fields of a title. Other braces stay as they are."""
    if not FIELD.search(text):
        return text
    filled = " ".join(FIELD.sub(lambda field: fields.get(field[1], ""), text).split())
    return capitalised(filled)


def capitalised(text: str) -> str:
    """Start a text with a capital, unless its first word has one of its own, as pH does."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def display_name(label: str) -> str:
    """Write a key's label as in print: ssp585 is SSP5-8.5, nino34 is Niño 3.4, and enso_data is ENSO data."""
    if label == "historical":
        return "Historical"
    words = [SPELLINGS.get(word, word) for word in label.split("_") if word]
    text = " ".join(words) or label
    text = re.sub(r"\bssp([1-5])(\d)(\d)\b", r"SSP\1-\2.\3", text)
    text = re.sub(r"\brcp(\d)(\d)\b", r"RCP\1.\2", text)
    text = re.sub(r"(?i)\bni[nñ]o ?(?:12|1\+2)\b", "Niño 1+2", text)
    text = re.sub(r"(?i)\bni[nñ]o ?3[. ]?4\b", "Niño 3.4", text)
    return re.sub(r"(?i)\bni[nñ]o ?([34])\b", r"Niño \1", text)


def names_in_words(names: Iterable[str], plural: str = "quantities") -> str:
    """List the names, or count them where they are many."""
    distinct = list(dict.fromkeys(filter(None, names)))
    if len(distinct) > NAME_LIMIT:
        return f"{len(distinct)} {plural}"
    return joined(distinct) if distinct else ""


def period_in_words(period: Period) -> str:
    first, last = str(period).replace("T", " ").split("/")
    if len(first) > 4:
        return first if first == last else f"{first} to {last}"
    years = f"{int(first)}" if first == last else f"{int(first)}-{int(last)}"
    return f"model years {years}" if int(last) < 1000 else years


def number(value: float) -> str:
    """Give three significant digits, and two decimals at least below 1000, as temperatures in K need."""
    size = abs(value)
    if not 1e-3 <= size < 1e6:
        return f"{value:.3g}"
    if size >= 1e3:
        return f"{value:.0f}" if size >= 1e4 else f"{value:.1f}"
    return f"{value:.{max(2, 2 - math.floor(math.log10(size)))}f}"


def pretty_units(text: str) -> str:
    """Write units as in print, with raised powers and °C."""
    raised = re.sub(r"(?<=[A-Za-z])(?<!\de)(-?\d+)", lambda power: power[1].translate(_SUPERSCRIPT), text)
    raised = re.sub(r"^1e(-?\d+) ", lambda power: f"×10{power[1].translate(_SUPERSCRIPT)} ", raised)
    return "" if text == "1" else raised.replace("degC", "°C").replace(UNKNOWN, "(units not stated)")


def place_in_words(lat: float, lon: float) -> str:
    """Write a place as 48.10°N 11.60°E."""
    lon = (lon + 180) % 360 - 180
    return f"{abs(lat):.2f}°{'S' if lat < 0 else 'N'} {abs(lon):.2f}°{'W' if lon < 0 else 'E'}"


def with_units(value: float, units: str) -> str:
    """Write a number and its units as in print."""
    return f"{number(value)} {pretty_units(units)}".strip()


def counted(count: int, noun: str) -> str:
    """Write "1 member" or "3 members"."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def with_datasets(text: str, datasets: list[str], limit: int | None = None) -> str:
    """Put the names of the datasets that a note is about before its text."""
    if not datasets:
        return text
    return f"{listing(datasets, limit or len(datasets))}: {text}"
