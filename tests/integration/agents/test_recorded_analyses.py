"""The set `whole-analyses`, replayed from model-written replies. Its file gives the source of each value."""

import json

import pytest

from earthmake.config.settings import load_settings
from earthmake.evaluation import evaluate
from support.agents import in_process, settings
from support.replay import MODEL, recorded, replaying
from support.sandbox import use_bubblewrap


@pytest.mark.parametrize(("name", "most_calls"), [("recipe", 3), ("partition", 8), ("ranking", 8), ("dendrogram", 8)])
def test_a_question_is_answered_rightly_in_few_calls(monkeypatch, shared, name, most_calls):
    settings()
    in_process(monkeypatch)
    if "coder" in recorded(name):
        use_bubblewrap(monkeypatch)
    with replaying(monkeypatch, recorded(name)) as requests:
        (result,) = evaluate(load_settings(), ["whole-analyses"], [name], MODEL, real=shared).results
    assert result.first_try, result.reason
    assert "Left out" not in (result.bundle / "results" / "answer.txt").read_text()
    sizes = [len(json.dumps(request, ensure_ascii=False).encode()) for request in requests]
    assert len(sizes) <= most_calls and sizes[0] < 25_000
    assert sum(sizes) / 4 < 100_000  # tokens, at four characters each
