"""Parts of the jobs that read raw data, shared between bundles.

An entry's key holds the script but for its names, the code that it imports, the environment, how each item is read,
and each file's identity. Entries are whole or absent, and are checked before use.
"""

import ast
import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..core import stores
from ..core.files import atomic, checksum, digest

VARIABLE = "EARTHMAKE_CACHE"  # the folder; a plain Snakemake run, and `verify`, have none
MAX_ENTRY_BYTES = 2**28
MAX_BYTES = 5 * 2**30


def method_of(script: Path, imported: str) -> str:
    """Take a checksum of all that decides a result, besides the data. `imported` is that of the script's modules."""
    packages = sorted(path.name for path in Path(sys.prefix).glob("conda-meta/*.json"))
    tree = ast.parse(script.read_text("utf-8"))
    named = [checksum(file) for file in _named_files(tree)]
    return _digest([_anonymous(tree), named, imported, sys.prefix, packages])


def entry_for(method: str, reading: Any, files: Iterable[str]) -> Path | None:
    """Name the entry for a method on these files as they are now. There is none where no cache is in use."""
    if not os.environ.get(VARIABLE):
        return None
    identities = []
    try:
        for file in files:
            for stat in stores.stats(file):
                identities.append((os.path.realpath(file), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
    except OSError:  # the reader names the file, or it lies at an address
        return None
    return Path(os.environ[VARIABLE], _digest([method, reading, identities]))


def fetch(entry: Path, outputs: Sequence[str]) -> bool:
    """Copy an entry to the outputs. A damaged one is removed."""
    try:
        checksums = (entry / "sha256").read_text().split()
        for number, (output, expected) in enumerate(zip(outputs, checksums, strict=True)):
            with atomic(output, durable=False) as draft:
                shutil.copyfile(entry / str(number), draft)
                if checksum(draft) != expected:
                    raise ValueError
        entry.touch()
    except (OSError, ValueError):
        shutil.rmtree(entry, ignore_errors=True)
        return False
    return True


def keep(entry: Path, outputs: Sequence[str]) -> None:
    """Store the outputs as an entry. A cache that cannot be written costs only time."""
    if sum(Path(output).stat().st_size for output in outputs) > MAX_ENTRY_BYTES:
        return
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=entry.parent, prefix=".") as scratch:
            draft = Path(scratch, "entry")
            draft.mkdir()
            for number, output in enumerate(outputs):
                shutil.copyfile(output, draft / str(number))
            (draft / "sha256").write_text(" ".join(checksum(Path(output)) for output in outputs))
            draft.rename(entry)


def prune() -> None:
    """Remove the entries that were used longest ago. A full cache has many, so it is looked through once an hour."""
    if not os.environ.get(VARIABLE):
        return
    marker = Path(os.environ[VARIABLE], ".pruned")
    total = 0
    with suppress(OSError):
        if marker.exists() and time.time() - marker.stat().st_mtime < 3600:
            return
        marker.touch()
        for entry in sorted(marker.parent.glob("[!.]*"), key=lambda entry: -entry.stat().st_mtime):
            total += sum(file.stat().st_size for file in entry.iterdir())
            if total > MAX_BYTES:
                shutil.rmtree(entry, ignore_errors=True)


def _digest(parts: Any) -> str:
    return digest(json.dumps(parts))[:32]


def _anonymous(tree: ast.AST) -> str:
    """Describe a script with its values numbered, as another plan may call them otherwise."""
    numbers: dict[str, str] = {}
    for node in ast.walk(tree):
        match node:
            case ast.arg(arg=name) | ast.Name(id=name, ctx=ast.Store()):
                numbers.setdefault(name, f"#{len(numbers)}")
    for node in ast.walk(tree):
        match node:
            case ast.Name():
                node.id = numbers.get(node.id, node.id)
            case ast.arg():
                node.arg = numbers[node.arg]
            case ast.Return(value=ast.Dict(keys=outputs)):
                for output in outputs:
                    if isinstance(output, ast.Constant):
                        output.value = numbers.get(str(output.value), output.value)
    return ast.dump(tree)


def _named_files(tree: ast.AST) -> list[Path]:
    """List the files that a script names, such as a region's outline."""
    texts = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    return [Path(text) for text in texts if os.path.isfile(text)]  # noqa: PTH113  (it takes any text)
