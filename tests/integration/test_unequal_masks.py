"""Differences of area means, where one dataset is 1.5 K warmer everywhere and lacks the cold north."""

import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.job import parts
from earthmake.runtime.ops.arithmetic import subtract
from earthmake.runtime.ops.selection import select
from earthmake.runtime.ops.space_means import area_mean
from support.fields import item, write_run
from support.quick import findings_of

pytestmark = pytest.mark.usefixtures("blank_figures")
PLAN = """data: {a: {variable: tos, dataset: A}, b: {variable: tos, dataset: B}}
steps:
  whole: [from: a, time_mean]
  part: [from: b, time_mean]
  mean: [from: whole, MASK area_mean]
  gap: [from: part, area_mean, subtract: {other: mean, match: []}]
findings: [gap]"""


@pytest.mark.parametrize("eager_bytes", [parts.EAGER_BYTES, 0])
def test_area_means_are_subtracted_on_one_mask_only(monkeypatch, eager_bytes):
    monkeypatch.setattr(parts, "EAGER_BYTES", eager_bytes)

    def sst(year, month, lat, lon):
        return 28 - 0.3 * abs(lat) + 0.01 * month + 0.001 * lon

    options = {"table": "Omon", "variable": "tos", "units": "degC"}
    write_run("data", sst, "A", **options)
    write_run("data", lambda y, m, lat, lon: np.where(lat < 30, sst(y, m, lat, lon) + 1.5, np.nan), "B", **options)
    with pytest.raises(Declined, match="mask_like"):
        findings_of(PLAN.replace("MASK", ""), "data")
    masked = findings_of(PLAN.replace("MASK", "mask_like: {other: part, match: []},"), "data")
    assert masked[0]["value"] == pytest.approx(1.5, abs=1e-4)


def test_masks_are_compared_level_by_level_in_the_lazy_pass(tmp_path):
    flat = item(tmp_path, lambda y, m, lat, lon: 280 + 0.1 * lat + 0 * lon, variable="ta")
    whole = flat.expand_dims(level=[500.0, 850.0], axis=1).chunk(level=1)
    whole["level"].attrs["units"] = "hPa"
    one, other = area_mean(whole), area_mean(whole.where((whole["level"] < 600) | (whole["lat"] < 30)))
    difference = subtract(one, other=other)
    assert difference.chunks
    with pytest.raises(Declined, match="75% of the other's area"):
        difference.compute()
    assert (subtract(select(one, level="500 hPa"), other=select(other, level="500 hPa")) == 0).all()
