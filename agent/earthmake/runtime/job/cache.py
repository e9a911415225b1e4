"""Parts of the jobs that read raw data, shared between bundles.

An entry's key holds the script but for its names, how each item is read, each file's identity, the code that the
script imports, and the environment. Entries are whole or absent, and are checked before use.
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

from ..core.files import atomic, checksum, digest

VARIABLE = "EARTHMAKE_CACHE"  # the folder; a plain Snakemake run, and `verify`, have none
MOST_ENTRY_BYTES, MOST_BYTES = 2**28, 5 * 2**30


def method_of(script: Path, imported: str) -> str:
    """Take a checksum of all that decides a result, besides the data. `imported` is that of the script's modules."""
    packages = sorted(path.name for path in Path(sys.prefix).glob("conda-meta/*.json"))
    return _digest([_anonymous(script.read_text("utf-8")), imported, sys.prefix, packages])


def entry_for(method: str, reading: Any, files: Iterable[str]) -> Path | None:
    if not os.environ.get(VARIABLE):
        return None
    try:
        stats = [(os.path.realpath(file), Path(file).stat()) for file in files]
    except OSError:  # the reader names the file
        return None
    identities = [(path, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for path, stat in stats]
    return Path(os.environ[VARIABLE], _digest([method, reading, identities]))


def fetch(entry: Path, outputs: Sequence[str]) -> bool:
    """Copy an entry to the outputs. A damaged one is removed."""
    try:
        for number, (output, expected) in enumerate(zip(outputs, (entry / "sha256").read_text().split(), strict=True)):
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


def prune() -> None:
    """Remove the entries that were used longest ago. A full cache has many, so it is looked through once an hour."""
    if not os.environ.get(VARIABLE):
        return
    marker, total = Path(os.environ[VARIABLE], ".pruned"), 0
    with suppress(OSError):
        if marker.exists() and time.time() - marker.stat().st_mtime < 3600:
            return
        marker.touch()
        for entry in sorted(marker.parent.glob("[!.]*"), key=lambda entry: -entry.stat().st_mtime):
            total += sum(file.stat().st_size for file in entry.iterdir())
            if total > MOST_BYTES:
                shutil.rmtree(entry, ignore_errors=True)


def _digest(parts: Any) -> str:
    return digest(json.dumps(parts))[:32]


def _anonymous(script: str) -> str:
    """The script with its values numbered, as another plan may call them otherwise, and the files that it names."""
    tree = ast.parse(script)
    nodes = list(ast.walk(tree))
    made = [node.arg for node in nodes if isinstance(node, ast.arg)]
    made += [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    numbers = {name: f"#{number}" for number, name in enumerate(dict.fromkeys(made))}
    named = []
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = numbers.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = numbers[node.arg]
        elif isinstance(node, ast.Return) and isinstance(node.value, ast.Dict):
            for key in (key for key in node.value.keys if isinstance(key, ast.Constant)):
                key.value = numbers.get(str(key.value), key.value)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and os.path.isfile(node.value):  # noqa: PTH113
            named.append(checksum(Path(node.value)))
    return ast.dump(tree) + "".join(named)
