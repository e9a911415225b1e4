"""`earthmake eval`: planted wrong answers are scored as wrong, and the command resumes, counts and exports."""

import csv
import json
from pathlib import Path

import pytest

from earthmake.cli import main
from earthmake.commands import ask as asking
from earthmake.evaluation.scoring import compare
from earthmake.evaluation.tasks import SETS, Expectation, choose
from earthmake.library.entries import add_entry, entries
from earthmake.runtime.core.errors import Failed
from support import agents, quick
from support.fields import write_run
from support.replay import MODEL, replaying

MODELS = [[{"dataset": name, "member": "r1"} for name in "ABC"]]


def found(value, units="K", name="x", **labels):
    return {"name": name, "value": value, "units": units, "labels": labels}


def is_right(findings, value, units="K", sources=MODELS, by_recipe=False, **more):
    (match,) = compare([Expectation(value=value, units=units, **more)], findings, sources, by_recipe)
    return match.right


@pytest.mark.parametrize(
    ("given", "expected", "right"),
    [
        ((2.0, "degC"), (2.0, "K"), True),
        ((2.0, "K"), (2.0, "degC"), True),
        ((15.0, "degC"), (288.15, "K"), True),
        ((288.15, "K"), (15.0, "degC"), True),
        ((0.02, "K/year"), (0.2, "K decade-1"), True),
        ((2.0, "degC/century"), (0.2, "K decade-1"), True),
        ((3 / 86400, "kg m-2 s-1"), (3.0, "mm/day"), True),
        ((0.8, "1"), (80.0, "%"), True),
        ((2.03, "K"), (2.0, "K"), False),
        ((-2.0, "K"), (2.0, "K"), False),
        ((-271.15, "degC"), (2.0, "K"), False),  # a difference that was converted as a temperature
        ((288.15, "degC"), (288.15, "K"), False),
        ((0.2, "K/year"), (0.2, "K decade-1"), False),
        ((0.2, "K"), (0.2, "K decade-1"), False),
        ((3.0, "kg m-2 s-1"), (3.0, "mm/day"), False),
        ((0.8, "%"), (0.8, "1"), False),
        ((2.0, "bananas"), (2.0, "1"), False),
        ((None, "K"), (0.0, "K"), False),
    ],
)
def test_units_are_converted_and_never_ignored(given, expected, right):
    assert is_right([found(*given)], *expected) == right


def test_a_close_number_in_a_table_or_a_series_is_no_answer():
    table = [found(value, dataset=name) for name, value in zip("ABC", (1.0, 2.0, 6.0), strict=True)]
    assert not is_right(table, 2.0)
    assert not is_right(table[1:2], 2.0)
    assert not is_right(table, 2.0, labels={"dataset": "A"})
    assert is_right(table, 2.0, labels={"dataset": "b"})
    assert is_right([*table, found(3.0, name="any name")], 3.0)
    assert not is_right([*table, found(3.0, name="mean")], 3.0, labels={"dataset": "A"})
    assert not is_right([found(3.0)], 3.0, labels={"dataset": "A"})
    assert is_right([found(3.0)], 3.0, labels={"dataset": "A"}, sources=[MODELS[0][:1]])
    series = [found(year / 100, year=year) for year in range(300)]
    assert not is_right(series, 2.0, sources=[])
    assert is_right(series, 2.0, labels={"year": 200.0}, sources=[])
    assert not is_right([*series, found(2.0, name="mean")], 2.0, labels={"year": 100}, sources=[])
    members = [[{"dataset": "A", "member": name} for name in ("r1", "r2", "r3")]]
    assert not is_right([found(2.0, dataset="A", member="r2")], 2.0, sources=members)


def test_rows_need_no_labels_where_each_of_them_is_expected():
    pair = [Expectation(value=value, units="K") for value in (1.0, 2.0)]
    rows = [found(value, experiment=name) for name, value in zip("abc", (1.0, 2.0, 6.0), strict=True)]
    assert [match.right for match in compare(pair, rows[:2], [])] == [True, True]
    assert "close number in x for experiment a" in str(compare(pair, rows, [])[0])
    assert not any(match.right for some in (rows, rows[1:]) for match in compare(pair, some, []))


