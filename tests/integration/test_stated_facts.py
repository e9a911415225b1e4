"""What a file does not say: the refusal shows a flag, pasting it gives the right answer, and the plan keeps it."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

import earthmake
from earthmake.cli import main
from earthmake.config import yamlfile
from earthmake.runtime.core.errors import Declined
from support import files
from support.quick import findings_of, pick, run_here

pytestmark = pytest.mark.usefixtures("blank_figures")
MEAN = "What is the mean temperature in 2001-2002?"


@pytest.fixture
def ask(capsys):
    """Type a question, and get its findings, or the flags that its refusal shows."""

    def typed(question, data, flags=""):
        status = main(["ask", question, "--data", str(data), "--out", "out", "--plan-only", *shlex.split(flags)])
        said = capsys.readouterr().err
        if status:
            return re.findall(r"--\w+ (?:'[^']+=[^']+'|\S+=[^\s,]+)", said) or said
        return run_here("out")

    return typed


def entries():
    return list(yamlfile.load(Path("out/plan.yaml"))["data"].values())


def monthly(path, heading, value):
    Path(path).parent.mkdir(exist_ok=True)
    rows = "".join(f"{year}-{month:02},{value}\n" for year in (2001, 2002) for month in range(1, 13))
    Path(path).write_text(f"date,{heading}\n{rows}")
    return path


@pytest.mark.parametrize(
    ("case", "flag", "right"),
    [("fahrenheit_unlabelled", "--units TMAX=degF", 278.1393), ("ghcn_tenths", "--units 'PRCP=0.1 mm'", 2.0014)],
)
def test_the_first_flag_shown_for_a_station_gives_its_planted_value(ask, shared, case, flag, right):
    folder = shared.parent / "cases" / case
    question = (folder / "question.txt").read_text()
    assert ask(question, folder / "data")[0] == flag
    assert ask(question, folder / "data", flag)[0]["value"] == pytest.approx(right, abs=0.01)


def test_a_name_and_then_units_are_asked_for_and_the_plan_stands_alone(ask):
    monthly("station.csv", "Reading", 50)
    assert ask(MEAN, "station.csv") == ["--variable Reading=tas"]
    assert "--units Reading=degF" in ask(MEAN, "station.csv", "--variable Reading=tas")
    found = ask(MEAN, "station.csv", "--variable Reading=tas --units Reading=degF")
    assert found[0]["value"] == pytest.approx(283.15)
    assert {"variable": "tas", "stored_as": "Reading", "units": "degF"}.items() <= entries()[0].items()
    assert findings_of(Path("out/plan.yaml").read_text(), "station.csv")[0]["value"] == pytest.approx(283.15)


def test_stated_units_do_not_overrule_a_file_that_has_its_own(ask):
    monthly("data/a.csv", "tas", 50)
    monthly("data/b.csv", "tas (degC)", 20)
    found = ask(MEAN, "data", "--units tas=degF")
    values = {row["labels"]["dataset"]: row["value"] for row in found if "dataset" in row["labels"]}
    assert values == pytest.approx({"a": 283.15, "b": 293.15})
    assert entries()[0]["given"] == [{"stored_as": "tas", "dataset": "a", "units": "degF"}]


def test_the_period_of_a_question_is_not_taken_for_the_dates_of_a_file(ask):
    Path("tas_degC.dat").write_text("".join(f"{year}\n" for year in range(10)))
    (flag,) = ask("What is the mean temperature in 2001-2010?", "tas_degC.dat")
    flag = flag.replace("FIRST/LAST", "1996/2005")
    assert "1996" in ask("What is the mean temperature in 2001-2010?", "tas_degC.dat", flag)
    assert ask(MEAN, "tas_degC.dat", flag)[0]["value"] == pytest.approx(273.15 + 5.5)
    assert entries()[0]["dates"] == "1996/2005"


def test_a_netcdf_file_gets_its_name_units_and_dates(ask):
    values = np.broadcast_to(np.repeat([41.0, 50, 50], 12)[:, None, None], (36, 6, 6))
    files.write("out167.nc", {"lat": files.LAT, "lon": files.LON, "var167": ("time lat lon", values, {})})
    flags = "--variable var167=tas --units degF --dates out167.nc=2000/ --frequency mon"
    assert ask(MEAN, "out167.nc", flags)[0]["value"] == pytest.approx(283.15)


def test_python_states_the_same():
    Path(monthly("station.csv", "Reading", 10)).write_text(Path("station.csv").read_text() + "2003-01,-1\n")
    said = {"variable": "Reading=tas", "units": {"tas": "degC"}, "missing": -1, "anomaly": "Reading"}
    earthmake.ask(MEAN, data="station.csv", out="out", plan_only=True, **said)
    assert run_here("out")[0]["value"] == pytest.approx(10)
    assert (entries()[0]["missing"], entries()[0]["anomaly"]) == ([-1], True)


def test_an_accepted_plan_does_not_state_its_units_for_other_files(ask, monkeypatch, tmp_path):
    monkeypatch.setenv("EARTHMAKE_HOME", str(tmp_path / "home"))
    ask(MEAN, monthly("old.csv", "tas", 50), "--units tas=degF")
    assert main(["library", "add", "out"]) == 0
    assert ask(MEAN, monthly("new.csv", "tas (degC)", 20))[0]["value"] == pytest.approx(293.15)


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ({"units": "TMAXX=degF"}, "Did you mean TMAX"),
        ({"units": "degF"}, "could mean any of pr, tasmax"),
        ({"units": "TMAX="}, "gives no value"),
        ({"dates": "2001/2002"}, "has its own"),
        ({"frequency": "mon"}, "--dates too"),
        ({"missing": "TMAX=none"}, "valid number"),
    ],
)
def test_a_flag_that_does_not_fit_is_named(said, cause):
    monthly("station.csv", "TMAX,PRCP", "50,1")
    with pytest.raises(Declined, match=cause):
        earthmake.ask(MEAN, data="station.csv", plan_only=True, **said)


def test_a_variable_with_no_units_is_no_pure_number():
    monthly("station.csv", "wetness", 75)
    plan = "data: {x: {variable: wetness%s}}\nsteps: {mean: [from: x, time_mean%s]}\nfindings: [mean]"
    mean = pick(findings_of(plan % ("", ""), "station.csv"), "mean")
    assert (mean["value"], mean["units"]) == (75, "unknown")
    with pytest.raises(Declined, match="--units"):
        findings_of(plan % ("", ", convert: {to: '%'}"), "station.csv")
    assert findings_of(plan % (", units: '%'", ", convert: {to: '1'}"), "station.csv")[0]["value"] == 0.75
