"""Running or resuming a bundle."""

import logging
import time
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from ..bundle import read_manifest
from ..bundle.audit.record import RECORDED, read_record, write_record
from ..bundle.staleness import advice, arrivals, edited_originals, is_taken_in_by_run, missing_inputs, plan_was_edited
from ..config.settings import Settings, load_settings
from ..runner import conda, prepare_bundle, run_bundle, submit_bundle
from ..runner.costs import Approve
from ..runner.launcher import warming_up
from ..runner.processes import LOCK
from ..runtime.core.errors import Declined, Failed
from ..runtime.core.files import locked

if TYPE_CHECKING:
    from ..bundle.origin import Cause

log = logging.getLogger(__name__)
CHECKSUM_LIMIT = 2 * 2**30


def run(
    bundle: Path,
    profile: str | None = None,
    flags: Sequence[str] = (),
    approve: Approve | None = None,
    model: str | None = None,
    settings: Settings | None = None,
) -> Path:
    """Run what is missing or out of date. A plan that was edited in the bundle is compiled first.

    `approve` is asked about what needs agreement, such as a download. Without it, such a run is declined.
    `model` is asked about a failure with no known cause.
    """
    settings = settings or load_settings()
    with warming_up() if plan_was_edited(bundle) else nullcontext():
        news = _update(bundle, settings)
        try:
            while not _ran(bundle, profile or settings.profile, flags, approve, model, settings):
                _compile(bundle, "same", settings)
        finally:
            _tell(bundle, news)  # last, where the jobs' progress does not bury it
    if not (bundle / RECORDED).exists():
        _record(bundle)
    return bundle


def _ran(
    bundle: Path,
    profile: str | None,
    flags: Sequence[str],
    approve: Approve | None,
    model: str | None,
    settings: Settings,
) -> bool:
    """Run once. Returns False if it failed, and the plan has been repaired."""
    started = time.time()
    try:
        run_bundle(bundle, profile, flags, approve)
    except Failed:
        from .repair import repaired  # it imports the agents

        if not repaired(bundle, started, model, settings):
            raise
        return False
    return True


def record_answer(bundle: Path) -> None:
    """Start a new record for a new plan from `ask`. The same plan again leaves the record as it is."""
    record = read_record(bundle)
    if record and record["code"].get("plan.yaml") != read_manifest(bundle)["plan_sha256"]:
        _record(bundle)


def _record(bundle: Path) -> None:
    """Keep a finished run's results for `verify`. Large inputs get their checksums from `earthmake record` only."""
    with locked(bundle / LOCK):
        if (bundle / "results" / "report.html").exists():
            write_record(bundle, conda.installed(bundle), CHECKSUM_LIMIT)


def prepare(bundle: Path, approve: Approve | None = None) -> None:
    """Build the environments and fetch the downloads."""
    _tell(bundle, _update(bundle, load_settings()))
    prepare_bundle(bundle, approve)


def submit(
    bundle: Path,
    profile: str | None,
    flags: Sequence[str],
    approve: Approve | None,
    minutes: int,
    settings: Settings | None = None,
) -> str:
    """Prepare the bundle, and queue its controller under SLURM. Returns that job's id."""
    if minutes < 1:
        raise Declined("The controller's time limit must be at least a minute.")
    settings = settings or load_settings()
    _tell(bundle, _update(bundle, settings))
    return submit_bundle(bundle, profile or settings.profile, flags, approve, minutes)


def _update(bundle: Path, settings: Settings) -> list[str]:
    """Compile again if the plan was edited, or its own files gained time steps.

    Other data that have arrived are the user's to take in. Returns what to tell them of those.
    """
    if plan_was_edited(bundle):
        log.info("plan.yaml was edited, so it is compiled again.")
        _compile(bundle, "edit", settings)
        return []
    if missing_inputs(bundle):
        return []  # the runner declines
    found = arrivals(bundle, settings)
    if is_taken_in_by_run(found):
        try:
            _compile(bundle, "data", settings)
        except Declined as cause:  # its rules were edited by hand, and still run as they are
            return [*advice(found, bundle)[:-1], str(cause)]
        return []
    return advice(found, bundle)


def _compile(bundle: Path, cause: "Cause", settings: Settings) -> None:
    from .compile import compile_plan  # it takes seconds to import

    compile_plan(bundle / "plan.yaml", bundle, cause=cause, settings=settings)


def _tell(bundle: Path, news: list[str]) -> None:
    if lines := [*news, *edited_originals(bundle)]:
        log.warning("%s", "\n".join(lines))
