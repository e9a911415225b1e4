"""The review of a finished bundle: plain checks, then one model for the results and one for the figures."""

from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel, Field

from ..bundle.emit.script_steps import script_nodes
from .brief import Objection
from .checks import check_results
from .claims import citation_faults
from .loop import converse, prompt, send_back, side_by_side, structured
from .results import Results


class _Objection(BaseModel):
    text: str = Field(min_length=1)
    script_step: str | None = None
    repeated: bool = False


class _Review(BaseModel):
    objections: list[_Objection] = Field(max_length=8)


def review(results: Results, answered: Sequence[Objection] = (), figures_only: bool = False) -> list[Objection]:
    """Review the results. What the plain checks newly find is repaired before a model is paid to look."""
    plain = check_results(results.bundle, results.checked)
    if any(not objection.is_answered(answered) for objection in plain):
        return plain
    return plain + review_by_models(results, answered, figures_only)


def review_by_models(results: Results, answered: Sequence[Objection], figures_only: bool = False) -> list[Objection]:
    model = results.sources.model
    calls = []
    if not figures_only:
        calls.append(partial(_ask, results, answered, "reviewer", "The review of the results"))
    if results.images and model.sees_images("figure_reviewer"):
        calls.append(partial(_ask, results, answered, "figure_reviewer", "The review of the figures"))
    elif results.images:
        model.leave_out(
            f"The review of the figures. {model.endpoint('figure_reviewer').name} cannot see images.", lasting=True
        )
    objections = []
    for found in side_by_side(calls):
        objections += found
    return objections


def _ask(results: Results, answered: Sequence[Objection], role: str, what: str) -> list[Objection]:
    model = results.sources.model
    looks = role == "figure_reviewer"
    steps = [node.step for node in script_nodes(results.checked) if node.is_model_written]
    task = prompt("review", results=results.shown(with_code=not looks), steps=steps, answered=answered)

    def accept(reply: str) -> list[Objection]:
        found = structured(reply, _Review).objections
        send_back(citation_faults(" ".join(entry.text for entry in found), results.sources.records, task))
        objections = []
        for entry in found:
            step = entry.script_step if entry.script_step in steps else ""  # the planner hears of any other
            drawing = results.images.get(step)
            objections.append(Objection(role.replace("_", " "), entry.text, step, drawing, repeated=entry.repeated))
        return objections

    with model.optional(what, lasting=True):
        return converse(model, role, task, accept, rounds=2, images=results.images if looks else None)
    return []
