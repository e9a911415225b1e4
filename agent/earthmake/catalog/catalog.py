"""The catalog of the data under a set of named roots."""

# ruff: noqa: PTH116
# pathlib would double the time that a large archive takes

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from ..config.settings import Settings
from ..runtime.core import stores, variables
from ..runtime.core.errors import Declined
from ..runtime.core.periods import DAY, MONTH, YEAR, Period
from ..runtime.io.readers.years import is_stamp_of_year, says_yearly
from .records import Record, Run, distinct, member_order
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
        for name in names:
            for folder, stamp in self.unchecked.get(name, ()):
                if _has_changed(folder, stamp):
                    return Catalog.scan(self.roots, thorough=True, settings=self.settings)
        return self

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
        return distinct(getattr(run.first, facet) for run in self.runs)

    def locate(self, record: Record) -> Path:
        return stores.locate(self.roots[record.root], record.path)

    def _in_order(self, files: list[Record]) -> tuple[Record, ...]:
        """Sort a run's files by date, each once."""
        first, last = files[0], files[-1]
        in_one_folder = first.root == last.root and first.path.rpartition("/")[0] == last.path.rpartition("/")[0]
        if not first.stored_as and in_one_folder:
            return tuple(files)  # standard names in one folder are in order already
        files.sort(key=lambda file: file.period.start if file.period else 0)
        if first.stored_as:
            if first.frequency == "instant" and len(files) > 1:
                return _with_steps(files)
            return tuple(files)
        # A version's files never change, so the same name is the same file. Elsewhere it may be another.
        unique = {}
        for file in reversed(files):
            path = self.locate(file)
            identity = path.name if file.version else os.path.realpath(path)
            unique[identity] = file
        return tuple(reversed(unique.values()))


def _has_changed(folder: str, stamp: int) -> bool:
    try:
        return os.stat(folder).st_ctime_ns != stamp
    except OSError:
        return True


def _with_steps(files: list[Record]) -> tuple[Record, ...]:
    """Find the frequency of files of one time step each, with no bounds, from how far they lie apart."""
    starts = sorted({file.period.start for file in files if file.period})
    spacing = min((later - earlier for earlier, later in pairwise(starts)), default=0)
    is_whole_months = (spacing + 4 * DAY) % MONTH <= 7 * DAY  # stamps in mid-month vary by a few days
    if spacing == DAY:
        frequency, unit = "day", DAY
    elif abs(spacing - YEAR) <= 3 * DAY and _stands_for_year(files[0], starts[0]):
        frequency, unit = "yr", YEAR
    elif 27 * DAY <= spacing <= YEAR + 3 * DAY and is_whole_months:  # all months, or only some
        frequency, unit = "mon", MONTH
    else:
        whole = Period(starts[0], starts[-1] + 1)
        frequency = "hour" if spacing < DAY else "irregular"
        return tuple(file._replace(frequency=frequency, period=whole) for file in files)
    dated = []
    for file in files:
        period = _whole(file.period, unit) if file.period else None
        dated.append(file._replace(frequency=frequency, period=period))
    return tuple(dated)


def _stands_for_year(file: Record, stamp: int) -> bool:
    """Tell a year's mean from one month of it. ECMWF stamps each month on its first day."""
    month, day = stamp % YEAR // MONTH + 1, stamp % MONTH // DAY + 1
    if file.accumulated and day == 1:
        return False
    return says_yearly(file.path.rpartition("/")[2]) or is_stamp_of_year(month, day)


def _whole(period: Period, unit: int) -> Period:
    """Widen a moment to its day, month or year."""
    start = period.start // unit * unit
    month, day = start % YEAR // MONTH + 1, start % MONTH // DAY + 1
    # The calendar is not known here, so a day that may be the last of its month reaches to the next month.
    shortest_month = 28 if month == 2 else 30
    if unit == DAY and day >= shortest_month:
        return Period(start, (start // MONTH + 1) * MONTH)
    return Period(start, start + unit)


def _absolute(path: Path) -> Path:
    return path if stores.is_remote(path) else Path(os.path.normpath(path.expanduser().absolute()))


def _named(paths: Iterable[Path]) -> dict[str, Path]:
    """Give each root a short name, under which a bundle's config.yaml lists it."""
    roots: dict[str, Path] = {}
    for path in dict.fromkeys(map(_absolute, paths)):
        stem = re.sub(r"[^a-z0-9]+", "_", path.stem.lower()).strip("_")[:30]
        if not stem[:1].isalpha():
            stem = f"data_{stem}"
        name, number = stem, len(roots)
        while name in roots:
            number += 1
            name = f"{stem}_{number}"
        roots[name] = path
    return roots
