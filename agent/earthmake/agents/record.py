"""A retrieved text that a model may cite."""

import html
import re
from dataclasses import dataclass
from typing import Any

from ..runtime.core.errors import listing


@dataclass(frozen=True)
class Record:
    key: str
    citation: str
    origin: str
    text: str

    def __str__(self) -> str:
        return f"[@{self.key}] {self.citation}\n{self.text}"


def cite(authors: list[str], year: Any, title: str, address: str = "") -> str:
    who = " ".join(filter(None, [listing(authors, 3), f"({year})" if year else ""]))
    return plain(". ".join(part.strip().rstrip(".") for part in (who, title, address) if part))


def plain(text: str) -> str:
    return " ".join(html.unescape(re.sub(r"</?[a-z:]+>", "", text)).split()).encode(errors="replace").decode()
