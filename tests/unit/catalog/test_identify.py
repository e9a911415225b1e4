"""Which product, run and variable a file holds."""

from pathlib import Path

import numpy as np
import pytest

from earthmake.catalog import Catalog
from earthmake.runtime.core.errors import Declined
from support.cds import STARTS, new_cds
from support.files import LAT, LON, field, months, read, write

KELVIN = {"units": "K"}
CDS = "2021-03-26 21:32:39 GMT by grib_to_netcdf-2.16.0: grib_to_netcdf -o /cache/data4/adaptor.mars.internal-16.nc"


def only_record():
    (record,) = Catalog.scan([Path()]).records
    return record


@pytest.mark.parametrize(
    ("name", "step", "history", "dataset"),
    [
        ("download", 0.25, CDS, "ERA5"),
        ("download", 1.0, "", "ERA5"),
        ("download", 0.1, CDS, "ERA5-Land"),
        ("era5_t2m", 0.75, "", "ERA5"),
        ("download", 0.75, "cdo remapbil,grid.txt era5_t2m.nc download.nc", "ERA5"),
        ("download", 0.75, CDS, "download"),
        ("download", 1.0, "2018-03-01 GMT by grib_to_netcdf-2.6.0: /data/scratch/_mars-atls04.grib", "download"),
        ("download", 1.0, "2015-03-01 10:00:00 GMT by grib_to_netcdf-1.13.0", "download"),
        ("download", 0.25, "grib_to_netcdf z_cams_c_ecmf_20190601.grib", "download"),
        ("download", 1.0, "cdo mergetime interim_2000.nc download.nc", "ERA-Interim"),
    ],
)
def test_an_ecmwf_file_is_era5_unless_its_grid_or_history_says_otherwise(name, step, history, dataset):
    new_cds(f"{name}.nc", STARTS, step, {"history": history}, t2m=(280, "K"))
    assert only_record()[1:3] == (dataset, "tas")


def test_a_seasonal_forecast_is_not_era5():
    new_cds("download.nc", STARTS, 1.0, described={"GRIB_dataType": "fcmean"}, t2m=(280, "K"))
    assert only_record().dataset == "download"


def test_a_model_is_not_the_reanalysis_that_drove_it():
    field("mine.nc", "tas", 280.0, KELVIN, attrs={"title": "RegCM driven by ERA-Interim"})
    assert only_record().dataset == "mine"


@pytest.mark.parametrize(
    "attrs",
    [
        lambda scenario: {"model_id": "RCM", "driving_experiment": f"GCM, {scenario}, r1i1p1"},
        lambda scenario: {"source_id": "RCM", "driving_source_id": "GCM", "driving_experiment_id": scenario},
        lambda scenario: {"model_id": "RCM", "driving_model_id": "GCM", "driving_experiment_name": scenario.upper()},
    ],
)
def test_regional_runs_are_told_apart_by_the_scenario_of_their_driver(attrs):
    for scenario, value in (("rcp45", 282.0), ("rcp85", 284.0)):
        field(f"{value}/run.nc", "tas", value, KELVIN, attrs=attrs(scenario))
    assert read(".", variable="tas", dataset="GCM_RCM", experiment="rcp85")[0].values == pytest.approx(284)
    with pytest.raises(Declined, match="Say which `experiment`"):
        read(".", variable="tas")


def test_a_regional_run_of_cmip6_is_known_by_its_name():
    name = "tas_EUR-12_ERA5_evaluation_r1i1p1f1_GERICS_REMO2020_v1-r1_mon_200001-200012.nc"
    field(name, "tas", 280.0, KELVIN)
    assert only_record()[1:5] == ("EUR-12_ERA5_REMO2020", "tas", "evaluation", "r1i1p1f1")


def test_real_cordex_runs(shared):
    catalog = Catalog.scan([shared / "cordex"])
    runs = {(run.first.dataset, run.first.experiment) for run in catalog.runs}
    assert len(runs) == 7
    assert {
        ("ANT-44_ECMWF-ERAINT_DMI-HIRHAM5", "evaluation"),
        ("EUR-11_MPI-M-MPI-ESM-LR_KNMI-RACMO22E", "rcp85"),
    } < runs


