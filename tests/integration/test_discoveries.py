"""Data that are set aside, and the one test of a discovery on them."""

from pathlib import Path

import numpy as np
import pytest
from scipy import signal, stats

from earthmake.catalog import Catalog
from earthmake.plan.schema import SetAside
from earthmake.plan.set_aside import Part
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.periods import Period
from support.fields import write_run
from support.precursors import EL_NINO, warm_water_skill, write_indices, write_shuffled
from support.questions import plan_of
from support.quick import answer, findings_of, pick

PLAN = """data:
  indices: {variable: [nino34, qx, zk], dataset: indices}
steps:
  winter: [from: indices, select: {variable: nino34}, anomaly, seasonal_mean: {season: DJF}, detrend]
  skill: [from: indices, anomaly, seasonal_mean: {season: MAM}, forecast_skill: {target: winter, match: []}]
inquiry:
  set_aside: {years: 1991/2010}
  discoveries:
    precursor: {statement: An index foretells El Niño., steps: [skill]}
findings: [skill]
"""


def test_a_planted_precursor_is_confirmed_on_the_later_years_alone():
    spring, winter = write_indices()
    findings = findings_of(PLAN, "data", out=Path("out"))
    searched, aside = slice(0, 29), slice(30, 49)  # the winter of 1990/91 lies across the split, and is in neither
    expected = [np.corrcoef(signal.detrend(spring[y]), signal.detrend(winter[y]))[0, 1] for y in (searched, aside)]
    found = pick(findings, "precursor", variable="zk")
    assert [found["searched"], found["value"]] == pytest.approx(expected, abs=1e-3)
    assert (found["verdict"], found["n"], found["candidates"]) == ("confirmed", 19, 3)

    # What is set aside has no bearing on the search, through an anomaly, a trend or a lag.
    write_indices(later_sign=-1)
    other = findings_of(PLAN, "data", out=Path("other"))
    assert other[:3] == findings[:3]
    assert pick(other, "precursor", variable="zk")["verdict"] == "not confirmed"


def test_the_search_reads_the_side_with_more_data():
    write_indices()
    part = Part.of(SetAside(years="1963/1980"), Catalog.scan({"data": Path("data")}))
    assert part.years.covers(Period.parse("1981/2010"))


def test_the_seasons_of_target_and_precursors_are_told_apart():
    write_indices()
    catalog = Catalog.scan({"data": Path("data")})
    for question in (
        "What predicts in spring the qx of autumn?",
        "What predicts qx in spring for the next autumn?",
        "What predicts next autumn's qx in spring?",
    ):
        assert "The target's season is SON, and the precursors' is MAM." in plan_of(question, catalog)["assumptions"]


def test_a_discovery_is_tested_once():
    write_indices()
    first = PLAN.replace("steps: [skill]}", "steps: [skill], labels: {variable: qx}}")
    assert pick(findings_of(first, "data", out=Path("out")), "precursor")["verdict"] == "not confirmed"
    assert pick(findings_of(PLAN, "data", out=Path("out")), "precursor")["verdict"] == "exploratory"
    assert pick(findings_of(first, "data", out=Path("out")), "precursor")["verdict"] == "not confirmed"


def test_years_that_were_seen_cannot_be_set_aside_later():
    write_indices()
    findings_of(
        PLAN.replace("1991/2010", "1999/2010").partition("  discoveries")[0] + "findings: [skill]",
        "data",
        out=Path("out"),
    )
    assert pick(findings_of(PLAN, "data", out=Path("out")), "precursor")["verdict"] == "exploratory"
    assert "Exploratory: An index" in Path("out/results/answer.txt").read_text()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("indices, anomaly,", "indices, anomaly: {baseline: 1981/2000},", "cover 1961/1990"),
        ("indices, anomaly,", "indices, anomaly: {baseline: 1961/1990},", "On the data set aside.*cover 1991/2010"),
        ("indices, anomaly,", "indices, running_mean: {steps: 13},", "mixes later values"),
        (
            "skill: [from: indices, anomaly, seasonal_mean: {season: MAM},",
            "skill: [from: winter, detrend,",
            "made from it",
        ),
        ("{years: 1991/2010}", "{members: [r2i1p1f1]}", "nothing that is set aside"),
    ],
)
def test_an_unfair_test_is_declined(old, new, cause):
    write_indices()
    with pytest.raises(Declined, match=cause):
        findings_of(PLAN.replace(old, new), "data")


def test_an_effect_is_tested_across_the_models_set_aside():
    shifts = {"A": 1.0, "B": 1.2, "C": 0.9, "D": 0.1, "E": 0.5, "F": 0.3}
    for model, shift in shifts.items():
        write_run("data", lambda year, *_, shift=shift: 280.0 + shift * (year - 2000), model, years=(2000, 2004))
    plan = """data: {runs: {variable: tas}}
steps: {rate: [from: runs, area_mean, annual_mean, trend: {per: year}]}
inquiry:
  set_aside: {datasets: [D, E, F]}
  discoveries:
    warming: {statement: It warms., steps: [rate]}
    again: {statement: It warms indeed., steps: [rate]}
findings: [rate]
"""
    findings = findings_of(plan, "data")
    assert [row["labels"]["dataset"] for row in findings if row["name"] == "rate"] == ["A", "B", "C"]
    found = pick(findings, "warming")
    assert found["p"] == pytest.approx(stats.ttest_1samp([0.1, 0.5, 0.3], 0, alternative="greater").pvalue, rel=1e-2)
    assert (found["alpha"], found["verdict"]) == (pytest.approx(0.025), "not confirmed")


def test_the_warm_water_volume_foretells_el_nino(shared, blank_figures):
    found = pick(answer(EL_NINO, shared / "enso"), "precursor", variable="WWV")
    assert found["value"] == pytest.approx(warm_water_skill(shared, 2007), abs=0.005)
    assert pick(answer(EL_NINO, write_shuffled(shared)), "precursor")["verdict"] == "not confirmed"
