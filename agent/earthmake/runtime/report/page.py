"""The report: one self-contained page, made from the manifest and what the jobs wrote.

It imports no array library, since that would take most of the job's time.
"""

import base64
from pathlib import Path
from typing import Any, get_args

import jinja2

from ..core.errors import listing
from ..core.files import write_text
from ..core.notes import Level, Note, by_text
from ..core.wording import number, pretty_units, with_datasets
from ..job import Job
from . import Manifest, provenance, read_json
from .answer import answer_lines
from .commentary import read_commentary, warnings_of
from .methods import methods_paragraph
from .references import Bibliography
from .tables import Table

LISTED_LIMIT = 6  # names of datasets in one line
OUTDATED = "The plan was edited, and no longer is the one made for its question. The titles say what was computed."


def write_report(job: Job) -> None:
    """Write the answer for the terminal, the references, and the page."""
    outputs = job.snakemake.output
    content = _gather(job.snakemake.input, job.manifest)
    write_text(outputs.answer, "\n".join(_terminal_lines(content)) + "\n")
    write_text(outputs.references, content["cited"].bibtex())
    write_text(outputs.report, _template().render(content))


def _gather(inputs: Any, manifest: Manifest) -> dict[str, Any]:
    """Collect all that the page shows, under the names that report.html uses."""
    findings = read_json(inputs.findings)
    details = read_json(inputs.details)
    drawing_jobs = [read_json(path) for path in inputs.get("notes", ())]
    tables = {entry["name"]: Table.of(entry, findings, details, manifest) for entry in manifest["findings"]}
    leading = [tables[name] for name in manifest["answer"]]
    answer = []
    for table in leading:
        answer += [(line, table.rule) for line in answer_lines(table)]
    figures = _figures(inputs.get("figures", ()), drawing_jobs)
    rules = provenance.describe_rules(manifest)
    cited = Bibliography()

    content = {
        "manifest": manifest,
        "heading": _heading(manifest, leading, figures),
        "outdated": OUTDATED,
        "answer": answer,
        "preview": _preview_lines(manifest),
        "remarks": _remarks(manifest),
        "notes": _notes_by_level([manifest, details, *drawing_jobs]),
        "figures": figures,
        "tables": list(tables.values()),
        "methods": methods_paragraph(manifest, cited),
        "cited": cited,
        "said": read_commentary(manifest, findings),
        "tests": {"discoveries": details.get("discoveries", []), "dropped": details.get("dropped", [])},
        "searched": _exploratory_notice(manifest["inquiry"]),
        "study": None,
        "robust": None,
        "rules": rules,
        "graph": provenance.rule_graph(manifest, rules),
        "timeline": provenance.timeline(),
        "calls": provenance.model_calls(),
    }
    if manifest["hypothesis"]:
        content["study"] = read_json(inputs.study)
    if "robustness" in manifest:
        content["robust"] = read_json(inputs.robustness) | {"image": _base64(Path(inputs.curve).read_bytes())}
    return content


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": number, "units": pretty_units, "base64": _base64}
    return environment.get_template("report.html")


def _terminal_lines(content: dict[str, Any]) -> list[str]:
    """Write the answer with all that qualifies it, since many readers never open the page."""
    manifest = content["manifest"]
    lines = []
    if manifest["question_is_outdated"]:
        lines.append(OUTDATED)
    if content["study"]:
        lines += content["study"]["lines"]
    for row in content["tests"]["discoveries"]:
        lines += [f"{row['verdict'].capitalize()}: {row['statement']}", f"  {row['text']}"]
    if manifest["inquiry"]:
        lines += _inquiry_lines(manifest["inquiry"])
    lines += [line for line, _ in content["answer"]]
    lines += content["preview"]
    if content["robust"]:
        lines += content["robust"]["lines"]
    lines += content["remarks"]
    for text, datasets in content["notes"]["warning"]:
        lines.append(f"Warning: {with_datasets(text, datasets, LISTED_LIMIT)}")
    return lines + warnings_of(content["said"])


def _heading(manifest: Manifest, leading: list[Table], figures: list[dict[str, str]]) -> str:
    """Head the page with the question, or with the first result if the plan no longer answers the question."""
    if manifest["question_is_outdated"]:
        if leading:
            return leading[0].title
        if figures:
            return figures[0]["caption"]
    return str(manifest["question"])


def _preview_lines(manifest: Manifest) -> list[str]:
    """State the set-up of each model that is only previewed."""
    lines = []
    for source in manifest["sources"].values():
        if source["details"].get("is_preview"):
            lines.append("This is a preview of the set-up and its cost. The model has not been run.")
            for name, *cells in source["details"]["setup"]:
                lines.append(f"  {name}: {' | '.join(cells)}")
    return lines


def _inquiry_lines(inquiry: dict[str, Any]) -> list[str]:
    lines = []
    for count, tried in enumerate(inquiry["rounds"], 1):
        remark = ", a dead end" if tried["dead_end"] else ""
        lines.append(f"Round {count}{remark}: {tried['question']}")
    lines += filter(None, [inquiry["ended"], _exploratory_notice(inquiry)])
    return lines


def _exploratory_notice(inquiry: dict[str, Any] | None) -> str:
    if not inquiry or not inquiry["set_aside"]:
        return ""
    return f"All that follows is exploratory. It comes from the search, which did not see {inquiry['set_aside']}."


def _notes_by_level(documents: list[dict[str, Any]]) -> dict[str, list[tuple[str, list[str]]]]:
    """Give each level's texts, once each, with the datasets that they are about."""
    notes: dict[str, list[Note]] = {level: [] for level in get_args(Level)}
    for document in documents:
        for level, text, dataset in document["notes"]:
            notes[level].append(Note(level, text, dataset))
    return {level: list(by_text(of_level).items()) for level, of_level in notes.items()}


def _figures(images: list[str], drawing_jobs: list[dict[str, Any]]) -> list[dict[str, str]]:
    """Give each figure's caption, the picture to embed, and the file to use in a paper."""
    captions, animated = {}, set()
    for written in drawing_jobs:
        captions.update(written["captions"])
        animated.update(written.get("animated", ()))
    figures = []
    for path in map(Path, images):
        name = path.stem
        embedded, for_print = "png", "pdf"
        if name in animated:
            embedded = for_print = "gif"
        image = _base64(path.with_suffix(f".{embedded}").read_bytes())
        file = f"{name}.{for_print}"
        figures.append({"name": name, "caption": captions[name], "file": file, "image": image, "format": embedded})
    return figures


def _remarks(manifest: Manifest) -> list[str]:
    """Say which data were left out, and which were taken in."""
    left_out = {}
    for source in manifest["sources"].values():
        left_out.update(source["left_out"])
    remarks = []
    if left_out:
        remarks.append(f"Left out: {listing(list(left_out), LISTED_LIMIT)}. The report's table of data says why.")
    if taken_in := manifest["origin"].get("taken_in"):
        remarks.append(f"Taken in when the plan was last compiled: {' '.join(taken_in)}")
    return remarks


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
