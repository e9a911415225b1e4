import numpy as np
import pytest

from earthmake.runtime.core import notes
from earthmake.runtime.core.errors import Declined
from support import ops
from support.wrfout import Domain

GRID = Domain(shape=(4, 5))


def raining(hours):
    """By hour h, h² mm have fallen, and half as much as snow."""
    return GRID.run(hours, RAINC=0, RAINNC=lambda hour, *_: hour**2, SNOWNC=lambda hour, *_: hour**2 / 2)


@pytest.mark.parametrize(
    ("parameters", "ends", "expected"),
    [
        ({}, [2, 3, 4], [4, 5, 7]),
        ({"rate": True}, [2, 3, 4], [2, 5, 7]),
        ({"every": "2 h", "of": "snowfall"}, [2, 4], [2, 6]),
        ({"every": "1 h"}, [3, 4], [5, 7]),
    ],
)
def test_what_fell_in_each_interval(parameters, ends, expected):
    fallen = ops.rain_intervals(raining([0, 2, 3, 4]), **parameters)
    assert [time.hour for time in fallen["time"].values] == ends
    assert np.allclose(fallen[:, 0, 0], expected)


def test_the_mean_rate_is_the_total_over_the_time():
    assert np.allclose(ops.time_mean(ops.rain_intervals(raining([0, 2, 3, 4]), rate=True)), 16 / 4)


def test_intervals_that_were_not_saved_are_named():
    said = notes.start()
    ops.rain_intervals(raining([0, 2, 3]), every="1 h")
    assert "2 of 3 intervals are left out" in next(iter(said)).text
    with pytest.raises(Declined, match="No interval has output at both ends"):
        ops.rain_intervals(raining([0, 3]), every="1 h")
