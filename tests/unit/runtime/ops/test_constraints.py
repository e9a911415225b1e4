import numpy as np
import pytest

from earthmake.runtime.core.value import Item, Value
from support import ops
from support.ocean import made


def models(values, units="K", **axes):
    return [made(value, units, frequency="", difference=True, **axes) for value in values]


def test_the_plain_constraint_is_the_prediction_interval_of_statsmodels():
    import statsmodels.api as sm

    x, noise = np.random.default_rng(5).standard_normal((2, 20))
    y = 3 - 0.7 * x + 0.4 * noise
    fit = ops.emergent_constraint(models(y), predictor=models(x, "K/decade"), value="8 K/century").sel(estimate="plain")
    reference = sm.OLS(y, sm.add_constant(x)).fit()
    frame = reference.get_prediction([[1, 0.8]]).summary_frame(alpha=0.1)
    np.testing.assert_allclose(
        [fit, fit["low"], fit["high"]], frame[["mean", "obs_ci_lower", "obs_ci_upper"]].values[0]
    )
    r = ops.ensemble_correlation(models(y), predictor=models(x))
    np.testing.assert_allclose([r, r["p"]], [-np.sqrt(reference.rsquared), reference.pvalues[1]])


def test_an_error_as_large_as_the_spread_halves_the_hierarchical_correction():
    x = np.array([-2.0, -1, 0, 1, 2])
    error = f"{x.std(ddof=1)} K"
    fit = ops.emergent_constraint(models(10 + 3 * x), predictor=models(x), value="1 K", error=error)
    np.testing.assert_allclose(fit, [10, 13, 11.5])


def test_pooling_weighs_cells_by_area_and_ignores_differences_between_their_means():
    grid = {"lat": np.array([15.0, 75]), "lon": np.array([0.0, 10])}
    spread = np.arange(-2.0, 3)[:, None, None] * np.ones((2, 2))
    x, y = spread + np.array([[0], [9]]), spread * [[1], [5]] + np.array([[7], [0]])
    observed = Value([Item({}, models([x[3]], **grid)[0])])
    options = {"predictor": models(x, **grid), "observed": observed, "methods": ["pooled"]}
    area = options["predictor"][0]["area"].values[:, 0]
    slope = np.average([1, 5], weights=area)
    np.testing.assert_allclose(ops.emergent_constraint(models(y, **grid), **options)[0, :, 0], [7 + slope, slope])
    mean = ops.emergent_constraint(models(y, **grid), **options, average=True)
    assert mean.item() == pytest.approx(np.average([7, 0], weights=area) + slope)


def test_intervals_of_constraints_cover_the_truth():
    random, places = np.random.default_rng(6), {"point": np.arange(1500)}
    x, noise = random.standard_normal((2, 13, 1500))
    y, seen = 0.6 * x + 0.8 * noise, x[0] + 0.5 * random.standard_normal(1500)
    methods = ["unconstrained", "plain", "hierarchical", "pooled"]
    observed = Value([Item({}, models([seen], **places)[0])])
    target, predictor = models(y[1:], **places), models(x[1:], **places)
    fit = ops.emergent_constraint(target, predictor=predictor, observed=observed, error="0.5 K", methods=methods)
    np.testing.assert_allclose(((fit["low"] < y[0]) & (fit["high"] > y[0])).mean("point"), 0.9, atol=0.03)
    r = ops.ensemble_correlation(target, predictor=predictor)
    assert ((r["low"] < 0.6) & (r["high"] > 0.6)).mean() == pytest.approx(0.95, abs=0.02)
    scores = ops.leave_one_out(target, predictor=predictor, methods=methods)
    np.testing.assert_allclose(scores.sel(score="coverage"), 90, atol=3)
    assert scores.sel(score="error reduction", estimate="pooled") == pytest.approx(20, abs=2)
    unrelated = ops.leave_one_out(models(noise[1:], **places), predictor=predictor)
    assert unrelated.sel(score="error reduction", estimate="plain") < 0
