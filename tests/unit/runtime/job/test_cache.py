"""The cache between bundles is never stale, and survives damage."""

import os
from pathlib import Path
from unittest import mock

import pytest

from earthmake.runtime.io.readers import fields
from earthmake.runtime.job import cache
from support.fields import write_run
from support.quick import findings_of, pick

SCRIPT = """def compute(runs):
    b = runs.map(ops.select, region="shape.json")
    c = b.map(ops.trend)
    return {"b": b, "c": c}
"""


@pytest.fixture(autouse=True)
def folder(monkeypatch):
    monkeypatch.setenv(cache.VARIABLE, str(Path("cache").absolute()))
    for name in ("input", "shape.json"):
        Path(name).write_text("one")


def key(script=SCRIPT, reading="", imported=""):
    Path("script.py").write_text(script)
    return cache.entry_for(cache.method_of(Path("script.py"), imported), reading, ["input"])


def test_the_key_holds_all_but_names():
    first = key()
    assert key(SCRIPT.replace("c =", "slope =").replace('"c": c', '"slope": slope').replace("runs", "all")) == first
    assert first not in (
        key(SCRIPT.replace("trend", "anomaly")),
        key(SCRIPT.replace('"b": b, "c": c', '"b": c, "c": b')),
        key(reading="x"),
        key(imported="x"),
    )
    Path("shape.json").write_text("two")
    second, before = key(), Path("input").stat()
    while Path("input").stat().st_ctime_ns == before.st_ctime_ns:
        Path("input").write_text("two")
    os.utime("input", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert len({first, second, key()}) == 3


def test_a_damaged_entry_is_not_used():
    Path("result").write_text("right")
    cache.keep(key(), ["result"])
    assert cache.fetch(key(), ["copy"])
    assert Path("copy").read_text() == "right"
    (key() / "0").write_text("wrong")
    assert not cache.fetch(key(), ["other"])
    assert not Path("other").exists()


def test_a_second_question_reads_only_the_runs_that_the_first_did_not():
    for experiment, kelvin in {"historical": 280, "hist-GHG": 281, "hist-nat": 279}.items():
        write_run("data", lambda *_, kelvin=kelvin: kelvin, experiment=experiment)
    plan = "data: {{{0}: {{variable: tas, experiment: [historical, {1}]}}}}\n"
    plan += "steps: {{{0}_mean: [from: {0}, area_mean, time_mean]}}\nfindings: [{0}_mean]"
    findings_of(plan.format("runs", "hist-GHG"), "data")
    with mock.patch.object(fields, "load", wraps=fields.load) as load:
        second = findings_of(plan.format("others", "hist-nat"), "data")
    assert ["hist-nat" in call.kwargs["paths"][0] for call in load.mock_calls if "paths" in call.kwargs] == [True]
    assert pick(second, "others_mean", experiment="historical")["value"] == pytest.approx(280)
    assert pick(second, "others_mean", experiment="hist-nat")["value"] == pytest.approx(279)
