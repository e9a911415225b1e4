"""Whole plans and questions on a run that warms by 0.03 K a year more than its drifting control."""

import shutil

import pytest

from earthmake.runtime.core.errors import Declined
from support.fields import write_run
from support.quick import answer, findings_of

pytestmark = pytest.mark.usefixtures("blank_figures")
TCR = 0.03 * 70.5


@pytest.fixture(autouse=True)
def runs():
    write_runs(1850)


def write_runs(start):
    def control(year, month, lat, lon):
        return 287 + 0.004 * year + 0 * lat

    def ramp(year, month, lat, lon):
        return control(year - 1850 + 31, month, lat, lon) + 0.03 * (year - 1849)

    branch = {"branch_time_in_parent": 30 * 365.0, "parent_time_units": "days since 0001-01-01"}
    write_run("data", control, experiment="piControl", years=(21, 130))
    write_run("data", ramp, experiment="1pctCO2", years=(start, 1939), attrs=branch | {"experiment_id": "1pctCO2"})


def warming(steps, source="", of_control=""):
    plan = f"""data:
  ramp: {{variable: tas, experiment: 1pctCO2{source}}}
  steady: {{variable: tas, experiment: piControl}}
steps:
  control: [from: steady, area_mean, annual_mean{of_control}]
  warming: [from: ramp, {steps}, time_mean]
findings: [warming]"""
    return findings_of(plan.replace("AGAINST", "control_anomaly: {control: control, match: []}"), "data")[0]["value"]


@pytest.mark.parametrize(
    ("steps", "source"),
    [
        ("area_mean, annual_mean, select: {period: 1910/1929}, AGAINST", ""),
        ("select: {period: 1910/1929}, area_mean, annual_mean, AGAINST", ""),
        ("area_mean, annual_mean, AGAINST", ", period: 1910/1929"),
        ("area_mean, annual_mean, run_years: {first: 61}, AGAINST", ", period: 1910/1929"),
    ],
)
def test_years_that_are_selected_first_meet_their_own_years_of_the_control(steps, source):
    assert warming(steps, source) == pytest.approx(TCR, abs=1e-3)


def test_years_that_are_selected_first_are_not_numbered_from_one():
    with pytest.raises(Declined, match="first: 61"):
        warming("area_mean, annual_mean, run_years, AGAINST", ", period: 1910/1929")


def test_a_run_that_lacks_its_first_files_is_not_numbered_from_one():
    shutil.rmtree("data")
    write_runs(1870)
    steps = "area_mean, annual_mean, run_years{}, AGAINST, select: {{period: 61/70}}"
    with pytest.raises(Declined, match="first years seem to be missing"):
        warming(steps.format(""))
    assert warming(steps.format(": {first: 21}")) == pytest.approx(0.03 * 65.5, abs=1e-3)


def test_a_drifting_control_keeps_its_dates():
    with pytest.raises(Declined, match="lost its own dates"):
        warming("area_mean, annual_mean, run_years, AGAINST", of_control=", run_years")


@pytest.mark.parametrize("season", ["", "JJA", "DJF"])
def test_the_response_of_a_season_has_no_drift(season):
    found = answer(f"What is the change of {season} temperature in the years 61-80 of 1pctCO2?", "data")
    assert found[0]["value"] == pytest.approx(TCR, abs=0.03 if season == "DJF" else 1e-3)


def test_the_first_decades_of_an_idealised_run_are_not_preindustrial():
    with pytest.raises(Declined, match="no preindustrial baseline"):
        answer("When does 1pctCO2 reach 1 K of warming?", "data")


def test_a_difference_from_the_control_is_from_its_parallel_years():
    question = "What is the difference in temperature between 1pctCO2 and piControl"
    assert answer(f"{question} in the years 61-80?", "data")[0]["value"] == pytest.approx(TCR, abs=1e-3)
    with pytest.raises(Declined, match="drift would stay"):
        answer(f"{question}?", "data")
