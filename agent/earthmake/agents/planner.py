"""The planner that is a model: it writes a plan, and gets the checker's problems and others' objections back."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal

from ..bundle.emit.script_steps import script_nodes
from ..catalog import Catalog
from ..plan import CheckedPlan, check_plan
from ..plan.reference import describe_fields, describe_operations, fields_as_markdown, operations_as_markdown
from ..plan.sources import forms
from ..plan.sources.query import Query
from ..plan.stated import facts_in, facts_stated
from ..recipes.planner import example_plans
from ..runtime.core.errors import Declined
from ..runtime.geo import regions
from .brief import Brief, Objection
from .claims import citation_faults
from .drafts import Implementation, implementations, script_entries, with_changes, with_question, without_code
from .literature import Sources
from .lookups import accepted_plans, describe_catalog, planner_lookups
from .loop import Refused, converse, declines, fenced, prompt, send_back, side_by_side
from .provider import TooLong

log = logging.getLogger(__name__)
Mode = Literal["auto", "simple", "thorough"]


@dataclass
class Planner:
    """Its plans are checked, but their new script steps have a task and no code yet."""

    catalog: Catalog
    sources: Sources
    folder: Path | None = None  # where the user's own script files are
    functions: dict[str, Implementation] = field(default_factory=dict)  # tested code that a plan can name
    brief_prompt: bool = False

    def plan(self, brief: Brief, mode: Mode = "auto") -> CheckedPlan:
        """Plan a simple question in one call. For a hard one, draft several candidates side by side and merge them."""
        if mode != "thorough" and (checked := self._ask(brief, escape="HARD" if mode == "auto" else "")):
            return checked
        count = self.sources.model.settings.candidates
        log.info("Drafting %d candidate plans.", count)
        outcomes = side_by_side(partial(self._candidate, brief, number) for number in range(count))
        drafts = {without_code(outcome.text): outcome for outcome in outcomes if isinstance(outcome, CheckedPlan)}
        refusals = [outcome for outcome in outcomes if isinstance(outcome, Refused)]
        if not drafts:
            raise refusals[0]
        if len(drafts) == 1 and not refusals:
            return next(iter(drafts.values()))
        merged = self._ask(brief, role="merger", candidates=list(drafts), refusals=list(map(str, refusals)))
        assert merged
        return merged

    def revise(self, brief: Brief, current: CheckedPlan) -> CheckedPlan:
        """Make the last of the user's changes in the plan, and in its question."""
        revised = self._ask(brief, current, revising=True)
        assert revised
        return revised

    def repair(self, brief: Brief, current: CheckedPlan, objections: Sequence[Objection]) -> CheckedPlan:
        """Ask for a plan that answers the objections. It is the same one if the planner stands by it."""
        return self._ask(brief, current, escape="KEEP", objections=objections) or current

    def check(self, text: str) -> CheckedPlan:
        return check_plan(text, self.catalog, self.folder, drafting=True)

    def _candidate(self, brief: Brief, number: int) -> CheckedPlan | Refused | None:
        try:
            return self._ask(brief, angle=number + 1)
        except Refused as refusal:
            return refusal

    def _ask(
        self, brief: Brief, current: CheckedPlan | None = None, role: str = "planner", escape: str = "", **parts: Any
    ) -> CheckedPlan | None:
        """Ask for a plan and check it. Give None if the reply starts with the word `escape`."""
        model = self.sources.model
        self.functions.update(implementations(current.text) if current else {})
        defaults = {"angle": 0, "candidates": [], "refusals": [], "objections": [], "revising": False}
        task = prompt(
            "question",
            brief=brief,
            catalog=describe_catalog(self.catalog),
            accepted=accepted_plans(brief.question, self.sources, self.functions),
            current=without_code(current.text) if current else "",
            escape=escape,
            **defaults | parts,
        )
        manual = self._manual(brief.question)

        def accept(reply: str) -> CheckedPlan | None:
            if escape and declines(reply, escape):  # its reason is not shown, as it may hold an invented result
                return None
            text = fenced(reply, "yaml")
            if not parts.get("revising"):
                text = with_question(text, current.plan.question if current else brief.question)
            checked = self.check(text)
            given = "\n".join([task, operations_as_markdown(), *manual["examples"]])
            send_back(citation_faults(text, self.sources.records, given))
            self._check_task(brief, checked, current)
            return self._with_known_code(checked, current)

        lookups = planner_lookups(self.catalog, self.sources, self.functions)
        try:
            return converse(model, role, task, accept, lookups=lookups, refusal="declined the question", **manual)
        except TooLong:
            if self.brief_prompt:
                raise
            log.info(
                "The prompt is too long for this model. It gets the names of the operations, and can look them up."
            )
            self.brief_prompt = True
            return self._ask(brief, current, role, escape, **parts)

    def _check_task(self, brief: Brief, checked: CheckedPlan, current: CheckedPlan | None) -> None:
        """Decline a sound plan that is not of the kind asked for, or that guesses what a file does not say."""
        if brief.testing and not checked.plan.hypothesis:
            raise Declined("The plan must have a `hypothesis`.")
        if brief.script and not current and not script_nodes(checked):
            raise Declined("The script must be translated in a `script` step.")
        known = facts_stated(self.catalog) | (facts_in(current.plan) if current else set())
        known |= {("dates", f"{year}/") for year in re.findall(r"values from (\d{4})", brief.question)}
        for key, value in sorted(facts_in(checked.plan) - known):
            raise Declined(
                f"`{key}: {value}` is a guess about a file, which only the user can make. Leave it out. If the file "
                f"then cannot be read, decline, and tell the user to add --{key} NAME=... to the command."
            )

    def _manual(self, question: str) -> dict[str, Any]:
        names = ", ".join(entry["name"] for entry in describe_operations())
        return {
            "query": fields_as_markdown(describe_fields(Query)),
            "forms": {form.key: re.split(r"\n\s*\n", form.model.__doc__ or "")[0] for form in forms() if form.key},
            "operations": f"Look up those that you need: {names}." if self.brief_prompt else operations_as_markdown(),
            "regions": list(regions.named()),
            "examples": example_plans(question, 1 if self.brief_prompt else 2, self.catalog),
        }

    def _with_known_code(self, checked: CheckedPlan, current: CheckedPlan | None) -> CheckedPlan:
        """Add the code of the functions that the plan reuses. A planner's own code would be outside the sandbox."""
        trust = {"code", "file", "test", "written_by", "limits", "formula", "source"}
        users = (
            [node.script.model_dump(include=trust) for node in script_nodes(current) if node.script] if current else []
        )
        changes, tasks = {}, dict[str, str | None]()
        for node in script_nodes(checked):
            assert node.script
            script, known = node.script, self.functions.get(node.script.function)
            if script.is_written and script.model_dump(include=trust) in users:
                continue
            if written := sorted(script.model_fields_set & trust):
                raise Declined(f"The step {node.step} must not have {', '.join(written)}. Give a `task` for the coder.")
            if known and script.task in (None, known.get("task")):
                changes[node.location] = known
            elif not (first := tasks.setdefault(script.function, script.task)):
                raise Declined(f"The function {script.function} is new, so the step {node.step} needs a `task`.")
            elif script.task not in (None, first):
                raise Declined(f"The function {script.function} has two different tasks. Give each its own name.")
        if len(script_nodes(checked)) != sum(1 for _ in script_entries(checked.text)):
            raise Declined("A script step is used by no finding or figure. Use it, or remove it.")
        return self.check(with_changes(checked.text, changes)) if changes else checked
