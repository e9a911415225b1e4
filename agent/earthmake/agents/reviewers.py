"""The review of a finished bundle: plain checks, then one model for the results and one for the figures."""

from functools import partial

from pydantic import BaseModel, Field

from ..bundle.emit.script_steps import script_nodes
from ..runtime.core.errors import unknown
from .brief import Objection
from .checks import check_results
from .claims import citation_faults
from .loop import converse, send_back, side_by_side, structured
from .results import Results


class _Objection(BaseModel):
    text: str = Field(min_length=1)
    script_step: str | None = None


class _Review(BaseModel):
    objections: list[_Objection] = Field(max_length=8)


def review(results: Results) -> list[Objection]:
    """Review the results. What the plain checks find is repaired before a model is paid to look."""
    return check_results(results.bundle, results.checked) or review_by_models(results)


def review_by_models(results: Results) -> list[Objection]:
    model = results.sources.model
    calls = [partial(_ask, results, "reviewer", "The review of the results")]
    if results.images and model.sees_images("figure_reviewer"):
        calls.append(partial(_ask, results, "figure_reviewer", "The review of the figures"))
    elif results.images:
        model.leave_out(
            f"The review of the figures. {model.endpoint('figure_reviewer').name} cannot see images.", lasting=True
        )
    return [objection for found in side_by_side(calls) for objection in found]


def _ask(results: Results, role: str, what: str) -> list[Objection]:
    model, looks = results.sources.model, role == "figure_reviewer"
    steps = [node.step for node in script_nodes(results.checked) if node.script and node.script.written_by]
    task = results.shown(with_code=not looks)

    def accept(reply: str) -> list[Objection]:
        found = structured(reply, _Review).objections
        faults = citation_faults(" ".join(entry.text for entry in found), results.sources.records, task)
        faults += [unknown("script step", e.script_step, steps) for e in found if e.script_step not in (None, *steps)]
        send_back(faults)
        return [Objection(role.replace("_", " "), entry.text, entry.script_step or "") for entry in found]

    with model.optional(what, lasting=True):
        return converse(model, role, task, accept, rounds=2, images=results.images if looks else None)
    return []
