"""The folders in which a rule of the bundle leaves NetCDF files."""

from collections.abc import Sequence
from pathlib import Path


def listed(paths: Sequence[str]) -> list[Path]:
    """List the files, with a folder's in place of the folder."""
    files = []
    for path in map(Path, paths):
        files += sorted(path.glob("*.nc")) if path.is_dir() else [path]
    return files
