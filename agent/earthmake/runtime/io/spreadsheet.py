"""Findings as CSV."""

import csv
import io
from typing import Any


def as_csv(rows: list[dict[str, Any]]) -> str:
    """Write a column for each label, then one for each of the rows' other entries."""
    labels: dict[str, Any] = {}
    entries: dict[str, Any] = {}
    for row in rows:
        labels |= row["labels"]
        entries |= row
    others = [key for key in entries if key not in ("labels", "name", "step")]
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(map(_cell, [*labels, *others]))
    for row in rows:
        cells = [*map(row["labels"].get, labels), *map(row.get, others)]
        table.writerow(map(_cell, cells))
    return text.getvalue()


def _cell(entry: Any) -> Any:
    """Join a list's sentences, and quote text that a spreadsheet would run as a formula."""
    if isinstance(entry, list):
        entry = " ".join(entry)
    if isinstance(entry, str) and entry.startswith(tuple("=+-@\t\r")):
        return f"'{entry}"
    return entry
