"""How a recipe is declared."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .. import packs
from ..questions.query import Query
from .builder import PlanBuilder

Write = Callable[[Query, PlanBuilder], None]
Condition = Callable[[Query], bool]


@dataclass(frozen=True, eq=False)
class Recipe:
    name: str
    write: Write
    example: str
    topic: str
    asked_by: frozenset[str]
    when: Condition | None
    otherwise: Condition | None
    true_of: frozenset[str]
    defaults: Mapping[str, Any]
    words: Mapping[str, Sequence[str]]
    called: str

    @property
    def about(self) -> str:
        return inspect.getdoc(self.write) or ""

    def is_asked(self, query: Query) -> bool:
        return query.has(*self.asked_by) and (self.when is None or self.when(query))


def recipe(
    name: str,
    *,
    example: str,
    words: Mapping[str, str] | None = None,
    asked_by: str | None = None,
    when: Condition | None = None,
    otherwise: Condition | None = None,
    true_of: str = "",
    defaults: Mapping[str, Any] | None = None,
    topic: str = "climate",
    called: str = "",
) -> Callable[[Write], Recipe]:
    """Declare a function that writes the plan for a query. It must read every part that the question has.

    example: a question that it answers. A user may be offered it, and a model may be shown its plan.
    words: its own terms, each with its phrases, separated by commas.
    asked_by: the terms, fields or details of which any calls for it, separated by spaces. By default, its name.
    when: a further condition for that.
    otherwise: the condition on which it takes a question that calls for no recipe.
    true_of: terms that hold for each of its plans, so that it need not read them.
    defaults: values for the fields that a question leaves empty. Each is stated as an assumption.
    called: what a user is told that it is, where its name will not do.
    """
    asking = frozenset((name if asked_by is None else asked_by).split())
    phrases = {term: text.split(",") for term, text in (words or {}).items()}
    truths = frozenset(true_of.split())
    called = called or name.replace("_", " ")
    return lambda write: Recipe(
        name, write, example, topic, asking, when, otherwise, truths, defaults or {}, phrases, called
    )


def recipes(topic: str) -> list[Recipe]:
    """List the recipes of every pack for one topic."""
    return [each for each in packs.declared("recipes", Recipe).values() if each.topic == topic]
