"""A question with a change written into it. Read again, it must differ from what it was in that field alone.

So a revised plan is the one that asking anew gives, and the question above its report is true.
"""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

from ..runtime.core.errors import Declined, joined
from .changes import MANNER, Change, NeedsModel, Phrase, field_of
from .lexicon import MODELS, Lexicon
from .quantities import quantity
from .query import OBSERVATIONS, PLURAL, Query, is_scenario, length_in_years
from .tokens import Reading, Token, normalise
from .wording import period_words, place_words

Span = tuple[int, int]
_PREPOSITION = r"(?:in|over|for|during|across|at|by|since|from|between|after|before|until|up to)\b"
_LEADING = rf"(?i)\b{_PREPOSITION}\s+(?:the\s+)?$"
_TAKES_ARTICLE = r"(?i)[a-z]+ .*(year|decade)s?|\d+'?s"
_LEADS = {"baseline": "relative to", "reference": "against", "excluded": "without", "experiments": "under"}
_LEADS |= {"members": "for", "level": "at", "surface": "over", "per": ""}
_ALIKE = {"surface": "region", "per": "units"}
_DEFAULTS = ("yearly", "all_models")  # what holds where a question says nothing
FIRST_YEAR_OF_SCENARIOS = 2015


@dataclass(frozen=True)
class Question:
    """A question with its reading."""

    text: str
    query: Query
    lexicon: Lexicon
    queries: Callable[[Reading], list[Query]]
    observed: Collection[str]  # the datasets that are no models
    defaults: Mapping[str, Any]  # what its recipe takes for the fields that it leaves open

    @cached_property
    def reading(self) -> Reading:
        return self.lexicon.read(self.text)

    @property
    def editable(self) -> str:
        """Give the text in which the places of tokens hold: as typed, unless its plain form has another length."""
        return self.text if len(self.text) == len(self.reading.text) else self.reading.text

    def field_of(self, token: Token) -> str:
        """Name the field that a token fills in this question, where its role may follow from the other words."""
        if token.value == MODELS:
            return ""
        if token.role == "without":
            return field_of(token)
        for kind, field in (("period", "baseline"), ("dataset", "reference")):
            is_second = token.role and self.query.differs_in != kind
            if token.kind == kind and (is_second or token.value in self.query.every(field)):
                return field
        return field_of(token.but(role=""))

    def saying(self, *fields: str) -> list[Token]:
        return [token for token in self.reading.tokens if self.field_of(token) in fields]

    def values(self, field: str) -> list[Any]:
        """List the different values that a field has, in both cases if there are two."""
        found: list[Any] = []
        for case in filter(None, (self.query, self.query.versus)):
            values = getattr(case, field) if field in PLURAL else case.every(field)
            found += [value for value in values if value not in found]
        return found

    def reworded(self, text: str) -> "Question | None":
        """Read other words in the way that these were read, as one case or as two."""
        for query in self.queries(self.lexicon.read(text)):
            if query.differs_in == self.query.differs_in:
                return replace(self, text=text, query=query)
        return None


def reword(question: Question, change: Change) -> str:
    """Write a change into a question."""
    by_field: dict[str, list[Phrase]] = {}
    for phrase in change.new:
        by_field.setdefault(_field_meant(phrase, question, change), []).append(phrase)
    filled = {_ALIKE.get(field, field) for field in by_field}
    for token in change.old:
        field = question.field_of(token)
        if _ALIKE.get(field, field) not in filled:
            raise NeedsModel(f'The change names nothing to take the place of "{token.typed}".')
    for field, phrases in by_field.items():
        question = _with_field(question, field, phrases, change)
    return question.text


def _value(phrase: Phrase) -> Token:
    return next(token for token in phrase.tokens if field_of(token))


def _field_meant(phrase: Phrase, question: Question, change: Change) -> str:
    token = _value(phrase)
    field = field_of(token)
    quoted = [old for old in change.old if old.kind == token.kind]
    if quoted and not token.role:
        return question.field_of(quoted[0])
    if field == "period":
        _check_not_baseline(phrase, question, change)
    if field == "datasets" and token.value in question.observed and question.query.reference:
        return _subject_or_reference(phrase, question)
    return field


def _check_not_baseline(phrase: Phrase, question: Question, change: Change) -> None:
    """Decline years that could as well be meant for the baseline."""
    is_said = "period" in change.cues or any(field_of(_value(other)) == "baseline" for other in change.new)
    baseline = question.query.baseline or question.defaults.get("baseline")
    if baseline and not is_said and not _is_no_baseline(_value(phrase).value, baseline, question):
        raise _ambiguous(phrase, [f"use {phrase.typed} as the period", f"use {phrase.typed} as the baseline"])


def _subject_or_reference(phrase: Phrase, question: Question) -> str:
    """Take observations as the new reference, unless observations are also what is compared with it."""
    subjects = [name for name in question.query.datasets if name in question.observed]
    if not subjects:
        return "reference"
    if not phrase.is_added:
        choices = [f"use {phrase.typed} instead of {name}" for name in subjects]
        raise _ambiguous(phrase, [*choices, f"use {phrase.typed} as the reference"])
    return "datasets"


