"""Findings as CSV."""

import csv
import io
from typing import Any


def as_csv(rows: list[dict[str, Any]]) -> str:
    """A column for each label, then one for each of the rows' other entries."""
    labels = list(dict.fromkeys(key for row in rows for key in row["labels"]))
    others = [key for key in dict.fromkeys(key for row in rows for key in row) if key not in ("labels", "name", "step")]
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(map(_cell, [*labels, *others]))
    table.writerows(map(_cell, [*map(row["labels"].get, labels), *map(row.get, others)]) for row in rows)
    return text.getvalue()


def _cell(entry: Any) -> Any:
    """Join a list's sentences, and quote text that a spreadsheet would run as a formula."""
    if isinstance(entry, list):
        entry = " ".join(entry)
    return f"'{entry}" if isinstance(entry, str) and entry[:1] in tuple("=+-@\t\r") else entry
