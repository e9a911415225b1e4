"""WRF cases and GRIB files among the data. A case is a folder that holds namelist.wps and namelist.input."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

NAMELISTS = ("namelist.wps", "namelist.input")
DEPTH = 3  # folders below a root; an archive of climate data is far deeper, and is not searched again
File = tuple[str, str]  # a root's name, and the path below it


@dataclass
class Cases:
    folders: dict[str, Path] = field(default_factory=dict)  # by the case's name
    grib: dict[File, Path] = field(default_factory=dict)

    def forcing(self, case: str | None) -> dict[File, Path]:
        """The GRIB files in or below a case's folder. For one that has none, or for no case, all that there are."""
        own = {file: path for file, path in self.grib.items() if case and path.is_relative_to(self.folders[case])}
        return own or self.grib


def find_cases(roots: Mapping[str, Path]) -> Cases:
    cases = Cases()
    seen: set[Path] = set()
    for name, root in roots.items():
        files = [root] if root.is_file() else []
        for top, children, names in os.walk(root, followlinks=True):
            folder = Path(top)
            bundle = "manifest.json" in names and "Snakefile" in names
            deep = len(folder.relative_to(root).parts) >= DEPTH
            children[:] = [] if bundle or deep else sorted(child for child in children if child[0] != ".")
            if set(NAMELISTS) <= set(names) and folder not in cases.folders.values():
                taken = folder.name in cases.folders
                cases.folders[f"{folder.parent.name}/{folder.name}" if taken else folder.name] = folder
            files += [] if bundle else [folder / file for file in sorted(names) if file[0] != "."]
        for path in files:
            if _is_grib(path) and path.resolve() not in seen:
                seen.add(path.resolve())
                cases.grib[name, "" if path == root else str(path.relative_to(root))] = path
    return cases


def _is_grib(path: Path) -> bool:
    """By its first bytes, since GRIB files go by many names."""
    if path.suffix in (".nc", ".nc4") or not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            start = file.read(8)
    except OSError:
        return False
    return start[:4] == b"GRIB" and start[7:] in (b"\1", b"\2")
