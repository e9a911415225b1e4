"""A failed job's logs name its cause, and a blow-up is mended for all members."""

import json
from pathlib import Path

import pytest

from earthmake.commands.compile import compile_plan
from earthmake.commands.repair import repaired
from earthmake.config import yamlfile
from earthmake.config.settings import Settings
from earthmake.runtime.core.files import write_text
from earthmake.wrf.running.failures import CAUSES, diagnose
from support.folders import ROOT
from support.replay import MODEL, replaying
from support.standin_wrf import install, plan, write_forcing

REAL_LOGS = {
    "cfl": "CFL",
    "time-step-too-large": "time step too large",
    "metgrid-levels": "metgrid levels",
    "soil-levels": "soil levels",
    "too-many-ranks": "too many ranks",
    "forcing-ends-early": "forcing not found",
    "boundary-ends-early": "boundaries end early",
    "outside-forcing": "outside the forcing",
    "p-top": "model top",
    "missing-geog": "missing static data",
    "wrong-vtable": "wrong Vtable",
    "wrong-vtable-era5": "forcing not found",
    "missing-vtable": "missing Vtable",
    "prefix-mismatch": "file prefix",
    "nest-size": "nest size",
    "pbl-surface-layer": "schemes that conflict",
    "namelist-typo": "namelist entry",
}


@pytest.mark.parametrize("failure", REAL_LOGS)
def test_real_logs_name_their_cause(shared, failure):
    assert diagnose(shared / "wrf" / "failures" / failure).name == REAL_LOGS[failure]


def test_the_manual_lists_every_cause():
    manual = (ROOT / "docs" / "how-to" / "wrf.md").read_text()
    assert [cause.name for cause in CAUSES if f"| {cause.name} |" not in manual] == []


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
