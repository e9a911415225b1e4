"""The planner that needs no model. It accepts only where exactly one recipe uses every word that is not filler."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from ..catalog import Catalog
from ..plan import check_plan
from ..runtime import regions, variables
from ..runtime.errors import Declined, listing, nearest
from . import faults, quantities
from .claims import ClaimLexicon
from .context import OBSERVATIONS, settle
from .lexicon import MODELS, Lexicon, Reading, Token, vocabulary
from .recipe import Recipe, Slot, recipes
from .search import nearest_recipes
from .wrfout_context import settle_output
from .wrfout_words import OutputLexicon

MOST_CHARACTERS = 2000
OTHERWISE = "For other questions, write a plan, or name a model with --model."


@dataclass(frozen=True)
class Filled:
    recipe: str
    sentence: str
    values: dict[str, Any]
    text: str


@dataclass
class _Fit:
    values: dict[str, Any]
    assumptions: list[str]
    faults: list[str]


def plan_from_library(question: str, catalog: Catalog) -> Filled:
    if len(question) > MOST_CHARACTERS:
        raise Declined(f"Without a model, a question may have {MOST_CHARACTERS} characters at most.")
    if long := re.search(r"\d{20}", question):
        raise Declined(f"The number that starts with {long[0]} has too many digits.")
    reading = _read(question, Lexicon(catalog), catalog)
    runs, unreadable = catalog.wrf_output
    if unreadable and not (runs or catalog.records or catalog.cases.folders):
        raise Declined(" ".join(unreadable[:5]))
    if not runs:
        return _plan(question, reading, catalog)
    weather = OutputLexicon(runs).read(question)
    if catalog.cases.folders or any(record.period for record in catalog.records):
        try:
            filled = _plan(question, reading, catalog)
            if weather.unread or _has_data(filled.values, catalog):
                return filled
        except Declined:
            if len(reading.unread) < len(weather.unread):
                raise
    return _plan_on_output(question, weather, catalog)


def plan_for_claim(claim: str, catalog: Catalog) -> Filled:
    """The test of a hypothesis that a recipe can state."""
    reading = ClaimLexicon(catalog).read(claim[:MOST_CHARACTERS] + " too long" * bool(claim[MOST_CHARACTERS:]))
    ((name, recipe),) = recipes("claims").items()
    fit = _fit(recipe, reading, catalog)
    if reading.unread or fit.faults:
        example = 'Without a model, claims such as "Aerosols cooled the globe" can be tested.'
        raise Declined(
            f"{_cause(reading, name, fit)}\n{example} For others, write a plan, or name a model with --model."
        )
    return _filled(claim, catalog, recipe, fit, fit.values, [])


def _read(question: str, lexicon: Lexicon, catalog: Catalog) -> Reading:
    """The question's reading, with the cues that it implies and does not say."""
    reading, known = lexicon.read(question), vocabulary()
    _cast_observations(reading, catalog)
    periods = [token for token in reading.tokens if token.type == "period"]
    if {"plot"} <= reading.cues <= set(known["plain"]):
        reading.cues.add("series")
    elif any(token.role == "reference" for token in periods):
        reading.cues |= {"anomaly"} if reading.cues <= set(known["stating"]) else set()
    elif {"change", "ranking"} <= reading.cues <= set(known["racing"]):
        reading.cues |= {"trend" for token in periods if token.value.endswith("/")}
    return reading


def _has_data(values: dict[str, Any], catalog: Catalog) -> bool:
    if "case" in values:
        return bool(catalog.cases.folders)
    return "variable" not in values or values["variable"] in catalog.values("variable")


def _plan(question: str, reading: Reading, catalog: Catalog) -> Filled:
    fits = {name: _fit(recipe, reading, catalog) for name, recipe in recipes().items()}
    sound = [name for name, fit in fits.items() if not fit.faults]
    if reading.unread or len(sound) != 1:
        raise Declined(_refusal(question, reading, fits, catalog))
    return _settled(question, catalog, recipes()[sound[0]], fits[sound[0]])


def _settled(question: str, catalog: Catalog, recipe: Recipe, fit: _Fit) -> Filled:
    prefers = recipe.slots["reference"].prefers if "reference" in recipe.slots else []
    return _filled(question, catalog, recipe, fit, *settle(fit.values, catalog, prefers))


