import json

import numpy as np
import pyproj
import pytest
import xarray as xr

from earthmake.runtime.core import notes
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.geo import bearings
from earthmake.runtime.geo.projection import projected, projection_of
from support import ops
from support.wrfout import RADIUS, Domain, km_from, low

GRID = Domain()
GEOD = pyproj.Geod(a=RADIUS, b=RADIUS)


def field(values, hours=(0,), grid=GRID, **attrs):
    return ops.getvar(grid.run(hours, T2=values), name="T2").assign_attrs(attrs)


def centre(track, hours=(0,), grid=GRID):
    return ops.storm_centre(ops.getvar(grid.run(hours, PSFC=low(track)), name="PSFC"))


def on_levels(fields, unit):
    level = xr.DataArray(list(map(float, fields)), dims="level", name="level", attrs={"units": unit})
    return xr.concat(fields.values(), level, coords="minimal", compat="override")


@pytest.mark.parametrize("lon", [20, 179.5])
def test_a_track_beside_another_deviates_to_its_right(lon):
    grid, hours = Domain(lon=lon, stand_lon=lon - 30), [0, 3, 6]

    def westward(hour):
        return GEOD.fwd(lon, 50, 270, (hour - 3) * 36e3)[1::-1]

    control = centre(westward, hours, grid)
    north = centre(lambda hour: (westward(hour)[0] + 0.45, westward(hour)[1]), hours, grid)
    for component, km in {"across": 50, "north": 50, "distance": 50, "along": 0, "east": 0}.items():
        assert ops.track_deviation(north, other=control, component=component).values == pytest.approx(km, abs=1.5)
    assert ops.track_deviation(control, other=north).values == pytest.approx(-50, abs=1.5)
    assert ops.track_speed(control, component="east").values == pytest.approx(-10, abs=0.1)


def test_tracks_at_other_times_are_not_compared():
    one, other = (centre(lambda _: (50, 20), hours) for hours in ([0, 3, 6], [0, 2, 6]))
    with pytest.raises(Declined, match="other times"):
        ops.track_deviation(one, other=other)


def test_the_warm_core_is_found_at_its_level():
    def temperature(warmth):
        return field(lambda _, lat, lon: 250 + warmth * np.exp(-((km_from(lat, lon, 50, 20) / 100) ** 2)) + lon - 20)

    air = on_levels({2000: temperature(2), 8000: temperature(9)}, "m")
    core = ops.warm_core(air, centre=centre(lambda _: (50, 20)), radius="200 km", environment="350 km")
    assert core.sel(level=8000).values[0] == pytest.approx(9 * np.exp(-((core["radius"].values / 100) ** 2)), abs=0.15)
    peak = ops.level_max(ops.area_max(ops.snapshot(core, time="last")))
    assert (peak["at_level"], peak["at_distance"]) == ("level 8000 m", "radius 0 km")


def test_the_steering_flow_is_what_is_left_of_a_vortex():
    def wind(steering):
        return field(
            lambda _, lat, lon: steering - 20 * (lat - 50) * np.exp(-km_from(lat, lon, 50, 20) / 80), units="m s-1"
        )

    winds = on_levels({200: wind(10), 700: wind(0), 850: wind(-4)}, "hPa")
    flow = ops.steering_flow(winds, centre=centre(lambda _: (50, 20)), radius="300 km")
    assert flow.values == pytest.approx((5 * 500 - 2 * 150) / 650, abs=0.1)
    island = winds.where(km_from(*GRID.places(), 51, 20) > 40)
    assert ops.steering_flow(island, centre=centre(lambda _: (50, 20)), radius="300 km") == pytest.approx(
        flow, abs=0.05
    )
    beyond = ops.steering_flow(winds, centre=centre(lambda _: (50, 20)), radius="550 km")
    assert beyond.isnull().all() and "leave the domain" in beyond.attrs["reason"]


def test_points_and_sections_lie_where_they_are_asked_for():
    plane = field(lambda _, lat, lon: lat + 2 * lon)
    assert ops.at_point(plane, lat=51.13, lon=18.37).values == pytest.approx(51.13 + 2 * 18.37, abs=0.003)
    cut = ops.cross_section(plane, start={"lat": 48, "lon": 20}, end={"lat": 52, "lon": 20})
    assert cut.values[0] == pytest.approx(88 + cut["distance"].values / 111.195, abs=0.003)


