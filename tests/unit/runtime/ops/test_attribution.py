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
