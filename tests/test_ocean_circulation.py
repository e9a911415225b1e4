"""Overturning, zonal means and the mixed layer's heat budget, on planted signals."""

import numpy as np
import pytest
import xarray as xr

from earthmake.runtime.core.errors import Declined
from support import ops
from support.ocean import made

R = 6.371e6
BOUNDS = np.array([0.0, 100, 400, 900, 1100, 2000, 4000])
LEVELS = (BOUNDS[:-1] + BOUNDS[1:]) / 2


def strength(data):
    return ops.overturning_strength(ops.at_latitude(ops.overturning(data), latitude=26.5))


def test_the_streamfunction_gives_the_deep_atlantic_maximum_between_two_rows():
    lat = np.array([20.0, 26, 28, 40])
    atlantic = np.array([30, 5, 10, 16, 12, -3])[:, None] + lat - 26
    basins = ["global_ocean", "indian_pacific_ocean", "atlantic_arctic_ocean"]
    data = made(
        np.array([[atlantic * 2, -atlantic, atlantic]]) * 1.025e9, "kg s-1", basin=basins, level=LEVELS, lat=lat
    )
    assert strength(data).item() == pytest.approx(16.5)
    assert strength(data).attrs["units"] == "Sv"
    with pytest.raises(Declined, match="No one basin"):
        ops.overturning(data.assign_coords(basin=[0, 1, 2]))


@pytest.mark.parametrize("curvilinear", [False, True])
def test_velocity_is_summed_across_the_atlantic_alone(curvilinear):
    lat, lon = np.arange(20.5, 32, 2), np.arange(1.0, 360, 2)
    current = ((lon > 290) & (lon < 300)) + 3.0 * ((lon > 120) & (lon < 240))
    flow = np.array([1, 1, 1, 0, -1, 0])[:, None, None] * current * np.ones((len(lat), 1))
    data = made(flow[None], "cm/s", level=LEVELS, bounds=BOUNDS, lat=lat, lon=lon)
    if curvilinear:
        lats, lons = np.meshgrid(lat, lon, indexing="ij")
        data = data.drop_vars(["lat", "lon", "south", "north", "west", "east"]).rename(lat="y", lon="x")
        data = data.assign_coords(lat=(("y", "x"), lats), lon=(("y", "x"), lons)).chunk(level=1)
    expected = 0.01 * 900 * R * np.cos(np.radians(26.5)) * np.radians(10) / 1e6
    assert float(strength(data)[0]) == pytest.approx(expected, rel=1e-4)


def test_zonal_meridional_and_layer_means_are_weighted():
    lat, lon = np.array([15.0, 45, 75]), np.array([0.0, 10, 50])
    data = made([[1, 2, 4], [np.nan, 2, 4], [9, 9, 9]], frequency="", lat=lat, lon=lon)
    widths, bands = np.array([10, 25, 40]), np.diff(np.sin(np.radians([0, 30, 60, 90])))
    np.testing.assert_allclose(ops.zonal_mean(data), [220 / 75, 210 / 65, 9])
    merged = (220 * bands[0] + 210 * bands[1] + 675 * bands[2]) / (widths.sum() * bands.sum() - 10 * bands[1])
    np.testing.assert_allclose(ops.zonal_mean(data, width=90), [merged])
    assert ops.meridional_mean(data)[0] == pytest.approx(np.average([1, 9], weights=bands[::2]))
    column = made([10, 4, 1, 0, 0, 0], frequency="", level=LEVELS, bounds=BOUNDS)
    assert ops.layer_mean(column, top="50 m", bottom="500 m") == pytest.approx((500 + 1200 + 100) / 450)


def ocean(values, units, level=(5.0, 20, 45, 80)):
    axes = {"lat": np.array([38.0, 40, 42]), "lon": np.array([200.0, 202, 204])}
    if level:
        axes = {"level": np.array(level), **axes}
    t, *rest = np.meshgrid(np.arange(6.0), *axes.values(), indexing="ij")
    bounds = {"bounds": np.array([0, 10, 30, 60, 100.0])} if len(level) == 4 else {}
    return made(np.broadcast_to(values(t, *rest), t.shape), units, **axes, **bounds)


@pytest.mark.parametrize("lazy", [False, True])
def test_each_term_of_the_heat_budget_has_its_planted_size_and_sign(lazy):
    month, degree = 365.2422 * 86400 / 12, R * np.pi / 180
    temperature = ocean(lambda t, z, lat, lon: 300 + 0.3 * t - 0.05 * z + 0.2 * lat - 0.1 * lon, "K")
    budget = ops.heat_budget(
        temperature.chunk(level=1, time=2) if lazy else temperature,
        u=ocean(lambda t, z, lat, lon: np.where(z < 10, 0.5, 0), "m s-1"),
        v=ocean(lambda *_: 2.0, "cm s-1"),
        w=ocean(lambda t, z, lat, lon: 1e-7 * z, "m s-1", level=(10.0, 30, 60)),
        flux=ocean(lambda *_: 100.0, "W m-2", level=()),
    )
    terms = [
        100 / (1025 * 3991.868 * 50) * month,
        0.5 / 5 * 0.1 / (degree * np.cos(np.radians(40))) * month,
        -0.02 * 0.2 / degree * month,
        -0.05 * 1e-7 * (5 * 10 + 20 * 20 + 45 * 20) / 50 * month,
    ]
    np.testing.assert_allclose(budget.sel(lat=40, lon=202)[2], [0.3, *terms, 0.3 - sum(terms)], rtol=1e-4)
    assert budget.attrs["units"] == "K/month"


def test_diverging_currents_lift_cold_water():
    degree = R * np.pi / 180 * np.cos(np.radians(40))
    inputs = {
        "u": ocean(lambda t, z, lat, lon: 1e-7 * lon * degree, "m s-1"),
        "v": ocean(lambda *_: 0.0, "m s-1"),
        "flux": ocean(lambda *_: 0.0, "W m-2", level=()),
    }
    temperature = ocean(lambda t, z, lat, lon: 25 - 0.05 * z, "degC")
    given = ops.heat_budget(temperature, **inputs, w=ocean(lambda t, z, lat, lon: 1e-7 * z, "m s-1"))
    xr.testing.assert_allclose(ops.heat_budget(temperature, **inputs).sel(lat=40), given.sel(lat=40), atol=1e-9)
    assert given.sel(term="vertical advection").max() < -0.3
