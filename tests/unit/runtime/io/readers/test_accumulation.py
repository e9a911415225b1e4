"""Rain of 3 mm a day comes out as that however its amounts were summed or averaged, or the file is declined."""

import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from support.cds import STARTS, new_cds
from support.files import field, read

DAYS = np.array([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])[:, None, None]
ACCUMULATED = {"GRIB_stepType": "accum"}


def mm_a_day(**query):
    return read(".", variable="pr", **query)[0].values * 86400


@pytest.mark.parametrize(
    ("stored", "described", "history"),
    [
        (3.0, {"cell_methods": "time: sum within days time: mean over days"}, ""),
        (3.0, {"cell_methods": "area: time: mean (interval: 1 day)"}, ""),
        (3.0, {"cell_methods": "time: mean", "long_name": "daily precipitation amount"}, ""),
        (3.0, {"long_name": "Monthly mean of daily total rain"}, ""),
        (3.0, {"cell_methods": "time: sum"}, "cdo monmean -daysum in.nc out.nc"),
        (0.125, {"cell_methods": "time: mean (interval: 1 hour)"}, ""),
        (3.0 * DAYS, {}, ""),
        (3.0 * DAYS, {"cell_methods": "time: sum (interval: 1 day)", "long_name": "daily rain"}, ""),
        (3.0 * DAYS, {"cell_methods": "time: mean"}, "cdo monsum rr_ens_mean.nc out.nc"),
        (3.0 * DAYS, {"cell_methods": "time: mean", "units": "mm/month"}, ""),
        (3.0 * DAYS, {"long_name": "monthly sum of daily rain"}, ""),
    ],
)
def test_a_monthly_amount_is_over_what_the_file_says(stored, described, history):
    field("rain.nc", "pr", stored, {"units": "mm"} | described, attrs={"history": history})
    assert mm_a_day() == pytest.approx(3)


@pytest.mark.parametrize("described", [{"cell_methods": "time: mean"}, {"long_name": "daily rain"}])
def test_a_monthly_amount_that_may_be_a_days_is_declined_until_the_plan_says(described):
    field("rain.nc", "pr", 3.0, {"units": "mm"} | described)
    with pytest.raises(Declined, match="--accumulated pr=day or --accumulated pr=step"):
        mm_a_day()
    assert mm_a_day(accumulated="day") == pytest.approx(3)


@pytest.mark.parametrize(
    ("metres", "described", "history"),
    [
        (0.003, {"GRIB_stepType": "avgad"}, ""),
        (0.003, {}, "cdo sellonlatbox,0,1,49,50 monmean.nc out.nc"),
        (0.003, ACCUMULATED, "cdo -monmean -daysum hourly.nc out.nc"),
        (0.000125, {}, "cdo monmean hourly.nc out.nc"),
        (0.000125, ACCUMULATED | {"cell_methods": "time: mean"}, ""),
        (0.003 * np.diff(STARTS, append=366 * 24) / 24, ACCUMULATED, "cdo monsum hourly.nc out.nc"),
    ],
)
def test_monthly_era5_follows_what_was_done_to_it(metres, described, history):
    new_cds("tp.nc", STARTS, attrs={"history": history}, described=described, tp=(metres, "m"))
    assert mm_a_day() == pytest.approx(3)


@pytest.mark.parametrize(
    ("hours", "metres", "described", "history"),
    [
        (STARTS, 0.000125, ACCUMULATED, ""),  # resampled by xarray, to means or to sums
        (STARTS, 0.000125, {}, ""),  # far too dry for a day's
        (STARTS + 14 * 24, 0.003, {}, ""),
        (STARTS, 3.0, {"GRIB_stepType": "avgad"}, "cdo mulc,1000 in.nc out.nc"),
    ],
)
def test_monthly_era5_that_is_no_plain_download_is_declined(hours, metres, described, history):
    new_cds("tp.nc", hours, attrs={"history": history}, described=described, tp=(metres, "m"))
    with pytest.raises(Declined, match="--accumulated tp=hour"):
        mm_a_day()


@pytest.mark.parametrize(
    ("name", "history", "metres"),
    [
        ("total_precipitation_0_daily-sum.nc", "", 0.003),
        ("tp.nc", "earthkit.transforms.aggregate.temporal.daily_reduce(tp_0, how=sum, **{})", 0.003),
        ("total_precipitation_0_daily-mean.nc", "", 0.000125),
    ],
)
def test_the_daily_statistics_of_the_cds(name, history, metres):
    new_cds(name, [0, 24, 48], attrs={"history": history}, described=ACCUMULATED, tp=(metres, "m"))
    assert mm_a_day() == pytest.approx(3)


def test_monthly_means_by_hour_of_day_are_averaged_over_the_hours():
    hours = (STARTS[:, None] + np.arange(24)).ravel()
    new_cds("mnth.nc", hours, described={"GRIB_stepType": "avgas"}, tp=(np.where(hours % 24 == 15, 0.003, 0), "m"))
    rain = mm_a_day(lazy=True)
    assert (len(rain), rain) == (12, pytest.approx(3))


def test_monthly_means_of_one_hour_are_rates_at_that_hour_alone():
    new_cds("tp.nc", STARTS + 6, described={"GRIB_stepType": "avgas"}, tp=(0.000125, "m"))
    rain = read(".", variable="pr")[0]
    assert (rain.values * 86400, rain.attrs["hours"]) == (pytest.approx(3), "6")


def test_amounts_of_era_interim_do_not_follow_the_rules_of_era5():
    new_cds("tp.nc", [0, 12, 24], 0.75, tp=(0.001, "m"))
    with pytest.raises(Declined, match="--accumulated"):
        mm_a_day()
