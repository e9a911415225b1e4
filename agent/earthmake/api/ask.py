"""From a question to a report."""

import json
import logging
import re
from collections.abc import Sequence
from pathlib import Path

from ..agents.model import Model, redacted
from ..agents.planner import plan_with_model
from ..bundle.folder import check_target
from ..bundle.manifest import digest
from ..catalog import Catalog
from ..library import plan_from_library
from ..plan import CheckedPlan, PlanProblems, check_plan
from ..runner.costs import Approve
from ..runtime.errors import Declined
from ..runtime.files import write_text
from ..site.settings import load_settings
from .compile import open_catalog, write
from .run import run

log = logging.getLogger(__name__)


def ask(
    question: str,
    data: Sequence[Path] = (),
    out: Path | None = None,
    model: str | None = None,
    profile: str | None = None,
    plan_only: bool = False,
    review: Approve | None = None,
    approve: Approve | None = None,
) -> Path:
    """Plan, compile and run, and return the bundle's folder. `review` sees the plan, and `approve` any cost."""
    question = question.encode(errors="replace").decode().strip()
    if not question:
        raise Declined("The question is empty.")
    out = out or Path("results", _folder_name(question))
    check_target(out)
    catalog = open_catalog(data)
    if not (catalog.records or catalog.cases.folders or catalog.cases.grib):
        raise Declined(" ".join(["No data were found. Give a folder or a file with --data.", *catalog.unreadable[:5]]))
    name = model or load_settings().model
    planner = Model(name) if name else None
    checked = plan_with_model(question, catalog, planner) if planner else _plan_without_model(question, catalog)
    write(checked, out)
    if planner:
        write_text(out / "history" / "transcript.json", redacted(json.dumps(planner.transcript, indent=1)))
    if plan_only:
        return out
    if review and not review(checked.text):
        raise Declined(f"Nothing was run. You can edit {out / 'plan.yaml'}, then: earthmake run {out}")
    return run(out, profile, approve=approve)


def _plan_without_model(question: str, catalog: Catalog) -> CheckedPlan:
    filled = plan_from_library(question, catalog)
    log.info("No model was used. The question was read as:\n  %s", filled.sentence)
    try:
        checked = check_plan(filled.text, catalog)
    except PlanProblems as problems:  # the user has no file in which to look up a line
        raise Declined("\n".join(dict.fromkeys(text for _, text in problems.problems))) from None
    for assumption in checked.plan.assumptions[1:]:
        log.info("Assumed: %s", assumption)
    return checked


def _folder_name(question: str) -> str:
    return "-".join([*re.findall(r"[a-z0-9]+", question.lower())[:8], digest(question)[:6]])[-80:]
