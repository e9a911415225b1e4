import numpy as np
import pytest
from scipy import stats

from earthmake.runtime.core.value import Item, Value
from support import ops
from support.ocean import made
from support.records import blank, record, said


def test_each_model_counts_once():
    runs = {("A", "r1"): 280.0, ("A", "r2"): 282.0, ("A", "r3"): 284.0, ("B", "r1"): 290.0, ("C", "r1"): 292.0}
    value = Value(
        [Item({"dataset": d, "member": m}, record(lambda *_, v=v: v, step="yr")) for (d, m), v in runs.items()]
    )
    over = {"over": "dataset", "average_members": ops.ensemble_mean}
    (mean,) = value.reduce(ops.ensemble_mean, **over, confidence=0.95)
    models = [282, 290, 292]
    assert (mean.keys, int(mean.data["n"])) == ({}, 3)
    assert mean.data.values == pytest.approx(288)
    assert mean.data["low"].values == pytest.approx(stats.t.interval(0.95, 2, 288, stats.sem(models))[0])
    for statistic, expected in {"median": 290, "std": np.std(models, ddof=1), "min": 282, "max": 292}.items():
        (result,) = value.reduce(ops.ensemble_statistic, **over, statistic=statistic)
        assert result.data.values == pytest.approx(expected)


@pytest.fixture
def runs(field):
    """Three runs that warm alike. The warmest ends after six years."""
    levels = ((280, 2009), (282, 2009), (290, 2005))
    return [field(lambda t, *_, k=k, end=end: blank(t.year > end, k + t.year - 2000.0), step="yr") for k, end in levels]


def test_a_run_that_ends_makes_no_jump(runs):
    warming = np.arange(10.0)
    mean, warnings = said(lambda: ops.ensemble_mean(runs, missing="skip"))
    assert mean.values[:, 0, 0] == pytest.approx(284 + warming)
    assert mean["n"].values[:, 0, 0].tolist() == [3] * 6 + [2] * 4
    assert "change over time" in warnings
    for statistic, level in {"median": 282, "max": 290}.items():
        found = ops.ensemble_statistic(runs, statistic=statistic, missing="skip")
        assert found.values[:, 0, 0] == pytest.approx(level + warming)
    assert ops.ensemble_spread(runs, share=1, missing="skip")["high"].values[:, 0, 0] == pytest.approx(290 + warming)


def test_without_all_runs_there_is_no_mean_by_default_and_no_count(runs):
    for result in (ops.ensemble_mean(runs), ops.ensemble_count(runs, above="0 K")):
        assert np.isnan(result.values[:, 0, 0]).tolist() == [False] * 6 + [True] * 4


def test_spread_is_the_models_own_range():
    spread = ops.ensemble_spread([made(number, frequency="") for number in [*range(20), 41]])
    assert (float(spread), float(spread["low"]), float(spread["high"])) == pytest.approx((11, 1, 19))


def test_models_are_counted_by_a_condition():
    models = [ops.time_mean(made([value], frequency="yr")) for value in (1.0, 3.0, 5.0, np.nan)]
    counted = ops.ensemble_count(models, above="2 K")
    assert (float(counted), int(counted["n"])) == (2, 3)
