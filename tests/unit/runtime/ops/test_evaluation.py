import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.value import Item, Value
from support import ops
from support.ocean import made

GRID = {"lat": np.arange(-75.0, 90, 30), "lon": np.arange(45.0, 360, 90)}
TROPICS = np.broadcast_to((np.abs(GRID["lat"]) < 30)[:, None], (6, 4)) * 1.0  # half the area, a third of the cells


def field(values, **options):
    return made(np.broadcast_to(values, (6, 4)), frequency="", **options, **GRID)


def value_of(*items):
    return Value([Item({"dataset": str(number)}, data) for number, data in enumerate(items)])


@pytest.mark.parametrize(
    ("statistic", "expected"),
    [("bias", -1.5), ("rmse", 4.5**0.5), ("centred_rmse", 1.5), ("correlation", -1), ("std_ratio", 2)],
)
def test_scores_weigh_by_area_and_convert_units(statistic, expected):
    model, observed = field(273.15 - 2 * TROPICS), field(TROPICS, units="degC")
    assert float(ops.compare(model, reference=observed, statistic=statistic)) == pytest.approx(expected)


def test_scores_and_means_use_the_cells_that_both_have():
    model, observed = field(np.where(TROPICS, 291, 0)), field(np.where(TROPICS, 290, np.nan))
    assert float(ops.compare(model, reference=observed, statistic="rmse")) == pytest.approx(1)
    assert float(ops.area_mean(ops.mask_like(model, other=value_of(model, observed)))) == pytest.approx(291)


def test_anomalies_are_not_scored_against_absolute_values():
    with pytest.raises(Declined, match="anomalies"):
        ops.compare(field(280), reference=field(1, difference=True), statistic="bias")


def test_ranks():
    numbers = [made(number, frequency="") for number in (3, 1, 3, np.nan, 2)]
    ranks = [float(ops.rank(number, among=value_of(*numbers))) for number in numbers]
    np.testing.assert_array_equal(ranks, [3, 1, 3, np.nan, 2])
    assert float(ops.rank(numbers[1], among=value_of(*numbers), first="highest")) == 4


def test_a_season_is_not_scored_against_the_year():
    with pytest.raises(Declined, match="JJA and the other the whole year"):
        ops.compare(field(1).assign_attrs(season="JJA"), reference=field(1), statistic="bias")


def test_directions_are_scored_across_north():
    assert ops.compare(field(5, units="degree"), reference=field(355, units="degree"), statistic="rmse") == 10