def test_names_bind_a_recipe_only_and_a_finding_counts_once():
    findings = [found(1.0, name="bias"), found(2.0, name="rmse") | {"at_lat": 20.5, "at_time": "2012-09"}]
    assert is_right(findings, 2.0, name="bias")
    assert not is_right(findings, 2.0, name="bias", by_recipe=True)
    assert is_right(findings, -2.0, also=[2.0])
    assert is_right(findings, 20.5, "degrees_north")
    assert not is_right(findings, 20.5, "degrees_east")
    assert is_right(findings, 2012, "year", within=0)
    assert not is_right(findings, 2011, "year", within=0)
    assert is_right([found(40, "day") | {"at_time": "2012"}], 40, "day")
    assert is_right([found(1968, "1")], 1968, "year")
    assert not is_right([found(6, "month")], 6, "year")
    wide, narrow = (Expectation(value=1.1, within=within, units="K") for within in (1, 0.2))
    assert [match.right for match in compare([wide, narrow], findings, [])] == [True, True]
    assert sorted(match.right for match in compare([narrow, narrow], findings, [])) == [False, True]


def test_the_built_in_sets_load():
    tasks = choose()
    assert {name.partition("/")[0] for name in tasks} == set(SETS)
    assert {int(task.id.rstrip("b")) for task in choose(["earthlink"]).values()} == set(range(1, 37))
    assert [(wanted.value, wanted.name) for wanted in tasks["rewordings/14a"].expect] == [(0.608, "")]
    assert list(choose(only=["earthlink/3?b"])) == [f"earthlink/{number}b" for number in (30, 31, 32, 33, 36)]


MEAN = "What is the mean temperature?"
TASKS = f"""tasks:
  - {{id: right, question: "{MEAN}", real: [data], expect: [{{value: 6.85, units: degC}}]}}
  - {{id: off, question: "{MEAN}", real: [data], expect: [{{value: 7.85, units: degC}}]}}
  - {{id: unread, question: "=Is it cosy?", real: [data], expect: [{{value: 1, units: 1}}]}}
  - {{id: refused, question: "Is it cosy?", real: [data], decline: It is vague.}}
  - {{id: answered, question: "{MEAN}", real: [data], decline: It is planted.}}
  - {{id: absent, question: "{MEAN}", real: [other], decline: It has no data.}}
  - {{id: wrf, question: "Run the case.", real: [data], runs_wrf: true, decline: It has no WRF.}}
"""
PLAN = """format: 1
question: A test
data: {runs: {variable: tas}}
steps: {t: [from: runs, area_mean, time_mean]}
findings: [t]
"""


@pytest.fixture
def runs(monkeypatch):
    """The bundles that were run, in this process."""
    write_run(Path("data"), lambda year, month, lat, lon: 280.0)
    Path("own.yaml").write_text(TASKS)
    agents.settings()
    agents.in_process(monkeypatch)
    monkeypatch.delenv("WRF_DIR", raising=False)
    done = []
    monkeypatch.setattr(asking, "run", lambda out, *_, **__: (done.append(out), quick.run_here(out), out)[-1])
    return done


def evaluate(*flags, status):
    assert main(["eval", "own.yaml", "--real", ".", *flags]) == status
    (record,) = Path("results/eval").glob("*/eval.json")
    return {row["id"].partition("/")[2]: row for row in json.loads(record.read_text())["questions"]}


