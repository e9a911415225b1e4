"""Known ways in which climate files give plausibly wrong numbers, each with the right value."""

import calendar as calendars
from pathlib import Path

import cftime
import numpy as np
import pytest
import xarray as xr

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.kinds import kind_of
from earthmake.runtime.core.value import Item, Value
from earthmake.runtime.geo.areas import true_areas
from earthmake.runtime.io import store
from support import ops
from support.fields import item, write_run
from support.files import LAT, LON, field, months, read, write
from support.quick import findings_of, pick

KELVIN = {"units": "K"}
GLOBE = 4 * np.pi * 6.371e6**2


def test_year_zero():
    middles = np.arange(15.0, 720, 30)
    field("a.nc", "tas", 280.0, KELVIN, ("time", middles[:12], {"units": "days since 0", "calendar": "gregorian"}))
    field("b.nc", "tas", 280.0, KELVIN, ("time", middles, {"units": "days since 0000-01-01", "calendar": "360_day"}))
    assert read("a.nc", variable="tas")[0]["month"].values.tolist() == list(range(1, 13))
    assert str(kind_of(read("b.nc", variable="tas")[0]).period) == "0000/0001"


def constant(value):
    return lambda y, m, lat, lon: value + 0 * m


def versioned(version, value, years, grid="gn"):
    path = write_run("draft", constant(value), years=years)
    Path("archive", grid, version).mkdir(parents=True, exist_ok=True)
    path.rename(Path("archive", grid, version, path.name.replace("_gn_", f"_{grid}_")))


@pytest.mark.parametrize(("period", "expected"), [("2000/2009", 281), ("2008/2009", 282)])
def test_the_newest_version_that_covers_the_period_on_one_grid(period, expected):
    versioned("v20180101", 280.0, (2000, 2009))
    versioned("v20190101", 281.0, (2000, 2009))
    versioned("v20200101", 282.0, (2008, 2009))
    versioned("v20210101", 299.0, (2000, 2009), "gr")
    plan = f"""
data: {{runs: {{variable: tas}}}}
steps:
  series: [from: runs, area_mean]
  mean: [from: series, select: {{period: {period}}}, time_mean]
findings: [mean]
"""
    assert pick(findings_of(plan, "archive"), "mean")["value"] == pytest.approx(expected)


def test_overlapping_files_count_each_step_once_and_a_gap_is_named():
    for years in ((2000, 2003), (2003, 2005), (2008, 2009)):
        write_run(".", lambda y, m, lat, lon: y - 1720.0, years=years)
    data, said = read(".", variable="tas", period="2000/2005")
    assert ops.time_mean(data).values == pytest.approx(282.5)
    assert "used once" in said
    assert read(".", variable="tas", period="2000/2009")[0].attrs["gaps"] == "2006/2007"
    assert "gap in 2006/2007" in read(".", variable="tas")[1]


def test_two_files_with_other_values_for_the_same_dates_are_not_mixed():
    field("control/out.nc", "tas", 280.0, KELVIN)
    field("warm/out.nc", "tas", 282.0, KELVIN)
    with pytest.raises(Declined, match="different values for the same dates"):
        read(".", variable="tas")
    assert read(".", variable="tas", file="warm/out.nc")[0].values.mean() == 282


@pytest.mark.parametrize(
    ("box", "centres"), [([-40, 40], [330, 30]), ([140, -140], [150, 210]), ([140, 220], [150, 210])]
)
@pytest.mark.parametrize("lon", [LON[1], LON[1] - 180])
def test_a_box_across_a_meridians_cut_holds_the_same_cells(box, centres, lon):
    data = item(
        ".", lambda y, m, lat, lon: 200 + lon % 360 / 10 + lat / 100, lon=lon, lat=LAT[1][::-1], years=(2000, 2000)
    )
    mean = ops.area_mean(ops.select(data, region={"lat": [0, 30], "lon": box}))
    assert mean.values == pytest.approx(200 + np.mean(centres) / 10 + 0.15)


def ocean(path, lat, lon, name="tos", values=None, corners=True, units="degC"):
    """A regular grid written as a curvilinear one. Its values default to sin(latitude)², whose mean is a third."""
    lons, lats = np.meshgrid(lon, lat)
    values = np.sin(np.radians(lats)) ** 2 if values is None else values
    variables = {"lat": ("j i", lats, {"bounds": "lat_bnds"}), "lon": ("j i", lons, {"bounds": "lon_bnds"})}
    if corners:
        variables["lat_bnds"] = ("j i v", lats[..., None] + np.array([-1, -1, 1, 1]) * 2.5, {})
        variables["lon_bnds"] = ("j i v", lons[..., None] + np.array([-1, 1, 1, -1]) * 2.5, {})
    if name == "areacello":
        return write(path, variables | {name: ("j i", values, {"units": "m2"})})
    return write(path, variables | {"time": months(), name: ("time j i", [values] * 12, {"units": units})})