def test_a_place_outside_the_domain_is_declined():
    plane = field(280)
    corner = {"lat": float(plane["lat"].max()), "lon": float(plane["lon"].max())}  # of the box around a turned grid
    for place in (corner, {"lat": -50, "lon": -160}):
        with pytest.raises(Declined, match="outside the domain"):
            ops.at_point(plane, **place)
        with pytest.raises(Declined, match="outside the domain"):
            ops.cross_section(plane, start={"lat": 50, "lon": 20}, end=place)
    assert np.isnan(bearings.indices_of(*GRID.places(), -50, -160)).all()


def squall(hour, lat, lon):
    """A line along a meridian that moves east at 15 m/s from hour 1 to 3, and grows at its northern end."""
    east, north = (lon - 20) * 111.2 * np.cos(np.radians(lat)), (lat - 50) * 111.2
    line = (abs(east - 54 * (hour - 2)) < 10) & (north > -100) & (north < 40 * hour) & (1 <= hour <= 3)
    return np.where(line | (km_from(lat, lon, 50.5, 17.8) < 9), 50, 0)


def test_a_line_that_grows_at_one_end_has_its_speed_length_and_life():
    echo = field(squall, range(5), Domain(dx=4e3, shape=(100, 100)), units="dBZ")
    length = ops.line_length(echo, above="40 dBZ")
    assert length.values[1:4] == pytest.approx([140, 180, 220], abs=6)
    assert float(ops.line_speed(echo, above="40 dBZ")) == pytest.approx(15, abs=0.3)
    life = ops.lifespan(length, above="100 km")
    assert float(life) == 2 and "verdict" not in life.coords
    cut = ops.lifespan(ops.trim(length, spin_up="2 h"), above="100 km")
    assert float(cut) == 1 and "lower bound" in cut["verdict"].item()
    assert ops.line_speed(echo, above="60 dBZ").isnull()


def test_a_cold_pool_is_measured_against_the_belt_around_it():
    grid, hours = Domain(dx=4e3, shape=(80, 80)), [0, 1]

    def system_and_shower(hour, lat, lon):
        return 50 * hour * ((km_from(lat, lon, 50, 20) < 10) | (km_from(lat, lon, 50.9, 20) < 4))

    echo = field(system_and_shower, hours, grid, units="dBZ")
    air = field(
        lambda _, lat, lon: 300 + np.select([km_from(lat, lon, 50, 20) < r for r in (59, 115)], [-3, 0], 9), hours, grid
    )
    assert ops.cold_pool(air, echo=echo).values == pytest.approx([np.nan, -3], abs=0.15, nan_ok=True)
    assert ops.area_max(ops.near_cores(air, echo=echo, within="80 km")).values[1] == 300


def test_a_snapshot_reads_the_time_of_an_extreme():
    run = GRID.run([0, 6, 12], PSFC=lambda hour, *_: 9e4 + abs(hour - 6), T2=lambda hour, *_: 280 + hour)
    peak = ops.time_min(ops.area_min(ops.getvar(run, name="PSFC")))
    assert (ops.getvar(ops.snapshot(run, when=peak), name="T2") == 286).all()
    with pytest.raises(Declined, match="not one of the data's times"):
        ops.snapshot(run, time="2020-09-01T03")


def test_output_that_is_coarser_than_asked_for_is_said_to_be():
    said = notes.start()
    assert ops.subsample(GRID.run([0, 3, 6, 9, 12]), every="6 h").sizes["time"] == 3 and not said
    ops.subsample(GRID.run([0, 12, 24]), every="6 h")
    assert "not saved every 6 h" in next(iter(said)).text


