"""Each format of stations, on made-up files that follow its documentation."""

import gzip
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

from earthmake.catalog import Catalog
from earthmake.catalog.summary import station_rows
from earthmake.runtime.core.errors import Declined
from support.files import read

NAN = np.nan
TRACE_AND_FLAGS = [",,6", "T,,6", ",X,6", "B,,6"]


def write(name, *lines):
    Path(name).write_text("\n".join(lines) + "\n")
    return name


def millimetres(*files, **entry):
    return read(*files, variable="pr", **entry)[0].values * 86400


def celsius(*files, variable="tasmax", **entry):
    return read(*files, variable=variable, **entry)[0].values - 273.15


def dly(station, element, *days):
    return f"{station}200102{element}" + "".join([*days, *["-9999   "] * 31][:31])


def by_day(rain, heat):
    rows = []
    for day, (amount, flags, degrees) in enumerate(zip(rain, TRACE_AND_FLAGS, heat, strict=True), 1):
        rows.append(
            f'"USW00000001","A, AZ US","33.4","-112.0","337.4","2001-02-0{day}","{amount}","{flags}","{degrees}"'
        )
    return ['"STATION","NAME","LATITUDE","LONGITUDE","ELEVATION","DATE","PRCP","PRCP_ATTRIBUTES","TMAX"', *rows]


GHCN = {
    "a.dly": [
        dly("USW00000001", "PRCP", "  254  6", "    0T 6", "  762 X6", "  127B 6"),
        dly("USW00000001", "TMAX", "  100  6", "   50  6", "-9999   ", "  -50  6"),
    ],
    "2001.csv": [
        *(f"USW00000001,2001020{day},PRCP,{cells}," for day, cells in enumerate(["254,,,6", "0,T,,6", "762,,X,6"], 1)),
        "USW00000002,20010203,PRCP,999,,,6,0700",
        "USW00000001,20010204,PRCP,127,B,,6,",
        *(f"USW00000001,2001020{day},TMAX,{value},,,6," for day, value in [(1, 100), (2, 50), (4, -50)]),
    ],
    "access.csv": by_day(["  254", "    0", "  762", "  127"], ["  100", "   50", "", "  -50"]),
    "metric.csv": by_day(["25.4", "0.0", "76.2", "12.7"], ["10.0", "5.0", "", "-5.0"]),
    "standard.csv": by_day(["1.00", "0.00", "3.00", "0.50"], ["50", "41", "", "23"]),
}


@pytest.mark.parametrize("name", GHCN)
def test_every_form_of_ghcn_daily_gives_the_same(name):
    write(name, *GHCN[name])
    np.testing.assert_allclose(millimetres(name, station="USW00000001"), [25.4, 0, NAN, 12.7])
    np.testing.assert_allclose(celsius(name, station="USW00000001"), [10, 5, NAN, -5])


def test_whole_numbers_that_a_spreadsheet_saved_have_no_known_units():
    write("a.csv", "STATION,DATE,TMAX", "USW00000001,2/13/2001,50", "USW00000001,2/14/2001,41")
    with pytest.raises(Declined, match="no units for TMAX"):
        celsius("a.csv")
    assert celsius("a.csv", units="degF") == pytest.approx([10, 5])


def test_a_list_of_stations_gives_names_and_places():
    write("a.dly", *GHCN["a.dly"])
    write("ghcnd-stations.txt", "USW00000001  32.7336 -117.1831    4.6 CA SAN DIEGO LINDBERGH FLD")
    (station,) = station_rows(Catalog.scan([Path()])).values()
    assert list(station.values()) == ["USW00000001", "SAN DIEGO LINDBERGH FLD", 32.7336, -117.1831, 4.6]
    assert celsius(".", station="san diego")[0] == pytest.approx(10)
    with pytest.raises(Declined, match=r"Unknown station 'Santiago'.*SAN DIEGO"):
        celsius(".", station="Santiago")


def test_a_line_that_is_cut_short_is_declined():
    write("a.dly", GHCN["a.dly"][0], GHCN["a.dly"][1][:100])
    assert "Line 2 is cut short" in Catalog.scan([Path("a.dly")]).unreadable[0]


REPORTS = [("0000", "+0100,1"), ("0100", "+0200,1"), ("0600", "+0300,1"), ("1200", "+0500,3"), ("1800", "-0100,5")]


