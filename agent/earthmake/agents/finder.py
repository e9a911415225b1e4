"""The role that says which data a question needs, where none are at hand."""

from pydantic import BaseModel, Field

from ..plan.sources.fetched import ERA5, Needed
from .loop import converse, structured
from .model import Model


class Needs(BaseModel):
    data: list[Needed] = Field(min_length=1, max_length=12)


def find_needs(question: str, model: Model) -> list[Needed]:
    def accept(reply: str) -> list[Needed]:
        needs = structured(reply, Needs).data
        for need in needs:  # each call declines a request that cannot be met, which then goes back
            if need.fetch == "ERA5":
                need.era5_downloads()
            else:
                need.members()
                need.parts()
        return needs

    return converse(model, "finder", question, accept, refusal="found no data to fetch", era5=list(ERA5))
