"""Products in the layouts that their providers ship, with planted values."""

from pathlib import Path

import numpy as np
import pytest

from earthmake.bundle import read_manifest
from earthmake.catalog import Catalog
from earthmake.commands.compile import compile_plan
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.kinds import kind_of
from earthmake.runtime.io.readers import netcdf
from support import ops
from support.cds import NEW_CDS, OLD_CDS, STARTS, new_cds
from support.files import GRIB_PLAN, LAT, LON, field, months, read, write, write_grib
from support.quick import findings_of, pick

HOURS = np.arange(73)


def daily(data):
    return data.values[:72].reshape(3, -1).mean(axis=1) * 86400


def test_era5_in_the_old_layout_is_unpacked_and_its_two_releases_are_merged():
    packed = np.full((12, 2, 6, 6), -32767, "i2")
    packed[:9, 0], packed[9:, 1] = 1000, 2000
    described = {"units": "K", "scale_factor": 0.01, "add_offset": 270.0, "_FillValue": np.int16(-32767)}
    time = (
        "time",
        (876576 + STARTS).astype("i4"),
        {"units": "hours since 1900-01-01 00:00:00.0", "calendar": "gregorian"},
    )
    axes = {"time": time, "expver": ("expver", np.int32([1, 5]), {}), "lat": LAT, "lon": LON}
    write("download.nc", axes | {"t2m": ("time expver lat lon", packed, described)}, OLD_CDS, "NETCDF3_64BIT_OFFSET")
    data, _ = read(".", variable="tas", dataset="ERA5", period="2000")
    assert ops.area_mean(data).values == pytest.approx([280] * 9 + [290] * 3)


def test_era5_monthly_means_hold_a_days_amount_and_count_fluxes_downwards():
    fields = {"tp": (0.003, "m"), "e": (-0.002, "m of water equivalent"), "ttr": (-240 * 86400, "J m**-2")}
    new_cds("data_stream-moda.nc", STARTS + 6, **fields, z=(9.80665 * 500, "m**2 s**-2"), siconc=(0.4, "(0 - 1)"))
    expected = {"pr": 3 / 86400, "evspsbl": 2 / 86400, "rlut": 240, "zg": 500, "siconc": 40}
    assert set(Catalog.scan([Path()]).values("variable")) == set(expected)
    for variable, value in expected.items():
        assert read(".", variable=variable, dataset="ERA5", period="2000")[0].values == pytest.approx(value, rel=1e-5)


def test_era5_hourly_rain_counts_in_the_day_on_which_it_fell():
    new_cds("hourly.nc", HOURS, tp=(np.where(HOURS == 24, 0.005, 0), "m"))  # from 23 to 24 UTC on the first day
    assert daily(read(".", variable="pr", dataset="ERA5")[0]) == pytest.approx([5, 0, 0])


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize(("step", "dataset"), [(0.1, "ERA5-Land"), (0.25, "ERA5")])
def test_era5_land_rain_of_a_millimetre_an_hour_is_24_a_day(step, dataset, lazy):
    running = ((HOURS - 1) % 24 + 1) * 0.001
    new_cds("a/data.nc", HOURS[:48], step, tp=(running[:48], "m"))
    new_cds("b/data.nc", HOURS[48:], step, tp=(running[48:], "m"))
    data, said = read(".", variable="pr", dataset=dataset, lazy=lazy)
    assert daily(data) == pytest.approx([24, 24, 24], rel=1e-5)
    assert "repair: Totals that run through each day" in said


def test_era5_land_at_midnight_closes_the_day_before():
    new_cds("days.nc", [0, 24, 48, 72], 0.1, tp=([0.009, 0.001, 0.002, 0.003], "m"))
    assert read(".", variable="pr", dataset="ERA5-Land")[0].values[:3, 0, 0] * 86400 == pytest.approx([1, 2, 3])


def test_daily_amounts_of_era5_are_ambiguous_until_the_plan_says():
    new_cds("days.nc", [0, 24, 48], tp=(0.001, "m"))
    with pytest.raises(Declined, match="--accumulated tp=day"):
        read(".", variable="pr", dataset="ERA5")
    assert read(".", variable="pr", dataset="ERA5", accumulated="hour")[0].values * 86400 == pytest.approx(24)


