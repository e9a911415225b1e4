"""A bundle's question with a change written into it, and its new plan. No model is asked."""

import json
import logging
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..bundle.origin import Cause
from ..catalog import Catalog
from ..config import yamlfile
from ..plan import CheckedPlan, PlanProblems, check_plan
from ..plan.exclusions import exclusions_in, with_exclusions
from ..plan.merging import Conflict, merge, own_assumptions, with_wording_of
from ..plan.stated import Flags, apply_flags
from ..questions.changes import NeedsModel, read_change
from ..questions.meaning import observations_in
from ..questions.query import PLURAL, SINGLE, Query
from ..questions.rewording import Question, reword
from ..questions.tokens import words
from ..recipes.fitting import Unused, candidates
from ..recipes.planner import LONGEST_QUESTION, READ_AS, Planner, planners
from ..runtime.core.errors import Declined
from ..runtime.core.files import write_text

log = logging.getLogger(__name__)
FILE = "query.json"
_OF_RELEASED_TITLES = "of in from each its mean departure"


@dataclass(frozen=True)
class Asked:
    """What query.json holds."""

    question: str
    query: dict[str, Any]
    plan: str = ""  # as the planner wrote it, so that hand edits can be told from it
    stated: Flags = field(default_factory=dict)  # what the flags of `ask` said of the data

    def store(self, bundle: Path) -> None:
        write_text(bundle / FILE, json.dumps(vars(self), indent=2, ensure_ascii=False) + "\n")

    @classmethod
    def of(cls, bundle: Path) -> "Asked | None":
        """Read a bundle's file. One that is absent or damaged can be done without, as the plan has the question."""
        with suppress(OSError, ValueError, TypeError, LookupError):
            asked = cls(**json.loads((bundle / FILE).read_text("utf-8")))
            if isinstance(asked.query, dict) and yamlfile.parse(asked.plan).data["data"]:
                return asked
        return None


def forget(bundle: Path) -> None:
    """Drop the reading of a question that the bundle's plan no longer comes from."""
    (bundle / FILE).unlink(missing_ok=True)


@dataclass(frozen=True)
class Revision:
    checked: CheckedPlan
    asked: Asked
    cause: Cause
    by_recipe: CheckedPlan  # before the hand edits were carried over


def replan(bundle: Path, text: str, change: str, catalog: Catalog) -> Revision:
    """Plan a bundle's question anew with a change, and carry over the hand edits in the `text` of its plan."""
    asked = Asked.of(bundle)
    document = yamlfile.parse(text)
    present = document.data
    if document.problems or not isinstance(present, dict) or not isinstance(present.get("data"), dict):
        check_plan(text, catalog, bundle)  # it names the line
    stated = asked.stated if asked else {}
    catalog = apply_flags(catalog, stated)
    planner, question = _read_again(present, asked, catalog)
    excluded = {name: why for name, why in exclusions_in(present).items() if name not in question.query.excluded}
    if len(change) > LONGEST_QUESTION:
        raise NeedsModel(f"Without a model, a change may have {LONGEST_QUESTION} characters at most.")
    reworded = reword(question, read_change(change, question.reading, planner.lexicon))
    log.info("No model was used. The question is now:\n  %s", reworded)

    made = yamlfile.parse(asked.plan).data if asked else _as_made(planner, question.text, excluded, present)
    query, checked = _plan(planner, reworded, excluded)
    revised = Asked(reworded, query.record(), checked.text, stated)
    if asked and text == asked.plan:
        return Revision(checked, revised, "question", checked)
    try:
        merged = check_plan(merge(made, text, yamlfile.parse(checked.text).data), catalog, bundle)
    except (Conflict, PlanProblems) as cause:
        raise NeedsModel(f'{cause}\nThe revised question can be asked anew: "{reworded}"') from None
    # Nobody has read the user's own assumptions again, so the report is to mark them.
    return Revision(merged, revised, "edit" if own_assumptions(made, present) else "question", checked)


def _read_again(plan: dict[str, Any], asked: Asked | None, catalog: Catalog) -> tuple[Planner, Question]:
    """Read the question as it was read for the stored Query, or else as it would be read today."""
    if not asked and READ_AS not in str(plan.get("assumptions")):
        raise NeedsModel("This plan was not made from a question by a recipe, so a change in words needs a model.")
    text = asked.question if asked else str(plan.get("question"))[:LONGEST_QUESTION]
    for planner in planners(catalog, claim="hypothesis" in plan):

        def queries(reading: Any, planner: Planner = planner) -> list[Query]:
            return planner.topic.queries(reading, catalog)

        if planner.lexicon.read(text).unknown:
            continue
        ways = queries(planner.lexicon.read(text)) if asked else [_plan(planner, text, {})[0]]
        for query in ways:
            if not asked or _meaning(query.record()) == _meaning(asked.query):
                recipes = candidates(query, planner.recipes)
                defaults = recipes[0].defaults if recipes else {}
                return planner, Question(text, query, planner.lexicon, queries, observations_in(catalog), defaults)
    raise NeedsModel("With these data and this version, the bundle's question no longer reads as it did.")


def _meaning(record: dict[str, Any] | None) -> Any:
    """Give what a stored Query asks for, without the notes on its reading."""
    if not isinstance(record, dict):
        return None
    asked = {name: record.get(name) for name in ("terms", *SINGLE, *PLURAL, "details", "contrast", "differs_in")}
    return json.dumps(asked, sort_keys=True), _meaning(record.get("versus"))


def _plan(planner: Planner, question: str, excluded: dict[str, str]) -> tuple[Query, CheckedPlan]:
    """Plan as `ask` does. What was excluded stays so, where the new plan could read it."""
    try:
        planner.catalog.excluded = excluded
        planned = planner.plan(question)
    except Unused as cause:
        raise NeedsModel(str(cause)) from None
    finally:
        planner.catalog.excluded = {}
    try:
        return planned.query, check_plan(with_exclusions(planned.text, excluded, strict=False), planner.catalog)
    except PlanProblems as problems:  # the user has no file in which to look up a line
        raise Declined("\n".join(dict.fromkeys(text for _, text in problems.problems))) from None


def _as_made(planner: Planner, question: str, excluded: dict[str, str], present: dict[str, Any]) -> Any:
    """Infer the planner's own plan where the bundle does not keep it, as those of 0.1.0 do not.

    Its steps are taken to be today's, so any difference counts as a hand edit. Its words may differ from today's.
    They count as the planner's where they hold no word but those of today's plan and of the question's reading.
    """
    text = _plan(planner, question, excluded)[1].text
    reading = " ".join(line for line in map(str, present["assumptions"]) if line.startswith(READ_AS))
    vocabulary = set(words(f"{text} {reading} {_OF_RELEASED_TITLES}"))

    def is_made(wording: str) -> bool:
        return set(words(wording)) <= vocabulary

    made = with_wording_of(yamlfile.parse(text).data, present, is_made)
    if "answer" not in present:
        made.pop("answer", None)
    return made | {"assumptions": list(filter(is_made, map(str, present["assumptions"])))}
