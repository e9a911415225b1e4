"""What a command asks of the services before there is a bundle. It runs in envs/fetch.yaml, which has their clients."""

import json
import re
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from ...core.errors import Declined, unknown
from . import retrieve
from .esgf import NotCovered, choose_files, fixed_fields, total_size
from .esgf_index import Index, Row
from .ledger import Entry

Members = dict[str, list[list[Row]]]  # each member's copies of each part


def find_runs(
    config: dict[str, Any], project: str, parts: list[dict[str, Any]], members: dict[str, list[str]]
) -> dict[str, Any]:
    """Find the members that have every part, with each part's size, and say why other models are left out.

    A part is one variable in one experiment, with its `facets`, `period` and `label`. `members` has the models by name
    or under "all", each with the names of its members, or "first" or "all".
    """
    index = Index(project, config)
    published: dict[str, Members] = {}
    for place, part in enumerate(parts):
        rows = index.search(part["facets"])
        if not rows:
            raise Declined(f"ESGF has no {part['label']} in {project}.")
        for row in rows:
            model = published.setdefault(row["source_id"], {})
            model.setdefault(row[index.member_facet], [[] for _ in parts])[place].append(row)

    runs, left_out = {}, {}
    for dataset, wanted in _named(members, list(published)).items():
        try:
            runs[dataset] = _choose_members(index, parts, dataset, published[dataset], wanted)
        except NotCovered as cause:
            if "all" not in members:
                raise
            left_out[dataset] = str(cause)
    if not runs:
        raise Declined("\n".join(["No model on ESGF has all that is needed.", *list(left_out.values())[:5]]))
    return {"runs": runs, "left_out": left_out}


def _named(members: dict[str, list[str]], models: list[str]) -> dict[str, list[str]]:
    """Give each wanted model its name on ESGF, whatever case it was typed in."""
    if "all" in members:
        return {model: members.get(model, members["all"]) for model in sorted(models)}
    by_lower = {model.lower(): model for model in models}
    for name in members:
        if name.lower() not in by_lower:
            raise Declined(f"ESGF has these data of other models only. {unknown('model', name, models)}")
    return {by_lower[name.lower()]: wanted for name, wanted in members.items()}


def _choose_members(
    index: Index, parts: list[dict[str, Any]], dataset: str, published: Members, wanted: list[str]
) -> dict[str, list[int]]:
    """Give the sizes of the wanted members' parts. "first" and "all" pass over the members that lack one."""
    is_named = wanted not in (["first"], ["all"])
    chosen, causes = {}, []
    for member in wanted if is_named else sorted(published, key=_indices):
        try:
            chosen[member] = _sizes(index, parts, f"{dataset} {member}", published.get(member, [[] for _ in parts]))
        except NotCovered as cause:
            if is_named:
                raise
            causes.append(cause)
        if chosen and wanted == ["first"]:
            break
    if not chosen:
        raise causes[0]
    return chosen


def _indices(member: str) -> list[int]:
    """Read a member's numbers, so that r2i1p1f1 comes before r10i1p1f1."""
    return [int(number) for number in re.findall(r"\d+", member)]


def _sizes(index: Index, parts: list[dict[str, Any]], run: str, copies: list[list[Row]]) -> list[int]:
    for part, rows in zip(parts, copies, strict=True):
        if not rows:
            raise NotCovered(f"ESGF has no {part['label']} of {run}.")
    sizes = []
    for part, rows in zip(parts, copies, strict=True):
        version, files = choose_files(index, rows, part["period"], f"{run} {part['label']}")
        sizes.append(total_size(files | fixed_fields(index, version)))
    return sizes


def download_all(config: dict[str, Any], downloads: dict[str, dict[str, Any]]) -> None:
    for number, (name, download) in enumerate(downloads.items(), 1):
        print(f"Fetching {download['label']} ({number} of {len(downloads)}).", flush=True)
        retrieve(Entry(Path(config["downloads"]), name, download), config)


def main() -> None:
    """Read a task with its arguments from the standard input, and print its result or why it was declined."""
    arguments = json.load(sys.stdin)
    task: Any = {"find_runs": find_runs, "download_all": download_all}[arguments.pop("task")]
    with redirect_stdout(sys.stderr):
        try:
            outcome = {"result": task(**arguments)}
        except Declined as cause:
            outcome = {"declined": str(cause)}
    print(json.dumps(outcome))
