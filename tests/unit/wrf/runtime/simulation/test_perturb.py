from datetime import datetime
from pathlib import Path

import numpy as np
import pytest

from earthmake.wrf.runtime.simulation import perturb
from earthmake.wrf.runtime.simulation.fields import open_raw
from support.standin_programs import LEVELS, write

LON = np.tile(np.arange(8.0), (2, 1))
DEEP = np.ones((LEVELS, *LON.shape))


def changed(change, **fields):
    fields = {"XLAT": 0 * LON, "XLONG": LON, "LANDMASK": 0 * LON, "TSK": 0 * LON + 290, "SST": 0 * LON + 290} | fields
    write("wrfinput_d01", {datetime(2020, 1, 1): fields}, {"USE_THETA_M": 1, "ISLAKE": -1})
    perturb.apply([{"how": "add", "amount": 3.0, "over": "", "box": None} | change], Path(), 1)
    with open_raw(Path("wrfinput_d01")) as file:
        return {name: file[name][0] - values for name, values in fields.items()}


def test_warmed_air_in_a_box_expands_so_that_its_pressure_stays():
    base = np.arange(LEVELS + 1)[:, None, None] * 1e4 + 0 * LON
    box = {"lat": [-1, 1], "lon": [3.5, 9]}
    by = changed({"field": "theta", "box": box}, T=0 * DEEP, THM=0 * DEEP, QVAPOR=0 * DEEP, PH=0 * base, PHB=base)
    assert by["PH"] == pytest.approx(base * 3 / 300 * (LON > 3.5))
    assert by["THM"] == pytest.approx(3 * DEEP * (LON > 3.5))


def test_with_no_class_for_lakes_water_high_above_the_sea_is_no_sea():
    land, height = np.isin(LON, (3, 4)), np.tile([0.0, 0, 60, 300, 300, 180, 180, 180], (2, 1))
    by = changed({"field": "sst", "over": "water"}, LANDMASK=1.0 * land, HGT=height)
    assert by["TSK"][0].tolist() == [3, 3, 3, 0, 0, 0, 0, 0]
