"""The coder: it writes all of a plan's functions and their tests, and debugs them from trials in the sandbox."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from pydantic import BaseModel, Field

from ..bundle.emit.script_steps import script_nodes
from ..config.packages import core_packages
from ..plan import CheckedPlan
from ..plan.graph import Node, with_inputs
from ..runtime.core.errors import Declined, listing
from .brief import Brief, Objection
from .claims import citation_faults
from .drafts import Implementation, implementations, with_changes, without_code
from .loop import Lookup, blocks, converse, fenced, prompt, send_back, structured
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
    """Have code written for each step and figure that has none, and new code for each that is objected to."""
    objected = {objection.step for objection in objections}
    wanted: dict[str, Node] = {}
    for node in script_nodes(checked):
        assert node.script
        if not node.script.is_written or (node.is_model_written and node.step in objected):
            wanted.setdefault(node.script.function, node)
    if wanted:
        checked = _Coder(checked, wanted, planner, trial).write(brief, objections)
    planner.functions.update(implementations(checked.text))
    return checked


@dataclass
class _Coder:
    """One conversation. What has passed its trial is kept, so that a later reply need hold only the rest."""

    checked: CheckedPlan
    wanted: dict[str, Node]  # each function, with the first step that calls it, in the plan's order
    planner: Planner
    trial: Trial
    received: set[str] = field(default_factory=set)
    passed: set[str] = field(default_factory=set)
    read: list[str] = field(default_factory=list)  # all that the coder was shown, and so may cite

    def write(self, brief: Brief, objections: Sequence[Objection]) -> CheckedPlan:
        """Ask for the functions until each has passed its trial, and give the plan with their code."""
        model = self.planner.sources.model
        nodes = list(self.wanted.values())
        task = prompt(
            "script",
            brief=brief,
            plan=without_code(self.checked.text),
            nodes=nodes,
            inputs={node.name: self.trial.describe_inputs(self.checked, node.name) for node in nodes},
            similar=self._scripts(" ".join(node.script.task or "" for node in nodes if node.script)),
            objections=objections,
        )
        self.read.append(task)
        drawings = {}
        for objection in objections:
            if objection.drawing and model.sees_images("coder"):
                drawings[objection.step] = objection.drawing
        installed = [pin for pin in core_packages() if not pin.startswith("bubblewrap")]
        refusal = f"declined to write {listing(node.step for node in nodes)}"
        return converse(
            model, "coder", task, self._accept, ROUNDS, self._lookups(), drawings, refusal, installed=installed
        )

    def _lookups(self) -> dict[str, Lookup]:
        def docs(query: str) -> str:
            """The documentation of an installed function or class, by its full name: scipy.stats.theilslopes."""
            self.read.append(self.trial.document(query.strip("` ")))
            return self.read[-1]

        sources = self.planner.sources
        return {"docs": docs, "scripts": self._scripts, "literature": sources.literature, "web": sources.web}

    def _scripts(self, query: str) -> str:
        """Scripts in the user's library, and the functions of accepted plans."""
        hits = self.planner.sources.library(query, ("script", "plan"), 3)
        found = [f"{hit.entry.title}\n{hit.entry.text[:6000]}" for hit in hits if hit.entry.kind == "script"]
        for hit in hits:
            found += [known["code"] for known in implementations(hit.entry.text).values()]
        return "\n\n".join(found)

    def _accept(self, reply: str) -> CheckedPlan:
        """Take the functions in a reply and try them, each once those before it have passed."""
        sections = self._sections(reply)
        faults = []
        for function, node in self.wanted.items():
            before = self._functions_before(node)
            if function in sections or not before.isdisjoint(sections):
                self.passed.discard(function)  # its code or its input is new
            try:
                if function in sections:
                    self.received.discard(function)
                    self._take(node, sections[function])
                    self.received.add(function)
                if function not in self.received:
                    raise Declined(f"There is no usable code under the heading `## {function}`.")
                if function not in self.passed and before <= self.passed:
                    self.trial.attempt(self.checked, node.name)
                    self.passed.add(function)
            except Declined as cause:
                faults.append(f"{function}: {cause}")
        send_back(faults)
        return self.checked

    def _sections(self, reply: str) -> dict[str, str]:
        """Split a reply at the headings that name its functions. The only one that is open needs no heading."""
        _, *parts = re.split(rf"^## +`?({'|'.join(map(re.escape, self.wanted))})`?\s*$", reply, flags=re.MULTILINE)
        still_open = self.wanted.keys() - self.passed
        if not parts and len(still_open) == 1:
            return {still_open.pop(): reply}
        return dict(zip(parts[::2], parts[1::2], strict=True))

    def _functions_before(self, node: Node) -> set[str]:
        """Name the functions of this conversation on which a step's input rests."""
        earlier = with_inputs(self.checked.graph, [node.name]) - {node.name}
        return {function for function, other in self.wanted.items() if other.name in earlier}

    def _take(self, node: Node, section: str) -> None:
        """Put a function's code into the plan."""
        sources = self.planner.sources
        written: Implementation = {"written_by": sources.model.endpoint("coder").name}
        if node.form == "figure":
            self._fill(node, written | {"code": fenced(section, "python")})
            return
        method = structured(section, _Method)
        python = blocks(section, "python")
        if len(python) != 2:
            raise Declined(f"It needs two ```python blocks, the function and its test, not {len(python)}.")
        code, test = python
        send_back(citation_faults(f"{method.formula} {method.source} {code}", sources.records, " ".join(self.read)))
        source = re.sub(r"\[@([\w.:-]+)\]", lambda key: sources.records[key[1]].citation, method.source)
        written = {"formula": method.formula, "source": source, "packages": method.packages, **written}
        # The checker sees the packages' names before conda is asked for their versions.
        self._fill(node, written | {"code": code, "test": test}, method.difference)
        if method.packages:
            self._fill(node, {"packages": self.trial.pin(method.packages)})

    def _fill(self, node: Node, written: Implementation, difference: bool | None = None) -> None:
        """Put this code in each step that calls the same function and is not the user's own."""
        assert node.script
        changes = {}
        for other in script_nodes(self.checked):
            assert other.script
            is_users = other.script.is_written and not other.script.written_by
            if other.script.function == node.script.function and not is_users:
                changes[other.location] = dict(written)
                if difference is not None:
                    gives = other.script.gives.model_dump(exclude_none=True)
                    changes[other.location]["gives"] = gives | {"difference": difference}
        self.checked = self.planner.check(with_changes(self.checked.text, changes))
