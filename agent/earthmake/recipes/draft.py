"""A plan in the making: its steps, findings and figures."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from .. import FORMAT
from ..catalog import Catalog
from ..plan.checker import foresee
from ..plan.schema import Plan
from ..plan.sources import form_of
from ..questions.query import Query, WatchedQuery
from ..runtime.core.errors import Declined
from ..runtime.core.kinds import Kind
from ..runtime.core.value import Value
from ..runtime.core.wording import capitalised


@dataclass(frozen=True)
class Step:
    """A named value, and the operations that follow it. Every operation is a method: `yearly.trend(per="century")`.

    A parameter that is None is left out. One that is a Step must have been named by `Draft.step`.
    """

    name: str
    calls: tuple[tuple[str, dict[str, Any]], ...] = ()
    others: tuple[str, ...] = ()  # the further figures of `panels`

    def __getattr__(self, operation: str) -> Callable[..., "Step"]:
        if operation.startswith("_"):
            raise AttributeError(operation)
        return partial(self.then, operation)

    def then(self, operation: str, /, **parameters: Any) -> "Step":
        given = {key: value for key, value in parameters.items() if value is not None}
        if any(isinstance(value, Step) and value.calls for value in given.values()):
            raise ValueError(f"A second input of `{operation}` needs a name. Give it one with plan.step.")
        if operation == "select" and not given:
            return self
        return Step(self.name, (*self.calls, (operation, given)), self.others)

    def apply(self, call: Mapping[str, Mapping[str, Any]] | None, **more: Any) -> "Step":
        """Add an operation that is written as in a plan, if there is one."""
        for operation, parameters in (call or {}).items():
            return self.then(operation, **{**parameters, **more})
        return self

    def without_last(self) -> "Step":
        """Drop the last operation, as to get the values that a figure draws."""
        return Step(self.name, self.calls[:-1], self.others)

    def reads(self) -> Iterator[str]:
        yield from (self.name, *self.others)
        for _, parameters in self.calls:
            for value in parameters.values():
                if isinstance(value, Step):
                    yield value.name

    def written(self) -> list[Any]:
        """Write the pipeline as a plan has it."""
        start = [self.name, *self.others] if self.others else self.name
        pipeline: list[Any] = [{"from": start}]
        for operation, parameters in self.calls:
            pipeline.append({operation: _plain(parameters)} if parameters else operation)
        return pipeline


def _plain(value: Any) -> Any:
    """Write a parameter as a person would: a step by its name, and 30.0 as 30."""
    if isinstance(value, Step):
        return value.name
    if isinstance(value, Mapping):
        return {key: _plain(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(entry) for entry in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value


@dataclass
class Draft:
    """A plan in the making. Data and steps that no finding or figure needs are left out of it.

    In a title, {variable} and {scope} are filled from the value when the job runs, so that no edit leaves them behind.
    """

    asked: Query  # to look at; a part counts as used only when it is read from `query`
    catalog: Catalog
    prefix: str = ""  # of all names, in one of two cases
    sources: dict[str, dict[str, Any]] = field(default_factory=dict)
    steps: dict[str, Step] = field(default_factory=dict)
    findings: dict[str, str] = field(default_factory=dict)
    figures: dict[str, Step] = field(default_factory=dict)
    answer: list[str] = field(default_factory=list)  # by default every finding
    assumptions: list[str] = field(default_factory=list)
    hypothesis: dict[str, Any] | None = None
    inquiry: dict[str, Any] | None = None
    facts: set[str] = field(default_factory=set)  # what is true of the data, such as "model_data"
    # The finding that was asked for. With one, a question may ask for its units, its statistics and for two cases.
    lead: Step | None = None
    unreadable: Declined | None = None  # why some of the data could not be looked into
    read_by_recipe: frozenset[str] = frozenset()  # the parts of the query that the recipe itself had a use for

    @cached_property
    def query(self) -> WatchedQuery:
        return WatchedQuery.of(self.asked)

    def source(self, name: str, entry: Mapping[str, Any]) -> Step:
        """Add an entry under `data`, unless the other of two cases has the same one."""
        given = {key: value for key, value in entry.items() if value}
        for other, written in self.sources.items():
            if written == given and not other.startswith(self.prefix) and not other.endswith("trial"):
                return Step(other)
        self.sources[self.prefix + name] = given
        return Step(self.prefix + name)

    def step(self, name: str, pipeline: Step) -> Step:
        self.steps[self.prefix + name] = pipeline
        return Step(self.prefix + name)

    def extend(self, step: Step, operation: str, **parameters: Any) -> None:
        """Add an operation to the end of a named step, and so to all that follows from it."""
        self.steps[step.name] = self.steps[step.name].then(operation, **parameters)

    def report(self, step: Step | None, title: str = "") -> None:
        if step:
            self.findings[step.name] = capitalised(title)

    def finding(self, name: str, pipeline: Step, title: str = "") -> Step:
        """Name a step and report it."""
        step = self.step(name, pipeline)
        self.report(step, title)
        return step

    def found(self, name: str) -> Step | None:
        """Give the finding of this name, if there is one."""
        return Step(self.prefix + name) if self.prefix + name in self.findings else None

    def first_found(self, *names: str) -> Step:
        """Give the first of these findings that there is."""
        return next(filter(None, map(self.found, names)))

    def answer_with(self, *names: str) -> None:
        """Let the answer consist of those of these findings that there are."""
        self.answer = [step.name for step in map(self.found, names) if step]

    def lead_with(self, *steps: Step) -> None:
        """Put these findings before the rest of the answer."""
        self.answer = [*(step.name for step in steps), *(self.answer or self.findings)]

    def figure(self, name: str, drawing: Step) -> Step:
        operation, parameters = drawing.calls[-1]
        if title := parameters.get("title"):
            drawing = drawing.without_last().then(operation, **{**parameters, "title": capitalised(title)})
        self.figures[self.prefix + name] = drawing
        return Step(self.prefix + name)

    def panels(self, name: str, figures: list[Step], **parameters: Any) -> Step:
        first, *others = (figure.name for figure in figures)
        return self.figure(name, Step(first, others=tuple(others)).panels(**parameters))

    def assume(self, text: str) -> None:
        if text and text not in self.assumptions:
            self.assumptions.append(text)

    def kinds(self, step: Step) -> Value[Kind]:
        """Ask the checker what a step will give: its keys, dimensions, units and period."""
        if not self.catalog.roots:
            raise Declined("The data are made up for an example, and have no files to look into.")
        sections = self._sections([*step.reads()])
        sections["steps"]["foreseen"] = step.written()
        return foresee(json.dumps({"format": FORMAT, "question": "?", **sections}), self.catalog, "foreseen")

    def operations(self) -> Iterator[tuple[str, Mapping[str, Any]]]:
        """List the calls that the plan makes."""
        for name in self._needed([*self.findings, *self.figures]) - set(self.sources):
            yield from (self.steps | self.figures)[name].calls

    def leaves_out(self, source: str) -> bool:
        """Tell whether a source was added that no finding or figure needs."""
        return source in self.sources and source not in self._needed([*self.findings, *self.figures])

    def build(self, question: str, assumptions: list[str]) -> Plan:
        entries: dict[str, Any] = {"format": FORMAT, "question": question, "assumptions": assumptions}
        entries |= self._sections([*self.findings, *self.figures])
        entries |= {
            "hypothesis": self.hypothesis,
            "inquiry": self.inquiry,
            "findings": self.findings,
            "answer": list(dict.fromkeys(self.answer)),
        }
        entries["figures"] = {name: drawing.written() for name, drawing in self.figures.items()}
        return Plan.model_validate({key: value for key, value in entries.items() if value})

    def _sections(self, wanted: list[str]) -> dict[str, dict[str, Any]]:
        needed = self._needed(wanted)
        return {
            "data": {name: entry for name, entry in self.sources.items() if name in needed},
            "steps": {name: step.written() for name, step in self.steps.items() if name in needed},
        }

    def _needed(self, wanted: list[str]) -> set[str]:
        """Collect these names, and all the steps and sources that they rest on."""
        pipelines = self.steps | self.figures
        needed = set()
        waiting = list(wanted)
        while waiting:
            name = waiting.pop()
            if name in needed:
                continue
            needed.add(name)
            if name in pipelines:
                waiting += pipelines[name].reads()
            elif name in self.sources:
                waiting += form_of(self.sources[name]).steps_needed(self.sources[name])
        return needed