def test_a_regional_run_also_answers_to_the_name_of_its_files():
    for scenario, value in (("rcp45", 282.0), ("rcp85", 284.0)):
        field(f"tas_EUR-44_GCM_{scenario}_r1i1p1_RCM_v1_mon_200001-200012.nc", "tas", value, KELVIN)
    assert read(".", variable="tas", dataset="tas_EUR-44_GCM_rcp85_r1i1p1_RCM_v1_mon")[0].values == pytest.approx(284)


@pytest.mark.parametrize(
    ("variable", "suffix", "expected"),
    [
        ("tas", "tavg-h2m-hxy-u", "tas"),
        ("tas", "tmaxavg-h2m-hxy-u", "tasmax"),
        ("tas", "tminavg-h2m-hxy-u", "tasmin"),
        ("tas", "tmax-h2m-hxy-u", "tas_mon_max"),
        ("tas", "tavg-h2m-hxy-is", "tas_is"),
        ("tos", "tavg-u-hxy-sea", "tos"),
        ("ta", "tavg-700hPa-hxy-air", "ta700"),
    ],
)
def test_cmip7_variables_are_named_by_their_branding(variable, suffix, expected):
    attrs = {"source_id": "A", "experiment_id": "historical", "variant_label": "r1i1p1f1", "variable_id": variable}
    name = f"{variable}_{suffix}_mon_glb_g101_A_historical_r1i1p1f1_200001-200012.nc"
    field(name, variable, 280.0, KELVIN, attrs=attrs | {"branding_suffix": suffix})
    assert only_record().variable == expected
    assert read(".", variable=expected)[0].sizes["time"] == 12


@pytest.mark.parametrize(
    ("name", "described", "expected"),
    [
        ("tas", {"cell_methods": "time: maximum within days time: mean over days"}, "tasmax"),
        ("t2m", {"cell_methods": "area: mean time: minimum"}, "tas_mon_min"),
        ("tas", {"cell_methods": "time: standard_deviation"}, "tas_std"),
        ("tasmax", {"cell_methods": "time: maximum"}, "tasmax"),
        ("tmmx", {"standard_name": "air_temperature", "long_name": "Daily maximum temperature"}, "tasmax"),
        ("tmean", {"long_name": "mean of the minimum and maximum temperature"}, "tas"),
        ("TG", {"long_name": "ground temperature"}, "TG"),
        ("air", {"level_desc": "Tropopause"}, "air"),
        ("t850", {"standard_name": "air_temperature"}, "t850"),
    ],
)
def test_a_variable_is_named_by_its_statistic_and_its_description(name, described, expected):
    field("a.nc", name, 280.0, KELVIN | described)
    assert only_record().variable == expected


def test_the_daily_maxima_of_the_cds_are_not_means():
    new_cds("2m_temperature_0_daily-max.nc", [0, 24, 48], t2m=(280, "K"))
    assert only_record()[1:3] == ("ERA5", "tasmax")


def test_air_on_pressure_levels_is_not_near_the_surface():
    axes = {"time": months(), "level": ("level", [850.0], {"units": "millibar"}), "lat": LAT, "lon": LON}
    write("air.nc", axes | {"air": ("time level lat lon", np.full((12, 1, 6, 6), 270.0), KELVIN)})
    assert only_record().variable == "ta"


def test_named_places_have_no_area_mean():
    places = {
        "lat": ("n", [40.0, 41, 42, 41, 70], {}),
        "lon": ("n", [0.0, 1, 0, -1, 30], {}),
        "n": ("n", [*"abcde"], {}),
    }
    write("a.nc", places | {"tas": ("n", [280.0] * 5, KELVIN)})
    with pytest.raises(Declined, match="several stations"):
        read(".", variable="tas")


def test_the_branding_in_a_files_name_counts_where_its_attributes_were_lost():
    field("tas_tmaxavg-h2m-hxy-u_mon_glb_g101_A_historical_r1i1p1f1_200001-200012.nc", "tas", 280.0, KELVIN)
    assert only_record().variable == "tasmax"


def test_maxima_under_the_standard_name_of_means_are_declined_until_the_plan_says():
    name = "tas_Amon_A_historical_r1i1p1f1_gn_200001-200012.nc"
    field(name, "tas", 290.0, KELVIN, attrs={"branding_suffix": "tmaxavg-h2m-hxy-u"})
    with pytest.raises(Declined, match="holds the maximum"):
        read(".", variable="tas")
    assert read(".", variable="tasmax", stored_as="tas")[0].values == pytest.approx(290)


def at_height(metres):
    return {"height": ("", metres, {"standard_name": "height", "units": "m"})}


