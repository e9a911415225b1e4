"""Scores of planted pairs."""

import numpy as np
import pytest

from support import ops
from support.wrfout import Domain

GRID = Domain(shape=(9, 21), dx=10e3)


def band(column):
    """A line of rain, one cell wide."""
    return np.broadcast_to(np.arange(21) == column, GRID.shape) * 5.0


def pair_of(simulated, observed):
    run = GRID.run([0], SNOWH=simulated, HGT=observed)
    return ops.paired(ops.getvar(run, name="SNOWH"), reference=ops.getvar(run, name="HGT"))


@pytest.mark.parametrize(("width", "expected"), [("10 km", 0), ("30 km", 0), ("50 km", 2 / 5), ("70 km", 4 / 7)])
def test_the_fractions_skill_of_a_displaced_band(width, expected):
    """Roberts and Lean's (2008) idealised case: 1 - d / n for a band d cells off, in neighbourhoods of n cells."""
    skill = ops.fractions_skill(pair_of(band(9), band(12)), threshold="1 m", width=width)
    assert float(skill) == pytest.approx(expected, abs=0.01)


def test_threshold_scores_follow_the_contingency_table():
    """Of 21 columns there are 2 hits, 1 false alarm and 3 misses. Chance would give 3 * 5 / 21 hits."""
    pair = pair_of(sum(map(band, (8, 9, 10))), sum(map(band, range(9, 14))))
    expected = {"pod": 2 / 5, "far": 1 / 3, "csi": 2 / 6, "frequency_bias": 3 / 5, "ets": (2 - 15 / 21) / (6 - 15 / 21)}
    for score, value in expected.items():
        assert float(ops.threshold_score(pair, threshold="5 m", score=score)) == pytest.approx(value, abs=0.005)


def test_two_totals_are_paired_without_a_time_axis():
    totals = [
        ops.rain_total(GRID.run([0, 1], RAINC=0, RAINNC=lambda hour, *_, at=at: hour * band(at))) for at in (9, 12)
    ]
    skill = ops.fractions_skill(ops.paired(totals[0], reference=totals[1]), threshold="1 mm", width="50 km")
    assert float(skill) == pytest.approx(2 / 5, abs=0.01)


def test_a_fine_field_is_averaged_into_the_coarse_cells_that_it_fills():
    fine = ops.getvar(GRID.run([0], SNOWH=band(9)), name="SNOWH")
    coarse = ops.getvar(Domain(shape=(5, 9), dx=30e3).run([0], SNOWH=0), name="SNOWH")
    run = ops.paired(fine, reference=coarse, on="reference").values[0, 0]
    assert np.isfinite(run).sum() == 3 * 7
    assert run[2, 1:-1] == pytest.approx([0, 0, 0, 5 / 3, 0, 0, 0], abs=0.01)
