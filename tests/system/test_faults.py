"""A few seeds of the harness in benchmarks/faults, and the guards that the others rest on."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from earthmake.catalog import Catalog, index
from earthmake.commands.compile import compile_plan
from earthmake.runner import conda, inventory, remains, slurm
from earthmake.runner.processes import MARK, sole_run
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.io.readers import table
from support.fields import write_run

sys.path.insert(0, str(Path(__file__).parents[2]))

from benchmarks.faults import attempt


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    return tmp_path_factory.mktemp("trials")


@pytest.mark.parametrize(
    ("kind", "seed"),
    [("kill-earthmake", 1), ("input-replaced", 0), ("full-bundle", 0), ("two-on-bundle", 1)],
)
def test_no_result_is_wrong_or_lost(trials, kind, seed):
    outcome, what = attempt(kind, seed, trials)
    if outcome == "skipped":
        pytest.skip(what)
    assert outcome == "passed", what


def test_a_run_ends_what_the_last_one_left_and_nothing_else():
    sleep = [sys.executable, "-c", "import time; print(flush=True); time.sleep(600)"]
    own, other = (
        subprocess.Popen(sleep, env=os.environ | {MARK: str(Path(name).resolve())}, stdout=subprocess.PIPE)
        for name in ("own", "other")
    )
    own.stdout.readline()
    with sole_run(Path("own").resolve()):
        ended = own.poll() is not None, other.poll() is not None
    for process in (own, other):
        process.kill()
        process.communicate()
    assert ended == (True, False)


@pytest.mark.parametrize("replaced", [False, True])
def test_a_value_with_no_record_is_kept_only_if_no_input_has_changed(replaced):
    source = write_run("data", lambda *_: 280.0)
    steps = "steps: {air: [from: runs, area_mean, time_mean]}\nfindings: [air]"
    Path("plan.yaml").write_text(f"format: 1\nquestion: Why?\ndata: {{runs: {{variable: tas}}}}\n{steps}")
    value = compile_plan(Path("plan.yaml"), Path("out"), [Path("data")]) / "work" / "air.nc"
    value.parent.mkdir()
    value.touch()
    while replaced and source.stat().st_ctime_ns <= value.stat().st_mtime_ns:
        os.utime(source, (1e9, 1e9))
    remains.outdate_unrecorded(Path("out"))
    assert (value.stat().st_mtime == 0) == replaced


def test_an_environment_that_has_lost_a_file_is_built_again(monkeypatch):
    monkeypatch.setenv("EARTHMAKE_HOME", "home")
    folder, definition = conda.environments() / "one_", Path("bundle/envs/core.yaml")
    for path in (folder / "bin/python", folder / "lib/a.so", folder.with_suffix(".yaml"), definition):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("whole")
    inventory.take(folder, folder.with_suffix(".env_setup_done"))
    assert (conda.discard_damaged(Path("bundle")), conda.built(definition)) == ([], folder)
    (folder / "lib/a.so").unlink()
    assert (conda.discard_damaged(Path("bundle")), conda.built(definition)) == (["core"], None)


def test_an_index_that_is_damaged_and_still_valid_is_not_believed(monkeypatch):
    monkeypatch.setenv("EARTHMAKE_HOME", "home")
    monkeypatch.setattr(index, "STABLE_AFTER_NS", -(10**9))
    write_run("data", lambda *_: 280.0)
    Catalog.scan([Path("data")])
    (kept,) = Path("home/index").iterdir()
    assert "tas_" in kept.read_text()
    kept.write_text(kept.read_text().replace("tas_", "tos_"))
    assert Catalog.scan([Path("data")]).values("variable") == ["tas"]


@pytest.mark.parametrize("rest", ["", "2003,1"])
def test_a_table_that_was_cut_after_compiling_is_declined(rest):
    Path("t.csv").write_text(f"year,nao\n2000,11.5\n2001,12.5\n2002,13.5\n{rest}")
    with pytest.raises(Declined, match=r"t\.csv.*truncated"):
        table.load(["t.csv"], False, "nao", "nao", period="2000/2003", ended=True)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2020-01-01T00:01:00 DUE TO TIME LIMIT ***", "wrf:runtime"),
        ("slurmstepd: error: StepId=7.0 exceeded memory limit (323510272 > 104857600), being killed", "wrf:mem_mb"),
        ("slurmstepd: error: Detected 1 oom_kill event in StepId=7.0.", "wrf:mem_mb"),
    ],
)
def test_the_limit_at_which_slurm_ended_a_job_is_named(line, advice):
    log, job = Path(".snakemake/slurm_logs/rule_wrf/a_001/7.log"), {"rule": "wrf", "wildcards": {"id": "a", "n": "001"}}
    log.parent.mkdir(parents=True)
    log.write_text(line)
    assert advice in slurm.limit_passed(Path(), job, since=0)
    assert slurm.limit_passed(Path(), job, since=log.stat().st_mtime + 1) is None