@pytest.mark.parametrize(
    ("name", "described", "height", "expected"),
    [
        ("air_temperature", {"units": "K", "standard_name": "air_temperature"}, 1.5, "tas"),
        ("field16", {"units": "K", "standard_name": "air_temperature"}, 100.0, "ta"),
        ("u", {"units": "m s-1", "standard_name": "eastward_wind"}, 10.0, "uas"),
        ("u", {"units": "m s-1", "standard_name": "eastward_wind"}, None, "ua"),
        ("u850", {"units": "m s-1", "standard_name": "eastward_wind"}, None, "u850"),
        ("ws", {"units": "m s-1", "standard_name": "wind_speed"}, 10.0, "sfcWind"),
        ("ws", {"units": "m s-1", "standard_name": "wind_speed"}, 50.0, "ws"),
        ("r", {"units": "mm", "standard_name": "lwe_thickness_of_precipitation_amount"}, None, "pr"),
        ("cld", {"units": "percentage"}, None, "clt"),
        ("pp", {"units": "hPa"}, None, "psl"),
        ("uwnd", {"units": "m/s", "level_desc": "10 m"}, None, "uas"),
        ("dswrf", {"units": "W/m^2", "level_desc": "Surface"}, None, "rsds"),
        ("dswrf", {"units": "W/m^2", "level_desc": "Nominal Top of Atmosphere"}, None, "rsdt"),
        ("ulwrf", {"units": "W/m^2", "level_desc": "Surface"}, None, "ulwrf"),
        ("prate", {"units": "Kg/m^2/s"}, None, "pr"),
        ("QV2M", {"units": "kg kg-1"}, None, "huss"),
        ("FLUT", {"units": "W/m2"}, None, "rlut"),
    ],
)
def test_a_variable_is_known_by_its_standard_name_and_height_or_its_usual_name(name, described, height, expected):
    stored = ("time lat lon", np.ones((12, 6, 6)), described | {"coordinates": "height"})
    write("a.nc", {"time": months(), "lat": LAT, "lon": LON, name: stored} | (at_height(height) if height else {}))
    assert only_record().variable == expected


def test_the_u10_of_cesm_is_a_speed():
    field("a.nc", "U10", 5.0, {"units": "m/s"}, attrs={"source": "CAM"})
    assert only_record()[1:3] == ("a", "sfcWind")


def test_the_variables_of_a_case_of_cesm_are_one_dataset_and_keep_their_former_names():
    run = {"source": "CAM", "case": "b.e21.X.001"}
    field("b.e21.X.001.cam.h0.TREFHT.200001-200012.nc", "TREFHT", 280.0, {"units": "K"}, attrs=run)
    field("b.e21.X.001.cam.h0.PSL.200001-200012.nc", "PSL", 1e5, {"units": "Pa"}, attrs=run)
    field("ensemble_mean.nc", "TREFHT", 281.0, {"units": "K"}, attrs=run)
    assert sorted(Catalog.scan([Path()]).values("dataset")) == ["b.e21.X.001", "ensemble_mean"]
    assert read(".", variable="tas", dataset="b.e21.X.001.cam.h0.TREFHT")[0].values == pytest.approx(280)


def test_the_wind_at_the_tropopause_keeps_its_own_name():
    field("a.nc", "uwnd", 25.0, {"units": "m/s", "level_desc": "Tropopause"})
    assert only_record().variable == "uwnd"


def test_a_flux_of_ecmwf_keeps_its_sign_against_its_standard_name():
    field("a.nc", "mslhf", -80.0, {"units": "W m-2", "standard_name": "surface_upward_latent_heat_flux"})
    assert read(".", variable="hfls")[0].values == pytest.approx(80)


def test_the_files_of_a_product_are_one_dataset_and_keep_their_former_names():
    field("tx_0.25deg_reg_v17.0.nc", "tx", 20.0, {"units": "Celsius"})
    field("tn_0.25deg_reg_v17.0.nc", "tn", 10.0, {"units": "Celsius"})
    assert Catalog.scan([Path()]).values("dataset") == ["E-OBS"]
    assert read(".", variable="tasmin", dataset="tn_0.25deg_reg_v17.0")[0].values == pytest.approx(283.15)


def test_a_file_with_no_variable_is_named():
    write("grid.nc", {"lat": LAT, "lon": LON})
    assert "grid.nc: It holds no variable" in Catalog.scan([Path()]).unreadable[0]
