"""After a failed run: let a pack repair the plan, and keep the plan that failed."""

import logging
from pathlib import Path

from ..config.settings import Settings
from ..hooks import every_pack
from ..runtime.core.files import digest, write_text

log = logging.getLogger(__name__)


def repaired(bundle: Path, since: float, model: str | None, settings: Settings) -> bool:
    """Repair the plan for the jobs that failed since this time, and tell whether that was possible."""
    plan = bundle / "plan.yaml"
    for pack in every_pack():
        if repair := pack.repair(bundle, since, model or settings.model, settings):
            failed = plan.read_text("utf-8")
            write_text(bundle / "history" / f"plan-before-repair-{digest(failed)[:8]}.yaml", failed)
            write_text(plan, repair.plan)
            log.warning("%s", repair.summary)
            return True
    return False
