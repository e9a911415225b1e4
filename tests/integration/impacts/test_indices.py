"""Indices of extremes and of drought against planted values, and against xclim."""

from datetime import timedelta

import cftime
import numpy as np
import pytest
import xarray as xr
from scipy import stats

from earthmake.impacts.runtime import daily as by_spans
from earthmake.impacts.runtime.percentiles import Days, days_above
from earthmake.runtime.core import chunks, notes, timeaxis
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.kinds import kind_of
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


def test_a_baseline_of_three_years_is_compared_with_no_other_year():
    values = 290 + np.random.default_rng(2).standard_normal(4 * 360)
    three_years = daily(values[: 3 * 360], "K", "tasmax")
    assert float(ops.extreme_index(three_years, name="TX90p", baseline="2000/2002").mean()) == pytest.approx(36, abs=15)
    with pytest.raises(Declined, match="at least 5 whole years"):
        ops.extreme_index(daily(values, "K", "tasmax"), name="TX90p", baseline="2000/2002")


def test_the_bootstrap_counts_as_xclims_does():
    from xclim.core.calendar import percentile_doy
    from xclim.indices import tx90p

    values = (290 + np.random.default_rng(3).standard_normal(6 * 360)).round(1)
    values[np.isin(np.arange(6 * 360) % 360, [0, 1, 2, 3, 356, 357, 358, 359])] = 280  # xclim's windows differ here
    series = daily(values, "K", "tasmax").drop_vars("days")
    percentiles = percentile_doy(series[: 5 * 360], per=90).squeeze("percentiles")
    expected = tx90p(series, percentiles, bootstrap=True)
    years = np.arange(6 * 360) // 360
    found = days_above(values[None], Days(years, np.zeros(len(years), bool), years < 5), 0.9, bootstrap=True)
    np.testing.assert_allclose(found.reshape(6, 360).sum(1), expected)


def test_a_season_or_a_month_has_its_own_index_and_its_own_missing_days():
    cold = np.where(np.isin(np.arange(1080), [355, 365, 366, 500]), 270.0, 280.0)
    cold[200:210] = cold[1000:1010] = np.nan  # in July and October
    nights = daily(cold, "K", "tasmin")
    np.testing.assert_allclose(ops.extreme_index(nights, name="FD", season="DJF"), [3, 0])
    np.testing.assert_allclose(ops.extreme_index(nights, name="FD", per="month")[[6, 11, 12]], [np.nan, 1, 2])


def test_a_day_at_the_threshold_counts_only_if_that_is_asked_whatever_its_units():
    fahrenheit = np.where(np.arange(360) < 4, 110.0, 60.0)
    heat = daily(((fahrenheit - 32) / 1.8 + 273.15).astype("float32"), "K", "tasmax")
    assert ops.extreme_index(heat, name="SU", threshold="110 degF") == 0
    assert ops.extreme_index(heat, name="SU", threshold="110 degF", inclusive=True) == 4


def test_heatwaves_and_degree_days_have_planted_values():
    values = 290 + np.random.default_rng(4).uniform(size=6 * 360)
    values[1800:] = 290
    values[1800 + np.r_[10:16, 170:172, 180:183, 200:207]] = 305  # in January, too short, and two heatwaves
    heat = daily(values, "K", "tasmax").assign_coords(lat=45.0)
    found = [float(ops.extreme_index(heat, name=name, baseline="2000/2004")[-1]) for name in ("HWN", "HWF", "HWD")]
    assert found == [2, 10, 7]
    assert ops.extreme_index(heat.assign_coords(lat=-45.0), name="HWF", baseline="2000/2004")[-1] == 6
    assert ops.extreme_index(heat, name="HWN", threshold="30 degC")[-1] == 3
    mean = daily(np.where(np.arange(360) < 100, 8.0, 20.0), "degC", "tas")
    for name, expected in (("HDDheat", 1000), ("CDDcold", 520), ("GDDgrow", 2600)):
        assert float(ops.extreme_index(mean, name=name)[0]) == pytest.approx(expected)


def test_a_southern_growing_season_crosses_new_year():
    day = np.arange(3 * 360) % 360
    mean = daily(np.where((day >= 270) | (day < 100), 10.0, 0.0), "degC", "tas")
    np.testing.assert_allclose(ops.extreme_index(mean, name="GSL"), [190, 190, np.nan])


