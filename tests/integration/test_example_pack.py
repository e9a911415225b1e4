"""The example pack adds an operation, a file format and a recipe, and the guide shows it as it is."""

import json
import re
from pathlib import Path

import pytest

from earthmake.runtime.core.errors import Declined
from support.example_pack import PROJECT, QUESTION, SKEWNESS, write_station
from support.folders import ROOT
from support.packs import installed
from support.quick import answer, findings_of

FILES = {path.relative_to(PROJECT).as_posix(): path.read_text() for path in PROJECT.glob("earthmake_stations/*.py")}
PLAN = "data: {station: {variable: tas}}\nsteps: {skew: [from: station, annual_mean, skewness]}\nfindings: [skew]"


@pytest.fixture(autouse=True)
def pack():
    write_station("data")
    with installed(FILES, stations="earthmake_stations.pack:PACK"):
        yield


def test_a_plan_reads_the_format_and_calls_the_operation():
    (found,) = findings_of(PLAN, "data", out=Path("out"))
    assert (found["value"], found["units"]) == (pytest.approx(SKEWNESS), "1")
    carried = Path("out/scripts/packages/earthmake_stations")
    assert {path.name for path in carried.iterdir()} == {"__init__.py", "operations.py", "readers.py"}


def test_the_checker_declines_what_the_operation_does():
    with pytest.raises(Declined, match=r"plan\.yaml:4: skewness .*Take `annual_mean` first"):
        findings_of(PLAN.replace("annual_mean, ", ""), "data")


def test_a_bad_file_is_named():
    Path("data/Hilltop.station.json").write_text(json.dumps({"values": []}))
    with pytest.raises(Declined, match=r"Hilltop\.station\.json.*not a station's record"):
        findings_of(PLAN, "data")


def test_a_question_finds_the_recipe():
    (found,) = answer(QUESTION, "data")
    assert found["value"] == pytest.approx(SKEWNESS)


def test_the_guide_shows_the_code_as_it_is():
    guide = (ROOT / "docs" / "how-to" / "write-a-pack.md").read_text("utf-8")
    shown = re.findall(r"```python\n# (earthmake_stations/\S+)\n(.*?)```", guide, re.S)
    assert len(shown) == 4
    for path, code in shown:
        assert code in FILES[path]
