"""The catalog as rows, for people and for models."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from ..hooks import every_pack
from ..runtime.core.errors import Declined, unknown
from ..runtime.core.periods import Period
from .catalog import Catalog
from .records import Record, Run, distinct, groups_of
from .stations import by_station, station_of


def filtered(catalog: Catalog, wanted: Mapping[str, Sequence[str]], period: str | None = None) -> list[Run]:
    """Keep the runs with one of the wanted names in each facet, in any letter case and with * for any text."""
    runs = catalog.runs
    for facet, patterns in wanted.items():
        if patterns:
            names = _matching(facet, patterns, catalog.values(facet))
            runs = [run for run in runs if getattr(run.first, facet) in names]
    if period:
        needed = Period.parse(period)
        runs = [run for run in runs if run.covers(needed)]
    if catalog.runs and not runs:
        raise Declined("No data pass all these filters.")
    return runs


def _matching(facet: str, patterns: Sequence[str], available: list[str]) -> set[str]:
    names = set()
    for pattern in patterns:
        matched = {name for name in available if name == pattern or fnmatchcase(name.lower(), pattern.lower())}
        if not matched:
            raise Declined(unknown(facet, pattern, available))
        names |= matched
    return names


def summarise(catalog: Catalog, runs: Iterable[Run] | None = None) -> list[dict[str, Any]]:
    """Make one row for each dataset, experiment, variable, frequency and period, with its members and gaps."""
    groups: dict[tuple[object, ...], list[Run]] = defaultdict(list)
    for run in catalog.runs if runs is None else runs:
        first = run.first
        groups[first.dataset, first.experiment, first.variable, first.frequency, str(run.period or "")].append(run)
    stations = station_rows(catalog)
    return [_row(group, stations) for group in groups.values()]


def _row(runs: list[Run], stations: Mapping[tuple[str, str], Any]) -> dict[str, Any]:
    first = runs[0].first
    gaps: list[str] = []
    files = set()
    for run in runs:
        gaps += map(str, run.gaps)
        for file in run.files:  # one that several versions or roots hold, by link or by copy, counts once
            files.add((file.period, file.path.rpartition("/")[2] or file.root))
    return {
        "dataset": first.dataset,
        "experiment": first.experiment,
        "variable": first.variable,
        "frequency": first.frequency,
        "period": str(runs[0].period or ""),
        "members": distinct(run.first.member for run in runs),
        "understood": distinct(_understood(run.first) for run in runs),
        **{key: label for key, label in groups_of(first).items() if label},
        **_stations_of(runs, stations),
        "gaps": distinct(gaps),
        "grids": distinct(run.first.grid for run in runs),
        "versions": distinct(run.first.version for run in runs),
        "files": len(files),
    }


def summarise_all(catalog: Catalog) -> list[dict[str, Any]]:
    """Give the rows of the climate data, and those of the packs' own files."""
    rows = summarise(catalog)
    for pack in every_pack():
        rows += pack.data_rows(catalog)
    return rows


def station_rows(catalog: Catalog) -> dict[tuple[str, str], dict[str, Any]]:
    """Give each station's name, position and height, by its dataset and id."""
    rows = {}
    for record in by_station(catalog):
        rows[record.dataset, record.station] = station_of(record)._asdict()
    return rows


def _stations_of(runs: list[Run], known: Mapping[tuple[str, str], Any]) -> dict[str, Any]:
    stations = {}
    for run in runs:
        for number, *_ in run.first.stations:
            if (run.first.dataset, number) in known:
                stations[number] = known[run.first.dataset, number]
    return {"stations": list(stations.values())} if stations else {}


def _understood(record: Record) -> str:
    """Say how a series was known. Only a header gives more than its name and units."""
    if record.understood:
        return record.understood
    if not record.stored_as:
        return "by the name of its file"
    return f"{record.stored_as} in {record.units}" if record.units else record.stored_as