def _is_no_baseline(years: str, baseline: str, question: Question) -> bool:
    """Tell whether these years can only be meant for the period."""
    period = question.query.period or question.defaults.get("period")
    first, _, last = years.partition("/")
    if not (length_in_years(years) and length_in_years(baseline)):
        return years.endswith("/")
    is_later = int(first) > int(baseline.partition("/")[2])
    experiments = question.query.experiments or question.defaults.get("experiments", ())
    if any(map(is_scenario, experiments)):
        return is_later and int(first) >= FIRST_YEAR_OF_SCENARIOS
    # Climates are seldom averaged over less than a decade.
    is_alike = length_in_years(years) == length_in_years(period) != length_in_years(baseline)
    return is_later and (is_alike or int(last) - int(first) < 9)


def _ambiguous(phrase: Phrase, choices: list[str]) -> Declined:
    listed = "".join(f'\n  "{choice}"' for choice in choices)
    return Declined(f'"{phrase.typed}" could replace more than one thing. Say which:{listed}')


def _with_field(question: Question, field: str, phrases: list[Phrase], change: Change) -> Question:
    if len(phrases) > 1 and field not in PLURAL and len(phrases) != len(question.values(field)):
        raise NeedsModel(f"The change gives the {field} {len(phrases)} values: {joined(p.typed for p in phrases)}.")
    old, beside = [], []
    if field == "excluded":
        beside = question.saying(field)
    elif any(phrase.is_added for phrase in phrases):
        beside = _to_add_to(question, field)
    else:
        old = _to_replace(question, field, phrases, change)
    new = []
    for phrase in phrases:
        new += [token for token in phrase.tokens if token.value not in _DEFAULTS]
    written = phrases if new else []  # a default is asked for by saying nothing
    text = _added(question, written, beside[-1]) if beside else _replaced(question, field, written, old)
    revised = question.reworded(text)
    if not (revised and _differs_only(question, revised, field, old, new)):
        raise NeedsModel(f'With "{phrases[0].typed}" as its {field}, the question would read as another one: {text}')
    return revised


def _to_add_to(question: Question, field: str) -> list[Token]:
    if field not in PLURAL:
        raise NeedsModel(f"A second {field} makes another question.")
    if not question.saying(field):
        raise NeedsModel(f"The question names no {field}, so there are none to add to. Name all that are wanted.")
    return question.saying(field)


def _to_replace(question: Question, field: str, phrases: list[Phrase], change: Change) -> list[Token]:
    """Find the words that give way. Where a field has several values, the change must say which."""
    said, values = _replaceable(question, field, phrases[0])
    quoted = [token for token in change.old if token in said]
    if field == "surface":  # "land instead of the Arctic"
        said += [token for token in change.old if token.kind == "region"]
    can_be_alone = field in PLURAL and not question.query.versus
    if len(values) > 1 and quoted:
        return quoted
    if len(values) < 2 or len(phrases) > 1 or _value(phrases[0]).value in _DEFAULTS:
        return said
    if can_be_alone and "only" in change.cues:
        return said
    raise _which_of(said, phrases[0], can_be_alone)


def _replaceable(question: Question, field: str, phrase: Phrase) -> tuple[list[Token], list[Any]]:
    """List the question's tokens that a phrase could replace, and the different values that they stand for."""
    fields = {field, *(field_of(token) for token in phrase.tokens if token.kind in ("per", "units"))}
    if field == "region":
        fields.add("surface")
    said, values = question.saying(*fields), question.values(field)
    if field == "experiments" and is_scenario(_value(phrase).value) and any(map(is_scenario, values)):
        values = list(filter(is_scenario, values))  # the historical run before them stays
        said = [token for token in said if token.value in values]
    if field == "datasets" and set(values) & set(question.observed) - {OBSERVATIONS}:
        values = [value for value in values if value != OBSERVATIONS]  # as in "observed temperature in HadCRUT5"
    return said, values


def _which_of(said: list[Token], phrase: Phrase, can_be_alone: bool) -> Declined:
    names = dict.fromkeys(period_words(token.value) if token.kind == "period" else token.typed for token in said)
    if len(names) < 2:
        return NeedsModel(f'The question is about two cases, and does not name the one for "{phrase.typed}".')
    choices = [f"use {phrase.typed} instead of {name}" for name in names]
    if can_be_alone:
        choices.append(f"use only {phrase.typed}")
    return _ambiguous(phrase, choices)


def _typed(phrases: list[Phrase]) -> str:
    return joined(phrase.typed for phrase in phrases) if phrases else ""


def _added(question: Question, phrases: list[Phrase], after: Token) -> str:
    text = question.editable
    return f"{text[: after.end]} and {_typed(phrases)}{text[after.end :]}"


