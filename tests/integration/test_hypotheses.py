"""Plans that test a hypothesis."""

import json
from pathlib import Path

import pytest

from earthmake.commands.study import study
from earthmake.config.settings import load_settings
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.report.verdict import overall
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


@pytest.mark.parametrize(("looks", "exploratory"), [(1, True), (2, False)])
def test_members_may_be_added_only_as_often_as_was_planned(looks, exploratory):
    plan = PLAN.replace("  links:", f"  looks: {looks}\n  links:")
    for members in ((1, 2), (3,)):
        for number in members:
            for experiment, shift in {"hist-aer": -1 + number / 50, "hist-nat": 0}.items():
                write_run("data", lambda *_, shift=shift: 280.0 + shift, "A", experiment, f"r{number}i1p1f1")
        findings_of(plan, "data", out=Path("out"))
    (row,) = json.loads(Path("out/results/verdict.json").read_text())
    assert (row["n"], row["exploratory"], row["confidence"]) == (3, exploratory, pytest.approx(1 - 0.05 / looks))


def verdict_on(claim, data):
    run_here(study(claim, data, Path("out"), settings=load_settings(), plan_only=True))
    (row,) = json.loads(Path("out/results/verdict.json").read_text())
    return row


def test_aerosols_cooled_the_globe(shared, blank_figures):
    row = verdict_on("Aerosols cooled the globe", [shared / "damip"])
    assert (row["verdict"], row["n"], row["exploratory"]) == ("supported", 13, False)
    assert row["effect"] == pytest.approx(-0.57, abs=0.01)


def test_the_opposite_claim_is_contradicted(shared):
    models = [shared / "damip" / name for name in ("BCC-CSM2-MR", "FGOALS-g3", "GFDL-ESM4", "NorESM2-LM")]
    row = verdict_on("Aerosols warmed the globe", models)
    assert (row["verdict"], row["n"]) == ("contradicted", 4)


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        ("Aerosols never cooled the globe", 'not understood.*"never"'),
        ("Aerosols warmed and cooled the globe", "rose or that it fell"),
        ("Aerosols", "does not say what to compute"),
    ],
)
def test_other_claims_are_declined(claim, cause):
    write_run("data", lambda *_: 280.0, "A", "hist-aer", years=(1850, 2014))
    with pytest.raises(Declined, match=cause) as refusal:
        study(claim, [Path("data")], Path("out"), settings=load_settings(), plan_only=True)
    assert "Aerosols cooled" not in str(refusal.value)
