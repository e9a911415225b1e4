"""Real Snakemake with the stand-in programs: a run that is killed, and one that blows up."""

import subprocess
import time
from pathlib import Path

import psutil
import pytest

from earthmake.config import yamlfile
from support import real
from support.quick import pick
from support.standin_wrf import BUNDLE, WARMING, calls, change, compiled, plan, use_standins


@pytest.fixture
def site(tmp_path, monkeypatch):
    return use_standins(tmp_path / "site", monkeypatch)


def test_a_killed_run_resumes_from_its_restart_and_finished_runs_stay(site, monkeypatch):
    compiled()
    Path("wait").touch()
    monkeypatch.setenv("STANDIN_WAIT", str(Path("wait").absolute()))
    process = subprocess.Popen([*real.EARTHMAKE, "run", str(BUNDLE)], stderr=subprocess.DEVNULL)
    while not list(BUNDLE.glob("wrf/runs/*/002/waiting")):
        assert process.poll() is None
        time.sleep(0.2)
    waiting = next(BUNDLE.glob("wrf/runs/*/002/waiting")).parent.resolve()
    for own in (psutil.Process(process.pid), *psutil.Process(process.pid).children()):  # its jobs are left running
        own.kill()
    process.wait()
    monkeypatch.delenv("STANDIN_WAIT")
    real.earthmake("run", BUNDLE)
    assert change(real.findings(BUNDLE), "warm", "d02") == pytest.approx(WARMING, abs=1e-3)
    assert (calls(site).count(waiting.with_name("001")), calls(site).count(waiting)) == (1, 2)

    count = len(calls(site))
    with (BUNDLE / "scripts/packages/earthmake/runtime/core/errors.py").open("a") as file:
        file.write("# another version\n")
    assert not real.rules_run(BUNDLE) & {"geogrid", "ungrib", "metgrid", "real", "perturb", "wrf"}
    real.earthmake("run", BUNDLE, "--", "--forcerun", "wrf")
    assert len(calls(site)) == count


def test_a_blow_up_is_repaired_for_all_runs_a_bounded_number_of_times(site, monkeypatch):
    Path("plan.yaml").write_text("# kept\n" + plan(time_step="120 s", restart_every="4 h"))
    real.earthmake("compile", "plan.yaml", "--data", "data", "--out", "bundle")
    monkeypatch.setenv("STANDIN_LONGEST_STEP", "100")
    real.earthmake("run", "bundle")
    assert yamlfile.load(Path("bundle/plan.yaml"))["data"]["runs"]["wrf"]["time_step"] == "60 s"
    assert Path("bundle/plan.yaml").read_text().startswith("# kept")
    assert "shortened from 120 s to 60 s" in Path("bundle/results/report.html").read_text()
    warm = pick(real.findings("bundle"), "temperature", experiment="warm", domain="d01")
    assert warm["value"] == pytest.approx(300 + WARMING, abs=1e-3)

    spent = plan(time_step="120 s", restart_every="4 h") + "assumptions: ['Repair: 1', 'Repair: 2', 'Repair: 3']\n"
    Path("bundle/plan.yaml").write_text(spent)
    assert "Cause: CFL" in real.earthmake("run", "bundle", "--yes", status=1).stderr
    assert Path("bundle/plan.yaml").read_text() == spent
