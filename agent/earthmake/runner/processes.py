"""One run of a bundle at a time, and the end of what a killed run left behind."""

import logging
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil

from ..runtime.core.errors import Declined
from ..runtime.core.files import locked
from . import slurm
from .launcher import LAUNCHER

log = logging.getLogger(__name__)
LOCK = ".snakemake/earthmake.lock"
MARK = "EARTHMAKE_RUN"  # every process of a run inherits this variable, which holds the bundle's path
BUILD_MARK = "EARTHMAKE_BUILD"  # and this one, with the environments' path, while they are built


@contextmanager
def sole_run(bundle: Path) -> Iterator[None]:
    with alone(bundle):
        end_leftovers(bundle)
        locks = bundle / ".snakemake" / "locks"
        if any(locks.glob("*")):
            if any(_is_snakemake_in(process, bundle) for process in psutil.process_iter()):
                _refuse(bundle)
            log.info("The last run was cut short. Resuming it.")
            shutil.rmtree(locks)
        try:
            yield
        except KeyboardInterrupt:
            stop(bundle)
            raise


def alone(bundle: Path) -> AbstractContextManager[None]:
    """Keep runs out of a bundle, or decline if one is under way."""
    return locked(bundle / LOCK, partial(_refuse, bundle))


def stop(bundle: Path, snakemake: subprocess.Popen[bytes] | None = None) -> None:
    """After Ctrl-C, end all that runs for the bundle, here and in the queue. Pressing it again does not stop that."""
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        if snakemake:
            snakemake.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                snakemake.wait(timeout=10)
            snakemake.kill()
        end_leftovers(bundle)  # first, since one may be an sbatch
        slurm.cancel_jobs(bundle)
    finally:
        signal.signal(signal.SIGINT, before)


def is_running(bundle: Path) -> bool:
    try:
        not_running(bundle)
    except Declined:
        return True
    return False


def not_running(bundle: Path) -> None:
    """Decline to change a bundle under a run."""
    if (bundle / LOCK).exists():
        with alone(bundle):
            return


def _refuse(bundle: Path) -> None:
    raise Declined(f"{bundle} is being run by another process. Wait for it to end.")


def end_leftovers(bundle: Path, mark: str = MARK) -> None:
    """Kill the processes of an earlier run of this bundle, which could write into the outputs of the next."""
    while left := _leftovers(bundle, mark):
        for process in left:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(left, timeout=0.2)


def _leftovers(bundle: Path, mark: str) -> list[psutil.Process]:
    own = {psutil.Process().pid, *(parent.pid for parent in psutil.Process().parents())}
    marked = {}
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.pid in own:
                continue
            variables = process.environ()
            # A Snakemake that was started in advance got its mark later, which does not show.
            runs_here = LAUNCHER in process.cmdline()[:4] and Path(process.cwd()) == bundle
            if variables.get(mark) == str(bundle) or runs_here:
                marked[process] = variables.get("SLURM_JOB_ID")
    # A job that SLURM still runs on this machine is left to finish.
    spared = {job.id for job in slurm.queued(bundle) if job.what != slurm.CONTROLLER} if marked else set()
    return [process for process, job in marked.items() if job not in spared]


def _is_snakemake_in(process: psutil.Process, bundle: Path) -> bool:
    try:
        words = process.cmdline()
        is_snakemake = any(Path(word).name in ("snakemake", LAUNCHER) for word in words[:4])
        controls = is_snakemake and "--mode" not in words  # a job's own Snakemake has a mode
        return controls and Path(process.cwd()) == bundle
    except psutil.Error:
        return False
