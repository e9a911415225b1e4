"""The manifest: the plan with every default, key and input file resolved."""

import re
from itertools import groupby
from typing import Any

import networkx as nx
from pydantic import TypeAdapter

from ... import FORMAT, __version__
from ...packs import workflow_files
from ...plan import CheckedPlan
from ...plan.graph import Node, in_order
from ...plan.operations import operations
from ...plan.scripts import script_file
from ...plan.sources.source import Source, SourceItem
from ...runtime.core.errors import Declined
from ...runtime.core.files import digest
from ...runtime.core.kinds import Kind
from ...runtime.core.notes import Note
from .hypothesis import describe_hypothesis
from .jobs import Job
from .script_steps import describe_scripts
from .scripts import arguments, key_filter

_KIND = TypeAdapter(Kind)


def build_manifest(checked: CheckedPlan, jobs: list[Job]) -> dict[str, Any]:
    plan = checked.plan
    nodes = [node for node in in_order(checked.graph) if node.form != "source"]
    position = {node.step: place for place, node in enumerate(nodes)}
    nodes.sort(key=lambda node: position[node.step])
    steps = [list(calls) for _, calls in groupby(nodes, lambda node: node.step)]
    used = {node.operation: operations()[node.operation] for node in nodes if not node.script}
    titles = plan.findings if isinstance(plan.findings, dict) else {}
    return {
        "format": FORMAT,
        "earthmake": __version__,
        "plan_sha256": digest(checked.text),
        "question": plan.question,
        "assumptions": plan.assumptions,
        "hypothesis": describe_hypothesis(checked),
        "findings": [
            {"name": name, "title": titles.get(name) or _title(name), "sources": _sources_of(name, checked)}
            for name in plan.findings
        ],
        "answer": list(plan.findings) if plan.answer is None else plan.answer,
        "figures": [
            {"name": name, "title": checked.node(name).parameters.get("title") or _title(name)}
            for name in plan.figures
            if not checked.graph.out_degree(name)
        ],
        "steps": [
            {
                "name": calls[0].step,
                "source": ", ".join(calls[0].parts) or calls[0].first,
                "calls": list(map(_call, calls)),
            }
            for calls in steps
        ],
        "operations": {name: {"version": op.version, "doc": " ".join(op.doc.split())} for name, op in used.items()},
        "rules": {
            job.name: {
                "steps": list(dict.fromkeys(node.step for node in job.nodes if node.inputs)),
                "draws": job.draws,
                "env": job.env,
                "sources": job.sources,
                "reads": job.reads,
                "outputs": job.outputs,
            }
            for job in jobs
        },
        "scripts": {node.name: script_file(node) for node in nodes if node.script},
        "script_steps": describe_scripts(checked),
        "notes": list(dict.fromkeys(checked.notes)),
        "sources": {
            name: {
                "left_out": source.left_out,
                "env": source.env,
                "notes": source.notes,
                "modules": source.modules,
                "details": source.details,
                "items": [
                    {
                        "keys": item.keys,
                        "job": _file_name(item.keys.get("dataset", name)),
                        "reader": item.reader,
                        "options": item.options,
                        "bytes": item.size,
                        "shown": item.shown,
                        "files": item.files,
                        "kind": _KIND.dump_python(item.kind, mode="json", exclude_defaults=True)
                        | {"dims": sorted(item.kind.dims)},
                    }
                    for item in source.items
                ],
            }
            for name, source in checked.sources.items()
        },
    }


def sources_in(manifest: dict[str, Any]) -> dict[str, Source]:
    """The sources as a manifest states them, with which its plan can be compiled again without the data."""

    def item(entry: dict[str, Any]) -> SourceItem:
        files = {role: [(root, path) for root, path in listed] for role, listed in entry["files"].items()}
        kind = _KIND.validate_python(entry["kind"])
        return SourceItem(entry["keys"], kind, entry["reader"], files, entry["options"], entry["bytes"], entry["shown"])

    try:
        sources = {
            name: Source(
                list(map(item, s["items"])),
                s["left_out"],
                s["env"],
                [Note(*note) for note in s.get("notes", ())],
                modules=s["modules"],
                details=s["details"],
            )
            for name, s in manifest["sources"].items()
        }
        named = [path for source in sources.values() for path in (*source.modules, f"envs/{source.env}.yaml")]
    except (KeyError, TypeError, ValueError, AttributeError):
        raise Declined("manifest.json does not describe its data as this Earthmake does.") from None
    if strange := [path for path in named if path not in workflow_files()]:
        raise Declined(f"manifest.json names {strange[0]!r}, which is no part of this Earthmake.")
    return sources


def _sources_of(step: str, checked: CheckedPlan) -> list[str]:
    upstream = {step, *nx.ancestors(checked.graph, step)}
    return [name for name in checked.sources if name in upstream]


def _call(node: Node) -> dict[str, Any]:
    defaults = {} if node.script else operations()[node.operation].defaults
    name = f"script {node.script.function}" if node.script else node.operation
    given = ", ".join([*key_filter(node), *arguments(node)])
    return {
        "operation": node.operation,
        "text": f"{name}({given})" if given else name,
        "parameters": {**defaults, **node.parameters, **node.partners, **node.where},
        "match": node.match,
        "over": node.over,
    }


def _title(name: str) -> str:
    return name[0].upper() + name[1:].replace("_", " ")


def _file_name(dataset: str) -> str:
    """A dataset's name as a wildcard. A name from a file's attributes may hold anything."""
    safe = re.sub(r"[^A-Za-z0-9-]+", "_", dataset)[:60]
    return safe if safe == dataset else f"{safe}_{digest(dataset)[:8]}"
