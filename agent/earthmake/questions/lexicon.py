"""What phrases mean. Every word of a question is filler, has a meaning, or is listed as unknown."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import yaml

from .. import packs
from ..catalog import Catalog
from ..runtime.core.errors import Declined
from .query import Query
from .tokens import WORD, Reading, Token, normalise, words

Meaning = tuple[str, Any]  # the kind and the value of a token
Phrases = dict[tuple[str, ...], list[Meaning]]
MODELS = "the models"  # the dataset in "compared with the models"
_TAKE_NO_ROLE = ("term", "window", "units", "tally", "per")
_WHOLE_WORD = re.compile(r"\w+(?:[-.]\w+)*")
_BEFORE_NAME = re.compile(
    r"\b(in|from|for|with|to|against|than|versus|vs|minus|without|between|and|compare|dataset"
    r"|(?<!years )(?<!period )(?<!length )of)\s+$"
)
_AFTER_NAME = re.compile(r"\s*($|[?,;)]|\.(?!\w)|(in|from|for|with|over|during|since|against|and|minus|relative)\b)")


class Pattern:
    """Words that no list can hold, such as a period. They mean what `read` makes of the match, or else `meanings`.

    In `meanings`, each keyword is a kind of token, and {1} is the first group of the match.
    """

    def __init__(self, regex: str, read: Callable[[re.Match[str]], list[Meaning]] | None = None, **meanings: str):
        self.source = regex
        self.read = read
        self.meanings = meanings

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """Compile on first use, since a question needs the patterns of one topic only."""
        return re.compile(rf"(?:{self.source})(?![a-z0-9]|[.:]\d)")

    def at(self, text: str, start: int) -> tuple[int, list[Meaning]] | None:
        """Give where a match from this place ends, and what it means."""
        match = self.regex.match(text, start)
        if not match:
            return None
        meanings = [(kind, value.format(match[0], *match.groups())) for kind, value in self.meanings.items()]
        if self.read:
            meanings += self.read(match)
        return match.end(), meanings


@dataclass(frozen=True, eq=False)
class Topic:
    """A sort of question with words of its own: "pressure" means one thing in a climate archive, another in a storm."""

    name: str
    has_data: Callable[[Catalog], bool]
    queries: Callable[[Reading, Catalog], list[Query]]  # the ways to take a reading, the likeliest first
    patterns: Callable[[Catalog], Sequence[Pattern]]
    names: Callable[[Catalog], Phrases]  # those in the data
    contents: Callable[[Catalog], list[str]]  # sentences that tell a user what the data hold
    extends: str = ""  # another topic, whose words it has too
    sample: Callable[[], Catalog] | None = None  # made-up data on which the recipes' examples can be planned


def topics() -> dict[str, Topic]:
    return packs.declared("words", Topic)


@dataclass
class Vocabulary:
    """The files of words, merged. words/common.yaml explains their sections."""

    phrases: Phrases = field(default_factory=dict)
    nouns: Phrases = field(default_factory=dict)  # a name in the data may take one of these over
    true_where: dict[str, list[str]] = field(default_factory=dict)
    patterns: list[Pattern] = field(default_factory=list)
    special: dict[str, "Vocabulary"] = field(default_factory=dict)  # for the questions that match a regular expression

    def add(self, sections: Mapping[str, Any]) -> None:
        """Merge the sections of one file."""
        if cues := sections.get("only_with"):
            special = self.special.setdefault("|".join(cues), Vocabulary())
            special.add({**sections, "only_with": None})
            return
        self.patterns += [Pattern(**entry) for entry in sections.get("patterns", ())]
        self.phrases |= meaning([*sections.get("filler", "").split(), *sections.get("idioms", ())])
        for term, entry in sections.get("nouns", {}).items():
            self.nouns |= meaning(entry["words"], ("term", term))
            self.true_where[term] = entry["true_where"]
        self.true_where |= sections.get("true_where", {})
        for kind, values in sections.get("synonyms", {}).items():
            for value, phrases in values.items():
                self.phrases |= meaning(phrases, (kind, value))
        for entry in sections.get("phrases", ()):
            self.phrases |= meaning(entry["words"], *_meanings_of(entry))


def _meanings_of(entry: Mapping[str, Any]) -> list[Meaning]:
    """Read an entry under `phrases`. Each key but `words` and `terms` is a kind of token."""
    meanings: list[Meaning] = [("term", term) for term in entry.get("terms", ())]
    for kind, value in entry.items():
        if kind not in ("words", "terms"):
            meanings.append((kind, tuple(value) if isinstance(value, list) else value))
    return meanings


def vocabulary(topic: Topic, further: Iterable[Mapping[str, Sequence[str]]]) -> Vocabulary:
    """Merge every pack's words for a topic with these further terms. The topic's own words count most."""
    merged = Vocabulary()
    for name in ("every", topic.extends, topic.name):
        for sections in _files():
            if sections.get("topic", "climate") == name:
                merged.add(sections)
    for terms in further:
        merged.add({"synonyms": {"term": terms}})
    return merged


@cache
def _files() -> list[dict[str, Any]]:
    """Load the files of words with libyaml, since a parser in Python takes most of a second for them.

    The base loader reads each value as text, so that "no" and "on" stay words.
    """
    files = []
    for path in packs.files("words", "*.yaml"):
        try:
            files.append(yaml.load(path.read_bytes(), yaml.CBaseLoader) or {})
        except yaml.YAMLError as error:
            raise Declined(f"{path} is not valid YAML: {error}") from None
    return files


def meaning(phrases: Iterable[object], *meanings: Meaning) -> Phrases:
    return {words(str(phrase)): list(meanings) for phrase in phrases}


class Lexicon:
    """The words of a topic, with the names in the data."""

    def __init__(self, topic: Topic, known: Vocabulary, catalog: Catalog) -> None:
        # A later entry wins, so a column that is called "mean" does not take over that word.
        names = topic.names(catalog)
        self.phrases = known.nouns | names | known.phrases
        self.filler_names: dict[str, list[Meaning]] = {}  # datasets such as had.nc
        for name in catalog.values("dataset"):
            phrase = words(name)
            is_filler = known.phrases.get(phrase) in ([], [("term", "past")])  # "had" only gives the tense
            if is_filler and len(phrase) == 1 and len(name) > 1 and phrase in names:
                self.filler_names[phrase[0]] = names[phrase]
        self.patterns = [*known.patterns, *topic.patterns(catalog)]
        self.special = known.special

    def read(self, question: str) -> Reading:
        """Take the longest phrase or pattern at each word, from left to right."""
        text = normalise(question)
        as_typed = question if len(question) == len(text) else text  # else places in the one do not hold in the other
        phrases, patterns = self._words_for(text)
        longest = max(map(len, phrases))
        found = list(WORD.finditer(text))
        roles = _Roles(Reading(text))
        end = 0
        for place, word in enumerate(found):
            start = word.start()
            if start < end:
                continue
            options = list(filter(None, (pattern.at(text, start) for pattern in patterns)))
            options += self._phrases_at(phrases, found[place : place + longest], text)
            if not options:
                end = (_WHOLE_WORD.match(text, start) or word).end()
                roles.reading.unknown.append(as_typed[start:end])
                continue
            end, meanings = max(options, key=lambda option: option[0])
            if as_typed[start:end] == "US":  # and not the "us" of "tell us"
                meanings = self.phrases.get(("the", "us"), meanings)
            for kind, value in meanings:
                roles.add(Token(kind, value, "", as_typed[start:end], start, end))
        roles.give_up()
        return roles.reading

    def _words_for(self, text: str) -> tuple[Phrases, list[Pattern]]:
        """Add the words that count only in a question like this one. They go before the others."""
        phrases, patterns = self.phrases, self.patterns
        for cue, special in self.special.items():
            if re.search(cue, text):
                phrases = phrases | special.phrases
                patterns = special.patterns + patterns
        return phrases, patterns

    def _phrases_at(
        self, phrases: Phrases, ahead: list[re.Match[str]], text: str
    ) -> Iterator[tuple[int, list[Meaning]]]:
        for count, last in enumerate(ahead, 1):
            phrase = tuple(word[0] for word in ahead[:count])
            meanings = phrases.get(phrase)
            joined = phrases.get(("".join(phrase),))
            if meanings is None and joined and joined[0][0] == "dataset":  # "Port Pirie" for portpirie.csv
                meanings = joined
            if count == 1 and last[0] in self.filler_names and _stands_as_name(last, text):
                meanings = self.filler_names[last[0]]
            # "CESM2-X" is not CESM2.
            goes_on = meanings and meanings[0][0] == "dataset" and re.match(r"[-.]\w", text[last.end() :])
            if meanings is not None and not goes_on:
                yield last.end(), meanings


def _stands_as_name(word: re.Match[str], text: str) -> bool:
    """Tell "the trend in had" from "which year had" and "30 years of record"."""
    return bool(_BEFORE_NAME.search(text[: word.start()]) and _AFTER_NAME.match(text[word.end() :]))


@dataclass
class _Roles:
    """Adds tokens to a reading. A word such as "against" or "without" waits, and gives its role to what follows."""

    reading: Reading
    waiting: Token | None = None
    last: Token | None = None  # of the tokens that take a role

    def add(self, token: Token) -> None:
        if token.kind == "role":
            self._wait(token)
        elif token.kind in _TAKE_NO_ROLE:
            self.reading.tokens.append(token)
            self._take_as_reference(token)
        elif self.last and (run := self._excluded_run(self.last, token)):
            self.reading.swap(self.last, run)
            self.last = run
        else:
            role = self.waiting.value if self.waiting else self._role_of_list(token)
            self.last = token.but(role=role)
            self.reading.tokens.append(self.last)
            self.waiting = None

    def give_up(self) -> None:
        """List a word that found nothing to give its role to."""
        if self.waiting and not self.reading.unknown:  # else it may be meant for a word that is not known
            self.reading.unknown.append(self.waiting.typed)

    def _wait(self, word: Token) -> None:
        if word.value == "baseline":  # it may follow its period, as in "with 1981-1990 as the baseline"
            joint = r"[\s)]*((as|is)\s+(the|a)\s+|mean\s+)?"
            if self.last and self.last.kind == "period" and re.fullmatch(joint, self.reading.between(self.last, word)):
                self.reading.swap(self.last, self.last.but(role="reference"))
                return
            word = word.but(value="reference")
        if self.waiting and self.waiting.value != word.value:
            self.give_up()
        self.waiting = word

    def _excluded_run(self, last: Token, token: Token) -> Token | None:
        """Make one token of "without CanESM5 r2i1p1f1", and of "without r2i1p1f1 of CanESM5"."""
        if last.role != "without" or {last.kind, token.kind} != {"dataset", "member"}:
            return None
        if last.kind == "dataset":
            joint = r"[\s:/]*('s\s+)?(member\s+)?"
            name = f"{last.value}:{token.value}"
        else:
            joint = r"\s+(of|from|in)\s+"
            name = f"{token.value}:{last.value}"
        if not re.fullmatch(joint, self.reading.between(last, token)):
            return None
        between = [each for each in self.reading.tokens if each.start >= last.end]  # the word "member"
        self.reading.remove(*between[:1])
        return last.but(kind="dataset", value=name, typed=name, end=token.end)

    def _role_of_list(self, token: Token) -> str:
        """Carry a role over a list, as in "without A, B and C"."""
        last = self.last
        if not last or last.kind != token.kind or last.end > token.start:
            return ""
        return last.role if re.fullmatch(r"[\s,]+(and\s+)?", self.reading.between(last, token)) else ""

    def _take_as_reference(self, term: Token) -> None:
        """Read "than the models" and "ECS minus TCR", where a term is what is compared with."""
        if not self.waiting or self.waiting.value != "reference":
            return
        period_follows = re.match(r"\S*\s+(\S+\s+){0,2}\(?\d{4}", self.reading.text[term.end :])
        if term.value in ("models", "each_model", "ensemble_mean") and not period_follows:
            self.reading.tokens.append(term.but(kind="dataset", value=MODELS, role="reference"))
            self.waiting = None
        elif term.value in ("ecs", "tcr"):
            self.reading.tokens.append(self.waiting.but(kind="term", value="difference"))
            self.waiting = None
