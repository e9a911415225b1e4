"""One question put to `ask`, once: what came of it is kept in the question's folder."""

import json
import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from .. import __version__
from ..agents.loop import Refused
from ..agents.planner import Mode
from ..agents.provider import Unusable
from ..agents.spending import Spent, metered
from ..bundle.folder import check_target
from ..commands.ask import ask
from ..config.settings import Settings
from ..hooks import every_pack
from ..runner.costs import Approve, NotAgreed
from ..runtime.core.errors import Declined, Failed
from ..runtime.core.files import digest, locked, write_text
from .tasks import Absent, Task

log = logging.getLogger(__name__)
BUNDLE, ATTEMPT = "bundle", "attempt.json"


class Attempt(BaseModel):
    key: str = ""  # of all that the question was asked with
    end: Literal["answered", "declined", "failed", "skipped"]
    reason: str = ""
    spent: Spent = Spent()
    seconds: float = 0
    tries: int = 0  # how often it was asked


@dataclass(frozen=True)
class Asker:
    model: str | None
    mode: Mode
    real: Path | None
    approve: Approve | None
    settings: Settings

    def attempt(self, task: Task, folder: Path) -> Attempt:
        """Ask a question, unless it has an answer or a refusal. The costs of earlier tries are added."""
        try:
            data = task.given_data(self.real)
        except Absent as cause:
            return Attempt(end="skipped", reason=str(cause))
        roles = self.settings.agents.model_dump(include={"models"}) if self.model else {}
        asked = [task.question, list(map(str, data)), task.generated, task.options]
        key = digest(json.dumps([*asked, self.model, self.mode, roles, __version__]))
        check_target(folder / BUNDLE)
        with locked(folder / ".lock", lambda: log.info("Waiting for another run of this question.")):
            last = _stored(folder, key)
            answered = last.end == "answered" and (folder / BUNDLE / "results" / "findings.json").is_file()
            if answered or last.end == "declined":
                return last
            now = Attempt(key=key, end="failed", reason="It was interrupted.")  # it is stored however this ends
            started = time.monotonic()
            with metered() as spent:
                try:
                    now = now.model_copy(update=self._ask(task, data, folder))
                finally:
                    now.spent = Spent.total([last.spent, *spent])
                    now.tries = last.tries + (now.end != "skipped")
                    now.seconds = last.seconds + time.monotonic() - started
                    write_text(folder / ATTEMPT, now.model_dump_json(indent=1) + "\n")
            return now

    def _ask(self, task: Task, data: list[Path], folder: Path) -> dict[str, str]:
        obstacle = self._against_simulating(task) if task.runs else ""
        if obstacle:
            return {"end": "skipped", "reason": obstacle}
        try:
            data = [*data, *task.generated_data(folder / "data")]
            # An accepted plan or a note may hold the answer, so the library is a folder that does not exist.
            blind = self.settings.model_copy(update={"library": folder / "no-library"})
            ask(task.question, data, folder / BUNDLE, self.model, approve=self.approve, mode=self.mode, settings=blind)
        except Unusable:
            raise
        except NotAgreed as cause:
            ways = dict.fromkeys(cost.own_way or "repeat the command with --yes" for cost in cause.costs)
            costs = " ".join(cost.text for cost in cause.costs)
            return {"end": "skipped", "reason": f"{costs} To agree: {'; and '.join(ways)}."}
        except Declined as cause:  # with a model, any other refusal is the provider's or the machine's
            by_planner = isinstance(cause, Refused) or not self.model
            return {"end": "declined" if by_planner else "failed", "reason": str(cause)}
        except Exception as error:  # a fault in one question must not end the others
            expected = isinstance(error, Failed | OSError)
            return {"end": "failed", "reason": str(error) if expected else f"Internal error: {error!r}."}
        return {"end": "answered", "reason": ""}

    def _against_simulating(self, task: Task) -> str:
        pack = next(pack for pack in every_pack() if pack.name == task.runs)
        if obstacle := pack.obstacle(self.settings.model_dump()):
            return obstacle
        if self.approve and self.approve(f"This runs {pack.title}, for minutes or more on every core: {task.question}"):
            return ""
        return f"It runs {pack.title}. To agree, repeat the command with --yes."


def _stored(folder: Path, key: str) -> Attempt:
    """Read the last attempt, if it was of the same question, data, model and version."""
    with suppress(OSError, ValidationError):
        attempt = Attempt.model_validate_json((folder / ATTEMPT).read_bytes())
        if attempt.key == key:
            return attempt
    return Attempt(end="skipped")
