"""Whole analyses and figures as scripts, from plan to report."""

import json
import shutil
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from matplotlib.image import imread

import earthmake
from earthmake.commands.compile import compile_plan
from earthmake.runtime.core.errors import Declined
from support.fields import write_run
from support.quick import findings_of, pick, run_here
from support.sandbox import use_bubblewrap

EXAMPLE = Path(__file__).parents[2] / "examples" / "uncertainty_partition"
HEAD = """
data:
  runs: {variable: tas, experiment: historical, member: all}
steps:
  monthly: [from: runs, area_mean]
  yearly: [from: monthly, annual_mean]
"""
RED, BLUE = (1, 0, 0), (0, 0, 1)


@pytest.fixture(autouse=True)
def runs():
    """A has two members and no leap years. B has another member, and months of 30 days."""
    for dataset, member, level, calendar in [
        ("A", "r1i1p1f1", 280, "noleap"),
        ("A", "r2i1p1f1", 282, "noleap"),
        ("B", "r1i1p1f2", 285, "360_day"),
    ]:

        def signal(year, month, lat, lon, level=level):
            return level + 0.1 * (year - 2004.5) + 0 * (month + lat + lon)

        write_run("data", signal, dataset, member=member, calendar=calendar)


def run(code, plan):
    Path("mine.py").write_text(code)
    return findings_of(HEAD + plan, "data", out=Path("out").absolute())


def values(found, name):
    return {" ".join(map(str, row["labels"].values())): round(row["value"], 4) for row in found if row["name"] == name}


def share_of(colour, name):
    return np.isclose(imread(f"out/results/figures/{name}.png")[..., :3], colour, atol=0.02).all(-1).mean()


def test_the_whole_value_gives_several_results_with_nothing_declared():
    code = """
def f(tas):
    each = tas.weighted(tas.days).mean("time").mean("member")
    return {"spread": each.std("dataset").assign_attrs(difference=True), "each": each}
"""
    plan = """
  both: [from: monthly, script: {file: mine.py, function: f, together: true, results: [spread, each]}]
  in_celsius: [from: spread, convert: {to: degC}]
  mean: [from: each, ensemble_mean: {over: dataset}]
findings: [each, in_celsius, mean]
figures:
  bars: [from: each, bars]
"""
    found = run(code, plan)
    assert values(found, "each") == {"A historical": 281, "B historical": 285}
    assert values(found, "in_celsius") == {"historical": 2} and values(found, "mean") == {"historical": 283}


def test_declared_keys_are_checked_before_any_job():
    code = "def f(tas):\n    return tas.mean(['member', 'time'])\n"
    step = "  mean: [from: yearly, script: {file: mine.py, function: f, together: true, gives: {dims: [dataset]}}"
    assert values(run(code, step + "]\nfindings: [mean]"), "mean") == {"A": 281, "B": 285}
    with pytest.raises(Declined, match=r"plan.yaml:\d+: trend for A, B: It needs data with a time"):
        run(code, step + ", trend]\nfindings: [mean]")
    with pytest.raises(Declined, match=r"mine.py, line 2: f returned the dimensions \['dataset', 'experiment'\]"):
        run(code, step.replace("[dataset]", "[]") + "]\nfindings: [mean]")


def test_over_gives_a_call_for_each_of_the_other_keys_and_inputs_come_whole():
    code = """
def f(tas, other, offset):
    assert tas.dims == ("dataset", "time") and other.dims == ("dataset", "experiment", "member", "time")
    return tas.mean() - other.sel(dataset="B").mean() + offset
"""
    plan = """
  gap:
    - from: yearly
    - script:
        {file: mine.py, function: f, together: true, over: dataset, inputs: {other: monthly}, parameters: {offset: 10}}
findings: [gap]
"""
    assert values(run(code, plan), "gap") == {"historical": 283 - 285 + 10}


