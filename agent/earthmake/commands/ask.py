"""From a question to a report."""

import logging
import os
import re
from collections.abc import Sequence
from pathlib import Path

from ..agents.brief import Brief, read_paper
from ..agents.literature import Sources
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
from ..plan.stated import Flags, apply_flags, facts_in, facts_stated
from ..questions.query import Query
from ..recipes.planner import plan_question
from ..runner.costs import Approve
from ..runtime.core.errors import Declined
from ..runtime.core.files import digest, write_text
from .compile import open_catalog, write
from .missing_data import fetch_for
from .replan import Asked, forget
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
    question, paper = _question_and_paper(question, paper, translate)
    settings, wanted = settings or load_settings(), wanted or Wanted()
    model = model or settings.model
    if not model and any([paper, translate, mode == "thorough", wanted != Wanted()]):
        raise Declined("Papers, translations, candidate plans and written text need a model. Name one with --model.")
    article, script = read_document(paper) if paper else None, _script_to_translate(translate)
    asked = " ".join([*(document.name for document in (article, script) if document), question]).strip()
    out = out or Path("results", folder_name(asked))
    check_target(out)
    if question and not (data or settings.data):
        data = fetch_for(question, model, testing, settings, approve)
    stated = {key: typed for key, typed in (stated or {}).items() if typed}
    catalog = apply_flags(catalog_with_data(settings, _with_shapes(data, question, settings), exclude), stated)
    review = None if plan_only else review
    if not model:
        _compile_without_model(question, catalog, out, review, testing, stated)
        if not plan_only:
            record_answer(run(out, profile, approve=approve, settings=settings))
        return out
    with session(model, settings, "ask", str(out.resolve()), asked) as sources:
        brief = _brief(question, article, script, testing, catalog, sources)
        research = Research(brief, Planner(catalog, sources), out, profile, review, approve, wanted)
        checked = compile_with_model(research, mode, stated)
        if not plan_only:
            research.answer(checked)
            record_answer(out)
    return out


def _question_and_paper(question: str, paper: Path | None, translate: Path | None) -> tuple[str, Path | None]:
    """Tidy the question. The name of a PDF in its place is the paper."""
    question = question.encode(errors="replace").decode().strip()
    if paper is None and question.lower().endswith(".pdf") and (" " not in question or Path(question[:255]).is_file()):
        return "", Path(question)
    if not (question or paper or translate):
        raise Declined("The question is empty.")
    return question, paper


def _script_to_translate(path: Path | None) -> Document | None:
    script = read_document(path) if path else None
    if script and script.kind != "script":
        raise Declined(f"{path} is not a script in NCL (.ncl), R (.R), MATLAB (.m) or Python (.py).")
    return script


def _with_shapes(data: Sequence[Path], question: str, settings: Settings) -> Sequence[Path]:
    """Add to the data the files of regions that the question gives by their paths."""
    paths = re.findall(r"[^\s\"'(]+\.(?:geojson|gpkg|shp|zip)\b", question)
    files = [Path(path) for path in paths if os.path.isfile(path)]  # noqa: PTH113  (it takes any text)
    return [*(data or settings.data), *files] if files else data


def catalog_with_data(settings: Settings, data: Sequence[Path], exclude: Sequence[str]) -> Catalog:
    catalog = open_catalog(settings, data, exclude=exclude)
    if not (catalog.records or any(pack.has_data(catalog) for pack in every_pack())):
        raise Declined(" ".join([NO_DATA, *catalog.unreadable[:5]]))
    return catalog


def _brief(
    question: str, article: Document | None, script: Document | None, testing: bool, catalog: Catalog, sources: Sources
) -> Brief:
    if script and not question:
        question = f"Compute what the script {script.name} computes."
    brief = Brief(question, script=script, testing=testing)
    return read_paper(brief, article, catalog, sources) if article else brief


def compile_with_model(research: Research, mode: Mode, stated: Flags) -> CheckedPlan:
    """Have the plan and its scripts written, and write the bundle, also of a plan that the user will not run."""
    checked, accepted = research.agreed(research.faithful(research.planner.plan(research.brief, mode)))
    if not accepted and not all(node.script and node.script.is_written for node in script_nodes(checked)):
        raise Declined("Nothing was run, and no script was written.")
    checked = research.compile(checked)
    if script := research.brief.script:
        write_text(research.out / "history" / "translated" / script.name, script.text)
    forget(research.out)
    if recipe := research.planner.by_recipe.get(checked.text):  # so that `revise` needs no model
        Asked(recipe[0], recipe[1].record(), checked.text, stated).store(research.out)
    if not accepted:
        raise _not_run(research.out)
    return checked


def _compile_without_model(
    question: str, catalog: Catalog, out: Path, review: Review | None, testing: bool, stated: Flags
) -> None:
    checked, query = None if testing else _accepted(question, catalog), None
    if checked is None:
        checked, query = _from_recipe(question, catalog, testing)
    write(checked, out)
    forget(out)
    if query:
        Asked(question, query.record(), checked.text, stated).store(out)
    agree_without_model(checked, catalog, out, review)


def _accepted(question: str, catalog: Catalog) -> CheckedPlan | None:
    """Check the plan that the user accepted for this very question, if there is one that can be used unread."""
    entry = accepted_plan(library_folder(catalog.settings), question)
    if entry is None:
        return None
    try:
        checked = check_plan(entry.text, catalog, entry.folder)
    except PlanProblems as problems:
        log.info("The plan that was accepted for this question does not fit these data:\n%s", problems)
        return None
    # A library may be shared, and code by hand runs outside the sandbox.
    if not all(node.script and node.script.written_by for node in script_nodes(checked)):
        doubt = "has a hand-written script"
    elif facts_in(checked.plan) - facts_stated(catalog):
        doubt = "states the units or dates of its files, which may not be these"
    else:
        log.info("No model was used. This is the plan that was accepted for this question: %s", entry.folder)
        return checked
    log.info("An accepted plan %s. Read it, then: earthmake compile %s", doubt, entry.folder / "plan.yaml")
    return None


def _from_recipe(question: str, catalog: Catalog, testing: bool) -> tuple[CheckedPlan, Query | None]:
    try:
        planned, checked = plan_question(question, catalog, claim=testing)
    except Declined as cause:
        hits = search_library(library_folder(catalog.settings), question, 3, ("plan",))
        similar = "".join(f'\n  "{hit.entry.title}"' for hit in hits)
        raise Declined(f"{cause}\nThese questions have accepted plans:{similar}" if similar else str(cause)) from None
    log.info("No model was used. The question was read as:\n  %s", planned.sentence)
    for assumption in checked.plan.assumptions[1:]:
        log.info("Assumed: %s", assumption)
    return checked, planned.query


def agree_without_model(checked: CheckedPlan, catalog: Catalog, out: Path, review: Review | None) -> None:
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


def _not_run(out: Path) -> Declined:
    return Declined(f"Nothing was run. You can edit {out / 'plan.yaml'}, then: earthmake run {out}")


def folder_name(question: str) -> str:
    return "-".join([*re.findall(r"[a-z0-9]+", question.lower())[:8], digest(question)[:6]])[-80:]
