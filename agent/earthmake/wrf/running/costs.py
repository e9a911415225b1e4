"""Before WRF runs: whether it is all there, what it will cost, and whether it repeats runs that have finished."""

import logging
import shutil
from functools import partial
from pathlib import Path
from typing import Any

from ...bundle import read_manifest
from ...bundle.folder import read_config
from ...runner.costs import Cost
from ...runtime.core.errors import Declined, listing
from ..runtime.simulation.installation import Installation, lacks
from ..runtime.simulation.records import RECORD, intermediate_files, read_json, verified

log = logging.getLogger(__name__)
ASK_ABOVE = 100  # core hours
SUPERSEDED = "superseded"  # a file in a run's folder, once the user has agreed to what replaces the run
Jobs = dict[Path, dict[str, Any]]  # by their folders


def pending(bundle: Path) -> list[Cost]:
    """Check the bundle's runs before Snakemake starts, and list what the user must agree to."""
    sources = [source["details"] for source in read_manifest(bundle)["sources"].values()]
    jobs = _jobs(bundle, sources)
    _check_finished_files(jobs)
    runs = _runs_among(jobs)
    with_lakes = []
    left = {}
    for folder, job in runs.items():
        (folder / SUPERSEDED).unlink(missing_ok=True)  # the plan may have come back to it
        left[folder] = _share_left(folder, job)
        if _changed_lakes(bundle, folder, job):
            with_lakes.append(folder)
            left[folder] = 1.0
    if not any(left.values()):
        return []
    _check_before_run(bundle, sources)
    return _cost_of(bundle, runs, left, with_lakes)


def _jobs(bundle: Path, sources: list[dict[str, Any]]) -> Jobs:
    jobs = {}
    for details in sources:
        for folder, job in details.get("wrf_jobs", {}).items():
            jobs[bundle / folder] = job
    return jobs


def _runs_among(jobs: Jobs) -> Jobs:
    return {folder: job for folder, job in jobs.items() if "segments" in job}


def _share_left(run: Path, job: dict[str, Any]) -> float:
    return 1 - _finished(run) / int(job["segments"])


def core_hours(bundle: Path, sources: list[dict[str, Any]]) -> float:
    """Add to the time that wrf.exe has taken the estimate for what is left, at the pace of the slowest segment."""
    runs = _runs_among(_jobs(bundle, sources))
    taken = 0.0
    paces = []  # the time that each segment took, as a multiple of its estimate
    for record in bundle.glob(f"wrf/runs/*/[0-9]*/{RECORD}"):
        hours = read_json(record).get("core_seconds", 0) / 3600  # 0.1.0 kept none
        taken += hours
        if hours and (job := runs.get(record.parents[1])):
            paces.append(hours * job["segments"] / job["core_hours"])
    left = sum(job["core_hours"] * _share_left(folder, job) for folder, job in runs.items())
    return taken + left * max(paces, default=1)


def _cost_of(bundle: Path, runs: Jobs, left: dict[Path, float], with_lakes: list[Path]) -> list[Cost]:
    """Ask about runs that are large or that replace finished ones. `left` is the share of each that is not done."""
    hours = sum(runs[folder]["core_hours"] * share for folder, share in left.items())
    disk = sum(runs[folder]["bytes"] * share for folder, share in left.items())
    count = sum(share > 0 for share in left.values())
    plural = "s" if count > 1 else ""
    estimate = f"WRF has {count} run{plural} to make: about {hours:.2g} core hours and {disk / 1e9:.2g} GB."
    reasons = []
    if unused := _unused_runs(bundle, runs):
        reasons.append(
            f"The plan no longer uses output that wrf.exe has made. It is kept in {bundle / 'wrf' / 'runs'}: "
            f"{listing((folder.name for folder in unused), 6)}."
        )
    if with_lakes:
        reasons.append(
            f"The change to the sea also reached lakes in {listing((folder.name for folder in with_lakes), 6)}. "
            f"That output will be moved to {bundle / 'wrf' / SUPERSEDED}."
        )
    free = shutil.disk_usage(bundle).free
    if disk > free:
        reasons.append(f"Only {free / 1e9:.2g} GB are free there.")
    if reasons or (hours > ASK_ABOVE and not all(map(_agreed, runs))):
        return [Cost(" ".join([estimate, *reasons]), partial(_record_agreement, unused, list(runs), with_lakes))]
    log.info("%s", estimate)
    return []


def _check_finished_files(jobs: Jobs) -> None:
    """Decline a hand edit here, since no job would notice it where all have finished."""
    for folder in jobs:
        for record in sorted(folder.glob(f"*/{RECORD}")):
            verified(intermediate_files(record.parent), thorough=False)


def _changed_lakes(bundle: Path, run: Path, job: dict[str, Any]) -> bool:
    if "checksums" not in job or not (run / "inputs" / RECORD).exists():  # a bundle of 0.1.0 would do the same again
        return False
    from ..runtime.simulation import proof  # NumPy, which a bundle with no WRF in it never needs

    unchanged = (bundle / job["earlier"][0]).parent
    return proof.changes_lakes(read_json(run / "job.json")["changes"], unchanged, run / "inputs")


def _unused_runs(bundle: Path, runs: Jobs) -> list[Path]:
    others = [folder for folder in sorted(bundle.glob("wrf/runs/*")) if folder not in runs]
    return [folder for folder in others if _finished(folder) and not (folder / SUPERSEDED).exists()]


def _check_before_run(bundle: Path, sources: list[dict[str, Any]]) -> None:
    _check_installation(bundle, [details["wrf_needs"] for details in sources if "wrf_needs" in details])
    for details in sources:
        for text in details.get("before_run", ()):
            log.warning("Warning: %s", text)


def _finished(run: Path) -> int:
    return len(list(run.glob(f"[0-9]*/{RECORD}")))


def _agreed(run: Path) -> bool:
    return (run / "agreed").exists()


def _record_agreement(unused: list[Path], runs: list[Path], with_lakes: list[Path]) -> None:
    for folder in unused:
        (folder / SUPERSEDED).touch()
    for folder in runs:
        (folder / "agreed").touch()
    for folder in with_lakes:
        kept = folder.parents[1] / SUPERSEDED / folder.name
        kept.mkdir(parents=True, exist_ok=True)
        for part in sorted(path for path in folder.iterdir() if path.is_dir()):  # `inputs` last, which shows the fault
            part.rename(kept / part.name)


def _check_installation(bundle: Path, needs: list[dict[str, Any]]) -> None:
    try:
        installation = Installation.find(read_config(bundle))
    except Declined as cause:
        raise Declined(f"{cause} The bundle reads its own, {bundle / 'config.yaml'}.") from None
    faults = []
    for of_source in needs:
        faults += lacks(installation, of_source)
    if faults:
        raise Declined("\n".join(dict.fromkeys(faults)))
