import json

import pytest

from earthmake.agents import history
from earthmake.agents.journal import Journal
from earthmake.agents.literature import Sources
from earthmake.agents.model import Model
from earthmake.config.agent_settings import AgentSettings
from earthmake.runtime.core.errors import Declined


@pytest.fixture(autouse=True)
def manifest(monkeypatch, tmp_path):
    monkeypatch.setenv("EARTHMAKE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(history, "read_manifest", lambda bundle: {"plan_sha256": "abc"})


def test_a_note_lasts_by_its_field_and_not_by_its_wording(tmp_path):
    model = Model("mock", AgentSettings(), Journal("test"))
    model.leave_out("The review of this text.")
    with model.optional("A look at the plan", lasting=True):
        raise Declined("No reply.")
    history.record_commentary(tmp_path, Sources(model, None), [])
    stored = history.recorded_commentary(tmp_path)
    assert stored["left_out"] == ["The review of this text.", "A look at the plan. No reply."]
    assert stored["lasting"] == ["A look at the plan. No reply."]


def test_the_lasting_notes_of_a_released_bundle(tmp_path):
    notes = ["The mending of the objections. No reply.", "The assessment of impacts. No reply."]
    (tmp_path / "history").mkdir()
    (tmp_path / history.FILE).write_text(json.dumps({"plan_sha256": "abc", "left_out": notes}))
    assert history.recorded_commentary(tmp_path)["lasting"] == notes[:1]
