"""A plan as text: the one way to write a new one, and the one way to change one that someone may have typed."""

import io
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import LiteralScalarString

from ..config.yamlfile import Location, parse
from ..runtime.core.errors import Declined

LONGEST_LINE = 110  # characters of a mapping or list that is written on one line


def plan_text(plan: BaseModel | Mapping[str, Any]) -> str:
    """Write a plan as YAML, with a line for each source, operation, assumption and finding."""
    entries = plan.model_dump(exclude_unset=True) if isinstance(plan, BaseModel) else plan
    return _dump(_styled(entries, ()))


def edit_plan(text: str, changes: Mapping[Location, Any]) -> str:
    """Set the entries at these locations, and keep the plan's comments, quotes and order.

    A location is a path of keys and list positions, such as ("steps", "mean", 1, "select", "period"). A value of None
    removes the entry, the position after a list's last appends, and absent mappings on the way are added.
    """
    if not changes:
        return text
    try:
        # Text that was pasted from a web page has no-break spaces where spaces are meant.
        plan = _yaml().load(text.replace("\u00a0", " "))
        for location, value in changes.items():
            _set(plan, location, value)
        return _dump(plan)
    except (YAMLError, LookupError, TypeError, ValueError):
        raise Declined("The plan cannot be edited. Write it in plain YAML, with no anchors or tags.") from None


def data_entries(text: str) -> dict[str, Any]:
    """Read the entries under `data` of an unchecked plan. A malformed one has none, and is left for the checker."""
    document = parse(text)
    if document.problems or not isinstance(document.data, dict) or not isinstance(document.data.get("data"), dict):
        return {}
    return dict(document.data["data"])


def _set(plan: Any, location: Location, value: Any) -> None:
    containers = [plan]
    for key in location[:-1]:
        if isinstance(containers[-1], dict) and containers[-1].get(key) is None:
            containers[-1][key] = CommentedMap()
        containers.append(containers[-1][key])
    parent = containers[-1]
    last: Any = location[-1]
    if value is None:
        if isinstance(parent, list) or last in parent:
            del parent[last]
        return
    if isinstance(parent, list) and last == len(parent):
        parent.append(None)
    parent[last] = _styled(value, location)
    if _has_lines(value):  # code is readable only as a block, and a block cannot stand inside brackets
        for container in containers:
            container.fa.set_block_style()


def _styled(value: Any, location: Location) -> Any:
    """Turn plain data into ruamel's, with short parts on one line."""
    styled: Any
    if isinstance(value, Mapping):
        styled = CommentedMap((key, _styled(entry, (*location, key))) for key, entry in value.items())
    elif isinstance(value, list | tuple):
        styled = CommentedSeq(_styled(entry, (*location, place)) for place, entry in enumerate(value))
    elif _has_lines(value):
        return LiteralScalarString(value)
    else:
        return value
    if _is_outline(location) or _has_lines(value) or len(str(value)) > LONGEST_LINE:
        styled.fa.set_block_style()
    else:
        styled.fa.set_flow_style()
    return styled


def _is_outline(location: Location) -> bool:
    """Tell whether this is the plan, a section, a pipeline, a call or a round, whose entries each get a line."""
    if location[:1] in (("steps",), ("figures",)) or location[:2] == ("inquiry", "rounds"):
        return len(location) <= 3
    return len(location) <= 1 and location != ("answer",)


def _has_lines(value: Any) -> bool:
    """Tell whether a value is, or holds, text of several lines that a literal block can carry."""
    if isinstance(value, Mapping):
        return any(map(_has_lines, value.values()))
    if isinstance(value, list | tuple):
        return any(map(_has_lines, value))
    return isinstance(value, str) and "\n" in value and value.replace("\n", "").isprintable()


def _yaml() -> YAML:
    yaml = YAML()
    yaml.width = 4096  # so that no line is folded
    yaml.preserve_quotes = True
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _dump(plan: Any) -> str:
    text = io.StringIO()
    _yaml().dump(plan, text)
    return text.getvalue()
