"""A run against an analysis, stations and a best track, with planted errors."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from earthmake.catalog import Catalog
from earthmake.recipes.planner import plan_question
from earthmake.runtime.core.errors import Declined
from support.geo import cdo  # noqa: F401
from support.quick import findings_of, pick
from support.wrfout import START, Domain, km_from, low

GRID = Domain(shape=(15, 17))
HOURS = [0, 1, 2, 3]
RUNS = "runs: {wrfout: {experiment: control}}"
OWN = "[experiment, member, domain]"


def air(hour, lat, lon, height):
    return 280 + hour + (lat - 50) + 0.5 * (lon - 20) - 0.0065 * height


def terrain(hour, lat, lon):
    return 600 + 500 * np.sin(3 * lat) * np.cos(2 * lon)


def write_run(folder, warmth=0.0):
    """Too warm by 0.5 K for each hour, with a wind from the west where the true one is from the south."""
    Path(folder).mkdir(parents=True)
    u, v = GRID.on_grid(4, 0)
    GRID.write(
        Path(folder) / "wrfout_d01",
        HOURS,
        HGT=terrain,
        T2=lambda hour, lat, lon: air(hour, lat, lon, terrain(hour, lat, lon)) + 0.5 * hour + warmth,
        U10=u,
        V10=v,
        RAINC=0,
        RAINNC=lambda hour, lat, lon: 2.0 * hour + 0 * lat,
        PSFC=low(lambda hour: (50, 19.5 + 0.2 * hour)),
    )


def write_analysis(path):
    """In the layout of ERA5 from the CDS, with latitudes that descend. It rains 1, 2 and 3 mm in the run's hours."""
    coords = {"valid_time": pd.date_range(START, periods=5, freq="h"), "latitude": np.arange(54, 45.9, -0.5)}
    coords["longitude"] = np.arange(14, 26.1, 0.5)
    hour, lat, lon = np.meshgrid(np.arange(5.0), coords["latitude"], coords["longitude"], indexing="ij")
    fields = {"t2m": (air(hour, lat, lon, 300), "K"), "z": (300 * 9.80665 + 0 * lat, "m**2 s**-2")}
    fields |= {"u10": (0 * lat, "m s**-1"), "v10": (3 + 0 * lat, "m s**-1"), "tp": (hour / 1000, "m")}
    file = xr.Dataset(
        {name: (list(coords), values, {"units": units}) for name, (values, units) in fields.items()}, coords
    )
    file["latitude"].attrs["units"], file["longitude"].attrs["units"] = "degrees_north", "degrees_east"
    file.assign_attrs(GRIB_centre="ecmf", institution="European Centre for Medium-Range Weather Forecasts").to_netcdf(
        path
    )


def write_stations(path):
    """Two stations on cells' centres and one beyond the domain. They report at 10 to the hour, and Peak misses 02."""
    lat, lon = (np.array([each[3, 4], each[9, 12], far]) for each, far in zip(GRID.places(), (51.6, 17.4), strict=True))
    height = np.array([100.0, 2000, 0])
    values = air(np.array(HOURS)[:, None], lat, lon, height) - [0, 1, 0]
    values[2, 1] = np.nan
    about = {"name": (["Valley", "Peak", "Far"], {"cf_role": "timeseries_id"}), "alt": (height, {"units": "m"})}
    about |= {"lat": (lat, {"units": "degrees_north"}), "lon": (lon, {"units": "degrees_east"})}
    coords = {name: ("station", *entry) for name, entry in about.items()}
    coords["time"] = pd.date_range(START, periods=4, freq="h") - pd.Timedelta(minutes=10)
    variables = {"tas": (("time", "station"), values, {"units": "K"})}
    xr.Dataset(variables, coords, {"featureType": "timeSeries"}).to_netcdf(path)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = tmp_path_factory.mktemp("verification")
    write_run(root / "runs" / "control")
    write_run(root / "runs" / "other", warmth=1)
    write_analysis(root / "era5.nc")
    write_stations(root / "network.nc")
    fixes = [
        f"EP, 01, 20200901{hour:02},   , BEST, 0, 505N, {195 + 2 * hour}E, 50, {975 - hour}, TS" for hour in (0, 6)
    ]
    (root / "bep012020.dat").write_text("\n".join(fixes))
    return root


@pytest.fixture(scope="module")
def catalog(data):
    return Catalog.scan([data])


def numbers_of(question, catalog):
    """The findings of a question's plan, without its figures."""
    return findings_of(plan_question(question, catalog)[0].text.partition("\nfigures:")[0], *catalog.roots.values())


def test_a_run_is_scored_against_an_analysis(catalog):
    found = numbers_of("How well does the control match ERA5?", catalog)
    bias = pick(found, "era5_temperature_bias")
    assert bias["value"] == pytest.approx(0.75, abs=1e-3)
    assert "no measure of skill" in bias["warnings"][0]
    assert pick(found, "era5_temperature_rmse")["value"] == pytest.approx(np.sqrt(3.5 / 4), abs=1e-3)
    assert pick(found, "era5_temperature_bias_by_lead_time", lead_time="+2 h")["value"] == pytest.approx(1, abs=1e-3)
    assert pick(found, "era5_temperature_correlation_by_lead_time", lead_time="+2 h")["value"] == pytest.approx(1)
    for score, expected in {"vector_rmse": 5, "speed_bias": 1, "direction_bias": 90}.items():
        assert pick(found, f"era5_wind_{score}")["value"] == pytest.approx(expected, abs=0.05)
    # ERA5 stamps an hour's rain at its end, so both have 6 mm.
    assert pick(found, "era5_rain_bias")["value"] == pytest.approx(0, abs=1e-3)
    assert pick(found, "era5_rain_pod", threshold="1 mm")["value"] == 1
    assert "reached nowhere" in pick(found, "era5_rain_fss", threshold="10 mm", width="25 km")["reason"]


