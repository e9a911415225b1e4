"""The text of a paper, a note or a script."""

import logging
from dataclasses import dataclass
from pathlib import Path

from ..config.yamlfile import read_text
from ..runtime.core.errors import Declined, listing

LANGUAGES = {".py": "Python", ".ncl": "NCL", ".r": "R", ".m": "MATLAB"}
NOTES = (".md", ".txt", ".rst", ".tex")
MIN_PAGE_CHARACTERS = 80  # a scanned page may still carry a stamp or a page number as text


@dataclass(frozen=True)
class Document:
    name: str
    kind: str  # paper, note or script
    title: str
    text: str
    authors: str = ""
    unread: str = ""  # which part of it has no text


def read_document(path: Path) -> Document:
    suffix = path.suffix.lower()
    if suffix == ".pdf":
        return _read_pdf(path)
    if suffix not in (*LANGUAGES, *NOTES):
        raise Declined(
            f"{path} is not a paper, a note or a script. These are read: .pdf, {listing([*NOTES, *LANGUAGES])}."
        )
    text = read_text(path)
    if not text.strip():
        raise Declined(f"{path} is empty.")
    if suffix in LANGUAGES:
        return Document(path.name, "script", f"{path.name} ({LANGUAGES[suffix]})", text)
    return Document(path.name, "note", _first_line(text), text)


def _read_pdf(path: Path) -> Document:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = pypdf.PdfReader(path)
        pages = [_clean(page.extract_text()) for page in reader.pages]
        about = reader.metadata or pypdf.DocumentInformation()
        title = _clean(str(about.title or ""))
        authors = _clean(str(about.author or ""))
    except OSError as error:
        raise Declined(f"{path} cannot be read: {error.strerror}.") from None
    except Exception as error:  # a damaged or locked file can fail anywhere in the parser
        raise Declined(f"{path} is not a PDF that can be read: {error}.") from None
    blank = [number for number, text in enumerate(pages, 1) if len(text.strip()) < MIN_PAGE_CHARACTERS]
    if 2 * len(blank) > len(pages) or not pages:
        raise Declined(
            f"{path} has no text on {len(blank)} of its {len(pages)} pages, so it seems to be a scan. "
            "Add a text layer first, for example with ocrmypdf."
        )
    text = "\n\n".join(pages)
    unread = f"Page {listing(blank)} of {path.name} holds no text, and was not read." if blank else ""
    return Document(path.name, "paper", title.strip() or _first_line(text), text, authors.strip(), unread)


def _clean(text: str) -> str:
    """Put spaces in place of the control characters that a PDF's fonts leave behind."""
    return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)


def _first_line(text: str) -> str:
    return _clean(text.strip().partition("\n")[0]).strip("# ")[:200]
