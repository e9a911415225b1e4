"""A filled recipe as data, to which steps and findings can be added."""

from dataclasses import dataclass, field, replace
from typing import Any

from ..catalog import Catalog
from ..config import yamlfile
from ..plan import PlanProblems, check_plan
from ..plan.operations import operations
from ..runtime.core.errors import Declined
from ..runtime.core.kinds import Kind
from ..runtime.core.value import Value
from .recipe import as_yaml


@dataclass
class Draft:
    """`lead` is the step with the number that was asked for, in each run."""

    lead: str
    data: dict[str, Any] = field(default_factory=dict)
    steps: dict[str, list[Any]] = field(default_factory=dict)
    findings: dict[str, str] = field(default_factory=dict)
    answer: list[str] = field(default_factory=list)
    figures: dict[str, list[Any]] = field(default_factory=dict)

    @classmethod
    def parse(cls, body: str, leads: list[str]) -> "Draft":
        plan = yamlfile.parse(body).data
        draft = cls(next(name for name in leads if name in plan["findings"]), **plan)
        draft.answer = draft.answer or list(draft.findings)
        return draft

    @property
    def title(self) -> str:
        return self.findings[self.lead]

    def text(self) -> str:
        def section(name: str, entries: dict[str, Any]) -> str:
            return f"{name}:\n" + "".join(f"  {key}:{written(entry)}\n" for key, entry in entries.items())

        def written(entry: Any) -> str:
            if not isinstance(entry, list):
                return f" {as_yaml(entry)}"
            calls = [as_yaml(call)[1:-1] if isinstance(call, dict) else call for call in entry]
            return f" [{', '.join(calls)}]" if len(calls) < 3 else "".join(f"\n    - {call}" for call in calls)

        parts = [section(name, getattr(self, name)) for name in ("data", "steps", "findings")]
        parts[-1] += f"answer: {as_yaml(list(dict.fromkeys(self.answer)))}\n"
        return "\n".join([*parts, *([section("figures", self.figures)] if self.figures else [])])

    def kinds(self, step: str, catalog: Catalog) -> Value[Kind]:
        """What the checker foresees for a step."""
        alone = Draft(step, self.data, self.steps, {step: "it"}, [step])
        try:
            found = check_plan(f"format: 1\nquestion: it\n{alone.text()}", catalog).node(step).kinds
        except PlanProblems as problems:
            raise Declined("\n".join(dict.fromkeys(text for _, text in problems.problems))) from None
        assert found is not None
        return found

    def add(self, name: str, source: str, *calls: Any, title: str = "") -> str:
        self.steps[name] = [{"from": source}, *calls]
        if title:
            self.findings[name] = title
        return name

    def keep_only(self, step: str) -> None:
        whole = replace(self)
        self.data, self.steps, self.figures = {}, {}, {}
        self.findings, self.answer = {self.take(whole, step, ""): self.findings[step]}, [step]

    def take(self, other: "Draft", step: str, prefix: str) -> str:
        """Copy a step of another draft with all that it reads, under names with a prefix."""
        if step in other.data:
            same = next((name for name, query in self.data.items() if query == other.data[step]), prefix + step)
            self.data[same] = other.data[step]
            return same
        calls = []
        for call in other.steps[step]:
            ((name, given),) = call.items() if isinstance(call, dict) else [(call, None)]
            if name == "from":
                call = {name: self.take(other, str(given), prefix)}
            elif given:
                inputs = {key: self.take(other, given[key], prefix) for key in operations()[name].roles if key in given}
                call = {name: given | inputs}
            calls.append(call)
        self.steps[prefix + step] = calls
        return prefix + step
