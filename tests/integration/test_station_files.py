"""Stations in plans and questions. The real files are checked against the answers that come with them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
import yaml

from earthmake.catalog import Catalog
from earthmake.recipes.planner import plan_question
from earthmake.runtime.core.errors import Declined
from support.quick import answer, findings_of, pick

STATIONS = """
data:
  phoenix_heat: {variable: tasmax, station: phoenix}
  phoenix_rain: {variable: pr, station: USW00023183, period: 1981/2010}
  san_diego: {variable: tasmax, station: USW00023188}
  norway: {variable: tas, dataset: ISD}
  falun: {variable: tasmin, station: Falun, period: "1964"}
  william_head: {variable: tasmin, station: William Head, period: "1990"}
steps:
  phoenix_record: [from: phoenix_heat, time_max, convert: {to: degC}]
  phoenix_total: [from: phoenix_rain, time_mean, convert: {to: mm/yr}]
  san_diego_record: [from: san_diego, time_max, convert: {to: degC}]
  lowest_reading: [from: norway, time_min, convert: {to: degC}]
  falun_frost: [from: falun, extreme_index: {name: FD}, time_mean]
  william_head_frost: [from: william_head, extreme_index: {name: FD}, time_mean]
findings: [phoenix_record, phoenix_total, san_diego_record, lowest_reading, falun_frost, william_head_frost]
"""


def test_means_and_records_of_stations(shared):
    found = findings_of(STATIONS, shared / "stations")
    for name, value, time in [
        ("phoenix_record", 50.0, "1990-06-26"),
        ("san_diego_record", 43.9, "1963-09-26"),
        ("lowest_reading", -19.0, "1986-12-21"),
    ]:
        assert (pick(found, name)["value"], pick(found, name)["at_time"][:10]) == (pytest.approx(value), time)
    assert pick(found, "falun_frost", station="FALUN, SWEDEN")["value"] == 187
    assert pick(found, "william_head_frost")["value"] == 16  # as climdex.pcic gives
    assert pick(found, "phoenix_total")["value"] == pytest.approx(203.5, abs=0.1)


def test_places_in_netcdf(shared):
    plan = """
data:
  model: {variable: tasmax, dataset: CanESM2, station: vancouver, period: 1981/2010}
  future: {variable: tasmax, dataset: CanESM2, station: Vancouver, period: 2071/2100}
  observed: {variable: tasmax, dataset: ahccd, station: [Vancouver, Amos], period: 1981/2010}
steps:
  simulated: [from: model, time_mean]
  warming: [from: future, time_mean, subtract: {other: simulated, match: [station]}]
  seen: [from: observed, time_mean]
  bias: [from: simulated, subtract: {other: seen, match: [station]}]
findings: [bias, seen, warming]
"""
    found = findings_of(plan, *(shared / "daily" / name for name in ("CanESM2_1950-2100.nc", "ahccd_1950-2013.nc")))
    assert pick(found, "bias", station="Vancouver")["value"] == pytest.approx(2.03, abs=0.005)
    assert [each["labels"]["station"] for each in found if each["name"] == "seen"] == ["Vancouver", "Amos"]
    assert pick(found, "warming")["value"] == pytest.approx(5.10, abs=0.005)


def test_a_grid_is_sampled_at_all_stations():
    days = pd.date_range("2001", periods=3)
    lat, lon = np.arange(-85.0, 90, 10), np.arange(5.0, 360, 10)
    field = np.broadcast_to(280 + lat[:, None] / 10 + lon / 1000, (3, 18, 36))
    xr.Dataset(
        {"tas": (("time", "lat", "lon"), field, {"units": "K"})}, {"time": days, "lat": lat, "lon": lon}
    ).to_netcdf("grid.nc")
    places = {"station": ["Oslo", "Lima"], "lat": ("station", [59.9, -12.0]), "lon": ("station", [10.7, -77.0])}
    xr.Dataset(
        {"tas": (("time", "station"), np.full((3, 2), 280.0), {"units": "K"})}, {"time": days, **places}
    ).to_netcdf("obs.nc")
    plan = """
data:
  grid: {variable: tas, dataset: grid}
  observed: {variable: tas, station: all}
steps:
  bias:
    - from: grid
    - at_stations: {stations: observed, match: []}
    - subtract: {other: observed, match: [station]}
    - time_mean
