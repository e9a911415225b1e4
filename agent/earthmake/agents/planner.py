"""The planner that is a model: it picks a recipe or writes a plan, and gets problems and objections back."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal

from ..bundle.emit.script_steps import script_nodes
from ..catalog import Catalog
from ..plan import CheckedPlan, PlanProblems, check_plan
from ..plan.graph import Node
from ..plan.reference import operations_as_markdown
from ..plan.stated import facts_in, facts_stated, states_units
from ..questions.query import Query
from ..recipes.planner import example_plans
from ..runtime.core.errors import Declined
from . import manual
from .brief import Brief, Objection
from .claims import citation_faults
from .drafts import Implementation, implementations, script_entries, with_changes, with_question, without_code
from .listing import describe_catalog
from .literature import Sources
from .lookups import Compute, accepted_plans, planner_lookups, values_lookup
from .loop import Lookup, Refused, converse, declines, fenced, instructions, prompt, send_back, side_by_side
from .requirements import requirements_in
from .restating import as_example, plan_restated, reading_as_typed, unknown_words

log = logging.getLogger(__name__)
Mode = Literal["auto", "simple", "thorough"]
FIRST_REQUEST_BYTES = 23_000  # of text. As JSON it stays under 25 kB.
LISTING_CHARACTERS = 3500
CODE_KEYS = {"code", "file", "test", "written_by", "limits", "formula", "source"}  # a planner may not set these


@dataclass
class Planner:
    """Its plans are checked, but their new script steps have a task and no code yet."""

    catalog: Catalog
    sources: Sources
    folder: Path | None = None  # where the user's own script files are
    functions: dict[str, Implementation] = field(default_factory=dict)  # tested code that a plan can name
    look: Compute | None = None  # computes a value that the model asks to see
    by_recipe: dict[str, tuple[str, Query]] = field(default_factory=dict)  # such plans, with their wording and Query

    def plan(self, brief: Brief, mode: Mode = "auto") -> CheckedPlan:
        """Plan a simple question in one call. For a hard one, draft several candidates side by side and merge them."""
        escape = "HARD" if mode == "auto" and not brief.guidance else ""
        if mode != "thorough":
            checked = self._ask(brief, escape=escape)
            if checked:
                return checked
        count = self.sources.model.settings.candidates
        log.info("Drafting %d candidate plans.", count)
        outcomes = side_by_side(partial(self._candidate, brief, number) for number in range(count))
        drafts, refusals = {}, []
        for outcome in outcomes:
            if isinstance(outcome, Refused):
                refusals.append(outcome)
            elif outcome:
                drafts[without_code(outcome.text)] = outcome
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
        if current:
            self.functions.update(implementations(current.text))
        offers_recipes = brief.is_request and not (current or parts or requirements_in(brief.question))
        # Where a recipe reads the question already, the model has only to agree, and needs no manual.
        as_typed = reading_as_typed(brief.question, self.catalog) if offers_recipes else ""
        index = None if as_typed else manual.index()
        lookups = self._lookups(brief, current, explains_plans=bool(as_typed))
        room = FIRST_REQUEST_BYTES - len(instructions(role, lookups, manual=index).encode())
        task = self._task(
            brief, current, room, escape=escape, offers_recipes=offers_recipes, as_typed=as_typed, **parts
        )

        def accept(reply: str) -> CheckedPlan | None:
            if escape and declines(reply, escape):  # its reason is not shown, as it may hold an invented result
                return None
            if offers_recipes and "```query" in reply:
                return self._from_recipe(fenced(reply, "query"), brief.question)
            text = fenced(reply, "yaml")
            if not parts.get("revising"):  # only a change that the user asks for may alter the question
                text = with_question(text, current.plan.question if current else brief.question)
            checked = self._check_draft(text)
            send_back(citation_faults(text, self.sources.records, f"{task} {operations_as_markdown()}"))
            self.check_task(brief, checked, current)
            return self._with_known_code(checked, current)

        refusal = "declined the question"
        return converse(self.sources.model, role, task, accept, lookups=lookups, refusal=refusal, manual=index)

    def _from_recipe(self, wordings: str, question: str) -> CheckedPlan:
        wording, planned = plan_restated(wordings, question, self.catalog)
        checked = self.check(planned.text)
        self.by_recipe[checked.text] = (wording, planned.query)
        return checked

    def _task(self, brief: Brief, current: CheckedPlan | None, room: int, **parts: Any) -> str:
        """Write the request. What `room` is left goes to the definitions of the operations that it may need."""
        values: dict[str, Any] = {"angle": 0, "candidates": [], "refusals": [], "objections": [], "revising": False}
        values |= parts | {
            "brief": brief,
            "listed": brief.is_request and requirements_in(brief.question),
            "catalog": describe_catalog(self.catalog, room=LISTING_CHARACTERS),
            "accepted": accepted_plans(brief.question, self.sources, self.functions),
            "current": without_code(current.text) if current else "",
            "recipes": [],
            "unknown": "",
            "examples": [],
            "definitions": "",
        }
        if parts["offers_recipes"]:
            values["recipes"] = manual.recipe_examples(self.catalog)
            values["unknown"] = unknown_words(brief.question, self.catalog)
        if parts["as_typed"]:
            return prompt("question", **values)
        room -= len(prompt("question", **values).encode())
        examples = []
        if not current:  # else that shows the syntax
            examples = [as_example(plan) for plan in example_plans(brief.question, 1, self.catalog)]
        example_bytes = len("".join(examples).encode())
        if example_bytes < room:
            values["examples"] = examples
            room -= example_bytes
        subject = " ".join([brief.question, *brief.changes, *(each.text for each in values["objections"])])
        definitions = manual.likely_details(subject, [*examples, values["current"]], room)
        return prompt("question", **values | {"definitions": definitions})

    def _lookups(self, brief: Brief, current: CheckedPlan | None, explains_plans: bool) -> dict[str, Lookup]:
        def planning(query: str) -> str:
            """How to write a plan, whatever the query."""
            return prompt("plans", manual=manual.index())

        lookups = planner_lookups(self.catalog, self.sources, self.functions)
        if self.look and not brief.testing:  # predictions are fixed before their numbers are seen
            lookups["values"] = values_lookup(self.check, self.look, current)
        if explains_plans:
            lookups["planning"] = planning
        return lookups

    def _check_draft(self, text: str) -> CheckedPlan:
        """Check a draft. Its problems go back with the definitions of the operations that they name."""
        try:
            return self.check(text)
        except PlanProblems as problems:
            used = manual.operations_in(text)
            named = [name for name in manual.operations_in(str(problems)) if name in used]
            raise Declined(f"{problems}\n\n{manual.details(named[:6])}") from None

    def check_task(self, brief: Brief, checked: CheckedPlan, current: CheckedPlan | None) -> None:
        """Decline a sound plan that is not of the kind asked for, or that guesses what a file does not say."""
        if brief.testing and not checked.plan.hypothesis:
            raise Declined("The plan must have a `hypothesis`.")
        if not brief.guidance and checked.plan.inquiry != (current.plan.inquiry if current else None):
            raise Declined("Software alone writes `inquiry`. Leave it out, or as it is in the current plan.")
        if brief.script and not current and not script_nodes(checked):
            raise Declined("The script must be translated in a `script` step.")
        self._check_no_guesses(brief, checked, current)

    def _check_no_guesses(self, brief: Brief, checked: CheckedPlan, current: CheckedPlan | None) -> None:
        """Decline units or dates of a file that neither the flags, the question nor the current plan state."""
        known = facts_stated(self.catalog)
        if current:
            known |= facts_in(current.plan)
        known |= {("dates", f"{year}/") for year in re.findall(r"values from (\d{4})", brief.question)}
        for key, value in sorted(facts_in(checked.plan) - known):
            if key == "units" and states_units(brief.question, value):
                continue
            raise Declined(
                f"`{key}: {value}` is a guess about a file, which only the user can make. Leave it out. If the file "
                f"then cannot be read, decline, and tell the user to add --{key} NAME=... to the command."
            )

    def _with_known_code(self, checked: CheckedPlan, current: CheckedPlan | None) -> CheckedPlan:
        """Add the code of the functions that the plan reuses. A planner's own code would be outside the sandbox."""
        present = []
        if current:
            present = [_code_of(node) for node in script_nodes(current)]
        changes = {}
        tasks: dict[str, str | None] = {}
        for node in script_nodes(checked):
            script = node.script
            assert script
            if script.is_written and _code_of(node) in present:
                continue
            if written := sorted(script.model_fields_set & CODE_KEYS):
                raise Declined(f"The step {node.step} must not have {', '.join(written)}. Give a `task` for the coder.")
            known = self.functions.get(script.function)
            if known and script.task in (None, known.get("task")):
                changes[node.location] = known
                continue
            task = tasks.setdefault(script.function, script.task)
            if not task:
                raise Declined(f"The function {script.function} is new, so the step {node.step} needs a `task`.")
            if script.task not in (None, task):
                raise Declined(f"The function {script.function} has two different tasks. Give each its own name.")
        # The checker drops unused steps, so their code would stay in the text unseen by the checks above.
        if len(script_nodes(checked)) != len(list(script_entries(checked.text))):
            raise Declined("A script step is used by no finding or figure. Use it, or remove it.")
        if not changes:
            return checked
        return self.check(with_changes(checked.text, changes))


def _code_of(node: Node) -> dict[str, Any]:
    assert node.script
    return node.script.model_dump(include=CODE_KEYS)
