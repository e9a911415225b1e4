"""A model repairs a failure whose cause has no name."""

import json
from pathlib import Path

from earthmake.commands.compile import compile_plan
from earthmake.commands.repair import repaired
from earthmake.config import yamlfile
from earthmake.config.settings import Settings
from earthmake.runtime.core.files import write_text
from support.replay import MODEL, replaying
from support.standin_wrf import install, plan, write_forcing


def test_a_models_patch_passes_the_checker_and_cannot_reach_the_physics(monkeypatch):
    for name, path in install("site").items():
        monkeypatch.setenv(name, path)
    Path("plan.yaml").write_text(plan())
    bundle = compile_plan(Path("plan.yaml"), Path("bundle"), [write_forcing("data")])
    run = next(bundle.glob("wrf/runs/warm*")).name
    event = {"event": "failed", "time": 1, "run": 1, "rule": "wrf", "wildcards": {"id": run}, "log": ["logs/wrf.log"]}
    write_text(bundle / "logs/events.jsonl", json.dumps(event))
    write_text(bundle / "logs/wrf/rsl.error.0000", "Something unheard of")
    patches = [
        {"physics": {"microphysics": "Kessler"}},
        {"time_step": "9000 s"},
        {"time_step": "30 s", "dynamics": {"epssm": 0.5}},
    ]
    assert not repaired(bundle, 0, None, Settings())
    with replaying(monkeypatch, {"repairer": [json.dumps({"cause": "Steep hills."} | p) for p in patches]}) as requests:
        assert repaired(bundle, 0, MODEL, Settings())
    assert "Something unheard of" in requests[0]["messages"][1]["content"]
    before, after = (yamlfile.load(path) for path in (Path("plan.yaml"), bundle / "plan.yaml"))
    changed = {"time_step": "30 s", "namelist": {"dynamics": {"epssm": 0.5}}}
    assert after["data"]["runs"]["wrf"] == before["data"]["runs"]["wrf"] | changed
    assert "Steep hills." in after["assumptions"][0]
