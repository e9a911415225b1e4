"""What a file states about its values is used: their baseline, their season and their places."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from earthmake.cli import main
from earthmake.runtime.core.errors import Declined
from support.quick import answer, findings_of, pick, run_here

BIAS = """
data:
  one: {variable: tas, dataset: early}
  other: {variable: tas, dataset: late}
steps:
  reference: [from: other, REBASE annual_mean]
  bias: [from: one, REBASE annual_mean, compare: {reference: reference, statistic: bias, match: []}]
findings: [bias]
"""
AT_A_PLACE = """
data: {cities: {variable: tas}}
steps: {mean: [from: cities, select: {region: {PLACE}}, area_mean, time_mean]}
findings: [mean]
"""


def test_anomalies_on_two_stated_baselines_are_compared_only_from_one(tmp_path):
    months = pd.date_range("1961-01", "2020-12", freq="MS")
    for name, first in (("early", 1961), ("late", 1991)):
        attrs = {"units": "K", "long_name": f"temperature anomaly relative to {first}-{first + 29}"}
        values = 0.02 * (np.asarray(months.year) - first - 14.5)
        xr.Dataset({"tas": ("time", values, attrs)}, {"time": months}).to_netcdf(tmp_path / f"{name}.nc")
    files = list(tmp_path.glob("*.nc"))
    with pytest.raises(Declined, match="different baselines: 1961/1990 and 1991/2020"):
        findings_of(BIAS.replace("REBASE", ""), *files)
    (bias,) = findings_of(BIAS.replace("REBASE", "anomaly: {baseline: 1981/2010},"), *files)
    assert bias["value"] == pytest.approx(0, abs=1e-6)


def test_a_place_is_answered_from_a_station_nearby_and_from_none_far_away(shared):
    file = shared / "daily/daily_surface_cancities_1990-1993.nc"
    (victoria,) = findings_of(AT_A_PLACE.replace("PLACE", "lat: 48.43, lon: -123.37"), file)
    with xr.open_dataset(file) as cities:
        assert victoria["value"] == pytest.approx(float(cities["tas"].sel(location="Victoria").mean()), abs=0.01)
    with pytest.raises(Declined, match="No cell"):
        findings_of(AT_A_PLACE.replace("PLACE", "lat: 53.5, lon: -113.5"), file)


@pytest.mark.usefixtures("blank_figures")
@pytest.mark.parametrize("history", ["cdo yearsum -selmon,6,7,8 a.nc b.nc", "cdo seassum -selseas,JJA a.nc b.nc"])
def test_totals_of_selected_months_are_of_that_season_and_not_of_the_year(history):
    summers = pd.to_datetime([f"{year}-07-16" for year in range(1991, 2001)])
    rain = ("time", np.full(10, 3.0 * 92), {"units": "mm", "cell_methods": "time: sum"})
    xr.Dataset({"pr": rain}, {"time": summers}, {"history": history}).to_netcdf("gauge.nc")
    assert answer("What is the mean JJA precipitation in mm/day?", "gauge.nc")[0]["value"] == pytest.approx(3)
    with pytest.raises(Declined, match=r"hold .* only"):
        findings_of("data: {d: {variable: pr}}\nsteps: {m: [from: d, annual_mean]}\nfindings: [m]", "gauge.nc")


def test_points_across_the_globe_weigh_by_area_and_a_grid_without_coordinates_has_no_mean():
    plan = "data: {d: {variable: tas}}\nsteps: {m: [from: d, area_mean]}\nfindings: [m]"
    lat, lon = np.meshgrid(np.arange(-85.0, 90, 10), np.arange(15.0, 360, 30))
    values = 300 - 45 * np.sin(np.radians(lat)) ** 2  # 285 over the sphere
    places = {"lat": ("location", lat.ravel()), "lon": ("location", lon.ravel())}
    xr.Dataset({"tas": ("location", values.ravel(), {"units": "K"})}, places).to_netcdf("points.nc")
    assert findings_of(plan, "points.nc")[0]["value"] == pytest.approx(285, abs=0.1)
    xr.Dataset({"tas": (("y", "x"), values, {"units": "K"})}).to_netcdf("bare.nc")
    with pytest.raises(Declined, match="no area mean"):
        findings_of(plan, "bare.nc")


@pytest.mark.parametrize(
    ("attrs", "dated", "shown", "pasted"),
    [({}, True, "--units", "pr=mm/day"), ({"units": "mm/day"}, False, "--dates", "gauge.nc=2001/2002")],
)
def test_a_refusal_shows_the_flag_that_states_what_the_file_does_not(capsys, attrs, dated, shown, pasted):
    time = pd.date_range("2001-01-01", periods=24, freq="MS") if dated else np.arange(24)
    xr.Dataset({"pr": ("time", np.full(24, 7.0), attrs)}, {"time": time}).to_netcdf("gauge.nc")
    question = "What is the mean precipitation in 2002?"
    command = ["ask", question, "--data", "gauge.nc", "--out", "bundle", "--plan-only"]
    assert main(command) == 2
    assert shown in capsys.readouterr().err
    assert main([*command, shown, pasted]) == 0
    assert pick(run_here("bundle"), "mean")["value"] == pytest.approx(7)
