"""The files that an installation had when it was finished, by which damage to it is known.

The list is kept in the file that marks it as finished, so that a purge cannot take one and leave the other.
"""

import json
import os
from pathlib import Path

from ..runtime.core.files import write_text

_CHANGING = ("__pycache__", "pkgs", "cache")


def take(folder: Path, mark: Path) -> None:
    """Write the size of each file into the mark."""
    sizes: dict[str, int] = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name not in _CHANGING]
        for name in files:
            path = Path(parent, name)
            sizes[str(path.relative_to(folder))] = path.lstat().st_size
    write_text(mark, json.dumps(sizes))


def lost(folder: Path, mark: Path) -> list[str]:
    """List the files that are gone or cut short. Of what a plain Snakemake run has built, none are known."""
    try:
        sizes = json.loads(mark.read_bytes() or "{}")
    except FileNotFoundError:
        return []
    except ValueError:
        return [mark.name]
    damaged = []
    for name, size in sizes.items():
        if not os.path.lexists(folder / name) or (folder / name).lstat().st_size < size:
            damaged.append(name)
    return damaged