def _plan_on_output(question: str, reading: Reading, catalog: Catalog) -> Filled:
    shelf, runs = recipes("wrfout"), catalog.wrf_output[0]
    fits = {name: _fit(recipe, reading, catalog) for name, recipe in shelf.items()}
    sound = [name for name, fit in fits.items() if not fit.faults]
    if len(sound) == 1 and not reading.unread:
        recipe, fit = shelf[sound[0]], fits[sound[0]]
        return _filled(question, catalog, recipe, fit, *settle_output(recipe, fit.values, reading.cues, catalog))
    closest = sorted(shelf, key=lambda name: len(fits[name].faults))
    lines = [_cause(reading, closest[0], fits[closest[0]]), "Without a model, these can be answered from WRF output:"]
    lines += [f'  "{shelf[name].canonical(shelf[name].examples())}"' for name in closest[:5]]
    lines.append(f"The experiments are: {listing(dict.fromkeys(run.experiment for run in runs), 30)}.")
    raise Declined("\n".join([*lines, OTHERWISE]))


def _filled(
    question: str, catalog: Catalog, recipe: Recipe, fit: _Fit, values: dict[str, Any], settled: list[str]
) -> Filled:
    sentence = recipe.canonical(values)
    assumptions = [f"No model was used. The question was read as: {sentence}", *fit.assumptions, *settled]
    return Filled(recipe.name, sentence, values, recipe.filled(values, question, assumptions, catalog))


def _cast_observations(reading: Reading, catalog: Catalog) -> None:
    """Observations that stand beside models, or last in a comparison of observations, are the reference."""
    observed = {OBSERVATIONS, *(run.first.dataset for run in catalog.runs if not run.first.experiment)}
    named = [token for token in reading.tokens if token.type == "dataset" and token.role != "without"]
    theirs = list(dict.fromkeys(token for token in named if token.value in observed))
    if not theirs:
        return
    rest = [token for token in reading.tokens if token not in theirs]
    simulated = any(token.type == "experiment" or token in named for token in rest)
    referred = any(token.role for token in theirs)
    # The word "observations" beside a name only describes it.
    theirs = [token for token in theirs if token.value != OBSERVATIONS] or theirs[:1]
    if simulated or reading.cues & {"models", "simulated"}:
        theirs = [replace(token, role="reference") for token in theirs]
        rest = [replace(t, role="") if t in named else t for t in rest if t.value != MODELS]
    elif referred and not any(token.role for token in theirs):
        theirs = [*theirs[:-1], replace(theirs[-1], role="reference")]
    elif not referred and reading.cues & {"comparison", "difference", "bias", "score"}:
        if theirs[1:] or reading.cues & {"bias", "score"}:
            theirs = [*theirs[:-1], replace(theirs[-1], role="reference")]
        elif theirs[0].value == OBSERVATIONS:
            theirs.append(replace(theirs[0], role="reference"))
    reading.tokens = [*rest, *theirs]


def _fit(recipe: Recipe, reading: Reading, catalog: Catalog) -> _Fit:
    fit = _Fit({}, [], [])
    fit.faults += [faults.missing_cue(group) for group in recipe.needs if not reading.cues & set(group)]
    if extra := reading.cues.difference(recipe.allows, *recipe.needs):
        fit.faults.append(faults.extra_cues(extra, reading))
    left = list(reading.tokens)
    for name, slot in recipe.slots.items():
        if slot.type == "cue":
            fit.values[name] = name in reading.cues
            continue
        tokens = [token for token in left if _takes(slot, token)]
        left = [token for token in left if token not in tokens]
        values = [token.value for place, token in enumerate(tokens) if token not in tokens[:place]]
        if slot.type == "variable" and values:
            values = _variable(values, reading, catalog, fit)
        values = values or [value for cue, value in slot.implied.items() if cue in reading.cues][:1]
        if slot.one and not any(re.match(slot.one, value) for value in values):
            fit.faults.append(f"it needs {faults.noun(slot)}s such as {listing(slot.example)}")
        if len(values) > 1 and not slot.many:
            fit.faults.append(f"it takes one {faults.noun(slot)}, not {len(values)}")
        if not values and slot.required:
            fit.faults.append(f"it needs the {faults.noun(slot)} to be named")
        if not values and slot.assumption:
            fit.assumptions.append(slot.assumption)
        fit.values[name] = (values if slot.many else values[0]) if values else slot.default
    fit.faults += map(faults.unused, left)
    _settle_season(fit)
    return fit


def _takes(slot: Slot, token: Token) -> bool:
    if (slot.type, slot.role) != (token.type, token.role) or not re.match(slot.pattern, str(token.value)):
        return False
    first, _, last = str(token.value).partition("/")
    return slot.longest is None or (bool(last) and int(last) - int(first) < slot.longest)


