"""Fingerprinting and emergent constraints, on planted signals and in seeded simulations."""

import numpy as np
import pytest

from earthmake.runtime.core import notes
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.value import Item, Value
from support import ops
from support.ocean import made, red_noise

TIME = np.arange(100) / 100
SIGNALS = {"hist-GHG": 1.5 * TIME**2, "hist-aer": -0.5 * np.clip(4 * TIME - 1.8, 0, 1)}
YEARLY = made(TIME, frequency="yr")


def runs(random, signals, members, size, scale=None):
    return Value(
        [
            Item(
                {"dataset": model, "experiment": experiment, "member": str(member)},
                YEARLY.copy(data=287 + (scale or {}).get(model, 1) * signal + size * noise),
            )
            for experiment, signal in signals.items()
            for model, count in members.items()
            for member, noise in enumerate(red_noise(random, (100, count), 0.5).T)
        ]
    )


def test_scaling_factors_are_the_planted_ones_and_each_model_counts_once():
    responses = runs(np.random.default_rng(1), SIGNALS, {"A": 2, "B": 14}, 0.002, {"A": 0.5, "B": 1.5})
    observed = YEARLY.copy(data=0.8 * SIGNALS["hist-GHG"] + 1.4 * SIGNALS["hist-aer"])
    np.testing.assert_allclose(ops.scaling_factors(observed, responses=responses), [0.8, 1.4], atol=0.01)
    change = ops.attributable_change(observed, responses=responses)
    assert change.sel(forcing="hist-GHG") == pytest.approx(0.8 * 1.5, rel=0.02)
    assert change.sel(forcing="sum") == pytest.approx(change.sel(forcing="observed").item(), abs=0.01)


def test_the_historical_run_stands_for_the_forcings_that_the_others_leave_out():
    signals = {"historical": sum(SIGNALS.values()), "hist-GHG": SIGNALS["hist-GHG"]}
    observed = YEARLY.copy(data=0.8 * SIGNALS["hist-GHG"] + 1.4 * SIGNALS["hist-aer"])
    factors = ops.scaling_factors(observed, responses=runs(np.random.default_rng(2), signals, {"A": 15}, 0.002))
    np.testing.assert_allclose(factors.sel(forcing=["hist-GHG", "other forcings"]), [0.8, 1.4], atol=0.01)


def test_fingerprinting_declines_too_few_members_and_warns_of_a_poor_fit():
    random, recorded = np.random.default_rng(3), notes.start()
    with pytest.raises(Declined, match="needs 20, and there are 4"):
        ops.scaling_factors(YEARLY, responses=runs(random, SIGNALS, {"A": 3}, 0.1))
    ops.scaling_factors(YEARLY.copy(data=TIME + np.sin(20 * TIME)), responses=runs(random, SIGNALS, {"A": 15}, 0.1))
    assert any("residual consistency" in note.text for note in recorded)


def test_intervals_of_scaling_factors_cover_the_truth(monkeypatch):
    monkeypatch.setattr("earthmake.runtime.ops.attribution.DRAWS", 200)
    random, held = np.random.default_rng(4), []
    for _ in range(80):
        observed = YEARLY.copy(data=sum(SIGNALS.values()) + 0.12 * red_noise(random, 100, 0.5))
        fit = ops.scaling_factors.function(observed, runs(random, SIGNALS, {"A": 13}, 0.12))
        held.append((fit["low"].values < 1) & (fit["high"].values > 1))
    assert np.mean(held) == pytest.approx(0.9, abs=0.06)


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
