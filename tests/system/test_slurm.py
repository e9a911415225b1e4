"""Bundles through a real SLURM. `.ci/slurm` starts one."""

import subprocess
import time
from pathlib import Path

import psutil
import pytest

from earthmake.runner import slurm
from earthmake.runner.processes import end_leftovers
from support import standin_wrf
from support.fields import write_run
from support.quick import pick
from support.real import EARTHMAKE, earthmake, events, findings
from support.slurm import needs_slurm

pytestmark = needs_slurm
IMPATIENT = [
    "--slurm-init-seconds-before-status-checks=1",
    "--seconds-between-status-checks=1",
    "--slurm-keep-successful-logs",
]
PLAN = """format: 1
question: How warm?
data:
  runs: {variable: tas}
steps:
  mean: [from: runs, area_mean, time_mean, script: {file: wait.py, function: wait}]
findings: [mean]
"""
WAITING = """import os, pathlib, time
def wait(data):
    with open("starts", "a") as file:
        print(os.environ["SLURM_JOB_ID"], file=file)
    while not pathlib.Path("go").exists():
        time.sleep(0.2)
    return data
"""


@pytest.fixture
def bundle():
    write_run("data", lambda *_: 280.0)
    Path("wait.py").write_text(WAITING)
    Path("plan.yaml").write_text(PLAN)
    earthmake("compile", "plan.yaml", "--data", "data", "--out", "out")
    bundle = Path("out").resolve()
    yield bundle
    if left := [job.id for job in slurm.queued(bundle)]:
        subprocess.run(["scancel", *left], check=True)
    end_leftovers(bundle)


def starts(bundle):
    return (bundle / "starts").read_text().split() if (bundle / "starts").exists() else []


def wait_for(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.5)
    pytest.fail("It never happened.")


def test_a_cancelled_job_is_retried_and_one_that_outlives_its_controller_is_kept(bundle):
    first = subprocess.Popen([*EARTHMAKE, "run", bundle, "--profile", "slurm", *IMPATIENT], stderr=subprocess.DEVNULL)
    wait_for(lambda: starts(bundle))
    subprocess.run(["scancel", starts(bundle)[0]], check=True)
    wait_for(lambda: len(starts(bundle)) == 2)
    memory = ["squeue", "--noheader", "--states=all", "--format=%m", "--jobs"]
    asked = [subprocess.check_output([*memory, job], text=True).strip() for job in starts(bundle)]
    assert asked == ["1000M", "2000M"]
    for process in (psutil.Process(first.pid), *psutil.Process(first.pid).children()):
        process.kill()
    first.wait()
    assert f"SLURM job {starts(bundle)[1]}, running: compute_mean" in earthmake("status", bundle).stdout

    second = subprocess.Popen(
        [*EARTHMAKE, "run", bundle, "--profile", "slurm", *IMPATIENT], stderr=subprocess.PIPE, text=True
    )
    assert any("Waiting for jobs of the last run" in line for line in second.stderr)
    (bundle / "go").touch()
    assert second.wait() == 0, second.stderr.read()
    assert len(starts(bundle)) == 2
    assert pick(findings(bundle), "mean")["value"] == pytest.approx(280)


def test_a_submitted_controller_hands_over_before_its_time_limit(bundle):
    controller = earthmake("run", bundle, "--submit", *IMPATIENT).stdout.split()[5].rstrip(".")
    wait_for(lambda: starts(bundle))
    assert f"scancel {controller}" in earthmake("run", bundle, status=2).stderr
    subprocess.run(["scancel", "--batch", "--signal=USR1", controller], check=True)  # as SLURM does near the limit
    wait_for(lambda: "Waiting for jobs" in (bundle / "logs" / "controller.log").read_text())
    (bundle / "go").touch()
    wait_for(lambda: not slurm.queued(bundle))
    assert earthmake("status", bundle).stdout.startswith("Finished")
    assert (len(starts(bundle)), len({event["run"] for event in events(bundle)})) == (1, 2)
    assert pick(findings(bundle), "mean")["value"] == pytest.approx(280)


def test_a_wrf_bundle_with_stand_in_programs(monkeypatch):
    for name, path in standin_wrf.install("site").items():
        monkeypatch.setenv(name, path)
    Path("plan.yaml").write_text(standin_wrf.plan(restart_every="4 h", ranks=1))
    earthmake("compile", "plan.yaml", "--data", standin_wrf.write_forcing("data"), "--out", "out")
    earthmake("run", "out", "--profile", "slurm", *IMPATIENT)
    assert len(list(Path("out/.snakemake/slurm_logs").glob("rule_wrf"))) == 1
    warm = pick(findings("out"), "temperature", experiment="warm", domain="d01")
    assert warm["value"] == pytest.approx(300 + standin_wrf.WARMING, abs=1e-3)
