"""Model-written plans for questions that no recipe covers, replayed. Expected values are from NumPy or published."""

import netCDF4
import numpy as np
import pytest

from support.quick import answer, pick
from support.replay import MODEL, recorded, replaying

pytestmark = pytest.mark.usefixtures("blank_figures")


def replay(monkeypatch, name, question, *data):
    with replaying(monkeypatch, recorded(name)):
        return answer(question, *data, model=MODEL)


def test_the_gap_between_two_scenarios(monkeypatch, shared):
    question = (
        "How much more do the models warm by 2081-2100 under SSP5-8.5 than under SSP1-2.6, "
        "and what is the standard deviation of that gap across models?"
    )
    findings = replay(monkeypatch, "scenario_gap", question, shared / "scenarios")
    assert pick(findings, "mean_gap")["value"] == pytest.approx(3.177, abs=0.01)  # from Hauser's table
    assert pick(findings, "gap_std")["value"] == pytest.approx(0.801, abs=0.01)


def test_winter_against_summer(monkeypatch, sample):
    question = (
        "In EC-Earth3 and ACCESS-ESM1-5, by how much did the 925 hPa winter (DJF) warming trend "
        "exceed the summer (JJA) one over 1979-2014?"
    )
    findings = replay(monkeypatch, "seasons", question, sample)
    assert pick(findings, "excess", dataset="EC-Earth3")["value"] == pytest.approx(1.449, abs=0.002)
    assert pick(findings, "excess", dataset="ACCESS-ESM1-5")["value"] == pytest.approx(0.901, abs=0.002)


def test_whether_responses_add_up(monkeypatch, shared):
    question = (
        "Do the greenhouse-gas, aerosol and natural responses add up to the historical warming? "
        "Give the multi-model mean residual for 2005-2014 against 1850-1900, using all members."
    )
    models = [shared / "damip" / name for name in ("BCC-CSM2-MR", "GFDL-ESM4", "NorESM2-LM")]
    residuals = []
    for model in models:
        responses = [warming(model, experiment) for experiment in ("hist-GHG", "hist-aer", "hist-nat")]
        residuals.append(warming(model, "historical") - sum(responses))
    found = pick(replay(monkeypatch, "additivity", question, *models), "mean_residual")
    assert (found["value"], found["n"]) == (pytest.approx(np.mean(residuals), abs=0.0005), 3)


def warming(model, experiment):
    """The mean over a model's members of 2005-2014 less 1850-1900. Each file holds the years 1850-2014."""
    changes = []
    for path in model.glob(f"*_{experiment}_*.nc"):
        with netCDF4.Dataset(path) as file:
            yearly = np.asarray(file["tas"][:], float)
        changes.append(yearly[-10:].mean() - yearly[:51].mean())
    return np.mean(changes)
