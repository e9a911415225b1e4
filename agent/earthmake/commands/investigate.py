"""An investigation: rounds that extend one bundle, within the user's limits, and then the test of what was found."""

import json
import logging
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..agents.brief import Brief
from ..agents.history import record_transcript
from ..agents.investigator import Decision, SearchingPlanner, decide
from ..agents.literature import Sources
from ..agents.loop import prompt
from ..agents.results import Results
from ..agents.reviewers import review
from ..agents.writer import Wanted
from ..catalog import Catalog
from ..config import yamlfile
from ..hooks import every_pack
from ..plan import CheckedPlan, check_plan
from ..plan.editing import edit_plan
from ..plan.schema import Discovery, Inquiry, Round
from ..plan.set_aside import FIRST_FRESH_SEED, Part
from ..runner.costs import Approve
from ..runtime.core.errors import Declined
from ..runtime.core.events import read_events
from .compile import write
from .research import Research
from .run import record_answer, run

log = logging.getLogger(__name__)
REWRITTEN = ("plan.yaml",)  # each round's plan holds the one before, so no copy of that is kept


class OverBudget(Declined):
    """A plan would take more core hours than the user has allowed."""


@dataclass
class Investigation:
    """Software adds seeds to a study that is inconclusive. All other rounds need a model."""

    out: Path
    catalog: Catalog  # the whole one, which no agent gets
    rounds: int
    core_hours: float | None = None
    profile: str | None = None
    approve: Approve | None = None
    inquiry: Inquiry = field(default_factory=Inquiry)
    looks: int | None = None  # how often its hypothesis may be judged, unless the plan is to say
    research: Research | None = None

    def engage(self, brief: Brief, sources: Sources, **options: Any) -> Research:
        """Set up the agents, with all that is set aside taken out of their sight."""
        split = self.inquiry.set_aside
        searched = Part.of(split, self.catalog).catalog(self.catalog) if split else self.catalog
        planner = SearchingPlanner(searched, sources, amend=self.amended, check_cost=self.check_cost)
        brief = replace(brief, guidance=self._guidance(extending=False))
        self.research = Research(brief, planner, self.out, self.profile, approve=self.approve, **options)
        look = planner.look

        def look_and_note(checked: CheckedPlan, step: str) -> Any:
            assert look
            start, *calls = checked.plan.steps[step]
            planner.looked_at.append(json.dumps([checked.plan.data.get(start["from"], start), *calls]))
            return look(checked, step)

        planner.look = look_and_note
        return self.research

    def amended(self, text: str) -> str:
        """Write the state of the inquiry into a plan."""
        changes: dict[yamlfile.Location, Any] = {("inquiry",): self.inquiry.model_dump(exclude_defaults=True) or None}
        if self.looks and isinstance(yamlfile.parse(text).data.get("hypothesis"), dict):
            changes["hypothesis", "looks"] = self.looks
        return edit_plan(text, changes)

    def check_cost(self, checked: CheckedPlan) -> None:
        if self.core_hours is None:
            return
        hours = self._hours(checked)
        if hours > self.core_hours:
            raise OverBudget(f"That would make about {hours:.2g} core hours, and the limit is {self.core_hours:g}.")

    def pursue(self, checked: CheckedPlan) -> None:
        """Run the plan that the bundle holds, go on while there is reason and room, and test the discoveries."""
        if self.research:
            self.research.review = None  # the user has agreed to the first plan and to the limits
            self.research.own = REWRITTEN
        checked = self._run(checked)
        if not self.inquiry.rounds:  # else an earlier investigation is carried on
            self._add_round(checked.plan.question, None, checked)
        first = len(self.inquiry.rounds)
        while not self.inquiry.ended:
            rounds_left = self.rounds - 1 - (len(self.inquiry.rounds) - first)
            checked = self._next_round(checked, rounds_left)
        self._conclude(checked)

    def _next_round(self, checked: CheckedPlan, rounds_left: int) -> CheckedPlan:
        """Add seeds, follow the model's next question, or end the search."""
        self._note_verdict(checked)
        limit = self._limit_reached(checked, rounds_left)
        if not limit and self._needs_seeds(checked):
            if larger := self._with_more_seeds(checked):
                return self._add_seeds(checked, larger)
            limit = f"One more seed would have gone over the {self.core_hours or 0:g} core hours allowed."
        if not self.research:
            self._update(ended=limit or "No further round follows without a model.")
            return checked
        decision = self._decide(checked, 0 if limit else rounds_left)
        self._note_outcome(decision.outcome, decision.dead_end)
        if decision.next:
            return self._extend(checked, decision.next)
        self._update(discoveries=decision.discoveries, ended=limit or "The model saw no use in a further round.")
        return checked

    def _note_verdict(self, checked: CheckedPlan) -> None:
        """Give the verdict as the outcome of the first round, and of each that added seeds and so no findings."""
        verdict = self._verdict(checked)
        last = self.inquiry.rounds[-1]
        is_new_look = len(self.inquiry.rounds) == 1 or not last.findings
        if verdict and is_new_look and not last.outcome:
            self._note_outcome(f"The hypothesis was {verdict}.")

    def _limit_reached(self, checked: CheckedPlan, rounds_left: int) -> str:
        """Say which of the user's limits allows no further round, if one does."""
        if not rounds_left:
            return f"No round was left of the {self.rounds} allowed."
        if self.core_hours is not None:
            spent = self._hours(checked)
            if spent >= self.core_hours:
                return f"It had taken {spent:.2g} core hours, and {self.core_hours:g} were allowed."
        return ""

    def _decide(self, checked: CheckedPlan, rounds_left: int) -> Decision:
        assert self.research

        def check(discoveries: dict[str, Discovery]) -> None:
            named = {name: each.model_dump(exclude_defaults=True) for name, each in discoveries.items()}
            self.check_cost(self._check(edit_plan(checked.text, {("inquiry", "discoveries"): named})))

        planner = self.research.planner
        verdicts = ""
        if checked.plan.hypothesis:
            verdicts = "\n".join(self._study()["lines"])
        results = Results(self.out, planner.check(checked.text), self.research.brief, planner.sources)
        return decide(results, planner, self.inquiry, verdicts, rounds_left, check)

    def _extend(self, checked: CheckedPlan, question: str) -> CheckedPlan:
        """Have the plan extended for the next question. One that cannot be planned or run is a dead end."""
        research = self.research
        assert research and isinstance(research.planner, SearchingPlanner)
        log.info("Round %d: %s", len(self.inquiry.rounds) + 1, question)
        research.planner.earlier = checked
        brief = research.brief
        changes = (*brief.changes, f"Extend the plan for this next question: {question}")
        research.brief = replace(brief, changes=changes, guidance=self._guidance(extending=True))
        extended = None
        with research.model.optional(f"The round that asked “{question}”", lasting=True):
            planned = research.faithful(research.planner.revise(research.brief, checked))
            extended = self._run(research.compile(planned))
        research.brief = brief
        self._add_round(question, checked, extended or checked)
        if extended:
            return extended
        self._note_outcome("It could not be planned or run.", dead_end=True)
        return self._run(self._write(checked))

    def _needs_seeds(self, checked: CheckedPlan) -> bool:
        """Tell whether more seeds could decide the hypothesis."""
        if self._verdict(checked) != "inconclusive" or not _simulations(checked):
            return False
        study = self._study()
        is_open = any("members_needed" in link and not link["exploratory"] for link in study["links"])
        return is_open and study["look"] < study["looks"]

    def _with_more_seeds(self, checked: CheckedPlan) -> CheckedPlan | None:
        """Double the seeds, or add as many as the budget allows. The results so far have no say in their number."""
        simulations = _simulations(checked)
        count = min(offer["members"]["count"] for offer in simulations.values())
        for wanted in range(min(2 * count, FIRST_FRESH_SEED), count, -1):
            changes: dict[yamlfile.Location, Any] = {}
            for name, offer in simulations.items():
                changes["data", name, offer["key"], "members", "count"] = max(wanted, offer["members"]["count"])
            larger = self._check(edit_plan(checked.text, changes))
            with suppress(OverBudget):
                self.check_cost(larger)
                return larger
        return None

    def _add_seeds(self, checked: CheckedPlan, larger: CheckedPlan) -> CheckedPlan:
        count = min(offer["members"]["count"] for offer in _simulations(larger).values())
        question = f"Do {count} seeds decide it?"
        log.info("Round %d: %s", len(self.inquiry.rounds) + 1, question)
        self._add_round(question, checked, larger)
        return self._run(self._write(larger))

    def _conclude(self, checked: CheckedPlan) -> None:
        """Fix the discoveries, and only then read what was set aside. From here on no model changes the plan."""
        if self.research and self.inquiry.set_aside and not (self.inquiry.discoveries or checked.plan.hypothesis):
            self._update(ended=f"{self.inquiry.ended} Nothing was found to test, so nothing is confirmed.")
        checked = self._write(checked)
        run(self.out, self.profile, approve=self.approve, settings=self.catalog.settings)
        if research := self.research:
            if checked.plan.hypothesis or research.wanted != Wanted():
                research.explain(checked, review(Results(self.out, checked, research.brief, research.planner.sources)))
            record_transcript(self.out, research.model)
        record_answer(self.out)

    def _guidance(self, extending: bool) -> str:
        return prompt("inquiry", split=self.inquiry.set_aside, core_hours=self.core_hours, extending=extending)

    def _check(self, text: str) -> CheckedPlan:
        return check_plan(text, self.catalog, self.out)

    def _write(self, checked: CheckedPlan) -> CheckedPlan:
        checked = self._check(self.amended(checked.text))
        if self.research:
            return self.research.compile(checked)
        write(checked, self.out, REWRITTEN, cause="same")
        return checked

    def _run(self, checked: CheckedPlan) -> CheckedPlan:
        """Run the bundle, and give its plan as it then is, since a failed run may have had it repaired."""
        if self.research:
            self.research.run(checked)
        else:
            run(self.out, self.profile, approve=self.approve, settings=self.catalog.settings)
        return self._check((self.out / "plan.yaml").read_text("utf-8"))

    def _study(self) -> dict[str, Any]:
        return json.loads((self.out / "work" / "study.json").read_text("utf-8"))

    def _verdict(self, checked: CheckedPlan) -> str:
        return self._study()["overall"] if checked.plan.hypothesis else ""

    def _hours(self, checked: CheckedPlan) -> float:
        """Add up the core hours of the bundle's analyses so far, and of all simulations once this plan has run."""
        details = [source.details for source in checked.sources.values()]
        return _analysis_hours(self.out) + sum(pack.core_hours(self.out, details) for pack in every_pack())

    def _update(self, **changes: Any) -> None:
        self.inquiry = self.inquiry.model_copy(update=changes)

    def _add_round(self, question: str, earlier: CheckedPlan | None, checked: CheckedPlan) -> None:
        added = [*checked.plan.findings, *checked.plan.figures]
        if earlier:
            added = [name for name in added if name not in earlier.graph]
        looked_at = []
        if self.research and isinstance(self.research.planner, SearchingPlanner):
            looked_at = self.research.planner.looked_at
            self.research.planner.looked_at = []
        self._update(rounds=[*self.inquiry.rounds, Round(question=question, findings=added, looked_at=looked_at)])

    def _note_outcome(self, text: str, dead_end: bool = False) -> None:
        *earlier, last = self.inquiry.rounds
        noted = {"outcome": f"{last.outcome} {text}".strip(), "dead_end": last.dead_end or dead_end}
        self._update(rounds=[*earlier, last.model_copy(update=noted)])


def _simulations(checked: CheckedPlan) -> dict[str, dict[str, Any]]:
    """Give what each simulated entry under `data` offers for a next experiment."""
    offers = {}
    for name, source in checked.sources.items():
        if "follow_up" in source.details and name in checked.plan.data:
            offers[name] = source.details["follow_up"]
    return offers


def _analysis_hours(bundle: Path) -> float:
    """Add up the time of the jobs that computed a plan's steps, each with its cores."""
    started = {}
    seconds = 0.0
    for event in read_events(bundle):
        job = (event["rule"], str(event["wildcards"]))
        if event["event"] == "started":
            started[job] = event["time"]
        elif job in started and event["rule"].startswith(("compute_", "draw_")):
            seconds += (event["time"] - started.pop(job)) * event.get("threads", 1)
    return seconds / 3600
