"""The operations and their parameters in words, for `earthmake ops`, the planner's prompt and the docs."""

import json
from functools import cache
from typing import Any

from pydantic import BaseModel

from .operations import operations
from .schema import figure_options_model, parameters_model

ANY_FIGURE = "`from: [a, b]` directly before a figure gives it several steps, which the key `step` tells apart."
_APPLIES = {"item": "each item", "items": "reduction", "value": "figure"}


def describe_operations() -> list[dict[str, Any]]:
    described = [
        {
            "name": name,
            "applies": _APPLIES[operation.takes],
            "doc": operation.doc,
            "version": operation.version,
            "environment": operation.env if isinstance(operation.env, str) else "depends on the parameters",
            "parameters": describe_fields(parameters_model(name)),
        }
        for name, operation in operations().items()
    ]
    script = parameters_model("script")
    return [
        *described,
        {
            "name": "script",
            "applies": "each item",
            "doc": script.__doc__,
            "version": 1,
            "environment": "core",
            "parameters": describe_fields(script),
        },
    ]


@cache
def describe_fields(model: type[BaseModel]) -> list[dict[str, Any]]:
    schema = model.model_json_schema()
    return [
        {
            "name": name,
            "required": name in schema.get("required", ()),
            "default": field.get("default"),
            "choices": [choice for form in (field, *field.get("anyOf", ())) for choice in form.get("enum", ())],
            "description": field.get("description", ""),
        }
        for name, field in schema.get("properties", {}).items()
    ]


def fields_as_markdown(fields: list[dict[str, Any]]) -> str:
    lines = []
    for field in fields:
        unset = field["default"] in (None, "", [], {})
        status = " (required)" if field["required"] else "" if unset else f" (default {json.dumps(field['default'])})"
        choices = f"one of {', '.join(map(str, field['choices']))}" if field["choices"] else ""
        lines.append(f"- `{field['name']}`{status}: {'; '.join(filter(None, [field['description'], choices]))}")
    return "\n".join(line.rstrip(": ") for line in lines)


def _figure_options() -> list[dict[str, Any]]:
    return describe_fields(figure_options_model())


def _own_fields(entry: dict[str, Any]) -> list[dict[str, Any]]:
    return [field for field in entry["parameters"] if field not in _figure_options()]


def operations_as_markdown() -> str:
    sections = [
        f"## {entry['name']} ({entry['applies']})\n\n{entry['doc']}\n\n{fields_as_markdown(_own_fields(entry))}"
        for entry in describe_operations()
    ]
    sections.append(f"## Options of any figure\n\n{ANY_FIGURE}\n\n{fields_as_markdown(_figure_options())}")
    return "\n\n".join(section.strip() for section in sections)
