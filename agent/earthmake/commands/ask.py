"""From a question to a report."""

import json
import logging
import re
from collections.abc import Sequence
from pathlib import Path

from ..agents.brief import Brief, read_paper
from ..agents.planner import Mode, Planner
from ..agents.writer import Wanted
from ..bundle.emit.script_steps import script_nodes
from ..bundle.folder import check_target
from ..catalog import Catalog
from ..catalog.catalog import NO_DATA
from ..config.settings import Settings, load_settings
from ..hooks import every_pack
from ..library.documents import Document, read_document
from ..library.entries import accepted_plan, library_folder
from ..library.search import search_library
from ..plan import CheckedPlan, PlanProblems, check_plan
from ..plan.stated import Flags, apply_flags
from ..questions.query import Query
from ..recipes.planner import plan_question
from ..runner.costs import Approve
from ..runtime.core.errors import Declined
from ..runtime.core.files import digest, write_text
from .compile import open_catalog, write
from .research import Research, session
from .review import Comment, Edit, Review
from .run import record_answer, run

log = logging.getLogger(__name__)


def ask(
    question: str,
    data: Sequence[Path] = (),
    out: Path | None = None,
    model: str | None = None,
    profile: str | None = None,
    plan_only: bool = False,
    review: Review | None = None,
    approve: Approve | None = None,
    mode: Mode = "auto",
    paper: Path | None = None,
    translate: Path | None = None,
    wanted: Wanted | None = None,
    exclude: Sequence[str] = (),
    testing: bool = False,
    stated: Flags | None = None,
    settings: Settings | None = None,
) -> Path:
    """Plan, compile and run, and return the bundle's folder. `review` sees the plan, and `approve` any cost.

    With a `paper` to repeat or a script to `translate`, the question may be empty, or say which part is meant.
    With `testing`, the question is a hypothesis. `stated` says what the files do not, such as their units.
    """
    question = question.encode(errors="replace").decode().strip()
    if paper is None and question.lower().endswith(".pdf") and (" " not in question or Path(question[:255]).is_file()):
        question, paper = "", Path(question)
    if not (question or paper or translate):
        raise Declined("The question is empty.")
    settings = settings or load_settings()
    name = model or settings.model
    if not name and (paper or translate or mode == "thorough" or wanted not in (None, Wanted())):
        raise Declined("Papers, translations, candidate plans and written text need a model. Name one with --model.")
    article, script = (read_document(path) if path else None for path in (paper, translate))
    if script and script.kind != "script":
        raise Declined(f"{translate} is not a script in NCL (.ncl), R (.R), MATLAB (.m) or Python (.py).")
    asked = " ".join([*(document.name for document in (article, script) if document), question]).strip()
    out = out or Path("results", folder_name(asked))
    check_target(out)
    catalog = open_catalog(settings, data, exclude=exclude)
    if not (catalog.records or any(pack.has_data(catalog) for pack in every_pack())):
        raise Declined(" ".join([NO_DATA, *catalog.unreadable[:5]]))
    catalog = apply_flags(catalog, stated or {})
    if not name:
        checked, query = _plan_without_model(question, catalog, testing)
        write(checked, out)
        _store_query(question, query, out)
        if not plan_only:
            _agree_without_model(checked, catalog, out, review)
            record_answer(run(out, profile, approve=approve, settings=settings))
        return out
    with session(name, settings, "ask", str(out.resolve()), asked) as sources:
        brief = Brief(
            question or (f"Compute what the script {script.name} computes." if script else ""),
            script=script,
            testing=testing,
        )
        brief = read_paper(brief, article, catalog, sources) if article else brief
        planner = Planner(catalog, sources)
        research = Research(brief, planner, out, profile, None if plan_only else review, approve, wanted or Wanted())
        checked, accepted = research.agreed(research.faithful(planner.plan(brief, mode)))
        if not accepted and not all(node.script and node.script.is_written for node in script_nodes(checked)):
            raise Declined("Nothing was run, and no script was written.")
        checked = research.compile(checked)
        _keep_original(script, out)
        _store_query(question, None, out)
        if not accepted:
            raise _not_run(out)
        if not plan_only:
            research.answer(checked)
            record_answer(out)
    return out


def _plan_without_model(question: str, catalog: Catalog, testing: bool) -> tuple[CheckedPlan, Query | None]:
    library = library_folder(catalog.settings)
    if not testing and (entry := accepted_plan(library, question)):
        try:
            checked = check_plan(entry.text, catalog, entry.folder)
            if all(node.script and node.script.written_by for node in script_nodes(checked)):
                log.info("No model was used. This is the plan that was accepted for this question: %s", entry.folder)
                return checked, None
            # A library may be shared, and code by hand runs outside the sandbox.
            log.info(
                "An accepted plan has a hand-written script. Read it, then: earthmake compile %s",
                entry.folder / "plan.yaml",
            )
        except PlanProblems as problems:
            log.info("The plan that was accepted for this question does not fit these data:\n%s", problems)
    try:
        planned, checked = plan_question(question, catalog, claim=testing)
    except Declined as cause:
        similar = "".join(f'\n  "{hit.entry.title}"' for hit in search_library(library, question, 3, ("plan",)))
        raise Declined(f"{cause}\nThese questions have accepted plans:{similar}" if similar else str(cause)) from None
    log.info("No model was used. The question was read as:\n  %s", planned.sentence)
    for assumption in checked.plan.assumptions[1:]:
        log.info("Assumed: %s", assumption)
    return checked, planned.query


def _store_query(question: str, query: Query | None, out: Path) -> None:
    """Keep how the question was read, if it was, and never the reading of an earlier one."""
    if query:
        write_text(out / "query.json", json.dumps({"question": question, "query": query.record()}, indent=2) + "\n")
    else:
        (out / "query.json").unlink(missing_ok=True)


def _agree_without_model(checked: CheckedPlan, catalog: Catalog, out: Path, review: Review | None) -> None:
    text, problems, remark = checked.text, "", ""
    while review and ((answer := review(text, remark or problems)) is not True or problems):
        if answer is False:
            raise _not_run(out)
        remark = "A comment needs a model. Edit the plan instead." if isinstance(answer, Comment) else ""
        if isinstance(answer, Edit):
            try:
                text, problems = answer.text, ""
                write(check_plan(text, catalog, out), out, own=("plan.yaml",), cause="edit")
            except PlanProblems as found:
                problems = str(found)


def _keep_original(script: Document | None, out: Path) -> None:
    if script:
        write_text(out / "history" / "translated" / script.name, script.text)


def _not_run(out: Path) -> Declined:
    return Declined(f"Nothing was run. You can edit {out / 'plan.yaml'}, then: earthmake run {out}")


def folder_name(question: str) -> str:
    return "-".join([*re.findall(r"[a-z0-9]+", question.lower())[:8], digest(question)[:6]])[-80:]
