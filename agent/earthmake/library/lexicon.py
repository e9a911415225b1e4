"""A question as typed tokens. Every word is filler, has a meaning, or is listed as unread."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from ..catalog import Catalog, Record
from ..config import yamlfile
from ..runtime.core import variables
from ..runtime.geo import regions
from . import quantities
from .scanners import Meaning, scan

# Punctuation that carries no meaning. Any other symbol, such as < or %, is a word that must be read.
_WORD = re.compile(r"[^\W_]+|[^\w\s.,;:?!'\"()\[\]`/+\-]|(?<![\w)])[-+](?=\d)")
_FILE = re.compile(r"(?:[\w-]+/)*([\w+.-]+\.[a-z]\w{1,3})(?!\w)")
MODELS = "the models"  # the dataset in "compared with the models"
OBSERVATIONS = "observations"  # the dataset that a question means by that word
_PLAIN = str.maketrans({"–": "-", "—": "-", "−": "-", "‑": "-", "’": "'", "‘": "'", "“": '"', "”": '"', "º": "°"})
Phrases = dict[tuple[str, ...], list[Meaning]]


@dataclass(frozen=True)
class Token:
    type: str
    value: Any
    role: str = ""
    typed: str = field(default="", compare=False)
    start: int = field(default=0, compare=False)  # in the normalised question
    end: int = field(default=0, compare=False)


@dataclass
class Reading:
    text: str = ""
    tokens: list[Token] = field(default_factory=list)
    cues: set[str] = field(default_factory=set)
    unread: list[str] = field(default_factory=list)
    typed: dict[str, str] = field(default_factory=dict)  # the words behind each cue

    def of(self, *types: str) -> list[Token]:
        """The tokens of these types, each once."""
        found = [token for token in self.tokens if token.type in types]
        return [token for place, token in enumerate(found) if token not in found[:place]]

    def swap(self, old: Token, *new: Token) -> None:
        self.tokens = [each for token in self.tokens for each in (new if token == old else [token])]

    def between(self, one: Token, other: Token) -> str:
        return self.text[min(one.end, other.end) : max(one.start, other.start)]


def normalise(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text.translate(_PLAIN).lower()).replace("−", "-")
    return "".join(character for character in plain if not unicodedata.combining(character))


def words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(normalise(text)))


@cache
def vocabulary(folder: str = "") -> dict[str, Any]:
    """The files of words/, or of a folder in it, merged section by section."""
    merged: dict[str, Any] = {}
    for path in sorted((Path(__file__).with_name("words") / folder).glob("*.yaml")):
        for section, entries in yamlfile.load(path).items():
            if isinstance(entries, dict):
                for value, phrases in entries.items():
                    merged.setdefault(section, {}).setdefault(value, []).extend(phrases)
            else:
                merged.setdefault(section, []).extend(entries.split() if isinstance(entries, str) else entries)
    return merged


def meaning(phrases: list[str], *meanings: Meaning) -> Phrases:
    return {words(str(phrase)): list(meanings) for phrase in phrases}


@cache
def language(folder: str = "") -> Phrases:
    """What each phrase of a vocabulary means. A section with named entries is named for its tokens' type."""
    known = vocabulary(folder)
    found = meaning([*known.get("filler", ()), *known.get("idioms", ())])
    for section in (name for name, entries in known.items() if isinstance(entries, dict) and name != "aliases"):
        for value, phrases in known[section].items():
            found |= meaning(phrases, (section[:-1], value))
    for entry in known.get("phrases", ()):
        said = [("cue", cue) for cue in entry.get("cues", ())]
        said += [
            (kind, tuple(v) if isinstance(v, list) else v) for kind, v in entry.items() if kind not in ("words", "cues")
        ]
        found |= meaning(entry["words"], *said)
    return found


@cache
def _common_names() -> Phrases:
    found: Phrases = {}
    for name in (*variables.table(), *quantities.derived()):
        found |= meaning([name, quantities.about(name)["name"]], ("variable", (name,)))
    for name, region in regions.named().items():
        found |= meaning([name.replace("_", " "), *region.get("words", ())], ("region", name))
    return found


def _names_in(catalog: Catalog) -> Phrases:
    found = meaning([path.name for path in catalog.roots.values() if not path.suffix])
    for name in catalog.cases.folders:
        found |= meaning([name, f"{name} case", f"case {name}"], ("case", name), ("cue", "wrf"))
    stems = {name: re.sub(r"v?[-_\d].*", "", name) for name in catalog.values("dataset")}  # CERES for CERES-EBAF
    for name, stem in stems.items():
        if len(stem) > 3 and list(stems.values()).count(stem) == 1:
            found |= meaning([stem], ("dataset", name))
        for pattern, phrases in vocabulary()["aliases"].items():
            found |= meaning(phrases if re.search(pattern, name) else [], ("dataset", name))
    short = {name: name.partition("i")[0] for name in catalog.values("member") if re.match(r"r\d+i", name)}
    for name, stem in short.items():  # r2 for r2i1p1f1
        found |= meaning([stem] * (list(short.values()).count(stem) == 1), ("member", name))
    for facet in ("dataset", "experiment", "member"):
        for name in catalog.values(facet):
            found |= meaning([f"member {name}" if name.isdigit() else name], (facet, name))
    for name in catalog.values("variable"):
        found |= meaning([name], ("variable", (name,)))
    return found


