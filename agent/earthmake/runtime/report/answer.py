"""The answer in sentences, put together from findings. No model writes these."""

import re
from typing import Any

from ..core.errors import listing
from ..core.periods import FULL_MONTH_NAMES
from ..core.value import KEYS, PARTS, describe
from ..core.wording import display_name, number, place_in_words, pretty_units

LINE_LIMIT = 6  # more numbers than this are given as a range
REGION_LIMIT = 20  # so many regions get a line each
# Scenarios and levels are different quantities, so each gets a range of its own.
APART = ("experiment", "level", "variable", "domain", "point", "estimate", "score", "term", "mode", "event")
COUNTS = ("ensemble_count", "count_years", "count_months")
SIGNED = {"trend", "change", "subtract", "regression", "correlation"}  # for their results, zero means no effect
SIZES = {"absolute", "variability", "divide"}  # and for these it does not
_WHOLE_UNITS = ("1", "d", "day", "days", "year", "h")
_PLURALS = {"year": "years", "month": "months", "day": "days", "d": "days"}
Row = dict[str, Any]
Table = dict[str, Any]


def answer_lines(table: Table) -> list[str]:
    """Put a finding into lines: one for each number, or for each range of many. Those under one title are indented."""
    groups, keys, rest = _grouped(table)
    titles = [_title(group, table) for group in groups]
    is_list = len(groups) > 1 and len(set(titles)) == 1
    lines = []
    if is_list:
        has_intervals = any("low" in group[0] for group in groups if len(group) == 1)
        lines.append(f"{titles[0]}; in brackets, {_interval(table)}:" if has_intervals else f"{titles[0]}:")
    for title, group in zip(titles, groups, strict=True):
        is_in_title = not is_list and f"({group[0]['labels'].get('station')}" in title
        which = _which(group[0], [key for key in keys if key != "station" or not is_in_title], table)
        amount = _range(group, rest, table) if len(group) > 1 else _amount(group[0], table, brief=is_list)
        lead = f"  {which}" if is_list else ", ".join(filter(None, (title, which)))
        lines.append(f"{lead}: {amount}.")
    return lines


def _grouped(table: Table) -> tuple[list[list[Row]], list[str], list[str]]:
    """Give the rows of each line, the keys that tell the lines apart, and those that tell a line's rows apart."""
    rows, keys = table["rows"], telling_keys(table)
    if len(rows) <= LINE_LIMIT:
        return [[row] for row in rows], keys, []
    apart, rest = [key for key in APART if key in keys], [key for key in keys if key not in APART]
    if "dataset" in rest and "member" in rest:
        rest.remove("member")
    if "region" in rest and len({row["labels"].get("region") for row in rows}) <= REGION_LIMIT:
        apart.append(rest.pop(rest.index("region")))
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(_which(row, apart, table), []).append(row)
    return list(groups.values()), apart, rest


def with_datasets(text: str, datasets: list[str], limit: int | None = None) -> str:
    """Put the names of the datasets that a note is about before its text."""
    return f"{listing(datasets, limit or len(datasets))}: {text}" if datasets else text


def label_text(label: Any, key: str, level_units: str) -> str:
    if key == "month" and label in range(1, 13):
        return _month(label)
    text = f"{label:g}" if isinstance(label, float) else str(label)
    is_swept_number = isinstance(label, str) and key not in (*KEYS, "time") and re.fullmatch(r"-?[\d.]+", label)
    if key in ("lag", "mode", "lat") or is_swept_number:
        return f"{key} {text}"
    if key == "experiment" and text.startswith(("ssp", "rcp")):
        return display_name(text)
    return f"{text} {level_units}".strip() if key == "level" else text


def value_text(value: float, table: Table) -> str:
    """Write one of a finding's numbers, without its units: a count or a year whole, and a month by its name."""
    if table["about"].get("scale") == "month":
        nearest = round(value)
        part = ("early", "mid", "late")[min(int((value - nearest + 0.5) * 3), 2)]
        return _month(nearest) if value == nearest else f"{part} {_month(nearest)} (month {value:.1f})"
    return f"{value:.0f}" if table["is_whole"] else number(value)


