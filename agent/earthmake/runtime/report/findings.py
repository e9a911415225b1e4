"""Findings: the numbers of a value, each with its units, its labels and the warnings that concern it."""

import json
from typing import Any

import xarray as xr

from ..core.errors import Declined
from ..core.files import write_text
from ..core.kinds import kind_of
from ..core.labels import fields_of
from ..core.notes import Note, by_text
from ..core.value import Item, Value, describe
from ..core.wording import with_datasets
from ..io.rows import NO_VALUE, rows
from ..job import Job
from . import Row

ROW_LIMIT = 200_000


def write_findings(job: Job, names: list[str]) -> None:
    """Write the findings of the named steps, and what the report says about them."""
    findings, about, fields = [], {}, {}
    sources = {entry["name"]: entry["sources"] for entry in job.manifest["findings"]}
    for name in names:
        value = job.read(name)
        findings += _findings_of(name, value, [job.manifest["sources"][source] for source in sources[name]])
        about[name] = _about(value)
        fields[name] = _fields_by_item(value)
    details = {"about": about, "fields": fields, "notes": list(job.notes)}
    write_text(job.snakemake.output.details, json.dumps(details, indent=1))
    write_text(job.snakemake.output.findings, json.dumps(findings, indent=1, allow_nan=False) + "\n")


def _findings_of(name: str, value: Value[xr.DataArray], sources: list[dict[str, Any]]) -> list[Row]:
    if sum(item.data.size for item in value) > ROW_LIMIT:
        raise Declined(f"{name} has more than {ROW_LIMIT} numbers. Reduce it further, or draw it as a figure.")
    findings = []
    every_warning: list[Note] = []
    for item in value:
        warnings = [*_checker_warnings(item, sources), *item.trail.warnings()]
        every_warning += warnings
        footnotes = _sentences(warnings)
        for row in rows([item]):
            finding = {"name": name, **row, "step": name}
            if footnotes:
                finding["warnings"] = footnotes
            findings.append(finding)
    if all(row.get("reason") == NO_VALUE for row in findings):  # a reason that an operation gives is an answer
        raise Declined(" ".join([f"{name} has no value at all.", NO_VALUE, *_sentences(every_warning)]))
    return findings


def _sentences(warnings: list[Note]) -> list[str]:
    return [with_datasets(text, datasets) for text, datasets in by_text(warnings).items()]


def _checker_warnings(item: Item[xr.DataArray], sources: list[dict[str, Any]]) -> list[Note]:
    """Find what the checker said of the sources behind an item, but not what it said of other datasets alone."""
    warnings = []
    for source in sources:
        datasets = sorted({entry["keys"].get("dataset", "") for entry in source["items"]})
        if item.keys.get("dataset") in datasets:
            datasets = [item.keys["dataset"]]
        for level, text, dataset in source["notes"]:
            if level == "warning":
                warnings += [Note(level, text, name) for name in datasets if dataset in ("", name)]
    return warnings


def _fields_by_item(value: Value[xr.DataArray]) -> dict[str, dict[str, str]]:
    """Collect the words for each item's own title."""
    experiments = {item.keys.get("experiment") for item in value}
    fields = {}
    for item in value:
        # Where experiments differ, the answer's lines name them already.
        keys = item.keys if len(experiments) == 1 else {}
        fields[describe(item.keys)] = fields_of([Item(keys, item.data)])
    return fields


def _about(value: Value[xr.DataArray]) -> dict[str, str]:
    """Collect the words for a value's title, and the attributes on which all its items agree."""
    intervals = {item.data.attrs.get("interval", "") for item in value} - {""}  # some items may have none
    counted = {item.data.attrs.get("counted", "") for item in value}
    first = value.items[0].data
    about = fields_of(value) | {"interval": "", "counted": "", "scale": kind_of(first).scale, "level_units": ""}
    if len(intervals) == 1:
        about["interval"] = intervals.pop()
    if len(counted) == 1:
        about["counted"] = counted.pop()
    if "level" in first.dims:
        about["level_units"] = first["level"].attrs.get("units", "")
    return about