findings: [bias]
"""
    found = findings_of(plan, "grid.nc", "obs.nc")
    assert pick(found, "bias", station="Oslo")["value"] == pytest.approx(5.5 + 0.015)
    assert pick(found, "bias", station="Lima")["value"] == pytest.approx(-1.5 + 0.285)


def test_plain_questions_about_stations(shared):
    phoenix = shared / "stations" / "PHOENIX_1933_11072019.csv"
    hot_days = answer("How many days a year are above 109.5 °F in Phoenix in 1981-2010?", phoenix)[0]
    assert hot_days["value"] == pytest.approx(18.5, abs=0.05)
    cities = shared / "daily" / "daily_surface_cancities_1990-1993.nc"
    frost = answer("How many frost days were there in Montreal in each year?", cities)
    assert [each["value"] for each in frost[:4]] == [137, 138, 145, 147]  # as xclim gives


@pytest.mark.parametrize(
    ("question", "variable", "calls"),
    [
        ("What is the trend of Sydney's daily maximum temperature?", "tasmax", "trend"),
        ("What is Sydney's record temperature and its date?", "tasmax", "time_max"),
        ("What was the coldest night in Sydney?", "tasmin", "time_min"),
        ("What is the mean summer temperature in Sydney?", ["tasmax", "tasmin"], "season: DJF"),
    ],
)
def test_what_words_mean_at_a_station(question, variable, calls):
    Path("sydney_hill.txt").write_text(
        "".join(f"{day:%Y %m %d} 0 25 18\n" for day in pd.date_range("2001", "2004-12-31"))
    )
    text = plan_question(question, Catalog.scan([Path("sydney_hill.txt")]))[0].text
    assert yaml.safe_load(text)["data"]["runs"] == {"variable": variable, "dataset": "all", "station": "Sydney"}
    assert calls in text


def test_the_many_reports_of_bad_weather_add_no_weight():
    times = pd.date_range("2001-01-01", "2001-01-31 23:00", freq="h").union(
        pd.date_range("2001-01-16", "2001-01-16 23:55", freq="5min")
    )
    rows = [f'01149099999,{time.isoformat()},FM-15,"{310 * (time.day == 16):+05},1"\n' for time in times]
    Path("isd.csv").write_text("STATION,DATE,REPORT_TYPE,TMP\n" + "".join(rows))
    plan = "data: {d: {variable: tas}}\nsteps: {mean: [from: d, time_mean, convert: {to: degC}]}\nfindings: [mean]"
    assert findings_of(plan, "isd.csv")[0]["value"] == pytest.approx(1, abs=0.01)


def network(flags=None, **flag_attrs):
    """Three stations at 10, 15 and 20 °C by day and 8 K less by night, with one cold and one hot day in Berlin."""
    days = pd.date_range("2001", "2002-12-31")
    by_day = np.tile([[10.0], [15.0], [20.0]], len(days)) + np.sin(np.arange(len(days))) / 100
    by_day[0, [6, 200, 201]] = -5, 30, 35
    by_night = by_day - [[8], [2], [8]]
    names = ["BERLIN-TEMPELHOF", "RETIRO", "NAIROBI"]
    places = {"station": names, "lat": ("station", [52.47, 40.41, -1.3]), "lon": ("station", [13.4, -3.68, 36.8])}
    dims, celsius = ("station", "time"), {"units": "degC"}
    file = xr.Dataset(
        {"tasmax": (dims, by_day, celsius), "tasmin": (dims, by_night, celsius)}, {"time": days, **places}
    )
    if flags:
        file["qc"] = (dims, np.zeros(by_day.shape, "i1"), flag_attrs)
        file["qc"][0, 200:202] = flags
        file["tasmax"].attrs["ancillary_variables"] = "qc"
    file.to_netcdf("obs.nc")
    return "obs.nc"


@pytest.mark.usefixtures("blank_figures")
@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("How much warmer is RETIRO than Berlin?", [7.95]),
        ("Which is warmer, Nairobi or Berlin?", [6.04, 16]),
        ("What is the mean daily maximum temperature in Madrid?", [15]),
        ("What is the mean daily maximum temperature north of 30N?", [10.04, 15]),
        ("What is the mean daily maximum temperature over all stations?", [15.01]),
        ("What was the maximum temperature in Berlin on 20 July 2001?", [30]),
    ],
)
def test_places_and_days_in_a_network(question, values):
    found = answer(question, network(), out=Path("out").absolute())
    leading = [each["value"] for each in found if each["name"].endswith(("difference", "over_stations"))]
    assert (leading or [each["value"] for each in found])[: len(values)] == pytest.approx(values, abs=0.02)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("What is the mean daily maximum temperature in Spain?", "in or near it: RETIRO"),
        ("What is the mean daily maximum temperature in Paris?", "within 50 km of Paris"),
    ],
)
def test_stations_stand_for_no_country_and_no_far_place(question, cause):
    with pytest.raises(Declined, match=cause):
        answer(question, network())


@pytest.mark.usefixtures("blank_figures")
def test_rain_that_fell_is_a_total():
    Path("lima.txt").write_text(
        "".join(f"{day:%Y %m %d} {day.day % 2} 25 18\n" for day in pd.date_range("2001", "2002-12-31"))
    )
    assert answer("What was the total rainfall in 2001?", "lima.txt")[0]["value"] == pytest.approx(186, abs=0.2)
    with pytest.raises(Declined, match="mean annual total"):
        answer("How much rain fell in 2001-2002?", "lima.txt")


@pytest.mark.usefixtures("blank_figures")
def test_the_coldest_day_has_its_date():
    lowest = answer("What was the coldest day in Berlin?", network())[0]
    assert (lowest["value"], lowest["at_time"][:10]) == (pytest.approx(-5), "2001-01-07")


@pytest.mark.parametrize("codes", ["flag_values", "flag_masks"])
def test_a_value_that_its_flag_rejects_is_missing(codes):
    file = network([1, 2], **{codes: np.array([1, 2], "i1"), "flag_meanings": "not_suspect failed_range_check"})
    plan = "data: {d: {variable: tasmax, station: Berlin}}\nsteps: {top: [from: d, time_max]}\nfindings: [top]"
    assert findings_of(plan, file)[0]["value"] == pytest.approx(303.15)
