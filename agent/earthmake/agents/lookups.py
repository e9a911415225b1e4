"""What a planner can look up: data, their values, operations, recipes, accepted plans, literature and the web."""

import os
import re
from collections.abc import Callable
from contextlib import suppress

from ..bundle.emit.script_steps import script_nodes
from ..catalog import Catalog
from ..config import yamlfile
from ..hooks import every_pack
from ..plan import CheckedPlan
from ..plan.editing import plan_text
from ..plan.reference import describe_operations
from ..recipes.planner import example_plans, plan_question
from ..runtime.core.errors import Declined
from .drafts import Implementation, implementations, without_code
from .listing import describe_catalog
from .literature import Sources
from .loop import Lookup, Seen
from .manual import details
from .restating import as_example
from .values import Arrays, describe_value, thumbnail

Compute = Callable[[CheckedPlan, str], Arrays]  # gives a step's value, for a few of its datasets
_LOOKED_AT = "looked_at"


def describe_means(catalog: Catalog) -> str:
    """Say what a hypothesis can be tested with here."""
    means = " ".join(pack.describe_means(catalog.settings) for pack in every_pack())
    operations = ", ".join(entry["name"] for entry in describe_operations())
    data = describe_catalog(catalog) or "none"
    return f"Data:\n{data}\n\n{os.cpu_count()} cores. {means}\n\nOperations: {operations}."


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
    """Make the look-ups that every planner has. The model reads their names and docstrings."""

    def data(query: str) -> str:
        """The runs whose variable, experiment and dataset have all these words, with their members."""
        return describe_catalog(catalog, query)

    def operations(query: str) -> str:
        """The definitions of these operations or kinds of source. Also `query`, `figures` and `regions`."""
        return details(re.findall(r"\w+", query))

    def recipes(query: str) -> str:
        """A recipe's plan for this plain question, to build on, or else the nearest examples."""
        with suppress(Declined):
            return f"```yaml\n{plan_question(query, catalog)[0].text}```"
        return "\n\n".join(f"```yaml\n{as_example(plan)}```" for plan in example_plans(query, 2, catalog))

    def plans(query: str) -> str:
        """Plans that this user has accepted before."""
        return accepted_plans(query, sources, functions)

    found = (data, operations, recipes, plans, sources.literature, sources.web)
    return {find.__name__: find for find in found}


def values_lookup(check: Callable[[str], CheckedPlan], compute: Compute, current: CheckedPlan | None) -> Lookup:
    def values(query: str) -> Seen:
        """Statistics and a thumbnail of a step by its name, or of `[{variable: tas, dataset: X}, area_mean, ...]`."""
        checked = check(_plan_to_look_at(query.strip("` "), current))
        for node in script_nodes(checked):
            if node.form == "script" and node.script and not node.script.is_written:
                raise Declined(f"The script of {node.step} has yet to be written.")
        value = compute(checked, _LOOKED_AT)
        return Seen(describe_value(value, whole=False), thumbnail(value))

    return values


def _plan_to_look_at(query: str, current: CheckedPlan | None) -> str:
    """Add a step to the current plan's. It starts from one of those, or from a query of its own."""
    document = yamlfile.parse(f"pipeline: {query}")
    if document.problems:
        raise Declined("Give the name of a step, or a YAML list on one line: a query, then operations.")
    pipeline = document.data["pipeline"]
    if not (isinstance(pipeline, list) and pipeline):
        pipeline = [pipeline]
    start, *calls = pipeline
    if any(isinstance(call, dict) and "script" in call for call in calls):  # it would run outside the sandbox
        raise Declined("A look-up takes operations, and no script.")
    data, steps = {}, {}
    if current:
        data, steps = dict(current.plan.data), dict(current.plan.steps)
    if not isinstance(start, dict):  # the name of a step
        start = {"from": start}
    elif "from" not in start:  # a query
        data["looked_up"] = start
        start = {"from": "looked_up"}
    steps[_LOOKED_AT] = [start, *calls]
    # A plan keeps only the steps that are used, and a figure can use any value.
    figures = {"its_thumbnail": [{"from": _LOOKED_AT}, {"script": {"function": "thumbnail"}}]}
    return plan_text({"format": 1, "question": "What is it?", "data": data, "steps": steps, "figures": figures})
