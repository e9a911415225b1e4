"""A model's remedy for a failure of WRF whose cause has no name. It can reach the numerics, and nothing else."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from ...agents.history import record_transcript
from ...agents.journal import Journal
from ...agents.loop import converse, prompt, structured
from ...agents.model import Model
from ...commands.compile import open_catalog
from ...config.settings import Settings
from ...hooks import Repair
from ...plan import check_plan
from ...runtime.core.errors import Declined, Failed, unknown
from ...runtime.core.files import digest

log = logging.getLogger(__name__)
LOGS_SHOWN, CHARACTERS_SHOWN = 6, 3000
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

    def edits(self) -> dict[tuple[str, ...], Any]:
        """Give each change by its keys in an experiment."""
        edits: dict[tuple[str, ...], Any] = {}
        for key, value in self.changes().items():
            if key != "dynamics":
                edits[(key,)] = value
        for name, value in self.dynamics.items():
            edits["namelist", "dynamics", name] = value
        return edits


def repair_by_model(
    bundle: Path, name: str, settings: Settings, source: str, logs: Path, edit: Callable[..., Repair]
) -> Repair | None:
    """Ask for a patch until one passes the checker. `edit` takes a patch's edits and their summary."""
    plan = (bundle / "plan.yaml").read_text("utf-8")
    catalog = open_catalog(settings, (), bundle)
    model = Model(name, settings.agents, Journal("repair", str(bundle.resolve()), digest(plan)))

    def accept(reply: str) -> Repair:
        patch = structured(reply, Patch)
        for entry in patch.dynamics.keys() - set(DYNAMICS):
            raise Declined(unknown("entry of `dynamics`", entry, DYNAMICS))
        if not patch.changes():
            raise Declined("The patch changes nothing.")
        summary = f"{name} read a failure as: {patch.cause} It set {patch.changes()} for every run of {source}."
        repair = edit(patch.edits(), summary)
        return repair._replace(plan=check_plan(repair.plan, catalog, bundle).text)

    try:
        task = prompt("failure", plan=plan, logs=_ends_of(logs))
        return converse(model, "repairer", task, accept, 3, refusal="knows no safe remedy", dynamics=DYNAMICS)
    except (Declined, Failed) as cause:
        log.warning("%s", cause)
        return None
    finally:
        record_transcript(bundle, model)
        model.journal.close()


def _ends_of(folder: Path) -> str:
    files = [path for path in sorted(folder.iterdir()) if path.is_file()][:LOGS_SHOWN]
    return "\n".join(f"{path.name}:\n{path.read_text('utf-8', 'replace')[-CHARACTERS_SHOWN:]}" for path in files)
