"""The examples in the documentation of 0.1.0 still work, on generated data."""

import shlex
import textwrap
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

from earthmake import cli
from earthmake.config import yamlfile
from earthmake.config.settings import load_settings
from earthmake.evaluation.tasks import read_tasks
from earthmake.plan.graph import build_graph
from earthmake.plan.problems import Problems
from earthmake.plan.schema import Plan
from earthmake.plan.sources import form_of
from support.fields import write_field, write_run
from support.quick import findings_of, pick, run_here
from support.released import COMMANDS, EXAMPLES
from support.sandbox import use_bubblewrap

pytestmark = pytest.mark.usefixtures("blank_figures")
RUNS = "data:\n  runs: {variable: tas, experiment: historical}\n"
GLOBAL_TAS = "steps:\n  global_tas: [from: runs, area_mean, annual_mean]\n"
SCENARIOS = {"ssp126": 2, "ssp585": 5}  # K above the time before 1970


def warming(rate, start=280):
    """Steady until 1970, and then this many K a decade."""
    return lambda year, month, *_: start + rate / 10 * np.maximum(year + (month - 0.5) / 12 - 1970, 0)


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """CMIP6 runs of three models that warm by 0.3 K a decade, and observations that warm by 0.2."""
    folder, grid = tmp_path_factory.mktemp("archive"), {"lat": np.arange(-82.5, 90, 15), "lon": [60, 180, 300]}
    for dataset in ("CESM2", "MIROC6", "CanESM5"):
        write_run(folder / "CMIP6", warming(0.3), dataset, years=(1850, 2014), **grid)
        for experiment, kelvins in SCENARIOS.items():
            write_run(
                folder / "CMIP6", lambda *_, k=kelvins: 280.0 + k, dataset, experiment, years=(2015, 2100), **grid
            )
    field = write_field(tmp_path_factory.mktemp("field") / "field.nc", warming(0.2, start=0), years=(1970, 2020))
    series = xr.load_dataset(field, decode_times=False).isel(lat=0, lon=0, drop=True)
    series.assign_attrs(title="HadCRUT.5").to_netcdf(
        folder / "HadCRUT.5.0.2.0.analysis.summary_series.global.monthly.nc"
    )
    return folder


@pytest.fixture
def in_process(monkeypatch):
    monkeypatch.setattr("earthmake.commands.run.run_bundle", lambda bundle, *_, **__: run_here(bundle))


def command(line, archive):
    """Run a documented command line, with its placeholders pointed at the generated data."""
    line = line.replace("/path/to/CMIP6", str(archive / "CMIP6")).replace("/pool/CMIP6", str(archive / "CMIP6"))
    line = line.replace("/path/to/HadCRUT.nc", str(next(archive.glob("HadCRUT*"))))
    assert cli.main(shlex.split(line, comments=True)[1:]) == 0


def steps(name):
    return EXAMPLES[name].removeprefix("steps:\n")


@pytest.mark.parametrize("line", COMMANDS)
def test_each_command_line_is_understood(line):
    arguments = cli._parse(shlex.split(line, comments=True)[1:])
    assert arguments.flags == []


def test_the_commands_of_the_readme(archive, in_process, capsys):
    for line in EXAMPLES["README 2"].splitlines()[:3]:  # the system tests verify
        command(line, archive)
    assert "5 K" in Path("results/warming/results/answer.txt").read_text().replace("5.00", "5")
    command(EXAMPLES["data 4"].splitlines()[0].removeprefix("$ "), archive)
    assert "CESM2" not in Path("results/warming/results/findings.json").read_text().replace("CESM2:", "")
    assert "by hand" not in capsys.readouterr().out


def test_the_python_example(archive, in_process):
    *statements, last = EXAMPLES["api 1"].replace("/path/to/CMIP6", str(archive / "CMIP6")).splitlines()
    names = {}
    exec("\n".join(statements), names)
    trends = eval(last, names)
    assert dict(zip(trends["dataset"], trends["value"], strict=True)) == pytest.approx(
        dict.fromkeys(["CESM2", "MIROC6", "CanESM5"], 0.3), abs=1e-3
    )


