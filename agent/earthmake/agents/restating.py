"""A question that fits a recipe. A model puts it in the recipes' words, and those fill the Query."""

from dataclasses import replace

from ..catalog import Catalog
from ..config import yamlfile
from ..plan.editing import edit_plan
from ..recipes.planner import LONGEST_QUESTION, READ_AS, Planned, plan_question, planners
from ..runtime.core.errors import Declined, listing

WORDINGS = 3  # that one reply may offer


def plan_restated(wordings: str, question: str, catalog: Catalog) -> tuple[str, Planned]:
    """Take the first line that a recipe answers. Give it, and its plan under the user's own question."""
    offered = [line.strip() for line in wordings.splitlines() if line.strip()]
    faults = []
    for wording in offered[:WORDINGS]:
        try:
            planned, _ = plan_question(wording, catalog)
        except Declined as cause:
            faults.append(f"{wording}\n{cause}")
            continue
        _, *assumptions = yamlfile.parse(planned.text).data["assumptions"]
        reading = f"A model chose a recipe, which read the question as: {planned.sentence}"
        text = edit_plan(planned.text, {("question",): question, ("assumptions",): [reading, *assumptions]})
        return wording, replace(planned, text=text)
    raise Declined("\n\n".join([*faults, "No recipe took these. Reword the question, or write a plan."]))


def reading_as_typed(question: str, catalog: Catalog) -> str:
    """Say how a recipe reads the question as it stands, if one does."""
    if len(question) > LONGEST_QUESTION:
        return ""
    for planner in planners(catalog):
        try:
            return planner.checked(question)[0].sentence
        except Declined:
            continue
    return ""


def unknown_words(question: str, catalog: Catalog) -> str:
    """List the words of a question that the recipes do not know."""
    readings = [planner.lexicon.read(question[:LONGEST_QUESTION]) for planner in planners(catalog)]
    best = min(readings, key=lambda reading: len(reading.unknown))
    return listing(dict.fromkeys(best.unknown), 20)


def as_example(plan: str) -> str:
    """Shorten a recipe's plan to what shows the syntax."""
    assumptions = [line for line in yamlfile.parse(plan).data["assumptions"] if not line.startswith(READ_AS)]
    return edit_plan(plan, {("assumptions",): assumptions[:1], ("inquiry",): None})
