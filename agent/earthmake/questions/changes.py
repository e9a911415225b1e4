"""A change of mind, such as "use 2041-2060 instead", as the phrases that it gives each field of a Query."""

import re
from copy import copy
from dataclasses import dataclass, replace
from itertools import groupby

from ..runtime.core.errors import Declined, joined
from .lexicon import Lexicon, meaning
from .tokens import FIELDS_BY_ROLE, Reading, Token

# The field that each kind of token fills. A period may also be a baseline, and a dataset a reference or an exclusion.
FIELDS = {
    "period": "period",
    "region": "region",
    "surface": "surface",
    "season": "season",
    "level": "level",
    "experiment": "experiments",
    "dataset": "datasets",
    "member": "members",
    "units": "units",
    "per": "per",
}
TERM_FIELDS = {"percent": "units", "yearly": "season", "all_models": "datasets"}
MANNER = ("span", "since")  # terms that only tell how a period was written
_CUES = {
    "adding": ["add", "adding", "also", "include", "including", "plus"],
    "added": ["too", "as well"],
    "only": ["only", "just", "alone", "use only", "using only"],
    "yearly": ["annual mean", "annual means", "yearly means", "annual averages"],
    "all_models": ["all models", "all the models", "every model", "all datasets"],
    "period": ["period", "periods", "years", "time period", "time span", "window"],
    "region": ["region", "area", "box", "domain", "place"],
    "season": ["season", "month", "months"],
    "experiment": ["scenario", "scenarios", "experiment", "experiments", "pathway"],
    "dataset": ["dataset", "datasets", "model", "models"],
    "member": ["member", "members"],
    "units": ["unit", "units"],
}
_FILLER = ["instead", "now", "rather"]
# These are verbs only at the start of a clause. Elsewhere "change" asks for another analysis.
_VERBS = "change|switch|replace|swap|convert|rerun|run|restrict|limit|focus"
_VERB = rf"(?i)(?:^|(?<=[,;] )|(?<=and ))(?:(?:please|now)\s+)?(?:{_VERBS})\b"
_NEW_FIRST = r"(?P<new>.+?)\b(?:instead of|rather than|in place of|(?<!but )not)\b(?P<old>.+)"
_OLD_FIRST = r"\W*(?:please\s+)?(?:replace|swap|change|switch)\b(?P<old>.*?)\b(?:with|by|for|to)\b(?P<new>.+)"


class NeedsModel(Declined):
    """The change is more than a new value for some fields of the Query."""


@dataclass(frozen=True)
class Phrase:
    """Words that stand together, with all that they mean."""

    typed: str
    tokens: tuple[Token, ...]
    is_added: bool = False  # to what the question names, and not put in its place


@dataclass(frozen=True)
class Change:
    new: list[Phrase]
    old: list[Token]  # what it says is to be replaced
    cues: set[str]  # "only", and the fields that it calls by name


def field_of(token: Token) -> str:
    """Name the field that a token fills by its kind and role, or give "" for one that a change cannot set."""
    if token.kind == "term":
        return TERM_FIELDS.get(token.value, "")
    if token.role:
        return FIELDS_BY_ROLE.get(f"{token.role} {token.kind}", "")
    return FIELDS.get(token.kind, "")


def read_change(text: str, asked: Reading, lexicon: Lexicon) -> Change:
    """Account for every word of a change. It may repeat words of the question, which was read as `asked`."""
    lexicon = _with_cues(lexicon)
    new_words, old_words = _split(text, lexicon)
    new, old = lexicon.read(new_words), lexicon.read(old_words)
    unknown = new.unknown + old.unknown
    cues = set()
    phrases: list[Phrase] = []
    to_add = set()  # by their place among the phrases
    for _, group in groupby(new.tokens, key=lambda token: token.start):
        tokens = tuple(group)
        if tokens[0].kind == "term" and str(tokens[0].value).startswith("cue "):
            cue = tokens[0].value.removeprefix("cue ")
            cues.add(cue)
            if cue == "adding":  # "also SSP1-2.6" stands before its phrase
                to_add.add(len(phrases))
            elif cue == "added":  # and "SSP1-2.6 too" after it
                to_add.add(len(phrases) - 1)
        elif all(field_of(token) or token.value in MANNER for token in tokens):
            phrases.append(Phrase(tokens[0].typed, tokens))
        elif not all(token in asked.tokens for token in tokens):
            unknown.append(tokens[0].typed)
    if unknown or not phrases:
        raise _not_understood(unknown or [text])
    _check_named_fields(cues, phrases)
    for place in to_add:
        place = max(min(place, len(phrases) - 1), 0)
        phrases[place] = replace(phrases[place], is_added=True)
    return Change(phrases, _replaced(old, asked), cues)


def _not_understood(words: list[str]) -> NeedsModel:
    quoted = joined(f'"{word}"' for word in dict.fromkeys(words))
    return NeedsModel(
        "Without a model, a change gives another period, baseline, region, season, scenario, dataset or unit, "
        f"and no word is ignored. That leaves no meaning for {quoted}."
    )


def _with_cues(lexicon: Lexicon) -> Lexicon:
    extended = copy(lexicon)
    extended.phrases = lexicon.phrases | meaning(_FILLER)
    for cue, phrases in _CUES.items():
        term = cue if cue in TERM_FIELDS else f"cue {cue}"
        extended.phrases |= meaning(phrases, ("term", term))
    return extended


def _split(text: str, lexicon: Lexicon) -> tuple[str, str]:
    """Part the words for what is wanted from those for what it replaces."""
    # The words of a question take "the reference" before a dataset only, and a lone K, C or May after "in" only.
    text = re.sub(r"(?i)^(.*?)\s+as\s+(?:the\s+|a\s+)?reference\b(?!\s+period)", r"against \1", text)
    text = re.sub(r"(?i)\b(use|to)\s+(?=(?:[kc]|may)\b)", r"\1 in ", text)
    for pattern in (_NEW_FIRST, _OLD_FIRST):
        parts = re.fullmatch(pattern, text, re.IGNORECASE | re.DOTALL)
        # In "change the baseline to 1961-1990" nothing is quoted, and "the baseline" belongs to the new years.
        if parts and (pattern == _NEW_FIRST or any(map(field_of, lexicon.read(parts["old"]).tokens))):
            return parts["new"], parts["old"]
    return re.sub(_VERB, "", text), ""


def _replaced(old: Reading, asked: Reading) -> list[Token]:
    """Find the question's tokens that a change quotes."""
    found = []
    for token in old.tokens:
        if token.value in MANNER or str(token.value).startswith("cue "):
            continue
        same = [each for each in asked.tokens if (each.kind, each.value) == (token.kind, token.value)]
        if not field_of(token):
            raise NeedsModel(f'To replace "{token.typed}" is to ask another question.')
        if not same:
            raise NeedsModel(f'The question does not say "{token.typed}", so that cannot be replaced.')
        found += same
    return found


def _check_named_fields(cues: set[str], phrases: list[Phrase]) -> None:
    """Decline "change the region to 2041-2060"."""
    kinds = {token.kind for phrase in phrases for token in phrase.tokens}
    if kinds & {"term", "surface", "per"}:  # "percent" is a unit, and "land" a region
        return
    if absent := cues - kinds - {"adding", "added", "only"}:
        raise NeedsModel(f"The change speaks of the {min(absent)}, and names none.")
