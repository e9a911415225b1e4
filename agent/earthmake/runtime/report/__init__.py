"""The report: one self-contained page, made from the manifest and what the jobs wrote."""

import base64
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import jinja2

from ..core.errors import listing
from ..core.files import write_text
from ..io.spreadsheet import as_csv
from ..job import Job
from ..plot.drawing import pretty_units
from . import provenance
from .answer import answer_lines, label_text, number, whereabouts
from .commentary import read_commentary, warnings_of
from .findings import with_datasets
from .study import describe_study

LISTED_LIMIT = 6
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"number": number, "units": pretty_units, "label": label_text}


def write_report(job: Job) -> None:
    inputs, manifest = job.snakemake.input, job.manifest
    findings, details = _read(inputs.findings), _read(inputs.details)
    notes = [*manifest["notes"], *details["notes"], *(note for path in inputs.get("notes", ()) for note in _read(path))]
    images = {Path(path).stem: base64.b64encode(Path(path).read_bytes()).decode() for path in inputs.get("figures", ())}
    tables = [_table(entry, findings, details["about"][entry["name"]]) for entry in manifest["findings"]]
    rules = provenance.describe_rules(manifest)
    for table in tables:
        table["rule"] = next(name for name, rule in rules.items() if table["name"] in rule["outputs"])
    leading = [table for name in manifest["answer"] for table in tables if table["name"] == name]
    linked = [(line, table["rule"]) for table in leading for line in answer_lines([table])]
    study = describe_study(manifest, inputs, job.snakemake.output.get("proposal"))
    answer = [*(study["lines"] if study else ()), *(line for line, _ in linked), *_left_out(manifest)]
    said = read_commentary(manifest, findings)
    page = _TEMPLATES.get_template("report.html").render(
        manifest=manifest,
        said=said,
        study=study,
        answer=linked,
        left_out=_left_out(manifest),
        rules=rules,
        graph=provenance.rule_graph(manifest, rules),
        timeline=provenance.timeline(),
        calls=provenance.model_calls(),
        methods=provenance.methods_paragraph(manifest),
        tables=tables,
        images=images,
        notes=_grouped(notes),
    )
    warnings = [with_datasets(text, datasets, LISTED_LIMIT) for text, datasets in _grouped(notes)["warning"]]
    write_text(
        job.snakemake.output.answer,
        "\n".join([*answer, *(f"Warning: {text}" for text in warnings), *warnings_of(said)]) + "\n",
    )
    write_text(job.snakemake.output.report, page)


def _left_out(manifest: dict[str, Any]) -> list[str]:
    names = list(dict.fromkeys(name for source in manifest["sources"].values() for name in source["left_out"]))
    return [f"Left out: {listing(names, 6)}. The report's table of data says why."] if names else []


def _read(path: str) -> Any:
    return json.loads(Path(path).read_text("utf-8"))


def _table(entry: dict[str, Any], findings: list[dict[str, Any]], about: dict[str, str]) -> dict[str, Any]:
    rows = [row for row in findings if row["name"] == entry["name"]]
    rows = [row | {"at": at} if (at := whereabouts(row)) else row for row in rows]
    return {
        **entry,
        **about,
        "rows": rows,
        "csv": base64.b64encode(as_csv(rows).encode()).decode(),
        "columns": list(dict.fromkeys(key for row in rows for key in row["labels"])),
        "extras": [name for name in ("low", "p", "n", "at", "verdict") if any(name in row for row in rows)],
    }


def _grouped(notes: list[list[str]]) -> dict[str, list[tuple[str, list[str]]]]:
    """Each level's texts, once each, with the datasets that they are about."""
    grouped: dict[str, dict[str, dict[str, None]]] = {
        level: defaultdict(dict) for level in ("warning", "repair", "note")
    }
    for level, text, dataset in notes:
        grouped[level][text][dataset] = None
    return {
        level: [(text, sorted(filter(None, who))) for text, who in texts.items()] for level, texts in grouped.items()
    }
