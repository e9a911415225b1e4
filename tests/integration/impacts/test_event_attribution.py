"""The whole protocol on a planted ensemble, and how questions about extremes are read."""

from pathlib import Path

import pytest
from pytest import approx

from earthmake.catalog import Catalog
from earthmake.recipes.planner import plan_question
from earthmake.runtime.core.errors import Declined
from support.planted_events import SLOPE, true_ratio, without_figures, write_ensemble
from support.quick import findings_of, pick


@pytest.fixture(scope="module")
def ensemble(tmp_path_factory):
    return write_ensemble(tmp_path_factory.mktemp("events"))


def test_the_protocol_finds_the_planted_ratio_and_rejects_the_bad_models(ensemble):
    question = "How much did climate change alter the 10-year event in monthly tmax in 2023?"
    found = without_figures(question, ensemble, draws=200)
    tests = {row["labels"]["dataset"]: row for row in found if row["name"] == "evaluation"}
    assert {name: row["value"] for name, row in tests.items()} == {"Fast": 1, "Slow": 1, "Noisy": 0, "Upside": 0}
    assert "its scale" in tests["Noisy"]["verdict"] and "seasonal cycle" in tests["Upside"]["verdict"]
    assert "fails the evaluation" in pick(found, "model_probability_ratio", dataset="Noisy")["reason"]
    ratio = pick(found, "probability_ratio", evidence="synthesis")
    assert 1 < ratio["low"] < true_ratio(10) < ratio["high"] and 0.5 < ratio["value"] / true_ratio(10) < 2
    assert "more likely" in ratio["verdict"] and "observations and 2 of 4 models" in ratio["verdict"]
    assert pick(found, "intensity_change", evidence="synthesis")["value"] == approx(SLOPE * 1.2, abs=0.4)
    assert pick(found, "future_intensity_change")["value"] == approx(SLOPE * 0.8, abs=0.2)


def test_the_figures_and_another_change_beside_the_synthesis(ensemble):
    plan = """
data: {heat: {variable: tasmax, dataset: station}, globe: {variable: gmst}}
steps:
  maxima: [from: heat, annual_extreme]
  fit: [from: maxima, fit_distribution: {covariate: globe, match: [], event: 2023, draws: 100}]
  each: [from: fit, intensity_change]
  combined: [from: each, synthesis: {over: dataset}]
  storyline: [from: maxima, change: {baseline: 1950/1979, period: 1994/2023}]
findings: [combined, storyline]
figures:
  bars: [from: combined, synthesis_bars: {observations: each, beside: storyline}]
  levels: [from: fit, return_level_plot: {counterfactual: true}]
  quantiles: [from: fit, quantile_plot]
  all: [from: [bars, levels, quantiles], panels: {dpi: 50}]
"""
    found = findings_of(plan, ensemble, out=Path("bundle").absolute())
    assert pick(found, "combined")["verdict"].startswith("Global warming of 1.2 K")  # measured from the covariate
    assert "This rests on observations alone" in Path("bundle/results/answer.txt").read_text()
    drawn = Path("bundle/results/figures/all.csv").read_text()
    assert f"{pick(found, 'storyline')['value']:.3f}"[:-1] in drawn and "1.2 K cooler" in drawn


@pytest.fixture(scope="module")
def eobs(shared):
    daily = sorted((shared / "daily").glob("??_0.25deg*"))
    return Catalog.scan([*daily, *(shared / "observations").glob("HadCRUT*")])


@pytest.mark.parametrize(
    "question, written",
    [
        ("How much did climate change alter the 2003 heat?", ["tasmax", "event: 2003", "from observations alone"]),
        ("What is the 1-in-50-year 5-day rainfall?", ["steps: 5", "to: mm}", "dependence: scale", "period: 50"]),
        ("How rare was the 1956 cold wave?", ["tasmin", "tail: lower", "event: 1956"]),
        ("How unusual was the 1976 drought?", ["annual_mean", "distribution: gamma", "tail: lower"]),
        ("What is the return period of 38 °C?", ["tasmax", "value: 38 degC"]),
        ("Map the 20-year return level of daily precipitation by GPD.", ["distribution: gpd", "return_level_map"]),
    ],
)
def test_how_a_question_defines_its_event(eobs, question, written):
    text = " ".join(plan_question(question, eobs)[0].text.split())
    assert [part for part in written if part not in text] == []


@pytest.mark.parametrize(
    "question, cause",
    [
        ("How rare was the 2016 heat?", "does not cover all of 2016"),
        ("What is the 100-year return level of tmax in 2001-2010?", "too short"),
        ("How much did climate change alter the event in tmax?", "which event"),
    ],
)
def test_what_the_headers_rule_out(eobs, question, cause):
    with pytest.raises(Declined, match=cause):
        plan_question(question, eobs)
