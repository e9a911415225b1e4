"""What the compiler writes, and what it never overwrites."""

import ast
import json
import re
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


def test_a_bundle_carries_what_its_jobs_import_and_each_job_finds_it(data):
    compile_(PLAN, data)
    imports = json.loads(Path("out/scripts/imports.json").read_text())
    carried = {f"scripts/packages/{path}" for path in contents("out/scripts/packages")}
    assert carried == set().union(*imports.values())
    operations = {Path(path).stem for path in carried if "/ops/" in path}
    assert {"space_means", "time_means", "ensemble", "charts"} <= operations
    assert not {"trends", "maps", "regridding"} & operations
    assert not [path for path in carried if "wrf" in path or "grib" in path or "readers/table" in path]
    of_others = ("readers/reader.py", "geo/areas.py", "geo/bearings.py", "geo/projection.py", "plot/scales.py")
    assert not [path for path in carried if path.endswith((*of_others, "ops/ensemble_statistics.py"))]
    unneeded = {"basemap", "map_overlays", "own_figures", "study", "verdict", "discoveries", "robustness"}
    assert not unneeded & {Path(path).stem for path in carried if path.endswith(".py")}
    assert not {"netcdf", "irregular_grids", "voronoi", "accumulation", "amounts"} & {
        Path(path).stem for path in carried
    }
    assert not [path for path in imports["compute_yearly"] if "/plot/" in path or "/report/" in path]

    # Every carried module imports, with the bundle's copy as the only Earthmake.
    modules = [path.removeprefix("scripts/packages/").removesuffix(".py") for path in carried if path.endswith(".py")]
    code = "import sys; sys.path.append('scripts'); import earthmake_startup\n"
    code += "".join(f"import {module.removesuffix('/__init__').replace('/', '.')}\n" for module in modules)
    done = subprocess.run([sys.executable, "-c", code + "print(earthmake.__file__)"], cwd="out", capture_output=True)
    assert Path(done.stdout.decode().strip()) == Path("out/scripts/packages/earthmake/__init__.py").absolute()


def test_the_report_is_written_without_array_libraries():
    code = "import sys, earthmake.runtime.report.page; print({'numpy', 'pandas', 'xarray'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_new_figure_leaves_the_code_of_the_reading_job_as_it_was(data):
    compile_(PLAN, data)
    before = json.loads(Path("out/scripts/imports.json").read_text())
    compile_(PLAN + "  rates: [from: yearly, trend, bars]\n", data)
    after = json.loads(Path("out/scripts/imports.json").read_text())
    assert after["compute_yearly"] == before["compute_yearly"]
    assert set().union(*after.values()) > set().union(*before.values())


def test_a_step_may_have_the_name_of_a_module_of_operations(data):
    plan = "data: {space_means: {variable: tas}}\nsteps: {time_means: [from: space_means, area_mean, time_mean]}\n"
    found = findings_of(plan + "findings: [time_means]", data)
    assert pick(found, "time_means", dataset="A")["value"] == pytest.approx(284.5)


def test_each_model_counts_once_however_many_members_it_has(data):
    write_run(data, lambda year, *_: 284.0 + year - 2000, "A", member="r2i1p1f1")
    found = findings_of(PLAN.replace("{variable: tas}", "{variable: tas, member: all}"), data)
    assert pick(found, "all_models")["value"] == pytest.approx(((284.5 + 288.5) / 2 + 294.5) / 2)


def test_a_rules_docstring_is_made_of_sentences(data):
    compile_(PLAN, data)
    docstrings = re.findall(r'"""(.*?)"""', Path("out/Snakefile").read_text(), re.S)
    assert len(docstrings) == Path("out/Snakefile").read_text().count("\nrule ")
    assert all(re.fullmatch(r"[A-Z][a-z]+ .*\.", text.strip(), re.S) for text in docstrings)
    assert "Read each file of `runs` once, and compute `yearly`" in docstrings[1]
