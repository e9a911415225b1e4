"""The bundles of 0.1.0 under the commands that need no conda."""

from pathlib import Path

import pytest

from earthmake.bundle.audit.review import review
from earthmake.cli import main
from support import released, standin_wrf
from support.quick import pick, run_here


@pytest.fixture(autouse=True)
def bundles():
    released.extract_bundles()


@pytest.mark.parametrize("name", ["question", "script", "wrf"])
def test_review_knows_the_code_of_the_release(name, capsys):
    found = review(Path(name))
    runtime = {str(path.relative_to(name)) for path in Path(name).glob("scripts/runtime/**/*.py")}
    assert len(runtime) > 100
    assert runtime <= set(found.exact)
    assert set(found.to_read.values()) <= {"written for this plan by Earthmake 0.1.0", "the author's own code"}
    assert [main([command, name]) for command in ("review", "status")] == [0, 0]
    assert "exactly what Earthmake 0.1.0 emits" in capsys.readouterr().out


def test_review_finds_edits_in_a_released_bundle():
    edited = ["scripts/runtime/ops/trends.py", "scripts/compute_trend.py"]
    for path in [*edited, "scripts/runtime/extra.py"]:
        with Path("question", path).open("a") as file:
            file.write("# more\n")
    Path("question/rules/report.smk").unlink()
    reasons = review(Path("question")).to_read
    assert {path: why for path, why in reasons.items() if not why.startswith("written for")} == {
        **dict.fromkeys(edited, "edited by hand"),
        "scripts/runtime/extra.py": "not from the compiler",
        "rules/report.smk": "missing",
    }


def test_the_export_unpacks_and_is_reviewed(capsys):
    assert main(["unpack", str(released.EXPORT), "--out", "copy", "--data", "data"]) == 0
    assert main(["review", "copy"]) == 0
    assert main(["diff", "copy", "script"]) == 0
    said = capsys.readouterr().out
    assert ("All are here" in said, "by hand" in said, said.count("\n  the same")) == (True, False, 5)


def test_an_edited_plan_compiles_again_and_leaves_no_old_module():
    Path("script/scripts/runtime/ops/__pycache__").mkdir()
    Path("script/scripts/runtime/ops/__pycache__/trends.cpython-312.pyc").touch()
    plan = Path("script/plan.yaml")
    plan.write_text(plan.read_text().replace("count: 3", "count: 1"))
    assert main(["compile", str(plan), "--out", "script"]) == 0
    assert not Path("script/scripts/runtime").exists()
    assert review(Path("script")).to_read == {"steps/extremes.py": "the author's own code"}
    assert pick(run_here("script"), "warmest", dataset="B")["value"] == pytest.approx(280 + 11 * 0.04)


def test_a_wrf_plan_compiles_again_and_keeps_the_finished_runs():
    site = standin_wrf.install("site")
    output = sorted(Path("wrf").glob("wrf/runs/*/*/wrfout*"))
    with pytest.MonkeyPatch.context() as patch:
        for name, path in site.items():
            patch.setenv(name, path)
        assert main(["compile", "wrf/plan.yaml", "--out", "wrf"]) == 0
    assert not Path("wrf/scripts/runtime").exists()
    assert len(output) == 4
    assert all(path.exists() for path in output)
