"""Retrieval from the user's library, OpenAlex, arXiv and the web. Only a record that came from here can be cited."""

import hashlib
import html
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, field
from typing import Any
from xml.etree import ElementTree

from .. import __version__
from ..library.search import Hit, search_library
from ..runtime.errors import Failed, listing
from .model import Model

COUNT, TIMEOUT_SECONDS, MOST_BYTES, MOST_CHARACTERS = 4, 20, 5_000_000, 2000
_ATOM = {"": "http://www.w3.org/2005/Atom"}


@dataclass(frozen=True)
class Record:
    key: str
    citation: str
    origin: str
    text: str

    def __str__(self) -> str:
        return f"[@{self.key}] {self.citation}\n{self.text}"


@dataclass
class Sources:
    """The records that one command has retrieved, by their keys."""

    model: Model
    records: dict[str, Record] = field(default_factory=dict)
    unreachable: set[str] = field(default_factory=set)

    def add(self, *records: Record) -> str:
        """Make the records citable, and return them as a model reads them."""
        for record in records:
            known = self.records.get(record.key)
            text = known.text if known and record.text in known.text else f"{known.text if known else ''}{record.text}"
            self.records[record.key] = Record(record.key, record.citation, record.origin, text)
        return "\n\n".join(map(str, records))

    def library(self, query: str, kinds: Sequence[str], count: int = COUNT) -> list[Hit]:
        if embedder := self.model.embedder():
            with self.model.optional("The search of the library by vector"):
                return search_library(query, count, kinds, embedder)
        return search_library(query, count, kinds)

    def literature(self, query: str) -> str:
        """Passages of the user's papers and notes, and abstracts from OpenAlex and arXiv. Give a few keywords."""
        own = [
            Record(
                re.sub(r"[^\w.-]", "-", hit.entry.name),
                _citation([hit.entry.authors], "", hit.entry.title),
                f"a {hit.entry.kind} in the library",
                "\n...\n".join(hit.passages[:2]),
            )
            for hit in self.library(query, ("paper", "note"), 2)
        ]
        settings = self.model.settings
        openalex = self._online("OpenAlex", _openalex, settings.openalex, query)
        return self.add(*own, *openalex, *self._online("arXiv", _arxiv, settings.arxiv, query))

    def web(self, query: str) -> str:
        """Excerpts of web pages, for definitions. Give a few keywords."""
        return self.add(*self._online("The web", _web, self.model.settings.web, query))

    def _online(self, name: str, search: Callable[[str, str], list[Record]], url: str, query: str) -> list[Record]:
        if not self.model.settings.online:
            self.model.leave_out("OpenAlex, arXiv and the web were not searched, as agents.online is off.")
            return []

        def rows() -> list[Any]:
            try:
                return [] if name in self.unreachable else [astuple(record) for record in search(url, query)]
            except (OSError, ValueError, LookupError, TypeError, AttributeError, ElementTree.ParseError, Failed):
                self.unreachable.add(name)
                return []

        # A failure is kept too: a resumed command must see the same prompts, or it would pay for them again.
        found, failed = self.model.journal.once([url, query], lambda: (rows(), name in self.unreachable))
        if failed:
            self.model.leave_out(f"{name} could not be searched: there is no network, or it gave no valid reply.")
        return [Record(*row) for row in found]


def _openalex(url: str, query: str) -> list[Record]:
    fields = "id,doi,title,publication_year,authorships,abstract_inverted_index,is_retracted"
    records = []
    for work in json.loads(_get(url, search=" ".join(_terms(query)), per_page=COUNT, select=fields))["results"]:
        places = {at: word for word, found in (work.get("abstract_inverted_index") or {}).items() for at in found}
        authors = [entry["author"]["display_name"] for entry in work.get("authorships") or ()]
        address = work.get("doi") or work["id"]
        if work.get("title") and not work.get("is_retracted"):
            citation = _citation(authors, work.get("publication_year"), work["title"], address)
            records.append(_record("openalex", citation, "OpenAlex", " ".join(places[at] for at in sorted(places))))
    return records[:COUNT]


def _arxiv(url: str, query: str) -> list[Record]:
    terms = " AND ".join(f"all:{term}" for term in _terms(query) if len(term) > 2 and term not in ("and", "the", "not"))
    records = []
    for entry in ElementTree.fromstring(_get(url, search_query=terms, max_results=COUNT)).findall("entry", _ATOM):
        address, date, title, summary = (entry.findtext(n, "", _ATOM) for n in ("id", "published", "title", "summary"))
        authors = [name.text or "" for name in entry.findall("author/name", _ATOM)]
        if date:  # arXiv reports an error as an entry with no date
            records.append(_record("arxiv", _citation(authors, date[:4], title, address), "arXiv", summary))
    return records[:COUNT]


def _web(url: str, query: str) -> list[Record]:
    if url.endswith("api.php"):
        options = {"prop": "extracts|info", "inprop": "url", "exintro": 1, "explaintext": 1, "formatversion": 2}
        reply = _get(url, action="query", format="json", generator="search", gsrsearch=query, gsrlimit=COUNT, **options)
        pages = sorted(json.loads(reply).get("query", {}).get("pages", []), key=lambda page: page.get("index", 0))
        found = [(page["title"], page["fullurl"], page.get("extract", "")) for page in pages]
    else:
        results = json.loads(_get(url, q=query, format="json"))["results"]
        found = [(page["title"], page["url"], page.get("content", "")) for page in results]
    return [_record("web", _citation([], "", title, at), "a web page", text) for title, at, text in found[:COUNT]]


def _get(url: str, **parameters: Any) -> bytes:
    import requests

    headers = {"User-Agent": f"earthmake/{__version__}"}
    with requests.get(url, parameters, headers=headers, timeout=TIMEOUT_SECONDS, stream=True) as response:
        response.raise_for_status()
        content = b""
        for chunk in response.iter_content(2**16):
            if len(content := content + chunk) > MOST_BYTES:
                raise Failed("The reply is too large.")
    return content


def _terms(query: str) -> list[str]:
    """Words alone, in lower case, as both services give a meaning to punctuation and to AND, OR and NOT."""
    return re.findall(r"\w+", query.lower())[:12]


def _record(prefix: str, citation: str, origin: str, text: str) -> Record:
    key = f"{prefix}-{hashlib.sha256(citation.encode(errors='replace')).hexdigest()[:6]}"
    return Record(key, citation, origin, _plain(text)[:MOST_CHARACTERS] or "(no abstract)")


def _citation(authors: list[str], year: Any, title: str, address: str = "") -> str:
    who = " ".join(filter(None, [listing(authors, 3), f"({year})" if year else ""]))
    return _plain(". ".join(part.strip().rstrip(".") for part in (who, title, address) if part))


def _plain(text: str) -> str:
    return " ".join(html.unescape(re.sub(r"</?[a-z:]+>", "", text)).split()).encode(errors="replace").decode()
