"""The manifest: the plan with every default, key and input file resolved."""

from typing import Any

from pydantic import TypeAdapter

from ... import FORMAT, __version__
from ...hooks import every_pack
from ...packs import workflow_files
from ...plan import CheckedPlan
from ...plan.graph import Node, in_order, with_inputs
from ...plan.operations import operations
from ...plan.scripts import script_file
from ...plan.sources.source import Source, SourceItem
from ...runtime.core.errors import Declined
from ...runtime.core.files import digest
from ...runtime.core.kinds import Kind
from ...runtime.core.notes import Note
from ...runtime.core.value import KEYS
from ...runtime.geo import regions
from ..origin import Origin
from .datasets import data_in_words
from .hypothesis import describe_hypothesis, describe_inquiry
from .jobs import Job, dataset_wildcard
from .script_steps import describe_scripts
from .scripts import arguments, key_filter
from .titles import expected_title

_KIND = TypeAdapter(Kind)


def build_manifest(checked: CheckedPlan, jobs: list[Job], origin: Origin | None = None) -> dict[str, Any]:
    """Describe a plan. `origin` tells which of its words were written for another, and what data it has taken in."""
    plan, origin = checked.plan, origin or Origin()
    nodes = [node for node in in_order(checked.graph) if node.form != "source"]
    outdated = origin.outdated("assumption")
    return {
        "format": FORMAT,
        "earthmake": __version__,
        "plan_sha256": digest(checked.text),
        "question": plan.question,
        "question_is_outdated": bool(origin.outdated("question")),
        "assumptions": [text for text in plan.assumptions if text not in outdated],
        "outdated_assumptions": outdated,
        "hypothesis": describe_hypothesis(checked),
        "inquiry": describe_inquiry(checked),
        "findings": [_finding(name, checked) for name in plan.findings],
        "answer": list(plan.findings) if plan.answer is None else plan.answer,
        "figures": [_figure(name, checked) for name in plan.figures if not checked.graph.out_degree(name)],
        "steps": _steps(nodes),
        "operations": {node.operation: _operation(node.operation) for node in nodes if not node.script},
        "rules": {job.name: _rule(job) for job in jobs},
        "scripts": {node.name: script_file(node) for node in nodes if node.script},
        "style_sheets": list(checked.style_sheets),
        "script_steps": describe_scripts(checked),
        "notes": list(dict.fromkeys(checked.notes)),
        "sources": describe_sources(checked),
        "origin": origin.model_dump(exclude_defaults=True),
    }


def describe_sources(checked: CheckedPlan) -> dict[str, Any]:
    return {name: describe_source(source, name) for name, source in checked.sources.items()}


def describe_source(source: Source, name: str) -> dict[str, Any]:
    return {
        "left_out": source.left_out,
        "env": source.env,
        "notes": source.notes,
        "modules": source.modules,
        "details": source.details,
        "items": [_describe_item(item, name) for item in source.items],
    }


def sources_in(manifest: dict[str, Any]) -> dict[str, Source]:
    """Read the sources as a manifest states them, with which its plan can be compiled again without the data."""
    try:
        sources = {name: _read_source(entry) for name, entry in manifest["sources"].items()}
        named = [path for source in sources.values() for path in (*source.modules, f"envs/{source.env}.yaml")]
    except (KeyError, TypeError, ValueError, AttributeError):
        raise Declined("manifest.json does not describe its data as this Earthmake does.") from None
    if strange := [path for path in named if path not in workflow_files()]:
        raise Declined(f"manifest.json names {strange[0]!r}, which is no part of this Earthmake.")
    return sources


def _describe_item(item: SourceItem, source: str) -> dict[str, Any]:
    kind = _KIND.dump_python(item.kind, mode="json", exclude_defaults=True)
    return {
        "keys": item.keys,
        "job": dataset_wildcard(item.keys.get("dataset", source)),
        "reader": item.reader,
        "options": item.options,
        "bytes": item.size,
        "shown": item.shown,
        "files": item.files,
        "kind": kind | {"dims": sorted(item.kind.dims)},
    }