def test_one_item_comes_with_its_keys():
    code = "def f(tas):\n    return {'number': int(tas.attrs['member'][1]), 'mean': tas.mean()}\n"
    plan = "  own: [from: yearly, script: {file: mine.py, function: f, results: {number: {units: '1'}, mean: {}}}]\n"
    found = run(code, plan + "findings: [number, mean]")
    assert pick(found, "number", member="r2i1p1f1")["value"] == 2 and pick(found, "number", dataset="B")["units"] == "1"
    assert pick(found, "mean", dataset="B")["value"] == pytest.approx(285)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return helper(tas)", r"mine.py, line 5: return helper\(tas\)\nmine.py, line 2: .*\nKeyError"),
        ("raise SystemExit(0)", "mine.py, line 5: raise SystemExit"),
        ("tas.mean()", "mine.py, line 4: f returned nothing"),
        ("return 'warm'", "mine.py, line 5: f returned a str"),
        ("return tas, tas", "mine.py, line 5: f returned a tuple"),
        ("return tas.values", "mine.py, line 5: f returned an array whose dimensions have no names"),
        ("return {'area': tas}", "mine.py, line 5: f returned a result named area"),
        ("return tas.sel(time=slice('1900', '1901'))", "mine.py, line 5: f returned an empty array"),
        ("return tas.resample(time='5YS').mean()", "mine.py, line 5: f changed the time axis"),
        ("return tas.assign_attrs(units='warmth')", "mine.py, line 5: f returned a result that cannot be used"),
    ],
)
def test_a_faulty_step_is_named_with_its_line(body, said):
    code = f"def helper(tas):\n    return tas.sel(dataset='C')\n\ndef f(tas):\n    {body}\n"
    with pytest.raises(Declined, match=said):
        run(code, "  own: [from: yearly, script: {file: mine.py, function: f, together: true}]\nfindings: [own]")


def test_what_does_not_fit_an_undeclared_result_is_declined_by_its_job():
    code = "def f(tas):\n    return tas.mean('time')\n"
    step = "  own: [from: yearly, script: {file: mine.py, function: f, together: true}"
    with pytest.raises(Declined, match="Unknown dataset 'C'"):
        run(code, step + ", select: {dataset: [A, C]}]\nfindings: [own]")
    with pytest.raises(Declined, match="series: It needs data with a time"):
        run(code, step + "]\nfigures:\n  lines: [from: own, series]")


def test_undeclared_means_of_different_periods_are_not_averaged():
    write_run("data", lambda year, month, lat, lon: 290.0, "C", years=(1950, 1959))
    step = "  own: [from: yearly, script: {file: mine.py, function: f}, ensemble_mean: {over: dataset}]"
    with pytest.raises(Declined, match=r"plan.yaml:\d+: The items are of different periods"):
        run("def f(tas):\n    return tas.mean()\n", step + "\nfindings: [own]")


FIGURES = """
import matplotlib.pyplot as plt
from earthmake import draw

def block(tas, colour):
    assert plt.rcParams["font.size"] == 8 and tas.sizes["dataset"] == 2
    figure, ax = plt.subplots()
    ax.fill_between([0, 1], 1, color=colour)
    ax.set(xlabel="Across", ylabel="Up $^2$")
    return figure

def ours(tas):
    figure, (left, right) = plt.subplots(1, 2)
    draw.series(tas, ax=left, overlay=tas.mean("member").mean("dataset"))
    draw.bars(tas.mean("time"), ax=right)
    assert sorted(round(line.get_ydata().mean()) for line in left.lines) == [280, 282, 283, 285]
    return figure
"""
WITH_PANELS = """
figures:
  alone:
    - from: yearly
    - script: {file: mine.py, function: block, parameters: {colour: red}, width: single,
               title: Red, caption: 'Red {scope}.'%s}
  own: [from: yearly, script: {file: mine.py, function: block, parameters: {colour: blue}, title: Blue%s}]
  lines: [from: yearly, series]
  both: [from: [lines, own], panels]
"""


