"""Searches of OpenAlex, arXiv and the web."""

import hashlib
import json
import os
import re
import threading
from typing import Any
from urllib.parse import urlsplit
from xml.etree import ElementTree

from .. import __version__
from ..runtime.core.errors import Failed
from .record import Record, cite, plain

COUNT = 4  # records from one search
TIMEOUT_SECONDS = 20
MAX_BYTES = 5_000_000  # of a reply
MAX_CHARACTERS = 2000  # of a record's text
_ATOM = {"": "http://www.w3.org/2005/Atom"}
ARXIV_SECONDS = 3.0  # arXiv's terms allow one connection, and one request in this time
_ARXIV_TURN = threading.Lock()


class TurnedAway(Failed):
    """A service refuses a client that does not say who it is. The message gives the remedy."""


def search_openalex(url: str, query: str) -> list[Record]:
    fields = "id,doi,title,publication_year,authorships,abstract_inverted_index,is_retracted"
    # A config.yaml may come with a download, so it cannot send the key to another machine.
    is_trusted = urlsplit(url).hostname in ("api.openalex.org", "localhost", "127.0.0.1")
    key = os.environ.get("OPENALEX_API_KEY") if is_trusted else None
    remedy = "It allows few searches a day without a key. Set OPENALEX_API_KEY to a valid one, which is free."
    reply = _get(url, remedy, search=" ".join(_terms(query)), per_page=COUNT, select=fields, api_key=key)
    records = []
    for work in json.loads(reply)["results"]:
        authors = [entry["author"]["display_name"] for entry in work.get("authorships") or ()]
        address = work.get("doi") or work["id"]
        if work.get("title") and not work.get("is_retracted"):
            citation = cite(authors, work.get("publication_year"), work["title"], address)
            records.append(_record("openalex", citation, "OpenAlex", _abstract(work)))
    return records[:COUNT]


def _abstract(work: dict[str, Any]) -> str:
    """Put an abstract together. OpenAlex gives only the positions of each word."""
    words = {}
    for word, positions in (work.get("abstract_inverted_index") or {}).items():
        for position in positions:
            words[position] = word
    return " ".join(words[position] for position in sorted(words))


def search_arxiv(url: str, query: str) -> list[Record]:
    words = [term for term in _terms(query) if len(term) > 2 and term not in ("and", "the", "not")]
    terms = " AND ".join(f"all:{word}" for word in words)
    _ARXIV_TURN.acquire()
    try:
        reply = _get(url, "Try again later.", search_query=terms, max_results=COUNT)
    finally:  # the next search waits, and this one does not
        timer = threading.Timer(ARXIV_SECONDS, _ARXIV_TURN.release)
        timer.daemon = True
        timer.start()
    records = []
    for entry in ElementTree.fromstring(reply).findall("entry", _ATOM):
        year = entry.findtext("published", "", _ATOM)[:4]
        if not year:  # arXiv reports an error as an entry with no date
            continue
        authors = [name.text or "" for name in entry.findall("author/name", _ATOM)]
        citation = cite(authors, year, entry.findtext("title", "", _ATOM), entry.findtext("id", "", _ATOM))
        records.append(_record("arxiv", citation, "arXiv", entry.findtext("summary", "", _ATOM)))
    return records[:COUNT]


def search_web(url: str, query: str) -> list[Record]:
    """Search a MediaWiki such as Wikipedia, or else a SearXNG server."""
    if url.endswith("api.php"):
        options = {"prop": "extracts|info", "inprop": "url", "exintro": 1, "explaintext": 1, "formatversion": 2}
        options |= {"action": "query", "format": "json", "generator": "search", "gsrlimit": COUNT}
        remedy = "Wikipedia wants a way to reach its clients. Set EARTHMAKE_CONTACT to your email or web address."
        reply = _get(url, remedy, gsrsearch=query, **options)
        pages = sorted(json.loads(reply).get("query", {}).get("pages", []), key=lambda page: page.get("index", 0))
        found = [(page["title"], page["fullurl"], page.get("extract", "")) for page in pages]
    else:
        results = json.loads(_get(url, "The server must allow the format json.", q=query, format="json"))["results"]
        found = [(page["title"], page["url"], page.get("content", "")) for page in results]
    records = []
    for title, address, text in found[:COUNT]:
        records.append(_record("web", cite([], "", title, address), "a web page", text))
    return records


def _get(url: str, remedy: str, **parameters: Any) -> bytes:
    """Read a reply. The client names itself in the form that Wikimedia's User-Agent policy sets."""
    import requests

    contact = os.environ.get("EARTHMAKE_CONTACT") or "a climate research tool, run by its user"
    headers = {"User-Agent": f"earthmake/{__version__} ({contact}) {requests.utils.default_user_agent()}"}
    with requests.get(url, parameters, headers=headers, timeout=TIMEOUT_SECONDS, stream=True) as response:
        if response.status_code in (401, 403, 409, 429):
            raise TurnedAway(f"it refused with HTTP {response.status_code}. {remedy}")
        response.raise_for_status()
        content = b""
        for chunk in response.iter_content(2**16):
            content += chunk
            if len(content) > MAX_BYTES:
                raise Failed("The reply is too large.")
    return content


def _terms(query: str) -> list[str]:
    """Keep words alone, in lower case, as both services give a meaning to punctuation and to AND, OR and NOT."""
    return re.findall(r"\w+", query.lower())[:12]


def _record(prefix: str, citation: str, origin: str, text: str) -> Record:
    key = f"{prefix}-{hashlib.sha256(citation.encode(errors='replace')).hexdigest()[:6]}"
    return Record(key, citation, origin, plain(text)[:MAX_CHARACTERS] or "(no abstract)")
