"""Follow-ups on a bundle: a change to its plan, or new text for its report."""

import logging
from collections.abc import Sequence
from pathlib import Path

from ..agents.brief import Brief, Objection
from ..agents.history import record_transcript, recorded_commentary
from ..agents.planner import Planner
from ..agents.readback import BY as READ_BACK
from ..agents.record import Record
from ..agents.writer import Wanted
from ..bundle import read_manifest
from ..catalog import Catalog
from ..config.settings import Settings, load_settings
from ..config.yamlfile import read_text
from ..plan import PlanProblems, check_plan
from ..questions.changes import NeedsModel
from ..runner.costs import Approve
from ..runtime.core.errors import Declined
from ..runtime.core.files import digest, write_text
from .compile import open_catalog, write
from .replan import Revision, forget, replan
from .research import Research, difference, session
from .review import Comment, Edit, Review
from .run import record_answer, run

log = logging.getLogger(__name__)


def revise(
    bundle: Path,
    change: str,
    data: Sequence[Path] = (),
    model: str | None = None,
    profile: str | None = None,
    plan_only: bool = False,
    review: Review | None = None,
    approve: Approve | None = None,
    wanted: Wanted | None = None,
    settings: Settings | None = None,
) -> Path:
    """Change a bundle's plan as the words say, and rerun what that touches. The old plan is kept in history/.

    A model is asked only for a change that is more than a new value for fields of the bundle's Query.
    """
    read_manifest(bundle)
    change = change.encode(errors="replace").decode().strip()
    if not change:
        raise Declined("Say what to change.")
    settings = settings or load_settings()
    name, wanted = model or settings.model, wanted or Wanted()
    if wanted != Wanted():
        _model(name)
    catalog, text = open_catalog(settings, data, bundle), read_text(bundle / "plan.yaml")
    try:
        revision = replan(bundle, text, change, catalog)
    except NeedsModel as cause:
        if not name:
            way_on = f"Name a model with --model. Or edit {bundle / 'plan.yaml'}, then: earthmake run {bundle}"
            raise Declined(f"{cause}\n{way_on}") from None
    else:
        _write_revision(revision, text, bundle, catalog, review)
        if not plan_only:
            record_answer(run(bundle, profile, approve=approve, settings=settings))
        if not plan_only and wanted != Wanted():
            explain(bundle, wanted, name, profile, approve, settings)
        return bundle
    with session(name, settings, "revise", str(bundle.resolve()), change) as sources:
        journal = sources.model.journal
        old = journal.recall(["revised from", text]) or text  # an interrupted revision is not made a second time
        current = check_plan(old, catalog, bundle)
        brief, planner = Brief(current.plan.question, changes=(change,)), Planner(catalog, sources, bundle)
        own = ("plan.yaml", *current.beside_plan)
        research = Research(brief, planner, bundle, profile, review, approve, wanted, own)
        checked, accepted = research.agreed(research.faithful(planner.revise(brief, current)), old)
        if not accepted:
            raise Declined(f"{bundle} was left as it was.")
        _keep(old, bundle)
        try:
            checked = research.compile(checked)
            forget(bundle)
            if not plan_only:
                research.answer(checked)
        finally:
            journal.keep(["revised from", read_text(bundle / "plan.yaml")], old)
    return bundle


def _write_revision(revision: Revision, old: str, bundle: Path, catalog: Catalog, review: Review | None) -> None:
    """Show what changes in the plan, and write it once the user agrees."""
    checked, text, remark = revision.checked, revision.checked.text, ""
    log.info("%s", difference(old, text) or "The plan is as it was.")
    while review:
        answer = review(text, remark)
        if answer is True and text == checked.text:  # else the text is an edit that has problems
            break
        if answer is False:
            raise Declined(f"{bundle} was left as it was.")
        if isinstance(answer, Comment):
            remark = "Edit the plan instead, or answer no and revise it in other words."
        elif isinstance(answer, Edit):
            text, remark = answer.text, ""
            try:
                checked = check_plan(text, catalog, bundle)
                text = checked.text
            except PlanProblems as found:
                remark = str(found)
    _keep(old, bundle)
    own = ("plan.yaml", *checked.beside_plan)
    write(revision.checked, bundle, own, cause=revision.cause, by_recipe=revision.by_recipe)
    revision.asked.store(bundle)
    if checked is not revision.checked:
        write(checked, bundle, own, cause="edit")


def _keep(plan: str, bundle: Path) -> None:
    write_text(bundle / "history" / "plans" / f"{digest(plan)[:8]}.yaml", plan)


def explain(
    bundle: Path,
    wanted: Wanted,
    model: str | None = None,
    profile: str | None = None,
    approve: Approve | None = None,
    settings: Settings | None = None,
) -> Path:
    """Write the report's text anew, for another audience or with an assessment of impacts. The plan stays."""
    settings = settings or load_settings()
    name = _model(model or settings.model)
    run(bundle, profile, approve=approve, settings=settings)
    catalog = open_catalog(settings, (), bundle)
    checked = check_plan(read_text(bundle / "plan.yaml"), catalog, bundle)
    with session(name, settings, "explain", str(bundle.resolve())) as sources:
        stored = recorded_commentary(bundle)
        raised = [Objection(entry["by"], entry["text"]) for entry in stored.get("objections", ())]
        sources.add(*(Record(text="", **source) for source in stored.get("sources", ())))
        sources.model.left_out += stored.get("lasting", ())
        sources.model.lasting += stored.get("lasting", ())
        planner = Planner(catalog, sources, bundle)
        research = Research(Brief(checked.plan.question), planner, bundle, profile, None, approve, wanted)
        research.misread = [objection for objection in raised if objection.by == READ_BACK]
        research.explain(checked, [objection for objection in raised if objection.by != READ_BACK], stored)
        record_transcript(bundle, sources.model)
    return bundle


def _model(name: str | None) -> str:
    if not name:
        raise Declined("This needs a model. Name one with --model.")
    return name
