"""A finding as a table: its rows, its titles, and how its labels and numbers are written."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..core.periods import FULL_MONTH_NAMES
from ..core.value import KEYS, PARTS, describe
from ..core.wording import display_name, fill, number, place_in_words
from ..io.spreadsheet import as_csv
from . import Call, Manifest, Row
from .lineage import calls_behind

WHOLE_UNITS = ("1", "d", "day", "days", "year", "h")  # of counts, ranks and years
OPTIONAL_COLUMNS = ("low", "p", "n", "at", "verdict")


@dataclass
class Table:
    name: str
    rows: list[Row]
    title: str
    item_titles: dict[str, str]  # items of one finding may differ in their variable or period
    about: dict[str, str]  # the words for the value, from findings.py
    rule: str  # the one that computed it
    calls: list[Call]
    input_rows: list[Row]  # of the step that it is made from, if that is a finding too

    @classmethod
    def of(cls, entry: dict[str, Any], findings: list[Row], details: dict[str, Any], manifest: Manifest) -> "Table":
        """Gather the table of one of the manifest's `findings`."""
        name, template = entry["name"], entry["template"]
        rows = [_with_whereabouts(row) for row in findings if row["name"] == name]
        inputs = [step["source"] for step in manifest["steps"] if step["name"] == name]
        return cls(
            name=name,
            rows=rows,
            title=fill(template, details["about"][name]),
            item_titles={item: fill(template, fields) for item, fields in details["fields"][name].items()},
            about=details["about"][name],
            rule=next(rule for rule, job in manifest["rules"].items() if name in job["outputs"]),
            calls=calls_behind(manifest, name),
            input_rows=[row for row in findings if row["name"] in inputs],
        )

    @cached_property
    def label_counts(self) -> dict[str, int]:
        """Count the different labels of each key. A row that lacks the key counts as one more."""
        counts = {}
        for row in self.rows:
            for key in row["labels"]:
                if key not in counts:
                    counts[key] = len({other["labels"].get(key) for other in self.rows})
        return counts

    @cached_property
    def columns(self) -> list[str]:
        return list(self.label_counts)

    @cached_property
    def optional_columns(self) -> list[str]:
        used = set().union(*self.rows)
        return [name for name in OPTIONAL_COLUMNS if name in used]

    @cached_property
    def distinguishing_keys(self) -> list[str]:
        """Choose the labels that a reader needs to tell the numbers apart."""
        counts = self.label_counts
        varying = [key for key, count in counts.items() if count > 1]
        is_simulation = "domain" in counts and counts.keys().isdisjoint(PARTS[1:])  # CORDEX runs have domains too
        if is_simulation:  # its dataset says nothing
            keys = ["experiment", "domain"]
            if "member" in varying:
                keys.insert(1, "member")
            return keys + [key for key in varying if key not in KEYS or key == "station"]
        if counts.get("dataset") == len(self.rows):  # one member stands for each model
            return ["dataset"] + [key for key in varying if key not in ("dataset", "member")]
        return varying

    @cached_property
    def is_whole(self) -> bool:
        """Tell whether the numbers are all counts, ranks or years."""
        valid = [row for row in self.rows if row["value"] is not None]
        return all(row["units"] in WHOLE_UNITS and row["value"] % 1 == 0 for row in valid)

    def as_csv(self) -> str:
        return as_csv(self.rows)

    def title_of(self, rows: list[Row]) -> str:
        """Title these numbers by their own variable and period, if they share them."""
        titles = {self._item_title(row) for row in rows}
        return titles.pop() if len(titles) == 1 else self.title

    def _item_title(self, row: Row) -> str:
        # A row's last labels may be those of its item's dimensions, so they are dropped one by one.
        labels = list(row["labels"].items())
        for count in range(len(labels), -1, -1):
            item = describe(dict(labels[:count]))
            if self.item_titles.get(item):
                return self.item_titles[item]
        return self.title

    def label_text(self, label: Any, key: str) -> str:
        """Write a label so that it can be understood without its column's heading."""
        if key == "month" and label in range(1, 13):
            return _month_name(label)
        text = f"{label:g}" if isinstance(label, float) else str(label)
        is_swept_number = isinstance(label, str) and key not in (*KEYS, "time") and re.fullmatch(r"-?[\d.]+", label)
        if key in ("lag", "mode", "lat") or is_swept_number:
            return f"{key} {text}"
        if key == "experiment" and text.startswith(("ssp", "rcp")):
            return display_name(text)
        if key == "level":
            return f"{text} {self.about['level_units']}".strip()
        return text

    def value_text(self, value: float) -> str:
        """Write a number without its units: a count or a year whole, and a month by its name."""
        if self.about.get("scale") == "month":
            return _time_of_year(value)
        if self.is_whole:
            return f"{value:.0f}"
        return number(value)


def _with_whereabouts(row: Row) -> Row:
    """Add `at`, which says when and where an extreme or a point of a track lies."""
    parts = []
    if "at_time" in row:
        parts.append(_with_month_name(row["at_time"]))
    parts += [row[name] for name in ("at_level", "at_distance") if name in row]
    if "at_lat" in row and "at_lon" in row:
        parts.append(place_in_words(row["at_lat"], row["at_lon"]))
    if not any(parts):
        return row
    return row | {"at": ", ".join(parts)}


def _with_month_name(time: str) -> str:
    """Write "month 9" as September, and "2012-09" as September 2012."""
    if match := re.fullmatch(r"month (\d+)", time):
        return _month_name(int(match[1]))
    if match := re.fullmatch(r"(\d+)-(\d\d)", time):
        return f"{_month_name(int(match[2]))} {match[1]}"
    return time


def _time_of_year(month: float) -> str:
    """Write a month with its fraction, in which 7.0 is the middle of July."""
    nearest = round(month)
    if month == nearest:
        return _month_name(nearest)
    third = min(int((month - nearest + 0.5) * 3), 2)
    return f"{('early', 'mid', 'late')[third]} {_month_name(nearest)} (month {month:.1f})"


def _month_name(month: int) -> str:
    return FULL_MONTH_NAMES[(int(month) - 1) % 12].title()
