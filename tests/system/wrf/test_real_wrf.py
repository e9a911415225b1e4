"""Real WPS and WRF on the shared cases, for an hour or three of model time."""

import os
from pathlib import Path

import netCDF4
import numpy as np
import pytest

from support import real
from support.quick import pick
from support.standin_wrf import BUNDLE, change, plan

pytestmark = pytest.mark.skipif(
    not all(map(os.environ.get, ("WRF_DIR", "WPS_DIR", "WPS_GEOG"))),
    reason="needs a real WRF: set WRF_DIR, WPS_DIR and WPS_GEOG",
)
WARMER_AIR = """
format: 1
question: What does 2 K warmer air change?
data:
  runs:
    wrf:
      case: .
      duration: 3 h
      ranks: 1
      experiments:
        control: []
        warm: [add: {field: theta, amount: 2 K}]
steps:
  pressure: [from: runs, getvar: {name: slp}, area_mean]
  theta: [from: runs, getvar: {name: theta, level: 500 hPa}, area_mean]
findings: [pressure, theta]
"""


def run(text, case):
    Path("plan.yaml").write_text(text)
    real.earthmake("compile", "plan.yaml", "--data", case, "--out", BUNDLE)
    real.earthmake("run", BUNDLE, "--yes")
    return real.findings(BUNDLE)


def stored(pattern, name):
    (path,) = BUNDLE.glob(f"wrf/runs/{pattern}")
    with netCDF4.Dataset(path) as file:
        return np.array(file[name][:], float)


def test_warmer_air_starts_in_balance_and_reaches_the_boundaries(shared):
    found = run(WARMER_AIR, shared / "wrf" / "cyclone")

    def effect(name, time):
        warm, control = (pick(found, name, experiment=run, time=time)["value"] for run in ("warm", "control"))
        return warm - control

    assert abs(effect("pressure", "2020-09-01T00:00")) < 1
    assert effect("theta", "2020-09-01T00:00") == pytest.approx(2, abs=0.1)
    assert effect("theta", "2020-09-01T03:00") > 1.7
    # wrfbdy holds theta times the column's dry mass, which is about 950 hPa.
    warm, control = (stored(f"{run}-0-*/001/wrfbdy_d01", "T_BXS") for run in ("warm", "control"))
    assert (warm - control).mean() / 95_000 == pytest.approx(2, abs=0.3)
    warm, control = (stored(f"{run}-0-*/001/wrfinput_d01", "QVAPOR") for run in ("warm", "control"))
    assert warm.mean() == pytest.approx(control.mean(), rel=0.01)


def test_a_restart_gives_the_fields_of_an_unbroken_run(shared):
    case = dict.fromkeys(("period", "domains", "physics")) | {"case": ".", "duration": "1 h", "output_every": "30 min"}
    whole, parts = (run(plan(**case, restart_every=every), shared / "wrf" / "cyclone") for every in ("1 h", "30 min"))
    assert whole == parts
    assert 0 < change(whole, "warm") < 2
