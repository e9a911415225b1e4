"""Indices of extremes against planted values, xclim's bootstrap, and those that E-OBS and climdex publish."""

from datetime import timedelta

import cftime
import numpy as np
import pandas as pd
import pytest
import xarray as xr

from earthmake.runtime.core import notes
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.percentiles import bootstrapped_days_above
from support import ops
from support.records import said


def daily(values, units, variable):
    stamps = [cftime.Datetime360Day(2000, 1, 1, 12) + timedelta(days=day) for day in range(len(values))]
    coords = {"time": stamps, "days": ("time", np.ones(len(values)))}
    return xr.DataArray(
        values, dims="time", coords=coords, attrs={"units": units, "frequency": "day", "variable": variable}
    )


def test_indices_of_extremes_have_planted_values_and_a_year_that_lacks_four_days_of_a_month_has_none():
    notes.start()
    rain = np.full(4 * 360 + 20, 2.0)
    rain[10:25], rain[100:103], rain[400:404] = 0.5, 30, np.nan
    pr = daily(rain / 86400, "kg m-2 s-1", "pr").drop_isel(time=range(800, 804))
    for name, first, last in (("CDD", 15, 0), ("Rx5day", 94, 10), ("Rx1day", 30, 2), ("R20mm", 3, 0)):
        np.testing.assert_allclose(ops.extreme_index(pr, name=name), [first, np.nan, np.nan, last])
    heat = daily(np.where(np.arange(720) % 360 < 7, 309.15, 299.15), "K", "tasmax")
    np.testing.assert_allclose(ops.extreme_index(heat.chunk(time=100), name="TXx"), [36, 36])
    np.testing.assert_allclose(ops.extreme_index(heat, name="SU", threshold="35 degC"), [7, 7])
    with pytest.raises(Declined, match="defined on tasmin"):
        ops.extreme_index(heat, name="FD")


def test_warm_days_are_a_tenth_of_the_baseline_and_all_days_of_a_hot_year():
    values = 290 + np.random.default_rng(6).standard_normal(11 * 360) + 10 * (np.arange(11 * 360) >= 3600)
    days = ops.extreme_index(daily(values, "K", "tasmax"), name="TX90p", baseline="2000/2009")
    assert (float(days[:10].mean()), float(days[10])) == (pytest.approx(36, abs=3), 360)


@pytest.mark.parametrize("lazy", [False, True])
def test_a_spell_crosses_new_year_and_one_that_the_record_cuts_has_no_length(lazy):
    day = np.arange(5 * 360) % 360
    rain = daily(np.where((day >= 300) | (day < 90), 0.0, 1.0) / 86400, "kg m-2 s-1", "pr")
    rain = rain.chunk(time=500) if lazy else rain
    np.testing.assert_allclose(ops.extreme_index(rain, name="CDD"), [np.nan, 150, 150, 150, 150])
    np.testing.assert_allclose(ops.extreme_index(rain, name="CWD"), [210] * 5)
    np.testing.assert_allclose(ops.extreme_index(rain.drop_isel(time=680), name="CDD")[1:4], [150, np.nan, 150])


def test_a_year_may_lack_fifteen_days_and_its_coverage_is_given():
    heat = np.where(np.arange(720) % 360 == 200, 309.0, 299.0)
    heat[np.r_[0:150:10, 360:520:10]] = np.nan
    found, warnings = said(lambda: ops.extreme_index(daily(heat, "K", "tasmax"), name="TXx"))
    np.testing.assert_allclose(found, [35.85, np.nan])
    assert "coverage is 95.6%" in warnings


@pytest.mark.parametrize("name", ["TX90p", "TX10p"])
def test_a_steady_climate_has_no_step_where_the_baseline_ends(name):
    one = daily(np.zeros(20 * 360), "K", "tasmax").expand_dims(point=np.arange(20), axis=1)
    noise = one.copy(data=290 + np.random.default_rng(1).standard_normal(one.shape)).chunk(point=10)
    days = ops.extreme_index(noise, name=name, baseline="2000/2009").values
    assert days[10:].mean() - days[:10].mean() == pytest.approx(0, abs=1.5)  # 3 without the bootstrap


def test_a_record_as_long_as_its_baseline_is_bootstrapped_and_an_empty_baseline_gives_no_value():
    values = 290 + np.random.default_rng(2).standard_normal(6 * 360)
    assert ops.extreme_index(daily(values, "K", "tasmax"), name="TX90p", baseline="2000/2005").notnull().all()
    values[: 5 * 360] = np.nan
    assert ops.extreme_index(daily(values, "K", "tasmax"), name="TX90p", baseline="2000/2004").isnull().all()


def test_the_bootstrap_counts_as_xclims_does():
    from xclim.core.calendar import percentile_doy
    from xclim.indices import tx90p

    values = (290 + np.random.default_rng(3).standard_normal(6 * 360)).round(1)
    values[np.isin(np.arange(6 * 360) % 360, [0, 1, 2, 3, 356, 357, 358, 359])] = 280  # xclim's windows differ here
    series = daily(values, "K", "tasmax").drop_vars("days")
    percentiles = percentile_doy(series[: 5 * 360], per=90).squeeze("percentiles")
    expected = tx90p(series, percentiles, bootstrap=True)[:5]
    found = bootstrapped_days_above(values[: 5 * 360], np.arange(5 * 360) // 360, np.zeros(5 * 360, bool), 0.9)
    np.testing.assert_allclose(found, expected)


def william_head(shared, column, units, variable):
    table = pd.read_csv(shared / f"stations/william-head/1018935_{column}.csv")
    stamps = [cftime.DatetimeGregorian(row.year, 1, 1, 12) + timedelta(days=row.jday - 1) for row in table.itertuples()]
    return daily(table[column].values, units, variable).assign_coords(time=stamps)


@pytest.mark.parametrize("name", ["CDD", "CWD"])
def test_spells_at_william_head_are_those_of_climdex(shared, name):
    found = ops.extreme_index(william_head(shared, "ONE_DAY_PRECIPITATION", "mm/day", "pr"), name=name).dropna("time")
    published = pd.read_csv(shared / "stations/william-head/expected_annual.csv", index_col="year")[name.lower()]
    assert len(found) > 15
    np.testing.assert_allclose(found, published[found["time"].dt.year.values])


def test_frost_days_at_william_head_are_those_of_climdex_in_the_same_years(shared):
    found = ops.extreme_index(william_head(shared, "MIN_TEMP", "degC", "tasmin"), name="FD")
    published = pd.read_csv(shared / "stations/william-head/expected_annual.csv", index_col="year")["fd"]
    np.testing.assert_allclose(found, published[found["time"].dt.year.values])


def test_warm_days_at_william_head_are_those_of_climdex_inside_the_baseline(shared):
    heat = william_head(shared, "MAX_TEMP", "degC", "tasmax")
    found = ops.extreme_index(heat, name="TX90p", baseline="1981/1990").dropna("time").sel(time=slice("1981", "1990"))
    percent = pd.read_csv(shared / "stations/william-head/expected_monthly.csv", index_col="month")["tx90p"]
    months = pd.to_datetime(percent.index)
    published = (percent / 100 * months.days_in_month.values).groupby(months.year.values).sum()
    assert len(found) > 2
    np.testing.assert_allclose(found, published[found["time"].dt.year.values], atol=0.8)