def test_a_grid_larger_than_a_tile_stays_lazy_and_keeps_its_cells_apart(monkeypatch):
    monkeypatch.setattr(by_spans, "TILE_SIZE", 4 * 720)
    monkeypatch.setattr(chunks, "MAX_REGROUPED_BYTES", 0)
    one = daily(np.zeros(720), "degC", "tasmax").expand_dims(level=[1.0, 2, 3], point=np.arange(3), axis=(1, 2))
    planted = np.arange(9).reshape(3, 3)
    found = ops.extreme_index((one + planted).assign_attrs(one.attrs).chunk(time=100), name="TXx")
    assert found.chunks == ((2,), (1, 1, 1), (3,))
    np.testing.assert_allclose(found, [planted, planted])


def test_an_indicator_of_xclim_is_checked_before_it_is_computed():
    hot = np.isin(np.arange(360), np.r_[100:104, 200:205])
    both = [daily(np.where(hot, high, 10.0), "degC", name) for name, high in (("tasmax", 33), ("tasmin", 21))]
    call = {"name": "heat_wave_total_length", "parameters": {"thresh_tasmin": "20 degC"}}
    found = ops.xclim_indicator(both, **call)
    assert (found.values.tolist(), found.attrs["units"]) == ([9], "days")
    kinds = [kind_of(each) for each in both]
    for given, change, cause in (
        (kinds, {"name": "heat_wave_totl_length"}, "nearest are: heat_wave_total_length"),
        (kinds, {"parameters": {"thresh": "20 degC"}}, "no parameter thresh"),
        (kinds, {"parameters": {"thresh_tasmin": "20 mm"}}, "refuses this call"),
        (kinds[:1], {}, "needs the variables tasmin and tasmax"),
        ([kinds[0].but(units="mm"), kinds[1]], {}, "cannot be converted"),
    ):
        with pytest.raises(Declined, match=cause):
            ops.xclim_indicator.check(given, **call | change)


def monthly(values, units, variable):
    axis = timeaxis.regular_axis(cftime.DatetimeNoLeap(2000, 1, 1), 24000 + np.arange(len(values)), "mon")
    return xr.DataArray(values, axis, "time", attrs={"units": units, "frequency": "mon", "variable": variable})


def test_the_spi_is_the_normal_deviate_of_a_planted_gamma_distribution():
    rain = np.random.default_rng(5).gamma(3, np.tile([1.0, 4.0], 1800))
    rain[-2:] = stats.gamma(3, scale=[1, 4]).ppf(stats.norm.cdf([-2, 1]))
    spi = ops.drought_index(monthly(rain, "mm/day", "pr"), name="SPI", months=1)
    np.testing.assert_allclose(spi[-2:], [-2, 1], atol=0.2)
    rain[::24] = 0  # every other January is dry, which is then no sign of wetness
    assert ops.drought_index(monthly(rain, "mm/day", "pr"), name="SPI", months=1)[0] == pytest.approx(-0.674, abs=1e-3)


def test_the_spei_finds_a_drought_that_heat_alone_makes():
    rng = np.random.default_rng(7)
    rain, heat = rng.gamma(40, 0.05, 720), 15 + rng.standard_normal(720)
    rain[-6:], heat[-6:] = 2, 20
    pr, tas = monthly(rain, "mm/day", "pr"), monthly(heat, "degC", "tas")
    spei = ops.drought_index(ops.water_balance([pr, tas], latitude=45), name="SPEI", months=6, baseline="2000/2058")
    assert spei[-1] < -2.5
    assert abs(ops.drought_index(pr, name="SPI", months=6)[-1]) < 0.5
    assert (float(spei[:708].mean()), float(spei[:708].std())) == pytest.approx((0, 1), abs=0.04)


def test_potential_evapotranspiration_is_that_of_the_formulas():
    def demand(latitude, **temperatures):
        given = [monthly(np.full(12, value), "degC", name) for name, value in temperatures.items()]
        return -ops.water_balance([monthly(np.zeros(12), "mm/day", "pr"), *given], latitude=latitude)

    # Example 20 of Allen et al. (1998): Lyon in July
    assert demand(45.72, tasmax=26.6, tasmin=14.8)[6] == pytest.approx(5.0, abs=0.05)
    # A steady 20 °C has the heat index 97.9 and the exponent 2.141, and a day at the equator has 12 hours.
    np.testing.assert_allclose(demand(0, tas=20.0), 16 * (200 / 97.9) ** 2.141 / 30, rtol=2e-3)