def _read_source(entry: dict[str, Any]) -> Source:
    items = []
    for item in entry["items"]:
        for pack in every_pack():
            item = pack.upgrade_item(item)
        files = {role: [(root, path) for root, path in listed] for role, listed in item["files"].items()}
        kind = _KIND.validate_python(item["kind"])
        items.append(
            SourceItem(item["keys"], kind, item["reader"], files, item["options"], item["bytes"], item["shown"])
        )
    notes = [Note(*note) for note in entry.get("notes", ())]
    return Source(items, entry["left_out"], entry["env"], notes, modules=entry["modules"], details=entry["details"])


def _finding(name: str, checked: CheckedPlan) -> dict[str, Any]:
    template = checked.plan.findings[name] if isinstance(checked.plan.findings, dict) else ""
    upstream = with_inputs(checked.graph, [name])
    return {
        "name": name,
        "template": template,
        "title": expected_title(template, checked.node(name)),
        "sources": [source for source in checked.sources if source in upstream],
    }


def _figure(name: str, checked: CheckedPlan) -> dict[str, str]:
    node = checked.node(name)
    title = expected_title(node.parameters.get("title", ""), node) or name
    return {"name": name, "title": title, "data": data_in_words(node, checked)}


def _steps(nodes: list[Node]) -> list[dict[str, Any]]:
    """Group the calls by step, with each step after those that it reads."""
    calls: dict[str, list[Node]] = {}
    for node in nodes:
        calls[node.step] = [*calls.pop(node.step, []), node]
    steps = []
    for step, chain in calls.items():
        start = chain[0]
        inputs = start.parts or start.steps or [start.first]
        steps.append({"name": step, "source": ", ".join(inputs), "calls": list(map(_call, chain))})
    return steps


def _operation(name: str) -> dict[str, Any]:
    operation = operations()[name]
    return {"version": operation.version, "doc": " ".join(operation.doc.split())}


def _rule(job: Job) -> dict[str, Any]:
    rule: dict[str, Any] = {
        "steps": list(dict.fromkeys(node.step for node in job.nodes if node.inputs)),
        "draws": job.draws,
        "env": job.env,
        "sources": job.sources,
        "reads": job.reads,
        "outputs": job.outputs,
    }
    if job.pieces:
        rule["pieces"] = {dataset_wildcard(dataset): labels for dataset, labels in job.pieces.labels.items()}
    return rule


def _call(node: Node) -> dict[str, Any]:
    code: dict[str, Any] = {}
    if node.script:
        name, defaults = f"script {node.script.function}", {}
        if node.script.code:
            code["code"] = digest(node.script.code)[:12]
        if node.form == "figure":
            code["draws"] = True
    else:
        name, defaults = node.operation, operations()[node.operation].defaults
    given = ", ".join([*key_filter(node), *arguments(node)])
    if node.operation == "select" and not node.swept and node.parameters.get("region") not in (None, "global"):
        code["region"] = _region(node.parameters["region"])
    selected = {key: labels for key, labels in node.where.items() if key in KEYS}  # a sweep's key names a parameter
    return code | {
        "operation": node.operation,
        "text": f"{name}({given})" if given else name,
        "parameters": {**defaults, **node.parameters, **node.partners, **selected},
        "swept": {name: list(sweep.values) for name, sweep in node.swept.items()},
        "match": node.match,
        "over": node.over,
    }


def _region(given: str | dict[str, Any]) -> dict[str, Any]:
    """Describe a region for the report's methods, whose job has no outlines to look it up in."""
    region = regions.resolve(given)
    return {"words": region.words, "extent": regions.extent_in_words(region), "is_ar6": region.is_made_of("ar6")}
