"""Retrieval from the user's library, OpenAlex, arXiv and the web. Only a record that came from here can be cited."""

import re
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ..library.search import Hit, search_library
from ..runtime.core.errors import Failed
from .consent import may_search
from .model import Model
from .online import COUNT, TurnedAway, search_arxiv, search_openalex, search_web
from .record import Record, cite


@dataclass
class Sources:
    """The records that one command has retrieved, by their keys."""

    model: Model
    folder: Path | None = None  # the user's library
    records: dict[str, Record] = field(default_factory=dict)
    unreachable: dict[str, str] = field(default_factory=dict)  # a service, and why

    def add(self, *records: Record) -> str:
        """Make the records citable, and return them as a model reads them."""
        for record in records:
            # Two searches may find different passages of one work, and both may be quoted.
            text = self.records[record.key].text if record.key in self.records else ""
            if record.text not in text:
                text += record.text
            self.records[record.key] = Record(record.key, record.citation, record.origin, text)
        return "\n\n".join(map(str, records))

    def library(self, query: str, kinds: Sequence[str], count: int = COUNT) -> list[Hit]:
        if self.folder is None:
            return []
        if embedder := self.model.embedder():
            with self.model.optional("The search of the library by vector"):
                return search_library(self.folder, query, count, kinds, embedder)
        return search_library(self.folder, query, count, kinds)

    def literature(self, query: str) -> str:
        """Passages of the user's papers and notes, and abstracts from OpenAlex and arXiv. Give a few keywords."""
        records = [_as_record(hit) for hit in self.library(query, ("paper", "note"), 2)]
        records += self._online("OpenAlex", search_openalex, self.model.settings.openalex, query)
        records += self._online("arXiv", search_arxiv, self.model.settings.arxiv, query)
        return self.add(*records)

    def web(self, query: str) -> str:
        """Excerpts of web pages, for definitions. Give a few keywords."""
        return self.add(*self._online("The web", search_web, self.model.settings.web, query))

    def _online(self, name: str, search: Callable[[str, str], list[Record]], url: str, query: str) -> list[Record]:
        if not may_search(self.model.settings):
            self.model.leave_out("OpenAlex, arXiv and the web were not searched. The setting agents.online allows it.")
            return []

        def rows() -> list[Any]:
            if name in self.unreachable:
                return []
            try:
                return [astuple(record) for record in search(url, query)]
            except TurnedAway as cause:
                self.unreachable[name] = str(cause)
            except (OSError, ValueError, LookupError, TypeError, AttributeError, ElementTree.ParseError, Failed):
                self.unreachable[name] = "there is no network, or it gave no valid reply."
            return []

        # A failure is kept too: a resumed command must see the same prompts, or it would pay for them again.
        found, cause = self.model.journal.once([url, query], lambda: (rows(), self.unreachable.get(name)))
        if cause:
            self.model.leave_out(f"{name} could not be searched: {cause}")
        return [Record(*row) for row in found]


def _as_record(hit: Hit) -> Record:
    entry = hit.entry
    key = re.sub(r"[^\w.-]", "-", entry.name)
    citation = cite([entry.authors], "", entry.title)
    return Record(key, citation, f"a {entry.kind} in the library", "\n...\n".join(hit.passages[:2]))
