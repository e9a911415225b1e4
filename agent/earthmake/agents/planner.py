"""The planner that is a model: it writes a plan, and gets the checker's problems back."""

import json
import re
from collections import defaultdict

from ..catalog import Catalog
from ..catalog.summary import summarise
from ..library.search import nearest_recipes
from ..plan import CheckedPlan, check_plan
from ..plan.reference import describe_fields, fields_as_markdown, operations_as_markdown
from ..plan.sources.query import Query
from ..runtime import regions, variables
from ..runtime.errors import Declined, listing
from ..site import yamlfile
from .loop import converse, fenced, prompt
from .model import Model

MOST_CATALOG_LINES = 150


def plan_with_model(question: str, catalog: Catalog, model: Model) -> CheckedPlan:
    system = prompt(
        "planner",
        query=fields_as_markdown(describe_fields(Query)),
        operations=operations_as_markdown(),
        regions=list(regions.named()),
        examples=[recipe.example_plan() for recipe in nearest_recipes(question, 2)],
    )
    task = prompt("question", question=question, catalog=describe_catalog(catalog))

    def accept(reply: str) -> CheckedPlan | str:
        if "```" not in reply and (refusal := re.search(r"^DECLINE:\s*(.+)", reply, re.DOTALL | re.MULTILINE)):
            return refusal[1].strip()
        checked = check_plan(_with_question(fenced(reply, "yaml"), question), catalog)
        if checked.scripts:
            raise Declined("A `script` step is not available to you. Use the operations, or decline.")
        return checked

    outcome = converse(model, "planner", system, task, accept)
    if isinstance(outcome, str):
        raise Declined(f"{model.name} declined the question: {outcome}")
    return outcome


def describe_catalog(catalog: Catalog) -> str:
    """Datasets that hold the same things share a line."""
    groups: dict[str, list[str]] = defaultdict(list)
    for row in summarise(catalog):
        known = variables.table().get(row["variable"])
        what = f"{row['variable']} ({known['name']}, {known['units']})" if known else row["variable"]
        gaps = f", gaps {listing(row['gaps'], 3)}" if row["gaps"] else ""
        held = f"{what}, {row['experiment'] or 'observations'}, {row['frequency']} {row['period'] or 'no dates'}{gaps}"
        groups[held].append(row["dataset"] + (f" ({len(row['members'])} members)" if len(row["members"]) > 1 else ""))
    lines = [f"- {held}: {listing(names, 80)}" for held, names in sorted(groups.items())]
    cut = [f"- ... and {len(lines) - MOST_CATALOG_LINES} more lines"] if lines[MOST_CATALOG_LINES:] else []
    return "\n".join(lines[:MOST_CATALOG_LINES] + cut)


def _with_question(text: str, question: str) -> str:
    """The plan with the user's own words as its question, on as many lines as before."""
    document = yamlfile.parse(text)
    if not isinstance(document.data, dict) or document.data.get("question", question) == question:
        return text
    lines = text.splitlines()
    start = document.line(("question",))
    end = min((line for at, line in document.lines.items() if len(at) == 1 and line > start), default=len(lines) + 1)
    lines[start - 1 : end - 1] = [f"question: {json.dumps(question, ensure_ascii=False)}", *[""] * (end - start - 1)]
    return "\n".join(lines) + "\n"
