"""Soundings, barbs, radar colours, animations and export, and the questions that ask for them."""

from pathlib import Path

import numpy as np
import pyproj
import pytest
import xarray as xr
from matplotlib.colors import to_rgb
from matplotlib.quiver import Barbs
from PIL import Image
from scipy.optimize import brentq

from earthmake.bundle import read_manifest
from earthmake.catalog import Catalog
from earthmake.commands.ask import ask
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.value import Item, Value
from earthmake.runtime.plot.layout import render
from earthmake.runtime.plot.scales import Scale
from support import ops
from support.questions import plan_of, planned
from support.quick import answer, pick
from support.wrfout import Domain

GRID = Domain(shape=(9, 11))


@pytest.fixture(autouse=True)
def metpy_units():
    """Put MetPy's registry of units in force. xclim replaces it, and only the tests have both in one process."""
    import pint
    from metpy.constants import Rd

    before = pint.get_application_registry().get()
    pint.set_application_registry(Rd._REGISTRY)
    yield
    pint.set_application_registry(before)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Two runs that only their headers call YSU and MYJ. The second is 2 K warmer."""
    root = tmp_path_factory.mktemp("runs")
    for scheme in (1, 2):
        fields = {"T2": lambda hour, lat, _, scheme=scheme: 240 + lat + hour + 2 * scheme, "PSFC": 1e5, "Q2": 0.01}
        fields |= {"RAINC": 0, "RAINNC": lambda hour, *_: hour**2, "SNOWNC": lambda hour, *_: hour, "U10": 3, "V10": 4}
        fields |= {"W": np.multiply.outer([-9, 5], np.ones(GRID.shape)), "U": 0, "V": 0}
        GRID.write(root / f"run{scheme}.nc", (0, 1, 2), attrs={"BL_PBL_PHYSICS": scheme}, **fields)
    return root


@pytest.fixture(scope="module")
def catalog(runs):
    return Catalog.scan([runs])


@pytest.mark.parametrize(
    ("question", "call"),
    [
        ("Plot a skew-T at 50N 20E at 01:00", {"sounding": {"lat": 50, "lon": 20}}),
        ("What is the MLCAPE at lat 50, lon 20?", {"parcel": {"quantity": "cape", "start": "mixed layer"}}),
        ("Plot a time series of T2 at 50N 20E in Celsius", {"convert": {"to": "degC"}}),
        ("Plot a meteogram", {"at_point": {"lat": 50, "lon": 20}}),
        ("Map the wind at 100 m", {"getvar": {"name": "wspd", "level": "100 m", "above": "ground"}}),
        ("Map the wind at 5 km", {"getvar": {"name": "wspd", "level": "5 km"}}),
        ("Map the wind at 5 km AGL", {"getvar": {"name": "wspd", "level": "5 km", "above": "ground"}}),
        ("Map the 0-1 km wind shear", {"getvar": {"name": "shear01"}}),
        ("Map the shear between 850 and 200 hPa", {"getvar": {"name": "deep_shear"}}),
        ("Map the 500 hPa temperature with wind barbs", {"getvar": {"name": "vmet", "level": "500 hPa"}}),
        ("Map the 500 hPa temperature and the 10 m wind", {"getvar": {"name": "vmet10"}}),
        ("Plot the hourly snowfall", {"rain_intervals": {"every": "1 h", "of": "snowfall"}}),
        ("Map the rain in the last hour", {"select": {"period": "2020-09-01T01:00/"}}),
    ],
)
def test_a_question_reaches_its_operation(catalog, question, call):
    assert any(call in step for step in plan_of(question, catalog)["steps"].values())


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Plot a meteogram at 40N 20E", "outside the domain"),
        ("How much rain fell between 00:30 and 02:00?", "no output at 2020-09-01T00:30"),
        ("Map the temperature in the 3 km domain", "not understood"),
        ("Map the maximum wind with barbs", "at one time"),
        ("Map the 2 m temperature above ground", "above ground"),
    ],
)
def test_a_question_that_cannot_be_met_is_declined(catalog, question, said):
    with pytest.raises(Declined, match=said):
        planned(question, catalog)


def test_schemes_name_runs_and_a_place_has_its_value(runs):
    findings = answer("Compare the 2 m temperature of YSU and MYJ at 50.1N 20.2E at 01:00", runs)
    assert pick(findings, "value", experiment="run1")["value"] == pytest.approx(240 + 50.1 + 1 + 2, abs=1e-3)
    assert pick(findings, "value_change")["value"] == pytest.approx(2, abs=1e-3)


def test_the_run_that_is_called_the_control_is_subtracted(runs):
    findings = answer(
        "Compare the 2 m temperature of YSU and MYJ at 50.1N 20.2E at 01:00, with MYJ as the control", runs
    )
    assert pick(findings, "value_change")["value"] == pytest.approx(-2, abs=1e-3)


def test_a_field_at_one_time_is_named_in_its_titles(runs):
    bundle = ask("Map the 2 m temperature at 01:00", [runs], Path("out").absolute(), plan_only=True)
    assert "Mean 2 m temperature in the domain" in read_manifest(bundle)["findings"][0]["template"]


def test_a_difference_map_between_runs_and_between_times(catalog):
    assert "difference_map" in plan_of("Map the difference in snowfall between YSU and MYJ", catalog)["figures"]
    assert "difference_map" in plan_of("Map the change in T2 from 01:00 to 02:00 in YSU", catalog)["figures"]


def test_the_updraft_is_the_largest_in_its_column():
    run = GRID.run([0], W=np.multiply.outer([-9, 5], np.ones(GRID.shape)))
    assert (ops.getvar(run, name="updraft") == 5).all()


def test_an_animation_plays_in_the_report(runs):
    out = Path("out").absolute()
    answer("Animate the hourly rain in YSU", runs, out=out)
    with Image.open(out / "results/figures/animation.gif") as gif:
        assert gif.n_frames == 2
    assert 'src="data:image/gif' in (out / "results/report.html").read_text()
    assert xr.load_dataset(out / "results/figures/animation.nc")["rain"][:, 0, 0].values.tolist() == [1, 3]


def test_an_export_can_be_placed_on_the_globe(runs):
    out = Path("out").absolute()
    answer("Export the 10 m wind in YSU as CF-NetCDF", runs, out=out)
    file = xr.load_dataset(out / "results/figures/export.nc")
    (east,) = file.filter_by_attrs(standard_name="eastward_wind").values()
    (north,) = file.filter_by_attrs(standard_name="northward_wind").values()
    assert np.allclose(np.stack(GRID.on_grid(east[2], north[2]), -1), [3, 4], atol=0.02)
    projection = pyproj.Proj(pyproj.CRS.from_cf(file[east.grid_mapping].attrs))
    lon, lat = projection(*np.meshgrid(file["x"], file["y"]), inverse=True)
    assert np.allclose([lat, lon], GRID.places(), atol=1e-3)


def test_barbs_of_a_west_wind_follow_the_parallels():
    along_x, along_y = GRID.on_grid(10.0, 0.0)  # the grid is turned by 21°
    then = ops.snapshot(GRID.run([0], U10=along_x, V10=along_y), time="first")
    east, north = (Value([Item({}, ops.getvar(then, name=name))]) for name in ("umet10", "vmet10"))
    axes = render(ops.map(east, eastward=east, northward=north)).axes[0]
    (barbs,) = (each for each in axes.collections if isinstance(each, Barbs))
    knots = 3600 / 1852
    assert (barbs.u.mean(), barbs.v.mean()) == pytest.approx((along_x.mean() * knots, along_y.mean() * knots), abs=0.1)


@pytest.mark.parametrize("limits", [None, (0, 60)])
def test_radar_colours_are_those_in_metpy(limits):
    from metpy.plots import colortables

    echo = xr.DataArray([-30.0, 70.0], attrs={"units": "dBZ", "long_name": "reflectivity"})
    style = Scale.of(Value([Item({}, echo)]), limits).style
    norm, colours = colortables.get_with_steps("NWSReflectivity", 5, 5)
    assert style["cmap"](style["norm"](-30))[:3] == to_rgb("white")
    for dbz in range(7, 60, 5):
        assert style["cmap"](style["norm"](dbz)) == pytest.approx(colours(norm(dbz)), abs=0.1)


def test_cape_matches_a_separate_integration():
    """A saturated parcel keeps Bolton's (1980) equivalent potential temperature, in air with 6.5 K/km up to 215 K."""

    def mixing_ratio(kelvin, hpa):
        vapour = 6.112 * np.exp(17.67 * (kelvin - 273.15) / (kelvin - 29.65))
        return 0.622 * vapour / (hpa - vapour)

    def theta_e(kelvin, hpa):
        r = mixing_ratio(kelvin, hpa)
        return kelvin * (1000 / hpa) ** (0.2854 * (1 - 0.28 * r)) * np.exp((3376 / kelvin - 2.54) * r * (1 + 0.81 * r))

    def virtual(kelvin, r):
        return kelvin * (1 + r / 0.622) / (1 + r)

    pressure = np.linspace(100, 1000, 46)
    air = np.maximum(296 * (pressure / 1000) ** 0.19, 215)
    dew_point = np.where(pressure < 1000, air - 10, air)
    path = np.array([brentq(lambda t, p=p: theta_e(t, p) - theta_e(296, 1000), 150, 297) for p in pressure])
    warmer = virtual(path, mixing_ratio(path, pressure)) - virtual(air, mixing_ratio(dew_point, pressure))
    expected = 287.04 * np.trapezoid(warmer.clip(0), np.log(pressure))

    carried = {
        "dew_point": dew_point - 273.15,
        "eastward_wind": 10,
        "northward_wind": 0,
        "height": 10 * (1000 - pressure),
    }
    coords = {name: ("level", np.broadcast_to(values, 46), {"units": "1"}) for name, values in carried.items()}
    coords |= {"level": ("level", pressure, {"units": "hPa"}), "at_lat": 40.0}
    column = xr.DataArray(air - 273.15, coords, "level", attrs={"units": "degC", "variable": "sounding"})
    # MetPy's pseudo-adiabat is some tenths of a kelvin colder aloft than Bolton's.
    assert float(ops.parcel(column, quantity="cape")) == pytest.approx(expected, rel=0.08)
    assert float(ops.parcel(column, quantity="lcl")) == pytest.approx(1000, abs=0.5)
    assert render(ops.skew_t(Value([Item({}, column)]))).axes[0].get_yscale() == "log"
