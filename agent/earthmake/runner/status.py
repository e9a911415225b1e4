"""How far a bundle has come, from its files and the queue, so that any terminal can ask."""

import re
from pathlib import Path

from ..bundle.folder import plan_was_edited
from ..runtime.core.events import job_name, last_attempts, read_events
from . import slurm
from .processes import is_running


def status(bundle: Path) -> list[str]:
    bundle = bundle.resolve()
    edited = plan_was_edited(bundle)
    events, queue = read_events(bundle), slurm.queued(bundle)
    latest = [event for event in events if event["run"] == events[-1]["run"]]
    failed, started = last_attempts(latest, "failed"), last_attempts(latest, "started")
    if active := bool(queue) or is_running(bundle):
        state = "Running" if is_running(bundle) or any(job.state == "RUNNING" for job in queue) else "Queued"
    elif edited:
        return [f"plan.yaml was edited, so any results are out of date. Run it with: earthmake run {bundle}"]
    elif (bundle / "results" / "report.html").exists():
        return [f"Finished. Report: {bundle / 'results' / 'report.html'}"]
    else:
        state = "Failed" if failed else "Stopped" if events else "Not started"
    done = len(last_attempts(latest, "finished"))
    total = latest[-1].get("total") if latest else None
    lines = [f"{state}: {done} jobs done, {total - done} left." if total else f"{state}."]
    lines += [f"  {'started' if active else 'cut short'}: {job_name(job)}" for job in started]
    lines += [f"  failed: {job_name(job)}, see {', '.join(job['log'])}" for job in failed]
    lines += [f"  SLURM job {job.id}, {job.state.lower()}: {job.what}" for job in queue]
    lines += _simulated_times(bundle)
    return lines if active else [*lines, f"Run it with: earthmake run {bundle}"]


def _simulated_times(bundle: Path) -> list[str]:
    """Where each unfinished wrf.exe stands, from the last step in its log."""
    lines = []
    for log in sorted((bundle / "wrf").rglob("rsl.out.0000")):
        with log.open("rb") as file:
            file.seek(max(log.stat().st_size - 8192, 0))
            tail = file.read().decode(errors="replace")
        if (steps := re.findall(r"Timing for main.*?time (\S+) on domain", tail)) and "SUCCESS COMPLETE" not in tail:
            lines.append(
                f"  wrf.exe in {log.parent.relative_to(bundle)} has simulated up to {steps[-1].replace('_', ' ')}"
            )
    return lines
