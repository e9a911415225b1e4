"""WRF output among the data: known by its header, and sorted into experiments and members by its paths."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import xarray as xr

from ...catalog import Catalog
from ...catalog.records import member_order
from ...runtime.core.errors import Declined
from ...runtime.core.periods import Period, ordinal_of
from ...runtime.io.readers.opening import opened_netcdf
from ..runtime.readers.wrfout import header_of, is_wrfout, load, read_times
from .caching import once_per_catalog
from .periods import spanning

DATASET, ONLY_MEMBER = "WRF", "base"
# What WRF itself puts in a name: the stream, the domain and the first time.
_WRF_PART = re.compile(
    r"wrfout|(?<![a-z\d])d\d\d(?!\d)|\d{4}-?\d\d-?\d\d(?:[_T-]?\d\d(?:(?:[:_.-]|%3A)?\d\d){0,2})?|\.nc4?$", re.I
)
_MEMBER = re.compile(r"(?<![a-z\d])(?:member|mem|seed|noise|ens|m)[-_]?\d+(?![a-z\d])", re.I)
_BUNDLE_RUN = re.compile(r"(.+)-(\d+)-([0-9a-f]{10})")  # a folder of wrf/runs/: experiment, member and checksum
_COMMON_FOLDERS = ("run", "out", "output", "outputs", "wrf", "em_real")  # folders that every experiment may have


@dataclass(frozen=True)
class OutputFile:
    root: str
    path: str
    domain: str
    start: str  # of its run
    grid: str  # its size and projection
    period: Period
    variables: frozenset[str]


Groups = dict[tuple[str, str, str], list[OutputFile]]  # by experiment, member and start


@dataclass(frozen=True)
class OutputRun:
    """The files of one domain of one run."""

    experiment: str
    member: str
    domain: str
    files: tuple[OutputFile, ...]

    @property
    def keys(self) -> dict[str, str]:
        return {"dataset": DATASET, "experiment": self.experiment, "member": self.member, "domain": self.domain}

    @property
    def period(self) -> Period:
        return spanning(file.period for file in self.files)

    @property
    def start(self) -> str:
        """When the simulation began, as in 2020-09-01T00:00. The files may start later."""
        return self.files[0].start[:16].replace("_", "T")

    def open(self, roots: Mapping[str, Path]) -> xr.DataArray:
        """Read the times and the grid."""
        return load([str(roots[file.root] / file.path) for file in self.files], lazy=True)


@once_per_catalog
def runs_in(catalog: Catalog) -> list[OutputRun]:
    """Find the runs in WRF's output files.

    A run's files are those that differ only in what WRF puts in a name, or that continue each other in time.
    """
    files, _ = _read_headers(catalog)
    groups: Groups = defaultdict(list)
    for root in catalog.roots:
        _add_root(groups, [file for file in files if file.root == root], catalog.roots)
    groups = _with_parts_joined(groups)
    runs = []
    for (experiment, member, start), of_run in groups.items():
        # Of runs with one name and several starts, the only one in the first root keeps the plain name.
        roots = [others[0].root for key, others in groups.items() if key[:2] == (experiment, member)]
        if of_run[0].root != roots[0] or roots.count(roots[0]) > 1:
            experiment += "_" + re.sub(r"[^0-9]", "", start)[:12]
        by_domain = defaultdict(list)
        for file in sorted(of_run, key=lambda file: file.period):
            by_domain[file.domain].append(file)
        for domain, of_domain in by_domain.items():
            runs.append(OutputRun(experiment, member, domain, tuple(of_domain)))
    return sorted(runs, key=lambda run: (run.experiment, member_order(run.member), run.domain))


def unreadable_output(catalog: Catalog) -> list[str]:
    """Say why any of WRF's output files cannot be read."""
    return _read_headers(catalog)[1]


def summarise_runs(catalog: Catalog) -> list[dict[str, Any]]:
    """Give a row for `earthmake data` for each experiment and domain."""
    groups = defaultdict(list)
    for run in runs_in(catalog):
        groups[run.experiment, run.domain, str(run.period)].append(run)
    rows = []
    for (experiment, domain, period), runs in groups.items():
        row = {
            "dataset": DATASET,
            "experiment": experiment,
            "variable": f"wrfout {domain}",
            "frequency": "instant",
            "period": period,
            "members": [run.member for run in runs],
            "gaps": [],
            "grids": [domain],
            "versions": [],
            "files": sum(len(run.files) for run in runs),
        }
        rows.append(row)
    return rows


