"""The keys and kinds of a script step's results, as far as the plan declares them. The rest stays as in its input."""

from collections.abc import Callable
from typing import Any

from ..runtime.core.errors import Declined
from ..runtime.core.kinds import Kind
from ..runtime.core.value import Item, Value, keys_of
from ..runtime.job import together
from ..runtime.job.script_results import declared_kind
from .graph import Node
from .schema import Script

Kinds = Value[Kind]
Average = Callable[[list[Kind]], Kind]


def leaves_shape_open(node: Node) -> bool:
    """Tell whether only the job will know a result's dimensions. A planner's `task` is taken at its word."""
    if node.form != "script" or not node.script or node.script.task:
        return False
    return any("dims" not in gives for gives in _declared(node.script).values())


def script_kinds(script: Script, value: Kinds, inputs: dict[str, Any], average_members: Average) -> Kinds:
    """Give the items of a script's results, or none if their keys are not those of its input."""
    kinds_of_result = _of_whole if script.together else _of_each
    items = []
    for name, gives in _declared(script).items():
        results = kinds_of_result(script, gives, value, inputs, average_members)
        if not results:
            return results
        if name and results.labels("variable"):
            raise Declined("A script cannot give several `results` for each of several variables. Select one first.")
        for item in results:
            if name:
                item = Item({**item.keys, "variable": name}, item.data.but(name=name))
            items.append(item)
    return Value(items)


def _declared(script: Script) -> dict[str, dict[str, Any]]:
    """Give what is declared of each result. A script's only result has no name."""
    shared = script.gives.model_dump(exclude_none=True)
    if not script.named_results:
        return {"": shared}
    return {name: shared | gives for name, gives in script.named_results.items()}


def _of_each(script: Script, gives: dict[str, Any], value: Kinds, inputs: dict[str, Any], average: Average) -> Kinds:
    def rule(first: Any, /, **_: Any) -> Kind:
        return declared_kind(first[0] if script.over else first, **gives)

    rule.__name__ = "script"  # as messages call it
    if script.over:
        return value.reduce(rule, over=script.over, match=script.match, average_members=average, **inputs)
    return value.join(rule, match=script.match, **inputs)


def _of_whole(script: Script, gives: dict[str, Any], value: Kinds, inputs: dict[str, Any], average: Average) -> Kinds:
    items = []
    for call in together.calls(value, script.over, average):
        together.partners(inputs, call.keys, script.match)  # it declines a call that has none
        available = keys_of(call.data)
        of_run = dict(gives)
        if "dims" in gives:
            keys = [key for key in together.possible_keys(call.data) if key in gives["dims"]]
            of_run["dims"] = [dim for dim in gives["dims"] if dim not in keys]
        elif script.over:  # a reduction is taken to reduce
            keys = []
        else:
            keys = [key for key in available if key != "variable" or not script.results]
        if not set(keys) <= set(available):
            return Value([])
        for run in together.by_keys(call.data, keys):
            kinds = [item.data for item in run.data]
            joint = kinds[0].but(period=together.span(kind.period for kind in kinds))
            items.append(Item({**call.keys, **run.keys}, declared_kind(joint, **of_run)))
    return Value(items)
