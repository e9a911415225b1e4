"""Bundles through a real SLURM. `.ci/slurm` starts one."""

import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import netCDF4
import numpy as np
import psutil
import pytest

from earthmake.commands.compile import compile_plan
from earthmake.runner import slurm
from earthmake.runner.launcher import LAUNCHER
from earthmake.runner.processes import end_leftovers
from earthmake.runtime.core.events import job_name
from support import mpi_program, standin_wrf
from support.fields import write_run
from support.quick import pick
from support.real import EARTHMAKE, earthmake, events, findings
from support.slurm import needs_mpi, needs_slurm, preempt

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
LOST_JOBS = """
rule all:
    input: "preempted.done", "finished.done", "killed.done"
rule preempted:
    output: "preempted.done"
    resources: slurm_partition="preemptible", mem_mb=13000, runtime=10
    shell: "touch {output}; [ -e node ] || {{ echo $SLURMD_NODENAME > draft; mv draft node; sleep 400; }}"
rule finished:
    output: "finished.done"
    resources: mem_mb=1000, runtime=10
    shell: "touch {output}"
rule killed:
    output: "killed.done"
    resources: mem_mb=1000, runtime=10
    shell: "touch {output}; scancel --full --signal=KILL $SLURM_JOB_ID; sleep 400"
"""
IN_TILES = """format: 1
question: How warm?
data:
  days: {file: days.nc, variable: tas}
steps:
  usual: [from: days, time_mean, area_mean]
findings: [usual]
job_memory: 700 MB
"""
# SLURM forgets a job five minutes after its end. This squeue does so at once.
FORGETFUL = """#!/bin/sh
{squeue} "$@" | sed -E '/COMPLETED|CANCELLED|FAILED/d'
"""


@pytest.fixture
def bundle():
    write_run("data", lambda *_: 280.0)
    Path("wait.py").write_text(WAITING)
    Path("plan.yaml").write_text(PLAN)
    bundle = compile_plan(Path("plan.yaml"), Path("out").resolve(), [Path("data")])
    yield bundle
    if left := [job.id for job in slurm.queued(bundle)]:
        subprocess.run(["scancel", *left], check=True)
    end_leftovers(bundle)


def starts(bundle):
    """The jobs that have called the script."""
    if not (bundle / "starts").exists():
        return []
    return list(dict.fromkeys((bundle / "starts").read_text().split()))


def wait_for(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.2)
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
    profile = bundle / "profiles" / "slurm" / "config.yaml"
    profile.write_text(
        profile.read_text().replace("# qos", "qos").replace("# constraint: icelake", "constraint: second")
    )
    controller = earthmake("run", bundle, "--submit", *IMPATIENT).stdout.split()[5].rstrip(".")
    assert "--qos=normal --constraint=second" in (bundle / ".snakemake" / "controller.sh").read_text()
    wait_for(lambda: starts(bundle))
    assert f"scancel {controller}" in earthmake("run", bundle, status=2).stderr
    subprocess.run(["scancel", "--batch", "--signal=USR1", controller], check=True)  # as SLURM does near the limit
    wait_for(lambda: "Waiting for jobs" in (bundle / "logs" / "controller.log").read_text())
    (bundle / "go").touch()
    wait_for(lambda: not slurm.queued(bundle))
    assert earthmake("status", bundle).stdout.startswith("Finished")
    assert (len(starts(bundle)), len({event["run"] for event in events(bundle)})) == (1, 2)
    assert pick(findings(bundle), "mean")["value"] == pytest.approx(280)