def _replaced(question: Question, field: str, phrases: list[Phrase], old: list[Token]) -> str:
    """Put the phrases in the place of the old tokens, or at the end of the question if there are none."""
    text = question.editable
    spans = sorted({_span(question, token, old) for token in old})
    places = [span for span in spans if not _spelt_out(question, span, old)]
    # Two cases keep their order, and a name that numbers restate goes with them.
    is_one_for_one = len(phrases) == len(places) > 1 and field not in PLURAL
    for span in reversed(spans):  # so that the places of the earlier ones still hold
        if span not in places:
            text = text[: span[0]] + _spelt_out(question, span, old) + text[span[1] :]
        elif is_one_for_one:
            phrase = phrases[places.index(span)]
            text = _put(text, span, phrase.typed, _value(phrase), field)
        elif span == places[0] and phrases:
            text = _put(text, span, _typed(phrases), _value(phrases[0]), field)
        else:
            text = _cut(text, span)
    if phrases and not places:
        return _appended(text, _clause(_typed(phrases), _value(phrases[0]), field))
    return text


def _span(question: Question, token: Token, old: list[Token]) -> Span:
    """Find a token's own words in a phrase that says more, as "from 1995-2014 to 2081-2100" does."""
    if not _others(question, (token.start, token.end), old):
        return token.start, token.end
    words = re.finditer(r"\S+", question.reading.text[token.start : token.end])
    edges = [(token.start + word.start(), token.start + word.end()) for word in words]
    spans = [*edges, *((first[0], last[1]) for first, last in combinations(edges, 2))]
    for start, end in sorted(spans, key=lambda span: span[1] - span[0]):
        if question.lexicon.read(question.reading.text[start:end]).tokens == [token.but(role="")]:
            return start, end
    return token.start, token.end


def _others(question: Question, span: Span, old: list[Token]) -> list[Token]:
    within = [token for token in question.reading.tokens if (token.start, token.end) == span]
    return [token for token in within if token not in old and token.value not in MANNER]


def _spelt_out(question: Question, span: Span, old: list[Token]) -> str:
    """Name the variable that stays when GMST loses its region."""
    return " ".join(quantity(token.value[0]).name for token in _others(question, span, old) if token.kind == "variable")


def _put(text: str, span: Span, words: str, token: Token, field: str) -> str:
    """Put words in the place of others, with a preposition that suits them."""
    before, old, after = text[: span[0]], text[span[0] : span[1]], text[span[1] :]
    leading = re.search(_LEADING, before)
    preposition = re.match(rf"(?i){_PREPOSITION}", old)
    if re.match(r"(?i)(from|between) \d+ (to|and) \d+$", old) and re.fullmatch(r"\d+\W\d+", words):
        words = "from {} to {}".format(*token.value.split("/"))  # it may mean these two years alone
    elif preposition and field == "baseline" and not _has_preposition(words):
        words = f"{preposition[0]} {words}"
    elif preposition:
        words = _clause(words, token, field)
    elif leading and (field in ("region", "surface") or _has_preposition(words)):
        before = before[: leading.start()]
        words = _clause(words, token, field)
    elif leading and re.fullmatch(_TAKES_ARTICLE, words) and not leading[0].rstrip().endswith("the"):
        words = f"the {words}"
    return before + words + after


def _has_preposition(words: str) -> bool:
    return bool(re.match(_PREPOSITION, normalise(words)))


def _clause(words: str, token: Token, field: str) -> str:
    if _has_preposition(words):
        return words
    if field == "region" and isinstance(token.value, str):
        return place_words(token.value)
    article = "the " if field == "period" and re.fullmatch(_TAKES_ARTICLE, words) else ""
    return f"{_LEADS.get(field, 'in')} {article}{words}".strip()


def _cut(text: str, span: Span) -> str:
    """Take words out, with the small words and brackets that they leave dangling."""
    joint = rf"(?i)(?:\s*(?:,|\b(?:and|or|under)\b|\b{_PREPOSITION})(?:\s+the\b)?)+\s*$"
    rest = re.sub(joint, "", text[: span[0]]) + text[span[1] :]
    return " ".join(re.sub(r"\s*\([^()\w]*\)", "", rest).split())


def _appended(text: str, clause: str) -> str:
    """Add a clause to the end of the sentence that asks."""
    end = text.index("?") if "?" in text else len(text.rstrip(".! \n"))
    return f"{text[:end].rstrip()} {clause}{text[end:]}"


def _differs_only(question: Question, revised: Question, field: str, old: list[Token], new: list[Token]) -> bool:
    """Tell whether all other words still mean what they did, and the new ones have the field that was meant."""
    expected = _meanings(question, without=old)
    for token in new:
        if token.value not in MANNER:
            filled = field if token.kind in ("period", "dataset") else field_of(token)
            expected.add((filled, token.kind, repr(token.value)))
    return not revised.reading.unknown and _meanings(revised, without=[]) == expected


def _meanings(question: Question, without: list[Token]) -> set[tuple[str, str, str]]:
    """Give the field, kind and value of each token. A value is written out, since a dict cannot be in a set."""
    meanings = set()
    for token in question.reading.tokens:
        if token not in without and token.value not in MANNER:
            meanings.add((question.field_of(token) or token.role, token.kind, repr(token.value)))
    return meanings
