"""The coder: it writes a script step's function and its test, and debugs them from a trial in the sandbox."""

import re
from collections.abc import Sequence
from typing import Protocol

from pydantic import BaseModel, Field

from ..bundle.emit.script_steps import script_nodes
from ..config.packages import core_packages
from ..plan import CheckedPlan
from ..plan.graph import Node
from ..runtime.core.errors import Declined
from .brief import Brief, Objection
from .claims import citation_faults
from .drafts import Implementation, implementations, with_changes, without_code
from .loop import blocks, converse, prompt, send_back, structured
from .planner import Planner

ROUNDS = 5


class Trial(Protocol):
    """A script step on a small slice of its data. It needs conda and Snakemake, so `commands` provides it."""

    def describe_inputs(self, checked: CheckedPlan, step: str) -> str: ...

    def pin(self, packages: list[str]) -> list[str]: ...

    def attempt(self, checked: CheckedPlan, step: str) -> None:
        """Run the test and the function, and decline with what went wrong."""

    def document(self, name: str) -> str: ...


class _Method(BaseModel):
    formula: str = Field(min_length=1)
    source: str = Field(min_length=1)
    packages: list[str] = []
    difference: bool | None = None


def write_scripts(
    brief: Brief, checked: CheckedPlan, planner: Planner, trial: Trial, objections: Sequence[Objection] = ()
) -> CheckedPlan:
    """Have code written for each step that has none, and new code for each that is objected to."""
    done: set[str] = set()
    for name in [node.name for node in script_nodes(checked)]:
        node = checked.node(name)
        assert node.script
        raised = [objection for objection in objections if objection.step == node.step and node.script.written_by]
        if node.script.function not in done and (raised or not node.script.is_written):
            checked = _write(brief, checked, node, planner, trial, raised)
            done.add(node.script.function)
    planner.functions.update(implementations(checked.text))
    return checked


def _write(
    brief: Brief, checked: CheckedPlan, node: Node, planner: Planner, trial: Trial, objections: list[Objection]
) -> CheckedPlan:
    assert node.script
    script, sources = node.script, planner.sources
    name = sources.model.endpoint("coder").name

    read: list[str] = []

    def scripts(query: str) -> str:
        """Scripts in the user's library, and the functions of accepted plans."""
        hits = sources.library(query, ("script", "plan"), 3)
        found = [f"{hit.entry.title}\n{hit.entry.text[:6000]}" for hit in hits if hit.entry.kind == "script"]
        return "\n\n".join(
            found + [known["code"] for hit in hits for known in implementations(hit.entry.text).values()]
        )

    def docs(query: str) -> str:
        """The documentation of an installed function or class, by its full name, such as scipy.stats.theilslopes."""
        read.append(trial.document(query.strip("` ")))
        return read[-1]

    task = prompt(
        "script",
        brief=brief,
        plan=without_code(checked.text),
        step=node.step,
        script=script,
        gives=next(iter(node.kinds or ())).data,
        inputs=trial.describe_inputs(checked, node.name),
        similar=scripts(script.task or script.function),
        objections=objections,
    )

    def accept(reply: str) -> CheckedPlan:
        method, code = structured(reply, _Method), blocks(reply, "python")
        if len(code) != 2:
            raise Declined(f"The reply must hold two ```python blocks, the function and its test, not {len(code)}.")
        send_back(
            citation_faults(f"{method.formula} {method.source} {code[0]}", sources.records, " ".join([task, *read]))
        )
        written: Implementation = {
            "formula": method.formula,
            "source": re.sub(r"\[@([\w.:-]+)\]", lambda key: sources.records[key[1]].citation, method.source),
            "packages": method.packages,
            "written_by": name,
            "code": code[0],
            "test": code[1],
        }
        drafted = _filled(checked, node, written, method.difference, planner)  # this checks the packages' names
        if method.packages:
            written["packages"] = trial.pin(method.packages)
            drafted = _filled(checked, node, written, method.difference, planner)
        trial.attempt(drafted, node.name)
        return drafted

    lookups = {"docs": docs, "scripts": scripts, "literature": sources.literature, "web": sources.web}
    installed = [pin for pin in core_packages() if not pin.startswith("bubblewrap")]
    refusal = f"declined to write the step {node.step}"
    return converse(sources.model, "coder", task, accept, ROUNDS, lookups, refusal=refusal, installed=installed)


def _filled(
    checked: CheckedPlan, node: Node, written: Implementation, difference: bool | None, planner: Planner
) -> CheckedPlan:
    """Put this code in each step that calls the same function and is not the user's own."""
    assert node.script
    changes = {}
    for other in script_nodes(checked):
        assert other.script
        if other.script.function == node.script.function and (other.script.written_by or not other.script.is_written):
            gives = other.script.gives.model_dump(exclude_none=True) | {"difference": difference}
            changes[other.location] = written | ({} if difference is None else {"gives": gives})
    return planner.check(with_changes(checked.text, changes))
