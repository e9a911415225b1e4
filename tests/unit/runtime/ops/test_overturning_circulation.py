import numpy as np
import pytest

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


def test_a_global_streamfunction_is_not_taken_for_the_atlantics():
    stream = made(np.ones((2, 3)), "Sv", frequency="", level=[500, 1000], lat=[-60.0, 0, 30])
    with pytest.raises(Declined, match="global one"):
        ops.overturning(stream)
