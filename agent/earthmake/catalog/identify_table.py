"""Text tables as a file format: which series one holds, and under which names."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ..runtime.core.variables import Table, plain
from ..runtime.io.readers.quantities import form_of_units
from ..runtime.io.readers.reader import Reader
from ..runtime.io.readers.tables.remarks import units_in_name
from ..runtime.io.readers.tables.series import UNNAMED, Series, read_table
from ..runtime.io.readers.tables.sheet import NoTable
from ..runtime.io.readers.text import NoText
from .naming import Named, Product, Stored, dataset_from_name, find_product, name_variables
from .records import Record

_DOCUMENTATION = re.compile(r"readme|licen[cs]e|changelog|requirements|md5|sha\d|checksum", re.IGNORECASE)
_GLOBAL = frozenset({"global", "globe", "glob", "glb", "gl", "gm", "world", "gmst", "gsat", "gmt", "gmsl"})


class TextTable(Reader):
    """Series in a text file. Each has its own dates and keys, so they are described and read one by one."""

    name = "table"
    patterns = ("*.csv", "*.tsv", "*.txt", "*.dat", "*.data", "*.ascii", "*.indices")
    reference = "table"

    def recognises(self, path: Path, start: bytes) -> bool:
        return True  # text has no signature, so this reader is asked last

    def describe(self, path: Path, variables: Table, asked_for: bool) -> list[Any] | str:
        """Give a record for each series. A licence or a log is "text", unless it should have been a table."""
        if _DOCUMENTATION.match(path.name) and not asked_for:
            return "text"
        try:
            table = read_table(path)
        except (NoTable, NoText):
            if asked_for or path.suffix.lower() in (".csv", ".tsv"):
                raise
            return "text"
        product = find_product(table.remarks.title, "", path.name)
        names = _name_columns(table.series, path.stem, table.remarks.title, product, variables)
        records = []
        for series in table.series:
            record = _record(path, series, names[series.name], product, variables)
            words = re.findall("[a-z]+", f"{path.stem} {series.name}".lower())
            is_global = not series.attrs and (table.remarks.is_global or not _GLOBAL.isdisjoint(words))
            records.append(record._replace(share=float(is_global)))
        return records


def _name_columns(series: list[Series], stem: str, title: str, product: Product, known: Table) -> dict[str, Named]:
    """Name each column's variable. The file's name and its title speak only for a lone column."""
    columns = list(dict.fromkeys(Stored(each.name, each.units) for each in series))
    names = name_variables(columns, {}, known)
    if len(columns) > 1:
        return names
    (column,) = columns
    named = _only_column(column, names[column.name], product, (stem, title), known)
    if "anom" in f"{stem} {title}".lower() and any(np.nanmin(each.values) < 0 for each in series):
        named = named._replace(anomaly=True)
    return {column.name: named}


def _record(path: Path, series: Series, named: Named, product: Product, known: Table) -> Record:
    entry, dates = known.get(named.variable, {}), series.dates
    period = dates.period if dates else None
    # A series cut from a product's field must not pass for the whole of it, unless it is a known index.
    of_product = None
    if product.get("tables") or entry.get("index"):
        of_product = product.get("dataset")
    dataset = series.keys.get("dataset") or of_product or dataset_from_name(path.name, period)
    units = "" if series.units else _units_from_outside(path.stem, series, product, entry)
    return Record(
        "",
        dataset="-".join(filter(None, (dataset, named.variant))),
        variable=named.variable,
        experiment=series.keys.get("experiment", ""),
        member=series.keys.get("member", ""),
        frequency=series.frequency,
        grid=" by ".join(["table", *series.labels]),
        period=period,
        stored_as=series.name,
        anomaly=named.anomaly or "anom" in series.name.lower(),
        gaps=dates.gaps if dates else (),
        reader="table",
        sign=named.sign,
        units=units,
        row=series.keys or None,
        unlabelled=not (series.units or units),
    )


def _only_column(column: Stored, named: Named, product: Product, texts: tuple[str, str], known: Table) -> Named:
    """Name a lone column after the file's name or its title: as an index first, else as any known variable."""
    if product.get("tables"):
        return Named(product["tables"], anomaly=product.get("anomaly", False))
    # The sea's temperature may well be that of a Niño region, and an anomaly that of any index.
    is_vague = named.variable == "tos" or (named.variable not in known and "anom" in plain(column.name))
    if column.name != UNNAMED and not is_vague:
        return named
    for text in texts:
        for found in _variables_in(text, column.units, known):
            indices = [variable for variable in found if known[variable].get("index")]
            if len(indices) == 1:
                return Named(indices[0], anomaly=named.anomaly)
            if len(found) == 1 and column.name == UNNAMED and text is texts[0]:
                return Named(found.pop(), anomaly=named.anomaly)
    return named


def _variables_in(text: str, units: str, known: Table) -> Iterator[set[str]]:
    """Find the variables that a text names in three words, in two and in one, so that Nino 3.4 is not Nino 3."""
    words = re.findall(r"[^\W_]+", text)
    for groups in (zip(words, words[1:], words[2:], strict=False), pairwise(words), zip(words)):
        phrases = dict.fromkeys(map("".join, groups))
        matches = name_variables([Stored(phrase, units) for phrase in phrases], {}, known)
        yield {match.variable for match in matches.values() if match.variable in known}


def _units_from_outside(stem: str, series: Series, product: Product, entry: dict[str, Any]) -> str:
    """Give the units that a product's tables have, or with which the file's name ends."""
    if "units" not in entry:
        return ""
    if product.get("tables"):
        return str(entry["units"])
    if "_" not in stem or series.name != UNNAMED:
        return ""
    units = units_in_name(stem.rpartition("_")[2])
    if units and form_of_units(units, entry["units"]) == "plain":
        return units
    return ""
