"""Verdicts on planted effects, and on real single-forcing runs."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from earthmake.commands.study import study
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.report.verdict import judge, overall, unpredicted
from support.fields import write_run
from support.quick import findings_of, run_here

PLAN = """format: 1
question: Do aerosols cool?
data:
  runs: {variable: tas, experiment: [hist-aer, hist-nat], member: all}
steps:
  mean: [from: runs, area_mean, time_mean]
hypothesis:
  claim: Aerosols cool.
  links:
    cooling: {statement: It cools., quantity: mean, treatment: hist-aer, control: hist-nat,
      direction: decrease, smallest: 0.5 K}
findings: [mean]
"""


def rows(name, control, treated):
    return [
        {"name": name, "value": value, "units": "K", "labels": {"experiment": experiment, "member": str(seed)}}
        for experiment, values in (("control", control), ("treated", treated))
        for seed, value in enumerate(values)
    ]


def hypothesis(*names, direction="increase", smallest="0"):
    link = {"statement": "", "treatment": "treated", "control": "control", "direction": direction, "smallest": smallest}
    return {"confidence": 0.95, "links": {name: link | {"quantity": name, "fingerprint": "f"} for name in names}}


def verdicts(findings, *names, **link):
    return judge(hypothesis(*names, **link), findings, dict.fromkeys(names, "f"))


@pytest.mark.parametrize(("effect", "least", "most"), [(0, 0, 0.05), (4, 0.9, 1)])
def test_how_often_any_of_three_links_is_supported(effect, least, most):
    random, supported = np.random.default_rng(3), []
    for _ in range(1000):
        findings = [row for name in "abc" for row in rows(name, random.normal(size=5), random.normal(effect, size=5))]
        supported.append(any(row["verdict"] == "supported" for row in verdicts(findings, *"abc")))
    assert least <= np.mean(supported) <= most


def test_a_cold_pool_that_weakens_contradicts_stronger():
    noise = np.array([0.01, -0.02, 0, 0.02, -0.01])
    findings = rows("pool", -1.52 + noise, -1.21 + np.roll(noise, 1))
    assert verdicts(findings, "pool", direction="stronger", smallest="0.1 K")[0]["verdict"] == "contradicted"
    assert verdicts(findings, "pool", direction="weaker", smallest="0.1 degC")[0]["verdict"] == "supported"
    assert verdicts(findings, "pool", direction="weaker", smallest="1 K")[0]["verdict"] == "contradicted"


def test_the_intervals_are_scipys():
    control, treated = [1.0, 2.5, 1.7, 2.2], [3.1, 3.0, 4.9, 4.0]
    for other, test in (
        (treated, stats.ttest_rel(treated, control)),
        (treated[:3], stats.ttest_ind(treated[:3], control, equal_var=False)),
    ):
        (row,) = verdicts(rows("a", control, other), "a")
        assert (row["low"], row["high"]) == pytest.approx(tuple(test.confidence_interval()))


def test_one_pair_of_runs_is_inconclusive():
    (row,) = verdicts(rows("a", [0.0], [100.0]), "a")
    assert (row["verdict"], row["members_needed"]) == ("inconclusive", 10)  # the textbook number for d = 1
    assert verdicts(rows("a", [1.0, 1.0], [5.0, 5.0]), "a")[0]["verdict"] == "inconclusive"
    assert verdicts(rows("a", [1.0, None], [5.0, 5.1]), "a")[0]["verdict"] == "inconclusive"


def test_only_a_large_unpredicted_difference_is_listed():
    findings = [
        *rows("a", [0, 1, 2], [9, 11, 10]),
        *rows("big", [0, 1, 2], [50, 52, 51]),
        *rows("no", [0, 1, 2], [2, 0, 2]),
    ]
    assert [row["name"] for row in unpredicted(hypothesis("a"), findings)] == ["big"]


def test_a_prediction_changed_after_the_run_is_exploratory():
    for number in range(1, 4):
        for experiment, shift in {"hist-aer": -1 + number / 50, "hist-nat": 0}.items():
            write_run("data", lambda *_, shift=shift: 280.0 + shift, "A", experiment, f"r{number}i1p1f1")

    def verdict(plan):
        findings_of(plan, "data", out=Path("out"))
        return json.loads(Path("out/results/verdict.json").read_text())

    assert overall(verdict(PLAN.replace("decrease", "increase"))) == "contradicted"
    (row,) = verdict(PLAN)
    assert (row["verdict"], row["exploratory"], overall([row])) == ("supported", True, "inconclusive")
    assert "exploratory: changed or added" in Path("out/results/report.html").read_text()
    with pytest.raises(Declined, match="cannot be converted"):
        verdict(PLAN.replace("0.5 K", "2 hPa"))


@pytest.mark.slow
@pytest.mark.parametrize(("verb", "expected"), [("cooled", "supported"), ("warmed", "contradicted")])
def test_aerosols(shared, verb, expected):
    run_here(study(f"Aerosols {verb} the globe", [shared / "damip"], Path("out"), plan_only=True))
    (row,) = json.loads(Path("out/results/verdict.json").read_text())
    assert (row["verdict"], row["n"], row["exploratory"]) == (expected, 13, False)
    assert row["effect"] == pytest.approx(-0.57, abs=0.01)


@pytest.mark.parametrize(
    "claim", ["Aerosols never cooled the globe", "Aerosols warmed and cooled the globe", "Aerosols"]
)
def test_other_claims_are_declined(claim):
    write_run("data", lambda *_: 280.0, "A", "hist-aer", years=(1850, 2014))
    with pytest.raises(Declined, match="Without a model"):
        study(claim, [Path("data")], Path("out"), plan_only=True)