def are_whole(rows: list[Row]) -> bool:
    """Tell whether a finding's numbers are all counts, ranks or years."""
    return all(row["units"] in _WHOLE_UNITS and row["value"] % 1 == 0 for row in rows if row["value"] is not None)


def whereabouts(row: Row) -> str:
    """Say when and where an extreme or a point of a track lies."""
    parts = [row[name] for name in ("at_level", "at_distance") if name in row]
    if "at_time" in row:
        named = re.sub(r"^month (\d+)$", lambda date: _month(int(date[1])), row["at_time"])
        parts.insert(0, re.sub(r"^(\d+)-(\d\d)$", lambda date: f"{_month(int(date[2]))} {date[1]}", named))
    if "at_lat" in row and "at_lon" in row:
        parts.append(place_in_words(row["at_lat"], row["at_lon"]))
    return ", ".join(parts)


def _month(month: int) -> str:
    return FULL_MONTH_NAMES[(int(month) - 1) % 12].title()


def telling_keys(table: Table) -> list[str]:
    """Choose the labels that a reader needs to tell a finding's numbers apart."""
    rows = table["rows"]
    counts = {key: len({row["labels"].get(key) for row in rows}) for key in table["columns"]}
    varying = [key for key, count in counts.items() if count > 1]
    if "domain" in counts and counts.keys().isdisjoint(PARTS[1:]):  # a simulation's dataset says nothing
        members = ["member"] if "member" in varying else []
        return ["experiment", *members, "domain", *(key for key in varying if key not in KEYS or key == "station")]
    if counts.get("dataset") == len(rows):
        return ["dataset", *(key for key in varying if key not in ("dataset", "member"))]
    return varying


def _title(rows: list[Row], table: Table) -> str:
    """Title these numbers by their own variable and period, if they share them."""
    titles = {_item_title(row, table) for row in rows}
    return str(titles.pop() if len(titles) == 1 else table["title"])


def _item_title(row: Row, table: Table) -> str:
    """Find the title of a row's item. The row's last labels may be those of the item's dimensions."""
    labels = list(row["labels"].items())
    for count in range(len(labels), -1, -1):
        if title := table["item_titles"].get(describe(dict(labels[:count]))):
            return str(title)
    return str(table["title"])


def _which(row: Row, keys: list[str], table: Table) -> str:
    level_units = table["about"]["level_units"]
    return " ".join(label_text(row["labels"][key], key, level_units) for key in keys if key in row["labels"])


def _range(rows: list[Row], keys: list[str], table: Table) -> str:
    valid = sorted((row for row in rows if row["value"] is not None), key=lambda row: row["value"])
    if not valid:
        return _amount(rows[0], table)
    low, high = (f"{_quantity(row, table)} ({_which(row, keys, table)})" for row in (valid[0], valid[-1]))
    text = f"{len(valid)} values, from {low} to {high}"
    if len(valid) < len(rows):
        text += f", and {len(rows) - len(valid)} with no value"
    tests = [is_significant(row, table) for row in valid]
    if None not in tests and len(valid) > 1:
        text += f". Significant {_level(table)}, each tested alone: {tests.count(True)} of {len(tests)}"
    return text


def _quantity(row: Row, table: Table) -> str:
    value, units = row["value"], row["units"]
    if units == "year" and value >= 1000:  # a date, not a length of time
        return f"{value:.0f}" if value % 1 == 0 else f"{value:.1f}"
    units = re.sub(r"^1e6 ", "million ", units)
    units = _PLURALS.get(units, units) if value != 1 else units
    return f"{value_text(value, table)} {pretty_units(units)}".strip().replace(" %", "%")


def _interval(table: Table) -> str:
    return str(table["about"]["interval"] or "interval").replace("% confidence", "% confidence interval")


