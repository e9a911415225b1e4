import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from support import ops
from support.fields import item


def test_a_total_needs_an_amount_in_every_year(tmp_path):
    temperatures = ops.annual_mean(ops.area_mean(item(tmp_path, lambda *_: 280.0)))
    with pytest.raises(Declined, match="a count or an amount"):
        ops.total_of_years(temperatures)

    days = temperatures[:3].copy(data=[3.0, 0.0, 4.0]).assign_attrs(units="day")
    assert float(ops.total_of_years(days)) == 7
    with_gap = ops.total_of_years(days.where(days > 0))
    assert np.isnan(with_gap)
    assert str(days.time.dt.year.values[1]) in with_gap.attrs["reason"]