def write_days(path):
    """Four years of 360 days at half a degree, north of the equator. They are 280, 281, 282 and 283 K."""
    axes = {"time": np.arange(4 * 360) + 0.5, "lat": np.arange(0.25, 90, 0.5), "lon": np.arange(0.25, 360, 0.5)}
    path.parent.mkdir()
    with netCDF4.Dataset(path, "w") as file:
        for name, units in zip(axes, ("days since 2000-01-01", "degrees_north", "degrees_east"), strict=True):
            file.createDimension(name, len(axes[name]))
            file.createVariable(name, float, [name]).units = units
            file[name][:] = axes[name]
        file["time"].calendar = "360_day"
        file.createVariable("tas", float, list(axes), fill_value=False).units = "K"
        for day in range(4 * 360):
            file["tas"][day] = np.full((180, 720), 280.0 + day // 360)


def test_a_dataset_of_twice_the_memory_limit_finishes_and_a_killed_tile_is_all_that_reruns():
    write_days(data := Path("data/days.nc"))
    assert data.stat().st_size > 2 * 700e6
    Path("plan.yaml").write_text(IN_TILES)
    compile_plan(Path("plan.yaml"), Path("out").resolve(), [Path("data")])
    run = ["out", "--profile", "slurm", "--retries=0", *IMPATIENT]
    too_little = "tile_of_usual__1:mem_mb=60 if wildcards.tile == '2-of-3' else 667"
    printed = earthmake("run", *run, "--set-resources", too_little, status=1).stderr
    assert "2-of-3 failed.\n  SLURM ended it at its memory limit" in printed

    before = len(events("out"))
    earthmake("run", *run)
    rerun = [job_name(event) for event in events("out")[before:] if event["event"] == "started"]
    assert rerun[:2] == ["tile_of_usual__1 days 2-of-3", "compute_usual__1 days"]
    assert not any(name.startswith(("copy", "tile")) for name in rerun[2:])
    assert pick(findings("out"), "usual")["value"] == pytest.approx(281.5)
    listed = subprocess.check_output(["squeue", "--states=COMPLETED", "--format=%Z %m"], text=True).splitlines()
    assert {line.split()[-1] for line in listed if line.startswith(str(Path("out").resolve()))} == {"667M"}
    assert not list(Path("out/work").glob("*.copy/*.nc"))
    data.unlink()


@needs_mpi
def test_wrf_spans_two_nodes_under_srun_and_under_mpirun(monkeypatch):
    for name, path in standin_wrf.install("site").items():
        monkeypatch.setenv(name, path)
    monkeypatch.setenv("OMPI_ALLOW_RUN_AS_ROOT", "1")
    monkeypatch.setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")
    program = Path("site/WRF/main/wrf.exe")
    gather = shlex.join([sys.executable, "-P", mpi_program.__file__])
    program.write_text(program.read_text().replace("exec ", f"{gather} && exec "))
    Path("plan.yaml").write_text(standin_wrf.plan(restart_every="4 h", ranks=2))
    earthmake("compile", "plan.yaml", "--data", standin_wrf.write_forcing("data"), "--out", "out")
    launcher = "wrf:mpi='mpirun' if wildcards.id.startswith('warm') else 'srun --mpi=pmix'"
    # One thread, as on a node with fewer cores than the run has ranks.
    flags = ["--max-threads=1", "--retries=0", "--set-resources", "wrf:nodes=2", launcher]
    earthmake("run", "out", "--profile", "slurm", *IMPATIENT, *flags)
    for run, started in (("control", "srun --mpi=pmix -n 2"), ("warm", "mpirun -n 2")):
        assert started in next(Path("out").glob(f"logs/wrf/{run}-*/001.log")).read_text()
        ranks = next(Path("out").glob(f"wrf/runs/{run}-*/001/ranks.txt")).read_text()
        assert ranks.split() == ["node1", "1", "node2", "1"]
    listed = subprocess.check_output(["squeue", "--states=all", "--format=%Z %k %m"], text=True).splitlines()
    memory = [line.split()[-1] for line in listed if line.startswith(f"{Path('out').resolve()} rule_wrf_")]
    assert memory == ["1184M", "1184M"]  # for each rank: half of the grid's 1569 MB, and its own 400
    warm = pick(findings("out"), "temperature", experiment="warm", domain="d01")
    assert warm["value"] == pytest.approx(300 + standin_wrf.WARMING, abs=1e-3)


def test_jobs_that_were_preempted_or_forgotten_do_not_hang_a_run(monkeypatch):
    Path("Snakefile").write_text(LOST_JOBS)
    Path("bin").mkdir()
    Path("bin/squeue").write_text(FORGETFUL.format(squeue=shutil.which("squeue")))
    Path("bin/squeue").chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path('bin').resolve()}:{os.environ['PATH']}")
    flags = ["--executor=slurm", "--jobs=3", "--keep-going", "--slurm-status-command=squeue", "--slurm-no-requeue"]
    run = subprocess.Popen([sys.executable, "-m", LAUNCHER, *flags, *IMPATIENT], stderr=subprocess.PIPE, text=True)
    try:
        wait_for(lambda: Path("node").exists())
        preempt(Path("node").read_text().strip())
        printed = run.communicate(timeout=400)[1]
    finally:
        run.kill()
    assert "(preempted). It is queued again" in printed
    assert "(killed), which did not finish" in printed
    assert sorted(path.stem for path in Path().glob("*.done")) == ["finished", "preempted"]
