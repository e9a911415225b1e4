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
    """Write "Authors (year). Title. Address", with the parts that are known."""
    who = listing(authors, 3)
    if year:
        who += f" ({year})"
    return plain(". ".join(part.strip().rstrip(".") for part in (who, title, address) if part))


def plain(text: str) -> str:
    """Take out the markup that abstracts come with, and any character that cannot be written to a file."""
    text = html.unescape(re.sub(r"</?[a-z:]+>", "", text))
    return " ".join(text.split()).encode(errors="replace").decode()
