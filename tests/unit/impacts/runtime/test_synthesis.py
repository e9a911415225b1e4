import numpy as np
import pytest
from pytest import approx

from earthmake.impacts.runtime import synthesis
from earthmake.impacts.runtime.statements import on_intensity, on_likelihood


def rows(*pairs):
    return np.array([[estimate, estimate - 1.96 * error, estimate + 1.96 * error] for estimate, error in pairs])


def test_models_are_weighted_by_their_precision():
    assert synthesis.of_models(rows((0, 1), (1, 2)))[0] == approx(0.2)


def test_models_that_scatter_get_the_variance_of_their_scatter():
    assert synthesis.of_models(rows((0, 0.1), (2, 0.1), (4, 0.1))) == approx(rows((2, 2))[0])


def test_more_observations_of_the_same_weather_do_not_narrow_the_interval():
    assert synthesis.of_observations(rows((1, 1), (1, 1), (1, 1))) == approx(rows((1, 1))[0])


def test_an_infinite_ratio_keeps_its_lower_bound_and_a_zero_one_its_upper():
    assert np.exp(synthesis.made_finite(np.array([np.inf, np.log(5), np.inf])))[:2] == approx([1e4, 5])
    assert np.exp(synthesis.made_finite(np.array([-np.inf, -np.inf, np.log(0.2)])))[[0, 2]] == approx([1e-4, 0.2])


def test_a_synthesis_with_an_infinite_ratio_has_no_upper_end():
    observed, simulated = np.log([np.inf, 5, np.inf]), np.log([20, 4, 100])
    estimate, low, high = np.exp(synthesis.combined({"observations": [observed], "models": [simulated]})["synthesis"])
    assert 1 < low < 20 < estimate < 1e4 and high == np.inf


@pytest.mark.parametrize(
    "numbers, words",
    [
        ((35.5, 4.99, np.inf), "more likely: about 36 times, and at least 4.9 times"),
        ((np.inf, 1065, np.inf), "at least 1,000 times as likely"),
        ((1.85, 0.53, 10.1), "No change in likelihood is detected"),
        ((0.1, 0.01, 0.5), "less likely: about 10 times, and at least 2 times"),
    ],
)
def test_the_statement_follows_from_the_interval(numbers, words):
    assert words in on_likelihood("Warming has made", *numbers)


def test_a_warmer_cold_spell_is_less_intense():
    assert on_intensity("Warming has made", 1, 3, lower_tail=True).endswith("less intense")
