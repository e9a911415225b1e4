"""CORDEX, CMIP5 and CMIP7, on generated runs and on the known answers of the real samples."""

import numpy as np
import pyproj
import pytest

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.geo.projection import projected, projection_of
from support.fields import write_run
from support.files import field, months, read
from support.projects import LAMBERT, ROTATED, cmip7, cordex, regional_grid
from support.quick import answer, findings_of, pick

pytestmark = pytest.mark.usefixtures("blank_figures")
KELVIN = {"units": "K"}


@pytest.mark.parametrize(
    ("question", "celsius"),
    [
        ("What is the mean temperature of EUR-11 in January 2091?", 6.71),
        ("What is the temperature in Paris in January 2091?", 5.52),
    ],
)
def test_known_answers_on_a_rotated_grid(shared, question, celsius):
    assert answer(question, shared / "cordex")[0]["value"] - 273.15 == pytest.approx(celsius, abs=0.006)


def test_a_box_by_cell_centre_in_either_convention_of_longitudes(shared):
    plan = """
data:
  runs: {variable: tas, domain: [EUR-11, EUR-22]}
steps:
  box: [from: runs, select: {region: {lat: [45, 55], lon: [0, 20]}}, area_mean, time_mean, convert: {to: degC}]
findings: [box]
"""
    assert [row["value"] for row in findings_of(plan, shared / "cordex")] == pytest.approx([3.08, -3.02], abs=0.006)


@pytest.mark.parametrize(("place", "warming"), [("35N 0E", 6.15), ("the South Pole", 6.64)])
def test_known_warming_of_cmip5(shared, place, warming):
    question = f"How much warmer is 2081-2100 than 1986-2005 at {place} under RCP8.5?"
    assert answer(question, shared / "cmip5")[0]["value"] == pytest.approx(warming, abs=0.006)


@pytest.fixture
def matrix():
    """Two regional models under two drivers, one of which has two members."""
    for value, driver, model, member in [
        (280.0, "GCM-A", "INST-RCM1", "r1i1p1"),
        (282.0, "GCM-A", "INST-RCM1", "r2i1p1"),
        (285.0, "GCM-B", "INST-RCM1", "r1i1p1"),
        (290.0, "GCM-A", "INST-RCM2", "r1i1p1"),
    ]:
        cordex("tas", value, KELVIN, driver, model, member)


def test_regional_runs_are_selected_matched_and_reduced_by_their_models(matrix):
    plan = """
data:
  runs: {variable: tas, member: all}
steps:
  each: [from: runs, area_mean, time_mean]
  by_model: [from: each, ensemble_mean: {over: driving_model}]
  by_driver: [from: each, ensemble_mean: {over: regional_model}]
  of_b: [from: each, select: {driving_model: GCM-B}]
  departure: [from: of_b, subtract: {other: by_model, match: [regional_model]}]
findings: [by_model, by_driver, departure]
"""
    found = findings_of(plan, ".")
    assert pick(found, "by_model", regional_model="INST-RCM1")["value"] == pytest.approx((281 + 285) / 2)
    assert pick(found, "by_driver", driving_model="GCM-A")["value"] == pytest.approx((281 + 290) / 2)
    assert pick(found, "departure")["value"] == pytest.approx(2)


def test_global_models_are_not_pooled_with_their_downscalings(matrix):
    for model, value in {"GCM-A": 270, "GCM-B": 272}.items():
        write_run(".", lambda y, m, lat, lon, value=value: value + 0 * lat, model, "rcp85", years=(2050, 2050))
    assert pick(answer("What is the mean temperature?", "."), "multi_model_mean")["value"] == pytest.approx(271)
    regional = answer("What is the mean temperature in CORDEX?", ".")
    assert pick(regional, "multi_model_mean")["value"] == pytest.approx(285)
    plan = "data: {runs: {variable: tas}}\nsteps: {each: [from: runs, area_mean, time_mean]}\nfindings: [each]"
    assert [row["labels"]["dataset"] for row in findings_of(plan, ".")] == ["GCM-A", "GCM-B"]


def test_a_question_names_regional_runs_by_their_models(matrix):
    assert answer("What is the mean temperature in RCM1 driven by GCM-B?", ".")[0]["value"] == pytest.approx(285)
    assert answer("What is the mean temperature without RCM1?", ".")[0]["value"] == pytest.approx(290)
    with pytest.raises(Declined, match="no run of"):
        answer("What is the mean temperature in RCM2 driven by GCM-B?", ".")


def test_a_domain_that_lacks_the_region_is_left_out():
    cordex("tas", 280.0, KELVIN)
    field("tas_AFR-44_GCM_rcp85_r1i1p1_RCM_v1_mon_205001-205012.nc", "tas", 300.0, KELVIN, months(2050, 2050))
    assert answer("What is the mean temperature in Sydney?", ".")[0]["value"] == pytest.approx(300)


