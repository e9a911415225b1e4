"""From a question to a bundle with no model: a plan that the user accepted earlier, or a recipe's."""

import logging
from pathlib import Path

from ..bundle.emit.script_steps import script_nodes
from ..catalog import Catalog
from ..library.entries import accepted_plan, library_folder
from ..library.search import search_library
from ..plan import CheckedPlan, PlanProblems, check_plan
from ..plan.stated import Flags, facts_in, facts_stated
from ..questions.query import Query
from ..recipes.planner import plan_question
from ..runtime.core.errors import Declined
from .compile import write
from .replan import Asked, forget
from .review import Comment, Edit, Review

log = logging.getLogger(__name__)


def plan_without_model(question: str, catalog: Catalog, testing: bool) -> tuple[CheckedPlan, Query | None]:
    """Give the checked plan, and the Query if a recipe made it. With `testing`, the question is a hypothesis."""
    accepted = None if testing else _accepted(question, catalog)
    if accepted:
        return accepted, None
    return _from_recipe(question, catalog, testing)


def write_with_query(checked: CheckedPlan, question: str, query: Query | None, stated: Flags, out: Path) -> None:
    """Write the bundle, and keep the question's Query beside it for `revise`."""
    write(checked, out)
    forget(out)
    if query:
        Asked(question, query.record(), checked.text, stated).store(out)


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
        lines = [str(cause)]
        if hits:
            lines += ["These questions have accepted plans:", *(f'  "{hit.entry.title}"' for hit in hits)]
        raise Declined("\n".join(lines)) from None
    log.info("No model was used. The question was read as:\n  %s", planned.sentence)
    for assumption in checked.plan.assumptions[1:]:
        log.info("Assumed: %s", assumption)
    return checked, planned.query


def agree_without_model(checked: CheckedPlan, catalog: Catalog, out: Path, review: Review | None) -> None:
    """Show the plan until the user accepts one that has no problems. An edit is checked and compiled."""
    text, problems, remark = checked.text, "", ""
    while review:
        answer = review(text, remark or problems)
        if answer is True and not problems:
            return
        if answer is False:
            raise not_run(out)
        remark = "A comment needs a model. Edit the plan instead." if isinstance(answer, Comment) else ""
        if isinstance(answer, Edit):
            try:
                text, problems = answer.text, ""
                write(check_plan(text, catalog, out), out, own=("plan.yaml",), cause="edit")
            except PlanProblems as found:
                problems = str(found)


def not_run(out: Path) -> Declined:
    return Declined(f"Nothing was run. You can edit {out / 'plan.yaml'}, then: earthmake run {out}")
