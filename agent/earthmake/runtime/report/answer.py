"""The answer in sentences, put together from findings. No model writes these."""

import re

from ..core.wording import counted, number, pretty_units
from . import Row
from .significance import alpha_of, is_difference_of_effects, is_significant
from .tables import Table

LINE_LIMIT = 6  # more numbers than this are given as a range
REGION_LIMIT = 20  # so many regions get a line each
# Scenarios and levels are different quantities, so no range goes across these keys.
SEPARATE_KEYS = ("experiment", "level", "variable", "domain", "point", "estimate", "score", "term", "mode", "event")
COUNTING_OPERATIONS = ("ensemble_count", "count_years", "count_months")
PLURALS = {"year": "years", "month": "months", "day": "days", "d": "days"}


def answer_lines(table: Table) -> list[str]:
    """Put a finding into lines: one for each number, or for each range of many."""
    line_keys, range_keys = _divide_keys(table)
    groups = _group_rows(table, line_keys)
    titles = [table.title_of(group) for group in groups]
    if len(groups) > 1 and len(set(titles)) == 1:
        return _list_under(titles[0], groups, line_keys, range_keys, table)

    lines = []
    for title, group in zip(titles, groups, strict=True):
        keys = line_keys
        if f"({group[0]['labels'].get('station')}" in title:  # the title names the station already
            keys = [key for key in keys if key != "station"]
        subject = ", ".join(filter(None, [title, _labels(group[0], keys, table)]))
        lines.append(f"{subject}: {_group_text(group, range_keys, table, brief=False)}.")
    return lines


def _list_under(
    title: str, groups: list[list[Row]], line_keys: list[str], range_keys: list[str], table: Table
) -> list[str]:
    """Write a title once, and indent a line for each group below it."""
    lines = [f"{title}:"]
    if any(len(group) == 1 and "low" in group[0] for group in groups):
        lines = [f"{title}; in brackets, {_interval_name(table)}:"]
    for group in groups:
        lines.append(f"  {_labels(group[0], line_keys, table)}: {_group_text(group, range_keys, table, brief=True)}.")
    return lines


def _divide_keys(table: Table) -> tuple[list[str], list[str]]:
    """Divide the keys into those that name a line, and those that name the ends of a line's range."""
    keys = table.distinguishing_keys
    if len(table.rows) <= LINE_LIMIT:
        return keys, []
    line_keys = [key for key in SEPARATE_KEYS if key in keys]
    range_keys = [key for key in keys if key not in SEPARATE_KEYS]
    if "dataset" in range_keys and "member" in range_keys:
        range_keys.remove("member")
    if "region" in range_keys and table.label_counts["region"] <= REGION_LIMIT:
        range_keys.remove("region")
        line_keys.append("region")
    return line_keys, range_keys


def _group_rows(table: Table, line_keys: list[str]) -> list[list[Row]]:
    """Collect the rows of each line."""
    if len(table.rows) <= LINE_LIMIT:
        return [[row] for row in table.rows]
    groups: dict[str, list[Row]] = {}
    for row in table.rows:
        groups.setdefault(_labels(row, line_keys, table), []).append(row)
    return list(groups.values())


def _labels(row: Row, keys: list[str], table: Table) -> str:
    labels = row["labels"]
    return " ".join(table.label_text(labels[key], key) for key in keys if key in labels)


def _group_text(rows: list[Row], range_keys: list[str], table: Table, brief: bool) -> str:
    """Give one number in full, or many as a range with the count of those that are significant."""
    if len(rows) == 1:
        return _number_text(rows[0], table, brief)
    valid = [row for row in rows if row["value"] is not None]
    if not valid:
        return _no_value_text(rows[0], table)

    valid.sort(key=lambda row: row["value"])
    lowest, highest = valid[0], valid[-1]
    text = f"{len(valid)} values"
    text += f", from {_quantity(lowest['value'], lowest['units'], table)} ({_labels(lowest, range_keys, table)})"
    text += f" to {_quantity(highest['value'], highest['units'], table)} ({_labels(highest, range_keys, table)})"
    if len(valid) < len(rows):
        text += f", and {len(rows) - len(valid)} with no value"
    tests = [is_significant(row, table.calls) for row in valid]
    if None not in tests and len(valid) > 1:
        text += f". Significant {_level(table)}, each tested alone: {tests.count(True)} of {len(tests)}"
    return text


