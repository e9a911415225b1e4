import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from support import ops
from support.ocean import made, red_noise


def yearly(values, **options):
    return made(values, frequency="yr", **options)


@pytest.mark.parametrize("method", ["gregory", "two_periods"])
def test_sensitivity_forcing_and_feedback(method):
    warming = yearly(6 * (1 - np.exp(-np.arange(1, 151) / 60)), difference=True)
    flux = yearly(7.2 - 1.2 * warming.values, units="W m-2", difference=True)
    found = [
        ops.climate_sensitivity(flux, warming=warming, quantity=q, method=method)
        for q in ("ecs", "forcing", "feedback")
    ]
    assert list(map(float, found)) == pytest.approx([3, 3.6, -1.2])


def test_the_interval_of_ecs_covers_the_truth():
    warming = yearly(6 * (1 - np.exp(-np.arange(1, 151) / 60)), difference=True)
    flux, covered = yearly(7.2 - 1.2 * warming.values, units="W m-2", difference=True), []
    for noise in 0.4 * red_noise(np.random.default_rng(3), (150, 150), 0.4).T:
        ecs = ops.climate_sensitivity(flux.copy(data=flux.values + noise), warming=warming)
        covered.append(ecs["low"] < 3 < ecs["high"])
    assert 0.9 <= np.mean(covered) < 0.99


def abrupt(first, last):
    warming = 6 * (1 - np.exp(-np.arange(first, last + 1) / 60))
    flux = yearly(7.2 - 1.2 * warming, units="W m-2", difference=True, start=first)
    return flux, yearly(warming, difference=True, start=first)


def test_a_short_regression_is_not_called_ecs():
    flux, warming = abrupt(1, 25)
    with pytest.raises(Declined, match="150 years of the run, and there are 25"):
        ops.climate_sensitivity(flux, warming=warming)
    apparent = ops.climate_sensitivity(flux, warming=warming, quantity="apparent_sensitivity")
    assert (float(apparent), apparent.attrs["long_name"]) == (pytest.approx(3), "apparent sensitivity from 25 years")


def test_the_slow_response_gives_an_ecs_and_a_run_of_mostly_missing_years_none():
    flux, warming = abrupt(21, 150)
    assert float(ops.climate_sensitivity(flux, warming=warming)) == pytest.approx(3)
    flux[25:] = np.nan
    assert "25 of the 130 years" in ops.climate_sensitivity(flux, warming=warming).attrs["reason"]
