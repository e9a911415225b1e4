"""`earthmake.load` and `earthmake.save`, and edits of the scripts that a bundle copied."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

import earthmake
from earthmake.bundle.audit.record import write_record
from earthmake.cli import main
from support import released
from support.fields import write_run
from support.quick import pick, run_here

PLAN = """
format: 1
question: A test
data:
  tas: {variable: tas, experiment: historical}
steps:
  fields: [{from: tas}, annual_mean]
  yearly: [{from: fields}, area_mean]
  warmth: [{from: yearly}, time_mean]
  mean: [{from: warmth}, {ensemble_mean: {over: dataset}}]
  scaled: [{from: yearly}, {script: {file: mine.py, function: scaled}}]
  unused: [{from: warmth}, {select: {dataset: B}}]
findings: [mean, scaled]
"""
SCRIPT = "def scaled(data):\n    return 2 * data\n"


@pytest.fixture
def compiled():
    for dataset, base in (("A", 280.0), ("B", 290.0)):
        write_run(
            Path("data"), lambda year, month, lat, lon, base=base: base + year - 2000, dataset, years=(2000, 2002)
        )
    Path("plan.yaml").write_text(PLAN)
    Path("mine.py").write_text(SCRIPT)
    return earthmake.compile("plan.yaml", out="bundle", data="data")


@pytest.fixture
def bundle(compiled):
    run_here(compiled)
    return compiled


def test_every_step_loads_and_no_field_in_time_is_stored(bundle):
    assert {file.stem for file in bundle.glob("work/*.nc")} == {"yearly", "warmth", "mean", "scaled"}
    loaded = {step: earthmake.load(bundle, step) for step in ("tas", "fields", "yearly", "warmth", "mean", "unused")}
    assert loaded["tas"].sizes["time"] == 36
    assert np.allclose(loaded["fields"].sel(dataset="B").isel(time=2), 292)
    assert loaded["yearly"].sel(dataset="A").squeeze().values == pytest.approx([280, 281, 282])
    assert loaded["warmth"].squeeze().values == pytest.approx([281, 291], abs=0.01)
    assert loaded["unused"].item() == pytest.approx(291, abs=0.01)
    assert loaded["mean"].item() == earthmake.findings(bundle).query("name == 'mean'")["value"].item()
    assert (loaded["mean"].name, loaded["mean"].attrs["units"]) == ("mean", "K")


def test_a_work_file_opens_in_xarray_and_tells_its_history(bundle):
    with xr.open_dataset(bundle / "work" / "warmth.nc") as file:
        assert file["tas_B"].item() == pytest.approx(291, abs=0.01)
        assert file.attrs["history"].splitlines()[1:] == [
            "tas: read from A, B",
            "fields, from tas: annual_mean",
            "yearly, from fields: area_mean",
            "warmth, from yearly: time_mean",
        ]


def test_a_step_is_saved_for_other_programs_and_overwrites_nothing(bundle):
    with xr.open_dataset(earthmake.save(bundle, "fields", "fields.nc")) as file:
        assert np.allclose(file["tas_A"].sel(time="2001"), 281)
    with pytest.raises(earthmake.Declined, match="exists"):
        earthmake.save(bundle, "yearly", "fields.nc")


def test_an_unknown_step_gets_the_nearest_name(bundle):
    with pytest.raises(earthmake.Declined, match=r"'yerly'.*yearly"):
        earthmake.load(bundle, "yerly")


@pytest.mark.parametrize("step", ["mean", "fields"])
def test_a_bundle_that_has_not_run_says_so(compiled, step):
    with pytest.raises(earthmake.Declined, match=f"{step} has not been computed.*earthmake run"):
        earthmake.load(compiled, step)


def test_an_edited_plan_gives_no_old_value_before_or_after_it_is_compiled(bundle):
    (bundle / "plan.yaml").write_text(PLAN.replace("experiment: historical", "experiment: historical, dataset: B"))
    with pytest.raises(earthmake.Declined, match="was edited"):
        earthmake.load(bundle, "mean")
    earthmake.compile(bundle / "plan.yaml", out=bundle)
    with pytest.raises(earthmake.Declined, match="out of date"):
        earthmake.load(bundle, "mean")


def test_an_edited_script_outdates_only_what_rests_on_it(bundle):
    (bundle / "mine.py").write_text(SCRIPT.replace("2", "3"))
    with pytest.raises(earthmake.Declined, match=r"out of date, since mine\.py"):
        earthmake.load(bundle, "scaled")
    assert earthmake.load(bundle, "mean").item() == pytest.approx(286, abs=0.01)


@pytest.mark.parametrize("recorded", [False, True])
@pytest.mark.parametrize("step", ["mean", "fields"])
def test_replaced_data_outdate_a_value(bundle, step, recorded):
    if recorded:
        write_record(bundle, {})
    write_run(Path("data"), lambda year, month, lat, lon: 300.0 + 0 * year, "A", years=(2000, 2002))
    with pytest.raises(earthmake.Declined, match=r"out of date, since .*tas_Amon_A"):
        earthmake.load(bundle, step)


def test_a_recorded_bundle_loads_without_its_work_its_times_or_its_data(bundle):
    write_record(bundle, {})
    shutil.rmtree(bundle / "work")
    shutil.rmtree("data")
    os.utime(bundle / "mine.py")
    assert earthmake.load(bundle, "warmth").squeeze().values == pytest.approx([281, 291], abs=0.01)
    with pytest.raises(earthmake.Declined, match="needs the raw data"):
        earthmake.load(bundle, "fields")


def test_what_the_release_wrote_loads_with_the_numbers_of_its_findings():
    released.extract_bundles()
    found = earthmake.findings("question").query("name == 'trend' and dataset == 'B'")
    trend = earthmake.load("question", "trend").sel(dataset="B")
    assert (trend.item(), trend["low"].item()) == (found["value"].item(), found["low"].item())
    assert main(["unpack", str(released.EXPORT), "--out", "copy", "--data", "data"]) == 0
    xr.testing.assert_identical(earthmake.load("copy", "yearly"), earthmake.load("script", "yearly"))
    assert earthmake.load("wrf", "temperature").notnull().all()


def test_an_edit_of_the_original_script_is_pointed_out_until_it_is_compiled(bundle, capsys):
    def status():
        main(["status", "bundle"])
        return capsys.readouterr().out

    (bundle / "mine.py").write_text(SCRIPT + "# only the copy\n")
    earthmake.compile(bundle / "plan.yaml", out=bundle)
    assert "older copy" not in status()
    Path("mine.py").write_text(SCRIPT.replace("2", "3"))
    assert f"older copy of {Path('mine.py').absolute()}" in (said := status())
    assert main(said.partition("Take it in with: earthmake ")[2].split()) == 0
    assert "older copy" not in status()
    assert pick(run_here(bundle), "scaled", dataset="A", year=2000)["value"] == pytest.approx(840)
    with_paths = [file.name for file in bundle.rglob("*") if file.is_file() and bytes(Path.cwd()) in file.read_bytes()]
    assert with_paths == ["config.yaml"]
