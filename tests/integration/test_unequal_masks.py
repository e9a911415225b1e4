"""Differences of area means, where one dataset is 1.5 K warmer everywhere and lacks the cold north."""

import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from support.fields import write_run
from support.quick import findings_of

pytestmark = pytest.mark.usefixtures("blank_figures")
PLAN = """data: {a: {variable: tos, dataset: A}, b: {variable: tos, dataset: B}}
steps:
  whole: [from: a, time_mean]
  part: [from: b, time_mean]
  mean: [from: whole, MASK area_mean]
  gap: [from: part, area_mean, subtract: {other: mean, match: []}]
findings: [gap]"""


def test_area_means_are_subtracted_on_one_mask_only():
    def sst(year, month, lat, lon):
        return 28 - 0.3 * abs(lat) + 0.01 * month + 0.001 * lon

    options = {"table": "Omon", "variable": "tos", "units": "degC"}
    write_run("data", sst, "A", **options)
    write_run("data", lambda y, m, lat, lon: np.where(lat < 30, sst(y, m, lat, lon) + 1.5, np.nan), "B", **options)
    with pytest.raises(Declined, match="mask_like"):
        findings_of(PLAN.replace("MASK", ""), "data")
    masked = findings_of(PLAN.replace("MASK", "mask_like: {other: part, match: []},"), "data")
    assert masked[0]["value"] == pytest.approx(1.5, abs=1e-4)