@pytest.mark.parametrize("author", ["", ", written_by: a/model"])
def test_a_figure_is_saved_and_captioned_and_can_be_a_panel(author, monkeypatch):
    if author:
        use_bubblewrap(monkeypatch)
    run(FIGURES, WITH_PANELS % (author, author))
    assert share_of(RED, "alone") > 0.4 and 0.12 < share_of(BLUE, "both") < 0.45
    both = imread("out/results/figures/both.png")
    assert not np.isclose(both[:, : both.shape[1] // 2, :3], BLUE, atol=0.02).all(-1).any()
    assert imread("out/results/figures/alone.png").shape[1] == pytest.approx(both.shape[1] * 89 / 183, abs=2)
    assert "historical, 2000-2009)." in Path("out/results/report.html").read_text()
    assert len(Path("out/results/figures/alone.csv").read_text().splitlines()) == 1 + 3 * 10


@pytest.mark.parametrize(("given", "drawn"), [("", ""), (", title: 'Red in {period}'", "Red in 2000-2009")])
def test_a_figure_has_the_title_that_the_plan_gives_and_no_other(given, drawn, monkeypatch):
    titles = []
    monkeypatch.setattr(
        "matplotlib.figure.Figure.savefig",
        lambda figure, path, **_: (titles.append(figure.get_suptitle()), Path(path).touch()),
    )
    script = f"file: mine.py, function: block, parameters: {{colour: red}}{given}"
    run(FIGURES, f"figures:\n  alone: [from: yearly, script: {{{script}}}]")
    assert titles == [drawn]


def test_our_figures_are_drawn_on_given_axes_and_the_bundle_carries_them():
    run(FIGURES, "figures:\n  two: [from: yearly, script: {file: mine.py, function: ours}]")
    carried = json.loads(Path("out/scripts/imports.json").read_text())["draw_two"]
    assert "scripts/packages/earthmake/draw.py" in carried
    assert not json.loads(Path("out/manifest.json").read_text())["question_is_outdated"]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return figure", "mine.py, line 4: f drew nothing"),
        ("ax.plot([float('nan')] * 2); return figure", "mine.py, line 4: f drew nothing"),
        ("ax.plot([1, 2])", "mine.py, line 2: f returned nothing"),
        ("return ax", "mine.py, line 4: f returned a Axes"),
        ("ax.plot([1, 2], [1])", r"mine.py, line 4: ax.plot.*\nValueError"),
        ("ax.plot([1, 2]); ax.set_title('$\\\\nosuch$'); return figure", r"mine.py, line 4:\nValueError"),
    ],
)
def test_a_faulty_figure_is_named_with_its_line(body, said):
    code = f"import matplotlib.pyplot as plt\ndef f(tas):\n    figure, ax = plt.subplots()\n    {body}\n"
    with pytest.raises(Declined, match=said):
        run(code, "figures:\n  own: [from: yearly, script: {file: mine.py, function: f}]")


def test_a_models_whole_analysis_runs_in_the_sandbox(monkeypatch):
    use_bubblewrap(monkeypatch)
    code = """
import xarray as xr
def f(tas):
    each = tas.mean(["member", "time"])
    return xr.Dataset({"each": each, "top": each.max("dataset")})
"""
    plan = """
  own:
    - from: yearly
    - script:
        file: mine.py
        function: f
        together: true
        results: [each, top]
        written_by: a/model
        test: 'def test(function): pass'
findings: [top]
"""
    assert values(run(code, plan), "top") == {"historical": 285}
    with pytest.raises(Declined, match=r"mine.py, line 5: return .*\nValueError"):
        run(code.replace('"dataset"', '"model"'), plan)


def separate_partition(folder):
    """Hawkins and Sutton's shares in 2090, from the files with NumPy alone."""
    years, fits, noise = np.arange(1950, 2100), [], []
    for model in sorted(folder.iterdir()):
        for scenario in ("ssp126", "ssp245", "ssp370", "ssp585"):
            sums, days = np.zeros(2101), np.zeros(2101)
            for path in (*model.glob("*historical*"), *model.glob(f"*{scenario}*")):
                with netCDF4.Dataset(path) as file:
                    dates = netCDF4.num2date(file["time"][:], file["time"].units, file["time"].calendar)
                    for date, value in zip(dates, file["tas"][:].ravel(), strict=True):
                        sums[date.year] += float(value) * date.daysinmonth
                        days[date.year] += date.daysinmonth
            annual = sums[years] / days[years]
            fit = np.polynomial.Polynomial.fit(years, annual, 4)
            fits.append(fit(2090) - fit(np.arange(1995, 2015)).mean())
            noise.append(np.convolve(annual - fit(years), np.ones(10) / 10, "valid"))
    warming = np.reshape(fits, (6, 4))
    parts = np.array([warming.var(0).mean(), warming.mean(0).var(), np.reshape(noise, (6, -1)).var(1).mean()])
    return 100 * parts / parts.sum()


def test_the_example_partition_agrees_with_a_separate_computation(shared):
    assert len((EXAMPLE / "plan.yaml").read_text().splitlines()) < 30
    shutil.copytree(EXAMPLE, "example")
    found = run_here(compile_plan(Path("example/plan.yaml"), Path("out").absolute(), [shared / "scenarios"]))
    shares = [
        pick(found, "share_in_2090", source=name)["value"] for name in ("Model", "Scenario", "Internal variability")
    ]
    assert shares == pytest.approx(separate_partition(shared / "scenarios"), rel=1e-4)
    assert earthmake.load("out", "share").sel(source="Model", time="2090").item() == pytest.approx(shares[0])
    assert share_of((0, 0x9E / 255, 0x73 / 255), "uncertainty") > 0.1
