"""The debate's order, its faults and its resumption, with scripted replies."""

import json
from pathlib import Path

import pytest

from earthmake.agents.claims import Grounds
from earthmake.bundle import read_manifest
from earthmake.cli import main
from earthmake.commands.study import debate, study
from earthmake.config.settings import load_settings
from earthmake.runtime.core.errors import Failed
from support.agents import settings
from support.fields import write_run
from support.replay import MODEL, recorded, replaying

NAMES = [f"Researcher {number}" for number in (1, 2, 3)]


def speech(*rebutted, **changes):
    link = {"statement": "It dries.", "quantity": "latent heat", "direction": "decrease", "smallest": "10 W m-2"}
    said = {"claim": "Dry soil <b>weakens</b> it.", "links": [link], "experiment": "Halve it.", "argument": "Physics."}
    return json.dumps(said | {"rebuttals": dict.fromkeys(rebutted, "No.")} | changes)


def scores(score, names=NAMES):
    criteria = ("soundness", "rationality", "novelty", "effectiveness")
    return json.dumps({"scores": {name: dict.fromkeys(criteria, score) for name in names}})


def hold(monkeypatch, replies, **changes):
    settings()
    write_run("data", lambda *_: 280.0)
    with replaying(monkeypatch, {"chief": [speech(researcher=NAMES[0])]} | replies) as requests:
        folder = debate("Soil and storms", [Path("data")], Path("out"), MODEL, settings=load_settings(), **changes)
    return json.loads((folder / "debate.json").read_text()), requests


def test_the_rebutted_speak_first_and_settled_scores_end_it(monkeypatch):
    second = [speech(NAMES[2]), speech(NAMES[2]), speech(NAMES[1])]
    replies = {"researcher": [speech()] * 3 + second + [speech()] * 3, "host": [scores(5), scores(7), scores(7.1)]}
    held, requests = hold(monkeypatch, replies, rounds=9)
    assert [[s["researcher"][-1] for s in entry["speeches"]] for entry in held["rounds"]] == [
        [*"123"],
        [*"123"],
        [*"321"],
    ]
    last = requests[-1]["messages"][1]["content"]
    assert all(part in last for part in ("# Round 1", "# Round 3", "tas (near-surface air temperature"))
    page = Path("out/debate.html").read_text()
    assert ("<b>weakens" in page, "a model's judgement" in page, page.count("<polyline")) == (False, True, 3)


def test_a_researcher_that_returns_nonsense_is_left_out_of_its_round(monkeypatch):
    nonsense = ["Bananas!", speech("Nobody"), speech(argument="As Invented et al. (2020) show.")]
    replies = {"researcher": [speech()] * 3 + nonsense + [speech()] * 2, "host": [scores(5), scores(5)]}
    held, _ = hold(monkeypatch, replies)
    assert [said["researcher"] for said in held["rounds"][1]["speeches"]] == NAMES[1:]
    assert any("Researcher 1 in round 2" in text for text in held["left_out"])


def test_a_resumed_debate_pays_for_nothing_twice(monkeypatch):
    with pytest.raises(Failed, match="The work so far is kept"):
        hold(monkeypatch, {"researcher": [speech()] * 4 + [{"status": 503, "body": "{}"}] * 3, "host": [scores(5)]})
    held, requests = hold(monkeypatch, {"researcher": [speech()] * 2, "host": [scores(5)]})
    assert [request["role"] for request in requests] == ["researcher", "researcher", "host", "chief"]
    assert [len(entry["speeches"]) for entry in held["rounds"]] == [3, 3]


def test_prose_cannot_give_a_verdict():
    assert Grounds([], "", {}, judged=True).faults("The hypothesis is validated.")
    assert not Grounds([], "", {}, judged=True).faults("The fluxes provide less moisture.")


def test_a_model_written_debate_becomes_a_wrf_experiment(monkeypatch, shared):
    """The replies as a capable model gave them, as far as the compiled bundle."""
    settings("  debate: {rounds: 2}\n")
    assert main(["library", "add", str(shared.parent / "papers" / "tianji.txt")]) == 0
    case = [shared / "wrf" / "squall"]
    with replaying(monkeypatch, recorded("study")) as requests:
        debate("How soil moisture affects a squall line", case, Path("debate"), MODEL, settings=load_settings())
        manifest = read_manifest(study("debate", case, Path("out"), MODEL, settings=load_settings(), plan_only=True))
    assert [request["role"] for request in requests[-3:]] == ["chief", "planner", "readback"]
    links = manifest["hypothesis"]["links"]
    assert [link["direction"] for link in links.values()] == ["increase", "increase", "stronger"]
    assert len(manifest["sources"]["runs"]["items"]) == 8
    assert json.loads(Path("out/history/predictions.json").read_text()).keys() == links.keys()
    assert Path("out/history/debate.html").exists()
