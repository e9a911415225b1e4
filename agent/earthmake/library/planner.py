"""The planner that needs no model. It accepts only where exactly one recipe uses every word that is not filler."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from ..catalog import Catalog
from ..plan import check_plan
from ..runtime.core.errors import Declined, listing
from . import contrasts, summaries
from .draft import Draft
from .fitting import Fit, fit_recipe
from .lexicon import Reading, Token
from .recipe import heading, recipes
from .search import nearest_recipes
from .shelves import Claims, Shelf, shelves_for

MOST_CHARACTERS = 2000
OTHERWISE = "For anything else, write a plan, or name a model with --model."


@dataclass(frozen=True)
class Filled:
    recipe: str
    sentence: str
    values: dict[str, Any]
    text: str


@dataclass(frozen=True)
class Understood:
    """One fit, or one for each of two cases with the way in which they combine and the tokens that tell them apart."""

    fits: list[Fit]
    way: str = ""
    told: tuple[Token, ...] = ()


def plan_from_library(question: str, catalog: Catalog) -> Filled:
    return _plan(question, shelves_for(catalog))


def plan_for_claim(claim: str, catalog: Catalog) -> Filled:
    """The test of a hypothesis that a recipe can state."""
    return _plan(claim, [Claims(catalog)])


def _plan(question: str, shelves: list[Shelf]) -> Filled:
    """The plan from the first shelf that can answer. Else the refusal is that of the one that read the most."""
    if len(question) > MOST_CHARACTERS:
        raise Declined(f"Without a model, a question may have {MOST_CHARACTERS} characters at most.")
    if long := re.search(r"\d{20}", question):
        raise Declined(f"The number that starts with {long[0]} has too many digits.")
    readings = [(shelf, shelf.read(question)) for shelf in shelves]
    causes = {}
    for shelf, reading in readings:
        try:
            found = understand(reading, shelf)
            if found and (shelf is shelves[-1] or readings[-1][1].unread or shelf.has_data(found.fits[0].values)):
                return _filled(question, reading, found, shelf)
        except Declined as cause:
            causes[shelf] = cause
    shelf, reading = min(reversed(readings), key=lambda pair: len(pair[1].unread))
    raise causes.get(shelf) or Declined(_refusal(question, reading, shelf))


def understand(reading: Reading, shelf: Shelf) -> Understood | None:
    """The question as one case if a recipe does all that it asks, and else as two."""
    if reading.unread:
        return None
    whole = _sound_fits(reading, shelf)
    if whole[1:]:
        return None
    if whole and not (whole[0].recipe.lead and contrasts.is_left_open(reading, whole[0].values)):
        return Understood(whole)
    for way, told, cases in contrasts.splits(reading):
        first, second = (_sound_fits(shelf.complete(case), shelf) for case in cases)
        if len(first) == len(second) == 1 and all(
            fit.recipe.lead and not fit.values.get("map") for fit in first + second
        ):
            return Understood(first + second, way, tuple(told))
    return None


def _sound_fits(reading: Reading, shelf: Shelf) -> list[Fit]:
    cued = [recipe for recipe in recipes(shelf.folder).values() if recipe.is_cued_by(reading.cues)]
    return [fit for recipe in cued if not (fit := fit_recipe(recipe, reading, shelf.catalog)).faults]


def _filled(question: str, reading: Reading, found: Understood, shelf: Shelf) -> Filled:
    fits, catalog = [shelf.settle(fit) for fit in found.fits], shelf.catalog
    recipe, values = fits[0].recipe, fits[0].values
    bodies, assumptions = [], [text for fit in fits for text in fit.assumptions]
    for fit in fits:
        body, assumed = fit.recipe.body(fit.values, catalog)
        bodies.append(body)
        assumptions += assumed
    sentences = [fit.recipe.canonical(fit.values) for fit in fits]
    sentence = contrasts.in_words(found.way, sentences) if found.told else sentences[0]
    sentence = f"{sentence} {summaries.in_words(values)}".strip()
    if recipe.lead and (found.told or summaries.is_wanted(values, bodies[0])):
        bodies[0] = _finished(bodies, reading, replace(found, fits=fits), catalog).text()
    for method in reading.of("method"):
        if not re.search(method.value, bodies[0]):
            raise Declined(f'The question says "{method.typed}", and the plan for it does not do that: {sentence}')
    assumptions = [f"No model was used. The question was read as: {sentence}", *dict.fromkeys(assumptions)]
    return Filled(recipe.name, sentence, values, heading(question, assumptions) + bodies[0])


def _finished(bodies: list[str], reading: Reading, found: Understood, catalog: Catalog) -> Draft:
    """The cases as one plan, with the units and the statistics that were asked for."""
    values, way = found.fits[0].values, found.way
    drafts = [Draft.parse(body, fit.recipe.leading(fit.values)) for body, fit in zip(bodies, found.fits, strict=True)]
    for draft in drafts:
        summaries.check_tallies(draft, values.get("tallies"), [token.type for token in found.told], catalog)
        summaries.convert(draft, None if way in contrasts.IN_TIME else values.get("unit"), catalog)
    draft = contrasts.combine(way, list(found.told), drafts, catalog) if found.told else drafts[0]
    across_runs = summaries.in_words(values | {"unit": None})
    if found.told and not way and across_runs:
        raise Declined("Ask for statistics across runs of one quantity at a time.")
    summaries.summarise(draft, values, catalog)
    if way == "difference" and not any(token.role for token in found.told):
        summaries.add_opposite(draft, "The same the other way round")
    elif values.get("down") and way in ("", "difference"):
        summaries.add_opposite(draft, "The same as a decrease")
    if way == "difference" and not across_runs:
        contrasts.lead_with_cases(draft, reading, list(found.told))
    return draft


def _refusal(question: str, reading: Reading, shelf: Shelf) -> str:
    known = recipes(shelf.folder)
    ranked = nearest_recipes(" ".join([question, *reading.cues]), len(known), shelf.folder)
    closest = sorted((fit_recipe(recipe, reading, shelf.catalog) for recipe in ranked), key=lambda fit: fit.distance)
    if reading.unread:
        unread = listing(dict.fromkeys(reading.unread), 20)
        cause = f"These words were not understood, and none is ever ignored: {unread}."
    elif closest[0].faults:
        name, faults = closest[0].recipe.name.replace("_", " "), "; ".join(closest[0].faults)
        cause = f"No recipe fits all of the question. The nearest is that for {name}, but {faults}."
    else:
        cause = "The question can be read in more than one way."
    offers = islice(filter(None, (_suggestion(fit, shelf) for fit in closest)), 3)
    lines = [cause, *shelf.hints(reading), shelf.offer, *(f'  "{sentence}"' for sentence in offers)]
    return "\n".join([*lines, OTHERWISE])


def _suggestion(fit: Fit, shelf: Shelf) -> str | None:
    """The recipe's sentence with the question's values if the data answer that, or else its example."""
    recipe = fit.recipe
    examples = shelf.examples(recipe)
    lacking = [name for name, slot in recipe.slots.items() if slot.required and fit.values[name] is None]
    with suppress(Declined):
        sentence = recipe.canonical(fit.values | {name: examples[0][name] for name in lacking})
        reading = shelf.read(sentence)
        if (found := understand(reading, shelf)) and found.fits[0].recipe is recipe:
            check_plan(_filled(sentence, reading, found, shelf).text, shelf.catalog)
            return sentence
    for sentence in map(recipe.canonical, examples):
        if (found := understand(shelf.read(sentence), shelf)) and found.fits[0].recipe is recipe:
            return sentence
    return None
