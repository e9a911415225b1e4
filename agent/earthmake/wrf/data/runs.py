"""WRF output among the data: known by its header, and told apart into experiments and members by its paths."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from ...catalog import Catalog
from ...catalog.records import member_order
from ...runtime.core.errors import Declined
from ...runtime.core.periods import Period, ordinal_of
from ...runtime.io.readers.opening import opened_netcdf
from ..runtime.readers.wrfout import header_of, is_wrfout, read_times

DATASET, ONLY_MEMBER = "WRF", "base"
# What WRF itself puts in a name: the stream, the domain and the first time.
_WRF_PART = re.compile(
    r"wrfout|(?<![a-z\d])d\d\d(?!\d)|\d{4}-?\d\d-?\d\d(?:[_T-]?\d\d(?:(?:[:_.-]|%3A)?\d\d){0,2})?|\.nc4?$", re.I
)
_MEMBER = re.compile(r"(?<![a-z\d])(?:member|mem|seed|noise|ens|m)[-_]?\d+(?![a-z\d])", re.I)
_OWN_RUN = re.compile(r"(.+)-(\d+)-([0-9a-f]{10})")  # a folder of wrf/runs/: experiment, member and checksum
_ANY_RUN = ("run", "out", "output", "outputs", "wrf", "em_real")  # folders that every experiment may have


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
        return Period(min(file.period.start for file in self.files), max(file.period.stop for file in self.files))


def runs_in(catalog: Catalog) -> tuple[list[OutputRun], list[str]]:
    """Return the runs in WRF's output files, and why any of those files cannot be read."""
    if "wrf_runs" not in catalog.of_packs:
        catalog.of_packs["wrf_runs"] = find_runs(catalog.others.get("wrf_output", []), catalog.roots)
    runs, unreadable = catalog.of_packs["wrf_runs"]
    return runs, unreadable


def summarise_runs(catalog: Catalog) -> list[dict[str, Any]]:
    """Give a row for `earthmake data` for each experiment and domain."""
    groups = defaultdict(list)
    for run in runs_in(catalog)[0]:
        groups[run.experiment, run.domain, str(run.period)].append(run)
    return [
        {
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
        for (experiment, domain, period), runs in groups.items()
    ]


def find_runs(found: list[tuple[str, str]], roots: Mapping[str, Path]) -> tuple[list[OutputRun], list[str]]:
    """Find the runs among these files, given as (root, path), and why any of them cannot be read.

    A run's files are those that differ only in what WRF puts in a name, or that continue each other in time.
    """
    files, unreadable = [], []
    for root, path in found:
        try:
            files += _output_file(root, path, roots[root] / path)
        except Declined as cause:
            unreadable.append(str(cause))
    grouped: Groups = defaultdict(list)
    for root in roots:
        _add_root(grouped, [file for file in files if file.root == root], roots)
    grouped, runs = _with_parts_joined(grouped), []
    for (experiment, member, start), own in grouped.items():
        # Of runs with one name and several starts, the only one in the first root keeps the plain name.
        namesakes = [parts[0].root for key, parts in grouped.items() if key[:2] == (experiment, member)]
        if own[0].root != namesakes[0] or namesakes.count(own[0].root) > 1:
            experiment = f"{experiment}_{re.sub(r'[^0-9]', '', start)[:12]}"
        for domain in {file.domain for file in own}:
            parts = sorted((file for file in own if file.domain == domain), key=lambda file: file.period)
            runs.append(OutputRun(experiment, member, domain, tuple(parts)))
    return sorted(runs, key=lambda run: (run.experiment, member_order(run.member), run.domain)), unreadable


def _add_root(runs: Groups, files: list[OutputFile], roots: Mapping[str, Path]) -> None:
    """Name the runs of one root by its own paths, so that no later root renames them.

    A name that a run in another folder has already gets the folders in which the two differ before it.
    """
    folders = {key[:2]: (roots[own[0].root] / own[0].path).parent for key, own in runs.items()}
    paths = [roots[file.root] / file.path for file in files]
    for file, path, (experiment, member) in zip(files, paths, _labels(paths), strict=True):
        if taken := folders.get((experiment, member)):
            folder = path.parents[2] if _OWN_RUN.fullmatch(path.parent.parent.name) else path.parent
            own = [_tidy(part) for part in folder.parts if part not in taken.parts]
            experiment = "_".join([*filter(None, own), experiment])
        runs[experiment, member, file.start].append(file)


def _output_file(root: str, path: str, place: Path) -> list[OutputFile]:
    with opened_netcdf(place) as file:
        if not is_wrfout(file):
            return []
        header, times = header_of(file), [ordinal_of(time) for time in read_times(file)]
        names = frozenset(file.variables)
    grid, period = f"{header['shape']} {header['projection']}", Period(min(times), max(times) + 1)
    return [OutputFile(root, path, f"d{header['domain']:02}", header["start"], grid, period, names)]


def _labels(paths: list[Path]) -> Iterator[tuple[str, str]]:
    """Name the experiment and the member of each file."""
    shared = set.intersection(*(set(path.parent.parts) for path in paths)) if paths else set()
    made = [_OWN_RUN.fullmatch(path.parent.parent.name) for path in paths]
    versions = Counter(name[:2] for name in {run.groups() for run in made if run})
    for path, run in zip(paths, made, strict=True):
        if run:  # a bundle keeps the output of its earlier plans too
            experiment, member, checksum = run.groups()
            yield experiment if versions[experiment, member] == 1 else f"{experiment}_{checksum}", member
        else:
            yield _labels_from_path(path, shared)


def _labels_from_path(path: Path, shared: set[str]) -> tuple[str, str]:
    """Name a run by its file's name and the folders that not all files share, or else by its nearest folder."""
    parts = [part for part in path.parent.parts if part not in shared]
    text = "_".join(_WRF_PART.sub("", part) for part in (*parts, path.name))
    member = _MEMBER.search(text) or _MEMBER.fullmatch(path.parent.name)
    folders = [part for part in reversed(path.parent.parts[1:]) if part.lower() not in _ANY_RUN]
    names = map(_tidy, (text, *folders))
    return next(filter(None, names), "run"), member[0] if member else ONLY_MEMBER


def _tidy(text: str) -> str:
    return re.sub(r"[_\s]{2,}", "_", _MEMBER.sub("", _WRF_PART.sub("", text))).strip("_-. ")


def _with_parts_joined(runs: Groups) -> Groups:
    """Join runs such as part1 and part2, where each starts when the last has ended."""
    alike = defaultdict(list)
    for experiment, member, start in runs:
        alike[_tidy(re.sub(r"\d+", "", experiment)) or "run", member, start].append((experiment, member, start))
    joined = {}
    for key, parts in alike.items():
        if len(parts) > 1 and _continue_each_other([runs[part] for part in parts]):
            joined[key] = [file for part in parts for file in runs[part]]
        else:
            joined |= {part: runs[part] for part in parts}
    return joined


def _continue_each_other(parts: list[list[OutputFile]]) -> bool:
    spans, grids = [], set()
    for files in parts:
        spans.append((min(file.period.start for file in files), max(file.period.stop for file in files) - 1))
        grids.add(frozenset((file.domain, file.grid) for file in files))
    in_order = all(before[0] < after[0] and before[1] <= after[0] for before, after in pairwise(sorted(spans)))
    return len(grids) == 1 and in_order
