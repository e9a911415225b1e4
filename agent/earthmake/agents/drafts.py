"""Edits to a plan's text that keep its layout: its question, and the code of its script steps."""

from collections.abc import Iterator
from typing import Any

from ..config import yamlfile
from ..config.yamlfile import Location
from ..plan.editing import edit_plan

# What the coder adds to a script step. A planner neither sees nor writes these.
IMPLEMENTATION = ("formula", "source", "packages", "written_by", "limits", "code", "test")
Implementation = dict[str, Any]


def with_question(text: str, question: str) -> str:
    """Put these words in place of the plan's question. A text that is no plan is left for the checker."""
    document = yamlfile.parse(text)
    if document.problems or not isinstance(document.data, dict) or document.data.get("question", question) == question:
        return text
    return edit_plan(text, {("question",): question})


def implementations(text: str) -> dict[str, Implementation]:
    """Find a plan's tested functions by name, each with its task."""
    functions = {}
    for _, script in script_entries(text):
        if _is_tested(script) and isinstance(script.get("function"), str):
            functions[script["function"]] = {key: script[key] for key in ("task", *IMPLEMENTATION) if key in script}
    return functions


def without_code(text: str) -> str:
    """Take out what the coder wrote, which a planner does not read."""
    tested = [location for location, script in script_entries(text) if _is_tested(script)]
    return with_changes(text, {location: dict.fromkeys(IMPLEMENTATION) for location in tested})


def with_changes(text: str, changes: dict[Location, Implementation]) -> str:
    """Set keys of the script steps at these locations. None or an empty list removes one."""
    edits = {}
    for location, change in changes.items():
        for key, value in change.items():
            edits[*location, "script", key] = None if value == [] else value
    return edit_plan(text, edits)


def _is_tested(script: dict[str, Any]) -> bool:
    """Tell whether a script has code with a test, or is a model's figure, which has had its trial."""
    return isinstance(script.get("code"), str) and (isinstance(script.get("test"), str) or "written_by" in script)


def script_entries(text: str) -> Iterator[tuple[Location, dict[str, Any]]]:
    """Find the script steps of a plan that may not have been checked, each with its location."""
    plan = yamlfile.parse(text).data
    for section in ("steps", "figures"):
        for step, pipeline in _part(plan, section).items():
            if not isinstance(pipeline, list):
                continue
            for place, entry in enumerate(pipeline):
                if script := _part(entry, "script"):
                    yield (section, step, place), script


def _part(parent: Any, key: str) -> dict[str, Any]:
    """Give the mapping under a key, or an empty one where the text has another shape."""
    found = parent.get(key) if isinstance(parent, dict) else None
    return found if isinstance(found, dict) else {}
