"""The answer in sentences, put together from findings. No model writes these."""

from typing import Any

from ..core.labels import number, pretty_units
from ..core.periods import MONTH_NAMES
from ..core.value import KEYS, describe
from ..geo.sphere import in_words

LINE_LIMIT = 6  # more numbers than this are given as a range
# Scenarios and levels are different quantities, so each gets a range of its own.
APART = ("experiment", "level", "variable", "domain", "point", "estimate", "score", "term", "mode")
Row = dict[str, Any]
Table = dict[str, Any]


def answer_lines(table: Table) -> list[str]:
    """Put a finding into sentences: one for each number, or one for each range of many."""
    rows, keys = table["rows"], _telling_keys(table)
    if len(rows) <= LINE_LIMIT:
        return [_sentence([row], table, _which(row, keys, table), _amount(row, table)) for row in rows]
    apart = [key for key in APART if key in keys]
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(_which(row, apart, table), []).append(row)
    rest = [key for key in keys if key not in apart]
    if "dataset" in rest and "member" in rest:
        rest.remove("member")
    return [_sentence(group, table, which, _range(group, rest, table)) for which, group in groups.items()]


def label_text(label: Any, key: str, level_units: str) -> str:
    if key == "month" and label in range(1, 13):
        return MONTH_NAMES[int(label) - 1]
    text = f"{label:g}" if isinstance(label, float) else str(label)
    if key in ("lag", "mode", "lat"):
        return f"{key} {text}"
    return f"{text} {level_units}".strip() if key == "level" else text


def whereabouts(row: Row) -> str:
    """Say when and where an extreme or a point of a track lies."""
    parts = [row[name] for name in ("at_time", "at_level", "at_distance") if name in row]
    if "at_lat" in row and "at_lon" in row:
        parts.append(in_words(row["at_lat"], row["at_lon"]))
    return ", ".join(parts)


def _telling_keys(table: Table) -> list[str]:
    """Choose the labels that a reader needs to tell a finding's numbers apart."""
    rows = table["rows"]
    counts = {key: len({row["labels"].get(key) for row in rows}) for key in table["columns"]}
    varying = [key for key, count in counts.items() if count > 1]
    if "domain" in counts:  # a simulation's dataset says nothing
        members = ["member"] if "member" in varying else []
        return ["experiment", *members, "domain", *(key for key in varying if key not in KEYS)]
    if counts.get("dataset") == len(rows):
        return ["dataset", *(key for key in varying if key not in ("dataset", "member"))]
    return varying


def _sentence(rows: list[Row], table: Table, which: str, amount: str) -> str:
    """Title these numbers by their own variable and period, if they share them."""
    titles = {table["item_titles"].get(describe(row["labels"]), table["title"]) for row in rows}
    title = titles.pop() if len(titles) == 1 else table["title"]
    return f"{title}, {which}: {amount}." if which else f"{title}: {amount}."


def _which(row: Row, keys: list[str], table: Table) -> str:
    level_units = table["about"]["level_units"]
    return " ".join(label_text(row["labels"][key], key, level_units) for key in keys if key in row["labels"])


def _range(rows: list[Row], keys: list[str], table: Table) -> str:
    valid = sorted((row for row in rows if row["value"] is not None), key=lambda row: row["value"])
    if len(rows) == 1 or not valid:
        return _amount(rows[0], table)
    low, high = (f"{_quantity(row)} ({_which(row, keys, table)})" for row in (valid[0], valid[-1]))
    missing = f", and {len(rows) - len(valid)} with no value" if len(valid) < len(rows) else ""
    return f"{len(valid)} values, from {low} to {high}{missing}"


def _quantity(row: Row) -> str:
    if row["units"] == "year" and row["value"] >= 1000 and row["value"] % 1 == 0:
        return f"{row['value']:.0f}"  # a date, not a length of time
    return f"{number(row['value'])} {pretty_units(row['units'])}".strip()


def _amount(row: Row, table: Table) -> str:
    if row["value"] is None:
        return f"no value. {row['reason'].rstrip('.')}"
    amount, about, details = _quantity(row), table["about"], []
    if where := whereabouts(row):
        amount += f" at {where}"
    if "low" in row and "high" in row:
        details.append(f"{about['interval'] or 'interval'}: {number(row['low'])} to {number(row['high'])}")
    if "n" in row and about["counted"]:
        details.append(f"{row['n']} {about['counted']}{'' if row['n'] == 1 else 's'}")
    if details:
        amount += f" ({'; '.join(details)})"
    return f"{amount}. {row['verdict']}" if "verdict" in row else amount
