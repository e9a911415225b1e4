"""Studies that go on by themselves."""

import json
from pathlib import Path

import pytest
import yaml

from earthmake.bundle import read_manifest
from earthmake.commands import investigate, research
from earthmake.commands.study import study
from earthmake.config.settings import load_settings
from earthmake.runtime.core.errors import Declined
from earthmake.wrf.runtime.simulation.task import Task
from support import standin_wrf
from support.agents import block, findings, in_process, kept, report, said_to, settings
from support.precursors import EL_NINO, warm_water_skill, write_indices, write_shuffled
from support.quick import pick, run_here
from support.replay import MODEL, recorded, replaying

QUESTION = "What foretells the winter?"
NEXT = "Does zk in spring?"
FIRST = """format: 1
question: x
data:
  indices: {variable: [nino34, qx, zk], dataset: indices}
steps:
  winter: [from: indices, select: {variable: nino34}, seasonal_mean: {season: DJF}]
  spring: [from: indices, seasonal_mean: {season: MAM}]
  by_qx: [from: spring, select: {variable: qx}, forecast_skill: {target: winter, match: []}]
findings: [by_qx]
"""
ONLY_SECOND = FIRST.replace("by_qx", "by_zk").replace("variable: qx", "variable: zk")
BOTH = FIRST.replace("findings: [by_qx]", f"{ONLY_SECOND.splitlines()[-2]}\nfindings: [by_qx, by_zk]")
HYPOTHESIS = """hypothesis:
  claim: A warm sea warms the air.
  links:
    air: {statement: It warms., quantity: temperature, treatment: warm, control: control,
      direction: increase, smallest: 1 K}
"""


@pytest.fixture
def here(monkeypatch, blank_figures):
    settings()
    in_process(monkeypatch)
    monkeypatch.setattr(investigate, "run", research.run)


def test_a_model_finds_the_warm_water_volume(monkeypatch, shared, here):
    with replaying(monkeypatch, recorded("precursor")):
        out = study(EL_NINO, [shared / "enso"], Path("out").absolute(), MODEL, settings=load_settings())
    found = pick(findings(out), "warm_water_volume", variable="WWV")
    assert (found["n"], found["alpha"]) == (17, pytest.approx(0.05 / 2))
    assert found["value"] == pytest.approx(warm_water_skill(shared, 2007), abs=0.005)


def test_a_model_confirms_nothing_once_the_years_are_shuffled(monkeypatch, shared, here):
    with replaying(monkeypatch, recorded("precursor_shuffled")):
        out = study(EL_NINO, [write_shuffled(shared)], Path("out").absolute(), MODEL, settings=load_settings())
    assert not any("verdict" in row for row in findings(out))
    assert "nothing is confirmed" in report(out)


def test_a_search_goes_on_past_a_dead_end_and_never_sees_what_is_set_aside(monkeypatch, here):
    write_indices()
    found = {"zk_leads": {"statement": "A high zk in spring foretells a warm winter.", "steps": ["by_zk"]}}
    replies = {
        "triage": ["QUESTION"],
        "planner": [
            "LOOKUP values: [{variable: zk, dataset: indices}, select: {period: 1995}]\n"
            "LOOKUP values: [{variable: zk, dataset: indices}, annual_mean]",
            *(block("yaml", plan) for plan in (FIRST, ONLY_SECOND, BOTH)),
        ],
        "readback": [kept(QUESTION), kept(f"{QUESTION} Extend the plan for this next question: {NEXT}")],
        "investigator": [
            block("json", {"outcome": "Nothing, at 0.123.", "dead_end": True, "next": NEXT}),
            block("json", {"outcome": "It leads.", "next": "And then?"}),
            block("json", {"outcome": "It leads.", "discoveries": found}),
        ],
    }
    with replaying(monkeypatch, replies) as requests:
        out = study(QUESTION, [Path("data")], Path("out").absolute(), MODEL, settings=load_settings(), rounds=2)

    assert "The data cover 1961/1990, not 1995" in said_to(requests, "planner", 1)
    assert "Keep by_qx as before" in said_to(requests, "planner")
    assert "No round is left" in said_to(requests, "investigator")
    sent = json.dumps(requests).replace("1991/2010", "").replace("1991-2010", "")
    assert "2010" not in sent
    assert pick(findings(out), "by_zk")["n"] == 29
    assert (pick(findings(out), "zk_leads")["verdict"], pick(findings(out), "zk_leads")["n"]) == ("confirmed", 19)
    page = report(out)
    assert page.index("A dead end") < page.index("Looked up") < page.index(NEXT)
    assert "0.123" not in page
    assert "no longer is the one made for its question" not in page


@pytest.fixture
def simulated(monkeypatch, tmp_path):
    """Give a plan of runs that take one core hour each, and whose effect is lost in the noise."""

    def run(bundle, *_, **__):
        standin_wrf.simulate(bundle)
        run_here(bundle)

    for name, path in standin_wrf.install(tmp_path / "installed").items():
        monkeypatch.setenv(name, path)
    standin_wrf.write_forcing("data")
    real_run = Task.run
    monkeypatch.setattr(Task, "run", lambda *given: real_run(*given) * 0 + 1800)
    monkeypatch.setattr(investigate, "run", run)
    members = {"count": 1, "noise": {"field": "theta", "amount": "5 K"}}
    plan = standin_wrf.plan(domains=standin_wrf.EXPERIMENT["domains"][:1], members=members)
    return plan.replace("area_mean, snapshot: {time: last}", "area_max, time_max") + HYPOTHESIS


def test_an_inconclusive_study_adds_seeds_within_its_budget(simulated):
    Path("plan.yaml").write_text(simulated)
    out = study("plan.yaml", [Path("data")], Path("out"), settings=load_settings(), rounds=4, core_hours=6.5)
    plan = yaml.safe_load((out / "plan.yaml").read_text())
    assert [each["question"] for each in plan["inquiry"]["rounds"][1:]] == [f"Do {n} seeds decide it?" for n in (2, 3)]
    assert "6.5 core hours" in plan["inquiry"]["ended"]
    (link,) = json.loads((out / "results" / "verdict.json").read_text())
    assert (link["n"], link["confidence"], link["exploratory"]) == (3, pytest.approx(1 - 0.05 / 4), False)


def test_a_first_plan_over_the_budget_is_not_run(simulated):
    Path("plan.yaml").write_text(simulated)
    with pytest.raises(Declined, match="core hours, and the limit is"):
        study("plan.yaml", [Path("data")], Path("out"), settings=load_settings(), core_hours=1e-9)
    assert not standin_wrf.calls("installed")


def test_an_effect_in_a_simulation_is_tested_on_fresh_seeds(simulated):
    steps = """  control: [from: temperature, select: {experiment: control}]
  effect: [from: temperature, select: {experiment: warm}, subtract: {other: control, match: [member]}]
inquiry: {set_aside: {seeds: 2}, discoveries: {warmer: {statement: It warms., steps: [effect]}}}
findings: [effect]"""
    plan = simulated.removesuffix(HYPOTHESIS).replace("findings: [temperature]", steps)
    Path("plan.yaml").write_text(plan.replace('"count": 1', '"count": 2'))
    out = study("plan.yaml", [Path("data")], Path("out"), settings=load_settings(), plan_only=True)
    sources = read_manifest(out)["sources"]
    assert {item["keys"]["member"] for item in sources["runs"]["items"]} == {"0", "1"}
    assert {item["keys"]["member"] for item in sources["runs_set_aside"]["items"]} == {"1000", "1001"}
