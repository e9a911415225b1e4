"""What to tell the user about a failed run: the step, the dataset, the cause and the log."""

import tempfile
from pathlib import Path

from ..bundle import read_manifest
from ..config.folders import home
from ..hooks import every_pack
from ..runtime.core.events import last_attempts, read_events
from ..runtime.core.files import lack_of_room
from .slurm import limit_passed


def explain(bundle: Path, since: float, status: int) -> str:
    rules, parts = read_manifest(bundle)["rules"], []
    for job in last_attempts(read_events(bundle, since), "failed"):
        steps = rules.get(job["rule"], {}).get("steps")
        what = f"the step{'s' * (len(steps) > 1)} {', '.join(steps)}" if steps else job["rule"]
        logs = [bundle / path for path in job["log"]]
        parts.append(f"The job for {' '.join([what, *job['wildcards'].values()])} failed.")
        limit = limit_passed(bundle, job, since)
        parts += [f"  {line}" for line in ([limit] if limit else _cause(logs[0]) if logs else [])]
        parts += [f"  Cause: {cause}" for pack in every_pack() if (cause := pack.explain_failure(bundle, job))]
        parts += [f"  Log: {log}" for log in logs]
    if status < 0:
        parts.append(f"Snakemake was killed by signal {-status}: by a person, or for lack of memory.")
    parts += full_disks(bundle)
    parts = parts or [f"Snakemake stopped, for the reason above. Its log is in {bundle / '.snakemake' / 'log'}."]
    return "\n".join(
        [*parts, *_ways_on(bundle, "".join(parts)), f"Finished work is kept. Resume with: earthmake run {bundle}"]
    )


def full_disks(bundle: Path) -> list[str]:
    """A full disk shows as all manner of errors, and may leave no room for a log."""
    folders = (bundle, home(), home() / "cache", Path(tempfile.gettempdir()))
    full = {folder.stat().st_dev: (folder, error) for folder in folders[::-1] if (error := lack_of_room(folder))}
    return [f"{error.strerror}: {folder}. Free some space there." for folder, error in full.values()]


def _ways_on(bundle: Path, causes: str) -> list[str]:
    """How to go on without a model whose file a job named, where others are left."""
    bad = set()
    for source in read_manifest(bundle)["sources"].values():
        files = {
            path: item["keys"].get("dataset")
            for item in source["items"]
            for root, path in item["files"].get("paths", ())
            if root and path
        }
        if len(set(files.values())) > 1:
            bad |= {dataset for path, dataset in files.items() if f"/{path}" in causes}
    return [f"To go on without {name}: earthmake run {bundle} --exclude {name}" for name in sorted(bad)]


def _cause(log: Path) -> list[str]:
    lines = log.read_text("utf-8", "replace").splitlines() if log.exists() else []
    stated = [line.removeprefix("Error: ") for line in lines if line.startswith("Error: ")]
    return stated[-10:] or [*lines[-5:], "It stated no error. It may have been killed, or have run out of memory."]
