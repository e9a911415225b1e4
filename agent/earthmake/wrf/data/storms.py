"""The storms in the best tracks among the data."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import pandas as pd

from ...catalog import Catalog
from ...runtime.core.errors import Declined, listing, unknown
from ...runtime.core.periods import Period, ordinal_of
from ..runtime.readers.track_formats import ATCF, HURDAT2, IBTRACS, read_fixes
from .caching import once_per_catalog
from .periods import spanning

NO_TRACKS = "No best track was found. Give ATCF, HURDAT2 or IBTrACS with --data."

SORT = "best_track"  # in `Catalog.others`
DATASETS = (HURDAT2, IBTRACS, ATCF)  # in order of preference. A b-deck may be a working copy.
_BASINS = {
    "North Atlantic": ("AL", "NA"),
    "Eastern Pacific": ("EP", "CP"),
    "Western Pacific": ("WP",),
    "North Indian": ("IO", "NI"),
    "South Indian": ("SI",),
    "South Pacific": ("SP",),
    "South Atlantic": ("SA", "SL"),
    "Southern Hemisphere": ("SH",),
}
BASINS = {code: name for name, codes in _BASINS.items() for code in codes}
_NO_NAME = ("", "UNNAMED", "NOT_NAMED", "NONAME", "INVEST", "NAMELESS")
_NUMERALS = "ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN ELEVEN TWELVE".split()


@dataclass(frozen=True)
class ObservedStorm:
    dataset: str
    id: str
    name: str  # empty for a storm that has none
    season: int
    basin: str  # in which it formed
    period: Period
    file: tuple[str, str]  # a root's name, and the path below it
    has_stages: bool  # the file says when it was tropical

    @property
    def label(self) -> str:
        return f"{self.name} {self.season}" if self.name else self.id


def storms_in(catalog: Catalog) -> list[ObservedStorm]:
    """List the storms, with those of the preferred datasets first."""
    return _read_storms(catalog)[0]


def unreadable_tracks(catalog: Catalog) -> list[str]:
    """Say why any file of best tracks cannot be read."""
    return _read_storms(catalog)[1]


@once_per_catalog
def _read_storms(catalog: Catalog) -> tuple[list[ObservedStorm], list[str]]:
    found: dict[tuple[str, str], ObservedStorm] = {}
    unreadable = []
    for root, path in catalog.others.get(SORT, ()):
        try:
            dataset, fixes = read_fixes(catalog.roots[root] / path)
        except Declined as cause:
            unreadable.append(str(cause))
            continue
        for storm in _storms_of(fixes, dataset, (root, path)):
            # Of two files with one storm, the fuller counts.
            known = found.get((dataset, storm.id), storm)
            found[dataset, storm.id] = max(known, storm, key=lambda each: (each.has_stages, each.period.stop))
    storms = sorted(found.values(), key=lambda storm: (DATASETS.index(storm.dataset), storm.period))
    return storms, unreadable


def _storms_of(fixes: pd.DataFrame, dataset: str, file: tuple[str, str]) -> Iterator[ObservedStorm]:
    # A b-deck calls a storm by its number until it is named.
    is_numeral = fixes["name"].isin(_NUMERALS) | fixes["name"].str.contains("TEEN$|^TWENTY|^THIRTY|^GENESIS")
    named = fixes.assign(name=fixes["name"].where(~(fixes["name"].isin(_NO_NAME) | is_numeral)))
    storms = named.groupby("id").agg(
        called=("name", "last"),
        season=("season", "first"),
        basin=("basin", "first"),
        first=("time", "min"),
        last=("time", "max"),
        stages=("tropical", "count"),
    )
    for row in storms.fillna({"called": ""}).itertuples():
        period = Period(ordinal_of(row.first), ordinal_of(row.last) + 1)
        basin = BASINS.get(row.basin, row.basin or "unnamed")
        yield ObservedStorm(dataset, row.Index, row.called.title(), row.season, basin, period, file, row.stages > 0)


def choose_storms(
    catalog: Catalog, names: list[str], seasons: list[int], basin: str | None, dataset: str | None
) -> list[ObservedStorm]:
    """Choose storms by their names or ids, or else whole seasons, from the first dataset that has them."""
    storms = storms_in(catalog)
    try:
        if not storms:
            raise Declined(NO_TRACKS)
        for facet, wanted in {"dataset": dataset, "basin": basin}.items():
            present = [getattr(storm, facet) for storm in storms]
            if wanted and wanted not in present:
                raise Declined(unknown(facet, wanted, present))
            storms = [storm for storm in storms if wanted in (None, getattr(storm, facet))]
        if names:
            return list(dict.fromkeys(_called(name, seasons, storms) for name in names))
        return _of_seasons(seasons, storms)
    except Declined as cause:  # the storm may be in a file that was skipped
        raise Declined(" ".join([str(cause), *unreadable_tracks(catalog)])) from None


def _called(name: str, seasons: list[int], storms: list[ObservedStorm]) -> ObservedStorm:
    found = [storm for storm in storms if name.lower() in (storm.name.lower(), storm.id.lower(), storm.label.lower())]
    if not found:
        names = [storm.name for storm in storms if storm.name]
        raise Declined(unknown("storm", name, names or [storm.id for storm in storms]))
    then = [storm for storm in found if not seasons or storm.season in seasons]
    if not then:
        raise Declined(f"The best tracks have no {name} in {listing(seasons)}, but {_described(found)}.")
    if len({(storm.season, storm.basin) for storm in then}) > 1:
        raise Declined(f"Several storms are called {name}: {_described(then)}. Name the year, or the basin too.")
    return then[0]


def _described(storms: list[ObservedStorm]) -> str:
    return listing(dict.fromkeys(f"{storm.label} ({storm.basin})" for storm in storms))


def _of_seasons(seasons: list[int], storms: list[ObservedStorm]) -> list[ObservedStorm]:
    """Take each season of each basin from one dataset, so that no storm counts twice."""
    groups: dict[tuple[int, str], dict[str, list[ObservedStorm]]] = defaultdict(lambda: defaultdict(list))
    for storm in storms:
        if not seasons or storm.season in seasons:
            groups[storm.season, storm.basin][storm.dataset].append(storm)
    if absent := set(seasons) - {season for season, _ in groups}:
        present = sorted({storm.season for storm in storms})
        raise Declined(f"The best tracks have no storm of {listing(sorted(absent))}. They have {listing(present, 50)}.")
    chosen = []
    for (season, basin), datasets in sorted(groups.items()):
        complete = [of_dataset for of_dataset in datasets.values() if not _lacks_storms(of_dataset)]
        if not complete:
            labels = listing(storm.label for storm in chain.from_iterable(datasets.values()))
            raise Declined(f"The best tracks hold only part of the {basin} season of {season}: {labels}.")
        chosen += max(complete, key=lambda of_dataset: of_dataset[0].has_stages)
    return chosen


def _lacks_storms(storms: list[ObservedStorm]) -> bool:
    """Tell by the storms' numbers whether files of single storms are missing. HURDAT2 itself skips a few numbers."""
    if storms[0].dataset == IBTRACS:
        return False
    numbers = [int(storm.id[2:4]) for storm in storms if int(storm.id[2:4]) < 70]  # the higher ones are for trials
    if len(numbers) < 2:
        return True
    return len(numbers) < max(numbers) * (1 if storms[0].dataset == ATCF else 0.5)


def summarise_storms(catalog: Catalog) -> list[dict[str, Any]]:
    """Give a row for `earthmake data` for each dataset."""
    by_dataset = defaultdict(list)
    for storm in storms_in(catalog):
        by_dataset[storm.dataset].append(storm)
    rows = []
    for dataset, storms in by_dataset.items():
        row = {
            "dataset": dataset,
            "experiment": "",
            "variable": SORT,
            "frequency": "instant",
            "period": str(spanning(storm.period for storm in storms)),
            "members": [],
            "gaps": [],
            "grids": [f"{len(storms)} storms"],
            "versions": [],
            "files": len({storm.file for storm in storms}),
        }
        rows.append(row)
    return rows
