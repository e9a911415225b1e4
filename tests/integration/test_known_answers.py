"""Answers that were published, or computed by other tools."""

import csv

import pytest

from earthmake.commands.demo import QUESTION
from support.quick import answer, findings_of, pick

# Computed separately with netCDF4 and NumPy, in K per decade.
DEMO_TRENDS = {
    "EC-Earth3": 1.182,
    "ACCESS-ESM1-5": 0.837,
    "KACE-1-0-G": 0.582,
    "IPSL-CM6A-LR": 0.291,
    "CMCC-CM2-HR4": 0.064,
}
WARMING = """
data:
  runs: {variable: tas, dataset: all, experiment: [historical, ssp126, ssp585], member: first}
  hadcrut: {variable: tas, dataset: HadCRUT5}
steps:
  global_tas: [from: runs, area_mean, annual_mean]
  baseline:
    - from: global_tas
    - select: {experiment: historical, period: 1850/1900}
    - time_mean
  warming:
    - from: global_tas
    - select: {experiment: [ssp126, ssp585], period: 2081/2100}
    - time_mean
    - subtract: {other: baseline, match: [dataset, member]}
  mean_warming: [from: warming, ensemble_mean: {over: dataset}]
  observed_trend: [from: hadcrut, select: {period: 1979/2014}, trend]
  trend_bias:
    - from: global_tas
    - select: {experiment: historical, period: 1979/2014}
    - trend
    - subtract: {other: observed_trend, match: []}
findings: [warming, mean_warming, observed_trend, trend_bias]
figures:
  warming_by_model: [from: warming, bars: {x: dataset, colour: experiment, title: Warming}]
"""


def published_warming(shared):
    with (shared / "reference" / "warming_hauser.csv").open() as file:
        return {(model, experiment): float(value) for model, _, experiment, value in list(csv.reader(file))[1:]}


def test_demo_trends(sample):
    findings = answer(QUESTION, sample)
    assert len([f for f in findings if f["name"] == "trend" and f["value"] is not None]) == 42
    for model, expected in DEMO_TRENDS.items():
        assert pick(findings, "trend", dataset=model)["value"] == pytest.approx(expected, abs=0.005)


def test_warming_plan(shared):
    findings = findings_of(WARMING, shared / "scenarios", *shared.glob("observations/HadCRUT*"))
    published = {key: value for key, value in published_warming(shared).items() if key[1] in ("ssp126", "ssp585")}
    found = {
        (f["labels"]["dataset"], f["labels"]["experiment"]): f["value"] for f in findings if f["name"] == "warming"
    }
    assert found == pytest.approx(published, abs=0.01)
    mean = pick(findings, "mean_warming", experiment="ssp585")
    assert mean["value"] == pytest.approx(sum(v for k, v in published.items() if k[1] == "ssp585") / 6, abs=0.01)
    assert (mean["n"], mean["labels"]) == (6, {"experiment": "ssp585"})


@pytest.mark.usefixtures("blank_figures")
def test_warming_question(shared):
    findings = answer("How much do the models warm by the end of the century under SSP2-4.5?", shared / "scenarios")
    found = {(f["labels"]["dataset"], "ssp245"): f["value"] for f in findings if f["name"] == "change"}
    assert found == pytest.approx({k: v for k, v in published_warming(shared).items() if k[1] == "ssp245"}, abs=0.01)


def test_warming_on_a_grid(shared):
    findings = answer("Global warming in 2081-2100 under ssp126 and ssp585", shared / "cmip6-ng")
    assert [f["value"] for f in findings] == pytest.approx([2.35, 6.02], abs=0.01)
