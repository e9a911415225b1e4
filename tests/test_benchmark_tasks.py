"""Every question of the benchmark compiles with no model, and a few are run to their known answers."""

import json
import runpy
from pathlib import Path

import pytest

from earthmake.api.ask import ask
from support.geo import cdo  # noqa: F401
from support.quick import run_here

TASKS = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "run_tasks.py"))["tasks"]()


def bundle_of(task, tmp_path, request):
    if task.real:
        request.getfixturevalue("shared")
    return Path(ask(task.question, task.data(tmp_path / "data"), tmp_path / "bundle", plan_only=True))


@pytest.mark.parametrize("task", TASKS, ids=lambda task: str(task.number))
def test_task_is_planned_with_its_findings(task, tmp_path, request):
    manifest = json.loads((bundle_of(task, tmp_path, request) / "manifest.json").read_text())
    assert task.expect
    assert {wanted["name"] for wanted in task.expect} <= {finding["name"] for finding in manifest["findings"]}
    assert manifest["figures"]


@pytest.mark.slow
@pytest.mark.usefixtures("cdo")
@pytest.mark.parametrize("task", [task for task in TASKS if task.quick], ids=lambda task: str(task.number))
def test_task_gives_its_known_answer(task, tmp_path, request):
    assert task.misses(run_here(bundle_of(task, tmp_path, request))) == []


def test_a_wrong_or_absent_finding_is_a_miss():
    task = TASKS[0]
    right = [{"labels": {}, **wanted} for wanted in task.expect]
    assert not task.misses(right)
    assert len(task.misses([found | {"value": found["value"] + 100} for found in right])) == len(right)
    assert len(task.misses([])) == len(right)
