"""Interpolation to levels, which needs wrf-python and so a job's real environment."""

from pathlib import Path

import netCDF4
import numpy as np
import pytest

from support import real
from support.quick import pick
from support.wrfout import Domain

PLAN = """
format: 1
question: What lies halfway between two levels?
data:
  runs: {wrfout: all}
steps:
  echo: [from: runs, getvar: {name: REFL_10CM, level: 800 hPa}, area_max]
  direction: [from: runs, getvar: {name: wdir, level: 800 hPa}, area_mean]
findings: [echo, direction]
"""


def test_reflectivity_is_interpolated_as_z_and_a_direction_from_its_components():
    def levels(low, high, shape=(5, 6)):
        return np.stack([np.full(shape, low), np.full(shape, high)])

    fields = {"PB": levels(90_000, 70_000), "P": levels(0, 0), "REFL_10CM": levels(50, 0)}
    fields |= {"U": levels(-2, 4, (5, 7)), "V": levels(-10, -10, (6, 6)), "SINALPHA": 0, "COSALPHA": 1}
    with netCDF4.Dataset(Domain(shape=(5, 6)).write("wrfout_d01", [1], **fields), "r+") as file:
        file["REFL_10CM"].units = "dBZ"
    Path("plan.yaml").write_text(PLAN)
    real.earthmake("compile", "plan.yaml", "--data", "wrfout_d01", "--out", "bundle")
    real.earthmake("run", "bundle")
    found = real.findings("bundle")
    assert pick(found, "echo")["value"] == pytest.approx(46.99, abs=0.01)  # half of Z; in dBZ it would be 25
    assert pick(found, "direction")["value"] == pytest.approx(354.29, abs=0.01)  # between 11° and 338°
