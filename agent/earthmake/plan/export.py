"""The JSON Schema of a plan."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from .operations import operations
from .schema import Plan, parameters_model
from .sources import forms


def json_schema() -> dict[str, Any]:
    """Build the JSON Schema of a plan, for editors and other programs."""
    names = [*operations(), "script"]
    models: list[type[BaseModel]] = [Plan, *(form.model for form in forms()), *map(parameters_model, names)]
    references, schema = models_json_schema([(model, "validation") for model in models])

    def entry(name: str, value: dict[str, Any]) -> dict[str, Any]:
        return {"type": "object", "properties": {name: value}, "required": [name], "additionalProperties": False}

    calls = [entry(name, references[parameters_model(name), "validation"]) for name in names]
    pipeline = {
        "type": "array",
        "minItems": 1,
        "prefixItems": [entry("from", {"type": ["string", "array"], "items": {"type": "string"}})],
        "items": {"anyOf": [{"enum": names}, *calls]},
    }
    plan = schema["$defs"].pop("Plan") | {"description": "An Earthmake plan."}
    # `Plan` takes anything as a source or a pipeline, since the checker validates them one by one.
    sources = [references[form.model, "validation"] for form in forms()]
    plan["properties"]["data"]["additionalProperties"] = {"anyOf": sources}
    for section in ("steps", "figures"):
        plan["properties"][section]["additionalProperties"] = {"$ref": "#/$defs/Pipeline"}
    definitions = schema["$defs"] | {"Pipeline": pipeline}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **plan, "$defs": definitions}
