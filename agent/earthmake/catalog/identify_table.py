"""What a text table holds."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ..runtime.core.errors import Declined
from ..runtime.core.variables import Table, plain
from ..runtime.io.readers.quantities import form_of_units
from ..runtime.io.readers.table_cells import NoTable
from ..runtime.io.readers.table_remarks import units_in_name
from ..runtime.io.readers.table_series import UNNAMED, Series, read_table
from .naming import Named, Product, Stored, dataset_from_name, find_product, name_variables
from .records import Record


def identify_table(path: Path, known: Table, asked_for: bool) -> list[Record] | str:
    """A record for each series. Text that is no table, such as a licence, is "text" unless it should have been one."""
    try:
        table = read_table(path)
    except Declined as cause:
        prose = isinstance(cause, NoTable) or "not a text file" in str(cause) or _is_documentation(path.name)
        if prose and not asked_for and path.suffix.lower() not in (".csv", ".tsv"):
            return "text"
        raise
    if _is_documentation(path.name) and not asked_for:
        return "text"
    title = table.remarks.title
    product = find_product(title, "", path.name)
    columns = list(dict.fromkeys(Stored(series.name, series.units) for series in table.series))
    names = name_variables(columns, {}, known)
    if len(columns) == 1:
        names[columns[0].name] = _only_column(columns[0], names[columns[0].name], product, path.stem, title, known)
    records = []
    for series in table.series:
        named, time = names[series.name], series.time
        entry = known.get(named.variable, {})
        # A series cut from a product's field must not pass for the whole of it, unless it is a known index.
        whole = product.get("tables") or entry.get("index")
        dataset = series.keys.get("dataset") or (whole and product.get("dataset"))
        dataset = dataset or dataset_from_name(path.name, time.period if time else None)
        described = f"{path.stem} {title}" if len(columns) == 1 and np.nanmin(series.values) < 0 else ""
        records.append(
            Record(
                "",
                dataset="-".join(filter(None, (dataset, named.variant))),
                variable=named.variable,
                experiment=series.keys.get("experiment", ""),
                member=series.keys.get("member", ""),
                frequency="" if time is None else time.frequency or time.form,
                grid=" by ".join(["table", *series.labels]),
                period=time.period if time else None,
                stored_as=series.name,
                anomaly=named.anomaly
                or bool(product.get("tables") and product.get("anomaly"))
                or "anom" in f"{series.name} {described}".lower(),
                gaps=time.gaps if time else (),
                reader="table",
                sign=named.sign,
                share=0.0,
                units="" if series.units else _units_in_file_name(path.stem, series, entry),
                row=series.keys or None,
            )
        )
    return records


def _is_documentation(name: str) -> bool:
    return re.match(r"readme|licen[cs]e|changelog|requirements|md5|sha\d|checksum", name, re.IGNORECASE) is not None


def _only_column(column: Stored, named: Named, product: Product, stem: str, title: str, known: Table) -> Named:
    """A lone column takes its name from the file's name or title: an index first, else any known variable."""
    if product.get("tables"):
        return Named(product["tables"])
    if (
        column.name != UNNAMED
        and named.variable != "tos"
        and (named.variable in known or "anom" not in plain(column.name))
    ):
        return named
    for text in (stem, title):
        words = re.findall(r"[^\W_]+", text)
        # The longest come first, so that Nino 3.4 is not read as Nino 3.
        for phrases in (
            map("".join, zip(words, words[1:], words[2:], strict=False)),
            map("".join, pairwise(words)),
            words,
        ):
            matches = name_variables([Stored(phrase, column.units) for phrase in dict.fromkeys(phrases)], {}, known)
            found = {match.variable for match in matches.values() if match.variable in known}
            indices = {variable for variable in found if known[variable].get("index")}
            if len(indices) == 1 or (len(found) == 1 and column.name == UNNAMED and text is stem):
                return Named((indices or found).pop(), anomaly=named.anomaly)
    return named


def _units_in_file_name(stem: str, series: Series, entry: dict[str, Any]) -> str:
    units = units_in_name(stem.rpartition("_")[2]) if "_" in stem and series.name == UNNAMED else ""
    return units if units and "units" in entry and form_of_units(units, entry["units"]) == "plain" else ""
