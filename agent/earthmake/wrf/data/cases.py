"""WRF cases and GRIB files among the data. A case is a folder that holds namelist.wps and namelist.input."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ...catalog import Catalog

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
        found: dict[Path, tuple[File, Path]] = {}
        for name, root in self.roots.items():
            for path in filter(_is_grib, _near_top(root)):
                found.setdefault(path.resolve(), ((name, "" if path == root else str(path.relative_to(root))), path))
        return dict(found.values())

    def forcing(self, case: str | None) -> dict[File, Path]:
        """List the GRIB files in or below a case's folder, or all files if it has none or there is no case."""
        own = {file: path for file, path in self.grib.items() if case and path.is_relative_to(self.folders[case])}
        return own or self.grib


def cases_in(catalog: Catalog) -> Cases:
    """Return what WRF can be run from."""
    if "wrf_cases" not in catalog.of_packs:
        catalog.of_packs["wrf_cases"] = find_cases(catalog.roots, catalog.others.get("wrf_case", []))
    cases: Cases = catalog.of_packs["wrf_cases"]
    return cases


def find_cases(roots: Mapping[str, Path], with_namelist: Iterable[File]) -> Cases:
    cases = Cases(roots)
    for folder in (roots[root] / path for root, path in with_namelist):
        if all((folder / name).is_file() for name in NAMELISTS):
            names = ("/".join(folder.parts[-depth:]) for depth in range(1, len(folder.parts) + 1))
            cases.folders[next(name for name in names if name not in cases.folders)] = folder
    return cases


def _near_top(root: Path) -> Iterator[Path]:
    if root.is_file():
        yield root
    for top, children, names in os.walk(root, followlinks=True):
        bundle = "manifest.json" in names and "Snakefile" in names
        deep = len(Path(top).relative_to(root).parts) >= DEPTH
        children[:] = [] if bundle or deep else sorted(child for child in children if child[0] != ".")
        yield from () if bundle else (Path(top, name) for name in sorted(names) if name[0] != ".")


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
