import pytest
import xarray as xr

from earthmake.runtime.core import units as unit_names
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.kinds import kind_of
from support import ops
from support.ocean import made


def number(value, units, **attrs):
    return xr.DataArray(float(value), attrs={"units": units, **attrs})


@pytest.mark.parametrize("units", ["K", "mm/day"])
def test_an_anomaly_and_an_absolute_value_have_no_difference(units):
    absolute, anomaly = number(288, units), number(1, units, difference=1)
    for left, right in ((absolute, anomaly), (anomaly, absolute)):
        with pytest.raises(Declined, match="anomalies"):
            ops.subtract(left, other=right)
    assert ops.add(absolute, other=anomaly) == 289


def test_a_bias_is_taken_out_and_a_budget_has_three_terms():
    bias = ops.subtract(number(290, "K"), other=number(15, "degC"))
    assert float(ops.subtract(number(293, "K"), other=bias)) == pytest.approx(291.15)
    absorbed = ops.subtract(number(340, "W m-2"), other=number(100, "W m-2"))
    assert ops.subtract(absorbed, other=number(239, "W m-2")) == 1


def test_anomalies_from_different_baselines_have_no_difference():
    one, other = (number(1, "K", difference=1, baseline=years) for years in ("1961/1990", "1991/2020"))
    with pytest.raises(Declined, match="different baselines"):
        ops.subtract(one, other=other)


def test_half_the_sum_of_two_temperatures_in_celsius_is_their_mean():
    mean = ops.divide(ops.add(number(10, "degC"), other=number(20, "degC")), amount="2")
    assert float(ops.convert(mean, to="degC")) == pytest.approx(15)


def test_directions_differ_the_shorter_way_round_and_turn_past_north():
    assert ops.subtract(number(10, "degree"), other=number(350, "degree")) == 20
    assert ops.add(number(350, "degree"), amount="30 degree") == 20
    with pytest.raises(Declined, match="circle"):
        ops.multiply(number(350, "degree"), amount="2")


def test_a_size_is_a_spread_and_the_difference_of_two_sizes_is_not():
    size = ops.absolute(number(-2, "K", difference=1))
    assert (float(size), kind_of(size).spread) == (2, True)
    assert not kind_of(ops.subtract(size, other=size)).spread


def test_a_lower_bound_has_no_known_difference():
    effect = ops.effect([number(6, "h"), number(6, "h", lower_bound=1)], control=[number(4, "h"), number(6, "h")])
    assert effect.isnull() and "lower bound" in effect.attrs["reason"]


def test_arithmetic_converts_units(field):
    kelvin = field(lambda *_: 280.0)
    celsius = field(lambda *_: 5.0, units="degC", calendar="360_day")
    difference = ops.subtract(kelvin, other=celsius)
    assert ops.convert(difference, to="degC").values == pytest.approx(1.85)
    assert ops.add(celsius, other=difference).values == pytest.approx(6.85)
    assert ops.add(celsius, amount="2 K").values == pytest.approx(7)
    percent = ops.convert(ops.divide(difference, other=kelvin), to="%")
    assert percent.values == pytest.approx(185 / 280)
    assert percent.attrs["long_name"].startswith("ratio of ")
    rain = field(lambda *_: 1 / 86400, units="kg m-2 s-1")
    assert ops.convert(ops.multiply(rain, amount="30 day"), to="mm").values == pytest.approx(30)
    assert ops.add(rain, other=rain.assign_attrs(long_name="snow")).attrs["long_name"].endswith(" plus snow")
    with pytest.raises(Declined, match="cannot be converted"):
        ops.add(kelvin, other=rain)


def test_a_rate_per_kelvin_is_no_temperature():
    assert [unit_names.is_temperature(text) for text in ("degC", "(K/decade) year", "%/K", "dBZ")] == [1, 1, 0, 0]
    rise = ops.multiply(made(7.0, "%/K", frequency=""), amount="2 K")
    assert float(ops.convert(rise, to="%")) == pytest.approx(14)
