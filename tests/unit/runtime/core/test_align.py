import numpy as np
import pytest

from earthmake.runtime.core.align import common_place
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.kinds import kind_of
from support import ops
from support.records import record


def test_nothing_is_dropped_to_make_items_fit():
    data = record(lambda *_: 280.0)
    with pytest.raises(Declined, match="periods differ"):
        ops.subtract(data, other=record(lambda *_: 280.0, years=(2001, 2010)))
    with pytest.raises(Declined, match="differ"):
        ops.subtract(data, other=record(lambda *_: 280.0, lon=np.arange(30.5, 360, 60)))
    rounded = record(lambda *_: 279.0, lat=np.arange(-75, 90, 30) + 1e-6)
    assert ops.subtract(data, other=rounded).values == pytest.approx(np.ones(data.shape))


def test_calendars_align_on_year_and_month():
    one, other = (record(lambda t, *_: 270.0 + t.month, calendar=name) for name in ("360_day", "julian"))
    difference = ops.subtract(one, other=other)
    assert (difference.sizes["time"], np.abs(difference).max()) == (120, 0)


def test_a_result_of_two_regions_is_named_for_neither():
    globe = record(lambda *_: 280.0)
    tropics, arctic = (ops.area_mean(ops.select(globe, region=name)) for name in ("tropics", "arctic"))
    assert kind_of(ops.subtract(arctic, other=tropics)).place == ""
    assert kind_of(ops.subtract(arctic, other=arctic)).place == "Arctic"


def test_means_over_nearly_the_same_cells_are_named_for_the_box_around_them():
    means = [ops.area_mean(record(lambda *_: 280.0, lat=[86, 88], lon=lon)) for lon in ([1, 3], [357, 359])]
    assert common_place(map(kind_of, means)) == "85°N to 89°N, 4°W to 4°E"
