"""WRF cases and GRIB files among the data. A case is a folder that holds namelist.wps and namelist.input."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ...catalog import Catalog
from .caching import once_per_catalog

NAMELISTS = ("namelist.wps", "namelist.input")
DEPTH = 3  # folders below a root; an archive of climate data is far deeper, and is not searched again
File = tuple[str, str]  # a root's name, and the path below it


@dataclass
class Cases:
    roots: Mapping[str, Path]
    folders: dict[str, Path] = field(default_factory=dict)  # by the case's name

    @cached_property
    def grib(self) -> dict[File, Path]:
        """Find the GRIB files. That waits until WRF needs them, since GRIB files have to be opened to be known."""
        found: dict[File, Path] = {}
        seen = set()  # links and nested roots lead to a file twice
        for name, root in self.roots.items():
            for path in filter(_is_grib, _near_top(root)):
                if path.resolve() not in seen:
                    seen.add(path.resolve())
                    below_root = "" if path == root else str(path.relative_to(root))
                    found[name, below_root] = path
        return found

    def forcing(self, case: str | None) -> dict[File, Path]:
        """List the GRIB files in or below a case's folder, or all files if it has none or there is no case."""
        if not case:
            return self.grib
        of_case = {file: path for file, path in self.grib.items() if path.is_relative_to(self.folders[case])}
        return of_case or self.grib


@once_per_catalog
def cases_in(catalog: Catalog) -> Cases:
    """Find what WRF can be run from. A case is named for its folder, with as many parents as make the name unique."""
    cases = Cases(catalog.roots)
    for root, path in catalog.others.get("wrf_case", []):
        folder = catalog.roots[root] / path
        if not all((folder / name).is_file() for name in NAMELISTS):
            continue
        for depth in range(1, len(folder.parts) + 1):
            name = "/".join(folder.parts[-depth:])
            if name not in cases.folders:
                cases.folders[name] = folder
                break
    return cases


def _near_top(root: Path) -> Iterator[Path]:
    """List the visible files down to `DEPTH` folders below a root."""
    if root.is_file():
        yield root
    for top, children, names in os.walk(root, followlinks=True):
        if "manifest.json" in names and "Snakefile" in names:  # a bundle, which links to the forcing of its runs
            children.clear()
            continue
        if len(Path(top).relative_to(root).parts) >= DEPTH:
            children.clear()
        children[:] = sorted(child for child in children if not child.startswith("."))
        yield from (Path(top, name) for name in sorted(names) if not name.startswith("."))


def _is_grib(path: Path) -> bool:
    """Tell by its first bytes, since GRIB files go by many names."""
    if path.suffix in (".nc", ".nc4") or not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            start = file.read(8)
    except OSError:
        return False
    return start[:4] == b"GRIB" and start[7:] in (b"\1", b"\2")
