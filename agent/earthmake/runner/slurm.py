"""A bundle's jobs in SLURM's queue, and its controller as a job of its own."""

import getpass
import logging
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..runtime.core.errors import Declined, Failed, listing
from ..runtime.core.files import write_text

log = logging.getLogger(__name__)
CONTROLLER = "earthmake-controller"
USED = ".snakemake/earthmake.slurm"  # marks a bundle that has been run under SLURM
POLL_SECONDS = 5
CANCEL_SECONDS = 60
# What SLURM writes into the log of a job that it ends, the limit, and the resource that sets it.
_LIMITS = (
    ("DUE TO TIME LIMIT", "time", "runtime=MINUTES"),
    ("(?i)exceeded (job |step )?memory limit|oom.kill", "memory", "mem_mb=MEGABYTES"),
)
_CONTROLLER_SCRIPT = """#!/bin/bash
# Shortly before its time limit, or if it is preempted, this job queues itself again.
# The next one waits for the jobs that still run.
hand_over() {{ sbatch --dependency="afterany:$SLURM_JOB_ID" {options} {script}; kill -9 -- "-$run"; exit 0; }}
set -m
trap hand_over USR1
trap : TERM
{command} &
run=$!
wait "$run"
status=$?
case $(squeue --noheader --jobs="$SLURM_JOB_ID" --Format=PreemptTime) in [0-9]*) hand_over ;; esac
exit "$status"
"""


class Queued(NamedTuple):
    id: str
    state: str
    what: str


def queued(bundle: Path) -> list[Queued]:
    """List the bundle's jobs and controllers in the queue, but for the job that this process is part of."""
    if not (bundle / USED).exists() or not shutil.which("squeue"):
        return []
    listed = _call("squeue", "--noheader", f"--user={getpass.getuser()}", "--format=%i\t%T\t%j\t%k\t%Z")
    jobs = []
    for line in listed.splitlines():
        if line.count("\t") < 4:
            continue
        number, state, name, comment, folder = line.split("\t", 4)
        if folder != str(bundle) or number == os.environ.get("SLURM_JOB_ID"):
            continue
        if name == CONTROLLER:
            jobs.append(Queued(number, state, CONTROLLER))
        elif comment.startswith("rule_"):  # the executor names all jobs alike, and puts the rule in the comment
            jobs.append(Queued(number, state, comment.removeprefix("rule_").replace("_wildcards_", " ")))
    return jobs


def _rule_jobs(bundle: Path) -> list[Queued]:
    return [job for job in queued(bundle) if job.what != CONTROLLER]


def mark_used(bundle: Path) -> None:
    if not shutil.which("sbatch"):
        raise Declined("This needs SLURM, and there is no sbatch on the PATH. Run it on the cluster's login node.")
    write_text(bundle / USED, "")


def no_controller(bundle: Path) -> None:
    if others := [job.id for job in queued(bundle) if job.what == CONTROLLER and job.state != "COMPLETING"]:
        raise Declined(f"{bundle} has a controller in the queue. Wait for it, or end it with: scancel {others[0]}")


def drain_queue(bundle: Path) -> None:
    """Cancel what has not started and wait for what has, so that a resume runs no job twice at once."""
    is_announced = False
    while jobs := _rule_jobs(bundle):
        if pending := [job.id for job in jobs if job.state == "PENDING"]:
            _call("scancel", "--state=PENDING", *pending)
        if not is_announced:
            names = listing(f"{job.id} ({job.what})" for job in jobs)
            log.info("Waiting for jobs of the last run, whose work is kept: %s.", names)
            is_announced = True
        time.sleep(POLL_SECONDS)


def cancel_jobs(bundle: Path) -> None:
    """Cancel the bundle's jobs, and see them leave the queue."""
    deadline = time.monotonic() + CANCEL_SECONDS
    while jobs := _rule_jobs(bundle):
        if time.monotonic() > deadline:
            log.warning("SLURM has not yet ended the jobs %s.", listing(job.id for job in jobs))
            return
        if numbers := [job.id for job in jobs if job.state != "COMPLETING"]:
            subprocess.run(["scancel", "--quiet", *numbers], check=False)  # one may have ended by itself
        time.sleep(1)


def limit_passed(bundle: Path, job: dict[str, Any], since: float) -> str | None:
    """Name the limit for which SLURM ended a failed job's last attempt, and how to raise it."""
    wildcards = "_".join(job["wildcards"].values()).replace("/", "_")
    logs = (bundle / ".snakemake" / "slurm_logs" / f"rule_{job['rule']}" / wildcards).glob("*.log")
    last = max(logs, key=os.path.getmtime, default=None)
    if last is None or last.stat().st_mtime < since:
        return None
    text = last.read_text("utf-8", "replace")
    for pattern, limit, resource in _LIMITS:
        if re.search(pattern, text):
            return f"SLURM ended it at its {limit} limit. Ask for more with: --set-resources {job['rule']}:{resource}"
    return None


def submit(bundle: Path, arguments: Sequence[str], profile: dict[str, Any], minutes: int) -> str:
    """Queue `earthmake run` with these arguments, where the profile sends its jobs. Returns the job's id."""
    options = [
        f"--job-name={CONTROLLER}",
        f"--time={minutes}",
        f"--signal=B:USR1@{min(minutes * 15, 120)}",
        "--mem=4000",
    ]
    options += [f"--chdir={bundle}", "--output=logs/controller.log", "--open-mode=append", "--no-requeue"]
    options += _site_options(profile)
    script = bundle / ".snakemake" / "controller.sh"
    command = shlex.join([sys.executable, "-P", "-m", "earthmake", "run", str(bundle), *arguments])
    write_text(
        script, _CONTROLLER_SCRIPT.format(options=shlex.join(options), script=shlex.quote(str(script)), command=command)
    )
    (bundle / "logs").mkdir(exist_ok=True)
    return _call("sbatch", "--parsable", *options, str(script)).strip().partition(";")[0]


def _site_options(profile: dict[str, Any]) -> list[str]:
    """Give sbatch the account, partition, QOS, constraint and reservation that the executor gives each job."""
    resources = profile.get("default-resources") or {}
    if isinstance(resources, list):
        resources = dict(str(entry).split("=", 1) for entry in resources)
    site = {
        "account": resources.get("slurm_account"),
        "partition": resources.get("slurm_partition"),
        "qos": profile.get("slurm-qos") or resources.get("qos"),
        "constraint": resources.get("constraint"),
        "reservation": profile.get("slurm-reservation"),
    }
    options = []
    for name, value in site.items():
        if text := str(value or "").strip("'\""):
            options.append(f"--{name}={text}")
    return options


def _call(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise Failed(f"{command[0]} failed: {done.stderr.strip()}")
    return done.stdout
