"""What a planner can look up: data, operations, recipes, accepted plans, literature and the web."""

import json
import os
import re
from collections import defaultdict
from typing import Any

from ..catalog import Catalog
from ..catalog.summary import summarise
from ..hooks import every_pack
from ..plan.reference import describe_operations, fields_as_markdown
from ..plan.sources import forms
from ..recipes.planner import example_plans
from ..runtime.core import variables
from ..runtime.core.errors import Declined, listing, unknown
from .drafts import Implementation, implementations, without_code
from .literature import Sources
from .loop import Lookup

MAX_CATALOG_LINES = 150


def describe_catalog(catalog: Catalog, words: str = "") -> str:
    """List the data. Datasets that hold the same things share a line. `words` keep the lines that have them all."""
    groups: dict[str, list[str]] = defaultdict(list)
    for row in summarise(catalog):
        content = _content(row)
        members = listing(row["members"], 40) if words else f"{len(row['members'])} members"
        if all(word in f"{content} {row['dataset']}".lower() for word in re.findall(r"[\w-]+", words.lower())):
            groups[content].append(row["dataset"] + (f" ({members})" if len(row["members"]) > 1 else ""))
    lines = [f"- {line}" for pack in every_pack() for line in pack.describe_data(catalog, words)]
    lines += [f"- {content}: {listing(names, 80)}" for content, names in sorted(groups.items())]
    if len(lines) > MAX_CATALOG_LINES:
        lines[MAX_CATALOG_LINES:] = [f"- ... and {len(lines) - MAX_CATALOG_LINES} more lines"]
    return "\n".join(lines)


def _content(row: dict[str, Any]) -> str:
    known = variables.table().get(row["variable"])
    what = f"{row['variable']} ({known['name']}, {known['units']})" if known else row["variable"]
    gaps = f", gaps {listing(row['gaps'], 3)}" if row["gaps"] else ""
    return f"{what}, {row['experiment'] or 'observations'}, {row['frequency']} {row['period'] or 'no dates'}{gaps}"


def describe_means(catalog: Catalog) -> str:
    """Say what a hypothesis can be tested with here."""
    means = " ".join(pack.describe_means(catalog.settings) for pack in every_pack())
    operations = ", ".join(entry["name"] for entry in describe_operations())
    return (
        f"Data:\n{describe_catalog(catalog) or 'none'}\n\n{os.cpu_count()} cores. {means}\n\nOperations: {operations}."
    )


def accepted_plans(query: str, sources: Sources, functions: dict[str, Implementation]) -> str:
    """Show the nearest accepted plans. Their functions are added to those that a plan can name."""
    shown = []
    for hit in sources.library(query, ("plan",), 2):
        try:
            shown.append(f"```yaml\n{without_code(hit.entry.text).strip()}\n```")
        except Declined:
            continue
        for name, found in implementations(hit.entry.text).items():
            # A library may be shared, so whatever a model takes from it is sandboxed.
            functions.setdefault(name, found | {"written_by": found.get("written_by") or "the library"})
    return "\n\n".join(shown)


def planner_lookups(catalog: Catalog, sources: Sources, functions: dict[str, Implementation]) -> dict[str, Lookup]:
    def data(query: str) -> str:
        """The data whose variable, experiment and dataset have all these words, with their members."""
        return describe_catalog(catalog, query)

    def operations(query: str) -> str:
        """The definition and parameters of the operations or other sources of data with these names."""
        known = {
            entry["name"]: f"{entry['name']}: {entry['doc']}\n{fields_as_markdown(entry['parameters'])}"
            for entry in describe_operations()
        } | {form.key: json.dumps(form.model.model_json_schema()) for form in forms() if form.key}
        return "\n\n".join(known.get(name) or unknown("name", name, known) for name in re.findall(r"\w+", query))

    def recipes(query: str) -> str:
        """Tested plans for the usual analyses that are nearest to these words."""
        return "\n\n".join(f"```yaml\n{plan}```" for plan in example_plans(query, 2, catalog))

    def plans(query: str) -> str:
        """Plans that this user has accepted before."""
        return accepted_plans(query, sources, functions)

    found = (data, operations, recipes, plans, sources.literature, sources.web)
    return {find.__name__: find for find in found}