FINE_LAT, FINE_LON = np.arange(-87.5, 90, 5), np.arange(2.5, 360, 5)
TOS = "tos_Omon_A_historical_r1i1p1f1_gn_200001-200012.nc"


@pytest.mark.parametrize("corners", [True, False])
def test_areas_come_from_corners_or_else_from_inferred_bounds_with_a_note(corners):
    data, said = read(ocean(TOS, FINE_LAT, FINE_LON, corners=corners), variable="tos")
    assert ops.area_mean(data).values == pytest.approx(1 / 3, abs=2e-3)
    assert ("no usable cell bounds" in said) != corners
    assert true_areas(data).sum() == pytest.approx(GLOBE, rel=5e-3)


def test_repeated_columns_count_once_with_an_areacello_of_another_experiment_and_a_row_too_many():
    lon = np.r_[FINE_LON[-1], FINE_LON, FINE_LON[0]]
    ocean(TOS, FINE_LAT, lon, values=np.broadcast_to(np.where(lon == 2.5, 36.5, 0), (36, 74)))
    areas = np.broadcast_to(np.where(lon == 2.5, 2e10, 1e10), (37, 74))
    ocean("areacello_Ofx_A_piControl_r1i1p1f1_gn.nc", np.r_[FINE_LAT, 87.5], lon, "areacello", areas)
    data, said = read(".", variable="tos")
    assert ops.area_mean(data).values == pytest.approx(36.5 * 2 / 73)
    assert "counted once" in said and "one row more" in said


def test_areas_that_do_not_add_up_to_the_globe_weigh_but_give_no_total(shared):
    data, _ = read(shared / "cmip6", variable="tas", experiment="historical", period="2000")
    assert 286 < ops.time_mean(ops.area_mean(data)) < 290
    with pytest.raises(Declined, match=r"2\.3%"):
        true_areas(data)


@pytest.mark.parametrize(("model", "filled"), [("E3SM-1-0", True), ("GFDL-ESM4", False), ("MIROC6", False)])
def test_ocean_values_over_land_are_masked(shared, model, filled):
    _, said = read(*shared.glob(f"sst-climatology/*_{model}_*"), variable="tos")
    assert ("as a filler over land. They were masked" in said) == filled


@pytest.mark.parametrize("name", ["tas", "unknown"])
@pytest.mark.parametrize("fill", [-1e30, 1e20, 9.96921e36, -999.0, -9999.0, np.nan, np.inf])
def test_an_undeclared_fill_value_is_missing(fill, name):
    values = np.where(LON[1] < 100, fill, 280).astype("f4")
    assert ops.area_mean(read(field("a.nc", name, values, KELVIN), variable=name)[0]).values == pytest.approx(280)


def test_values_outside_the_physical_range_are_refused_until_the_plan_gives_the_units():
    field("a.nc", "tas", 15.0, KELVIN)
    with pytest.raises(Declined, match="outside the physical range"):
        read(".", variable="tas")
    assert read(".", variable="tas", units="degC")[0].values == pytest.approx(288.15)


@pytest.mark.parametrize(
    ("name", "stored", "units", "expected", "repair"),
    [
        ("siconc", 0.9, "%", 90, "holds fractions"),
        ("siconc", 0.9, "1", 90, "converted"),
        ("tos", 300.0, "K", 26.85, "converted"),
        ("pr", 8.64, "mm/day", 1e-4, "converted"),
    ],
)
def test_units_are_converted_and_the_repair_is_listed(name, stored, units, expected, repair):
    data, said = read(field("a.nc", name, stored, {"units": units}), variable=name)
    assert data.values == pytest.approx(expected)
    assert repair in said


def test_rain_per_month_uses_each_months_length():
    days = np.array([calendars.monthrange(2001, month)[1] for month in range(1, 13)], float)
    data, _ = read(field("a.nc", "pr", days[:, None, None], {"units": "mm/month"}), variable="pr")
    assert data.values * 86400 == pytest.approx(1)


def test_depths_in_centimetres_with_bounds_in_metres():
    lev = {"lev": ("lev", [500.0, 1500], {"units": "centimeters", "bounds": "lev_bnds"})}
    lev["lev_bnds"] = ("lev two", [[0.0, 10], [10, 20]], {"units": "m"})
    data, _ = read(write("a.nc", lev | {"thetao": ("lev", [9.0, 8], {"units": "degC"})}), variable="thetao")
    assert (data["level"].values.tolist(), data["level_bottom"].values.tolist()) == ([5, 15], [10, 20])


