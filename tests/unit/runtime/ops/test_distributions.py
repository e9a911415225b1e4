"""Boxes, histograms and densities of planted samples."""

import numpy as np
import pytest
from scipy import stats

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.value import Item, Value
from support import ops
from support.fields import item
from support.figures import number, numbers, one, series


def shown(drawn):
    return drawn.panels[0].data[0].data


def test_a_box_is_across_datasets_and_leaves_out_missing_values():
    box = shown(ops.box(numbers([1, 2, 3, 4, 9, np.nan])))
    assert (box.values.tolist(), int(box["n"])) == ([1, 2, 3, 4, 9], 5)
    assert shown(ops.box(one(series(range(101))), whiskers=(5, 95))).values.tolist() == [5, 25, 50, 75, 95]


def test_a_model_with_more_members_cannot_weigh_more():
    runs = Value([Item({"dataset": name[0], "member": name[1]}, number(1)) for name in ("A1", "A2", "B1")])
    with pytest.raises(Declined, match="more members"):
        ops.box.after_check(runs)
    assert len(ops.box.after_check(runs, by="dataset").panels[0].data) == 2


def test_a_histogram_of_a_field_weighs_by_area(tmp_path):
    field = ops.time_mean(item(tmp_path, lambda y, m, lat, lon: 280.0 + (abs(lat) > 60), years=(2000, 2000)))
    caps = 100 * (1 - np.sin(np.radians(60)))
    assert shown(ops.histogram(one(field), bins=[279.5, 280.5, 281.5])).values == pytest.approx([100 - caps, caps])


def test_a_density_is_that_of_the_planted_distribution():
    curve = shown(ops.density(one(series(stats.norm(3, 2).ppf(np.linspace(0.0005, 0.9995, 1000))))))
    assert curve.values == pytest.approx(stats.norm(3, 2).pdf(curve["at"]), abs=0.008)


def test_rain_has_no_density_below_zero():
    rain = series(stats.expon.ppf(np.linspace(0.001, 0.999, 500)), units="mm day-1", difference=0)
    curve = shown(ops.density(one(rain)))
    assert (float(curve["at"].min()), float(curve.integrate("at"))) == pytest.approx((0, 1), abs=0.005)
