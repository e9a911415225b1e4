"""`--exclude` as an edit of the plan, so that the bundle and its report record who was left out."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from ruamel.yaml.nodes import MappingNode, Node

from ..config import yamlfile
from ..runtime.core.errors import Declined
from .schema import listed
from .sources import form_of
from .sources.query import EXCLUDED, Query


def read_exclusions(flags: Sequence[str]) -> dict[str, str]:
    """Each flag is a dataset, or `dataset=reason`."""
    return {name.strip(): reason.strip() or EXCLUDED for name, _, reason in (flag.partition("=") for flag in flags)}


def with_exclusions(text: str, excluded: Mapping[str, str]) -> str:
    """The plan with `exclude` in each entry under `data` that could read one of these. All else stays as typed."""
    document = yamlfile.parse(text)
    data = document.data.get("data") if isinstance(document.data, dict) else None
    if document.problems or not isinstance(data, dict):
        return text
    nodes = _entries(_entries(yamlfile.compose(text))["data"][1])
    edits: dict[tuple[int, int], str] = {}
    concerned: set[str] = set()
    for name, entry in data.items():
        if not isinstance(entry, dict) or not entry:
            continue
        datasets, had = entry.get("dataset", "all"), entry.get("exclude") or {}
        if not isinstance(datasets, str | list) or not isinstance(had, list | dict):
            continue  # the checker reports it
        own = {each: reason for each, reason in excluded.items() if datasets == "all" or each in listed(datasets)}
        if not issubclass(form_of(entry).model, Query):
            if own and datasets != "all":
                raise Declined(f"`{name}` fetches {min(own)} by name. Take it out of the plan there.")
            continue
        concerned |= own.keys()
        had = had if isinstance(had, dict) else dict.fromkeys(map(str, had), EXCLUDED)
        if own.keys() - had.keys():
            span, written = _edit(text, nodes[name][1], had | own)
            edits[span] = written
    if strays := excluded.keys() - concerned:
        raise Declined(f"The plan reads no dataset {min(strays)}, so it cannot be excluded.")
    for (start, end), written in sorted(edits.items(), reverse=True):
        text = text[:start] + written + text[end:]
    return text


def _entries(node: Node) -> dict[str, Any]:
    return {key.value: (key, value) for key, value in node.value}


def _edit(text: str, entry: MappingNode, excluded: dict[str, str]) -> tuple[tuple[int, int], str]:
    """The span of the text to replace, and what goes there."""
    reasons = set(excluded.values()) != {EXCLUDED}
    written = f"exclude: {json.dumps(excluded if reasons else list(excluded), ensure_ascii=False)}"
    if present := _entries(entry).get("exclude"):
        start = present[0].start_mark.index
        return (start, start + len(text[start : present[1].end_mark.index].rstrip())), written
    first = entry.value[0][0].start_mark
    return (first.index, first.index), written + (", " if entry.flow_style else "\n" + " " * first.column)
