"""Bundles under real Snakemake and conda: what reruns, what does not, and what a failure says."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from earthmake.runner import launcher
from earthmake.runner.processes import MARK, end_leftovers
from support.fields import write_run
from support.folders import ROOT
from support.plans import WITH_FIGURE as PLAN
from support.quick import findings_of, pick
from support.real import earthmake, findings, rules_run, snakemake


def test_only_what_changed_is_rerun():
    data, bundle = Path("d a't\"a $(touch pwned) &"), Path("my bundle (1) & <co>")
    file = write_run(data, lambda *_: 280.0)
    Path("plan.yaml").write_text(PLAN)
    earthmake("compile", "plan.yaml", "--data", data, "--out", bundle)
    assert "1 left" in earthmake("run", bundle).stderr
    assert rules_run(bundle) == set()

    (bundle / "plan.yaml").write_text(PLAN.replace("Warmth", "Heat"))
    assert rules_run(bundle) == {"draw_lines", "write_findings", "write_report"}
    assert not list(Path().rglob("pwned"))

    # A further operation is carried, and the jobs that do not import it stay as they are.
    (bundle / "plan.yaml").write_text(PLAN.replace("series: {title: Warmth}", "detrend, series"))
    assert "compute_yearly" not in rules_run(bundle)
    with (bundle / "scripts/packages/earthmake/runtime/ops/space_means.py").open("a") as module:
        module.write("# edited\n")
    assert "compute_yearly" in rules_run(bundle)
    assert "0 of 1 parts came from the cache" in (bundle / "logs/compute_yearly.log").read_text()

    Path("plan.yaml").write_text(PLAN.replace("yearly", "renamed").replace("time_mean", "trend"))
    earthmake("compile", "plan.yaml", "--data", data, "--out", "second")
    earthmake("run", "second", "--until", "compute_renamed")
    assert "1 of 1 parts came from the cache" in Path("second/logs/compute_renamed.log").read_text()

    shutil.copytree(bundle, "copy", ignore=shutil.ignore_patterns("work", "results", "logs", ".snakemake"))
    snakemake("copy", "--use-conda", "--cores", "2")
    assert findings("copy") == findings(bundle)
    snakemake("copy", "--lint")

    file.write_bytes(file.read_bytes()[:2000])
    assert file.name in earthmake("run", bundle, status=1).stderr
    assert not (bundle / "results" / "findings.json").exists()


def test_plain_snakemake_fails_for_an_edited_plan_and_for_missing_data():
    file = write_run("data", lambda *_: 280.0)
    findings_of(PLAN, "data", out=Path("out").absolute())
    plan = Path("out/plan.yaml").read_text()
    Path("out/plan.yaml").write_text(plan.replace("time_mean", "trend"))
    with pytest.raises(AssertionError, match=r"plan\.yaml was edited"):
        snakemake("out", "--use-conda", "--cores", "1")
    Path("out/plan.yaml").write_text(plan)
    file.unlink()
    with pytest.raises(AssertionError, match=f"{file.name} is missing"):
        snakemake("out", "--use-conda", "--cores", "1")


def test_a_failed_job_is_named_with_its_cause_and_its_log():
    write_run("data", lambda *_: 280.0)
    Path("fail.py").write_text("def fail(data):\n    raise ValueError('planted')\n")
    Path("plan.yaml").write_text(PLAN.replace("time_mean]", "script: {file: fail.py, function: fail}, time_mean]"))
    earthmake("compile", "plan.yaml", "--data", "data", "--out", "out")
    said = earthmake("run", "out", status=1).stderr
    assert all(part in said for part in ("step mean", "planted", "A historical", "logs/compute_mean__1.log"))
    assert "Traceback" not in said


def test_the_root_snakefile_answers_its_questions():
    write_run("data", lambda year, *_: 280 + 0.05 * (year - 2000))
    root = ROOT
    shutil.copy(root / "Snakefile", ".")
    shutil.copytree(root / "profiles", "profiles")
    Path("config.yaml").write_text("data: data\nquestions:\n  rate: How fast did the air warm?\n")
    snakemake(".", "--use-conda")
    assert pick(findings("results/rate"), "trend")["value"] == pytest.approx(0.5)


def test_running_a_bundle_imports_neither_the_compiler_nor_xarray():
    code = (
        "import sys, earthmake.commands.run\n"
        "from earthmake.runner.costs import downloads, scripts\n"
        "import earthmake.wrf.hooks, earthmake.wrf.running.costs\n"
        "print(*{'xarray', 'earthmake.plan'} & sys.modules.keys())"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"


def test_a_snakemake_that_waits_takes_the_next_run_and_is_found_as_a_leftover():
    Path("Snakefile").write_text('rule wait:\n    shell: "printenv PLANTED > draft; mv draft seen; sleep 400"\n')
    here = Path.cwd()
    with launcher.warming_up():
        (unused,) = (child for child in psutil.Process().children() if "--wait" in child.cmdline())
    assert not unused.is_running()

    with launcher.warming_up():
        process = launcher.launch(["--cores", "1"], here, os.environ | {"PLANTED": "1", MARK: str(here)}, fresh=False)
    try:
        assert process.args[-1] == "--wait"
        while not Path("seen").exists():
            assert process.poll() is None
            time.sleep(0.1)
    finally:
        end_leftovers(here)
    assert Path("seen").read_text() == "1\n"
    assert not psutil.pid_exists(process.pid)
