"""Words for a value, taken from the value itself, so that no edit of a plan can leave them behind."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import xarray as xr

from .align import common_place
from .errors import joined
from .kinds import Kind, kind_of
from .periods import Period
from .units import UNKNOWN
from .value import Item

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


def fields_of(items: Iterable[Item[Any]]) -> dict[str, str]:
    """Describe items, which hold arrays or their kinds. A region, season or baseline that some lack goes unsaid."""
    items = list(items)
    kinds = [item.data if isinstance(item.data, Kind) else kind_of(item.data) for item in items]
    seasons, baselines = [kind.season for kind in kinds], [kind.baseline for kind in kinds]
    fields = {
        "name": names_in_words(display_name(kind.name) for kind in kinds),
        "region": _place(kinds),
        "season": names_in_words(seasons, "seasons") if all(seasons) else "",
        "period": _periods([kind.period for kind in kinds]),
        "baseline": _periods(baselines) if all(baselines) else "",
    }
    experiments = {item.keys.get("experiment", "") for item in items}
    experiment = experiments.pop() if len(experiments) == 1 else ""
    if experiment != "historical":  # which is a plain word within a sentence
        experiment = display_name(experiment)
    parts = [fields["region"], experiment, fields["season"], fields["period"]]
    if fields["baseline"]:
        parts.append(f"relative to {fields['baseline']}")
    scope = ", ".join(part for part in parts if part)
    return fields | {"scope": f"({scope})" if scope else ""}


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


def _periods(periods: Sequence[Period | None]) -> str:
    distinct = sorted({period for period in periods if period})
    if len(distinct) <= 2:
        return " and ".join(map(period_in_words, distinct))
    span = Period(distinct[0].start, max(period.stop for period in distinct))
    return f"various periods within {period_in_words(span)}"


def _place(kinds: list[Kind]) -> str:
    """Name what the items cover. Grids differ, and with them the boxes around their cells."""
    places = [kind.place for kind in kinds]
    if not places or not all(places):
        return ""
    return common_place(kinds) or names_in_words(places, "areas")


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
    return "" if text == "1" else raised.replace("degC", "°C").replace(UNKNOWN, "(the file's units)")


def label_name(dim: str, keys: Mapping[str, str]) -> str:
    """Name a dimension among an item's labels. One that is called `member` must not hide the item's own member."""
    return f"{dim}_index" if dim in keys else dim


def dimension_labels(data: xr.DataArray, dim: str) -> tuple[str, list[Any]]:
    """Give the name under which a dimension labels findings, and its labels."""
    values = data[dim].values
    if dim != "time":
        return dim, values.tolist()
    if data.attrs.get("frequency") == "yr":
        return "year", [stamp.year for stamp in values]
    length = {"mon": 7, "season": 7, "day": 10}.get(data.attrs.get("frequency", ""), 16)
    return "time", [stamp.isoformat()[:length] for stamp in values]
