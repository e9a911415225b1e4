"""An alternative to one of a plan's choices, as the edits that a person would make to the plan."""

import copy
from collections.abc import Iterable
from typing import Any

from pydantic import Field

from ..graph import Node
from ..schema import Strict


class Edit(Strict):
    """A change to an entry under `data`, or to the call at one place of a step."""

    name: str  # of the source or the step
    place: int = 0  # of the call in its step. A source has 0.
    parameters: dict[str, Any] = Field(default={}, description="None removes one")
    operation: str = ""  # in place of the call's own
    select: dict[str, Any] = Field(default={}, description="a selection to make just before the call")

    @classmethod
    def of(cls, node: Node, **changes: Any) -> "Edit":
        place = 0 if node.form == "source" else int(node.location[2])
        return cls(name=node.step, place=place, **changes)


class Alternative(Strict):
    choice: str  # what is chosen, such as "baseline"
    label: str  # what is chosen for it here
    edits: list[Edit]
    stands_for: dict[str, str] = Field(default={}, description="a dataset that takes another's place, and that other")
    pools_members: bool = False  # it reads all members, whose mean then stands for the one


def edits_of(alternatives: Iterable[Alternative]) -> list[Edit]:
    edits = []
    for alternative in alternatives:
        edits += alternative.edits
    return edits


def edited(plan: dict[str, Any], edits: Iterable[Edit]) -> dict[str, Any]:
    """Make the edits in a copy of a plan's entries."""
    plan = copy.deepcopy(plan)
    selections = []
    for edit in edits:
        if edit.place:
            pipeline = plan["steps"][edit.name]
            pipeline[edit.place] = _edited_call(pipeline[edit.place], edit)
        else:
            plan["data"][edit.name] = _updated(plan["data"][edit.name], edit.parameters)
        if edit.select:
            selections.append(edit)
    for edit in sorted(selections, key=lambda edit: -edit.place):  # from the end, so that the other places hold
        plan["steps"][edit.name].insert(edit.place, {"select": edit.select})
    return plan


def _edited_call(call: str | dict[str, Any], edit: Edit) -> dict[str, Any]:
    if isinstance(call, str):
        call = {call: {}}
    ((operation, written),) = call.items()
    if operation == "script":
        return {operation: written | {"parameters": _updated(written.get("parameters"), edit.parameters)}}
    return {edit.operation or operation: _updated(written, edit.parameters)}


def _updated(entries: dict[str, Any] | None, changes: dict[str, Any]) -> dict[str, Any]:
    merged = (entries or {}) | changes
    for name, value in changes.items():
        if value is None:
            del merged[name]
    return merged
