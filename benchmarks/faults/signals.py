"""kill -9 and Ctrl-C on this machine."""

import os
import signal
import subprocess
import time
from contextlib import suppress

import psutil

from .trial import Missed, Trial, Wrong


def below(process: subprocess.Popen[bytes], part: str) -> list[psutil.Process]:
    """The processes that this one started, near or far, with this part in their command line."""
    found = []
    with suppress(psutil.Error):
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.Error):
                found += [child] if part in " ".join(child.cmdline()) else []
    return found


def kill(*victims: psutil.Process) -> None:
    struck = 0
    for victim in victims:
        with suppress(psutil.NoSuchProcess):
            struck += victim.status() != psutil.STATUS_ZOMBIE
            victim.kill()
    if not struck:
        raise Missed("The process had ended.")


def kill_job(trial: Trial) -> str:
    def jobs() -> list[psutil.Process]:
        with suppress(psutil.Error):
            return [job for job in below(run, "") if "/envs/" in job.exe()]
        return []

    trial.compile()
    moment = trial.some_moment(run := trial.run())
    kill(trial.random.choice(trial.when(run, jobs)))
    if trial.judge(run, "killed") == "answered":
        raise Missed("The job had done its work.")
    trial.resume()
    return moment


def kill_snakemake(trial: Trial) -> str:
    trial.compile()
    moment = trial.some_moment(run := trial.run())
    kill(trial.when(run, lambda: below(run, "-m snakemake"))[0])
    if trial.judge(run, "killed") == "answered":
        raise Missed("Snakemake had done its work.")
    trial.resume()
    return moment


def kill_earthmake(trial: Trial) -> str:
    """Alone, so that Snakemake goes on; with Snakemake, so that its jobs go on; or with all that it started."""
    trial.compile()
    moment = trial.some_moment(run := trial.run())
    company = {"alone": [], "with Snakemake": below(run, "-m snakemake")[:1], "with all below": below(run, "")}
    how = list(company)[trial.seed % 3]
    kill(psutil.Process(run.pid), *company[how])
    if run.wait() != -signal.SIGKILL:
        raise Missed("The run ended first.")
    trial.check_results(trial.bundle, needed=False)
    trial.resume()
    return f"{how}, {moment}"


def ctrl_c(trial: Trial) -> str:
    trial.compile()
    moment = trial.some_moment(run := trial.run())
    started, how = below(run, ""), interrupt(trial, run)
    with suppress(psutil.Error):
        if left := [process for process in started if process.is_running() and process.status() != "zombie"]:
            raise Wrong(f"Ctrl-C left processes behind: {left}")
    trial.resume()
    return f"{how}, {moment}"


def interrupt(trial: Trial, run: subprocess.Popen[bytes]) -> str:
    """Ctrl-C as a terminal sends it, to the whole group. Each second seed has a user who presses it again."""
    presses = 1 + trial.seed % 2
    for _ in range(presses):
        os.killpg(run.pid, signal.SIGINT)
        time.sleep(trial.random.uniform(0.1, 0.6))
    if trial.judge(run, "Interrupted") == "answered":
        raise Missed("The run ended first.")
    return ("once", "twice")[presses - 1]
