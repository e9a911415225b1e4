from functools import partial

import numpy as np
import pytest

from earthmake.runtime.core.value import Item, Value
from support import ops
from support.ocean import made


def yearly(values, **options):
    return made(values, frequency="yr", **options)


def test_false_discoveries_are_controlled():
    random, grid = np.random.default_rng(2), {"lat": np.arange(-85.0, 90, 10), "lon": np.arange(5.0, 360, 10)}
    north = (grid["lat"] > 0)[:, None]
    noise = random.standard_normal((40, 18, 36))
    assert (ops.trend(yearly(noise, **grid))["p"] < 0.05).sum() > 15
    assert ops.significant(ops.trend(yearly(noise, **grid))).sum() == 0
    marks = ops.significant(ops.trend(yearly(noise + 0.1 * np.arange(40)[:, None, None] * north, **grid))).values
    assert marks[9:].mean() > 0.97
    assert 0 < marks[:9].sum() < 0.1 * marks.sum()


def test_agreement_counts_each_model_once():
    signs = {("A", "r1"): -1, ("A", "r2"): -1, ("A", "r3"): -1, ("B", "r1"): 2, ("C", "r1"): 1, ("D", "r1"): 1}
    runs = Value(
        [Item({"dataset": d, "member": m}, made(s, frequency="", difference=True)) for (d, m), s in signs.items()]
    )
    reduced = partial(runs.reduce, ops.agreement, over="dataset", average_members=ops.ensemble_mean)
    assert reduced().items[0].data.values == pytest.approx(0.75)
    assert reduced(least=0.8).items[0].data.values == pytest.approx(0)
