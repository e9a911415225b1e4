"""The `agents` section of the settings."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..runtime.core.errors import Declined

EXPERTISE = (
    "atmospheric dynamics",
    "surface fluxes and the boundary layer",
    "clouds and convection",
    "radiation and aerosols",
    "ocean and climate variability",
    "statistics and experimental design",
)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Endpoint(Section):
    """A model, with its address where that is not its provider's own."""

    name: str
    api_base: str | None = None
    sees_images: bool | None = Field(default=None, description="By default, what litellm knows of the model, or a try.")


class Caps(Section):
    """What one command may spend. A call that an earlier run paid for does not count."""

    calls: int = Field(default=60, ge=0)
    tokens: int = Field(default=2_000_000, ge=0)
    dollars: float = Field(default=10.0, ge=0)


class Researcher(Section):
    expertise: str
    sources: list[str] = Field(
        default=[], description="Searches of the literature; by default the topic and expertise."
    )


class DebateSettings(Section):
    researchers: Annotated[int, Field(ge=1, le=len(EXPERTISE))] | Annotated[list[Researcher], Field(min_length=1)] = 3
    rounds: int = Field(default=4, ge=1, le=20)
    order: Literal["rebutted", "fixed"] = Field(default="rebutted", description="Who speaks first after round one.")
    rebut: bool = True
    settled: float = Field(default=0.3, ge=0, description="It ends once no mean score moves by this much in a round.")

    def panel(self) -> dict[str, Researcher]:
        chosen = self.researchers
        seats = chosen if isinstance(chosen, list) else [Researcher(expertise=field) for field in EXPERTISE[:chosen]]
        return {f"Researcher {number}": seat for number, seat in enumerate(seats, 1)}

    def changed(self, changes: dict[str, Any]) -> "DebateSettings":
        try:
            return DebateSettings.model_validate(self.model_dump() | changes)
        except ValidationError as invalid:
            raise Declined(f"{invalid.errors()[0]['loc'][0]}: {invalid.errors()[0]['msg']}.") from None


class AgentSettings(Section):
    models: dict[str, str | Endpoint] = Field(default={}, description="A model for a role, in place of `model`.")
    embedding: str | Endpoint | None = Field(
        default=None, description="A model with which the library is searched by vector."
    )
    caps: Caps = Caps()
    debate: DebateSettings = DebateSettings()
    reply_tokens: int | None = Field(
        default=None, gt=0, description="The longest reply; by default the provider's limit."
    )
    timeout_seconds: float = Field(default=1200, gt=0, description="How long one call may take.")
    trial_seconds: float = Field(
        default=120, gt=0, description="How long drafted code may take for one item, or its test."
    )
    candidates: int = Field(default=3, ge=2, le=8, description="How many plans are drafted for a hard question.")
    online: bool | None = Field(
        default=None, description="Whether search terms may go to the three addresses below. Unset, the user is asked."
    )
    openalex: str = "https://api.openalex.org/works"
    arxiv: str = "https://export.arxiv.org/api/query"
    web: str = Field(
        default="https://en.wikipedia.org/w/api.php", description="A MediaWiki api.php, or a SearXNG /search."
    )

    @property
    def search_addresses(self) -> tuple[str, ...]:
        return self.openalex, self.arxiv, self.web
