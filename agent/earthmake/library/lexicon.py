"""A question as typed tokens. Every word is filler, has a meaning, or is listed as unread."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from ..catalog import Catalog
from ..runtime import regions, variables
from ..site import yamlfile
from . import quantities
from .scanners import Meaning, scan

# Punctuation that carries no meaning. Any other symbol, such as < or %, is a word that must be read.
_WORD = re.compile(r"[^\W_]+|[^\w\s.,;:?!'\"()/+\-]|(?<![\w)])[-+](?=\d)")
MODELS = "the models"  # the dataset in "compared with the models"
_PLAIN = str.maketrans({"–": "-", "—": "-", "−": "-", "‑": "-", "’": "'", "‘": "'", "“": '"', "”": '"', "º": "°"})


@dataclass(frozen=True)
class Token:
    type: str
    value: Any
    role: str = ""
    typed: str = field(default="", compare=False)


@dataclass
class Reading:
    tokens: list[Token] = field(default_factory=list)
    cues: set[str] = field(default_factory=set)
    unread: list[str] = field(default_factory=list)
    typed: dict[str, str] = field(default_factory=dict)  # the words behind each cue


def normalise(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text.translate(_PLAIN).lower())
    return "".join(character for character in plain if not unicodedata.combining(character))


def words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(normalise(text)))


@cache
def vocabulary() -> dict[str, Any]:
    """The files of words/, merged section by section."""
    merged: dict[str, Any] = {}
    for path in sorted(Path(__file__).with_name("words").glob("*.yaml")):
        for section, entries in yamlfile.load(path).items():
            if isinstance(entries, dict):
                for value, phrases in entries.items():
                    merged.setdefault(section, {}).setdefault(value, []).extend(phrases)
            else:
                merged.setdefault(section, []).extend(entries.split() if isinstance(entries, str) else entries)
    return merged


class Lexicon:
    def __init__(self, catalog: Catalog) -> None:
        known = vocabulary()
        self.phrases: dict[tuple[str, ...], list[Meaning]] = {}
        # A later entry wins, so a name in the data never takes over a word of the language.
        for name in catalog.cases.folders:
            self._add([name, f"{name} case", f"case {name}"], ("case", name), ("cue", "wrf"))
        observed = {run.first.dataset for run in catalog.runs if not run.first.experiment}
        stems = {name: re.sub(r"v?[-_\d].*", "", name) for name in observed}  # CERES for CERES-EBAF
        for name, stem in stems.items():
            if len(stem) > 3 and list(stems.values()).count(stem) == 1:
                self._add([stem], ("dataset", name))
        tables: dict[str, set[str]] = {}
        for record in (record for record in catalog.records if record.reader != "netcdf" or not record.experiment):
            tables.setdefault(catalog.locate(record).name, set()).add(record.dataset)
        for name, datasets in tables.items():
            self._add([name], ("file", name) if len(datasets) > 1 else ("dataset", min(datasets)))
        for facet in ("dataset", "experiment", "member"):
            for name in catalog.values(facet):
                self._add([name], (facet, name))
        for name in (*catalog.values("variable"), *variables.table(), *quantities.derived()):
            self._add([name, quantities.about(name)["name"]], ("variable", (name,)))
        self._add(known["filler"])
        for name, region in regions.named().items():
            self._add([name.replace("_", " "), *region.get("words", ())], ("region", name))
        # Any other section is named for the type of its tokens, in the plural.
        for section in (name for name, entries in known.items() if isinstance(entries, dict)):
            for value, phrases in known[section].items():
                self._add(phrases, (section[:-1], value))
        self._add(known["cues"]["offset"], ("cue", "bias"), ("cue", "offset"))
        for entry in known["variables"]:
            self._add(
                entry["words"],
                ("variable", tuple(entry["means"])),
                *((kind, entry[kind]) for kind in ("cue", "surface") if kind in entry),
            )
        for entry in known["seasons"]:
            self._add(
                entry["words"], ("season", (entry["means"], entry["south"]) if "south" in entry else entry["means"])
            )
        self.longest = max(map(len, self.phrases))

    def _add(self, phrases: list[str], *meanings: Meaning) -> None:
        self.phrases |= {words(str(phrase)): list(meanings) for phrase in phrases}

    def scan(self, text: str, start: int) -> Iterator[tuple[int, list[Meaning]]]:
        return scan(text, start)

    def read(self, question: str) -> Reading:
        """Take the longest phrase or scanned pattern at each word, from left to right."""
        text = normalise(question)
        found = list(_WORD.finditer(text))
        reading, position, role = Reading(), 0, ""
        last: tuple[Token, int] | None = None
        spans: list[tuple[int, int]] = []
        for place, word in enumerate(found):
            if word.start() < position:
                continue
            ahead = found[place : place + self.longest]
            options = list(self.scan(text, word.start()))
            for count, end in enumerate(ahead, 1):
                meanings = self.phrases.get(tuple(match[0] for match in ahead[:count]))
                # "CESM2-X" is not CESM2.
                if meanings is not None and not (
                    meanings and meanings[0][0] == "dataset" and re.match(r"[-.]\w", text[end.end() :])
                ):
                    options.append((end.end(), meanings))
            if not options:
                whole = re.compile(r"\w+(?:[-.]\w+)*|.").match(text, word.start())
                position = whole.end() if whole else word.end()
                reading.unread.append(_as_typed(question, text[word.start() : position]))
                continue
            position, meanings = max(options, key=lambda option: option[0])
            typed = (question if len(question) == len(text) else text)[word.start() : position]
            for kind, value in meanings:
                if kind == "role":
                    reading.unread += [role] if role and role != value else []
                    role = value
                elif kind == "cue":
                    reading.cues.add(value)
                    reading.typed.setdefault(value, typed)
                    if value in ("models", "simulated") and role == "reference":
                        reading.tokens.append(Token("dataset", MODELS, role))
                        role = ""
                else:
                    # "without A, B and C": a role carries over a list.
                    listed = (
                        last and last[0].type == kind and re.fullmatch(r"[\s,]+(and\s+)?", text[last[1] : word.start()])
                    )
                    token = Token(kind, value, role or (last[0].role if last and listed else ""), typed)
                    reading.tokens.append(token)
                    last, role = (token, position), ""
                    spans.append((word.start(), position))
        reading.unread += [role] if role else []
        _join_surface(reading.tokens, spans, text)
        return reading


def _join_surface(tokens: list[Token], spans: list[tuple[int, int]], text: str) -> None:
    """Make one region of "land" and "in the tropics". With "and" between them they are two, and stay apart."""
    places = [place for place, token in enumerate(tokens) if token.type in ("region", "surface")]
    surfaces = [place for place in places if tokens[place].type == "surface"]
    if len(surfaces) != 1 or len(places) > 2 or any(tokens[place].role for place in places):
        return
    if re.search(r"\band\b", text[spans[places[0]][1] : spans[places[-1]][0]]):
        return
    region: Any = next((tokens[place].value for place in places if place not in surfaces), {})
    joined = ({"name": region} if isinstance(region, str) else region) | {"surface": tokens[surfaces[0]].value}
    region = Token("region", joined, typed=" ".join(tokens[place].typed for place in places))
    tokens[:] = [token for place, token in enumerate(tokens) if place not in places] + [region]


def _as_typed(question: str, word: str) -> str:
    return next((typed for typed in re.findall(r"\w+(?:[-.]\w+)*", question) if normalise(typed) == word), word)
