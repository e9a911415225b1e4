"""One run of a bundle at a time, and the end of what a killed run left behind."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil

from ..runtime.errors import Declined
from ..site.folders import locked
from . import slurm

log = logging.getLogger(__name__)
LOCK = ".snakemake/earthmake.lock"
MARK = "EARTHMAKE_RUN"  # every process of a run inherits this variable, which holds the bundle's path


@contextmanager
def sole_run(bundle: Path) -> Iterator[None]:
    with locked(bundle / LOCK, partial(_refuse, bundle)):
        end_leftovers(bundle)
        locks = bundle / ".snakemake" / "locks"
        if any(locks.glob("*")):
            if any(_is_snakemake_in(process, bundle) for process in psutil.process_iter()):
                _refuse(bundle)
            log.info("The last run was cut short. Resuming it.")
            shutil.rmtree(locks)
        yield


def is_running(bundle: Path) -> bool:
    try:
        not_running(bundle)
    except Declined:
        return True
    return False


def not_running(bundle: Path) -> None:
    """Decline to change a bundle under a run."""
    if (bundle / LOCK).exists():
        with locked(bundle / LOCK, partial(_refuse, bundle)):
            return


def _refuse(bundle: Path) -> None:
    raise Declined(f"{bundle} is being run by another process. Wait for it to end.")


def end_leftovers(bundle: Path) -> None:
    """Kill the processes of an earlier run of this bundle, which could write into the outputs of the next."""
    while left := _leftovers(bundle):
        for process in left:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(left, timeout=0.2)


def _leftovers(bundle: Path) -> list[psutil.Process]:
    own = {psutil.Process().pid, *(parent.pid for parent in psutil.Process().parents())}
    marked = {}
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.pid not in own and (variables := process.environ()).get(MARK) == str(bundle):
                marked[process] = variables.get("SLURM_JOB_ID")
    # A job that SLURM still runs on this machine is left to finish.
    spared = {job.id for job in slurm.queued(bundle) if job.what != slurm.CONTROLLER} if marked else set()
    return [process for process, job in marked.items() if job not in spared]


def _is_snakemake_in(process: psutil.Process, bundle: Path) -> bool:
    try:
        words = process.cmdline()
        controls = any(Path(word).name == "snakemake" for word in words[:4]) and "--mode" not in words  # not a job's
        return controls and Path(process.cwd()) == bundle
    except psutil.Error:
        return False
