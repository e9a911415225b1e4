"""The record that a finished folder keeps, by which a file that was changed afterwards is known."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ....runtime.core.errors import Declined
from ....runtime.core.files import checksum

RECORD = ".finished.json"
COMPUTED_TABLES = ("qr_acr_q*.dat", "freezeH2O.dat")
INPUT_FILES = "wrf*_d??"  # wrfinput, wrfbdy, wrflowinp and the files for nudging
# What one program writes for another to read. wrfout is not among them, since users compress and thin it.
INTERMEDIATE = ("geo_em.*", "FILE:*", "met_em.*", INPUT_FILES, "wrfrst_*", *COMPUTED_TABLES)
Record = dict[str, Any]


def read_json(path: str | Path) -> Record:
    record: Record = json.loads(Path(path).read_text("utf-8"))
    return record


def files_in(folder: Path, *patterns: str) -> list[Path]:
    """List a folder's files, pattern by pattern."""
    paths = []
    for pattern in patterns:
        paths += sorted(folder.glob(pattern))
    return paths


def intermediate_files(folder: Path) -> list[Path]:
    return sorted(files_in(folder, *INTERMEDIATE))


def fingerprints(folder: Path) -> dict[str, Record]:
    """Describe each intermediate file of a folder. A link is described by where it leads."""
    described: dict[str, Record] = {}
    for path in intermediate_files(folder):
        if path.is_symlink():
            described[path.name] = {"link": str(path.readlink())}
        else:
            described[path.name] = {"sha256": checksum(path), "state": _state(path)}
    return described


def verified(paths: Iterable[Path], thorough: bool = True) -> list[Path]:
    """Return these files of finished folders, and decline any that is not as its job left it.

    Unless `thorough`, a file with its recorded size and time is trusted without being read.
    """
    paths = list(paths)
    records: dict[Path, Record] = {}
    for path in paths:
        places = [path]
        if thorough and path.is_symlink():  # a link is only as good as the file that it leads to
            places.append(path.resolve())
        for place in places:
            folder = place.parent
            if folder not in records:
                records[folder] = read_json(folder / RECORD) if (folder / RECORD).exists() else {}
            if "files" in records[folder] and _differs(place, records[folder]["files"].get(place.name), thorough):
                raise Declined(
                    f"{place} was changed or added after its job had finished, so a run from it would not be the "
                    f"experiment that the plan describes. Undo that, or remove {folder} to have it made again. "
                    "To change a run, use a treatment or `tables` in plan.yaml."
                )
    return paths


def _differs(path: Path, recorded: Record | None, thorough: bool) -> bool:
    if recorded is None:
        return True
    if "link" in recorded and path.is_symlink():
        return bool(recorded["link"] != str(path.readlink()))
    if not path.exists():  # the program that needs it says so
        return False
    if "link" in recorded:  # a copy of the bundle may have files in place of links
        original = path.parent / recorded["link"]
        return not original.exists() or checksum(path) != checksum(original)
    if not thorough and _state(path) == recorded["state"]:
        return False
    return bool(checksum(path) != recorded["sha256"])


def _state(path: Path) -> list[int]:
    stat = path.stat()
    return [stat.st_size, stat.st_mtime_ns]
