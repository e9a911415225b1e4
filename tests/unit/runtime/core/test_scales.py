"""Directions, months and decibels, through the operations that declare how they act."""

import numpy as np
import pytest
import xarray as xr

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.kinds import kind_of, scale_of
from support import ops
from support.records import record


def numbers(values, units, **attrs):
    return [xr.DataArray(float(value), attrs={"units": units, **attrs}) for value in values]


def from_north(directions):
    return (np.asarray(directions) + 180) % 360 - 180


def veering(lazy=False):
    """Winds 10 degrees to either side of a direction that turns through north by a degree a year."""
    return record(
        lambda t, lat, lon: (t.year - 2005 + np.where(lon < 180, 10, -10)) % 360,
        calendar="360_day",
        lazy=lazy,
        units="degree",
    )


@pytest.mark.parametrize("lazy", [False, True])
def test_means_of_directions_are_those_of_their_vectors(lazy):
    wind = veering(lazy)
    np.testing.assert_allclose(from_north(ops.annual_mean(ops.area_mean(wind))), np.arange(-5, 5), atol=1e-6)
    np.testing.assert_allclose(ops.zonal_mean(ops.time_mean(wind)), 359.5)
    np.testing.assert_allclose(ops.climatology(ops.area_mean(wind)), 359.5)


def test_a_direction_turns_through_north_without_a_jump():
    yearly = ops.annual_mean(ops.area_mean(veering()))
    np.testing.assert_allclose(ops.anomaly(yearly), np.arange(-4.5, 5), atol=1e-6)
    assert float(ops.trend(yearly)) == pytest.approx(10)
    assert float(ops.change(yearly, period="2005/2009", baseline="2000/2004")) == pytest.approx(5)


def test_statistics_across_runs_go_round_the_circle():
    runs = numbers([350, 0, 10], "degree")
    spread = ops.ensemble_spread(runs, share=1)
    assert [float(part) for part in (spread, spread["low"], spread["high"])] == pytest.approx([0, -10, 10])
    assert float(ops.ensemble_statistic(runs, statistic="std")) == pytest.approx(10)
    assert float(ops.ensemble_statistic(numbers([340, 350, 20], "degree"), statistic="median")) == pytest.approx(350)
    assert float(ops.ensemble_mean([*numbers([350], "degree"), *numbers([np.pi / 6], "rad")])) == pytest.approx(10)
    assert float(ops.ensemble_mean(numbers([11, 12, 1, 2, 3], "1", scale="month"))) == pytest.approx(1)


def test_opposite_directions_have_no_mean_and_scattered_ones_no_median():
    mean = ops.ensemble_mean(numbers([90, 270], "degree"))
    assert mean.isnull() and "cancel" in mean.attrs["reason"]
    with pytest.raises(Declined, match="more than half of the circle"):
        ops.ensemble_statistic(numbers([0, 10, 120, 250], "degree"), statistic="median")


@pytest.mark.parametrize("name", ["time_max", "area_min", "eof"])
def test_the_checker_declines_what_has_no_meaning_for_directions(name):
    with pytest.raises(Declined, match="lie on a circle"):
        getattr(ops, name).check(kind_of(veering()))


@pytest.mark.parametrize("lazy", [False, True])
def test_reflectivity_is_averaged_in_linear_z(lazy):
    echo = record(lambda t, lat, lon: np.where(lon < 180, 40, -30) - 10 * (t.year % 2), lazy=lazy, units="dBZ")
    assert float(ops.time_mean(ops.area_mean(echo))) == pytest.approx(10 * np.log10(11000 / 4), abs=1e-4)
    assert float(ops.time_max(ops.area_max(echo))) == 40
    anomalies = ops.anomaly(ops.annual_mean(ops.area_mean(echo))).values
    assert anomalies[:2] == pytest.approx(10 * np.log10([10 / 5.5, 1 / 5.5]))
    with pytest.raises(Declined, match="logarithms"):
        ops.trend.check(kind_of(echo))
    with pytest.raises(Declined, match="logarithms"):
        ops.convert(echo, to="mm6 m-3")


@pytest.mark.parametrize(
    ("units", "variable", "scale"),
    [
        ("degrees true", "mwd", "direction"),
        ("1", "wdir", "direction"),
        ("unknown", "wind_dir", "direction"),
        ("degree", "solar_zenith_angle", "linear"),
        ("degrees_north", "", "linear"),
        ("degC", "", "linear"),
        ("DBZ", "", "decibel"),
    ],
)
def test_the_scale_follows_from_the_file(units, variable, scale):
    assert scale_of(units, variable) == scale


def test_a_value_stored_without_the_newer_fields_has_a_kind():
    kind = kind_of(xr.DataArray(1.0, attrs={"units": "K", "long_name": "RMSE of temperature", "difference": 1}))
    assert (kind.scale, kind.spread) == ("linear", False)
