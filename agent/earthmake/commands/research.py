"""The agents' work on one bundle: agree on a plan, write its scripts, run, review, repair, and write the text."""

import difflib
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..agents.brief import Brief, Objection
from ..agents.checks import BY as PLAIN_CHECK
from ..agents.checks import check_results
from ..agents.coder import write_scripts
from ..agents.history import record_commentary, record_transcript
from ..agents.journal import Journal
from ..agents.literature import Sources
from ..agents.loop import Refused
from ..agents.model import RESUME, Model
from ..agents.planner import Planner
from ..agents.readback import read_back
from ..agents.requirements import Requirement
from ..agents.results import Results
from ..agents.reviewers import review, review_by_models
from ..agents.writer import Wanted, write_all
from ..bundle import read_manifest
from ..bundle.emit.script_steps import script_nodes
from ..config.settings import Settings
from ..library.entries import library_folder
from ..plan import CheckedPlan, PlanProblems
from ..runner.costs import Approve
from ..runtime.core.errors import Failed
from ..runtime.core.events import last_attempts, read_events
from .compile import write
from .review import Comment, Edit, Review
from .run import run
from .trial import Trial

log = logging.getLogger(__name__)
REPAIRS = 2  # how often objections go back, before the run and after it


@contextmanager
def session(name: str, settings: Settings, *work: str) -> Iterator[Sources]:
    """Open the models and sources of one command, which `work` names. Its calls are kept until it is over."""
    model = Model(name, settings.agents, Journal(*work))
    try:
        yield Sources(model, library_folder(settings))
    except Refused:
        model.journal.close()
        raise
    except Failed as cause:
        raise Failed(f"{cause}\n{RESUME}") from None
    else:
        if model.unfinished:
            log.warning(RESUME)
        else:
            model.journal.close()
    finally:
        log.info("%s", model.spent)


