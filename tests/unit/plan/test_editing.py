import pytest

from earthmake.config.yamlfile import parse
from earthmake.plan.editing import edit_plan, plan_text
from earthmake.runtime.core.errors import Declined

TYPED = """\
# My plan
format: 1
question: "How warm?"
data:
  runs: {variable: tas, dataset: all}  # all that we have
steps:
  mean: [from: runs, select: {period: 0101/0200}, time_mean]
  mine: [from: runs, script: {function: mine, task: Count}]
findings: [mean]
"""


def test_a_written_plan_reads_back_whatever_its_words():
    awkward = ["no", "1.10", "a: b # c", "{scope}", "2014-01-01", "0101", "", "two\nlines", " x\ty\n", "null", "1e3"]
    plan = {
        "format": 1,
        "assumptions": awkward,
        "steps": {"mean": [{"from": "runs"}, {"select": {"period": "1979/2014", "member": awkward}}, "time_mean"]},
    }
    assert parse(plan_text(plan)).data == plan


def test_each_operation_gets_one_line():
    text = plan_text({"steps": {"mean": [{"from": "runs"}, {"select": {"period": "1979/2014"}}, "time_mean"]}})
    assert text == "steps:\n  mean:\n    - from: runs\n    - select: {period: 1979/2014}\n    - time_mean\n"


def test_an_edit_changes_nothing_else():
    edited = edit_plan(TYPED, {("steps", "mean", 1, "select", "period"): "0201/0300"})
    assert edited == TYPED.replace("0101/0200", "0201/0300")


def test_entries_are_added_appended_and_removed():
    changes = {("data", "runs", "dataset"): None, ("findings", 1): "mine", ("hypothesis", "links", "first"): "x"}
    plan = parse(edit_plan(TYPED, changes)).data
    assert plan["data"]["runs"] == {"variable": "tas"}
    assert plan["findings"] == ["mean", "mine"]
    assert plan["hypothesis"] == {"links": {"first": "x"}}


def test_code_is_written_as_a_block():
    code = "def mine(data):\n    return data.count()\n"
    edited = edit_plan(TYPED, {("steps", "mine", 1, "script", "code"): code})
    assert "code: |\n" in edited
    assert parse(edited).data["steps"]["mine"][1]["script"]["code"] == code


def test_a_location_that_cannot_be_reached_is_declined():
    with pytest.raises(Declined, match="cannot be edited"):
        edit_plan(TYPED, {("steps", "mean", 9, "select"): {}})
