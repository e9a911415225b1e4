"""Edits to a plan's text that keep its layout: its question, and the code of its script steps."""

import io
import json
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.scalarstring import LiteralScalarString

from ..config import yamlfile
from ..config.yamlfile import Location
from ..runtime.core.errors import Declined

# What the coder adds to a script step. A planner neither sees nor writes these.
IMPLEMENTATION = ("formula", "source", "packages", "written_by", "limits", "code", "test")
Implementation = dict[str, Any]


def with_question(text: str, question: str) -> str:
    """The plan with these words as its question, on as many lines as before."""
    document = yamlfile.parse(text)
    if not isinstance(document.data, dict) or document.data.get("question", question) == question:
        return text
    lines = text.splitlines()
    start = document.line(("question",))
    end = min((line for at, line in document.lines.items() if len(at) == 1 and line > start), default=len(lines) + 1)
    lines[start - 1 : end - 1] = [f"question: {json.dumps(question, ensure_ascii=False)}", *[""] * (end - start - 1)]
    return "\n".join(lines) + "\n"


def implementations(text: str) -> dict[str, Implementation]:
    """A plan's tested functions by name, each with its task."""
    return {
        script["function"]: {key: script[key] for key in ("task", *IMPLEMENTATION) if key in script}
        for _, script in script_entries(text)
        if _is_tested(script) and isinstance(script.get("function"), str)
    }


def without_code(text: str) -> str:
    """The plan as a planner reads it."""
    tested = [location for location, script in script_entries(text) if _is_tested(script)]
    return with_changes(text, {location: dict.fromkeys(IMPLEMENTATION) for location in tested})


def with_changes(text: str, changes: dict[Location, Implementation]) -> str:
    """The plan with keys of the script steps at these locations set, or removed by None."""
    if not changes:
        return text
    yaml, written = YAML(), io.StringIO()
    yaml.width, yaml.preserve_quotes = 4096, True
    yaml.indent(mapping=2, sequence=4, offset=2)
    try:
        plan = yaml.load(text)
        for (section, step, place), change in changes.items():
            pipeline = plan[section][step]
            script = pipeline[place]["script"]
            for part in (plan, plan[section], pipeline, *(e for e in pipeline if hasattr(e, "fa")), script):
                part.fa.set_block_style()
            for key, value in change.items():
                if value in (None, []):
                    script.pop(key, None)
                else:
                    readable = key in ("code", "test") and value.replace("\n", "").isprintable()
                    script[key] = LiteralScalarString(value) if readable else value
        yaml.dump(plan, written)
    except (YAMLError, LookupError, ValueError):
        raise Declined("Write the plan's script steps in plain YAML, with no anchors or tags.") from None
    return written.getvalue()


def _is_tested(script: dict[str, Any]) -> bool:
    return isinstance(script.get("code"), str) and isinstance(script.get("test"), str)


def script_entries(text: str) -> Iterator[tuple[Location, dict[str, Any]]]:
    plan = yamlfile.parse(text).data
    for section in ("steps", "figures"):
        pipelines = plan.get(section) if isinstance(plan, dict) else None
        for step, pipeline in pipelines.items() if isinstance(pipelines, dict) else ():
            for place, entry in enumerate(pipeline if isinstance(pipeline, list) else ()):
                if isinstance(entry, dict) and isinstance(entry.get("script"), dict):
                    yield (section, step, place), entry["script"]
