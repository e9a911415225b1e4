"""The `agents` section of the settings."""

from pydantic import BaseModel, ConfigDict, Field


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


class AgentSettings(Section):
    models: dict[str, str | Endpoint] = Field(default={}, description="A model for a role, in place of `model`.")
    embedding: str | Endpoint | None = Field(
        default=None, description="A model with which the library is searched by vector."
    )
    caps: Caps = Caps()
    reply_tokens: int | None = Field(
        default=None, gt=0, description="The longest reply; by default the provider's limit."
    )
    timeout_seconds: float = Field(default=1200, gt=0, description="How long one call may take.")
    trial_seconds: float = Field(
        default=120, gt=0, description="How long drafted code may take for one item, or its test."
    )
    candidates: int = Field(default=3, ge=2, le=8, description="How many plans are drafted for a hard question.")
    online: bool = Field(default=True, description="Whether search terms may be sent to the three addresses below.")
    openalex: str = "https://api.openalex.org/works"
    arxiv: str = "https://export.arxiv.org/api/query"
    web: str = Field(
        default="https://en.wikipedia.org/w/api.php", description="A MediaWiki api.php, or a SearXNG /search."
    )
