"""Searches of OpenAlex, arXiv and the web."""

import hashlib
import json
import re
from typing import Any
from xml.etree import ElementTree

from .. import __version__
from ..runtime.core.errors import Failed
from .record import Record, cite, plain

COUNT, TIMEOUT_SECONDS, MAX_BYTES, MAX_CHARACTERS = 4, 20, 5_000_000, 2000
_ATOM = {"": "http://www.w3.org/2005/Atom"}


def search_openalex(url: str, query: str) -> list[Record]:
    fields = "id,doi,title,publication_year,authorships,abstract_inverted_index,is_retracted"
    records = []
    for work in json.loads(_get(url, search=" ".join(_terms(query)), per_page=COUNT, select=fields))["results"]:
        places = {at: word for word, found in (work.get("abstract_inverted_index") or {}).items() for at in found}
        authors = [entry["author"]["display_name"] for entry in work.get("authorships") or ()]
        address = work.get("doi") or work["id"]
        if work.get("title") and not work.get("is_retracted"):
            citation = cite(authors, work.get("publication_year"), work["title"], address)
            records.append(_record("openalex", citation, "OpenAlex", " ".join(places[at] for at in sorted(places))))
    return records[:COUNT]


def search_arxiv(url: str, query: str) -> list[Record]:
    terms = " AND ".join(f"all:{term}" for term in _terms(query) if len(term) > 2 and term not in ("and", "the", "not"))
    records = []
    for entry in ElementTree.fromstring(_get(url, search_query=terms, max_results=COUNT)).findall("entry", _ATOM):
        address, date, title, summary = (entry.findtext(n, "", _ATOM) for n in ("id", "published", "title", "summary"))
        authors = [name.text or "" for name in entry.findall("author/name", _ATOM)]
        if date:  # arXiv reports an error as an entry with no date
            records.append(_record("arxiv", cite(authors, date[:4], title, address), "arXiv", summary))
    return records[:COUNT]


def search_web(url: str, query: str) -> list[Record]:
    if url.endswith("api.php"):
        options = {"prop": "extracts|info", "inprop": "url", "exintro": 1, "explaintext": 1, "formatversion": 2}
        reply = _get(url, action="query", format="json", generator="search", gsrsearch=query, gsrlimit=COUNT, **options)
        pages = sorted(json.loads(reply).get("query", {}).get("pages", []), key=lambda page: page.get("index", 0))
        found = [(page["title"], page["fullurl"], page.get("extract", "")) for page in pages]
    else:
        results = json.loads(_get(url, q=query, format="json"))["results"]
        found = [(page["title"], page["url"], page.get("content", "")) for page in results]
    return [_record("web", cite([], "", title, at), "a web page", text) for title, at, text in found[:COUNT]]


def _get(url: str, **parameters: Any) -> bytes:
    import requests

    headers = {"User-Agent": f"earthmake/{__version__}"}
    with requests.get(url, parameters, headers=headers, timeout=TIMEOUT_SECONDS, stream=True) as response:
        response.raise_for_status()
        content = b""
        for chunk in response.iter_content(2**16):
            if len(content := content + chunk) > MAX_BYTES:
                raise Failed("The reply is too large.")
    return content


def _terms(query: str) -> list[str]:
    """Keep words alone, in lower case, as both services give a meaning to punctuation and to AND, OR and NOT."""
    return re.findall(r"\w+", query.lower())[:12]


def _record(prefix: str, citation: str, origin: str, text: str) -> Record:
    key = f"{prefix}-{hashlib.sha256(citation.encode(errors='replace')).hexdigest()[:6]}"
    return Record(key, citation, origin, plain(text)[:MAX_CHARACTERS] or "(no abstract)")
