"""The examples of figures for a paper, on the real data."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

import earthmake
from earthmake.commands.compile import compile_plan
from support.quick import pick, run_here

EXAMPLES = Path(__file__).parents[2] / "examples"
FIGURES = Path("out/results/figures")


def run(name, data):
    shutil.copytree(EXAMPLES / name, "example")
    return run_here(compile_plan(Path("example/plan.yaml"), Path("out").absolute(), [data]))


def test_the_evaluation_of_sea_surface_temperature(shared):
    findings = run("sst_evaluation", shared / "sst-climatology")
    assert pick(findings, "rmse", dataset="GFDL-ESM4")["value"] == pytest.approx(0.841, abs=0.002)
    loaded = earthmake.load("out", "rmse").sel(dataset="GFDL-ESM4")
    assert loaded.item() == pick(findings, "rmse", dataset="GFDL-ESM4")["value"]
    table = (FIGURES / "scores.tex").read_text("utf-8")
    assert "GFDL-ESM4 & 1 & 0.84 &" in table and "E3SM-1-0 & 18 & 1.27 &" in table
    assert all((FIGURES / name).exists() for name in ("bias_maps.png", "errors.png", "scores.html"))


def test_the_projection_for_a_journal(shared):
    findings = run("journal_figure", shared / "scenarios")
    with (FIGURES / "projection.csv").open(encoding="utf-8") as file:
        (bar,) = (row for row in csv.DictReader(file) if (row["panel"], row["label"]) == ("c", "CanESM5, SSP5-8.5"))
    assert float(bar["value"]) == pick(findings, "late", dataset="CanESM5", experiment="ssp585")["value"]
    assert float(bar["value"]) == pytest.approx(6.97, abs=0.01)  # reference/warming_hauser.csv
    loaded = earthmake.load("out", "late").sel(dataset="CanESM5", experiment="ssp585", member="r1i1p1f1")
    assert loaded.item() == float(bar["value"])
    assert Image.open(FIGURES / "projection.png").width == pytest.approx(89 / 25.4 * 600, abs=1)
    assert "STIXGeneral" in (FIGURES / "projection.svg").read_text("utf-8")
    assert Path("out/journal.mplstyle").exists()
    caption = json.loads(Path("out/work/draw_projection.json").read_text())["captions"]["projection"]
    assert all(words in caption for words in ("air temperature", "2081-2100", "1850-1900", "CanESM5", "SSP5-8.5"))
