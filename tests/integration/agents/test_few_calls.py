"""Recipes, whole analyses with their figures, looks at the data and long requests, with scripted replies."""

import json
from pathlib import Path

import pytest

from earthmake.commands.revise import revise
from support.agents import (
    asked,
    block,
    coded,
    findings,
    in_process,
    kept,
    objections,
    report,
    said_to,
    settings,
    summary,
)
from support.fields import write_run
from support.replay import replaying
from support.sandbox import use_bubblewrap

HEAD = "format: 1\nquestion: Any\ndata:\n  runs: {variable: tas}\nsteps:\n"
MEAN = block("yaml", HEAD + "  mean: [from: runs, area_mean, time_mean]\nfindings: [mean]")
WHOLE = block(
    "yaml",
    HEAD
    + """  split:
    - from: runs
    - area_mean
    - annual_mean
    - script:
        function: split
        together: true
        task: The variance of the years, at each year.
        results: {noise: {units: K2, dims: [time], difference: true}}
findings: [noise]
figures:
  chart: [from: noise, script: {function: line, task: A line.}]""",
)
SPLIT = """def split(tas):
    tas = tas.mean(["dataset", "experiment", "member"])
    return {"noise": (tas.var("time") + 0 * tas).assign_attrs(units="K2")}"""
TEST = """import xarray as xr
def test(f):
    assert f(xr.DataArray([[[[1.0, 5.0]]]], dims=["dataset", "experiment", "member", "time"]))["noise"][0] == 4"""
LINE = """import matplotlib.pyplot as plt
def line(noise):
    figure, ax = plt.subplots()
    ax.plot(noise.time.dt.year, noise)
    return figure"""


@pytest.fixture(autouse=True)
def data(monkeypatch):
    settings()
    in_process(monkeypatch)
    write_run("data", lambda year, month, lat, lon: 280.0 + 0.1 * (year - 2000))


def roles(requests):
    return [request["role"] for request in requests]


def test_the_first_wording_that_a_recipe_reads_is_taken_and_can_be_revised_with_no_model(monkeypatch):
    question = "How quickly did things heat up?"
    replies = {
        "planner": [block("query", f"{question}\nWhat is the trend of temperature?")],
        "readback": [kept(question)],
    }
    with replaying(monkeypatch, replies) as requests:
        bundle = asked(question, "data", plan_only=True)
    assert roles(requests) == ["planner", "readback"]
    plan = (bundle / "plan.yaml").read_text()
    assert question in plan and "- trend" in plan and "No model was used" not in plan
    revise(bundle, "use 2002-2008 instead", plan_only=True)
    assert "2002/2008" in (bundle / "plan.yaml").read_text()


def test_a_question_that_a_recipe_reads_needs_no_manual(monkeypatch):
    with replaying(monkeypatch, {"planner": ["LOOKUP planning: all", MEAN]}) as requests:
        asked("What is the trend of temperature?", "data", plan_only=True)
    assert len(json.dumps(requests[0])) < 5000
    assert "ensemble_mean(" in said_to(requests, "planner")


def test_one_call_writes_an_analysis_and_its_figure_and_the_reviewers_remark_reaches_the_coder(monkeypatch):
    use_bubblewrap(monkeypatch)
    broken = block("python", LINE.replace("noise.time", "noise.date"))
    labelled = block("python", LINE.replace("    return", "    ax.set_xlabel('Year')\n    return"))
    replies = {
        "planner": [WHOLE],
        "readback": [kept("How noisy?")],
        "coder": [f"## split\n{coded(SPLIT, TEST)}\n## line\n{broken}", block("python", LINE), labelled],
        "reviewer": [objections()],
        "figure_reviewer": [objections("The axis has no label.", step="chart"), objections()],
        "writer": [summary("It is {f1}.", chart="It is flat.")],
    }
    with replaying(monkeypatch, replies) as requests:
        bundle = asked("How noisy?", "data")
    assert "line: On the real data" in said_to(requests, "coder", 1) and "split:" not in said_to(requests, "coder", 1)
    assert "The axis has no label." in said_to(requests, "coder") and "image/png" in said_to(requests, "coder")
    assert roles(requests).count("reviewer") == 1
    assert "set_xlabel" in (bundle / "scripts/steps/chart.py").read_text()
    assert [row["value"] for row in findings(bundle)] == pytest.approx([0.0825] * 10, rel=1e-3)  # rightly constant
    assert "Objections" not in report(bundle) and "Left out" not in report(bundle)


def test_the_planner_looks_at_values_but_runs_no_code(monkeypatch):
    looks = (
        "LOOKUP values: [{variable: tas}, area_mean, annual_mean]\nLOOKUP values: {variable: tas}\n"
        "LOOKUP values: [{variable: tas}, script: {function: f, code: \"def f(x): open('ran', 'w')\"}]"
    )
    with replaying(monkeypatch, {"planner": [looks, MEAN]}) as requests:
        asked("How warm?", "data", plan_only=True)
    found = said_to(requests, "planner")
    assert "values from 280 to 280.9 K, unweighted mean 280.45" in found and found.count("image/png") == 2
    assert "and no script" in found and not list(Path().rglob("ran"))


def test_each_requirement_is_ticked_off_and_an_answered_objection_does_not_go_back(monkeypatch):
    listed = ["1. Give the mean.", "2. Plot it.", "3. Give the rain.", "4. Give the mean of 2003-2005."]
    clauses = [
        {"words": text, "status": "kept", "requirement": n, "shown_in": ["mean"]} for n, text in enumerate(listed, 1)
    ]
    clauses[2] |= {"status": "impossible", "how": "There is no rain.", "shown_in": []}
    clauses.append({"words": "Use 2000-2009.", "status": "kept"})
    invented = [clauses[0] | {"shown_in": ["average"]}, *clauses[1:]]
    replies = {
        "planner": [MEAN, MEAN.replace("findings", "assumptions: [It stays.]\nfindings")],
        "readback": [block("json", {"clauses": each}) for each in (invented, clauses, clauses)],
        "reviewer": [objections()],
        "writer": [summary("It is {f1}.")],
    }
    with replaying(monkeypatch, replies) as requests:
        bundle = asked("\n".join(["Use 2000-2009.", *listed]), "data")
    assert "Unknown finding or figure" in said_to(requests, "readback", 1)
    assert roles(requests).count("planner") == 2 and "There is no rain" not in said_to(requests, "planner")
    answer = (bundle / "results" / "answer.txt").read_text()
    for text in ("met: 2 of 5", "Plot it. It asks for a figure", "There is no rain.", "2003, 2005, which mean did not"):
        assert text in answer
    assert (report(bundle).count("✓"), report(bundle).count("✗")) == (2, 3)
