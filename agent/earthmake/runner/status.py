"""How far a bundle has come, from its files and the queue, so that any terminal can ask."""

from pathlib import Path
from typing import Any

from ..bundle.staleness import advice, arrivals, edited_originals, missing_inputs, plan_was_edited, replaced_inputs
from ..config.settings import Settings
from ..hooks import every_pack
from ..runtime.core import stores
from ..runtime.core.errors import Declined, listing
from ..runtime.core.events import job_name, last_attempts, read_events
from . import slurm
from .processes import is_running


def status(bundle: Path, settings: Settings) -> list[str]:
    """Say in a few lines where a bundle stands, and what to do next."""
    bundle = bundle.resolve()
    edited, queue = plan_was_edited(bundle), slurm.queued(bundle)
    if is_running(bundle) or any(job.state == "RUNNING" for job in queue):
        return _progress(bundle, "Running", queue)
    if queue:
        return _progress(bundle, "Queued", queue)
    if edited:
        return [f"plan.yaml was edited, so any results are out of date. Run it with: earthmake run {bundle}"]
    report = bundle / "results" / "report.html"
    news = [*_about_data(bundle, settings), *edited_originals(bundle)]
    if report.exists():
        return [f"Finished. Report: {report}", *news]
    return [*_progress(bundle, "", queue), f"Run it with: earthmake run {bundle}", *news]


def _about_data(bundle: Path, settings: Settings) -> list[str]:
    try:
        if absent := missing_inputs(bundle):
            return [f"Input files are missing: {listing(absent, 3)}. Set `data` in {bundle / 'config.yaml'}."]
        replaced = [stores.written(file) for file in replaced_inputs(bundle)]
    except Declined as cause:
        return [str(cause)]
    if found := arrivals(bundle, settings):
        return advice(found, bundle)
    if replaced:
        return [f"The results are older than {listing(replaced, 3)}. Update them with: earthmake run {bundle}"]
    return []


def _progress(bundle: Path, activity: str, queue: list[Any]) -> list[str]:
    """Describe the jobs of the latest run. With no `activity`, it has ended."""
    events = read_events(bundle)
    latest = [event for event in events if event["run"] == events[-1]["run"]]
    failed = last_attempts(latest, "failed")
    if activity:
        state = activity
    elif not events:
        state = "Not started"
    else:
        state = "Failed" if failed else "Stopped"

    lines = [f"{state}."]
    if latest and (total := latest[-1].get("total")):
        done = len(last_attempts(latest, "finished"))
        lines = [f"{state}: {done} jobs done, {total - done} left."]
    for job in last_attempts(latest, "started"):
        lines.append(f"  {'started' if activity else 'cut short'}: {job_name(job)}")
    for job in failed:
        lines.append(f"  failed: {job_name(job)}, see {', '.join(job['log'])}")
    for job in queue:
        lines.append(f"  SLURM job {job.id}, {job.state.lower()}: {job.what}")
    for pack in every_pack():
        lines += [f"  {line}" for line in pack.progress(bundle)]
    return lines
