"""The committee that assesses impacts: a chair picks experts, each reads and scores, and the chair sums up."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from pydantic import BaseModel, Field

from ..runtime.core.errors import Declined
from .loop import converse, prompt, send_back, side_by_side, structured
from .results import Results


class _Seat(BaseModel):
    title: str = Field(min_length=1, max_length=80)
    remit: str
    search: str = Field(min_length=1)


class _Panel(BaseModel):
    experts: list[_Seat] = Field(min_length=2, max_length=6)

    def prose(self) -> list[str]:
        return [seat.title for seat in self.experts]


class _Opinion(BaseModel):
    score: float = Field(ge=-1, le=1)
    reasons: str = Field(min_length=1)

    def prose(self) -> list[str]:
        return [self.reasons]


class _Verdict(BaseModel):
    summary: str = Field(min_length=1)
    disagreements: str = Field(min_length=1)

    def prose(self) -> list[str]:
        return [self.summary, self.disagreements]


Statement = TypeVar("Statement", _Panel, _Opinion, _Verdict)


def assess_impacts(results: Results, topic: str) -> dict[str, Any]:
    """Have the committee assess what the results mean for a topic, and give its report as data."""
    model = results.sources.model
    shown = results.shown()
    task = partial(prompt, "committee", results=shown, topic=topic)
    panel = converse(model, "chair", task(opinions=[]), _grounded(results, _Panel))
    hearings = []
    for seat in panel.experts:
        # Retrieval comes first and in order, so that a resumed command writes the same prompts.
        reading = results.sources.literature(seat.search)
        hearings.append(partial(_hear, results, shown, topic, seat, reading))
    opinions = [opinion for opinion in side_by_side(hearings) if opinion]
    if len(opinions) < 2:
        raise Declined("Fewer than two experts gave an opinion.")
    verdict = converse(model, "chair", task(opinions=opinions), _grounded(results, _Verdict))
    names = dict.fromkeys(model.endpoint(role).name for role in ("chair", "expert"))
    return {"model": " and ".join(names), "topic": topic, "experts": opinions, **verdict.model_dump()}


def _hear(results: Results, shown: str, topic: str, seat: _Seat, reading: str) -> dict[str, Any] | None:
    sources = results.sources
    if not reading:
        sources.model.leave_out(f"Sources for the expert “{seat.title}”. None was found.")
    with sources.model.optional(f"The opinion of the expert “{seat.title}”"):
        task = prompt("opinion", results=shown, topic=topic, seat=seat, reading=reading)
        lookups = {"literature": sources.literature, "web": sources.web}
        opinion = converse(sources.model, "expert", task, _grounded(results, _Opinion), rounds=3, lookups=lookups)
        return {"title": seat.title, **opinion.model_dump()}
    return None


def _grounded(results: Results, shape: type[Statement]) -> Callable[[str], Statement]:
    """Make the function that accepts a reply of this shape, if its prose claims only what the results show."""

    def accept(reply: str) -> Statement:
        statement = structured(reply, shape)
        faults = []
        for text in statement.prose():
            faults += results.grounds.faults(text)
        send_back(faults)
        return statement

    return accept
