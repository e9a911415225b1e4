"""A question as tokens: what each of its phrases means, in the order in which they were typed."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from .query import PLURAL, SINGLE, Query

# Punctuation carries no meaning. Any other symbol, such as <, + or %, is a word that must be read.
WORD = re.compile(r"[^\W_]+|[^\w\s.,;:?!'\"()\[\]`/\-]|(?<![\w)])-(?=\d)")
_PLAIN = str.maketrans({"–": "-", "—": "-", "−": "-", "‑": "-", "’": "'", "‘": "'", "“": '"', "”": '"', "º": "°"})
# The field of a Query that takes a kind of token in a role. Any other token becomes a detail.
FIELDS_BY_ROLE = {
    "reference period": "baseline",
    "reference dataset": "reference",
    "without dataset": "excluded",
    "without member": "excluded",
}
_FIELDS = FIELDS_BY_ROLE | {"dataset": "datasets", "experiment": "experiments", "member": "members"}


def normalise(text: str) -> str:
    """Drop case and accents, and make typographic marks plain."""
    if text.isascii():  # as nearly all of a lexicon's thousands of phrases are
        return text.lower()
    plain = unicodedata.normalize("NFKD", text.translate(_PLAIN).lower()).replace("−", "-")
    return "".join(character for character in plain if not unicodedata.combining(character))


def words(text: str) -> tuple[str, ...]:
    return tuple(WORD.findall(normalise(text)))


@dataclass(frozen=True)
class Token:
    kind: str  # term, period, region, dataset, ...
    value: Any
    role: str = ""  # "reference" after "relative to", "without" after "except"
    typed: str = field(default="", compare=False)
    start: int = field(default=0, compare=False)  # in the normalised question
    end: int = field(default=0, compare=False)

    def but(self, **changes: Any) -> "Token":
        return replace(self, **changes)


@dataclass
class Reading:
    text: str
    tokens: list[Token] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)  # words with no meaning, as they were typed

    def of(self, kind: str) -> list[Token]:
        """List the tokens of one kind, each once."""
        return unique(token for token in self.tokens if token.kind == kind)

    def values(self, kind: str) -> list[Any]:
        return [token.value for token in self.of(kind)]

    def terms(self, *names: str) -> list[Token]:
        """List the tokens of these terms."""
        return [token for token in self.of("term") if token.value in names]

    def says(self, *terms: str) -> bool:
        return any(token.kind == "term" and token.value in terms for token in self.tokens)

    def swap(self, old: Token, *new: Token) -> None:
        """Put these tokens in the place of one."""
        tokens: list[Token] = []
        for token in self.tokens:
            tokens += new if token == old else [token]
        self.tokens = tokens

    def remove(self, *old: Token) -> None:
        self.tokens = [token for token in self.tokens if token not in old]

    def rename(self, term: str, *new: str) -> None:
        """Put these terms, or none, in the place of one."""
        for token in self.terms(term):
            self.swap(token, *(token.but(value=name) for name in new))

    def between(self, one: Token, other: Token) -> str:
        return self.text[min(one.end, other.end) : max(one.start, other.start)]

    def with_tokens(self, tokens: Iterable[Token]) -> "Reading":
        return Reading(self.text, list(tokens))

    def query(self) -> Query:
        """Sort the tokens into the fields of a Query."""
        values: dict[str, list[Any]] = {}
        typed = {}
        for token in unique(self.tokens):
            part = f"{token.role} {token.kind}".strip()
            part = _FIELDS.get(part, part)
            if part in SINGLE and part in values:
                part = f"second {part}"
            values.setdefault(part, []).append(token.value)
            name = token.value if part == "term" else part
            typed[name] = token.typed
        fields = {name: values.pop(name)[0] for name in SINGLE if name in values}
        fields |= {name: tuple(values.pop(name)) for name in PLURAL if name in values}
        terms = frozenset(values.pop("term", ()))
        details = {name: tuple(rest) for name, rest in values.items()}
        return Query(terms, **fields, details=details, typed=typed)


def unique(tokens: Iterable[Token]) -> list[Token]:
    """Drop repeated tokens. A set will not do, since a region's value may be a dict."""
    kept: list[Token] = []
    for token in tokens:
        if token not in kept:
            kept.append(token)
    return kept
