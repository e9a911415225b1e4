"""A model's remedy for a failure of WRF whose cause has no name. It can reach the numerics, and nothing else."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from ..runtime.core.errors import Declined, unknown
from .loop import converse, prompt, structured
from .model import Model

# Damping and the acoustic step: none changes the physics, the perturbation or the hypothesis.
DYNAMICS = ("w_damping", "epssm", "smdiv", "emdiv", "time_step_sound")


class Patch(BaseModel):
    model_config = ConfigDict(extra="forbid")

    cause: str = Field(min_length=1, max_length=400)
    time_step: str | None = None
    ranks: int | None = None
    dynamics: dict[str, int | float] = {}

    def changes(self) -> dict[str, Any]:
        return self.model_dump(exclude={"cause"}, exclude_defaults=True)


def ask_for_patch(model: Model, plan: str, logs: str, apply: Callable[[Patch], str]) -> str:
    """The plan as `apply` gives it for the model's patch. What `apply` declines goes back to the model."""

    def accept(reply: str) -> str:
        patch = structured(reply, Patch)
        for name in patch.dynamics.keys() - set(DYNAMICS):
            raise Declined(unknown("entry of `dynamics`", name, DYNAMICS))
        if not patch.changes():
            raise Declined("The patch changes nothing.")
        return apply(patch)

    task = prompt("failure", plan=plan, logs=logs)
    return converse(model, "repairer", task, accept, 3, refusal="knows no safe remedy", dynamics=DYNAMICS)
