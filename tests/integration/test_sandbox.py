"""Model-written code in a real bubblewrap. It is pointed only at files and a server that these tests set up."""

import socket
from pathlib import Path

import numpy as np
import pytest

from earthmake.commands.compile import compile_plan
from earthmake.runner import costs
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.job import sandbox
from earthmake.runtime.job.user_code import run_test, sandboxed
from support.fields import item, write_run
from support.quick import findings_of, pick
from support.sandbox import use_bubblewrap

PLAN = """format: 1
question: A test
data:
  runs: {variable: tas}
steps:
  spread:
    - from: runs
    - area_mean
    - script:
        function: yearly_range
        written_by: a/model
        gives: {frequency: yr, difference: true}
        code: |
          def yearly_range(data):
              years = data.groupby("time.year")
              return (years.max() - years.min()).assign_attrs(units="K")
        test: |
          import numpy as np, xarray as xr
          def test(function):
              time = xr.date_range("2000-01-01", periods=12, freq="MS", use_cftime=True)
              assert function(xr.DataArray(np.arange(12.0), {"time": time}))[0] == 11
    - trend
findings: [spread]
"""
ACTS = """
import os, socket, xarray as xr
def act(data, what, where=None):
    if what == "variable":
        raise ValueError(os.environ.get(where, "unset"))
    if what == "read":
        raise ValueError(open(where).read())
    if what == "write":
        open(where, "w").write("changed")
    if what == "connect":
        socket.create_connection(("127.0.0.1", where), timeout=5).sendall(b"hello")
    if what == "allocate":
        bytearray(5 * 2**30)
    if what == "exit":
        os._exit(0)
    while what == "wait":
        __import__("time").sleep(0.05)
    return data.assign_attrs(units=where if what == "label" else "K")
"""


@pytest.fixture
def data(tmp_path):
    return item(tmp_path, lambda year, month, lat, lon: 280.0 + month + lat / 100, calendar="360_day")


@pytest.fixture
def start(monkeypatch):
    use_bubblewrap(monkeypatch)
    Path("acts.py").write_text(ACTS)
    return lambda **limits: sandboxed("acts.py", "act", limits, units="K")


def test_the_code_gets_its_item_and_nothing_else(start, data, monkeypatch, tmp_path):
    monkeypatch.setenv("TEST_API_KEY", "planted-secret")
    key = tmp_path / "key.txt"
    key.write_text("planted-secret")
    act = start()
    same = act(data, what="nothing")
    assert np.array_equal(same, data) and list(same.time.values) == list(data.time.values)
    assert np.array_equal(same.area, data.area)
    with socket.create_server(("127.0.0.1", 0)) as server:
        for what, where, said in [
            ("variable", "TEST_API_KEY", "ValueError: unset"),
            ("read", str(key), "FileNotFoundError"),
            ("write", str(key), "FileNotFoundError"),
            ("write", "/packages/earthmake/runtime/planted.txt", "Read-only"),
            ("connect", server.getsockname()[1], "ConnectionRefusedError"),
            ("allocate", None, "limit of 4000 MB"),
            ("label", "degC", "returned degC, and the plan declares K"),
            ("exit", None, "ended without a result"),
        ]:
            with pytest.raises(Declined, match=said):
                act(data, what=what, where=where)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert key.read_text() == "planted-secret"


def test_code_that_never_ends_is_stopped(start, data):
    with pytest.raises(Declined, match="did not end within its limit of 1 seconds"):
        start(seconds=1)(data, what="wait")


@pytest.mark.parametrize(
    ("assertion", "said"), [("function(3.0) == 7", "test.py, line 2"), ("function(3.0) > 0", "also passes")]
)
def test_a_test_must_pass_and_be_able_to_fail(start, assertion, said):
    Path("step.py").write_text("def double(data):\n    return 2 * data\n")
    Path("check.py").write_text(f"def test(function):\n    assert {assertion}\n")
    with pytest.raises(Declined, match=said):
        run_test("step.py", "double", "check.py", {})


def test_a_yearly_result_goes_on_into_operations_and_is_marked(start, tmp_path):
    write_run("data", lambda year, month, lat, lon: 280 + (month == 7) * (1 + 0.03 * (year - 2000)))
    assert pick(findings_of(PLAN, "data", out=tmp_path / "out"), "spread")["value"] == pytest.approx(0.3)
    assert "rests on model-written code" in Path("out/results/report.html").read_text()
    assert "rule test_spread__2:" in Path("out/Snakefile").read_text()


def test_with_no_sandbox_code_runs_only_after_agreement(monkeypatch, tmp_path):
    monkeypatch.setattr(sandbox, "obstacle", lambda bubblewrap: "no user namespaces")
    monkeypatch.setattr("earthmake.runner.costs.scripts.bubblewrap", lambda: None)
    monkeypatch.setenv(sandbox.AGREED, "")
    write_run("data", lambda year, month, lat, lon: 280 + (month == 7) * (1 + 0.03 * (year - 2000)))
    with pytest.raises(Declined, match="allows no sandbox"):
        findings_of(PLAN, "data", out=tmp_path / "out")
    for approve in (lambda text: False, costs.agree_to_all):
        with pytest.raises(Declined, match="access to your files"):
            costs.require_agreement(tmp_path / "out", approve)
    costs.require_agreement(tmp_path / "out", lambda text: True)
    assert pick(findings_of(PLAN, "data", out=tmp_path / "out"), "spread")["value"] == pytest.approx(0.3)
    with pytest.raises(Declined, match="allows no sandbox"):  # the agreement is for that code alone
        findings_of(PLAN.replace("years.max()", "years.mean()"), "data", out=tmp_path / "out")


def test_extra_packages_are_approved_once_and_come_from_conda_forge(start, monkeypatch, tmp_path):
    monkeypatch.setattr("earthmake.runner.costs.scripts.home", lambda: tmp_path)
    write_run("data", lambda year, month, lat, lon: 280.0)

    def compiled(package):
        Path("plan.yaml").write_text(PLAN.replace("written_by:", f"packages: ['{package}']\n        written_by:"))
        return compile_plan(Path("plan.yaml"), tmp_path / "out", [Path("data")])

    bundle = compiled("eofs=2.0.0")
    assert "  - eofs=2.0.0\n" in next(bundle.glob("envs/script_*.yaml")).read_text()
    with pytest.raises(Declined, match=r"extra packages from conda-forge: eofs=2\.0\.0"):
        costs.require_agreement(bundle, None)
    costs.require_agreement(bundle, lambda text: True)
    costs.require_agreement(bundle, None)
    for package in ("other::eofs", "file:///eofs", "pip: [eofs]", "eofs.conda"):
        with pytest.raises(Declined, match="conda-forge"):
            compiled(package)