def test_era5_as_grib():
    write_grib("download.grib")
    data, _ = read(".", variable="tas", dataset="ERA5", lazy=True)
    np.testing.assert_allclose(data[0], [[280, 280], [290, 290], [300, np.nan]], atol=0.01)
    assert pick(findings_of(GRIB_PLAN, "download.grib"), "july")["value"] == pytest.approx(292, abs=0.01)
    Path("cut.grib").write_bytes(Path("download.grib").read_bytes()[:-20])
    assert "truncated" in Catalog.scan([Path("cut.grib")]).unreadable[0]


def test_real_era5_grib_agrees_with_eccodes(shared):
    import eccodes

    paths = sorted(shared.glob("wrf/alps/grib/sfc_*"))
    (dataset,) = Catalog.scan(paths).values("dataset")
    data, _ = read(*paths, variable="tas", dataset=dataset)
    with eccodes.FileReader(paths[3]) as messages:
        expected = next(message.get("average") for message in messages if message.get("shortName") == "2t")
    assert (data.sizes["time"], data.attrs["frequency"]) == (7, "hour")
    assert data[3].mean() == pytest.approx(expected)


def test_hadisst_marks_land_and_ice_with_codes():
    values = np.full((6, 6), 10, "f4")
    values[0], values[1, :2] = -1000, -1e30
    field("x.nc", "sst", values, {"units": "C"}, attrs={"Title": "Monthly version of HadISST sea surface temperature"})
    data, said = read(".", variable="tos", dataset="HadISST")
    assert ops.area_mean(data).values == pytest.approx(10)
    assert "-1000 was read as missing" in said and "-1e+30 was read as missing" in said


def test_a_hemisphere_of_hadcrut_does_not_pass_for_the_globe():
    for name, south, value in (("g", -90.0, 0.5), ("n", 0.0, 0.8)):
        variables = {
            "time": months(),
            "latitude": ("", 0.0, {"standard_name": "latitude", "bounds": "latitude_bnds"}),
            "latitude_bnds": ("bnds", [south, 90], {}),
            "tas_mean": ("time", [value] * 12, {"units": "K", "coordinates": "latitude"}),
        }
        write(f"{name}.nc", variables, {"title": "HadCRUT.5.0.2.0 blended anomalies"})
    data, _ = read(".", variable="tas", dataset="HadCRUT5")
    assert (data.values[0], data.attrs["difference"]) == (0.5, 1)
    assert read(".", variable="tas", dataset="HadCRUT5-0N-90N")[0].values[0] == 0.8


def test_ersst_comes_a_month_a_file_and_changes_its_calendar():
    for month in range(1, 13):
        units = {"units": f"days since 2007-{month}-15", "calendar": "360_day" if month < 7 else "gregorian"}
        variables = {"time": ("time", [0.0], units), "lev": ("lev", [0.0], {"units": "meters"}), "lat": LAT, "lon": LON}
        for name, value in (("sst", 20.0 + month), ("ssta", 0.5)):
            variables[name] = ("time lev lat lon", np.full((1, 1, 6, 6), value), {"units": "degree_C"})
        write(f"ersst.v5.2007{month:02}.nc", variables, {"title": "NOAA ERSSTv5 (in situ only)"})
    data, _ = read(".", variable="tos", dataset="ERSSTv5", period="2007")
    assert ops.area_mean(data).values == pytest.approx(np.arange(21, 33))
    assert data["days"].sum() == 365


@pytest.mark.parametrize(
    ("title", "name", "units", "dataset", "variable", "expected"),
    [
        ("GPCP Version 2.3 Combined Precipitation Dataset", "precip", "mm/day", "GPCP", "pr", 100 / 86400),
        ("CERES EBAF TOA and Surface Fluxes", "toa_sw_all_mon", "W m-2", "CERES-EBAF", "rsut", 100),
        ("A study of ours", "flux", "W m-2", "flux", "flux", 100),
    ],
)
def test_products_split_into_years(title, name, units, dataset, variable, expected):
    for year in (2000, 2001):
        field(f"flux.{year}.nc", name, 100.0, {"units": units}, months(year, year), {"title": title})
    data, _ = read(".", variable=variable, dataset=dataset, period="2000/2001")
    assert data.values == pytest.approx(expected)