class Lexicon:
    """The words of the language, those of a folder of words/ that override them, and the names in the data."""

    def __init__(self, catalog: Catalog, folder: str = "") -> None:
        # A later entry wins, so a name in the data never takes over a word of the language.
        self.phrases = _names_in(catalog) | _common_names() | language() | language(folder)
        self.catalog = catalog

    def scan(self, text: str, start: int) -> Iterator[tuple[int, list[Meaning]]]:
        yield from scan(text, start)
        if match := _FILE.match(text, start):
            names = ((record, self.catalog.locate(record).name) for record in self.catalog.records)
            if held := [(record, name) for record, name in names if normalise(name) == match[1]]:
                yield match.end(), _file([record for record, _ in held], held[0][1])

    def read(self, question: str) -> Reading:
        """Take the longest phrase or scanned pattern at each word, from left to right."""
        text = normalise(question)
        found, longest = list(_WORD.finditer(text)), max(map(len, self.phrases))
        reading, position, role = Reading(text), 0, ("", "")
        for place, word in enumerate(found):
            if word.start() < position:
                continue
            options = [*self.scan(text, word.start()), *self._phrases_at(found[place : place + longest], text)]
            if not options:
                whole = re.compile(r"\w+(?:[-.]\w+)*|.").match(text, word.start())
                position = whole.end() if whole else word.end()
                reading.unread.append(_as_typed(question, text[word.start() : position]))
                continue
            position, meanings = max(options, key=lambda option: option[0])
            typed = (question if len(question) == len(text) else text)[word.start() : position]
            for kind, value in meanings:
                role = _take(reading, Token(kind, value, "", typed, word.start(), position), role)
        reading.unread += [role[1]] if role[0] else []
        return reading

    def _phrases_at(self, ahead: list[re.Match[str]], text: str) -> Iterator[tuple[int, list[Meaning]]]:
        for count, end in enumerate(ahead, 1):
            meanings = self.phrases.get(tuple(match[0] for match in ahead[:count]))
            # "CESM2-X" is not CESM2.
            longer = meanings and meanings[0][0] == "dataset" and re.match(r"[-.]\w", text[end.end() :])
            if meanings is not None and not longer:
                yield end.end(), meanings


def _take(reading: Reading, token: Token, role: tuple[str, str]) -> tuple[str, str]:
    """Add one meaning to the reading. `role` waits for its token, with its words, and the next one is returned."""
    last = reading.tokens[-1] if reading.tokens else None
    gap = reading.between(last, token) if last else ""
    if token.type == "role" and token.value == "baseline":  # it may follow its period
        if last and last.type == "period" and re.fullmatch(r"[\s)]*((as|is)\s+(the|a)\s+|mean\s+)?", gap):
            reading.tokens[-1] = replace(last, role="reference")
            return role
        return "reference", token.typed
    if token.type == "role":
        reading.unread += [role[1]] if role[0] not in ("", token.value) else []
        return token.value, token.typed
    if token.type == "cue":
        reading.cues.add(token.value)
        reading.typed.setdefault(token.value, token.typed)
        ahead = re.match(r"\S*\s+(\S+\s+){0,2}\(?\d{4}", reading.text[token.end :])  # "against each model's 1850-1900"
        if token.value in ("models", "simulated", "ensemble_mean") and role[0] == "reference" and not ahead:
            reading.tokens.append(replace(token, type="dataset", value=MODELS, role="reference"))
            return "", ""
        if token.value in ("ecs", "tcr") and role[0] == "reference":  # "ECS minus TCR"
            reading.cues.add("difference")
            return "", ""
        return role
    if token.type in ("method", "window", "unit", "tally"):  # these take no role
        reading.tokens.insert(0, token)
        return role
    # "without A, B and C": a role carries over a list.
    listed = last and last.type == token.type and last.end <= token.start and re.fullmatch(r"[\s,]+(and\s+)?", gap)
    reading.tokens.append(replace(token, role=role[0] or (last.role if last and listed else "")))
    return "", ""


def _file(records: list[Record], name: str) -> list[Meaning]:
    """A file's name stands for what all its series have in common, and a table of models for itself."""
    if not records[0].frequency and len({record.dataset for record in records}) > 1:
        return [("file", name)]
    facets = ("dataset", "experiment", "member") if records[0].experiment else ("dataset",)
    shared = {facet: {getattr(record, facet) for record in records} for facet in facets}
    return [(facet, min(names)) for facet, names in shared.items() if len(names) == 1 and min(names)]


def _as_typed(question: str, word: str) -> str:
    return next((typed for typed in re.findall(r"\w+(?:[-.]\w+)*", question) if normalise(typed) == word), word)
