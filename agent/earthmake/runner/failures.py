"""What to tell the user about a failed run: the step, the dataset, the cause and the log."""

import tempfile
from pathlib import Path
from typing import Any

from ..bundle import read_manifest
from ..config.folders import home
from ..hooks import every_pack
from ..runtime.core.events import last_attempts, read_events
from ..runtime.core.files import lack_of_room
from .slurm import limit_passed


def explain(bundle: Path, since: float, status: int) -> str:
    """Describe each job that has failed since a time, and how to go on. `status` is Snakemake's."""
    causes = []
    for job in last_attempts(read_events(bundle, since), "failed"):
        causes += _failure_of(job, bundle, since)
    if status < 0:
        causes.append(f"Snakemake was killed by signal {-status}: by a person, or for lack of memory.")
    causes += full_disks(bundle)
    if not causes:
        causes.append(f"Snakemake stopped, for the reason above. Its log is in {bundle / '.snakemake' / 'log'}.")
    remedies = [*_exclusions(bundle, "".join(causes)), f"Finished work is kept. Resume with: earthmake run {bundle}"]
    return "\n".join(causes + remedies)


def _failure_of(job: dict[str, Any], bundle: Path, since: float) -> list[str]:
    """Name a failed job by the plan's steps, and give its cause and its log."""
    steps = read_manifest(bundle)["rules"].get(job["rule"], {}).get("steps")
    if not steps:
        subject = job["rule"]
    elif len(steps) == 1:
        subject = f"the step {steps[0]}"
    else:
        subject = f"the steps {', '.join(steps)}"
    headline = f"The job for {' '.join([subject, *job['wildcards'].values()])} failed."

    logs = [bundle / path for path in job["log"]]
    details = []
    if limit := limit_passed(bundle, job, since):  # a job that SLURM ended could not write why
        details.append(limit)
    elif logs:
        details += _stated_in(logs[0])
    for pack in every_pack():
        if cause := pack.explain_failure(bundle, job):
            details.append(f"Cause: {cause}")
    details += [f"Log: {log}" for log in logs]
    return [headline, *(f"  {line}" for line in details)]


def full_disks(bundle: Path) -> list[str]:
    """Name each full disk once. One shows as all manner of errors, and may leave no room for a log."""
    by_device: dict[int, str] = {}
    for folder in (bundle, home(), home() / "cache", Path(tempfile.gettempdir())):
        if error := lack_of_room(folder):
            by_device.setdefault(folder.stat().st_dev, f"{error.strerror}: {folder}. Free some space there.")
    return list(by_device.values())


def _exclusions(bundle: Path, causes: str) -> list[str]:
    """Say how to go on without each dataset whose file a job named, where other datasets are left."""
    blamed: set[str] = set()
    for source in read_manifest(bundle)["sources"].values():
        dataset_of = {}
        for item in source["items"]:
            for root, path in item["files"].get("paths", ()):
                if root and path:
                    dataset_of[path] = item["keys"].get("dataset")
        if len(set(dataset_of.values())) > 1:
            blamed.update(dataset for path, dataset in dataset_of.items() if f"/{path}" in causes)
    return [f"To go on without {name}: earthmake run {bundle} --exclude {name}" for name in sorted(blamed)]


def _stated_in(log: Path) -> list[str]:
    """Quote the errors that a job stated, or else the end of its log."""
    lines = log.read_text("utf-8", "replace").splitlines() if log.exists() else []
    stated = [line.removeprefix("Error: ") for line in lines if line.startswith("Error: ")]
    return stated[-10:] or [*lines[-5:], "It stated no error. It may have been killed, or have run out of memory."]