def _variable(phrases: list[tuple[str, ...]], reading: Reading, catalog: Catalog, fit: _Fit) -> list[str]:
    """The one variable that all the phrases allow, preferring one that the data have."""
    allowed = [name for name in phrases[0] if all(name in phrase for phrase in phrases)]
    if not allowed:
        return [phrase[0] for phrase in phrases]
    if any(token.type == "level" for token in reading.tokens):
        allowed = [name for name in allowed if variables.table().get(name, {}).get("levels")] or allowed
    named = {token.value for token in reading.tokens if token.type == "dataset" and not token.role}
    runs = [run.first for run in catalog.runs if not named or run.first.dataset in named]
    experiments = {token.value for token in reading.tokens if token.type == "experiment"}
    present = {run.variable for run in [run for run in runs if run.experiment in experiments] or runs}
    choice = next((name for name in allowed if quantities.inputs(name, present)), allowed[0])
    if len(allowed) > 1:
        fit.assumptions.append(f"The variable meant is {quantities.about(choice)['name']} ({choice}).")
    return [choice]


def _settle_season(fit: _Fit) -> None:
    """Winter and summer depend on the hemisphere."""
    if isinstance(season := fit.values.get("season"), tuple):
        southern = bool(fit.values.get("region")) and regions.resolve(fit.values["region"]).is_southern
        fit.values["season"] = season[southern]
        fit.assumptions.append(
            f"The season is that of the {'southern' if southern else 'northern'} hemisphere: {season[southern]}."
        )


def _cause(reading: Reading, closest: str, fit: _Fit) -> str:
    if reading.unread:
        return (
            f"These words were not understood, and none is ever ignored: {listing(dict.fromkeys(reading.unread), 20)}."
        )
    if fit.faults:
        name = closest.replace("_", " ")
        return f"No recipe fits all of the question. The nearest is that for {name}, but {'; '.join(fit.faults)}."
    return "The question can be read in more than one way."


def _refusal(question: str, reading: Reading, fits: dict[str, _Fit], catalog: Catalog) -> str:
    ranked = [recipe.name for recipe in nearest_recipes(" ".join([question, *reading.cues]), len(fits))]
    closest = sorted(ranked, key=lambda name: len(fits[name].faults))
    lines = [_cause(reading, closest[0], fits[closest[0]])]
    if reading.unread:
        names = [name for facet in ("dataset", "experiment", "variable") for name in catalog.values(facet)]
        lines += [
            f"For {word}, did you mean {' or '.join(close)}?"
            for word in reading.unread[:20]
            if (close := nearest(word, names))
        ]
        lines += [
            f"The data have the {facet}s: {listing(catalog.values(facet), 45)}."
            for facet in ("variable", "dataset")
            if catalog.records
        ]
    lexicon = Lexicon(catalog)
    offers = (_suggestion(recipes()[name], fits[name].values, lexicon, catalog) for name in closest)
    lines.append("Without a model, these can be answered:")
    lines += [f'  "{sentence}"' for sentence in islice(filter(None, offers), 3)]
    return "\n".join([*lines, OTHERWISE])


def _suggestion(recipe: Recipe, values: dict[str, Any], lexicon: Lexicon, catalog: Catalog) -> str | None:
    """The recipe's sentence with the question's values if the data answer that, or else its example."""
    present = [name for name in variables.table() if name in catalog.values("variable")] or catalog.values("variable")
    examples = recipe.examples() | {"reference": OBSERVATIONS if recipe.examples().get("reference") else None}
    own = examples | {"variable": next(iter(present), "tas")}
    lacking = [name for name, slot in recipe.slots.items() if slot.required and values[name] is None]
    sentence = recipe.canonical(values | {name: own[name] for name in lacking})
    if fit := _read_back(sentence, recipe, lexicon, catalog):
        with suppress(Declined):
            check_plan(_settled(sentence, catalog, recipe, fit).text, catalog)
            return sentence
    sentences = map(recipe.canonical, (own, examples))
    return next((sentence for sentence in sentences if _read_back(sentence, recipe, lexicon, catalog)), None)


def _read_back(sentence: str, recipe: Recipe, lexicon: Lexicon, catalog: Catalog) -> _Fit | None:
    """The sentence's fit, if it is read as this recipe and no other."""
    reading = _read(sentence, lexicon, catalog)
    sound = {name: fit for name, each in recipes().items() if not (fit := _fit(each, reading, catalog)).faults}
    return sound[recipe.name] if list(sound) == [recipe.name] and not reading.unread else None
