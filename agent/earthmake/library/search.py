"""Search of the user's library, in LanceDB. It ranks, and never decides what is computed."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..config.folders import home
from ..questions.tokens import words
from ..runtime.core.files import checksum, locked, write_text
from .entries import CONTENT, Entry, entries

TABLE = "library"
PASSAGE_CHARACTERS = 1500
MAX_PASSAGES = 500  # that one search ranks
TEXTS_AT_ONCE = 64  # in one call to an embedder
KEPT_INDEXES = 8  # so that a user who switches between libraries or embedders waits for none


@dataclass(frozen=True)
class Embedder:
    name: str
    embed: Callable[[list[str]], list[list[float]]]


@dataclass(frozen=True)
class Hit:
    entry: Entry
    passages: list[str]  # the best first


def search_library(
    library: Path, query: str, count: int, kinds: Sequence[str] = (), embedder: Embedder | None = None
) -> list[Hit]:
    """Find the entries nearest to a query, by their words and, with an embedder, by their meaning too."""
    every = entries(library)
    kinds = kinds or list(CONTENT)
    if not any(entry.kind in kinds for entry in every):  # LanceDB takes a second to import
        return []
    passages = []  # of all kinds, so that one index serves every search
    for entry in every:
        passages += [(entry, passage) for passage in _passages(entry.text)]
    texts = [f"{entry.title}\n{passage}" for entry, passage in passages]
    hits: dict[str, Hit] = {}
    for row in _ranked(texts, query, embedder):
        entry, passage = passages[row]
        if entry.kind in kinds:
            hits.setdefault(entry.name, Hit(entry, [])).passages.append(passage)
    return list(hits.values())[:count]


def _ranked(texts: list[str], query: str, embedder: Embedder | None = None) -> list[int]:
    """Give the positions of the texts that match, the best first. The index is rebuilt when the texts change."""
    os.environ.setdefault("LANCE_LOG", "error")
    import lancedb
    from lancedb.query import MatchQuery
    from lancedb.rerankers import RRFReranker

    folder = home() / "index" / f"{TABLE}-{_digest([texts, embedder and embedder.name])}"
    by_words = MatchQuery(" ".join(words(query)) or "none", "text")
    vector = _vectors(embedder, [query])[0] if embedder else None
    with locked(home() / "locks" / TABLE):
        if not _seal(folder).exists():  # not built yet, or damaged
            _build_index(folder, texts, embedder)
        table = lancedb.connect(folder).open_table(TABLE)
        if vector:
            search = table.search(query_type="hybrid").text(by_words).vector(vector)
            search = search.distance_type("cosine").rerank(RRFReranker())
        else:
            search = table.search(by_words, query_type="fts")
        return [found["row"] for found in search.limit(min(len(texts), MAX_PASSAGES)).to_list()]


def _build_index(folder: Path, texts: list[str], embedder: Embedder | None) -> None:
    import lancedb
    from lancedb.index import FTS

    rows: list[dict[str, Any]] = [{"row": row, "text": " ".join(words(text))} for row, text in enumerate(texts)]
    if embedder:
        for row, vector in zip(rows, _vectors(embedder, texts), strict=True):
            row["vector"] = vector
    older = sorted(folder.parent.glob(f"{TABLE}-*"), key=os.path.getmtime)[:-KEPT_INDEXES]
    for unused in [*older, folder]:
        shutil.rmtree(unused, ignore_errors=True)
    lancedb.connect(folder).create_table(TABLE, rows).create_index("text", config=FTS())
    _seal(folder).touch()


def _seal(folder: Path) -> Path:
    """Name a file after all that an index holds, so that any damage shows."""
    checksums = [checksum(path) for path in sorted(folder.glob("*/**/*")) if path.is_file()]
    return folder / f"seal-{_digest(checksums)}"


def _vectors(embedder: Embedder, texts: list[str]) -> list[list[float]]:
    """Embed each text once, so that a new entry costs only its own passages."""
    folder = home() / "index" / f"vectors-{_digest(embedder.name)}"
    known = {}
    for text in texts:
        with suppress(OSError, ValueError):  # new, or damaged
            known[text] = json.loads((folder / _digest(text)).read_bytes())
    new = [text for text in dict.fromkeys(texts) if text not in known]
    for start in range(0, len(new), TEXTS_AT_ONCE):
        batch = new[start : start + TEXTS_AT_ONCE]
        for text, vector in zip(batch, embedder.embed(batch), strict=True):
            write_text(folder / _digest(text), json.dumps(vector))
            known[text] = vector
    return [known[text] for text in texts]


def _passages(text: str) -> list[str]:
    """Cut a text into passages, at the ends of lines unless a line alone is too long."""
    passages = [""]
    for line in text.splitlines(keepends=True):
        for start in range(0, len(line), PASSAGE_CHARACTERS):
            part = line[start : start + PASSAGE_CHARACTERS]
            if passages[-1] and len(passages[-1]) + len(part) > PASSAGE_CHARACTERS:
                passages.append("")
            passages[-1] += part
    return passages


def _digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:24]
