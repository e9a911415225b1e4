"""From a question to a report."""

import os
import re
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from ..bundle.folder import check_target
from ..catalog import Catalog
from ..catalog.catalog import NO_DATA
from ..config.settings import Settings, load_settings
from ..hooks import every_pack
from ..library.documents import Document, read_document
from ..plan.stated import Flags, apply_flags
from ..runner.costs import Approve
from ..runner.launcher import warming_up
from ..runtime.core.errors import Declined
from ..runtime.core.files import digest
from .compile import open_catalog
from .review import Review
from .run import record_answer, run
from .without_model import agree_without_model, plan_without_model, write_with_query

# The agents are imported only where a model is asked, so that the other questions need not wait for them.
if TYPE_CHECKING:
    from ..agents.planner import Mode
    from ..agents.writer import Wanted


def ask(
    question: str,
    data: Sequence[Path] = (),
    out: Path | None = None,
    model: str | None = None,
    profile: str | None = None,
    plan_only: bool = False,
    review: Review | None = None,
    approve: Approve | None = None,
    mode: "Mode" = "auto",
    paper: Path | None = None,
    translate: Path | None = None,
    wanted: "Wanted | None" = None,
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
    settings = settings or load_settings()
    model = model or settings.model
    if not model:
        _decline_what_needs_a_model(paper or translate, mode, wanted)

    article = read_document(paper) if paper else None
    script = _script_to_translate(translate)
    asked = _as_one_line(question, article, script)
    out = out or Path("results", folder_name(asked))
    check_target(out)

    data = _data_for(question, data or settings.data, model, testing, settings, approve)
    stated = {key: typed for key, typed in (stated or {}).items() if typed}
    catalog = apply_flags(catalog_with_data(settings, data, exclude), stated)
    review = None if plan_only else review

    if not model:
        checked, query = plan_without_model(question, catalog, testing)
        with nullcontext() if plan_only else warming_up():
            write_with_query(checked, question, query, stated, out)
            agree_without_model(checked, catalog, out, review)
            if not plan_only:
                record_answer(run(out, profile, approve=approve, settings=settings))
        return out

    from ..agents.planner import Planner
    from ..agents.writer import Wanted
    from .research import Research, session
    from .with_model import brief_for, compile_with_model

    with session(model, settings, "ask", str(out.resolve()), asked) as sources:
        brief = brief_for(question, article, script, testing, catalog, sources)
        research = Research(brief, Planner(catalog, sources), out, profile, review, approve, wanted or Wanted())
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


def _decline_what_needs_a_model(document: Path | None, mode: "Mode", wanted: "Wanted | None") -> None:
    wants_text = wanted is not None and (wanted.audience or wanted.impacts)
    if document or mode == "thorough" or wants_text:
        raise Declined("Papers, translations, candidate plans and written text need a model. Name one with --model.")


def _as_one_line(question: str, *documents: Document | None) -> str:
    """Join the documents' names and the question, which together name the bundle and the agents' journal."""
    names = [document.name for document in documents if document]
    return " ".join([*names, question]).strip()


def _script_to_translate(path: Path | None) -> Document | None:
    script = read_document(path) if path else None
    if script and script.kind != "script":
        raise Declined(f"{path} is not a script in NCL (.ncl), R (.R), MATLAB (.m) or Python (.py).")
    return script


def _data_for(
    question: str, given: Sequence[Path], model: str | None, testing: bool, settings: Settings, approve: Approve | None
) -> list[Path]:
    """List the data: those given or else fetched, and the files of regions that the question gives by their paths."""
    if question and not given:
        from .missing_data import fetch_for

        given = fetch_for(question, model, testing, settings, approve)
    named = re.findall(r"[^\s\"'(]+\.(?:geojson|gpkg|shp|zip)\b", question)
    shapes = [Path(path) for path in named if os.path.isfile(path)]  # noqa: PTH113  (it takes any text)
    return [*given, *shapes]


def catalog_with_data(settings: Settings, data: Sequence[Path], exclude: Sequence[str]) -> Catalog:
    catalog = open_catalog(settings, data, exclude=exclude)
    if not (catalog.records or any(pack.has_data(catalog) for pack in every_pack())):
        raise Declined(" ".join([NO_DATA, *catalog.unreadable[:5]]))
    return catalog


def folder_name(question: str) -> str:
    return "-".join([*re.findall(r"[a-z0-9]+", question.lower())[:8], digest(question)[:6]])[-80:]
