"""Problems in a plan, gathered so that all are reported at once, each with its line."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from ..config.yamlfile import Document, Location
from ..runtime.core.errors import Declined, unknown

Model = TypeVar("Model", bound=BaseModel)


class PlanProblems(Declined):
    def __init__(self, name: str, problems: list[tuple[int, str]]) -> None:
        self.problems = sorted(set(problems))
        super().__init__("\n".join(f"{name}:{line}: {text}" for line, text in self.problems))


class Problems:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.found = list(document.problems)

    def add(self, location: Location, text: str) -> None:
        self.found.append((self.document.line(location), text))

    @contextmanager
    def at(self, location: Location, prefix: str = "") -> Iterator[None]:
        """Record what the block declines, and go on after it."""
        try:
            yield
        except Declined as cause:
            for line in str(cause).splitlines():
                self.add(location, prefix + line)

    def validated(self, model: type[Model], data: Any, location: Location) -> Model | None:
        try:
            return model.model_validate(data)
        except ValidationError as invalid:
            reported: set[Location] = set()
            for error in invalid.errors():
                path = _written_path(data, error["loc"], error["type"] == "missing")
                if path not in reported:  # a union fails once for each of its forms
                    reported.add(path)
                    self.add((*location, *path), _message(model, error, path, location))
            return None


def _written_path(data: Any, parts: Location, missing: bool) -> Location:
    """Give Pydantic's location without the names of a union's forms."""
    path: list[str | int] = []
    for part in parts:
        if (isinstance(data, dict) and part in data) or (isinstance(data, list) and part in range(len(data))):
            data = data[part]  # type: ignore[index]
            path.append(part)
    return (*path, parts[-1]) if missing else tuple(path)


def _message(model: type[BaseModel], error: Any, path: Location, location: Location) -> str:
    """Word one of Pydantic's errors for the author of a plan."""
    names = [part for part in ("plan", *location, *path) if isinstance(part, str)]
    name = names[-1]
    if error["type"] == "extra_forbidden":
        return unknown("key", name, _keys(model, path[:-1]))
    if error["type"] == "missing":
        return f"`{name}` is required."
    cause = "It must hold `name: value` entries" if error["type"] == "model_type" else error["msg"]
    return f"`{name}`: {cause.removeprefix('Value error, ').rstrip('.')}."


def _keys(model: type[BaseModel], path: Location) -> list[str]:
    """List the keys that are valid at a path within a model."""
    for part in path:
        if part in model.model_fields:
            model = _model_in(model.model_fields[str(part)].annotation) or model
    return [field.alias or name for name, field in model.model_fields.items()]


def _model_in(annotation: Any) -> type[BaseModel] | None:
    """Find the model within a type such as `list[Given] | None`."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    for argument in get_args(annotation):
        model = _model_in(argument)
        if model:
            return model
    return None
