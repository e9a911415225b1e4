"""The catalog as a query sees it, with the names and dates that the plan supplies where the files give none."""

from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from ...catalog import Catalog, Record
from ...runtime.core.errors import Declined, listing, unknown
from ...runtime.core.periods import Period
from ...runtime.core.variables import extended, plain
from ...runtime.io.readers.table_remarks import name_and_units
from ...runtime.io.readers.table_series import UNNAMED
from ..schema import listed
from .query import Query


def as_supplied(query: Query, catalog: Catalog) -> Catalog:
    variables = listed(query.variable)
    if not (query.file or query.stored_as or query.dates) and set(variables) <= set(catalog.values("variable")):
        return catalog
    known = extended(catalog.own_variables)
    records = _of_file(query.file, catalog) if query.file else catalog.records
    if query.stored_as:
        if len(variables) > 1:
            raise Declined("`stored_as` names one variable. Give each of the others an entry of its own.")
        kept = [record for record in records if _answers_to(record, query.stored_as)]
        if not kept:
            raise Declined(unknown("variable", query.stored_as, {r.stored_as or r.variable for r in records}))
        records = [_renamed(record, variables[0]) for record in kept]
    for name in set(variables) - {record.variable for record in records}:
        alone = query.file and len(variables) == len({record.variable for record in records}) == 1
        # What is known as one variable becomes another only through `stored_as`.
        records = [
            _renamed(r, name)
            if (alone or _answers_to(r, name)) and (r.variable not in known or (alone and r.stored_as == UNNAMED))
            else r
            for r in records
        ]
    records = [record for record in records if record.variable in variables] if query.file else records
    if query.file and not records:
        have = sorted({record.variable for record in _of_file(query.file, catalog)})
        raise Declined(f"{query.file} holds {listing(have, 30)}. Name one as `variable`, or as `stored_as`.")
    datasets = {record.dataset for record in records}
    if query.file and isinstance(query.dataset, str) and query.dataset != "all" and query.dataset not in datasets:
        if len(datasets) > 1 and any(record.experiment or record.row for record in records):
            raise Declined(unknown("dataset", query.dataset, datasets))
        records = [record._replace(dataset=query.dataset) for record in records]
    if query.dates:  # the reader works out the steps, and checks them against the count of values
        records = [_dated(record, query) for record in records]
    return replace(catalog, records=records)


def _of_file(pattern: str, catalog: Catalog) -> list[Record]:
    def fits(path: str) -> bool:
        return (
            f"/{path}".endswith(f"/{pattern.removeprefix('./')}")
            or fnmatchcase(path, f"*/{pattern}")
            or path == pattern
        )

    if cause := next((cause for path, cause in catalog.broken.items() if fits(path)), None):
        raise Declined(cause)
    paths = {place: str(catalog.roots[place[0]] / place[1]) for place in {(r.root, r.path) for r in catalog.records}}
    if records := [record for record in catalog.records if fits(paths[record.root, record.path])]:
        return records
    names = [Path(path).name for path in paths.values()]
    raise Declined(f"{unknown('file', pattern, names[:2000])} It must lie under one of the --data paths.")


def _answers_to(record: Record, name: str) -> bool:
    """By its own name or ours, in any letter case, and with or without the units that a column's name ends in."""
    own = {plain(record.variable), plain(record.stored_as or record.variable)}
    if record.reader == "table":
        return bool(own & {plain(name), plain(name_and_units(name)[0])})
    return plain(name) in own


def _renamed(record: Record, variable: str) -> Record:
    if record.variable == variable:
        return record
    return record._replace(variable=variable, stored_as=record.stored_as or record.variable, sign=1)


def _dated(record: Record, query: Query) -> Record:
    if record.frequency not in ("undated", "climatology", "mean"):
        return record
    frequency = query.frequency if record.frequency == "undated" and query.frequency else record.frequency
    return record._replace(frequency=frequency, period=Period.parse(str(query.dates)))
