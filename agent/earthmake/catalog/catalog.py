"""The catalog of the data under a set of named roots."""

# ruff: noqa: PTH116
# pathlib would double the time that a large archive takes

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain, count, pairwise
from pathlib import Path
from typing import Any

from ..config.settings import Settings
from ..runtime.core import stores, variables
from ..runtime.core.errors import Declined
from ..runtime.core.periods import DAY, MONTH, YEAR, Period
from ..runtime.io.readers.years import is_stamp_of_year, says_yearly
from .records import Record, Run, member_order
from .scan import Scan

NO_DATA = "No data were found. Give a folder or a file with --data."


@dataclass
class Catalog:
    roots: dict[str, Path]
    records: list[Record] = field(default_factory=list)
    broken: dict[str, str] = field(default_factory=dict)  # a path, and why it cannot be read
    # Files and folders that hold no climate data, as (root, path), by the sort that their reader gave them.
    others: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    own_variables: variables.Table = field(default_factory=dict)  # the user's additions to the table
    unchecked: dict[str, list[tuple[str, int]]] = field(default_factory=dict)  # folders by variable, with their stamps
    settings: Settings = field(default_factory=Settings)  # with which it is scanned and plans are checked
    excluded: dict[str, str] = field(default_factory=dict)  # datasets that each plan is to leave out, and why
    of_packs: dict[str, Any] = field(default_factory=dict, init=False, compare=False)  # what they made of `others`

    @classmethod
    def scan(
        cls, paths: Iterable[Path] | Mapping[str, Path], thorough: bool = False, settings: Settings | None = None
    ) -> "Catalog":
        """Find the data in these folders and files. A file that cannot be read is noted, and the scan goes on.

        Unless `thorough`, the index of a large archive is trusted below the level of variables: see `current`.
        """
        roots = dict(paths) if isinstance(paths, Mapping) else _named(paths)
        settings = settings or Settings()
        own = {name: entry.model_dump(exclude_none=True) for name, entry in settings.variables.items()}
        scan = Scan(own, thorough)
        for name, root in roots.items():
            stores.check_address(root)
            if not stores.exists(root):
                raise Declined(f"The data path {root} does not exist.")
            scan.add_root(name, root)
        return cls(roots, scan.records, scan.broken, dict(scan.others), own, dict(scan.unchecked), settings)

    def current(self, names: Iterable[str]) -> "Catalog":
        """Give this catalog, scanned again if a folder of one of these variables has changed since it was indexed."""
        try:
            stamps = (entry for name in names for entry in self.unchecked.get(name, ()))
            if all(os.stat(folder).st_ctime_ns == stamp for folder, stamp in stamps):
                return self
        except OSError:
            pass
        return Catalog.scan(self.roots, thorough=True, settings=self.settings)

    @property
    def unreadable(self) -> list[str]:
        return list(self.broken.values())

    @cached_property
    def runs(self) -> list[Run]:
        grouped: dict[tuple[object, ...], list[Record]] = defaultdict(list)
        for record in self.records:
            grouped[record[1:9], record.station].append(record)  # from the dataset to the version
        runs = [Run(self._in_order(files)) for files in grouped.values()]
        order = cache(member_order)
        return sorted(runs, key=lambda run: (run.first.dataset.lower(), run.first.experiment, order(run.first.member)))

    def values(self, facet: str) -> list[str]:
        """List the datasets, experiments, members or variables that there are."""
        return list(dict.fromkeys(filter(None, (getattr(run.first, facet) for run in self.runs))))

    def locate(self, record: Record) -> Path:
        return stores.locate(self.roots[record.root], record.path)

    def _in_order(self, files: list[Record]) -> tuple[Record, ...]:
        first, last = files[0], files[-1]
        in_one_folder = first.root == last.root and first.path.rpartition("/")[0] == last.path.rpartition("/")[0]
        if not first.stored_as and in_one_folder:
            return tuple(files)  # standard names in one folder are in order already
        files.sort(key=lambda file: file.period.start if file.period else 0)
        if first.stored_as:
            return _with_steps(files) if first.frequency == "instant" and len(files) > 1 else tuple(files)
        # A version's files never change, so the same name is the same file. Elsewhere it may be another.
        once = {}
        for file in reversed(files):
            once[self.locate(file).name if file.version else os.path.realpath(self.locate(file))] = file
        return tuple(reversed(once.values()))


def _with_steps(files: list[Record]) -> tuple[Record, ...]:
    """Find the frequency of files of one time step each, with no bounds, from how far they lie apart."""
    starts = sorted({file.period.start for file in files if file.period})
    least = min((later - earlier for earlier, later in pairwise(starts)), default=0)
    if least == DAY:
        frequency, unit = "day", DAY
    elif abs(least - YEAR) <= 3 * DAY and _stands_for_year(files[0], starts[0]):
        frequency, unit = "yr", YEAR
    elif 27 * DAY <= least <= YEAR + 3 * DAY and (least + 4 * DAY) % MONTH <= 7 * DAY:  # all months, or only some
        frequency, unit = "mon", MONTH
    else:
        whole = Period(starts[0], starts[-1] + 1)
        return tuple(file._replace(frequency="hour" if least < DAY else "irregular", period=whole) for file in files)
    return tuple(file._replace(frequency=frequency, period=file.period and _whole(file.period, unit)) for file in files)


def _stands_for_year(file: Record, stamp: int) -> bool:
    """Tell a year's mean from one month of it. ECMWF stamps each month on its first day."""
    month, day = stamp % YEAR // MONTH + 1, stamp % MONTH // DAY + 1
    if file.accumulated and day == 1:
        return False
    return says_yearly(file.path.rpartition("/")[2]) or is_stamp_of_year(month, day)


def _whole(period: Period, unit: int) -> Period:
    start = period.start // unit * unit
    ends_month = unit == DAY and start % MONTH // DAY >= (27 if start % YEAR // MONTH == 1 else 29)
    return Period(start, (start // MONTH + 1) * MONTH if ends_month else start + unit)


def _absolute(path: Path) -> Path:
    return path if stores.is_remote(path) else Path(os.path.normpath(path.expanduser().absolute()))


def _named(paths: Iterable[Path]) -> dict[str, Path]:
    """Give each root a short name, under which a bundle's config.yaml lists it."""
    roots: dict[str, Path] = {}
    for path in dict.fromkeys(map(_absolute, paths)):
        stem = re.sub(r"[^a-z0-9]+", "_", path.stem.lower()).strip("_")[:30]
        stem = stem if stem[:1].isalpha() else f"data_{stem}"
        numbered = (f"{stem}_{number}" for number in count(len(roots) + 1))
        roots[next(name for name in chain([stem], numbered) if name not in roots)] = path
    return roots
