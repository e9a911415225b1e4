"""Faults under SLURM, on the test cluster that .ci/slurm starts and never on a real one."""

import subprocess
import time

from support.slurm import cluster_is_up

from .signals import interrupt
from .trial import PLAN, Missed, Trial, Unavailable, Wrong

SLURM = ("--profile", "slurm", "--slurm-init-seconds-before-status-checks=2", "--seconds-between-status-checks=2")
HELD = PLAN.replace("  air: [", "  air: [from: mean, script: {file: hold.py, function: hold}]\n  mean: [")
# The first time that it runs, it takes memory and waits.
HOLD = """import pathlib, time
def hold(data):
    if not pathlib.Path("held").exists():
        pathlib.Path("held").touch()
        ballast = b"x" * int(pathlib.Path("megabytes").read_text()) * 2**20
        time.sleep(400)
    return data
"""


def ctrl_c(trial: Trial) -> str:
    """While jobs are submitted or run, or while a second run waits for the job of one that was killed."""
    _prepare(trial)
    if waiting := trial.seed % 3 == 2:
        first = trial.run(*SLURM)
        trial.when(first, (trial.bundle / "held").exists)
        first.kill()
        first.wait()
        run = trial.run(*SLURM)
        trial.when(run, lambda: "Waiting for jobs" in trial.logs[run.pid].read_text())
    else:
        run = trial.run(*SLURM)
        trial.when(run, lambda: _jobs(trial) or time.sleep(0.1))
    time.sleep(delay := 8 * trial.random.random() ** 3)
    if not _jobs(trial):
        raise Missed("No job was in the queue.")
    how = interrupt(trial, run)
    if left := _jobs(trial):
        raise Wrong(f"Ctrl-C left jobs in the queue: {left}")
    (trial.bundle / "held").touch()
    trial.resume()
    return f"{how}, {delay:.1f} s after {'it began to wait' if waiting else 'the first job was queued'}"


def over_memory(trial: Trial) -> str:
    _prepare(trial, megabytes := trial.random.randrange(1050, 1500))  # the rule asks for 1000 MB
    return f"{megabytes} MB; {_over_limit(trial, 'memory limit', 'emory limit|oom.kill')}"


def over_time(trial: Trial) -> str:
    _prepare(trial)
    return _over_limit(trial, "time limit", "TIME LIMIT", "--set-resources", "compute_air:runtime=1")


def _over_limit(trial: Trial, cause: str, logged: str, *flags: str) -> str:
    """With the profile's retries the run recovers. Without them it names the limit."""
    retried = trial.seed % 2 == 0
    trial.command("run", trial.bundle, "--until", "compute_mean", "compute_nao")
    run = trial.run(*SLURM, *flags, *([] if retried else ["--retries", "0"]))
    outcome = trial.judge(run, None if retried else cause)
    logs = trial.bundle / ".snakemake" / "slurm_logs"
    if subprocess.run(["grep", "-rqE", logged, logs], check=False).returncode:
        raise Missed(f"SLURM did not enforce the {cause}.")
    if not retried:
        trial.resume()
    return f"{'with' if retried else 'without'} retries it {outcome}"


def _prepare(trial: Trial, megabytes: int = 0) -> None:
    if not cluster_is_up():
        raise Unavailable("No test cluster is running (see .ci/slurm).")
    trial.callback(lambda: (left := _jobs(trial)) and subprocess.run(["scancel", *left], check=False))
    (trial.folder / "hold.py").write_text(HOLD)
    trial.compile(HELD)
    (trial.bundle / "megabytes").write_text(str(megabytes))


def _jobs(trial: Trial) -> list[str]:
    listed = subprocess.check_output(["squeue", "--noheader", "--format=%i %Z"], text=True)
    return [line.split()[0] for line in listed.splitlines() if line.endswith(f" {trial.bundle}")]
