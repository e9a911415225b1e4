"""The report: one self-contained page, made from the manifest and what the jobs wrote."""

import base64
import json
from collections import ChainMap
from itertools import chain
from pathlib import Path
from typing import Any, get_args

import jinja2

from ..core.errors import listing
from ..core.files import write_text
from ..core.notes import Level, Note, by_text
from ..core.wording import fill, number, pretty_units
from ..io.spreadsheet import as_csv
from ..job import Job
from . import provenance
from .answer import answer_lines, are_whole, label_text, telling_keys, value_text, whereabouts, with_datasets
from .commentary import read_commentary, warnings_of
from .methods import calls_behind, methods_paragraph
from .references import Bibliography

LISTED_LIMIT = 6
OUTDATED = "The plan was edited, and no longer is the one made for its question. The titles say what was computed."
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"number": number, "units": pretty_units, "label": label_text, "value": value_text}


def write_report(job: Job) -> None:
    """Write the answer for the terminal, the references, and the page."""
    inputs, manifest = job.snakemake.input, job.manifest
    findings, details = _read(inputs.findings), _read(inputs.details)
    drawn = [_read(path) for path in inputs.get("notes", ())]
    notes = _by_level(manifest["notes"], details["notes"], *(each["notes"] for each in drawn))
    rules = provenance.describe_rules(manifest)
    tables = {}
    for entry in manifest["findings"]:
        tables[entry["name"]] = _table(entry, findings, details, rules, manifest)
    answer = [(line, tables[name]["rule"]) for name in manifest["answer"] for line in answer_lines(tables[name])]
    study = _read(inputs.study) if manifest["hypothesis"] else None
    robust = _robustness(inputs) if "robustness" in manifest else None
    commentary = read_commentary(manifest, findings)
    figures = _figures(inputs.get("figures", ()), drawn)

    lines = [OUTDATED] if manifest["question_is_outdated"] else []
    lines += study["lines"] if study else []
    lines += _inquiry_lines(manifest["inquiry"], details)
    lines += [line for line, _ in answer]
    lines += _preview_lines(manifest)
    lines += robust["lines"] if robust else []
    lines += _remarks(manifest)
    lines += [f"Warning: {with_datasets(text, datasets, LISTED_LIMIT)}" for text, datasets in notes["warning"]]
    write_text(job.snakemake.output.answer, "\n".join([*lines, *warnings_of(commentary)]) + "\n")
    cited = Bibliography()
    methods = methods_paragraph(manifest, cited)
    write_text(job.snakemake.output.references, cited.bibtex())
    titles = [tables[name]["title"] for name in manifest["answer"]] + [figure["caption"] for figure in figures]
    page = _TEMPLATES.get_template("report.html").render(
        manifest=manifest,
        heading=titles[0] if titles and manifest["question_is_outdated"] else manifest["question"],
        outdated=OUTDATED,
        said=commentary,
        study=study,
        tests={name: details.get(name, []) for name in ("discoveries", "dropped")},
        searched=_searched(manifest["inquiry"]),
        robust=robust,
        answer=answer,
        preview=_preview_lines(manifest),
        remarks=_remarks(manifest),
        rules=rules,
        graph=provenance.rule_graph(manifest, rules),
        timeline=provenance.timeline(),
        calls=provenance.model_calls(),
        methods=methods,
        cited=cited,
        tables=list(tables.values()),
        figures=figures,
        notes=notes,
    )
    write_text(job.snakemake.output.report, page)


def _preview_lines(manifest: dict[str, Any]) -> list[str]:
    """State the set-up of each model that is only previewed."""
    lines = []
    for source in manifest["sources"].values():
        if source["details"].get("is_preview"):
            lines.append("This is a preview of the set-up and its cost. The model has not been run.")
            lines += [f"  {name}: {' | '.join(cells)}" for name, *cells in source["details"]["setup"]]
    return lines


def _inquiry_lines(inquiry: dict[str, Any] | None, details: dict[str, Any]) -> list[str]:
    lines = []
    for row in details.get("discoveries", ()):
        lines += [f"{row['verdict'].capitalize()}: {row['statement']}", f"  {row['text']}"]
    if inquiry:
        for count, tried in enumerate(inquiry["rounds"], 1):
            lines.append(f"Round {count}{', a dead end' * tried['dead_end']}: {tried['question']}")
        lines += filter(None, [inquiry["ended"], _searched(inquiry)])
    return lines


def _searched(inquiry: dict[str, Any] | None) -> str:
    if not inquiry or not inquiry["set_aside"]:
        return ""
    return f"All that follows is exploratory. It comes from the search, which did not see {inquiry['set_aside']}."


def _read(path: str) -> Any:
    return json.loads(Path(path).read_text("utf-8"))


def _by_level(*lists: list[list[Any]]) -> dict[str, list[tuple[str, list[str]]]]:
    """Give each level's texts, once each, with the datasets that they are about."""
    notes = [Note(*note) for note in chain(*lists)]
    grouped = {}
    for level in get_args(Level):
        grouped[level] = list(by_text(note for note in notes if note.level == level).items())
    return grouped


def _table(
    entry: dict[str, Any], findings: list[dict[str, Any]], details: dict[str, Any], rules: dict[str, Any], manifest: Any
) -> dict[str, Any]:
    about, rows = details["about"][entry["name"]], []
    for row in findings:
        if row["name"] == entry["name"]:
            rows.append(row | {"at": at} if (at := whereabouts(row)) else row)
    read = [step["source"] for step in manifest["steps"] if step["name"] == entry["name"]]
    table = {
        "name": entry["name"],
        "title": fill(entry["template"], about),
        "item_titles": {item: fill(entry["template"], own) for item, own in details["fields"][entry["name"]].items()},
        "about": about,
        "rule": next(name for name, rule in rules.items() if entry["name"] in rule["outputs"]),
        "rows": rows,
        "calls": calls_behind(manifest, entry["name"]),
        "read_rows": [row for row in findings if row["name"] in read],
        "is_whole": are_whole(rows),
        "csv": base64.b64encode(as_csv(rows).encode()).decode(),
        "columns": list(dict.fromkeys(key for row in rows for key in row["labels"])),
        "extras": [name for name in ("low", "p", "n", "at", "verdict") if any(name in row for row in rows)],
    }
    return table | {"telling": telling_keys(table)}


def _figures(images: list[str], drawn: list[dict[str, Any]]) -> list[dict[str, str]]:
    captions = ChainMap(*(each["captions"] for each in drawn))
    animated = set(chain(*(each.get("animated", ()) for each in drawn)))
    figures = []
    for path in map(Path, images):
        shown, best = ("gif", "gif") if path.stem in animated else ("png", "pdf")
        image = base64.b64encode(path.with_suffix(f".{shown}").read_bytes()).decode()
        about = {"name": path.stem, "caption": captions[path.stem], "file": f"{path.stem}.{best}"}
        figures.append(about | {"image": image, "format": shown})
    return figures


def _robustness(inputs: Any) -> dict[str, Any]:
    return {**_read(inputs.robustness), "image": base64.b64encode(Path(inputs.curve).read_bytes()).decode()}


def _remarks(manifest: dict[str, Any]) -> list[str]:
    """Say which data were left out, and which were taken in."""
    remarks = []
    if names := list(dict.fromkeys(name for source in manifest["sources"].values() for name in source["left_out"])):
        remarks.append(f"Left out: {listing(names, LISTED_LIMIT)}. The report's table of data says why.")
    if taken_in := manifest["origin"].get("taken_in"):
        remarks.append(f"Taken in when the plan was last compiled: {' '.join(taken_in)}")
    return remarks
