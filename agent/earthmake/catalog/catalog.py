"""The catalog of the data under a set of named roots."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..runtime.errors import Declined
from .cases import Cases, find_cases
from .identify import SUFFIXES, identify
from .records import Record, Run, member_order


@dataclass
class Catalog:
    roots: dict[str, Path]
    records: list[Record] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)

    @classmethod
    def scan(cls, paths: Iterable[Path] | Mapping[str, Path]) -> "Catalog":
        """Find the data in these folders and files. A file that cannot be read is noted, and the scan goes on."""
        catalog = cls(dict(paths) if isinstance(paths, Mapping) else _named(paths))
        seen: set[str] = set()
        for name, root in catalog.roots.items():
            if not root.exists():
                raise Declined(f"The data path {root} does not exist.")
            for path in _walk(root, seen):
                try:
                    catalog.records += [record._replace(root=name) for record in identify(root, path)]
                except Declined as cause:
                    catalog.unreadable.append(str(cause))
        return catalog

    @cached_property
    def runs(self) -> list[Run]:
        grouped: dict[tuple[str, ...], dict[str, Record]] = defaultdict(dict)
        for r in self.records:
            key = (r.dataset, r.experiment, r.member, r.variable, r.frequency, r.table, r.grid, r.version)
            grouped[key][f"{r.root}/{r.path}"] = r
        runs = [Run(tuple(sorted(files.values(), key=_file_order))) for files in grouped.values()]
        return sorted(
            runs, key=lambda run: (run.first.dataset.lower(), run.first.experiment, member_order(run.first.member))
        )

    @cached_property
    def cases(self) -> Cases:
        """What WRF can be run from."""
        return find_cases(self.roots)

    def values(self, facet: str) -> list[str]:
        """The datasets, experiments, members or variables that there are."""
        return list(dict.fromkeys(filter(None, (getattr(run.first, facet) for run in self.runs))))

    def locate(self, record: Record) -> Path:
        return self.roots[record.root] / record.path


def _file_order(record: Record) -> tuple[int, str]:
    return record.period.start if record.period else 0, record.path


def _named(paths: Iterable[Path]) -> dict[str, Path]:
    """A short name for each root, under which a bundle's config.yaml lists it."""
    roots: dict[str, Path] = {}
    for path in dict.fromkeys(Path(os.path.normpath(path.expanduser().absolute())) for path in paths):
        stem = re.sub(r"[^a-z0-9]+", "_", path.stem.lower()).strip("_")[:30]
        stem = stem if stem[:1].isalpha() else f"data_{stem}"
        roots[stem if stem not in roots else f"{stem}_{len(roots) + 1}"] = path
    return roots


def _walk(root: Path, seen: set[str]) -> Iterator[str]:
    """Each data file once, however many links or roots lead to it. A root that is a file has the path ''."""
    if root.is_file():
        yield ""
        return
    for folder, children, names in os.walk(root, followlinks=True):
        if (real := os.path.realpath(folder)) in seen or ("manifest.json" in names and "Snakefile" in names):
            children.clear()
            continue
        seen.add(real)
        children[:] = sorted((c for c in children if c[0] != "."), key=lambda c: (Path(folder, c).is_symlink(), c))
        relative = Path(folder).relative_to(root)
        yield from (str(relative / name) for name in sorted(names) if name.endswith(SUFFIXES) and name[0] != ".")
