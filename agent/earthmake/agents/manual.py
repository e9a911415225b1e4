"""What a planner is told of operations and recipes: an index of all, and the details of those that it may need."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from ..catalog import Catalog
from ..plan.reference import describe_fields, describe_operations, fields_as_markdown
from ..plan.schema import figure_options_model
from ..plan.sources import forms
from ..plan.sources.query import Query
from ..recipes.planner import planners
from ..runtime.core.errors import unknown
from ..runtime.core.value import KEYS
from ..runtime.geo import regions

_USUAL_FIELDS = (*KEYS, "frequency", "period", "exclude")  # of a query
_USUAL_OPTIONS = ("title", "width", "colours", "limits")  # of figures
_USUAL_OPERATIONS = ("select", "anomaly", "ensemble_mean")


def index() -> dict[str, Any]:
    """Give the values of the prompt that explains plans. An operation is listed by its name and its parameters."""
    signatures: dict[str, list[str]] = {"each item": [], "reduction": [], "figure": []}
    for entry in _operations().values():
        parameters = [field["name"] for field in _own_parameters(entry) if field["name"] not in ("over", "match")]
        signatures[entry["applies"]].append(f"{entry['name']}({' '.join(parameters)})".removesuffix("()"))
    fields = describe_fields(Query)
    summaries = {}
    for form in forms():
        if form.key:
            summaries[form.key] = (form.model.__doc__ or "").partition("\n")[0]
    return {
        "signatures": signatures,
        "figure_options": _figure_options(),
        "query": fields_as_markdown([field for field in fields if field["name"] in _USUAL_FIELDS]),
        "other_fields": [field["name"] for field in fields if field["name"] not in _USUAL_FIELDS],
        "forms": summaries,
    }


def recipe_examples(catalog: Catalog) -> list[str]:
    """List a question for each recipe of the topics for which there are data."""
    examples = []
    for planner in planners(catalog):
        examples += [recipe.example for recipe in planner.recipes]
    return examples


def details(names: Iterable[str]) -> str:
    """Define operations, with their parameters, and the other parts of a plan that the index only names."""
    known = {name: _definition(entry) for name, entry in _operations().items()}
    known |= {form.key: json.dumps(form.model.model_json_schema()) for form in forms() if form.key}
    known["query"] = fields_as_markdown(describe_fields(Query))
    options = [field for field in _operations()["series"]["parameters"] if field["name"] in _figure_options()]
    known["figures"] = fields_as_markdown(options)
    known["regions"] = ", ".join(name for name in regions.named() if name not in regions.countries())
    return "\n\n".join(known.get(name) or unknown("name", name, known) for name in names)


def likely_details(question: str, examples: Sequence[str], room: int) -> str:
    """Define the operations that a question is likeliest to need, in at most `room` bytes."""
    asked = _stems(question)
    in_examples = set(operations_in("\n".join(examples)))

    def likelihood(entry: dict[str, Any]) -> float:
        """Score by the share of its first line that the question has, and more for its name or its being usual."""
        name = _stems(entry["name"])
        summary = _stems(entry["doc"].partition("\n")[0])
        score = 6 * len(summary & asked) / (len(summary) + 2)
        if name and name <= asked:
            score += 4
        if entry["name"] in in_examples:
            score += 2
        if entry["name"] in _USUAL_OPERATIONS:
            score += 3
        return score

    chosen = []
    for entry in sorted(_operations().values(), key=likelihood, reverse=True):
        size = len(_definition(entry).encode()) + 2
        if likelihood(entry) >= 1 and size <= room:
            chosen.append(entry["name"])
            room -= size
    return details(chosen)


def operations_in(text: str) -> list[str]:
    """List the operations that a text names."""
    known = _operations()
    return [word for word in dict.fromkeys(re.findall(r"\w+", text)) if word in known]


def _operations() -> dict[str, dict[str, Any]]:
    """Describe the operations but `script`, which the prompt explains."""
    return {entry["name"]: entry for entry in describe_operations() if entry["name"] != "script"}


def _own_parameters(entry: dict[str, Any]) -> list[dict[str, Any]]:
    """Leave out the options that figures share, and the keys by which `select` keeps items."""
    shared = _figure_options() if entry["applies"] == "figure" else KEYS
    return [field for field in entry["parameters"] if field["name"] not in shared]


def _figure_options() -> list[str]:
    return [*_USUAL_OPTIONS, *(field["name"] for field in describe_fields(figure_options_model()))]


def _definition(entry: dict[str, Any]) -> str:
    return f"{entry['name']}: {' '.join(entry['doc'].split())}\n{fields_as_markdown(_own_parameters(entry))}".strip()


def _stems(text: str) -> set[str]:
    """Cut words to their first letters, so that "ranking" finds "rank"."""
    return {word[:4] for word in re.findall(r"[a-z]{3,}", text.lower())} - {"the", "and", "each", "with", "for", "from"}