def _number_text(row: Row, table: Table, brief: bool) -> str:
    """Give a number with its place, interval and test. A `brief` one leaves the interval's name to its heading."""
    if row["value"] is None:
        return _no_value_text(row, table)
    text = _quantity(row["value"], row["units"], table) + _place_text(row)
    details = []
    if "low" in row:
        details.append(_interval_text(row, table, brief))

    noun = table.about["counted"].replace("_", " ")
    if "n" in row and noun:
        is_count = bool(table.calls) and table.calls[-1]["operation"] in COUNTING_OPERATIONS
        if is_count and noun == "dataset":
            text += f" of {row['n']}"
        elif is_count:
            text += f" of {counted(row['n'], noun)}"
        elif not brief:
            details.append(counted(row["n"], noun))

    text += _runs_at_extreme(row, table)
    if details:
        text += f" ({'; '.join(details)})"
    return text + _test_text(row, table, brief)


def _no_value_text(row: Row, table: Table) -> str:
    reason = row["reason"].rstrip(".")
    if "low" in row:  # the value is infinite, as a return period may be
        return f"at least {_quantity(row['low'], row['units'], table)}. {reason}"
    return f"no value. {reason}"


def _quantity(value: float, units: str, table: Table) -> str:
    if units == "year" and value >= 1000:  # a date, not a length of time
        return f"{value:.0f}" if value % 1 == 0 else f"{value:.1f}"
    units = re.sub(r"^1e6 ", "million ", units)
    if value != 1:
        units = PLURALS.get(units, units)
    return f"{table.value_text(value)} {pretty_units(units)}".strip().replace(" %", "%")


def _place_text(row: Row) -> str:
    if "at" not in row:
        return ""
    is_month_or_year = re.fullmatch(r"month \d+|\d+(-\d\d)?", row.get("at_time", ""))
    return f" in {row['at']}" if is_month_or_year else f" at {row['at']}"


def _interval_name(table: Table) -> str:
    name = table.about["interval"] or "interval"
    return name.replace("% confidence", "% confidence interval")


def _interval_text(row: Row, table: Table, brief: bool) -> str:
    high = number(row["high"]) if "high" in row else "infinity"
    ends = f"{number(row['low'])} to {high}"
    if brief:
        return ends
    return f"{_interval_name(table)}: {ends}"


def _runs_at_extreme(row: Row, table: Table) -> str:
    """Name the runs that have the lowest or highest value, where that is the finding and theirs are reported too."""
    if not table.calls:
        return ""
    last = table.calls[-1]
    if last["operation"] != "ensemble_statistic" or last["parameters"]["statistic"] not in ("min", "max"):
        return ""
    names = []
    for run in table.input_rows:
        if row["labels"].items() <= run["labels"].items() and run["value"] == row["value"]:
            names.append(run["labels"].get(last["over"], ""))
    if not names or not all(names):
        return ""
    return f", in {' and '.join(names)}"


def _test_text(row: Row, table: Table, brief: bool) -> str:
    """Say what the number's test found, as a clause or a sentence that follows the number."""
    if "verdict" in row:
        return f". {row['verdict']}"
    significant = is_significant(row, table.calls)
    if significant is None:
        if is_difference_of_effects(table.calls) and not brief:
            return ". This difference is not tested for significance"
        return ""

    verdict = f"significant {_level(table)}"
    if not significant:
        verdict = f"not {verdict}"
    if any(call["operation"] == "spectral_peak" for call in table.calls):
        verdict += " against red noise, at this period alone"
    if "p" in row:
        verdict += f" ({_p_value(row['p'])})"
    elif not brief:
        verdict += f", as the interval {'excludes' if significant else 'includes'} zero"
    if brief:
        return f", {verdict}"
    return f". This is {verdict}"


def _p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"


def _level(table: Table) -> str:
    return f"at the {alpha_of(table.calls) * 100:.3g}% level"
