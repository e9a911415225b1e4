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
            new = self._to_send_back(self.misread) if repairs_left else []
            if not new:
                break
            repaired = self.planner.repair(self.brief, checked, new)
            if repaired.text == checked.text:
                break
            checked = repaired
        return checked

    def agreed(self, checked: CheckedPlan, before: str = "") -> tuple[CheckedPlan, bool]:
        """Take in the user's edits and comments. Give the plan, and whether the user accepts it."""
        text, problems = checked.text, ""  # an edit with problems is shown again, though it is no plan yet
        while True:
            remarks = [difference(before, text)] if before else []
            remarks += [f"Objection: {objection.text}" for objection in self.misread]
            if not self.review:
                for remark in remarks:
                    log.info("%s", remark)
                return checked, True
            answer = self.review(text, "\n".join(filter(None, [*remarks, problems])))
            if isinstance(answer, Comment):
                before = checked.text
                checked = self._with_comment(checked, answer.text)
                text, problems = checked.text, ""
            elif isinstance(answer, Edit):
                text, problems = answer.text, ""
                try:
                    checked = self._as_edited(text)
                except PlanProblems as found:
                    problems = str(found)
            elif not (answer and problems):
                return checked, answer

    def _with_comment(self, checked: CheckedPlan, comment: str) -> CheckedPlan:
        self.brief = replace(self.brief, changes=(*self.brief.changes, comment))
        self.answered = []
        return self.faithful(self.planner.revise(self.brief, checked))

    def _as_edited(self, text: str) -> CheckedPlan:
        """Check the user's own version of the plan. The read-back of the model's no longer applies."""
        checked = self.planner.check(text)
        self.brief = replace(self.brief, question=checked.plan.question)
        self.misread, self.requirements = [], []
        return checked

    def _replanned(self, checked: CheckedPlan, objections: list[Objection]) -> CheckedPlan | None:
        """Have the planner answer objections. It may stand by its plan. Give None if the user refuses a new one."""
        repaired = self.planner.repair(self.brief, checked, objections)
        if repaired.text == checked.text:
            return checked
        repaired, accepted = self.agreed(self.faithful(repaired), checked.text)
        return repaired if accepted else None

    def compile(self, checked: CheckedPlan, objections: list[Objection] | None = None) -> CheckedPlan:
        """Have the missing scripts written, and write the bundle."""
        trial = self._trial("trial")
        try:
            checked = write_scripts(self.brief, checked, self.planner, trial, objections or [])
        except Refused as refusal:  # the fault may lie in the task, so the planner hears of it once
            from_coder = [Objection("coder", str(refusal))]
            _log(from_coder)
            repaired = self._replanned(checked, from_coder)
            if repaired is None or repaired is checked:
                raise
            checked = write_scripts(self.brief, repaired, self.planner, trial, objections or [])
        write(checked, self.out, self.own)
        record_commentary(self.out, self.planner.sources, self.misread, requirements=self.requirements)
        record_transcript(self.out, self.model)
        return checked

    def answer(self, checked: CheckedPlan) -> None:
        """Run the bundle, have it reviewed and repaired, and add the text to its report."""
        try:
            checked = self.run(checked)
            objections: list[Objection] = []
            if checked.text not in self.planner.by_recipe:  # a recipe's method and figures are tested already
                checked, objections = self._reviewed(checked)
            self.explain(checked, objections)
        finally:
            record_transcript(self.out, self.model)

    def explain(self, checked: CheckedPlan, objections: list[Objection], earlier: dict[str, Any] | None = None) -> None:
        """Add the text to the report. What is not written anew stays from an `earlier` commentary on these findings."""
        results = self._results(checked)
        written = {}
        if earlier and earlier["findings"] == results.findings:
            written = {"prose": earlier["prose"], "impacts": earlier["impacts"]}
        written |= write_all(results, [*self.misread, *objections], self.wanted)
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
            failed = _failed_steps(self.out, started)
            coded = failed & {node.step for node in script_nodes(checked) if node.is_model_written}
            repaired = checked if coded and coded == failed else None
            if failed - coded:
                with self.model.optional("The repair of a failed step", lasting=True):
                    replanned = self._replanned(checked, [Objection("run", str(cause))])
                    if replanned is not checked:  # the same plan would fail again
                        repaired = replanned
            if repaired is None:
                raise
            log.info("The run failed, and is repaired:\n%s", cause)
            checked = self.compile(repaired, [Objection("run", str(cause), step) for step in sorted(coded)])
            self._run_bundle()
        return checked

    def _reviewed(self, checked: CheckedPlan) -> tuple[CheckedPlan, list[Objection]]:
        """Have the results reviewed and repaired. Give the last plan, and the objections that remain."""
        standing: list[Objection] | None = None  # the review of the results, where only figures were drawn anew
        for repairs_left in range(REPAIRS, -1, -1):
            objections = review(self._results(checked), self.answered, figures_only=standing is not None)
            objections += standing or []
            # Where the plain checks find something new, no model has been asked yet.
            is_reviewed = all(each.is_answered(self.answered) for each in objections if each.by == PLAIN_CHECK)
            new = self._to_send_back(objections) if repairs_left else []
            repaired = self._repaired(checked, new) if new else checked
            if repaired is checked:
                break
            standing = None
            if _only_figures_changed(checked, repaired, new):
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
            for_planner = [objection for objection in objections if not objection.step]
            concerns_coder = len(for_planner) < len(objections)
            repaired = self._replanned(checked, for_planner) if for_planner else checked
            if repaired and (repaired.text != checked.text or concerns_coder):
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


def _failed_steps(bundle: Path, since: float) -> set[str]:
    rules = read_manifest(bundle)["rules"]
    steps: set[str] = set()
    for job in last_attempts(read_events(bundle, since), "failed"):
        steps.update(rules.get(job["rule"], {}).get("steps", ()))
    return steps


def _only_figures_changed(old: CheckedPlan, new: CheckedPlan, objections: list[Objection]) -> bool:
    """Tell whether a repair answered the figures' reviewer alone, and left the numbers as they were."""
    has_same_numbers = (old.plan.data, old.plan.steps) == (new.plan.data, new.plan.steps)
    return has_same_numbers and all(objection.by == "figure reviewer" for objection in objections)


def _log(objections: list[Objection]) -> None:
    for objection in objections:
        log.info("Objection (%s): %s", objection.by, objection.text)
