"""After a failed run: mend the plan, by a known remedy or by a model's patch, and keep the plan that failed."""

import logging
from pathlib import Path

from ..agents.history import record_transcript
from ..agents.journal import Journal
from ..agents.model import Model
from ..agents.repairer import Patch, ask_for_patch
from ..config.settings import load_settings
from ..plan import check_plan
from ..runner import repair
from ..runtime.core.errors import Declined, Failed
from ..runtime.core.files import digest, write_text
from .compile import open_catalog

log = logging.getLogger(__name__)


def repaired(bundle: Path, since: float, model: str | None) -> bool:
    plan = bundle / "plan.yaml"
    failed = plan.read_text("utf-8")
    mended = repair.mended_plan(bundle, since) or _by_model(bundle, failed, since, model or load_settings().model)
    if mended:
        write_text(bundle / "history" / f"plan-before-repair-{digest(failed)[:8]}.yaml", failed)
        write_text(plan, mended[0])
        log.warning("%s", mended[1])
    return mended is not None


def _by_model(bundle: Path, text: str, since: float, name: str | None) -> tuple[str, str] | None:
    unexplained = repair.unexplained(bundle, since)
    if not (name and unexplained and repair.edited(text, unexplained[0], {}, "")):
        return None
    (source, logs), catalog, said = unexplained, open_catalog((), bundle), ""
    model = Model(name, load_settings().agents, Journal("repair", str(bundle.resolve()), digest(text)))

    def apply(patch: Patch) -> str:
        nonlocal said
        said = f"{repair.REPAIR}{name} read a failure as: {patch.cause} "
        said += f"It set {patch.changes()} for every run of {source}."
        return check_plan(str(repair.edited(text, source, patch.changes(), said)), catalog, bundle).text

    try:
        return ask_for_patch(model, text, logs, apply), said
    except (Declined, Failed) as cause:
        log.warning("%s", cause)
        return None
    finally:
        record_transcript(bundle, model)
        model.journal.close()
