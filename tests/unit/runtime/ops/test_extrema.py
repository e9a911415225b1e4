import numpy as np
import pytest

from earthmake.runtime.core import timeaxis
from earthmake.runtime.core.errors import Declined
from support import ops
from support.ocean import made

GRID = {"lat": np.arange(-75.0, 90, 30), "lon": np.arange(45.0, 360, 90)}


def field(values, **options):
    return made(np.broadcast_to(values, (6, 4)), frequency="", **options, **GRID)


def test_an_extreme_is_located_in_time_and_on_the_grid():
    months = made(np.arange(36.0) == 16)
    peak = ops.time_max(months)
    assert [float(ops.locate(peak, part=part)) for part in ("year", "month")] == [timeaxis.years(months)[16], 5]
    low = ops.area_min(field(-1.0 * (np.arange(24) == 6).reshape(6, 4)))
    assert [float(ops.locate(low, part=part)) for part in ("lat", "lon")] == [-45, 225]
    with pytest.raises(Declined, match="no year"):
        ops.locate(low, part="year")
