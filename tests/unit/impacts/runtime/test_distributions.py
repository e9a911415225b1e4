import numpy as np
import pytest
from pytest import approx
from scipy import stats

from earthmake.impacts.runtime.distributions import Distribution
from earthmake.impacts.runtime.likelihood import Model, Sample
from earthmake.impacts.runtime.samples import cluster_peaks

OF_SCIPY = {"gev": stats.genextreme(0.2, 10, 2), "normal": stats.norm(10, 2), "gamma": stats.gamma(25, scale=0.4)}


@pytest.mark.parametrize("name", OF_SCIPY)
def test_each_distribution_is_scipy_s(name):
    ours, theirs, values = Distribution(name, 10.0, 2.0, -0.2), OF_SCIPY[name], np.array([6.0, 10, 17])
    assert ours.log_density(values) == approx(theirs.logpdf(values))
    assert ours.chance(values) == approx(theirs.sf(values))
    assert ours.level(0.01) == approx(theirs.isf(0.01))


def test_the_lower_tail_of_a_gev_is_the_upper_one_of_the_negated_values():
    cold = Distribution("gev", -10.0, 2.0, -0.2, lower=True)
    assert cold.level(0.01) == approx(-OF_SCIPY["gev"].isf(0.01))
    assert cold.bound() == approx(-20)


def test_the_estimate_is_scipy_s_and_the_draws_are_seeded():
    values = OF_SCIPY["gev"].rvs(60, random_state=1)
    sample = Sample(np.arange(60), values, np.empty((60, 0)), np.zeros(60, dtype=bool))
    draws = Model("gev").fit(sample, 20)
    shape, location, scale = stats.genextreme.fit(values, 0.2, loc=10, scale=2)
    assert draws[0] == approx([location, np.log(scale), -shape], abs=1e-3)
    assert (draws == Model("gev").fit(sample, 20)).all()


def test_a_cluster_gives_its_highest_value_alone():
    excess = np.array([1, 3, -1, 2, -1, -1, 5, 4])
    assert cluster_peaks(excess, np.arange(8), 2).tolist() == [1, 6]
    assert cluster_peaks(excess, np.arange(8), 0).tolist() == [0, 1, 3, 6, 7]
