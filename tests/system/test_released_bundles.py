"""The bundles and the export of 0.1.0 run and verify, with their own code and with today's."""

from pathlib import Path

import pytest

from support import real, released, standin_wrf
from support.quick import pick
from support.real import earthmake


@pytest.fixture(autouse=True)
def bundles():
    released.extract_bundles()


def test_a_question_runs_with_its_own_code_and_verifies_with_todays():
    Path("question/results/findings.json").unlink()
    earthmake("run", "question")
    assert pick(real.findings("question"), "mean_trend")["value"] == pytest.approx(0.3, abs=1e-4)
    assert Path("question/results/figures/trend_by_dataset.png").exists()
    assert not Path("question/scripts/packages").exists()
    assert earthmake("verify", "question", "--upgrade").stdout == "question: verified\n"


def test_an_export_with_a_script_step_unpacks_and_verifies():
    assert "All are here" in earthmake("unpack", released.EXPORT, "--out", "copy", "--data", "data").stdout
    done = earthmake("verify", "copy")
    assert done.stdout.startswith("copy: verified\n")
    assert done.stderr.endswith("[3/3] write_findings done\n")
    assert "profile" not in done.stderr
    assert earthmake("verify", "copy", "--upgrade", "--reduced").stdout.startswith("copy: verified in part\n")


def test_a_wrf_experiment_runs_without_repeating_wrf_and_verifies():
    standin_wrf.install("site")
    Path("wrf/results/findings.json").unlink()
    earthmake("run", "wrf")
    warm, control = (pick(real.findings("wrf"), "temperature", experiment=name) for name in ("warm", "control"))
    assert warm["value"] - control["value"] == pytest.approx(standin_wrf.WARMING, abs=1e-3)
    assert standin_wrf.calls("site") == []
    for flags in ([], ["--upgrade"]):
        assert earthmake("verify", "wrf", "--reduced", *flags).stdout.startswith("wrf: verified in part\n")
