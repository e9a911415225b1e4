"""The committee that assesses impacts: a chair picks experts, each reads and scores, and the chair sums up."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import BaseModel, Field

from ..runtime.core.errors import Declined
from .loop import Shape, converse, prompt, send_back, side_by_side, structured
from .results import Results


class _Seat(BaseModel):
    title: str = Field(min_length=1, max_length=80)
    remit: str
    search: str = Field(min_length=1)


class _Panel(BaseModel):
    experts: list[_Seat] = Field(min_length=2, max_length=6)


class _Opinion(BaseModel):
    score: float = Field(ge=-1, le=1)
    reasons: str = Field(min_length=1)


class _Verdict(BaseModel):
    summary: str = Field(min_length=1)
    disagreements: str = Field(min_length=1)


def assess_impacts(results: Results, topic: str) -> dict[str, Any]:
    model, shown = results.sources.model, results.shown()
    task = partial(prompt, "committee", results=shown, topic=topic)
    panel = converse(
        model, "chair", task(opinions=[]), _grounded(results, _Panel, lambda p: [e.title for e in p.experts])
    )
    # Retrieval comes first and in order, so that a resumed command writes the same prompts.
    reading = [results.sources.literature(seat.search) for seat in panel.experts]
    heard = side_by_side(
        partial(_hear, results, shown, topic, *pair) for pair in zip(panel.experts, reading, strict=True)
    )
    opinions = [opinion for opinion in heard if opinion]
    if len(opinions) < 2:
        raise Declined("Fewer than two experts gave an opinion.")
    accept = _grounded(results, _Verdict, lambda verdict: [verdict.summary, verdict.disagreements])
    verdict = converse(model, "chair", task(opinions=opinions), accept)
    names = dict.fromkeys(model.endpoint(role).name for role in ("chair", "expert"))
    return {"model": " and ".join(names), "topic": topic, "experts": opinions, **verdict.model_dump()}


def _hear(results: Results, shown: str, topic: str, seat: _Seat, reading: str) -> dict[str, Any] | None:
    sources = results.sources
    if not reading:
        sources.model.leave_out(f"Sources for the expert “{seat.title}”. None was found.")
    with sources.model.optional(f"The opinion of the expert “{seat.title}”"):
        task = prompt("opinion", results=shown, topic=topic, seat=seat, reading=reading)
        accept = _grounded(results, _Opinion, lambda opinion: [opinion.reasons])
        lookups = {"literature": sources.literature, "web": sources.web}
        return {"title": seat.title, **converse(sources.model, "expert", task, accept, 3, lookups).model_dump()}
    return None


def _grounded(results: Results, shape: type[Shape], texts: Callable[[Shape], list[str]]) -> Callable[[str], Shape]:
    def accept(reply: str) -> Shape:
        written = structured(reply, shape)
        send_back([fault for text in texts(written) for fault in results.grounds.faults(text)])
        return written

    return accept
