"""EarthLink's and TianJi's tasks compile with no model, and a few are run to their known answers."""

import json

import pytest

from earthmake.commands.ask import ask
from earthmake.evaluation.attempts import Attempt
from earthmake.evaluation.results import judge
from earthmake.evaluation.tasks import choose
from earthmake.runner.run import build_environments
from earthmake.runtime.core.errors import Declined
from support.geo import cdo  # noqa: F401
from support.quick import run_here

TASKS = {name: task for name, task in choose(["earthlink", "wrf"]).items() if not task.runs}


def bundle_of(task, tmp_path, request):
    real = request.getfixturevalue("shared") if task.real else None
    data = [*task.given_data(real), *task.generated_data(tmp_path / "data")]
    return ask(task.question, data, tmp_path / "bundle", plan_only=True)


@pytest.mark.parametrize("name", TASKS)
def test_task_is_planned_with_its_findings(name, tmp_path, request):
    manifest = json.loads((bundle_of(TASKS[name], tmp_path, request) / "manifest.json").read_text())
    assert {wanted.name for wanted in TASKS[name].expect} <= {finding["name"] for finding in manifest["findings"]}
    assert manifest["figures"]


@pytest.mark.parametrize("name", ["earthlink/2", "earthlink/17"])
def test_task_gives_its_known_answer(name, tmp_path, request):
    build_environments(bundle := bundle_of(TASKS[name], tmp_path, request))
    request.getfixturevalue("cdo")
    run_here(bundle)
    for by_recipe in (True, False):
        result = judge(name, TASKS[name], Attempt(end="answered"), bundle, by_recipe)
        assert (result.outcome, result.reason) == ("right", "")


@pytest.mark.parametrize("task", [t for t in choose(["refusals"]).values() if t.generated], ids=lambda task: task.id)
def test_question_that_the_data_cannot_answer_is_declined(task, tmp_path, request):
    with pytest.raises(Declined):
        bundle_of(task, tmp_path, request)
