"""Whole plans whose right answer depends on the method."""

from pathlib import Path

import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from support.fields import write_run
from support.quick import findings_of, pick

RANKING = """
data:
  models: {variable: tos, experiment: historical}
  obs: {variable: tos, dataset: ERSSTv5}
steps:
  observed: [from: obs, time_mean]
  fields: [from: models, time_mean]
  rmse: [from: fields, MASK compare: {reference: observed, statistic: rmse, match: []}]
  place: [from: rmse, rank: {among: rmse, match: []}]
findings: [rmse, place]
"""


def test_models_are_ranked_on_one_mask(shared):
    findings = findings_of(
        RANKING.replace("MASK", "mask_like: {other: fields, match: []},"), shared / "sst-climatology"
    )
    for dataset, rmse, place in (("GFDL-ESM4", 0.841, 1), ("CMCC-ESM2", 0.876, 2), ("E3SM-1-0", 1.272, 18)):
        assert pick(findings, "rmse", dataset=dataset)["value"] == pytest.approx(rmse, abs=0.002)
        assert pick(findings, "place", dataset=dataset)["value"] == place


def test_scores_over_different_cells_have_no_rank(shared):
    plan = RANKING.replace("MASK", "").replace("experiment: historical", "dataset: [GFDL-ESM4, MIROC6]")
    findings = findings_of(plan, shared / "sst-climatology")
    assert pick(findings, "rmse", dataset="GFDL-ESM4")["value"] == pytest.approx(0.88, abs=0.005)
    place = pick(findings, "place", dataset="GFDL-ESM4")
    assert place["value"] is None and "mask_like" in place["reason"]


def test_absolute_errors_over_different_cells_have_no_rank_until_they_are_masked_alike():
    """A errs less than B wherever both have data, and more in the north, which B lacks."""
    write_run("data", lambda year, month, lat, lon: 280.0 + month, "Truth", variable="tos")
    write_run("data", lambda year, month, lat, lon: np.where(lat > 30, 288.0, 281.0) + month, "A", variable="tos")
    write_run("data", lambda year, month, lat, lon: np.where(lat > 30, np.nan, 281.5) + month, "B", variable="tos")
    plan = """
data: {models: {variable: tos, dataset: [A, B]}, obs: {variable: tos, dataset: Truth}}
steps:
  observed: [from: obs, time_mean]
  fields: [from: models, time_mean]
  error: [from: fields, MASK subtract: {other: observed, match: []}, absolute, area_mean]
  place: [from: error, rank: {among: error, match: []}]
findings: [place]
"""
    remedy = "mask_like: {other: STEP, match: []}"
    place = pick(findings_of(plan.replace("MASK", ""), "data"), "place", dataset="A")
    assert place["value"] is None and remedy in place["reason"]
    masked = plan.replace("MASK", f"{remedy},".replace("STEP", "fields"))
    assert pick(findings_of(masked, "data"), "place", dataset="A")["value"] == 1


def scripted(dimension):
    write_run("data", lambda year, month, lat, lon: 280.0)
    Path("step.py").write_text(
        f"import xarray as xr\n\ndef shares(data):\n    return xr.DataArray([7.0, 9.0], {{'{dimension}': [1, 2]}})\n"
    )
    step = f"script: {{file: step.py, function: shares, gives: {{dims: [{dimension}]}}}}"
    return findings_of(f"data: {{t: {{variable: tas}}}}\nsteps: {{s: [from: t, {step}]}}\nfindings: [s]", "data")


def test_a_scripts_dimension_may_be_named_value():
    assert [finding["value"] for finding in scripted("value")] == [7, 9]


@pytest.mark.parametrize("dimension", ["p", "low", "area"])
def test_a_scripts_dimension_may_not_pass_for_a_statistic_or_a_weight(dimension):
    with pytest.raises(Declined, match=f"cannot be named {dimension}"):
        scripted(dimension)
