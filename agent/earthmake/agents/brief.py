"""What the user asked for, with all that came with it, and the reader that finds the question in a paper."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path

from pydantic import BaseModel, Field

from ..catalog import Catalog
from ..library.documents import Document
from .listing import describe_catalog
from .literature import Sources
from .loop import converse, prompt, structured
from .record import Record

MAX_PAPER_CHARACTERS = 120_000


@dataclass(frozen=True)
class Brief:
    question: str
    paper: str = ""  # as a record that can be cited
    script: Document | None = None  # to be translated
    testing: bool = False  # the question is a hypothesis
    changes: tuple[str, ...] = ()  # what the user has since asked for, in order
    guidance: str = ""  # what an investigation asks of its plans

    @property
    def is_request(self) -> bool:
        """Whether the question is all that there is: no paper, script, hypothesis or investigation."""
        return not (self.paper or self.script or self.testing or self.guidance)


@dataclass(frozen=True)
class Objection:
    by: str
    text: str
    step: str = ""  # a script step, if its coder should hear of it
    drawing: Path | None = None  # of that step, if it is a figure
    about: str = ""  # the words of the question that it concerns
    repeated: bool = False  # its author says that it was raised before

    def is_answered(self, earlier: Sequence["Objection"]) -> bool:
        """Tell whether it says what one of these did, to which the planner or the coder has replied."""
        for other in earlier:
            is_about_the_same = self.about and self.about == other.about
            if is_about_the_same or SequenceMatcher(None, self.text, other.text).ratio() > 0.9:
                return True
        return self.repeated and bool(earlier)


class _Reading(BaseModel):
    question: str = Field(min_length=10)
    left_out: list[str] = []


def read_paper(brief: Brief, paper: Document, catalog: Catalog, sources: Sources) -> Brief:
    """Make the paper's analysis the brief's question. The user's own words say which part is meant."""
    model = sources.model
    model.leave_out(paper.unread, lasting=True)
    if len(paper.text) > MAX_PAPER_CHARACTERS:
        model.leave_out(f"Only the first {MAX_PAPER_CHARACTERS:,} characters of {paper.name} were read.", lasting=True)
    citation = ". ".join(filter(None, [paper.authors, paper.title]))
    text = sources.add(Record("paper", citation, f"the file {paper.name}", paper.text[:MAX_PAPER_CHARACTERS]))
    task = prompt("paper", paper=text, wish=brief.question, catalog=describe_catalog(catalog))
    reading = converse(model, "reader", task, lambda reply: structured(reply, _Reading), refusal="declined the paper")
    for part in reading.left_out:
        model.leave_out(f"From the paper: {part}", lasting=True)
    changes = (brief.question,) if brief.question else ()
    return replace(brief, question=reading.question, paper=text, changes=changes)
