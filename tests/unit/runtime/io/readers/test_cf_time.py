"""The dates and the frequency of a file's steps."""

from pathlib import Path

import cftime
import numpy as np
import pytest

from earthmake.catalog import Catalog
from earthmake.runtime.core.errors import Declined
from support.cds import STARTS, new_cds
from support.files import read, write

MONTHS = [(year, month) for year in (1961, 1962) for month in range(1, 13)]


def series(path, time, attrs=None, **more):
    """Write a series that counts its steps from 270 K."""
    values = 270.0 + np.arange(len(time[1]))
    return write(path, {"time": time, "tas": ("time", values, {"units": "K"})} | more, attrs)


def stamped(dates, **attrs):
    numbers = cftime.date2num([cftime.DatetimeNoLeap(*date) for date in dates], "days since 1900-01-01")
    return "time", numbers.astype(float), {"units": "days since 1900-01-01", "calendar": "noleap"} | attrs


def listed():
    (run,) = Catalog.scan([Path()]).runs
    return run.first.frequency, str(run.period)


@pytest.mark.parametrize(
    ("numbers", "units", "expected"),
    [
        ([y * 100 + m for y, m in MONTHS], "YYYYMM", ("mon", "1961/1962")),
        ([y * 100 + m for y, m in MONTHS], "", ("mon", "1961/1962")),
        ([y * 100 + m + 0.5 for y, m in MONTHS], "month as %Y%m.%f", ("mon", "1961/1962")),
        ([f"{y}-{m:02}" for y, m in MONTHS], "", ("mon", "1961/1962")),
        ([196107, 196207], "yyyymm", ("mon", "1961-07/1962-07")),
        (19610101 + np.arange(31), "YYYYMMDD", ("day", "1961-01/1961-01")),
        (1961010100 + np.arange(0, 24, 6), "yyyymmddhh", ("hour", "1961-01-01/1961-01-01")),
        ([1961, 1962], "", ("yr", "1961/1962")),
        (np.arange(24), "", ("undated", "None")),
        (196101 + np.arange(24), "", ("undated", "None")),
    ],
)
def test_dates_written_as_numbers(numbers, units, expected):
    series("a.nc", ("time", numbers, {"units": units}))
    assert listed() == expected


def test_years_and_months_in_variables_of_their_own():
    years, months = np.transpose(MONTHS)
    series("a.nc", ("time", np.arange(24), {}), year=("time", years, {}), month=("time", months, {}))
    assert read(".", variable="tas", period="1962-02")[0].item() == 283


def test_a_plan_cannot_give_other_dates_to_a_yyyymm_axis():
    series("a.nc", ("time", [y * 100 + m for y, m in MONTHS], {"units": "YYYYMM"}))
    with pytest.raises(Declined, match="dates of its own, 1961/1962"):
        read(".", variable="tas", dates="1991/1992")


@pytest.mark.parametrize(
    ("name", "months", "day", "frequency"),
    [
        ("a.nc", [1], 1, "yr"),
        ("a.nc", [7], 2, "yr"),
        ("a.nc", [12], 31, "yr"),
        ("tas_annual.nc", [12], 16, "yr"),
        ("a.nc", [7], 16, "mon"),
        ("a.nc", [9], 1, "mon"),
        ("a.nc", [1, 7], 15, "mon"),
    ],
)
def test_steps_a_year_apart_are_years_only_where_years_are_stamped(name, months, day, frequency):
    series(name, stamped([(year, month, day) for year in range(2000, 2005) for month in months]))
    assert listed()[0] == frequency


def test_a_file_for_each_july_is_no_yearly_record():
    for year in (2000, 2001, 2002):
        series(f"t_{year}.nc", stamped([(year, 7, 16)]))
    assert listed() == ("mon", "2000-07/2002-07")


@pytest.mark.parametrize(
    ("hours", "step_type", "expected"),
    [
        ([12, 36, 60], "instant", "12"),
        ([0, 24, 48], "instant", None),
        (STARTS + 12, "avgua", "12"),
        (STARTS + 6, "avgid", None),
        (STARTS, "avgua", None),
    ],
)
def test_steps_of_one_hour_of_the_day_say_so(hours, step_type, expected):
    new_cds("a.nc", hours, described={"GRIB_stepType": step_type}, t2m=(280, "K"))
    assert read(".", variable="tas")[0].attrs.get("hours") == expected


ENDS = [(year + month // 12, month % 12 + 1, 1) for year, month in MONTHS]
FIRSTS = [(year, month, 1) for year, month in MONTHS]


@pytest.mark.parametrize(
    ("name", "dates", "source"),
    [
        ("case.cam.h0.T.196101-196212.nc", ENDS, ""),
        ("subset.nc", ENDS, "CAM"),
        ("mine_196101-196212.nc", ENDS, ""),
        ("case.cam.h0.T.196101-196212.nc", FIRSTS, "CAM"),
        ("observed.nc", FIRSTS, ""),
    ],
)
def test_stamps_are_moved_back_only_on_evidence(name, dates, source):
    series(name, stamped(dates), {"source": source})
    assert read(".", variable="tas", period="1961-07")[0].item() == 276


def test_a_record_that_starts_in_february_keeps_its_dates():
    series("observed.nc", stamped(ENDS))
    assert listed() == ("mon", "1961-02/1963-01")


def test_history_files_of_cesm_are_dated_by_their_names():
    for (year, month), end in zip(MONTHS[:3], ENDS, strict=False):
        series(f"case.cam.h0.{year}-{month:02}.nc", stamped([end]))
    assert listed() == ("mon", "1961-01/1961-03")


@pytest.mark.parametrize(("dates", "source"), [(FIRSTS, "CAM"), (ENDS, "")])
def test_stamps_in_doubt_are_declined_until_the_plan_gives_the_dates(dates, source):
    series("subset.nc", stamped(dates, bounds="time_bnds"), {"source": source})
    with pytest.raises(Declined, match=r"bounds are lost.*--dates subset.nc=1961/1962"):
        read(".", variable="tas")
    assert read(".", variable="tas", dates="1961/1962", period="1961-07")[0].item() == 276


def test_a_file_is_held_to_the_years_in_its_name():
    series("tas_Amon_A_historical_r1i1p1f1_gn_196101-197012.nc", stamped([(*month, 15) for month in MONTHS]))
    assert read(".", variable="tas")[0].sizes["time"] == 24
    with pytest.raises(Declined, match=r"^plan.yaml.*hold 1961/1962 only"):
        read(".", variable="tas", period="1961/1970")


def test_some_hours_of_some_days_say_which_hours():
    new_cds("a.nc", [24 * day + hour for day in (0, 1, 10, 11) for hour in (9, 12, 15)], t2m=(280, "K"))
    assert read(".", variable="tas")[0].attrs["hours"] == "9 12 15"
