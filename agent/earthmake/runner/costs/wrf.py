"""Before WRF runs: whether it is all there, what it will cost, and whether it repeats runs that have finished."""

import logging
import shutil
from functools import partial
from pathlib import Path
from typing import Any

from ...bundle import read_manifest
from ...bundle.folder import read_config
from ...config.settings import load_settings
from ...runtime.core.errors import Declined, listing
from ...runtime.simulation.installation import Installation, lacks
from ...runtime.simulation.task import RECORD
from . import Cost

log = logging.getLogger(__name__)
ASK_ABOVE = 100  # core hours
SUPERSEDED = "superseded"  # a file in a run's folder, once the user has agreed to what replaces the run


def pending(bundle: Path) -> list[Cost]:
    sources = [source["details"] for source in read_manifest(bundle)["sources"].values()]
    jobs = {bundle / folder: job for details in sources for folder, job in details.get("wrf_jobs", {}).items()}
    runs = {folder: job for folder, job in jobs.items() if "segments" in job}
    left = {folder: 1 - _finished(folder) / job["segments"] for folder, job in runs.items()}
    for folder in runs:
        (folder / SUPERSEDED).unlink(missing_ok=True)
    if not any(left.values()):
        return []
    _check_installation(bundle, [details["wrf_needs"] for details in sources if "wrf_needs" in details])
    hours, disk = (sum(runs[folder][key] * part for folder, part in left.items()) for key in ("core_hours", "bytes"))
    count = sum(part > 0 for part in left.values())
    estimate = f"WRF has {count} run{'s' * (count > 1)} to make: about {hours:.2g} core hours and {disk / 1e9:.2g} GB."
    reasons = []
    old = [
        f for f in sorted(bundle.glob("wrf/runs/*")) if f not in runs and _finished(f) and not (f / SUPERSEDED).exists()
    ]
    if old:
        reasons.append(
            f"The plan no longer uses output that wrf.exe has made. It is kept in {bundle / 'wrf' / 'runs'}: "
            f"{listing((folder.name for folder in old), 6)}."
        )
    if disk > (free := shutil.disk_usage(bundle).free):
        reasons.append(f"Only {free / 1e9:.2g} GB are free there.")
    if reasons or (hours > ASK_ABOVE and not all(map(_agreed, runs))):
        return [Cost(" ".join([estimate, *reasons]), partial(_record_agreement, old, list(runs)))]
    log.info("%s", estimate)
    return []


def _finished(run: Path) -> int:
    return len(list(run.glob(f"[0-9]*/{RECORD}")))


def _agreed(run: Path) -> bool:
    return (run / "agreed").exists()


def _record_agreement(old: list[Path], new: list[Path]) -> None:
    for path in (*(folder / SUPERSEDED for folder in old), *(folder / "agreed" for folder in new)):
        path.touch()


def _check_installation(bundle: Path, needs: list[dict[str, Any]]) -> None:
    try:
        installation = Installation.find(read_config(bundle))
    except Declined as cause:
        settings = load_settings()
        hint = f" The bundle reads its own, {bundle / 'config.yaml'}." if settings.wrf_dir else ""
        raise Declined(f"{cause}{hint}") from None
    if faults := [fault for need in needs for fault in lacks(installation, need)]:
        raise Declined("\n".join(dict.fromkeys(faults)))
