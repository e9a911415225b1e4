"""The model planner, through real litellm, with scripted replies."""

from pathlib import Path

import pytest

from earthmake.cli import main
from support.fields import write_run
from support.quick import answer, pick
from support.replay import KEY, MODEL, replaying

PLAN = """```yaml
format: 1
question: Reworded by the model,
  on two lines
data:
  runs: {variable: tas}
steps:
  mean: [from: runs, area_mean, time_mean]
findings: [mean]
```"""


@pytest.fixture
def data(tmp_path):
    write_run(tmp_path / "data", lambda year, month, lat, lon: 280.0)
    return tmp_path / "data"


def ask(data, model=MODEL):
    return main(["ask", "How warm?", "--data", str(data), "--out", "out", "--model", model, "--plan-only"])


def test_problems_go_back_and_the_question_stays_the_users(monkeypatch, data):
    with replaying(monkeypatch, {"planner": [PLAN.replace("area_mean", "aera_mean"), PLAN]}) as requests:
        findings = answer('Is it "warm": {really}?', data, model=MODEL, out=Path("out"))
    assert pick(findings, "mean")["value"] == pytest.approx(280)
    assert "Did you mean area_mean" in requests[1]["messages"][-1]["content"]
    assert "tas (near-surface air temperature), mon\n  K; lat x lon x time" in requests[0]["messages"][1]["content"]
    assert "Reworded" not in Path("out/plan.yaml").read_text()
    assert not any(KEY.encode() in path.read_bytes() for path in Path("out").rglob("*") if path.is_file())


def test_a_model_cannot_take_the_questions_period_for_a_files_dates(monkeypatch):
    Path("tas_degC.dat").write_text("1\n2\n3\n")
    plan = PLAN.replace("area_mean, ", "")
    guess = plan.replace("{variable: tas}", "{variable: tas, dates: 2001/2003}")
    with replaying(monkeypatch, {"planner": [guess, "DECLINE: It has no dates."]}) as requests:
        assert ask("tas_degC.dat") == 2
    assert "`dates: 2001/2003` is a guess" in requests[1]["messages"][-1]["content"]
    with replaying(monkeypatch, {"planner": [guess]}):
        answer("How warm?", "tas_degC.dat", model=MODEL, out=Path("out"), stated={"dates": ["1961/1963"]})
    assert "dates: 1961/1963" in Path("out/plan.yaml").read_text()


@pytest.mark.parametrize(
    ("reply", "status", "said"),
    [
        ("Sure! It is 3 K.", 2, "exactly one ```yaml block"),
        ({"text": None}, 2, "no usable reply"),
        ({"text": PLAN, "finish_reason": "length"}, 2, "cut off"),
        ("DECLINE: There are no ocean data.", 2, "There are no ocean data"),
        ({"status": 429, "body": '{"error": {"message": "slow down"}}'}, 1, "rate limit"),
        ({"status": 401, "body": f'{{"error": {{"message": "bad key {KEY}"}}}}'}, 2, "refused the key"),
        ({"status": 400, "body": f'{{"error": {{"message": "bad request with {KEY}"}}}}'}, 2, "refused the request"),
        ({"body": "<html>not JSON</html>"}, 1, "no valid reply"),
    ],
)
def test_faults_get_a_clear_message(monkeypatch, capsys, data, reply, status, said):
    with replaying(monkeypatch, {"planner": [reply] * 20}) as requests:
        assert ask(data) == status
    output = capsys.readouterr()
    assert said in output.err
    assert KEY not in output.out + output.err
    assert len(requests) <= 5
    assert not Path("out/Snakefile").exists()


def test_a_missing_key_is_named(monkeypatch, capsys, data):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setenv("OPENAI_API_BASE", "http://127.0.0.1:9/v1")
    assert ask(data) == 2
    assert "OPENAI_API_KEY" in capsys.readouterr().err


def test_an_unknown_provider_is_named(capsys, data):
    assert ask(data, "no-such-model") == 2
    assert "provider" in capsys.readouterr().err