def _amount(row: Row, table: Table, brief: bool = False) -> str:
    """Give a number with its place, interval and test. A `brief` one leaves the interval's name to its heading."""
    if row["value"] is None:
        bound = f"at least {_quantity(row | {'value': row['low']}, table)}" if "low" in row else "no value"
        return f"{bound}. {row['reason'].rstrip('.')}"
    amount, counted, details = _quantity(row, table), table["about"]["counted"], []
    if where := whereabouts(row):
        is_span = re.fullmatch(r"month \d+|\d+(-\d\d)?", row.get("at_time", ""))  # a month or a year
        amount += f" {'in' if is_span else 'at'} {where}"
    if "low" in row:
        ends = f"{number(row['low'])} to {number(row['high']) if 'high' in row else 'infinity'}"
        details.append(ends if brief else f"{_interval(table)}: {ends}")
    if "n" in row and counted:
        sample = f"{row['n']} {counted.replace('_', ' ')}{'' if row['n'] == 1 else 's'}"
        if table["calls"] and table["calls"][-1]["operation"] in COUNTS:
            amount += f" of {row['n'] if counted == 'dataset' else sample}"
        elif not brief:
            details.append(sample)
    amount += _owners(row, table)
    if details:
        amount += f" ({'; '.join(details)})"
    return amount + (f". {row['verdict']}" if "verdict" in row else _test(row, table, brief))


def _owners(row: Row, table: Table) -> str:
    """Name the runs that have the lowest or highest value, where that is the finding and theirs are reported too."""
    last = table["calls"][-1] if table["calls"] else {}
    if last.get("operation") != "ensemble_statistic" or last["parameters"]["statistic"] not in ("min", "max"):
        return ""
    names = []
    for other in table["read_rows"]:
        if row["labels"].items() <= other["labels"].items() and other["value"] == row["value"]:
            names.append(other["labels"].get(last["over"], ""))
    return f", in {' and '.join(names)}" if names and all(names) else ""


def _test(row: Row, table: Table, brief: bool) -> str:
    significant = is_significant(row, table)
    if significant is None:
        made_by = _made_by(table)
        is_gap = made_by[-1:] == ["subtract"] and {"trend", "change"} & set(made_by)
        return ". This difference is not tested for significance" if is_gap and not brief else ""
    verdict = f"{'significant' if significant else 'not significant'} {_level(table)}"
    if any(call["operation"] == "spectral_peak" for call in table["calls"]):
        verdict += " against red noise, at this period alone"
    if "p" in row:
        verdict += " (p < 0.001)" if row["p"] < 0.001 else f" (p = {row['p']:.2g})"
    elif not brief:
        verdict += f", as the interval {'excludes' if significant else 'includes'} zero"
    return f", {verdict}" if brief else f". This is {verdict}"


def _alpha(table: Table) -> float:
    """Give the level of a finding's test, which goes with that of its interval."""
    levels = [call["parameters"].get("confidence") for call in table["calls"]]
    return 1 - next((level for level in reversed(levels) if isinstance(level, float)), 0.95)


def _level(table: Table) -> str:
    return f"at the {_alpha(table) * 100:.3g}% level"


def _made_by(table: Table) -> list[str]:
    return [call["operation"] for call in table["calls"] if call["operation"] not in ("convert", "select")]


def is_significant(row: Row, table: Table) -> bool | None:
    """Give the result of a number's test, if it has one. A mean of trends or changes is tested by its interval."""
    if "p" in row:
        return bool(row["p"] < _alpha(table))
    made_by = _made_by(table)
    if "low" in row and "high" in row and made_by[-1:] == ["ensemble_mean"]:
        last = next((name for name in reversed(made_by) if name in SIGNED | SIZES), "")
        is_derivation = last == "subtract" and made_by[-2:-1] != ["subtract"]  # of a quantity such as P - E
        if last in SIGNED and not is_derivation:
            return not row["low"] <= 0 <= row["high"]
    return None
