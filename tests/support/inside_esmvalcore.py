"""Checks that need ESMValCore itself. A system test runs this file in its environment, which has no pytest."""

import inspect
import pkgutil

import netCDF4
import numpy as np
from esmvalcore import preprocessor
from esmvalcore.cmor._fixes import cmip6
from esmvalcore.cmor.fix import Fix
from esmvalcore.preprocessor._derive import get_required
from numpy.testing import assert_allclose

from earthmake.runtime.core import notes
from earthmake.runtime.io.esmval import table
from earthmake.runtime.io.esmval.fixing import fix_run
from earthmake.runtime.io.readers import derived, prepared
from earthmake.runtime.ops import preprocessors
from earthmake.runtime.ops.space_means import area_mean
from earthmake.runtime.ops.time_means import time_mean

from .fields import item, write_field


def check_the_tables():
    for name, entry in table("preprocessors").items():
        taken = list(inspect.signature(getattr(preprocessor, name)).parameters.values())[1:]
        names = ["**" if one.kind == one.VAR_KEYWORD else one.name for one in taken]
        assert names == entry.get("needs", []) + entry.get("may", []), name
    for name, entry in table("derived").items():
        assert [facets["short_name"] for facets in get_required(name, "CMIP6")] == entry["needs"], name
    listed = {
        (model.lower().replace("-", "_"), name) for model, e in table("fixes").items() for name in e.get("values", ())
    }
    for model in (module.name for module in pkgutil.iter_modules(cmip6.__path__)):
        module = __import__(f"{cmip6.__name__}.{model}", fromlist=["*"])
        for name, fix in inspect.getmembers(module, inspect.isclass):
            if issubclass(fix, Fix) and fix.fix_data is not Fix.fix_data and not name.startswith("Base"):
                # KIOST-ESM's fix masks NaN, as the reader does.
                assert (model, name.lower()) in listed | {("kiost_esm", "siconc")}, (model, name)


def check_every_derived_variable():
    units = {"pr": "kg m-2 s-1", "evspsbl": "kg m-2 s-1", "tas": "K", "tdps": "K"}
    units |= dict.fromkeys(["uas", "vas", "siu", "siv"], "m s-1") | dict.fromkeys(["chldiatos", "chlmiscos"], "kg m-3")
    units |= dict.fromkeys(["cVeg", "cSoil", "clwvi", "clivi"], "kg m-2")
    given = {"pr": 1e-5, "evspsbl": 4e-5, "tas": 290, "tdps": 290, "uas": 3, "vas": 4, "rsdt": 340, "rsut": 100}
    given |= {"rsutcs": 55, "rlut": 239, "rlutcs": 266}
    expected = {"swcre": -45, "lwcre": 27, "netcre": -18, "rtnt": 1, "sfcWind": 5, "hurs": 100, "qep": 3e-5}
    for variable, entry in table("derived").items():
        files, inputs = {}, {}
        for name in entry["needs"]:
            value = given.get(name, 1.0)
            path = write_field(f"{name}.nc", lambda *_, v=value: v, name, units.get(name, "W m-2"), (2000, 2000))
            files[f"{name}:paths"], inputs[name] = [str(path)], {"reader": "netcdf", "options": {"variable": name}}
        result = derived.load(variable == "swcre", variable, "A", inputs, **files)
        assert result.notnull().all(), variable
        if variable in expected:
            assert_allclose(result, expected[variable], rtol=1e-6, err_msg=variable)


def check_preprocessors_that_change_the_layout():
    air = item(".", lambda year, month, lat, lon: 280 + month + lat / 10 + 0 * lon, years=(2000, 2002))

    def call(name, data=air, **parameters):
        return preprocessors.esmvalcore(data, name=name, parameters=parameters)

    assert_allclose(call("area_statistics", operator="mean")[:12], 281 + np.arange(12))
    assert_allclose(call("zonal_statistics", operator="max")[0], 281 + air["lat"] / 10)
    assert_allclose(call("extract_point", latitude=30, longitude=100, scheme="linear")[0], 284)
    assert_allclose(call("climate_statistics", period="month").sel(month=7), air[6])
    assert_allclose(call("anomalies", period="month"), 0, atol=1e-9)
    assert_allclose(time_mean(call("extract_season", season="JJA")), air[6], atol=0.02)
    assert_allclose(area_mean(call("regrid", target_grid="30x30", scheme="area_weighted"))[0], 281)
    assert call("extract_region", start_longitude=0, end_longitude=120, start_latitude=0, end_latitude=60).shape == (
        36,
        2,
        2,
    )
    assert call("mask_landsea", mask_out="sea").sel(lat=15, lon=[30, 210])[0].isnull().values.tolist() == [False, True]
    assert call("climate_statistics", operator="variance").attrs["units"] == "K2"
    yearly = call("annual_statistics", air.chunk(time=12))
    by_days = np.average(281 + np.arange(12), weights=[31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])
    assert_allclose(area_mean(yearly), [by_days] * 3)
    assert yearly.attrs["period"] == "2000/2002"
    column = air.expand_dims(level=[500.0, 1000.0], axis=1).copy()
    column["level"].attrs["units"] = "hPa"
    column[:, 0] -= 30
    assert_allclose(call("extract_levels", column, levels=75000, scheme="linear"), air - 15)


def check_a_fix_of_units_and_a_failed_cmor_check():
    path = write_field("giss/tos.nc", lambda *_: 293.15, "tos", "degC", (2000, 2000))
    with netCDF4.Dataset(path, "a") as file:
        file["lat"].standard_name, file["lon"].standard_name = "latitude", "longitude"
    facets = {"project": "CMIP6", "dataset": "GISS-E2-1-G", "mip": "Omon", "short_name": "tos", "frequency": "mon"}
    fix_run([str(path)], facets, "fixed")
    assert_allclose(prepared.load(["fixed"], False, variable="tos"), 20, atol=1e-4)
    fix_run([str(path)], facets | {"frequency": "day"}, "daily")
    said = notes.start()
    prepared.load(["daily"], False, variable="tos")
    assert any(note.level == "warning" and "Frequency day does not match" in note.text for note in said), list(said)


def check_that_an_ocean_grid_keeps_its_areas():
    path = write_field("ocean/tos.nc", lambda year, month, lat, lon: 20 + lon / 36, "tos", "degC", (2000, 2000))
    with netCDF4.Dataset(path, "a") as file:
        lon, lat = np.meshgrid((file["lon"][:] + 180) % 360, file["lat"][:])
        for axis, name, values in (("lat", "latitude", lat), ("lon", "longitude", lon)):
            file.createVariable(name, "f8", ("lat", "lon")).setncatts(
                {"standard_name": name, "units": file[axis].units}
            )
            file[name][:], file[axis].units = values, "1"
        file["tos"].coordinates = "latitude longitude"
    facets = {"project": "CMIP6", "dataset": "BCC-ESM1", "mip": "Omon", "short_name": "tos", "frequency": "mon"}
    fix_run([str(path)], facets, "curved")
    assert_allclose(area_mean(prepared.load(["curved"], False, variable="tos")), 25)


for check in [function for name, function in dict(globals()).items() if name.startswith("check_")]:
    check()
print("checks passed")
