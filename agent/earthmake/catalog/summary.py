"""The catalog as rows, for people and for models."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from ..hooks import every_pack
from ..runtime.core.errors import Declined, unknown
from ..runtime.core.periods import Period
from .catalog import Catalog
from .records import Record, Run, groups_of


def filtered(catalog: Catalog, wanted: Mapping[str, Sequence[str]], period: str | None = None) -> list[Run]:
    """Keep the runs with one of the wanted names in each facet, in any letter case and with * for any text."""
    runs = catalog.runs
    for facet, patterns in wanted.items():
        present, kept = catalog.values(facet), set()
        for pattern in patterns:
            matched = {name for name in present if name == pattern or fnmatchcase(name.lower(), pattern.lower())}
            if not matched:
                raise Declined(unknown(facet, pattern, present))
            kept |= matched
        runs = [run for run in runs if not patterns or getattr(run.first, facet) in kept]
    if period:
        needed = Period.parse(period)
        runs = [run for run in runs if run.covers(needed)]
    if catalog.runs and not runs:
        raise Declined("No data pass all these filters.")
    return runs


def summarise(catalog: Catalog, runs: Iterable[Run] | None = None) -> list[dict[str, Any]]:
    """Make one row for each dataset, experiment, variable, frequency and period, with its members and gaps."""
    groups: dict[tuple[str, ...], list[Run]] = defaultdict(list)
    for run in catalog.runs if runs is None else runs:
        first = run.first
        groups[first.dataset, first.experiment, first.variable, first.frequency, str(run.period or "")].append(run)
    stations = station_rows(catalog)
    return [
        {
            "dataset": dataset,
            "experiment": experiment,
            "variable": variable,
            "frequency": frequency,
            "period": period,
            "members": _each(run.first.member for run in runs),
            "understood": _each(run.first.understood or _plainly(run.first) for run in runs),
            **{key: label for key, label in groups_of(runs[0].first).items() if label},
            **_stations_of(runs, stations),
            "gaps": _each(str(gap) for run in runs for gap in run.gaps),
            "grids": _each(run.first.grid for run in runs),
            "versions": _each(run.first.version for run in runs),
            # A file that several versions or roots hold, by link or by copy, counts once.
            "files": len({(f.period, f.path.rpartition("/")[2] or f.root) for run in runs for f in run.files}),
        }
        for (dataset, experiment, variable, frequency, period), runs in groups.items()
    ]


def summarise_all(catalog: Catalog) -> list[dict[str, Any]]:
    """Give the rows of the climate data, and those of the packs' own files."""
    return summarise(catalog) + [row for pack in every_pack() for row in pack.data_rows(catalog)]


def station_rows(catalog: Catalog) -> dict[tuple[str, str], dict[str, Any]]:
    """Give each station's name, position and height, by its dataset and id."""
    if not any(record.stations for record in catalog.records):
        return {}
    from .stations import by_station, station_of  # which need the readers, unlike an archive of standard names

    return {(record.dataset, record.station): station_of(record)._asdict() for record in by_station(catalog)}


def _stations_of(runs: list[Run], known: Mapping[tuple[str, str], Any]) -> dict[str, Any]:
    keys = dict.fromkeys((run.first.dataset, station[0]) for run in runs for station in run.first.stations)
    stations = [known[key] for key in keys if key in known]
    return {"stations": stations} if stations else {}


def _plainly(record: Record) -> str:
    """Say how a series was known that has no header to tell by."""
    if not record.stored_as:
        return "by the name of its file"
    return f"{record.stored_as} in {record.units}" if record.units else record.stored_as


def _each(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, names)))