@once_per_catalog
def _read_headers(catalog: Catalog) -> tuple[list[OutputFile], list[str]]:
    """Describe each history file, and say why any cannot be read."""
    files = []
    unreadable = []
    for root, path in catalog.others.get("wrf_output", []):
        try:
            with opened_netcdf(catalog.roots[root] / path) as file:
                if is_wrfout(file):
                    files.append(_describe(file, root, path))
        except Declined as cause:
            unreadable.append(str(cause))
    return files, unreadable


def _describe(file: Any, root: str, path: str) -> OutputFile:
    header = header_of(file)
    times = [ordinal_of(time) for time in read_times(file)]
    return OutputFile(
        root=root,
        path=path,
        domain=f"d{header['domain']:02}",
        start=header["start"],
        grid=f"{header['shape']} {header['projection']}",
        period=Period(min(times), max(times) + 1),
        variables=frozenset(file.variables),
    )


def _add_root(runs: Groups, files: list[OutputFile], roots: Mapping[str, Path]) -> None:
    """Name the runs of one root by its own paths, so that no later root renames them.

    A name that a run in another folder has already gets the folders in which the two differ before it.
    """
    folders = {key[:2]: (roots[first.root] / first.path).parent for key, (first, *_) in runs.items()}
    paths = [roots[file.root] / file.path for file in files]
    for file, path, (experiment, member) in zip(files, paths, _labels(paths), strict=True):
        if taken := folders.get((experiment, member)):
            folder = path.parents[2] if _BUNDLE_RUN.fullmatch(path.parent.parent.name) else path.parent
            differing = [_tidy(part) for part in folder.parts if part not in taken.parts]
            experiment = "_".join([*filter(None, differing), experiment])
        runs[experiment, member, file.start].append(file)


def _labels(paths: list[Path]) -> Iterator[tuple[str, str]]:
    """Name the experiment and the member of each file."""
    if not paths:
        return
    shared_folders = set.intersection(*(set(path.parent.parts) for path in paths))
    in_bundle = [_BUNDLE_RUN.fullmatch(path.parent.parent.name) for path in paths]
    # A bundle keeps the output of its earlier plans too, under the same names with other checksums.
    checksums = defaultdict(set)
    for run in filter(None, in_bundle):
        checksums[run[1], run[2]].add(run[3])
    for path, folder in zip(paths, in_bundle, strict=True):
        if not folder:
            yield _labels_from_path(path, shared_folders)
            continue
        experiment, member, checksum = folder.groups()
        if len(checksums[experiment, member]) > 1:
            experiment += f"_{checksum}"
        yield experiment, member


def _labels_from_path(path: Path, shared_folders: set[str]) -> tuple[str, str]:
    """Name a run by its file's name and the folders that not all files share, or else by its nearest folder."""
    telling = [part for part in path.parent.parts if part not in shared_folders]
    text = "_".join(_WRF_PART.sub("", part) for part in (*telling, path.name))
    numbered = _MEMBER.search(text) or _MEMBER.fullmatch(path.parent.name)
    member = numbered[0] if numbered else ONLY_MEMBER
    folders = [part for part in reversed(path.parent.parts[1:]) if part.lower() not in _COMMON_FOLDERS]
    for candidate in (text, *folders):
        if experiment := _tidy(candidate):
            return experiment, member
    return "run", member


def _tidy(text: str) -> str:
    """Take the stream, domain, time and member out of a name, with the separators that they leave."""
    rest = _MEMBER.sub("", _WRF_PART.sub("", text))
    return re.sub(r"[_\s]{2,}", "_", rest).strip("_-. ")


def _with_parts_joined(runs: Groups) -> Groups:
    """Join runs such as part1 and part2, where each starts when the last has ended."""
    alike: dict[tuple[str, str, str], Groups] = defaultdict(dict)
    for (experiment, member, start), files in runs.items():
        stem = _tidy(re.sub(r"\d+", "", experiment)) or "run"
        alike[stem, member, start][experiment, member, start] = files
    joined = {}
    for key, parts in alike.items():
        if len(parts) > 1 and _continue_each_other(list(parts.values())):
            joined[key] = list(chain.from_iterable(parts.values()))
        else:
            joined |= parts
    return joined


def _continue_each_other(parts: list[list[OutputFile]]) -> bool:
    periods = []
    grids = set()
    for files in parts:
        periods.append(spanning(file.period for file in files))
        grids.add(frozenset((file.domain, file.grid) for file in files))
    for before, after in pairwise(sorted(periods)):
        # A restart may write its first time again, so one time can be in both.
        if before.start == after.start or before.stop - 1 > after.start:
            return False
    return len(grids) == 1
