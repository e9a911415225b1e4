"""What the compiler writes, and what it never overwrites."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest

from earthmake.bundle.emit import jobs
from earthmake.cli import main
from earthmake.runtime.core.errors import Declined
from support import plans
from support.fields import write_run
from support.quick import findings_of, pick, run_here

HOSTILE = "\"\"\" ''' {x} $(touch pwned) `id` $\\frac$ <script>alert(1)</script>\n=1"
PLAN = plans.WITH_FIGURE.replace(
    "findings: [mean]",
    "  all_models: [from: runs, area_mean, time_mean, ensemble_mean: {over: dataset}]\nfindings: [mean, all_models]",
)
SCRIPT = PLAN.replace(
    "time_mean]", "script: {file: mine/top.py, function: top, parameters: {plus: 2}, gives: {dims: []}}]"
)


@pytest.fixture
def data(tmp_path):
    for dataset, base in {"A": 280, "B": 290}.items():
        write_run(tmp_path / "data", lambda year, *_, base=base: base + year - 2000.0, dataset)
    return tmp_path / "data"


def compile_(text, data, *flags, out="out"):
    Path("plan.yaml").write_text(text)
    return main(["compile", "plan.yaml", "--data", str(data), "--out", out, *flags])


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_only_the_config_holds_an_outside_path_and_the_rest_is_deterministic(data, tmp_path):
    assert compile_(PLAN, data) == 0
    assert [name for name, content in contents("out").items() if str(tmp_path).encode() in content] == ["config.yaml"]
    assert compile_(PLAN, data, out="other") == 0
    assert contents("out") == contents("other")


def test_large_data_get_a_job_a_dataset_and_the_same_numbers(data, monkeypatch):
    small = findings_of(PLAN, data)
    monkeypatch.setattr(jobs, "LARGE_BYTES", 0)
    assert findings_of(PLAN, data, out=Path("out")) == small
    assert pick(small, "all_models")["value"] == pytest.approx(289.5)
    assert Path("out/Snakefile").read_text().count('files("runs")') == 1
    assert Path("out/work/yearly/B.nc").exists()


def test_a_step_that_looks_at_all_datasets_is_never_split(data, monkeypatch):
    monkeypatch.setattr(jobs, "LARGE_BYTES", 0)
    steps = "steps: {place: [from: runs, area_mean, time_mean, rank: {among: runs_mean, match: [dataset]}], "
    plan = (
        f"data: {{runs: {{variable: tas}}}}\n{steps}runs_mean: [from: runs, area_mean, time_mean]}}\nfindings: [place]"
    )
    assert sorted(finding["value"] for finding in findings_of(plan, data)) == [1, 2]


def test_users_text_stays_text(data):
    text = PLAN.replace("How warm?", json.dumps(HOSTILE)).replace("Warmth", json.dumps(HOSTILE))
    findings_of(text, data, out=Path("out"))
    assert "pwned" not in Path("out/Snakefile").read_text()
    tree = ast.parse(Path("out/scripts/draw_lines.py").read_text())
    assert HOSTILE in [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    page = Path("out/results/report.html").read_text()
    assert "<script>alert" not in page
    assert "&lt;script&gt;alert" in page


@pytest.mark.parametrize("out", ["a{b}", "$(touch x)"])
def test_a_path_that_snakemake_cannot_carry_is_refused(data, capsys, out):
    assert compile_(PLAN, data, out=out) == 2
    assert "cannot carry" in capsys.readouterr().err
    assert not Path(out).exists()


@pytest.mark.parametrize("folder", ["a{b}", "<script>"])
def test_so_is_such_a_path_to_data(data, capsys, folder):
    assert compile_(PLAN, data.rename(folder)) == 2
    assert "cannot carry" in capsys.readouterr().err


def test_a_foreign_folder_is_left_alone(data):
    Path("out").mkdir()
    Path("out/Snakefile").write_text("mine")
    assert compile_(PLAN, data, "--force") == 2
    assert contents("out") == {"Snakefile": b"mine"}


@pytest.mark.parametrize(
    "edited", ["scripts/compute_mean.py", "plan.yaml", "scripts/packages/earthmake/runtime/core/units.py"]
)
def test_hand_edits_are_never_lost(data, capsys, edited):
    compile_(PLAN, data)
    with Path("out", edited).open("a") as file:
        file.write("# mine\n")
    before = contents("out")
    assert compile_(PLAN.replace("Warmth", "Heat"), data) == 2
    assert edited in capsys.readouterr().err
    assert contents("out") == before
    assert compile_(PLAN, data, "--force") == 0
    assert next(Path("out/history").glob(f"*/{edited}")).read_bytes() == before[edited]


def test_a_new_plan_withdraws_the_old_answer(data):
    findings_of(PLAN, data, out=Path("out"))
    compile_(PLAN.replace("time_mean]", "trend]"), data)
    assert not Path("out/results/findings.json").exists()


def test_a_users_function_is_a_step_and_survives_recompiling(data):
    Path("mine").mkdir()
    Path("mine/top.py").write_text("def top(data, plus):\n    return float(data.max()) + plus\n")
    assert pick(findings_of(SCRIPT, data, out=Path("out")), "mean", dataset="A")["value"] == pytest.approx(291)
    Path("mine/top.py").unlink()
    Path("out/mine/top.py").write_text("def top(data, plus):\n    return data.min() + plus\n")
    assert main(["compile", "out/plan.yaml", "--out", "out"]) == 0
    assert pick(run_here("out"), "mean", dataset="A")["value"] == pytest.approx(282)
    Path("out/mine/top.py").write_text("def top(data, plus):\n    return data\n")
    with pytest.raises(Declined, match="returned the dimensions"):
        run_here("out")


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "earthmake", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"litellm", "lancedb", "snakemake", "xarray"}
