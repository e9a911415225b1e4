"""Running or resuming a bundle. The compiler is imported only where it is needed, as that takes seconds."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path

from ..bundle import read_manifest
from ..bundle.audit.record import RECORDED, read_record, write_record
from ..bundle.folder import plan_was_edited
from ..config.settings import load_settings
from ..runner import conda, prepare_bundle, run_bundle, submit_bundle
from ..runner.costs import Approve
from ..runner.processes import LOCK
from ..runtime.core.errors import Declined, Failed
from ..runtime.core.files import locked

log = logging.getLogger(__name__)
MOST_CHECKSUM_BYTES = 2 * 2**30


def run(
    bundle: Path,
    profile: str | None = None,
    flags: Sequence[str] = (),
    approve: Approve | None = None,
    model: str | None = None,
) -> Path:
    """Run what is missing or out of date. A plan that was edited in the bundle is compiled first.

    `approve` is asked about what needs agreement, such as a download. Without it, such a run is declined.
    `model` is asked about a failure with no known cause.
    """
    while True:
        started = time.time()
        try:
            run_bundle(_up_to_date(bundle), profile or load_settings().profile, flags, approve)
            break
        except Failed:
            from .repair import repaired

            if not repaired(bundle, started, model):
                raise
    if not (bundle / RECORDED).exists():
        _record(bundle)
    return bundle


def record_answer(bundle: Path) -> None:
    """A new plan from `ask` starts a new record. The same plan again leaves the record as it is."""
    record = read_record(bundle)
    if record and record["code"].get("plan.yaml") != read_manifest(bundle)["plan_sha256"]:
        _record(bundle)


def _record(bundle: Path) -> None:
    """Keep a finished run's results for `verify`. Large inputs get their checksums from `earthmake record` only."""
    with locked(bundle / LOCK):
        if (bundle / "results" / "report.html").exists():
            write_record(bundle, conda.installed(bundle), MOST_CHECKSUM_BYTES)


def prepare(bundle: Path, approve: Approve | None = None) -> None:
    """Build the environments and fetch the downloads."""
    prepare_bundle(_up_to_date(bundle), approve)


def submit(bundle: Path, profile: str | None, flags: Sequence[str], approve: Approve | None, minutes: int) -> str:
    """Prepare the bundle, and queue its controller under SLURM. Returns that job's id."""
    if minutes < 1:
        raise Declined("The controller's time limit must be at least a minute.")
    return submit_bundle(_up_to_date(bundle), profile or load_settings().profile, flags, approve, minutes)


def _up_to_date(bundle: Path) -> Path:
    plan = bundle / "plan.yaml"
    if plan_was_edited(bundle):
        from .compile import compile_plan

        log.info(
            "plan.yaml was edited, so it is compiled again. The report repeats its question, assumptions and titles, "
            "so check that they still hold."
        )
        compile_plan(plan, bundle)
    return bundle