@pytest.mark.parametrize("mapping", [ROTATED, LAMBERT])
def test_a_wind_is_turned_only_where_its_file_says_that_it_follows_the_grid(mapping):
    lat, lon = (regional_grid(mapping)[name][1] for name in ("lat", "lon"))
    cordex("uas", 10.0, {"units": "m s-1", "standard_name": "eastward_wind"}, mapping=mapping)
    assert read(".", variable="uas")[0].values == pytest.approx(10)

    cordex("uas", 10.0, {"units": "m s-1", "standard_name": "x_wind"}, mapping=mapping)
    with pytest.raises(Declined, match="need vas"):
        read(".", variable="uas")

    cordex("vas", 5.0, {"units": "m s-1", "standard_name": "y_wind"}, mapping=mapping)
    geod = pyproj.Geod(a=6371229)
    up, down = (geod.inv(lon[5], lat[5], lon[row], lat[row])[0] for row in (6, 4))
    bearing = np.radians((up + (down % 360 - 180)) / 2)  # of the grid's y axis, clockwise from north
    east, north = (read(".", variable=name)[0].values[0, 5] for name in ("uas", "vas"))
    assert np.abs(bearing).max() > 0.3
    assert east == pytest.approx(10 * np.cos(bearing) + 5 * np.sin(bearing), abs=0.03)
    assert north == pytest.approx(5 * np.cos(bearing) - 10 * np.sin(bearing), abs=0.03)


@pytest.mark.parametrize("mapping", [ROTATED, LAMBERT])
def test_the_rows_of_a_regional_grid_are_straight_on_its_map(mapping):
    pytest.importorskip("cartopy")
    cordex("tas", 280.0, KELVIN, mapping=mapping)
    data = read(".", variable="tas")[0]
    _, y = projected(projection_of(data), data["lat"].values, data["lon"].values)
    assert np.ptp(y, axis=1).max() < 0.01 * np.ptp(y)


def test_the_mean_maximum_and_minimum_of_cmip7_are_told_apart():
    for statistic, value in (("tavg", 280.0), ("tmaxavg", 285.0), ("tminavg", 275.0)):
        cmip7("tas", f"{statistic}-h2m-hxy-u", value)
    for words, value in (("", 280), ("daily maximum", 285), ("daily minimum", 275)):
        assert answer(f"What is the mean {words} temperature in CMIP7?", ".")[0]["value"] == pytest.approx(value)


def test_a_scenario_of_cmip7_continues_its_own_history():
    cmip7("tas", "tavg-h2m-hxy-u", 280.0, "esm-hist", (2018, 2021))
    cmip7("tas", "tavg-h2m-hxy-u", 283.0, "esm-scen7-h", (2022, 2023))
    assert answer("What is the mean temperature in 2020-2023?", ".")[0]["value"] == pytest.approx(281.5)


def test_cmip5_is_read_beside_cmip6():
    runs = [
        ("OLD1", "rcp85", 2005, 2),
        ("OLD2", "rcp85", 2005, 4),
        ("NEW1", "ssp585", 2014, 5),
        ("NEW2", "ssp585", 2014, 7),
    ]
    for model, scenario, end, warming in runs:
        rest = "r1i1p1" if scenario == "rcp85" else "r1i1p1f1_gn"
        field(
            f"tas_Amon_{model}_historical_{rest}_200001-{end}12.nc", "tas", 280.0 + end % 5, KELVIN, months(2000, end)
        )
        name = f"tas_Amon_{model}_{scenario}_{rest}_{end + 1}01-202012.nc"
        field(name, "tas", 280.0 + end % 5 + warming, KELVIN, months(end + 1, 2020))
    assert answer("What is the mean temperature of the CMIP5 models in 2000-2004?", ".")[0]["value"] == pytest.approx(
        280
    )
    question = "How much does temperature change from 2000-2004 to 2016-2020 under RCP8.5 and SSP5-8.5?"
    found = answer(question, ".")
    means = {row["labels"]["experiment"]: row["value"] for row in found if row["name"] == found[0]["name"]}
    assert means == pytest.approx({"rcp85": 3, "ssp585": 6})
    found = answer("What is the difference in mean temperature between CMIP6 and CMIP5 in 2000-2004?", ".")
    assert pick(found, "difference")["value"] == pytest.approx(4)


def test_a_question_averages_the_runs_of_each_regional_model(matrix):
    found = answer("What is the mean temperature for each regional model?", ".")
    assert pick(found, "mean_by_regional_model", regional_model="INST-RCM1")["value"] == pytest.approx((280 + 285) / 2)


def test_a_scenario_with_one_model_stands_beside_one_with_two():
    for run, warming in [("A_rcp85_r1i1p1", 4), ("B_rcp85_r1i1p1", 5), ("C_ssp585_r1i1p1f1_gn", 3)]:
        values = 280.0 + warming * (np.arange(120) >= 60)[:, None, None]
        field(f"tas_Amon_{run}_202101-203012.nc", "tas", values, KELVIN, months(2021, 2030))
    found = answer("How much do the models warm by 2026-2030 relative to 2021-2025 under RCP8.5 and SSP5-8.5?", ".")
    assert [each["value"] for each in found if each["name"] == "mean_change"] == pytest.approx([4.5, 3])
