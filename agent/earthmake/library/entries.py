"""The user's library: a folder of plain files for each paper, note, script or accepted plan."""

import hashlib
import logging
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ..config import yamlfile
from ..config.folders import home
from ..config.settings import Settings
from ..runtime.core.errors import Declined, unknown
from ..runtime.core.files import locked, make_durable, write_text

log = logging.getLogger(__name__)
ABOUT = "entry.yaml"
CONTENT = {"paper": "text.txt", "note": "text.txt", "script": "script.txt", "plan": "plan.yaml"}
MAX_BYTES = 20_000_000


@dataclass(frozen=True)
class Entry:
    folder: Path
    kind: str
    title: str  # of a plan, its question
    text: str
    authors: str = ""

    @property
    def name(self) -> str:
        return self.folder.name


def library_folder(settings: Settings) -> Path:
    return settings.library or home() / "library"


def entries(library: Path) -> list[Entry]:
    """Read every entry. One that a merge or an edit broke is named, and skipped."""
    found = []
    for about in sorted(library.glob(f"[!.]*/{ABOUT}")):
        try:
            found.append(_read(about.parent))
        except Declined as cause:
            log.warning("A library entry is skipped. %s", cause)
    return found


def add_entry(
    library: Path, kind: str, title: str, text: str, authors: str = "", files: dict[str, str] | None = None
) -> Entry:
    """Add an entry. The same text, or another plan for the same question, takes the place of the earlier one."""
    folder = library / _name(kind, title, text)
    about = {"kind": kind, "title": title}
    if authors:
        about["authors"] = authors
    files = (files or {}) | {CONTENT[kind]: text, ABOUT: yamlfile.dump(about)}
    library.mkdir(parents=True, exist_ok=True)
    # The entry is written beside its place and then renamed, so that nobody reads half of one.
    with locked(home() / "locks" / "entries"), tempfile.TemporaryDirectory(dir=library, prefix=".") as scratch:
        new = Path(scratch, "new")
        for path, content in files.items():
            write_text(new / path, content)
        if _contents(new) != _contents(folder):  # else a reader would miss it for a moment
            if folder.exists():
                folder.rename(Path(scratch, "old"))
            new.rename(folder)
            make_durable(folder)
        return _read(folder)


def _name(kind: str, title: str, text: str) -> str:
    """Name an entry by the first words of its title, and a checksum of what makes it the same as another."""
    identity = _wording(title) if kind == "plan" else text
    first_words = re.findall(r"[a-z0-9]+", title.lower())[:6]
    slug = "-".join(first_words)[:50].strip("-")
    return f"{slug or kind}-{hashlib.sha256(identity.encode()).hexdigest()[:6]}"


def _contents(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def remove_entry(library: Path, name: str) -> None:
    folders = {about.parent.name: about.parent for about in library.glob(f"*/{ABOUT}")}
    if name not in folders:
        raise Declined(unknown("library entry", name, folders))
    if folders[name].is_symlink():
        folders[name].unlink()
    else:
        shutil.rmtree(folders[name])


def accepted_plan(library: Path, question: str) -> Entry | None:
    """Find the plan that was accepted for this very question. Similarity never decides what is computed."""
    for entry in entries(library):
        if entry.kind == "plan" and _wording(entry.title) == _wording(question):
            return entry
    return None


def _wording(question: str) -> str:
    return " ".join(question.casefold().split()).rstrip("?.! ")


def _read(folder: Path) -> Entry:
    about = yamlfile.load(folder / ABOUT)
    kind = str(about.get("kind"))
    if kind not in CONTENT or not about.get("title"):
        raise Declined(f"{folder / ABOUT} needs a `title`, and a `kind` that is one of {', '.join(CONTENT)}.")
    if (folder / CONTENT[kind]).is_symlink():  # in a shared library, a link could send any local file to a model
        raise Declined(f"{folder / CONTENT[kind]} is a link, not a file.")
    text = yamlfile.read_text(folder / CONTENT[kind], MAX_BYTES)
    return Entry(folder, kind, str(about["title"]), text, str(about.get("authors") or ""))
