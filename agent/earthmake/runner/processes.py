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


def not_running(bundle: Path) -> None:
    """Decline to change a bundle under a run."""
    if (bundle / LOCK).exists():
        with locked(bundle / LOCK, partial(_refuse, bundle)):
            return


def _refuse(bundle: Path) -> None:
    raise Declined(f"{bundle} is being run by another process. Wait for it to end.")


def end_leftovers(bundle: Path) -> None:
    """Kill the jobs of an earlier run of this bundle, which could write into the outputs of the next."""
    own = {psutil.Process().pid, *(parent.pid for parent in psutil.Process().parents())}
    while left := [p for p in psutil.process_iter() if p.pid not in own and _mark(p) == str(bundle)]:
        for process in left:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(left, timeout=0.2)


def _mark(process: psutil.Process) -> str | None:
    try:
        return process.environ().get(MARK)
    except psutil.Error:
        return None


def _is_snakemake_in(process: psutil.Process, bundle: Path) -> bool:
    try:
        return Path(process.cwd()) == bundle and any(Path(word).name == "snakemake" for word in process.cmdline()[:3])
    except psutil.Error:
        return False