def test_a_short_name_is_no_alias_unless_its_units_fit():
    field("a.nc", "pre", 900.0, {"units": "hPa"})
    field("b.nc", "t", 280.0, {"units": "K"})
    assert Catalog.scan([Path()]).values("variable") == ["pre", "t"]


def test_sea_ice_on_a_polar_stereographic_grid_with_flags():
    axis = np.arange(-287.5, 300, 25)
    stored = np.full((12, 24, 24), 80, "u1")
    stored[:, :2], stored[:, 11:13, 11:13] = 254, 251  # land, and the hole at the pole
    mapping = {"grid_mapping_name": "polar_stereographic", "standard_parallel": 70.0, "earth_radius": 6371000.0}
    mapping |= {"straight_vertical_longitude_from_pole": -45.0, "latitude_of_projection_origin": 90.0}
    described = {
        "units": "1",
        "scale_factor": 0.01,
        "grid_mapping": "crs",
        "flag_values": np.uint8([251, 252, 253, 254]),
    }
    variables = {
        "time": months(),
        "y": ("y", axis[::-1] * 1000, {"units": "meters", "standard_name": "projection_y_coordinate"}),
        "x": ("x", axis, {"units": "km", "standard_name": "projection_x_coordinate"}),
        "crs": ("", 0, mapping),
        "cdr_seaice_conc_monthly": ("time y x", stored, described),
    }
    write("ice.nc", variables, {"title": "NOAA/NSIDC Climate Data Record of Passive Microwave Sea Ice Concentration"})
    data, _ = read(".", variable="siconc", dataset="NSIDC-CDR")
    assert ops.area_mean(data).values == pytest.approx(80)
    # At the pole, the map's scale is (1 + sin 70°) / 2 (Snyder 1987).
    assert data["area"][12, 12] == pytest.approx((25e3 / ((1 + np.sin(np.radians(70))) / 2)) ** 2, rel=1e-3)


def test_a_users_entry_in_the_table_reaches_the_bundle():
    field("in/tower.nc", "LE", -0.08, {"units": "kW m-2"})
    Path("config.yaml").write_text("variables:\n  latent: {name: latent heat, units: W m-2, aliases: [-LE]}\n")
    plan = "data: {x: {variable: latent}}\nsteps: {mean: [from: x, area_mean, time_mean]}\nfindings: [mean]"
    Path("plan.yaml").write_text(f"format: 1\nquestion: A test\n{plan}")
    (item,) = read_manifest(compile_plan(Path("plan.yaml"), Path("out"), [Path("in")]))["sources"]["x"]["items"]
    Path("config.yaml").unlink()
    data = netcdf.load(["in/tower.nc"], False, **item["options"])
    assert (data.values.mean(), data.attrs["units"]) == (pytest.approx(80), "W m-2")


def test_a_plan_names_and_dates_a_bare_file():
    write("out.nc", {"lat": LAT, "lon": LON, "var167": ("time lat lon", np.full((24, 6, 6), 10.0), {})})
    data, _ = read(".", file="out.nc", variable="tas", dataset="Mine", units="degC", dates="1990/1991")
    assert (str(kind_of(data).period), data.values.mean()) == ("1990/1991", pytest.approx(283.15))


def test_dates_that_are_written_as_numbers():
    dates = ("date", 20000001 + 100 * np.arange(1, 13), {"units": "1"})
    write(
        "a.nc",
        {"date": dates, "lat": LAT, "lon": LON, "tp": ("date lat lon", np.full((12, 6, 6), 0.002), {"units": "m"})},
        NEW_CDS,
    )
    assert read(".", variable="pr", dataset="ERA5", period="2000")[0].values * 86400 == pytest.approx(2)


def test_a_short_series_on_a_shared_time_axis_has_its_own_period():
    described = {"units": "1e6 km2", "standard_name": "sea_ice_area"}
    series = {"ships": np.full(120, 9.0), "satellite": np.where(np.arange(120) < 60, np.nan, 8)}
    variables = {name: ("time", values, described) for name, values in series.items()}
    write("a.nc", variables | {"time": months(2000, 2009)}, {"title": "Arctic sea-ice area derived from concentration"})
    data, _ = read(".", variable="siarean", dataset="UHH-satellite")
    assert (str(kind_of(data).period), ops.time_mean(data).item()) == ("2005/2009", pytest.approx(8))
