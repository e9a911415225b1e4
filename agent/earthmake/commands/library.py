"""Adding to the user's library, and searching it."""

from pathlib import Path

from ..agents.journal import Journal
from ..agents.literature import Sources
from ..agents.model import Model
from ..bundle import read_manifest
from ..bundle.staleness import plan_was_edited
from ..config import yamlfile
from ..config.settings import Settings
from ..library.documents import read_document
from ..library.entries import Entry, add_entry, library_folder
from ..library.search import Hit
from ..runtime.core.errors import Declined


def add(library: Path, path: Path) -> Entry:
    """Add a paper, a note or a script. To add a bundle is to accept its plan, scripts and findings."""
    if path.is_dir():
        return _accept(library, path)
    document = read_document(path)
    return add_entry(library, document.kind, document.title, document.text, document.authors)


def search(query: str, count: int, settings: Settings) -> list[Hit]:
    model = Model(settings.model or "", settings.agents, Journal("search"))
    return Sources(model, library_folder(settings)).library(query, (), count)


def _accept(library: Path, bundle: Path) -> Entry:
    manifest = read_manifest(bundle)
    findings = bundle / "results" / "findings.json"
    if not findings.is_file() or plan_was_edited(bundle):
        raise Declined(f"{bundle} has no findings for its present plan. First: earthmake run {bundle}")
    # Code that is written in the plan needs no file of its own.
    scripts = [path for path in manifest["scripts"].values() if not path.startswith("scripts/")]
    scripts += manifest.get("style_sheets", [])  # a bundle of 0.1.0 has no such entry
    for path in scripts:
        if Path(path).is_absolute() or ".." in Path(path).parts:
            raise Declined(f"The manifest of {bundle} names a file outside it: {path}.")
    files = {path: yamlfile.read_text(bundle / path) for path in scripts}
    files["findings.json"] = findings.read_text("utf-8")
    return add_entry(library, "plan", manifest["question"], yamlfile.read_text(bundle / "plan.yaml"), files=files)