def test_a_january_that_is_stamped_1_february_is_january():
    edges = np.cumsum([0.0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])
    time = ("time", edges[1:], {"units": "days since 2000-01-01", "calendar": "noleap", "bounds": "time_bnds"})
    variables = {"time": time, "time_bnds": ("time two", np.c_[edges[:-1], edges[1:]], {})}
    write("a.nc", variables | {"tas": ("time", 271.0 + np.arange(12), KELVIN)})
    assert read(".", variable="tas", period="2000-01")[0].values.tolist() == [271]


def test_files_with_their_own_packing_survive_being_written():
    for year, scale, offset, stored in ((2000, 0.001, 260.0, 5000), (2001, 0.002, 300.0, 2500)):
        described = KELVIN | {"scale_factor": scale, "add_offset": offset}
        field(f"t.{year}.nc", "tas", np.int16(stored), described, months(year, year))
    store.write({"work.nc": Value([Item({}, read(".", variable="tas")[0])])}, [])
    (written,) = store.read(["work.nc"])[0]
    assert written.data.values[[0, -1], 0, 0] == pytest.approx([265, 305])


def test_coordinates_that_differ_by_rounding_match():
    for name, lat, level in (("a", -88.76695, 92500.0), ("b", -88.76695135, 92500.00000001)):
        axes = {"plev": ("plev", [level], {"units": "Pa"}), "lat": ("lat", [lat, 0], {}), "lon": LON}
        write(f"{name}.nc", axes | {"ta": ("plev lat lon", np.full((1, 2, 6), 250.0), KELVIN)})
    one, other = (read(f"{name}.nc", variable="ta")[0] for name in "ab")
    assert ops.select(ops.subtract(one, other=other), level="925 hPa").values.tolist() == [[0] * 6] * 2


def test_a_long_float32_record_is_summed_in_float64():
    stamps = cftime.num2date(np.arange(2000) + 0.5, "days since 2000-01-01", "noleap")
    coords = {"time": stamps, "days": ("time", np.ones(2000)), "area": ("cell", np.ones(10_000, "f4"))}
    coords |= {"lat": ("cell", np.linspace(-90, 90, 10_000)), "lon": ("cell", np.linspace(0, 359, 10_000))}
    values = np.broadcast_to(np.float32(288.1), (2000, 10_000))
    data = xr.DataArray(values, coords, ["time", "cell"], attrs={"units": "K", "frequency": "day"})
    assert ops.time_mean(ops.area_mean(data)) == pytest.approx(float(np.float32(288.1)), abs=1e-8)
    assert ops.time_mean(data[:, :2]).values == pytest.approx(float(np.float32(288.1)), abs=1e-8)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"dataset": "CanESM5", "period": "2005/2015"}, "covers 2000/2014, not 2005/2015"),
        ({"dataset": "CanESM"}, "Did you mean CanESM5"),
        ({"dataset": ["CanESM5", "MIROC6"]}, "Unknown dataset 'MIROC6'"),
    ],
)
def test_nothing_is_shortened_dropped_or_swapped_silently(query, message):
    write_run(".", constant(280.0), "CanESM5", years=(2000, 2014))
    with pytest.raises(Declined, match=message):
        read(".", variable="tas", experiment="historical", **query)


def test_a_file_that_holds_less_than_its_name_says_is_warned_of():
    field("tas_Amon_A_historical_r1i1p1f1_gn_200001-200912.nc", "tas", 280.0, KELVIN)
    assert "hold 2000/2000 only" in read(".", variable="tas")[1]


@pytest.mark.parametrize("lon", [[0, 60], [40, 50]], ids=["cells with no data", "no cells"])
def test_an_empty_selection_is_an_error(lon):
    field("in/sst.nc", "tos", np.where(LON[1] < 60, np.nan, 20), {"units": "degC"})
    steps = f"steps: {{mean: [from: sst, select: {{region: {{lat: [0, 30], lon: {lon}}}}}, area_mean, time_mean]}}"
    with pytest.raises(Declined, match=r"[Nn]o cell|hold no data"):
        findings_of(f"data: {{sst: {{variable: tos}}}}\n{steps}\nfindings: [mean]", "in")


@pytest.mark.parametrize(("calendar", "february"), [("360_day", 30), ("noleap", 28)])
def test_dates_that_are_spelt_out_keep_their_calendar(calendar, february):
    days = [20000201.5 + day for day in range(february)] + [20000301.5 + day for day in range(30)]
    time = ("time", days, {"units": "day as %Y%m%d.%f", "calendar": calendar})
    data, _ = read(field("cdo.nc", "tas", 280.0, {"units": "K"}, time), variable="tas")
    assert (data.sizes["time"], data["time"].values[0].calendar) == (february + 30, calendar)
    assert ops.monthly_mean(data)["days"].values[0] == february
