"""The cache between bundles is never stale, and survives damage."""

import os
from pathlib import Path

import pytest

from earthmake.runtime import cache

SCRIPT = 'a = job.load("runs")\nb = a.map(ops.select, region="shape.json")\nc = b.map(ops.trend)\njob.write(b=b, c=c)\n'


@pytest.fixture(autouse=True)
def folder(monkeypatch):
    monkeypatch.setenv(cache.VARIABLE, "cache")
    for name in ("input", "shape.json"):
        Path(name).write_text("one")


def key(script=SCRIPT, stamp=""):
    return cache.entry_for(script, stamp, ["input"])


def test_the_key_holds_all_but_names():
    first = key()
    assert key(SCRIPT.replace("c =", "slope =").replace("c=c", "slope=slope")) == first
    assert first not in (
        key(SCRIPT.replace("trend", "anomaly")),
        key(SCRIPT.replace("b=b, c=c", "b=c, c=b")),
        key(stamp="x"),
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
