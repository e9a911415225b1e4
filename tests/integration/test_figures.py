"""Figures and titles in whole plans."""

import csv
import json
from pathlib import Path

import pytest

from earthmake.commands import library
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.io import store
from support.fields import write_run
from support.quick import findings_of

PLAN = """
data:
  runs: {variable: tas}
steps:
  yearly: [from: runs, area_mean, annual_mean]
  rate: [from: yearly, trend]
  fields: [from: runs, annual_mean, trend]
  marks: [from: fields, significant]
findings: [rate]
figures:
"""


@pytest.fixture
def runs(tmp_path):
    for name, slope in (("A", 0.02), ("B", 0.05)):
        write_run(tmp_path / "data", lambda y, m, lat, lon, s=slope: 280 + s * (y - 2000) + 0 * lat * lon, name)
    return tmp_path / "data"


def test_panels_are_saved_as_one_figure_with_their_data(runs):
    figures = """
  lines: [from: yearly, series]
  rates: [from: rate, bars]
  both: [from: [lines, rates], panels: {width: single}]
  maps: [from: fields, map: {stipple: marks}]
"""
    findings_of(PLAN + figures, runs, out=Path("out").absolute())
    folder = Path("out/results/figures")
    assert {path.name for path in folder.iterdir()} == {"both.png", "both.csv", "maps.png", "maps.nc"}
    assert int.from_bytes((folder / "both.png").read_bytes()[16:20]) == pytest.approx(89 / 25.4 * 300, abs=1)
    rows = [row for row in csv.DictReader((folder / "both.csv").read_text().splitlines()) if row["panel"] == "b"]
    assert {row["dataset"]: float(row["value"]) for row in rows} == pytest.approx({"A": 0.2, "B": 0.5})
    assert store.read([folder / "maps.nc"])[0].where(dataset="B").items[0].data.values == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("figure", "cause"),
    [
        ("[from: [yearly], panels]", "Unknown figure 'yearly'"),
        ("[from: [yearly, rate], anomaly, series]", "Only a built-in figure can follow"),
        ("[from: yearly, series: {limits: [2, 1]}]", "from low to high"),
        ("[from: yearly, series: {width: wide}]", "Unknown width"),
        ("[from: fields, map: {stipple: fields}]", "ones and zeros"),
        ("[from: fields, map: {levels: [1, 0]}]", "numbers that rise"),
        ("[from: fields, map: {outline: atlantis}]", "Unknown region"),
        ("[from: yearly, series: {colours: {C: red}}]", "Unknown key"),
        ("[from: yearly, series: {colours: {A: rde}}]", "no colour"),
        ("[from: yearly, series: {dpi: 100000}]", "from 50 to 1200"),
        ("[from: yearly, hovmoller]", "zonal_mean"),
        ("[from: [rate, yearly], table]", "single numbers"),
    ],
)
def test_figures_that_cannot_be_drawn_are_declined(runs, figure, cause):
    with pytest.raises(Declined, match=cause):
        findings_of(f"{PLAN}  figure: {figure}", runs)


@pytest.mark.usefixtures("blank_figures")
def test_findings_with_no_title_are_told_apart_by_what_they_are(runs):
    plan = """
data: {runs: {variable: tas}}
steps:
  summers: [from: runs, select: {period: 2001/2009, region: tropics}, area_mean, seasonal_mean: {season: JJA}]
  rate: [from: summers, trend]
  a: [from: rate, ensemble_mean: {over: dataset}]
  b: [from: rate, ensemble_statistic: {over: dataset, statistic: max}]
  c: [from: summers, time_max, ensemble_statistic: {over: dataset, statistic: median}]
  own: [from: summers, script: {function: f, code: "def f(data): return data.size", gives: {dims: [], units: "1"}}]
findings: {a: "", b: "", c: "", own: "", rate: "How fast {variable} rose in {season}"}
"""
    findings_of(plan, runs, out=Path("out").absolute())
    titles = [line.partition(":")[0] for line in Path("out/results/answer.txt").read_text().lower().splitlines()]
    scope = "(tropics, historical, jja, 2001-2009)"
    assert titles[:9] == [
        f"multi-model mean trend of near-surface air temperature {scope}",
        f"multi-model maximum trend of near-surface air temperature {scope}",
        f"multi-model median maximum near-surface air temperature {scope}",
        *(f"own {scope}", "  a", "  b"),
        "how fast near-surface air temperature rose in jja; in brackets, 95% confidence interval, allowing for "
        "autocorrelation",
        *("  a", "  b"),
    ]


@pytest.mark.usefixtures("blank_figures")
def test_each_curve_has_its_own_label_in_the_csv_and_the_caption_names_the_data(runs):
    plan = """
data: {runs: {variable: tas}}
steps:
  yearly: [from: runs, select: {region: tropics}, area_mean, annual_mean]
  only_a: [from: yearly, select: {dataset: A}]
  smooth: [from: only_a, running_mean: {steps: 3}]
  mean: [from: yearly, ensemble_mean: {over: dataset}]
figures:
  own: [from: only_a, series: {overlay: smooth}]
  all: [from: mean, series]
"""
    findings_of(plan, runs, out=Path("out").absolute())
    with Path("out/results/figures/own.csv").open() as file:
        assert len({row["label"] for row in csv.DictReader(file)}) == 2
    captions = json.loads(Path("out/work/draw_own.json").read_text())["captions"]
    assert captions["own"].endswith("air temperature (tropics, historical, 2000-2009). Data: A (historical).")
    assert captions["all"].endswith("Data: A and B (historical).")


@pytest.mark.usefixtures("blank_figures")
def test_a_ratio_of_sums_is_named_after_its_step(runs):
    plan = """
data: {runs: {variable: tas}}
steps:
  yearly: [from: runs, area_mean, annual_mean, anomaly]
  noise: [from: yearly, variability]
  signal: [from: yearly, time_max]
  total: [from: noise, add: {other: signal, match: [dataset]}]
  internal_share: [from: noise, divide: {other: total, match: [dataset]}]
findings: [internal_share]
"""
    findings_of(plan, runs, out=Path("out").absolute())
    assert Path("out/results/answer.txt").read_text().startswith("Internal share")


@pytest.mark.usefixtures("blank_figures")
def test_a_style_sheet_stays_with_an_accepted_plan(runs):
    Path("ours.mplstyle").write_text("font.size: 7\n")
    findings_of(f"style: ours.mplstyle\n{PLAN}  lines: [from: yearly, series]", runs, out=Path("out").absolute())
    entry = library.add(Path("library").absolute(), Path("out").absolute())
    assert (entry.folder / "ours.mplstyle").read_text() == "font.size: 7\n"