def test_outcomes_resuming_and_the_sheet(runs, capsys):
    add_entry(Path("library"), "plan", "=Is it cosy?", PLAN)
    rows = evaluate(status=1)
    assert {name: row["outcome"] for name, row in rows.items()} == {
        **{"right": "right", "off": "wrong", "unread": "declined", "refused": "right", "answered": "wrong"},
        **{"absent": "skipped", "wrf": "skipped"},
    }
    assert "has no other" in rows["absent"]["reason"] and "WRF_DIR" in rows["wrf"]["reason"]
    said = capsys.readouterr().out
    assert "WRONG" in said and "Expected 7.85 ± 0.0785 degC, and the nearest is 6.85" in said
    assert len(entries(Path("library"))) == 1

    assert list(evaluate("--only", "r*", "--only", "unread", "--sheet", "sheets/a.csv", status=0)) == [
        "right",
        "unread",
        "refused",
    ]
    assert len(runs) == 3
    sheet = list(csv.DictReader(Path("sheets/a.csv").read_text().splitlines()))
    assert all(Path("sheets", sheet[0][what]).exists() and sheet[0][what] for what in ("plan", "code", "report"))
    assert (sheet[0]["plan_score_1_to_5"], sheet[1]["question"], sheet[1]["plan"]) == ("", "'=Is it cosy?", "")
    evaluate("--sheet", "sheets/a.csv", status=2)
    assert "may hold scores" in capsys.readouterr().err
    evaluate("--only", "absent", status=2)


def test_a_failed_run_is_not_a_refusal_and_is_taken_up_again(runs, monkeypatch):
    def crash(*_, **__):
        raise Failed("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(asking, "run", crash)
        assert evaluate("--only", "answered", status=1)["answered"]["outcome"] == "failed"
        assert evaluate("--only", "right", status=1)["right"]["outcome"] == "failed"
    rows = evaluate("--only", "answered", "--only", "right", status=1)
    assert (rows["answered"]["outcome"], rows["answered"]["unflagged"]) == ("wrong", True)
    assert (rows["right"]["outcome"], rows["right"]["first_try"]) == ("right", False)


def test_a_model_is_counted_sees_no_library_and_needs_its_key(runs, monkeypatch):
    add_entry(Path("library"), "plan", MEAN, f"# a leaked answer\n{PLAN}\nassumptions: [a leaked answer]")
    flags = ["--model", MODEL, "--mode", "simple"]
    replies = {
        "planner": [agents.block("yaml", PLAN), "DECLINE: It is vague."],
        "readback": [agents.kept(MEAN)],
        "reviewer": [agents.objections()],
        "writer": [agents.summary("It is mild.")],
    }
    with replaying(monkeypatch, replies) as requests:
        rows = evaluate(*flags, "--only", "right", "--only", "refused", status=0)
        assert evaluate(*flags, "--only", "right", "--only", "refused", status=0) == rows
    assert [(row["outcome"], row["calls"], row["tokens"], row["dollars"]) for row in rows.values()] == [
        ("right", 4, 440, None),
        ("right", 1, 110, None),
    ]
    assert all(row["first_try"] for row in rows.values())
    assert len(requests) == 5 and "leaked" not in json.dumps(requests)
    with replaying(monkeypatch, {"planner": [{"status": 404, "body": "{}"}, {"status": 401, "body": "{}"}]}):
        assert evaluate(*flags, "--only", "answered", status=1)["answered"]["outcome"] == "failed"
        evaluate(*flags, "--only", "answered", status=2)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("id: off", "id: right", "used twice: right"),
        ("id: off", "id: ../off", "task 2: id"),
        ("units: degC", "units: bananas", "'bananas' are not known units"),
        ("value: 6.85", "value: .nan", "task 1: expect: 0: value"),
        (", decline: It is vague.", "", "either `expect` or `decline`"),
        ("real: [other]", "generated: system", "Unknown generator 'system'"),
        ("real: [other]", "like: earthlink/99", "not the SET/ID"),
        ("tasks:", "questions:", "must hold `tasks`"),
    ],
)
def test_a_faulty_file_of_questions_is_declined(capsys, old, new, said):
    Path("own.yaml").write_text(TASKS.replace(old, new))
    assert main(["eval", "own.yaml"]) == 2
    assert said in capsys.readouterr().err
