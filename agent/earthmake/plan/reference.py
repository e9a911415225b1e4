"""The operations and their parameters in words, for `earthmake ops`, the planner's prompt and the docs."""

import json
from functools import cache
from typing import Any

from pydantic import BaseModel

from .operations import operations
from .schema import Script, figure_options_model, parameters_model

ANY_FIGURE = "`from: [a, b]` directly before a figure gives it several steps, which the key `step` tells apart."
_APPLIES = {"item": "each item", "items": "reduction", "value": "figure"}


def describe_operations() -> list[dict[str, Any]]:
    """Describe each operation with its parameters, and `script` last."""
    described = []
    for name, operation in operations().items():
        environment = operation.env if isinstance(operation.env, str) else "depends on the parameters"
        described.append(_described(name, _APPLIES[operation.takes], operation.doc, operation.version, environment))
    described.append(_described("script", "each item", Script.__doc__, 1, "core"))
    return described


def _described(name: str, applies: str, doc: str | None, version: int, environment: str) -> dict[str, Any]:
    return {
        "name": name,
        "applies": applies,
        "doc": doc,
        "version": version,
        "environment": environment,
        "parameters": describe_fields(parameters_model(name)),
    }


@cache
def describe_fields(model: type[BaseModel]) -> list[dict[str, Any]]:
    schema = model.model_json_schema()
    described = []
    for name, field in schema.get("properties", {}).items():
        choices = []
        for form in (field, *field.get("anyOf", ())):  # an optional field has its choices in one of its forms
            choices += form.get("enum", ())
        described.append(
            {
                "name": name,
                "required": name in schema.get("required", ()),
                "default": field.get("default"),
                "choices": choices,
                "description": field.get("description", ""),
            }
        )
    return described


def fields_as_markdown(fields: list[dict[str, Any]]) -> str:
    return "\n".join(map(_field_as_markdown, fields))


def _field_as_markdown(field: dict[str, Any]) -> str:
    line = f"- `{field['name']}`"
    if field["required"]:
        line += " (required)"
    elif field["default"] not in (None, "", [], {}):
        line += f" (default {json.dumps(field['default'])})"
    remarks = []
    if field["description"]:
        remarks.append(field["description"])
    if field["choices"]:
        remarks.append(f"one of {', '.join(map(str, field['choices']))}")
    return f"{line}: {'; '.join(remarks)}".rstrip(": ")


def operations_as_markdown() -> str:
    """Write a section for each operation. The options that all figures share stand once, at the end."""
    figure_options = describe_fields(figure_options_model())
    sections = []
    for entry in describe_operations():
        fields = [field for field in entry["parameters"] if field not in figure_options]
        sections.append(f"## {entry['name']} ({entry['applies']})\n\n{entry['doc']}\n\n{fields_as_markdown(fields)}")
    sections.append(f"## Options of any figure\n\n{ANY_FIGURE}\n\n{fields_as_markdown(figure_options)}")
    return "\n\n".join(section.strip() for section in sections)
