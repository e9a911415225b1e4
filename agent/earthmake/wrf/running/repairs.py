"""Repair the plan of a run that failed: by a known remedy, or by a model's patch. Either applies to all runs."""

from functools import partial
from pathlib import Path
from typing import Any

from ...bundle import read_manifest
from ...config import yamlfile
from ...config.settings import Settings
from ...hooks import Repair
from ...plan.editing import edit_plan
from ...runtime.core.events import last_attempts, read_events
from .failures import cause_of, kept_logs

MAX_REPAIRS = 3
PREFIX = "Repair: "  # starts the assumption that records one
Job = dict[str, Any]  # the event of its failure


def repair(bundle: Path, since: float, model: str | None, settings: Settings) -> Repair | None:
    """Repair a blow-up unasked. The other known causes need new data, another site set-up or a choice of physics."""
    plan = (bundle / "plan.yaml").read_text("utf-8")
    if sum(str(entry).startswith(PREFIX) for entry in _assumptions(plan)) >= MAX_REPAIRS:
        return None
    unexplained = []
    for job, source, details in _failed_jobs(bundle, since):
        cause = cause_of(bundle, job)
        if cause and cause.name == "CFL" and job["rule"] == "wrf" and details["wrf_step"]:
            return _with_half_the_step(plan, job, source, details)
        logs = kept_logs(bundle, job)
        if logs and (cause is None or cause.name == "crash"):
            unexplained.append((source, logs))
    if not (model and unexplained):
        return None
    from .repairer import repair_by_model  # the agents are slow to import

    source, logs = unexplained[0]
    return repair_by_model(bundle, model, settings, source, logs, edit=partial(edited, plan, source))


def _failed_jobs(bundle: Path, since: float) -> list[tuple[Job, str, dict[str, Any]]]:
    """List the failed jobs of WPS and WRF, each with the name and the details of its source."""
    found = []
    sources = read_manifest(bundle)["sources"]
    for job in last_attempts(read_events(bundle, since), "failed"):
        for name, source in sources.items():
            folders = source["details"].get("wrf_jobs", ())
            if any(Path(folder).name == job["wildcards"].get("id") for folder in folders):
                found.append((job, name, source["details"]))
    return found


def _with_half_the_step(plan: str, job: Job, source: str, details: dict[str, Any]) -> Repair:
    run = details["wrf_jobs"][f"wrf/runs/{job['wildcards']['id']}"]["name"]
    step = details["wrf_step"]
    summary = (
        f"WRF blew up with a CFL violation in {run}. "
        f"The time step of every run of {source} was shortened from {step:g} s to {step / 2:g} s."
    )
    return edited(plan, source, {("time_step",): f"{step / 2:.10g} s"}, summary)


def edited(plan: str, source: str, changes: dict[tuple[str, ...], Any], summary: str) -> Repair:
    """Change keys of a source's experiment, and record why among the plan's assumptions."""
    summary = PREFIX + summary
    edits: dict[Any, Any] = {("data", source, "wrf", *keys): value for keys, value in changes.items()}
    if count := len(_assumptions(plan)):
        edits["assumptions", count] = summary
    else:
        edits[("assumptions",)] = [summary]
    return Repair(edit_plan(plan, edits), summary)


def _assumptions(plan: str) -> list[Any]:
    return list(yamlfile.parse(plan).data.get("assumptions") or ())