def test_a_run_is_scored_at_the_height_of_each_station(catalog):
    found = numbers_of("What is the temperature bias of the control at each station?", catalog)
    by_station = "network_temperature_bias_by_station"
    assert pick(found, by_station, station="Valley")["value"] == pytest.approx(0.75, abs=1e-3)
    assert pick(found, by_station, station="Peak")["value"] == pytest.approx(1 + 2 / 3, abs=1e-3)
    assert "outside the domain" in pick(found, by_station, station="Far")["reason"]
    assert "control d01 Peak: 1.67 K" in next(Path().glob("*/results/answer.txt")).read_text()
    pooled = pick(found, "network_temperature_bias")
    assert (pooled["value"], pooled["n"]) == (pytest.approx(8 / 7, abs=1e-3), 7)


def test_the_wind_of_isd_is_scored_as_a_vector(data):
    """Its record ends in the middle of a day, as that of the current year does."""
    row = '"12566099999","2020-09-01T{:02}:00:00","50.1","19.8","241.0","BALICE, PL","FM-15","180,1,N,0030,1"'
    header = '"STATION","DATE","LATITUDE","LONGITUDE","ELEVATION","NAME","REPORT_TYPE","WND"'
    Path("isd.csv").write_text("\n".join([header, *map(row.format, range(6))]))
    catalog = Catalog.scan([data / "runs" / "control", Path("isd.csv")])
    found = numbers_of("How well does the wind match at Balice?", catalog)
    for score, expected in {"vector_rmse": 5, "speed_bias": 1, "direction_bias": 90}.items():
        assert pick(found, f"isd_wind_{score}")["value"] == pytest.approx(expected, abs=0.05)


def test_a_table_with_positions_serves_as_stations(data):
    rows = ["station,lat,lon,elevation (ft),time,t2m (K)"]
    for name, cell in {"Low": (3, 4), "High": (9, 12)}.items():
        lat, lon = (each[cell] for each in GRID.places())
        rows += [f"{name},{lat},{lon},1000,2020-09-01 {hour:02}:00,{air(hour, lat, lon, 304.8)}" for hour in HOURS]
    Path("masts.csv").write_text("\n".join(rows))
    catalog = Catalog.scan([data / "runs" / "control", Path("masts.csv")])
    bias = pick(numbers_of("How well does the run match the stations?", catalog), "masts_temperature_bias")
    assert (bias["value"], bias["n"]) == (pytest.approx(0.75, abs=1e-3), 8)


def test_track_and_intensity_errors_are_taken_between_the_fixes(data):
    plan = f"""
data: {{{RUNS}, best: {{best_track: {{storm: EP012020, quantity: pressure}}}}}}
steps:
  centre: [from: runs, getvar: {{name: PSFC}}, convert: {{to: hPa}}, storm_centre]
  observed: [from: centre, observed_track: {{best: best, match: []}}]
  right: [from: centre, track_deviation: {{other: observed, match: {OWN}}}, error_score: {{score: bias}}]
  depth: [from: centre, paired: {{reference: observed, match: {OWN}}}, error_score: {{score: bias}}]
findings: [right, depth]
"""
    found = findings_of(plan, data)
    assert pick(found, "right")["value"] == pytest.approx(km_from(50.0, 20.0, 50.5, 20), abs=1)
    assert pick(found, "depth")["value"] == pytest.approx(980 - 973.5, abs=0.2)


def test_hourly_output_is_subtracted_from_an_hourly_analysis(data):
    plan = f"""
data: {{{RUNS}, era5: {{variable: vas, period: 2020-09-01T00/2020-09-01T03}}}}
steps:
  observed: [from: era5, area_mean]
  error: [from: runs, getvar: {{name: wspd10}}, area_mean, subtract: {{other: observed, match: []}}]
findings: [error]
"""
    assert [finding["value"] for finding in findings_of(plan, data)] == pytest.approx([1] * 4, abs=1e-4)


@pytest.mark.usefixtures("cdo")
def test_the_difference_is_mapped_on_the_grid_of_the_analysis(data):
    plan = f"""
data: {{{RUNS}, era5: {{variable: vas, period: 2020-09-01T00/2020-09-01T03}}}}
steps:
  speed: [from: runs, getvar: {{name: wspd10}}, regrid: {{like: era5, match: []}}]
  error: [from: speed, subtract: {{other: era5, match: []}}, time_mean]
  largest: [from: error, area_max]
findings: [largest]
figures: {{errors: [from: error, map]}}
"""
    assert pick(findings_of(plan, data), "largest")["value"] == pytest.approx(1, abs=1e-4)


def test_an_experiment_scores_its_control_after_its_answer(catalog):
    plan = plan_question("Compare the temperature, wind and precipitation.", catalog)[1].plan
    assert {"era5_temperature_bias", "network_temperature_rmse"} <= set(plan.findings)
    assert all(name.endswith("_change") for name in plan.answer)
    assert plan.steps["scored"][1] == {"select": {"experiment": "control"}}


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("What is the dew point bias against ERA5?", "no dew point in ERA5"),
        ("What is the bias of the latent heat flux against ERA5?", "cannot be scored"),
        ("What is the fractions skill score at the stations?", "no rain in network"),
    ],
)
def test_what_the_reference_lacks_is_declined(question, cause, catalog):
    with pytest.raises(Declined, match=cause):
        plan_question(question, catalog)
