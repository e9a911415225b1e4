import numpy as np
import pytest

from support import ops
from support.ocean import made
from support.records import said


def yearly(values, **options):
    return made(values, frequency="yr", **options)


def test_variability_is_about_the_trend():
    wiggle = np.tile([1, -2, 1], 10) / 2**0.5
    assert float(ops.variability(yearly(wiggle + np.arange(30)))) == pytest.approx((30 / 28) ** 0.5)
    assert float(ops.variability(yearly(wiggle), detrend=False)) == pytest.approx((30 / 29) ** 0.5)
    assert "uncertain" in said(lambda: ops.variability(yearly(wiggle[:9])))[1]


@pytest.mark.parametrize("peak", [1, 3.4, 12])
def test_amplitude_and_phase(peak):
    cycle = ops.climatology(made(280 + 3 * np.cos(2 * np.pi * (np.arange(1, 25) - peak) / 12)))
    found = [float(ops.seasonality(cycle, measure=measure)) for measure in ("amplitude", "phase", "peak_month")]
    assert found == pytest.approx([3, peak, round(peak)])


def test_a_month_that_is_often_missing_keeps_its_share_of_the_variance():
    cycle = np.tile([6.0, -6, *[0] * 10], 20)
    thinned = np.where((np.arange(240) % 24) < 2, np.nan, cycle)
    assert float(ops.variability(made(thinned), detrend=False)) == pytest.approx(cycle.std(ddof=1), rel=1e-3)
