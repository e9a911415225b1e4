"""The catalog as a query sees it, with the names, units and dates that the plan supplies where the files give none."""

from collections.abc import Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ...catalog import Catalog, Record
from ...catalog.stations import by_station, meant_by, station_of, with_names
from ...runtime.core.errors import Declined, listing, unknown
from ...runtime.core.periods import Period
from ...runtime.core.variables import extended, plain
from ...runtime.io.readers.tables.remarks import name_and_units
from ...runtime.io.readers.tables.series import UNNAMED
from ..given import Given
from ..schema import listed
from .query import Query

WITHOUT_DATES = ("undated", "climatology", "mean")  # the frequencies of records that `dates` can apply to


def as_supplied(query: Query, catalog: Catalog) -> Catalog:
    """Narrow the catalog to the query's files, and apply what the query says of them."""
    catalog = _at_stations(listed(query.station), catalog) if query.station else with_names(catalog)
    variables = listed(query.variable)
    says_more = query.file or query.stored_as or query.dates or query.given
    if not says_more and set(variables) <= set(catalog.values("variable")):
        return catalog
    records = _of_file(query.file, catalog) if query.file else catalog.records
    for given in query.given:
        records = _with_given(records, given)
    if query.stored_as:
        records = _stored_as(records, query.stored_as, variables)
    records = _with_unknown_names_resolved(records, query, catalog)
    if query.file:
        records = _as_named_dataset(_of_variables(records, query), query)
    if query.dates:  # the reader works out the steps, and checks them against the count of values
        records = [_dated(record, query.dates, query.frequency) for record in records]
    return replace(catalog, records=records)


def with_facts(record: Record, facts: Mapping[str, Any]) -> Record:
    """Apply what a user says of a series, as keys of a plan's entry, and keep it in the record for its reader."""
    record = _renamed(record, facts.get("variable", record.variable))
    stated = {**(record.stated or {}), **facts}
    if "dates" in facts:
        record = _dated(record, stated["dates"], stated.get("frequency"))
    shown = {key: stated[key] for key in ("units", "anomaly", "accumulated") if key in stated}
    return record._replace(stated=stated, **shown)


def answers_to(record: Record, name: str) -> bool:
    """Match the series' own name or ours, in any letter case, with or without the units that a heading ends in."""
    names = {plain(record.variable), plain(record.stored_as or record.variable)}
    if record.reader == "table":
        without_units, _ = name_and_units(name)
        return plain(name) in names or plain(without_units) in names
    return plain(name) in names


def matches_file(path: str, pattern: str) -> bool:
    """Match a whole path, or its end, with * for any text."""
    if path == pattern or f"/{path}".endswith(f"/{pattern.removeprefix('./')}"):
        return True
    return fnmatchcase(path, f"*/{pattern}")


def _at_stations(names: list[str], catalog: Catalog) -> Catalog:
    """Give a catalog that has a record for each of these stations."""
    records = by_station(catalog)
    if names == ["all"] and records:
        return replace(catalog, records=records)
    meant = set()
    for name in names:
        found = meant_by(name, records, catalog)
        if not found:
            raise Declined(unknown("station", name, {station_of(record).label for record in records}))
        meant |= {(record.dataset, record.station) for record in found}
    kept = [record for record in records if (record.dataset, record.station) in meant]
    return replace(catalog, records=kept)


def _of_file(pattern: str, catalog: Catalog) -> list[Record]:
    for path, cause in catalog.broken.items():
        if matches_file(path, pattern):
            raise Declined(cause)
    paths = {(record.root, record.path): str(catalog.locate(record)) for record in catalog.records}
    records = [record for record in catalog.records if matches_file(paths[record.root, record.path], pattern)]
    if not records:
        names = [Path(path).name for path in paths.values()]
        raise Declined(f"{unknown('file', pattern, names[:2000])} It must lie under one of the --data paths.")
    return records


def _with_given(records: list[Record], given: Given) -> list[Record]:
    """Apply an entry under `given` to the records of the series that it names."""
    facts = given.model_dump(exclude={"stored_as", "dataset", "called"}, exclude_none=True)
    changed = []
    is_found = False
    for record in records:
        is_of_dataset = given.dataset in (None, record.dataset, record.alias)
        if is_of_dataset and (record.stored_as or record.variable) == given.stored_as:
            record = with_facts(record, facts)._replace(dataset=given.called or record.dataset)
            is_found = True
        changed.append(record)
    if not is_found:
        whose = f" of {given.dataset}" if given.dataset else ""
        raise Declined(f"`given` speaks of {given.stored_as}{whose}, which the data do not hold.")
    return changed


def _stored_as(records: list[Record], name: str, variables: list[str]) -> list[Record]:
    if len(variables) > 1:
        raise Declined("`stored_as` names one variable. Give each of the others an entry of its own.")
    kept = [record for record in records if answers_to(record, name)]
    if not kept:
        raise Declined(unknown("variable", name, {record.stored_as or record.variable for record in records}))
    return [_renamed(record, variables[0]) for record in kept]


def _with_unknown_names_resolved(records: list[Record], query: Query, catalog: Catalog) -> list[Record]:
    """Find the variables that no record has: under another spelling, or as the only content of the query's file."""
    known = extended(catalog.own_variables)
    variables = listed(query.variable)
    present = {record.variable for record in records}
    alone = bool(query.file) and len(variables) == len(present) == 1

    def may_be(record: Record, name: str) -> bool:
        if name == record.stored_as and name not in known:  # the file's own name, which keeps its own units
            return True
        if record.variable in known:  # it becomes another only through `stored_as`, unless its name was inferred
            return alone and record.stored_as == UNNAMED
        return alone or answers_to(record, name)

    for name in sorted(set(variables) - present):
        records = [_renamed(record, name) if may_be(record, name) else record for record in records]
    return records


def _of_variables(records: list[Record], query: Query) -> list[Record]:
    wanted = [record for record in records if record.variable in listed(query.variable)]
    if not wanted:
        present = sorted({record.variable for record in records})
        raise Declined(f"{query.file} holds {listing(present, 30)}. Name one as `variable`, or as `stored_as`.")
    return wanted


def _as_named_dataset(records: list[Record], query: Query) -> list[Record]:
    """Give a file's records the query's `dataset`, where that is a new name for them."""
    datasets = {record.dataset for record in records}
    if not isinstance(query.dataset, str) or query.dataset in ("all", *datasets):
        return records
    if len(datasets) > 1 and any(record.experiment or record.row for record in records):
        raise Declined(unknown("dataset", query.dataset, datasets))
    return [record._replace(dataset=query.dataset) for record in records]


def _renamed(record: Record, variable: str) -> Record:
    if record.variable == variable:
        return record
    return record._replace(variable=variable, stored_as=record.stored_as or record.variable, sign=1)


def _dated(record: Record, dates: str, frequency: str | None) -> Record:
    if record.frequency not in WITHOUT_DATES:
        return record
    if record.frequency == "undated" and frequency:
        record = record._replace(frequency=frequency)
    return record._replace(period=Period.parse(dates))
