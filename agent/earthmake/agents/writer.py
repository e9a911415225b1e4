"""The writer: a reading of each figure and a summary, in which every result is a reference to a finding."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from ..runtime.core.errors import Declined, listing
from .brief import Objection
from .committee import assess_impacts
from .loop import Refused, converse, prompt, send_back, structured
from .results import Results


@dataclass(frozen=True)
class Wanted:
    audience: str | None = None
    impacts: str | None = None  # the topic of an assessment by a committee


class _Text(BaseModel):
    summary: str = Field(min_length=1)
    figures: dict[str, str] = {}


def write_all(results: Results, objections: Sequence[Objection], wanted: Wanted) -> dict[str, Any]:
    """Write the prose and the assessment of impacts, as far as they can be had."""
    model = results.sources.model
    written = {}
    with model.optional("The summary and the interpretation of the figures"):
        written["prose"] = _prose(results, objections, wanted.audience or "climate scientists")
    if wanted.impacts:
        with model.optional("The assessment of impacts"):
            written["impacts"] = assess_impacts(results, wanted.impacts)
    return written


def _prose(results: Results, objections: Sequence[Objection], audience: str) -> dict[str, Any]:
    model = results.sources.model
    name = model.endpoint("writer").name
    if results.images and model.sees_images("writer"):
        try:
            return _write(results, objections, audience, results.images)
        except Refused:
            raise
        except Declined:  # the provider may have refused the images
            prose = _write(results, objections, audience, {})
    else:
        prose = _write(results, objections, audience, {})
    if results.images:
        model.leave_out(f"The interpretation of the figures. {name} cannot see images.")
    return prose


def _write(results: Results, objections: Sequence[Objection], audience: str, images: dict[str, Path]) -> dict[str, Any]:
    sources = results.sources

    def accept(reply: str) -> _Text:
        text = structured(reply, _Text)
        faults = []
        for part in (text.summary, *text.figures.values()):
            faults += results.grounds.faults(part)
        if text.figures.keys() != images.keys():
            faults.append(f"`figures` must have exactly these keys: {listing(images) or 'none'}.")
        send_back(faults)
        return text

    task = prompt("writing", results=results.shown(), objections=objections, audience=audience, figures=list(images))
    lookups = {"literature": sources.literature}
    text = converse(sources.model, "writer", task, accept, rounds=3, lookups=lookups, images=images)
    return {"model": sources.model.endpoint("writer").name, "audience": audience, **text.model_dump()}
