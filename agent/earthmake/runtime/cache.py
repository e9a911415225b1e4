"""Results of the jobs that read raw data, shared between bundles.

An entry's key holds the script but for its names, how each item is read, each file's identity, the runtime's code and
the environment. Entries are whole or absent, and are checked before use.
"""

import ast
import hashlib
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from .files import atomic, checksum

VARIABLE = "EARTHMAKE_CACHE"  # the folder; a plain Snakemake run, and `verify`, have none
MOST_ENTRY_BYTES, MOST_BYTES = 2**28, 5 * 2**30


def entry_for(script: str, stamp: str, files: Iterable[str]) -> Path | None:
    if not os.environ.get(VARIABLE):
        return None
    stats = [(os.path.realpath(file), Path(file).stat()) for file in files]
    identities = [(path, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for path, stat in stats]
    key = json.dumps([_anonymous(script), stamp, identities, sys.prefix])
    return Path(os.environ[VARIABLE], hashlib.sha256(key.encode()).hexdigest()[:32])


def fetch(entry: Path, outputs: Sequence[str]) -> bool:
    """Copy an entry to the outputs. A damaged one is removed."""
    try:
        for number, (output, expected) in enumerate(zip(outputs, (entry / "sha256").read_text().split(), strict=True)):
            with atomic(output) as draft:
                shutil.copyfile(entry / str(number), draft)
                if checksum(draft) != expected:
                    raise ValueError
        entry.touch()
    except (OSError, ValueError):
        shutil.rmtree(entry, ignore_errors=True)
        return False
    return True


def keep(entry: Path, outputs: Sequence[str]) -> None:
    """A cache that cannot be written costs only time."""
    if sum(Path(output).stat().st_size for output in outputs) > MOST_ENTRY_BYTES:
        return
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=entry.parent, prefix=".") as scratch:
            (draft := Path(scratch, "entry")).mkdir()
            for number, output in enumerate(outputs):
                shutil.copyfile(output, draft / str(number))
            (draft / "sha256").write_text(" ".join(checksum(Path(output)) for output in outputs))
            draft.rename(entry)
        _prune(entry.parent)


def _prune(folder: Path) -> None:
    """Remove the entries that were used longest ago."""
    total = 0
    for entry in sorted(folder.glob("[!.]*"), key=lambda entry: -entry.stat().st_mtime):
        total += sum(file.stat().st_size for file in entry.iterdir())
        if total > MOST_BYTES:
            shutil.rmtree(entry, ignore_errors=True)


def _anonymous(script: str) -> str:
    """The script with its values numbered, as another plan may call them otherwise, and the files that it names."""
    tree, numbers = ast.parse(script), dict[str, str]()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            numbers.setdefault(node.id, f"#{len(numbers)}")
    named = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = numbers.get(node.id, node.id)
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "write":
            for keyword in node.keywords:
                keyword.arg = numbers.get(str(keyword.arg), keyword.arg)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and os.path.isfile(node.value):  # noqa: PTH113
            named.append(checksum(Path(node.value)))
    return ast.dump(tree) + "".join(named)