@pytest.mark.parametrize(
    ("header", "proj"),
    [
        ({"MAP_PROJ": 1, "TRUELAT1": -30, "TRUELAT2": -60}, "+proj=lcc +lat_1=-30 +lat_2=-60 +lon_0=170"),
        ({"MAP_PROJ": 2, "TRUELAT1": -71}, "+proj=stere +lat_0=-90 +lat_ts=-71 +lon_0=170"),
        ({"MAP_PROJ": 3, "TRUELAT1": -20}, "+proj=merc +lat_ts=-20 +lon_0=170"),
    ],
)
def test_a_map_shows_the_cells_as_wrf_has_them(header, proj):
    grid = Domain()
    grid.projection = pyproj.Proj(f"{proj} +R={RADIUS}")
    grid.centre = grid.projection(180, -45)
    run = grid.run([0], attrs=header | {"STAND_LON": 170, "MOAD_CEN_LAT": -45})
    assert json.loads(run.attrs["projection"])["MAP_PROJ"] == header["MAP_PROJ"]
    x, y = projected(projection_of(run), *grid.places())
    assert np.allclose(np.diff(x, axis=1), 20e3) and np.allclose(np.diff(y, axis=0), 20e3)


def test_a_cold_pool_is_not_measured_against_its_own_wake():
    grid, hours = Domain(dx=5e3, shape=(30, 90), stand_lon=20), [0, 1]

    def east_of_line(hour, lat, lon):
        return (lon - 20) * 111.2 * np.cos(np.radians(lat)) - 200 * hour

    echo = field(lambda *where: 50 * (abs(east_of_line(*where)) < 5), hours, grid, units="dBZ")
    air = field(lambda *where: 300 - 6 * (east_of_line(*where) < 0), hours, grid)
    assert ops.cold_pool(air, echo=echo).values == pytest.approx([-3, np.nan], abs=0.1, nan_ok=True)


@pytest.mark.parametrize("lon", [0, 180])
def test_grids_that_lie_side_by_side_are_not_subtracted(lon):
    here = field(290, grid=Domain(lon=lon, stand_lon=lon, shape=(11, 11)))
    beside = field(280, grid=Domain(lon=lon + 0.5, stand_lon=lon + 0.5, shape=(11, 11)))
    with pytest.raises(Declined, match="other coordinates"):
        ops.subtract(here, other=beside)
    assert (ops.subtract(here, other=here.assign_coords(lon=here["lon"] % 360)) == 0).all()


def test_directions_and_reflectivity_are_interpolated_on_their_own_scales():
    east = np.arange(GRID.shape[1]) > 25
    lat, lon = (places[20, 25:27].mean() for places in GRID.places())  # halfway between two cells
    wind = field(np.where(east, 10.0, 350.0) + 0 * GRID.places()[0], units="degree", scale="direction")
    assert (float(ops.at_point(wind, lat=lat, lon=lon)[0]) + 180) % 360 == pytest.approx(180, abs=0.2)
    cut = ops.cross_section(wind, start={"lat": 50, "lon": 19}, end={"lat": 50, "lon": 21.3})
    assert ((cut >= 349.99) | (cut <= 10.01)).all()
    echo = field(np.where(east, 50.0, 0.0) + 0 * GRID.places()[0], units="dBZ", scale="decibel")
    assert float(ops.at_point(echo, lat=lat, lon=lon)[0]) == pytest.approx(47, abs=0.1)  # half of Z is 3 dB less


def test_the_track_keeps_to_one_low_while_another_is_deeper():
    storm, other = low(lambda hour: (50, 17 + hour / 2), lambda hour: 1000 + 1000 * hour), low(lambda _: (49, 25))
    pressure = GRID.run([0, 1, 2, 3], PSFC=lambda *at: np.minimum(storm(*at), other(*at) + 500))
    track = ops.storm_centre(ops.getvar(pressure, name="PSFC"))
    assert track["at_lon"].values == pytest.approx([17, 17.5, 18, 18.5], abs=0.05)
    assert track.values == pytest.approx([100_000, 99_000, 98_000, 97_000], abs=40)


def test_a_jump_to_another_line_is_no_motion():
    def echo(hour, lat, lon):
        x = GRID.projection(lon, lat)[0] - GRID.centre[0]
        return 50.0 * (abs(x - (-400e3 + 40e3 * hour + 500e3 * (hour > 1))) < 11e3)

    speed = ops.line_speed(field(echo, [0, 1, 2, 3], units="dBZ", scale="decibel"), above="40 dBZ")
    assert float(speed) == pytest.approx(40e3 / 3600, rel=0.05)
