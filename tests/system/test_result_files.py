"""Result files under the programs that people open them with."""

import subprocess
from pathlib import Path

import pytest

from earthmake.runtime.io import store
from support import ops
from support.geo import cdo  # noqa: F401
from support.result_files import KINDS, of_datasets


@pytest.mark.parametrize("kind", KINDS)
def test_the_ioos_checker_finds_no_error(kind):
    runner = pytest.importorskip("compliance_checker.runner")
    runner.CheckSuite.load_all_available_checkers()
    store.write_for_others(Path("value.nc"), of_datasets(*KINDS[kind]()))
    for file in Path().rglob("*.nc"):
        passed, crashed = runner.ComplianceChecker.run_checker(str(file), ["cf:1.8"], 0, "lenient")
        assert (passed, crashed) == (True, False)


@pytest.mark.usefixtures("cdo")
@pytest.mark.parametrize("kind", ["calendars", "grids", "depths", "curvilinear", "unstructured", "wrf"])
def test_cdo_gives_the_same_area_means(kind):
    value = of_datasets(*KINDS[kind]())
    store.write_for_others(Path("value.nc"), value)
    for item, file in zip(value, sorted(Path().glob("value.items/*.nc")) or ["value.nc"], strict=True):
        chosen = f"-selname,{item.data.attrs.get('variable', 'value')}"
        printed = subprocess.check_output(["cdo", "-s", "outputf,%.6f", "-fldmean", chosen, file], text=True)
        means = ops.area_mean(item.data).transpose("time", ..., missing_dims="ignore")
        assert list(map(float, printed.split())) == pytest.approx(means.values.ravel(), abs=1e-4)
