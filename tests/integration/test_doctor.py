"""`earthmake doctor` and `earthmake status` say what is wrong, and how to mend it."""

import json
from pathlib import Path

from earthmake.cli import main
from support.fields import write_run
from support.replay import MODEL, replaying


def test_doctor_names_what_is_broken(monkeypatch, capsys, tmp_path):
    for name in ("WRF_DIR", "WPS_DIR", "WPS_GEOG"):
        monkeypatch.setenv(name, str(tmp_path))
    with replaying(monkeypatch, {"doctor": [{"status": 401, "body": "{}"}]}):
        assert main(["doctor", "--model", MODEL]) == 1
    lines = {line.split()[0]: line for line in capsys.readouterr().out.splitlines()}
    assert list(lines) == ["conda", "SLURM", "WRF", "disk", "model"]
    assert "no geogrid.exe" in lines["WRF"]
    assert "refused the key" in lines["model"]


def test_status_of_a_run_that_was_cut_short(capsys):
    write_run("data", lambda *_: 280.0)
    assert main(["ask", "How fast did it warm?", "--data", "data", "--out", "out", "--plan-only"]) == 0
    job = {"time": 1, "run": 1, "total": 5, "wildcards": {}, "log": []}
    events = [job | {"rule": "real", "event": "finished"}, job | {"rule": "wrf", "event": "started"}]
    for path, text in {
        "logs/events.jsonl": "\n".join(map(json.dumps, events)) + '\n{"half',
        "wrf/runs/control/001/rsl.out.0000": "Timing for main: time 2020-09-01_06:03:00 on domain 1: 0.08\n",
    }.items():
        Path("out", path).parent.mkdir(parents=True)
        Path("out", path).write_text(text)
    assert main(["status", "out"]) == 0
    said = capsys.readouterr().out
    assert all(part in said for part in ("Stopped: 1 jobs done, 4 left", "cut short: wrf", "2020-09-01 06:03:00"))
