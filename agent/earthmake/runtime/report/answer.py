"""The answer in sentences, put together from findings. No model writes these."""

import math
from typing import Any

from ..core.periods import MONTH_NAMES
from ..core.value import KEYS
from ..geo.sphere import in_words
from ..plot.drawing import pretty_units

MOST_LISTED = 6
APART = ("experiment", "level", "variable", "domain", "point", "estimate", "score", "term", "mode")


def number(value: float) -> str:
    """Three significant digits, and two decimals at least below 1000, as temperatures in K need."""
    if value == 0 or not 1e-3 <= abs(value) < 1e6:
        return f"{value:.3g}"
    decimals = 0 if abs(value) >= 1e4 else 1 if abs(value) >= 1e3 else max(2, 2 - math.floor(math.log10(abs(value))))
    return f"{value:.{decimals}f}"


def label_text(label: Any, key: str, level_units: str) -> str:
    if key == "month" and label in range(1, 13):
        return MONTH_NAMES[int(label) - 1]
    text = f"{label:g}" if isinstance(label, float) else str(label)
    if key in ("lag", "mode", "lat"):
        return f"{key} {text}"
    return f"{text} {level_units}".strip() if key == "level" else text


def answer_lines(tables: list[dict[str, Any]]) -> list[str]:
    return [line for table in tables for line in _lines(table)]


def _lines(table: dict[str, Any]) -> list[str]:
    rows = table["rows"]
    varying = [key for key in table["columns"] if len({row["labels"].get(key) for row in rows}) > 1]
    if "dataset" in table["columns"] and len({row["labels"].get("dataset") for row in rows}) == len(rows):
        varying = [key for key in dict.fromkeys(["dataset", *varying]) if key != "member"]
    if "domain" in table["columns"]:  # of a regional model's run, whose dataset says nothing
        members = ["member"] if len({row["labels"].get("member") for row in rows}) > 1 else []
        varying = ["experiment", *members, "domain", *(key for key in varying if key not in KEYS)]
    if len(rows) <= MOST_LISTED:
        return [f"{table['title']}{_which(row, varying, table, ', ')}: {_amount(row, table)}." for row in rows]
    # Scenarios and levels are different quantities, so each gets a range of its own.
    split = [key for key in APART if key in varying]
    groups: dict[str, list[dict[str, Any]]] = {}
    for row in rows:
        groups.setdefault(_which(row, split, table, ", "), []).append(row)
    rest = [key for key in varying if key not in split and (key != "member" or "dataset" not in varying)]
    return [f"{table['title']}{which}: {_range(group, rest, table)}." for which, group in groups.items()]


def _range(rows: list[dict[str, Any]], keys: list[str], table: dict[str, Any]) -> str:
    valid = sorted((row for row in rows if row["value"] is not None), key=lambda row: row["value"])
    if len(rows) == 1 or not valid:
        return _amount(rows[0], table)
    low, high = (f"{_quantity(row)} ({_which(row, keys, table, '')})" for row in (valid[0], valid[-1]))
    missing = f", and {len(rows) - len(valid)} with no value" if len(valid) < len(rows) else ""
    return f"{len(valid)} values, from {low} to {high}{missing}"


def _which(row: dict[str, Any], keys: list[str], table: dict[str, Any], lead: str) -> str:
    labels = [label_text(row["labels"][key], key, table["level_units"]) for key in keys if key in row["labels"]]
    return lead + " ".join(labels) if labels else ""


def _quantity(row: dict[str, Any]) -> str:
    if row["units"] == "year" and row["value"] >= 1000 and row["value"] % 1 == 0:
        return f"{row['value']:.0f}"  # a date, not a length of time
    return f"{number(row['value'])} {pretty_units(row['units'])}".strip()


def _amount(row: dict[str, Any], table: dict[str, Any]) -> str:
    if row["value"] is None:
        return f"no value. {row['reason'].rstrip('.')}"
    details = []
    if "low" in row and "high" in row:
        details.append(f"{table['interval'] or 'interval'}: {number(row['low'])} to {number(row['high'])}")
    if "n" in row and table["counted"]:
        details.append(f"{row['n']} {table['counted']}{'' if row['n'] == 1 else 's'}")
    amount = " at ".join(filter(None, [_quantity(row), whereabouts(row)])) + (
        f" ({'; '.join(details)})" if details else ""
    )
    return amount + (f". {row['verdict']}" if "verdict" in row else "")


def whereabouts(row: dict[str, Any]) -> str:
    """When and where an extreme or a point of a track lies."""
    parts = [row[name] for name in ("at_time", "at_level", "at_distance") if name in row]
    parts += [in_words(row["at_lat"], row["at_lon"])] if "at_lat" in row and "at_lon" in row else []
    return ", ".join(parts)