@dataclass
class Research:
    brief: Brief
    planner: Planner
    out: Path
    profile: str | None = None
    review: Review | None = None
    approve: Approve | None = None
    wanted: Wanted = field(default_factory=Wanted)
    own: tuple[str, ...] = ()  # files of the bundle whose hand edits the plan has taken in
    misread: list[Objection] = field(default_factory=list)  # what remains of the read-back
    requirements: list[Requirement] = field(default_factory=list)  # of a long request, as the plan meets them
    answered: list[Objection] = field(default_factory=list)  # those that went back once, and so do not again

    def __post_init__(self) -> None:
        self.planner.look = self._trial("look").value

    @property
    def model(self) -> Model:
        return self.planner.sources.model

    def faithful(self, checked: CheckedPlan) -> CheckedPlan:
        """Have the plan repaired until it reads back as the question, or the planner stands by it."""
        for repairs_left in range(REPAIRS, -1, -1):
            self.misread, self.requirements = read_back(self.brief, checked, self.planner.catalog, self.model)
            if not repairs_left or not (new := self._to_send_back(self.misread)):
                break
            repaired = self.planner.repair(self.brief, checked, new)
            if repaired.text == checked.text:
                break
            checked = repaired
        return checked

    def agreed(self, checked: CheckedPlan, before: str = "") -> tuple[CheckedPlan, bool]:
        """Take in the user's edits and comments. Give the plan, and whether the user accepts it."""
        text, problems = checked.text, ""
        while True:
            remarks = [difference(before, text) if before else "", *(f"Objection: {o.text}" for o in self.misread)]
            if not self.review:
                for remark in filter(None, remarks):
                    log.info("%s", remark)
                return checked, True
            answer = self.review(text, "\n".join(filter(None, [*remarks, problems])))
            if isinstance(answer, Comment):
                self.brief = replace(self.brief, changes=(*self.brief.changes, answer.text))
                self.answered = []
                before, checked = checked.text, self.faithful(self.planner.revise(self.brief, checked))
                text, problems = checked.text, ""
            elif isinstance(answer, Edit):
                text = answer.text
                try:
                    checked = self.planner.check(text)
                    self.brief, self.misread, problems = replace(self.brief, question=checked.plan.question), [], ""
                    self.requirements = []
                except PlanProblems as found:
                    problems = str(found)
            elif not (answer and problems):
                return checked, answer

    def compile(self, checked: CheckedPlan, objections: list[Objection] | None = None) -> CheckedPlan:
        """Have the missing scripts written, and write the bundle."""
        trial = self._trial("trial")
        try:
            checked = write_scripts(self.brief, checked, self.planner, trial, objections or [])
        except Refused as refusal:  # the fault may lie in the task, so the planner hears of it once
            _log(said := [Objection("coder", str(refusal))])
            if (repaired := self.planner.repair(self.brief, checked, said)).text == checked.text:
                raise
            repaired, accepted = self.agreed(self.faithful(repaired), checked.text)
            if not accepted:
                raise
            checked = write_scripts(self.brief, repaired, self.planner, trial, objections or [])
        write(checked, self.out, self.own)
        record_commentary(self.out, self.planner.sources, self.misread, requirements=self.requirements)
        record_transcript(self.out, self.model)
        return checked

    def answer(self, checked: CheckedPlan) -> None:
        """Run the bundle, have it reviewed and repaired, and add the text to its report."""
        try:
            checked, objections = self.run(checked), list[Objection]()
            if checked.text not in self.planner.by_recipe:  # a recipe's method and figures are tested already
                checked, objections = self._reviewed(checked)
            self.explain(checked, objections)
        finally:
            record_transcript(self.out, self.model)

    def explain(self, checked: CheckedPlan, objections: list[Objection], earlier: dict[str, Any] | None = None) -> None:
        """Add the text to the report. What is not written anew stays from an `earlier` commentary on these findings."""
        results = self._results(checked)
        kept = (
            {key: earlier[key] for key in ("prose", "impacts")}
            if earlier and earlier["findings"] == results.findings
            else {}
        )
        written = kept | write_all(results, [*self.misread, *objections], self.wanted)
        record_commentary(self.out, self.planner.sources, self.misread, objections, results, written)
        self._run_bundle()  # only the report is made again

    def _trial(self, name: str) -> Trial:
        return Trial(self.model.journal.folder / name, self.model.settings.trial_seconds, self.profile, self.approve)

    def _to_send_back(self, objections: list[Objection]) -> list[Objection]:
        """Give the objections that have had no answer yet. The others are only printed."""
        new = [objection for objection in objections if not objection.is_answered(self.answered)]
        _log(new)
        self.answered += new
        return new

    def _run_bundle(self, model: str | None = None) -> None:
        run(self.out, self.profile, approve=self.approve, model=model, settings=self.planner.catalog.settings)

    def run(self, checked: CheckedPlan) -> CheckedPlan:
        """Run the bundle. A step that fails goes back once: to its coder if a model wrote it, else to the planner."""
        started = time.time()
        try:
            self._run_bundle(self.model.name)
        except Failed as cause:
            rules = read_manifest(self.out)["rules"]
            failed = {
                step
                for job in last_attempts(read_events(self.out, started), "failed")
                for step in rules.get(job["rule"], {}).get("steps", ())
            }
            coded = failed & {node.step for node in script_nodes(checked) if node.script and node.script.written_by}
            said, repaired, accepted = str(cause), checked, False
            if failed - coded:
                with self.model.optional("The repair of a failed step", lasting=True):
                    repaired = self.planner.repair(self.brief, checked, [Objection("run", said)])
                    if repaired.text != checked.text:
                        repaired, accepted = self.agreed(self.faithful(repaired), checked.text)
            if not (accepted or (coded and coded == failed)):
                raise
            log.info("The run failed, and is repaired:\n%s", said)
            checked = self.compile(repaired, [Objection("run", said, step) for step in sorted(coded)])
            self._run_bundle()
        return checked

    def _reviewed(self, checked: CheckedPlan) -> tuple[CheckedPlan, list[Objection]]:
        standing: list[Objection] | None = None  # the review of the results, where only figures were drawn anew
        for repairs_left in range(REPAIRS, -1, -1):
            objections = review(self._results(checked), self.answered, figures_only=standing is not None)
            objections += standing or []
            is_reviewed = not any(each.by == PLAIN_CHECK and not each.is_answered(self.answered) for each in objections)
            new = self._to_send_back(objections) if repairs_left else []
            if not new or (repaired := self._repaired(checked, new)) is checked:
                break
            standing = None
            if all(each.by == "figure reviewer" for each in new) and _same_numbers(checked, repaired):
                standing = [each for each in objections if each.by == "reviewer"]
            checked = repaired
            if self.brief.testing and not check_results(self.out, checked):
                # Each further round would be another look at the numbers that the predictions are about.
                self.model.leave_out("A second review. A study is repaired once after its results are known.")
                return checked, []
        if not is_reviewed:
            objections += review_by_models(self._results(checked), self.answered)
        return checked, objections

    def _repaired(self, checked: CheckedPlan, objections: list[Objection]) -> CheckedPlan:
        """Answer the objections, and run the new plan. Where that fails, the bundle is as it was."""
        misread, requirements = self.misread, self.requirements
        with self.model.optional("The repair of the objections", lasting=True):
            repaired, accepted = checked, True
            if for_planner := [objection for objection in objections if not objection.step]:
                repaired = self.planner.repair(self.brief, checked, for_planner)
            if repaired.text != checked.text:
                repaired, accepted = self.agreed(self.faithful(repaired), checked.text)
            if accepted and (repaired.text != checked.text or len(for_planner) < len(objections)):
                repaired = self.run(self.compile(repaired, objections))
                return checked if repaired.text == checked.text else repaired
        self.misread, self.requirements = misread, requirements
        if (self.out / "plan.yaml").read_text("utf-8") != checked.text:
            self.run(self.compile(checked))
        return checked

    def _results(self, checked: CheckedPlan) -> Results:
        return Results(self.out, checked, self.brief, self.planner.sources)


def difference(old: str, new: str) -> str:
    lines = difflib.unified_diff(
        old.splitlines(), new.splitlines(), "the plan before", "the plan now", n=1, lineterm=""
    )
    return "\n".join(lines) or "The plan is unchanged."


def _same_numbers(old: CheckedPlan, new: CheckedPlan) -> bool:
    return (old.plan.data, old.plan.steps) == (new.plan.data, new.plan.steps)


def _log(objections: list[Objection]) -> None:
    for objection in objections:
        log.info("Objection (%s): %s", objection.by, objection.text)