def test_the_whole_plan(archive, in_process):
    Path("plan.yaml").write_text(EXAMPLES["plans 1"])
    for line in EXAMPLES["plans 2"].splitlines():
        command(line, archive)
    found = yamlfile.parse(Path("results/warming/results/findings.json").read_text()).data
    for experiment, kelvins in SCENARIOS.items():
        assert pick(found, "mean_warming", experiment=experiment)["value"] == pytest.approx(kelvins)
    assert pick(found, "trend_bias", dataset="MIROC6")["value"] == pytest.approx(0.1, abs=1e-3)


def test_the_script_steps(archive, monkeypatch):
    use_bubblewrap(monkeypatch)
    Path("steps").mkdir()
    Path("steps/extremes.py").write_text(EXAMPLES["plans 3"])
    plan = RUNS + GLOBAL_TAS + steps("plans 4") + textwrap.indent(EXAMPLES["agents 1"], "  ")
    found = findings_of(plan + "findings: [warmest_years, peak]", archive / "CMIP6")
    assert pick(found, "warmest_years", dataset="CESM2")["value"] == pytest.approx(280 + 0.03 * 42.5, abs=1e-3)
    assert pick(found, "peak", dataset="CESM2")["value"] == pytest.approx(6.85 + 0.03 * 44.5, abs=1e-3)


def test_the_figures(archive):
    findings_of(
        RUNS.replace("historical", "historical, dataset: CESM2") + EXAMPLES["figures 1"], archive, out=Path("out")
    )
    assert [path.name for path in Path("out/results/figures").glob("*.png")] == ["figure_1.png"]


def test_the_composites():
    def is_warm(year):
        return year % 5 == 2

    years, grid = (1950, 2009), {"lat": [-2.5, 2.5], "lon": np.arange(192.5, 240, 5)}
    write_run(
        "data",
        lambda y, m, *_: 27.0 + 2 * is_warm(y + (m > 6)),
        table="Omon",
        variable="tos",
        units="degC",
        years=years,
        **grid,
    )
    write_run("data", lambda y, *_: 3.0 + is_warm(y), variable="pr", units="mm day-1", years=years, **grid)
    plan = "data: {sst: {variable: tos}, rain: {variable: pr}}\n" + EXAMPLES["variability 1"]
    for name in ("next_summer", "summer_before"):
        plan += f"  {name}_mean: [from: {name}, area_mean, convert: {{to: mm day-1}}]\n"
    found = findings_of(plan + "findings: [next_summer_mean, summer_before_mean]", "data")
    # One summer in five is wetter by 1 mm a day.
    assert pick(found, "next_summer_mean")["value"] == pytest.approx(0.8, abs=0.01)
    assert pick(found, "summer_before_mean")["value"] == pytest.approx(-0.2, abs=0.01)


def as_step(name):
    return "steps:\n  one:\n    - from: runs\n" + textwrap.indent(EXAMPLES[name], "    ")


@pytest.mark.parametrize(
    "part",
    [
        *(
            EXAMPLES[name]
            for name in ("data 2", "esmvalcore 1", "fetching 1", "studies 2", "wrf 1", "wrf-diagnostics 2")
        ),
        as_step("esmvalcore 2"),
        as_step("regions 1"),
    ],
    ids=range(8),
)
def test_the_plans_that_need_other_data_a_service_or_an_environment_are_well_formed(part):
    least = {"format": 1, "question": "A test", "data": {name: {"variable": "tas"} for name in ("runs", "observed")}}
    problems = Problems(yamlfile.parse(part))
    plan = Plan.model_validate(least | problems.document.data)
    for entry in plan.data.values():
        form_of(entry).model.model_validate(entry)
    build_graph(plan, problems)
    assert problems.found == []


@pytest.mark.parametrize(
    ("name", "holds"),
    [
        ("settings 1", lambda settings: settings.data == [Path("/path/to/CMIP6")] and "pole" in settings.questions),
        ("agents 2", lambda settings: settings.model == "anthropic/NAME" and settings.agents.caps.calls == 60),
        ("studies 3", lambda settings: settings.agents.debate.rounds == 4),
        ("library 1", lambda settings: settings.library == Path.home() / "group" / "earthmake-library"),
        ("data 3", lambda settings: settings.variables["hfls"].aliases == ["-LE"]),
    ],
)
def test_the_settings(name, holds, caplog):
    Path("config.yaml").write_text(EXAMPLES[name])
    assert holds(load_settings())
    assert not caplog.records


def test_the_file_of_questions():
    Path("questions.yaml").write_text(EXAMPLES["accuracy 2"])
    assert [task.id for task in read_tasks(Path("questions.yaml"))] == ["warming", "too-late"]
