"""A bundle on disk. Writing one leaves unchanged files untouched, and never loses a foreign file or a hand edit."""

import json
import logging
import shutil
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from .. import FORMAT
from ..config import yamlfile
from ..config.folders import check_carriable
from ..hooks import every_pack
from ..runtime.core import stores
from ..runtime.core.errors import Declined, listing
from ..runtime.core.files import atomic, checksum, digest, write_text

log = logging.getLogger(__name__)
LEDGER = "emitted.sha256"  # what the compiler wrote, in the format of sha256sum
# Braces are read as wildcards. Conda's activation passes the rest through a shell, unquoted.
UNSAFE_IN_BUNDLE = "{}$`\\\"'"
NOT_WORKFLOW = (
    *("work", "results", "logs", "history"),
    *("config.yaml", "query.json", "tolerances.yaml", "ro-crate-metadata.json", "report.html", LEDGER),
)
GENERATED = ("scripts/", "rules/", "envs/", "profiles/", "report/", "Snakefile", "README.md", "manifest.json")
CONFIG_HEADER = "# Where things are on this machine. No other file of the bundle holds a path from outside.\n"


def is_bundle(folder: Path) -> bool:
    return (folder / LEDGER).is_file()


def check_target(folder: Path) -> None:
    """Decline a folder that a bundle must not be written to."""
    check_carriable(folder.resolve(), "a bundle", UNSAFE_IN_BUNDLE)
    if folder.exists() and not is_bundle(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise Declined(f"{folder} exists and is not a bundle, so it is left alone. Choose a new or empty folder.")


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads((folder / "manifest.json").read_text("utf-8"))
        version = int(manifest["format"])
    except (OSError, ValueError, KeyError, TypeError):
        raise Declined(f"{folder} is not a bundle: it has no readable manifest.json.") from None
    if version > FORMAT:
        raise Declined(f"{folder} has format {version}, and this Earthmake reads format {FORMAT}. Upgrade it.")
    return manifest


def every_source(manifest: dict[str, Any]) -> dict[str, Any]:
    """Give the plan's sources, and those that only its variants read."""
    return {**manifest["sources"], **manifest.get("robustness", {}).get("sources", {})}


def read_config(folder: Path) -> dict[str, Any]:
    return yamlfile.load(folder / "config.yaml") if (folder / "config.yaml").is_file() else {}


def write_config(folder: Path, config: dict[str, Any]) -> None:
    write_text(folder / "config.yaml", CONFIG_HEADER + yamlfile.dump(config))


def workflow_paths(folder: Path) -> list[str]:
    """List the workflow's files, by the compiler or by hand: all but its settings and what runs leave."""
    paths = {path for path in read_ledger(folder) if (folder / path).is_file()}
    others = {*NOT_WORKFLOW, *(pack.name for pack in every_pack())}
    for entry in folder.iterdir():
        if entry.name in others or entry.name.startswith("."):
            continue
        for file in entry.rglob("*") if entry.is_dir() else [entry]:
            if file.is_file() and "__pycache__" not in file.parts:
                paths.add(str(file.relative_to(folder)))
    return sorted(paths)


def own_rules(folder: Path) -> list[str]:
    """List the user's rule files, which rules/own.smk includes: those in rules/ that the compiler did not write."""
    compiled = read_ledger(folder)
    paths = (f"rules/{file.name}" for file in sorted(folder.glob("rules/[!.]*.smk")))
    return [path for path in paths if path not in compiled]


def data_roots(folder: Path) -> dict[str, Path]:
    roots = read_config(folder).get("data") or {}
    if not isinstance(roots, dict):
        raise Declined(f"{folder / 'config.yaml'}: `data` must map each root's name to its path.")
    return {name: stores.locate(folder.absolute(), str(path)) for name, path in roots.items()}


def write_bundle(
    folder: Path, files: dict[str, bytes], config: dict[str, Any], own: tuple[str, ...] = (), force: bool = False
) -> None:
    """Write or update a bundle. `own` names files whose edits this compile has read, such as its plan."""
    check_target(folder)
    recorded = read_ledger(folder)
    wanted = {path: digest(content) for path, content in files.items()}
    on_disk = {path: checksum(folder / path) for path in {*recorded, *files} if (folder / path).is_file()}
    changed = _to_change(on_disk, recorded, wanted)

    replaced = {path: on_disk[path] for path in changed & on_disk.keys() - set(own)}
    if typed := _worth_keeping(folder, replaced, recorded, files, force):
        kept = _keep_copies(folder, typed)
        if not force:  # which says so itself
            log.warning("This replaces %s. A copy of what was there is in %s.", listing(typed), kept)
    if not recorded:
        _write_ledger(folder, wanted)  # first, so that a folder left half written is known as a bundle
    if "manifest.json" in replaced:
        _withdraw_results(folder, files)
    _apply(folder, changed, files)
    if recorded != wanted:
        _write_ledger(folder, wanted)
    present = read_config(folder)
    if present | config != present:
        write_config(folder, present | config)


def _to_change(on_disk: dict[str, str], recorded: dict[str, str], wanted: dict[str, str]) -> set[str]:
    """Find the paths to write or remove, from the checksums that they have, had when compiled, and should have."""
    changed = set()
    for path in {*on_disk, *wanted}:
        # A site adapts its profiles, as it does config.yaml.
        is_adapted = path.startswith("profiles/") and path in on_disk and on_disk[path] != recorded.get(path)
        if not is_adapted and on_disk.get(path) != wanted.get(path):
            changed.add(path)
    return changed


def _worth_keeping(
    folder: Path, replaced: dict[str, str], recorded: dict[str, str], files: dict[str, bytes], force: bool
) -> list[str]:
    """Find the replaced files that someone may have typed. Edits that were never compiled need `force`."""
    edited = sorted(path for path, found in replaced.items() if found != recorded.get(path))
    if edited and not force:
        raise Declined(
            f"{folder} has hand edits that this would overwrite: {listing(edited)}. Choose another folder, "
            "or use `earthmake compile --force`, which keeps a copy of them in history/."
        )
    # Once an edit of the plan or its scripts has been compiled, the ledger no longer tells it from what was there.
    typed = [path for path in replaced if path in files and not path.startswith(GENERATED)]
    return sorted({*edited, *typed})


def _keep_copies(folder: Path, paths: list[str]) -> Path:
    kept = folder / "history" / f"edits-{datetime.now(UTC):%Y%m%dT%H%M%S.%f}"
    for path in paths:
        with atomic(kept / path) as draft:
            shutil.copyfile(folder / path, draft)
    return kept


def _apply(folder: Path, changed: set[str], files: dict[str, bytes]) -> None:
    # The plan first and the manifest last, so that a bundle left half written is compiled again before it runs.
    for path in sorted(changed, key=lambda path: (path != "plan.yaml", path == "manifest.json", path)):
        if path in files:
            with atomic(folder / path, durable=not path.startswith("scripts/packages/")) as draft:
                draft.write_bytes(files[path])
        elif path.startswith(GENERATED):  # a user's script file stays
            _remove(folder, path)


def _remove(folder: Path, path: str) -> None:
    """Remove a file of the bundle, with the byte code beside it and the folders that this leaves empty."""
    file = folder / path
    file.unlink()
    shutil.rmtree(file.with_name("__pycache__"), ignore_errors=True)
    for parent in Path(path).parents[:-1]:
        if any((folder / parent).iterdir()):
            break
        (folder / parent).rmdir()


def _withdraw_results(folder: Path, files: dict[str, bytes]) -> None:
    """Remove the answer to the plan that is being replaced. The work behind it stays."""
    figures = {figure["name"] for figure in json.loads(files["manifest.json"])["figures"]}
    try:
        gone = {figure["name"] for figure in read_manifest(folder).get("figures", ())} - figures
    except Declined:
        gone = set()
    for path in (folder / "results" / "figures").glob("*"):
        if path.stem in gone and path.is_dir():
            shutil.rmtree(path)
        elif path.stem in gone:
            path.unlink()
    for name in ("findings.json", "report.html", "answer.txt", "references.bib", "verdict.json", "next-plan.yaml"):
        (folder / "results" / name).unlink(missing_ok=True)
    for suffix in (".json", ".png", ".pdf"):
        (folder / "results" / f"robustness{suffix}").unlink(missing_ok=True)


def read_ledger(folder: Path) -> dict[str, str]:
    """Read the checksum of each file as the compiler wrote it."""
    if not is_bundle(folder):
        return {}
    ledger = {}
    for line in (folder / LEDGER).read_text("utf-8").splitlines():
        sha, _, path = line.partition("  ")
        # Listed files may be removed, so a stranger's ledger must not lead out of the bundle.
        if path and ".." not in Path(path).parts and not path.startswith("/"):
            ledger[path] = sha
    return ledger


def _write_ledger(folder: Path, digests: dict[str, str]) -> None:
    write_text(folder / LEDGER, "".join(f"{sha}  {path}\n" for path, sha in sorted(digests.items())))
