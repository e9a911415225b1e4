"""Reading in the jobs' own environments."""

from pathlib import Path

import pytest

from support import real
from support.archives import three_models_of_which_b_is_damaged
from support.files import GRIB_PLAN, write_grib
from support.quick import pick


def test_a_failed_run_names_the_file_and_the_way_on():
    three_models_of_which_b_is_damaged()
    real.earthmake("compile", "plan.yaml", "--data", "archive", "--out", "out")
    said = real.earthmake("run", "out", status=1).stderr
    assert "gn_200501-200912.nc cannot be read" in said and "--exclude B" in said
    real.earthmake("run", "out", "--exclude", "B")
    assert pick(real.findings("out"), "mean")["n"] == 2


def test_grib_and_a_table_in_their_environments():
    write_grib("era5.grib")
    Path("index.csv").write_text("model;ecs_K\nA;2,5\n")
    plan = GRIB_PLAN.replace("data:", "data:\n  ecs: {variable: ecs}").replace("[july]", "[july, ecs]")
    Path("plan.yaml").write_text(f"format: 1\nquestion: A test\n{plan}")
    real.earthmake("compile", "plan.yaml", "--data", "era5.grib", "--data", "index.csv", "--out", "out")
    real.earthmake("run", "out")
    assert [finding["value"] for finding in real.findings("out")] == pytest.approx([292, 2.5], abs=0.01)
