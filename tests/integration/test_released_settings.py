"""A config.yaml and a library from the release 0.1.0 open whole, and a command reads its settings once."""

import shutil
from pathlib import Path

import pytest

from earthmake.cli import main
from earthmake.config import settings as settings_module
from earthmake.config.settings import load_settings
from earthmake.library.entries import entries
from support.folders import TESTS
from support.quick import run_here

QUESTION = "How quickly is our garden warming?"


@pytest.fixture(autouse=True)
def released(monkeypatch, tmp_path):
    monkeypatch.setenv("EARTHMAKE_HOME", str(tmp_path / "home"))
    shutil.copy(TESTS / "released" / "0.1.0" / "config.yaml", ".")
    shutil.copytree(TESTS / "released" / "0.1.0" / "library", "library")
    Path("data").mkdir()
    rows = "".join(f"{2001 + year},{10 + year / 10}\n" for year in range(10))
    Path("data/station.csv").write_text(f"year,Reading (degC)\n{rows}")


def test_every_setting_keeps_its_meaning(caplog):
    settings, here = load_settings(), Path.cwd()
    assert (settings.data, settings.library, settings.downloads) == (
        [here / "data"],
        here / "library",
        here / "downloads",
    )
    assert (settings.profile, settings.esgf_index, list(settings.questions)) == (
        "local",
        "esgf.example.org",
        ["warming"],
    )
    assert (settings.wrf_dir, settings.wps_dir, settings.wps_geog) == (here / "WRF", here / "WPS", here / "geog")
    assert (settings.wrf_modules, settings.wrf_launcher, settings.wrf_ranks) == (
        ["netcdf", "openmpi"],
        "srun --mpi=pmix",
        4,
    )
    assert (settings.variables["hfls"].aliases, settings.variables["gpp"].range) == (["-LE"], (0, 1e-5))
    agents = settings.agents
    assert (agents.models["writer"], agents.models["readback"].sees_images) == ("openai/NAME", False)
    assert (agents.caps.dollars, agents.online, agents.debate.order, agents.debate.rounds) == (5, False, "fixed", 3)
    assert not caplog.text


def test_every_entry_is_listed_and_found(capsys):
    assert sorted(entry.kind for entry in entries(Path("library"))) == ["note", "paper", "plan", "script"]
    for word, name in (
        ("pentad", "monsoon-onset"),
        ("extent", "sea-ice"),
        ("dtrend", "c-ncl"),
        ("garden", "how-quickly"),
    ):
        assert main(["library", "search", word]) == 0
        assert capsys.readouterr().out.splitlines()[1].startswith(name)


def test_an_accepted_plan_answers_its_question_with_the_users_alias():
    assert main(["ask", QUESTION, "--out", "out", "--plan-only"]) == 0
    assert run_here("out")[0]["value"] == pytest.approx(1.0)  # planted: 0.1 K a year


def test_each_command_reads_the_settings_once_and_passes_them_down(monkeypatch, capsys):
    reads, read = [], settings_module._read
    monkeypatch.setattr(settings_module, "_read", lambda path: reads.append(path) or read(path))
    monkeypatch.setattr("earthmake.commands.run.run_bundle", lambda *_: None)
    commands = [["ask", QUESTION, "--out", "out"], ["compile", "out/plan.yaml", "--out", "again"], ["data"]]
    commands += [["run", "out", "--update"], ["status", "out"], ["review", "out"], ["library", "list"]]
    for command in commands:
        reads.clear()
        assert (main(command), len(reads)) == (0, 1), command
    assert "Unknown variable" not in "".join(capsys.readouterr())
