"""The planner that needs no model. It answers only where a recipe accounts for every word of the question."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import chain, islice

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
    planner, why = min(reversed(refusals), key=lambda refusal: _unknown_words(refusal[1]))
    if isinstance(why, Unknown | Unused):
        raise Declined("\n".join([str(why), *planner.advice(question, why)]))
    raise why


def _unknown_words(cause: Declined) -> int:
    return len(cause.typed) if isinstance(cause, Unknown) else 0


def example_plans(text: str, count: int, catalog: Catalog) -> list[str]:
    """Plan the examples of the recipes that are nearest to a text, to show a model how plans are written."""
    ranked = []
    for planner in planners(catalog):
        if planner.topic.sample:
            planner = Planner(planner.topic, planner.topic.sample())
        for recipe, nearness in planner.nearness(text).items():
            ranked.append((nearness, planner, recipe))
    plans: list[str] = []
    for _, planner, recipe in sorted(ranked, key=lambda each: -each[0]):
        if len(plans) == count:
            break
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

    def nearness(self, text: str) -> dict[Recipe, int]:
        """Count what a text shares with each recipe. A word that calls for the recipe counts most."""
        query = self.lexicon.read(text[:LONGEST_QUESTION]).query()
        long_words = {word for word in words(text) if len(word) > 4}
        counts = {}
        for recipe in self.recipes:
            example = self.lexicon.read(recipe.example).query()
            calling = query.terms & recipe.asked_by
            describing = long_words.intersection(words(recipe.about))
            counts[recipe] = 3 * len(calling) + len(query.parts & example.parts) + len(describing)
        return counts

    def advice(self, question: str, cause: Unknown | Unused) -> Iterator[str]:
        """Say what can be asked instead. Each question that is offered has been checked against the data."""
        if isinstance(cause, Unknown):
            names = [*self.catalog.values("variable"), *self.catalog.values("dataset")]
            names += self.catalog.values("experiment")
            for word in cause.typed:
                if close := nearest(word, names):
                    yield f"For {word}, did you mean {' or '.join(close)}?"
            yield from self.topic.contents(self.catalog)
        yield from (
            self._respelt(question, cause.typed) or self._shortened(question, cause.typed) or self._others(question)
        )
        yield "For anything else, write a plan, or name a model with --model."

    def _respelt(self, question: str, typed: list[str]) -> list[str]:
        """Offer the question with known words in the place of those that are a slip away from them."""
        known = set(filter(str.isalpha, chain.from_iterable(self.lexicon.phrases)))
        respelt = question
        for word in typed:
            close = get_close_matches(word.lower(), known, n=1, cutoff=0.85)
            if close and close[0] != word.lower():
                respelt = re.sub(rf"\b{re.escape(word)}\b", close[0], respelt)
        if respelt == question or not self._answerable(respelt):
            return []
        return ["With another spelling, this can be answered:", f'  "{respelt}"']

    def _shortened(self, question: str, typed: list[str]) -> list[str]:
        """Offer what is left of a question, unless it asks for the opposite or no longer says what to compute."""
        shorter = _without(question, typed)
        says_what = set(self.lexicon.read(shorter).values("term")) - {"what", "past"}
        if not says_what or _TURNING.intersection(words(" ".join(typed))):
            return []
        planned = self._answerable(shorter)
        if not planned:
            return []
        heading = f"Without {_quoted(typed)}, this can be answered:"
        return [heading, f'  "{shorter}"', f"It would be read as: {planned.sentence}"]

    def _others(self, question: str) -> list[str]:
        """Offer the first three examples that the data answer."""
        answerable = filter(self._answerable, self._examples(question))
        lines = [f'  "{example}"' for example in islice(answerable, 3)]
        if not lines:
            return []
        return ["These other questions can be answered from the data:", *lines]

    def _answerable(self, question: str) -> Planned | None:
        with suppress(Declined):
            return self.checked(question)[0]
        return None

    def _examples(self, question: str) -> list[str]:
        """List the examples of the nearest recipes and of the general ones, with a variable of the data."""
        nearness = self.nearness(question)
        ranked = sorted(self.recipes, key=lambda recipe: -nearness[recipe])
        general = [recipe for recipe in ranked[5:] if recipe.otherwise]
        examples = [recipe.example for recipe in ranked[:5] + general]
        present = self.catalog.values("variable")
        known = [name for name in variables.table() if name in present] or present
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