@pytest.mark.parametrize("name", ["011490-99999-2001.gz", "01149099999.csv"])
def test_a_special_report_of_isd_counts_only_for_its_own_time(name):
    reports = [(day, *report) for day in (1, 2, 3) for report in REPORTS if day == 1 or report[0] != "0100"]
    if name.endswith(".gz"):
        start, place = "000001149099999200102{:02}{}4", "+66267+013983FM-12+003999999V0209999C99999220001CN0300001N9"
        lines = [
            start.format(day, time) + place + value.replace(",", "") + "+99999999999" for day, time, value in reports
        ]
        Path(name).write_bytes(gzip.compress("\n".join(lines).encode()))
    else:
        row = '"01149099999","2001-02-{:02}T{}:00:00","FM-12","999,9,C,9999,9","{}"'
        rows = [row.format(day, time[:2], value) for day, time, value in reports]
        write(name, '"STATION","DATE","REPORT_TYPE","WND","TMP"', *rows)
    air = read(name, variable="tas", station="011490-99999")[0]
    np.testing.assert_allclose(air[:5] - 273.15, [10, 20, 30, NAN, -10])
    assert (air["days"][:5] * 24).values == pytest.approx([1, 5, 6, 6, 6])
    assert read(name, variable="sfcWind")[0].max() == 0  # a calm


def test_ecad_leaves_out_what_is_suspect():
    rows = [
        f"     2, 36438,1961010{day},{cells}" for day, cells in enumerate(["  10,0", " 300,1", "-9999,9", "-25,0"], 1)
    ]
    about = "This is the blended series of station TROMSØ, NORWAY (STAID: 2)"
    write("TX_STAID000002.txt", about, "", "STAID, SOUID,    DATE,   TX, Q_TX", *rows)
    np.testing.assert_allclose(celsius("TX_STAID000002.txt", station="tromso"), [1, NAN, NAN, -2.5])


def test_six_columns_are_climpact_s_only_where_they_make_sense_so():
    write("lima.txt", *(f"2001 1 {day} {day % 3 * 0.1:.1f} {25 if day != 2 else -99.9} 18" for day in range(1, 32)))
    np.testing.assert_allclose(millimetres("lima.txt", station="Lima")[:3], [0.1, 0.2, 0])
    np.testing.assert_allclose(celsius("lima.txt")[:3], [25, NAN, 25])
    for cells in ("0 18 25", "0 77 64", "21 25 18"):  # the minimum first, °F, and a mean temperature
        write("other.txt", *(f"2001 1 {day} {cells}" for day in range(1, 32)))
        assert Catalog.scan([Path("other.txt")]).values("variable") == ["column_4", "column_5", "column_6"]


def test_days_of_the_year_count_leap_days():
    rows = ["2000,59,1.0,", "2000,60,0.0,T", "2000,61,0.0,M", "2000,62,2.5,E"]
    name = write("7_ONE_DAY_PRECIPITATION.csv", "year,jday,ONE_DAY_PRECIPITATION,flags", *rows)
    np.testing.assert_allclose(millimetres(name, period="2000-02-29/2000-03-02"), [0, NAN, 2.5])


@pytest.mark.parametrize("form", ["orthogonal", "padded", "contiguous", "indexed"])
def test_every_form_of_cf_time_series_gives_the_same(form):
    days = {"units": "days since 2001-01-01", "standard_name": "time"}
    dims, times, values, more = {
        "orthogonal": (("site", "time"), ("time", [0, 1, 2]), [[1, 2, NAN], [3, 4, 5]], {}),
        "padded": (("site", "obs"), (("site", "obs"), [[0, 1, NAN], [0, 1, 2]]), [[1, 2, NAN], [3, 4, 5]], {}),
        "contiguous": ("obs", ("obs", [0, 1, 0, 1, 2]), [1, 2, 3, 4, 5], ("site", [2, 3], {"sample_dimension": "obs"})),
        "indexed": (
            "obs",
            ("obs", [0, 0, 1, 1, 2]),
            [1, 3, 2, 4, 5],
            ("obs", [0, 1, 0, 1, 1], {"instance_dimension": "site"}),
        ),
    }[form]
    file = xr.Dataset({"tas": (dims, np.array(values, float), {"units": "degC"})}, attrs={"featureType": "timeSeries"})
    file = file.assign_coords(time=(*times, days), lat=("site", [45.5, -23.5]), lon=("site", [286.5, -46.6]))
    file["wmo"] = ("site", [71627, 83781], {"cf_role": "timeseries_id"})
    file["station_name"] = ("site", ["Montréal", "São Paulo"])
    file["alt"] = ("site", [36.0, 792.0])
    file.assign({"row": more} if more else {}).to_netcdf("a.nc", format="NETCDF3_CLASSIC")
    catalog = Catalog.scan([Path("a.nc")])
    assert list(station_rows(catalog)["a", "71627"].values()) == ["71627", "Montréal", 45.5, -73.5, 36]
    assert celsius("a.nc", variable="tas", station="sao paulo") == pytest.approx([3, 4, 5])
    assert celsius("a.nc", variable="tas", station="71627")[:2] == pytest.approx([1, 2])
