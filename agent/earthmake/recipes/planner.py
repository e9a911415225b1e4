"""The planner that needs no model. It answers only where a recipe accounts for every word of the question."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import islice

from ..catalog import Catalog
from ..plan import CheckedPlan, PlanProblems, check_plan
from ..plan.editing import plan_text
from ..questions.lexicon import Lexicon, Topic, Vocabulary, topics, vocabulary
from ..questions.quantities import quantity
from ..questions.query import Query
from ..questions.tokens import words
from ..runtime.core import variables
from ..runtime.core.errors import Declined, joined, nearest
from .declare import Recipe, recipes
from .fitting import Unused, fit

LONGEST_QUESTION = 2000  # characters
READ_AS = "No model was used. The question was read as:"
_SMALL_WORD = r"\b(?:in|the|of|for|on|at|over|under|since|from|an?|and|with|by|to|its|each|because)\b"
# Without one of these, a question asks for the opposite, or is no sentence.
_TURNING = frozenset("not no never non outside without except excluding unless if".split())


@dataclass(frozen=True)
class Planned:
    recipe: str
    query: Query
    sentence: str  # how the question was read
    text: str


class Unknown(Declined):
    """The question has words with no meaning."""

    def __init__(self, typed: list[str]) -> None:
        self.typed = list(dict.fromkeys(typed))[:20]
        super().__init__(f"These words were not understood, and none is ever ignored: {_quoted(self.typed)}.")


def plan_question(question: str, catalog: Catalog, claim: bool = False) -> tuple[Planned, CheckedPlan]:
    """Plan a question, or the test of a `claim`, and check the plan against the data."""
    if len(question) > LONGEST_QUESTION:
        raise Declined(f"Without a model, a question may have {LONGEST_QUESTION} characters at most.")
    if long := re.search(r"\d{20}", question):
        raise Declined(f"The number that starts with {long[0]} has too many digits.")
    refusals = []
    for planner in planners(catalog, claim):
        try:
            return planner.checked(question)
        except Declined as cause:
            refusals.append((planner, cause))
    # The topic that knew the most words tells why. Of two alike, the later is the more special.
    planner, why = min(reversed(refusals), key=lambda each: len(each[1].typed) if isinstance(each[1], Unknown) else 0)
    if isinstance(why, Unknown | Unused):
        raise Declined("\n".join([str(why), *planner.advice(question, why)]))
    raise why


def example_plans(text: str, count: int, catalog: Catalog) -> list[str]:
    """Plan the examples of the recipes that are nearest to a text, to show a model how plans are written."""
    sampled = [Planner(each.topic, each.topic.sample() if each.topic.sample else catalog) for each in planners(catalog)]
    ranked = [(planner.nearness(text, recipe), planner, recipe) for planner in sampled for recipe in planner.recipes]
    plans: list[str] = []
    for _, planner, recipe in sorted(ranked, key=lambda each: -each[0]):
        if len(plans) < count:
            with suppress(Declined):
                plans.append(planner.plan(recipe.example).text)
    return plans


def planners(catalog: Catalog, claim: bool = False) -> list["Planner"]:
    """List the planners of the topics for which there are data."""
    if claim:
        return [Planner(topics()["claims"], catalog)]
    suited = [topic for name, topic in topics().items() if name != "claims" and topic.has_data(catalog)]
    return [Planner(topic, catalog) for topic in suited or [topics()["climate"]]]


@dataclass
class Planner:
    """The planner for one topic."""

    topic: Topic
    catalog: Catalog

    @cached_property
    def recipes(self) -> list[Recipe]:
        return recipes(self.topic.name)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return vocabulary(self.topic, [recipe.words for recipe in self.recipes])

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.topic, self.vocabulary, self.catalog)

    def plan(self, question: str) -> Planned:
        """Take the first way to read the question that a recipe fits."""
        reading = self.lexicon.read(question)
        if reading.unknown:
            raise Unknown(reading.unknown)
        causes = []
        for query in self.topic.queries(reading, self.catalog):
            try:
                found = fit(query, self.recipes, self.vocabulary.true_where, self.catalog)
            except Declined as cause:
                causes.append(cause)
                continue
            assumptions = [f"{READ_AS} {found.sentence}", *found.assumptions]
            plan = found.plan.build(question, list(dict.fromkeys(assumptions)))
            return Planned(found.recipe.name, query, found.sentence, plan_text(plan))
        # A reading that fails for the data came nearer to a plan than one with words left over.
        raise min(causes, key=lambda cause: isinstance(cause, Unused))

    def checked(self, question: str) -> tuple[Planned, CheckedPlan]:
        try:
            planned = self.plan(question)
            return planned, check_plan(planned.text, self.catalog)
        except PlanProblems as problems:  # the user has no file in which to look up a line
            raise Declined("\n".join(dict.fromkeys(text for _, text in problems.problems))) from None

    def nearness(self, text: str, recipe: Recipe) -> int:
        """Count what a text shares with a recipe. A word that calls for the recipe counts most."""
        query = self.lexicon.read(text[:LONGEST_QUESTION]).query()
        own = self.lexicon.read(recipe.example).query()
        described = {word for word in words(recipe.about) if len(word) > 4}
        return 3 * len(query.terms & recipe.asked_by) + len(query.parts & own.parts) + len(described & set(words(text)))

    def advice(self, question: str, cause: Unknown | Unused) -> Iterator[str]:
        """Say what can be asked instead. Each question that is offered has been checked against the data."""
        if isinstance(cause, Unknown):
            names = [name for facet in ("variable", "dataset", "experiment") for name in self.catalog.values(facet)]
            for word in cause.typed:
                if close := nearest(word, names):
                    yield f"For {word}, did you mean {' or '.join(close)}?"
            yield from self.topic.contents(self.catalog)
        respelt, shorter = self._respelt(question, cause.typed), _without(question, cause.typed)
        if respelt != question and self._answerable(respelt):
            yield f'With another spelling, this can be answered:\n  "{respelt}"'
        elif rest := self._remainder(shorter, cause.typed):
            yield f'Without {_quoted(cause.typed)}, this can be answered:\n  "{shorter}"'
            yield f"It would be read as: {rest.sentence}"
        elif examples := list(islice(filter(self._answerable, self._examples(question)), 3)):
            yield "These other questions can be answered from the data:"
            yield from (f'  "{example}"' for example in examples)
        yield "For anything else, write a plan, or name a model with --model."

    def _respelt(self, question: str, typed: list[str]) -> str:
        """Put known words in the place of those that are a slip away from them."""
        known = {word for phrase in self.lexicon.phrases for word in phrase if word.isalpha()}
        for word in typed:
            close = get_close_matches(word.lower(), known, n=1, cutoff=0.85)
            if close and close[0] != word.lower():
                question = re.sub(rf"\b{re.escape(word)}\b", close[0], question)
        return question

    def _remainder(self, shorter: str, removed: list[str]) -> Planned | None:
        """Plan what is left of a question, unless it asks for the opposite or no longer says what to compute."""
        rest = None if _TURNING.intersection(words(" ".join(removed))) else self._answerable(shorter)
        return rest if rest and rest.query.terms - {"what", "past"} else None

    def _answerable(self, question: str) -> Planned | None:
        with suppress(Declined):
            return self.checked(question)[0]
        return None

    def _examples(self, question: str) -> list[str]:
        """List the examples of the nearest recipes and of the general ones, with a variable of the data."""
        present = self.catalog.values("variable")
        known = [name for name in variables.table() if name in present] or present
        ranked = sorted(self.recipes, key=lambda recipe: -self.nearness(question, recipe))
        examples = [recipe.example for recipe in (*ranked[:5], *(each for each in ranked[5:] if each.otherwise))]
        if not known or known[0] == "tas":
            return examples
        return [example.replace("temperature", quantity(known[0]).name) for example in examples]


def _without(question: str, phrases: list[str]) -> str:
    """Take phrases out of a question, with the small words that would be left dangling before them."""
    for phrase in phrases:
        typed = rf"(?<!\w){re.escape(phrase)}(?!\w)"
        question = re.sub(rf"(?:{_SMALL_WORD}\s+)*{typed}(?=\s*(?:[,.?]|$|{_SMALL_WORD}))|{typed}", "", question)
    return re.sub(r" (?=[,.?])", "", " ".join(question.split()))


def _quoted(phrases: list[str]) -> str:
    return joined(f'"{phrase}"' for phrase in phrases)
